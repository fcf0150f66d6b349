//! Sampling a picture that is scaled or mirrored, but not turned.
//!
//! Every row of such a quad reads the same columns, so the work comes apart. The columns are worked
//! out once. A row of texels is then stretched across into a buffer, which serves all the rows of
//! pixels that show it. Where the picture is enlarged, the texels under a vector of pixels lie within
//! one vector, so a shuffle does the work of a gather. The pixels are those that `Nearest` and
//! `Bilinear` give.

use fearless_simd::prelude::*;

use super::sample::{Bilinear, Nearest, Sampler, Texels, lerp, weights};
use crate::simd::{MAX_LANES, lanes, load, narrow, store, widen};

/// The most pixels across that are done at once. The buffers then stay in the nearest cache.
pub const STRIP: usize = 512;
const FEWEST_LANES: usize = 4;

/// A number for each pixel across a strip.
#[repr(align(64))]
struct Line([u32; STRIP + MAX_LANES]);

impl Line {
    const ZERO: Self = Self([0; _]);

    #[inline(always)]
    fn get<S: Simd>(&self, simd: S, offset: usize) -> S::u32s {
        load(simd, &self.0, offset % STRIP)
    }

    #[inline(always)]
    fn set<S: Simd>(&mut self, offset: usize, vector: S::u32s) {
        store::<S>(vector, &mut self.0, offset % STRIP);
    }
}

/// Which texels the pixels across a strip read.
struct Columns {
    /// The strip's first pixel, and its width.
    left: usize,
    width: usize,
    /// For each vector of pixels, its leftmost texel.
    firsts: [u16; STRIP / FEWEST_LANES],
    /// For each pixel, its texel's distance from that one.
    distances: Line,
    /// The same, as the bytes for a shuffle. They serve if `all_are_near`.
    shuffles: Line,
    all_are_near: bool,
}

impl Columns {
    #[inline(always)]
    fn start(&mut self, left: usize, width: usize) {
        self.left = left;
        self.width = width;
        self.all_are_near = true;
    }

    #[inline(always)]
    fn offsets<S: Simd>(&self) -> impl Iterator<Item = usize> + use<S> {
        (0..self.width.div_ceil(lanes::<S>())).map(|vector| vector * lanes::<S>())
    }

    /// `columns` rise or fall.
    #[inline(always)]
    fn set<S: Simd>(&mut self, offset: usize, columns: S::i32s) {
        let ends = [columns[0], columns[lanes::<S>() - 1]];
        let first = ends[0].min(ends[1]);
        let distances = (columns - first).cast_unsigned();
        self.firsts[offset % STRIP / lanes::<S>()] = first as u16;
        self.distances.set::<S>(offset, distances);
        self.shuffles.set::<S>(offset, distances * 0x0404_0404 + 0x0302_0100);
        self.all_are_near &= ends[0].abs_diff(ends[1]) < lanes::<S>() as u32;
    }

    /// The texels of `row` under a vector of pixels.
    #[inline(always)]
    fn pick<S: Simd>(&self, simd: S, row: &[u32], offset: usize) -> S::u32s {
        let first = usize::from(self.firsts[offset % STRIP / lanes::<S>()]);
        if self.all_are_near {
            return load(simd, row, first).swizzle_dyn(self.shuffles.get(simd, offset).bitcast::<S::u8s>());
        }
        let distances = &self.distances.0[offset % STRIP..][..lanes::<S>()];
        S::u32s::from_fn(simd, |lane| row[first + distances[lane] as usize])
    }
}

/// The buffers, which one band uses for quad after quad.
pub struct Stretcher {
    columns: Columns,
    /// For each pixel, the share of the texel on the right.
    shares: Line,
    /// Stretched rows: an even row of texels in the first, and an odd one in the second. A filtered
    /// row is widened, and any other takes only the first of its two lines.
    rows: [[Line; 2]; 2],
    /// The rows of texels that those hold.
    held: [Option<u16>; 2],
}

impl Stretcher {
    /// It is made when it is first wanted, since clearing its buffers would slow a tiny Job.
    #[inline(never)]
    pub fn in_slot(slot: &mut Option<Self>) -> &mut Self {
        slot.get_or_insert_with(|| Self {
            columns: Columns {
                left: 0,
                width: 0,
                firsts: [0; _],
                distances: Line::ZERO,
                shuffles: Line::ZERO,
                all_are_near: true,
            },
            shares: Line::ZERO,
            rows: [[Line::ZERO; 2], [Line::ZERO; 2]],
            held: [None; 2],
        })
    }

    #[inline(always)]
    fn start(&mut self, left: usize, width: usize) {
        self.columns.start(left, width);
        self.held = [None; 2];
    }

    #[inline(always)]
    fn hold_filtered<S: Simd>(&mut self, simd: S, texels: Texels, row: u16) {
        let slot = usize::from(row % 2);
        if self.held[slot].replace(row) == Some(row) {
            return;
        }
        let row = texels.row_and_beyond(row);
        for offset in self.columns.offsets::<S>() {
            let left = self.columns.pick(simd, row, offset);
            // On the last column the neighbour is whatever follows in memory, with a share of 0.
            let right = self.columns.pick(simd, &row[1..], offset);
            let mixed = lerp::<S>(widen::<S>(left), widen::<S>(right), self.shares.get(simd, offset).bitcast());
            self.rows[slot][0].set::<S>(offset, (mixed[0] >> 8).bitcast());
            self.rows[slot][1].set::<S>(offset, (mixed[1] >> 8).bitcast());
        }
    }
}

/// A sampler of an upright quad, which can be taken apart.
pub trait Separable<S: Simd>: Copy {
    /// Readies `stretcher` for `width` pixels from `(left, y)` on, at most a `STRIP`, and those below them.
    fn start_strip(self, simd: S, stretcher: &mut Stretcher, left_and_y: [usize; 2], width: usize);

    /// What samples row `y` of the strip.
    fn row(self, simd: S, stretcher: &mut Stretcher, y: usize) -> impl Sampler<S>;
}

impl<S: Simd> Separable<S> for Nearest<'_> {
    #[inline(always)]
    fn start_strip(self, simd: S, stretcher: &mut Stretcher, [left, y]: [usize; 2], width: usize) {
        stretcher.start(left, width);
        for offset in stretcher.columns.offsets::<S>() {
            let [columns, _] = self.texels_at(simd, left + offset, y);
            stretcher.columns.set::<S>(offset, self.texels.clamp_columns::<S, 0>(columns));
        }
    }

    #[inline(always)]
    fn row(self, simd: S, stretcher: &mut Stretcher, y: usize) -> impl Sampler<S> {
        let Stretcher { columns, rows: [[line, _], _], held: [held, _], .. } = stretcher;
        let row = self.upright_row(y);
        if held.replace(row) != Some(row) {
            let row = self.texels.row_and_beyond(row);
            for offset in columns.offsets::<S>() {
                line.set::<S>(offset, columns.pick(simd, row, offset));
            }
        }
        StretchedRow { line, left: columns.left }
    }
}

impl<S: Simd> Separable<S> for Bilinear<'_> {
    #[inline(always)]
    fn start_strip(self, simd: S, stretcher: &mut Stretcher, [left, y]: [usize; 2], width: usize) {
        stretcher.start(left, width);
        for offset in stretcher.columns.offsets::<S>() {
            let [across, _] = self.positions_at(simd, left + offset, y);
            let across = self.texels.clamp_columns::<S, 8>(across);
            stretcher.columns.set::<S>(offset, across >> 8);
            stretcher.shares.set::<S>(offset, weights::<S>(across).bitcast());
        }
    }

    #[inline(always)]
    fn row(self, simd: S, stretcher: &mut Stretcher, y: usize) -> impl Sampler<S> {
        let down = self.upright_position(y);
        let upper = (down >> 8) as u16;
        let share = down as u16 & 0xff;
        let lower = upper + u16::from(share > 0);
        stretcher.hold_filtered(simd, self.texels, upper);
        stretcher.hold_filtered(simd, self.texels, lower);
        let [upper, lower] = [upper, lower].map(|row| &stretcher.rows[usize::from(row % 2)]);
        BetweenRows::<S> { upper, lower, share: S::u16s::splat(simd, share), left: stretcher.columns.left }
    }
}

#[derive(Clone, Copy)]
struct StretchedRow<'a> {
    line: &'a Line,
    left: usize,
}

impl<S: Simd> Sampler<S> for StretchedRow<'_> {
    #[inline(always)]
    fn sample(self, simd: S, x: usize, _: usize) -> S::u32s {
        self.line.get(simd, x - self.left)
    }
}

#[derive(Clone, Copy)]
struct BetweenRows<'a, S: Simd> {
    upper: &'a [Line; 2],
    lower: &'a [Line; 2],
    /// The lower row's.
    share: S::u16s,
    left: usize,
}

impl<S: Simd> Sampler<S> for BetweenRows<'_, S> {
    #[inline(always)]
    fn sample(self, simd: S, x: usize, _: usize) -> S::u32s {
        let offset = x - self.left;
        let upper = [self.upper[0].get(simd, offset).bitcast(), self.upper[1].get(simd, offset).bitcast()];
        let lower = [self.lower[0].get(simd, offset).bitcast(), self.lower[1].get(simd, offset).bitcast()];
        narrow::<S>(lerp::<S>(upper, lower, self.share))
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use glam::{DAffine2, dvec2};

    use super::super::sample::Mapping;
    use super::*;
    use crate::Size;
    use crate::image::Bitmap;

    #[inline(always)]
    fn compare<S: Simd>(simd: S, sampler: impl Sampler<S> + Separable<S>, [left, top]: [usize; 2], width: usize) {
        let mut slot = None;
        let stretcher = Stretcher::in_slot(&mut slot);
        sampler.start_strip(simd, stretcher, [left, top], width);
        for y in top..top + 12 {
            let row = sampler.row(simd, stretcher, y);
            for x in (left..left + width).step_by(lanes::<S>()) {
                assert_eq!(row.sample(simd, x, y).as_slice(), sampler.sample(simd, x, y).as_slice(), "at {x}, {y}");
            }
        }
    }

    #[test]
    fn rows_have_the_very_pixels_that_the_general_samplers_give() {
        let mut random = fastrand::Rng::with_seed(6);
        for level in crate::simd::all_levels().repeat(150) {
            let size = Size::new(random.u16(1..90), random.u16(1..12));
            let bitmap = Bitmap::from_pixels(size, (0..size.area()).map(|_| random.u32(..))).unwrap();
            let texels = Texels::new(bitmap.view()).unwrap();
            let mut step = || random.choice([1.0, -1.0, 0.5, -0.25, 0.013, 0.999, 1.001, -1.7, 3.0, 40.0]).unwrap();
            let steps = dvec2(step(), step());
            let corner = [random.usize(..40), random.usize(..40)];
            let first_texel = dvec2(random.f64(), random.f64()) * size.as_vec2().as_dvec2();
            let origin = first_texel - steps * dvec2(corner[0] as f64, corner[1] as f64);
            let mapping = Mapping::of(DAffine2::from_scale_angle_translation(steps, 0.0, origin));
            let width = random.usize(1..=STRIP);
            dispatch!(level, simd => compare(simd, Nearest::new(texels, mapping), corner, width));
            dispatch!(level, simd => compare(simd, Bilinear::new(texels, mapping), corner, width));
        }
    }
}
