//! Standard MIDI files, played through a SoundFont.

mod bank;
mod sequencer;
mod sound_font;

use std::sync::Arc;

use memory::{Category, Counted};
use midly::{MetaMessage, MidiMessage, Smf, Timing, TrackEventKind};

use crate::clip::Playing;
use crate::{Error, Result};
use sequencer::Sequencer;

#[derive(Clone, Copy)]
enum Action {
    /// Seconds to a quarter note.
    Tempo(f64),
    /// The channel, the command and its two data bytes.
    Message([u8; 4]),
}

/// The tracks of a file, merged.
pub struct Score {
    /// At DirectMusic's ticks, in order.
    events: Counted<Vec<(f64, Action)>>,
    length: f64,
    font: Arc<rustysynth::SoundFont>,
}

impl Score {
    pub fn recognises(file: &[u8]) -> bool {
        file.starts_with(b"MThd") || (file.starts_with(b"RIFF") && file.get(8..12) == Some(b"RMID"))
    }

    pub fn parse(file: &[u8]) -> Result<Self> {
        let Smf { header, tracks } = Smf::parse(file).map_err(Error::damaged)?;
        if is_cut(file) || tracks.is_empty() {
            return Err(Error::Truncated);
        }
        // A file that counts in film frames has no tempo, and so stays at two quarter notes a second.
        let (per_quarter, has_tempo) = match header.timing {
            Timing::Metrical(ticks) => (f64::from(ticks.as_int()), true),
            Timing::Timecode(rate, parts) => (f64::from(rate.as_f32()) * f64::from(parts) / 2.0, false),
        };
        if per_quarter == 0.0 {
            return Err(Error::damaged("it has no ticks to a quarter note"));
        }
        let (mut events, mut length) = (Vec::new(), 0.0_f64);
        for track in tracks {
            let mut ticks = 0.0;
            for event in track {
                ticks += f64::from(event.delta.as_int());
                let at = ticks * Playing::TICKS_PER_QUARTER / per_quarter;
                length = length.max(at);
                events.extend(match event.kind {
                    TrackEventKind::Midi { channel, message } => bytes_of(message)
                        .map(|[command, a, b]| (at, Action::Message([channel.as_int(), command, a, b]))),
                    TrackEventKind::Meta(MetaMessage::Tempo(micros)) if has_tempo => {
                        Some((at, Action::Tempo(f64::from(micros.as_int()) / 1e6)))
                    }
                    _ => None,
                });
            }
        }
        events.sort_by(|a, b| a.0.total_cmp(&b.0));
        let events = Counted::new(Category::Audio, size_of_val(&events[..]), events);
        Ok(Self { events, length, font: sound_font::shared()? })
    }

    pub fn bytes(&self) -> usize {
        self.events.counted_bytes()
    }

    pub fn stream(score: &Arc<Self>, playing: Playing) -> Result<Sequencer> {
        Sequencer::new(score.clone(), playing)
    }
}

/// Whether a track is missing or ends early. The parser would play what there is without a word.
fn is_cut(file: &[u8]) -> bool {
    let Some(&[b'M', b'T', b'h', b'd', _, _, _, _, _, _, high, low]) = file.first_chunk() else { return false };
    let next = |rest: &[u8]| Some(8 + u32::from_be_bytes(*rest.get(4..)?.first_chunk()?) as usize);
    (0..=u16::from_be_bytes([high, low])).try_fold(file, |rest, _| rest.get(next(rest)?..)).is_none()
}

fn bytes_of(message: MidiMessage) -> Option<[u8; 3]> {
    Some(match message {
        MidiMessage::NoteOff { key, vel } => [0x80, key.into(), vel.into()],
        MidiMessage::NoteOn { key, vel } => [0x90, key.into(), vel.into()],
        MidiMessage::Controller { controller, value } => [0xb0, controller.into(), value.into()],
        MidiMessage::ProgramChange { program } => [0xc0, program.into(), 0],
        MidiMessage::PitchBend { bend } => [0xe0, bend.0.as_int() as u8 & 0x7f, (bend.0.as_int() >> 7) as u8],
        MidiMessage::Aftertouch { .. } | MidiMessage::ChannelAftertouch { .. } => return None,
    })
}
