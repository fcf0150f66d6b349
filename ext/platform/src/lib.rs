//! The window, input, the frame clock and dialogs. Knows nothing of Ruby or of drawing.

mod clock;
mod dialog;
mod error;
mod events;
pub mod input;
mod keymap;
mod pad_reader;
mod viewport;
mod window;

pub use clock::{FrameClock, Readings};
pub use dialog::{Dialog, DialogKind};
pub use error::{Error, Result};
pub use pad_reader::PadReader;
pub use viewport::Viewport;
pub use window::{Desktop, Icon, Mode, WindowSettings};
