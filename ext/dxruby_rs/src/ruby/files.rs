//! Files are found, read and written by `DXRubyRS::Files`, the same way for every class.

use std::fmt::Display;

use magnus::value::ReprValue;
use magnus::{RString, Value};

use super::{Error, FromArg, Result, Text, helper, ruby};

/// A String, or anything with `to_path`.
#[derive(Clone, Copy)]
pub struct Path(RString);

impl FromArg for Path {
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        let path = if value.respond_to("to_path", false)? { value.funcall("to_path", ())? } else { value };
        RString::from_arg(path, name).map(Self)
    }
}

impl Path {
    pub fn name(self) -> Result<String> {
        Ok(Text::from_arg(self.0.as_value(), "path")?.with(str::to_owned))
    }

    /// `parse` must not call Ruby. Its error is reported with the file's name.
    pub fn load<T, E: Display>(self, parse: impl FnOnce(&[u8]) -> std::result::Result<T, E>) -> Result<T> {
        match with_bytes(helper("Files")?.funcall("read", (self.0,))?, parse) {
            Ok(parsed) => Ok(parsed),
            Err(cause) => Err(Error::dxruby(format_args!("cannot load {}: {cause}", self.name()?))),
        }
    }

    pub fn save(self, bytes: &[u8]) -> Result<()> {
        helper("Files")?.funcall::<_, _, Value>("write", (self.0, ruby().str_from_slice(bytes)))?;
        Ok(())
    }
}

/// `read` must not call Ruby, which could change or free the string.
pub fn with_bytes<R>(string: RString, read: impl FnOnce(&[u8]) -> R) -> R {
    // SAFETY: the slice does not outlive `read`, during which no Ruby code runs.
    read(unsafe { string.as_slice() })
}
