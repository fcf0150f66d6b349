//! The engine: makes pictures with whichever renderer is in use, and keeps the journal bounded.
//!
//! Any thread may call it, and threads on the `cpu` renderer never wait for each other. Making a
//! picture first makes each input that exists neither in main memory nor on the device. That one rule
//! is also the recovery from a device loss, from a fork, and from a change of renderer.
//!
//! A call that finds the device lost answers `Error::DeviceLost`, and is simply made again. It does
//! not retry by itself, since opening a device is long work which the caller may want elsewhere.
//! Under `RendererChoice::Auto`, a device that refuses work or cannot present gives way to the next in the same manner.

mod device;
mod pacing;
mod renderer;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fork::Lock;
use memory::{Category, Place};

use crate::cpu::Cpu;
use crate::image::{Bitmap, Image};
use crate::job::Job;
use crate::target::registry;
use crate::{Cancel, Error, Picture, Result, Work};
use device::DeviceSlot;
pub use device::{RendererChoice, RendererKind, best_adapter};
pub use pacing::Pacing;
pub use renderer::WindowHandle;
pub(crate) use renderer::{Renderer, Tally};

/// Past this many bytes in all journals, every picture on the device is copied to main memory.
const MAX_JOURNAL_BYTES: usize = 64 << 20;
/// A picture at the end of a chain of this many Jobs is copied to main memory.
const MAX_JOURNAL_DEPTH: u32 = 128;
/// Copying a pixel back from a device, in units of `Work`.
const READING: u64 = 4;

#[derive(Clone, Copy, Debug, Default)]
pub struct Stats {
    pub live_images: usize,
    pub live_targets: usize,
    pub device_losses: u64,
    /// Of the last update.
    pub draw_calls: usize,
    /// Of the last update.
    pub quads: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presented {
    Done,
    /// The caller must `read` the picture, and copy its pixels to the window.
    NeedsPixels,
    /// The caller must `release_window`, and present to a new one. On Windows, a window that has had a swap chain shows
    /// nothing that reaches it in another way, even after that swap chain has gone.
    NeedsNewWindow,
}

pub struct Engine {
    cpu: Cpu,
    device: DeviceSlot,
    /// The adapter that has presented to the window.
    window_owner: Lock<Option<String>>,
    errands: AtomicUsize,
    last_draw_calls: AtomicUsize,
    last_quads: AtomicUsize,
}

/// Counts work that has been handed to another thread, until it is dropped.
pub struct Errand<'a>(&'a AtomicUsize);

impl Drop for Errand<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Release);
    }
}

impl Engine {
    /// It opens no device, and starts no thread, until one is needed.
    pub fn new(choice: RendererChoice) -> Self {
        Self {
            cpu: Cpu::new(),
            device: DeviceSlot::new(choice),
            window_owner: Lock::default(),
            errands: 0.into(),
            last_draw_calls: 0.into(),
            last_quads: 0.into(),
        }
    }

    pub fn stats(&self) -> Stats {
        Stats {
            live_images: Image::live_count(),
            live_targets: registry::count(),
            device_losses: self.device_losses(),
            draw_calls: self.last_draw_calls.load(Ordering::Relaxed),
            quads: self.last_quads.load(Ordering::Relaxed),
        }
    }

    /// Those that have been noticed so far.
    pub fn device_losses(&self) -> u64 {
        self.device.losses()
    }

    /// Whether a device is open.
    pub fn has_device(&self) -> bool {
        self.device.current().is_some()
    }

    /// Under `RendererChoice::Auto`, the next work tries for a GPU.
    pub fn note_window(&self) {
        self.device.note_window();
    }

    /// Take one before another thread can start on this engine's work.
    pub fn start_errand(&self) -> Errand<'_> {
        self.errands.fetch_add(1, Ordering::Relaxed);
        Errand(&self.errands)
    }

    /// Whether another thread may be using the device, which serves one at a time.
    pub fn is_device_busy(&self) -> bool {
        self.errands.load(Ordering::Acquire) > 0 && self.device.is_wanted()
    }

    /// How long any call may take before it starts on its own work.
    pub fn work_to_start(&self) -> Work {
        let must_open = self.device.is_wanted() && self.device.current().is_none();
        if must_open || self.is_device_busy() { Work::LONG } else { Work::NONE }
    }

    /// How long `render` may take.
    pub fn work_to_render(&self, picture: &Picture) -> Work {
        if !self.device.is_wanted() {
            return picture.work_from_scratch();
        }
        let Some(device) = self.device.current().filter(|_| !self.is_device_busy()) else { return Work::LONG };
        let Some(job) = picture.job().filter(|_| !device.holds(picture)) else { return device.delay_for(Work::NONE) };
        if needs_copy(picture) {
            return Work::LONG;
        }
        let inputs = job.inputs().filter(|input| !device.holds(input)).map(|input| input.work_from_scratch());
        // The first draw of an effect compiles it.
        let compiling = if job.draws.effects.is_empty() { Work::NONE } else { Work::SMALL };
        device.delay_for(job.work + inputs.sum()) + compiling
    }

    /// How long `read` may take.
    pub fn work_to_read(&self, picture: &Picture) -> Work {
        let is_elsewhere = picture.pixels().is_none() && self.device.is_wanted();
        // A read from a device waits for it, however little there is to do.
        let reading = if is_elsewhere { Work::SMALL + Work::of_pixels(picture.size()) * READING } else { Work::NONE };
        self.work_to_render(picture) + reading
    }

    /// Makes the picture of an update.
    pub fn render(&self, picture: &Arc<Picture>, cancel: &Cancel) -> Result<()> {
        let needs_copy = needs_copy(picture);
        self.with_renderer(cancel, |renderer| {
            if let Some(tally) = self.make(renderer, picture, cancel)? {
                self.note(tally);
            }
            if needs_copy && picture.pixels().is_none() {
                self.fetch(renderer, picture, cancel)?;
                if is_journal_full() {
                    self.fetch_all(renderer, cancel)?;
                }
            }
            Ok(())
        })
    }

    /// Makes a picture that is only to be presented, and leaves the figures of the last update alone.
    pub fn prepare(&self, picture: &Arc<Picture>, cancel: &Cancel) -> Result<()> {
        self.with_renderer(cancel, |renderer| self.make(renderer, picture, cancel).map(drop))
    }

    /// Afterwards `picture.pixels()` has them.
    pub fn read(&self, picture: &Arc<Picture>, cancel: &Cancel) -> Result<()> {
        self.with_renderer(cancel, |renderer| {
            renderer.check()?;
            self.fetch(renderer, picture, cancel)
        })
    }

    /// Shows a picture of the window's size. Call it on the window's thread, after `prepare`.
    pub fn present(&self, picture: &Arc<Picture>, window: Arc<dyn WindowHandle>, pacing: Pacing) -> Result<Presented> {
        let cancel = Cancel::never();
        self.with_renderer(cancel, |renderer| {
            let is_owned = self.window_owner.lock().is_some();
            if is_owned && self.window_owner.lock().as_deref() != renderer.adapter() {
                return Ok(Presented::NeedsNewWindow);
            }
            self.make(renderer, picture, cancel)?;
            let Some(adapter) = renderer.adapter() else { return Ok(Presented::NeedsPixels) };
            if renderer.present(picture, window, pacing)? {
                self.window_owner.lock().get_or_insert_with(|| adapter.into());
                return Ok(Presented::Done);
            }
            if self.device.may_reject() {
                return Err(Error::Gpu("it cannot draw to the window".into()));
            }
            Ok(if is_owned { Presented::NeedsNewWindow } else { Presented::NeedsPixels })
        })
    }

    /// Lets go of the window that `present` was given, so that it can close.
    pub fn release_window(&self) {
        self.device.current().inspect(|device| device.release_window());
        *self.window_owner.lock() = None;
    }

    /// Opens the device if one is wanted, and notices if it has been lost.
    pub fn renderer_kind(&self, cancel: &Cancel) -> Result<RendererKind> {
        self.with_renderer(cancel, |renderer| renderer.check())?;
        Ok(if self.device.is_wanted() { RendererKind::Gpu } else { RendererKind::Cpu })
    }

    /// Destroys the device behind the renderer's back, as a driver reset does. False if there is none.
    pub fn lose_device(&self, cancel: &Cancel) -> Result<bool> {
        self.with_renderer(cancel, |renderer| Ok(renderer.lose_device()))
    }

    /// Frees the device's textures of pictures that have gone. If it is busy, its work will do that.
    pub fn release_dropped(&self) {
        self.device.current().filter(|_| !self.is_device_busy()).inspect(|device| device.trim(false));
    }

    /// Empties the journals, and frees what is kept only in case it is wanted again.
    pub fn trim(&self, cancel: &Cancel) -> Result<()> {
        if self.device.current().is_none() {
            return Ok(());
        }
        self.with_renderer(cancel, |renderer| self.fetch_all(renderer, cancel).map(|()| renderer.trim(true)))
    }

    /// Whether `job` is small enough, and ready, to be painted at once on the calling thread.
    pub(crate) fn paints_in_place(&self, job: &Job, work: Work) -> bool {
        work < Work::SMALL && !self.device.is_wanted() && job.inputs().all(|input| input.pixels().is_some())
    }

    /// A failure leaves `pixels` as they were.
    pub(crate) fn paint_in_place(&self, job: &Job, pixels: &mut Bitmap, paints_over: bool) -> Result<()> {
        self.cpu.paint(job, pixels, paints_over, Cancel::never()).map(|tally| self.note(tally))
    }

    fn note(&self, tally: Tally) {
        self.last_draw_calls.store(tally.draw_calls, Ordering::Relaxed);
        self.last_quads.store(tally.quads, Ordering::Relaxed);
    }

    fn with_renderer<R>(&self, cancel: &Cancel, work: impl FnOnce(&dyn Renderer) -> Result<R>) -> Result<R> {
        let current = self.device.current();
        let is_new = current.is_none() && self.device.is_wanted();
        let Some(device) = (if is_new { self.device.open()? } else { current }) else { return work(&self.cpu) };
        let rebuilt = if is_new { self.rebuild_targets(&*device, cancel) } else { Ok(()) };
        let outcome = rebuilt.and_then(|()| work(&*device));
        match outcome {
            Err(Error::DeviceLost) => self.device.note_loss(&device),
            Err(Error::Gpu(_)) if self.device.may_reject() => self.device.reject(&device),
            outcome => return outcome,
        }
        Err(Error::DeviceLost)
    }

    /// Gives a new device the pictures that the last one took with it.
    fn rebuild_targets(&self, device: &dyn Renderer, cancel: &Cancel) -> Result<()> {
        for picture in registry::journalled_pictures() {
            // One that cannot be rebuilt now fails again, with its cause, when it is next used.
            if let Err(error @ (Error::DeviceLost | Error::Interrupted)) = self.make(device, &picture, cancel) {
                return Err(error);
            }
        }
        Ok(())
    }

    /// Afterwards `picture` has pixels, or `renderer` holds it. `None` if that was so already.
    fn make(&self, renderer: &dyn Renderer, picture: &Arc<Picture>, cancel: &Cancel) -> Result<Option<Tally>> {
        while let Some(job) = picture.job().filter(|_| !renderer.holds(picture)) {
            let is_accepted = renderer.accepts(&job);
            for input in job.inputs().filter(|input| input.pixels().is_none()) {
                // A device does not keep a retired picture, so one that must be rebuilt is kept in main memory.
                if !is_accepted || (input.is_retired() && !renderer.holds(input)) {
                    self.fetch(renderer, input, cancel)?;
                } else {
                    self.make(renderer, input, cancel)?;
                }
            }
            let maker = if is_accepted { renderer } else { &self.cpu };
            let Some(tally) = maker.render(picture, &job, cancel)? else { continue };
            if picture.pixels().is_none() {
                job.refile(Category::Journal);
                registry::note(picture);
                self.device.note_work_done();
            }
            // The picture is kept, so that this is said once and the target stays usable.
            return if tally.overran { Err(Error::LoopOverrun) } else { Ok(Some(tally)) };
        }
        Ok(None)
    }

    /// Afterwards `picture` has pixels.
    fn fetch(&self, renderer: &dyn Renderer, picture: &Arc<Picture>, cancel: &Cancel) -> Result<()> {
        while picture.pixels().is_none() {
            self.make(renderer, picture, cancel)?;
            renderer.read(picture, cancel)?;
        }
        Ok(())
    }

    fn fetch_all(&self, renderer: &dyn Renderer, cancel: &Cancel) -> Result<()> {
        registry::journalled_pictures().iter().try_for_each(|picture| self.fetch(renderer, picture, cancel))
    }
}

fn is_journal_full() -> bool {
    memory::usage(Category::Journal, Place::Cpu).bytes > MAX_JOURNAL_BYTES
}

fn needs_copy(picture: &Picture) -> bool {
    picture.depth() >= MAX_JOURNAL_DEPTH || is_journal_full()
}
