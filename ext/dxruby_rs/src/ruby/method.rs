//! Defining methods that take Ruby's raw argument list, which costs a fraction of magnus's typed ones.

use std::any::Any;
use std::ffi::{CString, c_int};
use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};

use magnus::rb_sys::{AsRawValue, FromRawValue, resume_error};
use magnus::value::ReprValue;
use magnus::{IntoValue, TypedData, Value};
use rb_sys::VALUE;

use super::{Error, FromArg, Result, raw, ruby};

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub this: Value,
    pub args: &'a [Value],
}

impl<'a> Call<'a> {
    /// A missing argument reads as nil.
    #[inline(always)]
    pub fn get<T: FromArg>(self, index: usize, name: &str) -> Result<T> {
        T::from_arg(self.args.get(index).copied().unwrap_or_else(raw::nil), name)
    }

    #[inline(always)]
    pub fn get_or<T: FromArg>(self, index: usize, name: &str, default: T) -> Result<T> {
        Ok(self.get::<Option<T>>(index, name)?.unwrap_or(default))
    }

    /// Two arguments in a row.
    #[inline(always)]
    pub fn pair<T: FromArg>(self, index: usize, names: [&str; 2]) -> Result<[T; 2]> {
        Ok([self.get(index, names[0])?, self.get(index + 1, names[1])?])
    }

    #[inline(always)]
    pub fn receiver<T: Receiver>(self) -> Result<&'a T> {
        T::of(self.this, "the receiver")
    }
}

/// A Rust struct behind a Ruby class.
pub trait Receiver: TypedData {
    /// Such as "an Image".
    const DESCRIPTION: &str;

    #[inline(always)]
    fn of<'a>(value: Value, name: &str) -> Result<&'a Self> {
        raw::data(value).ok_or_else(|| Error::wrong_type(name, Self::DESCRIPTION, value))
    }
}

pub type Entry = unsafe extern "C" fn(c_int, *const VALUE, VALUE) -> VALUE;

/// `methods!(class, "name" 1..=2 => function, ...)`, where each function takes a `Call`.
macro_rules! methods {
    (@named $owner:expr, $name:expr, $arity:expr, $function:expr) => {{
        unsafe extern "C" fn entry(count: std::ffi::c_int, args: *const rb_sys::VALUE, this: rb_sys::VALUE) -> rb_sys::VALUE {
            let function = $crate::ruby::enter($arity, $function);
            // SAFETY: Ruby calls this as a method of arity -1.
            unsafe { function.call(count, args, this) }
        }
        $crate::ruby::define($owner, $name, entry);
    }};
    ($owner:expr, $($name:literal $arity:expr => $function:expr),* $(,)?) => {{
        let owner = $owner;
        $($crate::ruby::methods!(@named owner, $name, $arity, $function);)*
    }};
}
pub(crate) use methods;

pub fn define(owner: impl ReprValue, name: &str, entry: Entry) {
    let name = CString::new(name).expect("a method name has no NUL");
    // SAFETY: Ruby takes every method as a function without parameters, and calls it as its arity says.
    unsafe {
        let entry = std::mem::transmute::<Entry, unsafe extern "C" fn() -> VALUE>(entry);
        rb_sys::rb_define_method(owner.as_raw(), name.as_ptr(), Some(entry), -1);
    }
}

pub struct Method<F>(RangeInclusive<usize>, F);

#[inline(always)]
pub fn enter<R, F: FnOnce(Call) -> Result<R>>(arity: RangeInclusive<usize>, function: F) -> Method<F> {
    Method(arity, function)
}

impl<F> Method<F> {
    /// Raises only after every Rust frame with something to drop is gone.
    ///
    /// # Safety
    /// The arguments are those of a Ruby call.
    #[inline(always)]
    pub unsafe fn call<R: IntoValue>(self, count: c_int, args: *const VALUE, this: VALUE) -> VALUE
    where
        F: FnOnce(Call) -> Result<R>,
    {
        let (Self(arity, function), count) = (self, count as usize);
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            if !arity.contains(&count) {
                return Err(wrong_count(count, *arity.start(), *arity.end()));
            }
            // SAFETY: `Value` is a transparent `VALUE`, and Ruby keeps these alive for the call.
            let call = unsafe {
                Call {
                    this: Value::from_raw(this),
                    args: if args.is_null() { &[] } else { std::slice::from_raw_parts(args.cast(), count) },
                }
            };
            function(call)
        }));
        match outcome.unwrap_or_else(|panic| Err(internal_error(panic))) {
            Ok(value) => value.into_value_with(&ruby()).as_raw(),
            // SAFETY: nothing in this frame is left to drop.
            Err(Error(error)) => unsafe { resume_error(error) },
        }
    }
}

#[cold]
fn wrong_count(given: usize, least: usize, most: usize) -> Error {
    let expected = if least == most { least.to_string() } else { format!("{least}..{most}") };
    Error::new(
        ruby().exception_arg_error(),
        format_args!("wrong number of arguments (given {given}, expected {expected})"),
    )
}

/// magnus would make a panic `fatal`, which no `rescue` catches.
#[cold]
fn internal_error(panic: Box<dyn Any + Send>) -> Error {
    let cause = panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
    Error::dxruby(format_args!("internal error in dxruby_rs, please report it: {}", cause.unwrap_or("a panic")))
}
