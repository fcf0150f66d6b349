use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings};

use crate::output::{MixFile, Tap, TapBackend};
use crate::read_ahead::ReadAhead;
use crate::speaker::Speaker;
use crate::timeline::{Clock, Timeline};
use crate::voice::Voice;
use crate::{Clip, Controls, Destination, Moment, Playing, RATE, Result};

enum Output {
    /// The device opens at the first play.
    Unopened(PathBuf),
    /// While it has no device, the frames set the pace.
    Speaker(Speaker),
    File(MixFile),
    Silent,
}

pub struct Mixer {
    manager: AudioManager<TapBackend>,
    tap: &'static Tap,
    output: Output,
    /// Only a sound card needs one. Without it frames wait for the decoders, so a mix is the same every time.
    read_ahead: Option<ReadAhead>,
    timeline: Timeline,
    /// What `keep_time` was last told.
    game_seconds: Option<f64>,
    started: Instant,
    /// The part of a sample frame that `end_frame` still owes.
    owed: f64,
    block: Vec<f32>,
    warning: Option<String>,
    has_warned: bool,
}

impl Mixer {
    /// One more drops the oldest.
    pub const MAX_VOICES: usize = 256;
    /// With room for those that have ended but are not yet cleared away.
    const CAPACITY: usize = 2 * Self::MAX_VOICES;

    pub fn new(destination: Destination) -> Result<Self> {
        let output = match destination {
            Destination::Speaker(folder) => Output::Unopened(folder),
            Destination::File(path) => Output::File(MixFile::create(&path)?),
            Destination::Nowhere => Output::Silent,
        };
        let tap = Tap::new();
        let settings = AudioManagerSettings {
            capacities: Default::default(),
            main_track_builder: MainTrackBuilder::new().sound_capacity(Self::CAPACITY),
            internal_buffer_size: 128,
            backend_settings: tap,
        };
        let manager = AudioManager::new(settings).expect("this back end cannot fail");
        Ok(Self {
            manager,
            tap,
            output,
            read_ahead: None,
            timeline: Timeline::default(),
            game_seconds: None,
            started: Instant::now(),
            owed: 0.0,
            block: Vec::new(),
            warning: None,
            has_warned: false,
        })
    }

    /// Comes before a sound is started, changed or asked about. A run that must be repeatable has a clock of its own.
    pub fn keep_time(&mut self, game_seconds: Option<f64>) {
        self.game_seconds = game_seconds;
        self.follow_speaker();
        self.timeline.follow(match game_seconds {
            Some(seconds) => Clock::Game(seconds),
            None if self.has_card() => Clock::Card(self.tap.clock.get()),
            None => Clock::System(self.started.elapsed().as_secs_f64()),
        });
    }

    pub fn now(&self) -> Moment {
        Moment { mixed: self.tap.clock.get(), game: self.timeline.now() }
    }

    pub fn play(&mut self, clip: &Clip, controls: &Arc<Controls>, playing: Playing) -> Result<()> {
        let mut stream = clip.stream(playing)?;
        self.start_speaker();
        if matches!(self.output, Output::Speaker(_)) && clip.needs_decoding() {
            let read_ahead = match &mut self.read_ahead {
                Some(started) => started,
                none => none.insert(ReadAhead::start()?),
            };
            stream = Box::new(read_ahead.take_over(stream));
        }
        let voice = Voice::new(stream, controls.clone(), self.tap.clock.clone());
        self.timeline.make_room(Self::MAX_VOICES);
        // Mixing nothing makes kira take in the new voices, and then clear away the ended ones.
        while self.manager.main_track().num_sounds() >= Self::CAPACITY {
            self.tap.fill(&mut [], 2, RATE);
        }
        if let Ok(ticket) = self.manager.play(voice) {
            self.timeline.add(ticket, clip.playing_seconds(playing));
        }
        Ok(())
    }

    /// Silences the whole mix, while its sounds go on. A muted game may run ahead of the sound card,
    /// so unmuting ends the plays that are over for the game, which would else be heard all at once.
    pub fn set_muted(&mut self, is_muted: bool) {
        if !is_muted && self.tap.is_muted.load(Relaxed) {
            self.timeline.end_finished();
            // Mixing nothing makes kira clear them away, with no fade to be heard.
            self.tap.fill(&mut [], 2, RATE);
        }
        self.tap.is_muted.store(is_muted, Relaxed);
    }

    /// Whether any play under these controls has yet to end, paused or not.
    pub fn has_unfinished(&self, controls: &Arc<Controls>) -> bool {
        self.timeline.has_unfinished(controls)
    }

    /// Ends a frame of the game. Without a sound card to set the pace, this does.
    pub fn end_frame(&mut self, seconds: f64) -> Result<()> {
        if matches!(self.output, Output::Speaker(_)) {
            self.keep_time(self.game_seconds);
        }
        self.timeline.end_frame(seconds);
        if self.has_card() {
            return Ok(());
        }
        let frames = self.owed + seconds * f64::from(RATE) + 1e-6;
        self.owed = frames.fract() - 1e-6;
        self.block.resize(2 * frames as usize, 0.0);
        self.tap.fill(&mut self.block, 2, RATE);
        let Output::File(file) = &mut self.output else { return Ok(()) };
        file.append(&self.block).inspect_err(|_| self.output = Output::Silent)
    }

    /// Something that the user should be told, once.
    pub fn take_warning(&mut self) -> Option<String> {
        self.warning.take()
    }

    fn has_card(&self) -> bool {
        matches!(&self.output, Output::Speaker(speaker) if speaker.is_playing())
    }

    fn start_speaker(&mut self) {
        let Output::Unopened(folder) = &self.output else { return };
        match Speaker::start(folder, self.tap) {
            Ok(speaker) => self.output = Output::Speaker(speaker),
            Err(fault) => {
                self.output = Output::Silent;
                self.warn_of(&fault);
            }
        }
        self.keep_time(self.game_seconds);
    }

    fn follow_speaker(&mut self) {
        let Output::Speaker(speaker) = &mut self.output else { return };
        speaker.follow(Instant::now());
        if let Some(fault) = speaker.take_fault() {
            self.warn_of(&fault);
        }
    }

    fn warn_of(&mut self, fault: &str) {
        if !std::mem::replace(&mut self.has_warned, true) {
            self.warning = Some(format!("dxruby_rs: the game is silent, since {fault}"));
        }
    }
}
