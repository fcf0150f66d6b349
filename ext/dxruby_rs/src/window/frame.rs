//! The steps of a frame, as the private `DXRubyRS::Frame`. The loop uses these rather than
//! `Window`'s public names, which programs replace.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use magnus::{Module, Object, RHash, Ruby};

use super::{presenting, saved_state, size, window};
use crate::render_target::{self, RenderTarget};
use crate::ruby::{Result, calls, functions, handle_interrupts, raw, ruby, without_gvl_interruptibly};
use crate::{accounting, engine, image, input, settings, snapshot, sound};

/// Interrupts are handled between waits.
const LONGEST_WAIT: Duration = Duration::from_millis(20);

static SHOWN: AtomicU64 = AtomicU64::new(0);

pub fn check_thread() -> Result<()> {
    if window().desktop().needs_main_thread() && !raw::same(ruby().thread_current(), ruby().thread_main()) {
        return Err(platform::Error::WrongThread("the main thread").into());
    }
    Ok(())
}

fn open() -> Result<()> {
    if window().is_open() {
        return Ok(());
    }
    check_thread()?;
    crate::advice::note_window();
    // The renderer starts first, so that the window does not stand empty meanwhile.
    if !*settings::IS_HEADLESS {
        settings::quieten_drivers();
        engine::get()?.note_window();
    }
    engine::renderer_kind()?;
    let mut window = window();
    let sizes = window.sizes;
    window.set_sizes_and_window(sizes)?;
    window.desktop().open()?;
    window.clock.restart(Instant::now());
    input::controls().close_requested = false;
    Ok(())
}

fn close() -> Result<()> {
    engine::release_window()?;
    Ok(window().desktop.as_mut().map_or(Ok(()), |desktop| desktop.close())?)
}

/// Other Ruby threads run meanwhile, and Ctrl-C ends it.
pub fn wait_until(deadline: Instant) -> Result<()> {
    let wait = window().desktop().waiter();
    while let Some(left) = deadline.checked_duration_since(Instant::now()).filter(|left| !left.is_zero()) {
        without_gvl_interruptibly(|_| wait(left.min(LONGEST_WAIT)));
        handle_interrupts()?;
    }
    Ok(())
}

fn wait() -> Result<()> {
    let deadline = window().clock.next_deadline(Instant::now());
    wait_until(deadline)
}

fn show() -> Result<()> {
    let screen = RenderTarget::screen();
    let skip = window().clock.take_skip();
    if skip {
        screen.canvas()?.clear();
    } else {
        screen.update()?;
        presenting::present()?;
    }
    image::dispose_delayed()?;
    let seconds = window().clock.nominal_seconds();
    sound::mixer::end_frame(seconds)?;
    let warning = window().desktop().take_warning();
    warning.map_or(Ok(()), |warning| calls::warn(&warning))?;
    accounting::report_and_keep_to_limit()?;
    window().clock.end_frame(Instant::now());
    SHOWN.fetch_add(1, Ordering::Relaxed);
    Ok(())
}

fn sample_input(script: Option<RHash>) -> Result<()> {
    input::sample(script.map(snapshot::from_hash).transpose()?)
}

fn sampled_input() -> Result<RHash> {
    let input = input::controls().input.clone();
    snapshot::to_hash(&input)
}

fn measured() -> Result<(f64, u32, Option<f64>)> {
    let platform::Readings { running_milliseconds, real_fps, load } = window().clock.measured();
    Ok((running_milliseconds, real_fps, load))
}

/// What `measured` gives, or nils to go back to it.
fn impose(time: Option<f64>, real_fps: Option<i32>, load: Option<f64>) -> Result<()> {
    let real_fps = real_fps.unwrap_or(0) as u32;
    window().clock.imposed =
        time.map(|running_milliseconds| platform::Readings { running_milliseconds, real_fps, load });
    Ok(())
}

/// Loses the device, and has it rebuilt before returning.
pub fn test_device_lost() -> Result<()> {
    engine::lose_device()?;
    engine::renderer_kind()?;
    render_target::repaint_after_loss()
}

pub fn init(ruby: &Ruby) -> Result<()> {
    let frame = ruby.define_module("DXRubyRS")?.define_module("Frame")?;
    super::capture::init(frame)?;
    functions!(frame.singleton_class()?,
        "open"() => open,
        "open?"() => || Ok(window().is_open()),
        "close"() => close,
        "resize_as_user"(width, height) => size::resize_as_user,
        "muted="(flag) => sound::mixer::set_muted,
        "sample_input"(script) => sample_input,
        "input"() => sampled_input,
        "composition"() => input::composition,
        "measured"() => measured,
        "impose"(time, real_fps, load) => impose,
        "seconds"() => || Ok(window().clock.nominal_seconds()),
        "take_close_request"() => input::requested_close,
        "count"() => || Ok(SHOWN.load(Ordering::Relaxed)),
        "save_state"() => saved_state::save,
        "restore_state"() => saved_state::restore,
        "wait"() => wait,
        "show"() => show,
    )
}
