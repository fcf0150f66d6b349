//! `Image`: pixels that a program edits, and frozen views of them for other threads.
//!
//! Pixels are copied on write. Freezing only shares them, and the first edit after that copies them
//! if the frozen view is still alive. Tiles cut from one sheet keep sharing it through their edits,
//! because an effect can read a tile's neighbours.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering};

use fork::Lock;

use super::{Bitmap, Sheet, View, ViewMut};
use crate::job::Texture;
use crate::{Error, Rect, Result, Size, Source, SourceKey};

const MAX_TILES: i64 = 1 << 20;
/// A larger image is not searched for see-through pixels, since other threads wait meanwhile.
const MAX_SEARCHED_PIXELS: usize = 1 << 24;
const UNKNOWN: u8 = 2;

static LIVE: AtomicUsize = AtomicUsize::new(0);

/// A rectangle of plain pixels in main memory.
pub struct Image {
    key: SourceKey,
    storage: Storage,
    rect: Rect,
    /// A bool, or `UNKNOWN` until it is worked out again after an edit. Threads share the images of glyphs.
    is_opaque: AtomicU8,
}

enum Storage {
    Own(Owner),
    Shared(Arc<Lock<Owner>>),
}

/// The reference through which a sheet is edited.
struct Owner(Arc<Sheet>);

impl Drop for Owner {
    fn drop(&mut self) {
        Sheet::abandon(&self.0);
    }
}

/// An Image's pixels as they were at one moment. Any thread may read them.
#[derive(Clone)]
pub struct Snapshot {
    sheet: Arc<Sheet>,
    rect: Rect,
}

impl Snapshot {
    pub fn view(&self) -> View<'_> {
        self.sheet.pixels().view().part(self.rect)
    }
}

impl Image {
    /// About what an image costs beyond its pixels.
    pub const OVERHEAD_BYTES: usize = 384;

    pub fn new(pixels: Bitmap) -> Self {
        let rect = pixels.size().into();
        Self::in_storage(Storage::Own(Owner(Arc::new(Sheet::new(pixels)))), rect)
    }

    fn in_storage(storage: Storage, rect: Rect) -> Self {
        LIVE.fetch_add(1, Ordering::Relaxed);
        Self { key: SourceKey::unique(), storage, rect, is_opaque: AtomicU8::new(UNKNOWN) }
    }

    /// Refuses more tiles than one sheet may be cut into.
    pub fn checked_grid(columns: i32, rows: i32) -> Result<[i64; 2]> {
        let columns = Error::unless_within("the number of columns", columns.into(), 1, MAX_TILES)?;
        Ok([columns, Error::unless_within("the number of rows", rows.into(), 1, MAX_TILES / columns)?])
    }

    /// Cuts `sheet` into `columns` by `rows` images. An effect sees `shared` ones as parts of the whole.
    pub fn tiles(sheet: Bitmap, columns: i32, rows: i32, shared: bool) -> Result<Vec<Self>> {
        let [columns, rows] = Self::checked_grid(columns, rows)?;
        let width = i64::from(sheet.size().width) / columns;
        let height = i64::from(sheet.size().height) / rows;
        let rect = |index: usize| {
            let x = index as i64 % columns * width;
            let y = index as i64 / columns * height;
            Rect::new(x as u16, y as u16, width as u16, height as u16)
        };
        Self::cut(sheet, (0..(rows * columns) as usize).map(rect), shared)
    }

    /// One image for each of `rects`, which lie inside `sheet` and do not overlap.
    pub fn cut(sheet: Bitmap, rects: impl ExactSizeIterator<Item = Rect>, shared: bool) -> Result<Vec<Self>> {
        Error::unless_within("the number of tiles", rects.len() as i64, 0, MAX_TILES)?;
        Error::unless_room("the tiles", rects.len() * Self::OVERHEAD_BYTES)?;
        if !shared {
            return rects.map(|rect| Ok(Self::new(sheet.view().part(rect).to_bitmap()?))).collect();
        }
        let owner = Arc::new(Lock::new(Owner(Arc::new(Sheet::new(sheet)))));
        Ok(rects.map(|rect| Self::in_storage(Storage::Shared(owner.clone()), rect)).collect())
    }

    pub(crate) fn live_count() -> usize {
        LIVE.load(Ordering::Relaxed)
    }

    #[inline(always)]
    pub fn key(&self) -> SourceKey {
        self.key
    }

    #[inline(always)]
    pub fn size(&self) -> Size {
        self.rect.size
    }

    #[inline(always)]
    fn with_sheet<R>(&self, work: impl FnOnce(&Arc<Sheet>) -> R) -> R {
        match &self.storage {
            Storage::Own(owner) => work(&owner.0),
            Storage::Shared(owner) => work(&owner.lock().0),
        }
    }

    /// `read` must not touch another Image, which might share this one's lock.
    #[inline(always)]
    pub fn read<R>(&self, read: impl FnOnce(View) -> R) -> R {
        self.with_sheet(|sheet| read(sheet.pixels().view().part(self.rect)))
    }

    /// Gives `edit` the whole image, of which it changes only `changed`. It must not touch another Image.
    #[inline(always)]
    pub fn edit<R>(&mut self, changed: Rect, edit: impl FnOnce(ViewMut) -> R) -> Result<R> {
        *self.is_opaque.get_mut() = UNKNOWN;
        let changed = Rect { x: self.rect.x + changed.x, y: self.rect.y + changed.y, ..changed };
        let mut locked;
        let owner = match &mut self.storage {
            Storage::Own(owner) => owner,
            Storage::Shared(owner) => {
                locked = owner.lock();
                &mut *locked
            }
        };
        Ok(edit(Sheet::edit(&mut owner.0, changed)?.part(self.rect)))
    }

    /// Takes `pixels`, which have its size, for its own.
    pub fn replace(&mut self, pixels: Bitmap) -> Result<()> {
        let Storage::Own(owner) = &mut self.storage else {
            return self.edit(pixels.size().into(), |mut own| own.copy_from(pixels.view()));
        };
        *owner = Owner(Arc::new(Sheet::new(pixels)));
        *self.is_opaque.get_mut() = UNKNOWN;
        Ok(())
    }

    #[inline]
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { sheet: self.with_sheet(Arc::clone), rect: self.rect }
    }

    /// A snapshot of `part`, to be drawn on `destination`. If the two share a sheet it is a copy of
    /// just that part, so that the edit need not copy them all.
    pub fn snapshot_for(&self, destination: &Self, part: Rect) -> Result<Snapshot> {
        if let (Storage::Shared(own), Storage::Shared(other)) = (&self.storage, &destination.storage)
            && Arc::ptr_eq(own, other)
        {
            let copy = self.read(|image| image.part(part).to_bitmap())?;
            return Ok(Snapshot { sheet: Arc::new(Sheet::new(copy)), rect: part.size.into() });
        }
        let rect = Rect { x: self.rect.x + part.x, y: self.rect.y + part.y, ..part };
        Ok(Snapshot { rect, ..self.snapshot() })
    }

    /// Whether nothing has been edited since `snapshot` was taken.
    pub fn still_is(&self, snapshot: &Snapshot) -> bool {
        self.with_sheet(|sheet| Arc::ptr_eq(sheet, &snapshot.sheet))
    }

    /// Its present pixels, for a Job to draw.
    #[inline(always)]
    pub fn freeze(&self) -> Source {
        let snapshot = self.snapshot();
        let search = || self.size().area() <= MAX_SEARCHED_PIXELS && snapshot.view().is_opaque();
        let known = self.is_opaque.load(Ordering::Relaxed);
        let is_opaque = if known == UNKNOWN { search() } else { known != 0 };
        self.is_opaque.store(is_opaque.into(), Ordering::Relaxed);
        Source { texture: Texture::Sheet(snapshot.sheet), rect: self.rect, is_opaque }
    }
}

impl Drop for Image {
    fn drop(&mut self) {
        LIVE.fetch_sub(1, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Color;

    #[test]
    fn a_snapshot_keeps_its_pixels_and_tiles_keep_sharing() {
        let mut tiles = Image::tiles(Bitmap::new(Size::new(4, 2), Color::BLACK).unwrap(), 2, 1, true).unwrap();
        let before = tiles[0].snapshot();
        tiles[0].edit(Rect::new(0, 0, 2, 2), |mut tile| tile.fill(Color::WHITE)).unwrap();
        assert_eq!(before.view().get(1, 1), Some(Color::BLACK));
        assert!(!tiles[0].still_is(&before));
        let whole = tiles[1].snapshot().sheet;
        assert_eq!([1, 2].map(|x| whole.pixels().view().get(x, 1)), [Some(Color::WHITE), Some(Color::BLACK)]);
    }
}
