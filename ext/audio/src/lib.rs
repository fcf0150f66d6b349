//! Decoding, MIDI, synthesis and the mixer. Knows nothing of Ruby.

mod bytes;
mod clip;
mod controls;
mod error;
mod format;
mod midi;
mod mixer;
mod output;
mod read_ahead;
mod recording;
mod speaker;
mod synthesis;
#[cfg(test)]
mod tests;
mod timeline;
mod voice;

pub use bytes::try_copy;
pub use clip::{Clip, Playing};
pub use controls::{Controls, Moment};
pub use error::{Error, Result};
pub use midi::choose_sound_font;
pub use mixer::Mixer;
pub use output::{Destination, Feed};
pub use speaker::check_speaker;
pub use synthesis::{Samples, Tone, Waveform};

/// Of the synthesisers, of a written mix, and the `frequency` at which a sound has its own pitch.
pub const RATE: u32 = 44_100;
