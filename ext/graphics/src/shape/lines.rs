//! From an outline to the straight lines that bound it.
//!
//! An outline of ordinary size is flattened once, so that the lines serve wherever it is
//! drawn. A huge one is put into pixels first, and only the parts in view are followed closely.

use std::cell::Cell;

use fearless_simd::Level;
use glam::{DAffine2, DMat2, dvec2};
use kurbo::{Affine, ParamCurve, PathEl, PathSeg, Point, Rect};
use vello_common::flatten::{self, FlattenCtx, Line};
use vello_common::geometry::RectU16;

use super::Outline;
use super::boundary::{Boundary, BoundaryFinder, subpaths};
use crate::{Error, Result, Size};

/// How far a line may stray from its curve, in pixels.
const TOLERANCE: f64 = 0.05;
/// That of the fast flattener, which is fixed. So it is given an enlarged outline.
const FAST_TOLERANCE: f64 = 0.25;
const MAX_FAST_PIECES: usize = 4096;
/// In fine units. The fast flattener straightens curves that lie before the origin.
const MARGIN: f64 = 8.0;
/// In pixels. Within this, single precision places a point well enough.
pub const ORDINARY_SIDE: f64 = 8192.0;
const MAX_LINES: usize = 1 << 24;

/// Holds the buffers that are reused from one outline to the next.
#[derive(Default)]
pub struct Flattener {
    finder: BoundaryFinder,
    fast: FlattenCtx,
}

impl Flattener {
    /// Lines in the outline's `fine_units`.
    pub fn whole(&mut self, level: Level, outline: &Outline, lines: &mut Vec<Line>) -> Result<()> {
        let Boundary { elements, to_units } = self.finder.find(outline, TOLERANCE, None)?;
        let to_fine = Affine::new(fine_units(outline).inverse().to_cols_array()) * to_units;
        // The fast flattener cannot be stopped at a limit.
        if elements.len() > MAX_FAST_PIECES {
            return flatten(elements.iter().map(|&element| to_fine * element), FAST_TOLERANCE, |point| point, lines);
        }
        let everywhere = RectU16::new(0, 0, u16::MAX, u16::MAX);
        flatten::fill(level, elements.iter().copied(), to_fine, lines, &mut self.fast, everywhere);
        Ok(())
    }

    /// Lines in pixels, which are right within `view` and roughly so beyond it.
    pub fn visible(&mut self, outline: &Outline, to_pixels: Affine, view: Size, lines: &mut Vec<Line>) -> Result<()> {
        let view = Rect::new(0.0, 0.0, view.width.into(), view.height.into());
        let in_units = to_pixels.inverse().transform_rect_bbox(view);
        let Boundary { elements, to_units } = self.finder.find(outline, TOLERANCE, Some(in_units))?;
        let to_pixels = to_pixels * to_units;
        let elements = subpaths(elements).flat_map(|subpath| {
            let closed = subpath.iter().map(|&element| to_pixels * element).chain([PathEl::ClosePath]);
            let parts = kurbo::segments(closed).flat_map(move |segment| parts_for(view, segment));
            std::iter::once(to_pixels * subpath[0]).chain(parts)
        });
        // Parts that reach the view are too small to be moved by this, and the others stay out of view.
        let limit = view.inflate(ORDINARY_SIDE, ORDINARY_SIDE);
        let clamped = |point: Point| Point::new(point.x.clamp(limit.x0, limit.x1), point.y.clamp(limit.y0, limit.y1));
        flatten(elements, TOLERANCE, clamped, lines)
    }
}

/// Takes the points of `Flattener::whole` to the outline's own units. They start a little before its reach.
pub fn fine_units(outline: &Outline) -> DAffine2 {
    let unit = TOLERANCE / FAST_TOLERANCE / outline.zoom;
    let corner = dvec2(outline.reach.x0, outline.reach.y0) - MARGIN * unit;
    DAffine2::from_mat2_translation(DMat2::IDENTITY * unit, corner)
}

/// Halves a segment until each part is of ordinary size or out of view. The latter become lines.
fn parts_for(view: Rect, segment: PathSeg) -> impl Iterator<Item = PathEl> {
    let mut next = Some(segment);
    let mut later = Vec::new();
    std::iter::from_fn(move || {
        let mut part = next.take().or_else(|| later.pop())?;
        loop {
            let curve = part.to_cubic();
            let hull = Rect::from_points(curve.p0, curve.p1).union(Rect::from_points(curve.p2, curve.p3));
            if !hull.overlaps(view) || !curve.is_finite() {
                return Some(PathEl::LineTo(part.end()));
            }
            if hull.size().max_side() <= ORDINARY_SIDE {
                return Some(part.as_path_el());
            }
            let (first, second) = part.subdivide();
            later.push(second);
            part = first;
        }
    })
}

/// Replaces `lines`. Every subpath is closed, and every point goes through `place`.
fn flatten(
    elements: impl Iterator<Item = PathEl>,
    tolerance: f64,
    place: impl Fn(Point) -> Point,
    lines: &mut Vec<Line>,
) -> Result<()> {
    lines.clear();
    let count = Cell::new(0);
    let mut start = flatten::Point::ZERO;
    let mut pen = start;
    let mut is_finite = true;
    let elements = elements.chain([PathEl::ClosePath]).take_while(|_| count.get() <= MAX_LINES);
    kurbo::flatten(elements, tolerance, |element| {
        let end = element.end_point().map(&place).map(|point| flatten::Point::new(point.x as f32, point.y as f32));
        let is_move = matches!(element, PathEl::MoveTo(_));
        let line_end = end.filter(|_| !is_move).unwrap_or(start);
        if line_end != pen {
            lines.push(Line::new(pen, line_end));
            count.set(lines.len());
        }
        pen = end.unwrap_or(start);
        is_finite &= (pen.x + pen.y).is_finite();
        if is_move {
            start = pen;
        }
    });
    if !is_finite {
        lines.clear();
    }
    Error::unless_within("the number of lines in one shape", count.get() as i64, 0, MAX_LINES as i64).map(drop)
}
