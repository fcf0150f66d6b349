//! What `Sound` and `SoundEffect` have in common, and `DXRubyRS::Playback`, which has what only Ayame needs.

use std::sync::Arc;

use audio::{Clip, Controls, Moment, Playing};
use magnus::{RClass, Value};

use super::Sound;
use super::mixer::{now, with_mixer};
use crate::ruby::{Error, Held, Receiver, Result, functions, methods};

/// 40 dB, which lifts the quietest recording to full scale.
const MAX_GAIN: f64 = 100.0;

pub trait Playable: Receiver {
    /// These fail once it is disposed.
    fn clip(&self) -> Result<Clip>;
    fn controls(&self) -> Result<Arc<Controls>>;
}

/// A paused sound starts afresh.
pub fn start(sound: &impl Playable, playing: Playing) -> Result<()> {
    let clip = sound.clip()?;
    let controls = sound.controls()?;
    if controls.is_paused() {
        controls.stop();
    }
    with_mixer(|mixer| mixer.play(&clip, &controls, playing))
}

/// Changes a sound from this moment on.
pub fn control<T: Playable>(sound: Held<T>, change: impl FnOnce(&Controls, Moment)) -> Result<Value> {
    change(&*sound.controls()?, now()?);
    Ok(sound.value())
}

fn stop<T: Playable>(sound: Held<T>) -> Result<Value> {
    sound.controls()?.stop();
    Ok(sound.value())
}

fn pause<T: Playable>(sound: Held<T>) -> Result<Value> {
    control(sound, |controls, now| controls.pause_after(now, 0.0))
}

fn resume<T: Playable>(sound: Held<T>) -> Result<Value> {
    control(sound, |controls, _| controls.resume())
}

/// Paused or not.
fn is_unfinished<T: Playable>(sound: Held<T>) -> Result<bool> {
    let controls = sound.controls()?;
    with_mixer(|mixer| Ok(mixer.has_unfinished(&controls)))
}

fn is_playing<T: Playable>(sound: Held<T>) -> Result<bool> {
    Ok(!sound.controls()?.is_paused() && is_unfinished(sound)?)
}

fn duration<T: Playable>(sound: Held<T>) -> Result<f64> {
    Ok(sound.clip()?.seconds())
}

fn gain<T: Playable>(sound: Held<T>) -> Result<f64> {
    Ok(sound.controls()?.gain())
}

fn set_gain<T: Playable>(sound: Held<T>, gain: f64) -> Result<()> {
    if !(0.0..=MAX_GAIN).contains(&gain) {
        return Err(Error::dxruby(format_args!("the gain must be from 0 to {MAX_GAIN}, not {gain}")));
    }
    sound.controls()?.set_gain(gain);
    Ok(())
}

macro_rules! define_common {
    ($class:expr, $type:ty) => {
        methods!($class,
            "stop"() => stop::<$type>,
            "pause"() => pause::<$type>,
            "resume"() => resume::<$type>,
            "playing?"() => is_playing::<$type>,
            "duration"() => duration::<$type>,
            "gain"() => gain::<$type>,
            "gain="(gain) => set_gain::<$type>,
        )
    };
}

fn fade(sound: Held<Sound>, decibels: f64, seconds: f64) -> Result<Value> {
    control(sound, |controls, now| controls.fade_to(decibels, now, seconds))
}

fn pan(sound: Held<Sound>, decibels: f64, seconds: f64) -> Result<Value> {
    control(sound, |controls, now| controls.pan_to(decibels, now, seconds))
}

fn stop_after(sound: Held<Sound>, seconds: f64) -> Result<Value> {
    control(sound, |controls, now| controls.stop_after(now, seconds))
}

fn pause_after(sound: Held<Sound>, seconds: f64) -> Result<Value> {
    control(sound, |controls, now| controls.pause_after(now, seconds))
}

fn is_fading(sound: Held<Sound>) -> Result<bool> {
    Ok(sound.controls()?.is_fading(now()?))
}

pub fn init(sound: RClass, effect: RClass, playback: RClass) -> Result<()> {
    define_common!(sound, Sound)?;
    define_common!(effect, super::effect::SoundEffect)?;
    functions!(playback,
        "fade"(sound, level, time) => fade,
        "pan"(sound, level, time) => pan,
        "stop_after"(sound, time) => stop_after,
        "pause_after"(sound, time) => pause_after,
        "fading?"(sound) => is_fading,
        "unfinished?"(sound) => is_unfinished::<Sound>,
    )
}
