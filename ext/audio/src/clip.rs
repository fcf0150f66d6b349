use std::sync::Arc;

use kira::Frame;

use crate::format::Format;
use crate::midi::Score;
use crate::recording::Recording;
use crate::{Result, Samples};

/// Something that can be played any number of times at once.
#[derive(Clone)]
pub struct Clip(Content);

#[derive(Clone)]
enum Content {
    Recording(Arc<Recording>),
    Score(Arc<Score>),
    Samples(Samples),
}

/// Which part is played, and how often. Times are in ticks, 768 to a quarter note.
#[derive(Clone, Copy, Debug, Default)]
pub struct Playing {
    pub start: u32,
    /// After the first pass; `None` for ever.
    pub repeats: Option<u32>,
    /// For MIDI. Unless the start is before the end, the whole piece loops.
    pub loop_points: [u32; 2],
}

impl Playing {
    pub(crate) const TICKS_PER_QUARTER: f64 = 768.0;

    /// How long the repeats take, at `seconds` for each.
    pub(crate) fn repeated(self, seconds: f64) -> f64 {
        if seconds == 0.0 { 0.0 } else { self.repeats.map_or(f64::INFINITY, f64::from) * seconds }
    }

    /// Uses up one repeat, if any is left.
    pub(crate) fn take_repeat(&mut self) -> bool {
        self.repeats.as_mut().is_none_or(|left| std::mem::replace(left, left.saturating_sub(1)) > 0)
    }
}

/// One play of a clip, its repeats included, so that nothing comes between them.
pub(crate) trait Stream: Send {
    /// Of the frames that were read last; before any, of the first.
    fn rate(&self) -> u32;

    /// Appends at least one frame, or nothing at the end.
    fn read(&mut self, frames: &mut Vec<Frame>);
}

impl Clip {
    /// The format is told by the content.
    pub fn load(file: Vec<u8>) -> Result<Self> {
        Ok(Self(match Format::find(&file)? {
            (Format::Midi, start) => Content::Score(Score::parse(&file[start..])?.into()),
            (format, start) => Content::Recording(Recording::new(file, format, start)?.into()),
        }))
    }

    /// Of one pass, at its own speed.
    pub fn seconds(&self) -> f64 {
        match &self.0 {
            Content::Recording(recording) => recording.seconds(),
            Content::Score(score) => score.seconds(),
            Content::Samples(samples) => samples.seconds(),
        }
    }

    /// Of a whole play, at its own speed.
    pub(crate) fn playing_seconds(&self, playing: Playing) -> f64 {
        match &self.0 {
            Content::Recording(recording) => recording.playing_seconds(playing),
            Content::Score(score) => score.playing_seconds(playing),
            Content::Samples(samples) => samples.seconds() + playing.repeated(samples.seconds()),
        }
    }

    pub(crate) fn needs_decoding(&self) -> bool {
        !matches!(self.0, Content::Samples(_))
    }

    pub fn is_midi(&self) -> bool {
        matches!(self.0, Content::Score(_))
    }

    pub fn bytes(&self) -> usize {
        match &self.0 {
            Content::Recording(recording) => recording.bytes(),
            Content::Score(score) => score.bytes(),
            Content::Samples(samples) => samples.bytes(),
        }
    }

    pub(crate) fn stream(&self, playing: Playing) -> Result<Box<dyn Stream>> {
        Ok(match &self.0 {
            Content::Recording(recording) => Box::new(Recording::stream(recording, playing)?),
            Content::Score(score) => Box::new(Score::stream(score, playing)?),
            Content::Samples(samples) => Box::new(samples.stream(playing)),
        })
    }
}

impl From<Samples> for Clip {
    fn from(samples: Samples) -> Self {
        Self(Content::Samples(samples))
    }
}
