//! MP3, and the older layers 1 and 2. Such a file is only a row of frames, with tags or junk anywhere
//! between them. Its length is found by counting: a header that tells it is often missing, or tells
//! that of the first of several joined files.

use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_MP1, CODEC_ID_MP2, CODEC_ID_MP3};
use symphonia::core::packet::Packet;
use symphonia::core::units::{Duration, Timestamp};

use super::downmix::Layout;
use super::part::{Bytes, Packing, Part};
use crate::bytes::{array_at, stands_at};
use crate::{Error, Result};

/// So many frames in a row are not chance.
const CONVINCING_RUN: usize = 4;
/// A frame's data may begin 511 bytes before it, which is this many of the smallest frames.
const FRAMES_DEPENDED_ON: i64 = 32;
const HEADER_SIZE: usize = 4;

/// What stays the same throughout a part.
#[derive(Clone, Copy, PartialEq)]
struct Kind {
    layer: u8,
    is_version_1: bool,
    rate: u32,
    is_mono: bool,
}

impl Kind {
    fn samples_per_frame(self) -> u32 {
        match (self.layer, self.is_version_1) {
            (1, _) => 384,
            (3, false) => 576,
            _ => 1152,
        }
    }

    fn kilobits_per_second(self, code: u8) -> Option<u32> {
        let rates = match (self.layer, self.is_version_1) {
            (1, true) => [32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448],
            (2, true) => [32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384],
            (_, true) => [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
            (1, false) => [32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256],
            (_, false) => [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
        };
        rates.get(usize::from(code).checked_sub(1)?).copied()
    }

    fn side_information_size(self) -> usize {
        match (self.is_version_1, self.is_mono) {
            (true, false) => 32,
            (false, true) => 9,
            _ => 17,
        }
    }
}

#[derive(Clone, Copy)]
struct Header {
    kind: Kind,
    /// Of the whole frame.
    size: usize,
    has_checksum: bool,
}

impl Header {
    #[inline]
    fn at(file: &[u8], at: usize) -> Option<Self> {
        let [0xff, format @ 0xe0..=0xff, speeds, mode] = array_at(file, at)? else { return None };
        let version = usize::from(format >> 3 & 3);
        let rate_divisor = [Some(4), None, Some(2), Some(1)][version]?;
        let kind = Kind {
            layer: [None, Some(3), Some(2), Some(1)][usize::from(format >> 1 & 3)]?,
            is_version_1: rate_divisor == 1,
            rate: [44_100, 48_000, 32_000].get(usize::from(speeds >> 2 & 3))? / rate_divisor,
            is_mono: mode >> 6 == 3,
        };
        let slot_size = if kind.layer == 1 { 4 } else { 1 };
        let bytes_per_second = kind.kilobits_per_second(speeds >> 4)? * 125;
        let slots = kind.samples_per_frame() / slot_size * bytes_per_second / kind.rate + u32::from(speeds >> 1 & 1);
        Some(Self { kind, size: (slots * slot_size) as usize, has_checksum: format & 1 == 0 })
    }
}

/// The size of the ID3 tag that starts here, if one does. Its pictures can look like frames.
pub fn tag_size(file: &[u8], at: usize) -> Option<usize> {
    const HAS_FOOTER: u8 = 0x10;
    let [b'I', b'D', b'3', 2..=4, _, flags, size @ ..] = array_at::<10>(file, at)? else { return None };
    let body = size.iter().try_fold(0, |sum, &digit| (digit < 128).then_some(sum << 7 | usize::from(digit)))?;
    Some(body + if flags & HAS_FOOTER == 0 { 10 } else { 20 })
}

pub fn run_starts_at(file: &[u8], start: usize) -> bool {
    let Some(first) = Header::at(file, start) else { return false };
    let mut at = start;
    for _ in 0..CONVINCING_RUN {
        match Header::at(file, at) {
            Some(header) if header.kind == first.kind => at += header.size,
            // A very short sound.
            _ => return at == file.len() || stands_at(file, at, b"TAG") || tag_size(file, at).is_some(),
        }
    }
    true
}

/// What an encoder may write in a silent frame before the others.
#[derive(Clone, Copy, Default)]
struct Summary {
    frames: Option<u32>,
    /// The samples that it added at each end, which would be a gap in a loop.
    delay: u32,
    padding: u32,
}

impl Summary {
    /// Every decoder is late by this many samples.
    const DECODER_DELAY: u32 = 529;

    fn in_frame(frame: &[u8], kind: Kind) -> Option<Self> {
        let number_at = |at| array_at(frame, at).map(u32::from_be_bytes);
        if stands_at(frame, 36, b"VBRI") {
            return Some(Self { frames: number_at(50), ..Self::default() });
        }
        let start = HEADER_SIZE + kind.side_information_size();
        if !stands_at(frame, start, b"Xing") && !stands_at(frame, start, b"Info") {
            return None;
        }
        let flags = number_at(start + 4)?;
        let frames = number_at(start + 8).filter(|_| flags & 1 != 0);
        let field_sizes = (0..).zip([4, 4, 100, 4]).filter(|(bit, _)| flags >> bit & 1 != 0).map(|(_, size)| size);
        let encoder = start + 8 + field_sizes.sum::<usize>();
        let tells_gaps = stands_at(frame, encoder, b"LAME") || stands_at(frame, encoder, b"Lav");
        Some(match number_at(encoder + 20).filter(|_| tells_gaps) {
            Some(gaps) => Self {
                frames,
                delay: (gaps >> 12 & 0xfff) + Self::DECODER_DELAY,
                padding: (gaps & 0xfff).saturating_sub(Self::DECODER_DELAY),
            },
            None => Self { frames, ..Self::default() },
        })
    }
}

/// Whether a layer 3 frame keeps none of its data in earlier ones, as the first of a file must.
fn stands_alone(frame: &[u8], header: Header) -> bool {
    let at = HEADER_SIZE + if header.has_checksum { 2 } else { 0 };
    let offset_bits = if header.kind.is_version_1 { 9 } else { 8 };
    array_at(frame, at).is_some_and(|bytes| u16::from_be_bytes(bytes) >> (16 - offset_bits) == 0)
}

pub fn parts(file: &Bytes) -> Result<Vec<Part>> {
    let mut parts = Vec::new();
    let mut at = 0;
    while at < file.len() {
        if let Some(size) = tag_size(file, at) {
            at += size;
        } else if let Some(header) = Header::at(file, at).filter(|_| run_starts_at(file, at)) {
            part_at(file, &mut at, header)?.add_to(&mut parts)?;
        } else {
            at += 1;
        }
    }
    if parts.is_empty() { Err(Error::damaged("it has no MP3 frames")) } else { Ok(parts) }
}

/// Takes the frames that belong with `first`, and moves `at` past them.
fn part_at(file: &Bytes, at: &mut usize, first: Header) -> Result<Part> {
    let kind = first.kind;
    let summary = Summary::in_frame(&file[*at..*at + first.size], kind);
    if summary.is_some() {
        *at += first.size;
    }
    let summary = summary.unwrap_or_default();
    let start = *at;
    let mut count = 0;
    while let Some(header) = Header::at(file, *at).filter(|header| header.kind == kind) {
        let Some(frame) = file.get(*at..*at + header.size) else {
            // Splitting at a frame is an edit. Ending inside one, and before the promised end, is damage.
            if summary.frames.is_some_and(|promised| count + 1 < promised) {
                return Err(Error::Truncated);
            }
            break;
        };
        let starts_another_file = summary.frames == Some(count) && stands_alone(frame, header);
        if starts_another_file || Summary::in_frame(frame, kind).is_some() {
            break;
        }
        *at += header.size;
        count += 1;
    }
    let padding = if summary.frames == Some(count) { summary.padding } else { 0 };
    let end = i64::from(count) * i64::from(kind.samples_per_frame()) - i64::from(padding);
    let channels = if kind.is_mono { 1 } else { 2 };
    let mut codec = AudioCodecParameters::new();
    codec.for_codec([CODEC_ID_MP1, CODEC_ID_MP2, CODEC_ID_MP3][usize::from(kind.layer) - 1]);
    codec.with_sample_rate(kind.rate).with_channels(Channels::Discrete(channels));
    Ok(Part {
        bytes: file.slice(start..*at),
        packing: Packing::MpegFrames,
        codec,
        layout: Layout::new(channels.into(), 0),
        rate: kind.rate,
        heard: summary.delay.into()..end,
    })
}

pub struct MpegPackets {
    frames: Bytes,
    at: usize,
    stamp: i64,
}

impl MpegPackets {
    /// From a little before the time stamp `start`.
    pub fn new(frames: Bytes, start: i64) -> Self {
        let mut packets = Self { frames, at: 0, stamp: 0 };
        while let Some(header) = Header::at(&packets.frames, packets.at)
            && packets.stamp + FRAMES_DEPENDED_ON * i64::from(header.kind.samples_per_frame()) < start
        {
            packets.pass(header);
        }
        packets
    }

    fn pass(&mut self, header: Header) {
        self.at += header.size;
        self.stamp += i64::from(header.kind.samples_per_frame());
    }
}

impl Iterator for MpegPackets {
    type Item = Packet;

    fn next(&mut self) -> Option<Packet> {
        let header = Header::at(&self.frames, self.at)?;
        let length = Duration::from(header.kind.samples_per_frame());
        let packet = Packet::new(0, Timestamp::new(self.stamp), length, &self.frames[self.at..][..header.size]);
        self.pass(header);
        Some(packet)
    }
}
