//! Reading picture files. The content decides the format.
//!
//! A file that holds all its pixels loads, whatever is missing after them. One that lacks pixels is an error.

mod bmp;
mod dds;
mod frames;
mod general;
mod jpeg;
mod kind;
mod masks;
mod orientation;
mod pfm;
mod png;
pub(crate) mod webp;

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

pub use frames::{Frame, decode_frames};
use graphics::image::Bitmap;
use graphics::{Cancel, Color, Error, Result, Work};
pub use kind::Kind;

const TGA_DESCRIPTOR_AT: usize = 17;
const TGA_ALPHA_BITS: u8 = 0x0f;

/// The picture, upright. Of an animation, its first frame. An SVG needs fonts, so `draw_svg` reads it.
pub fn decode(file: &[u8], cancel: &Arc<Cancel>) -> Result<Bitmap> {
    let kind = Kind::of(file);
    if kind == Kind::WebP {
        webp::check_frame_sizes(file)?;
    }
    if let Some(format) = general::format_of(kind) {
        let mut bitmap = general::decode(kind, format, file, cancel)?;
        if kind == Kind::Tga && file[TGA_DESCRIPTOR_AT] & TGA_ALPHA_BITS == 0 {
            fill_unused_alpha(&mut bitmap);
        }
        return Ok(bitmap);
    }
    match kind {
        Kind::Png => png::decode(file, cancel),
        Kind::Jpeg => jpeg::decode(file, cancel),
        Kind::Bmp => bmp::decode(file, cancel),
        Kind::Dds => dds::decode(file, cancel),
        Kind::Pfm => pfm::decode(file),
        Kind::Unsupported(_) => {
            Err(Error::codec(format_args!("{kind} pictures cannot be read; convert it to PNG or JPEG")))
        }
        Kind::Unknown if file.is_empty() => Err(Error::codec("the file is empty")),
        Kind::Unknown => {
            Err(Error::codec("it is not a PNG, JPEG, WebP, GIF, SVG, BMP, TGA, DDS, ICO, PNM, HDR or PFM picture"))
        }
        _ => Err(Error::codec(format_args!("this build has no support for {kind}"))),
    }
}

/// How long `decode` may take, going by the header.
pub fn decoding_work(file: &[u8]) -> Work {
    const PER_PIXEL: u64 = 35;
    const PER_BYTE: u64 = 60;
    let reading = Work(file.len() as u64) * PER_BYTE;
    // The headers alone may be long.
    if reading >= Work::LONG {
        return reading;
    }
    let sides = match Kind::of(file) {
        Kind::Png => png::claimed_sides(file),
        Kind::Jpeg => jpeg::claimed_sides(file),
        Kind::Bmp => bmp::claimed_sides(file),
        Kind::Dds => dds::claimed_sides(file),
        kind => general::claimed_sides(kind, file),
    };
    let (width, height) = sides.unwrap_or_default();
    reading + Work(width.into()) * height.into() * PER_PIXEL
}

/// Where a header claims no alpha, a fourth byte is alpha to some programs, and is left at zero by the others.
fn fill_unused_alpha(bitmap: &mut Bitmap) {
    if bitmap.pixels().iter().all(|&pixel| Color(pixel).alpha() == 0) {
        bitmap.pixels_mut().iter_mut().for_each(|pixel| *pixel |= Color::BLACK.0);
    }
}

pub(crate) fn damaged(kind: Kind, cause: impl Display) -> Error {
    Error::codec(format_args!("the {kind} file is damaged: {}", cause.to_string().trim_end()))
}

/// For a library call that may panic on a damaged file, which is no bug of ours.
pub(crate) fn unless_it_panics<R>(kind: Kind, call: impl FnOnce() -> R) -> Result<R> {
    catch_unwind(AssertUnwindSafe(call)).map_err(|_| damaged(kind, "its parts contradict each other"))
}

fn cut_short(kind: Kind) -> Error {
    damaged(kind, "it ends before its last pixel")
}

/// The little-endian word that starts `at` bytes in.
fn word(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}
