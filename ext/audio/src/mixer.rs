use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings};

use crate::output::{MixFile, Tap, TapBackend, open_speaker};
use crate::voice::{Ticket, Voice};
use crate::{Clip, Controls, Destination, Playing, RATE, Result};

enum Output {
    /// The device opens at the first play.
    Unopened(PathBuf),
    Speaker(PathBuf),
    File(MixFile),
    Silent,
}

pub struct Mixer {
    manager: AudioManager<TapBackend>,
    tap: &'static Tap,
    output: Output,
    /// The oldest first.
    tickets: VecDeque<Arc<Ticket>>,
    /// The part of a sample frame that `advance` still owes.
    owed: f64,
    block: Vec<f32>,
    warning: Option<&'static str>,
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
        Ok(Self { manager, tap, output, tickets: VecDeque::new(), owed: 0.0, block: Vec::new(), warning: None })
    }

    /// Seconds mixed so far.
    pub fn now(&self) -> f64 {
        self.tap.clock.get()
    }

    pub fn play(&mut self, clip: &Clip, controls: &Arc<Controls>, playing: Playing) -> Result<()> {
        let voice = Voice::new(clip.stream(playing)?, controls.clone(), self.tap.clock.clone());
        self.keep_speaker_open();
        self.tickets.retain(|ticket| !ticket.ended.load(Relaxed));
        if self.tickets.len() == Self::MAX_VOICES {
            self.tickets.pop_front().into_iter().for_each(|oldest| oldest.ended.store(true, Relaxed));
        }
        // Mixing nothing makes kira take in the new voices, and then clear away the ended ones.
        while self.manager.main_track().num_sounds() >= Self::CAPACITY {
            self.tap.fill(&mut [], 2, RATE);
        }
        self.tickets.extend(self.manager.play(voice));
        Ok(())
    }

    pub fn is_playing(&self, controls: &Arc<Controls>) -> bool {
        self.tickets.iter().any(|ticket| Arc::ptr_eq(&ticket.controls, controls) && ticket.is_playing())
    }

    /// Ends a frame of the game. Without a sound card to set the pace, this does.
    pub fn advance(&mut self, seconds: f64) -> Result<()> {
        if matches!(self.output, Output::Speaker(_)) {
            self.keep_speaker_open();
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
    pub fn take_warning(&mut self) -> Option<&'static str> {
        self.warning.take()
    }

    /// When one device is unplugged the system may have another.
    fn keep_speaker_open(&mut self) {
        let folder = match &self.output {
            Output::Unopened(folder) => folder.clone(),
            Output::Speaker(folder) if self.tap.speaker_failed.swap(false, Relaxed) => folder.clone(),
            _ => return,
        };
        self.output = if open_speaker(&folder, self.tap) { Output::Speaker(folder) } else { Output::Silent };
        if matches!(self.output, Output::Silent) {
            self.warning = Some("dxruby_rs: no sound device is available, so the game is silent");
        }
    }
}
