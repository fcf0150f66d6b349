//! The built-in rasteriser: the target is cut into bands of rows, which threads fill with SIMD.

mod band;
mod blend;
mod polygon;
mod sample;
mod shading;
#[cfg(test)]
mod tests;
mod workers;

use std::sync::Mutex;

use fearless_simd::{Level, dispatch};

use crate::draw::{Paint, Pass, Placed, Quad, Tint};
use crate::gpu::Readback;
use crate::image::Bitmap;
use crate::target::{Renderer, TextureId, Textures};
use crate::{Result, Size};
use band::{Band, BandRanges, Scene};
use workers::Workers;

/// Work, counted in plainly blended pixels, that is worth waking one more thread for.
const WORK_PER_THREAD: usize = 400_000;
/// Enough bands for threads to even out their loads; more would only cut more quads in two.
const BANDS_PER_THREAD: usize = 4;
const MIN_BAND_ROWS: usize = 8;
/// Starting a band costs about as much as filling this many.
const MIN_BAND_PIXELS: usize = 4096;

pub(crate) struct Cpu {
    level: Level,
    workers: Workers,
}

impl Cpu {
    pub fn new() -> Self {
        Self::with_level(Level::new())
    }

    pub fn with_level(level: Level) -> Self {
        Self { level, workers: Workers::new() }
    }

    fn fill(&mut self, picture: &mut Bitmap, pass: &Pass, textures: &Textures) {
        let size = picture.size();
        let (width, height) = (usize::from(size.width), usize::from(size.height));
        let band_rows = (height / (self.workers.count() * BANDS_PER_THREAD))
            .max(MIN_BAND_ROWS.max(MIN_BAND_PIXELS / width))
            .max(height.div_ceil(BandRanges::MAX_BANDS))
            .next_power_of_two();
        memory::with_arena(|arena| {
            let views = arena.alloc_slice_fill_iter(
                pass.textures
                    .iter()
                    .map(|placed| textures[placed.texture].pixels.as_ref().expect("every source is prepared").view()),
            );
            let mut work = size.area() / 4;
            let ranges = BandRanges::new(arena, pass.quads, band_rows, |quad| work += cost(pass, quad));
            let scene = Scene { pass, views, ranges };
            let bands = Mutex::new(picture.pixels_mut().chunks_mut(band_rows * width).enumerate());
            let next_band = || bands.lock().ok()?.next();
            let level = self.level;
            self.workers.run(work / WORK_PER_THREAD, &|| {
                while let Some((index, pixels)) = next_band() {
                    let top = index * band_rows;
                    let mut band = Band { top, bottom: height.min(top + band_rows), width, pixels };
                    dispatch!(level, simd => band.fill(simd, &scene, index as u8));
                }
            });
        });
    }
}

/// Most games start a frame with a backdrop, under which neither the clearing nor any earlier quad shows.
fn without_hidden<'a>(pass: &Pass<'a>, size: Size) -> Pass<'a> {
    let can_cover = |source: &Placed| source.opaque && source.rect.size.area() >= size.area();
    let covers = |quad: &Quad| {
        quad.area.size == size
            && quad.warp == Quad::UNWARPED
            && quad.paint == Paint::PLAIN
            && can_cover(&pass.textures[quad.texture as usize])
    };
    match pass.textures.iter().any(can_cover).then(|| pass.quads.iter().rposition(covers)).flatten() {
        Some(backdrop) => Pass { clear: None, quads: &pass.quads[backdrop..], ..*pass },
        None => Pass { ..*pass },
    }
}

#[inline]
fn cost(pass: &Pass, quad: &Quad) -> usize {
    let size = quad.area.size;
    let row = usize::from(size.width).max(16);
    match (quad.warp == Quad::UNWARPED, quad.paint.tint) {
        (true, _) => row * usize::from(size.height) + 64,
        (false, Tint::Solid) => 32 * usize::from(size.height) + row + 256,
        (false, _) => {
            let shading = pass.warp_of(quad).and_then(|warp| pass.shading_of(warp));
            (4 + shading.map_or(0, |shading| shading.program.cost() / 4)) * row * usize::from(size.height) + 256
        }
    }
}

impl Renderer for Cpu {
    fn render(&mut self, pass: &Pass, textures: &mut Textures) -> Result<usize> {
        for id in pass.textures.iter().map(|placed| placed.texture).chain([pass.target]) {
            self.prepare(id, textures)?;
        }
        let mut picture = textures[pass.target].pixels.take().expect("the target is prepared");
        let visible = without_hidden(pass, picture.size());
        self.fill(&mut picture, &visible, textures);
        textures[pass.target].pixels = Some(picture);
        Ok(usize::from(!pass.quads.is_empty()))
    }

    fn prepare(&mut self, id: TextureId, textures: &mut Textures) -> Result<()> {
        textures[id].pixels_or_background().map(drop)
    }

    fn start_read(&mut self, _: TextureId, _: &mut Textures) -> Result<Option<Readback>> {
        Ok(None)
    }

    fn forget(&mut self, _: TextureId) {}
}
