//! `draw_tile`: its images are taken at the call, and its map is read at the update.

use graphics::draw::{EMPTY_CELL, TileGrid, TileRange};
use magnus::Value;

use super::RenderTarget;
use super::drawing::Picture;
use crate::ruby::raw::{self, Array};
use crate::ruby::{Call, Error, FromArg, Result, make, nested};

const TILE: &str = "each tile";

pub fn draw_tile(call: Call) -> Result<Value> {
    let target = RenderTarget::called(call);
    let (map, images) = (call.get::<Array>(2, "map")?, call.get::<Array>(3, "images")?);
    let (position, start) =
        (call.pair::<Option<i32>>(0, ["x", "y"])?, call.pair::<Option<i32>>(4, ["start_x", "start_y"])?);
    let (counts, z) = (call.pair(6, ["columns", "rows"])?, call.get_or(8, "z", 0.0)?);
    let images = flat_images(images)?;

    let origin = target.settings()?.origin;
    let at = [0, 1].map(|axis| position[axis].map_or(0, |given| given.saturating_sub(origin[axis])));
    let start = [0, 1].map(|axis| start[axis].unwrap_or(origin[axis]));
    let pictures = || {
        images
            .iter()
            .map(|image| Picture::as_it_is(image).ok_or_else(|| Error::dxruby("the tiles changed during the call")))
    };
    let Some(tile_size) = pictures().next().map(|first| first?.size()).transpose()?.filter(|size| size.area() > 0)
    else {
        return Ok(call.this);
    };
    let mut pending = target.pending()?;
    memory::with_arena(|arena| {
        let mut tiles = memory::ArenaVec::with_capacity_in(images.len(), arena);
        for picture in pictures() {
            let picture = picture?;
            let (owner, source) = picture.source()?;
            tiles.push(pending.hold(owner, &source));
        }
        pending.queue.tile_map(TileGrid { at, start, counts, tile_size, tile_count: tiles.len() }, &tiles, z)?;
        pending.maps.push(map.value());
        Ok(call.this)
    })
}

/// Checks each tile, and updates those that are targets. A flat list of Images is used as it is.
fn flat_images(images: Array) -> Result<Array> {
    if images.iter().all(|image| matches!(Picture::as_it_is(image), Some(Picture::Image(..)))) {
        return Ok(images);
    }
    let flat = make::empty_array()?;
    nested::each_leaf(images.value(), &mut |image| {
        Picture::from_arg(image, TILE)?.size()?;
        Ok(flat.push(image)?)
    })?;
    Ok(flat.into())
}

/// Appends the cells in `range`.
pub fn read_map(map: Array, range: TileRange, tile_count: usize, cells: &mut memory::ArenaVec<u32>) -> Result<()> {
    let ([columns, rows], start) = (range.counts, cells.len());
    cells.resize(start + range.cell_count(), EMPTY_CELL);
    let wrapped = |index: i64, length: usize| index.checked_rem_euclid(length as i64).map(|index| index as usize);
    for (y, cells) in (range.first[1]..).take(rows).zip(cells[start..].chunks_mut(columns.max(1))) {
        let Some(y) = wrapped(y, map.len()) else { break };
        let row = Array::from_arg(map.at(y), "each row of the map")?;
        let Some(mut x) = wrapped(range.first[0], row.len()) else { continue };
        for cell in cells {
            let value = row.at(x);
            if !raw::is_nil(value) {
                let number = i32::from_arg(value, "each cell of the map")?;
                if !(0..tile_count as i64).contains(&number.into()) {
                    return Err(Error::dxruby(format_args!(
                        "map[{y}][{x}] is {number}, but the tiles are numbered 0 to {}",
                        tile_count - 1
                    )));
                }
                *cell = number as u32;
            }
            x = if x + 1 >= row.len() { 0 } else { x + 1 };
        }
    }
    Ok(())
}
