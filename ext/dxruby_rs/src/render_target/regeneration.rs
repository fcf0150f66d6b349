//! `regenerate_proc`: a program's own way to restore a picture after a device loss.
//!
//! Every other target keeps its picture through a loss. One with a proc comes back as its `bgcolor`,
//! and the proc repaints it. All such targets are first marked as lost, and a lost one is repainted as
//! soon as anything draws it, so each proc runs after those of the targets that it draws.
//!
//! A proc's error belongs to its own target: it is raised when that is next used.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use graphics::canvas::Canvas;
use magnus::error::ErrorType;
use magnus::value::{Lazy, ReprValue};
use magnus::{Exception, RClass, Value, gc};

use super::RenderTarget;
use super::blocks::{self, Kind};
use crate::engine;
use crate::ruby::raw::Array;
use crate::ruby::{Contents, Error, GvlCell, Held, Parcel, Receiver, Result, calls, methods, ruby};

/// The targets that have been given a proc, held weakly.
static WATCHED: Lazy<Value> = Lazy::new(|_| calls::new_weak_set().ok().expect("WeakMap is built in"));
/// False until the first proc, so that a program with none pays nothing.
static IS_IN_USE: AtomicBool = AtomicBool::new(false);
static LOSSES_HANDLED: AtomicU64 = AtomicU64::new(0);

#[derive(Default)]
pub struct Regeneration {
    callable: Option<Value>,
    is_lost: bool,
    failure: Option<Exception>,
}

/// The draws that were waiting when a proc began. They belong on top of what it paints.
#[derive(Default)]
struct SetAside(GvlCell<Option<Canvas<Value>>>);

impl Contents for SetAside {
    fn mark(&self, marker: &gc::Marker) {
        self.0.for_marking(marker).iter().flat_map(Canvas::host_values).for_each(|value| marker.mark(value));
    }
}

impl Regeneration {
    /// Every Ruby value that it holds.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        let failure = self.failure.map(ReprValue::as_value);
        self.callable.into_iter().chain(failure)
    }
}

pub fn assign(target: &Held<RenderTarget>, callable: Option<Value>) -> Result<()> {
    if callable.is_some() {
        // A loss from before this proc is not its concern.
        IS_IN_USE.store(true, Relaxed);
        repaint_after_loss()?;
        calls::add_to_weak_set(ruby().get_inner(&WATCHED), target.value())?;
    }
    target.regeneration.borrow_mut().callable = callable;
    Ok(())
}

/// Runs the procs, if the device has been lost since they last ran.
pub fn repaint_after_loss() -> Result<()> {
    if !IS_IN_USE.load(Relaxed) {
        return Ok(());
    }
    let losses = engine::losses_so_far()?;
    if LOSSES_HANDLED.load(Relaxed) == losses {
        return Ok(());
    }
    let members = Array::from(calls::weak_set_members(ruby().get_inner(&WATCHED))?);
    let targets = || members.iter().map(|member| RenderTarget::of(member, "the target"));
    if LOSSES_HANDLED.fetch_max(losses, Relaxed) < losses {
        targets().try_for_each(|target| target.map(|target| target.mark_as_lost()))?;
    }
    targets().try_for_each(|target| target?.repaint_if_lost())
}

impl RenderTarget {
    pub(super) fn regenerate_proc(&self) -> Option<Value> {
        self.regeneration.borrow().callable
    }

    /// Comes before any use of its picture. It may run Ruby code.
    #[inline]
    pub(super) fn catch_up(&self) -> Result<()> {
        if !IS_IN_USE.load(Relaxed) {
            return Ok(());
        }
        repaint_after_loss()?;
        self.repaint_if_lost()?;
        // Inside another target's proc, the error would end that one too.
        let failure = self.regeneration.borrow_mut().failure.take_if(|_| !blocks::is_repainting());
        failure.map_or(Ok(()), |exception| Err(Error(exception.into())))
    }

    fn mark_as_lost(&self) {
        if let (Some(_), Ok(mut target)) = (self.regenerate_proc(), self.target()) {
            target.clear();
            self.regeneration.borrow_mut().is_lost = true;
        }
    }

    /// It may run Ruby code. It fails only with what is no `StandardError`, such as Ctrl-C.
    pub fn repaint_if_lost(&self) -> Result<()> {
        let is_lost = std::mem::take(&mut self.regeneration.borrow_mut().is_lost);
        let Some(callable) = self.regenerate_proc().filter(|_| is_lost) else { return Ok(()) };
        let aside = Parcel::new(SetAside::default())?;
        aside.0.replace(Some(self.canvas()?.set_aside()));
        let repaint = || calls::call(callable).and_then(|()| self.update_if_needed());
        let outcome = blocks::inside(self, Kind::Repaint, repaint);
        // The proc may have disposed it.
        if let (Some(waiting), Ok(mut canvas)) = (aside.0.take(), self.canvas()) {
            canvas.restore(waiting);
        }
        outcome.or_else(|error| self.keep_failure(error))
    }

    fn keep_failure(&self, Error(error): Error) -> Result<()> {
        if !error.is_kind_of(ruby().exception_standard_error()) {
            return Err(Error(error));
        }
        let exception = match error.error_type() {
            ErrorType::Exception(exception) => *exception,
            ErrorType::Error(class, message) => calls::new_exception(*class, message)?,
            ErrorType::Jump(_) => return Err(Error(error)),
        };
        self.regeneration.borrow_mut().failure = Some(exception);
        Ok(())
    }
}

fn set_regenerate_proc(this: Held<RenderTarget>, callable: Option<Value>) -> Result<()> {
    if let Some(callable) = callable
        && !calls::is_callable(callable)?
    {
        return Err(Error::wrong_type("regenerate_proc", "callable or nil", callable));
    }
    this.identity()?;
    assign(&this, callable)
}

pub fn init(class: RClass) -> Result<()> {
    Lazy::force(&WATCHED, &ruby());
    methods!(class,
        "regenerate_proc"() => |this: Held<RenderTarget>| this.identity().map(|_| this.regenerate_proc()),
        "regenerate_proc="(callable) => set_regenerate_proc,
    )
}
