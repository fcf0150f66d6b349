//! Whether more memory may be taken.
//!
//! Only the host can collect garbage, so only it can tell whether the total keeps to the limit. What is refused here
//! is a single request that is over the limit by itself.

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static LIMIT: AtomicUsize = AtomicUsize::new(usize::MAX);

#[inline(always)]
pub fn limit() -> Option<usize> {
    Some(LIMIT.load(Relaxed)).filter(|&bytes| bytes < usize::MAX)
}

/// `usize::MAX` is none.
pub fn set_limit(bytes: usize) {
    LIMIT.store(bytes, Relaxed);
}

pub(crate) fn allows(bytes: usize) -> bool {
    bytes <= LIMIT.load(Relaxed)
}

/// Asked before a large allocation that would abort the process if it failed.
pub fn has_room(bytes: usize) -> bool {
    const ALWAYS_ASSUMED: usize = 256 << 10;
    let mut probe = Vec::<u8>::new();
    let fits = bytes < ALWAYS_ASSUMED || allows(bytes) && probe.try_reserve_exact(bytes).is_ok();
    std::hint::black_box(probe);
    fits
}

/// Ends a complaint about memory with the limit, if there is one.
pub struct LimitNote;

impl fmt::Display for LimitNote {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        limit().map_or(Ok(()), |bytes| write!(formatter, " under the limit of {bytes} bytes"))
    }
}
