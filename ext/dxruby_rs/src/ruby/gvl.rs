//! State that the GVL guards, and waiting without it.

use std::cell::{OnceCell, RefCell, RefMut};
use std::ffi::c_void;
use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};

use magnus::gc;

use super::{Result, protect};

/// A `RefCell` for Ruby's threads. No borrow may be held across a call into Ruby or a wait:
/// either can run the GC, another thread or this very code again.
#[derive(Default)]
pub struct GvlCell<T>(RefCell<T>);

// SAFETY: methods run only on the main Ractor, holding its lock.
unsafe impl<T> Send for GvlCell<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for GvlCell<T> {}

impl<T> GvlCell<T> {
    pub const fn new(value: T) -> Self {
        Self(RefCell::new(value))
    }

    /// The contents for `mark`, borrowed or not: a panic there would end the process, and skipping would free live objects.
    pub fn for_marking<'a>(&'a self, _: &'a gc::Marker) -> &'a T {
        // SAFETY: only the GC has a `Marker`. Whoever has borrowed the cell is then stopped in a call into Ruby.
        unsafe { &*self.0.as_ptr() }
    }

    /// A number of bytes for `size`, which must not panic either. It is 0 while the cell is being changed.
    pub fn measure(&self, bytes: impl FnOnce(&T) -> usize) -> usize {
        self.0.try_borrow().map_or(0, |contents| bytes(&contents))
    }
}

impl<T> Deref for GvlCell<T> {
    type Target = RefCell<T>;

    #[inline(always)]
    fn deref(&self) -> &RefCell<T> {
        &self.0
    }
}

/// Process-wide state that is made on first use and never dropped, under the rules of `GvlCell`.
pub struct Global<T> {
    cell: OnceCell<GvlCell<T>>,
    make: fn() -> T,
}

// SAFETY: as for `GvlCell`.
unsafe impl<T> Sync for Global<T> {}

impl<T> Global<T> {
    pub const fn new(make: fn() -> T) -> Self {
        Self { cell: OnceCell::new(), make }
    }

    #[inline(always)]
    pub fn borrow_mut(&self) -> RefMut<'_, T> {
        self.cell.get_or_init(|| GvlCell::new((self.make)())).borrow_mut()
    }
}

/// Lets other Ruby threads run during `wait`, which must end soon by itself and must not touch Ruby.
/// An interrupt that arrives meanwhile comes back as the error, and the result is dropped.
pub fn without_gvl<R>(wait: impl FnOnce() -> R) -> Result<R> {
    let mut task = Task::new(wait);
    // SAFETY: `Task::run` neither unwinds nor calls Ruby, and `task` outlives the call.
    protect(|| unsafe {
        rb_sys::rb_thread_call_without_gvl(task.entry(), task.address(), None, std::ptr::null_mut())
    })?;
    Ok(task.finish())
}

/// Lets other Ruby threads run during `work`, which must not touch Ruby, and always gives its result.
///
/// Ruby sets the flag when this thread has an interrupt to handle, and `work` should then return early. Nothing is raised
/// here: the caller puts the result away, calls `handle_interrupts`, and goes on with the rest if that returns `Ok`.
/// If an interrupt is waiting already, `work` runs with the GVL, and with the flag set from the start.
///
/// The flag is not enough for Ctrl-C: while other threads exist, Ruby 3.1 does not set it for a signal. So `work` must also
/// return by itself every 20 ms or so.
pub fn without_gvl_interruptibly<R>(work: impl FnOnce(&AtomicBool) -> R) -> R {
    /// `RB_NOGVL_INTR_FAIL`: Ruby handles no interrupt before or after.
    const LEAVE_INTERRUPTS: i32 = 1;
    /// `RB_NOGVL_UBF_ASYNC_SAFE`: a signal handler may call `unblock`, which spares Ruby starting a thread to do so.
    const UNBLOCK_IS_SIGNAL_SAFE: i32 = 2;

    unsafe extern "C" fn unblock(flag: *mut c_void) {
        // SAFETY: the pointer is to `interrupted`, and Ruby forgets it before `rb_nogvl` returns.
        unsafe { &*flag.cast::<AtomicBool>() }.store(true, Ordering::Relaxed);
    }

    let interrupted = AtomicBool::new(false);
    let mut task = Task::new(|| work(&interrupted));
    let flag = (&raw const interrupted).cast_mut().cast();
    // SAFETY: `Task::run` neither unwinds nor calls Ruby, `task` outlives the call, and with these options it cannot raise.
    unsafe {
        rb_sys::rb_nogvl(task.entry(), task.address(), Some(unblock), flag, LEAVE_INTERRUPTS | UNBLOCK_IS_SIGNAL_SAFE)
    };
    // This matters only if Ruby did not start the work.
    interrupted.store(true, Ordering::Relaxed);
    task.finish()
}

/// Lets Ruby run trap handlers, switch threads, and raise for Ctrl-C, `Timeout` or `Thread#kill`, which is the error.
/// No borrow may be held.
pub fn handle_interrupts() -> Result<()> {
    // SAFETY: its exception is caught.
    protect(|| unsafe { rb_sys::rb_thread_check_ints() })
}

/// A closure in the form that C can call, and what came of it.
struct Task<F, R> {
    work: Option<F>,
    outcome: Option<std::thread::Result<R>>,
}

impl<F: FnOnce() -> R, R> Task<F, R> {
    fn new(work: F) -> Self {
        Self { work: Some(work), outcome: None }
    }

    fn address(&mut self) -> *mut c_void {
        std::ptr::from_mut(self).cast()
    }

    fn entry(&self) -> Option<unsafe extern "C" fn(*mut c_void) -> *mut c_void> {
        Some(Self::run)
    }

    unsafe extern "C" fn run(address: *mut c_void) -> *mut c_void {
        // SAFETY: Ruby passes back what `address` gave.
        let task = unsafe { &mut *address.cast::<Self>() };
        task.outcome = task.work.take().map(|work| catch_unwind(AssertUnwindSafe(work)));
        std::ptr::null_mut()
    }

    /// Does the work now if Ruby has not.
    fn finish(self) -> R {
        match self.work {
            Some(work) => work(),
            None => self.outcome.expect("the work was done").unwrap_or_else(|panic| resume_unwind(panic)),
        }
    }
}
