//! `===`, `check` and `Sprite.check`.

use std::ops::ControlFlow;

use collision::{Group, Volume};
use magnus::rb_sys::{AsRawValue, FromRawValue, protect};
use magnus::value::{LazyId, ReprValue};
use magnus::{Object, RArray, RClass, RString, Symbol, Value};
use memory::{Arena, ArenaVec, with_arena};

use super::Sprite;
use crate::ruby::raw::{self, Array};
use crate::ruby::{Call, Error, Key, Result, Rooted, methods, nested, ruby};

/// Their list takes 8 bytes a pair.
const MAX_PAIRS: usize = 1 << 25;

/// Adds the sprites in `list` that can collide to a new group, and to the end of `sprites`.
fn gather<'a>(arena: &'a Arena, list: Value, sprites: &Rooted) -> Result<Group<'a>> {
    let mut group = Group::new(arena, Array::new(list).map_or(1, Array::len));
    nested::each_leaf(list, &mut |object| {
        if let Some(sprite) = raw::data::<Sprite>(object) {
            sprite.each_shape(
                #[inline(always)]
                |shape, placement| group.add_volume(Volume::new(shape, placement)),
            )?;
            if group.finish_body() {
                sprites.values().push(object);
            }
        }
        Ok(())
    })?;
    Ok(group)
}

/// Visits the sprites in the argument that the receiver touches, while `visit` says to go on.
#[inline(always)]
fn each_touched(call: Call, mut visit: impl FnMut(Value) -> Result<bool>) -> Result<()> {
    with_arena(|arena| {
        let mut own = Group::new(arena, 1);
        call.receiver::<Sprite>()?.each_shape(|shape, placement| own.add_volume(Volume::new(shape, placement)))?;
        if !own.finish_body() {
            return Ok(());
        }
        let (bounds, mut searching) = (own.bounds(0), true);
        nested::each_leaf(call.args[0], &mut |object| {
            let Some(sprite) = raw::data::<Sprite>(object).filter(|_| searching) else { return Ok(()) };
            let mut touched = false;
            sprite.each_shape(
                #[inline(always)]
                |shape, placement| {
                    if shape.bounds(placement).overlaps(bounds) {
                        touched |= own.body_touches(0, &[Volume::new(shape, placement)]);
                    }
                },
            )?;
            searching = !touched || visit(object)?;
            Ok(())
        })
    })
}

fn touches(call: Call) -> Result<bool> {
    let mut found = false;
    each_touched(call, |_| {
        found = true;
        Ok(false)
    })?;
    Ok(found)
}

fn touched(call: Call) -> Result<RArray> {
    let found = ruby().ary_new();
    each_touched(call, |sprite| Ok(found.push(sprite).map(|()| true)?))?;
    Ok(found)
}

/// The name of a method to call on each touching sprite.
#[derive(Clone, Copy)]
pub struct Callback(Option<rb_sys::ID>);

impl Callback {
    pub fn new(given: Option<&Value>, default: &LazyId) -> Result<Self> {
        let id = match given.copied() {
            None => LazyId::get_inner_with(default, &ruby()),
            Some(name) if raw::is_nil(name) => return Ok(Self(None)),
            Some(name) if RString::from_value(name).is_some() => name.funcall::<_, _, Symbol>("to_sym", ())?.into(),
            Some(name) => Symbol::from_value(name)
                .ok_or_else(|| Error::wrong_type("a callback's name", "a Symbol, a String or nil", name))?
                .into(),
        };
        Ok(Self(Some(magnus::rb_sys::AsRawId::as_raw(id))))
    }

    /// Whether the receiver answered `:discard`. A missing or private method is skipped.
    pub fn call(self, receiver: Value, other: Value) -> Result<bool> {
        let (Some(id), receiver) = (self.0, receiver.as_raw()) else { return Ok(false) };
        // SAFETY: ordinary calls on live objects, with their exceptions caught.
        let answer = unsafe {
            Value::from_raw(protect(|| match rb_sys::rb_respond_to(receiver, id) {
                0 => raw::nil().as_raw(),
                _ => rb_sys::rb_funcallv(
                    receiver,
                    id,
                    (rb_sys::rb_obj_method_arity(receiver, id) != 0).into(),
                    &other.as_raw(),
                ),
            })?)
        };
        Ok(Key::Discard.is(answer))
    }
}

fn check(call: Call) -> Result<bool> {
    static SHOT: LazyId = LazyId::new("shot");
    static HIT: LazyId = LazyId::new("hit");
    let (first, second) = (call.args[0], call.args.get(1).copied().unwrap_or(call.args[0]));
    let (shot, hit) = (Callback::new(call.args.get(2), &SHOT)?, Callback::new(call.args.get(3), &HIT)?);
    let within = raw::same(first, second) && Array::new(first).is_some();
    let shot = if within { hit } else { shot };
    Rooted::with(|sprites| {
        with_arena(|arena| {
            let own = gather(arena, first, sprites)?;
            let first_other = if within { 0 } else { sprites.values().len() };
            let others = (!within).then(|| gather(arena, second, sprites)).transpose()?;
            if shot.0.or(hit.0).is_none() {
                return Ok(own.touching_pairs(others.as_ref(), |_, _| ControlFlow::Break(())).is_break());
            }
            let mut pairs = ArenaVec::new_in(arena);
            let search = own.touching_pairs(others.as_ref(), |i, j| {
                pairs.push([i as u32, (first_other + j) as u32]);
                if pairs.len() < MAX_PAIRS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            if search.is_break() {
                return Err(Error::dxruby(format_args!("one check can report fewer than {MAX_PAIRS} touching pairs")));
            }
            pairs.iter().try_for_each(|pair| report(sprites, pair.map(|index| index as usize), shot, hit))?;
            Ok(!pairs.is_empty())
        })
    })
}

/// A sprite that answers `:discard` is struck from `sprites`.
fn report(sprites: &Rooted, [i, j]: [usize; 2], shot: Callback, hit: Callback) -> Result<()> {
    let [a, b] = [i, j].map(|index| sprites.values()[index]);
    if [a, b].iter().all(|&object| raw::data::<Sprite>(object).is_some_and(|sprite| !sprite.vanished.get())) {
        for (index, discarded) in [(i, shot.call(a, b)?), (j, hit.call(b, a)?)] {
            if discarded {
                sprites.values()[index] = raw::nil();
            }
        }
    }
    Ok(())
}

pub fn init(class: RClass) -> std::result::Result<(), magnus::Error> {
    methods!(class, "===" 1..=1 => touches, "check" 1..=1 => touched);
    methods!(class.singleton_class()?, "check" 1..=4 => check);
    Ok(())
}
