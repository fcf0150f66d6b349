//! Telling what a file holds, by its content.

use crate::bytes::stands_at;
use crate::recording::mpeg;
use crate::{Error, Result};

/// How much may come before the sound, apart from tags: a Mac's file header, say, or half an MP3 frame.
const MAX_JUNK: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Format {
    Wav,
    Ogg,
    Flac,
    Mpeg,
    Midi,
}

impl Format {
    /// The format, and where it starts.
    pub fn find(file: &[u8]) -> Result<(Self, usize)> {
        let mut start = 0;
        while let Some(size) = mpeg::tag_size(file, start) {
            start += size;
        }
        let found = (start..file.len()).take(MAX_JUNK).find_map(|at| Some((Self::starting_at(file, at)?, at)));
        found.ok_or_else(|| match file {
            _ if start > file.len() => Error::Truncated,
            [b'O', b'g', b'g', b'S', ..] => Error::damaged("its first pages, which hold the codebooks, are missing"),
            _ => Error::UnknownFormat,
        })
    }

    fn starting_at(file: &[u8], at: usize) -> Option<Self> {
        match file.get(at..at + 4)? {
            b"RIFF" | b"RIFX" | b"RF64" | b"BW64" => stands_at(file, at + 8, b"WAVE").then_some(Self::Wav),
            b"OggS" => stands_at(file, at + 4, b"\0\x02").then_some(Self::Ogg),
            b"fLaC" => stands_at(file, at + 5, b"\0\0\x22").then_some(Self::Flac),
            b"MThd" => stands_at(file, at + 4, b"\0\0").then_some(Self::Midi),
            _ => mpeg::run_starts_at(file, at).then_some(Self::Mpeg),
        }
    }
}
