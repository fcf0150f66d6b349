//! `DXRubyRS::Path`. A draw keeps the path as it was, whatever is added to it later.

use graphics::shape::{self, FillRule, Offset, Point, SvgArc};
use magnus::value::ReprValue;
use magnus::{Class, DataTypeFunctions, Module, RHash, RModule, RString, Ruby, TypedData, Value};

use crate::accounting::report_growth;
use crate::ruby::{Error, FromArg, GvlCell, Held, Key, Options, Receiver, Result, Text, methods, raw};

#[derive(Default, TypedData)]
#[magnus(class = "DXRubyRS::Path", free_immediately, size, wb_protected)]
pub struct Path(GvlCell<shape::Path>);

impl DataTypeFunctions for Path {
    fn size(&self) -> usize {
        size_of::<Self>() + self.0.measure(shape::Path::bytes)
    }
}

impl Receiver for Path {
    const DESCRIPTION: &str = "a Path";
}

/// A Path as it stands, or SVG's path data.
impl FromArg for shape::Path {
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        if let Some(path) = raw::data::<Path>(value) {
            return Ok(path.0.borrow().clone());
        }
        RString::from_value(value)
            .ok_or_else(|| Error::wrong_type(name, "a Path or a String of SVG path data", value))?;
        Text::from_arg(value, name)?.with(Self::from_svg).map_err(|error| match error {
            graphics::Error::PathData(message) => Error::argument(message),
            other => other.into(),
        })
    }
}

fn change(this: Held<Path>, edit: impl FnOnce(&mut shape::Path) -> graphics::Result<()>) -> Result<Value> {
    this.value().check_frozen()?;
    let mut path = this.0.borrow_mut();
    let bytes_before = path.bytes();
    edit(&mut path)?;
    let has_grown = path.bytes() > bytes_before;
    drop(path);
    if has_grown {
        report_growth()?;
    }
    Ok(this.value())
}

fn initialize(this: Held<Path>, data: Option<shape::Path>) -> Result<Value> {
    change(this, |path| {
        *path = data.unwrap_or_default();
        Ok(())
    })
}

fn move_to(this: Held<Path>, x: f64, y: f64) -> Result<Value> {
    change(this, |path| path.move_to(Point::new(x, y)))
}

fn line_to(this: Held<Path>, x: f64, y: f64) -> Result<Value> {
    change(this, |path| path.line_to(Point::new(x, y)))
}

fn quad_to(this: Held<Path>, x1: f64, y1: f64, x: f64, y: f64) -> Result<Value> {
    change(this, |path| path.quad_to(Point::new(x1, y1), Point::new(x, y)))
}

fn curve_to(this: Held<Path>, x1: f64, y1: f64, x2: f64, y2: f64, x: f64, y: f64) -> Result<Value> {
    change(this, |path| path.curve_to(Point::new(x1, y1), Point::new(x2, y2), Point::new(x, y)))
}

fn arc(this: Held<Path>, center_x: f64, center_y: f64, radius: f64, from: f64, to: f64) -> Result<Value> {
    change(this, |path| path.arc(Point::new(center_x, center_y), radius.max(0.0), [from, to]))
}

fn arc_to(this: Held<Path>, x: f64, y: f64, radius_x: f64, radius_y: f64, keywords: Option<RHash>) -> Result<Value> {
    let mut given = Options::new();
    let keywords = given.read_only(keywords, &[Key::Angle, Key::Large, Key::Clockwise])?;
    let x_rotation = keywords.get::<f64>(Key::Angle)?.unwrap_or(0.0).to_radians();
    let large_arc = keywords.flag(Key::Large);
    let sweep = keywords.get(Key::Clockwise)?.unwrap_or(true);
    change(this, |path| {
        let from = path.position().unwrap_or_default();
        let radii = Offset::new(radius_x, radius_y);
        path.arc_to(SvgArc { from, to: Point::new(x, y), radii, x_rotation, large_arc, sweep })
    })
}

fn bounds(this: Held<Path>) -> Result<Option<(f64, f64, f64, f64)>> {
    Ok(this.0.borrow().bounds().map(|bounds| (bounds.x0, bounds.y0, bounds.width(), bounds.height())))
}

fn contains(this: Held<Path>, x: f64, y: f64, keywords: Option<RHash>) -> Result<bool> {
    let rule = Options::new().read_only(keywords, &[Key::Rule])?.get(Key::Rule)?;
    Ok(this.0.borrow().contains(Point::new(x, y), rule.unwrap_or(FillRule::NonZero)))
}

pub fn init(ruby: &Ruby, namespace: RModule) -> Result<()> {
    let class = namespace.define_class("Path", ruby.class_object())?;
    class.define_alloc_func::<Path>();
    methods!(class,
        "initialize"([data]) => initialize,
        "initialize_copy"(original) => initialize,
        "move_to"(x, y) => move_to,
        "line_to"(x, y) => line_to,
        "quad_to"(x1, y1, x, y) => quad_to,
        "curve_to"(x1, y1, x2, y2, x, y) => curve_to,
        "arc"(center_x, center_y, radius, from, to) => arc,
        "arc_to"(x, y, radius_x, radius_y, [keywords]) => arc_to,
        "close"() => |this| change(this, shape::Path::close),
        "bounds"() => bounds,
        "contains?"(x, y, [keywords]) => contains,
    )
}
