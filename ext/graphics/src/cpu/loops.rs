//! The loops that put a `Sampler`'s pixels through a `Blender` onto a band.
//!
//! An upright quad is filled row by row, through a `Stretcher` if it is scaled. Any other is cut into
//! spans by `Polygon`.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::band::Band;
use super::blend::Blender;
use super::polygon::Polygon;
use super::sample::Sampler;
use super::stretcher::{STRIP, Separable, Stretcher};
use crate::Rect;
use crate::simd::{MAX_LANES, lane_numbers, lanes, load, out_of_line, rewrite_run, store};

impl Band<'_> {
    /// An upright polygon comes with a `stretcher`.
    #[inline(always)]
    pub fn sampled_polygon<S: Simd>(
        &mut self,
        simd: S,
        polygon: &Polygon,
        stretcher: Option<&mut Stretcher>,
        sampler: impl Sampler<S> + Separable<S>,
        blender: impl Blender<S>,
    ) {
        match stretcher {
            Some(stretcher) => out_of_line!(simd, self.stretched(simd, polygon, stretcher, sampler, blender)),
            None => self.polygon(simd, polygon, sampler, blender),
        }
    }

    #[inline(always)]
    fn stretched<S: Simd>(
        &mut self,
        simd: S,
        polygon: &Polygon,
        stretcher: &mut Stretcher,
        sampler: impl Separable<S>,
        blender: impl Blender<S>,
    ) {
        let (starts, ends) = polygon.spans(simd, polygon.rows.start);
        let right = ends[0] as usize;
        for left in (starts[0] as usize..right).step_by(STRIP) {
            let width = STRIP.min(right - left);
            sampler.start_strip(simd, stretcher, [left, polygon.rows.start], width);
            for y in polygon.rows.clone() {
                let row = sampler.row(simd, stretcher, y);
                if self.has_room_after::<S>(left + width, y) {
                    self.wide_rows(simd, left, y..y + 1, width, row, blender);
                } else {
                    let band = &mut *self;
                    out_of_line!(simd, band.run(simd, [left, y], width, row, blender));
                }
            }
        }
    }

    /// Whole vectors overhang a row's end, which at the end of the band would be another thread's pixels.
    #[inline(always)]
    fn has_room_after<S: Simd>(&self, x: usize, y: usize) -> bool {
        (y - self.top) * self.width + x + lanes::<S>() <= self.pixels.len()
    }

    #[inline(always)]
    pub fn rectangle<S: Simd>(&mut self, simd: S, area: Rect, sampler: impl Sampler<S>, blender: impl Blender<S>) {
        let x = usize::from(area.x);
        let width = usize::from(area.size.width);
        let top = self.top.max(area.y.into());
        let bottom = self.bottom.min(area.bottom().into());
        let whole_vector_bottom = if self.has_room_after::<S>(x + width, bottom - 1) {
            bottom
        } else if self.width >= lanes::<S>() {
            bottom - 1
        } else {
            top
        };
        if width <= 4 {
            self.narrow_rows::<S, 4>(simd, x, top..whole_vector_bottom, width, sampler, blender);
        } else if width <= 8 && lanes::<S>() >= 8 {
            self.narrow_rows::<S, 8>(simd, x, top..whole_vector_bottom, width, sampler, blender);
        } else {
            self.wide_rows(simd, x, top..whole_vector_bottom, width, sampler, blender);
        }
        for y in whole_vector_bottom..bottom {
            let band = &mut *self;
            out_of_line!(simd, band.run(simd, [x, y], width, sampler, blender));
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
        blender: impl Blender<S>,
    ) {
        let rows_at_once = (lanes::<S>() / WIDTH).max(1);
        let inside = (lane_numbers(simd) & (WIDTH as i32 - 1)).simd_lt(width as i32);
        let Self { ref mut pixels, width: stride, top, .. } = *self;
        let pixels = &mut **pixels;
        let mut first = rows.start;
        while first < rows.end {
            let mut source = [0; MAX_LANES];
            let mut below = [0; MAX_LANES];
            for i in 0..rows_at_once {
                // Past the end the last row is repeated, and gets the same result again.
                let y = (first + i).min(rows.end - 1);
                source[i * WIDTH..][..WIDTH].copy_from_slice(&sampler.sample(simd, x, y).as_slice()[..WIDTH]);
                below[i * WIDTH..][..WIDTH].copy_from_slice(&pixels[(y - top) * stride + x..][..WIDTH]);
            }
            let below = load(simd, &below, 0);
            let mixed = inside.select(blender.blend(load(simd, &source, 0), below), below);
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
        blender: impl Blender<S>,
    ) {
        let whole = width / lanes::<S>() * lanes::<S>();
        let inside = lane_numbers(simd).simd_lt((width - whole) as i32);
        let Self { ref mut pixels, width: stride, top, .. } = *self;
        let pixels = &mut **pixels;
        for y in rows {
            let start = (y - top) * stride + x;
            let mut offset = 0;
            while offset < whole {
                let below = load(simd, pixels, start + offset);
                store::<S>(blender.blend(sampler.sample(simd, x + offset, y), below), pixels, start + offset);
                offset += lanes::<S>();
            }
            if whole < width {
                let below = load(simd, pixels, start + whole);
                let mixed = blender.blend(sampler.sample(simd, x + whole, y), below);
                store::<S>(inside.select(mixed, below), pixels, start + whole);
            }
        }
    }

    #[inline(always)]
    pub fn polygon<S: Simd>(&mut self, simd: S, polygon: &Polygon, sampler: impl Sampler<S>, blender: impl Blender<S>) {
        for first_row in polygon.rows.clone().step_by(lanes::<S>()) {
            let (starts, ends) = polygon.spans(simd, first_row);
            let lengths = ends - starts;
            let spans = starts.as_slice().iter().zip(lengths.as_slice());
            for (y, (&x, &length)) in (first_row..polygon.rows.end).zip(spans) {
                self.run(simd, [x as usize, y], length as usize, sampler, blender);
            }
        }
    }

    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        [x, y]: [usize; 2],
        length: usize,
        sampler: impl Sampler<S>,
        blender: impl Blender<S>,
    ) {
        rewrite_run!(simd: S, self.pixels, (y - self.top) * self.width + x, length, |offset, below| {
            blender.blend(sampler.sample(simd, x + offset, y), below)
        });
    }
}
