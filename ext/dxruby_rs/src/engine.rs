//! The one `Engine` of the process, and the `DXRubyRS` methods that report on it.
//!
//! Each call here asks the engine how long its work may take, and runs it as `background` sees fit.
//! So other Ruby threads may run during any of them, and no borrow may be held.

use std::sync::{Arc, OnceLock};

use graphics::image::Bitmap;
use graphics::{Cancel, Engine, Pacing, Picture, Presented, RendererChoice, RendererKind, WindowHandle, Work};
use magnus::{Object, RHash, RString, Ruby, Symbol};

use crate::ruby::{Error, Result, background, functions, make, without_gvl};
use crate::settings;

static ENGINE: OnceLock<Engine> = OnceLock::new();

#[inline]
pub fn get() -> Result<&'static Engine> {
    if let Some(engine) = ENGINE.get() {
        return Ok(engine);
    }
    match &*settings::RENDERER {
        Ok(choice) => {
            if *choice == RendererChoice::Only(RendererKind::Gpu) {
                settings::quieten_drivers();
            }
            Ok(ENGINE.get_or_init(|| Engine::new(*choice)))
        }
        Err(value) => Err(Error::dxruby(format_args!("DXRUBY_RENDERER must be auto, gpu or cpu, not {value:?}"))),
    }
}

/// Does `task` again after each device loss.
fn run<R: Send + 'static>(
    estimate: impl Fn(&Engine) -> Work,
    task: impl Fn(&Engine, &Cancel) -> graphics::Result<R> + Clone + Send + 'static,
) -> Result<R> {
    let engine = get()?;
    loop {
        let work = estimate(engine);
        let errand = engine.start_errand();
        let task = task.clone();
        let outcome = background::run(work, move |cancel| {
            let _errand = errand;
            task(engine, cancel)
        })?;
        if !matches!(outcome, Err(graphics::Error::DeviceLost)) {
            return Ok(outcome?);
        }
    }
}

/// `run` for a task on one picture.
fn run_on(
    picture: &Arc<Picture>,
    estimate: fn(&Engine, &Picture) -> Work,
    task: fn(&Engine, &Arc<Picture>, &Cancel) -> graphics::Result<()>,
) -> Result<()> {
    let shared = picture.clone();
    run(|engine| estimate(engine, picture), move |engine, cancel| task(engine, &shared, cancel))
}

/// Makes the picture of an update.
pub fn render(picture: &Arc<Picture>) -> Result<()> {
    run_on(picture, Engine::work_to_render, Engine::render)
}

/// A picture's premultiplied pixels.
pub fn read(picture: &Arc<Picture>) -> Result<&Bitmap> {
    run_on(picture, Engine::work_to_read, Engine::read)?;
    Ok(picture.pixels().expect("it has just been read"))
}

/// A copy of a picture, with an Image's plain colours.
pub fn plain_pixels(picture: Arc<Picture>) -> Result<Bitmap> {
    read(&picture)?;
    let work = Work::of_new_pixels(picture.size());
    Ok(background::run(work, move |_| picture.to_plain_pixels().expect("it has just been read"))??)
}

pub fn present(picture: &Arc<Picture>, window: Arc<dyn WindowHandle>, pacing: Pacing) -> Result<Presented> {
    loop {
        run_on(picture, Engine::work_to_render, Engine::prepare)?;
        match on_this_thread(pacing == Pacing::WithDisplay, |engine| engine.present(picture, window.clone(), pacing))? {
            Err(graphics::Error::DeviceLost) => {}
            outcome => return Ok(outcome?),
        }
    }
}

pub fn release_window() -> Result<()> {
    on_this_thread(false, Engine::release_window)
}

/// For work that belongs to the window's thread. It lets go of the GVL only if it may have to wait, for the display
/// or for another thread.
fn on_this_thread<R>(waits_for_display: bool, task: impl FnOnce(&Engine) -> R) -> Result<R> {
    let engine = get()?;
    if waits_for_display || engine.is_device_busy() { without_gvl(|| task(engine)) } else { Ok(task(engine)) }
}

/// Opens the device if one is wanted, and notices if it has been lost.
pub fn renderer_kind() -> Result<RendererKind> {
    run(Engine::work_to_start, Engine::renderer_kind)
}

/// How often the device has been lost, a loss that no work has met yet included.
pub fn losses_so_far() -> Result<u64> {
    if get()?.has_device() {
        renderer_kind()?;
    }
    Ok(get()?.device_losses())
}

pub fn lose_device() -> Result<bool> {
    run(|engine| engine.work_to_start().max(Work::SMALL), Engine::lose_device)
}

/// Frees the textures of pictures that have gone. It runs no Ruby code.
pub fn release_dropped() {
    ENGINE.get().inspect(|engine| engine.release_dropped());
}

pub fn trim() -> Result<()> {
    run(|_| Work::LONG, Engine::trim)
}

fn renderer() -> Result<Symbol> {
    make::symbol(if renderer_kind()? == RendererKind::Gpu { "gpu" } else { "cpu" })
}

fn adapter() -> Result<(RString, bool)> {
    settings::quieten_drivers();
    let (name, is_software) = without_gvl(graphics::best_adapter)??;
    Ok((make::string(&name)?, is_software))
}

fn stats() -> Result<RHash> {
    let stats = get()?.stats();
    make::hash([
        ("live_targets", stats.live_targets as u64),
        ("live_images", stats.live_images as u64),
        ("device_losses", stats.device_losses),
        ("draw_calls", stats.draw_calls as u64),
        ("quads", stats.quads as u64),
    ])
}

pub fn init(ruby: &Ruby) -> Result<()> {
    functions!(ruby.define_module("DXRubyRS")?.singleton_class()?,
        "renderer"() => renderer,
        "stats"() => stats,
        "adapter"() => adapter,
        "lose_device"() => lose_device,
    )
}
