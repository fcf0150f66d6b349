//! Where the source pixels of a run come from.

use fearless_simd::prelude::*;
use glam::{DAffine2, DVec2};

use crate::image::View;
use crate::simd::{MAX_LANES, lane_numbers, lanes, load, narrow, widen};
use crate::{Color, Size};

pub trait Sampler<S: Simd>: Copy {
    /// The source for the vector of target pixels that starts at `(x, y)`.
    fn sample(self, simd: S, x: usize, y: usize) -> S::u32s;
}

impl<S: Simd> Sampler<S> for Color {
    #[inline(always)]
    fn sample(self, simd: S, _: usize, _: usize) -> S::u32s {
        S::u32s::splat(simd, self.0)
    }
}

/// A view that has at least one texel, and spare pixels after its last. Clamping to it is always safe.
#[derive(Clone, Copy)]
pub struct Texels<'a>(View<'a>);

impl<'a> Texels<'a> {
    pub const BLANK: Texels<'static> = Texels(View { pixels: &[0; 1 + MAX_LANES], stride: 1, size: Size::new(1, 1) });

    /// `None` if `view` is empty.
    pub fn new(view: View<'a>) -> Option<Self> {
        let last_row = usize::from(view.size.height.checked_sub(1)?);
        let last = last_row * view.stride + usize::from(view.size.width.checked_sub(1)?);
        (last + 1 < view.pixels.len()).then_some(Self(view))
    }

    #[inline(always)]
    pub fn size(self) -> Size {
        self.0.size
    }

    /// A row's texels, and whatever follows them in memory.
    #[inline(always)]
    pub fn row_and_beyond(self, row: u16) -> &'a [u32] {
        &self.0.pixels[usize::from(row) * self.0.stride..]
    }

    /// Keeps positions across, which have `FRACTION` bits after the point, between the first texel and the last.
    #[inline(always)]
    pub fn clamp_columns<S: Simd, const FRACTION: u32>(self, positions: S::i32s) -> S::i32s {
        positions.min((i32::from(self.0.size.width) - 1) << FRACTION).max(0)
    }

    /// The texels in these columns and rows, or the nearest ones.
    #[inline(always)]
    pub fn fetch<S: Simd>(self, columns: S::i32s, rows: S::i32s) -> S::u32s {
        let View { pixels, stride, size } = self.0;
        let columns = self.clamp_columns::<S, 0>(columns);
        let rows = rows.min(i32::from(size.height) - 1).max(0);
        // SAFETY: both are clamped to the view, which `new` has checked.
        unsafe { gather(columns.token(), pixels, rows * stride as i32 + columns) }
    }

    /// Mixes four texels. `u` and `v` are in 256ths of a texel from the first one's centre.
    #[inline(always)]
    pub fn fetch_between<S: Simd>(self, u: S::i32s, v: S::i32s) -> S::u32s {
        let View { pixels, stride, size } = self.0;
        let last_v = (i32::from(size.height) - 1) << 8;
        let u = self.clamp_columns::<S, 8>(u);
        let v = v.min(last_v).max(0);
        let upper = (v >> 8) * stride as i32 + (u >> 8);
        // On the last column the neighbour is whatever follows in memory, with a weight of 0.
        let lower = v.simd_lt(last_v).select(upper + stride as i32, upper);
        // SAFETY: both are clamped to the view, and `new` has checked that a pixel follows its last.
        let (top, bottom) = unsafe { (gather_pairs(u.token(), pixels, upper), gather_pairs(u.token(), pixels, lower)) };
        bilinear::<S>(top, bottom, u, v)
    }

    /// A `fetch_between` in which the last texel of an axis that wraps is next to the first.
    #[inline(always)]
    pub fn fetch_wrapping<S: Simd>(self, u: S::i32s, v: S::i32s, wraps: [bool; 2]) -> S::u32s {
        #[inline(always)]
        fn neighbours<S: Simd>(position: S::i32s, side: u16, wraps: bool) -> (S::i32s, S::i32s) {
            let first = position >> 8;
            let second = first + 1;
            let shift = if wraps { i32::from(side) } else { 0 };
            (
                first.simd_lt(0).select(first + shift, first),
                second.simd_ge(i32::from(side)).select(second - shift, second),
            )
        }
        let (left, right) = neighbours::<S>(u, self.size().width, wraps[0]);
        let (top, bottom) = neighbours::<S>(v, self.size().height, wraps[1]);
        let upper = (self.fetch::<S>(left, top), self.fetch::<S>(right, top));
        let lower = (self.fetch::<S>(left, bottom), self.fetch::<S>(right, bottom));
        bilinear::<S>(upper, lower, u, v)
    }
}

/// One texel for each pixel.
#[derive(Clone, Copy)]
pub struct Aligned<'a> {
    view: View<'a>,
    /// Added, wrapping, to a pixel's index at the view's stride to give its texel's.
    shift: usize,
}

impl<'a> Aligned<'a> {
    /// Shows `texel` at `pixel`.
    #[inline(always)]
    pub fn new(Texels(view): Texels<'a>, texel: [u16; 2], pixel: [u16; 2]) -> Self {
        let index = |[x, y]: [u16; 2]| usize::from(y) * view.stride + usize::from(x);
        Self { view, shift: index(texel).wrapping_sub(index(pixel)) }
    }
}

impl<S: Simd> Sampler<S> for Aligned<'_> {
    #[inline(always)]
    fn sample(self, simd: S, x: usize, y: usize) -> S::u32s {
        load(simd, self.view.pixels, (y * self.view.stride + x).wrapping_add(self.shift))
    }
}

/// An affine map from the centres of target pixels to texels.
#[derive(Clone, Copy)]
pub struct Mapping {
    /// The texel at pixel (0, 0), and its change with x and with y.
    origin: DVec2,
    per_x: DVec2,
    per_y: DVec2,
}

impl Mapping {
    /// The map that takes `points[i]` to `texels[i]`.
    #[inline(always)]
    pub fn new(points: [DVec2; 3], texels: [DVec2; 3]) -> Self {
        let [first, second] = [points[1] - points[0], points[2] - points[0]];
        let [first_texels, second_texels] = [texels[1] - texels[0], texels[2] - texels[0]];
        let scale = first.perp_dot(second).recip();
        let per_x = (first_texels * second.y - second_texels * first.y) * scale;
        let per_y = (second_texels * first.x - first_texels * second.x) * scale;
        Self { origin: texels[0] + per_x * (0.5 - points[0].x) + per_y * (0.5 - points[0].y), per_x, per_y }
    }

    #[inline(always)]
    pub fn of(to_texels: DAffine2) -> Self {
        let origin = to_texels.transform_point2(DVec2::splat(0.5));
        Self { origin, per_x: to_texels.matrix2.x_axis, per_y: to_texels.matrix2.y_axis }
    }

    #[inline(always)]
    pub fn moved(self, texels: DVec2) -> Self {
        Self { origin: self.origin + texels, ..self }
    }

    #[inline(always)]
    fn at(self, x: usize, y: usize) -> DVec2 {
        self.origin + self.per_x * f64::from(x as i32) + self.per_y * f64::from(y as i32)
    }

    /// `start`, and a step along the row further for each lane.
    #[inline(always)]
    fn along_row<S: Simd>(self, simd: S, start: DVec2) -> [S::f32s; 2] {
        let steps = lane_numbers(simd).to_float::<S::f32s>();
        let start = start.as_vec2();
        let per_x = self.per_x.as_vec2();
        [steps.mul_add(per_x.x, start.x), steps.mul_add(per_x.y, start.y)]
    }
}

/// The texel under each pixel's centre.
#[derive(Clone, Copy)]
pub struct Nearest<'a> {
    pub texels: Texels<'a>,
    mapping: Mapping,
}

impl<'a> Nearest<'a> {
    #[inline(always)]
    pub fn new(texels: Texels<'a>, mapping: Mapping) -> Self {
        Self { texels, mapping }
    }

    /// The columns and rows under the vector of pixels that starts at `(x, y)`. They may lie outside the texels.
    #[inline(always)]
    pub fn texels_at<S: Simd>(self, simd: S, x: usize, y: usize) -> [S::i32s; 2] {
        // Single precision holds only the way from a nearby texel, so boundaries are right at any scale.
        let start = self.mapping.at(x, y);
        let near = start.floor();
        let [u, v] = self.mapping.along_row(simd, start - near);
        [(u.floor() + near.x as f32).to_int(), (v.floor() + near.y as f32).to_int()]
    }

    /// The row of texels that a row of an upright quad shows.
    #[inline(always)]
    pub fn upright_row(self, y: usize) -> u16 {
        (self.mapping.at(0, y).y as u16).min(self.texels.size().height - 1)
    }
}

impl<S: Simd> Sampler<S> for Nearest<'_> {
    #[inline(always)]
    fn sample(self, simd: S, x: usize, y: usize) -> S::u32s {
        let [columns, rows] = self.texels_at(simd, x, y);
        self.texels.fetch::<S>(columns, rows)
    }
}

/// A mix of the four texels around each pixel's centre.
#[derive(Clone, Copy)]
pub struct Bilinear<'a> {
    pub texels: Texels<'a>,
    /// To 256ths of a texel, from the first one's centre.
    mapping: Mapping,
}

impl<'a> Bilinear<'a> {
    #[inline(always)]
    pub fn new(texels: Texels<'a>, mapping: Mapping) -> Self {
        // Half a texel back, and a half forward so that truncating rounds to nearest.
        let origin = mapping.origin * 256.0 - 127.5;
        Self { texels, mapping: Mapping { origin, per_x: mapping.per_x * 256.0, per_y: mapping.per_y * 256.0 } }
    }

    /// Across and down, for the vector of pixels that starts at `(x, y)`. They may lie outside the texels.
    #[inline(always)]
    pub fn positions_at<S: Simd>(self, simd: S, x: usize, y: usize) -> [S::i32s; 2] {
        let [u, v] = self.mapping.along_row(simd, self.mapping.at(x, y));
        [u.to_int(), v.to_int()]
    }

    /// How far down the texels a row of an upright quad lies.
    #[inline(always)]
    pub fn upright_position(self, y: usize) -> i32 {
        let last = (i32::from(self.texels.size().height) - 1) << 8;
        (self.mapping.at(0, y).y as f32 as i32).min(last).max(0)
    }
}

impl<S: Simd> Sampler<S> for Bilinear<'_> {
    #[inline(always)]
    fn sample(self, simd: S, x: usize, y: usize) -> S::u32s {
        let [u, v] = self.positions_at(simd, x, y);
        self.texels.fetch_between::<S>(u, v)
    }
}

#[inline(always)]
fn bilinear<S: Simd>(top: (S::u32s, S::u32s), bottom: (S::u32s, S::u32s), u: S::i32s, v: S::i32s) -> S::u32s {
    let across = weights::<S>(u);
    let down = weights::<S>(v);
    let top = lerp::<S>(widen::<S>(top.0), widen::<S>(top.1), across);
    let bottom = lerp::<S>(widen::<S>(bottom.0), widen::<S>(bottom.1), across);
    narrow::<S>(lerp::<S>([top[0] >> 8, top[1] >> 8], [bottom[0] >> 8, bottom[1] >> 8], down))
}

/// The fraction of each position, in both halves of its lane.
#[inline(always)]
pub fn weights<S: Simd>(position: S::i32s) -> S::u16s {
    let fraction = position & 0xff;
    (fraction | (fraction << 16)).bitcast()
}

/// Gives 256 times the mixed channels, plus a half for rounding.
#[inline(always)]
pub fn lerp<S: Simd>(from: [S::u16s; 2], to: [S::u16s; 2], weight: S::u16s) -> [S::u16s; 2] {
    let rest = (weight ^ 0xff) + 1;
    [from[0] * rest + to[0] * weight + 128, from[1] * rest + to[1] * weight + 128]
}

/// # Safety
/// Every index is inside `pixels`.
#[inline(always)]
unsafe fn gather<S: Simd>(simd: S, pixels: &[u32], indices: S::i32s) -> S::u32s {
    let mut texels = [0; MAX_LANES];
    for lane in 0..lanes::<S>() {
        // SAFETY: the caller's promise.
        texels[lane] = unsafe { *pixels.get_unchecked(indices[lane] as u32 as usize) };
    }
    load(simd, &texels, 0)
}

/// The texels at `indices` and those after them, fetched together.
///
/// # Safety
/// Every index, and the next, is inside `pixels`.
#[inline(always)]
unsafe fn gather_pairs<S: Simd>(simd: S, pixels: &[u32], indices: S::i32s) -> (S::u32s, S::u32s) {
    let mut pairs = [0_u64; MAX_LANES];
    for lane in 0..lanes::<S>() {
        // SAFETY: the caller's promise.
        pairs[lane] = unsafe { pixels.as_ptr().add(indices[lane] as u32 as usize).cast::<u64>().read_unaligned() };
    }
    let texels = bytemuck::cast_slice(&pairs);
    load(simd, texels, 0).deinterleave(load(simd, texels, lanes::<S>()))
}
