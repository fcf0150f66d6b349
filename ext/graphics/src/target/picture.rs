//! One state of a target, which never changes once another thread can see it.
//!
//! A picture is known by its pixels in main memory, or else by the Job that makes it. A Job holds
//! the earlier pictures that it reads, so the pictures that exist only on a device form a graph that
//! ends in main memory: the *journal*. A texture on the device is only a cache of that. Getting
//! pixels lets go of the Job, and with it of all that nothing else needs.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use fork::Lock;
use memory::Category;

use super::TargetId;
use crate::image::Bitmap;
use crate::job::Job;
use crate::lease::Lease;
use crate::{Result, Size, Work};

/// Premultiplied pixels, or the way to make them.
pub struct Picture {
    pub(crate) target: TargetId,
    pub(crate) lease: Lease,
    size: Size,
    pub(super) is_opaque: bool,
    /// Set only under the lock of `recipe`, so that no fork comes between.
    pixels: OnceLock<Bitmap>,
    recipe: Lock<Recipe>,
    /// The estimate for its Job and every Job behind it.
    work_from_scratch: Work,
    /// The longest chain of Jobs that ends in it.
    depth: u32,
    /// Its target has moved on, so it lives only in a journal.
    is_retired: AtomicBool,
}

#[derive(Default)]
struct Recipe {
    job: Option<Arc<Job>>,
    /// Memory of the right size that the `cpu` renderer may fill.
    spare: Option<Bitmap>,
}

impl Picture {
    pub(super) fn new(target: TargetId, job: Arc<Job>, spare: Option<Bitmap>) -> Self {
        Self {
            target,
            lease: Lease::default(),
            size: job.size,
            is_opaque: job.is_opaque,
            pixels: OnceLock::new(),
            work_from_scratch: job.work + job.inputs().map(|input| input.work_from_scratch()).sum(),
            depth: 1 + job.inputs().map(|input| input.depth()).max().unwrap_or(0),
            recipe: Lock::new(Recipe { job: Some(job), spare }),
            is_retired: AtomicBool::new(false),
        }
    }

    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// `None` until `Engine::read` has been through it, unless the `cpu` renderer made it.
    #[inline]
    pub fn pixels(&self) -> Option<&Bitmap> {
        self.pixels.get()
    }

    /// A copy of its `pixels` with plain colours, as an Image has them.
    pub fn to_plain_pixels(&self) -> Option<Result<Bitmap>> {
        let pixels = self.pixels()?.view();
        Some(if self.is_opaque { pixels.to_bitmap() } else { pixels.unpremultiplied() })
    }

    /// `None` once it has pixels.
    pub(crate) fn job(&self) -> Option<Arc<Job>> {
        self.recipe.lock().job.clone()
    }

    /// What making it takes if no device holds anything.
    pub(crate) fn work_from_scratch(&self) -> Work {
        if self.pixels().is_some() { Work::NONE } else { self.work_from_scratch }
    }

    pub(crate) fn depth(&self) -> u32 {
        if self.pixels().is_some() { 0 } else { self.depth }
    }

    /// Memory for its pixels, with anything in it.
    pub(crate) fn blank_pixels(&self) -> Result<Bitmap> {
        let spare = self.recipe.lock().spare.take();
        spare.map_or_else(|| Bitmap::to_be_written(self.size), Ok)
    }

    /// Ends its need of a journal. If two threads made the pixels at once, the first one's stay.
    pub(crate) fn keep(&self, pixels: Bitmap) {
        pixels.refile(if self.is_retired() { Category::Journal } else { Category::Targets });
        let mut recipe = self.recipe.lock();
        let duplicate = self.pixels.set(pixels);
        let spent = std::mem::take(&mut *recipe);
        // Freeing a journal can take long, so the lock is let go first.
        drop(recipe);
        drop((duplicate, spent));
    }

    pub(crate) fn is_retired(&self) -> bool {
        self.is_retired.load(Ordering::Relaxed)
    }

    /// Called as its target lets go of it.
    pub(super) fn retire(&self) {
        self.is_retired.store(true, Ordering::Relaxed);
        self.lease.end();
        if let Some(pixels) = self.pixels() {
            pixels.refile(Category::Journal);
        }
    }

    /// Its pixels, to be painted over. A device's copy of them is let go.
    pub(super) fn pixels_mut(&mut self) -> Option<&mut Bitmap> {
        self.lease = Lease::default();
        self.pixels.get_mut()
    }

    /// Takes out the memory that the next picture can use again.
    pub(super) fn take_pixels(&mut self) -> Option<Bitmap> {
        self.pixels.take().or_else(|| self.recipe.get_mut().spare.take())
    }
}
