//! Pixels in main memory, and everything that DXRuby's `Image` does to them.

mod bitmap;
mod composite;
mod coverage;
mod editable;
mod lettering;
mod noise;
mod premultiplied;
mod recolor;
mod shapes;
mod sheet;

pub use bitmap::{Bitmap, View, ViewMut};
pub use composite::Transfer;
pub use coverage::Coverage;
pub use editable::{Image, Snapshot};
pub use lettering::{Edge, Lettering, Shadow};
pub use noise::Noise;
pub use shapes::Point;
pub(crate) use sheet::Sheet;
