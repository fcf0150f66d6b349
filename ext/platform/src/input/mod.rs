//! Input as plain data, and DXRuby's questions about it.

pub mod codes;
mod controls;
mod snapshot;

pub use controls::{Control, Controls, Repeat};
pub use snapshot::{Buttons, Composition, PAD_BUTTONS, PADS, Pad, Snapshot};
