//! Option Hashes, read in one pass.

use std::ffi::c_int;
use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering};

use magnus::rb_sys::{AsRawValue, FromRawValue};
use magnus::value::ReprValue;
use magnus::{RHash, Ruby, Value};
use rb_sys::VALUE;

use super::{Error, FromArg, Result, calls, make, raw};

macro_rules! keys {
    ($($variant:ident $name:literal)*) => {
        /// The Symbols that mean something in or as an option.
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Key { $($variant),* }
        const KEYS: &[(Key, &str)] = &[$((Key::$variant, $name)),*];
    };
}

keys! {
    Fill "fill" Stroke "stroke" Radius "radius" Blur "blur" Rule "rule" Nonzero "nonzero" Evenodd "evenodd"
    Cap "cap" Butt "butt" Round "round" Square "square" Join "join" Miter "miter" Bevel "bevel"
    MiterLimit "miter_limit" Dash "dash" DashOffset "dash_offset" Large "large" Clockwise "clockwise"
    Z "z" Angle "angle" Alpha "alpha" ScaleX "scale_x" ScaleY "scale_y" Color "color" Blend "blend" Add "add"
    CenterX "center_x" CenterY "center_y" Scalex "scalex" Scaley "scaley" Centerx "centerx" Centery "centery"
    Shader "shader" OffsetSync "offset_sync" None "none" Add2 "add2" Sub "sub" Sub2 "sub2"
    Dividex "dividex" Dividey "dividey" DivideX "divide_x" DivideY "divide_y"
    Edge "edge" EdgeColor "edge_color" EdgeWidth "edge_width" EdgeLevel "edge_level"
    Shadow "shadow" ShadowColor "shadow_color" ShadowX "shadow_x" ShadowY "shadow_y" ShadowEdge "shadow_edge"
    Align "align" LineHeight "line_height" Reveal "reveal"
    Aa "aa" Weight "weight" Italic "italic" AutoFitting "auto_fitting" Discard "discard" Scale "scale"
    Tint "tint" Flash "flash" Filter "filter" Multiply "multiply" Screen "screen" X "x" Y "y"
    Width "width" Height "height" Quality "quality" Fps "fps" Fit "fit" Margin "margin" Spacing "spacing"
}

/// The Symbol of each key.
static SYMBOLS: [AtomicU64; KEYS.len()] = [const { AtomicU64::new(0) }; KEYS.len()];
/// A hash table from a Symbol to its place in `KEYS`. A collision takes the next free slot.
static SLOTS: [AtomicU8; 1 << SLOT_BITS] = [const { AtomicU8::new(FREE) }; 1 << SLOT_BITS];
const SLOT_BITS: u32 = 10;
const FREE: u8 = u8::MAX;

/// The slots in which `value` may be, in order.
#[inline(always)]
fn slots_for(value: Value) -> impl Iterator<Item = &'static AtomicU8> {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let first = ((value.as_raw() as usize as u64).wrapping_mul(GOLDEN_RATIO) >> (u64::BITS - SLOT_BITS)) as usize;
    (first..).map(|slot| &SLOTS[slot % SLOTS.len()])
}

impl Key {
    #[inline]
    pub fn of(value: Value) -> Option<Self> {
        if raw::is_nil(value) {
            return None;
        }
        let candidates = slots_for(value).map_while(|slot| KEYS.get(usize::from(slot.load(Ordering::Relaxed))));
        candidates.map(|&(key, _)| key).find(|key| key.is(value))
    }

    /// What the Symbol `value` stands for among `choices`. `name` is what an error calls it.
    #[inline]
    pub fn choose<T: Copy>(value: Value, name: &str, choices: &[(Self, T)]) -> Result<T> {
        if let Some(&(_, chosen)) = choices.iter().find(|(key, _)| key.is(value)) {
            return Ok(chosen);
        }
        let names: Vec<_> = choices.iter().map(|(key, _)| format!(":{}", key.name())).collect();
        Err(Error::argument(format_args!("{name} must be one of {}, not {}", names.join(", "), calls::inspect(value)?)))
    }

    #[inline(always)]
    pub fn is(self, value: Value) -> bool {
        SYMBOLS[self as usize].load(Ordering::Relaxed) as VALUE == value.as_raw()
    }

    #[inline(always)]
    pub fn name(self) -> &'static str {
        KEYS[self as usize].1
    }

    #[inline(always)]
    const fn bit(self) -> u128 {
        1 << self as u32
    }

    /// A bit for each of `keys`.
    pub const fn set(keys: &[Self]) -> u128 {
        match keys {
            [] => 0,
            [first, rest @ ..] => first.bit() | Self::set(rest),
        }
    }

    pub fn names_in(set: u128) -> impl Iterator<Item = &'static str> {
        KEYS.iter().filter(move |(key, _)| set & key.bit() != 0).map(|&(_, name)| name)
    }
}

/// The values under each `Key`. It lives on the stack, where the GC sees them.
pub struct Options {
    /// A bit for each key that was given. Only those have a value, which saves clearing the rest.
    given: u128,
    values: [MaybeUninit<Value>; KEYS.len()],
    /// One that is no `Key`.
    stranger: Option<Value>,
    hash: Option<RHash>,
}

impl Options {
    /// An empty set of options, for `read` to fill where it stands: it is too large to move cheaply.
    #[inline(always)]
    pub fn new() -> Self {
        Self { given: 0, values: [const { MaybeUninit::uninit() }; KEYS.len()], stranger: None, hash: None }
    }

    /// Takes in a Hash, or nothing for nil.
    #[inline(always)]
    pub fn read(&mut self, hash: Option<RHash>) -> &Self {
        unsafe extern "C" fn note(key: VALUE, value: VALUE, options: VALUE) -> c_int {
            // SAFETY: Ruby passes a live pair, and the pointer that it was given below.
            let (key, value, options) =
                unsafe { (Value::from_raw(key), Value::from_raw(value), &mut *(options as *mut Options)) };
            match Key::of(key) {
                Some(key) => {
                    options.given |= key.bit();
                    options.values[key as usize].write(value);
                }
                None => options.stranger = Some(key),
            }
            rb_sys::st_retval::ST_CONTINUE as c_int
        }
        self.hash = hash;
        if let Some(hash) = hash {
            // SAFETY: `note` runs no Ruby code, so the walk cannot raise.
            unsafe { rb_sys::rb_hash_foreach(hash.as_raw(), Some(note), std::ptr::from_mut(self) as VALUE) };
        }
        self
    }

    /// `read` for a method that we add, which refuses any keyword but those in `known`.
    #[inline(always)]
    pub fn read_only(&mut self, hash: Option<RHash>, known: &[Key]) -> Result<&Self> {
        self.read(hash);
        let unknown = known.iter().fold(self.given, |unknown, key| unknown & !key.bit());
        if unknown == 0 && self.stranger.is_none() { Ok(self) } else { Err(self.refusal(unknown, known)) }
    }

    /// The Hash that was read, if it has any key outside the `Key::set`.
    #[inline(always)]
    pub fn hash_with_more_than(&self, set: u128) -> Option<RHash> {
        self.hash.filter(|_| self.given & !set != 0 || self.stranger.is_some())
    }

    #[cold]
    fn refusal(&self, unknown: u128, known: &[Key]) -> Error {
        let shown = match self.stranger {
            Some(key) => calls::inspect(key),
            None => Ok(format!(":{}", KEYS[unknown.trailing_zeros() as usize].1)),
        };
        let names: Vec<_> = known.iter().map(|key| key.name()).collect();
        shown.map_or_else(
            |error| error,
            |key| Error::argument(format_args!("unknown keyword: {key} (known: {})", names.join(", "))),
        )
    }

    #[inline(always)]
    pub fn get<T: FromArg>(&self, key: Key) -> Result<Option<T>> {
        FromArg::from_arg(self.value(key), key.name())
    }

    /// Nil if it was not given.
    #[inline(always)]
    pub fn value(&self, key: Key) -> Value {
        if self.given & key.bit() == 0 {
            return raw::nil();
        }
        // SAFETY: a key's bit is set only with its value.
        unsafe { self.values[key as usize].assume_init() }
    }

    /// An option with two spellings, of which the first wins.
    #[inline(always)]
    pub fn either<T: FromArg>(&self, key: Key, fallback: Key) -> Result<Option<T>> {
        self.get(if raw::is_nil(self.value(key)) { fallback } else { key })
    }

    #[inline(always)]
    pub fn flag(&self, key: Key) -> bool {
        raw::is_truthy(self.value(key))
    }
}

impl FromArg for Options {
    #[inline(always)]
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        let mut options = Self::new();
        options.read(FromArg::from_arg(value, name)?);
        Ok(options)
    }
}

pub fn init(ruby: &Ruby) -> Result<()> {
    const { assert!(KEYS.len() <= u128::BITS as usize) };
    for (index, (_, name)) in KEYS.iter().enumerate() {
        let symbol = make::symbol(name)?.as_value();
        ruby.gc_register_mark_object(symbol);
        SYMBOLS[index].store(symbol.as_raw() as _, Ordering::Relaxed);
        let free = slots_for(symbol).find(|slot| slot.load(Ordering::Relaxed) == FREE).expect("the search has no end");
        free.store(index as u8, Ordering::Relaxed);
    }
    Ok(())
}
