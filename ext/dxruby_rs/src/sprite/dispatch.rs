//! Calling `update`, `draw` and `vanished?` on many objects, without Ruby's dispatch where it would
//! only lead back here.
//!
//! Ruby has no cheap way to ask whether a method is still ours. So the first object of a class gets
//! a real call, with an argument list at an address that nothing else has. If our method sees that
//! address it was reached directly, not through an override's `super`, and the rest of that class
//! can skip the call until any Ruby code has run, which might define a method.

use std::sync::atomic::{AtomicU8, Ordering};

use magnus::rb_sys::{AsRawValue, FromRawValue, protect};
use magnus::value::LazyId;
use magnus::{IntoValue, Value};
use rb_sys::VALUE;

use super::Sprite;
use crate::ruby::{Call, Result, raw, ruby};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Native {
    Vanished = 1,
    Update,
    Draw,
}

static PROBE: VALUE = 0;
/// The `Native` that last saw `PROBE`, or 0.
static REACHED: AtomicU8 = AtomicU8::new(0);

impl Native {
    /// The method as Ruby calls it.
    #[inline(always)]
    pub fn answer(self, call: Call) -> Result<Value> {
        let answer = self.run(call.this, call.receiver()?);
        if call.args.as_ptr().cast() == &raw const PROBE {
            REACHED.store(self as u8, Ordering::Relaxed);
        }
        answer
    }

    #[inline(always)]
    fn run(self, object: Value, sprite: &Sprite) -> Result<Value> {
        match self {
            Self::Vanished => Ok(sprite.vanished.get().into_value_with(&ruby())),
            Self::Update => Ok(object),
            Self::Draw => sprite.draw().map(|()| object),
        }
    }

    fn id(self) -> rb_sys::ID {
        static IDS: [LazyId; 3] = [LazyId::new("vanished?"), LazyId::new("update"), LazyId::new("draw")];
        magnus::rb_sys::AsRawId::as_raw(LazyId::get_inner_with(&IDS[self as usize - 1], &ruby()))
    }
}

/// `respond_to?`, which is asked only if the class has no such public method. It may raise.
fn responds(object: Value, method: rb_sys::ID) -> bool {
    const PUBLIC_ONLY: i32 = 3;
    // SAFETY: the object is live, and so is its class.
    unsafe {
        (raw::data::<Sprite>(object).is_some()
            && rb_sys::rb_method_boundp(raw::class_of_object(object), method, PUBLIC_ONLY) == 1)
            || rb_sys::rb_respond_to(object.as_raw(), method) != 0
    }
}

/// Lasts for one pass over a list.
#[derive(Default)]
pub struct Dispatcher {
    /// For each `Native`, classes that were seen to have it.
    direct: [[VALUE; 8]; 3],
    next: usize,
}

impl Dispatcher {
    #[inline(always)]
    pub fn has_vanished(&mut self, object: Value) -> Result<bool> {
        self.call(object, Native::Vanished).map(raw::is_truthy)
    }

    /// Nil if `object` has no such public method.
    #[inline(always)]
    pub fn call(&mut self, object: Value, method: Native) -> Result<Value> {
        match raw::data::<Sprite>(object)
            .filter(|_| self.direct[method as usize - 1].contains(&raw::class_of_object(object)))
        {
            Some(sprite) => method.run(object, sprite),
            None => self.call_through_ruby(object, method),
        }
    }

    fn call_through_ruby(&mut self, object: Value, method: Native) -> Result<Value> {
        REACHED.store(0, Ordering::Relaxed);
        // SAFETY: ordinary calls on a live object, with their exceptions caught. No argument is read from `PROBE`.
        let answer = unsafe {
            Value::from_raw(protect(|| match responds(object, method.id()) {
                false => raw::nil().as_raw(),
                true => rb_sys::rb_funcallv(object.as_raw(), method.id(), 0, &raw const PROBE),
            })?)
        };
        if REACHED.swap(0, Ordering::Relaxed) == method as u8 {
            self.next += 1;
            self.direct[method as usize - 1][self.next % 8] = raw::class_of_object(object);
        } else {
            self.direct = Default::default();
        }
        Ok(answer)
    }
}
