//! `transform` and `clip`, whose blocks draw under them, and `to_local`.

use glam::dvec2;
use graphics::canvas::{Camera, Scope};
use magnus::{RClass, RHash, Value};

use super::arguments::Surface;
use super::blocks::{self, Kind};
use crate::ruby::{Error, Key, Options, Result, calls, methods, ruby};

fn with_scope(this: &Surface, name: &str, scope: Scope) -> Result<Value> {
    if !ruby().block_given() {
        return Err(Error::argument(format_args!("{name} needs a block to draw in")));
    }
    this.identity()?;
    blocks::inside(this, Kind::Scope(scope), || calls::yield_to_block(this.value()))?;
    Ok(this.value())
}

fn transform(this: Surface, keywords: Option<RHash>) -> Result<Value> {
    use Key::*;
    let mut given = Options::new();
    let keywords = given.read_only(keywords, &[X, Y, Scale, ScaleX, ScaleY, Angle, CenterX, CenterY])?;
    let number = |key, default| Ok::<_, Error>(keywords.get(key)?.unwrap_or(default));
    let scale = number(Scale, 1.0)?;
    let camera = Camera {
        position: dvec2(number(X, 0.0)?, number(Y, 0.0)?),
        scale: dvec2(number(ScaleX, scale)?, number(ScaleY, scale)?),
        degrees: number(Angle, 0.0)?,
        centre: dvec2(number(CenterX, 0.0)?, number(CenterY, 0.0)?),
    };
    with_scope(&this, "transform", Scope::Camera(camera))
}

fn clip(this: Surface, x: f64, y: f64, width: f64, height: f64) -> Result<Value> {
    with_scope(&this, "clip", Scope::Clip { corner: dvec2(x, y), size: dvec2(width, height) })
}

fn to_local(this: Surface, x: f64, y: f64) -> Result<(f64, f64)> {
    Ok(this.canvas()?.to_local(dvec2(x, y)).into())
}

pub fn init(owner: RClass) -> Result<()> {
    methods!(owner,
        "transform"([keywords]) => transform,
        "clip"(x, y, width, height) => clip,
        "to_local"(x, y) => to_local,
    )
}
