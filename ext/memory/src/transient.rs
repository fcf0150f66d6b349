use std::sync::{Mutex, MutexGuard, PoisonError};

pub type Arena = bumpalo::Bump;
pub type ArenaVec<'a, T> = bumpalo::collections::Vec<'a, T>;

const RESERVED_BYTES: usize = 4 << 20;
/// An arena that one huge operation grew past this is given back instead of kept.
const KEPT_BYTES: usize = 256 << 20;

static IDLE: Mutex<Vec<Arena>> = Mutex::new(Vec::new());

fn idle() -> MutexGuard<'static, Vec<Arena>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `operation` with an arena of its own, so operations may nest.
pub fn with_arena<R>(operation: impl FnOnce(&Arena) -> R) -> R {
    let kept = idle().pop();
    let mut arena = kept.unwrap_or_else(|| Arena::with_capacity(RESERVED_BYTES));
    let result = operation(&arena);
    arena.reset();
    if arena.allocated_bytes() <= KEPT_BYTES {
        idle().push(arena);
    }
    result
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
