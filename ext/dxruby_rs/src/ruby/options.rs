//! Option Hashes, read in one pass.

use std::ffi::c_int;
use std::sync::atomic::{AtomicU64, Ordering};

use magnus::rb_sys::{AsRawValue, FromRawValue};
use magnus::value::ReprValue;
use magnus::{RHash, Ruby, Value};
use rb_sys::VALUE;

use super::{FromArg, Result, make, raw};

macro_rules! keys {
    ($($variant:ident $name:literal)*) => {
        /// The Symbols that mean something in or as an option.
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Key { $($variant),* }
        const KEYS: &[(Key, &str)] = &[$((Key::$variant, $name)),*];
    };
}

// The commonest come first, since they are searched in order.
keys! {
    Z "z" Angle "angle" Alpha "alpha" ScaleX "scale_x" ScaleY "scale_y" Color "color" Blend "blend" Add "add"
    CenterX "center_x" CenterY "center_y" Scalex "scalex" Scaley "scaley" Centerx "centerx" Centery "centery"
    Shader "shader" OffsetSync "offset_sync" None "none" Add2 "add2" Sub "sub" Sub2 "sub2"
    Dividex "dividex" Dividey "dividey" DivideX "divide_x" DivideY "divide_y"
    Edge "edge" EdgeColor "edge_color" EdgeWidth "edge_width" EdgeLevel "edge_level"
    Shadow "shadow" ShadowColor "shadow_color" ShadowX "shadow_x" ShadowY "shadow_y" ShadowEdge "shadow_edge"
    Aa "aa" Weight "weight" Italic "italic" AutoFitting "auto_fitting" Discard "discard" Scale "scale"
}

static SYMBOLS: [AtomicU64; KEYS.len()] = [const { AtomicU64::new(0) }; KEYS.len()];

impl Key {
    #[inline]
    pub fn of(value: Value) -> Option<Self> {
        if raw::is_nil(value) {
            return None;
        }
        SYMBOLS
            .iter()
            .position(|symbol| symbol.load(Ordering::Relaxed) as VALUE == value.as_raw())
            .map(|index| KEYS[index].0)
    }

    pub fn is(self, value: Value) -> bool {
        SYMBOLS[self as usize].load(Ordering::Relaxed) as VALUE == value.as_raw()
    }

    #[inline(always)]
    fn name(self) -> &'static str {
        KEYS[self as usize].1
    }
}

/// The values under each `Key`. It lives on the stack, where the GC sees them.
pub struct Options([Value; KEYS.len()]);

impl Options {
    #[inline(always)]
    pub fn get<T: FromArg>(&self, key: Key) -> Result<Option<T>> {
        FromArg::from_arg(self.0[key as usize], key.name())
    }

    #[inline(always)]
    pub fn value(&self, key: Key) -> Value {
        self.0[key as usize]
    }

    /// An option with two spellings, of which the first wins.
    #[inline(always)]
    pub fn either<T: FromArg>(&self, key: Key, fallback: Key) -> Result<Option<T>> {
        self.get(if raw::is_nil(self.0[key as usize]) { fallback } else { key })
    }

    #[inline(always)]
    pub fn flag(&self, key: Key) -> bool {
        raw::is_truthy(self.0[key as usize])
    }
}

impl FromArg for Options {
    #[inline(always)]
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        unsafe extern "C" fn note(key: VALUE, value: VALUE, options: VALUE) -> c_int {
            // SAFETY: Ruby passes a live pair, and the pointer that it was given below.
            unsafe {
                if let Some(key) = Key::of(Value::from_raw(key)) {
                    (*(options as *mut Options)).0[key as usize] = Value::from_raw(value);
                }
            }
            rb_sys::st_retval::ST_CONTINUE as c_int
        }
        let mut options = Self([raw::nil(); KEYS.len()]);
        if !raw::is_nil(value) {
            let hash = RHash::from_arg(value, name)?;
            // SAFETY: `note` runs no Ruby code, so the walk cannot raise.
            unsafe { rb_sys::rb_hash_foreach(hash.as_raw(), Some(note), (&raw mut options) as VALUE) };
        }
        Ok(options)
    }
}

pub fn init(ruby: &Ruby) -> Result<()> {
    for (slot, (_, name)) in SYMBOLS.iter().zip(KEYS) {
        let symbol = make::symbol(name)?.as_value();
        ruby.gc_register_mark_object(symbol);
        slot.store(symbol.as_raw() as _, Ordering::Relaxed);
    }
    Ok(())
}
