//! Copying and blending one image onto another.

use fearless_simd::{Level, dispatch, prelude::*};

use super::{View, ViewMut};
use crate::simd::{float_channels, from_float_channels, load, rewrite_run};
use crate::{Rect, Size};

/// A rectangle that exists in both the source and the destination.
#[derive(Clone, Copy, Debug)]
pub struct Transfer {
    pub from: Rect,
    pub to: Rect,
}

impl Transfer {
    /// What is left of moving the source's `[x, y, width, height]` to `(to_x, to_y)`.
    pub fn clipped(
        [x, y, width, height]: [i64; 4],
        source: Size,
        [to_x, to_y]: [i64; 2],
        destination: Size,
    ) -> Option<Self> {
        let (dx, dy) = (to_x - x, to_y - y);
        let from = Rect::clipped([x, y, x + width, y + height], source)?;
        let [left, top, right, bottom] = [from.x, from.y, from.right(), from.bottom()].map(i64::from);
        let to = Rect::clipped([left + dx, top + dy, right + dx, bottom + dy], destination)?;
        let from = Rect { x: (i64::from(to.x) - dx) as u16, y: (i64::from(to.y) - dy) as u16, size: to.size };
        Some(Self { from, to })
    }
}

impl ViewMut<'_> {
    /// `source` has the size of this view.
    pub fn copy_from(&mut self, source: View) {
        for (y, row) in source.rows().enumerate() {
            self.row(y).copy_from_slice(row);
        }
    }

    /// `source` has the size of this view.
    pub fn blend_from(&mut self, source: View) {
        dispatch!(Level::new(), simd => blend_rows(simd, self, source));
    }
}

#[inline(always)]
fn blend_rows<S: Simd>(simd: S, destination: &mut ViewMut, source: View) {
    for y in 0..usize::from(source.size.height) {
        rewrite_run!(simd: S, destination.pixels, y * destination.stride, source.size.width.into(), |x, below| {
            over::<S>(load(simd, source.pixels, y * source.stride + x), below)
        });
    }
}

/// DXRuby's straight-alpha "over", rounded down. Every product stays below 2^24, so single
/// precision gives exactly its integer results.
#[inline(always)]
pub(super) fn over<S: Simd>(source: S::u32s, below: S::u32s) -> S::u32s {
    let [sa, sr, sg, sb] = float_channels::<S>(source);
    let [da, dr, dg, db] = float_channels::<S>(below);
    let (upper, lower) = (sa * 255.0, (-sa + 255.0) * da);
    let total = upper + lower;
    let blended = from_float_channels::<S>([
        (total + 0.5) * (1.0 / 255.0),
        upper.mul_add(sr, lower * dr) / total,
        upper.mul_add(sg, lower * dg) / total,
        upper.mul_add(sb, lower * db) / total,
    ]);
    sa.simd_eq(0.0).select(below, blended)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Color;
    use crate::image::Bitmap;

    fn reference(source: u32, below: u32) -> u32 {
        let (s, d) = (Color(source).argb().map(u32::from), Color(below).argb().map(u32::from));
        if s[0] == 0 {
            return below;
        }
        let total = (255 - s[0]) * d[0] + 255 * s[0];
        let mix = |i: usize| (255 * s[0] * s[i] + (255 - s[0]) * d[0] * d[i]) / total;
        Color::from_argb([total / 255, mix(1), mix(2), mix(3)].map(|channel| channel as u8)).0
    }

    #[test]
    fn blending_matches_the_integer_rule_for_every_pair_of_alphas() {
        let mut random = fastrand::Rng::with_seed(1);
        for level in crate::simd::all_levels().repeat(4) {
            let mut picture = |shift: u32| {
                let pixel = |i: u32| (i >> shift) << 24 | random.u32(..1 << 24);
                Bitmap::from_pixels(Size::new(256, 256), (0..1 << 16).map(pixel)).unwrap()
            };
            let (source, below) = (picture(0), picture(8));
            let mut blended = below.view().to_bitmap().unwrap();
            dispatch!(level, simd => blend_rows(simd, &mut blended.view_mut(), source.view()));
            let expected = source.pixels().iter().zip(below.pixels()).map(|(&s, &d)| reference(s, d));
            assert!(expected.eq(blended.pixels().iter().copied()), "{level:?}");
        }
    }
}
