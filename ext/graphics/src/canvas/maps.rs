//! Tile maps. Their images are taken at the call, and their cells are read at the update.

use glam::{DVec2, IVec2, Vec2};

use super::{Anchor, Canvas, Drawable};
use crate::job::{Kind, SourceIndex, TileMap};
use crate::{Error, Paint, Result, Size};

/// The numbers of a `draw_tile`, by axis. Any may be left out.
#[derive(Clone, Copy, Debug, Default)]
pub struct MapPlacement {
    /// The default is the target's corner, whatever the origin.
    pub position: [Option<f64>; 2],
    /// The pixel of the map that goes to `position`. The default is the origin.
    pub start: [Option<f64>; 2],
    /// Columns and rows. The default covers the target.
    pub counts: [Option<i32>; 2],
}

/// A map's place once the rules have been applied.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TileGrid {
    /// Never empty.
    pub tile_size: Size,
    axes: [Axis; 2],
}

#[derive(Clone, Copy, Debug)]
struct Axis {
    /// Where the map's first column, or row, starts.
    zero: i64,
    /// The columns that were asked for, before wrapping. `None` is no bound.
    first: Option<i64>,
    end: Option<i64>,
}

/// The cells of a map that reach the target, by axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TileRange {
    /// The first column and row of the map, before wrapping.
    pub first: [i64; 2],
    pub counts: [usize; 2],
    /// Where the first cell goes.
    pub(crate) corner: [i64; 2],
}

impl TileRange {
    pub fn cell_count(&self) -> usize {
        self.counts[0].saturating_mul(self.counts[1])
    }
}

impl TileGrid {
    /// The cells that reach into the box between the corners of `view`.
    pub fn visible(&self, view: [DVec2; 2]) -> TileRange {
        /// Keeps the arithmetic far from overflow.
        const REACH: f64 = (1_u64 << 48) as f64;
        let mut range = TileRange::default();
        for (axis, tile) in [self.tile_size.width, self.tile_size.height].map(i64::from).into_iter().enumerate() {
            let Axis { zero, first, end } = self.axes[axis];
            let near = view[0][axis].clamp(-REACH, REACH).floor() as i64;
            let far = view[1][axis].clamp(-REACH, REACH).ceil() as i64;
            let first = (near - zero).div_euclid(tile).max(first.unwrap_or(i64::MIN));
            let end = (far - zero + tile - 1).div_euclid(tile).min(end.unwrap_or(i64::MAX));
            range.first[axis] = first;
            range.counts[axis] = (end - first).try_into().unwrap_or(0);
            range.corner[axis] = zero + first * tile;
        }
        range
    }
}

impl<H: Copy> Canvas<H> {
    /// Every cell has the size of the first of `tiles`. `map` is asked for at the update.
    pub fn draw_map<'a, E: From<Error>>(
        &mut self,
        placement: MapPlacement,
        map: H,
        tiles: impl Iterator<Item = std::result::Result<Drawable<'a, H>, E>>,
        z: f32,
    ) -> std::result::Result<(), E> {
        let first_tile = self.draws.tiles.len();
        let mut tile_size = None;
        for tile in tiles {
            let tile = tile?;
            tile_size.get_or_insert(tile.size);
            self.add_tile(tile)?;
        }
        let Some(tile_size) = tile_size.filter(|size| size.area() > 0) else { return Ok(()) };
        let (x, fraction_x) = self.map_axis(placement, 0, tile_size.width, self.size.width);
        let (y, fraction_y) = self.map_axis(placement, 1, tile_size.height, self.size.height);
        let entry = TileMap {
            grid: TileGrid { tile_size, axes: [x, y] },
            state: self.state(),
            fraction: Vec2::new(fraction_x, fraction_y),
            tiles: first_tile..self.draws.tiles.len(),
            visible: TileRange::default(),
            first_cell: 0,
        };
        Ok(self.reserve_map(entry, map, z)?)
    }

    fn add_tile(&mut self, tile: Drawable<H>) -> Result<()> {
        Error::unless_within(
            "the number of waiting tiles",
            self.draws.tiles.len() as i64 + 1,
            0,
            Self::MAX_DRAWS as i64,
        )?;
        let index = self.sources.index_of(tile)?;
        Ok(self.draws.tiles.push(index)?)
    }

    fn reserve_map(&mut self, entry: TileMap, map: H, z: f32) -> Result<()> {
        self.maps.make_room(1)?;
        self.draws.maps.make_room(1)?;
        let kind = Kind::Map(self.maps.len() as u32);
        self.reserve_detailed(Anchor::default(), SourceIndex::default(), kind, Paint::PLAIN, z)?;
        self.maps.push(map)?;
        Ok(self.draws.maps.push(entry)?)
    }

    /// With the fraction of its position, which only a camera keeps.
    fn map_axis(&self, placement: MapPlacement, axis: usize, tile: u16, extent: u16) -> (Axis, f32) {
        let tile = i64::from(tile);
        let (position, start, count) = if self.has_camera() {
            // A camera has the origin in it, and its view may have any size.
            (
                placement.position[axis].unwrap_or(0.0),
                placement.start[axis].unwrap_or(0.0),
                placement.counts[axis].map(i64::from),
            )
        } else {
            let origin = IVec2::from(self.origin).as_dvec2()[axis];
            let position = placement.position[axis].map_or(0.0, |given| given.trunc() - origin);
            let start = placement.start[axis].map_or(origin, f64::trunc);
            let covering = (i64::from(extent) + tile - 1) / tile;
            (position, start, Some(placement.counts[axis].map_or(covering, i64::from)))
        };
        let zero = position - start;
        let first = (start.floor() as i64).div_euclid(tile);
        // A start inside a tile adds a column.
        let end = count.map(|count| first + count + i64::from(start != (first * tile) as f64));
        let is_endless = count.is_none() && placement.position[axis].is_none();
        (Axis { zero: zero.floor() as i64, first: (!is_endless).then_some(first), end }, (zero - zero.floor()) as f32)
    }
}
