//! Decoding, MIDI, synthesis and the mixer. Knows nothing of Ruby.

mod clip;
mod controls;
mod error;
mod midi;
mod mixer;
mod output;
mod recording;
mod synthesis;
mod voice;
mod wav;

pub use clip::{Clip, Playing};
pub use controls::Controls;
pub use error::{Error, Result};
pub use mixer::Mixer;
pub use output::{Destination, Feed};
pub use synthesis::{Samples, Tone, Waveform};

/// Of the synthesisers, of a written mix, and the `frequency` at which a sound has its own pitch.
pub const RATE: u32 = 44_100;
