//! The mechanisms that every class uses to talk to Ruby.

mod convert;
mod error;
pub mod files;
mod gvl;
mod method;
pub mod nested;
mod options;
pub mod raw;
mod rooted;

pub use convert::{Channels, FromArg, Text};
pub use error::{Error, Result};
pub use gvl::{Global, GvlCell, without_gvl};
pub(crate) use method::methods;
pub use method::{Call, Receiver, define, enter};
pub use options::{Key, Options};
pub use rooted::Rooted;

use magnus::{Module, RModule, Ruby};

/// Every entry into this crate comes from Ruby, on a thread that holds the GVL.
#[inline(always)]
pub fn ruby() -> Ruby {
    // SAFETY: see above; the closures given to `without_gvl` do not call this.
    unsafe { Ruby::get_unchecked() }
}

/// A module of the gem's own Ruby code.
pub fn helper(name: &str) -> Result<RModule> {
    Ok(ruby().define_module("DXRubyRS")?.const_get(name)?)
}

pub fn init(ruby: &Ruby, dxruby: RModule) -> std::result::Result<(), magnus::Error> {
    dxruby.define_error("DXRubyError", ruby.exception_runtime_error())?;
    ruby.define_module("DXRubyRS")?.define_class("Rooted", ruby.class_object())?;
    options::init(ruby);
    files::init().map_err(|Error(error)| error)
}
