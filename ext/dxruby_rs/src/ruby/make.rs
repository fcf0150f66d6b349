//! New Ruby objects. Any allocation can raise `NoMemoryError`, which magnus's constructors would let jump.
#![expect(clippy::disallowed_methods, reason = "these are the protected forms")]

use std::ptr::NonNull;

use magnus::rb_sys::{AsRawValue, FromRawValue};
use magnus::{DataType, IntoValue, RArray, RHash, RString, Symbol, TypedData, Value};

use super::{Held, Result, protect, ruby};

/// A number, a `&str`, or a tuple of such.
pub fn value<T: IntoValue + Copy>(plain: T) -> Result<Value> {
    protect(|| plain.into_value_with(&ruby()))
}

pub fn string(text: &str) -> Result<RString> {
    protect(|| ruby().str_new(text))
}

pub fn binary_string(bytes: &[u8]) -> Result<RString> {
    protect(|| ruby().str_from_slice(bytes))
}

pub fn symbol(name: &str) -> Result<Symbol> {
    protect(|| ruby().to_symbol(name))
}

pub fn symbol_of(id: rb_sys::ID) -> Result<Symbol> {
    // SAFETY: an ID is never freed.
    protect(|| unsafe { <magnus::value::Id as magnus::rb_sys::FromRawId>::from_raw(id) }.into())
}

pub fn id(name: &str) -> Result<rb_sys::ID> {
    protect(|| magnus::rb_sys::AsRawId::as_raw(ruby().intern(name)))
}

pub fn empty_array() -> Result<RArray> {
    protect(|| ruby().ary_new())
}

/// An Array of what `value` takes.
pub fn array<T: IntoValue + Copy>(items: impl IntoIterator<Item = T>) -> Result<RArray> {
    // It stays out here, to be dropped whatever happens.
    let mut items = items.into_iter();
    protect(|| {
        let array = ruby().ary_new_capa(items.size_hint().0);
        // Appending in batches is several times faster. The GC sees the batch, since it is on the stack.
        let mut batch = [0; 64];
        loop {
            let mut length = 0;
            for (slot, item) in batch.iter_mut().zip(&mut items) {
                *slot = item.into_value_with(&ruby()).as_raw();
                length += 1;
            }
            // SAFETY: that many are live values, and an exception is caught.
            unsafe { rb_sys::rb_ary_cat(array.as_raw(), batch.as_ptr(), length as _) };
            if length < batch.len() {
                return array;
            }
        }
    })
}

/// An Array of objects that are themselves made on the way.
pub fn array_of_made<T: IntoValue + Copy>(items: impl IntoIterator<Item = Result<T>>) -> Result<RArray> {
    let array = empty_array()?;
    for item in items {
        array.push(value(item?)?)?;
    }
    Ok(array)
}

pub fn empty_hash() -> Result<RHash> {
    protect(|| ruby().hash_new())
}

/// A Hash whose keys are Symbols.
pub fn hash<'a, T: IntoValue + Copy>(entries: impl IntoIterator<Item = (&'a str, T)>) -> Result<RHash> {
    let hash = empty_hash()?;
    for (name, entry) in entries {
        hash.aset(symbol(name)?, value(entry)?)?;
    }
    Ok(hash)
}

/// An object of `T`'s class.
pub fn object<T: TypedData>(data: T) -> Result<Held<T>> {
    let data_type = std::ptr::from_ref::<DataType>(T::data_type()).cast();
    let boxed = Box::into_raw(Box::new(data));
    // SAFETY: magnus's `mark` and `free` expect a boxed `T`, which Ruby owns only if it returns.
    unsafe {
        let wrap = || rb_sys::rb_data_typed_object_wrap(T::class(&ruby()).as_raw(), boxed.cast(), data_type);
        let object = protect(wrap).inspect_err(|_| drop(Box::from_raw(boxed)))?;
        Ok(Held::new(Value::from_raw(object), NonNull::new_unchecked(boxed)))
    }
}
