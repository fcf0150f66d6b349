//! What the `fmt` chunk of a WAV file says, and cutting its samples into packets.

use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::well_known::*;
use symphonia::core::codecs::audio::{AudioCodecId, AudioCodecParameters};
use symphonia::core::packet::Packet;
use symphonia::core::units::{Duration, Timestamp};

use super::downmix::Layout;
use super::part::{Bytes, Packing, Part};
use crate::bytes::array_at;
use crate::format::Format;
use crate::{Error, Result};

const PCM: u16 = 1;
const MICROSOFT_ADPCM: u16 = 2;
const FLOAT: u16 = 3;
const A_LAW: u16 = 6;
const MU_LAW: u16 = 7;
const IMA_ADPCM: u16 = 0x11;
const MP2: u16 = 0x50;
const MP3: u16 = 0x55;
/// The real encoding comes later in the chunk, with the loudspeakers.
const EXTENSIBLE: u16 = 0xfffe;

const MAX_CHANNELS: u16 = 64;
const FRAMES_PER_PACKET: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
pub enum ByteOrder {
    Little,
    Big,
}

impl ByteOrder {
    fn u16_at(self, bytes: &[u8], at: usize) -> Option<u16> {
        array_at(bytes, at).map(if self == Self::Big { u16::from_be_bytes } else { u16::from_le_bytes })
    }

    pub fn u32_at(self, bytes: &[u8], at: usize) -> Option<u32> {
        array_at(bytes, at).map(if self == Self::Big { u32::from_be_bytes } else { u32::from_le_bytes })
    }
}

pub struct WavFormat {
    order: ByteOrder,
    encoding: u16,
    channels: u16,
    rate: u32,
    block_size: u16,
    bits: u16,
    speaker_mask: u32,
}

/// The smallest pieces that can be decoded by themselves: for PCM, single frames.
#[derive(Clone, Copy)]
pub struct Blocks {
    size: usize,
    frames: usize,
}

impl WavFormat {
    /// `body` may run on past the chunk, whose own size is not to be trusted.
    pub fn read(body: &[u8], order: ByteOrder) -> Option<Self> {
        let mut format = Self {
            order,
            encoding: order.u16_at(body, 0)?,
            channels: order.u16_at(body, 2)?,
            rate: order.u32_at(body, 4)?,
            block_size: order.u16_at(body, 12)?,
            bits: order.u16_at(body, 14)?,
            speaker_mask: 0,
        };
        if format.encoding == EXTENSIBLE {
            format.speaker_mask = order.u32_at(body, 20)?;
            // A big-endian file has it in either half of a 32-bit field, and the other half is 0.
            format.encoding = order.u16_at(body, 24)? | order.u16_at(body, 26)?;
        }
        Some(format)
    }

    /// `frame_count` is from the `fact` chunk, and tells how much of ADPCM's last block is padding.
    pub fn parts(&self, data: &Bytes, frame_count: Option<u32>) -> Result<Vec<Part>> {
        match self.encoding {
            MP2 | MP3 => super::mpeg::parts(data),
            PCM | FLOAT | A_LAW | MU_LAW => {
                self.check_channels()?;
                let size = self.sample_size() * usize::from(self.channels);
                self.part(data, Blocks { size, frames: 1 }, data.len() / size)
            }
            MICROSOFT_ADPCM | IMA_ADPCM => {
                self.check_channels()?;
                let size = usize::from(self.block_size);
                let blocks = Blocks { size, frames: self.adpcm_frames_in(size) };
                if blocks.frames == 0 {
                    return Err(Error::damaged("its block size makes no sense"));
                }
                let present = data.len() / size * blocks.frames + self.adpcm_frames_in(data.len() % size);
                let told = frame_count.map(|count| count as usize);
                let last_block = present.saturating_sub(blocks.frames) + 1..present;
                self.part(data, blocks, told.filter(|count| last_block.contains(count)).unwrap_or(present))
            }
            _ if matches!(Format::find(data), Ok((Format::Ogg, 0))) => super::container::ogg_parts(data),
            _ => Err(self.unsupported()),
        }
    }

    fn check_channels(&self) -> Result<()> {
        match self.channels {
            1..=MAX_CHANNELS => Ok(()),
            count => Err(Error::Unsupported(format!("{count} channels"))),
        }
    }

    /// The block size is more often wrong than the bits, so it counts only where those leave a doubt.
    fn sample_size(&self) -> usize {
        let by_block = self.block_size / self.channels;
        let size = match self.bits {
            _ if matches!(self.encoding, A_LAW | MU_LAW) => 1,
            17..=24 if by_block == 4 => 4,
            1..=64 => self.bits.div_ceil(8),
            // The oldest form of the chunk ends before the bits.
            _ => by_block.max(1),
        };
        size.into()
    }

    /// A block starts with a header for each channel, which holds its first samples whole.
    fn adpcm_frames_in(&self, bytes: usize) -> usize {
        let (header_size, header_frames) = if self.encoding == IMA_ADPCM { (4, 1) } else { (7, 2) };
        let channels = usize::from(self.channels);
        bytes.checked_sub(header_size * channels).map_or(0, |rest| header_frames + 2 * rest / channels)
    }

    fn codec(&self) -> Option<AudioCodecId> {
        let [little, big] = match (self.encoding, self.sample_size()) {
            (PCM, 1) => [CODEC_ID_PCM_U8; 2],
            (PCM, 2) => [CODEC_ID_PCM_S16LE, CODEC_ID_PCM_S16BE],
            (PCM, 3) => [CODEC_ID_PCM_S24LE, CODEC_ID_PCM_S24BE],
            (PCM, 4) => [CODEC_ID_PCM_S32LE, CODEC_ID_PCM_S32BE],
            (FLOAT, 4) => [CODEC_ID_PCM_F32LE, CODEC_ID_PCM_F32BE],
            (FLOAT, 8) => [CODEC_ID_PCM_F64LE, CODEC_ID_PCM_F64BE],
            (A_LAW, _) => [CODEC_ID_PCM_ALAW; 2],
            (MU_LAW, _) => [CODEC_ID_PCM_MULAW; 2],
            (MICROSOFT_ADPCM, _) if self.bits == 4 => [CODEC_ID_ADPCM_MS; 2],
            (IMA_ADPCM, _) if self.bits == 4 => [CODEC_ID_ADPCM_IMA_WAV; 2],
            _ => return None,
        };
        Some(if self.order == ByteOrder::Big { big } else { little })
    }

    fn unsupported(&self) -> Error {
        Error::Unsupported(format!("sound in WAV encoding {:#x} with {} bits", self.encoding, self.bits))
    }

    fn part(&self, data: &Bytes, blocks: Blocks, frames: usize) -> Result<Vec<Part>> {
        let rate = Part::check_rate(self.rate)?;
        let mut codec = AudioCodecParameters::new();
        codec.for_codec(self.codec().ok_or_else(|| self.unsupported())?);
        codec.with_sample_rate(rate).with_channels(Channels::Discrete(self.channels));
        codec.with_frames_per_block(blocks.frames as u64);
        codec.with_max_frames_per_packet((blocks.per_packet() * blocks.frames) as u64);
        let layout = Layout::new(self.channels.into(), self.speaker_mask.into());
        let packing = Packing::Blocks(blocks);
        Ok(vec![Part { bytes: data.clone(), packing, codec, layout, rate, heard: 0..frames as i64 }])
    }
}

impl Blocks {
    fn per_packet(self) -> usize {
        FRAMES_PER_PACKET.div_ceil(self.frames)
    }
}

pub struct BlockPackets {
    data: Bytes,
    blocks: Blocks,
    next_block: usize,
}

impl BlockPackets {
    /// From the block that holds the frame `start`.
    pub fn new(data: Bytes, blocks: Blocks, start: i64) -> Self {
        Self { data, blocks, next_block: start as usize / blocks.frames }
    }
}

impl Iterator for BlockPackets {
    type Item = Packet;

    fn next(&mut self) -> Option<Packet> {
        let Blocks { size, frames } = self.blocks;
        let rest = self.data.get(self.next_block * size..)?;
        let mut bytes = rest.chunks(self.blocks.per_packet() * size).next()?.to_vec();
        // The last block may be unfinished.
        let count = bytes.len().div_ceil(size);
        bytes.resize(count * size, 0);
        let stamp = Timestamp::new((self.next_block * frames) as i64);
        self.next_block += count;
        Some(Packet::new(0, stamp, Duration::from((count * frames) as u64), bytes))
    }
}
