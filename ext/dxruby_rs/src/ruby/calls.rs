//! Every call from Rust into Ruby code.
//!
//! Each can run anything: the GC, another thread, or the calling method again. So no borrow may be held across one.
//! Converting an argument is the only other way into Ruby code, through `to_int` and `to_f`.
#![expect(clippy::disallowed_methods, reason = "this is their one place")]

use std::path::PathBuf;

use magnus::rb_sys::{AsRawId, AsRawValue, FromRawValue};
use magnus::value::{LazyId, ReprValue};
use magnus::{ArgList, Integer, Module, RArray, RClass, RHash, RModule, RString, Symbol, TryConvert, Value};
use rb_sys::ID;

use super::{Result, protect, raw, ruby};

/// magnus protects the call itself, but not the making of its arguments.
fn send<R: TryConvert>(receiver: impl ReprValue, name: &str, arguments: impl ArgList + Copy) -> Result<R> {
    Ok(protect(|| receiver.funcall(name, arguments))??)
}

// The gem's own Ruby code, in `lib/dxruby_rs`.

fn own(module: &str) -> Result<RModule> {
    Ok(ruby().define_module("DXRubyRS")?.const_get(module)?)
}

pub fn to_utf8(string: RString) -> Result<RString> {
    send(own("Strings")?, "utf8", (string,))
}

pub fn locate_file(path: RString) -> Result<PathBuf> {
    send(own("Files")?, "locate", (path,))
}

pub fn write_file(path: RString, contents: RString) -> Result<()> {
    send::<Value>(own("Files")?, "write", (path, contents)).map(drop)
}

/// Those of the bundled fonts, and of the libraries that are loaded on first use.
pub fn own_folders() -> Result<(PathBuf, PathBuf)> {
    send(own("Files")?, "own_folders", ())
}

/// Notes the line that made `resource`.
pub fn note_resource(resource: Value) -> Result<()> {
    send::<Value>(own("Memory")?, "note", (resource,)).map(drop)
}

/// Gets under the memory limit, with room for `coming` bytes more, or raises.
pub fn recover_memory(coming: usize) -> Result<()> {
    send::<Value>(own("Memory")?, "recover", (coming,)).map(drop)
}

/// Has the warning for a mistake written. False if the innermost line is the gem's own.
pub fn advise(mistake: &str, details: RArray) -> Result<bool> {
    send(own("Advice")?, "give", (super::make::symbol(mistake)?, details))
}

/// The time of a run that is recorded, replayed or tested.
pub fn game_seconds() -> Result<Option<f64>> {
    send(own("Play")?.const_get::<_, RModule>("GameTime")?, "seconds", ())
}

pub fn new_font_info(font_class: RClass, fields: impl ArgList + Copy) -> Result<Value> {
    send(font_class.const_get::<_, RClass>("FontInfo")?, "new", fields)
}

// The program's code.

/// Runs the block of the present method.
pub fn yield_to_block(argument: Value) -> Result<Value> {
    Ok(ruby().yield_value(argument)?)
}

pub fn is_callable(object: Value) -> Result<bool> {
    Ok(object.respond_to("call", false)?)
}

pub fn call(callable: Value) -> Result<()> {
    send::<Value>(callable, "call", ()).map(drop)
}

/// `object` itself if it has no `to_path`.
pub fn to_path(object: Value) -> Result<Value> {
    if object.respond_to("to_path", false)? { send(object, "to_path", ()) } else { Ok(object) }
}

pub fn to_a(object: Value) -> Result<Value> {
    send(object, "to_a", ())
}

/// Nil if `object` has no such public method. `respond_to?` is not asked if `trust_class` and the class has one.
#[inline]
pub fn send_if_public(object: Value, method: ID, trust_class: bool) -> Result<Value> {
    // SAFETY: ordinary calls on a live object, with their exceptions caught.
    protect(|| unsafe {
        let responds = trust_class && raw::class_has_public_method(object, method)
            || rb_sys::rb_respond_to(object.as_raw(), method) != 0;
        if !responds {
            return raw::nil();
        }
        Value::from_raw(rb_sys::rb_funcallv(object.as_raw(), method, 0, std::ptr::null()))
    })
}

/// Calls `shot`, `hit` or the like, with `other` unless it takes no argument. Nil if there is no such public method.
#[inline]
pub fn report_collision(sprite: Value, method: ID, other: Value) -> Result<Value> {
    // SAFETY: ordinary calls on live objects, with their exceptions caught.
    protect(|| unsafe {
        if rb_sys::rb_respond_to(sprite.as_raw(), method) == 0 {
            return raw::nil();
        }
        let takes_other = rb_sys::rb_obj_method_arity(sprite.as_raw(), method) != 0;
        Value::from_raw(rb_sys::rb_funcallv(sprite.as_raw(), method, takes_other.into(), &other.as_raw()))
    })
}

// Ruby's own methods, which a program may have replaced.

pub fn warn(message: &str) -> Result<()> {
    send::<Value>(ruby().module_kernel(), "warn", (message,)).map(drop)
}

pub fn dup<T: ReprValue + TryConvert>(object: T) -> Result<T> {
    send(object, "dup", ())
}

pub fn new_exception(class: magnus::ExceptionClass, message: &str) -> Result<magnus::Exception> {
    send(class, "new", (message,))
}

pub fn inspect(object: Value) -> Result<String> {
    super::FromArg::from_arg(send(object, "inspect", ())?, "the result of inspect")
}

pub fn symbol_name(symbol: Symbol) -> Result<RString> {
    send(symbol, "name", ())
}

pub fn to_symbol(string: RString) -> Result<Symbol> {
    send(string, "to_sym", ())
}

pub fn low_32_bits(integer: Integer) -> Result<u32> {
    send(integer, "&", (u32::MAX,))
}

/// Whether a class or module itself has a method of that name that is not private.
pub fn owns_method(module: Value, name: Symbol) -> Result<bool> {
    static METHOD_DEFINED: LazyId = LazyId::new("method_defined?");
    let arguments = [name.as_raw(), ruby().qfalse().as_raw()];
    // SAFETY: an ordinary call on live objects, with its exception caught.
    protect(|| unsafe {
        let method = LazyId::get_inner_with(&METHOD_DEFINED, &ruby()).as_raw();
        raw::is_truthy(Value::from_raw(rb_sys::rb_funcallv(module.as_raw(), method, 2, arguments.as_ptr())))
    })
}

/// Whether a Fiber is waiting in `resume`, and so has not yielded. Ruby tells this in no other way.
pub fn is_resuming_another(fiber: Value) -> Result<bool> {
    let description: RString = send(fiber, "to_s", ())?;
    Ok(super::files::with_bytes(description, |bytes| bytes.ends_with(b" by resuming)>")))
}

pub fn new_weak_set() -> Result<Value> {
    let object_space: RModule = ruby().class_object().const_get("ObjectSpace")?;
    send(object_space.const_get::<_, RClass>("WeakMap")?, "new", ())
}

pub fn add_to_weak_set(set: Value, member: Value) -> Result<()> {
    send::<Value>(set, "[]=", (member, member)).map(drop)
}

pub fn weak_set_members(set: Value) -> Result<RArray> {
    send(set, "keys", ())
}

/// In bytes: that of a thread or of a Fiber.
pub fn smallest_machine_stack() -> Result<usize> {
    let sizes: RHash = ruby().class_object().const_get::<_, RClass>("RubyVM")?.const_get("DEFAULT_PARAMS")?;
    let size = |name| send::<usize>(sizes, "fetch", (super::make::symbol(name)?,));
    Ok(size("thread_machine_stack_size")?.min(size("fiber_machine_stack_size")?))
}
