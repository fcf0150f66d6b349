//! A Job: one update of one target, frozen.
//!
//! It holds the draws, and a shared reference to the pixels that each source had at the update. It
//! refers to no engine state and no host value. So any thread can render it, it can be dropped half
//! way, and it can be rendered again after a device loss with exactly the same result.

mod draws;
mod estimate;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use memory::{Category, List};

use crate::image::Sheet;
use crate::{Color, Filters, Picture, Rect, Size, Work};
pub(crate) use draws::{
    Detail, Draws, EffectUse, Kind, Lengths, PosedImage, Reservation, ShapeDraw, ShapePaint, State, TileMap,
};
pub use draws::{EMPTY_CELL, Figure, SourceIndex};

/// Tells one Image or target from all others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SourceKey(pub(crate) u64);

impl SourceKey {
    pub(crate) fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// Frozen pixels that can be drawn.
#[derive(Clone)]
pub struct Source {
    pub(crate) texture: Texture,
    /// Its part of the texture: all of it, unless it is a shared tile.
    pub(crate) rect: Rect,
    /// Known to have no see-through pixel.
    pub(crate) is_opaque: bool,
}

#[derive(Clone)]
pub(crate) enum Texture {
    /// An Image's plain colours.
    Sheet(Arc<Sheet>),
    /// A target's premultiplied colours.
    Picture(Arc<Picture>),
}

impl Texture {
    #[inline]
    pub fn size(&self) -> Size {
        match self {
            Self::Sheet(sheet) => sheet.pixels().size(),
            Self::Picture(picture) => picture.size(),
        }
    }
}

/// What a Job draws on.
pub(crate) enum Ground {
    /// Premultiplied.
    Color(Color),
    Picture(Arc<Picture>),
}

impl Default for Ground {
    fn default() -> Self {
        Self::Color(Color::CLEAR)
    }
}

#[derive(Default)]
pub(crate) struct Job {
    pub size: Size,
    pub ground: Ground,
    /// Known to have no see-through pixel, from the ground to the last draw.
    pub is_opaque: bool,
    /// Nothing may change its alpha.
    pub is_screen: bool,
    pub filters: Filters,
    /// An estimate, which leaves out the making of its inputs.
    pub work: Work,
    pub draws: Draws,
    /// What each `SourceIndex` of the draws stands for.
    pub sources: List<Source>,
}

impl Job {
    /// The pictures of targets that it draws.
    pub fn source_pictures(&self) -> impl Iterator<Item = &Arc<Picture>> {
        self.sources.iter().filter_map(|source| match &source.texture {
            Texture::Picture(picture) => Some(picture),
            Texture::Sheet(_) => None,
        })
    }

    /// Every picture that must exist before it can be rendered.
    pub fn inputs(&self) -> impl Iterator<Item = &Arc<Picture>> {
        let ground = match &self.ground {
            Ground::Picture(picture) => Some(picture),
            Ground::Color(_) => None,
        };
        self.source_pictures().chain(ground)
    }

    /// Lets go of all that it refers to, and keeps its buffers for the next Job.
    pub fn clear(&mut self) {
        self.ground = Ground::default();
        self.sources.clear();
        self.draws.clear();
    }

    pub fn refile(&self, category: Category) {
        self.sources.refile(category);
        self.draws.refile(category);
    }
}
