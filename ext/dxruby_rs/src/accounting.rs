//! Telling Ruby's GC of native memory, and the native half of `DXRubyRS::Memory`.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use magnus::value::ReprValue;
use magnus::{Module, Object, Ruby};
use memory::{Category, Place};

use crate::engine::graphics;
use crate::font::fonts;
use crate::ruby::{Call, Error, Result, calls, make, methods, protect, ruby};

static LIMIT: AtomicUsize = AtomicUsize::new(usize::MAX);
static TRACKING: AtomicBool = AtomicBool::new(false);
static HEAP_ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

/// The system's allocator, counted, so that a program can see that its steady frames allocate nothing.
struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call is passed on unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HEAP_ALLOCATIONS.fetch_add(1, Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        HEAP_ALLOCATIONS.fetch_add(1, Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        HEAP_ALLOCATIONS.fetch_add(1, Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Passes on a new resource, which holds `bytes` besides any picture. It may run Ruby code, so no borrow may be held.
pub fn admit<T: ReprValue>(resource: T, bytes: usize) -> Result<T> {
    if TRACKING.load(Relaxed) {
        calls::note_resource(resource.as_value())?;
    }
    add_pressure(bytes)?;
    settle().map(|()| resource)
}

/// Tells the GC what the pictures have gained, and keeps to the limit. No borrow may be held.
pub fn settle() -> Result<()> {
    static REPORTED: AtomicUsize = AtomicUsize::new(0);
    let bytes = graphics().pixel_bytes();
    // Freed bytes are not reported: Ruby has already reset its count in the collection that freed them.
    add_pressure(bytes.saturating_sub(REPORTED.swap(bytes, Relaxed)))?;
    make_room(0)
}

/// Raises unless `bytes` more would keep to the limit. No borrow may be held.
pub fn make_room(bytes: usize) -> Result<()> {
    let limit = LIMIT.load(Relaxed);
    if limit < usize::MAX && memory::total().saturating_add(bytes) > limit {
        calls::recover_memory(bytes)?;
    }
    Ok(())
}

fn add_pressure(bytes: usize) -> Result<()> {
    if bytes > 0 {
        ruby().gc_adjust_memory_usage(bytes as isize);
        // SAFETY: a matched pair. Only Ruby's own allocator checks whether a collection is due.
        protect(|| unsafe { rb_sys::ruby_xfree(rb_sys::ruby_xmalloc(1)) })?;
    }
    Ok(())
}

/// For each category, its name and the bytes, peak and count of each place.
fn figures(_: Call) -> Result<magnus::RArray> {
    graphics().release_dropped();
    let of = |category| {
        let usages = [Place::Cpu, Place::Gpu].map(|place| memory::usage(category, place));
        let [cpu, gpu] = usages.map(|usage| (usage.bytes, usage.peak, usage.count));
        (cpu, gpu)
    };
    make::array(Category::NAMED.map(|(name, category)| (name, of(category))))
}

fn trim(_: Call) -> Result<()> {
    fonts().trim();
    graphics().trim();
    memory::release_idle_arenas();
    Ok(())
}

/// Ruby has checked that it is an Integer and not negative.
fn byte_count(call: Call) -> Result<usize> {
    Ok(call.get::<f64>(0, "the number of bytes")? as usize)
}

fn reserve(call: Call, set_aside: fn(usize) -> Option<()>) -> Result<()> {
    let bytes = byte_count(call)?;
    set_aside(bytes).ok_or_else(|| Error::dxruby(format_args!("the system cannot set aside {bytes} bytes")))
}

pub fn init(ruby: &Ruby) -> Result<()> {
    methods!(ruby.define_module("DXRubyRS")?.define_module("Memory")?.singleton_class()?,
        "figures" 0..=0 => figures,
        "trim" 0..=0 => trim,
        "heap_allocations" 0..=0 => |_| Ok(HEAP_ALLOCATIONS.load(Relaxed)),
        "watch_limit" 1..=1 => |call| byte_count(call).map(|bytes| LIMIT.store(bytes, Relaxed)),
        "start_noting" 0..=0 => |_| Ok(TRACKING.swap(true, Relaxed)),
        "reserve_permanent" 1..=1 => |call| reserve(call, memory::reserve_permanent),
        "reserve_transient" 1..=1 => |call| reserve(call, memory::reserve_transient),
    )?;
    Ok(())
}
