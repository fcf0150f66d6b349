//! The list of live targets, the copies that are kept of their pictures, and their return after a device loss.

use std::time::{Duration, Instant};

use slotmap::SecondaryMap;

use super::{Graphics, Source, Texture, TextureId};
use crate::cpu::Cpu;
use crate::gpu::Readback;
use crate::image::Bitmap;
use crate::{Error, Result};

/// How often the picture of a target that keeps changing is copied.
const COPY_INTERVAL: Duration = Duration::from_secs(1);
/// Stands in for a frame in a program that shows no window.
const LONGEST_FRAME: Duration = Duration::from_millis(100);
/// After this many losses with no work done between them, the CPU takes over.
const MAX_FRUITLESS_LOSSES: u32 = 5;

struct LiveTarget {
    /// Counts updates; `copied` is the one that the texture's `pixels` hold.
    version: u64,
    copied: u64,
    changed_in_frame: u64,
    last_copy: Instant,
    copying: Option<Readback>,
    wants_copies: bool,
}

pub(super) struct Registry {
    targets: SecondaryMap<TextureId, LiveTarget>,
    frame: u64,
    frame_start: Instant,
    fruitless_losses: u32,
}

impl Default for Registry {
    fn default() -> Self {
        Self { targets: SecondaryMap::new(), frame: 0, frame_start: Instant::now(), fruitless_losses: 0 }
    }
}

impl Registry {
    pub fn len(&self) -> usize {
        self.targets.len()
    }

    pub fn enter(&mut self, id: TextureId) {
        let target = LiveTarget {
            version: 0,
            copied: 0,
            changed_in_frame: self.frame,
            last_copy: Instant::now(),
            copying: None,
            wants_copies: true,
        };
        self.targets.insert(id, target);
    }

    pub fn leave(&mut self, id: TextureId) {
        self.targets.remove(id);
    }

    /// `blank` says that the picture is now just its background, which needs no copy.
    pub fn note_update(&mut self, id: TextureId, blank: bool) {
        let target = &mut self.targets[id];
        target.version += 1;
        target.changed_in_frame = self.frame;
        if blank {
            target.copied = target.version;
        }
        self.fruitless_losses = 0;
    }

    pub fn frame_is_overdue(&self) -> bool {
        self.frame_start.elapsed() > LONGEST_FRAME
    }

    pub fn leak_readbacks(&mut self) {
        self.targets.values_mut().for_each(|target| std::mem::forget(target.copying.take()));
    }
}

impl Graphics {
    /// For a target that is redrawn in every frame anyway. It lasts until the target is resized.
    pub fn keep_no_copies(&mut self, target: &Source) {
        self.registry.targets[self.sources[target.id].texture].wants_copies = false;
    }

    /// Collects the copies that have arrived, and starts those that are due.
    pub fn end_frame(&mut self) -> Result<()> {
        self.release_dropped();
        let (frame, now) = (self.registry.frame, Instant::now());
        (self.registry.frame, self.registry.frame_start) = (frame + 1, now);
        if self.renderer.is_none() || !self.collect_copies()? {
            return Ok(());
        }
        memory::with_arena(|arena| {
            let mut due = memory::ArenaVec::new_in(arena);
            due.extend(self.registry.targets.iter().filter_map(|(id, target)| {
                let ripe = target.changed_in_frame < frame || now - target.last_copy > COPY_INTERVAL;
                (ripe && target.wants_copies && target.copied != target.version && target.copying.is_none())
                    .then_some(id)
            }));
            due.into_iter().try_for_each(|id| {
                self.registry.targets[id].copying = self.start_copy(id)?;
                Ok(())
            })
        })
    }

    /// Notices a lost device, and says whether there is a device at all.
    pub(super) fn collect_copies(&mut self) -> Result<bool> {
        let has_device = self.with_renderer(|renderer, _| renderer.gpu().map(|gpu| gpu.check()).transpose())?.is_some();
        while let Some(readback) =
            self.registry.targets.values_mut().find_map(|target| target.copying.take_if(|copy| copy.is_ready()))
        {
            if let Ok(pixels) = readback.pixels() {
                self.keep_copy(&readback, || Ok(pixels))?;
            }
        }
        Ok(has_device)
    }

    pub(super) fn start_copy(&mut self, id: TextureId) -> Result<Option<Readback>> {
        let mut readback = self.with_renderer(|renderer, textures| renderer.start_read(id, textures))?;
        if let Some(readback) = &mut readback {
            let target = &mut self.registry.targets[id];
            (readback.version, target.last_copy) = (target.version, Instant::now());
        }
        Ok(readback)
    }

    /// Keeps the pixels of `readback` for a new device, unless a later picture is kept already.
    pub(super) fn keep_copy(&mut self, readback: &Readback, pixels: impl FnOnce() -> Result<Bitmap>) -> Result<()> {
        let on_device = self.renderer.as_mut().is_some_and(|renderer| renderer.gpu().is_some());
        if let Some(target) = self
            .registry
            .targets
            .get_mut(readback.texture)
            .filter(|target| on_device && target.copied < readback.version)
        {
            self.textures[readback.texture].pixels = Some(Texture::own(pixels()?));
            target.copied = readback.version;
        }
        self.registry.fruitless_losses = 0;
        Ok(())
    }

    pub(super) fn replace_device(&mut self) {
        self.registry.fruitless_losses += 1;
        let lost = self.renderer.take();
        let choice = (self.choose)().ok().filter(|_| self.registry.fruitless_losses < MAX_FRUITLESS_LOSSES);
        drop(lost);
        self.renderer = Some(choice.and_then(|choice| choice.start().ok()).unwrap_or_else(|| Box::new(Cpu::new())));
        self.rebuild_targets();
    }

    /// Images need nothing here: a new renderer takes their pixels when it first draws them.
    pub(super) fn rebuild_targets(&mut self) {
        self.stats.device_losses += 1;
        self.sources.values_mut().for_each(|source| source.opaque = None);
        let Some(renderer) = &mut self.renderer else { return };
        for (id, target) in &mut self.registry.targets {
            (target.copied, target.copying) = (target.version, None);
            // A target that cannot be rebuilt now fails again, with its cause, when it is next used.
            let _: std::result::Result<(), Error> = renderer.prepare(id, &mut self.textures);
        }
    }
}
