//! Playing any number of channels on two.

use std::f32::consts::FRAC_1_SQRT_2;

use kira::Frame;
use symphonia::core::audio::{Channels, Position};

/// Which loudspeaker each channel is meant for.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    channels: usize,
    /// The channels take these in order. Any beyond them play in the centre.
    speakers: Position,
}

impl Layout {
    /// `mask` is as in a WAV file, where 0 stands for the usual speakers.
    pub fn new(channels: usize, mask: u64) -> Self {
        const QUADRAPHONIC: u64 = 0x33;
        const FIVE: u64 = 0x37;
        const SIX_POINT_ONE: u64 = 0x70f;
        const SEVEN_POINT_ONE: u64 = 0x63f;
        let mask = match (mask, channels) {
            (0, 4) => QUADRAPHONIC,
            (0, 5) => FIVE,
            (0, 7) => SIX_POINT_ONE,
            (0, _) => SEVEN_POINT_ONE,
            _ => mask,
        };
        Self { channels: channels.max(1), speakers: Position::from_bits_truncate(mask) }
    }

    pub fn of(channels: &Channels) -> Self {
        let mask = if let Channels::Positioned(speakers) = channels { speakers.bits() } else { 0 };
        Self::new(channels.count(), mask)
    }

    /// Appends a frame for each group of interleaved samples.
    pub fn mix(self, samples: &[f32], frames: &mut Vec<Frame>) {
        let groups = samples.chunks_exact(self.channels);
        if self.channels <= 2 {
            return frames.extend(groups.map(|group| Frame::new(sane(group[0]), sane(group[self.channels - 1]))));
        }
        let first = frames.len();
        frames.resize(first + groups.len(), Frame::ZERO);
        let mut speakers = self.speakers.iter();
        for channel in 0..self.channels {
            let share = share_of(speakers.next().unwrap_or(Position::FRONT_CENTER));
            for (frame, group) in frames[first..].iter_mut().zip(groups.clone()) {
                *frame += share * sane(group[channel]);
            }
        }
    }
}

/// A file of floats can hold anything, and one NaN would silence the whole mix.
fn sane(sample: f32) -> f32 {
    if sample.is_finite() { sample } else { 0.0 }
}

/// The usual fold-down, with the other speakers 3 dB below the front pair. The bass is kept too.
fn share_of(speaker: Position) -> Frame {
    use Position as At;
    let left = At::REAR_LEFT | At::SIDE_LEFT | At::FRONT_LEFT_CENTER | At::TOP_FRONT_LEFT | At::TOP_REAR_LEFT;
    let right = At::REAR_RIGHT | At::SIDE_RIGHT | At::FRONT_RIGHT_CENTER | At::TOP_FRONT_RIGHT | At::TOP_REAR_RIGHT;
    match speaker {
        At::FRONT_LEFT => Frame::new(1.0, 0.0),
        At::FRONT_RIGHT => Frame::new(0.0, 1.0),
        At::FRONT_CENTER => Frame::from_mono(FRAC_1_SQRT_2),
        _ if left.contains(speaker) => Frame::new(FRAC_1_SQRT_2, 0.0),
        _ if right.contains(speaker) => Frame::new(0.0, FRAC_1_SQRT_2),
        _ => Frame::from_mono(0.5),
    }
}
