//! The cells of a tile map.

use glam::{DVec2, Vec2, dvec2};

use super::Builder;
use super::warps::snap;
use crate::job::{EMPTY_CELL, SourceIndex, TileMap};
use crate::{Color, Filter, Paint, Result, Size};

impl Builder<'_> {
    pub fn map(&mut self, map: &TileMap) -> Result<()> {
        let draws = &self.job.draws;
        let tiles = &draws.tiles[map.tiles.clone()];
        let cells = &draws.cells[map.first_cell..][..map.visible.cell_count()];
        let cell_size = map.grid.tile_size;
        let has_camera = self.camera().is_some();
        if has_camera {
            self.make_room(cells.len(), cells.len())?;
        }
        for (row, cells) in (0..).zip(cells.chunks(map.visible.counts[0].max(1))) {
            let y = map.visible.corner[1] + row * i64::from(cell_size.height);
            for (column, &cell) in (0..).zip(cells).filter(|&(_, &cell)| cell != EMPTY_CELL) {
                let x = map.visible.corner[0] + column * i64::from(cell_size.width);
                let tile = tiles[cell as usize];
                let size = self.size_of(tile);
                let fills_cell = size.width >= cell_size.width && size.height >= cell_size.height;
                if fills_cell && !has_camera {
                    self.image([x, y], tile, cell_size.into(), Paint::PLAIN);
                    continue;
                }
                let position = dvec2(x as f64, y as f64) + map.fraction.as_dvec2();
                if fills_cell {
                    self.cell_under_camera(position, tile, cell_size);
                } else if size.area() > 0 {
                    self.small_tile(position, tile, cell_size)?;
                }
            }
        }
        Ok(())
    }

    /// Neighbours work out their shared corners from the same numbers, and so leave no seam.
    fn cell_corners(&self, position: DVec2, cell: Size) -> [Vec2; 4] {
        let size = cell.as_vec2();
        [Vec2::ZERO, size * Vec2::X, size, size * Vec2::Y]
            .map(|corner| snap(self.to_pixels(position + corner.as_dvec2())))
    }

    #[inline(never)]
    fn cell_under_camera(&mut self, position: DVec2, tile: SourceIndex, cell: Size) {
        let corners = self.cell_corners(position, cell);
        let filter = self.filter_between(corners, cell.as_vec2());
        self.stretched(tile, cell, corners, filter, Color::CLEAR, Paint::PLAIN);
    }

    /// Fills the cell by repeating the tile's last column and row: sampling past the tile is clamped to it.
    #[cold]
    fn small_tile(&mut self, position: DVec2, tile: SourceIndex, cell: Size) -> Result<()> {
        self.make_room(1, 1)?;
        let corners = self.cell_corners(position, cell);
        self.warped(tile, self.warp(corners, [Vec2::ZERO, cell.as_vec2()], Filter::Point), Paint::PLAIN);
        Ok(())
    }
}
