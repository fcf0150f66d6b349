//! The frames of an animated GIF, PNG or WebP, each as the whole picture that is shown.

use std::io::Read;
use std::sync::Arc;

use graphics::image::Bitmap;
use graphics::{Cancel, Error, Result, Size};
use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::{AnimationDecoder, Frames};

use super::general::{explain, prepare};
use super::{Kind, cut_short, damaged, decode, unless_it_panics};
use crate::channels::from_rgba;
use crate::limits::{MAX_FRAMES, MAX_PIXELS};
use crate::stream::Reader;

/// What browsers give a frame that states no time.
const DEFAULT_SECONDS: f64 = 0.1;
const GIF_END: &[u8] = b";";

pub struct Frame {
    pub picture: Bitmap,
    pub seconds: f64,
}

/// An animation before any of its pixels are decoded.
struct Pending<'a> {
    size: Size,
    count: usize,
    frames: Frames<'a>,
}

/// A still picture is one frame of no length.
pub fn decode_frames(file: &[u8], cancel: &Arc<Cancel>) -> Result<Vec<Frame>> {
    let kind = Kind::of(file);
    let animation = match kind {
        Kind::Gif => Some(open_gif(file, cancel)?),
        Kind::Png => open_png(file, cancel)?,
        #[cfg(feature = "webp")]
        Kind::WebP => open_webp(file, cancel)?,
        _ => None,
    };
    let Some(Pending { size, count, frames }) = animation else {
        return Ok(vec![Frame { picture: decode(file, cancel)?, seconds: 0.0 }]);
    };
    Error::unless_within("the number of frames", count as i64, 1, MAX_FRAMES)?;
    let pixels = count * size.area();
    Error::unless_within("the number of pixels in all the frames", pixels as i64, 1, MAX_PIXELS)?;
    // The decoder's own three pictures must still fit beside the last frame.
    Error::unless_room("the frames", 4 * (pixels + 3 * size.area()))?;

    let convert = |frame: image::ImageResult<image::Frame>| {
        let frame = frame.map_err(|cause| explain(kind, cause))?;
        let (numerator, denominator) = frame.delay().numer_denom_ms();
        let stated = f64::from(numerator) / (f64::from(denominator) * 1000.0);
        let seconds = if stated == 0.0 && count > 1 { DEFAULT_SECONDS } else { stated };
        Ok(Frame { picture: from_rgba(size, frame.buffer())?, seconds })
    };
    unless_it_panics(kind, || frames.take(count).map(convert).collect())?
}

fn open_gif<'a>(file: &'a [u8], cancel: &'a Cancel) -> Result<Pending<'a>> {
    let mut decoder = GifDecoder::new(Reader::new(file, cancel)).map_err(|cause| explain(Kind::Gif, cause))?;
    let size = prepare(Kind::Gif, &mut decoder)?;
    Ok(Pending { size, count: count_gif_frames(file, size)?, frames: decoder.into_frames() })
}

/// A GIF does not say how many frames it has. Counting stops just past the limit.
fn count_gif_frames(file: &[u8], screen: Size) -> Result<usize> {
    let explain = |cause| match cause {
        gif::DecodingError::UnexpectedEof => cut_short(Kind::Gif),
        _ => damaged(Kind::Gif, cause),
    };
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    // The file may lack its last byte.
    let mut decoder = options.read_info(file.chain(GIF_END)).map_err(explain)?;
    let mut count = 0;
    let mut pixels = 0;
    while count <= MAX_FRAMES as usize {
        match decoder.next_frame_info() {
            Ok(Some(frame)) => pixels += screen.area().max(usize::from(frame.width) * usize::from(frame.height)),
            Ok(None) => break,
            Err(cause) => return Err(explain(cause)),
        }
        // A frame is decoded whole even where it overhangs the screen.
        Error::unless_within("the number of pixels in all the frames", pixels as i64, 1, MAX_PIXELS)?;
        count += 1;
    }
    Ok(count)
}

fn open_png<'a>(file: &'a [u8], cancel: &'a Cancel) -> Result<Option<Pending<'a>>> {
    let control = png::Decoder::new(Reader::new(file, cancel)).read_info().map(|png| png.info().animation_control);
    // What is wrong with a damaged file is left for `decode` to say.
    let Ok(Some(control)) = control else { return Ok(None) };
    let explain = |cause| explain(Kind::Png, cause);
    let mut decoder = PngDecoder::new(Reader::new(file, cancel)).map_err(explain)?;
    let size = prepare(Kind::Png, &mut decoder)?;
    let frames = decoder.apng().map_err(explain)?.into_frames();
    Ok(Some(Pending { size, count: control.num_frames as usize, frames }))
}

#[cfg(feature = "webp")]
fn open_webp<'a>(file: &'a [u8], cancel: &'a Cancel) -> Result<Option<Pending<'a>>> {
    super::webp::check_frame_sizes(file)?;
    let count = image_webp::WebPDecoder::new(Reader::new(file, cancel)).map_or(0, |webp| webp.num_frames());
    if count == 0 {
        return Ok(None);
    }
    let decoder = image::codecs::webp::WebPDecoder::new(Reader::new(file, cancel));
    let mut decoder = decoder.map_err(|cause| explain(Kind::WebP, cause))?;
    let size = prepare(Kind::WebP, &mut decoder)?;
    Ok(Some(Pending { size, count: count as usize, frames: decoder.into_frames() }))
}
