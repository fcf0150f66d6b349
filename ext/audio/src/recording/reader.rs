//! Decoding one part.

use std::ops::Range;

use kira::Frame;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error as Failure;
use symphonia::core::packet::Packet;

use super::container::ContainerPackets;
use super::downmix::Layout;
use super::mpeg::MpegPackets;
use super::part::{Packing, Part};
use super::wav_format::BlockPackets;
use crate::{Error, Result};

/// If none of a part's first packets can be decoded, it is not sound.
const PACKETS_TO_TRY: usize = 64;

pub struct Reader {
    packets: Box<dyn Iterator<Item = Packet> + Send>,
    decoder: Box<dyn AudioDecoder>,
    layout: Layout,
    /// The time stamps to keep. Decoding starts earlier, since a packet can depend on those before it.
    wanted: Range<i64>,
    samples: Vec<f32>,
}

impl Reader {
    pub fn open(part: &Part, first_frame: u64) -> Result<Self> {
        let start = part.heard.start.saturating_add_unsigned(first_frame);
        let bytes = part.bytes.clone();
        let packets: Box<dyn Iterator<Item = Packet> + Send> = match part.packing {
            Packing::Blocks(blocks) => Box::new(BlockPackets::new(bytes, blocks, start)),
            Packing::MpegFrames => Box::new(MpegPackets::new(bytes, start)),
            Packing::Container(kind) => {
                Box::new(ContainerPackets::new(bytes, kind, (first_frame > 0).then_some(start))?)
            }
        };
        let decoder = symphonia::default::get_codecs().make_audio_decoder(&part.codec, &Default::default());
        let decoder = decoder.map_err(Error::damaged)?;
        Ok(Self { packets, decoder, layout: part.layout, wanted: start..part.heard.end, samples: Vec::new() })
    }

    pub fn check(mut self) -> Result<()> {
        let mut outcome = Ok(());
        for packet in self.packets.by_ref().take(PACKETS_TO_TRY) {
            outcome = self.decoder.decode(&packet).map(drop);
            if outcome.is_ok() {
                break;
            }
        }
        outcome.map_err(Error::damaged)
    }

    /// Appends the next frames. False if there are no more.
    pub fn read(&mut self, frames: &mut Vec<Frame>) -> bool {
        let before = frames.len();
        while frames.len() == before {
            let Some(packet) = self.packets.next() else { return false };
            if self.decode(&packet, frames).is_err() {
                // Silence keeps what follows in time.
                frames.resize(before + packet.dur.get() as usize, Frame::ZERO);
            }
            let end = packet.pts.get().saturating_add_unsigned(packet.trim_start.get() + packet.dur.get());
            self.keep_wanted(frames, before, end);
        }
        true
    }

    fn decode(&mut self, packet: &Packet, frames: &mut Vec<Frame>) -> std::result::Result<(), Failure> {
        self.decoder.decode(packet)?.copy_to_vec_interleaved(&mut self.samples);
        self.layout.mix(&self.samples, frames);
        Ok(())
    }

    /// Trims the frames from index `first` on, which end at the time stamp `end`.
    fn keep_wanted(&self, frames: &mut Vec<Frame>, first: usize, end: i64) {
        let count = (frames.len() - first) as i64;
        let start = end.saturating_sub(count);
        let index_of = |stamp: i64| first + stamp.saturating_sub(start).clamp(0, count) as usize;
        frames.truncate(index_of(self.wanted.end));
        frames.drain(first..index_of(self.wanted.start).min(frames.len()));
    }
}
