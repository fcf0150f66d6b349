//! The Ruby binding: converts arguments, marks values and maps errors. It draws nothing itself.

mod accounting;
mod advice;
mod constants;
mod dev;
mod engine;
mod font;
mod heap;
mod hit_range;
mod image;
mod input;
mod render_target;
mod ruby;
mod self_test;
mod settings;
mod shader;
mod shape;
mod snapshot;
mod sound;
mod sprite;
mod system;
mod typesetting;
mod window;
#[cfg(windows)]
mod windows_imports;

use magnus::Ruby;

#[magnus::init]
fn init(ruby: &Ruby) -> Result<(), magnus::Error> {
    fork::watch();
    let dxruby = ruby.define_module("DXRuby")?;
    ruby::init(ruby, dxruby)?;
    constants::init(dxruby)?;
    settings::init(ruby)?;
    self_test::init(ruby)?;
    engine::init(ruby)?;
    accounting::init(ruby)?;
    advice::init(ruby)?;
    image::init(ruby, dxruby)?;
    font::init(ruby, dxruby)?;
    shape::init(ruby)?;
    render_target::init(ruby, dxruby)?;
    window::init(ruby)?;
    shader::init(ruby, dxruby)?;
    sound::init(ruby, dxruby)?;
    sprite::init(ruby, dxruby)?;
    hit_range::init(ruby)?;
    dev::init(ruby)?;
    input::init(dxruby)?;
    system::init(ruby)?;
    ruby::method::finish_loading();
    Ok(())
}
