//! What a program can change about a sound while it plays. It is all atomic, so the mixer never waits.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use kira::Frame;

#[derive(Default)]
pub(crate) struct Number(AtomicU64);

impl Number {
    fn new(number: f64) -> Self {
        Self(number.to_bits().into())
    }

    pub fn get(&self) -> f64 {
        f64::from_bits(self.0.load(Relaxed))
    }

    pub fn set(&self, number: f64) {
        self.0.store(number.to_bits(), Relaxed);
    }
}

/// A straight line over the mixer's time.
#[derive(Default)]
struct Ramp {
    from: Number,
    to: Number,
    start: Number,
    seconds: Number,
}

impl Ramp {
    fn at(&self, time: f64) -> f64 {
        let (elapsed, seconds) = ((time - self.start.get()).max(0.0), self.seconds.get());
        if elapsed >= seconds {
            self.to.get()
        } else {
            self.from.get() + (self.to.get() - self.from.get()) * elapsed / seconds
        }
    }

    fn head_for(&self, target: f64, now: f64, seconds: f64) {
        self.from.set(self.at(now));
        self.start.set(now);
        self.seconds.set(seconds);
        self.to.set(target);
    }
}

/// Shared by every play of one sound. Times are the mixer's, in seconds.
pub struct Controls {
    decibels: Ramp,
    /// Decibels taken off the left if positive, and off the right if negative.
    pan: Ramp,
    pub(crate) speed: Number,
    /// A play ends once this has moved on from what it started under.
    pub(crate) generation: AtomicU64,
    pub(crate) stop_at: Number,
    pub(crate) pause_at: Number,
}

impl Controls {
    pub fn new(decibels: f64) -> Self {
        Self {
            decibels: Ramp { to: Number::new(decibels), ..Ramp::default() },
            pan: Ramp::default(),
            speed: Number::new(1.0),
            generation: AtomicU64::new(0),
            stop_at: Number::new(f64::INFINITY),
            pause_at: Number::new(f64::INFINITY),
        }
    }

    /// The same settings, for another sound.
    pub fn copy(&self) -> Self {
        let pan = Ramp { to: Number::new(self.pan.to.get()), ..Ramp::default() };
        Self { pan, speed: Number::new(self.speed.get()), ..Self::new(self.decibels.to.get()) }
    }

    pub fn fade_to(&self, decibels: f64, now: f64, seconds: f64) {
        self.decibels.head_for(decibels, now, seconds);
    }

    pub fn is_fading(&self, now: f64) -> bool {
        self.decibels.at(now) != self.decibels.to.get()
    }

    pub fn pan_to(&self, decibels: f64, now: f64, seconds: f64) {
        self.pan.head_for(decibels, now, seconds);
    }

    pub fn set_speed(&self, ratio: f64) {
        self.speed.set(ratio);
    }

    pub fn stop(&self) {
        self.generation.fetch_add(1, Relaxed);
    }

    /// `f64::INFINITY` is never.
    pub fn schedule(&self, stop_at: f64, pause_at: f64) {
        self.stop_at.set(stop_at);
        self.pause_at.set(pause_at);
    }

    pub(crate) fn gain(&self, time: f64) -> Frame {
        // kira's own conversion cuts to silence at -60 dB, and DXRuby's scale runs to -96.
        let amplitude = |decibels: f32| 10_f32.powf(decibels / 20.0);
        let (decibels, pan) = (self.decibels.at(time) as f32, self.pan.at(time) as f32);
        Frame::new(amplitude(decibels - pan.max(0.0)), amplitude(decibels + pan.min(0.0)))
    }
}
