//! Reducing a picture to a palette of 256 colours.

use std::iter::repeat_n;

use color_quant::NeuQuant;
use foldhash::HashMap;
use graphics::{Cancel, Error, Result};

use crate::buffers::buffer;
use crate::channels::{pack, unpack};

/// The only pixel that is not opaque in what `index_closely` is given.
pub const CLEAR: u32 = 0;
const MAX_COLORS: usize = 256;

pub struct Indexed {
    pub colors: Vec<u32>,
    /// One for each pixel.
    pub indices: Vec<u8>,
}

impl Indexed {
    pub fn rgb_palette(&self) -> Vec<u8> {
        let mut palette = vec![0; 3 * self.colors.len()];
        pack(&self.colors, 3, &mut palette);
        palette
    }
}

/// `None` if there are too many colours.
pub fn index_exactly<'a>(rows: impl Iterator<Item = &'a [u32]>, area: usize) -> Result<Option<Indexed>> {
    let mut indexed = Indexed { colors: Vec::new(), indices: Vec::new() };
    indexed.indices.try_reserve_exact(area).map_err(|_| Error::NoRoom("a copy of the picture"))?;
    let mut known = HashMap::default();
    for mut rest in rows {
        while let Some(&color) = rest.first() {
            let index = *known.entry(color).or_insert_with(|| {
                indexed.colors.push(color);
                indexed.colors.len() - 1
            });
            let Ok(index) = u8::try_from(index) else { return Ok(None) };
            let length = run_length(rest);
            indexed.indices.extend(repeat_n(index, length));
            rest = &rest[length..];
        }
    }
    Ok(Some(indexed))
}

/// How many pixels at the start are alike. Whole blocks are compared first, which vectorises.
fn run_length(pixels: &[u32]) -> usize {
    const BLOCK: usize = 16;
    let color = pixels[0];
    // Without a branch for each pixel, so that it vectorises.
    let is_plain = |block: &&[u32; BLOCK]| block.iter().fold(0, |changed, pixel| changed | (pixel ^ color)) == 0;
    let in_blocks = BLOCK * pixels.as_chunks().0.iter().take_while(is_plain).count();
    in_blocks + pixels[in_blocks..].iter().take_while(|&&pixel| pixel == color).count()
}

/// Exact if there are few enough colours.
pub fn index_closely(pixels: &[u32], cancel: &Cancel) -> Result<Indexed> {
    index_exactly([pixels].into_iter(), pixels.len())?.map_or_else(|| quantise(pixels, cancel), Ok)
}

/// The last index is kept for `CLEAR`, since the quantiser could merge it with a colour.
fn quantise(pixels: &[u32], cancel: &Cancel) -> Result<Indexed> {
    const CACHE_BITS: u32 = 14;
    const CLEAR_INDEX: u8 = (MAX_COLORS - 1) as u8;
    let quantiser = NeuQuant::new(1, MAX_COLORS - 1, &samples(pixels));
    let mut indices = buffer(pixels.len())?;
    // Searching is slow, and colours repeat.
    let mut cache = vec![(CLEAR, CLEAR_INDEX); 1 << CACHE_BITS];
    for (index, &pixel) in indices.iter_mut().zip(pixels) {
        let slot = &mut cache[(pixel.wrapping_mul(0x9e37_79b1) >> (32 - CACHE_BITS)) as usize];
        if slot.0 != pixel {
            cancel.check()?;
            *slot = (pixel, if pixel == CLEAR { CLEAR_INDEX } else { quantiser.index_of(&rgba(pixel)) as u8 });
        }
        *index = slot.1;
    }
    let mut colors = vec![0; MAX_COLORS - 1];
    unpack(&quantiser.color_map_rgb(), 3, &mut colors);
    if pixels.contains(&CLEAR) {
        colors.push(CLEAR);
    }
    Ok(Indexed { colors, indices })
}

/// Visible pixels, evenly spread, as RGBA. Those of a small picture are repeated: the quantiser learns slowly.
fn samples(pixels: &[u32]) -> Vec<u8> {
    const COUNT: usize = 20_000;
    let visible = pixels.iter().filter(|&&pixel| pixel != CLEAR);
    let step = visible.clone().count().div_ceil(COUNT);
    let chosen: Vec<u32> = visible.step_by(step).copied().collect();
    chosen.into_iter().cycle().take(COUNT).flat_map(rgba).collect()
}

fn rgba(pixel: u32) -> [u8; 4] {
    pixel.rotate_left(8).to_be_bytes()
}
