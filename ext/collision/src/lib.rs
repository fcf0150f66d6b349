//! DXRuby's collision rules, in single precision as it has them. Knows nothing of Ruby.

mod bounds;
mod broad_phase;
mod figure;
mod geometry;
mod group;
mod pair;
mod volume;

pub use bounds::Bounds;
pub use broad_phase::overlapping_pairs;
pub use figure::Figure;
pub use group::Group;
pub use volume::{Placement, Shape, Transform, Volume};
