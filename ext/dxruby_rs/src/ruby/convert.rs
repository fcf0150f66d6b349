//! DXRuby's rules for arguments. Any conversion may run Ruby code, so none may happen under a borrow.

use magnus::error::ErrorType;
use magnus::rb_sys::AsRawValue;
use magnus::{RHash, RString, Symbol, Value};

use super::raw::{self, Array};
use super::{Error, Result, calls, protect, ruby};

pub trait FromArg: Sized {
    /// `name` is what an error calls the argument.
    fn from_arg(value: Value, name: &str) -> Result<Self>;

    /// For an optional argument that was left out.
    #[inline(always)]
    fn omitted(name: &str) -> Result<Self> {
        Self::from_arg(raw::nil(), name)
    }
}

impl FromArg for Value {
    #[inline(always)]
    fn from_arg(value: Value, _: &str) -> Result<Self> {
        Ok(value)
    }
}

/// Nil stands for the default.
impl<T: FromArg> FromArg for Option<T> {
    #[inline(always)]
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        if raw::is_nil(value) { Ok(None) } else { T::from_arg(value, name).map(Some) }
    }
}

impl FromArg for bool {
    #[inline(always)]
    fn from_arg(value: Value, _: &str) -> Result<Self> {
        Ok(raw::is_truthy(value))
    }
}

/// Any Numeric, truncated.
impl FromArg for i32 {
    #[inline(always)]
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        if let Some(integer) = raw::immediate_int(value) {
            return Ok(integer);
        }
        // SAFETY: Ruby's own conversion of a live value, with its exception caught.
        through_ruby(value, name, || unsafe { rb_sys::rb_num2int(value.as_raw()) } as Self)
    }
}

/// What DXRuby takes as an int. It is checked as one, and keeps its fraction for a draw under a camera.
#[derive(Clone, Copy)]
pub struct Coordinate(pub f64);

impl FromArg for Coordinate {
    #[inline(always)]
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        match raw::immediate_number(value) {
            Some(number) if number.abs() < i32::MAX.into() => Ok(Self(number)),
            _ => Self::from_object(value, name),
        }
    }
}

impl Coordinate {
    #[cold]
    fn from_object(value: Value, name: &str) -> Result<Self> {
        let whole = i32::from_arg(value, name)?;
        let has_fraction = magnus::Float::from_value(value).is_some() || magnus::RRational::from_value(value).is_some();
        Ok(Self(if has_fraction { f64::from_arg(value, name)? } else { whole.into() }))
    }

    #[inline(always)]
    pub fn point(x: Self, y: Self) -> glam::DVec2 {
        glam::dvec2(x.0, y.0)
    }
}

/// An int of which the low eight bits count.
impl FromArg for u8 {
    #[inline(always)]
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        if let Some(level) = raw::level(value) {
            return Ok(level);
        }
        let whole = i32::from_arg(value, name)?;
        crate::advice::check_level(name, value, whole)?;
        Ok(whole as Self)
    }
}

impl FromArg for f64 {
    #[inline(always)]
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        match raw::immediate_number(value) {
            Some(number) => Ok(number),
            // SAFETY: Ruby's own conversion of a live value, with its exception caught.
            None => through_ruby(value, name, || unsafe { rb_sys::rb_num2dbl(value.as_raw()) }),
        }
    }
}

impl FromArg for f32 {
    #[inline(always)]
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        f64::from_arg(value, name).map(|number| number as Self)
    }
}

/// Keeps the class of Ruby's complaint about a number, and adds the argument's name.
#[cold]
fn through_ruby<T>(value: Value, name: &str, convert: impl FnOnce() -> T) -> Result<T> {
    let error = match protect(convert) {
        Ok(number) => return Ok(number),
        Err(Error(error)) => error,
    };
    Err(match error.error_type() {
        _ if error.is_kind_of(ruby().exception_type_error()) => Error::wrong_type(name, "a number", value),
        ErrorType::Exception(exception) if error.is_kind_of(ruby().exception_range_error()) => {
            Error::new(exception.exception_class(), format_args!("{name} is out of range: {exception}"))
        }
        _ => error.into(),
    })
}

impl FromArg for Array {
    #[inline(always)]
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        Self::new(value).ok_or_else(|| Error::wrong_type(name, "an Array", value))
    }
}

impl FromArg for RHash {
    #[inline]
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        Self::from_value(value).ok_or_else(|| Error::wrong_type(name, "a Hash", value))
    }
}

impl FromArg for RString {
    #[inline]
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        Self::from_value(value).ok_or_else(|| Error::wrong_type(name, "a String", value))
    }
}

/// A String in any encoding, as valid UTF-8.
pub struct Text(RString);

impl FromArg for Text {
    #[inline]
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        let string = RString::from_arg(value, name)?;
        // SAFETY: the slice is dropped at once.
        let ready = unsafe { string.test_as_str() }.is_some();
        Ok(Self(if ready { string } else { calls::to_utf8(string)? }))
    }
}

impl Text {
    pub fn value(&self) -> Value {
        magnus::value::ReprValue::as_value(self.0)
    }

    /// `read` must not call Ruby, which could change or move the string.
    #[inline]
    pub fn with<R>(&self, read: impl FnOnce(&str) -> R) -> R {
        // SAFETY: the slice does not outlive `read`, during which no Ruby code runs.
        let bytes = unsafe { self.0.as_slice() };
        // The strict check is several times faster.
        read(&str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Into::into))
    }
}

/// A Symbol or a String that picks one of a few things.
pub struct Choice(pub String);

impl FromArg for Choice {
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        match Symbol::from_value(value) {
            Some(symbol) => Ok(Self(symbol.name()?.into_owned())),
            None => String::from_arg(value, name).map(Self).map_err(|_| Error::wrong_type(name, "a Symbol", value)),
        }
    }
}

impl FromArg for String {
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        Text::from_arg(value, name)?.with(|text| {
            graphics::Error::unless_room("a copy of the String", text.len())?;
            Ok(text.to_owned())
        })
    }
}
