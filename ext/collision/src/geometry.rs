//! Plane geometry with no rule of DXRuby's in it. A polygon is convex, and winds either way.

use glam::{Mat2, Vec2};

pub fn edges(polygon: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

fn side((from, to): (Vec2, Vec2), point: Vec2) -> f32 {
    (to - from).perp_dot(point - from)
}

/// Inside or on it. A polygon of no area contains nothing.
pub fn contains(polygon: &[Vec2], point: Vec2) -> bool {
    let winding = side((polygon[0], polygon[1]), polygon[2]);
    winding != 0.0 && edges(polygon).all(|edge| side(edge, point) * winding.signum() >= 0.0)
}

/// Crossing or touching.
pub fn segments_meet(a: (Vec2, Vec2), b: (Vec2, Vec2)) -> bool {
    let straddles = |line, (from, to): (Vec2, Vec2)| side(line, from) * side(line, to) <= 0.0;
    // Only this tells apart two separate segments of one straight line.
    let extents_meet = a.0.min(a.1).cmple(b.0.max(b.1)).all() && b.0.min(b.1).cmple(a.0.max(a.1)).all();
    extents_meet && straddles(a, b) && straddles(b, a)
}

pub fn polygons_meet(a: &[Vec2], b: &[Vec2]) -> bool {
    contains(a, b[0]) || contains(b, a[0]) || edges(a).any(|first| edges(b).any(|second| segments_meet(first, second)))
}

pub fn squared_distance_to_segment(point: Vec2, (from, to): (Vec2, Vec2)) -> f32 {
    let (along, offset) = (to - from, point - from);
    match along.dot(offset) {
        reach if reach <= 0.0 => offset.length_squared(),
        reach if reach > along.length_squared() => point.distance_squared(to),
        reach => offset.length_squared() - reach / along.length_squared() * reach,
    }
}

/// Whether `point` is in or on the ellipse that `shape` makes of the unit circle, with both semi-axes 1 longer.
pub fn in_widened_ellipse(shape: Mat2, point: Vec2) -> bool {
    // The axes are the eigenvectors of this, and the semi-axes the roots of its eigenvalues.
    let square = shape * shape.transpose();
    let (mean, lean) = (
        (square.x_axis.x + square.y_axis.y) / 2.0,
        Vec2::new((square.x_axis.x - square.y_axis.y) / 2.0, square.x_axis.y),
    );
    let semi_axes = Vec2::new(mean + lean.length(), mean - lean.length()).max(Vec2::ZERO).map(f32::sqrt) + 1.0;
    (Vec2::from_angle(-lean.to_angle() / 2.0).rotate(point) / semi_axes).length_squared() <= 1.0
}
