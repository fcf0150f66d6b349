//! Where the source pixels of a run come from.

use fearless_simd::prelude::*;
use glam::DVec2;

use super::blend::{narrow, widen};
use crate::Color;
use crate::image::View;
use crate::simd::{MAX_LANES, lane_numbers, lanes, load};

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

/// One texel for each pixel.
#[derive(Clone, Copy)]
pub struct Aligned<'a> {
    pub view: View<'a>,
    /// Added, wrapping, to a pixel's index at the view's stride to give its texel's.
    pub shift: usize,
}

impl<S: Simd> Sampler<S> for Aligned<'_> {
    #[inline(always)]
    fn sample(self, simd: S, x: usize, y: usize) -> S::u32s {
        load(simd, self.view.pixels, (y * self.view.stride + x).wrapping_add(self.shift))
    }
}

/// An affine map from target pixels to texels, clamped to the texture.
#[derive(Clone, Copy)]
pub struct Mapped<'a, const LINEAR: bool> {
    view: View<'a>,
    /// In 256ths of a texel: the position at pixel (0, 0), and its change with x and with y.
    origin: DVec2,
    per_x: DVec2,
    per_y: DVec2,
}

impl<'a, const LINEAR: bool> Mapped<'a, LINEAR> {
    /// The map that takes `points[i]` to `texels[i]`. `view` is a whole texture.
    #[inline(always)]
    pub fn new(view: View<'a>, points: [DVec2; 3], texels: [DVec2; 3]) -> Self {
        let (first, second) = (points[1] - points[0], points[2] - points[0]);
        let (first_texels, second_texels) = (texels[1] - texels[0], texels[2] - texels[0]);
        let scale = 256.0 / first.perp_dot(second);
        let per_x = (first_texels * second.y - second_texels * first.y) * scale;
        let per_y = (second_texels * first.x - first_texels * second.x) * scale;
        // Filtering measures from texel centres, and rounds its weights to nearest.
        let start = texels[0] * 256.0 - if LINEAR { 127.5 } else { 0.0 };
        Self { view, origin: start + per_x * (0.5 - points[0].x) + per_y * (0.5 - points[0].y), per_x, per_y }
    }
}

impl<S: Simd, const LINEAR: bool> Sampler<S> for Mapped<'_, LINEAR> {
    #[inline(always)]
    fn sample(self, simd: S, x: usize, y: usize) -> S::u32s {
        let start = (self.origin + self.per_x * f64::from(x as i32) + self.per_y * f64::from(y as i32)).as_vec2();
        let (steps, per_x) = (lane_numbers(simd).to_float::<S::f32s>(), self.per_x.as_vec2());
        fetch::<S, LINEAR>(
            self.view,
            steps.mul_add(per_x.x, start.x).to_int(),
            steps.mul_add(per_x.y, start.y).to_int(),
        )
    }
}

/// `u` and `v` are in 256ths of a texel: from the view's corner, or with `LINEAR` from its first centre.
#[inline(always)]
pub fn fetch<S: Simd, const LINEAR: bool>(View { pixels, stride, size }: View, u: S::i32s, v: S::i32s) -> S::u32s {
    let (simd, last_u, last_v) = (u.token(), (i32::from(size.width) - 1) << 8, (i32::from(size.height) - 1) << 8);
    let (u, v) = (u.min(last_u).max(0), v.min(last_v).max(0));
    let upper = (v >> 8) * stride as i32 + (u >> 8);
    if !LINEAR {
        // SAFETY: `u` and `v` are clamped to the view. An empty one has only spare pixels, at index 0.
        return unsafe { gather(simd, pixels, upper) };
    }
    // On the last column the neighbour is whatever follows in memory, with a weight of 0.
    let lower = v.simd_lt(last_v).select(upper + stride as i32, upper);
    // SAFETY: as above, and a bitmap has spare pixels after its last.
    let (top, bottom) = unsafe { (gather_pairs(simd, pixels, upper), gather_pairs(simd, pixels, lower)) };
    bilinear::<S>(top, bottom, u, v)
}

/// A linear `fetch` in which the last texel of an axis that wraps is next to the first.
#[inline(always)]
pub fn fetch_wrapping<S: Simd>(view: View, [u, v]: [S::i32s; 2], wraps: [bool; 2]) -> S::u32s {
    #[inline(always)]
    fn neighbours<S: Simd>(position: S::i32s, side: u16, wraps: bool) -> (S::i32s, S::i32s) {
        let (first, whole) = (position >> 8 << 8, i32::from(side) << 8);
        let (second, shift) = (first + 256, if wraps { whole } else { 0 });
        (first.simd_lt(0).select(first + shift, first), second.simd_ge(whole).select(second - shift, second))
    }
    let ((left, right), (top, bottom)) =
        (neighbours::<S>(u, view.size.width, wraps[0]), neighbours::<S>(v, view.size.height, wraps[1]));
    let upper = (fetch::<S, false>(view, left, top), fetch::<S, false>(view, right, top));
    bilinear::<S>(upper, (fetch::<S, false>(view, left, bottom), fetch::<S, false>(view, right, bottom)), u, v)
}

#[inline(always)]
fn bilinear<S: Simd>(top: (S::u32s, S::u32s), bottom: (S::u32s, S::u32s), u: S::i32s, v: S::i32s) -> S::u32s {
    let (across, down) = (weights::<S>(u), weights::<S>(v));
    let top = lerp::<S>(widen::<S>(top.0), widen::<S>(top.1), across);
    let bottom = lerp::<S>(widen::<S>(bottom.0), widen::<S>(bottom.1), across);
    narrow::<S>(lerp::<S>([top[0] >> 8, top[1] >> 8], [bottom[0] >> 8, bottom[1] >> 8], down))
}

/// The fraction of each position, in both halves of its lane.
#[inline(always)]
fn weights<S: Simd>(position: S::i32s) -> S::u16s {
    let fraction = position & 0xff;
    (fraction | (fraction << 16)).bitcast()
}

/// Gives 256 times the mixed channels, plus a half for rounding.
#[inline(always)]
fn lerp<S: Simd>(from: [S::u16s; 2], to: [S::u16s; 2], weight: S::u16s) -> [S::u16s; 2] {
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
