//! Tile maps.

use glam::vec2;

use super::{Builder, Filter, Paint, SourceIndex, Warp};
use crate::image::Point;
use crate::{Rect, Size};

/// Stands for a cell in which nothing is drawn.
pub const EMPTY_CELL: u32 = u32::MAX;

/// What `draw_tile` was asked for. The map itself is read at the update.
#[derive(Clone, Copy, Debug)]
pub struct TileGrid {
    pub at: Point,
    /// The pixel of the map that goes to `at`.
    pub start: Point,
    /// Columns and rows; `None` covers the target.
    pub counts: [Option<i32>; 2],
    /// Never empty.
    pub tile_size: Size,
    pub tile_count: usize,
}

/// The cells of a grid that reach the target, by axis.
#[derive(Clone, Copy, Debug)]
pub struct TileRange {
    /// The first column and row of the map, before wrapping.
    pub first: [i64; 2],
    pub counts: [usize; 2],
    /// Where the first cell goes.
    origin: [i64; 2],
}

impl TileRange {
    pub fn cell_count(&self) -> usize {
        self.counts[0] * self.counts[1]
    }
}

impl TileGrid {
    pub fn visible(&self, target: Size) -> TileRange {
        let along = |axis: usize, tile: u16, extent: u16| {
            let (tile, extent, start) = (i64::from(tile), i64::from(extent), i64::from(self.start[axis]));
            let origin = i64::from(self.at[axis]) - start.rem_euclid(tile);
            let asked = self.counts[axis].map_or((extent + tile - 1) / tile, i64::from) + i64::from(start % tile != 0);
            let skipped = (-origin).div_euclid(tile).max(0);
            let end = asked.min((extent - origin + tile - 1).div_euclid(tile));
            (start.div_euclid(tile) + skipped, (end - skipped).max(0) as usize, origin + skipped * tile)
        };
        let (x, y) = (along(0, self.tile_size.width, target.width), along(1, self.tile_size.height, target.height));
        TileRange { first: [x.0, y.0], counts: [x.1, y.1], origin: [x.2, y.2] }
    }
}

/// A map as it is at the update.
pub(super) struct VisibleMap<'a> {
    pub tile_size: Size,
    pub range: TileRange,
    pub cells: &'a [u32],
    pub tiles: &'a [SourceIndex],
}

impl Builder<'_> {
    pub(super) fn tile_map(&mut self, &VisibleMap { tile_size: size, range, cells, tiles }: &VisibleMap) {
        for (row, cells) in (0..).zip(cells.chunks(range.counts[0].max(1))) {
            let y = range.origin[1] + row * i64::from(size.height);
            for (column, &cell) in (0..).zip(cells).filter(|&(_, &cell)| cell != EMPTY_CELL) {
                let (at, tile) = ([range.origin[0] + column * i64::from(size.width), y], tiles[cell as usize]);
                let rect = self.sources[tile.0 as usize].rect;
                if rect.size.width >= size.width && rect.size.height >= size.height {
                    self.image(at, tile, Rect { size, ..rect }, Paint::PLAIN);
                } else if rect.size.area() > 0 {
                    self.small_tile(at, tile, rect, size);
                }
            }
        }
    }

    /// Fills the cell by repeating the tile's last column and row, as clamped sampling does.
    #[cold]
    fn small_tile(&mut self, [x, y]: [i64; 2], tile: SourceIndex, rect: Rect, cell: Size) {
        let parts = |own: u16, cell: u16| {
            let (own, cell) = (f32::from(own.min(cell)), f32::from(cell));
            [((0.0, own), (0.0, own)), ((own, cell), (own - 0.75, own - 0.25))]
        };
        for ((top, bottom), (v1, v2)) in parts(rect.size.height, cell.height) {
            for ((left, right), (u1, u2)) in parts(rect.size.width, cell.width) {
                let corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
                    .map(|(dx, dy)| vec2(x as f32 + dx, y as f32 + dy));
                let texels = [vec2(u1, v1), vec2(u2, v2)].map(|texel| rect.origin() + texel);
                self.warped(tile, Warp::new(corners, texels, Filter::Point), Paint::PLAIN);
            }
        }
    }
}
