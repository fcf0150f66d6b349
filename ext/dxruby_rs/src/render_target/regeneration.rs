//! `regenerate_proc`: a script's own way to restore a picture after a device loss.

use magnus::value::{Lazy, ReprValue};
use magnus::{RClass, Value};

use super::RenderTarget;
use crate::ruby::raw::Array;
use crate::ruby::{Call, Error, Receiver, Result, calls, make, methods, ruby};

/// The targets that have been given a proc, held weakly.
static WATCHED: Lazy<Value> = Lazy::new(|_| calls::new_weak_set().ok().expect("WeakMap is built in"));

pub fn assign(target: Value, callable: Option<Value>) -> Result<()> {
    if callable.is_some() {
        calls::add_to_weak_set(ruby().get_inner(&WATCHED), target)?;
    }
    RenderTarget::of(target, "the target")?.regenerate_proc.set(callable.map(Into::into));
    Ok(())
}

/// Runs every proc even if one raises, and then passes the first error on.
pub fn regenerate_all() -> Result<()> {
    let targets = calls::weak_set_members(ruby().get_inner(&WATCHED))?;
    let mut outcome = Ok(());
    for target in Array::from(targets).iter() {
        match RenderTarget::of(target, "the target")?.regenerate() {
            Err(Error(error)) if error.is_kind_of(ruby().exception_standard_error()) => {
                outcome = outcome.and(Err(Error(error)))
            }
            result => result?,
        }
    }
    outcome
}

impl RenderTarget {
    /// The proc's draws restore the earlier picture, so those that were already waiting are set aside meanwhile.
    fn regenerate(&self) -> Result<()> {
        let Some(callable) = self.regenerate_proc.get() else { return Ok(()) };
        let aside = make::object(Self::default())?;
        self.pending.swap(&aside.pending);
        let called = calls::call(ruby().get_inner(callable));
        let outcome = called.and_then(|_| if self.pending.borrow().queue.is_empty() { Ok(()) } else { self.update() });
        self.pending.swap(&aside.pending);
        outcome
    }
}

fn regenerate_proc(call: Call) -> Result<Option<Value>> {
    let target = RenderTarget::called(call);
    target.source()?;
    Ok(target.regenerate_proc.get().map(|callable| ruby().get_inner(callable)))
}

fn set_regenerate_proc(call: Call) -> Result<Value> {
    let callable = call.args[0];
    if !callable.is_nil() && !calls::is_callable(callable)? {
        return Err(Error::wrong_type("regenerate_proc", "callable or nil", callable));
    }
    RenderTarget::called(call).source()?;
    assign(call.this, call.get(0, "regenerate_proc")?)?;
    Ok(callable)
}

pub fn init(class: RClass) -> Result<()> {
    Lazy::force(&WATCHED, &ruby());
    methods!(class,
        "regenerate_proc" 0..=0 => regenerate_proc,
        "regenerate_proc=" 1..=1 => set_regenerate_proc,
    )
}
