//! Pixels in main memory, and everything that DXRuby's `Image` does to them.

mod animation;
mod bitmap;
mod codec;
mod composite;
mod dds;
mod lettering;
mod noise;
mod pfm;
mod recolor;
mod shapes;

pub use animation::Animation;
pub use bitmap::{Bitmap, View, ViewMut};
pub use codec::{Format, decode, encode};
pub use composite::Transfer;
pub use lettering::{Coverage, Edge, Lettering, Shadow};
pub use noise::Noise;
pub use shapes::Point;
