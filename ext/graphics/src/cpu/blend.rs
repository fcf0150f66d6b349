//! The blend modes, on whole vectors of pixels, in 16-bit arithmetic rounded to nearest.
//!
//! The common cases each have a blender of their own, which is compiled into the loops that use it.
//! `Factors` does the rest of DXRuby's modes, and `General` anything at all.

use fearless_simd::prelude::*;

use crate::simd::{alphas, multiply, narrow_products, premultiply, saturating_add, shuffle, widen};
use crate::{Blend, Color, Coloring, Paint};

const RGB: u32 = Color::RGB_BITS;

/// What is known of a source's colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Plain,
    /// Multiplied by alpha.
    Weighted,
    /// Every alpha is 255, so it is both.
    Opaque,
}

/// Combines source pixels with those below them.
pub trait Blender<S: Simd>: Copy {
    fn blend(self, source: S::u32s, below: S::u32s) -> S::u32s;
}

#[derive(Clone, Copy)]
pub struct Replace;

impl<S: Simd> Blender<S> for Replace {
    #[inline(always)]
    fn blend(self, source: S::u32s, _: S::u32s) -> S::u32s {
        source
    }
}

/// `Blend::Alpha`, of a plain source.
#[derive(Clone, Copy)]
pub struct Over;

impl<S: Simd> Blender<S> for Over {
    #[inline(always)]
    fn blend(self, source: S::u32s, below: S::u32s) -> S::u32s {
        let [blue_red, green_alpha] = widen::<S>(source);
        let below = widen::<S>(below);
        let green_alpha: S::u32s = green_alpha.bitcast();
        let alpha: S::u16s = shuffle::<S>(green_alpha, 0x0302_0302).bitcast();
        let green_one: S::u16s = (green_alpha | 0x00ff_0000).bitcast();
        let rest = alpha ^ 0xff;
        narrow_products::<S>([blue_red * alpha + below[0] * rest, green_one * alpha + below[1] * rest])
    }
}

/// `Blend::Alpha`, of a weighted source.
#[derive(Clone, Copy)]
pub struct WeightedOver;

impl<S: Simd> Blender<S> for WeightedOver {
    #[inline(always)]
    fn blend(self, source: S::u32s, below: S::u32s) -> S::u32s {
        let below = widen::<S>(below);
        let rest = (alphas::<S>(source) ^ !0).bitcast::<S::u16s>() & 0xff;
        saturating_add::<S>(source, narrow_products::<S>([below[0] * rest, below[1] * rest]))
    }
}

/// `source * f + below * (1 - g)`. Each field marks the channels in which it is the factor.
#[derive(Clone, Copy)]
pub struct Factors {
    f_is_alpha: u32,
    f_is_one: u32,
    g_is_alpha: u32,
    g_is_source: u32,
    g_is_one: u32,
}

impl Factors {
    /// `Screen` needs a weighted source, and `Multiply` a source that `General` has prepared.
    #[inline(always)]
    pub fn of(blend: Blend, is_weighted: bool) -> Self {
        let (f_is_alpha, f_is_one, g_is_alpha, g_is_source, g_is_one) = match blend {
            Blend::Alpha | Blend::Multiply => (RGB, !RGB, !0, 0, 0),
            Blend::None => (RGB, !RGB, 0, 0, !0),
            Blend::Opaque => (0, RGB, 0, 0, RGB),
            Blend::Add => (RGB, !RGB, !RGB, 0, 0),
            Blend::Add2 => (0, !0, !0, 0, 0),
            Blend::Sub => (0, !RGB, !0, 0, 0),
            Blend::Sub2 => (0, !RGB, !RGB, RGB, 0),
            Blend::Screen => (0, !0, 0, !0, 0),
            Blend::Erase => (0, 0, !0, 0, 0),
            Blend::Plus => (RGB, !RGB, 0, 0, 0),
        };
        let plain = Self { f_is_alpha, f_is_one, g_is_alpha, g_is_source, g_is_one };
        if is_weighted { Self { f_is_alpha: 0, f_is_one: f_is_one | f_is_alpha, ..plain } } else { plain }
    }
}

impl<S: Simd> Blender<S> for Factors {
    #[inline(always)]
    fn blend(self, source: S::u32s, below: S::u32s) -> S::u32s {
        let alpha = alphas::<S>(source);
        let f = (alpha & self.f_is_alpha) | self.f_is_one;
        let g = (alpha & self.g_is_alpha) | (source & self.g_is_source) | self.g_is_one;
        saturating_add::<S>(multiply::<S>(source, f), multiply::<S>(below, g ^ !0))
    }
}

/// Applies a paint's colour to the source before another blender.
#[derive(Clone, Copy)]
pub struct Colored<B> {
    saturated: u32,
    color: u32,
    blender: B,
}

impl<B> Colored<B> {
    #[inline(always)]
    pub fn new(paint: Paint, is_weighted: bool, blender: B) -> Self {
        let color =
            if is_weighted && paint.blend.weights_by_alpha() { paint.color.premultiplied() } else { paint.color };
        Self { saturated: paint.coloring.saturated_bits(), color: color.0, blender }
    }
}

impl<S: Simd, B: Blender<S>> Blender<S> for Colored<B> {
    #[inline(always)]
    fn blend(self, source: S::u32s, below: S::u32s) -> S::u32s {
        let color = S::u32s::splat(source.token(), self.color);
        self.blender.blend(multiply::<S>(source | self.saturated, color), below)
    }
}

/// Any blend, with a flash. It takes a source that has been coloured.
#[derive(Clone, Copy)]
pub struct General {
    premultiplies: bool,
    /// What the flash leaves of the source, and what it adds for each unit of the source's alpha.
    flash: Option<[u32; 2]>,
    multiplies: bool,
    factors: Factors,
}

impl General {
    /// Whether no simpler blender will do.
    #[inline(always)]
    pub fn is_needed(blend: Blend, flash: Color) -> bool {
        matches!(blend, Blend::Multiply | Blend::Screen) || flash.alpha() > 0
    }

    #[inline(always)]
    pub fn new(blend: Blend, is_weighted: bool, flash: Color) -> Self {
        let left = 255 - flash.alpha();
        Self {
            premultiplies: !is_weighted && blend.weights_by_alpha(),
            flash: (left < 255).then(|| [Color::from_argb([255, left, left, left]).0, flash.premultiplied().rgb()]),
            multiplies: blend == Blend::Multiply,
            factors: Factors::of(blend, true),
        }
    }
}

impl<S: Simd> Blender<S> for General {
    #[inline(always)]
    fn blend(self, mut source: S::u32s, below: S::u32s) -> S::u32s {
        let simd = source.token();
        if self.premultiplies {
            source = premultiply::<S>(source);
        }
        if let Some([left, added]) = self.flash {
            let flash = multiply::<S>(alphas::<S>(source), S::u32s::splat(simd, added));
            source = saturating_add::<S>(multiply::<S>(source, S::u32s::splat(simd, left)), flash);
        }
        if self.multiplies {
            // Where the target is see-through, the source shows as it is.
            let on_clear = multiply::<S>(source, (alphas::<S>(below) ^ !0) | !RGB);
            source = saturating_add::<S>(multiply::<S>(source, below & RGB), on_clear);
        }
        Blender::<S>::blend(self.factors, source, below)
    }
}

/// Whether a source of `form` may be taken as weighted under `paint`. A silhouette has colours of its own.
#[inline(always)]
pub fn is_weighted(form: Form, paint: Paint) -> bool {
    form != Form::Plain && paint.coloring == Coloring::Tint
}
