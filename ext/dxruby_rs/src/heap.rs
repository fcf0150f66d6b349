//! The system's allocator, counted and with a reserve.
//!
//! The count lets a program see that its steady frames allocate nothing.
//!
//! Large allocations are asked for in ways that can fail. A small one, such as a Sprite's, cannot fail without ending the
//! process. So when the system refuses one, the reserve is freed to make room for it, and the next method raises.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::null_mut;
use std::sync::atomic::Ordering::{AcqRel, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize};

use crate::ruby::{Result, stack};

/// Its pages are never touched.
const RESERVE_LAYOUT: Layout = Layout::new::<[u8; 4 << 20]>();
const LARGEST_RESCUED_BYTES: usize = 1 << 20;

static RESERVE: AtomicPtr<u8> = AtomicPtr::new(null_mut());
static HAS_RUN_OUT: AtomicBool = AtomicBool::new(false);
static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

struct Heap;

#[global_allocator]
static HEAP: Heap = Heap;

#[inline(always)]
fn allocate(bytes: usize, attempt: impl Fn() -> *mut u8) -> *mut u8 {
    ALLOCATIONS.fetch_add(1, Relaxed);
    let block = attempt();
    if block.is_null() && bytes <= LARGEST_RESCUED_BYTES {
        free_reserve();
        return attempt();
    }
    block
}

#[cold]
fn free_reserve() {
    let reserve = RESERVE.swap(null_mut(), AcqRel);
    if !reserve.is_null() {
        // SAFETY: `keep_reserve` allocated it so, and the swap gave it to this thread alone.
        unsafe { System.dealloc(reserve, RESERVE_LAYOUT) };
    }
    HAS_RUN_OUT.store(true, Relaxed);
    stack::doubt_room();
}

// SAFETY: every call is passed on unchanged, and one that has failed may be made again.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        allocate(layout.size(), || unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        allocate(layout.size(), || unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller's promise.
        allocate(size, || unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(block, layout) }
    }
}

pub fn allocations() -> usize {
    ALLOCATIONS.load(Relaxed)
}

/// Takes the reserve again if it has been used, and raises if that cannot be done.
pub fn keep_reserve() -> Result<()> {
    if RESERVE.load(Relaxed).is_null() {
        HAS_RUN_OUT.store(false, Relaxed);
        // SAFETY: the layout is not empty.
        let reserve = unsafe { System.alloc(RESERVE_LAYOUT) };
        if reserve.is_null() {
            return Err(graphics::Error::NoRoom("anything more").into());
        }
        RESERVE.store(reserve, Release);
    }
    Ok(())
}

/// Raises once after memory has run out, so that the calls that free some still work.
#[cold]
pub fn check() -> Result<()> {
    if HAS_RUN_OUT.load(Relaxed) { keep_reserve() } else { Ok(()) }
}
