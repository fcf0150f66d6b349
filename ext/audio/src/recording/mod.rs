//! Sampled sound. It stays encoded and is decoded as it plays, so loading costs little more than reading.
//!
//! Loading cuts the file into `Part`s, each of one rate and one codec, which play one after another:
//! a file that was joined from several has one for each. symphonia decodes them, and reads the
//! containers of Ogg and FLAC. WAV and MP3 are taken apart here, because its readers believe sizes
//! and lengths that real files get wrong, and stop at the first change of rate.

mod container;
mod downmix;
pub mod mpeg;
mod part;
mod reader;
mod wav;
mod wav_format;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use kira::Frame;
use memory::{Category, Counted};

use crate::clip::{Playing, Stream};
use crate::format::Format;
use crate::{Error, RATE, Result};
use part::{Bytes, Part};
use reader::Reader;

/// DirectMusic times a WAV at 120 quarter notes a minute.
const TICKS_PER_SECOND: f64 = 2.0 * Playing::TICKS_PER_QUARTER;

pub struct Recording {
    parts: Vec<Part>,
    bytes: usize,
}

pub struct RecordingStream {
    recording: Arc<Recording>,
    playing: Playing,
    /// `None` between two parts.
    reader: Option<Reader>,
    next_part: usize,
    rate: u32,
}

impl Recording {
    /// The sound begins at byte `start`.
    pub(crate) fn new(file: Vec<u8>, format: Format, start: usize) -> Result<Self> {
        let bytes = file.capacity();
        let file = Bytes::new(Counted::new(Category::Audio, bytes, file));
        let load = || {
            let parts = parts_of(&file.slice(start..file.len()), format)?;
            if let Some(first) = parts.first() {
                Reader::open(first, 0)?.check()?;
            }
            Ok(Self { parts, bytes })
        };
        // Some damaged headers make the decoders panic.
        catch_unwind(AssertUnwindSafe(load)).unwrap_or_else(|_| Err(Error::damaged("its header makes no sense")))
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn seconds(&self) -> f64 {
        self.parts.iter().map(Part::seconds).fold(0.0, |sum, seconds| sum + seconds)
    }

    pub fn playing_seconds(&self, playing: Playing) -> f64 {
        let first_pass = (self.seconds() - start_seconds(playing)).max(0.0);
        first_pass + playing.repeated(self.seconds())
    }

    pub fn stream(recording: &Arc<Self>, playing: Playing) -> Result<RecordingStream> {
        let mut stream =
            RecordingStream { recording: recording.clone(), playing, reader: None, next_part: 0, rate: RATE };
        let mut skipped = start_seconds(playing);
        for part in &recording.parts {
            if skipped < part.seconds() {
                stream.open_next_part((skipped * f64::from(part.rate)) as u64)?;
                break;
            }
            skipped -= part.seconds();
            stream.next_part += 1;
        }
        Ok(stream)
    }
}

fn start_seconds(playing: Playing) -> f64 {
    f64::from(playing.start) / TICKS_PER_SECOND
}

fn parts_of(file: &Bytes, format: Format) -> Result<Vec<Part>> {
    match format {
        Format::Wav => wav::parts(file),
        Format::Ogg => container::ogg_parts(file),
        Format::Flac => container::flac_part(file).map(|part| vec![part]),
        Format::Mpeg => mpeg::parts(file),
        Format::Midi => Err(Error::UnknownFormat),
    }
}

impl RecordingStream {
    fn open_next_part(&mut self, first_frame: u64) -> Result<()> {
        let part = &self.recording.parts[self.next_part];
        self.next_part += 1;
        self.rate = part.rate;
        self.reader = Some(Reader::open(part, first_frame)?);
        Ok(())
    }

    /// False at the end of a pass. Damage ends its part there.
    fn read_in_pass(&mut self, frames: &mut Vec<Frame>) -> bool {
        loop {
            if self.reader.as_mut().is_some_and(|reader| reader.read(frames)) {
                return true;
            }
            self.reader = None;
            if self.next_part == self.recording.parts.len() {
                return false;
            }
            // A part that cannot be opened is passed over.
            let _ = self.open_next_part(0);
        }
    }
}

impl Stream for RecordingStream {
    fn rate(&self) -> u32 {
        self.rate
    }

    fn read(&mut self, frames: &mut Vec<Frame>) {
        if !self.read_in_pass(frames) && self.playing.take_repeat() {
            self.next_part = 0;
            self.read_in_pass(frames);
        }
    }
}
