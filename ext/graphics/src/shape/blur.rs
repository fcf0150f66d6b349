//! The blurred coverage of an outline.
//!
//! A blur leaves no fine detail, so the outline is rasterised on a coarse grid, with cells of up to half
//! the standard deviation. Each pixel is then the Gaussian-weighted sum of the cells around it, first
//! across and then down. So the cost of a pixel does not grow with the blur.

use fearless_simd::{dispatch, prelude::*};
use glam::{DAffine2, DMat2, DVec2};

use super::{MaskLayout, Outline, Rasterizer};
use crate::simd::{MAX_LANES, lanes};
use crate::{Error, Result, Size};

/// How many standard deviations a blur is felt over.
const REACH: f64 = 3.0;
/// In pixels. Below this, no pixel changes.
const LEAST_DEVIATION: f64 = 0.1;
/// Along each side of a cell.
const MAX_PARTS: f64 = 32.0;

/// The standard deviations across and down, in pixels.
#[derive(Clone, Copy)]
pub struct Blur(DVec2);

/// The grid along one axis. It starts `margin` cells before the view.
struct Axis {
    pixels: usize,
    /// In pixels.
    cell: f64,
    margin: usize,
    /// For each pixel of a cell, the weights of `taps` cells from `margin` cells before that one.
    weights: Vec<f32>,
}

impl Blur {
    /// `None` if it would change nothing.
    pub fn new(deviation: f64, to_pixels: DAffine2) -> Option<Self> {
        if deviation == 0.0 {
            return None;
        }
        let deviations = DVec2::from([0, 1].map(|axis| to_pixels.matrix2.row(axis).length())) * deviation;
        (deviations.is_nan() || deviations.max_element() >= LEAST_DEVIATION).then_some(Self(deviations))
    }

    /// How far it spreads a shape, in pixels.
    pub fn reach(self) -> DVec2 {
        self.0 * REACH
    }

    /// `mask` has the `MaskLayout` of `view`.
    pub fn fill_mask(
        self,
        rasterizer: &mut Rasterizer,
        outline: &Outline,
        to_view: DAffine2,
        view: Size,
        mask: &mut [u8],
    ) -> Result<()> {
        let across = Axis::new(view.width, self.0.x);
        let down = Axis::new(view.height, self.0.y);
        // The grid lies on its side, so that both passes add up whole rows.
        let grid = Size::new(down.cells() as u16, across.cells() as u16);
        let grid_layout = MaskLayout::of(grid);
        let half_done_stride = across.pixels.next_multiple_of(MAX_LANES);
        let half_done_length = half_done_stride * down.cells();
        Error::unless_room("a blurred shape", size_of::<f32>() * (grid_layout.length + half_done_length))?;

        let sideways = DMat2::from_cols(DVec2::Y / across.cell, DVec2::X / down.cell);
        let margins = DVec2::new(down.margin as f64, across.margin as f64);
        let to_grid = DAffine2::from_mat2_translation(sideways, margins) * to_view;
        // Edges that share a cell add up wrongly, so an outline that may have such is rasterised more finely.
        let parts = [down.cell, across.cell].map(|cell| if outline.may_overlap() { cell.min(MAX_PARTS) } else { 1.0 });
        let cells = coverage_of_cells(rasterizer, outline, to_grid, grid, parts)?;

        let mut half_done = vec![0.0; half_done_length];
        let mut sums = vec![0.0; half_done_stride.max(down.cells().next_multiple_of(MAX_LANES))];
        let stride = MaskLayout::of(view).stride;
        dispatch!(rasterizer.level, simd => {
            for x in 0..across.pixels {
                across.sum_rows(simd, x, &cells, grid_layout.stride, &mut sums[..down.cells().next_multiple_of(MAX_LANES)]);
                half_done[x..].iter_mut().step_by(half_done_stride).zip(&sums).for_each(|(cell, &sum)| *cell = sum);
            }
            for (y, row) in mask.chunks_exact_mut(stride).take(down.pixels).enumerate() {
                down.sum_rows(simd, y, &half_done, half_done_stride, &mut sums[..half_done_stride]);
                row.iter_mut().zip(&sums).for_each(|(pixel, &sum)| *pixel = rounded(sum));
            }
        });
        Ok(())
    }
}

/// From 0 to 255, with the `MaskLayout` of `grid`. Each cell is the mean of `parts` across and down.
fn coverage_of_cells(
    rasterizer: &mut Rasterizer,
    outline: &Outline,
    to_grid: DAffine2,
    grid: Size,
    parts: [f64; 2],
) -> Result<Vec<f32>> {
    let [columns, rows] = parts.map(|count| count as usize);
    let fine = Size::new(grid.width * columns as u16, grid.height * rows as u16);
    let [grid_layout, fine_layout] = [grid, fine].map(MaskLayout::of);
    Error::unless_room("a blurred shape", fine_layout.length)?;
    let mut mask = vec![0; fine_layout.length];
    rasterizer.fill_mask(outline, DAffine2::from_scale(parts.into()) * to_grid, fine, &mut mask)?;
    let mut cells = vec![0.0; grid_layout.length];
    let share = 1.0 / (columns * rows) as f32;
    for (y, fine_row) in mask.chunks_exact(fine_layout.stride).take(fine.height.into()).enumerate() {
        let row = &mut cells[y / rows * grid_layout.stride..][..grid.width.into()];
        for (cell, own) in row.iter_mut().zip(fine_row.chunks_exact(columns)) {
            *cell += share * f32::from(own.iter().map(|&part| u16::from(part)).sum::<u16>());
        }
    }
    Ok(cells)
}

/// For a sum from 0 to 255. Adding 2^23 leaves the nearest whole number in the low bits, which vectorises.
#[inline(always)]
fn rounded(sum: f32) -> u8 {
    (sum + 8_388_608.0).to_bits() as u8
}

impl Axis {
    fn new(pixels: u16, deviation: f64) -> Self {
        let deviation = deviation.max(LEAST_DEVIATION);
        let cell = (deviation / 2.0).floor().max(1.0);
        let margin = (REACH * deviation / cell).ceil() as usize;
        // In cells. A box has a variance of 1/12: that of a cell is there already, and a pixel's is wanted at both ends.
        let variance = (deviation / cell).powi(2) + (2.0 * cell.powi(-2) - 1.0) / 12.0;
        let mut weights = Vec::new();
        for pixel in 0..usize::from(pixels).min(cell as usize) {
            let centre = margin as f64 + (pixel as f64 + 0.5) / cell - 0.5;
            let first = weights.len();
            weights
                .extend((0..=2 * margin).map(|tap| (((tap as f64 - centre).powi(2) / (-2.0 * variance)) as f32).exp()));
            let total: f32 = weights[first..].iter().sum();
            weights[first..].iter_mut().for_each(|weight| *weight /= total);
        }
        Self { pixels: pixels.into(), cell, margin, weights }
    }

    fn taps(&self) -> usize {
        2 * self.margin + 1
    }

    fn cells(&self) -> usize {
        (self.pixels - 1) / self.cell as usize + self.taps()
    }

    /// Sets `sums`, a whole number of vectors, to the weighted sum of the `rows` around `pixel`.
    #[inline(always)]
    fn sum_rows<S: Simd>(&self, simd: S, pixel: usize, rows: &[f32], stride: usize, sums: &mut [f32]) {
        let weights = &self.weights[pixel % self.cell as usize * self.taps()..][..self.taps()];
        let rows = &rows[pixel / self.cell as usize * stride..];
        for (index, sum) in sums.chunks_exact_mut(lanes::<S>()).enumerate() {
            let mut total = S::f32s::splat(simd, 0.0);
            for (tap, &weight) in weights.iter().enumerate() {
                let cells = &rows[tap * stride + index * lanes::<S>()..][..lanes::<S>()];
                total = S::f32s::from_slice(simd, cells).mul_add(weight, total);
            }
            total.store_slice(sum);
        }
    }
}
