//! One piece of text work, on the caches that all threads share.
//!
//! The lock is taken at the first lookup and kept, so that a run of hits pays for it once. It is let go before anything
//! is made, so no thread waits for more than another's lookups.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use fork::Guard;
use memory::Counted;

use super::cache::Cache;
use super::characters::{AsciiAdvances, Character};
use super::face::{Cut, FaceRef};
use super::ink::{Ink, InkKey, Raster};
use super::layout::{Layout, LayoutKey};
use super::pictures::{Label, LabelKey, PictureKey};
use super::shaping::PlanKey;
use super::stamps::Letter;
use super::{Effort, Font, FontRequest, Fonts, Stamp, Style};
use crate::{Error, Result, Work};

const KB: usize = 1 << 10;
const MB: usize = 1 << 20;
/// A long text at a huge size, shrunk to fit, could otherwise ask for gigabytes of glyphs.
const MAX_NEW_GLYPH_BYTES: i64 = 256 << 20;

/// A text as a 128-bit hash, so that looking it up allocates nothing.
pub(super) type Digest = u128;

#[derive(Default)]
pub(super) struct Caches {
    /// How often they have been emptied. What was begun before that may be out of date, and is not kept.
    generation: u64,
    named: Cache<(Digest, Cut), FaceRef, { 256 * KB }>,
    pub fallbacks: Cache<(Digest, Cut), Option<FaceRef>, MB>,
    pub characters: Cache<(Style, char), Character, { 2 * MB }>,
    pub ascii_advances: Cache<Style, AsciiAdvances, { 64 * KB }>,
    pub letters: Cache<(Style, char), Letter, { 8 * MB }>,
    pub plans: Cache<PlanKey, Arc<harfrust::ShapePlan>, MB>,
    pub layouts: Cache<LayoutKey, Arc<Counted<Layout>>, { 4 * MB }>,
    pub inks: Cache<InkKey, Arc<Counted<Ink>>, { 4 * MB }>,
    pub stamps: Cache<Raster, Option<Arc<Stamp>>, { 8 * MB }>,
    pub labels: Cache<LabelKey, Option<Label>, { 4 * MB }>,
    pub pictures: Cache<PictureKey, Option<Arc<Stamp>>, { 8 * MB }>,
}

impl Caches {
    pub fn clear(&mut self) {
        *self = Self { generation: self.generation + 1, ..Self::default() };
    }
}

/// Its methods are spread over the files beside this one. Any of them may end with `Error::OverBudget`.
pub struct Typesetter<'a> {
    pub(super) fonts: &'a Fonts,
    caches: Option<Guard<'a, Caches>>,
    /// That of the caches at the first lookup.
    generation: Option<u64>,
    pub(super) effort: Effort<'a>,
    new_glyph_bytes: usize,
}

impl Fonts {
    #[inline(always)]
    pub fn typesetter<'a>(&'a self, effort: Effort<'a>) -> Typesetter<'a> {
        Typesetter { fonts: self, caches: None, generation: None, effort, new_glyph_bytes: 0 }
    }
}

impl Typesetter<'_> {
    #[inline(always)]
    pub(super) fn caches(&mut self) -> &mut Caches {
        if self.caches.is_none() {
            self.lock();
        }
        self.caches.as_mut().expect("it was just taken")
    }

    fn lock(&mut self) {
        let caches = self.caches.insert(self.fonts.caches.lock());
        self.generation.get_or_insert(caches.generation);
    }

    /// Comes before each step that takes time.
    #[inline]
    pub(super) fn spend(&mut self, work: Work) -> Result<()> {
        self.caches = None;
        self.effort.spend(work)
    }

    /// Looks `key` up in the cache that `pick` names. On a miss, `make` gives the value and the bytes that it owns.
    #[inline(always)]
    pub(super) fn cached<K: Hash + Eq, V: Clone, const BYTES: usize>(
        &mut self,
        pick: impl Fn(&mut Caches) -> &mut Cache<K, V, BYTES>,
        key: K,
        make: impl FnOnce(&mut Self) -> Result<(V, usize)>,
    ) -> Result<V> {
        match pick(self.caches()).read(&key, V::clone) {
            Some(value) => Ok(value),
            None => self.make_and_keep(pick, key, make),
        }
    }

    #[cold]
    #[inline(never)]
    fn make_and_keep<K: Hash + Eq, V: Clone, const BYTES: usize>(
        &mut self,
        pick: impl Fn(&mut Caches) -> &mut Cache<K, V, BYTES>,
        key: K,
        make: impl FnOnce(&mut Self) -> Result<(V, usize)>,
    ) -> Result<V> {
        self.caches = None;
        let (value, bytes) = make(self)?;
        if Some(self.caches().generation) == self.generation {
            pick(self.caches()).insert(key, value.clone(), bytes);
        }
        Ok(value)
    }

    pub(super) fn count_new_glyph(&mut self, bytes: usize) -> Result<()> {
        self.new_glyph_bytes += bytes;
        let total = self.new_glyph_bytes as i64;
        Error::unless_within("the bytes of the glyphs of one text", total, 0, MAX_NEW_GLYPH_BYTES).map(drop)
    }

    #[inline(always)]
    pub(super) fn digest(&mut self, text: &str) -> Result<Digest> {
        self.effort.spend(Work(text.len() as u64))?;
        let [high, low] = self.fonts.hashers.each_ref().map(|hasher| hasher.hash_one(text));
        Ok(Digest::from(high) << 64 | Digest::from(low))
    }

    /// Those of every font that can be asked for.
    pub fn family_names(&mut self) -> Result<Vec<String>> {
        self.spend(Work::SMALL)?;
        self.fonts.catalogue.family_names(&mut self.effort)
    }

    /// An empty or unknown name gives the default face.
    #[inline]
    pub fn font(&mut self, name: &str, request: &FontRequest) -> Result<Font> {
        let cut = request.cut();
        let key = (self.digest(name)?, cut);
        let find = |this: &mut Self| Ok((this.fonts.catalogue.find(name, cut, &mut this.effort)?, 0));
        Font::new(self.cached(|caches| &mut caches.named, key, find)?, request)
    }
}
