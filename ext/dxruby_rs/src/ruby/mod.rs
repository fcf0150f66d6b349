//! The mechanisms that every class uses to talk to Ruby. "Rules of the binding" in `docs/architecture.md` says why.

pub mod background;
pub mod bytes;
pub mod calls;
mod colors;
mod convert;
mod error;
pub mod files;
mod gvl;
mod held;
pub mod make;
pub mod method;
pub mod nested;
mod options;
mod parcel;
pub mod raw;
mod rooted;
mod scratch;
pub mod stack;

pub use colors::{Channels, CssColor, FilterNumber, KnownBlend, Opacity, special_blend};
pub use convert::{Choice, Coordinate, FromArg, Text};
pub use error::{Error, Result, protect};
pub use gvl::{Global, GvlCell, handle_interrupts, without_gvl, without_gvl_interruptibly};
pub use held::{Held, Receiver};
pub(crate) use method::{functions, methods};
pub use options::{Key, Options};
pub use parcel::{Contents, Parcel};
pub use rooted::Rooted;
pub use scratch::Scratch;

use magnus::{RModule, Ruby};

/// Every entry into this crate comes from Ruby, on a thread that holds the GVL.
#[inline(always)]
pub fn ruby() -> Ruby {
    // SAFETY: see above; the closures given to `without_gvl` do not call this.
    unsafe { Ruby::get_unchecked() }
}

pub fn init(ruby: &Ruby, dxruby: RModule) -> Result<()> {
    error::init(ruby, dxruby)?;
    stack::init()?;
    parcel::init(ruby)?;
    rooted::init(ruby)?;
    options::init(ruby)?;
    files::init()
}
