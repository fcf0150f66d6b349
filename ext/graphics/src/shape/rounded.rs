//! Upright boxes, rounded boxes and circles, whose coverage has a formula.
//!
//! With square corners, a pixel's coverage is the product of how much of it lies between the sides across
//! and down. With round ones it is `radius + 0.5`, less its distance from the box that joins the corners'
//! centres. A stroke is one such box less another. `cpu/patch.rs` and `gpu/patch.wgsl` evaluate it.

use glam::{DAffine2, DVec2, Vec2, dvec2};
use kurbo::Join;

use super::{Geometry, Outline, Style};
use crate::Rect;

/// The radii, in pixels, for which the formula is close to the true area.
const RADII: std::ops::RangeInclusive<f64> = 1.5..=2048.0;
/// The share of a radius by which a rounded corner stands back along each axis.
const CORNER_SETBACK: f32 = 0.3;

/// In pixels.
#[derive(Clone, Copy, Debug)]
pub struct Rounded {
    pub centre: Vec2,
    pub outer: RoundedBox,
    pub hole: Option<RoundedBox>,
}

#[derive(Clone, Copy, Debug)]
pub struct RoundedBox {
    pub half: Vec2,
    pub radius: f32,
}

impl Rounded {
    /// `None` if the outline is no such shape once it is in pixels. It is right only within `view`.
    pub fn of(outline: &Outline, to_pixels: DAffine2, view: Rect) -> Option<Self> {
        let scale = uniform_scale(to_pixels)?;
        let ([least, most], radius) = in_pixels(&outline.geometry, to_pixels, scale)?;
        let (thickness, join) = match &outline.style {
            Style::Fill(_) => (0.0, Join::Miter),
            Style::Stroke(stroke) if stroke.dash_pattern.is_empty() => {
                let is_cut = stroke.join == Join::Miter && stroke.miter_limit < std::f64::consts::SQRT_2;
                (stroke.width * scale / 2.0, if is_cut { Join::Bevel } else { stroke.join })
            }
            Style::Stroke(_) => return None,
        };
        let outer_radius = match join {
            Join::Miter if radius == 0.0 => 0.0,
            Join::Bevel if radius == 0.0 => return None,
            _ => radius + thickness,
        };
        let hole_radius = (radius - thickness).max(0.0);
        let suits = |radius: f64| radius == 0.0 || RADII.contains(&radius);
        if !(suits(outer_radius) && suits(hole_radius) && thickness <= *RADII.end()) {
            return None;
        }
        // Far sides are brought near, which keeps single precision exact enough.
        let margin = 2.0 * (radius + thickness + 1.0);
        let near = view.origin().as_dvec2() - margin;
        let far = (view.origin() + view.size.as_vec2()).as_dvec2() + margin;
        let [least, most] = [least, most].map(|corner| corner.clamp(near, far));
        let half = (most - least) / 2.0;
        let grown = |by: f64, radius: f64| RoundedBox { half: (half + by).as_vec2(), radius: radius as f32 };
        Some(Self {
            centre: (least + half).as_vec2(),
            outer: grown(thickness, outer_radius),
            hole: (thickness > 0.0 && half.min_element() > thickness).then(|| grown(-thickness, hole_radius)),
        })
    }

    /// The edges of the pixels that it touches.
    pub fn touched(&self) -> [i64; 4] {
        edges((self.centre - self.outer.half).floor(), (self.centre + self.outer.half).ceil())
    }

    /// The edges of pixels in its middle that are all wholly covered, or all in its hole.
    pub fn plain_middle(&self) -> [i64; 4] {
        let RoundedBox { half, radius } = self.hole.unwrap_or(self.outer);
        let half = half - if radius > 0.0 { radius * CORNER_SETBACK + 1.0 } else { 0.0 };
        edges((self.centre - half).ceil(), (self.centre + half).floor())
    }
}

fn edges(least: Vec2, most: Vec2) -> [i64; 4] {
    [least.x, least.y, most.x, most.y].map(|edge| edge as i64)
}

/// `None` if `to_pixels` would not keep a circle round.
fn uniform_scale(to_pixels: DAffine2) -> Option<f64> {
    let [across, down] = [to_pixels.matrix2.x_axis, to_pixels.matrix2.y_axis];
    (across.perp() == down || across.perp() == -down).then(|| across.length())
}

/// The least and the greatest corner, and the radius.
fn in_pixels(geometry: &Geometry, to_pixels: DAffine2, scale: f64) -> Option<([DVec2; 2], f64)> {
    match *geometry {
        Geometry::Ellipse { centre, radii } if radii.x == radii.y => {
            let centre = to_pixels.transform_point2(dvec2(centre.x, centre.y));
            let radius = radii.x * scale;
            Some(([centre - radius, centre + radius], radius))
        }
        Geometry::Box { rect, radius } if to_pixels.matrix2.x_axis.element_product() == 0.0 => {
            let [a, b] = [dvec2(rect.x0, rect.y0), dvec2(rect.x1, rect.y1)].map(|at| to_pixels.transform_point2(at));
            Some(([a.min(b), a.max(b)], radius.min(rect.size().min_side() / 2.0) * scale))
        }
        _ => None,
    }
}
