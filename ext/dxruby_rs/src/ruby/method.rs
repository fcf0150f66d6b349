//! Defining Ruby methods as Rust functions with typed parameters.
//!
//! ```ignore
//! fn set_volume(sound: Held<Sound>, volume: i32, milliseconds: Option<i32>) -> Result<Value> { .. }
//!
//! methods!(class, "set_volume"(volume, [milliseconds]) => set_volume)?;
//! ```
//!
//! The list gives the Ruby signature: the required names, the optional ones in brackets, and `*rest` for a slice of any
//! others. From it come the arity and the names in error messages. Each argument is converted by its type's `FromArg`,
//! from left to right, before the function runs. `functions!` is the same for functions that take no receiver.
//!
//! A function returns a Ruby value, or plain data such as a number or a tuple; `make` builds the rest. A writer
//! (`"name="`) that returns `()` answers its argument.
//!
//! Every call passes through `enter`, which checks the stack, catches a panic, and raises only once no Rust frame has
//! anything left to drop. magnus's own typed methods cost over twice as much a call, and name no argument.

use std::ffi::c_int;
use std::mem::{needs_drop, transmute};
use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use magnus::rb_sys::{AsRawValue, FromRawValue, resume_error};
use magnus::value::ReprValue;
use magnus::{IntoValue, Value};
use rb_sys::VALUE;

use super::{Error, FromArg, Result, make, protect, raw, ruby, stack};

/// Defines methods on `owner`, and gives a `Result`. The module's comment shows how.
macro_rules! methods {
    ($owner:expr, $($name:literal ($($signature:tt)*) => $function:expr),* $(,)?) => {
        $crate::ruby::method::define_all($owner, &[$(
            ($name, $crate::ruby::method::definition!(($($signature)*) => $function, writer: $name, receiver: this))
        ),*])
    };
}

/// `methods!` for functions that take no receiver.
macro_rules! functions {
    ($owner:expr, $($name:literal ($($signature:tt)*) => $function:expr),* $(,)?) => {
        $crate::ruby::method::define_all($owner, &[$(
            ($name, $crate::ruby::method::definition!(($($signature)*) => $function, writer: $name))
        ),*])
    };
}

/// The `Definition` of one method. `writer` is its name, which is looked at for a final `=`.
macro_rules! definition {
    (
        ($($required:ident),* $(,)? $([$($optional:ident),+])? $(*$rest:ident)?) => $function:expr,
        writer: $name:expr $(, receiver: $this:ident)?
    ) => {
        $crate::ruby::method::definition!(
            @of $crate::ruby::method::counts(
                &[$(stringify!($required)),*],
                &[$($(stringify!($optional)),+)?],
                &[$(stringify!($rest))?],
            ),
            $name,
            |_call| {
                $(let $this = $crate::ruby::FromArg::from_arg(_call.this, "the receiver")?;)?
                let mut _arguments = $crate::ruby::method::Arguments(_call.args.iter());
                let function = $function;
                function(
                    $($this,)?
                    $(_arguments.convert_next(stringify!($required))?,)*
                    $($(_arguments.convert_next(stringify!($optional))?,)+)?
                    $({
                        let $rest = _arguments.0.as_slice();
                        $rest
                    })?
                )
            }
        )
    };
    (@of $counts:expr, $name:expr, |$call:ident| $body:block) => {{
        struct This;
        impl $crate::ruby::method::Method for This {
            const COUNTS: std::ops::RangeInclusive<usize> = $counts;
            const IS_WRITER: bool = matches!($name.as_bytes(), [.., b'=']);

            #[inline(always)]
            fn run($call: $crate::ruby::method::Call) -> $crate::ruby::Result<impl magnus::IntoValue> $body
        }
        const { $crate::ruby::method::Definition::of::<This>() }
    }};
}
pub(crate) use {definition, functions, methods};

/// What the macros make of each entry.
pub trait Method {
    /// How many arguments it takes.
    const COUNTS: RangeInclusive<usize>;
    const IS_WRITER: bool;

    fn run(call: Call) -> Result<impl IntoValue>;
}

pub const fn counts(required: &[&str], optional: &[&str], rest: &[&str]) -> RangeInclusive<usize> {
    let most = if rest.is_empty() { required.len() + optional.len() } else { usize::MAX };
    required.len()..=most
}

/// The arguments that are not converted yet.
pub struct Arguments<'a>(pub std::slice::Iter<'a, Value>);

impl Arguments<'_> {
    #[inline(always)]
    pub fn convert_next<T: FromArg>(&mut self, name: &str) -> Result<T> {
        match self.0.next() {
            Some(&value) => T::from_arg(value, name),
            None => T::omitted(name),
        }
    }
}

/// The receiver and the arguments as Ruby passed them.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub this: Value,
    pub args: &'a [Value],
}

/// A C function, and the arity that tells Ruby how to call it.
#[derive(Clone, Copy)]
pub struct Definition {
    entry: *const (),
    arity: c_int,
}

impl Definition {
    /// As in DXRuby, a method with a fixed number of arguments reports that number, and any other reports -1.
    pub const fn of<M: Method>() -> Self {
        macro_rules! fixed_entry {
            ($($argument:ident)*) => {{
                extern "C" fn entry<M: Method>(this: Value $(, $argument: Value)*) -> VALUE {
                    enter::<M>(Call { this, args: &[$($argument),*] })
                }
                entry::<M> as *const ()
            }};
        }
        let arity = if *M::COUNTS.start() == *M::COUNTS.end() { *M::COUNTS.start() as c_int } else { -1 };
        let entry = match arity {
            -1 => variable_entry::<M> as *const (),
            0 => fixed_entry!(),
            1 => fixed_entry!(a),
            2 => fixed_entry!(a b),
            3 => fixed_entry!(a b c),
            4 => fixed_entry!(a b c d),
            5 => fixed_entry!(a b c d e),
            6 => fixed_entry!(a b c d e f),
            7 => fixed_entry!(a b c d e f g),
            8 => fixed_entry!(a b c d e f g h),
            _ => panic!("a fixed arity this large needs another line above"),
        };
        Self { entry, arity }
    }
}

unsafe extern "C" fn variable_entry<M: Method>(count: c_int, args: *const Value, this: VALUE) -> VALUE {
    // SAFETY: `Value` is a transparent `VALUE`, and Ruby keeps these alive for the call.
    enter::<M>(unsafe {
        Call {
            this: Value::from_raw(this),
            args: if args.is_null() { &[] } else { std::slice::from_raw_parts(args, count as usize) },
        }
    })
}

#[inline(always)]
fn enter<M: Method>(call: Call) -> VALUE {
    let outcome = catch_unwind(AssertUnwindSafe(
        #[inline(always)]
        || {
            if !stack::is_known_to_have_room() {
                stack::require_room()?;
                crate::heap::check()?;
            }
            if !M::COUNTS.contains(&call.args.len()) {
                return Err(wrong_count(call.args.len(), M::COUNTS));
            }
            M::run(call)
        },
    ));
    let answer = match outcome.unwrap_or_else(|panic| Err(Error::internal(panic))) {
        Ok(answer) => into_ruby(answer),
        // SAFETY: nothing in this frame is left to drop.
        Err(Error(error)) => unsafe { resume_error(error) },
    };
    if M::IS_WRITER && raw::is_nil(answer) { call.args.last().unwrap_or(&answer).as_raw() } else { answer.as_raw() }
}

#[inline(always)]
fn into_ruby<R: IntoValue>(answer: R) -> Value {
    // The conversion may allocate, and so raise.
    const { assert!(!needs_drop::<R>(), "a method returns nothing that must be dropped: convert it with `make`") };
    answer.into_value_with(&ruby())
}

#[cold]
fn wrong_count(given: usize, counts: RangeInclusive<usize>) -> Error {
    let expected = match counts.into_inner() {
        (least, usize::MAX) => format!("{least}+"),
        (least, most) => format!("{least}..{most}"),
    };
    Error::new(
        ruby().exception_arg_error(),
        format_args!("wrong number of arguments (given {given}, expected {expected})"),
    )
}

static IS_LOADED: AtomicBool = AtomicBool::new(false);

/// Call it when the extension's `init` is over.
pub fn finish_loading() {
    IS_LOADED.store(true, Relaxed);
}

pub fn define_all(owner: impl ReprValue, definitions: &[(&str, Definition)]) -> Result<()> {
    definitions.iter().try_for_each(|&(name, definition)| define(owner, make::id(name)?, definition))
}

/// It runs `method_added` and the like, so no borrow may be held.
pub fn define(owner: impl ReprValue, name: rb_sys::ID, Definition { entry, arity }: Definition) -> Result<()> {
    // Ruby keeps other Ractors out of the methods that an extension defines while it loads, but not out of later ones.
    let allow_ractors = |allowed| {
        if IS_LOADED.load(Relaxed) {
            // SAFETY: it sets a flag of this thread.
            unsafe { rb_sys::rb_ext_ractor_safe(allowed) }
        }
    };
    allow_ractors(false);
    // SAFETY: Ruby takes every method as a function without parameters, and calls it as its arity says.
    let outcome = protect(|| unsafe {
        let entry = transmute::<*const (), unsafe extern "C" fn() -> VALUE>(entry);
        rb_sys::rb_define_method_id(owner.as_raw(), name, Some(entry), arity);
    });
    allow_ractors(true);
    outcome
}
