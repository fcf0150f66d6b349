//! Cutting a sheet into tiles of a given size.

use graphics::image::Image as Pixels;
use graphics::{Rect, Size, Work};
use magnus::{RArray, RClass, RHash};

use super::Image;
use crate::ruby::{Error, Held, Key, Options, Result, background, methods};

const WORK_PER_TILE: u64 = 200;

fn slice_grid(image: Held<Image>, width: i32, height: i32, keywords: Option<RHash>) -> Result<RArray> {
    let mut given = Options::new();
    let keywords = given.read_only(keywords, &[Key::Margin, Key::Spacing])?;
    let gap = |key, name| match keywords.get::<i32>(key)?.unwrap_or(0) {
        pixels @ 0.. => Ok(pixels as usize),
        other => Err(Error::argument(format_args!("{name} must be 0 or more, not {other}"))),
    };
    let margin = gap(Key::Margin, "margin")?;
    let spacing = gap(Key::Spacing, "spacing")?;
    let tile = Size::checked(width, height)?;
    let sheet = image.size()?;

    // As in Tiled, the margin after the last tile may be missing, so that tiles get the numbers that maps use.
    let starts = |length: u16, side: u16| -> Vec<u16> {
        let end = usize::from((length + 1).saturating_sub(side));
        (margin..end).step_by(usize::from(side) + spacing).map(|start| start as u16).collect()
    };
    let lefts = starts(sheet.width, tile.width);
    let tops = starts(sheet.height, tile.height);
    if lefts.is_empty() || tops.is_empty() {
        return Err(Error::dxruby(format_args!("no {tile} tile fits in the {sheet} image with a margin of {margin}")));
    }
    let count = lefts.len() * tops.len();
    let rect = move |index: usize| Rect { x: lefts[index % lefts.len()], y: tops[index / lefts.len()], size: tile };
    let copy = image.copy()?;
    let cut = move |_: &_| Pixels::cut(copy, (0..count).map(rect), true);
    Image::wrap_all(background::run(Work(count as u64) * WORK_PER_TILE, cut)??)
}

pub fn init(class: RClass) -> Result<()> {
    methods!(class, "slice_grid"(width, height, [keywords]) => slice_grid)
}
