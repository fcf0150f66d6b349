use std::sync::Arc;

use kira::Frame;

use crate::midi::Score;
use crate::recording::Recording;
use crate::{Result, Samples};

/// Something that can be played any number of times at once.
#[derive(Clone)]
pub struct Clip(Content);

#[derive(Clone)]
enum Content {
    Recording(Recording),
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

    /// Uses up one repeat, if any is left.
    pub(crate) fn take_repeat(&mut self) -> bool {
        self.repeats.as_mut().is_none_or(|left| std::mem::replace(left, left.saturating_sub(1)) > 0)
    }
}

/// One play of a clip, its repeats included, so that nothing comes between them.
pub(crate) trait Stream: Send {
    fn rate(&self) -> u32;

    /// Appends at least one frame, or nothing at the end.
    fn read(&mut self, frames: &mut Vec<Frame>);
}

impl Clip {
    /// The format is told by the content.
    pub fn load(file: Vec<u8>) -> Result<Self> {
        Ok(Self(if Score::recognises(&file) {
            Content::Score(Score::parse(&file)?.into())
        } else {
            Content::Recording(Recording::new(file)?)
        }))
    }

    pub fn is_midi(&self) -> bool {
        matches!(self.0, Content::Score(_))
    }

    pub fn bytes(&self) -> usize {
        match &self.0 {
            Content::Recording(recording) => recording.bytes(),
            Content::Score(score) => score.bytes(),
            Content::Samples(samples) => size_of_val(samples.values()),
        }
    }

    pub(crate) fn stream(&self, playing: Playing) -> Result<Box<dyn Stream>> {
        Ok(match &self.0 {
            Content::Recording(recording) => Box::new(recording.stream(playing)?),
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
