//! Which `transform` and `clip` blocks the running code is inside.
//!
//! A block covers exactly what runs inside it, so it belongs to a Fiber and not to a canvas. `Running` lists, outermost
//! first, the blocks of each thread's present Fiber and of the Fibers that are waiting for that one in `resume`.
//! When a Fiber yields, its blocks move to a parcel that only the Fiber refers to, and they come back when it is resumed.
//!
//! Ruby tells of switches through an event hook. The first block adds it, and it removes itself at the first switch
//! that finds no block open. A canvas asks for its scopes again whenever `version` has changed.

use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use graphics::canvas::{Canvas, Scope};
use magnus::rb_sys::{AsRawValue, FromRawValue};
use magnus::{Value, gc};
use rb_sys::{ID, VALUE};

use super::RenderTarget;
use crate::ruby::{Contents, GvlCell, Parcel, Result, calls, make, protect};

#[derive(Clone, Copy)]
pub enum Kind {
    Scope(Scope),
    /// A `regenerate_proc`, which draws on its target as if no scope were open.
    Repaint,
}

#[derive(Clone, Copy)]
struct Block {
    kind: Kind,
    /// Only compared. The block's own frame keeps the target alive.
    target: usize,
    thread: VALUE,
    fiber: VALUE,
}

struct Running {
    blocks: GvlCell<Vec<Block>>,
    /// The thread and the Fiber for which `blocks` was last put right.
    followed: Cell<[VALUE; 2]>,
    /// The thread for which `VERSION` holds.
    asking_thread: Cell<VALUE>,
    is_hooked: Cell<bool>,
    /// A Fiber's instance variable for its `Suspended`. With no `@`, no program sees it.
    variable: ID,
}

// SAFETY: as for `GvlCell`.
unsafe impl Sync for Running {}

impl Contents for Running {
    fn mark(&self, marker: &gc::Marker) {
        let owners = self.blocks.for_marking(marker).iter().flat_map(|block| [block.thread, block.fiber]);
        // SAFETY: each is false, or an object that has been marked ever since it was stored.
        owners.chain(self.followed.get()).for_each(|owner| marker.mark(unsafe { Value::from_raw(owner) }));
    }
}

/// The blocks of one Fiber that has yielded. Their `thread` and `fiber` are set again when they come back.
struct Suspended(GvlCell<Vec<Block>>);

impl Contents for Suspended {}

impl Drop for Suspended {
    fn drop(&mut self) {
        SUSPENDED_COUNT.fetch_sub(self.0.measure(Vec::len), Relaxed);
    }
}

static RUNNING: OnceLock<&Running> = OnceLock::new();
static IS_ANY_RUNNING: AtomicBool = AtomicBool::new(false);
static SUSPENDED_COUNT: AtomicUsize = AtomicUsize::new(0);
static VERSION: AtomicU64 = AtomicU64::new(NO_BLOCKS + 1);

/// The `version` while no block is running.
pub const NO_BLOCKS: u64 = 0;

fn running() -> &'static Running {
    RUNNING.get().expect("set on loading")
}

fn this_thread() -> VALUE {
    // SAFETY: it only reads the state of this thread.
    unsafe { rb_sys::rb_thread_current() }
}

/// On any thread.
#[inline(always)]
pub fn is_any_running() -> bool {
    IS_ANY_RUNNING.load(Relaxed)
}

/// Changes whenever `apply` might give something else. It runs no Ruby code.
#[inline(always)]
pub fn version() -> u64 {
    if !is_any_running() {
        return NO_BLOCKS;
    }
    let thread = this_thread();
    if running().asking_thread.replace(thread) != thread {
        note_change();
    }
    VERSION.load(Relaxed)
}

fn note_change() {
    VERSION.store(VERSION.load(Relaxed) + 1, Relaxed);
    IS_ANY_RUNNING.store(!running().blocks.borrow().is_empty(), Relaxed);
}

/// Gives the canvas of `target` the scopes that the running code is inside.
#[inline(never)]
pub fn apply(target: &RenderTarget, canvas: &mut Canvas<Value>) {
    let thread = this_thread();
    let target = std::ptr::from_ref(target).addr();
    canvas.leave_all();
    for block in running().blocks.borrow().iter().filter(|block| block.thread == thread && block.target == target) {
        match block.kind {
            Kind::Scope(scope) => canvas.enter(scope),
            Kind::Repaint => canvas.leave_all(),
        }
    }
}

/// Whether the running code is inside any target's `regenerate_proc`.
pub fn is_repainting() -> bool {
    let thread = this_thread();
    running().blocks.borrow().iter().any(|block| block.thread == thread && matches!(block.kind, Kind::Repaint))
}

/// Runs `body`, which may run any Ruby code, as a block of `kind`.
pub fn inside<R>(target: &RenderTarget, kind: Kind, body: impl FnOnce() -> Result<R>) -> Result<R> {
    let running = running();
    if !running.is_hooked.get() {
        // SAFETY: the function has the form of a hook, and an exception is caught.
        protect(|| unsafe { rb_sys::rb_add_event_hook(Some(on_switch), rb_sys::RUBY_EVENT_FIBER_SWITCH, 0) })?;
        running.is_hooked.set(true);
    }
    let [thread, fiber] = catch_up()?;
    running.blocks.borrow_mut().push(Block { kind, target: std::ptr::from_ref(target).addr(), thread, fiber });
    note_change();
    let outcome = body();
    let caught_up = catch_up();
    let mut blocks = running.blocks.borrow_mut();
    if let Some(own) = blocks.iter().rposition(|block| block.fiber == fiber) {
        blocks.remove(own);
    }
    drop(blocks);
    note_change();
    caught_up.and(outcome)
}

/// Makes up for a switch that the hook missed, as it does when an interrupt is raised just then.
/// Gives the present thread and Fiber. It may run Ruby code.
#[inline]
pub fn catch_up() -> Result<[VALUE; 2]> {
    let followed = running().followed.get();
    // SAFETY: it could raise only in making a thread's first Fiber object, and a followed thread has one.
    if followed[0] == this_thread() && followed[1] == unsafe { rb_sys::rb_fiber_current() } {
        return Ok(followed);
    }
    follow_switch()
}

unsafe extern "C" fn on_switch(_: rb_sys::rb_event_flag_t, _: VALUE, _: VALUE, _: ID, _: VALUE) {
    if !is_any_running() && SUSPENDED_COUNT.load(Relaxed) == 0 {
        running().is_hooked.set(false);
        running().followed.take();
        // SAFETY: a hook may remove itself.
        unsafe { rb_sys::rb_remove_event_hook(Some(on_switch)) };
    } else if let Err(error) = follow_switch() {
        // SAFETY: nothing in this frame is left to drop, and a hook may raise.
        unsafe { magnus::rb_sys::resume_error(error.into()) }
    }
}

#[inline(never)]
fn follow_switch() -> Result<[VALUE; 2]> {
    let thread = this_thread();
    // SAFETY: its exception is caught.
    let present = protect(|| unsafe { rb_sys::rb_fiber_current() })?;
    let innermost = || running().blocks.borrow().iter().rfind(|block| block.thread == thread).map(|block| block.fiber);
    while let Some(fiber) = innermost().filter(|&fiber| fiber != present) {
        // SAFETY: `Running` marks it.
        if calls::is_resuming_another(unsafe { Value::from_raw(fiber) })? {
            break;
        }
        suspend(fiber)?;
    }
    if let Some(suspended) = suspended_in(present).filter(|suspended| !suspended.0.borrow().is_empty()) {
        let mut blocks = suspended.0.borrow_mut();
        SUSPENDED_COUNT.fetch_sub(blocks.len(), Relaxed);
        running().blocks.borrow_mut().extend(blocks.drain(..).map(|block| Block { thread, fiber: present, ..block }));
        note_change();
    }
    running().followed.set([thread, present]);
    Ok([thread, present])
}

fn suspended_in(fiber: VALUE) -> Option<Parcel<Suspended>> {
    // SAFETY: reading a variable of a live object cannot raise.
    Parcel::of(unsafe { Value::from_raw(rb_sys::rb_attr_get(fiber, running().variable)) })
}

fn suspend(fiber: VALUE) -> Result<()> {
    let suspended = suspended_in(fiber).map_or_else(|| Parcel::new(Suspended(GvlCell::default())), Ok)?;
    let mut blocks = suspended.0.borrow_mut();
    let before = blocks.len();
    blocks.extend(running().blocks.borrow_mut().extract_if(.., |block| block.fiber == fiber));
    SUSPENDED_COUNT.fetch_add(blocks.len() - before, Relaxed);
    drop(blocks);
    note_change();
    // SAFETY: both are live objects, and an exception is caught.
    protect(|| unsafe { rb_sys::rb_ivar_set(fiber, running().variable, suspended.value().as_raw()) }).map(drop)
}

pub fn init() -> Result<()> {
    let running = Running {
        blocks: GvlCell::default(),
        followed: Cell::default(),
        asking_thread: Cell::default(),
        is_hooked: Cell::default(),
        variable: make::id("dxruby_suspended_blocks")?,
    };
    let running = Parcel::new(running)?.permanent()?;
    RUNNING.get_or_init(|| running);
    Ok(())
}
