use std::fmt::Display;

use magnus::value::{Lazy, ReprValue};
use magnus::{ExceptionClass, Module, Value};

use super::ruby;

pub type Result<T> = std::result::Result<T, Error>;

/// A Ruby exception or jump on its way out. The errors of the engine's crates become `DXRubyError`.
pub struct Error(pub magnus::Error);

static DXRUBY_ERROR: Lazy<ExceptionClass> = Lazy::new(|ruby| {
    ruby.define_module("DXRuby").and_then(|dxruby| dxruby.const_get("DXRubyError")).expect("defined on loading")
});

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
    pub fn disposed(what: &str) -> Self {
        Self::dxruby(format_args!("the {what} is disposed, or was never initialized"))
    }

    #[cold]
    pub fn wrong_type(name: &str, expected: &str, got: Value) -> Self {
        let got = if got.is_nil() { "nil".into() } else { got.class().inspect() };
        Self::new(ruby().exception_type_error(), format_args!("{name} must be {expected}, not {got}"))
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
