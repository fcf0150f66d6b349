//! Reaching the Rust struct inside a Ruby object, for no longer than the object lives.

use std::ops::Deref;
use std::ptr::NonNull;

use magnus::{TypedData, Value};

use super::{Error, FromArg, Result, protect, raw, ruby};

/// A Ruby object, which dereferences to the `T` inside it.
///
/// The GC keeps whatever the machine stack refers to, but a compiler forgets the object as soon as only the struct is
/// needed. This guard reads the object once more when it is dropped, which keeps it there. So it belongs in a local or a
/// parameter: in a `Vec`, the GC would not see it.
pub struct Held<T> {
    object: Value,
    data: NonNull<T>,
}

impl<T> Held<T> {
    /// # Safety
    /// `data` is the struct that `object` owns.
    #[inline(always)]
    pub(super) unsafe fn new(object: Value, data: NonNull<T>) -> Self {
        Self { object, data }
    }

    #[inline(always)]
    pub fn value(&self) -> Value {
        self.object
    }

    /// Keeps the object until the process ends.
    pub fn permanent(self) -> Result<&'static T> {
        protect(|| ruby().gc_register_mark_object(self.object))?;
        // SAFETY: the object is never freed now.
        Ok(unsafe { self.data.as_ref() })
    }
}

impl<T> Clone for Held<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self { object: self.object, data: self.data }
    }
}

impl<T> Deref for Held<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the object lives as long as this guard, and nothing takes `&mut` to its struct.
        unsafe { self.data.as_ref() }
    }
}

impl<T> Drop for Held<T> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: it reads a field of `self`. Ruby's own `RB_GC_GUARD` does the same.
        unsafe { std::ptr::read_volatile(&self.object) };
    }
}

/// A Rust struct behind a Ruby class.
pub trait Receiver: TypedData {
    /// Such as "an Image".
    const DESCRIPTION: &str;

    #[inline(always)]
    fn of(value: Value, name: &str) -> Result<Held<Self>> {
        raw::data(value).ok_or_else(|| Error::wrong_type(name, Self::DESCRIPTION, value))
    }
}

impl<T: Receiver> FromArg for Held<T> {
    #[inline(always)]
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        T::of(value, name)
    }
}
