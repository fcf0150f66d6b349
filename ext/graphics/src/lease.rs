//! Telling a device when it may let go of a texture.
//!
//! Pictures are dropped on any thread and in the middle of anything, a garbage collection included.
//! So dropping only posts a number here, and the device collects the numbers when it next works.
#![cfg_attr(not(feature = "gpu"), expect(dead_code, reason = "only a device takes leases"))]

use std::sync::atomic::{AtomicU64, Ordering};

use fork::Lock;

static ENDED: Lock<Vec<LeaseId>> = Lock::new(Vec::new());

/// What a device files its copy of some pixels under.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LeaseId(u64);

/// The right of some pixels to a place on the device. It costs nothing until a device takes it.
#[derive(Default)]
pub(crate) struct Lease(AtomicU64);

impl Lease {
    const NOT_TAKEN: u64 = 0;

    /// Its number, if a device has ever taken it.
    pub fn id(&self) -> Option<LeaseId> {
        let number = self.0.load(Ordering::Relaxed);
        (number != Self::NOT_TAKEN).then_some(LeaseId(number))
    }

    /// Its number, which it gets now if it has none.
    pub fn take(&self) -> LeaseId {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        self.id().unwrap_or_else(|| {
            let fresh = NEXT.fetch_add(1, Ordering::Relaxed);
            let raced = self.0.compare_exchange(Self::NOT_TAKEN, fresh, Ordering::Relaxed, Ordering::Relaxed);
            LeaseId(raced.err().unwrap_or(fresh))
        })
    }

    /// Lets the device drop its copy. The lease can be taken again.
    #[inline]
    pub fn end(&self) {
        if let Some(id) = self.id() {
            ENDED.lock().push(id);
        }
    }

    /// Those that have ended since the last call.
    pub fn collect_ended() -> Vec<LeaseId> {
        std::mem::take(&mut ENDED.lock())
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.end();
    }
}
