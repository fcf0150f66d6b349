//! Images, render targets and the two renderers. Knows nothing of Ruby.
//!
//! A draw takes one path: a [`canvas::Canvas`] reserves it, a [`Target`] freezes its canvas into a
//! `Job`, `quads` sorts that and turns it into quads, and the [`Engine`] has `cpu` or `gpu` fill those.

mod cancel;
pub mod canvas;
mod color;
mod cpu;
mod engine;
mod error;
#[cfg(feature = "gpu")]
mod gpu;
pub mod image;
mod job;
mod lease;
mod paint;
mod quads;
mod rect;
pub mod shape;
mod simd;
mod target;
#[cfg(test)]
mod testing;
pub mod text;
mod work;
mod workers;

pub use cancel::Cancel;
pub use color::Color;
pub use engine::{Engine, Errand, Pacing, Presented, RendererChoice, RendererKind, Stats, WindowHandle, best_adapter};
pub use error::{Error, Result};
pub use job::{Source, SourceKey};
pub use paint::{Blend, Coloring, Filter, Filters, Paint};
pub use rect::{Rect, Size};
pub use target::{Picture, Target};
pub use work::Work;
