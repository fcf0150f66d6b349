//! Standard MIDI files, played through a SoundFont.

mod bank;
mod file;
mod parts;
mod sequencer;
mod sound_font;

use std::sync::Arc;

use memory::{Category, Counted};
pub use sound_font::choose_sound_font;

use crate::Result;
use crate::bytes::try_push;
use crate::clip::Playing;
use file::{Action, Event};
use sequencer::Sequencer;

const DEFAULT_QUARTER_SECONDS: f64 = 0.5;

/// The tracks of a file, merged. Times are in DirectMusic's ticks.
pub struct Score {
    events: Counted<Vec<Event>>,
    tempos: Vec<Tempo>,
    length: f64,
    font: Arc<rustysynth::SoundFont>,
}

/// The tempo from one tick on, and the time that it takes to get there.
#[derive(Clone, Copy)]
struct Tempo {
    tick: f64,
    seconds: f64,
    quarter_seconds: f64,
}

impl Tempo {
    fn seconds_at(self, tick: f64) -> f64 {
        self.seconds + (tick - self.tick) / Playing::TICKS_PER_QUARTER * self.quarter_seconds
    }
}

impl Score {
    pub fn parse(file: &[u8]) -> Result<Self> {
        let (events, length) = file::read(file)?;
        let mut tempos = vec![Tempo { tick: 0.0, seconds: 0.0, quarter_seconds: DEFAULT_QUARTER_SECONDS }];
        for event in &events {
            if let Action::Tempo(quarter_seconds) = event.action {
                let seconds = tempos[tempos.len() - 1].seconds_at(event.at);
                try_push(&mut tempos, Tempo { tick: event.at, seconds, quarter_seconds })?;
            }
        }
        let bytes = size_of_val(&events[..]) + size_of_val(&tempos[..]);
        Ok(Self { events: Counted::new(Category::Audio, bytes, events), tempos, length, font: sound_font::shared()? })
    }

    pub fn bytes(&self) -> usize {
        self.events.counted_bytes()
    }

    pub fn seconds(&self) -> f64 {
        self.seconds_at(self.length)
    }

    /// Up to the last note, without its echo.
    pub fn playing_seconds(&self, playing: Playing) -> f64 {
        let between = |from: f64, to: f64| (self.seconds_at(to) - self.seconds_at(from)).max(0.0);
        let start = f64::from(playing.start);
        let [loop_start, loop_end] = self.looped_ticks(playing);
        if playing.repeats == Some(0) {
            return between(start, self.length);
        }
        // The last repeat runs on to the end of the piece.
        let before_last = Playing { repeats: playing.repeats.map(|repeats| repeats - 1), ..playing };
        between(start, loop_end)
            + before_last.repeated(between(loop_start, loop_end))
            + between(loop_start, self.length)
    }

    pub fn stream(score: &Arc<Self>, playing: Playing) -> Result<Sequencer> {
        Sequencer::new(score.clone(), playing)
    }

    fn seconds_at(&self, tick: f64) -> f64 {
        let later = self.tempos.partition_point(|tempo| tempo.tick <= tick);
        self.tempos[later - 1].seconds_at(tick)
    }

    /// Where a repeat starts and ends.
    fn looped_ticks(&self, playing: Playing) -> [f64; 2] {
        match playing.loop_points.map(f64::from) {
            [start, end] if start < end => [start, end],
            [start, 0.0] => [start, self.length],
            _ => [0.0, self.length],
        }
    }
}
