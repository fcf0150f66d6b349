//! A list of Ruby values for the length of one call, safe from the GC whatever Ruby code runs meanwhile.

use std::cell::RefMut;

use magnus::rb_sys::{AsRawValue, FromRawValue};
use magnus::typed_data::Obj;
use magnus::value::{Lazy, ReprValue};
use magnus::{DataTypeFunctions, RArray, Ruby, TypedData, Value, gc};

use super::{GvlCell, Result, raw, ruby};

#[derive(Default, TypedData)]
#[magnus(class = "DXRubyRS::Rooted", free_immediately, mark)]
pub struct Rooted(GvlCell<Vec<Value>>);

impl DataTypeFunctions for Rooted {
    fn mark(&self, marker: &gc::Marker) {
        self.0.borrow().iter().for_each(|&value| marker.mark(value));
    }
}

/// Lists that no call is using. One in use is held by its caller's stack, so a Fiber that is never resumed loses nothing.
static IDLE: Lazy<RArray> = Lazy::new(Ruby::ary_new);

impl Rooted {
    /// Lends `work` an empty list.
    #[inline]
    pub fn with<R>(work: impl FnOnce(&Self) -> Result<R>) -> Result<R> {
        let idle = ruby().get_inner(&IDLE);
        // SAFETY: nothing else can reach this Array, so it is not frozen and these cannot raise.
        let kept = unsafe { Value::from_raw(rb_sys::rb_ary_pop(idle.as_raw())) };
        let object = if raw::is_nil(kept) { Self::allocate().as_value() } else { kept };
        let list: &Self = raw::data(object).expect("only lists are kept there");
        let outcome = work(list);
        list.values().clear();
        // SAFETY: as above.
        unsafe { rb_sys::rb_ary_push(idle.as_raw(), object.as_raw()) };
        outcome
    }

    #[inline(always)]
    pub fn values(&self) -> RefMut<'_, Vec<Value>> {
        self.0.borrow_mut()
    }

    #[cold]
    fn allocate() -> Obj<Self> {
        ruby().obj_wrap(Self::default())
    }
}
