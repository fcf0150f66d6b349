//! The formats that the `image` crate reads as they are.

use std::io::ErrorKind;

use bytemuck::{cast_slice, cast_slice_mut};
use graphics::image::Bitmap;
use graphics::{Cancel, Error, Result, Size};
use image::{ColorType, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

use super::orientation::upright;
use super::{Kind, cut_short, damaged, unless_it_panics};
use crate::buffers::buffer;
use crate::channels::{narrow, unpack, written_as_rgba};
use crate::limits::{MAX_BUFFER_BYTES, picture_size};
use crate::stream::Reader;

pub fn format_of(kind: Kind) -> Option<ImageFormat> {
    match kind {
        Kind::Gif => Some(ImageFormat::Gif),
        Kind::Hdr => Some(ImageFormat::Hdr),
        Kind::Ico => Some(ImageFormat::Ico),
        Kind::Pnm => Some(ImageFormat::Pnm),
        Kind::Tga => Some(ImageFormat::Tga),
        Kind::WebP if cfg!(feature = "webp") => Some(ImageFormat::WebP),
        _ => None,
    }
}

pub fn claimed_sides(kind: Kind, file: &[u8]) -> Option<(u32, u32)> {
    ImageReader::with_format(Reader::new(file, Cancel::never()), format_of(kind)?).into_dimensions().ok()
}

pub fn decode(kind: Kind, format: ImageFormat, file: &[u8], cancel: &Cancel) -> Result<Bitmap> {
    let decoder = ImageReader::with_format(Reader::new(file, cancel), format).into_decoder();
    read(kind, decoder.map_err(|cause| explain(kind, cause))?)
}

pub fn read(kind: Kind, mut decoder: impl ImageDecoder) -> Result<Bitmap> {
    let size = prepare(kind, &mut decoder)?;
    // A damaged tag does not harm the pixels.
    let exif = decoder.exif_metadata().ok().flatten();
    let layout = decoder.color_type();
    let bytes = decoder.total_bytes() as usize;
    let read_into = |samples: &mut [u8]| {
        unless_it_panics(kind, || decoder.read_image(samples))?.map_err(|cause| explain(kind, cause))
    };
    let bitmap = if layout == ColorType::Rgba8 {
        written_as_rgba(size, read_into)?
    } else {
        // Words, so that wider samples are aligned.
        let mut words = buffer::<u32>(bytes.div_ceil(4))?;
        read_into(&mut cast_slice_mut(&mut words)[..bytes])?;
        from_samples(size, layout, &cast_slice(&words)[..bytes])?
    };
    upright(bitmap, exif.as_deref())
}

/// Checks the size, and that there is memory for the buffers that the decoder will take for itself.
pub fn prepare(kind: Kind, decoder: &mut impl ImageDecoder) -> Result<Size> {
    /// Enough for a GIF whose frame is larger than its screen.
    const SPARE_BYTES: usize = 8 << 20;
    let (width, height) = decoder.dimensions();
    let size = picture_size(width, height)?;
    Error::unless_within("the number of decoded bytes", decoder.total_bytes() as i64, 0, MAX_BUFFER_BYTES)?;
    // A decoder keeps up to three pictures: a frame, the screen behind it, and their sum.
    let own_bytes = 3 * 4 * size.area() + SPARE_BYTES;
    Error::unless_room("the decoded picture", own_bytes + decoder.total_bytes() as usize + 4 * size.area())?;
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(own_bytes as u64);
    decoder.set_limits(limits).map_err(|cause| explain(kind, cause))?;
    Ok(size)
}

fn from_samples(size: Size, layout: ColorType, samples: &[u8]) -> Result<Bitmap> {
    let channels = usize::from(layout.channel_count());
    let bytes_per_pixel = usize::from(layout.bytes_per_pixel());
    let mut bitmap = Bitmap::to_be_written(size)?;
    let width = usize::from(size.width);
    let rows = bitmap.pixels_mut().chunks_mut(width);
    for (pixels, stored) in rows.zip(samples.chunks(width * bytes_per_pixel)) {
        let narrowed: Vec<u8> = match bytes_per_pixel / channels {
            1 => stored.to_vec(),
            2 => cast_slice::<u8, u16>(stored).iter().map(|&sample| narrow(sample)).collect(),
            _ => cast_slice::<u8, f32>(stored).iter().map(|sample| (sample * 255.0).round() as u8).collect(),
        };
        unpack(&narrowed, channels, pixels);
    }
    Ok(bitmap)
}

pub fn explain(kind: Kind, error: ImageError) -> Error {
    match error {
        ImageError::IoError(cause) if cause.kind() == ErrorKind::UnexpectedEof => cut_short(kind),
        ImageError::Unsupported(cause) => Error::codec(format_args!("this kind of {kind} cannot be read: {cause}")),
        ImageError::Limits(_) => damaged(kind, "a part of it claims to be larger than the whole"),
        ImageError::Decoding(cause) => match std::error::Error::source(&cause) {
            Some(reason) if matches!(reason.downcast_ref(), Some(gif::DecodingError::UnexpectedEof)) => cut_short(kind),
            Some(reason) => damaged(kind, reason),
            None => damaged(kind, cause),
        },
        _ => damaged(kind, error),
    }
}
