//! Walks a Job's draws in z order, and makes the quads of each. The other files here add a kind each.

use glam::{DAffine2, DVec2};
use memory::{Arena, ArenaVec};

use super::masks::{MaskOrder, make_masks};
use super::sort::order_by_z;
use super::{Patch, Quad, Quads, Shading, Warp};
use crate::canvas::Anchor;
use crate::job::{Detail, Draws, Job, Kind, Reservation, SourceIndex, State};
use crate::shape::Rasterizer;
use crate::{Cancel, Error, Paint, Rect, Result};

const NO_ROOM: Error = Error::NoRoom("this update");
/// A box's outline has the most quads of the draws that do not call `make_room`.
const QUADS_PER_DETAIL: usize = 4;
/// A generous guess at the constants and planes of one shaded draw.
const BYTES_PER_EFFECT: usize = 1024;

pub(super) struct Builder<'a> {
    pub job: &'a Job,
    /// The camera and clip of the draw at hand.
    pub state: State,
    /// The pixels that the draw at hand may touch.
    pub bounds: Rect,
    pub quads: ArenaVec<'a, Quad>,
    pub warps: ArenaVec<'a, Warp>,
    pub shadings: ArenaVec<'a, Shading<'a>>,
    pub vertices_overran: bool,
    pub patches: ArenaVec<'a, Patch<'a>>,
    pub mask_orders: ArenaVec<'a, MaskOrder<'a>>,
    /// Of all the masks so far.
    pub mask_bytes: usize,
    /// Made when a shape first needs one.
    pub rasterizer: Option<Box<Rasterizer>>,
}

impl<'a> Builder<'a> {
    pub fn new(job: &'a Job, arena: &'a Arena) -> Result<Self> {
        let draws = &job.draws;
        let sort_keys = 2 * draws.reservations.len() * size_of::<u64>();
        let bytes = (usual_quads(draws) + draws.cells.len()) * size_of::<Quad>()
            + usual_warps(draws) * size_of::<Warp>()
            + draws.effects.len() * BYTES_PER_EFFECT
            + draws.shapes.len() * size_of::<Patch>()
            + sort_keys;
        if bytes > arena.chunk_capacity() {
            // Twice over, since each chunk of an arena doubles the last.
            Error::unless_room("this update", 2 * bytes)?;
        }
        Ok(Self {
            job,
            state: State::default(),
            bounds: job.size.into(),
            quads: ArenaVec::with_capacity_in(usual_quads(draws) + draws.cells.len(), arena),
            warps: ArenaVec::with_capacity_in(draws.details.len(), arena),
            shadings: ArenaVec::with_capacity_in(draws.effects.len(), arena),
            vertices_overran: false,
            patches: ArenaVec::with_capacity_in(draws.shapes.len(), arena),
            mask_orders: ArenaVec::new_in(arena),
            mask_bytes: 0,
            rasterizer: None,
        })
    }

    pub fn build(mut self, cancel: &Cancel) -> Result<Quads<'a>> {
        let draws = &self.job.draws;
        let sources = &self.job.sources[..];
        let reservations = &draws.reservations[..];
        let order = order_by_z(self.quads.bump(), reservations, |draw| draw.z);
        for position in 0..reservations.len() {
            let draw = &reservations[order.map_or(position, |keys| keys[position] as u32 as usize)];
            match draws.detail_of(draw) {
                None => {
                    let size = sources[draw.source.0 as usize].rect.size;
                    self.image(draw.at.map(i64::from), draw.source, size.into(), draw.paint);
                }
                Some(detail) => self.detailed(draw, detail, cancel)?,
            }
        }
        make_masks(self.mask_orders.into_bump_slice_mut(), &mut self.patches, cancel)?;
        Ok(Quads {
            list: self.quads.into_bump_slice(),
            warps: self.warps.into_bump_slice(),
            shadings: self.shadings.into_bump_slice(),
            vertices_overran: self.vertices_overran,
            patches: self.patches.into_bump_slice(),
        })
    }

    #[inline(never)]
    fn detailed(&mut self, draw: &Reservation, detail: &Detail, cancel: &Cancel) -> Result<()> {
        cancel.check()?;
        let Some(&state) = self.job.draws.state_of(detail) else { return self.of_kind(draw, detail) };
        let whole = self.bounds;
        let Some(bounds) = state.visible_pixels(whole) else { return Ok(()) };
        self.state = state;
        self.bounds = bounds;
        let outcome = self.of_kind(draw, detail);
        self.state = State::default();
        self.bounds = whole;
        outcome
    }

    #[inline(always)]
    fn of_kind(&mut self, draw: &Reservation, detail: &Detail) -> Result<()> {
        let position = Anchor { at: draw.at, fraction: detail.fraction }.position();
        match detail.kind {
            Kind::Image(image) => self.posed(position, draw.source, image, draw.paint),
            Kind::Shaded(pose, effect) => self.shaded(position, draw.source, pose, effect, draw.paint)?,
            Kind::Morph { corners, cells } => self.morphed(draw.source, corners, cells, draw.paint)?,
            Kind::Figure(figure) => self.figure(position, figure, draw.paint)?,
            Kind::Map(map) => self.map(&self.job.draws.maps[map as usize])?,
            Kind::Shape(shape) => self.shape(&self.job.draws.shapes[shape as usize], draw.source, draw.paint)?,
        }
        Ok(())
    }

    /// Asked before a draw makes many quads, `warped` of which have warps.
    pub fn make_room(&mut self, quads: usize, warped: usize) -> Result<()> {
        let total = (self.quads.len() + quads) as i64;
        Error::unless_within("the number of quads in one update", total, 0, Draws::MAX_COUNT as i64)?;
        // The room that later draws count on is kept free too.
        self.quads.try_reserve(quads + usual_quads(&self.job.draws)).map_err(|_| NO_ROOM)?;
        if warped > 0 {
            self.warps.try_reserve(warped + usual_warps(&self.job.draws)).map_err(|_| NO_ROOM)?;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn camera(&self) -> Option<&DAffine2> {
        self.state.camera.as_ref()
    }

    /// Where a point of the draw at hand lands.
    #[inline(always)]
    pub fn to_pixels(&self, point: DVec2) -> DVec2 {
        self.camera().map_or(point, |camera| camera.transform_point2(point))
    }

    /// The size of a source's own part of its texture.
    #[inline(always)]
    pub fn size_of(&self, source: SourceIndex) -> crate::Size {
        self.job.sources[source.0 as usize].rect.size
    }

    /// Puts `texels` of a source with their top left corner at the pixel `(x, y)`.
    #[inline(always)]
    pub fn image(&mut self, [x, y]: [i64; 2], source: SourceIndex, texels: Rect, paint: Paint) {
        let edges = [x, y, x + i64::from(texels.size.width), y + i64::from(texels.size.height)];
        let [left, top, right, bottom] = self.bounds.edges();
        if x >= left && y >= top && edges[2] <= right && edges[3] <= bottom && texels.size.area() > 0 {
            let area = Rect { x: x as u16, y: y as u16, ..texels };
            self.quads.push(Quad { area, texel: [texels.x, texels.y], source, warp: Quad::UNWARPED, paint });
        } else if let Some(area) = Rect::clipped(edges, self.bounds) {
            let texel = [texels.x + (i64::from(area.x) - x) as u16, texels.y + (i64::from(area.y) - y) as u16];
            self.quads.push(Quad { area, texel, source, warp: Quad::UNWARPED, paint });
        }
    }

    /// Fills the pixels in `[left, top, right, bottom]`, of which the last two are excluded.
    #[inline]
    pub fn solid(&mut self, edges: [i64; 4], paint: Paint) {
        if let Some(area) = Rect::clipped(edges, self.bounds) {
            self.quads.push(Quad { area, texel: [0, 0], source: SourceIndex::default(), warp: Quad::UNWARPED, paint });
        }
    }
}

fn usual_quads(draws: &Draws) -> usize {
    draws.reservations.len() + (QUADS_PER_DETAIL - 1) * draws.details.len()
}

/// Only under a camera is a box's outline warped.
fn usual_warps(draws: &Draws) -> usize {
    draws.details.len() * if draws.states.is_empty() { 1 } else { QUADS_PER_DETAIL }
}
