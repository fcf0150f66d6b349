//! What a program can change about a sound while it plays. It is all atomic, so the mixer never waits.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use kira::Frame;

/// Less than this many seconds is left by rounding, and is less than a sample.
pub(crate) const NO_TIME: f64 = 1e-6;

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

/// A time in seconds, by two clocks that agree only roughly.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    /// What has been mixed. This decides what is heard.
    pub(crate) mixed: f64,
    /// The `Timeline`'s. This decides what the game is told.
    pub(crate) game: f64,
}

/// A `Moment` at which something is due.
pub(crate) struct Deadline {
    mixed: Number,
    game: Number,
}

impl Deadline {
    fn at(time: f64) -> Self {
        Self { mixed: Number::new(time), game: Number::new(time) }
    }

    fn set(&self, now: Moment, delay: f64) {
        self.mixed.set(now.mixed + delay);
        self.game.set(now.game + delay);
    }

    fn cancel(&self) {
        self.mixed.set(f64::INFINITY);
        self.game.set(f64::INFINITY);
    }

    pub fn mixed(&self) -> f64 {
        self.mixed.get()
    }

    pub fn game(&self) -> f64 {
        self.game.get()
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

/// Shared by every play of one sound.
pub struct Controls {
    decibels: Ramp,
    fade_ends_at: Deadline,
    /// Multiplies the amplitude.
    gain: Number,
    /// Decibels taken off the left if positive, and off the right if negative.
    pan: Ramp,
    pub(crate) speed: Number,
    /// A play ends once this has moved on from what it started under.
    pub(crate) generation: AtomicU64,
    pub(crate) stop_at: Deadline,
    pub(crate) pause_at: Deadline,
}

impl Controls {
    pub fn new(decibels: f64) -> Self {
        Self {
            decibels: Ramp { to: Number::new(decibels), ..Ramp::default() },
            fade_ends_at: Deadline::at(0.0),
            gain: Number::new(1.0),
            pan: Ramp::default(),
            speed: Number::new(1.0),
            generation: AtomicU64::new(0),
            stop_at: Deadline::at(f64::INFINITY),
            pause_at: Deadline::at(f64::INFINITY),
        }
    }

    /// The same settings, for another sound.
    pub fn copy(&self) -> Self {
        Self {
            gain: Number::new(self.gain()),
            pan: Ramp { to: Number::new(self.pan.to.get()), ..Ramp::default() },
            speed: Number::new(self.speed.get()),
            ..Self::new(self.decibels.to.get())
        }
    }

    pub fn fade_to(&self, decibels: f64, now: Moment, seconds: f64) {
        let is_there_already = !self.is_fading(now) && decibels == self.decibels.to.get();
        self.fade_ends_at.set(now, if is_there_already { 0.0 } else { seconds });
        self.decibels.head_for(decibels, now.mixed, seconds);
    }

    pub fn is_fading(&self, now: Moment) -> bool {
        now.game + NO_TIME < self.fade_ends_at.game()
    }

    pub fn gain(&self) -> f64 {
        self.gain.get()
    }

    pub fn set_gain(&self, gain: f64) {
        self.gain.set(gain);
    }

    pub fn pan_to(&self, decibels: f64, now: Moment, seconds: f64) {
        self.pan.head_for(decibels, now.mixed, seconds);
    }

    pub fn set_speed(&self, ratio: f64) {
        self.speed.set(ratio);
    }

    /// Ends every play, paused or not.
    pub fn stop(&self) {
        self.generation.fetch_add(1, Relaxed);
        self.resume();
    }

    pub fn stop_after(&self, now: Moment, seconds: f64) {
        self.stop_at.set(now, seconds);
    }

    pub fn pause_after(&self, now: Moment, seconds: f64) {
        self.pause_at.set(now, seconds);
    }

    /// Now, or at the end of a fade.
    pub fn is_paused(&self) -> bool {
        self.pause_at.game().is_finite()
    }

    /// Also calls off a stop or a pause that is still to come.
    pub fn resume(&self) {
        self.stop_at.cancel();
        self.pause_at.cancel();
    }

    /// Of each side, at a time of the mix.
    pub(crate) fn amplitudes(&self, time: f64) -> Frame {
        // kira's own conversion cuts to silence at -60 dB, and DXRuby's scale runs to -96.
        let amplitude = |decibels: f32| 10_f32.powf(decibels / 20.0);
        let (decibels, pan) = (self.decibels.at(time) as f32, self.pan.at(time) as f32);
        Frame::new(amplitude(decibels - pan.max(0.0)), amplitude(decibels + pan.min(0.0))) * self.gain() as f32
    }
}
