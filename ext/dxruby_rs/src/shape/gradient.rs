//! `DXRubyRS::Gradient`, which never changes.

use glam::dvec2;
use graphics::{Color, shape};
use magnus::r_hash::ForEach;
use magnus::{DataTypeFunctions, Module, Object, RHash, RModule, Ruby, TypedData, Value};

use crate::ruby::raw::Array;
use crate::ruby::{CssColor, Error, FromArg, Held, Receiver, Result, functions, make, methods};

#[derive(TypedData)]
#[magnus(class = "DXRubyRS::Gradient", free_immediately, wb_protected)]
pub struct Gradient(pub shape::Gradient);

impl DataTypeFunctions for Gradient {}

impl Receiver for Gradient {
    const DESCRIPTION: &str = "a Gradient";
}

/// Colours with their offsets: an Array, which is spread evenly, or a Hash.
struct Stops(Vec<(f32, Color)>);

impl FromArg for Stops {
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        if let Some(colors) = Array::new(value) {
            let count = checked_count(colors.len(), name)?;
            let stop = |index: usize| Ok((index as f32 / (count - 1).max(1) as f32, color_of(colors.at(index))?));
            return (0..count).map(stop).collect::<Result<_>>().map(Self);
        }
        let expected = "an Array of colours, or a Hash from offsets to colours";
        let hash = RHash::from_value(value).ok_or_else(|| Error::wrong_type(name, expected, value))?;
        let mut stops = Vec::with_capacity(checked_count(hash.len(), name)?);
        hash.foreach(|offset: Value, color: Value| {
            stops.push((offset_of(offset)?, color_of(color)?));
            Ok(ForEach::Continue)
        })?;
        Ok(Self(stops))
    }
}

fn checked_count(count: usize, name: &str) -> Result<usize> {
    const MOST: usize = shape::Gradient::MAX_STOPS;
    match count {
        1..=MOST => Ok(count),
        _ => Err(Error::argument(format_args!("{name} must have from 1 to {MOST} colours, not {count}"))),
    }
}

fn color_of(value: Value) -> Result<Color> {
    CssColor::from_arg(value, "each of a gradient's colours").map(|color| color.0)
}

fn offset_of(value: Value) -> Result<f32> {
    match f32::from_arg(value, "each of a gradient's offsets")? {
        offset @ 0.0..=1.0 => Ok(offset),
        offset => Err(Error::argument(format_args!("a gradient's offsets must be from 0 to 1, not {offset}"))),
    }
}

fn linear(x1: f64, y1: f64, x2: f64, y2: f64, mut stops: Stops) -> Result<Value> {
    Ok(make::object(Gradient(shape::Gradient::linear(dvec2(x1, y1), dvec2(x2, y2), &mut stops.0)?))?.value())
}

fn radial(x: f64, y: f64, radius: f64, mut stops: Stops) -> Result<Value> {
    Ok(make::object(Gradient(shape::Gradient::radial(dvec2(x, y), radius.max(0.0), &mut stops.0)?))?.value())
}

pub fn init(ruby: &Ruby, namespace: RModule) -> Result<()> {
    namespace.define_class("Gradient", ruby.class_object())?;
    // magnus looks a class up on first use, under a lock. A thread switch in there would be a deadlock.
    let class = Gradient::class(ruby);
    functions!(class.singleton_class()?,
        "linear"(x1, y1, x2, y2, stops) => linear,
        "radial"(x, y, radius, stops) => radial,
    )?;
    methods!(class,
        "dup"() => |gradient: Held<Gradient>| Ok(gradient.value()),
        "clone"([keywords]) => |gradient: Held<Gradient>, _: Option<RHash>| Ok(gradient.value()),
    )
}
