//! Scaled, turned and morphed draws.

use glam::{DAffine2, DVec2, Vec2, vec2};

use super::{Builder, Quad, Warp};
use crate::canvas::{Pose, box_in_view};
use crate::job::{PosedImage, SourceIndex};
use crate::{Color, Filter, Paint, Rect, Result, Size};

/// GPUs place corners on a grid this fine. Doing it first makes both renderers cover the same pixels.
const SUBPIXELS: f64 = 256.0;
/// Moves a point sample that falls exactly between two texels firmly onto the later one. It is this
/// much of a texel, or of a pixel if that is less.
const POINT_BIAS: f32 = 1.0 / 512.0;
/// In pixels. It is more than any picture has when it is not enlarged.
const HUGE_SIDE: f32 = 65_536.0;

/// Rounds to the grid of `SUBPIXELS`.
#[inline]
pub(super) fn snap(point: DVec2) -> Vec2 {
    // Adding and removing 1.5 * 2^52 rounds to a whole number without a call into the maths library.
    const ROUNDER: f64 = 6_755_399_441_055_744.0;
    (((point * SUBPIXELS + ROUNDER) - ROUNDER) / SUBPIXELS).as_vec2()
}

/// Whether `corners` show fewer pixels than `texels` along either side.
fn shrinks(corners: [Vec2; 4], texels: Vec2) -> bool {
    let lengths = vec2(corners[0].distance(corners[1]), corners[0].distance(corners[3]));
    (lengths + 2.0 / SUBPIXELS as f32).cmplt(texels).any()
}

/// Whether each pixel's centre falls on a texel's, as after a shift, a mirroring or a quarter turn.
fn hits_texel_centres([first, across, _, down]: [Vec2; 4], texels: Vec2) -> bool {
    let sides = [(across - first).abs(), (down - first).abs()];
    let is_upright = sides == [texels * Vec2::X, texels * Vec2::Y];
    let is_sideways = sides == [vec2(0.0, texels.x), vec2(texels.y, 0.0)];
    (is_upright || is_sideways) && first.as_ivec2().as_vec2() == first
}

impl Builder<'_> {
    /// Takes a point of a posed picture to its pixel.
    #[inline(always)]
    pub fn affine_for(&self, position: DVec2, pose: Pose) -> DAffine2 {
        let own = pose.affine(position);
        self.camera().map_or(own, |&camera| camera * own)
    }

    /// Where `affine` takes the box between two texels.
    #[inline(always)]
    pub fn corners_of(&self, affine: DAffine2, [least, most]: [Vec2; 2]) -> [Vec2; 4] {
        let place = |texel: Vec2| snap(affine.transform_point2(texel.as_dvec2()));
        let [first, across, down] = [least, vec2(most.x, least.y), vec2(least.x, most.y)].map(place);
        // Under a camera every corner is placed by itself, so that pictures which meet leave no crack.
        let last = if self.camera().is_some() { place(most) } else { across + (down - first) };
        [first, across, last, down]
    }

    /// Whether a picture of `size` shrinks, with `pose` taking it to `corners`.
    #[inline(always)]
    pub fn pose_shrinks(&self, pose: Pose, corners: [Vec2; 4], size: Size) -> bool {
        if self.camera().is_some() { shrinks(corners, size.as_vec2()) } else { pose.scale.abs().min_element() < 1.0 }
    }

    #[inline(always)]
    pub fn posed(&mut self, position: DVec2, source: SourceIndex, image: PosedImage, paint: Paint) {
        let size = self.size_of(source);
        let affine = self.affine_for(position, image.pose);
        let corners = self.corners_of(affine, [Vec2::ZERO, size.as_vec2()]);
        let filter = image.filter.unwrap_or(self.filter_for(self.pose_shrinks(image.pose, corners, size)));
        if (corners[2] - corners[0]).abs().max((corners[3] - corners[1]).abs()).max_element() > HUGE_SIDE {
            return self.huge(source, affine, filter, image.flash, paint);
        }
        self.stretched(source, size, corners, filter, image.flash, paint);
    }

    /// Draws only the texels in view, since far corners lose their precision.
    #[cold]
    fn huge(&mut self, source: SourceIndex, affine: DAffine2, filter: Filter, flash: Color, paint: Paint) {
        let Some([least, most]) = box_in_view(self.bounds, affine) else { return };
        let size = self.size_of(source).as_vec2();
        let texels = [least.floor(), most.ceil()].map(|texel| texel.as_vec2().clamp(Vec2::ZERO, size));
        self.warped(source, Warp { flash, ..self.warp(self.corners_of(affine, texels), texels, filter) }, paint);
    }

    /// Stretches the top left `size` texels of a source to `corners`, by the cheapest kind of quad that can.
    #[inline(always)]
    pub fn stretched(
        &mut self,
        source: SourceIndex,
        size: Size,
        corners: [Vec2; 4],
        filter: Filter,
        flash: Color,
        paint: Paint,
    ) {
        let texels = size.as_vec2();
        let is_aligned = hits_texel_centres(corners, texels);
        if is_aligned
            && corners[1] - corners[0] == texels * Vec2::X
            && corners[3].y > corners[0].y
            && flash.alpha() == 0
        {
            return self.image(corners[0].to_array().map(|axis| axis as i64), source, size.into(), paint);
        }
        // At texel centres the filters agree, and this one is faster.
        let filter = if is_aligned { Filter::Point } else { filter };
        self.warped(source, Warp { flash, ..self.warp(corners, [Vec2::ZERO, texels], filter) }, paint);
    }

    pub fn morphed(
        &mut self,
        source: SourceIndex,
        [a, b, c, d]: [Vec2; 4],
        cells: [u32; 2],
        paint: Paint,
    ) -> Result<()> {
        let count = cells[0] as usize * cells[1] as usize;
        if count > 1 {
            self.make_room(count, count)?;
        }
        let size = self.size_of(source).as_vec2();
        let fraction = |column: u32, row: u32| vec2(column as f32 / cells[0] as f32, row as f32 / cells[1] as f32);
        for row in 0..cells[1] {
            for column in 0..cells[0] {
                let first = fraction(column, row);
                let last = fraction(column + 1, row + 1);
                let place = |t: Vec2| snap(self.to_pixels(a.lerp(b, t.x).lerp(d.lerp(c, t.x), t.y).as_dvec2()));
                let corners = [first, vec2(last.x, first.y), last, vec2(first.x, last.y)].map(place);
                let texels = [size * first, size * last];
                let filter = self.filter_between(corners, texels[1] - texels[0]);
                self.warped(source, self.warp(corners, texels, filter), paint);
            }
        }
        Ok(())
    }

    #[inline]
    pub fn filter_for(&self, shrinks: bool) -> Filter {
        if shrinks { self.job.filters.min } else { self.job.filters.mag }
    }

    /// The target's filter for `texels` stretched to `corners`.
    #[inline]
    pub fn filter_between(&self, corners: [Vec2; 4], texels: Vec2) -> Filter {
        self.filter_for(shrinks(corners, texels))
    }

    /// A warp under the present clip. The corners are already snapped.
    #[inline(always)]
    pub fn warp(&self, corners: [Vec2; 4], texels: [Vec2; 2], filter: Filter) -> Warp {
        Warp { corners, texels, filter, flash: Color::CLEAR, clip: self.bounds, shading: Warp::UNSHADED }
    }

    #[inline]
    pub fn warped(&mut self, source: SourceIndex, mut warp: Warp, paint: Paint) {
        let [a, b, c, d] = warp.corners;
        if !(a + b + c + d).is_finite() || warp.texels[0].cmpge(warp.texels[1]).any() {
            return;
        }
        let least = a.min(b).min(c.min(d));
        let most = a.max(b).max(c.max(d)) + 1.0;
        let Some(area) = Rect::clipped([least.x, least.y, most.x, most.y].map(|edge| edge as i64), self.bounds) else {
            return;
        };
        if warp.filter == Filter::Point {
            let pixels = vec2((b - a).abs().max_element(), (d - a).abs().max_element());
            let bias = ((warp.texels[1] - warp.texels[0]) / pixels).min(Vec2::ONE) * POINT_BIAS;
            warp.texels = warp.texels.map(|texel| texel + bias);
        }
        self.quads.push(Quad { area, texel: [0, 0], source, warp: self.warps.len() as u32, paint });
        self.warps.push(warp);
    }
}
