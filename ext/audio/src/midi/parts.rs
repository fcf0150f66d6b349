//! Which channels play drums. General MIDI has only the tenth, but Roland's GS, Yamaha's XG and
//! General MIDI 2 each have a way to add others, and the synthesiser knows none of them.

use rustysynth::Synthesizer;

const USUAL_DRUMS: u8 = 9;
/// Where a SoundFont keeps its drum kits.
const DRUM_BANK: i32 = 128;

const GM2_DRUM_BANK: u8 = 120;
const GM2_MELODY_BANK: u8 = 121;
const XG_EFFECTS_KIT_BANK: u8 = 126;
const XG_DRUM_BANK: u8 = 127;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Standard {
    #[default]
    General,
    Gs,
    Xg,
}

/// What a system exclusive message can say about the parts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setup {
    Reset(Standard),
    Drums { channel: u8, plays_drums: bool },
}

impl Setup {
    pub fn from_system_exclusive(message: &[u8]) -> Option<Self> {
        match *message.strip_prefix(&[0xf0]).unwrap_or(message) {
            [0x7e, _, 0x09, 0x01 | 0x03, ..] => Some(Self::Reset(Standard::General)),
            [0x41, _, 0x42, 0x12, 0x40 | 0x00, 0x00, 0x7f, ..] => Some(Self::Reset(Standard::Gs)),
            [0x43, _, 0x4c, 0x00, 0x00, 0x7e | 0x7f, ..] => Some(Self::Reset(Standard::Xg)),
            [0x41, _, 0x42, 0x12, 0x40, block @ 0x10..=0x1f, 0x15, kit, ..] => {
                // GS counts the tenth channel first.
                let channel = match block & 0x0f {
                    0 => USUAL_DRUMS,
                    part @ 1..=9 => part - 1,
                    part => part,
                };
                Some(Self::Drums { channel, plays_drums: kit != 0 })
            }
            [0x43, _, 0x4c, 0x08, channel @ 0..16, 0x07, mode, ..] => {
                Some(Self::Drums { channel, plays_drums: mode != 0 })
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Part {
    bank: u8,
    /// As a system exclusive message has set it.
    plays_drums: Option<bool>,
    has_chosen_bank: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Parts {
    standard: Standard,
    parts: [Part; Synthesizer::CHANNEL_COUNT],
}

impl Parts {
    pub fn set_up(&mut self, setup: Setup) {
        match setup {
            Setup::Reset(standard) => *self = Self { standard, ..Self::default() },
            Setup::Drums { channel, plays_drums } => self.parts[usize::from(channel)].plays_drums = Some(plays_drums),
        }
    }

    pub fn select_bank(&mut self, channel: u8, bank: u8) {
        let part = &mut self.parts[usize::from(channel)];
        part.bank = bank;
        part.has_chosen_bank = true;
    }

    fn plays_drums(&self, channel: u8) -> bool {
        let part = self.parts[usize::from(channel)];
        match (self.standard, part.bank) {
            // To GS, the high banks are more instruments.
            (Standard::Gs, _) => part.plays_drums.unwrap_or(channel == USUAL_DRUMS),
            (_, GM2_DRUM_BANK | XG_EFFECTS_KIT_BANK | XG_DRUM_BANK) => true,
            (_, GM2_MELODY_BANK) => false,
            (Standard::Xg, _) if part.has_chosen_bank => part.plays_drums.unwrap_or(false),
            _ => part.plays_drums.unwrap_or(channel == USUAL_DRUMS),
        }
    }

    /// The number that makes the synthesiser's bank select reach the right instruments.
    pub fn bank_select(&self, channel: u8) -> i32 {
        let bank = match self.parts[usize::from(channel)].bank {
            _ if self.plays_drums(channel) => DRUM_BANK,
            GM2_MELODY_BANK => 0,
            bank => bank.into(),
        };
        // The synthesiser adds this by itself on that channel.
        if channel == USUAL_DRUMS { bank - DRUM_BANK } else { bank }
    }
}
