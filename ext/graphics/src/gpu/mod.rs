//! The wgpu renderer: one instance for each quad, and one submission for each Job.
//!
//! The device only caches pixels, under their leases. A long Job is submitted in slices, so that it
//! can be stopped between them, and so that no system takes the device for hung.

mod adapters;
mod atlas;
mod batch;
mod buffer;
mod device;
mod effects;
mod in_flight;
mod overrun;
mod page;
mod pass;
mod patches;
mod pipelines;
mod readback;
mod residents;
mod surface;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::engine::{Renderer, Tally};
use crate::job::Job;
use crate::quads::Quads;
use crate::{Cancel, Pacing, Picture, Result, Size, WindowHandle, Work};
use adapters::Search;
use buffer::GrowingBuffer;
use device::{Candidate, Device};
use effects::Effects;
use in_flight::InFlight;
use patches::PatchTexture;
use pipelines::Pipelines;
use readback::Readback;
use residents::Residents;
use surface::Presenter;

/// The layout of `Color`, and the fastest on software adapters.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Bgra8Unorm;
/// Keeps each buffer well inside every adapter's limit.
const INSTANCES_PER_BUFFER: usize = 1 << 20;
/// How many times as long as the `cpu` renderer a software adapter takes.
const SOFTWARE_SLOWNESS: u64 = 24;

/// The name of the adapter that the `gpu` renderer would take, and whether it is a software one.
pub fn best_adapter() -> Result<(String, bool)> {
    let Gpu { device, .. } = &Gpu::open(true, &[])?;
    Ok((device.name.clone(), device.is_software))
}

pub(crate) struct Gpu {
    device: Device,
    /// The work that has been submitted and is not known to be done.
    backlog: Arc<AtomicU64>,
    resources: Mutex<Resources>,
}

/// All that one thread at a time may use.
struct Resources {
    presenter: Presenter,
    pipelines: Pipelines,
    residents: Residents,
    instance_buffers: Vec<GrowingBuffer>,
    patch_texture: PatchTexture,
    effects: Effects,
    in_flight: InFlight,
}

impl Gpu {
    /// On the best adapter that can build a pipeline, other than those named in `rejected`.
    pub fn open(allow_software: bool, rejected: &[String]) -> Result<Self> {
        let candidates_of = |backend| {
            let mut candidates = Candidate::all_of(backend);
            candidates.retain(|(_, candidate)| !rejected.contains(&candidate.name));
            candidates
        };
        Search::new(allow_software).first_working(candidates_of, |candidate| {
            let name = candidate.name.clone();
            Device::open(candidate).and_then(Self::on).map_err(|cause| format!("{name}: {cause}"))
        })
    }

    fn on(device: Device) -> Result<Self> {
        let pipelines = Pipelines::new(&device);
        let backlog = Arc::<AtomicU64>::default();
        let resources = Resources {
            presenter: Presenter::default(),
            residents: Residents::new(&device, &pipelines),
            pipelines,
            instance_buffers: Vec::new(),
            patch_texture: PatchTexture::default(),
            effects: Effects::default(),
            in_flight: InFlight::new(backlog.clone()),
        };
        device.check()?;
        Ok(Self { device, backlog, resources: Mutex::new(resources) })
    }

    fn resources(&self) -> MutexGuard<'_, Resources> {
        self.resources.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn fits(&self, size: Size) -> bool {
        u32::from(size.width.max(size.height)) <= self.device.max_side
    }
}

impl Renderer for Gpu {
    fn adapter(&self) -> Option<&str> {
        Some(&self.device.name)
    }

    fn render(&self, picture: &Picture, job: &Job, cancel: &Cancel) -> Result<Option<Tally>> {
        memory::with_arena(|arena| {
            let quads = Quads::of(job, arena, cancel)?;
            let mut resources = self.resources();
            resources.residents.release_ended(job.inputs().filter_map(|input| input.lease.id()));
            if !job.inputs().all(|input| input.pixels().is_some() || resources.residents.holds(input)) {
                return Ok(None);
            }
            let tally = resources.draw(&self.device, arena, picture, job, quads, cancel);
            job.inputs().filter(|input| input.is_retired()).for_each(|input| resources.residents.release(input));
            resources.residents.limit_spare();
            tally.map(Some)
        })
    }

    fn accepts(&self, job: &Job) -> bool {
        let mut passes = job.draws.effects.iter().flat_map(|effect| &effect.technique.passes);
        let can_run = self.device.reports_overruns || !passes.any(|pass| pass.pixel.can_overrun);
        can_run && self.fits(job.size) && job.sources.iter().all(|source| self.fits(source.texture.size()))
    }

    fn holds(&self, picture: &Picture) -> bool {
        picture.lease.id().is_some() && self.resources().residents.holds(picture)
    }

    fn read(&self, picture: &Picture, cancel: &Cancel) -> Result<()> {
        let resources = self.resources();
        let Some(page) = resources.residents.page_of(picture).filter(|_| picture.pixels().is_none()) else {
            return Ok(());
        };
        let readback = Readback::start(&self.device, page.view.texture(), picture.size())?;
        drop(resources);
        picture.keep(readback.finish(&self.device, picture.blank_pixels()?, cancel)?);
        if picture.is_retired() {
            self.resources().residents.release(picture);
        }
        Ok(())
    }

    fn delay_for(&self, work: Work) -> Work {
        let slowness = if self.device.is_software { SOFTWARE_SLOWNESS } else { 1 };
        (work + Work(self.backlog.load(Ordering::Relaxed))) * slowness
    }

    fn present(&self, picture: &Picture, window: Arc<dyn WindowHandle>, pacing: Pacing) -> Result<bool> {
        let Resources { presenter, residents, pipelines, .. } = &mut *self.resources();
        if presenter.has_given_up() || !self.fits(picture.size()) {
            return Ok(false);
        }
        // A picture that another thread has just replaced is not worth showing.
        let Some(page) = residents.upload_picture(&self.device, pipelines, picture)? else { return Ok(true) };
        presenter.show(&self.device, window, &residents.page(page).view, pacing)
    }

    fn release_window(&self) {
        self.resources().presenter.release_window();
    }

    fn trim(&self, all_spare: bool) {
        let mut resources = self.resources();
        resources.residents.release_ended(std::iter::empty());
        resources.residents.limit_spare();
        if all_spare {
            resources.residents.drop_spare();
            resources.instance_buffers.clear();
            resources.patch_texture = PatchTexture::default();
        }
    }

    fn check(&self) -> Result<()> {
        self.device.check()
    }

    fn lose_device(&self) -> bool {
        self.device.raw.destroy();
        // A device reports its loss only once its earlier work has drained.
        self.device.wait_for(None);
        true
    }
}
