//! `SoundEffect`'s waves.

use std::io::Cursor;
use std::sync::Arc;

use kira::Frame;
use memory::{Category, Counted};

use crate::bytes::try_copy;
use crate::clip::{Playing, Stream};
use crate::read_ahead::BLOCK_FRAMES;
use crate::{RATE, Result};

#[derive(Clone, Copy, Debug)]
pub enum Waveform {
    Square,
    Sine,
    Saw,
    Triangle,
}

/// An oscillator whose pitch and volume may change while its phase carries on.
pub struct Tone {
    waveform: Waveform,
    hertz: f64,
    volume: f64,
    duty: f64,
    /// Gains `hertz` for each sample, and wraps at the sample rate.
    counter: f64,
}

impl Tone {
    pub fn new(waveform: Waveform) -> Self {
        Self { waveform, hertz: 0.0, volume: 0.0, duty: 0.5, counter: 0.0 }
    }

    pub fn set(&mut self, hertz: f64, volume: f64, duty: Option<f64>) {
        let within = |number: f64, least: f64, most: f64| number.max(least).min(most);
        (self.hertz, self.volume) = (within(hertz, 20.0, f64::from(RATE / 2)), within(volume, 0.0, 255.0));
        self.duty = duty.unwrap_or(self.duty);
    }

    pub fn add_to(&mut self, samples: &mut [i16]) {
        for sample in samples {
            self.counter += self.hertz;
            if self.counter >= RATE.into() {
                self.counter -= f64::from(RATE);
            }
            let phase = self.counter / f64::from(RATE);
            let level = match self.waveform {
                Waveform::Square if phase < self.duty => 1.0,
                Waveform::Square => -1.0,
                Waveform::Sine => (std::f64::consts::TAU * phase).sin(),
                Waveform::Saw => 2.0 * phase - 1.0,
                Waveform::Triangle => 4.0 * if phase < 0.75 { phase.min(0.5 - phase) } else { phase - 1.0 },
            };
            *sample = sample.saturating_add((128.0 * self.volume * level) as i16);
        }
    }
}

/// 16-bit mono at `RATE`. A play keeps the samples that it started with.
#[derive(Clone)]
pub struct Samples(Arc<Counted<Vec<i16>>>);

pub struct SamplesStream {
    samples: Samples,
    next: usize,
    playing: Playing,
}

/// Full scale is one less above zero than below.
fn full_scale(is_negative: bool) -> f64 {
    if is_negative { 32768.0 } else { 32767.0 }
}

impl Samples {
    fn new(values: Vec<i16>) -> Self {
        Self(Counted::new(Category::Audio, size_of_val(&values[..]), values).into())
    }

    pub fn silence(count: usize) -> Result<Self> {
        let mut values = Vec::new();
        values.try_reserve_exact(count)?;
        values.resize(count, 0);
        Ok(Self::new(values))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.values())
    }

    /// What `values_mut` would have to copy.
    pub fn shared_bytes(&self) -> usize {
        if Arc::strong_count(&self.0) > 1 { self.bytes() } else { 0 }
    }

    pub fn seconds(&self) -> f64 {
        self.0.len() as f64 / f64::from(RATE)
    }

    pub fn count_in(milliseconds: u32) -> usize {
        (u64::from(RATE) * u64::from(milliseconds) / 1000) as usize
    }

    pub fn from_level(level: f64) -> i16 {
        (level * full_scale(level < 0.0)) as i16
    }

    pub fn to_level(value: i16) -> f64 {
        f64::from(value) / full_scale(value < 0)
    }

    pub fn values(&self) -> &[i16] {
        &self.0
    }

    /// Copies them first, if a play or another sound shares them.
    pub fn values_mut(&mut self) -> Result<&mut [i16]> {
        if Arc::get_mut(&mut self.0).is_none() {
            *self = Self::new(try_copy(&self.0)?);
        }
        Ok(Arc::make_mut(&mut self.0).as_mut_slice())
    }

    pub fn to_wav(&self) -> Result<Vec<u8>> {
        const HEADER_SIZE: usize = 44;
        let mut file = Vec::new();
        file.try_reserve_exact(HEADER_SIZE + self.bytes())?;
        let written =
            hound::WavWriter::new(Cursor::new(&mut file), crate::output::wav_spec(1)).and_then(|mut writer| {
                for values in self.0.chunks(4096) {
                    let mut block = writer.get_i16_writer(values.len() as u32);
                    values.iter().for_each(|&value| block.write_sample(value));
                    block.flush()?;
                }
                writer.finalize()
            });
        written.expect("writing to memory cannot fail");
        Ok(file)
    }

    pub(crate) fn stream(&self, playing: Playing) -> SamplesStream {
        SamplesStream { samples: self.clone(), next: 0, playing }
    }
}

impl Stream for SamplesStream {
    fn rate(&self) -> u32 {
        RATE
    }

    fn read(&mut self, frames: &mut Vec<Frame>) {
        if self.next == self.samples.0.len() && self.playing.take_repeat() {
            self.next = 0;
        }
        let part = self.samples.0[self.next..].iter().take(BLOCK_FRAMES);
        self.next += part.len();
        frames.extend(part.map(|&value| Frame::from_mono(f32::from(value) / 32768.0)));
    }
}
