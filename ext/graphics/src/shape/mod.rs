//! Smooth shapes: what they are, and how much of each pixel they cover.
//!
//! An `Outline` is a geometry that is filled or stroked. Upright boxes and circles have a formula for
//! their coverage (`rounded`). For anything else the curves around it (`boundary`) become straight lines
//! (`lines`), and those a mask (`mask`), which may be blurred (`blur`). The renderers only fill the coverage.

mod blur;
mod boundary;
mod gradient;
mod lines;
mod mask;
mod outline;
mod path;
mod rounded;
mod svg_data;
#[cfg(test)]
mod tests;

pub(crate) use blur::Blur;
pub use gradient::Gradient;
pub(crate) use gradient::{Spread, Step};
pub use kurbo::{Cap, Join, Point, Rect as Bounds, Stroke, SvgArc, Vec2 as Offset};
pub(crate) use mask::{Kept, MaskLayout, Rasterizer, STRIP_ROWS};
pub use outline::{FillRule, Geometry};
pub(crate) use outline::{Outline, Style};
pub use path::Path;
pub(crate) use rounded::{Rounded, RoundedBox};
