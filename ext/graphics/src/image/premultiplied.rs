//! Between an Image's plain colours and a target's, which are multiplied by alpha.

use fearless_simd::{Level, dispatch, prelude::*};

use super::{Bitmap, View, ViewMut};
use crate::Result;
use crate::simd::{float_channels, from_float_channels, lanes, load, premultiply};

impl View<'_> {
    /// A copy with each colour multiplied by its alpha.
    pub fn premultiplied(self) -> Result<Bitmap> {
        let mut copy = Bitmap::to_be_written(self.size)?;
        dispatch!(Level::new(), simd => convert_rows::<_, true>(simd, self, copy.view_mut()));
        Ok(copy)
    }

    /// A copy with each colour divided by its alpha, rounded to nearest. A clear pixel becomes black.
    pub fn unpremultiplied(self) -> Result<Bitmap> {
        let mut copy = Bitmap::to_be_written(self.size)?;
        dispatch!(Level::new(), simd => convert_rows::<_, false>(simd, self, copy.view_mut()));
        Ok(copy)
    }
}

/// `to` is a whole bitmap, so what a row writes past its end is padding, or is written again by the next row.
#[inline(always)]
fn convert_rows<S: Simd, const MULTIPLY: bool>(simd: S, from: View, to: ViewMut) {
    let padded_width = usize::from(from.size.width).next_multiple_of(lanes::<S>());
    for y in 0..usize::from(from.size.height) {
        let source = from.pixels[y * from.stride..][..padded_width].chunks_exact(lanes::<S>());
        let destination = to.pixels[y * to.stride..][..padded_width].chunks_exact_mut(lanes::<S>());
        for (source, destination) in source.zip(destination) {
            let pixels = load(simd, source, 0);
            let converted = if MULTIPLY { premultiply::<S>(pixels) } else { divide_by_alpha::<S>(pixels) };
            converted.store_slice(destination);
        }
    }
}

#[inline(always)]
fn divide_by_alpha<S: Simd>(pixels: S::u32s) -> S::u32s {
    // Most of a picture is opaque or clear, and a division is slow.
    if (pixels.simd_ge(0xff00_0000) | pixels.simd_eq(0)).all_true() {
        return pixels;
    }
    let [alpha, red, green, blue] = float_channels::<S>(pixels);
    let none = S::f32s::splat(pixels.token(), 0.0);
    let factor = alpha.simd_eq(0.0).select(none, (none + 255.0) / alpha);
    // A little over a half, so that a result that is exactly between two goes up whatever the rounding of `factor`.
    const HALF: f32 = 0.5005;
    from_float_channels::<S>([
        alpha,
        (red * factor + HALF).min(255.0),
        (green * factor + HALF).min(255.0),
        (blue * factor + HALF).min(255.0),
    ])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Color, Rect, Size};

    #[test]
    fn both_ways_match_the_integer_rule_for_every_colour_and_alpha() {
        let pixels = (0..1 << 16).map(|index: u32| (index >> 8) << 24 | ((index & 255) * 0x01_0101));
        let every = Bitmap::from_pixels(Size::new(256, 256), pixels).unwrap();
        for rect in [Rect::new(0, 0, 256, 256), Rect::new(3, 100, 21, 156)] {
            let part = every.view().part(rect);
            let multiplied = part.premultiplied().unwrap();
            let divided = part.unpremultiplied().unwrap();
            for (index, &pixel) in part.rows().flatten().enumerate() {
                let [alpha, channel, ..] = Color(pixel).argb().map(u32::from);
                let plain = (channel * 255 + alpha / 2).checked_div(alpha).unwrap_or(0).min(255);
                assert_eq!(Color(multiplied.pixels()[index]), Color(pixel).premultiplied());
                assert_eq!(divided.pixels()[index], alpha << 24 | (plain * 0x01_0101));
            }
        }
    }
}
