//! What `Testing.run` puts back after a run, as far as Ruby cannot read it.

use platform::WindowSettings;
use platform::input::Controls;

use super::{Sizes, window};
use crate::input::controls;
use crate::render_target::RenderTarget;
use crate::ruby::{Global, Result};

struct SavedState {
    controls: Controls,
    settings: WindowSettings,
    sizes: Sizes,
    fps: u32,
    frameskip: bool,
}

static SAVED: Global<Vec<SavedState>> = Global::new(Vec::new);

pub fn save() -> Result<()> {
    let window = window();
    SAVED.borrow_mut().push(SavedState {
        controls: controls().clone(),
        settings: window.settings.clone(),
        sizes: window.sizes,
        fps: window.clock.fps,
        frameskip: window.clock.frameskip,
    });
    Ok(())
}

/// Also drops the draws of a frame that was not finished.
pub fn restore() -> Result<()> {
    let Some(saved) = SAVED.borrow_mut().pop() else { return Ok(()) };
    *controls() = saved.controls;
    RenderTarget::screen().canvas()?.clear();
    let mut window = window();
    window.set_sizes(saved.sizes);
    let size = saved.settings.size;
    window.change(|settings| *settings = saved.settings);
    window.desktop().request_size(size);
    window.clock.fps = saved.fps;
    window.clock.frameskip = saved.frameskip;
    Ok(())
}
