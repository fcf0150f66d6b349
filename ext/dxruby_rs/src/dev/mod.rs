//! What `require "dxruby/dev"` adds: `Vector`, `Matrix`, and a sprite's position as a `Vector`.

mod matrix;
mod vector;

use magnus::{Module, Object, RClass, Ruby, Value};

use crate::ruby::{Error, Held, Result, functions, make, methods, raw, ruby};
use crate::sprite::{Attribute, Sprite};
use vector::{Parts, Vector};

const POSITION: [Attribute; 3] = [Attribute::X, Attribute::Y, Attribute::Z];

pub fn holds_numbers(value: Value) -> bool {
    raw::data::<Vector>(value).is_some() || raw::data::<matrix::Matrix>(value).is_some()
}

fn require_size(what: &str, size: usize, allowed: std::ops::RangeInclusive<usize>) -> Result<()> {
    let complaint =
        || Error::dxruby(format_args!("{what} must be from {} to {}, not {size}", allowed.start(), allowed.end()));
    allowed.contains(&size).then_some(()).ok_or_else(complaint)
}

fn decimals(numbers: &[f32]) -> String {
    format!("({})", numbers.iter().map(|number| format!("{number:.6}")).collect::<Vec<_>>().join(", "))
}

fn position(sprite: Held<Sprite>, size: usize) -> Result<Vector> {
    Vector::collect(POSITION[..size].iter().map(|&attribute| sprite.read(attribute)))
}

fn set_position(sprite: Held<Sprite>, position: Parts, size: usize) -> Result<()> {
    for (attribute, component) in POSITION.into_iter().zip(position.components.to_array()).take(size) {
        sprite.set(attribute, make::value(component)?);
    }
    Ok(())
}

fn define() -> Result<()> {
    let dxruby = ruby().define_module("DXRuby")?;
    vector::init(dxruby.define_class("Vector", ruby().class_object())?)?;
    matrix::init(dxruby.define_class("Matrix", ruby().class_object())?)?;
    methods!(dxruby.const_get::<_, RClass>("Sprite")?,
        "xy"() => |sprite| position(sprite, 2),
        "xyz"() => |sprite| position(sprite, 3),
        "xy="(position) => |sprite, position| set_position(sprite, position, 2),
        "xyz="(position) => |sprite, position| set_position(sprite, position, 3),
    )
}

pub fn init(ruby: &Ruby) -> Result<()> {
    functions!(ruby.define_module("DXRubyRS")?.define_module("Dev")?.singleton_class()?, "define"() => define)
}
