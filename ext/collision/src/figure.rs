//! The shapes of `dxrubyex`, the add-on that came before `Sprite`.
//!
//! They are not `Volume`s because their rules differ: every number is a whole pixel, nothing is
//! turned or scaled, and sharing an edge is a hit.

use glam::{IVec2, Vec2};

use crate::Bounds;
use crate::geometry::{contains, edges, polygons_meet, squared_distance_to_segment};
use crate::volume::corners;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Figure {
    Point(IVec2),
    /// The centre and the radius.
    Circle(IVec2, i32),
    /// The top left and bottom right pixels, both inside.
    Box(IVec2, IVec2),
    /// Two equal corners make it a line segment.
    Triangle([IVec2; 3]),
}

impl Figure {
    /// The opposite of `numbers`: their count tells the kind.
    pub fn from_numbers(numbers: &[i32]) -> Option<Self> {
        let point = IVec2::new;
        match *numbers {
            [x, y] => Some(Self::Point(point(x, y))),
            [x, y, radius] => Some(Self::Circle(point(x, y), radius)),
            [x1, y1, x2, y2] => Some(Self::Box(point(x1, y1), point(x2, y2))),
            [x1, y1, x2, y2, x3, y3] => Some(Self::Triangle([point(x1, y1), point(x2, y2), point(x3, y3)])),
            _ => None,
        }
    }

    pub fn numbers(self) -> impl Iterator<Item = i32> {
        let (numbers, count) = match self {
            Self::Point(at) => ([at.x, at.y, 0, 0, 0, 0], 2),
            Self::Circle(centre, radius) => ([centre.x, centre.y, radius, 0, 0, 0], 3),
            Self::Box(first, last) => ([first.x, first.y, last.x, last.y, 0, 0], 4),
            Self::Triangle([a, b, c]) => ([a.x, a.y, b.x, b.y, c.x, c.y], 6),
        };
        numbers.into_iter().take(count)
    }

    #[inline]
    pub fn moved_by(self, offset: IVec2) -> Self {
        let moved = |point: IVec2| point.saturating_add(offset);
        match self {
            Self::Point(at) => Self::Point(moved(at)),
            Self::Circle(centre, radius) => Self::Circle(moved(centre), radius),
            Self::Box(first, last) => Self::Box(moved(first), moved(last)),
            Self::Triangle(corners) => Self::Triangle(corners.map(moved)),
        }
    }

    #[inline]
    pub fn bounds(self) -> Bounds {
        let (min, last) = match self {
            Self::Point(at) => (at, at),
            Self::Circle(centre, radius) => {
                let reach = IVec2::splat(radius.saturating_abs());
                (centre.saturating_sub(reach), centre.saturating_add(reach))
            }
            Self::Box(first, last) => (first, last),
            Self::Triangle([a, b, c]) => (a.min(b).min(c), a.max(b).max(c)),
        };
        Bounds { min, max: last.saturating_add(IVec2::ONE) }
    }

    #[inline]
    pub fn touches(self, other: Self) -> bool {
        self.bounds().overlaps(other.bounds()) && self.touches_within_bounds(other)
    }

    fn touches_within_bounds(self, other: Self) -> bool {
        match (self, other) {
            (Self::Point(_) | Self::Box(..), Self::Point(_) | Self::Box(..)) => true,
            (Self::Circle(centre, radius), Self::Point(at)) => is_within(radius.into(), centre, at),
            (Self::Circle(centre, radius), Self::Box(first, last)) => {
                is_within(radius.into(), centre, centre.max(first).min(last))
            }
            (Self::Circle(a, a_radius), Self::Circle(b, b_radius)) => {
                is_within(i64::from(a_radius) + i64::from(b_radius), a, b)
            }
            (Self::Triangle(corners), _) => triangle_touches(corners, other),
            _ => other.touches_within_bounds(self),
        }
    }
}

fn is_within(distance: i64, a: IVec2, b: IVec2) -> bool {
    let square = |length: i64| i128::from(length).pow(2);
    let along = |axis: usize| i64::from(a[axis]) - i64::from(b[axis]);
    square(along(0)) + square(along(1)) <= square(distance)
}

fn triangle_touches(triangle: [IVec2; 3], other: Figure) -> bool {
    // Measured from a corner, so that single precision is as exact far out in a level as near its origin.
    let origin = triangle[0].as_dvec2();
    let relative = |point: IVec2| (point.as_dvec2() - origin).as_vec2();
    let triangle = triangle.map(relative);
    match other {
        Figure::Point(at) => contains(&triangle, relative(at)),
        Figure::Circle(centre, radius) => circle_meets(&triangle, relative(centre), radius as f32),
        Figure::Box(first, last) => polygons_meet(&triangle, &corners(relative(first), relative(last))),
        Figure::Triangle(other) => polygons_meet(&triangle, &other.map(relative)),
    }
}

/// As in the original, a circle that only grazes a side misses.
fn circle_meets(triangle: &[Vec2; 3], centre: Vec2, radius: f32) -> bool {
    contains(triangle, centre)
        || edges(triangle).any(|edge| squared_distance_to_segment(centre, edge) < radius * radius)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use glam::ivec2;

    use super::*;

    const REACH: i32 = 12;

    fn random_figure(random: &mut Rng) -> Figure {
        let count = [2, 3, 4, 6][random.usize(..4)];
        let numbers: Vec<i32> = (0..count).map(|_| random.i32(-REACH..=REACH)).collect();
        match Figure::from_numbers(&numbers).unwrap() {
            Figure::Box(a, b) => Figure::Box(a.min(b), a.max(b)),
            Figure::Circle(centre, radius) => Figure::Circle(centre, radius.abs() + 1),
            figure => figure,
        }
    }

    fn pixels(figure: Figure) -> impl Iterator<Item = Figure> {
        let Bounds { min, max } = figure.bounds();
        let all = (min.y..max.y).flat_map(move |y| (min.x..max.x).map(move |x| Figure::Point(ivec2(x, y))));
        all.filter(move |&pixel| figure.touches(pixel))
    }

    #[test]
    fn a_result_is_the_same_either_way_round_and_anywhere() {
        let mut random = Rng::with_seed(1);
        let mut hits = 0;
        for _ in 0..20_000 {
            let [a, b] = [(); 2].map(|()| random_figure(&mut random));
            let far = ivec2(random.i32(-1 << 30..1 << 30), random.i32(-1 << 30..1 << 30));
            assert_eq!(a.touches(b), b.touches(a), "{a:?} {b:?}");
            assert_eq!(a.touches(b), a.moved_by(far).touches(b.moved_by(far)), "{a:?} {b:?} {far}");
            hits += usize::from(a.touches(b));
        }
        assert!((4000..16_000).contains(&hits), "{hits}");
    }

    #[test]
    fn figures_without_slanted_sides_or_two_curves_touch_if_they_share_a_pixel() {
        let mut random = Rng::with_seed(2);
        for _ in 0..3000 {
            let [a, b] = [(); 2].map(|()| random_figure(&mut random));
            if matches!(a, Figure::Box(..) | Figure::Point(_)) && !matches!(b, Figure::Triangle(_)) {
                assert_eq!(a.touches(b), pixels(a).any(|pixel| b.touches(pixel)), "{a:?} {b:?}");
            }
        }
    }

    #[test]
    fn extreme_numbers_do_not_overflow() {
        let huge = Figure::Circle(IVec2::MIN, i32::MAX);
        assert!(huge.touches(Figure::Circle(ivec2(0, i32::MIN), i32::MAX)));
        assert!(!huge.touches(Figure::Point(ivec2(-2, -2))));
        assert_eq!(Figure::Point(IVec2::MAX).moved_by(IVec2::MAX), Figure::Point(IVec2::MAX));
    }
}
