//! Telling Ruby's GC of native memory, and the native half of `DXRubyRS::Memory`.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use magnus::value::ReprValue;
use magnus::{Module, Object, Ruby};
use memory::{Category, Place};

use crate::ruby::{Error, Result, calls, functions, make, protect, ruby};
use crate::typesetting::fonts;
use crate::{engine, heap};

static TRACKING: AtomicBool = AtomicBool::new(false);

/// Passes on a new resource, which holds `bytes` besides any picture. It may run Ruby code, so no borrow may be held.
pub fn count_new<T: ReprValue>(resource: T, bytes: usize) -> Result<T> {
    if TRACKING.load(Relaxed) {
        calls::note_resource(resource.as_value())?;
    }
    add_pressure(bytes)?;
    report_and_keep_to_limit().map(|()| resource)
}

/// Tells the GC what pictures, waiting draws and arenas have gained. No borrow may be held.
pub fn report_growth() -> Result<()> {
    static REPORTED: AtomicUsize = AtomicUsize::new(0);
    let bytes_of = |category| memory::usage(category, Place::Cpu).bytes + memory::usage(category, Place::Gpu).bytes;
    memory::take_list_growth();
    let categories = [Category::Images, Category::Targets, Category::Journal, Category::Geometry, Category::Transient];
    let bytes = categories.map(bytes_of).iter().sum();
    // Freed bytes are not reported: Ruby has already reset its count in the collection that freed them.
    let reported = REPORTED.swap(bytes, Relaxed);
    add_pressure(usize::saturating_sub(bytes, reported))
}

/// No borrow may be held.
pub fn report_and_keep_to_limit() -> Result<()> {
    engine::release_dropped();
    report_growth()?;
    heap::keep_reserve()?;
    make_room(0)
}

/// Raises unless `bytes` more would keep to the limit. No borrow may be held.
pub fn make_room(bytes: usize) -> Result<()> {
    if memory::limit().is_some_and(|limit| memory::total().saturating_add(bytes) > limit) {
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
fn figures() -> Result<magnus::RArray> {
    engine::release_dropped();
    let of = |category| {
        let usages = [Place::Cpu, Place::Gpu].map(|place| memory::usage(category, place));
        let [cpu, gpu] = usages.map(|usage| (usage.bytes, usage.peak, usage.count));
        (cpu, gpu)
    };
    make::array(Category::NAMED.map(|(name, category)| (name, of(category))))
}

fn trim() -> Result<()> {
    fonts().trim();
    engine::trim()?;
    memory::release_idle_arenas();
    Ok(())
}

fn watch_limit(bytes: f64) -> Result<()> {
    memory::set_limit(bytes as usize);
    Ok(())
}

/// Ruby has checked that `bytes` is an Integer and not negative.
fn reserve(bytes: f64, set_aside: fn(usize) -> Option<()>) -> Result<()> {
    let bytes = bytes as usize;
    set_aside(bytes).ok_or_else(|| Error::dxruby(format_args!("the system cannot set aside {bytes} bytes")))
}

pub fn init(ruby: &Ruby) -> Result<()> {
    heap::keep_reserve()?;
    functions!(ruby.define_module("DXRubyRS")?.define_module("Memory")?.singleton_class()?,
        "figures"() => figures,
        "trim"() => trim,
        "heap_allocations"() => || Ok(heap::allocations()),
        "watch_limit"(bytes) => watch_limit,
        "start_noting"() => || Ok(TRACKING.swap(true, Relaxed)),
        "reserve_permanent"(bytes) => |bytes| reserve(bytes, memory::reserve_permanent),
        "reserve_transient"(bytes) => |bytes| reserve(bytes, memory::reserve_transient),
    )
}
