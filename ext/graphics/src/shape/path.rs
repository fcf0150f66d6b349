//! A path that is built piece by piece. Copies share their pieces until one of them changes.

use std::sync::{Arc, Mutex};

use kurbo::{PathEl, Point, Rect, Shape, SvgArc, Vec2};
use memory::List;

use super::boundary::subpaths;
use super::{FillRule, Kept, Style};
use crate::{Error, Result};

/// How far the curves that stand for an arc may stray, in radii.
const ARC_TOLERANCE: f64 = 1e-5;
/// A fill and a few strokes.
const MAX_KEPT: usize = 4;

#[derive(Clone, Default)]
pub struct Path(Arc<Pieces>);

#[derive(Default)]
struct Pieces {
    /// Every subpath starts with a `MoveTo`.
    elements: List<PathEl>,
    pen: Pen,
    /// The forms that it was lately drawn in, the oldest first. `None` until it has been drawn.
    kept: Mutex<Option<Vec<Arc<Kept>>>>,
}

#[derive(Clone, Copy, Default)]
struct Pen {
    position: Point,
    subpath_start: Point,
    /// Around every point, control points too.
    hull: Rect,
    has_non_finite: bool,
}

impl Path {
    pub const MAX_PIECES: usize = 1 << 20;

    /// Where the next piece starts; `None` while it is empty.
    pub fn position(&self) -> Option<Point> {
        (!self.0.elements.is_empty()).then_some(self.0.pen.position)
    }

    pub fn move_to(&mut self, point: Point) -> Result<()> {
        self.unshared()?.push(PathEl::MoveTo(point), &[point])
    }

    /// Straight lines through `count` points.
    #[inline]
    pub fn through<E: From<Error>>(
        count: usize,
        mut point_at: impl FnMut(usize) -> std::result::Result<Point, E>,
    ) -> std::result::Result<Self, E> {
        let mut pieces = Pieces::default();
        for index in 0..count {
            let point = point_at(index)?;
            pieces.push(if index == 0 { PathEl::MoveTo(point) } else { PathEl::LineTo(point) }, &[point])?;
        }
        Ok(Self(Arc::new(pieces)))
    }

    pub fn line_to(&mut self, point: Point) -> Result<()> {
        if self.position().is_none() { self.move_to(point) } else { self.extend(PathEl::LineTo(point), &[point]) }
    }

    pub fn quad_to(&mut self, control: Point, end: Point) -> Result<()> {
        self.extend(PathEl::QuadTo(control, end), &[control, end])
    }

    pub fn curve_to(&mut self, first: Point, second: Point, end: Point) -> Result<()> {
        self.extend(PathEl::CurveTo(first, second, end), &[first, second, end])
    }

    /// A line to the circle, and then along it between two angles: clockwise if they rise, and once round at most.
    pub fn arc(&mut self, centre: Point, radius: f64, [from, to]: [f64; 2]) -> Result<()> {
        let sweep = (to - from).clamp(-360.0, 360.0);
        let arc = kurbo::Arc::new(centre, Vec2::splat(radius), from.to_radians(), sweep.to_radians(), 0.0);
        self.line_to(centre + Vec2::from_angle(arc.start_angle) * radius)?;
        self.follow(arc)
    }

    /// SVG's `A` command.
    pub fn arc_to(&mut self, arc: SvgArc) -> Result<()> {
        match kurbo::Arc::from_svg_arc(&arc) {
            Some(elliptical) if self.position().is_some() && elliptical.radii.is_finite() => self.follow(elliptical),
            _ => self.line_to(arc.to),
        }
    }

    fn follow(&mut self, arc: kurbo::Arc) -> Result<()> {
        let tolerance = arc.radii.x.max(arc.radii.y).max(f64::MIN_POSITIVE / ARC_TOLERANCE) * ARC_TOLERANCE;
        arc.append_iter(tolerance).try_for_each(|element| match element {
            PathEl::CurveTo(first, second, end) => self.curve_to(first, second, end),
            _ => Ok(()),
        })
    }

    pub fn close(&mut self) -> Result<()> {
        if matches!(self.elements().last(), None | Some(PathEl::ClosePath)) {
            return Ok(());
        }
        let pieces = self.unshared()?;
        pieces.push(PathEl::ClosePath, &[pieces.pen.subpath_start])
    }

    /// Adds a piece that needs a place to start from. An empty path starts at the first of its `points`.
    fn extend(&mut self, element: PathEl, points: &[Point]) -> Result<()> {
        if matches!(self.elements().last(), None | Some(PathEl::ClosePath)) {
            self.move_to(self.position().unwrap_or(points[0]))?;
        }
        self.unshared()?.push(element, points)
    }

    fn unshared(&mut self) -> Result<&mut Pieces> {
        if Arc::strong_count(&self.0) > 1 {
            self.0 = Arc::new(Pieces { elements: self.0.elements.try_clone()?, pen: self.0.pen, ..Pieces::default() });
        }
        let pieces = Arc::get_mut(&mut self.0).expect("no other copy is left");
        pieces.kept = Mutex::default();
        Ok(pieces)
    }

    /// The smallest box around it, unless it has no line or curve.
    pub fn bounds(&self) -> Option<Rect> {
        let elements = self.elements();
        (!self.0.pen.has_non_finite && elements.path_segments(0.0).next().is_some()).then(|| elements.bounding_box())
    }

    /// Whether filling it would cover `point`.
    pub fn contains(&self, point: Point, rule: FillRule) -> bool {
        if !self.hull().is_some_and(|hull| hull.contains(point)) {
            return false;
        }
        let closed = subpaths(self.elements()).flat_map(|subpath| subpath.iter().copied().chain([PathEl::ClosePath]));
        let winding = kurbo::BezPath::from_iter(closed).winding(point);
        if rule == FillRule::EvenOdd { winding % 2 != 0 } else { winding != 0 }
    }

    /// The memory that its pieces hold.
    pub fn bytes(&self) -> usize {
        self.0.elements.bytes()
    }

    pub(super) fn elements(&self) -> &[PathEl] {
        &self.0.elements
    }

    /// A box around it that is known without work; `None` if it cannot be drawn.
    pub(super) fn hull(&self) -> Option<Rect> {
        (!self.0.elements.is_empty() && !self.0.pen.has_non_finite).then_some(self.0.pen.hull)
    }

    /// Where draws in `style` at `zoom` share their work. A path that was never drawn before has no such place.
    pub(super) fn kept(&self, style: &Style, zoom: f64) -> Option<Arc<Kept>> {
        let mut forms = self.0.kept.try_lock().ok()?;
        let forms = forms.as_mut()?;
        if let Some(form) = forms.iter().find(|form| form.serves(style, zoom)) {
            return Some(form.clone());
        }
        if forms.len() == MAX_KEPT {
            forms.remove(0);
        }
        forms.push(Arc::new(Kept::new(style.clone(), zoom)));
        forms.last().cloned()
    }

    pub(crate) fn note_drawn(&self) {
        if let Ok(mut forms) = self.0.kept.try_lock() {
            forms.get_or_insert_default();
        }
    }
}

impl Pieces {
    /// The last of `points` is where the piece ends.
    #[inline]
    fn push(&mut self, element: PathEl, points: &[Point]) -> Result<()> {
        let count = self.elements.len() as i64 + 1;
        Error::unless_within("the number of a path's points", count, 0, Path::MAX_PIECES as i64)?;
        self.elements.push(element)?;
        let pen = &mut self.pen;
        if count == 1 {
            pen.hull = Rect::from_points(points[0], points[0]);
        }
        for &point in points {
            pen.hull = pen.hull.union_pt(point);
            pen.has_non_finite |= !point.is_finite();
            pen.position = point;
        }
        if matches!(element, PathEl::MoveTo(_)) {
            pen.subpath_start = pen.position;
        }
        Ok(())
    }
}
