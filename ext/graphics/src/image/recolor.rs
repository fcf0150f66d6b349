//! Changes of colour that treat each pixel on its own.

use fearless_simd::{Level, dispatch, prelude::*};

use super::ViewMut;
use crate::Color;
use crate::simd::{float_channels, from_float_channels, rewrite_run};

impl ViewMut<'_> {
    pub fn set_color_key(&mut self, key: Color) {
        self.map(|pixel| if pixel.rgb() == key.rgb() { pixel.with_alpha(0) } else { pixel });
    }

    /// Gives every visible pixel the colour, with its alpha too unless `keep_alpha`.
    pub fn flush(&mut self, color: Color, keep_alpha: bool) {
        self.map(|pixel| match pixel.alpha() {
            0 => pixel,
            alpha if keep_alpha => color.with_alpha(alpha),
            _ => color,
        });
    }

    /// Shifts the hue in degrees, and luminance and saturation in percent.
    pub fn change_hls(&mut self, hue: i32, luminance: i32, saturation: i32) {
        let shift = [hue.rem_euclid(360) as f32, luminance as f32, saturation as f32];
        dispatch!(Level::new(), simd => shift_rows(simd, self, shift));
    }

    fn map(&mut self, change: impl Fn(Color) -> Color) {
        for y in 0..self.size.height.into() {
            self.row(y).iter_mut().for_each(|pixel| *pixel = change(Color(*pixel)).0);
        }
    }
}

#[inline(always)]
fn shift_rows<S: Simd>(simd: S, view: &mut ViewMut, [hue, luminance, saturation]: [f32; 3]) {
    for y in 0..usize::from(view.size.height) {
        rewrite_run!(simd: S, view.pixels, y * view.stride, view.size.width.into(), |x, pixels| {
            let [alpha, red, green, blue] = float_channels::<S>(pixels);
            let [h, l, s] = whole_hls(simd, [red / 255.0, green / 255.0, blue / 255.0]);
            let [red, green, blue] = channels_of::<S>([h + hue, l + luminance, s + saturation]);
            alpha.simd_eq(0.0).select(pixels, from_float_channels::<S>([alpha, red, green, blue]))
        });
    }
}

/// DXRuby truncates to whole degrees and percent, so the order of these operations shows in the result.
#[inline(always)]
fn whole_hls<S: Simd>(simd: S, [r, g, b]: [S::f32s; 3]) -> [S::f32s; 3] {
    let zero = S::f32s::splat(simd, 0.0);
    let (most, least) = (r.max(g).max(b), r.min(g).min(b));
    let (sum, range) = (most + least, most - least);
    let (blue_leads, green_leads, grey) = (b.simd_eq(most), g.simd_eq(most), range.simd_eq(0.0));
    let sector = blue_leads.select(zero + 4.0, green_leads.select(zero + 2.0, zero));
    let lean = blue_leads.select(r - g, green_leads.select(b - r, g - b));
    let hue = (sector + lean / range) * 60.0;
    let hue = hue.simd_lt(0.0).select(hue + 360.0, hue);
    let saturation = range / sum.simd_le(1.0).select(sum, -sum + 2.0);
    [grey.select(zero, hue).trunc(), (sum * 0.5 * 100.0).trunc(), grey.select(zero, saturation * 100.0).trunc()]
}

#[inline(always)]
fn channels_of<S: Simd>([hue, luminance, saturation]: [S::f32s; 3]) -> [S::f32s; 3] {
    let (l, s) = ((luminance / 100.0).clamp(0.0, 1.0), (saturation / 100.0).clamp(0.0, 1.0));
    let (dark, muted) = (l.simd_le(0.5), l * (-s + 1.0));
    let most = dark.select(l * 2.0 - muted, muted + s);
    let least = dark.select(muted, l * 2.0 - most);
    let hue = wrap_degrees::<S>(hue);
    [
        channel_at::<S>(wrap_degrees::<S>(hue + 120.0), least, most),
        channel_at::<S>(hue, least, most),
        channel_at::<S>(wrap_degrees::<S>(hue + 240.0), least, most),
    ]
}

#[inline(always)]
fn wrap_degrees<S: Simd>(degrees: S::f32s) -> S::f32s {
    degrees.simd_ge(360.0).select(degrees - 360.0, degrees)
}

#[inline(always)]
fn channel_at<S: Simd>(hue: S::f32s, least: S::f32s, most: S::f32s) -> S::f32s {
    let rise = hue.min(-hue + 240.0).max(0.0);
    let plateau = hue.simd_ge(60.0) & hue.simd_lt(180.0);
    plateau.select(most, least + (most - least) * rise / 60.0) * 255.0
}
