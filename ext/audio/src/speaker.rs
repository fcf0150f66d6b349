//! Keeping the sound card open. Devices come and go: a headset is unplugged, or a sound server restarts.
//!
//! Only the first attempt to open one makes the game wait, so that its first sound is heard whole. Each later one runs
//! on a thread of its own, and `follow` picks up its outcome.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use loader::Answer;

use crate::output::{Feed, Tap};

const BETWEEN_ATTEMPTS: Duration = Duration::from_secs(1);
const MEND: &str = if cfg!(windows) {
    "plug one in, and choose it in Settings > System > Sound"
} else if cfg!(target_os = "macos") {
    "plug one in, and choose it in System Settings > Sound"
} else {
    "plug one in, or start PulseAudio or PipeWire"
};

/// The name of the device that now plays, or else the cause and the mend.
type Outcome = Result<String, String>;
type Opener = Arc<dyn Fn() -> Outcome + Send + Sync>;

enum State {
    Playing,
    Resting,
    Opening(JoinHandle<Outcome>),
}

pub struct Speaker {
    open: Opener,
    /// Set by the device that was playing.
    is_lost: &'static AtomicBool,
    state: State,
    last_attempt: Instant,
    last_fault: Option<String>,
}

/// Opens the default device, plays silence on it, and gives its name. The error gives the cause and the mend.
pub fn check_speaker(folder: &Path) -> Outcome {
    opener(folder, Tap::new())?()
}

fn opener(folder: &Path, tap: &'static Tap) -> Result<Opener, String> {
    // SAFETY: `ext/speaker` exports this function with this signature.
    let open: extern "C" fn(Feed) -> Answer = unsafe { loader::SPEAKER.function(folder, "dxruby_rs_open_speaker")? };
    let with_mend = |cause| format!("no sound device could be opened ({cause}); {MEND}");
    Ok(Arc::new(move || open(Feed::new(tap)).into_result().map_err(with_mend)))
}

impl Speaker {
    /// It fails only if the library in `folder` cannot be loaded, which no later attempt would change.
    pub fn start(folder: &Path, tap: &'static Tap) -> Result<Self, String> {
        Ok(Self::start_with(opener(folder, tap)?, &tap.speaker_failed, Instant::now()))
    }

    fn start_with(open: Opener, is_lost: &'static AtomicBool, now: Instant) -> Self {
        let outcome = open();
        let mut speaker = Self { open, is_lost, state: State::Resting, last_attempt: now, last_fault: None };
        speaker.take_up(outcome);
        speaker
    }

    pub fn is_playing(&self) -> bool {
        matches!(self.state, State::Playing)
    }

    /// Why the last attempt failed, once for each.
    pub fn take_fault(&mut self) -> Option<String> {
        self.last_fault.take()
    }

    /// Notices a loss, and starts or finishes an attempt. It never waits.
    pub fn follow(&mut self, now: Instant) {
        match std::mem::replace(&mut self.state, State::Resting) {
            State::Playing if self.is_lost.swap(false, Relaxed) => {}
            State::Resting if now >= self.last_attempt + BETWEEN_ATTEMPTS => self.start_attempt(now),
            State::Opening(attempt) if attempt.is_finished() => {
                self.take_up(attempt.join().unwrap_or_else(|_| Err("opening the sound device panicked".into())));
            }
            unchanged => self.state = unchanged,
        }
    }

    fn start_attempt(&mut self, now: Instant) {
        let open = self.open.clone();
        let attempt = std::thread::Builder::new().name("dxruby-reopen".into()).spawn(move || open());
        self.state = attempt.map_or(State::Resting, State::Opening);
        self.last_attempt = now;
    }

    fn take_up(&mut self, outcome: Outcome) {
        self.state = if outcome.is_ok() { State::Playing } else { State::Resting };
        self.last_fault = outcome.err();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;
    use std::sync::mpsc::{Sender, channel};

    use super::*;

    /// Each attempt at its device lasts until the test sends an outcome.
    fn speaker(first: Outcome, now: Instant) -> (Speaker, Sender<Outcome>) {
        let (outcomes, waiting) = channel();
        let waiting = Mutex::new(waiting);
        outcomes.send(first).unwrap();
        let open = Arc::new(move || waiting.lock().unwrap().recv().unwrap());
        (Speaker::start_with(open, Box::leak(Box::default()), now), outcomes)
    }

    fn is_opening(speaker: &Speaker) -> bool {
        matches!(speaker.state, State::Opening(_))
    }

    fn finish_attempt(speaker: &mut Speaker, now: Instant) {
        assert!(is_opening(speaker));
        while is_opening(speaker) {
            std::thread::yield_now();
            speaker.follow(now);
        }
    }

    #[test]
    fn tries_at_intervals_until_a_device_appears() {
        let mut now = Instant::now();
        let (mut speaker, outcomes) = speaker(Err("none".into()), now);
        assert_eq!(speaker.take_fault().as_deref(), Some("none"));
        for outcome in [Err("busy".into()), Err("none".into()), Ok("headset".into())] {
            speaker.follow(now + BETWEEN_ATTEMPTS / 2);
            assert!(!is_opening(&speaker) && !speaker.is_playing());
            now += BETWEEN_ATTEMPTS;
            speaker.follow(now);
            outcomes.send(outcome.clone()).unwrap();
            finish_attempt(&mut speaker, now);
            assert_eq!(speaker.take_fault(), outcome.err());
        }
        assert!(speaker.is_playing());
    }

    #[test]
    fn frames_go_on_while_a_lost_device_is_slow_to_reopen() {
        let start = Instant::now();
        let (mut speaker, outcomes) = speaker(Ok("headset".into()), start);
        speaker.follow(start + 9 * BETWEEN_ATTEMPTS);
        assert!(speaker.is_playing());
        speaker.is_lost.store(true, Relaxed);
        for seconds in 10..100 {
            speaker.follow(start + seconds * BETWEEN_ATTEMPTS);
            assert!(!speaker.is_playing());
        }
        outcomes.send(Ok("loudspeaker".into())).unwrap();
        finish_attempt(&mut speaker, start);
        speaker.follow(start + 100 * BETWEEN_ATTEMPTS);
        assert!(speaker.is_playing());
        assert_eq!(speaker.take_fault(), None);
    }
}
