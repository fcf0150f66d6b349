//! Where sizeable memory comes from, and the count that is kept of it.

mod ledger;
mod pixels;
mod surplus;
mod transient;

pub use ledger::{Category, Charge, Counted, Place, Usage, total, usage};
pub use pixels::{Pixels, reserve_permanent};
pub use surplus::Surplus;
pub use transient::{Arena, ArenaVec, release_idle_arenas, reserve_transient, with_arena};

/// Nothing here is left half changed by a panic.
fn locked<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
