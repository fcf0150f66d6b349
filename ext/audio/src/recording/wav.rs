//! The chunks of a WAV file. The programs that write them get sizes wrong, forget padding and choose
//! their own order, so a size is believed only if it leads to another chunk or to the end.

use std::ops::Range;

use super::part::{Bytes, Part};
use super::wav_format::{ByteOrder, WavFormat};
use crate::bytes::{array_at, find, stands_at, try_push};
use crate::{Error, Result};

const HEADER_SIZE: usize = 8;
/// That of the outermost chunk also says "WAVE".
const FILE_HEADER_SIZE: usize = 12;
/// What a program writes when it cannot go back to fill the size in.
const UNKNOWN_SIZE: usize = 0x7fff_0000;
/// Some count the header as part of the data.
const HEADER_SLACK: usize = 64;
/// The most that titles and the like are taken to need, after the samples.
const TRAILER_SIZE: usize = 4096;
const WELL_KNOWN: [&[u8; 4]; 9] = [b"fmt ", b"data", b"fact", b"LIST", b"smpl", b"cue ", b"id3 ", b"ID3 ", b"RIFF"];

#[derive(Clone, Copy)]
struct Chunk {
    name: [u8; 4],
    /// Where its body is, by its own account.
    start: usize,
    end: usize,
}

struct Chunks<'a> {
    file: &'a [u8],
    order: ByteOrder,
    /// By the account of the outermost chunk.
    file_end: usize,
}

impl Chunks<'_> {
    fn at(&self, at: usize) -> Option<Chunk> {
        let name: [u8; 4] = array_at(self.file, at)?;
        let start = at + HEADER_SIZE;
        let end = start.saturating_add(self.order.u32_at(self.file, at + 4)? as usize);
        name.iter().all(|letter| (b' '..=b'~').contains(letter)).then_some(Chunk { name, start, end })
    }

    fn well_known_at(&self, at: usize) -> Option<Chunk> {
        self.at(at).filter(|chunk| WELL_KNOWN.contains(&&chunk.name))
    }

    /// The chunk that follows the body `body`, with or without the byte that should pad an odd size.
    fn after(&self, body: Range<usize>) -> Option<Chunk> {
        let places = [body.end.saturating_add(body.len() % 2), body.end];
        let well_known = places.into_iter().find_map(|at| self.well_known_at(at));
        well_known.or_else(|| places.into_iter().find_map(|at| self.at(at).filter(|it| it.end <= self.file.len())))
    }

    /// For when a size has led nowhere.
    fn search(&self, from: usize, name: &[u8; 4]) -> Option<Chunk> {
        self.at(find(self.file, from, name)?)
    }

    /// Where the samples of a data chunk really are.
    fn samples(&self, data: Chunk) -> Result<Range<usize>> {
        let size = data.end - data.start;
        let file_size_agrees = (data.end..data.end.saturating_add(TRAILER_SIZE)).contains(&self.file_end);
        if data.end > self.file.len() + HEADER_SLACK && size < UNKNOWN_SIZE && file_size_agrees {
            return Err(Error::Truncated);
        }
        let is_last = size > 0 && self.file_end < data.end.saturating_add(HEADER_SIZE);
        let is_tagged = stands_at(self.file, data.end, b"TAG") || stands_at(self.file, data.end, b"ID3");
        let is_followed = self.after(data.start..data.end).is_some();
        let is_true = data.end <= self.file.len() && (is_last || is_tagged || is_followed);
        Ok(data.start..if is_true { data.end } else { self.end_of_samples(data) })
    }

    /// Before any chunks at the end of the file, which would be heard as a click.
    fn end_of_samples(&self, data: Chunk) -> usize {
        let is_inside = (data.end.saturating_add(HEADER_SLACK)..self.file.len()).contains(&self.file_end);
        let end = if is_inside { self.file_end } else { self.file.len() };
        let mut places = data.start.max(end.saturating_sub(TRAILER_SIZE))..end;
        places.find(|&at| self.well_known_at(at).is_some_and(|chunk| chunk.end <= end)).unwrap_or(end)
    }
}

/// One for each data chunk, of which a joined file has several.
pub fn parts(file: &Bytes) -> Result<Vec<Part>> {
    let mut parts = Vec::new();
    let mut start = Some(0);
    while let Some(at) = start {
        start = read_wave(&file.slice(at..file.len()), &mut parts)?.map(|next| at + next);
    }
    Ok(parts)
}

/// Returns where another WAV file is joined on, if one is.
fn read_wave(file: &Bytes, parts: &mut Vec<Part>) -> Result<Option<usize>> {
    let order = if file.starts_with(b"RIFX") { ByteOrder::Big } else { ByteOrder::Little };
    let file_end = HEADER_SIZE.saturating_add(order.u32_at(file, 4).ok_or(Error::Truncated)? as usize);
    let chunks = Chunks { file, order, file_end };
    let mut format = None;
    let mut frame_count = None;
    let mut bodies = Vec::new();
    let mut joined = None;
    let mut next = chunks.at(FILE_HEADER_SIZE).or_else(|| chunks.search(FILE_HEADER_SIZE, b"fmt "));
    while let Some(chunk) = next {
        let mut body = chunk.start..chunk.end;
        match &chunk.name {
            b"fmt " => format = format.or(Some(chunk)),
            b"fact" => frame_count = order.u32_at(file, chunk.start),
            b"data" => {
                body = chunks.samples(chunk)?;
                try_push(&mut bodies, body.clone())?;
            }
            b"RIFF" if !bodies.is_empty() && stands_at(file, chunk.start, b"WAVE") => {
                joined = Some(chunk.start - HEADER_SIZE);
                break;
            }
            _ => {}
        }
        next = chunks.after(body).or_else(|| bodies.is_empty().then(|| chunks.search(chunk.start, b"data"))?);
    }
    if bodies.is_empty() {
        return Err(if file_end > file.len() { Error::Truncated } else { Error::damaged("it has no data chunk") });
    }
    let format = format.or_else(|| chunks.search(0, b"fmt ")).ok_or_else(|| Error::damaged("it has no fmt chunk"))?;
    let format = WavFormat::read(&file[format.start..], order).ok_or(Error::Truncated)?;
    for body in bodies {
        for part in format.parts(&file.slice(body), frame_count)? {
            part.add_to(parts)?;
        }
    }
    Ok(joined)
}
