//! A list of Ruby values for the length of one call, safe from the GC whatever Ruby code runs meanwhile.

use std::cell::RefMut;
use std::sync::OnceLock;

use magnus::{DataTypeFunctions, Module, Ruby, TypedData, Value, gc};

use super::{GvlCell, Result, make, raw};

#[derive(Default, TypedData)]
#[magnus(class = "DXRubyRS::Rooted", free_immediately, mark)]
pub struct Rooted {
    values: GvlCell<Vec<Value>>,
    /// The arena of a `Scratch`.
    pub(super) loan: GvlCell<Option<Box<memory::Loan>>>,
}

impl DataTypeFunctions for Rooted {
    fn mark(&self, marker: &gc::Marker) {
        self.values.for_marking(marker).iter().for_each(|&value| marker.mark(value));
    }
}

/// What is kept for later calls. More is given back, so that one huge call or a crowd of Fibers leaves little behind.
const MOST_IDLE_LISTS: usize = 16;
const MOST_IDLE_VALUES: usize = 1 << 18;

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
        list.values().shrink_to(MOST_IDLE_VALUES);
        if idle.values().len() < MOST_IDLE_LISTS {
            idle.values().push(list.value());
        }
        outcome
    }

    #[inline(always)]
    pub fn push(&self, value: Value) -> Result<()> {
        let mut values = self.values();
        values.try_reserve(1).map_err(|_| graphics::Error::NoRoom("this check"))?;
        values.push(value);
        Ok(())
    }

    #[inline(always)]
    pub fn values(&self) -> RefMut<'_, Vec<Value>> {
        self.values.borrow_mut()
    }
}

pub fn init(ruby: &Ruby) -> Result<()> {
    ruby.define_module("DXRubyRS")?.define_class("Rooted", ruby.class_object())?;
    let idle = make::object(Rooted::default())?.permanent()?;
    IDLE.get_or_init(|| idle);
    Ok(())
}
