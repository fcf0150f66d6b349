//! A list of Ruby values for the length of one call, safe from the GC whatever Ruby code runs meanwhile.

use std::cell::RefMut;
use std::sync::OnceLock;

use magnus::{DataTypeFunctions, Module, Ruby, TypedData, Value, gc};

use super::{GvlCell, Result, make, raw};

#[derive(Default, TypedData)]
#[magnus(class = "DXRubyRS::Rooted", free_immediately, mark)]
pub struct Rooted(GvlCell<Vec<Value>>);

impl DataTypeFunctions for Rooted {
    fn mark(&self, marker: &gc::Marker) {
        self.0.for_marking(marker).iter().for_each(|&value| marker.mark(value));
    }
}

/// Lists that no call is using. One in use is held by its caller's stack, so a Fiber that is never resumed loses nothing.
static IDLE: OnceLock<&Rooted> = OnceLock::new();

impl Rooted {
    /// Lends `work` an empty list.
    #[inline]
    pub fn with<R>(work: impl FnOnce(&Self) -> Result<R>) -> Result<R> {
        let idle = IDLE.get().expect("set on loading");
        let kept = idle.values().pop().and_then(raw::data);
        let list = kept.map_or_else(|| make::object(Self::default()), Ok)?;
        let outcome = work(&list);
        list.values().clear();
        idle.values().push(list.value());
        outcome
    }

    #[inline(always)]
    pub fn values(&self) -> RefMut<'_, Vec<Value>> {
        self.0.borrow_mut()
    }
}

pub fn init(ruby: &Ruby) -> Result<()> {
    ruby.define_module("DXRubyRS")?.define_class("Rooted", ruby.class_object())?;
    let idle = make::object(Rooted::default())?.permanent()?;
    IDLE.get_or_init(|| idle);
    Ok(())
}
