//! The steps of a frame, as the private `DXRubyRS::Frame`. The loop uses these rather than
//! `Window`'s public names, which programs replace.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use graphics::{Presented, Rect, Size};
use magnus::{Module, Object, Ruby};

use super::window;
use crate::engine::{graphics, surviving_loss};
use crate::render_target::RenderTarget;
use crate::ruby::{Call, Result, methods, raw, ruby, without_gvl};
use crate::{accounting, image, input, snapshot, sound};

/// Ctrl-C and `Thread#kill` are noticed between sleeps.
const LONGEST_SLEEP: Duration = Duration::from_millis(20);

static SHOWN: AtomicU64 = AtomicU64::new(0);

pub fn check_thread() -> Result<()> {
    if cfg!(target_os = "macos")
        && !platform::Desktop::is_headless()
        && !raw::same(ruby().thread_current(), ruby().thread_main())
    {
        return Err(platform::Error::WrongThread("the main thread").into());
    }
    Ok(())
}

fn open(_: Call) -> Result<()> {
    if window().desktop.is_open() {
        return Ok(());
    }
    check_thread()?;
    // The renderer starts first, so that the window does not stand empty meanwhile.
    graphics().renderer_kind()?;
    let mut window = window();
    window.apply_size()?;
    window.desktop.open()?;
    window.clock.restart(Instant::now());
    input::controls().close_requested = false;
    Ok(())
}

fn close(_: Call) -> Result<()> {
    graphics().release_window();
    Ok(window().desktop.close()?)
}

/// Other Ruby threads run meanwhile.
pub fn sleep_until(deadline: Instant) -> Result<()> {
    while let Some(left) = deadline.checked_duration_since(Instant::now()).filter(|left| !left.is_zero()) {
        without_gvl(|| std::thread::sleep(left.min(LONGEST_SLEEP)))?;
    }
    Ok(())
}

fn wait(_: Call) -> Result<()> {
    let deadline = window().clock.next_deadline(Instant::now());
    sleep_until(deadline)
}

fn show(_: Call) -> Result<()> {
    let screen = RenderTarget::screen();
    let skip = window().clock.take_skip();
    if skip {
        screen.pending()?.clear();
    } else {
        screen.update()?;
        present()?;
    }
    image::dispose_delayed()?;
    let seconds = window().clock.nominal_seconds();
    sound::mixer::end_frame(seconds)?;
    surviving_loss(|| Ok(graphics().end_frame()))?;
    accounting::settle()?;
    window().clock.end_frame(Instant::now());
    SHOWN.fetch_add(1, Ordering::Relaxed);
    Ok(())
}

fn present() -> Result<()> {
    window().desktop.pump()?;
    let Some((handle, viewport)) = window().desktop.visible_window() else { return Ok(()) };
    let size = Size::checked(viewport.window[0], viewport.window[1])?;
    let ([x, y], [width, height]) = (viewport.origin.map(|at| at as u16), viewport.size.map(|side| side as u16));
    let frame = RenderTarget::screen_stretched(size, Rect::new(x, y, width, height))?;
    let unreachable = surviving_loss(|| match graphics().present(&*frame.source()?, handle.clone()) {
        Ok(Presented::Pixels(pixels)) => {
            Ok(Ok(window().desktop.show_pixels(pixels, viewport.window).map(|()| false)?))
        }
        outcome => Ok(outcome.map(|presented| matches!(presented, Presented::Unreachable))),
    })?;
    if unreachable {
        let picture = frame.picture()?;
        window().desktop.show_pixels(picture.pixels(), viewport.window)?;
    }
    Ok(())
}

fn sample_input(call: Call) -> Result<()> {
    input::sample(magnus::RHash::from_value(call.args[0]).map(snapshot::from_hash).transpose()?)
}

fn measured(_: Call) -> Result<(f64, u32, Option<f64>)> {
    let platform::Readings { running_milliseconds, real_fps, load } = window().clock.measured();
    Ok((running_milliseconds, real_fps, load))
}

/// What `measured` gives, or nils to go back to it.
fn impose(call: Call) -> Result<()> {
    let (time, real_fps, load) =
        (call.get::<Option<f64>>(0, "the time")?, call.get_or(1, "fps", 0)? as u32, call.get(2, "the load")?);
    window().clock.imposed =
        time.map(|running_milliseconds| platform::Readings { running_milliseconds, real_fps, load });
    Ok(())
}

/// Loses the device, and has it rebuilt before returning.
pub fn test_device_lost(_: Call) -> Result<()> {
    if graphics().lose_device()? {
        RenderTarget::screen().picture()?;
    }
    Ok(())
}

pub fn init(ruby: &Ruby) -> std::result::Result<(), magnus::Error> {
    let frame = ruby.define_module("DXRubyRS")?.define_module("Frame")?;
    super::capture::init(frame)?;
    methods!(frame.singleton_class()?,
        "open" 0..=0 => open,
        "open?" 0..=0 => |_| Ok(window().desktop.is_open()),
        "close" 0..=0 => close,
        "sample_input" 1..=1 => sample_input,
    "input" 0..=0 => |_| { let input = input::controls().input.clone(); snapshot::to_hash(input) },
    "measured" 0..=0 => measured,
    "impose" 3..=3 => impose,
    "seconds" 0..=0 => |_| Ok(window().clock.nominal_seconds()),
        "take_close_request" 0..=0 => input::requested_close,
        "count" 0..=0 => |_| Ok(SHOWN.load(Ordering::Relaxed)),
        "wait" 0..=0 => wait,
        "show" 0..=0 => show,
    );
    Ok(())
}
