//! Rust data that a Ruby object owns.
//!
//! Ruby never unwinds the stack of a Fiber that is dropped, so what a Rust frame there owns is lost for good. Whatever
//! must be held across a call into the program's code goes in a parcel instead, which the GC frees with the Fiber.

use std::any::Any;
use std::marker::PhantomData;
use std::ops::Deref;

use magnus::{DataTypeFunctions, Module, Ruby, TypedData, Value, gc};

use super::{Held, Result, make, raw};

pub trait Contents: Any + Send {
    /// Marks the Ruby values that it holds.
    fn mark(&self, _: &gc::Marker) {}
}

#[derive(TypedData)]
#[magnus(class = "DXRubyRS::Parcel", free_immediately, mark)]
struct Wrapping(Box<dyn Contents>);

impl DataTypeFunctions for Wrapping {
    fn mark(&self, marker: &gc::Marker) {
        self.0.mark(marker);
    }
}

/// Like `Held`, it belongs in a local or a parameter.
pub struct Parcel<T>(Held<Wrapping>, PhantomData<T>);

impl Wrapping {
    #[inline]
    fn contents<T: Contents>(&self) -> Option<&T> {
        <dyn Any>::downcast_ref(&*self.0)
    }
}

impl<T: Contents> Parcel<T> {
    pub fn new(contents: T) -> Result<Self> {
        Ok(Self(make::object(Wrapping(Box::new(contents)))?, PhantomData))
    }

    /// `None` unless `value` is a parcel of a `T`.
    #[inline]
    pub fn of(value: Value) -> Option<Self> {
        let wrapping = raw::data::<Wrapping>(value).filter(|wrapping| wrapping.contents::<T>().is_some())?;
        Some(Self(wrapping, PhantomData))
    }

    pub fn value(&self) -> Value {
        self.0.value()
    }

    /// Keeps it until the process ends.
    pub fn permanent(self) -> Result<&'static T> {
        Ok(self.0.permanent()?.contents().expect("it was checked"))
    }
}

impl<T: Contents> Deref for Parcel<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.0.contents().expect("it was checked")
    }
}

pub fn init(ruby: &Ruby) -> Result<()> {
    ruby.define_module("DXRubyRS")?.define_class("Parcel", ruby.class_object())?;
    Wrapping::class(ruby);
    Ok(())
}
