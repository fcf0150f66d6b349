//! What a renderer is given to fill.

use glam::Vec2;
use memory::Arena;

use super::{Builder, Patch, Shading};
use crate::job::{Job, SourceIndex};
use crate::{Cancel, Color, Coloring, Filter, Paint, Rect, Result, Work};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Quad {
    /// The pixels covered, inside the target and never empty. A warped quad covers only some of them.
    pub area: Rect,
    /// The texel of its source that an unwarped quad shows at its first pixel. See also `mask_offset`.
    pub texel: [u16; 2],
    /// Never an empty source. It is meaningless for a solid paint, and for a patch it indexes `Quads::patches`.
    pub source: SourceIndex,
    /// An index into `Quads::warps`, or `UNWARPED`.
    pub warp: u32,
    pub paint: Paint,
}

impl Quad {
    pub const UNWARPED: u32 = u32::MAX;

    #[inline]
    pub fn of_patch(area: Rect, patch: usize, mask_offset: usize, paint: Paint) -> Self {
        let texel = [mask_offset as u16, (mask_offset >> 16) as u16];
        Self { area, texel, source: SourceIndex(patch as u32), warp: Self::UNWARPED, paint }
    }

    /// Where its first pixel is in its patch's mask.
    #[inline]
    pub fn mask_offset(&self) -> usize {
        usize::from(self.texel[0]) | usize::from(self.texel[1]) << 16
    }
}

/// Free corners: two affine triangles, split from top right to bottom left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Warp {
    /// Where the top left, top right, bottom right and bottom left of `texels` go.
    pub corners: [Vec2; 4],
    /// A top left and a bottom right, from the source's corner. Sampling is clamped to the source.
    pub texels: [Vec2; 2],
    pub filter: Filter,
    /// The colour that texels are mixed towards, by that colour's alpha.
    pub flash: Color,
    /// The pixels outside this are left alone.
    #[cfg_attr(not(feature = "gpu"), expect(dead_code, reason = "the cpu renderer keeps to the quad's area"))]
    pub clip: Rect,
    /// An index into `Quads::shadings`, which then replaces the source and the paint, or `UNSHADED`.
    pub shading: u32,
}

impl Warp {
    pub const UNSHADED: u32 = u32::MAX;

    /// Whether it only scales, mirrors or moves its texels.
    #[inline]
    pub fn is_upright(&self) -> bool {
        let [first, across, last, down] = self.corners;
        across == Vec2::new(last.x, first.y) && down == Vec2::new(first.x, last.y)
    }
}

/// The quads of one Job, from back to front.
#[derive(Clone, Copy)]
pub(crate) struct Quads<'a> {
    pub list: &'a [Quad],
    pub warps: &'a [Warp],
    pub shadings: &'a [Shading<'a>],
    /// Whether a loop of a vertex shader was given up.
    pub vertices_overran: bool,
    pub patches: &'a [Patch<'a>],
}

impl<'a> Quads<'a> {
    pub fn of(job: &'a Job, arena: &'a Arena, cancel: &Cancel) -> Result<Self> {
        Builder::new(job, arena)?.build(cancel)
    }

    #[inline]
    pub fn warp_of(&self, quad: &Quad) -> Option<&'a Warp> {
        self.warps.get(quad.warp as usize)
    }

    #[inline]
    pub fn shading_of(&self, warp: &Warp) -> Option<&'a Shading<'a>> {
        self.shadings.get(warp.shading as usize)
    }

    #[inline]
    pub fn patch_of(&self, quad: &Quad) -> Option<&'a Patch<'a>> {
        (quad.paint.coloring == Coloring::Patch).then(|| &self.patches[quad.source.0 as usize])
    }

    /// What filling one takes.
    #[inline]
    pub fn work_of(&self, quad: &Quad) -> Work {
        let rows = u64::from(quad.area.size.height);
        let row = u64::from(quad.area.size.width).max(16);
        Work(match (quad.warp == Quad::UNWARPED, quad.paint.coloring) {
            (true, _) => self.patch_of(quad).map_or(1, Patch::cost) * row * rows + 64,
            (false, Coloring::Solid) => 32 * rows + row + 256,
            (false, _) => {
                let shading = self.warp_of(quad).and_then(|warp| self.shading_of(warp));
                (4 + shading.map_or(0, |shading| shading.program.cost() as u64 / 4)) * row * rows + 256
            }
        })
    }
}
