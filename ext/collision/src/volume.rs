use glam::{Mat2, Vec2, vec2};

use crate::Bounds;

/// Relative to the top left corner of a sprite's image.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// The pixel that starts here.
    Point(Vec2),
    Circle(Vec2, f32),
    /// Two opposite corners, of which the second is outside.
    Box(Vec2, Vec2),
    Triangle([Vec2; 3]),
}

impl Shape {
    /// The pixel at `last` is inside.
    #[inline(always)]
    pub fn inclusive_box(first: Vec2, last: Vec2) -> Self {
        Self::Box(first, last + 1.0)
    }

    /// Each corner is the middle of its pixel.
    pub fn triangle(corners: [Vec2; 3]) -> Self {
        Self::Triangle(corners.map(|corner| corner.trunc() + 0.5))
    }
}

/// Scales and then turns around `centre`.
#[derive(Clone, Copy, Debug)]
pub struct Transform {
    centre: Vec2,
    scale: Vec2,
    /// The cosine and sine of the angle.
    turn: Vec2,
}

impl Transform {
    pub fn new(centre: Vec2, scale: Vec2, degrees: f32) -> Self {
        Self { centre, scale, turn: Vec2::from_angle(degrees.to_radians()) }
    }
}

/// Where a sprite's shapes are.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// The top left corner of the image, before any transform.
    pub base: Vec2,
    /// `None` unless the sprite is turned or scaled: DXRuby's rules differ between the two cases.
    pub transform: Option<Transform>,
}

impl Placement {
    #[inline(always)]
    pub(crate) fn place(&self, point: Vec2) -> Vec2 {
        self.transform.map_or(point, |Transform { centre, scale, turn }| turn.rotate((point - centre) * scale) + centre)
            + self.base
    }

    pub(crate) fn linear_part(&self) -> Mat2 {
        self.transform.map_or(Mat2::IDENTITY, |Transform { scale, turn, .. }| {
            Mat2::from_cols(turn * scale.x, turn.perp() * scale.y)
        })
    }

    /// As `place`, without the turn.
    pub(crate) fn place_upright(&self, point: Vec2) -> Vec2 {
        self.transform.map_or(point, |Transform { centre, scale, .. }| (point - centre) * scale + centre) + self.base
    }

    /// Undoes the turn.
    pub(crate) fn upright(&self, point: Vec2) -> Vec2 {
        self.transform.map_or(point, |Transform { centre, turn, .. }| {
            let pivot = centre + self.base;
            vec2(turn.x, -turn.y).rotate(point - pivot) + pivot
        })
    }

    /// Undoes the turn and the scale, which leaves a shape at `base` plus its own numbers.
    pub(crate) fn untransformed(&self, point: Vec2) -> Vec2 {
        self.transform.map_or(point, |Transform { centre, scale, .. }| {
            let pivot = centre + self.base;
            (self.upright(point) - pivot) / scale + pivot
        })
    }

    /// The scale without its sign, if it is the same along both axes.
    #[inline(always)]
    pub(crate) fn even_scale(&self) -> Option<f32> {
        self.transform.map_or(Some(1.0), |Transform { scale, .. }| (scale.x == scale.y).then_some(scale.x.abs()))
    }
}

/// A shape in its place.
#[derive(Clone, Copy, Debug)]
pub struct Volume {
    pub(crate) shape: Shape,
    pub(crate) placement: Placement,
    pub bounds: Bounds,
}

pub(crate) fn corners(min: Vec2, max: Vec2) -> [Vec2; 4] {
    [min, vec2(max.x, min.y), max, vec2(min.x, max.y)]
}

impl Shape {
    #[inline(always)]
    pub fn bounds(self, placement: Placement) -> Bounds {
        let base = placement.base;
        match (self, placement.transform) {
            (Self::Box(min, max), None) => Bounds::truncated(base + min, base + max),
            (Self::Circle(centre, radius), None) => Bounds::truncated(base + centre - radius, base + centre + radius),
            (Self::Point(at), None) => Bounds::truncated(base + at, base + (at + 1.0)),
            _ => self.placed_bounds(placement),
        }
    }

    #[inline(never)]
    fn placed_bounds(self, placement: Placement) -> Bounds {
        let around = |points: &mut [Vec2]| {
            points.iter_mut().for_each(|point| *point = placement.place(*point));
            Bounds::around(points).inclusive()
        };
        match (self, placement.even_scale()) {
            (Self::Point(at), _) => around(&mut [at + 0.5]),
            (Self::Box(min, max), _) => around(&mut corners(min, max)),
            (Self::Triangle(mut corners), _) => around(&mut corners),
            (Self::Circle(centre, radius), None) => around(&mut corners(centre - radius, centre + radius)),
            (Self::Circle(centre, radius), Some(scale)) => {
                let centre = placement.place(centre);
                Bounds::truncated(centre - radius * scale, centre + radius * scale)
            }
        }
    }
}

impl Volume {
    #[inline(always)]
    pub fn new(shape: Shape, placement: Placement) -> Self {
        Self { bounds: shape.bounds(placement), shape, placement }
    }

    /// Those of a box, or of a point taken as one: placed if it is a transformed box, else those of its bounds.
    pub(crate) fn box_corners(&self) -> [Vec2; 4] {
        match (self.shape, self.placement.transform) {
            (Shape::Box(min, max), Some(_)) => corners(min, max).map(|corner| self.placement.place(corner)),
            _ => corners(self.bounds.min.as_vec2(), self.bounds.max.as_vec2()),
        }
    }
}
