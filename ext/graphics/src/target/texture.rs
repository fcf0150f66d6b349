use slotmap::{SlotMap, new_key_type};

use crate::image::Bitmap;
use crate::{Color, Rect, Result, Size};

new_key_type! { pub(crate) struct TextureId; }

pub(crate) type Textures = SlotMap<TextureId, Texture>;

/// An image's sheet or a target's picture: all that is needed to put it on a new device.
pub(crate) struct Texture {
    pub size: Size,
    /// A sheet always has these. For a target they are the picture itself under the `cpu`
    /// renderer, and its last copy under `gpu`.
    pub pixels: Option<Bitmap>,
    /// The colour of a target that has no `pixels`.
    pub background: Color,
    /// Where a sheet has changed since the device last took it.
    pub dirty: Option<Rect>,
    pub is_target: bool,
    /// Shared tiles keep one sheet alive between them.
    pub users: usize,
}

impl Texture {
    pub fn bytes(&self) -> usize {
        self.size.area() * size_of::<Color>()
    }

    /// Counts `pixels` as a target's.
    pub fn own(pixels: Bitmap) -> Bitmap {
        pixels.filed_under(memory::Category::Targets)
    }

    pub fn pixels_or_background(&mut self) -> Result<&mut Bitmap> {
        let pixels = self.pixels.take().map_or_else(|| Bitmap::new(self.size, self.background).map(Self::own), Ok)?;
        Ok(self.pixels.insert(pixels))
    }
}
