//! DXRuby's hard-edged lines, boxes and circles. Each is clipped before its quads are made.
//!
//! Under a camera a figure's pixels become squares of one unit, and a line stays at least a pixel thick.

use glam::{DAffine2, DVec2, Vec2, dvec2};

use super::Builder;
use super::warps::snap;
use crate::job::{Figure, SourceIndex};
use crate::{Filter, Paint, Result};

impl Builder<'_> {
    #[inline(always)]
    pub fn figure(&mut self, position: DVec2, figure: Figure, paint: Paint) -> Result<()> {
        let thickness = self.line_thickness();
        let between = |to: DVec2| [position.min(to), position.max(to) + thickness];
        // Both went through single precision if they have fractions, so they are compared in it.
        let is_flat = |to: DVec2| (to - position).as_vec2().cmpeq(Vec2::ZERO).any();
        match figure {
            Figure::Line { to } | Figure::Box { to } if is_flat(to) => self.solid_box(between(to), paint),
            // DXRuby draws no filled box of one row or column.
            Figure::FilledBox { to } if is_flat(to) => {}
            Figure::FilledBox { to } => self.solid_box([position.min(to), position.max(to) + 1.0], paint),
            Figure::Box { to } => self.outline(between(to), thickness, paint),
            Figure::Line { to } => self.slanted_line(position, to, thickness, paint),
            Figure::Circle { radius } => self.ring(position, radius, radius - thickness.max_element(), paint)?,
            Figure::FilledCircle { radius } => self.ring(position, radius, 0.0, paint)?,
        }
        Ok(())
    }

    /// By axis, in the draw's units.
    #[inline(always)]
    fn line_thickness(&self) -> DVec2 {
        self.camera().map_or(DVec2::ONE, |camera| {
            dvec2(camera.matrix2.x_axis.length(), camera.matrix2.y_axis.length()).recip().max(DVec2::ONE)
        })
    }

    #[inline(always)]
    fn solid_box(&mut self, [least, most]: [DVec2; 2], paint: Paint) {
        if self.camera().is_none() {
            self.solid([least.x, least.y, most.x, most.y].map(|edge| edge as i64), paint);
        } else if least.cmplt(most).all() {
            let corners = [least, dvec2(most.x, least.y), most, dvec2(least.x, most.y)];
            self.solid_polygon(corners.map(|corner| snap(self.to_pixels(corner))), paint);
        }
    }

    fn solid_polygon(&mut self, corners: [Vec2; 4], paint: Paint) {
        self.warped(SourceIndex::default(), self.warp(corners, [Vec2::ZERO, Vec2::ONE], Filter::Linear), paint);
    }

    fn outline(&mut self, [least, most]: [DVec2; 2], thickness: DVec2, paint: Paint) {
        let inner_least = least + thickness;
        let inner_most = (most - thickness).max(inner_least);
        self.solid_box([least, dvec2(most.x, inner_least.y)], paint);
        self.solid_box([dvec2(least.x, inner_least.y), dvec2(inner_least.x, inner_most.y)], paint);
        self.solid_box([dvec2(inner_most.x, inner_least.y), dvec2(most.x, inner_most.y)], paint);
        self.solid_box([dvec2(least.x, inner_most.y), most], paint);
    }

    /// One quad: a band one pixel thick across the longer axis covers one pixel for each step along it.
    fn slanted_line(&mut self, from: DVec2, to: DVec2, thickness: DVec2, paint: Paint) {
        // DXRuby adds 1 to the larger x and the larger y, and Direct3D leaves out the last pixel.
        let lengthened = |end: DVec2, other: DVec2| DVec2::select(end.cmpgt(other), end + 1.5, end + 0.5);
        let start = lengthened(from, to);
        let delta = lengthened(to, from) - start;
        let long = usize::from(delta.y.abs() > delta.x.abs());
        let step = delta / delta[long].abs();

        let Some([view_least, view_most]) = self.view() else { return };
        let near = (view_least - 2.0 * thickness - start) / step;
        let far = (view_most + 2.0 * thickness - start) / step;
        let first = near.min(far).max_element().max(0.0).floor();
        let last = near.max(far).min_element().floor().min(delta[long].abs());
        if first >= last {
            return;
        }
        let [first, last] = [first, last].map(|steps| snap(self.to_pixels(start + step * (steps - 0.5))));
        let across = thickness * if long == 0 { dvec2(0.0, 0.5) } else { dvec2(0.5, 0.0) };
        let across = snap(self.camera().map_or(across, |camera| camera.transform_vector2(across)));
        self.solid_polygon([first - across, last - across, last + across, first + across], paint);
    }

    /// The corners of a box around all that can be seen, in the draw's units.
    #[inline(always)]
    fn view(&self) -> Option<[DVec2; 2]> {
        match self.camera() {
            None => {
                Some([self.bounds.origin(), self.bounds.origin() + self.bounds.size.as_vec2()].map(|at| at.as_dvec2()))
            }
            Some(_) => self.state.view(self.bounds),
        }
    }

    /// The pixels whose centres are from `inner` to `outer` away from `centre`, which is a pixel's corner.
    fn ring(&mut self, centre: DVec2, outer: f64, inner: f64, paint: Paint) -> Result<()> {
        let matrix = self.camera().unwrap_or(&DAffine2::IDENTITY).matrix2;
        let middle = self.to_pixels(centre);
        // The unit circle lands on an ellipse, whose rows' middles lie on a line.
        let half_height = matrix.row(1).length();
        let lean = matrix.row(0).dot(matrix.row(1)) / (half_height * half_height);
        let half_width = matrix.determinant().abs() / half_height;
        if !(outer > 0.0 && half_width > 0.0 && (middle * outer * half_width * half_height).is_finite()) {
            return Ok(());
        }
        let pixel_at = |edge: f64| round_up(edge - 0.5);
        let top = pixel_at(middle.y - outer * half_height).max(self.bounds.y.into());
        let bottom = pixel_at(middle.y + outer * half_height).min(self.bounds.bottom().into());
        self.make_room(2 * bottom.saturating_sub(top).max(0) as usize, 0)?;
        for row in top..bottom {
            let rise = row as f64 + 0.5 - middle.y;
            let height = rise / half_height;
            let span = |radius: f64| {
                let reach = half_width * (radius * radius - height * height).sqrt();
                [-reach, reach].map(|offset| pixel_at(middle.x + lean * rise + offset))
            };
            let [left, right] = span(outer);
            if inner > height.abs() {
                let [inner_left, inner_right] = span(inner);
                self.solid([left, row, inner_left, row + 1], paint);
                self.solid([inner_right, row, right, row + 1], paint);
            } else {
                self.solid([left, row, right, row + 1], paint);
            }
        }
        Ok(())
    }
}

/// `ceil`, without a call into the maths library.
#[inline(always)]
fn round_up(number: f64) -> i64 {
    let whole = number as i64;
    whole.saturating_add((number > whole as f64).into())
}
