//! `DXRuby::SoundEffect`.

use std::cell::RefMut;
use std::sync::Arc;

use audio::{Controls, Playing, RATE, Samples, Tone, Waveform};
use magnus::{Class, DataTypeFunctions, RArray, RClass, TypedData, Value};

use super::mixer::with_mixer;
use crate::accounting::admit;
use crate::constants::{WAVE_RECT, WAVE_SAW, WAVE_SIN, WAVE_TRI};
use crate::ruby::files::Path;
use crate::ruby::raw::Array;
use crate::ruby::{Call, Error, FromArg, GvlCell, Receiver, Result, calls, make, methods};

const MAX_MILLISECONDS: i64 = 60 * 60 * 1000;

#[derive(Default, TypedData)]
#[magnus(class = "DXRuby::SoundEffect", free_immediately, size, wb_protected)]
pub struct SoundEffect(GvlCell<Option<(Samples, Arc<Controls>)>>);

impl DataTypeFunctions for SoundEffect {
    fn size(&self) -> usize {
        size_of::<Self>()
            + self.0.measure(|state| state.as_ref().map_or(0, |(samples, _)| size_of_val(samples.values())))
    }
}

impl Receiver for SoundEffect {
    const DESCRIPTION: &str = "a SoundEffect";
}

fn state(effect: &SoundEffect) -> Result<RefMut<'_, (Samples, Arc<Controls>)>> {
    RefMut::filter_map(effect.0.borrow_mut(), Option::as_mut).map_err(|_| Error::disposed("SoundEffect"))
}

fn hold(call: Call, samples: Samples) -> Result<Value> {
    let bytes = size_of_val(samples.values());
    call.receiver::<SoundEffect>()?.0.replace(Some((samples, Controls::new(0.0).into())));
    admit(call.this, bytes)
}

fn initialize(call: Call) -> Result<Value> {
    if let Some(levels) = Array::new(call.args[0]) {
        let values = levels.iter().map(|level| f64::from_arg(level, "each sample").map(Samples::from_level));
        return hold(call, Samples::new(values.collect::<Result<_>>()?));
    }
    let milliseconds = graphics::Error::unless_within(
        "the length in ms",
        call.get::<i32>(0, "the length")?.into(),
        1,
        MAX_MILLISECONDS,
    )?;
    let count = Samples::count_in(milliseconds as u32);
    graphics::Error::unless_room("the sound", count * size_of::<i16>())?;
    hold(call, Samples::new(vec![0; count]))?;
    add_wave(call, 1)
}

/// The waveform and the resolution follow from argument `first` on.
fn add_wave(call: Call, first: usize) -> Result<Value> {
    let mut tone = Tone::new(match call.get_or(first, "the waveform", WAVE_RECT)? {
        WAVE_SIN => Waveform::Sine,
        WAVE_SAW => Waveform::Saw,
        WAVE_TRI => Waveform::Triangle,
        _ => Waveform::Square,
    });
    let resolution = graphics::Error::unless_within(
        "the resolution",
        call.get_or(first + 1, "the resolution", 1000)?.into(),
        1,
        i32::MAX.into(),
    )?;
    let (count, held) = (state(call.receiver()?)?.0.values().len(), (RATE as usize / resolution as usize).max(1));
    for start in (0..count).step_by(held) {
        let reply = Array::from_arg(calls::yield_to_block(call.this)?, "the block's result")?;
        tone.set(
            f64::from_arg(reply.at(0), "the frequency")?,
            f64::from_arg(reply.at(1), "the volume")?,
            FromArg::from_arg(reply.at(2), "the duty")?,
        );
        tone.add_to(
            state(call.receiver()?)?.0.values_mut().get_mut(start..count.min(start + held)).unwrap_or_default(),
        );
    }
    Ok(call.this)
}

/// An effect has one voice, which this restarts.
fn play(call: Call) -> Result<Value> {
    let ((samples, controls), endless) = (state(call.receiver()?)?.clone(), call.get::<bool>(0, "loop")?);
    controls.stop();
    with_mixer(|mixer| {
        mixer.play(&samples.into(), &controls, Playing { repeats: (!endless).then_some(0), ..Playing::default() })
    })?;
    Ok(call.this)
}

fn stop(call: Call) -> Result<Value> {
    state(call.receiver()?)?.1.stop();
    Ok(call.this)
}

fn save(call: Call) -> Result<Value> {
    let (path, file) = (call.get::<Path>(0, "path")?, state(call.receiver()?)?.0.to_wav());
    path.save(&file).map(|()| call.this)
}

fn to_a(call: Call) -> Result<RArray> {
    let samples = state(call.receiver()?)?.0.clone();
    make::array(samples.values().iter().map(|&value| Samples::to_level(value)))
}

fn initialize_copy(call: Call) -> Result<Value> {
    let samples = state(&*SoundEffect::of(call.args[0], "the effect")?)?.0.clone();
    hold(call, samples)
}

pub fn init(class: RClass) -> Result<()> {
    class.define_alloc_func::<SoundEffect>();
    methods!(class,
        "initialize" 1..=3 => initialize,
        "initialize_copy" 1..=1 => initialize_copy,
        "add" 0..=2 => |call| add_wave(call, 0),
        "play" 0..=1 => play,
        "stop" 0..=0 => stop,
        "save" 1..=1 => save,
        "to_a" 0..=0 => to_a,
        "dispose" 0..=0 => |call| stop(call).inspect(|_| call.receiver::<SoundEffect>().into_iter().for_each(|effect| drop(effect.0.take()))),
        "disposed?" 0..=0 => |call| Ok(call.receiver::<SoundEffect>()?.0.borrow().is_none()),
    )
}
