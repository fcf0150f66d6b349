//! PNG, a row at a time, which needs no second copy and tells a missing end from missing pixels.

use std::io::ErrorKind;

use bytemuck::{cast_slice, cast_slice_mut};
use graphics::image::Bitmap;
use graphics::{Cancel, Error, Result};
use png::{BitDepth, Decoder, DecodingError, InterlaceInfo, Transformations};

use super::orientation::upright;
use super::{Kind, cut_short, damaged, word};
use crate::channels::{narrow, unpack};
use crate::limits::picture_size;
use crate::stream::Reader;

pub fn claimed_sides(file: &[u8]) -> Option<(u32, u32)> {
    Some((word(file, 16)?.swap_bytes(), word(file, 20)?.swap_bytes()))
}

pub fn decode(file: &[u8], cancel: &Cancel) -> Result<Bitmap> {
    let mut decoder = Decoder::new(Reader::new(file, cancel));
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(explain)?;
    let size = picture_size(header.width, header.height)?;
    let mut reader = decoder.read_info().map_err(explain)?;
    let (color, depth) = reader.output_color_type();
    let channels = color.samples();

    let mut bitmap = Bitmap::to_be_written(size)?;
    let mut next_y = 0;
    let mut narrowed = Vec::new();
    let mut missing_pixels = size.area();
    let mut interlaced_row = Vec::new();
    while missing_pixels > 0 {
        let row = reader.next_interlaced_row().map_err(explain)?.ok_or_else(|| cut_short(Kind::Png))?;
        let mut samples = row.data();
        if depth == BitDepth::Sixteen {
            narrowed.clear();
            narrowed.extend(samples.as_chunks().0.iter().map(|&wide| narrow(u16::from_be_bytes(wide))));
            samples = &narrowed;
        }
        let count = samples.len() / channels;
        if let InterlaceInfo::Adam7(pass) = row.interlace() {
            interlaced_row.resize(count, 0);
            unpack(samples, channels, &mut interlaced_row);
            let stride = usize::from(size.width) * size_of::<u32>();
            let picture = cast_slice_mut(bitmap.pixels_mut());
            png::expand_interlaced_row(picture, stride, cast_slice(&interlaced_row), pass, 32);
        } else {
            unpack(samples, channels, bitmap.view_mut().row(next_y));
            next_y += 1;
        }
        missing_pixels -= count;
    }

    // Asking for one more row checks the sum of the pixels, if the file still has it.
    match reader.next_row() {
        Err(cause) if !is_end_of_file(&cause) => return Err(explain(cause)),
        // The EXIF tag may follow the pixels, and no fault out there harms them.
        _ => drop(reader.finish()),
    }
    upright(bitmap, reader.info().exif_metadata.as_deref())
}

fn is_end_of_file(error: &DecodingError) -> bool {
    matches!(error, DecodingError::IoError(cause) if cause.kind() == ErrorKind::UnexpectedEof)
}

fn explain(error: DecodingError) -> Error {
    if is_end_of_file(&error) { cut_short(Kind::Png) } else { damaged(Kind::Png, error) }
}
