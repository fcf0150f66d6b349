//! Steps through a score. rustysynth's own sequencer has no start, loop points or repeat count.

use std::sync::Arc;

use kira::Frame;
use rustysynth::{Synthesizer, SynthesizerSettings};

use super::{Action, Score};
use crate::clip::{Playing, Stream};
use crate::{Error, RATE, Result};

const BLOCK: usize = 64;
const DEFAULT_QUARTER_SECONDS: f64 = 0.5;
/// For the last notes and their echo to die away.
const TAIL_FRAMES: usize = 2 * RATE as usize;

pub struct Sequencer {
    score: Arc<Score>,
    synthesizer: Synthesizer,
    playing: Playing,
    tick: f64,
    next_event: usize,
    quarter_seconds: f64,
    /// Frames to render before `tick` is reached.
    due: f64,
    since_loop: usize,
    ended: bool,
}

impl Sequencer {
    pub fn new(score: Arc<Score>, playing: Playing) -> Result<Self> {
        let synthesizer =
            Synthesizer::new(&score.font, &SynthesizerSettings::new(RATE as i32)).map_err(Error::damaged)?;
        let mut sequencer = Self {
            score,
            synthesizer,
            playing,
            tick: 0.0,
            next_event: 0,
            quarter_seconds: 0.0,
            due: 0.0,
            since_loop: BLOCK,
            ended: false,
        };
        sequencer.jump_to(playing.start.into());
        Ok(sequencer)
    }

    /// Applies all that comes before except the notes, so that instruments and tempo are right.
    fn jump_to(&mut self, tick: f64) {
        self.synthesizer.note_off_all(false);
        self.synthesizer.reset_all_controllers();
        (self.tick, self.next_event, self.quarter_seconds) = (tick, 0, DEFAULT_QUARTER_SECONDS);
        self.apply_while(|at| at < tick, false);
    }

    fn apply_while(&mut self, is_due: impl Fn(f64) -> bool, with_notes: bool) {
        while let Some(&(_, action)) = self.score.events.get(self.next_event).filter(|event| is_due(event.0)) {
            self.next_event += 1;
            match action {
                Action::Tempo(seconds) => self.quarter_seconds = seconds,
                Action::Message([_, 0x90, ..]) if !with_notes => {}
                Action::Message(bytes) => {
                    let [channel, command, first, second] = bytes.map(i32::from);
                    self.synthesizer.process_midi_message(channel, command, first, second);
                }
            }
        }
    }

    /// Does what happens at `tick`, and moves on to the next time that anything does.
    fn step(&mut self) {
        let [start, end] = self.playing.loop_points.map(f64::from);
        let (start, end) =
            if start < end { (start, end) } else { (if end == 0.0 { start } else { 0.0 }, self.score.length) };
        let end = if self.playing.repeats == Some(0) { self.score.length } else { end };
        if self.tick >= end {
            // A loop that takes no time would never give way.
            if std::mem::take(&mut self.since_loop) >= BLOCK && self.playing.take_repeat() {
                return self.jump_to(start);
            }
            self.synthesizer.note_off_all(false);
            (self.ended, self.due) = (true, TAIL_FRAMES as f64);
            return;
        }
        let now = self.tick;
        self.apply_while(|at| at <= now, true);
        self.tick = self.score.events.get(self.next_event).map_or(end, |event| event.0.min(end));
        self.due += (self.tick - now) / Playing::TICKS_PER_QUARTER * self.quarter_seconds * f64::from(RATE);
    }
}

impl Stream for Sequencer {
    fn rate(&self) -> u32 {
        RATE
    }

    fn read(&mut self, frames: &mut Vec<Frame>) {
        while self.due < 1.0 && !self.ended {
            self.step();
        }
        let (count, mut left, mut right) = ((self.due as usize).min(BLOCK), [0.0; BLOCK], [0.0; BLOCK]);
        self.synthesizer.render(&mut left[..count], &mut right[..count]);
        (self.due, self.since_loop) = (self.due - count as f64, self.since_loop + count);
        frames.extend(left.into_iter().zip(right).take(count).map(|(left, right)| Frame::new(left, right)));
    }
}
