//! The one mixer of the process.

use std::sync::atomic::{AtomicBool, Ordering};

use audio::{Destination, Mixer, Moment};

use crate::ruby::{GvlCell, Result, calls, files};
use crate::{settings, window};

/// With the process that started it.
static MIXER: GvlCell<Option<(fork::Process, Mixer)>> = GvlCell::new(None);
/// Apart from the mixer, so that muting starts none.
static IS_MUTED: AtomicBool = AtomicBool::new(false);

/// Brings the mixer's time up to date first.
pub fn with_mixer<R>(work: impl FnOnce(&mut Mixer) -> audio::Result<R>) -> Result<R> {
    let game_seconds = if window::has_imposed_time() { calls::game_seconds()? } else { None };
    borrow_mixer(|mixer| {
        mixer.keep_time(game_seconds);
        work(mixer)
    })
}

fn borrow_mixer<R>(work: impl FnOnce(&mut Mixer) -> audio::Result<R>) -> Result<R> {
    let (mut slot, process) = (MIXER.borrow_mut(), fork::Process::current());
    // A forked child has neither its parent's sound thread nor the right to its file.
    let inherited = slot.take_if(|(owner, _)| *owner != process).map(std::mem::forget).is_some();
    let destination = || match settings::MIX_FILE.clone() {
        Some(path) if !inherited => Destination::File(path),
        None if !inherited && !*settings::IS_HEADLESS => Destination::Speaker(files::folders().libraries.clone()),
        _ => Destination::Nowhere,
    };
    let (_, mixer) = match &mut *slot {
        Some(started) => started,
        none => {
            let mut mixer = Mixer::new(destination())?;
            mixer.set_muted(IS_MUTED.load(Ordering::Relaxed));
            none.insert((process, mixer))
        }
    };
    let (outcome, warning) = (work(mixer), mixer.take_warning());
    drop(slot);
    if let Some(warning) = warning {
        calls::warn(&warning)?;
    }
    Ok(outcome?)
}

pub fn set_muted(is_muted: bool) -> Result<()> {
    let started = MIXER.borrow().is_some();
    if started {
        with_mixer(|mixer| {
            mixer.set_muted(is_muted);
            Ok(())
        })?;
    }
    IS_MUTED.store(is_muted, Ordering::Relaxed);
    Ok(())
}

pub fn now() -> Result<Moment> {
    with_mixer(|mixer| Ok(mixer.now()))
}

/// A written mix starts with the first frame, not with the first sound.
pub fn end_frame(seconds: f64) -> Result<()> {
    let started = MIXER.borrow().is_some();
    if started || settings::MIX_FILE.is_some() { borrow_mixer(|mixer| mixer.end_frame(seconds)) } else { Ok(()) }
}
