//! The default sound device, through cpal.

use std::panic::catch_unwind;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

use audio::Feed;
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, Device, ErrorKind, FromSample, SampleFormat, SizedSample, Stream, StreamConfig};

/// About 23 ms. A sound server's own choice can be seconds.
const BUFFER_FRAMES: u32 = 1024;

fn start<T: SizedSample + FromSample<f32>>(
    device: &Device,
    config: StreamConfig,
    feed: Feed,
    failed: Arc<AtomicBool>,
) -> Option<Stream> {
    let (owner, mut mixed) = (std::thread::current(), Vec::new());
    let fill = move |samples: &mut [T], _: &_| {
        mixed.resize(samples.len(), 0.0);
        feed.fill(&mut mixed, config.channels, config.sample_rate);
        samples.iter_mut().zip(&mixed).for_each(|(sample, &value)| *sample = T::from_sample(value));
    };
    let on_error = move |error: cpal::Error| {
        if !matches!(error.kind(), ErrorKind::DeviceChanged | ErrorKind::Xrun | ErrorKind::RealtimeDenied) {
            failed.store(true, Ordering::Relaxed);
            owner.unpark();
        }
    };
    device.build_output_stream(config, fill, on_error, None).ok().filter(|stream| stream.play().is_ok())
}

fn open(feed: Feed, failed: &Arc<AtomicBool>) -> Option<Stream> {
    // Without a card ALSA would print a page of complaints.
    #[cfg(target_os = "linux")]
    let _quiet = alsa::Output::local_error_handler();
    let device = cpal::default_host().default_output_device()?;
    let offered = device.default_output_config().ok()?;
    let start = match offered.sample_format() {
        SampleFormat::I16 => start::<i16>,
        SampleFormat::I32 => start::<i32>,
        SampleFormat::U8 => start::<u8>,
        _ => start::<f32>,
    };
    [BufferSize::Fixed(BUFFER_FRAMES), BufferSize::Default]
        .into_iter()
        .find_map(|buffer_size| start(&device, StreamConfig { buffer_size, ..offered.config() }, feed, failed.clone()))
}

/// Plays `feed` until the device fails, and then tells it so. False if there is no device.
#[unsafe(no_mangle)]
pub extern "C" fn dxruby_rs_open_speaker(feed: Feed) -> bool {
    let (report, outcome) = mpsc::channel();
    // A stream must stay on the thread that made it.
    let keeper = move || {
        let failed = Arc::new(AtomicBool::new(false));
        let stream = catch_unwind(|| open(feed, &failed)).ok().flatten();
        if report.send(stream.is_some()).is_ok() && stream.is_some() {
            while !failed.load(Ordering::Relaxed) {
                std::thread::park();
            }
            feed.end();
        }
    };
    std::thread::Builder::new().name("dxruby-speaker".into()).spawn(keeper).is_ok() && outcome.recv() == Ok(true)
}
