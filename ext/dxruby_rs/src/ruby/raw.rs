//! Reading Ruby values without calling Ruby: the lean paths that all hot methods share.

use std::ptr::NonNull;

use magnus::rb_sys::{AsRawValue, FromRawValue};
use magnus::value::ReprValue;
use magnus::{DataType, RArray, TypedData, Value};
use rb_sys::stable_api::{StableApiDefinition, get_default as api};
use rb_sys::{VALUE, ruby_value_type};

use super::Held;

#[inline(always)]
pub fn nil() -> Value {
    super::ruby().qnil().as_value()
}

#[inline(always)]
pub fn is_nil(value: Value) -> bool {
    api().nil_p(value.as_raw())
}

#[inline(always)]
pub fn is_truthy(value: Value) -> bool {
    api().rb_test(value.as_raw())
}

#[inline(always)]
pub fn same(a: impl ReprValue, b: impl ReprValue) -> bool {
    a.as_raw() == b.as_raw()
}

/// A place in a list of values, which is always small enough to be a Fixnum.
#[inline(always)]
pub fn index(index: usize) -> Value {
    // SAFETY: it only tags a number, which the GC does not follow.
    unsafe { Value::from_raw(api().long2fix(index as _)) }
}

#[inline(always)]
pub fn small_integer(number: i16) -> Value {
    // SAFETY: it is a Fixnum on every platform.
    unsafe { Value::from_raw(api().long2fix(number.into())) }
}

/// The class that methods are looked up in, singleton or not; 0 for a special constant.
#[inline(always)]
pub fn class_of_object(value: Value) -> VALUE {
    if api().special_const_p(value.as_raw()) {
        return 0;
    }
    // SAFETY: what is not a special constant is a live object with a header.
    unsafe { (*(value.as_raw() as *const rb_sys::RBasic)).klass }
}

/// It runs no Ruby code, so `respond_to_missing?` does not count.
#[inline]
pub fn class_has_public_method(object: Value, method: rb_sys::ID) -> bool {
    const PUBLIC_ONLY: i32 = 3;
    let class = class_of_object(object);
    // SAFETY: it is the class of a live object.
    class != 0 && unsafe { rb_sys::rb_method_boundp(class, method, PUBLIC_ONLY) } == 1
}

/// The classes and modules in which the methods of `object` are looked up, without making an Array of them.
/// A class comes again after the modules that are prepended to it.
pub fn ancestors(object: Value) -> impl Iterator<Item = Value> {
    let unless_end = |link: VALUE| Some(link).filter(|&link| api().rb_test(link));
    // SAFETY: each link is a live class, or a module's stand-in among them, whose own class is that module.
    unsafe {
        let next = move |&link: &VALUE| unless_end(rb_sys::rb_class_get_superclass(link));
        std::iter::successors(unless_end(class_of_object(object)), next).map(|link| {
            let is_stand_in = has_type(link, ruby_value_type::RUBY_T_ICLASS);
            Value::from_raw(if is_stand_in { (*(link as *const rb_sys::RBasic)).klass } else { link })
        })
    }
}

#[inline(always)]
pub fn fixnum(value: Value) -> Option<i64> {
    api().fixnum_p(value.as_raw()).then(|| (value.as_raw() as isize >> 1) as i64)
}

/// An Integer from 0 to 255.
#[inline(always)]
pub fn level(value: Value) -> Option<u8> {
    fixnum(value)?.try_into().ok()
}

/// A Fixnum or a Flonum.
#[inline(always)]
pub fn immediate_number(value: Value) -> Option<f64> {
    match fixnum(value) {
        Some(integer) => Some(integer as f64),
        // SAFETY: a Flonum is decoded without touching memory.
        None => api().flonum_p(value.as_raw()).then(|| unsafe { api().num2dbl(value.as_raw()) }),
    }
}

/// An `immediate_number`, truncated, if that fits.
#[inline(always)]
pub fn immediate_int(value: Value) -> Option<i32> {
    /// Has the compiler lay the Integer's path out straight.
    #[cold]
    fn less_likely() {}

    if let Some(integer) = fixnum(value) {
        return integer.try_into().ok();
    }
    less_likely();
    immediate_number(value).filter(|number| number.abs() < i32::MAX.into()).map(|number| number as i32)
}

#[inline(always)]
fn has_type(raw: VALUE, kind: ruby_value_type) -> bool {
    // SAFETY: what is not a special constant is a live object with a header.
    !api().special_const_p(raw) && unsafe { api().builtin_type(raw) } == kind
}

/// The Rust struct inside `value`, if it is a `T`.
#[inline(always)]
pub fn data<T: TypedData>(value: Value) -> Option<Held<T>> {
    let raw = value.as_raw();
    let wanted = std::ptr::from_ref::<DataType>(T::data_type()).cast();
    // SAFETY: each step checks the layout that the next one reads, and magnus stores a boxed `T`.
    unsafe {
        let matches = has_type(raw, ruby_value_type::RUBY_T_DATA)
            && api().rtypeddata_p(raw)
            && api().rtypeddata_type(raw) == wanted;
        matches.then(|| Held::new(value, NonNull::new_unchecked(api().rtypeddata_get_data(raw).cast())))
    }
}

/// An Array that is read by live index, since any call into Ruby may change it.
#[derive(Clone, Copy)]
pub struct Array(Value);

impl Array {
    #[inline(always)]
    pub fn new(value: Value) -> Option<Self> {
        has_type(value.as_raw(), ruby_value_type::RUBY_T_ARRAY).then_some(Self(value))
    }

    #[inline(always)]
    pub fn value(self) -> Value {
        self.0
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        // SAFETY: `new` checked the type.
        unsafe { api().rarray_len(self.0.as_raw()) as usize }
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> Option<Value> {
        // SAFETY: `new` checked the type, and the index is below the present length.
        (index < self.len()).then(|| unsafe { Value::from_raw(*api().rarray_const_ptr(self.0.as_raw()).add(index)) })
    }

    /// Nil past the end, as in Ruby.
    #[inline(always)]
    pub fn at(self, index: usize) -> Value {
        self.get(index).unwrap_or_else(nil)
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = Value> {
        (0..).map_while(move |index| self.get(index))
    }
}

impl From<RArray> for Array {
    fn from(array: RArray) -> Self {
        Self(array.as_value())
    }
}
