//! Ogg and FLAC, which symphonia takes apart. It is given each stream of a joined Ogg file by itself.

use std::io::Cursor;

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::errors::Error as Failure;
use symphonia::core::formats::{FormatReader, SeekMode, SeekTo, Track, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;
use symphonia::core::units::Timestamp;
use symphonia::default::formats::{FlacReader, OggReader};

use super::downmix::Layout;
use super::part::{Bytes, Packing, Part};
use crate::bytes::{array_at, find, stands_at};
use crate::{Error, Result};

const PAGE_MARK: &[u8] = b"OggS\0";

#[derive(Clone, Copy)]
pub enum Container {
    Ogg,
    Flac,
}

pub struct ContainerPackets {
    format: Box<dyn FormatReader>,
    track: Track,
}

impl ContainerPackets {
    /// From the beginning, or from a little before the time stamp `start`.
    pub fn new(bytes: Bytes, kind: Container, start: Option<i64>) -> Result<Self> {
        let source = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
        let format: Box<dyn FormatReader> = match kind {
            Container::Ogg => Box::new(OggReader::try_new(source, Default::default()).map_err(explained)?),
            Container::Flac => Box::new(FlacReader::try_new(source, Default::default()).map_err(explained)?),
        };
        let track = format.default_track(TrackType::Audio).ok_or_else(|| Error::damaged("it has no sound"))?.clone();
        let mut packets = Self { format, track };
        start.map_or(Ok(()), |start| packets.seek(start)).map_err(explained)?;
        Ok(packets)
    }

    fn seek(&mut self, stamp: i64) -> std::result::Result<(), Failure> {
        let to = SeekTo::Timestamp { ts: Timestamp::new(stamp), track_id: self.track.id };
        self.format.seek(SeekMode::Accurate, to).map(drop)
    }

    fn codec(&self) -> Result<AudioCodecParameters> {
        match self.track.codec_params.as_ref().and_then(|parameters| parameters.audio()) {
            Some(parameters) if parameters.codec == CODEC_ID_OPUS => Err(Error::Unsupported("Opus".into())),
            parameters => parameters.cloned().ok_or(Error::UnknownFormat),
        }
    }

    /// `end` is the time stamp after the last frame.
    fn describe(&self, bytes: Bytes, kind: Container, end: i64) -> Result<Part> {
        let codec = self.codec()?;
        let start = self.track.start_ts.get().saturating_add(self.track.delay.unwrap_or(0).into());
        Ok(Part {
            bytes,
            packing: Packing::Container(kind),
            layout: Layout::of(codec.channels.as_ref().ok_or_else(|| Error::damaged("it has no channels"))?),
            rate: Part::check_rate(codec.sample_rate.unwrap_or(0))?,
            heard: start.max(0)..end,
            codec,
        })
    }
}

impl Iterator for ContainerPackets {
    type Item = Packet;

    /// An Ogg stream whose last page is not marked as such ends with an error.
    fn next(&mut self) -> Option<Packet> {
        std::iter::from_fn(|| self.format.next_packet().ok()?).find(|packet| packet.track_id == self.track.id)
    }
}

/// Reading from memory can fail only by running out.
fn explained(failure: Failure) -> Error {
    if matches!(failure, Failure::IoError(_)) { Error::Truncated } else { Error::damaged(failure) }
}

pub fn flac_part(file: &Bytes) -> Result<Part> {
    const OLD_TAG_SIZE: usize = 128;
    let tag = file.len().checked_sub(OLD_TAG_SIZE).filter(|&at| stands_at(file, at, b"TAG"));
    let bytes = file.slice(0..tag.unwrap_or(file.len()));
    let mut packets = ContainerPackets::new(bytes.clone(), Container::Flac, None)?;
    let frames = match packets.track.num_frames.filter(|&frames| frames > 0) {
        Some(frames) => packets.seek(frames as i64 - 1).map(|()| frames).map_err(|_| Error::Truncated)?,
        // An encoder that wrote to a pipe could not go back to fill it in.
        None => packets.by_ref().map(|packet| packet.dur.get()).sum(),
    };
    packets.describe(bytes, Container::Flac, frames as i64)
}

struct Page {
    start: usize,
    /// Past the end of the file, if that is cut short.
    end: usize,
    begins_stream: bool,
    stream: u32,
    /// Where the sound has reached at its end; -1 if no packet ends in it.
    stamp: i64,
}

impl Page {
    const HEADER_SIZE: usize = 27;

    fn at(file: &[u8], start: usize) -> Option<Self> {
        let header: [u8; Self::HEADER_SIZE] = array_at(file, start)?;
        let segments = usize::from(header[26]);
        let lengths = file[start + Self::HEADER_SIZE..].iter().take(segments);
        let body: usize = lengths.map(|&length| usize::from(length)).sum();
        Some(Self {
            start,
            end: start + Self::HEADER_SIZE + segments + body,
            begins_stream: header[5] & 2 != 0,
            stream: u32::from_le_bytes(array_at(&header, 14)?),
            stamp: i64::from_le_bytes(array_at(&header, 6)?),
        })
    }
}

fn pages(file: &[u8]) -> impl Iterator<Item = Page> {
    std::iter::successors(Page::at(file, 0), |page| {
        // Otherwise this page may be cut short, with another file joined on inside it.
        let is_followed = page.end == file.len() || stands_at(file, page.end, PAGE_MARK);
        Page::at(file, if is_followed { page.end } else { find(file, page.start + 1, PAGE_MARK)? })
    })
}

pub fn ogg_parts(file: &Bytes) -> Result<Vec<Part>> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut end = usize::MAX;
    // Streams that play together, as in a film, all begin before any goes on.
    let mut among_beginnings = true;
    for page in pages(file) {
        if page.begins_stream && !among_beginnings {
            ogg_part(file.slice(start..page.start))?.add_to(&mut parts)?;
            start = page.start;
        }
        among_beginnings = page.begins_stream;
        end = page.end;
    }
    if end > file.len() {
        return Err(Error::Truncated);
    }
    ogg_part(file.slice(start..end))?.add_to(&mut parts)?;
    Ok(parts)
}

fn ogg_part(bytes: Bytes) -> Result<Part> {
    let packets = ContainerPackets::new(bytes.clone(), Container::Ogg, None)?;
    let own_pages = pages(&bytes).filter(|page| page.stream == packets.track.id && page.end <= bytes.len());
    let end = own_pages.map(|page| page.stamp).max().unwrap_or(0);
    packets.describe(bytes, Container::Ogg, end)
}
