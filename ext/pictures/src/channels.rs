//! Between our pixels and the bytes that libraries and files use.
//!
//! In memory a pixel is blue, green, red and alpha, since every supported processor is little-endian.

use std::borrow::Cow;

use bytemuck::{cast_slice, cast_slice_mut};
use graphics::image::{Bitmap, View};
use graphics::{Color, Error, Result, Size};

use crate::buffers::buffer;

/// Turns a pixel into one whose bytes are red, green, blue and alpha, and back.
#[inline]
fn swap_red_and_blue(pixel: u32) -> u32 {
    (pixel & 0xff00_ff00) | (pixel >> 16 & 0xff) | (pixel & 0xff) << 16
}

#[inline]
pub fn pixel(alpha: u8, red: u8, green: u8, blue: u8) -> u32 {
    Color::from_argb([alpha, red, green, blue]).0
}

/// Fills `pixels` from 8-bit samples: grey, grey and alpha, RGB or RGBA, by their number of `channels`.
pub fn unpack(samples: &[u8], channels: usize, pixels: &mut [u32]) {
    fn each<const N: usize>(samples: &[u8], pixels: &mut [u32], convert: impl Fn([u8; N]) -> u32) {
        for (pixel, &sample) in pixels.iter_mut().zip(samples.as_chunks().0) {
            *pixel = convert(sample);
        }
    }
    match channels {
        1 => each(samples, pixels, |[grey]| pixel(255, grey, grey, grey)),
        2 => each(samples, pixels, |[grey, alpha]| pixel(alpha, grey, grey, grey)),
        3 => each(samples, pixels, |[red, green, blue]| pixel(255, red, green, blue)),
        _ => each(samples, pixels, |rgba| swap_red_and_blue(u32::from_le_bytes(rgba))),
    }
}

/// Fills `samples` with RGB or RGBA, by the number of `channels`.
pub fn pack(pixels: &[u32], channels: usize, samples: &mut [u8]) {
    if channels == 3 {
        let Some((&last, others)) = pixels.split_last() else { return };
        // One store of four bytes is twice as fast as three of one. The next pixel covers the spare byte.
        for (index, pixel) in others.iter().enumerate() {
            samples[3 * index..][..4].copy_from_slice(&(pixel << 8).to_be_bytes());
        }
        samples[3 * others.len()..][..3].copy_from_slice(&Color(last).argb()[1..]);
    } else {
        for (rgba, &pixel) in samples.as_chunks_mut().0.iter_mut().zip(pixels) {
            *rgba = swap_red_and_blue(pixel).to_le_bytes();
        }
    }
}

/// The whole picture as RGB or RGBA.
pub fn packed(image: View, channels: usize) -> Result<Vec<u8>> {
    let mut samples = buffer(image.size.area() * channels)?;
    let row_bytes = usize::from(image.size.width) * channels;
    for (row, samples) in image.rows().zip(samples.chunks_mut(row_bytes.max(1))) {
        pack(row, channels, samples);
    }
    Ok(samples)
}

/// 3 for RGB, or 4 if the picture has a use for alpha.
pub fn needed_channels(image: View) -> usize {
    if image.is_opaque() { 3 } else { 4 }
}

/// A picture whose own memory `write` fills with RGBA, which saves a copy.
pub fn written_as_rgba(size: Size, write: impl FnOnce(&mut [u8]) -> Result<()>) -> Result<Bitmap> {
    let mut bitmap = Bitmap::new(size, Color::CLEAR)?;
    write(cast_slice_mut(bitmap.pixels_mut()))?;
    for pixel in bitmap.pixels_mut() {
        *pixel = swap_red_and_blue(*pixel);
    }
    Ok(bitmap)
}

/// The picture's bytes with no gaps between the rows. Only a tile of a wider sheet is copied.
pub fn gapless_bytes(image: View<'_>) -> Result<Cow<'_, [u8]>> {
    if let Some(pixels) = image.gapless() {
        return Ok(Cow::Borrowed(cast_slice(pixels)));
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(image.size.area() * size_of::<Color>()).map_err(|_| Error::OutOfMemory(image.size))?;
    image.rows().for_each(|row| bytes.extend_from_slice(cast_slice(row)));
    Ok(Cow::Owned(bytes))
}

/// The nearest 8-bit value.
#[inline]
pub fn narrow(sample: u16) -> u8 {
    ((u32::from(sample) + 128) / 257) as u8
}

pub fn to_rgba(image: View) -> Result<Vec<u8>> {
    packed(image, 4)
}

/// `rgba` has four bytes for each pixel.
pub fn from_rgba(size: Size, rgba: &[u8]) -> Result<Bitmap> {
    assert_eq!(rgba.len(), size.area() * 4);
    let mut bitmap = Bitmap::to_be_written(size)?;
    unpack(rgba, 4, bitmap.pixels_mut());
    Ok(bitmap)
}
