//! The built-in rasteriser: the target is cut into bands of rows, which threads fill with SIMD.

mod band;
mod blend;
mod inks;
mod loops;
mod patch;
mod polygon;
mod sample;
mod scene;
mod shading;
mod stretcher;
#[cfg(test)]
mod tests;

use std::sync::Mutex;

use fearless_simd::{Level, dispatch};

use crate::engine::{Renderer, Tally};
use crate::image::Bitmap;
use crate::job::Job;
use crate::quads::Quads;
use crate::workers::Workers;
use crate::{Cancel, Picture, Result, Size, Work};
use band::Band;
use scene::{BandRanges, Scene};

/// Enough bands for threads to even out their loads; more would only cut more quads in two.
const BANDS_PER_THREAD: usize = 4;
const MIN_BAND_ROWS: usize = 8;
/// Starting a band costs about as much as filling this many.
const MIN_BAND_PIXELS: usize = 4096;

pub(crate) struct Cpu {
    level: Level,
    workers: &'static Workers,
}

impl Cpu {
    pub fn new() -> Self {
        Self::with_level(Level::new())
    }

    pub fn with_level(level: Level) -> Self {
        Self { level, workers: Workers::shared() }
    }

    /// Every input of `job` has pixels. With `paints_over`, `pixels` stand in for its ground.
    pub fn paint(&self, job: &Job, pixels: &mut Bitmap, paints_over: bool, cancel: &Cancel) -> Result<Tally> {
        memory::with_arena(|arena| {
            let quads = Quads::of(job, arena, cancel)?;
            let band_rows = self.band_rows(job.size);
            let scene = Scene::new(arena, job, quads, band_rows, paints_over, cancel)?;
            self.fill(&scene, pixels, band_rows);
            cancel.check()?;
            let overran = quads.vertices_overran || scene.overran.into_inner();
            Ok(Tally { draw_calls: usize::from(!quads.list.is_empty()), quads: quads.list.len(), overran })
        })
    }

    fn band_rows(&self, size: Size) -> usize {
        let height = usize::from(size.height);
        (height / (self.workers.count() * BANDS_PER_THREAD))
            .max(MIN_BAND_ROWS.max(MIN_BAND_PIXELS / usize::from(size.width)))
            .max(height.div_ceil(BandRanges::MAX_BANDS))
            .next_power_of_two()
    }

    fn fill(&self, scene: &Scene, picture: &mut Bitmap, band_rows: usize) {
        let width = usize::from(picture.size().width);
        let height = usize::from(picture.size().height);
        let bands = Mutex::new(picture.pixels_mut().chunks_mut(band_rows * width).enumerate());
        let next_band = || bands.lock().ok()?.next();
        let helpers = (scene.work.0 / Work::SMALL.0).try_into().unwrap_or(usize::MAX);
        self.workers.run(helpers, &|| {
            while let Some((index, pixels)) = next_band().filter(|_| !scene.cancel.is_requested()) {
                let top = index * band_rows;
                let mut band = Band { top, bottom: height.min(top + band_rows), width, pixels };
                dispatch!(self.level, simd => band.fill(simd, scene, index as u8));
            }
        });
    }
}

impl Renderer for Cpu {
    fn render(&self, picture: &Picture, job: &Job, cancel: &Cancel) -> Result<Option<Tally>> {
        let mut pixels = picture.blank_pixels()?;
        let tally = self.paint(job, &mut pixels, false, cancel)?;
        picture.keep(pixels);
        Ok(Some(tally))
    }
}
