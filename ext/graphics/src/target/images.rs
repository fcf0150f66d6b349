//! Images: rectangles of sheets whose pixels in main memory are the truth.

use super::{Graphics, Source, Texture, TextureId};
use crate::image::{Bitmap, Transfer, View, ViewMut};
use crate::{Color, Error, Rect, Result, Size};

const MAX_TILES: i64 = 1 << 20;
const HAS_PIXELS: &str = "a sheet always has its pixels";

impl Graphics {
    pub fn create_image(&mut self, pixels: Bitmap) -> Source {
        let rect = pixels.size().into();
        let sheet = self.add_sheet(pixels);
        self.add_source(sheet, rect)
    }

    /// Cuts `sheet` into `columns` by `rows` images. Shared ones stay on it and bleed into each other when filtered.
    pub fn create_tiles(&mut self, sheet: Bitmap, columns: i32, rows: i32, shared: bool) -> Result<Vec<Source>> {
        let columns = Error::unless_within("the number of columns", columns.into(), 1, MAX_TILES)?;
        let rows = Error::unless_within("the number of rows", rows.into(), 1, MAX_TILES / columns)?;
        let size =
            Size::new((i64::from(sheet.size().width) / columns) as u16, (i64::from(sheet.size().height) / rows) as u16);
        let rects = (0..rows * columns).map(|index| {
            let (x, y) = (index % columns * i64::from(size.width), index / columns * i64::from(size.height));
            Rect { x: x as u16, y: y as u16, size }
        });
        if shared {
            let sheet = self.add_sheet(sheet);
            Ok(rects.map(|rect| self.add_source(sheet, rect)).collect())
        } else {
            rects.map(|rect| Ok(self.create_image(sheet.view().part(rect).to_bitmap()?))).collect()
        }
    }

    #[inline]
    pub fn pixels(&self, image: &Source) -> View<'_> {
        let entry = &self.sources[image.id];
        self.textures[entry.texture].pixels.as_ref().expect(HAS_PIXELS).view().part(entry.rect)
    }

    /// The whole image, of which the caller promises to change only `changed`.
    #[inline]
    pub fn pixels_mut(&mut self, image: &Source, changed: Rect) -> ViewMut<'_> {
        let (sheet, rect) = self.note_change(image, changed);
        self.textures[sheet].pixels.as_mut().expect(HAS_PIXELS).view_mut().part(rect)
    }

    /// Gives `apply` the two ends of a transfer between images, which may be tiles of one sheet.
    pub fn transfer(
        &mut self,
        from: &Source,
        to: &Source,
        transfer: Transfer,
        apply: impl FnOnce(ViewMut, View),
    ) -> Result<()> {
        let (from_sheet, from_rect) = (self.sources[from.id].texture, self.sources[from.id].rect);
        let (to_sheet, to_rect) = self.note_change(to, transfer.to);
        if let Some([source, destination]) = self.textures.get_disjoint_mut([from_sheet, to_sheet]) {
            let source = source.pixels.as_ref().expect(HAS_PIXELS).view().part(from_rect).part(transfer.from);
            apply(destination.pixels.as_mut().expect(HAS_PIXELS).view_mut().part(to_rect).part(transfer.to), source);
        } else {
            let source = self.pixels(from).part(transfer.from).to_bitmap()?;
            apply(self.pixels_mut(to, transfer.to).part(transfer.to), source.view());
        }
        Ok(())
    }

    #[inline]
    fn note_change(&mut self, image: &Source, changed: Rect) -> (TextureId, Rect) {
        let entry = &mut self.sources[image.id];
        entry.opaque = None;
        let changed = Rect { x: entry.rect.x + changed.x, y: entry.rect.y + changed.y, ..changed };
        let dirty = &mut self.textures[entry.texture].dirty;
        *dirty = Some(dirty.map_or(changed, |earlier| earlier.union(changed)));
        (entry.texture, entry.rect)
    }

    fn add_sheet(&mut self, pixels: Bitmap) -> TextureId {
        let size = pixels.size();
        self.add_texture(Texture {
            size,
            pixels: Some(pixels),
            background: Color::CLEAR,
            dirty: None,
            is_target: false,
            users: 0,
        })
    }
}
