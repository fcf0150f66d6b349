//! JPEG, decoded straight into the picture's own memory.

use std::sync::Arc;

use bytemuck::cast_slice_mut;
use graphics::image::Bitmap;
use graphics::{Cancel, Error, Result};
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::orientation::upright;
use super::{Kind, cut_short, damaged};
use crate::buffers::with_pages_fetched;
use crate::channels::written_as_rgba;
use crate::limits::picture_size;

type Decoder<'a> = JpegDecoder<ZCursor<&'a [u8]>>;

/// Each block of 8 by 8 pixels takes at least one bit.
const MAX_PIXELS_PER_BYTE: usize = 8 * 64;
const END_MARKER: [u8; 2] = [0xff, 0xd9];

pub fn claimed_sides(file: &[u8]) -> Option<(u32, u32)> {
    let info = after_headers(file, lenient()).ok()?.info()?;
    Some((info.width.into(), info.height.into()))
}

pub fn decode(file: &[u8], cancel: &Arc<Cancel>) -> Result<Bitmap> {
    let outcome = decode_with(file, lenient(), cancel);
    if outcome.is_ok() || file.ends_with(&END_MARKER) {
        return outcome;
    }
    decode_without_end(file, cancel).map_or(outcome, Ok)
}

/// The picture of a file that lacks only its end marker.
fn decode_without_end(file: &[u8], cancel: &Arc<Cancel>) -> Option<Bitmap> {
    Error::unless_room("a copy of the file", file.len()).ok()?;
    let file = file.strip_suffix(&[0xff]).unwrap_or(file);
    let picture = decode_with(&[file, &END_MARKER].concat(), lenient().set_strict_mode(true), cancel).ok()?;
    // Even the strict decoder lets a progressive scan end early. It has done so if more bytes change the picture.
    let lengthened = decode_with(&[file, &[0xa5; 64], &END_MARKER].concat(), lenient(), cancel).ok()?;
    (picture.pixels() == lengthened.pixels()).then_some(picture)
}

/// Cameras and editors break small rules of the format.
fn lenient() -> DecoderOptions {
    DecoderOptions::default().set_strict_mode(false).set_max_width(usize::MAX).set_max_height(usize::MAX)
}

fn decode_with(file: &[u8], options: DecoderOptions, cancel: &Arc<Cancel>) -> Result<Bitmap> {
    let mut decoder = after_headers(file, options.jpeg_set_out_colorspace(ColorSpace::BGRA))?;
    let (width, height) = decoder.dimensions().expect("the headers are read");
    let size = picture_size(width as i64, height as i64)?;
    if size.area() > file.len() * MAX_PIXELS_PER_BYTE {
        return Err(cut_short(Kind::Jpeg));
    }
    // The library gives our own order of channels only for ordinary colour pictures.
    let bitmap = if decoder.input_colorspace() == Some(ColorSpace::YCbCr) {
        let mut bitmap = Bitmap::to_be_written(size)?;
        read_pixels(&mut decoder, cast_slice_mut(bitmap.pixels_mut()), cancel)?;
        bitmap
    } else {
        decoder = after_headers(file, options.jpeg_set_out_colorspace(ColorSpace::RGBA))?;
        written_as_rgba(size, |rgba| read_pixels(&mut decoder, rgba, cancel))?
    };
    upright(bitmap, decoder.exif().map(Vec::as_slice))
}

fn after_headers(file: &[u8], options: DecoderOptions) -> Result<Decoder<'_>> {
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(file), options);
    decoder.decode_headers().map_err(explain)?;
    Ok(decoder)
}

fn read_pixels(decoder: &mut Decoder, pixels: &mut [u8], cancel: &Arc<Cancel>) -> Result<()> {
    let cancel = cancel.clone();
    decoder.set_cancel(move || cancel.is_requested());
    // Otherwise the missing part of a file that was cut short comes out grey, with no error.
    decoder.set_incremental_mode(true);
    with_pages_fetched(pixels, |pixels| decoder.decode_into(pixels)).map_err(explain)
}

fn explain(error: DecodeErrors) -> Error {
    match error {
        _ if error.is_recoverable_eof() => cut_short(Kind::Jpeg),
        DecodeErrors::Unsupported(_) => Error::codec(format_args!("this kind of JPEG cannot be read: {error}")),
        _ => damaged(Kind::Jpeg, error),
    }
}
