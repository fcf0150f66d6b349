//! Lines, boxes and circles on a target. Each is clipped before its quads are made.

use glam::{DVec2, Vec2, dvec2};

use super::warps::snap;
use super::{Builder, Filter, Paint, SourceIndex, Warp};
use crate::image::Point;

/// A shape that starts at, or is centred on, its reservation's position.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Line { to: Point },
    Box { to: Point },
    FilledBox { to: Point },
    Circle { radius: i32 },
    FilledCircle { radius: i32 },
}

impl Builder<'_> {
    pub(super) fn shape(&mut self, at @ [x, y]: [i64; 2], shape: Shape, paint: Paint) {
        let between = |to: Point| {
            let [to_x, to_y] = to.map(i64::from);
            [x.min(to_x), y.min(to_y), x.max(to_x) + 1, y.max(to_y) + 1]
        };
        let flat = |to: Point| x == to[0].into() || y == to[1].into();
        match shape {
            Shape::Line { to } | Shape::Box { to } if flat(to) => self.solid(between(to), paint),
            // DXRuby draws no filled box of one row or column.
            Shape::FilledBox { to } if flat(to) => {}
            Shape::FilledBox { to } => self.solid(between(to), paint),
            Shape::Box { to } => self.outline(between(to), paint),
            Shape::Line { to } => self.slanted_line(at, to.map(i64::from), paint),
            Shape::Circle { radius } => self.ring(at, radius.into(), i64::from(radius) - 1, paint),
            Shape::FilledCircle { radius } => self.ring(at, radius.into(), 0, paint),
        }
    }

    fn outline(&mut self, [left, top, right, bottom]: [i64; 4], paint: Paint) {
        self.solid([left, top, right, top + 1], paint);
        self.solid([left, top + 1, left + 1, bottom - 1], paint);
        self.solid([right - 1, top + 1, right, bottom - 1], paint);
        self.solid([left, bottom - 1, right, bottom], paint);
    }

    /// One quad: a band one pixel thick across the longer axis covers one pixel for each step along it.
    fn slanted_line(&mut self, from: [i64; 2], to: [i64; 2], paint: Paint) {
        // DXRuby adds 1 to the larger x and the larger y, and Direct3D leaves out the last pixel.
        let lengthened = |end: [i64; 2], other: [i64; 2]| {
            DVec2::from_array([0, 1].map(|axis| (end[axis] + i64::from(end[axis] > other[axis])) as f64)) + 0.5
        };
        let (from, to) = (lengthened(from, to), lengthened(to, from));
        let delta = to - from;
        let long = usize::from(delta.y.abs() > delta.x.abs());
        let (step, bounds) = (delta / delta[long].abs(), self.size.as_vec2().as_dvec2());
        let (near, far) = ((DVec2::splat(-2.0) - from) / step, (bounds + 2.0 - from) / step);
        let first = near.min(far).max_element().max(0.0).floor();
        let last = near.max(far).min_element().min(delta[long].abs()).floor();
        if first >= last {
            return;
        }
        let [start, end] = [first, last].map(|steps| from + step * (steps - 0.5));
        let thickness = if long == 0 { dvec2(0.0, 0.5) } else { dvec2(0.5, 0.0) }.as_vec2();
        let [start, end] = [start, end].map(|point| snap(point.as_vec2()));
        let corners = [start - thickness, end - thickness, end + thickness, start + thickness];
        self.warped(SourceIndex::default(), Warp::new(corners, [Vec2::ZERO, Vec2::ONE], Filter::Point), paint);
    }

    /// The pixels whose centres are from `inner` to `outer` away from the pixel corner `(x, y)`.
    fn ring(&mut self, [x, y]: [i64; 2], outer: i64, inner: i64, paint: Paint) {
        for row in (y - outer).max(0)..(y + outer).min(self.size.height.into()) {
            // In half pixels a centre's offsets are odd, so it is never exactly on a circle.
            let rise = (2 * (row - y) + 1).unsigned_abs();
            let reach = |radius: i64| (2 * radius as u64).pow(2).saturating_sub(rise.pow(2)).isqrt().div_ceil(2) as i64;
            match (reach(outer), reach(inner)) {
                (outside, 0) => self.solid([x - outside, row, x + outside, row + 1], paint),
                (outside, inside) => {
                    self.solid([x - outside, row, x - inside, row + 1], paint);
                    self.solid([x + inside, row, x + outside, row + 1], paint);
                }
            }
        }
    }
}
