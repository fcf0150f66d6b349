//! From a Job's draws to an ordered list of quads: all the geometry that both renderers share.
//!
//! The draws are sorted by z, put through their cameras and cut to their clips. What comes out needs
//! no rule but "fill these pixels from this source, in this order".

mod builder;
mod equation;
mod figures;
mod maps;
mod masks;
mod patch;
mod quad;
mod shading;
mod shapes;
mod sort;
mod warps;

use builder::Builder;
pub(crate) use equation::Equation;
pub(crate) use patch::{Coverage, Ink, Patch, PictureInk};
pub(crate) use quad::{Quad, Quads, Warp};
pub(crate) use shading::{BoundSampler, Shading};
