//! Filling one band of rows with the quads that reach it.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x64};
use glam::{DVec2, dvec2};
use memory::Arena;

use super::blend::{Factors, Mixer, Over, Replace, Tinted};
use super::polygon::Polygon;
use super::sample::{Aligned, Mapped, Sampler};
use crate::draw::{Blend, Filter, Paint, Pass, Quad, Tint, Warp};
use crate::image::View;
use crate::simd::{MAX_LANES, apart, lane_numbers, lanes, load, rewrite_run};

/// How many quads one vector comparison sorts out.
const BLOCK: usize = 64;

/// The first and last band of each quad. Each band scans these for its own quads,
/// which leaves no binning to be done before the threads can start.
pub struct BandRanges<'a> {
    first: &'a [[u8; BLOCK]],
    last: &'a [[u8; BLOCK]],
}

impl<'a> BandRanges<'a> {
    pub const MAX_BANDS: usize = u8::MAX as usize;

    /// `band_rows` is a power of two.
    pub fn new(arena: &'a Arena, quads: &[Quad], band_rows: usize, mut visit: impl FnMut(&Quad)) -> Self {
        let [first, last] =
            [u8::MAX, 0].map(|none| arena.alloc_slice_fill_copy(quads.len().div_ceil(BLOCK), [none; BLOCK]));
        let shift = band_rows.trailing_zeros();
        for ((quad, first), last) in quads.iter().zip(first.as_flattened_mut()).zip(last.as_flattened_mut()) {
            (*first, *last) = ((quad.area.y >> shift) as u8, ((quad.area.bottom() - 1) >> shift) as u8);
            visit(quad);
        }
        Self { first, last }
    }
}

pub struct Scene<'a> {
    pub pass: &'a Pass<'a>,
    /// The whole texture of each of the pass's sources.
    pub views: &'a [View<'a>],
    pub ranges: BandRanges<'a>,
}

pub struct Band<'a> {
    pub top: usize,
    pub bottom: usize,
    pub width: usize,
    pub pixels: &'a mut [u32],
}

/// Expands `$fill` once for each specialised mixer, and runs the one that suits the paint.
macro_rules! with_mixer {
    ($paint:expr, opaque: $opaque:expr, |$mixer:ident| $fill:expr) => {{
        let paint: Paint = $paint;
        if paint == Paint::PLAIN && $opaque {
            let $mixer = Replace;
            $fill
        } else if paint == Paint::PLAIN {
            let $mixer = Over;
            $fill
        } else if paint.blend == Blend::Alpha {
            let $mixer = Tinted(paint, Over);
            $fill
        } else {
            let $mixer = Tinted(paint, Factors::of(paint.blend));
            $fill
        }
    }};
}

impl Band<'_> {
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, scene: &Scene, index: u8) {
        if let Some(color) = scene.pass.clear {
            self.pixels.fill(color.0);
        }
        // Another core wrote the quads. Copying a batch out lets their cache misses overlap.
        let Some(&filler) = scene.pass.quads.first() else { return };
        let (mut batch, mut count) = ([filler; 2 * BLOCK], 0);
        let blocks = scene.ranges.first.iter().zip(scene.ranges.last).zip(scene.pass.quads.chunks(BLOCK));
        for (later_blocks, ((first, last), quads)) in (0..blocks.len()).rev().zip(blocks) {
            let reaches = u8x64::from_slice(simd, first).simd_le(index) & u8x64::from_slice(simd, last).simd_ge(index);
            let mut waiting = reaches.to_bitmask();
            while waiting != 0 {
                batch[count] = quads[waiting.trailing_zeros() as usize];
                (waiting, count) = (waiting & (waiting - 1), count + 1);
            }
            if count >= BLOCK || later_blocks == 0 {
                self.quads(simd, scene, &batch[..std::mem::take(&mut count)]);
            }
        }
    }

    #[inline(always)]
    fn quads<S: Simd>(&mut self, simd: S, scene: &Scene, quads: &[Quad]) {
        for quad in quads {
            match scene.pass.warp_of(quad) {
                None => self.unwarped(simd, scene, quad),
                Some(warp) => apart!(simd, self.warped(simd, scene, quad, warp)),
            }
        }
    }

    #[inline(always)]
    fn unwarped<S: Simd>(&mut self, simd: S, scene: &Scene, quad: &Quad) {
        let paint = quad.paint;
        if paint.tint == Tint::Solid {
            return match paint.color.alpha() {
                255 => self.rectangle(simd, quad, paint.color, Replace),
                _ => self.rectangle(simd, quad, paint.color, Over),
            };
        }
        let view = scene.views[quad.texture as usize];
        let index = |x: u16, y: u16| usize::from(y) * view.stride + usize::from(x);
        let texels =
            Aligned { view, shift: index(quad.texel[0], quad.texel[1]).wrapping_sub(index(quad.area.x, quad.area.y)) };
        with_mixer!(paint, opaque: scene.pass.textures[quad.texture as usize].opaque, |mixer| self.rectangle(simd, quad, texels, mixer));
    }

    #[inline(always)]
    fn warped<S: Simd>(&mut self, simd: S, scene: &Scene, quad: &Quad, warp: &Warp) {
        let [a, b, c, d] = warp.corners.map(|corner| corner.as_dvec2());
        let [first, last] = warp.texels.map(|texel| texel.as_dvec2());
        let (across, down) = (dvec2(last.x, first.y), dvec2(first.x, last.y));
        // A parallelogram has one mapping throughout, and so needs no seam.
        let parts = if a + c == b + d {
            [Polygon::new([a, b, c, d]).map(|whole| (whole, [a, b, d], [first, across, down])), None]
        } else {
            [
                Polygon::new([a, b, d]).map(|half| (half, [a, b, d], [first, across, down])),
                Polygon::new([b, c, d]).map(|half| (half, [b, c, d], [across, last, down])),
            ]
        };
        for (polygon, points, texels) in parts.iter().flatten() {
            match scene.pass.shading_of(warp) {
                None => self.painted_polygon(simd, scene, quad, warp.filter, polygon, (*points, *texels)),
                Some(shading) => memory::with_arena(|arena| {
                    let registers = arena.alloc_slice_fill_copy(shading.program.registers(), effect::Lanes([0.0; _]));
                    apart!(simd, self.shade(simd, polygon, shading, scene.views, registers));
                }),
            }
        }
    }

    #[inline(always)]
    fn painted_polygon<S: Simd>(
        &mut self,
        simd: S,
        scene: &Scene,
        quad: &Quad,
        filter: Filter,
        polygon: &Polygon,
        (points, texels): ([DVec2; 3], [DVec2; 3]),
    ) {
        let paint = quad.paint;
        match (paint.tint, filter) {
            (Tint::Solid, _) if paint.color.alpha() == 255 => self.polygon(simd, polygon, paint.color, Replace),
            (Tint::Solid, _) => self.polygon(simd, polygon, paint.color, Over),
            // Never taken as opaque: at its border a shared tile reads its neighbours.
            (_, Filter::Point) => {
                let texels = Mapped::<false>::new(scene.views[quad.texture as usize], points, texels);
                with_mixer!(paint, opaque: false, |mixer| self.polygon(simd, polygon, texels, mixer));
            }
            (_, Filter::Linear) => {
                let texels = Mapped::<true>::new(scene.views[quad.texture as usize], points, texels);
                with_mixer!(paint, opaque: false, |mixer| self.polygon(simd, polygon, texels, mixer));
            }
        }
    }

    #[inline(always)]
    fn rectangle<S: Simd>(&mut self, simd: S, quad: &Quad, sampler: impl Sampler<S>, mixer: impl Mixer<S>) {
        let (x, width) = (usize::from(quad.area.x), usize::from(quad.area.size.width));
        let (top, bottom) = (self.top.max(quad.area.y.into()), self.bottom.min(quad.area.bottom().into()));
        // Whole vectors overhang a row's end, which at the end of the band would be another thread's pixels.
        let fits = (bottom - 1 - self.top) * self.width + x + width + lanes::<S>() <= self.pixels.len();
        let roomy = if fits {
            bottom
        } else if self.width >= lanes::<S>() {
            bottom - 1
        } else {
            top
        };
        if width <= 4 {
            self.narrow_rows::<S, 4>(simd, x, top..roomy, width, sampler, mixer);
        } else if width <= 8 && lanes::<S>() >= 8 {
            self.narrow_rows::<S, 8>(simd, x, top..roomy, width, sampler, mixer);
        } else {
            self.wide_rows(simd, x, top..roomy, width, sampler, mixer);
        }
        for y in roomy..bottom {
            apart!(simd, self.run(simd, [x, y], width, sampler, mixer));
        }
    }

    /// Packs several rows of up to `WIDTH` pixels into each vector.
    #[inline(always)]
    fn narrow_rows<S: Simd, const WIDTH: usize>(
        &mut self,
        simd: S,
        x: usize,
        rows: Range<usize>,
        width: usize,
        sampler: impl Sampler<S>,
        mixer: impl Mixer<S>,
    ) {
        let rows_at_once = (lanes::<S>() / WIDTH).max(1);
        let inside = (lane_numbers(simd) & (WIDTH as i32 - 1)).simd_lt(width as i32);
        let (pixels, stride, top) = (&mut *self.pixels, self.width, self.top);
        let mut first = rows.start;
        while first < rows.end {
            let (mut source, mut below) = ([0; MAX_LANES], [0; MAX_LANES]);
            for i in 0..rows_at_once {
                // Past the end the last row is repeated, and gets the same result again.
                let y = (first + i).min(rows.end - 1);
                source[i * WIDTH..][..WIDTH].copy_from_slice(&sampler.sample(simd, x, y).as_slice()[..WIDTH]);
                below[i * WIDTH..][..WIDTH].copy_from_slice(&pixels[(y - top) * stride + x..][..WIDTH]);
            }
            let below = load(simd, &below, 0);
            let mixed = inside.select(mixer.mix(load(simd, &source, 0), below), below);
            for i in 0..rows_at_once {
                let y = (first + i).min(rows.end - 1);
                pixels[(y - top) * stride + x..][..WIDTH].copy_from_slice(&mixed.as_slice()[i * WIDTH..][..WIDTH]);
            }
            first += rows_at_once;
        }
    }

    #[inline(always)]
    fn wide_rows<S: Simd>(
        &mut self,
        simd: S,
        x: usize,
        rows: Range<usize>,
        width: usize,
        sampler: impl Sampler<S>,
        mixer: impl Mixer<S>,
    ) {
        let whole = (width - 1) / lanes::<S>() * lanes::<S>();
        let inside = lane_numbers(simd).simd_lt((width - whole) as i32);
        let (pixels, stride, top) = (&mut *self.pixels, self.width, self.top);
        for y in rows {
            let (body, end) = pixels[(y - top) * stride + x..][..whole + lanes::<S>()].split_at_mut(whole);
            for (i, vector) in body.chunks_exact_mut(lanes::<S>()).enumerate() {
                mixer.mix(sampler.sample(simd, x + i * lanes::<S>(), y), load(simd, vector, 0)).store_slice(vector);
            }
            let below = load(simd, end, 0);
            inside.select(mixer.mix(sampler.sample(simd, x + whole, y), below), below).store_slice(end);
        }
    }

    #[inline(always)]
    fn polygon<S: Simd>(&mut self, simd: S, polygon: &Polygon, sampler: impl Sampler<S>, mixer: impl Mixer<S>) {
        let (top, bottom) = self.rows_of(polygon);
        for first_row in (top..bottom).step_by(lanes::<S>()) {
            let (starts, ends) = polygon.spans(simd, first_row, self.width);
            let lengths = ends - starts;
            for (y, (&x, &length)) in (first_row..bottom).zip(starts.as_slice().iter().zip(lengths.as_slice())) {
                self.run(simd, [x as usize, y], length as usize, sampler, mixer);
            }
        }
    }

    #[inline(always)]
    pub(super) fn rows_of(&self, polygon: &Polygon) -> (usize, usize) {
        (self.top.max(polygon.top as usize), self.bottom.min(polygon.bottom as usize))
    }

    #[inline(always)]
    fn run<S: Simd>(
        &mut self,
        simd: S,
        [x, y]: [usize; 2],
        length: usize,
        sampler: impl Sampler<S>,
        mixer: impl Mixer<S>,
    ) {
        rewrite_run!(simd: S, self.pixels, (y - self.top) * self.width + x, length, |offset, below| {
            mixer.mix(sampler.sample(simd, x + offset, y), below)
        });
    }
}
