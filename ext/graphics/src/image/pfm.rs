//! Portable Float Maps, which DXRuby reads and the `image` crate does not.

use super::Bitmap;
use crate::{Color, Error, Result, Size};

pub fn recognises(file: &[u8]) -> bool {
    matches!(file, [b'P', b'F' | b'f', space, ..] if space.is_ascii_whitespace())
}

pub fn decode(file: &[u8]) -> Result<Bitmap> {
    let damaged = || Error::codec("the PFM file is damaged");
    let mut rest = &file[2..];
    let mut number = || {
        let mut parts = rest.trim_ascii_start().splitn(2, u8::is_ascii_whitespace);
        let word = parts.next()?;
        rest = parts.next()?;
        str::from_utf8(word).ok()?.parse::<f64>().ok()
    };
    let [Some(width), Some(height), Some(scale)] = [number(), number(), number()] else { return Err(damaged()) };
    let size = Size::checked(width as i64, height as i64)?;
    let channels = if file[1] == b'F' { 3 } else { 1 };
    let samples = rest.as_chunks::<4>().0.get(..size.area() * channels).ok_or_else(damaged)?;
    let read = if scale < 0.0 { f32::from_le_bytes } else { f32::from_be_bytes };
    let pixel = |samples: &[[u8; 4]]| {
        let [r, g, b] = [0, 1, 2].map(|i| (read(samples[i % channels]) * 255.0).round() as u8);
        Color::from_argb([255, r, g, b]).0
    };
    let bottom_up = samples.chunks(usize::from(size.width) * channels).rev();
    Bitmap::from_pixels(size, bottom_up.flat_map(|row| row.chunks(channels).map(pixel)))
}
