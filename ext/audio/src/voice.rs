//! One play of a clip, as a kira sound. kira's own have no repeat count, and another law for panning.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use kira::info::Info;
use kira::sound::{Sound, SoundData};
use kira::{Frame, interpolate_frame};

use crate::clip::Stream;
use crate::controls::{Controls, Number};
use crate::read_ahead::BLOCK_FRAMES;

/// What the mixer keeps of a voice.
pub struct Ticket {
    pub controls: Arc<Controls>,
    generation: u64,
    pub ended: AtomicBool,
}

impl Ticket {
    pub fn is_stopped(&self) -> bool {
        self.controls.generation.load(Relaxed) != self.generation
    }
}

pub struct Voice {
    ticket: Arc<Ticket>,
    stream: Box<dyn Stream>,
    clock: Arc<Number>,
    now: f64,
    /// From the frame before the one being played.
    frames: Vec<Frame>,
    position: f64,
    /// How far `position` moves for each frame of the mix.
    step: f64,
    /// Whether `frames` ends with the silence after the stream.
    draining: bool,
    /// Where the last block left it; `None` until one has sounded.
    gain: Option<Frame>,
}

impl Voice {
    pub fn new(stream: Box<dyn Stream>, controls: Arc<Controls>, clock: Arc<Number>) -> Self {
        let ticket = Ticket { generation: controls.generation.load(Relaxed), controls, ended: false.into() }.into();
        // With room for a block after the frames that are still needed, so that the sound card's thread allocates nothing.
        let mut frames = Vec::with_capacity(BLOCK_FRAMES + 8);
        frames.push(Frame::ZERO);
        Self { ticket, stream, clock, now: 0.0, frames, position: 0.0, step: 0.0, draining: false, gain: None }
    }

    /// False at the end.
    fn refill(&mut self) -> bool {
        let used = (self.position as usize).min(self.frames.len());
        self.frames.drain(..used);
        self.position -= used as f64;
        let before = self.frames.len();
        let earlier_rate = self.stream.rate();
        if self.draining || catch_unwind(AssertUnwindSafe(|| self.stream.read(&mut self.frames))).is_err() {
            return false;
        }
        self.step *= f64::from(self.stream.rate()) / f64::from(earlier_rate);
        if self.frames.len() == before {
            self.frames.extend([Frame::ZERO; 2]);
            self.draining = true;
        }
        true
    }

    #[inline]
    fn next_frame(&mut self) -> Option<Frame> {
        loop {
            let index = self.position as i32;
            if let Some(&[previous, current, next, later]) =
                self.frames.get(index as usize..).and_then(<[Frame]>::first_chunk)
            {
                let fraction = (self.position - f64::from(index)) as f32;
                self.position += self.step;
                return Some(interpolate_frame(previous, current, next, later, fraction));
            }
            self.refill().then_some(())?;
        }
    }
}

impl Sound for Voice {
    fn on_start_processing(&mut self) {
        self.now = self.clock.get();
    }

    /// The gain glides over each block, so that no change clicks.
    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info) {
        let controls = &self.ticket.controls;
        let start = self.now;
        self.now += dt * out.len() as f64;
        let stopping = self.finished() || self.ticket.is_stopped() || start >= controls.stop_at.mixed();
        let silent = stopping || start >= controls.pause_at.mixed();
        let gain_at = |time| if silent { Frame::ZERO } else { controls.amplitudes(time) };
        let target = gain_at(self.now);
        let mut gain = self.gain.replace(target).unwrap_or_else(|| gain_at(start));
        let glide = (target - gain) / out.len() as f32;
        // Rounded, so that a sound at the mixer's own rate keeps its samples exactly.
        self.step = (f64::from(self.stream.rate()) * dt * 1e9).round() / 1e9 * controls.speed.get();
        out.fill(Frame::ZERO);
        let ran_out = (!silent || gain != Frame::ZERO)
            && !out.iter_mut().all(|slot| {
                gain += glide;
                self.next_frame()
                    .map(|frame| *slot = Frame::new(frame.left * gain.left, frame.right * gain.right))
                    .is_some()
            });
        if stopping || ran_out {
            self.ticket.ended.store(true, Relaxed);
        }
    }

    fn finished(&self) -> bool {
        self.ticket.ended.load(Relaxed)
    }
}

impl SoundData for Voice {
    type Error = ();
    type Handle = Arc<Ticket>;

    fn into_sound(self) -> Result<(Box<dyn Sound>, Arc<Ticket>), ()> {
        let ticket = self.ticket.clone();
        Ok((Box::new(self), ticket))
    }
}
