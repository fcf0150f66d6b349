//! Whether a class still has Sprite's own `vanished?`, `update` or `draw`.
//!
//! It has if Sprite alone among its ancestors owns the method, and no program has replaced it there. `instance_method(name).owner` would make
//! an object, and a steady frame makes none. So this goes up the ancestors, and asks each whether it owns the method.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use magnus::rb_sys::AsRawId;
use magnus::value::{Id, LazyId, ReprValue};
use magnus::{Module, Object, Symbol, TypedData, Value};

use super::Sprite;
use crate::ruby::{Result, calls, functions, raw, ruby};

/// A method that a list calls on each of its members.
#[derive(Clone, Copy)]
pub enum Step {
    Vanished,
    Update,
    Draw,
}

static NAMES: [LazyId; 3] = [LazyId::new("vanished?"), LazyId::new("update"), LazyId::new("draw")];
static IS_REPLACED: [AtomicBool; 3] = [const { AtomicBool::new(false) }; 3];

impl Step {
    pub fn id(self) -> Id {
        LazyId::get_inner_with(&NAMES[self as usize], &ruby())
    }

    /// Whether calling it in public on `sprite` would run the native method.
    pub fn is_native_for(self, sprite: Value) -> Result<bool> {
        if IS_REPLACED[self as usize].load(Relaxed) || !raw::class_has_public_method(sprite, self.id().as_raw()) {
            return Ok(false);
        }
        let sprite_class = Sprite::class(&ruby()).as_value();
        // Modules that are prepended to Sprite come after it here, so the search goes on to Object.
        for ancestor in raw::ancestors(sprite).take_while(|&ancestor| !raw::same(ancestor, ruby().class_object())) {
            if calls::owns_method(ancestor, self.id().into())? != raw::same(ancestor, sprite_class) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// `lib/dxruby_rs/sprite_watch.rb` calls this for each method that is defined in Sprite after loading.
fn note_replaced(name: Value) -> Result<()> {
    for (step_name, is_replaced) in NAMES.iter().zip(&IS_REPLACED) {
        if raw::same(name, Symbol::from(LazyId::get_inner_with(step_name, &ruby()))) {
            is_replaced.store(true, Relaxed);
        }
    }
    Ok(())
}

pub fn init() -> Result<()> {
    NAMES.iter().for_each(|name| LazyId::force(name, &ruby()));
    let watch = ruby().define_module("DXRubyRS")?.define_module("SpriteWatch")?;
    functions!(watch.singleton_class()?, "note_replaced"(name) => note_replaced)
}
