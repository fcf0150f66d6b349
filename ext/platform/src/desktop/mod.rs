//! What a game needs of the system that it runs on: a window, input, a wait for the next frame, dialogs
//! and the clipboard.

mod headless;
mod native;

use std::path::PathBuf;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use crate::input::codes::IDC_ARROW;
use crate::input::{PADS, Pad, Snapshot};
use crate::{Framing, Result, ScaleMode, Viewport};
pub use headless::HeadlessDesktop;
pub use native::{NativeDesktop, check_pads};

/// A desktop has at most one window.
pub trait Desktop {
    /// The settings apply to the open window, and to any later one.
    fn configure(&mut self, settings: &WindowSettings);
    fn open(&mut self) -> Result<()>;
    fn close(&mut self) -> Result<()>;
    fn is_open(&self) -> bool;
    /// Whether only the process's first thread may use the window and the dialogs.
    fn needs_main_thread(&self) -> bool;
    /// The system's number for the window, or 0.
    fn native_handle(&self) -> u64;
    /// The current mode of the window's display, and all that it offers.
    fn modes(&mut self) -> Result<(Mode, Vec<Mode>)>;

    /// Asks for the open window to have this logical size, as soon as it is not full screen.
    fn request_size(&mut self, size: [f64; 2]);
    /// The window's logical size as of the last `pump`, unless it is that of the settings.
    fn resized_to(&self) -> Option<[u32; 2]>;

    /// The window and its layout, unless there is nothing to draw to at present.
    fn visible_window(&self) -> Option<(WindowHandle, Viewport)>;
    /// Shows `0xAARRGGBB` pixels of the window's size.
    fn show_pixels(&mut self, pixels: &[u32], size: [u32; 2]) -> Result<()>;

    /// Handles waiting events, which go into the next `sample`.
    fn pump(&mut self) -> Result<()>;
    /// The input that was pumped since the last call.
    fn sample(&mut self) -> Snapshot;
    /// The pads as they are now, window or no window.
    fn pads(&mut self) -> [Pad; PADS];
    /// Something that the user should be told, once.
    fn take_warning(&mut self) -> Option<String> {
        None
    }
    fn move_pointer(&mut self, to: [i32; 2]);

    fn show_dialog(&mut self, title: &str, kind: DialogKind) -> Dialog;

    /// Empty if it holds no text.
    fn clipboard(&mut self) -> Result<String>;
    fn set_clipboard(&mut self, text: &str) -> Result<()>;
    /// Call it before the process ends, so that what was copied can outlast it.
    fn release_clipboard(&mut self) {}

    /// How to wait for the next frame. It is a function apart, so that others can use the desktop meanwhile.
    fn waiter(&self) -> Waiter {
        std::thread::sleep
    }
}

/// What a renderer presents to.
pub type WindowHandle = Arc<native::SharedWindow>;

/// Waits for about that long.
pub type Waiter = fn(Duration);

/// Width and height in logical pixels, and refresh rate.
pub type Mode = [u32; 3];
/// What is reported where there is no monitor.
const NOMINAL_MODE: Mode = [1920, 1080, 60];

#[derive(Clone, PartialEq)]
pub struct Icon {
    pub rgba: Arc<[u8]>,
    pub size: [u32; 2],
}

/// Where text is being entered, in the picture's pixels.
#[derive(Clone, Copy, PartialEq)]
pub struct Caret {
    pub top_left: [i32; 2],
    pub height: i32,
}

impl Caret {
    /// That of the default font.
    pub const USUAL_HEIGHT: i32 = 24;
}

/// What the program wants of the window, open or not.
#[derive(Clone, PartialEq)]
pub struct WindowSettings {
    pub caption: String,
    /// What it opens with, in logical pixels. An open window changes only by `request_size`.
    pub size: [f64; 2],
    pub framing: Framing,
    pub resizable: bool,
    pub position: Option<[i32; 2]>,
    pub full_screen: bool,
    pub icon: Option<Icon>,
    /// One of the `IDC_` codes.
    pub cursor: i32,
    pub cursor_visible: bool,
    pub ime: bool,
    pub caret: Option<Caret>,
}

impl Default for WindowSettings {
    fn default() -> Self {
        Self {
            caption: "DXRuby Application".into(),
            size: [640.0, 480.0],
            framing: Framing { mode: ScaleMode::Fit, picture: [640, 480], logical: [640.0, 480.0] },
            resizable: false,
            position: None,
            full_screen: false,
            icon: None,
            cursor: IDC_ARROW,
            cursor_visible: true,
            ime: false,
            caret: None,
        }
    }
}

pub enum DialogKind {
    /// Each filter is a description and Windows-style patterns, such as `*.png;*.jpg`.
    Open(Vec<[String; 2]>),
    Save(Vec<[String; 2]>),
    /// Where to start.
    Folder(Option<PathBuf>),
}

/// A dialog that is up. It is polled, so that the window and Ruby stay responsive meanwhile.
pub struct Dialog(Pin<Box<dyn Future<Output = Option<PathBuf>>>>);

impl Dialog {
    fn new(choice: impl Future<Output = Option<PathBuf>> + 'static) -> Self {
        Self(Box::pin(choice))
    }

    /// Ready with `None` if the user cancelled. On macOS it waits for the answer.
    pub fn poll(&mut self) -> Poll<Option<PathBuf>> {
        self.0.as_mut().poll(&mut Context::from_waker(Waker::noop()))
    }
}
