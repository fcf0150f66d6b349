//! Which pixels of each row a convex polygon covers, by the top-left rule.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::DVec2;

use crate::Rect;

/// Settles a pixel centre that lies exactly on an edge, whichever way its slope was rounded.
const TIE: f64 = 1e-7;

/// The first pixel at or right of an edge, before rounding up, is `at_row_zero + slope * row`.
#[derive(Clone, Copy, Default)]
struct Edge {
    at_row_zero: f64,
    slope: f64,
}

/// A triangle or a parallelogram, so that neither side has more than two edges.
pub struct Polygon {
    left: [Edge; 2],
    right: [Edge; 2],
    /// The rows covered.
    pub rows: Range<usize>,
    /// The first visible column, and the one past the last.
    columns: [f64; 2],
}

impl Polygon {
    /// The part of it in `visible`; `None` if it has no area.
    #[inline(always)]
    pub fn new<const N: usize>(corners: [DVec2; N], visible: Rect) -> Option<Self> {
        let winding = (corners[1] - corners[0]).perp_dot(corners[2] - corners[0]);
        if winding == 0.0 {
            return None;
        }
        let open = |at_row_zero| [Edge { at_row_zero, slope: 0.0 }; 2];
        let mut sides = [open(f64::MIN), open(f64::MAX)];
        let mut counts = [0; 2];
        let mut top = f64::MAX;
        let mut bottom = f64::MIN;
        for i in 0..N {
            let from = corners[i];
            let to = corners[(i + 1) % N];
            // Always measured downwards, so that two polygons agree exactly on an edge they share.
            let (upper, lower) = if from.y < to.y { (from, to) } else { (to, from) };
            top = if upper.y < top { upper.y } else { top };
            bottom = if lower.y > bottom { lower.y } else { bottom };
            if upper.y < lower.y {
                let side = usize::from((from.y < to.y) == (winding > 0.0));
                let slope = (lower.x - upper.x) / (lower.y - upper.y);
                sides[side][counts[side] % 2] =
                    Edge { at_row_zero: upper.x + slope * (0.5 - upper.y) - 0.5 - TIE, slope };
                counts[side] += 1;
            }
        }
        let [top, bottom] = [top, bottom].map(|edge| (edge - 0.5).ceil() as usize);
        Some(Self {
            left: sides[0],
            right: sides[1],
            rows: top.max(visible.y.into())..bottom.min(visible.bottom().into()),
            columns: [visible.x.into(), visible.right().into()],
        })
    }

    /// The first pixel and the one past the last, for a vector of rows from `row` on.
    #[inline(always)]
    pub fn spans<S: Simd>(&self, simd: S, row: usize) -> (S::i32s, S::i32s) {
        let (early_rows, late_rows) = (crate::simd::lane_numbers(simd) + row as i32).to_float::<S::f32s>().widen();
        let early = self.ends::<S>(early_rows);
        let late = self.ends::<S>(late_rows);
        (early.0.narrow(late.0).to_int(), early.1.narrow(late.1).to_int())
    }

    #[inline(always)]
    fn ends<S: Simd>(&self, rows: S::f64s) -> (S::f64s, S::f64s) {
        let Self { left: [a, b], right: [c, d], columns: [first, end], .. } = *self;
        let left = (rows * a.slope + a.at_row_zero).max(rows * b.slope + b.at_row_zero).max(first).min(end);
        let right = (rows * c.slope + c.at_row_zero).min(rows * d.slope + d.at_row_zero).min(end).max(left);
        (left.ceil(), right.ceil())
    }
}
