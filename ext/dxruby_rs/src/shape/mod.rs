//! `DXRubyRS::Path` and `DXRubyRS::Gradient`. The methods that draw with them are in `render_target/shapes.rs`.

mod gradient;
mod path;

use graphics::shape::FillRule;
use magnus::{Ruby, Value};

use crate::ruby::{FromArg, Key, Result};
pub use gradient::Gradient;

impl FromArg for FillRule {
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        Key::choose(value, name, &[(Key::Nonzero, Self::NonZero), (Key::Evenodd, Self::EvenOdd)])
    }
}

pub fn init(ruby: &Ruby) -> Result<()> {
    let namespace = ruby.define_module("DXRubyRS")?;
    gradient::init(ruby, namespace)?;
    path::init(ruby, namespace)
}
