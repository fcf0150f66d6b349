use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, Result};

/// How one thread tells another that its long work is no longer wanted.
#[derive(Debug, Default)]
pub struct Cancel(AtomicBool);

impl Cancel {
    /// For work that is too short to be worth stopping.
    pub fn never() -> &'static Self {
        static NEVER: Cancel = Cancel(AtomicBool::new(false));
        &NEVER
    }

    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    #[inline(always)]
    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// `Error::Interrupted` once it has been requested.
    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.is_requested() { Err(Error::Interrupted) } else { Ok(()) }
    }
}
