//! What `require "dxruby/dev"` adds: `Vector`, `Matrix`, and a sprite's position as a `Vector`.

mod matrix;
mod vector;

use magnus::{IntoValue, Module, Object, RClass, Ruby, Value};

use crate::ruby::{Call, Error, Result, methods, raw, ruby};
use crate::sprite::{Attribute, Sprite};
use vector::Vector;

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

fn position(call: Call, size: usize) -> Result<Vector> {
    let sprite = call.receiver::<Sprite>()?;
    Vector::collect(POSITION[..size].iter().map(|&attribute| sprite.read(attribute)))
}

fn set_position(call: Call, size: usize) -> Result<Value> {
    let components = call.get::<vector::Parts>(0, "the position")?.components.to_array();
    for (attribute, component) in POSITION.into_iter().zip(components).take(size) {
        Sprite::set(call.this, attribute, component.into_value_with(&ruby()))?;
    }
    Ok(call.args[0])
}

fn define(_: Call) -> Result<()> {
    let dxruby = ruby().define_module("DXRuby")?;
    vector::init(dxruby.define_class("Vector", ruby().class_object())?)?;
    matrix::init(dxruby.define_class("Matrix", ruby().class_object())?)?;
    methods!(dxruby.const_get::<_, RClass>("Sprite")?,
        "xy" 0..=0 => |call| position(call, 2),
        "xyz" 0..=0 => |call| position(call, 3),
        "xy=" 1..=1 => |call| set_position(call, 2),
        "xyz=" 1..=1 => |call| set_position(call, 3),
    );
    Ok(())
}

pub fn init(ruby: &Ruby) -> std::result::Result<(), magnus::Error> {
    methods!(ruby.define_module("DXRubyRS")?.define_module("Dev")?.singleton_class()?, "define" 0..=0 => define);
    Ok(())
}
