//! Calling `vanished?`, `update` and `draw` on many objects, without Ruby's dispatch where it would only lead back here.
//!
//! `overrides` says whether a class still has Sprite's own method. A yes holds only until any Ruby code runs, since that
//! might define a method, and asking costs as much as a few calls. So whenever the questions have not paid, a longer run of
//! ordinary calls follows, and a list in which most sprites have an `update` of their own is hardly asked about at all.

use magnus::rb_sys::AsRawId;
use magnus::{IntoValue, RClass, Value};
use rb_sys::VALUE;

use super::Sprite;
use super::overrides::Step;
use crate::ruby::{Held, Result, calls, methods, raw, ruby};

/// How many classes are remembered for each step.
const MOST_CLASSES: usize = 8;
/// The direct calls that make up for the questions before them.
const CALLS_THAT_PAY: usize = 8;
/// How much longer each run of ordinary calls is than the last.
const PAUSE_GROWTH: usize = 32;

impl Step {
    /// Sprite's own method.
    #[inline(always)]
    fn run(self, sprite: Held<Sprite>) -> Result<Value> {
        match self {
            Self::Vanished => Ok(sprite.vanished.get().into_value_with(&ruby())),
            Self::Update => Ok(sprite.value()),
            Self::Draw => sprite.draw().map(|()| sprite.value()),
        }
    }
}

/// Lasts for one pass over a list. It lives on the stack, which keeps the GC from freeing or moving its classes.
#[derive(Default)]
pub struct Dispatcher {
    /// For each `Step`, the classes that are known to have Sprite's own method, and zeros after them.
    native_classes: [[VALUE; MOST_CLASSES]; 3],
    /// Since the last ordinary call.
    direct_calls: usize,
    /// The length of the last run of ordinary calls, and what is left of it.
    pause: usize,
    calls_before_asking: usize,
}

impl Dispatcher {
    #[inline(always)]
    pub fn has_vanished(&mut self, object: Value) -> Result<bool> {
        self.call(object, Step::Vanished).map(raw::is_truthy)
    }

    #[inline(always)]
    pub fn call_unless_vanished(&mut self, object: Value, step: Step) -> Result<()> {
        // The usual case looks at the object once for both methods.
        if let Some(sprite) = raw::data::<Sprite>(object)
            && self.is_known_native(object, Step::Vanished)
            && self.is_known_native(object, step)
        {
            self.direct_calls += 2;
            return if sprite.vanished.get() { Ok(()) } else { step.run(sprite).map(drop) };
        }
        if !self.has_vanished(object)? {
            self.call(object, step)?;
        }
        Ok(())
    }

    /// Nil if `object` has no such public method.
    #[inline(always)]
    fn call(&mut self, object: Value, step: Step) -> Result<Value> {
        match raw::data::<Sprite>(object) {
            Some(sprite) if self.is_known_native(object, step) => {
                self.direct_calls += 1;
                step.run(sprite)
            }
            _ => self.call_unknown(object, step),
        }
    }

    #[inline(always)]
    fn is_known_native(&self, sprite: Value, step: Step) -> bool {
        self.native_classes[step as usize].contains(&raw::class_of_object(sprite))
    }

    fn call_unknown(&mut self, object: Value, step: Step) -> Result<Value> {
        if self.calls_before_asking > 0 {
            self.calls_before_asking -= 1;
        } else if let Some(sprite) = raw::data::<Sprite>(object)
            && self.learn(object, step)?
        {
            return step.run(sprite);
        } else {
            self.forget();
        }
        calls::send_if_public(object, step.id().as_raw(), raw::data::<Sprite>(object).is_some())
    }

    /// False if the class of `sprite` has another method, or there is no room to remember it.
    fn learn(&mut self, sprite: Value, step: Step) -> Result<bool> {
        let Some(slot) = self.native_classes[step as usize].iter_mut().find(|slot| **slot == 0) else {
            return Ok(false);
        };
        let is_native = step.is_native_for(sprite)?;
        if is_native {
            *slot = raw::class_of_object(sprite);
        }
        Ok(is_native)
    }

    /// Ruby code is about to run.
    fn forget(&mut self) {
        let has_paid = self.direct_calls >= CALLS_THAT_PAY;
        let pause = if has_paid { 0 } else { self.pause.max(1).saturating_mul(PAUSE_GROWTH) };
        *self = Self { pause, calls_before_asking: pause, ..Self::default() };
    }
}

pub fn init(class: RClass) -> Result<()> {
    methods!(class,
        "vanished?"() => |sprite| Step::Vanished.run(sprite),
        "update"() => |sprite| Step::Update.run(sprite),
        "draw"() => |sprite| Step::Draw.run(sprite),
    )
}
