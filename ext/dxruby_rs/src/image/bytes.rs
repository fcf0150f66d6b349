//! Images as Strings: the bytes of a file, or bare pixels.

use graphics::Work;
use graphics::image::Snapshot;
use magnus::{Object, RClass, RHash, RString, Value};
use pictures::Format;

use super::{Image, files};
use crate::ruby::raw::Array;
use crate::ruby::{
    Choice, Error, FromArg, Held, Key, Options, Receiver, Result, background, bytes, functions, methods,
};

const DEFAULT_FPS: f64 = 10.0;
/// For each pixel, most of it in touching fresh memory.
const COPYING_WORK: u64 = 10;

fn encode(image: Held<Image>, format: Option<Choice>, keywords: Option<RHash>) -> Result<RString> {
    let name = format.map_or("png".into(), |Choice(name)| name);
    let format = Format::named(&name)
        .ok_or_else(|| Error::argument(format_args!("format must be {}, not {name}", Format::NAMES)))?;
    let mut given = Options::new();
    let keywords = given.read_only(keywords, &[Key::Quality])?;
    let quality = match keywords.get::<i32>(Key::Quality)? {
        None => None,
        Some(_) if !format.has_quality() => return Err(Error::argument(format_args!("{name} takes no quality"))),
        Some(quality @ 1..=100) => Some(quality as u8),
        Some(other) => return Err(Error::argument(format_args!("quality must be from 1 to 100, not {other}"))),
    };
    bytes::to_string(&files::encode(image.snapshot()?, format, quality)?)
}

fn encode_gif(frames: Array, keywords: Option<RHash>) -> Result<RString> {
    let mut given = Options::new();
    let keywords = given.read_only(keywords, &[Key::Fps])?;
    let fps = keywords.get::<f64>(Key::Fps)?;
    if let Some(fps) = fps.filter(|fps| !fps.is_finite() || *fps <= 0.0) {
        return Err(Error::argument(format_args!("fps must be above 0, not {fps}")));
    }
    let frames = frames.iter().map(|frame| gif_frame(frame, fps)).collect::<Result<Vec<_>>>()?;
    let mut sizes = frames.iter().map(|(picture, _)| picture.view().size);
    let size = sizes.next().ok_or_else(|| Error::argument("a GIF needs at least one frame"))?;
    if let Some(other) = sizes.find(|&other| other != size) {
        return Err(Error::argument(format_args!("every frame must be {size} like the first, not {other}")));
    }
    let work = pictures::encoding_work(size, Format::Gif) * frames.len() as u64;
    let file = background::run(work, move |cancel| {
        pictures::encode_animation(frames.iter().map(|(picture, seconds)| (picture.view(), *seconds)), cancel)
    })??;
    bytes::to_string(&file)
}

/// An Image, or a pair of an Image and its seconds, which `fps` overrides.
fn gif_frame(frame: Value, fps: Option<f64>) -> Result<(Snapshot, f64)> {
    let (image, own_seconds) = match Array::new(frame) {
        Some(pair) => (pair.at(0), f64::from_arg(pair.at(1), "the seconds of a frame")?),
        None => (frame, DEFAULT_FPS.recip()),
    };
    if !own_seconds.is_finite() || own_seconds < 0.0 {
        return Err(Error::argument(format_args!("the seconds of a frame must be 0 or more, not {own_seconds}")));
    }
    Ok((Image::of(image, "each frame")?.snapshot()?, fps.map_or(own_seconds, f64::recip)))
}

fn to_rgba(image: Held<Image>) -> Result<RString> {
    let picture = image.snapshot()?;
    let work = Work::of_pixels(picture.view().size) * COPYING_WORK;
    bytes::to_string(&background::run(work, move |_| pictures::to_rgba(picture.view()))??)
}

fn from_rgba(width: i32, height: i32, rgba: RString) -> Result<Value> {
    let size = pictures::picture_size(width, height)?;
    let needed = 4 * size.area();
    if rgba.len() != needed {
        return Err(Error::argument(format_args!("{size} pixels need {needed} bytes, not {}", rgba.len())));
    }
    let rgba = bytes::from_string(rgba)?;
    let work = Work::of_pixels(size) * COPYING_WORK;
    Image::wrap(background::run(work, move |_| pictures::from_rgba(size, &rgba))??)
}

pub fn init(class: RClass) -> Result<()> {
    functions!(class.singleton_class()?,
        "encode_gif"(frames, [keywords]) => encode_gif,
        "from_rgba"(width, height, bytes) => from_rgba,
    )?;
    methods!(class,
        "encode"([format, keywords]) => encode,
        "to_rgba"() => to_rgba,
    )
}
