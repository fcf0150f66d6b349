//! `DXRuby::Sound`.

mod effect;
pub mod mixer;
mod playback;

use std::cell::RefMut;
use std::sync::Arc;

use audio::{Clip, Controls, Playing, RATE};
use graphics::Work;
use magnus::{Class, DataTypeFunctions, Module, Object, RModule, RString, Ruby, TypedData, Value};

use crate::accounting::{count_new, make_room};
use crate::ruby::files::{Path, with_bytes};
use crate::ruby::{Error, GvlCell, Held, Receiver, Result, background, functions, make, methods};
use playback::{Playable, control};

const DEFAULT_VOLUME: i32 = 230;
const MAX_PAN: i32 = 10_000;
/// DirectSound's range.
const FREQUENCIES: [i32; 2] = [100, 200_000];

/// Its plays share the clip and the controls, and so outlive it.
#[derive(Default, TypedData)]
#[magnus(class = "DXRuby::Sound", free_immediately, size, wb_protected)]
pub struct Sound(GvlCell<Option<State>>);

#[derive(Clone)]
struct State {
    clip: Clip,
    controls: Arc<Controls>,
    playing: Playing,
    pan: i32,
    frequency: i32,
}

impl DataTypeFunctions for Sound {
    fn size(&self) -> usize {
        size_of::<Self>() + self.0.measure(|state| state.as_ref().map_or(0, |state| state.clip.bytes()))
    }
}

impl Receiver for Sound {
    const DESCRIPTION: &str = "a Sound";
}

impl Playable for Sound {
    fn clip(&self) -> Result<Clip> {
        Ok(self.state()?.clip.clone())
    }

    fn controls(&self) -> Result<Arc<Controls>> {
        Ok(self.state()?.controls.clone())
    }
}

impl Sound {
    fn state(&self) -> Result<RefMut<'_, State>> {
        RefMut::filter_map(self.0.borrow_mut(), Option::as_mut).map_err(|_| Error::disposed("Sound"))
    }
}

fn decibels(volume: i32) -> f64 {
    96.0 * f64::from(volume.clamp(0, 255)) / 255.0 - 96.0
}

fn hold(sound: Held<Sound>, clip: Clip) -> Result<Value> {
    let bytes = clip.bytes();
    let playing = Playing { repeats: (!clip.is_midi()).then_some(0), ..Playing::default() };
    let controls = Controls::new(decibels(DEFAULT_VOLUME)).into();
    sound.0.replace(Some(State { clip, controls, playing, pan: 0, frequency: RATE as i32 }));
    count_new(sound.value(), bytes)
}

fn parse(file: Vec<u8>) -> Result<audio::Result<Clip>> {
    /// Of MIDI, the slowest to read.
    const WORK_PER_BYTE: u64 = 20;
    // Even a short piece may have to load the SoundFont.
    let work = Work::SMALL + Work(file.len() as u64) * WORK_PER_BYTE;
    background::run(work, |_| Clip::load(file))
}

fn initialize(sound: Held<Sound>, path: Path) -> Result<Value> {
    hold(sound, parse(path.read()?)?.or_else(|cause| path.refuse(cause))?)
}

fn initialize_copy(sound: Held<Sound>, original: Held<Sound>) -> Result<Value> {
    let original = original.state()?.clone();
    sound.0.replace(Some(State { controls: original.controls.copy().into(), ..original }));
    Ok(sound.value())
}

/// The content tells the format, whatever the type says.
fn load_from_memory(contents: RString, _type: Option<i32>) -> Result<Value> {
    make_room(contents.len())?;
    let clip = parse(with_bytes(contents, audio::try_copy)?)?;
    let clip = clip.map_err(|cause| Error::dxruby(format_args!("cannot load the sound: {cause}")))?;
    hold(make::object(Sound::default())?, clip)
}

fn play(sound: Held<Sound>) -> Result<Value> {
    let playing = sound.state()?.playing;
    playback::start(&*sound, playing)?;
    Ok(sound.value())
}

fn dispose(sound: Held<Sound>) -> Result<Value> {
    sound.controls()?.stop();
    sound.0.take();
    Ok(sound.value())
}

fn set_volume(sound: Held<Sound>, volume: i32, milliseconds: Option<i32>) -> Result<Value> {
    let seconds = f64::from(milliseconds.unwrap_or(0)) / 1000.0;
    control(sound, |controls, now| controls.fade_to(decibels(volume), now, seconds))
}

fn set_pan(sound: Held<Sound>, pan: i32) -> Result<Value> {
    let pan = pan.clamp(-MAX_PAN, MAX_PAN);
    sound.state()?.pan = pan;
    control(sound, |controls, now| controls.pan_to(f64::from(pan) / 100.0, now, 0.0))
}

fn set_frequency(sound: Held<Sound>, hertz: i32) -> Result<Value> {
    // To DirectSound, 0 means the original.
    let hertz = if hertz == 0 { RATE as i32 } else { hertz.clamp(FREQUENCIES[0], FREQUENCIES[1]) };
    sound.state()?.frequency = hertz;
    control(sound, |controls, _| controls.set_speed(f64::from(hertz) / f64::from(RATE)))
}

fn set_start(sound: Held<Sound>, ticks: i32) -> Result<Value> {
    sound.state()?.playing.start = ticks.max(0) as u32;
    Ok(sound.value())
}

fn set_loop_count(sound: Held<Sound>, repeats: i32) -> Result<Value> {
    sound.state()?.playing.repeats = repeats.try_into().ok();
    Ok(sound.value())
}

fn set_loop_point(sound: Held<Sound>, index: usize, ticks: i32) -> Result<Value> {
    if !sound.clip()?.is_midi() {
        return Err(Error::dxruby("only MIDI has loop points"));
    }
    sound.state()?.playing.loop_points[index] = ticks.max(0) as u32;
    Ok(sound.value())
}

pub fn init(ruby: &Ruby, dxruby: RModule) -> Result<()> {
    let class = dxruby.define_class("Sound", ruby.class_object())?;
    class.define_alloc_func::<Sound>();
    functions!(class.singleton_class()?, "load_from_memory"(contents, [kind]) => load_from_memory)?;
    methods!(class,
        "initialize"(path) => initialize,
        "initialize_copy"(original) => initialize_copy,
        "dispose"() => dispose,
        "disposed?"() => |sound: Held<Sound>| Ok(sound.0.borrow().is_none()),
        "play"() => play,
        "set_volume"(volume, [milliseconds]) => set_volume,
        "pan"() => |sound: Held<Sound>| Ok(sound.state()?.pan),
        "pan="(pan) => set_pan,
        "frequency"() => |sound: Held<Sound>| Ok(sound.state()?.frequency),
        "frequency="(frequency) => set_frequency,
        "start="(start) => set_start,
        "loop_count="(loop_count) => set_loop_count,
        "loop_start="(loop_start) => |sound, ticks| set_loop_point(sound, 0, ticks),
        "loop_end="(loop_end) => |sound, ticks| set_loop_point(sound, 1, ticks),
    )?;
    let effect_class = dxruby.define_class("SoundEffect", ruby.class_object())?;
    effect::init(effect_class)?;
    playback::init(class, effect_class, ruby.define_module("DXRubyRS")?.define_module("Playback")?.singleton_class()?)
}
