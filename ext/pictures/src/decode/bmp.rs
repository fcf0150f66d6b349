//! BMP, and DIB, which is a BMP without its first header.
//!
//! The `image` crate reads those with a palette. It drops the alpha of plain 32-bit files and knows only
//! some layouts of bit masks, so direct colour is read here.

use graphics::image::Bitmap;
use graphics::{Cancel, Result};
use image::codecs::bmp::BmpDecoder;

use super::masks::{Masks, Rows};
use super::{Kind, cut_short, damaged, fill_unused_alpha, general, word};
use crate::limits::picture_size;
use crate::stream::Reader;

const FILE_HEADER_BYTES: usize = 14;
/// The header that has only what OS/2 knew, in 16-bit fields.
const CORE_HEADER_BYTES: usize = 12;
/// The usual header. Masks follow these bytes, as part of a longer header or after this one.
const INFO_HEADER_BYTES: usize = 40;

/// Values of the compression field.
const PLAIN: u32 = 0;
const RGB_MASKS: u32 = 3;
const RGBA_MASKS: u32 = 6;

struct Header {
    bytes: usize,
    width: i32,
    /// Negative when the top row comes first.
    height: i32,
    bits_per_pixel: u32,
    compression: u32,
    palette_length: usize,
}

impl Header {
    fn read(dib: &[u8]) -> Option<Self> {
        let bytes = word(dib, 0)? as usize;
        if bytes == CORE_HEADER_BYTES {
            return Some(Self {
                bytes,
                width: (word(dib, 4)? & 0xffff) as i32,
                height: (word(dib, 4)? >> 16) as i32,
                bits_per_pixel: word(dib, 8)? >> 16,
                compression: PLAIN,
                palette_length: 0,
            });
        }
        // OS/2 may end the header early.
        let optional = |at| if at < bytes { word(dib, at) } else { Some(0) };
        Some(Self {
            bytes,
            width: word(dib, 4)? as i32,
            height: word(dib, 8)? as i32,
            bits_per_pixel: word(dib, 12)? >> 16,
            compression: optional(16)?,
            palette_length: optional(32)? as usize,
        })
    }

    fn mask_count(&self) -> usize {
        match self.compression {
            RGB_MASKS if self.bytes < INFO_HEADER_BYTES + 16 => 3,
            RGB_MASKS | RGBA_MASKS => 4,
            _ => 0,
        }
    }

    fn masks(&self, dib: &[u8]) -> Result<Masks> {
        match (self.compression, self.bits_per_pixel) {
            (PLAIN, 16) => Ok(Masks { bytes_per_pixel: 2, channels: [0x7c00, 0x3e0, 0x1f, 0] }),
            (PLAIN, 24) => Ok(Masks::RGB),
            (PLAIN, 32) => Ok(Masks::ARGB),
            (RGB_MASKS | RGBA_MASKS, bits @ (16 | 24 | 32)) => {
                let mut channels = [0; 4];
                for (index, mask) in channels.iter_mut().enumerate().take(self.mask_count()) {
                    *mask = word(dib, INFO_HEADER_BYTES + 4 * index).ok_or_else(|| cut_short(Kind::Bmp))?;
                }
                Ok(Masks { bytes_per_pixel: bits as usize / 8, channels })
            }
            (compression, bits) => {
                Err(damaged(Kind::Bmp, format_args!("it claims {bits} bits a pixel and compression {compression}")))
            }
        }
    }

    /// Where the pixels start if nothing lies between the parts.
    fn end(&self) -> usize {
        let masks = if self.bytes == INFO_HEADER_BYTES { self.mask_count() } else { 0 };
        self.bytes.saturating_add(self.palette_length.saturating_add(masks).saturating_mul(4))
    }
}

fn has_file_header(file: &[u8]) -> bool {
    file.starts_with(b"BM")
}

fn dib_of(file: &[u8]) -> &[u8] {
    if has_file_header(file) { file.get(FILE_HEADER_BYTES..).unwrap_or_default() } else { file }
}

pub fn claimed_sides(file: &[u8]) -> Option<(u32, u32)> {
    let header = Header::read(dib_of(file))?;
    Some((header.width.unsigned_abs(), header.height.unsigned_abs()))
}

pub fn decode(file: &[u8], cancel: &Cancel) -> Result<Bitmap> {
    let dib = dib_of(file);
    let header = Header::read(dib).ok_or_else(|| cut_short(Kind::Bmp))?;
    let size = picture_size(header.width, header.height.unsigned_abs())?;
    if header.bits_per_pixel <= 8 {
        return decode_with_palette(file, cancel);
    }

    let masks = header.masks(dib)?;
    let stated_start = word(file, 10).filter(|&start| has_file_header(file) && start != 0);
    let pixels = match stated_start {
        Some(start) => file.get(start as usize..),
        None => dib.get(header.end()..),
    };
    let rows = Rows {
        bytes: pixels.unwrap_or_default(),
        stride: (usize::from(size.width) * masks.bytes_per_pixel).next_multiple_of(4),
        bottom_up: header.height > 0,
    };
    let mut bitmap = masks.decode(Kind::Bmp, size, rows, cancel)?;

    if header.compression == PLAIN {
        fill_unused_alpha(&mut bitmap);
    }
    Ok(bitmap)
}

fn decode_with_palette(file: &[u8], cancel: &Cancel) -> Result<Bitmap> {
    let open = if has_file_header(file) { BmpDecoder::new } else { BmpDecoder::new_without_file_header };
    let decoder = open(Reader::new(file, cancel)).map_err(|cause| general::explain(Kind::Bmp, cause))?;
    general::read(Kind::Bmp, decoder)
}
