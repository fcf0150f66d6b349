//! A geometry, filled or stroked.

use std::f64::consts::SQRT_2;
use std::sync::Arc;

use kurbo::{Affine, Cap, Ellipse, Join, PathEl, Point, Rect, Shape, Stroke, Vec2};
pub use vello_common::peniko::Fill as FillRule;

use super::{Kept, Path};
use crate::{Error, Result};

const MAX_DASHES: i64 = 1 << 18;
/// About how many pieces a box or an ellipse has.
const SIMPLE_PIECES: usize = 8;

#[derive(Clone)]
pub enum Geometry {
    /// A radius beyond half of the shorter side makes that side a half circle.
    Box {
        rect: Rect,
        radius: f64,
    },
    Ellipse {
        centre: Point,
        radii: Vec2,
    },
    Path(Path),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Style {
    Fill(FillRule),
    Stroke(Stroke),
}

#[derive(Clone)]
pub(crate) struct Outline {
    pub geometry: Geometry,
    pub style: Style,
    /// Around all that it covers.
    pub reach: Rect,
    /// A power of two, at least the pixels to a unit. It sets how finely curves are followed.
    pub zoom: f64,
    /// About how many lines and curves it has.
    pub pieces: usize,
    pub kept: Option<Arc<Kept>>,
}

impl Geometry {
    /// A box around it that is known without work; `None` if there is nothing to draw.
    fn hull(&self) -> Option<Rect> {
        let rect = match *self {
            Self::Box { rect, radius } if !radius.is_nan() => rect,
            Self::Box { .. } => return None,
            Self::Ellipse { centre, radii: Vec2 { x, y } } => {
                Rect::new(centre.x - x, centre.y - y, centre.x + x, centre.y + y)
            }
            Self::Path(ref path) => return path.hull(),
        };
        (rect.is_finite() && rect.width() > 0.0 && rect.height() > 0.0).then_some(rect)
    }

    /// The smallest box around it.
    pub(crate) fn bounds(&self) -> Option<Rect> {
        if let Self::Path(path) = self { path.bounds() } else { self.hull() }
    }

    /// Its pieces, which start and run as SVG's do. `scratch` holds them if it has none of its own.
    pub(super) fn elements<'a>(&'a self, tolerance: f64, scratch: &'a mut Vec<PathEl>) -> &'a [PathEl] {
        scratch.clear();
        match *self {
            Self::Path(ref path) => return path.elements(),
            Self::Box { rect, radius } if radius > 0.0 => rounded_box(rect, radius, tolerance, scratch),
            Self::Box { rect, .. } => scratch.extend(rect.path_elements(tolerance)),
            Self::Ellipse { centre, radii } => {
                scratch.extend(Ellipse::from_affine(Affine::IDENTITY).path_elements(tolerance / radii.x.max(radii.y)));
                let placed = Affine::translate(centre.to_vec2()) * Affine::scale_non_uniform(radii.x, radii.y);
                scratch.iter_mut().for_each(|element| *element = placed * *element);
                scratch.push(PathEl::ClosePath);
            }
        }
        scratch
    }

    /// No less than its length.
    fn length_bound(&self, hull: Rect) -> f64 {
        let Self::Path(path) = self else { return hull.perimeter(0.0) };
        let polygon_length = |curve: kurbo::CubicBez| {
            curve.p0.distance(curve.p1) + curve.p1.distance(curve.p2) + curve.p2.distance(curve.p3)
        };
        path.elements().path_segments(0.0).map(|segment| polygon_length(segment.to_cubic())).sum()
    }
}

/// Clockwise from the left end of the top side.
fn rounded_box(rect: Rect, radius: f64, tolerance: f64, elements: &mut Vec<PathEl>) {
    let radius = radius.min(rect.size().min_side() / 2.0);
    let inner = rect.inset(-radius);
    let centres = [(inner.x1, inner.y0), (inner.x1, inner.y1), (inner.x0, inner.y1), (inner.x0, inner.y0)];
    elements.push(PathEl::MoveTo(Point::new(inner.x0, rect.y0)));
    let mut outwards = Vec2::new(0.0, -1.0);
    for centre in centres.map(Point::from) {
        elements.push(PathEl::LineTo(centre + outwards * radius));
        let corner = kurbo::Arc::new(centre, (radius, radius), outwards.angle(), 90_f64.to_radians(), 0.0);
        elements.extend(corner.append_iter(tolerance));
        outwards = outwards.turn_90();
    }
    elements.push(PathEl::ClosePath);
}

impl Outline {
    /// `None` if there is nothing to draw. `scale` is the most pixels that a unit comes to.
    pub fn new(geometry: &Geometry, style: Style, scale: f64) -> Result<Option<Self>> {
        let Some(hull) = geometry.hull() else { return Ok(None) };
        let mut pieces = if let Geometry::Path(path) = geometry { path.elements().len() } else { SIMPLE_PIECES };
        let mut reach = hull;
        if let Style::Stroke(stroke) = &style {
            if !(stroke.width > 0.0 && stroke.width.is_finite()) {
                return Ok(None);
            }
            let overhang = style.overhang();
            reach = hull.inflate(overhang, overhang);
            pieces += count_dashes(stroke, geometry, hull)?;
        }
        let zoom = if scale == 1.0 { scale } else { scale.log2().ceil().exp2() };
        let kept = if let Geometry::Path(path) = geometry { path.kept(&style, zoom) } else { None };
        Ok(Some(Self { geometry: geometry.clone(), style, reach, zoom, pieces, kept }))
    }

    /// What a picture is stretched over: its geometry's bounds, or across a level or upright line, its width.
    pub fn paint_box(&self) -> Option<Rect> {
        let bounds = self.geometry.bounds()?;
        let Style::Stroke(stroke) = &self.style else { return Some(bounds) };
        let [across, down] = [bounds.width(), bounds.height()].map(|side| if side > 0.0 { 0.0 } else { stroke.width });
        Some(bounds.inflate(across / 2.0, down / 2.0))
    }

    /// Whether its edges may cross or lie on one another.
    pub fn may_overlap(&self) -> bool {
        matches!(self.geometry, Geometry::Path(_)) || matches!(self.style, Style::Stroke(_))
    }

    pub fn rule(&self) -> FillRule {
        if let Style::Fill(rule) = self.style { rule } else { FillRule::NonZero }
    }
}

impl Style {
    /// How far it can stand out from its geometry.
    pub fn overhang(&self) -> f64 {
        let Self::Stroke(stroke) = self else { return 0.0 };
        let at_joins = if stroke.join == Join::Miter { stroke.miter_limit } else { 1.0 };
        let at_caps = if stroke.start_cap == Cap::Square { SQRT_2 } else { 1.0 };
        stroke.width / 2.0 * at_joins.max(at_caps)
    }
}

fn count_dashes(stroke: &Stroke, geometry: &Geometry, hull: Rect) -> Result<usize> {
    if stroke.dash_pattern.is_empty() {
        return Ok(0);
    }
    let mean_period = 2.0 * stroke.dash_pattern.iter().sum::<f64>() / stroke.dash_pattern.len() as f64;
    let count = (geometry.length_bound(hull) / mean_period) as i64;
    Ok(Error::unless_within("the number of dashes in one stroke", count, 0, MAX_DASHES)? as usize)
}
