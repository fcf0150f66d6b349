//! Memory for data that lives no longer than one operation.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fork::Lock;

use crate::{Category, Charge, Place, Surplus};

pub type Arena = bumpalo::Bump;
pub type ArenaVec<'a, T> = bumpalo::collections::Vec<'a, T>;

static RESERVED_BYTES: AtomicUsize = AtomicUsize::new(4 << 20);
static IDLE: Lock<Vec<Kept>> = Lock::new(Vec::new());

struct Kept {
    arena: Arena,
    charge: Charge,
    surplus: Surplus,
}

impl Kept {
    fn new(arena: Arena) -> Self {
        let charge = Charge::new(Category::Transient, Place::Cpu, arena.allocated_bytes());
        Self { arena, charge, surplus: Surplus::default() }
    }
}

/// Runs `operation` with an arena of its own, so operations may nest.
pub fn with_arena<R>(operation: impl FnOnce(&Arena) -> R) -> R {
    let (idle, reserved) = (IDLE.lock().pop(), RESERVED_BYTES.load(Relaxed));
    let mut kept = idle.unwrap_or_else(|| Kept::new(Arena::try_with_capacity(reserved).unwrap_or_default()));
    let result = operation(&kept.arena);
    let used = kept.arena.allocated_bytes() - kept.arena.chunk_capacity();
    // The first of these is for the peak.
    kept.charge.resize(kept.arena.allocated_bytes());
    kept.arena.reset();
    kept.charge.resize(kept.arena.allocated_bytes());
    if !kept.surplus.has_lasted(used, kept.arena.allocated_bytes(), 2 * reserved) {
        IDLE.lock().push(kept);
    }
    result
}

/// Makes arenas at least `bytes` large, and has one ready. `None` if the system refuses.
pub fn reserve_transient(bytes: usize) -> Option<()> {
    if bytes > RESERVED_BYTES.load(Relaxed) {
        *IDLE.lock() = vec![Kept::new(Arena::try_with_capacity(bytes).ok()?)];
        RESERVED_BYTES.store(bytes, Relaxed);
    }
    Some(())
}

pub fn release_idle_arenas() {
    IDLE.lock().clear();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nested_operation_leaves_the_outer_data_alone() {
        with_arena(|outer| {
            let kept = outer.alloc_slice_fill_copy(1000, 7_u8);
            for _ in 0..3 {
                with_arena(|inner| inner.alloc_slice_fill_copy(5000, 9_u8).len());
            }
            assert_eq!(kept, [7; 1000]);
        });
    }
}
