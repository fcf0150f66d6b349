//! The pixels behind an Image, or behind all the tiles that share them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use fork::Lock;
use memory::Category;

use super::{Bitmap, ViewMut};
use crate::lease::Lease;
use crate::{Rect, Result};

/// One version of some plain pixels. It never changes while a Job or a `Snapshot` shares it.
pub(crate) struct Sheet {
    pixels: Bitmap,
    /// The copy that the `cpu` renderer filters, made when it is first needed.
    premultiplied: OnceLock<Bitmap>,
    /// Counts edits.
    version: u64,
    /// Every edit after version `.0` lies inside `.1`, so a device that has that version uploads no more.
    changes: Option<(u64, Rect)>,
    is_uploaded: AtomicBool,
    /// Shared by all versions, so that each takes over the last one's place on the device.
    lease: OnceLock<Arc<Lease>>,
}

impl Sheet {
    pub fn new(pixels: Bitmap) -> Self {
        Self {
            pixels,
            premultiplied: OnceLock::new(),
            version: 0,
            changes: None,
            is_uploaded: AtomicBool::new(false),
            lease: OnceLock::new(),
        }
    }

    #[inline]
    pub fn pixels(&self) -> &Bitmap {
        &self.pixels
    }

    #[cfg(feature = "gpu")]
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn premultiplied(&self) -> Result<&Bitmap> {
        /// A child must not be forked off in the middle of setting a `OnceLock`.
        static SETTING: Lock<()> = Lock::new(());
        if let Some(copy) = self.premultiplied.get() {
            return Ok(copy);
        }
        let copy = self.pixels.view().premultiplied()?;
        let _no_fork = SETTING.lock();
        Ok(self.premultiplied.get_or_init(|| copy))
    }

    /// The whole sheet, of which the caller changes only `changed`. It is copied first if it is shared.
    #[inline]
    pub fn edit(sheet: &mut Arc<Self>, changed: Rect) -> Result<ViewMut<'_>> {
        if Arc::strong_count(sheet) > 1 {
            Self::detach(sheet)?;
        }
        let sheet = Arc::get_mut(sheet).expect("only the owner hands out references");
        if changed.size.area() > 0 {
            sheet.note_change(changed);
        }
        Ok(sheet.pixels.view_mut())
    }

    #[inline]
    fn note_change(&mut self, changed: Rect) {
        self.changes = match self.changes {
            Some((since, earlier)) if !*self.is_uploaded.get_mut() => Some((since, earlier.union(changed))),
            _ => Some((self.version, changed)),
        };
        self.version += 1;
        *self.is_uploaded.get_mut() = false;
        self.premultiplied.take();
    }

    #[cold]
    fn detach(sheet: &mut Arc<Self>) -> Result<()> {
        let copy = Self {
            version: sheet.version,
            changes: sheet.changes,
            is_uploaded: sheet.is_uploaded.load(Ordering::Relaxed).into(),
            lease: sheet.lease.clone(),
            ..Self::new(sheet.pixels.view().to_bitmap()?)
        };
        Self::abandon(sheet);
        *sheet = Arc::new(copy);
        Ok(())
    }

    /// Called as its Image lets go of it. Whatever keeps it after that is a journal.
    pub fn abandon(sheet: &Arc<Self>) {
        if Arc::strong_count(sheet) > 1 {
            sheet.pixels.refile(Category::Journal);
        }
    }
}

#[cfg(feature = "gpu")]
impl Sheet {
    pub fn lease(&self) -> &Lease {
        self.lease.get_or_init(Arc::default)
    }

    /// What a device that holds `version` must upload, which it is now taken to have done.
    pub fn take_changes_since(&self, version: Option<u64>) -> Option<Rect> {
        self.is_uploaded.store(true, Ordering::Relaxed);
        match (version, self.changes) {
            (Some(held), _) if held == self.version => None,
            (Some(held), Some((since, changed))) if (since..self.version).contains(&held) => Some(changed),
            _ => Some(self.pixels.size().into()),
        }
    }
}
