//! The Ruby binding: converts arguments, marks values and maps errors. It draws nothing itself.

mod accounting;
mod dev;
mod engine;
mod font;
mod image;
mod input;
mod render_target;
mod ruby;
mod shader;
mod snapshot;
mod sound;
mod sprite;
mod window;

use magnus::Ruby;

#[magnus::init]
fn init(ruby: &Ruby) -> Result<(), magnus::Error> {
    let dxruby = ruby.define_module("DXRuby")?;
    ruby::init(ruby, dxruby)?;
    engine::init(ruby)?;
    accounting::init(ruby)?;
    image::init(ruby, dxruby)?;
    font::init(ruby, dxruby)?;
    render_target::init(ruby, dxruby)?;
    window::init(ruby, dxruby)?;
    shader::init(ruby, dxruby)?;
    sound::init(ruby, dxruby)?;
    sprite::init(ruby, dxruby)?;
    dev::init(ruby)?;
    input::init(ruby, dxruby)
}
