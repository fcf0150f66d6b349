//! DXRuby's collision rules, in single precision as it has them. Knows nothing of Ruby.

mod bounds;
mod broad_phase;
mod geometry;
mod group;
mod pair;
mod volume;

pub use bounds::Bounds;
pub use group::Group;
pub use volume::{Placement, Shape, Transform, Volume};
