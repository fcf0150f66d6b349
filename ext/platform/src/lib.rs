//! The window, input, the frame clock and dialogs. Knows nothing of Ruby or of drawing.

mod clock;
mod desktop;
mod error;
pub mod input;
mod viewport;

pub use clock::{FrameClock, Readings};
pub use desktop::{
    Caret, Desktop, Dialog, DialogKind, HeadlessDesktop, Icon, Mode, NativeDesktop, Waiter, WindowHandle,
    WindowSettings, check_pads,
};
pub use dirs::data_dir as data_folder;
pub use error::{Error, Result};
pub use viewport::{Framing, ScaleMode, Viewport};
