use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use memory::{Category, Charge, Place, Surplus};

use super::{Blend, Morph, Paint, Shape, TileGrid, Transform};
use crate::image::Point;
use crate::target::SourceId;
use crate::{Color, Error, Result, Source};

/// A source's place in one queue's table, valid until that queue's `epoch` changes.
#[derive(Clone, Copy, Debug, Default)]
pub struct SourceIndex(pub(super) u32);

/// One waiting draw. Plain image draws, by far the commonest, need nothing beyond this record.
#[derive(Clone, Copy)]
pub(super) struct Reservation {
    pub z: f32,
    pub at: Point,
    pub source: SourceIndex,
    /// An index into `Queue::details`, or `PLAIN`.
    pub detail: u32,
    pub paint: Paint,
}

const PLAIN: u32 = u32::MAX;
const NO_ROOM: Error = Error::NoRoom("the waiting draws");
const ALWAYS_KEPT_BYTES: usize = 4 << 20;

#[derive(Clone, Copy)]
pub(super) enum Detail {
    Transformed(Transform),
    /// With the number of the draw among the shaded ones.
    Shaded(Transform, usize),
    Morphed(Morph),
    Shape(Shape),
    /// An index into `Queue::grids`.
    Tiles(usize),
}

/// The length of each list, to cut back to.
#[derive(Clone, Copy, Default)]
struct Mark {
    reservations: usize,
    details: usize,
    sources: usize,
    grids: usize,
    tiles: usize,
    kept: usize,
}

/// The draws reserved on one target, in call order.
pub struct Queue {
    pub(super) reservations: Vec<Reservation>,
    pub(super) details: Vec<Detail>,
    /// Each source once, so that an update looks it up once however often it is drawn.
    pub(crate) sources: Vec<SourceId>,
    /// Each with the start of its tiles in `tiles`.
    pub(super) grids: Vec<(TileGrid, usize)>,
    pub(super) tiles: Vec<SourceIndex>,
    kept: Vec<Arc<Source>>,
    decided: Mark,
    overwrites_alpha: bool,
    epoch: u64,
    charge: Charge,
    surplus: Surplus,
}

/// An epoch leaves this many low bits free for an index: room for `MAX_DRAWS` images and as many tiles.
const INDEX_BITS: u32 = 25;

fn new_epoch() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    (LAST.fetch_add(1, Ordering::Relaxed) + 1) << INDEX_BITS
}

impl Default for Queue {
    fn default() -> Self {
        Self {
            reservations: Vec::new(),
            details: Vec::new(),
            sources: Vec::new(),
            grids: Vec::new(),
            tiles: Vec::new(),
            kept: Vec::new(),
            decided: Mark::default(),
            overwrites_alpha: false,
            charge: Charge::new(Category::Geometry, Place::Cpu, 0),
            surplus: Surplus::default(),
            epoch: new_epoch(),
        }
    }
}

impl Clone for Queue {
    fn clone(&self) -> Self {
        Self {
            reservations: self.reservations.clone(),
            details: self.details.clone(),
            sources: self.sources.clone(),
            grids: self.grids.clone(),
            tiles: self.tiles.clone(),
            kept: self.kept.clone(),
            charge: self.charge.clone(),
            epoch: new_epoch(),
            ..*self
        }
    }
}

impl Queue {
    /// Stops a target that is drawn on but never updated from taking all memory.
    pub const MAX_DRAWS: usize = 1 << 23;

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.reservations.is_empty()
    }

    /// Differs between any two queues, and changes whenever this one is cut back.
    #[inline]
    pub fn epoch(&self) -> u64 {
        self.epoch
    }

    /// Whether any draw may make an opaque target see-through.
    pub(crate) fn overwrites_alpha(&self) -> bool {
        self.overwrites_alpha
    }

    pub fn grid_count(&self) -> usize {
        self.grids.len()
    }

    pub fn bytes(&self) -> usize {
        self.reservations.capacity() * size_of::<Reservation>() + self.details.capacity() * size_of::<Detail>()
    }

    /// Enters `source` in the table; `on_entry` runs if it was not known to be there.
    #[inline]
    pub fn index_of(&mut self, source: &Source, on_entry: impl FnOnce()) -> SourceIndex {
        match self.known_index(source) {
            Some(index) => index,
            None => self.enter(source, on_entry),
        }
    }

    /// `index_of` for a source that has no other owner to keep it alive.
    #[inline]
    pub fn keep(&mut self, source: &Arc<Source>) -> SourceIndex {
        self.known_index(source).unwrap_or_else(|| {
            self.kept.push(source.clone());
            self.enter(source, || {})
        })
    }

    #[inline(always)]
    fn known_index(&self, source: &Source) -> Option<SourceIndex> {
        let index = source.last_queued.load(Ordering::Relaxed) ^ self.epoch;
        (index < 1 << INDEX_BITS).then_some(SourceIndex(index as u32))
    }

    #[cold]
    #[inline(never)]
    fn enter(&mut self, source: &Source, on_entry: impl FnOnce()) -> SourceIndex {
        on_entry();
        let index = SourceIndex(self.sources.len() as u32);
        self.sources.push(source.id);
        source.last_queued.store(self.epoch | u64::from(index.0), Ordering::Relaxed);
        index
    }

    #[inline]
    pub fn image(&mut self, at: Point, source: SourceIndex, paint: Paint, z: f32) -> Result<()> {
        self.push(Reservation { z, at, source, detail: PLAIN, paint })
    }

    /// Many plain draws, for which the caller has made room. Each paint has `blend`.
    #[inline]
    pub fn images(&mut self, source: SourceIndex, blend: Blend, z: f32, draws: impl Iterator<Item = (Point, Paint)>) {
        self.overwrites_alpha |= blend == Blend::None;
        self.reservations.extend(draws.map(|(at, paint)| Reservation { z, at, source, detail: PLAIN, paint }));
    }

    /// `image` for a source that is in the table already, if there is room. It calls nothing.
    #[inline(always)]
    pub fn image_again(&mut self, at: Point, source: &Source, paint: Paint, z: f32) -> Option<()> {
        let (index, has_room) = (self.known_index(source)?, self.reservations.len() < self.reservations.capacity());
        if has_room { self.image(at, index, paint, z).ok() } else { None }
    }

    #[inline]
    pub fn transformed(
        &mut self,
        at: Point,
        source: SourceIndex,
        transform: Transform,
        paint: Paint,
        z: f32,
    ) -> Result<()> {
        match transform.as_shift() {
            Some([dx, dy]) => self.image([at[0].saturating_add(dx), at[1].saturating_add(dy)], source, paint, z),
            None => self.push_detailed(at, source, Detail::Transformed(transform), paint, z),
        }
    }

    /// `effect` is where the update's `effects` will have this draw's values.
    pub fn shaded(
        &mut self,
        at: Point,
        source: SourceIndex,
        transform: Transform,
        effect: usize,
        paint: Paint,
        z: f32,
    ) -> Result<()> {
        // A pass may set any blending.
        self.overwrites_alpha = true;
        self.push_detailed(at, source, Detail::Shaded(transform, effect), paint, z)
    }

    pub fn morphed(&mut self, source: SourceIndex, morph: Morph, paint: Paint, z: f32) -> Result<()> {
        self.push_detailed([0, 0], source, Detail::Morphed(morph), paint, z)
    }

    #[inline]
    pub fn shape(&mut self, at: Point, shape: Shape, color: Color, z: f32) -> Result<()> {
        self.push_detailed(at, SourceIndex::default(), Detail::Shape(shape), Paint::solid(color), z)
    }

    /// `tiles` are the grid's `tile_count` images.
    pub fn tile_map(&mut self, grid: TileGrid, tiles: &[SourceIndex], z: f32) -> Result<()> {
        Error::unless_within(
            "the number of waiting tiles",
            (self.tiles.len() + tiles.len()) as i64,
            0,
            Self::MAX_DRAWS as i64,
        )?;
        self.push_detailed(grid.at, SourceIndex::default(), Detail::Tiles(self.grids.len()), Paint::PLAIN, z)?;
        self.grids.push((grid, self.tiles.len()));
        self.tiles.extend_from_slice(tiles);
        Ok(())
    }

    /// The `index`th tile map that was reserved.
    pub fn grid(&self, index: usize) -> Option<TileGrid> {
        self.grids.get(index).map(|&(grid, _)| grid)
    }

    pub fn decide(&mut self) {
        self.decided = Mark {
            reservations: self.reservations.len(),
            details: self.details.len(),
            sources: self.sources.len(),
            grids: self.grids.len(),
            tiles: self.tiles.len(),
            kept: self.kept.len(),
        };
    }

    /// Cuts back to the last `decide`.
    pub fn discard(&mut self) {
        self.reservations.truncate(self.decided.reservations);
        self.details.truncate(self.decided.details);
        self.sources.truncate(self.decided.sources);
        self.grids.truncate(self.decided.grids);
        self.tiles.truncate(self.decided.tiles);
        self.kept.truncate(self.decided.kept);
        self.epoch = new_epoch();
    }

    pub fn clear(&mut self) {
        let used = size_of_val(&self.reservations[..]) + size_of_val(&self.details[..]);
        if self.surplus.has_lasted(used, self.bytes(), ALWAYS_KEPT_BYTES) {
            *self = Self::default();
        }
        self.charge.resize(self.bytes());
        (self.decided, self.overwrites_alpha) = (Mark::default(), false);
        self.discard();
    }

    #[inline]
    fn push_detailed(&mut self, at: Point, source: SourceIndex, detail: Detail, paint: Paint, z: f32) -> Result<()> {
        self.details.try_reserve(1).map_err(|_| NO_ROOM)?;
        self.push(Reservation { z, at, source, detail: self.details.len() as u32, paint })?;
        self.details.push(detail);
        Ok(())
    }

    #[inline]
    fn push(&mut self, reservation: Reservation) -> Result<()> {
        if reservation.paint.blend == Blend::None {
            self.overwrites_alpha = true;
        }
        if self.reservations.len() == self.reservations.capacity() {
            self.make_room(1)?;
        }
        self.reservations.push(reservation);
        Ok(())
    }

    #[cold]
    pub fn make_room(&mut self, more: usize) -> Result<()> {
        let count = self.reservations.len();
        Error::unless_within(
            "the number of draws waiting for one update",
            (count + more) as i64,
            0,
            Self::MAX_DRAWS as i64,
        )?;
        if count + more > self.reservations.capacity() {
            self.reservations
                .try_reserve_exact(count.max(more).max(16).min(Self::MAX_DRAWS - count))
                .map_err(|_| NO_ROOM)?;
            self.charge.resize(self.bytes());
        }
        Ok(())
    }
}
