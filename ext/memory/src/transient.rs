//! Memory for data that lives no longer than one operation.

use std::cell::RefCell;
use std::ops::Deref;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crossbeam_utils::atomic::AtomicCell;
use fork::Lock;

use crate::{Category, Charge, Place, Surplus, usage};

pub type Arena = bumpalo::Bump;
pub type ArenaVec<'a, T> = bumpalo::collections::Vec<'a, T>;

static RESERVED_BYTES: AtomicUsize = AtomicUsize::new(4 << 20);
/// The idle arena that was used last, which can be had without a lock.
static LATEST: AtomicCell<Option<Box<Loan>>> = AtomicCell::new(None);
#[expect(clippy::vec_box, reason = "they pass through `LATEST`")]
static IDLE: Lock<Vec<Box<Loan>>> = Lock::new(Vec::new());

/// Enough for every thread of a large machine. More are made only by a crowd of suspended operations.
const MOST_IDLE: usize = 128;

/// An arena that one operation has to itself. Dropping it frees the arena, and `give_back` keeps it for the next.
pub struct Loan {
    arena: Arena,
    charge: RefCell<Charge>,
    surplus: Surplus,
}

impl Loan {
    fn new(arena: Arena) -> Box<Self> {
        let charge = Charge::new(Category::Transient, Place::Cpu, arena.allocated_bytes());
        Box::new(Self { arena, charge: charge.into(), surplus: Surplus::default() })
    }

    /// Only the first arena starts at the reserved size. The others grow to what their operations need.
    pub fn take() -> Box<Self> {
        let idle = LATEST.take().or_else(|| IDLE.lock().pop());
        idle.unwrap_or_else(|| {
            let is_first = usage(Category::Transient, Place::Cpu).count == 0;
            let bytes = if is_first { RESERVED_BYTES.load(Relaxed) } else { 0 };
            Self::new(Arena::try_with_capacity(bytes).unwrap_or_default())
        })
    }

    /// Brings its count up to date. True if that has changed.
    #[inline]
    pub fn recount(&self) -> bool {
        let mut charge = self.charge.borrow_mut();
        let has_changed = charge.bytes() != self.arena.allocated_bytes();
        charge.resize(self.arena.allocated_bytes());
        has_changed
    }

    pub fn give_back(mut self: Box<Self>) {
        let used = self.arena.allocated_bytes() - self.arena.chunk_capacity();
        // The first of these is for the peak.
        self.recount();
        self.arena.reset();
        self.recount();
        let is_too_large =
            self.surplus.has_lasted(used, self.arena.allocated_bytes(), 2 * RESERVED_BYTES.load(Relaxed));
        if !is_too_large && let Some(earlier) = LATEST.swap(Some(self)) {
            let mut idle = IDLE.lock();
            if idle.len() < MOST_IDLE {
                idle.push(earlier);
            }
        }
    }
}

impl Deref for Loan {
    type Target = Arena;

    #[inline(always)]
    fn deref(&self) -> &Arena {
        &self.arena
    }
}

/// Runs `operation` with an arena of its own, so operations may nest. An operation that never returns keeps it for ever.
pub fn with_arena<R>(operation: impl FnOnce(&Arena) -> R) -> R {
    let loan = Loan::take();
    let result = operation(&loan);
    loan.give_back();
    result
}

/// Makes the first arena at least `bytes` large, and has one ready. `None` if the system refuses.
pub fn reserve_transient(bytes: usize) -> Option<()> {
    if bytes > RESERVED_BYTES.load(Relaxed) {
        let larger = Loan::new(Arena::try_with_capacity(bytes).ok()?);
        release_idle_arenas();
        LATEST.store(Some(larger));
        RESERVED_BYTES.store(bytes, Relaxed);
    }
    Some(())
}

pub fn release_idle_arenas() {
    LATEST.take();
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
