//! `transform` and `clip`, whose blocks draw under them, and `to_local`.

use glam::dvec2;
use graphics::canvas::{Camera, Canvas, Depth};
use magnus::{RClass, RHash, Value};

use super::Destination;
use crate::ruby::{Error, Key, Options, Result, calls, methods, ruby};

/// Runs the block between `enter` and leaving, however the block ends.
fn with_scope(this: &Destination, name: &str, enter: impl FnOnce(&mut Canvas<Value>) -> Depth) -> Result<Value> {
    if !ruby().block_given() {
        return Err(Error::argument(format_args!("{name} needs a block to draw in")));
    }
    let depth = enter(&mut *this.canvas()?);
    let outcome = calls::yield_to_block(this.value());
    // The block may have disposed the target.
    if let Ok(mut canvas) = this.canvas() {
        canvas.leave(depth);
    }
    outcome.map(|_| this.value())
}

fn transform(this: Destination, keywords: Option<RHash>) -> Result<Value> {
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
    with_scope(&this, "transform", |canvas| canvas.enter_camera(camera))
}

fn clip(this: Destination, x: f64, y: f64, width: f64, height: f64) -> Result<Value> {
    with_scope(&this, "clip", |canvas| canvas.enter_clip(dvec2(x, y), dvec2(width, height)))
}

fn to_local(this: Destination, x: f64, y: f64) -> Result<(f64, f64)> {
    Ok(this.canvas()?.to_local(dvec2(x, y)).into())
}

pub fn init(owner: RClass) -> Result<()> {
    methods!(owner,
        "transform"([keywords]) => transform,
        "clip"(x, y, width, height) => clip,
        "to_local"(x, y) => to_local,
    )
}
