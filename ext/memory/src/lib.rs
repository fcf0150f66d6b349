//! Where sizeable memory comes from, and the count that is kept of it.

mod ledger;
mod list;
mod pixels;
mod surplus;
mod transient;

pub use ledger::{Category, Charge, Counted, Place, Usage, total, usage};
pub use list::{List, NoRoom};
pub use pixels::{Pixels, reserve_permanent};
pub use surplus::Surplus;
pub use transient::{Arena, ArenaVec, release_idle_arenas, reserve_transient, with_arena};

/// Asked before a large allocation that would abort the process if it failed.
pub fn has_room(bytes: usize) -> bool {
    const ALWAYS_ASSUMED: usize = 16 << 20;
    let mut probe = Vec::<u8>::new();
    let fits = bytes < ALWAYS_ASSUMED || probe.try_reserve_exact(bytes).is_ok();
    std::hint::black_box(probe);
    fits
}
