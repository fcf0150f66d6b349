//! From an outline to how much it covers of each pixel in a view.
//!
//! The library gives strips, four rows high, that hold the coverage along the edges, and it says which
//! gaps between them are inside. A small shape's strips are spread into a mask of its whole view.

use std::ops::Range;
use std::sync::OnceLock;

use fearless_simd::{Level, dispatch};
use glam::{DAffine2, vec2};
use kurbo::Affine;
use memory::List;
use vello_common::flatten::{Line, Point};
use vello_common::strip::{self, Strip};
use vello_common::tile::{Tile, Tiles};

use super::lines::{Flattener, ORDINARY_SIDE, fine_units};
use super::{Outline, Style};
use crate::simd::MAX_LANES;
use crate::{Error, Result, Size};

pub const STRIP_ROWS: usize = Tile::HEIGHT as usize;
const TILE_SIDE: usize = Tile::WIDTH as usize;
/// The most pixels of edge that one shape may have in view. It bounds both time and memory.
const MAX_EDGE_LENGTH: i64 = 1 << 26;
/// Tiles, strips and coverage.
const BYTES_PER_EDGE_PIXEL: usize = 8;

/// What the draws of one Path in one style share.
pub struct Kept {
    style: Style,
    zoom: f64,
    lines: OnceLock<List<Line>>,
    /// For draws that only move it by whole pixels.
    mask: OnceLock<List<u8>>,
}

impl Kept {
    pub(super) fn new(style: Style, zoom: f64) -> Self {
        Self { style, zoom, lines: OnceLock::new(), mask: OnceLock::new() }
    }

    pub(super) fn serves(&self, style: &Style, zoom: f64) -> bool {
        self.style == *style && self.zoom == zoom
    }

    /// The first call has `fill` make it from `length` zeros.
    pub fn mask(&self, length: usize, fill: impl FnOnce(&mut [u8]) -> Result<()>) -> Result<&[u8]> {
        if let Some(mask) = self.mask.get() {
            return Ok(mask);
        }
        let mut mask = List::default();
        mask.extend(std::iter::repeat_n(0, length))?;
        fill(&mut mask)?;
        Ok(self.mask.get_or_init(|| mask))
    }
}

/// Where the rows of a mask lie. It has whole tiles, and a vector can be loaded from any of its pixels.
#[derive(Clone, Copy)]
pub struct MaskLayout {
    pub stride: usize,
    pub length: usize,
}

impl MaskLayout {
    pub fn new(width: usize, height: usize) -> Self {
        let stride = width.next_multiple_of(TILE_SIDE);
        Self { stride, length: stride * height.next_multiple_of(STRIP_ROWS) + MAX_LANES }
    }

    pub fn of(size: Size) -> Self {
        Self::new(size.width.into(), size.height.into())
    }
}

/// One strip, and the columns after it that are wholly covered.
pub struct Run {
    pub top: usize,
    pub edge: Range<usize>,
    /// Where `edge` starts when the edges of all runs are laid end to end.
    pub first_column: usize,
    pub inside: Range<usize>,
}

/// Holds the buffers that are reused from one outline to the next, and the strips of the last.
pub struct Rasterizer {
    pub(super) level: Level,
    flattener: Flattener,
    lines: Vec<Line>,
    tiles: Tiles,
    strips: Vec<Strip>,
    /// Column by column.
    coverage: Vec<u8>,
}

impl Default for Rasterizer {
    fn default() -> Self {
        let level = Level::new();
        let tiles = Tiles::new(level, 0, 0);
        Self { level, flattener: Flattener::default(), lines: vec![], tiles, strips: vec![], coverage: vec![] }
    }
}

impl Rasterizer {
    /// `mask` is all zeros, and has the `MaskLayout` of `view`.
    pub fn fill_mask(&mut self, outline: &Outline, to_view: DAffine2, view: Size, mask: &mut [u8]) -> Result<()> {
        self.trace(outline, to_view, view)?;
        let stride = MaskLayout::of(view).stride;
        dispatch!(self.level, _ => self.spread_into(mask, stride));
        Ok(())
    }

    #[inline(always)]
    fn spread_into(&self, mask: &mut [u8], stride: usize) {
        for run in self.runs() {
            let rows = &mut mask[run.top * stride..][..STRIP_ROWS * stride];
            let [edge, inside] =
                [run.edge, run.inside].map(|columns| columns.start.min(stride)..columns.end.min(stride));
            copy_columns(&self.coverage[run.first_column * STRIP_ROWS..], rows, stride, edge);
            if !inside.is_empty() {
                rows.chunks_exact_mut(stride).for_each(|row| row[inside.clone()].fill(255));
            }
        }
    }

    /// Finds the strips, which `runs` and `copy_edges` then give.
    pub fn trace(&mut self, outline: &Outline, to_view: DAffine2, view: Size) -> Result<()> {
        self.flatten(outline, to_view, view)?;
        self.check_length(view)?;
        self.tiles.make_tiles_analytic_aa(self.level, &self.lines, view.width, view.height);
        self.tiles.sort_tiles();
        self.strips.clear();
        self.coverage.clear();
        strip::render(self.level, &self.tiles, &mut self.strips, &mut self.coverage, outline.rule(), None, &self.lines);
        Ok(())
    }

    /// They may overhang the view.
    pub fn runs(&self) -> impl ExactSizeIterator<Item = Run> {
        self.strips.windows(2).map(|pair| {
            let [strip, next] = [pair[0], pair[1]];
            let left = usize::from(strip.x);
            let right = left + usize::from(strip.width_to(&next));
            let inside_end = if next.fill_gap() && next.y == strip.y { next.x.into() } else { right };
            let first_column = strip.alpha_idx() as usize / STRIP_ROWS;
            Run { top: strip.y.into(), edge: left..right, first_column, inside: right..inside_end }
        })
    }

    /// That of the edges of all runs, laid end to end.
    pub fn edges_layout(&self) -> MaskLayout {
        MaskLayout::new(self.coverage.len() / STRIP_ROWS, STRIP_ROWS)
    }

    pub fn copy_edges(&self, mask: &mut [u8]) {
        let stride = self.edges_layout().stride;
        dispatch!(self.level, _ => copy_columns(&self.coverage, mask, stride, 0..stride));
    }

    fn flatten(&mut self, outline: &Outline, to_view: DAffine2, view: Size) -> Result<()> {
        if outline.reach.size().max_side() * outline.zoom > ORDINARY_SIDE {
            return self.flattener.visible(outline, Affine::new(to_view.to_cols_array()), view, &mut self.lines);
        }
        self.flatten_whole(outline)?;
        let to_view = (to_view * fine_units(outline)).as_affine2();
        let place = |point: Point| {
            let placed = to_view.transform_point2(vec2(point.x, point.y));
            Point::new(placed.x, placed.y)
        };
        self.lines.iter_mut().for_each(|line| *line = Line::new(place(line.p0), place(line.p1)));
        Ok(())
    }

    fn flatten_whole(&mut self, outline: &Outline) -> Result<()> {
        let kept = outline.kept.as_ref().map(|kept| &kept.lines);
        if let Some(lines) = kept.and_then(OnceLock::get) {
            lines[..].clone_into(&mut self.lines);
            return Ok(());
        }
        self.flattener.whole(self.level, outline, &mut self.lines)?;
        if let Some(kept) = kept {
            let mut lines = List::default();
            lines.extend(self.lines.iter().copied())?;
            kept.get_or_init(|| lines);
        }
        Ok(())
    }

    fn check_length(&self, view: Size) -> Result<()> {
        const NEVER_TOO_MANY: usize = 64;
        if self.lines.len() <= NEVER_TOO_MANY {
            return Ok(());
        }
        let in_view = |point: Point| vec2(point.x, point.y).clamp(glam::Vec2::ZERO, view.as_vec2());
        let length_of = |line: &Line| (in_view(line.p1) - in_view(line.p0)).abs().element_sum() as i64;
        let length = self.lines.iter().map(length_of).sum();
        Error::unless_within("the length in pixels of one shape's edges", length, 0, MAX_EDGE_LENGTH)?;
        Error::unless_room("a shape", (length as usize + TILE_SIDE * self.lines.len()) * BYTES_PER_EDGE_PIXEL)
    }
}

/// Turns the first of `coverage`, which runs column by column, into `columns` of four `rows`.
#[inline(always)]
fn copy_columns(coverage: &[u8], rows: &mut [u8], stride: usize, columns: Range<usize>) {
    const TILE_PIXELS: usize = TILE_SIDE * STRIP_ROWS;
    let (tiles, _) = coverage.as_chunks::<TILE_PIXELS>();
    let (rows, _) = rows.as_chunks_mut::<TILE_SIDE>();
    for (tile, place) in tiles.iter().zip(columns.start / TILE_SIDE..columns.end / TILE_SIDE) {
        let turned: [u8; TILE_PIXELS] =
            std::array::from_fn(|pixel| tile[pixel % TILE_SIDE * STRIP_ROWS + pixel / TILE_SIDE]);
        for (row, &pixels) in turned.as_chunks().0.iter().enumerate() {
            rows[row * (stride / TILE_SIDE) + place] = pixels;
        }
    }
}
