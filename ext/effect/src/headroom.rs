//! Noticing that memory is short. The compiler makes many small allocations, any of which would end the process if it failed.

use std::ops::Range;

/// In tokens, or in units of work.
const STRIDE: usize = 256;
/// Enough for one stride even where the allocator is reduced to a page for each allocation.
const BYTES_PER_STRIDE: usize = 4 << 20;
/// Enough for a list to double, and for what is made from it.
const BYTES_PER_ITEM: usize = 256;

/// The system is asked only when `progress` ends in another stride than it began in. `items` are kept so far.
pub fn is_short(progress: Range<usize>, items: usize) -> bool {
    if progress.start / STRIDE == progress.end / STRIDE {
        return false;
    }
    let mut probe = Vec::<u8>::new();
    let is_refused = probe.try_reserve_exact(BYTES_PER_STRIDE + items * BYTES_PER_ITEM).is_err();
    std::hint::black_box(probe);
    is_refused
}
