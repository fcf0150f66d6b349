//! Filling the quads of smooth shapes.
//!
//! The common case, a colour or a gradient in the ordinary blend, scales only alpha by the coverage,
//! and has loops of its own. Any other scales all four channels, and takes the general blender.

use fearless_simd::prelude::*;
use glam::Vec2;

use super::band::Band;
use super::blend::{Blender, General, Over};
use super::inks::{Ramp, Stretched, Tone};
use super::sample::Sampler;
use super::scene::Scene;
use crate::quads::{Coverage, Ink, Patch, Quad};
use crate::shape::{Rounded, RoundedBox};
use crate::simd::{lane_numbers, lanes, multiply, out_of_line, premultiply};
use crate::{Blend, Color};

impl Band<'_> {
    #[inline(always)]
    pub fn patch<S: Simd>(&mut self, simd: S, scene: &Scene, quad: &Quad, patch: &Patch) {
        match patch.coverage {
            Coverage::Full => out_of_line!(simd, self.inked(simd, scene, quad, &patch.ink, Everywhere)),
            Coverage::Rounded(rounded) => out_of_line!(simd, self.inked(simd, scene, quad, &patch.ink, rounded)),
            Coverage::Mask { pixels, stride } => {
                let first_pixel = usize::from(quad.area.y) * stride + usize::from(quad.area.x);
                let mask = Mask { pixels, stride, shift: quad.mask_offset().wrapping_sub(first_pixel) };
                self.inked(simd, scene, quad, &patch.ink, mask);
            }
        }
    }

    #[inline(always)]
    fn inked<S: Simd>(&mut self, simd: S, scene: &Scene, quad: &Quad, ink: &Ink, cover: impl Cover<S>) {
        let color = quad.paint.color;
        match *ink {
            Ink::White => self.toned(simd, quad, cover, color),
            Ink::Gradient { gradient, to_unit } => {
                out_of_line!(simd, self.toned(simd, quad, cover, Ramp::new(gradient, to_unit, quad.area, color)));
            }
            Ink::Picture(picture) => {
                let is_weighted = quad.paint.blend.weights_by_alpha();
                let source = &scene.sources[picture.source.0 as usize];
                let texels = source.weighted.filter(|_| is_weighted).unwrap_or(source.own);
                let stretched =
                    Stretched::new(texels, picture, if is_weighted { color.premultiplied() } else { color });
                self.generally(simd, quad, Covered { cover, source: &stretched, premultiplies: false });
            }
        }
    }

    #[inline(always)]
    fn toned<S: Simd>(&mut self, simd: S, quad: &Quad, cover: impl Cover<S>, tone: impl Tone<S>) {
        if quad.paint.blend == Blend::Alpha {
            return self.rows(simd, quad, Faded(cover, tone), Over);
        }
        let premultiplies = quad.paint.blend.weights_by_alpha();
        self.generally(simd, quad, Covered { cover, source: Faded(Everywhere, tone), premultiplies });
    }

    #[inline(always)]
    fn generally<S: Simd>(&mut self, simd: S, quad: &Quad, source: impl Sampler<S>) {
        out_of_line!(simd, self.rows(simd, quad, source, General::new(quad.paint.blend, true, Color::CLEAR)));
    }

    #[inline(always)]
    fn rows<S: Simd>(&mut self, simd: S, quad: &Quad, source: impl Sampler<S>, blender: impl Blender<S>) {
        let area = self.part_of(quad.area);
        for y in area.y..area.bottom() {
            self.run(simd, [area.x.into(), y.into()], area.size.width.into(), source, blender);
        }
    }
}

trait Cover<S: Simd>: Copy {
    /// From 0 to 1, for the vector of pixels that starts at `(x, y)`.
    fn share(self, simd: S, x: usize, y: usize) -> S::f32s;
}

/// A plain colour, whose alpha the coverage scales.
#[derive(Clone, Copy)]
struct Faded<C, T>(C, T);

impl<S: Simd, C: Cover<S>, T: Tone<S>> Sampler<S> for Faded<C, T> {
    #[inline(always)]
    fn sample(self, simd: S, x: usize, y: usize) -> S::u32s {
        let (rgb, alpha) = self.1.tone(simd, x, y);
        rgb | (self.0.share(simd, x, y).mul_add(alpha, 0.5).to_int::<S::i32s>().cast_unsigned() << 24)
    }
}

/// A source, all of whose channels the coverage scales.
#[derive(Clone, Copy)]
struct Covered<C, P> {
    cover: C,
    source: P,
    premultiplies: bool,
}

impl<S: Simd, C: Cover<S>, P: Sampler<S>> Sampler<S> for Covered<C, P> {
    #[inline(always)]
    fn sample(self, simd: S, x: usize, y: usize) -> S::u32s {
        let coverage = self.cover.share(simd, x, y).mul_add(255.0, 0.5).to_int::<S::i32s>().cast_unsigned();
        let source = self.source.sample(simd, x, y);
        multiply::<S>(if self.premultiplies { premultiply::<S>(source) } else { source }, coverage * 0x0101_0101)
    }
}

#[derive(Clone, Copy)]
struct Everywhere;

impl<S: Simd> Cover<S> for Everywhere {
    #[inline(always)]
    fn share(self, simd: S, _: usize, _: usize) -> S::f32s {
        S::f32s::splat(simd, 1.0)
    }
}

#[derive(Clone, Copy)]
struct Mask<'a> {
    pixels: &'a [u8],
    stride: usize,
    /// Added, wrapping, to a pixel's index at that stride.
    shift: usize,
}

impl<S: Simd> Cover<S> for Mask<'_> {
    #[inline(always)]
    fn share(self, simd: S, x: usize, y: usize) -> S::f32s {
        let bytes = &self.pixels[(y * self.stride + x).wrapping_add(self.shift)..][..lanes::<S>()];
        S::i32s::from_fn(simd, |lane| bytes[lane].into()).to_float::<S::f32s>() * (1.0 / 255.0)
    }
}

impl<S: Simd> Cover<S> for Rounded {
    #[inline(always)]
    fn share(self, simd: S, x: usize, y: usize) -> S::f32s {
        let from_centre = Vec2::splat(0.5) - self.centre;
        let across = ((lane_numbers(simd) + x as i32).to_float::<S::f32s>() + from_centre.x).abs();
        let down = S::f32s::splat(simd, (y as i32 as f32 + from_centre.y).abs());
        let share = share_inside::<S>(self.outer, across, down);
        match self.hole {
            None => share,
            Some(hole) => (share - share_inside::<S>(hole, across, down)).max(0.0),
        }
    }
}

/// For pixels whose centres are this far from the box's.
#[inline(always)]
fn share_inside<S: Simd>(RoundedBox { half, radius }: RoundedBox, across: S::f32s, down: S::f32s) -> S::f32s {
    if radius == 0.0 {
        let most = (2.0 * half).min(Vec2::ONE);
        return (-across + (half.x + 0.5)).min(most.x).max(0.0) * (-down + (half.y + 0.5)).min(most.y).max(0.0);
    }
    let run = (across - (half.x - radius)).max(0.0);
    let rise = (down - (half.y - radius)).max(0.0);
    (-run.mul_add(run, rise * rise).sqrt() + (radius + 0.5)).min(1.0).max(0.0)
}
