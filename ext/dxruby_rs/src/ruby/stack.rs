//! Making sure, as a method begins, that the machine stack has room for it.
//!
//! When the stack overflows, Ruby's signal handler jumps straight to the nearest `rescue`, and every Rust frame between
//! keeps its borrows and locks for ever. So a method that might get that far raises `SystemStackError` before it starts.
//!
//! Each thread and Fiber has a stack of its own, and Ruby does not say where one ends. It tells the present depth, and
//! whether 16 KB are left. Three tests follow from that, the cheapest first:
//!
//! 1. The call is near the last one that passed. This is a subtraction and a comparison.
//! 2. The depth would leave room even on the smallest stack that Ruby makes.
//! 3. Going down step by step, Ruby never says that the end is near. This touches the pages on the way, so doing it
//!    always would make every Fiber cost that much memory.

use std::hint::black_box;
use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{Error, Result, calls, ruby};

/// What a native method may use. It must leave a Fiber, which can have as little as 256 KB, room for Ruby too.
const HEADROOM: usize = 128 << 10;
/// How far from a call that passed the next one counts as near.
const NEAR: usize = 16 << 10;
/// Less than what is left when Ruby says no, so that no step overflows.
const STEP: usize = 8 << 10;

static SMALLEST_STACK: AtomicUsize = AtomicUsize::new(0);
/// The addresses that are near the last call that passed. Stacks grow towards lower addresses.
static SAFE_START: AtomicUsize = AtomicUsize::new(0);
static SAFE_LENGTH: AtomicUsize = AtomicUsize::new(0);

#[inline(always)]
fn position() -> usize {
    let local = MaybeUninit::<u8>::uninit();
    (&raw const local).addr()
}

#[inline(always)]
pub fn is_known_to_have_room() -> bool {
    position().wrapping_sub(SAFE_START.load(Relaxed)) < SAFE_LENGTH.load(Relaxed)
}

/// Sends the next call down the slow path, where other rare checks are made too. Any thread may call it.
pub fn doubt_room() {
    SAFE_LENGTH.store(0, Relaxed);
}

#[cold]
pub fn require_room() -> Result<()> {
    // SAFETY: it only reads the state of this thread.
    let depth = unsafe { rb_sys::ruby_stack_length(std::ptr::null_mut()) } as usize * size_of::<rb_sys::VALUE>();
    let wanted = NEAR + HEADROOM;
    if depth + wanted > SMALLEST_STACK.load(Relaxed) && !can_descend(wanted) {
        return Err(Error::new(ruby().exception_sys_stack_error(), "stack level too deep"));
    }
    SAFE_START.store(position().saturating_sub(NEAR), Relaxed);
    // Above the top of this stack may lie the end of another.
    SAFE_LENGTH.store(NEAR + depth.min(NEAR), Relaxed);
    Ok(())
}

#[inline(never)]
fn can_descend(bytes: usize) -> bool {
    let step = MaybeUninit::<[u8; STEP]>::uninit();
    // SAFETY: it only reads the state of this thread.
    let is_near_the_end = unsafe { rb_sys::ruby_stack_check() } != 0;
    let has_room = !is_near_the_end && (bytes <= STEP || can_descend(bytes - STEP));
    // Keeps the step on the stack until here.
    black_box(&step);
    has_room
}

pub fn init() -> Result<()> {
    SMALLEST_STACK.store(calls::smallest_machine_stack()?, Relaxed);
    Ok(())
}
