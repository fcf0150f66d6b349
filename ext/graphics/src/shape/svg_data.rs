//! SVG's path data, such as `M0 0 C40 0 60 80 100 80`.
//!
//! The library reads the commands. Its own conversion to curves has no bound on the pieces of a huge
//! arc, so they are followed here.

use kurbo::{Point, SvgArc, Vec2};
use svgtypes::{PathParser, PathSegment};

use super::Path;
use crate::{Error, Result};

/// The last control point of the command before, which a smooth curve of the same kind mirrors.
#[derive(Clone, Copy)]
enum Control {
    None,
    Quadratic(Point),
    Cubic(Point),
}

impl Path {
    pub fn from_svg(data: &str) -> Result<Self> {
        let mut path = Self::default();
        let mut control = Control::None;
        for command in PathParser::from(data) {
            control = path.obey(command.map_err(|cause| malformed(data, &cause))?, control)?;
        }
        Ok(path)
    }

    fn obey(&mut self, command: PathSegment, before: Control) -> Result<Control> {
        let from = self.position().unwrap_or_default();
        let point = |abs: bool, x: f64, y: f64| if abs { Point::new(x, y) } else { from + Vec2::new(x, y) };
        let mirrored = |control: Point| from + (from - control);
        match command {
            PathSegment::MoveTo { abs, x, y } => self.move_to(point(abs, x, y))?,
            PathSegment::LineTo { abs, x, y } => self.line_to(point(abs, x, y))?,
            PathSegment::HorizontalLineTo { abs, x } => self.line_to(Point::new(point(abs, x, 0.0).x, from.y))?,
            PathSegment::VerticalLineTo { abs, y } => self.line_to(Point::new(from.x, point(abs, 0.0, y).y))?,
            PathSegment::CurveTo { abs, x1, y1, x2, y2, x, y } => {
                return self.cubic(point(abs, x1, y1), point(abs, x2, y2), point(abs, x, y));
            }
            PathSegment::SmoothCurveTo { abs, x2, y2, x, y } => {
                let first = if let Control::Cubic(control) = before { mirrored(control) } else { from };
                return self.cubic(first, point(abs, x2, y2), point(abs, x, y));
            }
            PathSegment::Quadratic { abs, x1, y1, x, y } => {
                return self.quadratic(point(abs, x1, y1), point(abs, x, y));
            }
            PathSegment::SmoothQuadratic { abs, x, y } => {
                let control = if let Control::Quadratic(control) = before { mirrored(control) } else { from };
                return self.quadratic(control, point(abs, x, y));
            }
            PathSegment::EllipticalArc { abs, rx, ry, x_axis_rotation, large_arc, sweep, x, y } => {
                let x_rotation = x_axis_rotation.to_radians();
                let radii = Vec2::new(rx, ry);
                self.arc_to(SvgArc { from, to: point(abs, x, y), radii, x_rotation, large_arc, sweep })?;
            }
            PathSegment::ClosePath { .. } => self.close()?,
        }
        Ok(Control::None)
    }

    fn cubic(&mut self, first: Point, second: Point, end: Point) -> Result<Control> {
        self.curve_to(first, second, end).map(|()| Control::Cubic(second))
    }

    fn quadratic(&mut self, control: Point, end: Point) -> Result<Control> {
        self.quad_to(control, end).map(|()| Control::Quadratic(control))
    }
}

/// The library counts characters from 1.
fn malformed(data: &str, cause: &svgtypes::Error) -> Error {
    const SHOWN: usize = 20;
    let (problem, place) = match *cause {
        svgtypes::Error::InvalidNumber(place) => ("a number is missing", place),
        svgtypes::Error::UnexpectedData(1) => ("it must start with M or m", 1),
        svgtypes::Error::UnexpectedData(place) => ("a command is missing", place),
        _ => ("a number is missing", data.chars().count() + 1),
    };
    let rest: String = data.chars().skip(place - 1).take(SHOWN).collect();
    let found = if rest.is_empty() { "its end".into() } else { format!("{rest:?}") };
    Error::PathData(format!("bad path data at character {place}, at {found}: {problem}"))
}
