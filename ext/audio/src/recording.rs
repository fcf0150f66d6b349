//! Sampled sound. It stays encoded and is decoded as it plays, so loading costs no more than reading.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use kira::Frame;
use memory::{Category, Counted};
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error as Failure;
use symphonia::core::formats::{FormatReader, SeekMode, SeekTo, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::units::Timestamp;

use crate::clip::{Playing, Stream};
use crate::{Error, Result, wav};

/// DirectMusic times a WAV at 120 quarter notes a minute.
const TICKS_PER_SECOND: f64 = 2.0 * Playing::TICKS_PER_QUARTER;
const MAX_RATE: u32 = 768_000;
/// More than this in a row, and the rest is given up on.
const MAX_BAD_PACKETS: usize = 64;

#[derive(Clone)]
pub struct Recording(Arc<Counted<Vec<u8>>>);

impl AsRef<[u8]> for Recording {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

struct Reader {
    format: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
    rate: u32,
    /// Frames to drop before the place that was sought.
    early: usize,
    samples: Vec<f32>,
}

pub struct RecordingStream {
    recording: Recording,
    reader: Reader,
    playing: Playing,
}

impl Recording {
    pub fn new(mut file: Vec<u8>) -> Result<Self> {
        wav::mend_sizes(&mut file)?;
        let recording = Self(Counted::new(Category::Audio, file.capacity(), file).into());
        // Some damaged headers make the decoders panic.
        catch_unwind(AssertUnwindSafe(|| recording.check()))
            .unwrap_or_else(|_| Err(Error::damaged("its header makes no sense")))
            .map(|()| recording)
    }

    pub fn bytes(&self) -> usize {
        self.0.capacity()
    }

    pub fn stream(&self, playing: Playing) -> Result<RecordingStream> {
        let mut reader = self.open()?;
        let start = (f64::from(playing.start) / TICKS_PER_SECOND * f64::from(reader.rate)) as u64;
        if start > 0 && reader.seek(start).is_err() {
            reader.early = usize::MAX;
        }
        Ok(RecordingStream { recording: self.clone(), reader, playing })
    }

    /// Tries the start and the end, without decoding what lies between.
    fn check(&self) -> Result<()> {
        let (file, mut reader) = (self.as_ref(), self.open()?);
        let track = reader.format.default_track(TrackType::Audio);
        // An MP3 knows its length only if it also tells its delay.
        let length = track
            .filter(|track| file.starts_with(b"fLaC") || (track.delay.is_some() && !file.starts_with(b"OggS")))
            .and_then(|track| track.num_frames);
        let is_cut = length.filter(|&length| length > 0).is_some_and(|length| reader.seek(length - 1).is_err())
            || ogg_is_cut(file);
        if is_cut {
            return Err(Error::Truncated);
        }
        reader.decode(&mut Vec::new()).map_err(Error::damaged)
    }

    fn open(&self) -> Result<Reader> {
        let source = MediaSourceStream::new(Box::new(Cursor::new(self.clone())), Default::default());
        let is_named = [&b"RIFF"[..], b"OggS", b"fLaC", b"ID3"].iter().any(|signature| self.0.starts_with(signature));
        let format =
            symphonia::default::get_probe().probe(&Default::default(), source, Default::default(), Default::default());
        let format = format.map_err(|cause| if is_named { Error::damaged(cause) } else { Error::UnknownFormat })?;
        let track = format.default_track(TrackType::Audio).ok_or(Error::UnknownFormat)?;
        let parameters =
            track.codec_params.as_ref().and_then(|parameters| parameters.audio()).ok_or(Error::UnknownFormat)?;
        let rate = parameters
            .sample_rate
            .filter(|rate| (1..=MAX_RATE).contains(rate))
            .ok_or_else(|| Error::damaged("its sample rate makes no sense"))?;
        let decoder = symphonia::default::get_codecs()
            .make_audio_decoder(parameters, &Default::default())
            .map_err(Error::damaged)?;
        Ok(Reader { track: track.id, format, decoder, rate, early: 0, samples: Vec::new() })
    }
}

/// Whether the last page of an Ogg file is shorter than it says.
fn ogg_is_cut(file: &[u8]) -> bool {
    let last_page = || {
        let page = &file[file.windows(5).rposition(|window| window == b"OggS\0")?..];
        let (lengths, body) = page.get(27..)?.split_at_checked(page[26].into())?;
        (lengths.iter().map(|&length| usize::from(length)).sum::<usize>() <= body.len()).then_some(())
    };
    file.starts_with(b"OggS") && last_page().is_none()
}

impl Reader {
    fn seek(&mut self, frame: u64) -> std::result::Result<(), Failure> {
        let reached = self
            .format
            .seek(SeekMode::Accurate, SeekTo::Timestamp { ts: Timestamp::new(frame as i64), track_id: self.track })?;
        self.decoder.reset();
        self.early = (frame as i64 - reached.actual_ts.get().max(0)).max(0) as usize;
        Ok(())
    }

    /// Appends the next frames, or nothing at the end. Of more than two channels, the first two are played.
    fn decode(&mut self, frames: &mut Vec<Frame>) -> std::result::Result<(), Failure> {
        let (before, mut failures) = (frames.len(), 0);
        while frames.len() == before && self.early != usize::MAX {
            let Some(packet) = self.format.next_packet()? else { break };
            match (packet.track_id == self.track).then(|| self.decoder.decode(&packet)) {
                Some(Ok(decoded)) => {
                    let (channels, count) = (decoded.num_planes().max(1), decoded.frames());
                    decoded.copy_to_vec_interleaved(&mut self.samples);
                    let finite = |sample: f32| if sample.is_finite() { sample } else { 0.0 };
                    frames.extend(
                        self.samples
                            .chunks_exact(channels)
                            .skip(self.early)
                            .map(|all| Frame::new(finite(all[0]), finite(all[1 % channels]))),
                    );
                    self.early = self.early.saturating_sub(count);
                }
                Some(Err(failure)) if failures == MAX_BAD_PACKETS => return Err(failure),
                Some(Err(_)) => failures += 1,
                None => {}
            }
        }
        Ok(())
    }
}

impl Stream for RecordingStream {
    fn rate(&self) -> u32 {
        self.reader.rate
    }

    /// Damage further on ends the pass there.
    fn read(&mut self, frames: &mut Vec<Frame>) {
        let before = frames.len();
        let _ = self.reader.decode(frames);
        if frames.len() == before
            && self.playing.take_repeat()
            && let Ok(reader) = self.recording.open()
        {
            self.reader = reader;
            let _ = self.reader.decode(frames);
        }
    }
}
