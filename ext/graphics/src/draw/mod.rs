//! From reservations to an ordered list of quads: all the geometry that both renderers share.

mod builder;
mod equation;
mod quad;
mod queue;
mod shading;
mod shapes;
mod sort;
mod tiles;
mod warps;

pub(crate) use builder::{Builder, Placed};
pub(crate) use equation::Equation;
pub use quad::{Blend, Filter, Filters, Paint, Tint};
pub(crate) use quad::{Pass, Quad, Warp};
pub use queue::{Queue, SourceIndex};
pub use shading::EffectUse;
pub(crate) use shading::{BoundSampler, Shading};
pub use shapes::Shape;
pub use tiles::{EMPTY_CELL, TileGrid, TileRange};
pub use warps::{Morph, Transform};
