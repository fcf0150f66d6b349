//! `draw_tile`: its images are taken at the call, and its map is read at the update.

use graphics::canvas::{EMPTY_CELL, MapPlacement, Ticket, TileRange};
use magnus::Value;

use super::{Destination, ImageOrTarget, RenderTarget};
use crate::ruby::raw::{self, Array};
use crate::ruby::{Coordinate, Error, FromArg, Result, make, nested};

const TILE: &str = "each tile";
/// How many cells are read between two visits to the canvas.
const CELLS_AT_ONCE: usize = 128;

#[expect(clippy::too_many_arguments, reason = "they are those of the Ruby method")]
pub fn draw_tile(
    this: Destination,
    x: Option<Coordinate>,
    y: Option<Coordinate>,
    map: Array,
    images: Array,
    start_x: Option<Coordinate>,
    start_y: Option<Coordinate>,
    columns: Option<i32>,
    rows: Option<i32>,
    z: Option<f32>,
) -> Result<Value> {
    let placement = MapPlacement {
        position: [x, y].map(|given| given.map(|coordinate| coordinate.0)),
        start: [start_x, start_y].map(|given| given.map(|coordinate| coordinate.0)),
        counts: [columns, rows],
    };
    let images = flat_images(images)?;
    let tiles = images.iter().map(|image| ImageOrTarget::new(image).expect("`flat_images` checked them").drawable());
    this.canvas()?.draw_map(placement, map.value(), tiles, z.unwrap_or(0.0))?;
    Ok(this.value())
}

/// Checks each tile, and updates those that are targets. A flat list of Images is used as it is.
fn flat_images(images: Array) -> Result<Array> {
    if images.iter().all(|image| matches!(ImageOrTarget::new(image), Some(ImageOrTarget::Image(..)))) {
        return Ok(images);
    }
    let flat = make::empty_array()?;
    nested::each_leaf(images.value(), &mut |image| {
        ImageOrTarget::from_arg(image, TILE)?.updated()?;
        Ok(flat.push(image)?)
    })?;
    Ok(flat.into())
}

/// Answers a canvas's question about the cells of one map. It wraps, each row at its own length.
pub fn answer(target: &RenderTarget, ticket: Ticket, map: Value, range: TileRange, tile_count: usize) -> Result<()> {
    let map = Array::from_arg(map, "map")?;
    let [columns, rows] = range.counts;
    let wrapped = |index: i64, length: usize| index.checked_rem_euclid(length as i64).map(|index| index as usize);
    let mut buffer = [EMPTY_CELL; CELLS_AT_ONCE];
    for row_in_range in (0..rows).take_while(|_| columns > 0) {
        let Some(y) = wrapped(range.first[1] + row_in_range as i64, map.len()) else { break };
        let row = Array::from_arg(map.at(y), "each row of the map")?;
        let Some(mut x) = wrapped(range.first[0], row.len()) else { continue };
        for first in (0..columns).step_by(CELLS_AT_ONCE) {
            let cells = &mut buffer[..CELLS_AT_ONCE.min(columns - first)];
            for cell in cells.iter_mut() {
                *cell = tile_number(row.at(x), [x, y], tile_count)?;
                x = if x + 1 >= row.len() { 0 } else { x + 1 };
            }
            target.canvas()?.answer_cells(ticket, row_in_range * columns + first, cells);
        }
    }
    Ok(())
}

#[inline(always)]
fn tile_number(cell: Value, [x, y]: [usize; 2], tile_count: usize) -> Result<u32> {
    if raw::is_nil(cell) {
        return Ok(EMPTY_CELL);
    }
    let number = i32::from_arg(cell, "each cell of the map")?;
    if (0..tile_count as i64).contains(&number.into()) {
        return Ok(number as u32);
    }
    Err(Error::dxruby(format_args!("map[{y}][{x}] is {number}, but the tiles are numbered 0 to {}", tile_count - 1)))
}
