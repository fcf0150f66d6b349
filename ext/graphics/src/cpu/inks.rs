//! The colours that the inks of smooth shapes have at each pixel.

use fearless_simd::prelude::*;
use glam::{Affine2, DAffine2, DVec2, Vec4};

use super::sample::{Bilinear, Mapping, Nearest, Sampler, Texels};
use crate::quads::PictureInk;
use crate::shape::{Gradient, Spread, Step};
use crate::simd::{from_float_channels, lane_numbers, multiply, narrow, widen};
use crate::{Color, Filter, Rect};

pub trait Tone<S: Simd>: Copy {
    /// The plain red, green and blue of the vector of pixels that starts at `(x, y)`, and their alphas, from 0 to 255.
    fn tone(self, simd: S, x: usize, y: usize) -> (S::u32s, S::f32s);
}

impl<S: Simd> Tone<S> for Color {
    #[inline(always)]
    fn tone(self, simd: S, _: usize, _: usize) -> (S::u32s, S::f32s) {
        (S::u32s::splat(simd, self.rgb()), S::f32s::splat(simd, self.alpha().into()))
    }
}

/// A gradient, over one quad.
#[derive(Clone, Copy)]
pub struct Ramp<'a> {
    spread: Spread,
    /// From a pixel's place in the quad, so that single precision is enough.
    to_unit: Affine2,
    corner: [i32; 2],
    /// With a half added to red, green and blue, which are truncated later.
    first: Vec4,
    /// Most gradients have this one alone.
    first_step: Step,
    later_steps: &'a [Step],
    /// From 0 to 1.
    alpha: f32,
}

impl<'a> Ramp<'a> {
    #[inline(always)]
    pub fn new(gradient: &'a Gradient, to_unit: DAffine2, area: Rect, tint: Color) -> Self {
        Self {
            spread: gradient.spread,
            to_unit: (to_unit * DAffine2::from_translation(area.origin().as_dvec2() + 0.5)).as_affine2(),
            corner: [area.x.into(), area.y.into()],
            first: gradient.first + Vec4::new(0.0, 0.5, 0.5, 0.5),
            first_step: gradient.steps.first().copied().unwrap_or_default(),
            later_steps: gradient.steps.get(1..).unwrap_or_default(),
            alpha: f32::from(tint.alpha()) / 255.0,
        }
    }
}

impl<S: Simd> Tone<S> for Ramp<'_> {
    #[inline(always)]
    fn tone(self, simd: S, x: usize, y: usize) -> (S::u32s, S::f32s) {
        let columns = (lane_numbers(simd) + (x as i32 - self.corner[0])).to_float::<S::f32s>();
        let row_start = self.to_unit.translation + self.to_unit.y_axis * (y as i32 - self.corner[1]) as f32;
        let mut offset = columns.mul_add(self.to_unit.x_axis.x, row_start.x);
        if self.spread == Spread::Radial {
            let other = columns.mul_add(self.to_unit.x_axis.y, row_start.y);
            offset = offset.mul_add(offset, other * other).sqrt();
        }
        let zero = S::f32s::splat(simd, 0.0);
        let first = [zero + self.first.x, zero + self.first.y, zero + self.first.z, zero + self.first.w];
        let mut channels = stepped::<S>(first, self.first_step, offset);
        for &step in self.later_steps {
            channels = stepped::<S>(channels, step, offset);
        }
        let [alpha, red, green, blue] = channels;
        (from_float_channels::<S>([zero, red, green, blue]), alpha * self.alpha)
    }
}

#[inline(always)]
fn stepped<S: Simd>([a, r, g, b]: [S::f32s; 4], Step { start, slope, change }: Step, offset: S::f32s) -> [S::f32s; 4] {
    let part = ((offset - start) * slope).max(0.0).min(1.0);
    [part.mul_add(change.x, a), part.mul_add(change.y, r), part.mul_add(change.z, g), part.mul_add(change.w, b)]
}

/// A picture, stretched over a shape.
pub struct Stretched<'a> {
    texels: Texels<'a>,
    /// To the first sample of each pixel.
    mapping: Mapping,
    /// In texels, from one sample to the next across and down.
    steps: [DVec2; 2],
    ink: PictureInk,
    color: Color,
}

impl<'a> Stretched<'a> {
    pub fn new(texels: Texels<'a>, ink: PictureInk, color: Color) -> Self {
        let spacing = DVec2::from(ink.samples.map(f64::from)).recip();
        let mapping = Mapping::of(ink.to_texels * DAffine2::from_translation((spacing - 1.0) / 2.0));
        let steps = [ink.to_texels.matrix2.x_axis * spacing.x, ink.to_texels.matrix2.y_axis * spacing.y];
        Self { texels, mapping, steps, ink, color }
    }
}

impl<S: Simd> Sampler<S> for &Stretched<'_> {
    #[inline(always)]
    fn sample(self, simd: S, x: usize, y: usize) -> S::u32s {
        let color = S::u32s::splat(simd, self.color.0);
        if self.ink.filter == Filter::Point {
            return multiply::<S>(Nearest::new(self.texels, self.mapping).sample(simd, x, y), color);
        }
        let [columns, rows] = self.ink.samples;
        let mut sums = [S::u16s::splat(simd, (columns * rows / 2) as u16); 2];
        for row in 0..rows {
            for column in 0..columns {
                let mapping = self.mapping.moved(self.steps[0] * f64::from(column) + self.steps[1] * f64::from(row));
                let channels = widen::<S>(Bilinear::new(self.texels, mapping).sample(simd, x, y));
                sums = [sums[0] + channels[0], sums[1] + channels[1]];
            }
        }
        // The mean, times 256.
        let shift = 8 - (columns * rows).ilog2();
        multiply::<S>(narrow::<S>([sums[0] << shift, sums[1] << shift]), color)
    }
}
