//! Uncompressed pixels whose channels lie where a header's bit masks say, as in BMP and DDS.

use graphics::image::Bitmap;
use graphics::{Cancel, Result, Size};

use super::{Kind, cut_short};
use crate::channels::pixel;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Masks {
    /// From 1 to 4.
    pub bytes_per_pixel: usize,
    /// Red, green, blue and alpha. A colour without bits is 0, and an alpha without bits is opaque.
    pub channels: [u32; 4],
}

/// Where the rows are in a file.
pub struct Rows<'a> {
    pub bytes: &'a [u8],
    pub stride: usize,
    pub bottom_up: bool,
}

impl Masks {
    pub const ARGB: Self = Self { bytes_per_pixel: 4, channels: [0xff_0000, 0xff00, 0xff, 0xff00_0000] };
    pub const RGB: Self = Self { bytes_per_pixel: 3, channels: [0xff_0000, 0xff00, 0xff, 0] };

    pub fn decode(self, kind: Kind, size: Size, rows: Rows, cancel: &Cancel) -> Result<Bitmap> {
        let height = usize::from(size.height);
        // The padding of the last row may be missing.
        if rows.bytes.len() < (height - 1) * rows.stride + usize::from(size.width) * self.bytes_per_pixel {
            return Err(cut_short(kind));
        }
        let mut bitmap = Bitmap::to_be_written(size)?;
        for (index, stored) in rows.bytes.chunks(rows.stride).take(height).enumerate() {
            cancel.check()?;
            let y = if rows.bottom_up { height - 1 - index } else { index };
            self.unpack(stored, bitmap.view_mut().row(y));
        }
        Ok(bitmap)
    }

    fn unpack(self, stored: &[u8], pixels: &mut [u32]) {
        fn each<const N: usize>(stored: &[u8], pixels: &mut [u32], convert: impl Fn(u32) -> u32) {
            for (pixel, bytes) in pixels.iter_mut().zip(stored.as_chunks::<N>().0) {
                let mut word = [0; 4];
                word[..N].copy_from_slice(bytes);
                *pixel = convert(u32::from_le_bytes(word));
            }
        }
        let [red, green, blue, alpha] = self.channels.map(Channel::new);
        let unstated_alpha = if alpha.mask == 0 { 255 } else { 0 };
        let convert = |word| pixel(alpha.of(word) | unstated_alpha, red.of(word), green.of(word), blue.of(word));
        match self {
            Self::ARGB => each::<4>(stored, pixels, |word| word),
            Self::RGB => each::<3>(stored, pixels, |word| word | 0xff00_0000),
            Self { bytes_per_pixel: 1, .. } => each::<1>(stored, pixels, convert),
            Self { bytes_per_pixel: 2, .. } => each::<2>(stored, pixels, convert),
            Self { bytes_per_pixel: 3, .. } => each::<3>(stored, pixels, convert),
            _ => each::<4>(stored, pixels, convert),
        }
    }
}

#[derive(Clone, Copy)]
struct Channel {
    mask: u32,
    /// Takes the mask itself to 255.
    scale: f64,
}

impl Channel {
    fn new(mask: u32) -> Self {
        Self { mask, scale: 255.0 / f64::from(mask.max(1)) }
    }

    #[inline]
    fn of(self, word: u32) -> u8 {
        (f64::from(word & self.mask) * self.scale + 0.5) as u8
    }
}
