//! `draw_rect`, `draw_ellipse`, `draw_polygon`, `draw_polyline` and `draw_path`.

use graphics::canvas::{Brush, ShapeLook};
use graphics::shape::{Bounds, FillRule, Geometry, Offset, Path, Point};
use graphics::{Blend, Color};
use magnus::{RClass, RHash, Value};

use super::Destination;
use super::brushes::{Ink, NonNegative, stroke_from};
use crate::ruby::raw::{self, Array};
use crate::ruby::{Error, FromArg, Key, KnownBlend, Opacity, Options, Result, methods};

/// The keywords of every shape, and then `$more`.
macro_rules! keywords {
    ($($more:ident),*) => {{
        use Key::*;
        &[$($more,)* Fill, Stroke, Width, Cap, Join, Dash, DashOffset, MiterLimit, Rule, Blur, Z, Alpha, Blend]
    }};
}

impl Destination {
    #[inline]
    fn draw_shape(&self, geometry: &Geometry, keywords: &Options, unpainted: Unpainted) -> Result<Value> {
        let (fill, stroke) = match (keywords.get::<Ink>(Key::Fill)?, keywords.get::<Ink>(Key::Stroke)?, unpainted) {
            (None, None, Unpainted::Filled) => (Ink::Color(Color::BLACK), Ink::None),
            (None, None, Unpainted::Stroked) => (Ink::None, Ink::Color(Color::BLACK)),
            (fill, stroke, _) => (fill.unwrap_or(Ink::None), stroke.unwrap_or(Ink::None)),
        };
        let rule = keywords.get(Key::Rule)?.unwrap_or(FillRule::NonZero);
        let pen = stroke_from(keywords)?;
        let mut look = ShapeLook {
            fill: None,
            stroke: None,
            shift: [keywords.get(Key::X)?, keywords.get(Key::Y)?].map(Option::unwrap_or_default).into(),
            blur: keywords.get(Key::Blur)?.map_or(0.0, |NonNegative(blur)| blur),
            alpha: keywords.get(Key::Alpha)?.map_or(255, |Opacity(alpha)| alpha),
            blend: keywords.get(Key::Blend)?.map_or(Blend::Alpha, |KnownBlend(blend)| blend),
            z: keywords.get(Key::Z)?.unwrap_or(0.0),
        };
        // Updating a target may run Ruby code, so both come before either is looked at.
        fill.update()?;
        stroke.update()?;
        look.fill = fill.brush()?.map(|brush: Brush<Value>| (brush, rule));
        look.stroke = stroke.brush()?.map(|brush| (brush, pen));
        self.canvas()?.draw_shape(geometry, look)?;
        Ok(self.value())
    }
}

/// How a shape is drawn, in black, when it is given no paint.
#[derive(Clone, Copy)]
enum Unpainted {
    Filled,
    Stroked,
}

fn draw_rect(this: Destination, x: f64, y: f64, width: f64, height: f64, keywords: Option<RHash>) -> Result<Value> {
    let mut given = Options::new();
    let keywords = given.read_only(keywords, keywords!(Radius))?;
    let radius = keywords.get(Key::Radius)?.map_or(0.0, |NonNegative(radius)| radius);
    let rect = Bounds::new(x, y, x + width, y + height);
    let rect = if rect.is_nan() { rect } else { rect.abs() };
    this.draw_shape(&Geometry::Box { rect, radius }, keywords, Unpainted::Filled)
}

fn draw_ellipse(
    this: Destination,
    center_x: f64,
    center_y: f64,
    radius_x: f64,
    radius_y: Value,
    keywords: Option<RHash>,
) -> Result<Value> {
    let (radius_y, keywords) = match RHash::from_value(radius_y) {
        Some(hash) if keywords.is_none() => (None, Some(hash)),
        _ => (FromArg::from_arg(radius_y, "radius_y")?, keywords),
    };
    let radii = Offset::new(radius_x, radius_y.unwrap_or(radius_x));
    let ellipse = Geometry::Ellipse { centre: Point::new(center_x, center_y), radii };
    this.draw_shape(&ellipse, Options::new().read_only(keywords, keywords!())?, Unpainted::Filled)
}

fn draw_polygon(this: Destination, points: Array, keywords: Option<RHash>) -> Result<Value> {
    let mut path = path_through(points)?;
    path.close()?;
    this.draw_shape(&Geometry::Path(path), Options::new().read_only(keywords, keywords!(X, Y))?, Unpainted::Filled)
}

fn draw_polyline(this: Destination, points: Array, keywords: Option<RHash>) -> Result<Value> {
    let line = Geometry::Path(path_through(points)?);
    this.draw_shape(&line, Options::new().read_only(keywords, keywords!(X, Y))?, Unpainted::Stroked)
}

fn draw_path(this: Destination, path: Path, keywords: Option<RHash>) -> Result<Value> {
    this.draw_shape(&Geometry::Path(path), Options::new().read_only(keywords, keywords!(X, Y))?, Unpainted::Filled)
}

fn path_through(points: Array) -> Result<Path> {
    Path::through(points.len(), |index| {
        let point = points.get(index).unwrap_or(raw::nil());
        let pair = Array::new(point).filter(|pair| pair.len() == 2).ok_or_else(|| not_a_point(index))?;
        let [x, y] = [pair.at(0), pair.at(1)];
        Ok(Point::new(f64::from_arg(x, "each point's x")?, f64::from_arg(y, "each point's y")?))
    })
}

#[cold]
fn not_a_point(index: usize) -> Error {
    Error::argument(format_args!("points[{index}] must be [x, y]"))
}

pub fn init(owner: RClass) -> Result<()> {
    methods!(owner,
        "draw_rect"(x, y, width, height, [keywords]) => draw_rect,
        "draw_ellipse"(center_x, center_y, radius_x, [radius_y, keywords]) => draw_ellipse,
        "draw_polygon"(points, [keywords]) => draw_polygon,
        "draw_polyline"(points, [keywords]) => draw_polyline,
        "draw_path"(path, [keywords]) => draw_path,
    )
}
