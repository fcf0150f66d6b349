//! Pixels in vectors of the width that the processor has.
//!
//! Everything that takes a `Simd` token is `inline(always)`: only code inlined into `dispatch!`
//! is compiled for the instruction set chosen at run time.

use fearless_simd::prelude::*;

/// The most pixels that one vector holds on any processor.
pub const MAX_LANES: usize = 16;

#[inline(always)]
pub fn lanes<S: Simd>() -> usize {
    S::u32s::LEN
}

/// 0, 1, 2, ...
#[inline(always)]
pub fn lane_numbers<S: Simd>(simd: S) -> S::i32s {
    const NUMBERS: [i32; MAX_LANES] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
    S::i32s::from_slice(simd, &NUMBERS[..lanes::<S>()])
}

/// Panics unless a vector fits at `at`. In a loop this comes to one comparison, where slicing makes two or three.
#[inline(always)]
fn check_vector_fits<S: Simd>(pixels: &[u32], at: usize) {
    let places = (pixels.len() + 1).saturating_sub(lanes::<S>());
    assert!(at < places, "a vector of pixels must lie inside its picture");
}

/// The vector at `pixels[at]`. A `Bitmap` is padded so that one can start at any of its pixels.
#[inline(always)]
pub fn load<S: Simd>(simd: S, pixels: &[u32], at: usize) -> S::u32s {
    check_vector_fits::<S>(pixels, at);
    // SAFETY: it has just been checked.
    S::u32s::from_slice(simd, unsafe { pixels.get_unchecked(at..at + lanes::<S>()) })
}

#[inline(always)]
pub fn store<S: Simd>(vector: S::u32s, pixels: &mut [u32], at: usize) {
    check_vector_fits::<S>(pixels, at);
    // SAFETY: it has just been checked.
    vector.store_slice(unsafe { pixels.get_unchecked_mut(at..at + lanes::<S>()) });
}

/// Rewrites a run of pixels a vector at a time. `$body` sees the old pixels as `$old` and their
/// distance from the start of the run as `$offset`; what it returns for lanes past the run is dropped.
///
/// A macro because a closure cannot be forced inline.
macro_rules! rewrite_run {
    ($simd:ident: $S:ty, $pixels:expr, $start:expr, $length:expr, |$offset:ident, $old:ident| $body:expr) => {{
        let (pixels, start, length): (&mut [u32], usize, usize) = ($pixels, $start, $length);
        let lanes = $crate::simd::lanes::<$S>();
        let mut $offset = 0;
        while $offset < length {
            let at = start + $offset;
            let $old = match pixels.get(at..at + lanes) {
                Some(whole) => <$S as Simd>::u32s::from_slice($simd, whole),
                None => $crate::simd::load($simd, &$crate::simd::padded(&pixels[at..]), 0),
            };
            let new: <$S as Simd>::u32s = $body;
            let in_run = $crate::simd::lane_numbers($simd).simd_lt((length - $offset) as i32);
            let new = in_run.select(new, $old);
            match pixels.get_mut(at..at + lanes) {
                Some(whole) => new.store_slice(whole),
                None => $crate::simd::store_start($simd, new, &mut pixels[at..]),
            }
            $offset += lanes;
        }
    }};
}
pub(crate) use rewrite_run;

/// Compiles `$work` as a function of its own, so that it does not crowd the registers of a hot loop.
/// It takes copies, since a value that was lent would have to stay in memory there.
macro_rules! out_of_line {
    ($simd:expr, $work:expr) => {
        $crate::simd::call_uninlined(move || {
            $simd.vectorize(
                #[inline(always)]
                move || $work,
            )
        })
    };
}
pub(crate) use out_of_line;

#[inline(never)]
pub fn call_uninlined(work: impl FnOnce()) {
    work();
}

#[cold]
pub fn padded(end: &[u32]) -> [u32; MAX_LANES] {
    let mut whole = [0; MAX_LANES];
    whole[..end.len()].copy_from_slice(end);
    whole
}

#[inline(always)]
pub fn store_start<S: Simd>(_: S, vector: S::u32s, end: &mut [u32]) {
    let mut whole = [0; MAX_LANES];
    vector.store_slice(&mut whole[..lanes::<S>()]);
    end.copy_from_slice(&whole[..end.len()]);
}

/// Alpha, red, green and blue, each from 0.0 to 255.0.
#[inline(always)]
pub fn float_channels<S: Simd>(pixels: S::u32s) -> [S::f32s; 4] {
    [
        (pixels >> 24).cast_signed().to_float(),
        ((pixels >> 16) & 0xff).cast_signed().to_float(),
        ((pixels >> 8) & 0xff).cast_signed().to_float(),
        (pixels & 0xff).cast_signed().to_float(),
    ]
}

/// The reverse of `float_channels`, truncating.
#[inline(always)]
pub fn from_float_channels<S: Simd>([a, r, g, b]: [S::f32s; 4]) -> S::u32s {
    let high = (a.to_int::<S::i32s>() << 24) | (r.to_int::<S::i32s>() << 16);
    (high | (g.to_int::<S::i32s>() << 8) | b.to_int::<S::i32s>()).cast_unsigned()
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

/// The reverse of `widen`, for channels that have been multiplied by 255. It rounds to nearest.
#[inline(always)]
pub fn narrow_products<S: Simd>([blue_red, green_alpha]: [S::u16s; 2]) -> S::u32s {
    let mut blue_red = blue_red + 128;
    let green_alpha = green_alpha + 128;
    // Each is multiplied by 257 / 65536. On x86 the compiler makes one instruction of this loop.
    if cfg!(target_arch = "x86_64") {
        for lane in blue_red.as_mut_slice() {
            *lane = ((u32::from(*lane) * 257) >> 16) as u16;
        }
    } else {
        blue_red = (blue_red + (blue_red >> 8)) >> 8;
    }
    (blue_red | ((green_alpha + (green_alpha >> 8)) & 0xff00)).bitcast()
}

/// Channel by channel, with 255 as one.
#[inline(always)]
pub fn multiply<S: Simd>(a: S::u32s, b: S::u32s) -> S::u32s {
    let a = widen::<S>(a);
    let b = widen::<S>(b);
    narrow_products::<S>([a[0] * b[0], a[1] * b[1]])
}

/// Channel by channel, stopping at 255.
#[inline(always)]
pub fn saturating_add<S: Simd>(a: S::u32s, b: S::u32s) -> S::u32s {
    a.bitcast::<S::u8s>().saturating_add(b.bitcast::<S::u8s>()).bitcast()
}

/// Rebuilds each pixel from its own bytes; `order` names them, as a pixel does its channels.
#[inline(always)]
pub fn shuffle<S: Simd>(pixels: S::u32s, order: u32) -> S::u32s {
    const PIXEL_STARTS: [u32; 4] = [0, 0x0404_0404, 0x0808_0808, 0x0c0c_0c0c];
    let starts = S::u32s::block_splat(PIXEL_STARTS.simd_into(pixels.token()));
    pixels.swizzle_dyn_within_blocks((starts + order).bitcast::<S::u8s>())
}

/// Each pixel's alpha, in all four of its channels.
#[inline(always)]
pub fn alphas<S: Simd>(pixels: S::u32s) -> S::u32s {
    shuffle::<S>(pixels, 0x0303_0303)
}

/// With red, green and blue multiplied by alpha.
#[inline(always)]
pub fn premultiply<S: Simd>(pixels: S::u32s) -> S::u32s {
    multiply::<S>(pixels | !crate::Color::RGB_BITS, alphas::<S>(pixels))
}

/// Every instruction set that this processor can run, so that tests cover more than the best.
#[cfg(test)]
pub fn all_levels() -> Vec<fearless_simd::Level> {
    let best = fearless_simd::Level::new();
    #[cfg(target_arch = "x86_64")]
    let lesser = [best.as_sse2().map(Simd::level), best.as_sse4_2().map(Simd::level), best.as_avx2().map(Simd::level)];
    #[cfg(not(target_arch = "x86_64"))]
    let lesser = [None];
    lesser.into_iter().flatten().chain([best]).collect()
}
