//! The curves around what an outline covers: for a fill its own, and for a stroke those that kurbo finds.

use kurbo::{Affine, PathEl, Point, Rect, Shape, Stroke, StrokeCtx, StrokeOpts};

use super::{Geometry, Outline, Style};
use crate::{Error, Result};

/// Relative to an outline's size, nothing finer than this can be computed.
const FINEST: f64 = 1e-13;
/// The stroker measures dashes to a fixed precision, which it cannot reach on a larger outline.
const LARGEST_STROKED_SIDE: f64 = (1 << 20) as f64;
/// A generous guess at what stroking one piece takes.
const STROKE_BYTES_PER_PIECE: usize = 1024;

pub struct Boundary<'a> {
    /// Every subpath starts with a `MoveTo`.
    pub elements: &'a [PathEl],
    /// Takes them to the outline's units.
    pub to_units: Affine,
}

/// Holds the buffers that are reused from one outline to the next.
#[derive(Default)]
pub struct BoundaryFinder {
    geometry: Vec<PathEl>,
    shortened: Vec<PathEl>,
    stroker: StrokeCtx,
}

impl BoundaryFinder {
    /// `tolerance` is in pixels. With a `view`, in the outline's units, it is right only in there.
    pub fn find<'a>(&'a mut self, outline: &'a Outline, tolerance: f64, view: Option<Rect>) -> Result<Boundary<'a>> {
        let side = outline.reach.size().max_side();
        let tolerance = (tolerance / outline.zoom).max(side * FINEST);
        let mut elements = outline.geometry.elements(tolerance / 4.0, &mut self.geometry);
        let stroke = if let Style::Stroke(stroke) = &outline.style { Some(stroke) } else { None };
        // Where dashes fall depends on all the way before them.
        let is_dashed = stroke.is_some_and(|stroke| !stroke.dash_pattern.is_empty());
        if let Some(view) = view.filter(|_| !is_dashed) {
            let overhang = outline.style.overhang();
            shorten_beyond(view.inflate(overhang, overhang), elements, &mut self.shortened);
            elements = &self.shortened;
        }
        let Some(stroke) = stroke else { return Ok(Boundary { elements, to_units: Affine::IDENTITY }) };

        let pieces = if is_dashed { outline.pieces } else { elements.len() };
        Error::unless_room("a stroke", pieces * STROKE_BYTES_PER_PIECE)?;
        let scale = outline.zoom.min(LARGEST_STROKED_SIDE / side);
        let to_stroker = Affine::scale(scale) * Affine::translate(-outline.reach.center().to_vec2());
        let placed = elements.iter().map(|&element| to_stroker * element);
        let accuracy = 2.0 * tolerance * scale;
        kurbo::stroke_with(placed, &scaled(stroke, scale), &StrokeOpts::default(), accuracy, &mut self.stroker);
        let mut elements = self.stroker.output().elements();
        if !is_dashed && fills_its_hole(&outline.geometry, stroke) {
            // The inner edge has turned inside out, and would cut a false hole.
            elements = subpaths(elements).max_by(|a, b| a.area().abs().total_cmp(&b.area().abs())).unwrap_or_default();
        }
        let to_units = Affine::translate(outline.reach.center().to_vec2()) * Affine::scale(scale.recip());
        Ok(Boundary { elements, to_units })
    }
}

pub fn subpaths(elements: &[PathEl]) -> impl Iterator<Item = &[PathEl]> {
    elements.chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)))
}

fn scaled(stroke: &Stroke, scale: f64) -> Stroke {
    let dashes = stroke.dash_pattern.iter().map(|length| length * scale);
    Stroke { width: stroke.width * scale, ..stroke.clone() }.with_dashes(stroke.dash_offset * scale, dashes)
}

fn fills_its_hole(geometry: &Geometry, stroke: &Stroke) -> bool {
    !matches!(geometry, Geometry::Path(_)) && geometry.bounds().is_some_and(|own| stroke.width >= own.size().min_side())
}

/// Copies `elements`, with one line for each run of them that lies wholly beyond one side of `view`.
fn shorten_beyond(view: Rect, elements: &[PathEl], shortened: &mut Vec<PathEl>) {
    let sides_beyond = |point: Point| {
        let beyond = [point.x < view.x0, point.y < view.y0, point.x > view.x1, point.y > view.y1];
        beyond.into_iter().fold(0, |bits, is_beyond| bits << 1 | u8::from(is_beyond))
    };
    shortened.clear();
    let mut pen_sides = 0;
    // Those that the whole of the last line is beyond.
    let mut run_sides = 0;
    for &element in elements {
        let end = element.end_point();
        let end_sides = end.map_or(0, sides_beyond);
        let control_sides = match element {
            PathEl::LineTo(_) => !0,
            PathEl::QuadTo(control, _) => sides_beyond(control),
            PathEl::CurveTo(first, second, _) => sides_beyond(first) & sides_beyond(second),
            PathEl::MoveTo(_) | PathEl::ClosePath => 0,
        };
        let own_sides = pen_sides & control_sides & end_sides;
        if run_sides & own_sides == 0 {
            run_sides = own_sides;
        } else {
            run_sides &= own_sides;
            shortened.pop();
        }
        shortened.push(end.filter(|_| own_sides != 0).map_or(element, PathEl::LineTo));
        pen_sides = end_sides;
    }
}
