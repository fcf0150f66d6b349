//! Images, render targets and the two renderers. Knows nothing of Ruby.

mod color;
mod cpu;
pub mod draw;
mod error;
mod gpu;
pub mod image;
mod rect;
mod simd;
mod target;
pub mod text;

pub use color::Color;
pub use error::{Error, Result};
pub use gpu::{Readback, WindowHandle, best_adapter};
pub use rect::{Rect, Size};
pub use target::{Graphics, Presented, Reading, RendererChoice, RendererKind, Source, Stats, Update};
