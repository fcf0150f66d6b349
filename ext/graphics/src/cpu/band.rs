//! Filling one band of rows with the quads that reach it.
//!
//! A quad's fill is one loop, made of a `Sampler`, which gives a vector of source pixels, and a
//! `Blender`, which mixes that with the pixels below. Both are chosen once for each quad, and each
//! useful pair is compiled as a loop of its own, from `loops.rs`.

use fearless_simd::{prelude::*, u8x64};
use glam::{DVec2, dvec2};

use super::blend::{Colored, Factors, Form, General, Over, Replace, WeightedOver, is_weighted};
use super::polygon::Polygon;
use super::sample::{Aligned, Bilinear, Mapping, Nearest};
use super::scene::{BLOCK, Scene, Start, weights_texels};
use super::stretcher::Stretcher;
use crate::quads::{Quad, Warp};
use crate::simd::out_of_line;
use crate::{Blend, Color, Coloring, Filter, Paint, Rect};

pub struct Band<'a> {
    pub top: usize,
    pub bottom: usize,
    pub width: usize,
    pub pixels: &'a mut [u32],
}

/// Expands `$fill` once for each kind of blender, and runs the one that suits the paint. `often_plain`
/// is false where plain sources are too rare to be worth loops of their own.
macro_rules! with_blender {
    ($simd:ident, $paint:expr, $form:expr, $flash:expr, often_plain: $often_plain:expr, |$blender:ident| $fill:expr) => {{
        let paint: Paint = $paint;
        let form: Form = $form;
        let is_weighted = is_weighted(form, paint);
        let is_simple = paint == Paint::PLAIN && $flash.alpha() == 0;
        if $often_plain && is_simple && form == Form::Plain {
            let $blender = Over;
            $fill
        } else if is_simple && form == Form::Opaque {
            let $blender = Replace;
            $fill
        } else if is_simple && form == Form::Weighted {
            let $blender = WeightedOver;
            $fill
        } else if General::is_needed(paint.blend, $flash) {
            let $blender = Colored::new(paint, is_weighted, General::new(paint.blend, is_weighted, $flash));
            out_of_line!($simd, $fill)
        } else if $often_plain && paint.blend == Blend::Alpha && (form == Form::Opaque || !is_weighted) {
            let $blender = Colored::new(paint, false, Over);
            $fill
        } else if paint.blend == Blend::Alpha && is_weighted {
            let $blender = Colored::new(paint, true, WeightedOver);
            $fill
        } else {
            let $blender = Colored::new(paint, is_weighted, Factors::of(paint.blend, is_weighted));
            $fill
        }
    }};
}

impl Band<'_> {
    /// `index` is its number among the bands.
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, scene: &Scene, index: u8) {
        match scene.start {
            Start::Fill(color) => self.pixels.fill(color.0),
            Start::Copy(ground) => {
                self.pixels.copy_from_slice(&ground[self.top * self.width..self.bottom * self.width])
            }
            Start::Keep => {}
        }
        // Another core wrote the quads. Copying a batch out lets their cache misses overlap.
        let Some(&filler) = scene.quads.list.first() else { return };
        let mut batch = [filler; 2 * BLOCK];
        let mut count = 0;
        let mut stretcher = None;
        let blocks = scene.ranges.first.iter().zip(scene.ranges.last).zip(scene.quads.list.chunks(BLOCK));
        for (later_blocks, ((first, last), quads)) in (0..blocks.len()).rev().zip(blocks) {
            let reaches = u8x64::from_slice(simd, first).simd_le(index) & u8x64::from_slice(simd, last).simd_ge(index);
            let mut waiting = reaches.to_bitmask();
            while waiting != 0 {
                batch[count] = quads[waiting.trailing_zeros() as usize];
                waiting &= waiting - 1;
                count += 1;
            }
            if count >= BLOCK || later_blocks == 0 {
                if scene.cancel.is_requested() {
                    return;
                }
                self.quads(simd, scene, &batch[..count], &mut stretcher);
                count = 0;
            }
        }
    }

    #[inline(always)]
    fn quads<S: Simd>(&mut self, simd: S, scene: &Scene, quads: &[Quad], stretcher: &mut Option<Stretcher>) {
        for quad in quads {
            match scene.quads.warp_of(quad) {
                None => self.unwarped(simd, scene, quad),
                Some(_) if scene.cancel.is_requested() => return,
                Some(warp) => {
                    let band = &mut *self;
                    let stretcher = &mut *stretcher;
                    out_of_line!(simd, band.warped(simd, scene, quad, warp, stretcher));
                }
            }
        }
    }

    #[inline(always)]
    fn unwarped<S: Simd>(&mut self, simd: S, scene: &Scene, quad: &Quad) {
        let paint = quad.paint;
        if paint.coloring == Coloring::Solid {
            let area = quad.area;
            return match paint.color.alpha() {
                // Circles are made of these.
                _ if area.size.height == 1 => {
                    self.run(simd, [area.x.into(), area.y.into()], area.size.width.into(), paint.color, Over);
                }
                255 => self.rectangle(simd, area, paint.color, Replace),
                _ => self.rectangle(simd, area, paint.color, Over),
            };
        }
        if let Some(patch) = scene.quads.patch_of(quad) {
            return out_of_line!(simd, self.patch(simd, scene, quad, patch));
        }
        let source = &scene.sources[quad.source.0 as usize];
        let texels = Aligned::new(source.own, quad.texel, [quad.area.x, quad.area.y]);
        with_blender!(simd, paint, source.form, Color::CLEAR, often_plain: true, |blender| {
            self.rectangle(simd, quad.area, texels, blender)
        });
    }

    #[inline(always)]
    fn warped<S: Simd>(&mut self, simd: S, scene: &Scene, quad: &Quad, warp: &Warp, stretcher: &mut Option<Stretcher>) {
        let [a, b, c, d] = warp.corners.map(|corner| corner.as_dvec2());
        let [first, last] = warp.texels.map(|texel| texel.as_dvec2());
        let across = dvec2(last.x, first.y);
        let down = dvec2(first.x, last.y);
        let visible = self.part_of(quad.area);
        // A parallelogram has one mapping throughout, and so needs no seam.
        let parts = if a + c == b + d {
            [Polygon::new([a, b, c, d], visible).map(|whole| (whole, [a, b, d], [first, across, down])), None]
        } else {
            [
                Polygon::new([a, b, d], visible).map(|half| (half, [a, b, d], [first, across, down])),
                Polygon::new([b, c, d], visible).map(|half| (half, [b, c, d], [across, last, down])),
            ]
        };
        for (polygon, points, texels) in parts.iter().flatten() {
            match scene.quads.shading_of(warp) {
                None => self.painted_polygon(simd, scene, quad, warp, polygon, (*points, *texels), stretcher),
                Some(shading) => memory::with_arena(|arena| {
                    let registers = arena.alloc_slice_fill_copy(shading.program.registers(), effect::Lanes([0.0; _]));
                    let band = &mut *self;
                    out_of_line!(simd, band.shade(simd, polygon, shading, scene, registers));
                }),
            }
        }
    }

    /// The part of `area` in this band, which it reaches.
    #[inline(always)]
    pub fn part_of(&self, area: Rect) -> Rect {
        let top = area.y.max(self.top as u16);
        Rect::new(area.x, top, area.size.width, area.bottom().min(self.bottom as u16) - top)
    }

    #[inline(always)]
    #[expect(clippy::too_many_arguments, reason = "a struct of them would be kept in memory")]
    fn painted_polygon<S: Simd>(
        &mut self,
        simd: S,
        scene: &Scene,
        quad: &Quad,
        warp: &Warp,
        polygon: &Polygon,
        (points, texels): ([DVec2; 3], [DVec2; 3]),
        stretcher: &mut Option<Stretcher>,
    ) {
        let paint = quad.paint;
        if paint.coloring == Coloring::Solid {
            return match paint.color.alpha() {
                255 => self.polygon(simd, polygon, paint.color, Replace),
                _ => self.polygon(simd, polygon, paint.color, Over),
            };
        }
        let source = &scene.sources[quad.source.0 as usize];
        let mapping = Mapping::new(points, texels);
        let mut stretcher = warp.is_upright().then(|| Stretcher::in_slot(stretcher));
        if warp.filter == Filter::Point {
            let sampler = Nearest::new(source.own, mapping);
            return with_blender!(simd, paint, source.form, warp.flash, often_plain: true, |blender| {
                self.sampled_polygon(simd, polygon, stretcher.take(), sampler, blender)
            });
        }
        let weighted = source.weighted.filter(|_| weights_texels(paint));
        let sampler = Bilinear::new(weighted.unwrap_or(source.own), mapping);
        let form = if weighted.is_some() { Form::Weighted } else { source.form };
        with_blender!(simd, paint, form, warp.flash, often_plain: false, |blender| {
            self.sampled_polygon(simd, polygon, stretcher.take(), sampler, blender)
        });
    }
}
