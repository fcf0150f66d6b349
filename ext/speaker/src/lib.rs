//! The default sound device, through cpal.

use std::error::Error;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

use audio::Feed;
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, Device, ErrorKind, FromSample, SampleFormat, SizedSample, Stream, StreamConfig};
use loader::Answer;

/// About 23 ms. A sound server's own choice can be seconds.
const BUFFER_FRAMES: u32 = 1024;

fn start<T: SizedSample + FromSample<f32>>(
    device: &Device,
    config: StreamConfig,
    feed: Feed,
    failed: Arc<AtomicBool>,
) -> Result<Stream, cpal::Error> {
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
    let stream = device.build_output_stream(config, fill, on_error, None)?;
    stream.play()?;
    Ok(stream)
}

/// With the name of its device.
fn open(feed: Feed, failed: &Arc<AtomicBool>) -> Result<(Stream, String), Box<dyn Error>> {
    // Without a card ALSA would print a page of complaints.
    #[cfg(target_os = "linux")]
    let _quiet = alsa::Output::local_error_handler();
    let device = cpal::default_host().default_output_device().ok_or("the system has none")?;
    let offered = device.default_output_config()?;
    let start = match offered.sample_format() {
        SampleFormat::I16 => start::<i16>,
        SampleFormat::I32 => start::<i32>,
        SampleFormat::U8 => start::<u8>,
        _ => start::<f32>,
    };
    let start_with =
        |buffer_size| start(&device, StreamConfig { buffer_size, ..offered.config() }, feed, failed.clone());
    let stream = start_with(BufferSize::Fixed(BUFFER_FRAMES)).or_else(|_| start_with(BufferSize::Default))?;
    let name = device.description().map_or_else(|_| "the default device".into(), |about| about.name().into());
    Ok((stream, name))
}

/// Holds the stream until its device fails. A stream must stay on the thread that made it.
fn keep(feed: Feed, report: impl Fn(Result<String, String>)) {
    let failed = Arc::new(AtomicBool::new(false));
    let (stream, name) = match open(feed, &failed) {
        Ok(opened) => opened,
        Err(cause) => return report(Err(cause.to_string())),
    };
    report(Ok(name));
    while !failed.load(Ordering::Relaxed) {
        std::thread::park();
    }
    feed.end();
    drop(stream);
}

/// Starts to play `feed`, and answers with the name of the device. If that fails later, `feed` is told.
#[unsafe(no_mangle)]
pub extern "C" fn dxruby_rs_open_speaker(feed: Feed) -> Answer {
    Answer::of(|| {
        let (sender, outcome) = mpsc::channel();
        let keeper = move || keep(feed, |opened| drop(sender.send(opened)));
        std::thread::Builder::new().name("dxruby-speaker".into()).spawn(keeper).map_err(|cause| cause.to_string())?;
        outcome.recv().map_err(|_| "its driver panicked")?
    })
}
