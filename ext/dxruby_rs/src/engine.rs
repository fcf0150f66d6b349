//! The one `Graphics` of the process, and the `DXRubyRS` methods that report on it.

use std::cell::RefMut;
use std::sync::atomic::{AtomicU64, Ordering};

use graphics::{Graphics, RendererChoice, RendererKind};
use magnus::{Object, RHash, RString, Ruby, Symbol};

use crate::render_target;
use crate::ruby::{Call, Global, Result, make, methods};

static GRAPHICS: Global<Graphics> = Global::new(|| Graphics::new(RendererChoice::from_environment));

#[inline(always)]
pub fn graphics() -> RefMut<'static, Graphics> {
    GRAPHICS.borrow_mut()
}

/// Makes `attempt` until it gets past device losses, running the `regenerate_proc`s after each.
/// The outer error is Ruby's and ends the attempts.
pub fn surviving_loss<R>(mut attempt: impl FnMut() -> Result<graphics::Result<R>>) -> Result<R> {
    static LOSSES_HANDLED: AtomicU64 = AtomicU64::new(0);
    loop {
        let losses = graphics().device_losses();
        if LOSSES_HANDLED.swap(losses, Ordering::Relaxed) != losses {
            render_target::regenerate_all()?;
        }
        match attempt()? {
            Err(graphics::Error::DeviceLost) => {}
            outcome => return Ok(outcome?),
        }
    }
}

fn renderer(_: Call) -> Result<Symbol> {
    let kind = graphics().renderer_kind()?;
    make::symbol(if kind == RendererKind::Gpu { "gpu" } else { "cpu" })
}

fn adapter(_: Call) -> Result<(RString, bool)> {
    let (name, is_software) = graphics::best_adapter()?;
    Ok((make::string(&name)?, is_software))
}

fn stats(_: Call) -> Result<RHash> {
    let stats = graphics().stats();
    let figures = [
        ("live_targets", stats.live_targets as u64),
        ("live_images", stats.live_images as u64),
        ("device_losses", stats.device_losses),
        ("draw_calls", stats.draw_calls as u64),
        ("quads", stats.quads as u64),
    ];
    make::hash(figures)
}

pub fn init(ruby: &Ruby) -> Result<()> {
    methods!(ruby.define_module("DXRubyRS")?.singleton_class()?,
        "renderer" 0..=0 => renderer,
        "stats" 0..=0 => stats,
        "adapter" 0..=0 => adapter,
        "lose_device" 0..=0 => |_| Ok(graphics().lose_device()?),
    )?;
    Ok(())
}
