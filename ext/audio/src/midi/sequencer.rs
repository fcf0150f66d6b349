//! Steps through a score. rustysynth's own sequencer has no start, loop points or repeat count.

use std::sync::Arc;

use kira::Frame;
use rustysynth::{Synthesizer, SynthesizerSettings};

use super::parts::Parts;
use super::{Action, DEFAULT_QUARTER_SECONDS, Score};
use crate::clip::{Playing, Stream};
use crate::read_ahead::BLOCK_FRAMES;
use crate::{Error, RATE, Result};

/// A loop shorter than this many frames ends the piece.
const SHORTEST_LOOP: usize = 64;
const NOTE_ON: u8 = 0x90;
const CONTROL: u8 = 0xb0;
const BANK_SELECT: u8 = 0;
/// For the last notes and their echo to die away.
const TAIL_FRAMES: usize = 2 * RATE as usize;

pub struct Sequencer {
    score: Arc<Score>,
    synthesizer: Synthesizer,
    parts: Parts,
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
            parts: Parts::default(),
            playing,
            tick: 0.0,
            next_event: 0,
            quarter_seconds: 0.0,
            due: 0.0,
            since_loop: SHORTEST_LOOP,
            ended: false,
        };
        sequencer.jump_to(playing.start.into());
        Ok(sequencer)
    }

    /// Applies all that comes before except the notes, so that instruments and tempo are right.
    fn jump_to(&mut self, tick: f64) {
        self.synthesizer.note_off_all(false);
        self.synthesizer.reset_all_controllers();
        self.parts = Parts::default();
        self.tick = tick;
        self.next_event = 0;
        self.quarter_seconds = DEFAULT_QUARTER_SECONDS;
        self.apply_while(|at| at < tick, false);
    }

    fn apply_while(&mut self, is_due: impl Fn(f64) -> bool, with_notes: bool) {
        while let Some(&event) = self.score.events.get(self.next_event).filter(|event| is_due(event.at)) {
            self.next_event += 1;
            match event.action {
                Action::Tempo(seconds) => self.quarter_seconds = seconds,
                Action::Setup(setup) => self.parts.set_up(setup),
                Action::Message { channel, command: CONTROL, data: [BANK_SELECT, bank] } => {
                    self.parts.select_bank(channel, bank);
                }
                Action::Message { command: NOTE_ON, .. } if !with_notes => {}
                Action::Message { channel, command, data } => self.send(channel, command, data),
            }
        }
    }

    fn send(&mut self, channel: u8, command: u8, [first, second]: [u8; 2]) {
        // The synthesiser looks at the bank only when a note starts.
        if command == NOTE_ON {
            let bank = self.parts.bank_select(channel);
            self.synthesizer.process_midi_message(channel.into(), CONTROL.into(), BANK_SELECT.into(), bank);
        }
        self.synthesizer.process_midi_message(channel.into(), command.into(), first.into(), second.into());
    }

    /// Does what happens at `tick`, and moves on to the next time that anything does.
    fn step(&mut self) {
        let [start, end] = self.score.looped_ticks(self.playing);
        let end = if self.playing.repeats == Some(0) { self.score.length } else { end };
        if self.tick >= end {
            // A loop that takes no time would never give way.
            if std::mem::take(&mut self.since_loop) >= SHORTEST_LOOP && self.playing.take_repeat() {
                return self.jump_to(start);
            }
            self.synthesizer.note_off_all(false);
            self.ended = true;
            self.due = TAIL_FRAMES as f64;
            return;
        }
        let now = self.tick;
        self.apply_while(|at| at <= now, true);
        self.tick = self.score.events.get(self.next_event).map_or(end, |event| event.at.min(end));
        self.due += (self.tick - now) / Playing::TICKS_PER_QUARTER * self.quarter_seconds * f64::from(RATE);
    }
}

impl Stream for Sequencer {
    fn rate(&self) -> u32 {
        RATE
    }

    fn read(&mut self, frames: &mut Vec<Frame>) {
        let mut left = [0.0; BLOCK_FRAMES];
        let mut right = [0.0; BLOCK_FRAMES];
        let mut count = 0;
        while count < BLOCK_FRAMES {
            while self.due < 1.0 && !self.ended {
                self.step();
            }
            let end = BLOCK_FRAMES.min(count + (self.due as usize).min(BLOCK_FRAMES));
            if end == count {
                break;
            }
            self.synthesizer.render(&mut left[count..end], &mut right[count..end]);
            self.due -= (end - count) as f64;
            self.since_loop += end - count;
            count = end;
        }
        frames.extend(left.into_iter().zip(right).take(count).map(|(left, right)| Frame::new(left, right)));
    }
}
