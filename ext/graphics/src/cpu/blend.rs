//! The blend modes, on whole vectors of pixels, in 16-bit arithmetic rounded to nearest.

use fearless_simd::prelude::*;

use crate::Color;
use crate::draw::{Blend, Paint};

/// Combines source pixels with those below them.
pub trait Mixer<S: Simd>: Copy {
    fn mix(self, source: S::u32s, below: S::u32s) -> S::u32s;
}

/// A vector of pixels as its blue and red, and its green and alpha, each channel in 16 bits.
#[inline(always)]
pub fn widen<S: Simd>(pixels: S::u32s) -> [S::u16s; 2] {
    let pairs: S::u16s = pixels.bitcast();
    [pairs & 0xff, pairs >> 8]
}

/// The reverse of `widen`, for channels that have been multiplied by 256.
#[inline(always)]
pub fn narrow<S: Simd>([blue_red, green_alpha]: [S::u16s; 2]) -> S::u32s {
    ((blue_red >> 8) | (green_alpha & 0xff00)).bitcast()
}

/// Turns a multiple of 255 into one of 256.
#[inline(always)]
fn rescale<S: Simd>(product: S::u16s) -> S::u16s {
    let rounded = product + 128;
    rounded + (rounded >> 8)
}

#[inline(always)]
fn multiply<S: Simd>(a: S::u32s, b: S::u32s) -> S::u32s {
    let (a, b) = (widen::<S>(a), widen::<S>(b));
    narrow::<S>([rescale::<S>(a[0] * b[0]), rescale::<S>(a[1] * b[1])])
}

/// Rebuilds each pixel from its own bytes; `order` names them, as a pixel does its channels.
#[inline(always)]
fn shuffle<S: Simd>(pixels: S::u32s, order: u32) -> S::u32s {
    const PIXEL_STARTS: [u32; 4] = [0, 0x0404_0404, 0x0808_0808, 0x0c0c_0c0c];
    let starts = S::u32s::block_splat(PIXEL_STARTS.simd_into(pixels.token()));
    pixels.swizzle_dyn_within_blocks((starts + order).bitcast::<S::u8s>())
}

#[derive(Clone, Copy)]
pub struct Replace;

impl<S: Simd> Mixer<S> for Replace {
    #[inline(always)]
    fn mix(self, source: S::u32s, _: S::u32s) -> S::u32s {
        source
    }
}

/// `Blend::Alpha`.
#[derive(Clone, Copy)]
pub struct Over;

impl<S: Simd> Mixer<S> for Over {
    #[inline(always)]
    fn mix(self, source: S::u32s, below: S::u32s) -> S::u32s {
        let ([blue_red, green_alpha], below) = (widen::<S>(source), widen::<S>(below));
        let green_alpha: S::u32s = green_alpha.bitcast();
        let alpha: S::u16s = shuffle::<S>(green_alpha, 0x0302_0302).bitcast();
        let (green_one, rest) = ((green_alpha | 0x00ff_0000).bitcast::<S::u16s>(), alpha ^ 0xff);
        narrow::<S>([
            rescale::<S>(blue_red * alpha + below[0] * rest),
            rescale::<S>(green_one * alpha + below[1] * rest),
        ])
    }
}

/// The other modes, as `source * f + below * (1 - g)`. Each field marks the channels in which it is a factor.
#[derive(Clone, Copy)]
pub struct Factors {
    f_is_alpha: u32,
    f_is_one: u32,
    g_is_alpha: u32,
    g_is_source: u32,
    g_is_one: u32,
}

impl Factors {
    #[inline(always)]
    pub fn of(blend: Blend) -> Self {
        const RGB: u32 = Color::RGB_BITS;
        let (f_is_alpha, f_is_one, g_is_alpha, g_is_source, g_is_one) = match blend {
            Blend::Alpha => (RGB, !RGB, !0, 0, 0),
            Blend::None => (0, !0, 0, 0, !0),
            Blend::Add => (RGB, !RGB, !RGB, 0, 0),
            Blend::Add2 => (0, !0, !0, 0, 0),
            Blend::Sub => (0, !RGB, !0, 0, 0),
            Blend::Sub2 => (0, !RGB, !RGB, RGB, 0),
        };
        Self { f_is_alpha, f_is_one, g_is_alpha, g_is_source, g_is_one }
    }
}

impl<S: Simd> Mixer<S> for Factors {
    #[inline(always)]
    fn mix(self, source: S::u32s, below: S::u32s) -> S::u32s {
        let alpha = shuffle::<S>(source, 0x0303_0303);
        let f = (alpha & self.f_is_alpha) | self.f_is_one;
        let g = (alpha & self.g_is_alpha) | (source & self.g_is_source) | self.g_is_one;
        let (upper, lower) =
            (multiply::<S>(source, f).bitcast::<S::u8s>(), multiply::<S>(below, g ^ !0).bitcast::<S::u8s>());
        upper.saturating_add(lower).bitcast()
    }
}

/// Applies a paint's colour to the source before another mixer.
#[derive(Clone, Copy)]
pub struct Tinted<M>(pub Paint, pub M);

impl<S: Simd, M: Mixer<S>> Mixer<S> for Tinted<M> {
    #[inline(always)]
    fn mix(self, source: S::u32s, below: S::u32s) -> S::u32s {
        let Self(paint, mixer) = self;
        mixer.mix(
            multiply::<S>(source | paint.tint.saturated_bits(), S::u32s::splat(source.token(), paint.color.0)),
            below,
        )
    }
}
