//! The little that winit cannot ask of each system. These files only ask; what follows is decided elsewhere.

#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(all(unix, not(target_os = "macos")), path = "unix.rs")]
mod current;

pub use current::connect;

use super::keymap::Layout;
use super::shared_window::SharedWindow;

/// Rules take this as a value, so that those of every system are tested on any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Windows,
    MacOs,
    /// With X11 or Wayland.
    Unix,
}

impl Family {
    pub const CURRENT: Self = if cfg!(windows) {
        Self::Windows
    } else if cfg!(target_os = "macos") {
        Self::MacOs
    } else {
        Self::Unix
    };
}

type Connection = Result<Box<dyn System>, Box<dyn std::error::Error>>;

pub trait System: Send {
    /// Where the pointer is, in physical pixels from the window's corner, even if it is outside.
    fn pointer(&self, window: &SharedWindow) -> Option<[f64; 2]>;

    fn layout(&self, window: &SharedWindow) -> Layout;

    fn is_x11(&self) -> bool {
        false
    }

    fn is_connected(&self) -> bool {
        true
    }

    /// Whether the user has asked the whole program to end, since the last call.
    fn take_quit_request(&self) -> bool {
        false
    }
}
