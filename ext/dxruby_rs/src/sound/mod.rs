//! `DXRuby::Sound`.

mod effect;
pub mod mixer;

use std::cell::RefMut;
use std::sync::Arc;

use audio::{Clip, Controls, Playing, RATE};
use magnus::{Class, DataTypeFunctions, Module, Object, RModule, Ruby, TypedData, Value};

use crate::accounting::admit;
use crate::ruby::files::{Path, with_bytes};
use crate::ruby::{Call, Error, GvlCell, Receiver, Result, make, methods, without_gvl};
use mixer::{now, with_mixer};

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

fn decibels(volume: f64) -> f64 {
    96.0 * volume.clamp(0.0, 255.0) / 255.0 - 96.0
}

impl Sound {
    fn hold(sound: Value, clip: Clip) -> Result<Value> {
        let (bytes, playing) =
            (clip.bytes(), Playing { repeats: (!clip.is_midi()).then_some(0), ..Playing::default() });
        let controls = Controls::new(decibels(DEFAULT_VOLUME.into())).into();
        Self::of(sound, "the sound")?.0.replace(Some(State {
            clip,
            controls,
            playing,
            pan: 0,
            frequency: RATE as i32,
        }));
        admit(sound, bytes)
    }
}

fn state(sound: &Sound) -> Result<RefMut<'_, State>> {
    RefMut::filter_map(sound.0.borrow_mut(), Option::as_mut).map_err(|_| Error::disposed("Sound"))
}

fn controls(sound: Value) -> Result<Arc<Controls>> {
    Ok(state(&*Sound::of(sound, "the sound")?)?.controls.clone())
}

fn initialize(call: Call) -> Result<Value> {
    let path = call.get::<Path>(0, "path")?;
    let file = path.read()?;
    let clip = without_gvl(|| Clip::load(file))?;
    Sound::hold(call.this, clip.or_else(|cause| path.refuse(cause))?)
}

fn initialize_copy(call: Call) -> Result<Value> {
    let original = state(&*Sound::of(call.args[0], "the sound")?)?.clone();
    call.receiver::<Sound>()?.0.replace(Some(State { controls: original.controls.copy().into(), ..original }));
    Ok(call.this)
}

/// The content tells the format, whatever the type says.
fn load_from_memory(call: Call) -> Result<Value> {
    call.get::<Option<i32>>(1, "type")?;
    let file = with_bytes(call.get(0, "the file's contents")?, <[u8]>::to_vec);
    let clip = without_gvl(|| Clip::load(file))?
        .map_err(|cause| Error::dxruby(format_args!("cannot load the sound: {cause}")))?;
    Sound::hold(make::object(Sound::default())?.value(), clip)
}

fn play(call: Call) -> Result<Value> {
    let State { clip, controls, playing, .. } = state(call.receiver()?)?.clone();
    with_mixer(|mixer| mixer.play(&clip, &controls, playing)).map(|()| call.this)
}

fn dispose(call: Call) -> Result<Value> {
    controls(call.this)?.stop();
    call.receiver::<Sound>()?.0.take();
    Ok(call.this)
}

fn set_volume(call: Call) -> Result<Value> {
    let (volume, milliseconds) = (call.get::<i32>(0, "volume")?, call.get_or(1, "the time", 0)?);
    controls(call.this)?.fade_to(decibels(volume.into()), now()?, f64::from(milliseconds) / 1000.0);
    Ok(call.this)
}

fn assign(call: Call, name: &str, apply: impl FnOnce(&mut State, i32)) -> Result<Value> {
    let number = call.get(0, name)?;
    apply(&mut *state(call.receiver()?)?, number);
    Ok(call.this)
}

fn set_pan(call: Call) -> Result<Value> {
    let now = now()?;
    assign(call, "pan", |state, pan| {
        state.pan = pan.clamp(-MAX_PAN, MAX_PAN);
        state.controls.pan_to(f64::from(state.pan) / 100.0, now, 0.0);
    })
}

fn set_frequency(state: &mut State, hertz: i32) {
    // To DirectSound, 0 means the original.
    state.frequency = if hertz == 0 { RATE as i32 } else { hertz.clamp(FREQUENCIES[0], FREQUENCIES[1]) };
    state.controls.set_speed(f64::from(state.frequency) / f64::from(RATE));
}

fn set_loop_point(call: Call, index: usize) -> Result<Value> {
    if !state(call.receiver()?)?.clip.is_midi() {
        return Err(Error::dxruby("only MIDI has loop points"));
    }
    assign(call, "a loop point", |state, ticks| state.playing.loop_points[index] = ticks.max(0) as u32)
}

/// What Ayame can do and `Sound` cannot. Each takes the sound first, and times in seconds.
fn define_playback(owner: magnus::RClass) -> Result<()> {
    fn glide(call: Call, apply: fn(&Controls, f64, f64, f64)) -> Result<()> {
        let [decibels, seconds] = call.pair(1, ["the level", "the time"])?;
        apply(&*controls(call.args[0])?, decibels, now()?, seconds);
        Ok(())
    }
    fn schedule(call: Call) -> Result<()> {
        let (delays, now) = (call.pair::<Option<f64>>(1, ["the time"; 2])?, now()?);
        let [stop_at, pause_at] = delays.map(|delay| now + delay.unwrap_or(f64::INFINITY));
        controls(call.args[0]).map(|controls| controls.schedule(stop_at, pause_at))
    }
    methods!(owner,
        "fade" 3..=3 => |call| glide(call, Controls::fade_to),
        "pan" 3..=3 => |call| glide(call, Controls::pan_to),
        "schedule" 3..=3 => schedule,
        "fading?" 1..=1 => |call| Ok(controls(call.args[0])?.is_fading(now()?)),
        "playing?" 1..=1 => |call| controls(call.args[0]).and_then(|controls| with_mixer(|mixer| Ok(mixer.is_playing(&controls)))),
    )
}

pub fn init(ruby: &Ruby, dxruby: RModule) -> Result<()> {
    let class = dxruby.define_class("Sound", ruby.class_object())?;
    class.define_alloc_func::<Sound>();
    methods!(class.singleton_class()?, "load_from_memory" 1..=2 => load_from_memory)?;
    methods!(class,
        "initialize" 1..=1 => initialize,
        "initialize_copy" 1..=1 => initialize_copy,
        "dispose" 0..=0 => dispose,
        "disposed?" 0..=0 => |call| Ok(call.receiver::<Sound>()?.0.borrow().is_none()),
        "play" 0..=0 => play,
        "stop" 0..=0 => |call| controls(call.this).map(|controls| controls.stop()).map(|()| call.this),
        "set_volume" 1..=2 => set_volume,
        "pan" 0..=0 => |call| Ok(state(call.receiver()?)?.pan),
        "pan=" 1..=1 => set_pan,
        "frequency" 0..=0 => |call| Ok(state(call.receiver()?)?.frequency),
        "frequency=" 1..=1 => |call| assign(call, "frequency", set_frequency),
        "start=" 1..=1 => |call| assign(call, "start", |state, ticks| state.playing.start = ticks.max(0) as u32),
        "loop_count=" 1..=1 => |call| assign(call, "loop_count", |state, count| state.playing.repeats = count.try_into().ok()),
        "loop_start=" 1..=1 => |call| set_loop_point(call, 0),
        "loop_end=" 1..=1 => |call| set_loop_point(call, 1),
    )?;
    define_playback(ruby.define_module("DXRubyRS")?.define_module("Playback")?.singleton_class()?)?;
    effect::init(dxruby.define_class("SoundEffect", ruby.class_object())?)?;
    Ok(())
}
