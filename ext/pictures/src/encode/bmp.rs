//! BMP, whose rows are nearly our own. The `image` crate writes them a byte at a time, five times as slowly.

use std::io::{self, Write};

use bytemuck::cast_slice;
use graphics::image::View;

use crate::channels::needed_channels;

const FILE_HEADER_BYTES: usize = 14;
const PLAIN_HEADER_BYTES: usize = 40;
/// Version 4, which can state a mask for alpha. Many programs cannot read it, so only translucent pictures get it.
const MASKS_HEADER_BYTES: usize = 108;

pub fn write(image: View, writer: &mut impl Write) -> io::Result<()> {
    let channels = needed_channels(image);
    let stride = (usize::from(image.size.width) * channels).next_multiple_of(4);
    let height = usize::from(image.size.height);
    let start = FILE_HEADER_BYTES + if channels == 4 { MASKS_HEADER_BYTES } else { PLAIN_HEADER_BYTES };

    let planes_and_bits = 1 | (8 * channels) << 16;
    let compression = if channels == 4 { 3 } else { 0 };
    let file_fields = [start + stride * height, 0, start];
    let shape_fields = [start - FILE_HEADER_BYTES, image.size.width.into(), height, planes_and_bits];
    // The resolution and the palette are not stated.
    let storage_fields = [compression, stride * height, 0, 0, 0, 0];
    let masks_and_color_space = [0xff_0000, 0xff00, 0xff, 0xff00_0000, u32::from_be_bytes(*b"sRGB") as usize];
    let fields = [&file_fields[..], &shape_fields, &storage_fields, &masks_and_color_space].concat();
    let mut headers = b"BM".to_vec();
    headers.extend(fields.iter().flat_map(|&field| (field as u32).to_le_bytes()));
    headers.resize(start, 0);
    writer.write_all(&headers)?;

    let mut bgr = vec![0; stride + 1];
    for row in (0..height).rev().map(|y| image.row(y)) {
        if channels == 4 {
            writer.write_all(cast_slice(row))?;
        } else {
            // Each store has a zero to spare, which the next one covers.
            for (x, pixel) in row.iter().enumerate() {
                bgr[3 * x..][..4].copy_from_slice(&(pixel & 0xff_ffff).to_le_bytes());
            }
            writer.write_all(&bgr[..stride])?;
        }
    }
    Ok(())
}
