//! State that the GVL guards, and waiting without it.

use std::cell::{OnceCell, RefCell, RefMut};
use std::ffi::c_void;
use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use magnus::rb_sys::{AsRawValue, protect};

use super::{Result, raw};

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
/// An interrupt that arrives meanwhile comes back as the error.
pub fn without_gvl<R>(wait: impl FnOnce() -> R) -> Result<R> {
    unsafe extern "C" fn run(job: *mut c_void) -> *mut c_void {
        // SAFETY: the pointer is to `job` below, which outlives this call.
        unsafe { (*job.cast::<&mut dyn FnMut()>())() };
        std::ptr::null_mut()
    }
    let (mut wait, mut outcome) = (Some(wait), None);
    let mut job: &mut dyn FnMut() = &mut || outcome = wait.take().map(|wait| catch_unwind(AssertUnwindSafe(wait)));
    protect(|| {
        // SAFETY: `run` neither unwinds nor calls Ruby.
        unsafe { rb_sys::rb_thread_call_without_gvl(Some(run), (&raw mut job).cast(), None, std::ptr::null_mut()) };
        raw::nil().as_raw()
    })?;
    Ok(outcome.expect("Ruby runs the job unless it raises").unwrap_or_else(|panic| resume_unwind(panic)))
}
