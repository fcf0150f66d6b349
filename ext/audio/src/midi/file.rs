//! Reading a standard MIDI file.
//!
//! Old sequencers wrote wrong track lengths and counts, and relied on running status across meta and
//! system events. Their files played on Windows, and a parser that keeps to the standard drops notes
//! from them without a word. So tracks are found by their mark, and read until they say that they end.

use super::parts::Setup;
use crate::bytes::{array_at, find, stands_at, try_push};
use crate::clip::Playing;
use crate::{Error, Result};

const TRACK_MARK: &[u8] = b"MTrk";
const HEADER_SIZE: usize = 14;
/// Its tracks are separate pieces, one after another.
const SEQUENTIAL_FORMAT: u16 = 2;

const END_OF_TRACK: u8 = 0x2f;
const TEMPO: u8 = 0x51;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// Seconds to a quarter note.
    Tempo(f64),
    Message {
        channel: u8,
        command: u8,
        data: [u8; 2],
    },
    Setup(Setup),
}

#[derive(Clone, Copy, Debug)]
pub struct Event {
    /// In DirectMusic's ticks.
    pub at: f64,
    /// Its place in the file, which orders the events of one moment.
    order: u32,
    pub action: Action,
}

/// The events of all tracks in order, and the tick at which the last track ends.
pub fn read(file: &[u8]) -> Result<(Vec<Event>, f64)> {
    let header: [u8; HEADER_SIZE] = array_at(file, 0).ok_or(Error::Truncated)?;
    let [.., format_high, format_low, _, _, timing_high, timing_low] = header;
    let is_sequential = u16::from_be_bytes([format_high, format_low]) == SEQUENTIAL_FORMAT;
    let timing = Timing::new(timing_high, timing_low)?;
    let mut events = Vec::new();
    let mut length = 0.0_f64;
    let mut next_track = Some(find(file, HEADER_SIZE, TRACK_MARK).ok_or(Error::Truncated)?);
    while let Some(mark) = next_track {
        let mut track = Track::at(file, mark)?;
        let start = if is_sequential { length } else { 0.0 };
        length = length.max(track.read(timing, start, &mut events)?);
        next_track = find(file, track.end, TRACK_MARK);
    }
    events.sort_unstable_by(|a, b| a.at.total_cmp(&b.at).then(a.order.cmp(&b.order)));
    Ok((events, length))
}

#[derive(Clone, Copy)]
struct Timing {
    ticks_per_quarter: f64,
    has_tempo: bool,
}

impl Timing {
    fn new(high: u8, low: u8) -> Result<Self> {
        let has_tempo = high < 0x80;
        let ticks_per_quarter = if has_tempo {
            f64::from(u16::from_be_bytes([high, low]))
        } else {
            // It counts in film frames, and so stays at two quarter notes a second.
            let frames_per_second = if high.wrapping_neg() == 29 { 29.97 } else { f64::from(high.wrapping_neg()) };
            frames_per_second * f64::from(low) / 2.0
        };
        if ticks_per_quarter == 0.0 {
            return Err(Error::damaged("it has no ticks to a quarter note"));
        }
        Ok(Self { ticks_per_quarter, has_tempo })
    }
}

struct Track<'a> {
    unread: &'a [u8],
    /// Where it ends in the file.
    end: usize,
    claims_more_than_the_file: bool,
    running_status: Option<u8>,
    has_ended: bool,
}

impl<'a> Track<'a> {
    fn at(file: &'a [u8], mark: usize) -> Result<Self> {
        let start = mark + 8;
        let length = u32::from_be_bytes(array_at(file, mark + 4).ok_or(Error::Truncated)?) as usize;
        let claimed_end = start.saturating_add(length);
        // A length that seems right is kept to, since a title may spell the mark. It cannot be right past another track.
        let another = find(file, start, b"MTrk\0");
        let seems_right = claimed_end == file.len() || stands_at(file, claimed_end, TRACK_MARK);
        let end = if seems_right {
            another.map_or(claimed_end, |another| another.min(claimed_end))
        } else {
            find(file, start, TRACK_MARK).unwrap_or(file.len())
        };
        let claims_more_than_the_file = claimed_end > file.len() && end == file.len();
        Ok(Self { unread: &file[start..end], end, claims_more_than_the_file, running_status: None, has_ended: false })
    }

    /// Adds its events, from the tick `start` on, and returns the tick at which it ends.
    fn read(&mut self, timing: Timing, start: f64, events: &mut Vec<Event>) -> Result<f64> {
        let mut ticks = 0.0;
        let mut at = start;
        while !self.has_ended
            && let Some(delay) = self.number()
            && let Some(action) = self.action()
        {
            ticks += f64::from(delay);
            at = start + ticks * Playing::TICKS_PER_QUARTER / timing.ticks_per_quarter;
            if let Some(action) = action.filter(|action| timing.has_tempo || !matches!(action, Action::Tempo(_))) {
                try_push(events, Event { at, order: events.len() as u32, action })?;
            }
        }
        if self.claims_more_than_the_file && !self.has_ended { Err(Error::Truncated) } else { Ok(at) }
    }

    fn byte(&mut self) -> Option<u8> {
        self.unread.split_off_first().copied()
    }

    fn bytes(&mut self, count: u32) -> Option<&'a [u8]> {
        self.unread.split_off(..count as usize)
    }

    /// Seven bits to a byte, and at most four bytes.
    fn number(&mut self) -> Option<u32> {
        let mut number = 0;
        for _ in 0..4 {
            let byte = self.byte()?;
            number = number << 7 | u32::from(byte & 0x7f);
            if byte < 0x80 {
                break;
            }
        }
        Some(number)
    }

    /// `None` if the bytes run out, and `Some(None)` for an event that makes no difference to the sound.
    fn action(&mut self) -> Option<Option<Action>> {
        let status = match (*self.unread.first()?, self.running_status) {
            (..0x80, Some(running)) => running,
            _ => self.byte()?,
        };
        match status {
            0x80..0xf0 => self.message(status).map(Some),
            0xf0 | 0xf7 => {
                let length = self.number()?;
                Some(Setup::from_system_exclusive(self.bytes(length)?).map(Action::Setup))
            }
            0xff => self.meta_event(),
            0xf1 | 0xf3 => self.bytes(1).map(|_| None),
            0xf2 => self.bytes(2).map(|_| None),
            _ => Some(None),
        }
    }

    fn message(&mut self, status: u8) -> Option<Action> {
        self.running_status = Some(status);
        let command = status & 0xf0;
        let first = self.byte()?;
        let second = if matches!(command, 0xc0 | 0xd0) { 0 } else { self.byte()? };
        Some(Action::Message { channel: status & 0x0f, command, data: [first.min(127), second.min(127)] })
    }

    fn meta_event(&mut self) -> Option<Option<Action>> {
        let kind = self.byte()?;
        if kind == END_OF_TRACK {
            self.has_ended = true;
            return Some(None);
        }
        let length = self.number()?;
        let microseconds = match (kind, self.bytes(length)?) {
            (TEMPO, &[high, middle, low, ..]) => u32::from_be_bytes([0, high, middle, low]),
            _ => 0,
        };
        Some((microseconds > 0).then(|| Action::Tempo(f64::from(microseconds) / 1e6)))
    }
}
