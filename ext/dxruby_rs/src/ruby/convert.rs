//! DXRuby's rules for arguments. Any conversion may run Ruby code, so none may happen under a borrow.

use graphics::Color;
use graphics::draw::Blend;
use magnus::error::ErrorType;
use magnus::rb_sys::AsRawValue;
use magnus::{RHash, RString, Value};

use super::raw::{self, Array};
use super::{Error, Key, Result, calls, protect, ruby};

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

/// An int of which the low eight bits count.
impl FromArg for u8 {
    #[inline(always)]
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        i32::from_arg(value, name).map(|integer| integer as Self)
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
    /// `read` must not call Ruby, which could change or move the string.
    #[inline]
    pub fn with<R>(&self, read: impl FnOnce(&str) -> R) -> R {
        // SAFETY: the slice does not outlive `read`, during which no Ruby code runs.
        read(&String::from_utf8_lossy(unsafe { self.0.as_slice() }))
    }
}

impl FromArg for String {
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        Ok(Text::from_arg(value, name)?.with(str::to_owned))
    }
}

/// A colour that remembers whether it was given with alpha.
#[derive(Clone, Copy)]
pub struct Channels {
    pub color: Color,
    pub has_alpha: bool,
}

impl FromArg for Channels {
    #[inline(always)]
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        let array = Array::new(value).filter(|array| array.len() >= 3).ok_or_else(|| not_a_color(value, name))?;
        let has_alpha = array.len() > 3;
        let (mut packed, mut index) = (0xff, 0);
        while index < 3 + usize::from(has_alpha) {
            packed = packed << 8 | u32::from(u8::from_arg(array.at(index), "each channel of a colour")?);
            index += 1;
        }
        Ok(Self { color: Color(packed), has_alpha })
    }
}

#[cold]
fn not_a_color(value: Value, name: &str) -> Error {
    const EXPECTED: &str = "[red, green, blue] or [alpha, red, green, blue]";
    match Array::new(value) {
        Some(array) => Error::new(
            ruby().exception_type_error(),
            format_args!("{name} must be {EXPECTED}, not an Array of {}", array.len()),
        ),
        None => Error::wrong_type(name, EXPECTED, value),
    }
}

impl FromArg for Color {
    #[inline(always)]
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        Channels::from_arg(value, name).map(|channels| channels.color)
    }
}

/// Anything unknown is the ordinary blend.
impl FromArg for Blend {
    #[inline(always)]
    fn from_arg(value: Value, _: &str) -> Result<Self> {
        Ok(match Key::of(value) {
            Some(Key::None) => Self::None,
            Some(Key::Add) => Self::Add,
            Some(Key::Add2) => Self::Add2,
            Some(Key::Sub) => Self::Sub,
            Some(Key::Sub2) => Self::Sub2,
            _ => Self::Alpha,
        })
    }
}
