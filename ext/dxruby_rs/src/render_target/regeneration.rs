//! `regenerate_proc`: a script's own way to restore a picture after a device loss.

use magnus::value::{Lazy, ReprValue};
use magnus::{RArray, RClass, Value};

use super::RenderTarget;
use crate::ruby::raw::Array;
use crate::ruby::{Call, Error, Receiver, Result, methods, ruby};

/// The targets that have been given a proc, held weakly.
static WATCHED: Lazy<Value> = Lazy::new(|ruby| ruby.eval("::ObjectSpace::WeakMap.new").expect("WeakMap is built in"));

pub fn assign(target: Value, callable: Option<Value>) -> Result<()> {
    if callable.is_some() {
        ruby().get_inner(&WATCHED).funcall::<_, _, Value>("[]=", (target, target))?;
    }
    RenderTarget::of(target, "the target")?.regenerate_proc.set(callable.map(Into::into));
    Ok(())
}

/// Runs every proc even if one raises, and then passes the first error on.
pub fn regenerate_all() -> Result<()> {
    let targets: RArray = ruby().get_inner(&WATCHED).funcall("keys", ())?;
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
        let aside = ruby().obj_wrap(Self::default());
        self.pending.swap(&aside.pending);
        let called = ruby().get_inner(callable).funcall::<_, _, Value>("call", ()).map_err(Error::from);
        let outcome = called.and_then(|_| if self.pending.borrow().queue.is_empty() { Ok(()) } else { self.update() });
        self.pending.swap(&aside.pending);
        // The object, not just its struct, must stay on the stack for the GC to mark what it holds.
        std::hint::black_box(aside);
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
    if !callable.is_nil() && !callable.respond_to("call", false)? {
        return Err(Error::wrong_type("regenerate_proc", "callable or nil", callable));
    }
    RenderTarget::called(call).source()?;
    assign(call.this, call.get(0, "regenerate_proc")?)?;
    Ok(callable)
}

pub fn init(class: RClass) {
    methods!(class,
        "regenerate_proc" 0..=0 => regenerate_proc,
        "regenerate_proc=" 1..=1 => set_regenerate_proc,
    );
}
