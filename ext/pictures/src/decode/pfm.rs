//! Portable Float Maps, which DXRuby reads and the `image` crate does not.

use graphics::Result;
use graphics::image::Bitmap;

use super::{Kind, cut_short, damaged};
use crate::channels::pixel;
use crate::limits::picture_size;

pub fn decode(file: &[u8]) -> Result<Bitmap> {
    let mut rest = &file[2..];
    let mut number = || {
        let mut parts = rest.trim_ascii_start().splitn(2, u8::is_ascii_whitespace);
        let word = parts.next()?;
        rest = parts.next()?;
        str::from_utf8(word).ok()?.parse::<f64>().ok()
    };
    let [Some(width), Some(height), Some(scale)] = [number(), number(), number()] else {
        return Err(damaged(Kind::Pfm, "its header is not three numbers"));
    };
    let size = picture_size(width as i64, height as i64)?;
    let channels = if file[1] == b'F' { 3 } else { 1 };
    let samples = rest.as_chunks::<4>().0.get(..size.area() * channels).ok_or_else(|| cut_short(Kind::Pfm))?;
    let read = if scale < 0.0 { f32::from_le_bytes } else { f32::from_be_bytes };

    let mut bitmap = Bitmap::to_be_written(size)?;
    let bottom_up = bitmap.pixels_mut().chunks_mut(size.width.into()).rev().flatten();
    for (target, samples) in bottom_up.zip(samples.chunks(channels)) {
        let [red, green, blue] = [0, 1, 2].map(|index| (read(samples[index % channels]) * 255.0).round() as u8);
        *target = pixel(255, red, green, blue);
    }
    Ok(bitmap)
}
