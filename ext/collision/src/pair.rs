//! Whether two volumes touch.

use glam::Vec2;

use crate::geometry::{contains, edges, in_widened_ellipse, polygons_meet, squared_distance_to_segment};
use crate::volume::corners;
use crate::{Bounds, Placement, Shape, Volume};

#[derive(Clone, Copy)]
struct Circle {
    centre: Vec2,
    radius: f32,
    placement: Placement,
}

impl Volume {
    /// The order matters only between ellipses.
    #[inline]
    pub fn touches(&self, other: &Self) -> bool {
        self.bounds.overlaps(other.bounds) && self.shapes_touch(other)
    }

    fn shapes_touch(&self, other: &Self) -> bool {
        let circle = |volume: &Self, centre, radius| Circle { centre, radius, placement: volume.placement };
        let placed = |volume: &Self, corners: [Vec2; 3]| corners.map(|corner| volume.placement.place(corner));
        match (self.shape, other.shape) {
            (Shape::Point(_) | Shape::Box(..), Shape::Point(_) | Shape::Box(..)) => {
                self.admits(other) && other.admits(self)
            }
            (Shape::Point(at), Shape::Circle(centre, radius)) => {
                circle(other, centre, radius).holds(self.placement.place(at + 0.5))
            }
            (Shape::Point(_), Shape::Triangle(corners)) => {
                contains(&placed(other, corners), self.bounds.min.as_vec2() + 0.5)
            }
            (Shape::Circle(a, a_radius), Shape::Circle(b, b_radius)) => {
                circle(self, a, a_radius).meets_circle(circle(other, b, b_radius))
            }
            (Shape::Circle(centre, radius), Shape::Box(min, max)) => {
                circle(self, centre, radius).meets_box(other, min, max)
            }
            (Shape::Circle(centre, radius), Shape::Triangle(corners)) => {
                circle(self, centre, radius).meets_polygon(placed(other, corners))
            }
            (Shape::Box(..), Shape::Triangle(corners)) => polygons_meet(&self.box_corners(), &placed(other, corners)),
            (Shape::Triangle(a), Shape::Triangle(b)) => polygons_meet(&placed(self, a), &placed(other, b)),
            _ => other.shapes_touch(self),
        }
    }

    /// A transformed box also wants the other's corners to overlap it in its own frame.
    fn admits(&self, other: &Self) -> bool {
        let (Shape::Box(min, max), placement @ Placement { transform: Some(_), .. }) = (self.shape, &self.placement)
        else {
            return true;
        };
        let own = Bounds::around(&[min, max].map(|corner| placement.place_upright(corner)));
        own.overlaps(Bounds::around(&other.box_corners().map(|corner| placement.upright(corner))))
    }
}

impl Circle {
    fn untransformed_centre(self) -> Vec2 {
        self.centre + self.placement.base
    }

    fn holds(self, point: Vec2) -> bool {
        self.placement.untransformed(point).distance_squared(self.untransformed_centre()) <= self.radius * self.radius
    }

    /// The placed centre and radius, unless it is an ellipse.
    fn placed(self) -> Option<(Vec2, f32)> {
        self.placement.even_scale().map(|scale| (self.placement.place(self.centre), self.radius * scale))
    }

    fn meets_circle(self, other: Self) -> bool {
        if let (Some((a, a_radius)), Some((b, b_radius))) = (self.placed(), other.placed()) {
            return a.distance_squared(b) <= (a_radius + b_radius) * (a_radius + b_radius);
        }
        // DXRuby's approximation, on a plane where `other` is the unit circle.
        let to_unit = (other.placement.linear_part() * other.radius).inverse();
        let shape = to_unit * self.placement.linear_part() * self.radius;
        in_widened_ellipse(shape, to_unit * (other.placement.place(other.centre) - self.placement.place(self.centre)))
    }

    fn meets_box(self, other: &Volume, min: Vec2, max: Vec2) -> bool {
        let Some((centre, radius)) = self.placed() else { return self.meets_polygon(other.box_corners()) };
        let (centre, [a, b]) =
            (other.placement.upright(centre), [min, max].map(|corner| other.placement.place_upright(corner)));
        let (min, max) = (a.min(b), a.max(b));
        let in_widened = |margin: Vec2| centre.cmpge(min - margin).all() && centre.cmplt(max + margin).all();
        in_widened(Vec2::X * radius)
            || in_widened(Vec2::Y * radius)
            || corners(min, max).iter().any(|corner| corner.distance_squared(centre) <= radius * radius)
    }

    fn meets_polygon<const N: usize>(self, corners: [Vec2; N]) -> bool {
        let (corners, centre) =
            (corners.map(|corner| self.placement.untransformed(corner)), self.untransformed_centre());
        contains(&corners, centre)
            || edges(&corners).any(|edge| squared_distance_to_segment(centre, edge) < self.radius * self.radius)
    }
}
