//! The Images and targets that a canvas's draws read, each listed once.
//!
//! Finding a source again is part of every draw. Keys are handed out in sequence, so their low bits
//! index a small table of hints with few collisions. A hint is checked against the list, so a stale
//! one does no harm and nothing needs clearing. A hash table settles what the hints miss.
//!
//! Text brings many small sources, and mostly the same ones in the same order frame after frame. So a few
//! frozen ones stay in their places when the list is cut back, for the next draws to take up again.

use foldhash::HashMap;
use memory::{List, NoRoom};

use crate::image::Image;
use crate::job::SourceIndex;
use crate::{Error, Result, Size, Source, SourceKey};

const MAX_HINTS: usize = 1 << 16;
/// What may stay behind the end of the list.
const MAX_LEFT_SOURCES: usize = 256;
const MAX_LEFT_TEXELS: usize = 1 << 16;

/// Something to draw.
#[derive(Clone, Copy)]
pub struct Drawable<'a, H> {
    key: SourceKey,
    pub(super) size: Size,
    owner: Owner<'a, H>,
}

#[derive(Clone, Copy)]
enum Owner<'a, H> {
    Host(H),
    Engine(&'a Image),
}

impl<'a, H> Drawable<'a, H> {
    /// An Image or a target of the host's. Its pixels are read at the update.
    #[inline(always)]
    pub fn hosted(key: SourceKey, size: Size, host: H) -> Self {
        Self { key, size, owner: Owner::Host(host) }
    }

    #[inline(always)]
    pub fn size(&self) -> Size {
        self.size
    }

    /// An image that never changes, such as a glyph. The canvas keeps its pixels alive.
    #[inline(always)]
    pub(crate) fn fixed(image: &'a Image) -> Self {
        Self { key: image.key(), size: image.size(), owner: Owner::Engine(image) }
    }
}

#[derive(Clone)]
enum Pixels<H> {
    AtUpdate(H),
    Frozen(SourceKey, Source),
}

pub(super) struct Sources<H> {
    keys: List<SourceKey>,
    /// One for each of `keys`, and then any that were left behind.
    pixels: List<Pixels<H>>,
    /// At least as many as the frozen ones among `pixels` keep alive.
    frozen_texels: usize,
    hints: Vec<u16>,
    /// Those whose hint an earlier key has taken.
    displaced: HashMap<SourceKey, SourceIndex>,
}

impl<H> Default for Sources<H> {
    fn default() -> Self {
        Self {
            keys: List::default(),
            pixels: List::default(),
            frozen_texels: 0,
            hints: Vec::new(),
            displaced: HashMap::default(),
        }
    }
}

impl<H: Copy> Sources<H> {
    pub fn try_clone(&self) -> Result<Self> {
        let mut copy = Self {
            keys: self.keys.try_clone()?,
            pixels: self.pixels.try_clone()?,
            frozen_texels: self.frozen_texels,
            ..Self::default()
        };
        copy.make_hints()?;
        Ok(copy)
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn hosts(&self) -> impl Iterator<Item = H> {
        self.pixels[..self.len()].iter().filter_map(|pixels| match pixels {
            Pixels::AtUpdate(host) => Some(*host),
            Pixels::Frozen(..) => None,
        })
    }

    pub fn truncate(&mut self, length: usize) {
        self.keys.truncate(length);
        if self.pixels.len() > MAX_LEFT_SOURCES || self.frozen_texels > MAX_LEFT_TEXELS {
            self.pixels.truncate(length);
            self.frozen_texels = if length == 0 { 0 } else { self.frozen_texels };
        }
        if !self.displaced.is_empty() {
            self.displaced.retain(|_, index| (index.0 as usize) < length);
        }
    }

    #[inline(always)]
    fn slot_of(&self, key: SourceKey) -> usize {
        key.0 as usize & self.hints.len().wrapping_sub(1)
    }

    /// The index of a source that is listed already.
    #[inline(always)]
    pub fn find(&self, key: SourceKey) -> Option<SourceIndex> {
        let hint = *self.hints.get(self.slot_of(key))?;
        if self.keys.get(usize::from(hint)) == Some(&key) {
            return Some(SourceIndex(hint.into()));
        }
        self.find_displaced(key)
    }

    #[inline(never)]
    fn find_displaced(&self, key: SourceKey) -> Option<SourceIndex> {
        self.displaced.get(&key).copied()
    }

    #[inline(always)]
    pub fn index_of(&mut self, drawable: Drawable<H>) -> Result<SourceIndex> {
        self.find(drawable.key).map_or_else(|| self.add(drawable), Ok)
    }

    #[inline(never)]
    fn add(&mut self, drawable: Drawable<H>) -> Result<SourceIndex> {
        self.keys.make_room(1)?;
        self.displaced.try_reserve(1).map_err(|_| NoRoom)?;
        let index = self.keys.len();
        if !matches!(self.pixels.get(index), Some(Pixels::Frozen(left, _)) if *left == drawable.key) {
            self.put(index, drawable)?;
        }
        self.keys.push(drawable.key)?;
        if self.hints.len() < MAX_HINTS.min(4 * self.keys.len()) {
            self.make_hints()?;
        } else {
            self.note(index);
        }
        Ok(SourceIndex(index as u32))
    }

    #[inline(always)]
    fn put(&mut self, index: usize, drawable: Drawable<H>) -> Result<()> {
        let pixels = match drawable.owner {
            Owner::Host(host) => Pixels::AtUpdate(host),
            Owner::Engine(image) => {
                let source = image.freeze();
                self.frozen_texels = self.frozen_texels.saturating_add(source.texture.size().area());
                Pixels::Frozen(drawable.key, source)
            }
        };
        match self.pixels.get_mut(index) {
            Some(left) => *left = pixels,
            None => self.pixels.push(pixels)?,
        }
        Ok(())
    }

    #[cold]
    fn make_hints(&mut self) -> Result<()> {
        self.displaced.try_reserve(self.keys.len() / 4).map_err(|_| NoRoom)?;
        self.displaced.clear();
        self.hints = vec![u16::MAX; (8 * self.keys.len()).next_power_of_two().min(MAX_HINTS)];
        (0..self.keys.len()).for_each(|index| self.note(index));
        Ok(())
    }

    /// Gives a key its hint, unless an earlier key still uses that.
    fn note(&mut self, index: usize) {
        let key = self.keys[index];
        let slot = self.slot_of(key);
        let holder = self.keys[..index].get(usize::from(self.hints[slot]));
        let is_free = holder.is_none_or(|&other| self.slot_of(other) != slot);
        match u16::try_from(index) {
            Ok(hint) if is_free => self.hints[slot] = hint,
            _ => _ = self.displaced.insert(key, SourceIndex(index as u32)),
        }
    }

    pub fn freeze_into<E: From<Error>>(
        &self,
        frozen: &mut List<Source>,
        mut freeze: impl FnMut(SourceKey, H) -> std::result::Result<Source, E>,
    ) -> std::result::Result<(), E> {
        for (&key, pixels) in self.keys.iter().zip(self.pixels.iter()) {
            let source = match pixels {
                Pixels::AtUpdate(host) => freeze(key, *host)?,
                Pixels::Frozen(_, source) => source.clone(),
            };
            frozen.push(source).map_err(Error::from)?;
        }
        Ok(())
    }
}
