//! Which sounds are playing, as the game sees it.
//!
//! Asking the voices would give answers that depend on the sound card's thread, and a replay would
//! not repeat them. So each play's length is worked out when it starts, and counted down here by
//! whichever `Clock` suits the run.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crate::Controls;
use crate::controls::NO_TIME;
use crate::voice::Ticket;

/// A frame that takes longer than this many seconds is taken to be waiting, perhaps for a sound.
const LONGEST_FRAME: f64 = 0.25;

/// A reading, in seconds.
#[derive(Clone, Copy)]
pub enum Clock {
    /// The game's own, which a replay repeats.
    Game(f64),
    /// What the sound card has taken.
    Card(f64),
    /// The system's. Without a card the mix keeps step with the frames, and so does the timeline:
    /// this counts only once they stop, so that a loop that waits for a sound comes to an end.
    System(f64),
}

struct Play {
    ticket: Arc<Ticket>,
    /// At the sound's own speed.
    seconds_left: f64,
}

impl Play {
    fn is_unfinished(&self) -> bool {
        self.seconds_left > NO_TIME && !self.ticket.is_stopped()
    }
}

#[derive(Default)]
pub struct Timeline {
    now: f64,
    /// The oldest first.
    plays: VecDeque<Play>,
    /// `None` at the start of a frame that counts by itself.
    last_reading: Option<Clock>,
    /// How long this frame has taken so far, by `Clock::System`.
    frame_seconds: f64,
}

impl Timeline {
    pub fn now(&self) -> f64 {
        self.now
    }

    /// Forgets what has ended, and ends the oldest play unless there are fewer than `most`.
    pub fn make_room(&mut self, most: usize) {
        self.plays.retain(|play| play.is_unfinished() || !play.ticket.ended.load(Relaxed));
        if self.plays.len() >= most
            && let Some(oldest) = self.plays.pop_front()
        {
            oldest.ticket.ended.store(true, Relaxed);
        }
    }

    /// Ends the voice of each play whose time is up.
    pub fn end_finished(&mut self) {
        for play in self.plays.iter().filter(|play| !play.is_unfinished()) {
            play.ticket.ended.store(true, Relaxed);
        }
    }

    pub fn add(&mut self, ticket: Arc<Ticket>, seconds: f64) {
        self.plays.push_back(Play { ticket, seconds_left: seconds });
    }

    /// A paused play counts.
    pub fn has_unfinished(&self, controls: &Arc<Controls>) -> bool {
        self.plays.iter().any(|play| Arc::ptr_eq(&play.ticket.controls, controls) && play.is_unfinished())
    }

    fn pass(&mut self, seconds: f64) {
        let end = self.now + seconds;
        for play in &mut self.plays {
            let controls = &play.ticket.controls;
            let heard = (end.min(controls.pause_at.game()) - self.now).max(0.0);
            play.seconds_left -= heard * controls.speed.get();
            if end + NO_TIME >= controls.stop_at.game() {
                play.seconds_left = 0.0;
            }
        }
        self.now = end;
    }

    pub fn follow(&mut self, clock: Clock) {
        match (self.last_reading.replace(clock), clock) {
            (Some(Clock::Game(earlier)), Clock::Game(now)) | (Some(Clock::Card(earlier)), Clock::Card(now)) => {
                self.pass((now - earlier).max(0.0));
            }
            (Some(Clock::System(earlier)), Clock::System(now)) => {
                self.frame_seconds += now - earlier;
                self.pass((self.frame_seconds - LONGEST_FRAME).min(now - earlier).max(0.0));
            }
            _ => {}
        }
    }

    pub fn end_frame(&mut self, seconds: f64) {
        if matches!(self.last_reading, None | Some(Clock::System(_))) {
            self.last_reading = None;
            self.frame_seconds = 0.0;
            self.pass(seconds);
        }
    }
}
