use memory::{Arena, ArenaVec};

use super::queue::{Detail, Reservation};
use super::shading::ShadedDraw;
use super::sort::order_by_z;
use super::tiles::VisibleMap;
use super::{EffectUse, Filters, Paint, Quad, Queue, Shading, SourceIndex, Warp};
use crate::target::TextureId;
use crate::{Error, Rect, Result, Size, Update};

/// Where a source's pixels are at the time of the update.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed {
    pub texture: TextureId,
    pub rect: Rect,
    /// The size of the texture, of which a shared tile is only a part.
    pub whole: Size,
    /// Known to have no see-through pixel, so that drawing it unwarped is a copy.
    pub opaque: bool,
}

/// Turns reservations into quads, dropping what lies outside the target.
pub(crate) struct Builder<'a> {
    pub(super) size: Size,
    pub(super) filters: Filters,
    pub(super) sources: &'a [Placed],
    pub quads: ArenaVec<'a, Quad>,
    pub warps: ArenaVec<'a, Warp>,
    pub shadings: ArenaVec<'a, Shading<'a>>,
}

impl<'a> Builder<'a> {
    /// Circles, grids and maps make many quads each, so the queue's limit does not bound these.
    const MAX_QUADS: usize = Queue::MAX_DRAWS;

    pub fn build(arena: &'a Arena, update: Update<'a>, sources: &'a [Placed], size: Size) -> Result<Self> {
        let Update { queue, cells, effects, filters, .. } = update;
        let (draws, details) = (queue.reservations.len(), queue.details.len());
        let quads = draws + 3 * details + cells.len();
        let sort_keys = 2 * draws * size_of::<u64>();
        let bytes = quads * size_of::<Quad>() + details * size_of::<Warp>() + sort_keys;
        if bytes > arena.chunk_capacity() {
            // Twice over, since each chunk of an arena doubles the last.
            Error::unless_room("this update", 2 * bytes)?;
        }
        let mut builder = Self {
            size,
            filters,
            sources,
            quads: ArenaVec::with_capacity_in(quads, arena),
            shadings: ArenaVec::with_capacity_in(effects.len(), arena),
            warps: ArenaVec::with_capacity_in(details, arena),
        };
        let mut later_cells = cells;
        let maps = arena.alloc_slice_fill_iter(queue.grids.iter().map(|(grid, first_tile)| {
            let range = grid.visible(size);
            let cells = later_cells.split_off(..range.cell_count()).expect("the cells of every map");
            VisibleMap { tile_size: grid.tile_size, range, cells, tiles: &queue.tiles[*first_tile..] }
        }));
        let order = order_by_z(arena, &queue.reservations, |draw| draw.z);
        for position in 0..queue.reservations.len() {
            let draw = &queue.reservations[order.map_or(position, |keys| keys[position] as u32 as usize)];
            match queue.details.get(draw.detail as usize) {
                None => {
                    builder.image(draw.at.map(i64::from), draw.source, sources[draw.source.0 as usize].rect, draw.paint)
                }
                Some(detail) => builder.detailed(draw, detail, maps, effects)?,
            }
        }
        Ok(builder)
    }

    #[inline(never)]
    fn detailed(
        &mut self,
        draw: &Reservation,
        detail: &Detail,
        maps: &[VisibleMap],
        effects: &'a [EffectUse<'a>],
    ) -> Result<()> {
        match *detail {
            Detail::Transformed(transform) => {
                self.warped(draw.source, self.warp_for(draw.at, draw.source, transform), draw.paint)
            }
            Detail::Shaded(transform, effect) => {
                let warp = self.warp_for(draw.at, draw.source, transform);
                self.shaded(&ShadedDraw {
                    effect: &effects[effect],
                    source: draw.source,
                    warp,
                    shrinks: transform.shrinks(),
                    paint: draw.paint,
                });
            }
            Detail::Morphed(morph) => self.morphed(draw.source, morph, draw.paint),
            Detail::Shape(shape) => self.shape(draw.at.map(i64::from), shape, draw.paint),
            Detail::Tiles(index) => self.tile_map(&maps[index]),
        }
        Error::unless_within("the number of quads in one update", self.quads.len() as i64, 0, Self::MAX_QUADS as i64)
            .map(drop)
    }

    /// Puts `texels` of a source with their top left corner at `(x, y)`.
    #[inline(always)]
    pub(super) fn image(&mut self, [x, y]: [i64; 2], source: SourceIndex, texels: Rect, paint: Paint) {
        let edges = [x, y, x + i64::from(texels.size.width), y + i64::from(texels.size.height)];
        if x | y >= 0
            && edges[2] <= self.size.width.into()
            && edges[3] <= self.size.height.into()
            && texels.size.area() > 0
        {
            let area = Rect { x: x as u16, y: y as u16, ..texels };
            self.quads.push(Quad { area, texel: [texels.x, texels.y], texture: source.0, warp: Quad::UNWARPED, paint });
        } else if let Some(area) = Rect::clipped(edges, self.size) {
            let texel = [texels.x + (i64::from(area.x) - x) as u16, texels.y + (i64::from(area.y) - y) as u16];
            self.quads.push(Quad { area, texel, texture: source.0, warp: Quad::UNWARPED, paint });
        }
    }

    /// Fills `[left, top, right, bottom]`, of which the last two are excluded.
    #[inline]
    pub(super) fn solid(&mut self, edges: [i64; 4], paint: Paint) {
        if let Some(area) = Rect::clipped(edges, self.size) {
            self.quads.push(Quad { area, texel: [0, 0], texture: 0, warp: Quad::UNWARPED, paint });
        }
    }
}
