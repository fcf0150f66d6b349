//! Pixels in main memory, and everything that DXRuby's `Image` does to them.

mod animation;
mod bitmap;
mod codec;
mod composite;
mod dds;
mod editable;
mod lettering;
mod noise;
mod pfm;
mod premultiplied;
mod recolor;
mod shapes;
mod sheet;

pub use animation::Animation;
pub use bitmap::{Bitmap, View, ViewMut};
pub use codec::{Format, decode, encode};
pub use composite::Transfer;
pub use editable::{Image, Snapshot};
pub use lettering::{Coverage, Edge, Lettering, Shadow};
pub use noise::Noise;
pub use shapes::Point;
pub(crate) use sheet::Sheet;
