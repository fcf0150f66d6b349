//! Where the mix goes. A sound card is reached through a library of its own, because on Linux that
//! links ALSA, which a server may lack.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use kira::backend::{Backend, Renderer};

use crate::controls::Number;
use crate::{Error, RATE, Result};

pub enum Destination {
    /// With the folder of the speaker library.
    Speaker(PathBuf),
    File(PathBuf),
    Nowhere,
}

/// kira's end of the mixer, which the sound card's thread or the frame loop draws from.
pub struct Tap {
    /// With the rate that it was last told.
    renderer: Mutex<Option<(Renderer, u32)>>,
    pub clock: Arc<Number>,
    pub speaker_failed: AtomicBool,
    pub is_muted: AtomicBool,
}

impl Tap {
    /// It is never freed, since a device's thread may call it until the process ends.
    pub fn new() -> &'static Self {
        let tap = Self {
            renderer: Mutex::new(None),
            clock: Arc::default(),
            speaker_failed: false.into(),
            is_muted: false.into(),
        };
        Box::leak(tap.into())
    }

    fn lock(&self) -> MutexGuard<'_, Option<(Renderer, u32)>> {
        self.renderer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn fill(&self, samples: &mut [f32], channels: u16, rate: u32) {
        let mut guard = self.lock();
        let Some((renderer, told)) = &mut *guard else { return };
        if std::mem::replace(told, rate) != rate {
            renderer.on_change_sample_rate(rate);
        }
        renderer.on_start_processing();
        renderer.process(samples, channels);
        if self.is_muted.load(Relaxed) {
            samples.fill(0.0);
        }
        self.clock.set(self.clock.get() + (samples.len() / usize::from(channels)) as f64 / f64::from(rate));
    }
}

pub struct TapBackend(&'static Tap);

impl Backend for TapBackend {
    type Settings = &'static Tap;
    type Error = ();

    fn setup(tap: &'static Tap, _: usize) -> std::result::Result<(Self, u32), ()> {
        Ok((Self(tap), RATE))
    }

    fn start(&mut self, renderer: Renderer) -> std::result::Result<(), ()> {
        *self.0.lock() = Some((renderer, RATE));
        Ok(())
    }
}

/// A `Tap`, in a form that can cross into the speaker library.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Feed {
    tap: usize,
    fill: unsafe extern "C" fn(usize, *mut f32, usize, u16, u32),
    end: unsafe extern "C" fn(usize),
}

impl Feed {
    pub(crate) fn new(tap: &'static Tap) -> Self {
        unsafe extern "C" fn fill(tap: usize, samples: *mut f32, count: usize, channels: u16, rate: u32) {
            // SAFETY: `Feed::fill` passes back the static tap, and the parts of a slice.
            let (tap, samples) = unsafe { (&*(tap as *const Tap), std::slice::from_raw_parts_mut(samples, count)) };
            if std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| tap.fill(samples, channels, rate))).is_err() {
                samples.fill(0.0);
            }
        }
        unsafe extern "C" fn end(tap: usize) {
            // SAFETY: as above.
            unsafe { &*(tap as *const Tap) }.speaker_failed.store(true, Relaxed);
        }
        Self { tap: std::ptr::from_ref(tap) as usize, fill, end }
    }

    pub fn fill(self, samples: &mut [f32], channels: u16, rate: u32) {
        // SAFETY: only `new` makes a `Feed`.
        unsafe { (self.fill)(self.tap, samples.as_mut_ptr(), samples.len(), channels, rate) }
    }

    /// Says that the device has gone.
    pub fn end(self) {
        // SAFETY: as above.
        unsafe { (self.end)(self.tap) }
    }
}

pub fn wav_spec(channels: u16) -> hound::WavSpec {
    hound::WavSpec { channels, sample_rate: RATE, bits_per_sample: 16, sample_format: hound::SampleFormat::Int }
}

pub struct MixFile {
    name: String,
    writer: hound::WavWriter<BufWriter<File>>,
}

impl MixFile {
    /// A WAV counts its bytes in 32 bits, which is about six and a half hours.
    const MAX_SAMPLES: u32 = (u32::MAX - (1 << 20)) / 2;

    pub fn create(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        match hound::WavWriter::create(path, wav_spec(2)) {
            Ok(writer) => Ok(Self { name, writer }),
            Err(cause) => Err(Error::Mix(name, cause)),
        }
    }

    /// The file is whole after every call, however the program ends.
    pub fn append(&mut self, samples: &[f32]) -> Result<()> {
        let samples = if self.writer.len() < Self::MAX_SAMPLES { samples } else { &[] };
        let written = samples.iter().try_for_each(|sample| self.writer.write_sample((sample * 32768.0).round() as i16));
        written.and_then(|()| self.writer.flush()).map_err(|cause| Error::Mix(self.name.clone(), cause))
    }
}
