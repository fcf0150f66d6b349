//! `DXRuby::SoundEffect`.

use std::cell::RefMut;
use std::sync::Arc;

use audio::{Clip, Controls, Playing, RATE, Samples, Tone, Waveform};
use graphics::Work;
use magnus::{Class, DataTypeFunctions, RArray, RClass, TypedData, Value};

use super::playback::{self, Playable};
use crate::accounting::{count_new, make_room};
use crate::constants::{WAVE_RECT, WAVE_SAW, WAVE_SIN, WAVE_TRI};
use crate::ruby::files::Path;
use crate::ruby::raw::Array;
use crate::ruby::{Error, FromArg, GvlCell, Held, Receiver, Result, background, calls, make, methods};

const MAX_MILLISECONDS: i64 = 60 * 60 * 1000;
/// How often the block is called for each second.
const DEFAULT_RESOLUTION: i32 = 1000;
const SAVING_WORK_PER_BYTE: u64 = 6;

#[derive(Default, TypedData)]
#[magnus(class = "DXRuby::SoundEffect", free_immediately, size, wb_protected)]
pub struct SoundEffect(GvlCell<Option<State>>);

struct State {
    samples: Samples,
    controls: Arc<Controls>,
}

impl DataTypeFunctions for SoundEffect {
    fn size(&self) -> usize {
        size_of::<Self>() + self.0.measure(|state| state.as_ref().map_or(0, |state| state.samples.bytes()))
    }
}

impl Receiver for SoundEffect {
    const DESCRIPTION: &str = "a SoundEffect";
}

impl Playable for SoundEffect {
    fn clip(&self) -> Result<Clip> {
        Ok(self.samples()?.into())
    }

    fn controls(&self) -> Result<Arc<Controls>> {
        Ok(self.state()?.controls.clone())
    }
}

impl SoundEffect {
    fn state(&self) -> Result<RefMut<'_, State>> {
        RefMut::filter_map(self.0.borrow_mut(), Option::as_mut).map_err(|_| Error::disposed("SoundEffect"))
    }

    fn samples(&self) -> Result<Samples> {
        Ok(self.state()?.samples.clone())
    }
}

fn hold(effect: &Held<SoundEffect>, samples: Samples, controls: Controls) -> Result<Value> {
    let bytes = samples.bytes();
    effect.0.replace(Some(State { samples, controls: controls.into() }));
    count_new(effect.value(), bytes)
}

fn silence(count: usize) -> Result<Samples> {
    make_room(count * size_of::<i16>())?;
    Ok(Samples::silence(count)?)
}

/// Converting may run Ruby code, so the effect owns the samples from the start.
fn start_with_levels(effect: Held<SoundEffect>, levels: Array) -> Result<Value> {
    const BATCH: usize = 256;
    let count = levels.len();
    hold(&effect, silence(count)?, Controls::new(0.0))?;
    for start in (0..count).step_by(BATCH) {
        let mut batch = [0; BATCH];
        for (sample, level) in batch.iter_mut().zip((start..count).map_while(|index| levels.get(index))) {
            *sample = Samples::from_level(f64::from_arg(level, "each sample")?);
        }
        let mut state = effect.state()?;
        state.samples.values_mut()?.iter_mut().skip(start).zip(batch).for_each(|(to, from)| *to = from);
    }
    Ok(effect.value())
}

fn initialize(effect: Held<SoundEffect>, length: Value, wave: Option<i32>, resolution: Option<i32>) -> Result<Value> {
    if let Some(levels) = Array::new(length) {
        return start_with_levels(effect, levels);
    }
    let milliseconds = i32::from_arg(length, "the length")?;
    graphics::Error::unless_within("the length in ms", milliseconds.into(), 1, MAX_MILLISECONDS)?;
    hold(&effect, silence(Samples::count_in(milliseconds as u32))?, Controls::new(0.0))?;
    add(effect, wave, resolution)
}

fn initialize_copy(effect: Held<SoundEffect>, original: Held<SoundEffect>) -> Result<Value> {
    hold(&effect, original.samples()?, original.controls()?.copy())
}

fn add(effect: Held<SoundEffect>, wave: Option<i32>, resolution: Option<i32>) -> Result<Value> {
    let mut tone = Tone::new(match wave.unwrap_or(WAVE_RECT) {
        WAVE_SIN => Waveform::Sine,
        WAVE_SAW => Waveform::Saw,
        WAVE_TRI => Waveform::Triangle,
        _ => Waveform::Square,
    });
    let resolution = resolution.unwrap_or(DEFAULT_RESOLUTION);
    graphics::Error::unless_within("the resolution", resolution.into(), 1, i32::MAX.into())?;
    let samples_per_call = (RATE as usize / resolution as usize).max(1);
    let count = effect.samples()?.values().len();
    let copied_bytes = effect.state()?.samples.shared_bytes();
    make_room(copied_bytes)?;
    for start in (0..count).step_by(samples_per_call) {
        let reply = Array::from_arg(calls::yield_to_block(effect.value())?, "the block's result")?;
        tone.set(
            f64::from_arg(reply.at(0), "the frequency")?,
            f64::from_arg(reply.at(1), "the volume")?,
            FromArg::from_arg(reply.at(2), "the duty")?,
        );
        let part = start..count.min(start + samples_per_call);
        // The block may have given the effect fewer samples.
        tone.add_to(effect.state()?.samples.values_mut()?.get_mut(part).unwrap_or_default());
    }
    Ok(effect.value())
}

/// An effect has one voice, which this restarts.
fn play(effect: Held<SoundEffect>, endless: bool) -> Result<Value> {
    effect.controls()?.stop();
    playback::start(&*effect, Playing { repeats: (!endless).then_some(0), ..Playing::default() })?;
    Ok(effect.value())
}

fn save(effect: Held<SoundEffect>, path: Path) -> Result<Value> {
    let samples = effect.samples()?;
    let work = Work(samples.bytes() as u64) * SAVING_WORK_PER_BYTE;
    let file = background::run(work, move |_| samples.to_wav())??;
    path.save(&file)?;
    Ok(effect.value())
}

fn to_a(effect: Held<SoundEffect>) -> Result<RArray> {
    let samples = effect.samples()?;
    graphics::Error::unless_room("the Array of samples", samples.values().len() * size_of::<Value>())?;
    make::array(samples.values().iter().map(|&value| Samples::to_level(value)))
}

fn dispose(effect: Held<SoundEffect>) -> Result<Value> {
    effect.controls()?.stop();
    effect.0.take();
    Ok(effect.value())
}

pub fn init(class: RClass) -> Result<()> {
    class.define_alloc_func::<SoundEffect>();
    methods!(class,
        "initialize"(length, [wave, resolution]) => initialize,
        "initialize_copy"(original) => initialize_copy,
        "add"([wave, resolution]) => add,
        "play"([repeat]) => play,
        "save"(path) => save,
        "to_a"() => to_a,
        "dispose"() => dispose,
        "disposed?"() => |effect: Held<SoundEffect>| Ok(effect.0.borrow().is_none()),
    )
}
