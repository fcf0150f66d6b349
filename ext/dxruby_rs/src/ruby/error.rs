//! Ruby's exceptions as Rust errors.

use std::any::Any;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use magnus::rb_sys::AsRawValue;
use magnus::value::{Lazy, ReprValue};
use magnus::{ExceptionClass, Module, RModule, Ruby, Value};

use super::{raw, ruby};

pub type Result<T> = std::result::Result<T, Error>;

/// A Ruby exception or jump on its way out. The errors of the engine's crates become `DXRubyError`.
pub struct Error(pub magnus::Error);

static DXRUBY_ERROR: Lazy<ExceptionClass> = Lazy::new(|ruby| defined_class(ruby, "DXRuby", "DXRubyError"));
static INTERNAL_ERROR: Lazy<ExceptionClass> = Lazy::new(|ruby| defined_class(ruby, "DXRubyRS", "InternalError"));

fn defined_class(ruby: &Ruby, module: &str, name: &str) -> ExceptionClass {
    ruby.define_module(module).and_then(|module| module.const_get(name)).expect("`init` has just defined it")
}

/// Runs a function of Ruby's C API, and turns its exception or jump into the error.
/// Ruby leaves `call` by `longjmp`, so `call` must own nothing that has to be dropped.
#[inline]
pub fn protect<R>(call: impl FnOnce() -> R) -> Result<R> {
    let mut outcome = None;
    magnus::rb_sys::protect(|| {
        // A panic cannot unwind through Ruby's frames.
        outcome = Some(catch_unwind(AssertUnwindSafe(call)));
        raw::nil().as_raw()
    })?;
    Ok(outcome.expect("Ruby did not jump").unwrap_or_else(|panic| resume_unwind(panic)))
}

impl Error {
    #[cold]
    pub fn new(class: ExceptionClass, message: impl Display) -> Self {
        Self(magnus::Error::new(class, message.to_string()))
    }

    #[cold]
    pub fn dxruby(message: impl Display) -> Self {
        Self::new(ruby().get_inner(&DXRUBY_ERROR), message)
    }

    #[cold]
    pub fn argument(message: impl Display) -> Self {
        Self::new(ruby().exception_arg_error(), message)
    }

    /// Swaps a `TypeError` for `other`, and leaves any other exception or jump as it is.
    #[cold]
    pub fn instead_of_type_error(self, other: impl FnOnce() -> Self) -> Self {
        if self.0.is_kind_of(ruby().exception_type_error()) { other() } else { self }
    }

    #[cold]
    pub fn disposed(what: &str) -> Self {
        Self::dxruby(format_args!("the {what} is disposed, or was never initialized"))
    }

    /// It runs no Ruby code.
    #[cold]
    pub fn wrong_type(name: &str, expected: &str, got: Value) -> Self {
        // SAFETY: the name is copied before anything can free it.
        let class = protect(|| unsafe { got.classname().into_owned() });
        match class {
            Ok(class) => {
                let got = if got.is_nil() { "nil" } else { &class };
                Self::new(ruby().exception_type_error(), format_args!("{name} must be {expected}, not {got}"))
            }
            Err(error) => error,
        }
    }

    /// For a panic, which magnus would make `fatal`: no `rescue` catches that.
    #[cold]
    pub(super) fn internal(panic: Box<dyn Any + Send>) -> Self {
        let cause = panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
        let message = format!("internal error in dxruby_rs, please report it: {}", cause.unwrap_or("a panic"));
        Self::new(ruby().get_inner(&INTERNAL_ERROR), message)
    }
}

impl From<Error> for magnus::Error {
    fn from(Error(error): Error) -> Self {
        error
    }
}

impl From<magnus::Error> for Error {
    fn from(error: magnus::Error) -> Self {
        Self(error)
    }
}

macro_rules! raised_as_dxruby_error {
    ($($source:ty),*) => {
        $(impl From<$source> for Error {
            #[cold]
            fn from(error: $source) -> Self {
                Self::dxruby(error)
            }
        })*
    };
}

raised_as_dxruby_error!(audio::Error, graphics::Error, platform::Error);

pub fn init(ruby: &Ruby, dxruby: RModule) -> Result<()> {
    dxruby.define_error("DXRubyError", ruby.exception_runtime_error())?;
    // It is no RuntimeError, so that nothing that expects one of DXRuby's errors takes a bug for it.
    ruby.define_module("DXRubyRS")?.define_error("InternalError", ruby.exception_standard_error())?;
    Lazy::force(&DXRUBY_ERROR, ruby);
    Lazy::force(&INTERNAL_ERROR, ruby);
    Ok(())
}
