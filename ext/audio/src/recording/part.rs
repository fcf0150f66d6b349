use std::ops::{Deref, Range};
use std::sync::Arc;

use memory::Counted;
use symphonia::core::codecs::audio::AudioCodecParameters;

use super::container::Container;
use super::downmix::Layout;
use super::wav_format::Blocks;
use crate::bytes::try_push;
use crate::{Error, Result};

const MAX_RATE: u32 = 768_000;
/// Far more than any joined or scratched file has.
const MAX_PARTS: usize = 10_000;

/// A share of a file in memory.
#[derive(Clone)]
pub struct Bytes {
    file: Arc<Counted<Vec<u8>>>,
    range: Range<usize>,
}

impl Bytes {
    pub fn new(file: Counted<Vec<u8>>) -> Self {
        Self { range: 0..file.len(), file: file.into() }
    }

    pub fn slice(&self, range: Range<usize>) -> Self {
        Self { file: self.file.clone(), range: self.range.start + range.start..self.range.start + range.end }
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.file[self.range.clone()]
    }
}

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

/// How a part's bytes divide into the packets that its decoder takes.
#[derive(Clone, Copy)]
pub enum Packing {
    Blocks(Blocks),
    MpegFrames,
    Container(Container),
}

/// A stretch of a file with one rate and one codec.
pub struct Part {
    pub bytes: Bytes,
    pub packing: Packing,
    pub codec: AudioCodecParameters,
    pub layout: Layout,
    pub rate: u32,
    /// The time stamps of the frames that are heard. An encoder may have added others before and after.
    pub heard: Range<i64>,
}

impl Part {
    pub fn seconds(&self) -> f64 {
        self.heard.end.saturating_sub(self.heard.start).max(0) as f64 / f64::from(self.rate)
    }

    pub fn check_rate(rate: u32) -> Result<u32> {
        if (1..=MAX_RATE).contains(&rate) { Ok(rate) } else { Err(Error::damaged("its sample rate makes no sense")) }
    }

    pub fn add_to(self, parts: &mut Vec<Self>) -> Result<()> {
        if parts.len() == MAX_PARTS {
            return Err(Error::damaged(format_args!("it is in more than {MAX_PARTS} pieces")));
        }
        try_push(parts, self)
    }
}
