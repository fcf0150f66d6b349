//! `===`, `check` and `Sprite.check`.

use std::ops::ControlFlow;

use collision::{Group, Volume};
use magnus::rb_sys::AsRawId;
use magnus::value::{Id, LazyId};
use magnus::{Object, RArray, RClass, RString, Symbol, Value};
use memory::{ArenaVec, NoRoom};

use super::Sprite;
use crate::ruby::raw::{self, Array};
use crate::ruby::{
    Error, FromArg, Held, Key, Result, Rooted, Scratch, calls, functions, make, methods, nested, protect, ruby,
};

/// Reporting so many takes seconds, so the check is surely a mistake.
const MAX_PAIRS: usize = 1 << 25;
/// If more touch, they are only counted at first, and found again as they are reported.
const MOST_LISTED_PAIRS: usize = 1 << 18;

#[cold]
fn no_room(_: NoRoom) -> Error {
    graphics::Error::NoRoom("this check").into()
}

/// Adds the sprites in `list` that can collide to a new group, and to the end of the rooted list.
fn gather(scratch: Scratch<'_>, list: Value) -> Result<Group<'_>> {
    let expected = Array::new(list).map_or(1, Array::len);
    scratch.expect(expected * Group::BYTES_PER_BODY)?;
    let mut group = Group::new(scratch.arena(), expected).map_err(no_room)?;
    scratch.report()?;
    nested::each_leaf(list, &mut |object| {
        if let Some(sprite) = raw::data::<Sprite>(object) {
            sprite.each_shape(
                #[inline(always)]
                |shape, placement| group.add_volume(Volume::new(shape, placement)),
            )?;
            if group.finish_body().map_err(no_room)? {
                scratch.rooted.push(object)?;
            }
        }
        Ok(())
    })?;
    Ok(group)
}

/// Visits the sprites in `others` that `sprite` touches, while `visit` says to go on.
#[inline(always)]
fn each_touched(sprite: &Sprite, others: Value, mut visit: impl FnMut(Value) -> Result<bool>) -> Result<()> {
    Scratch::with(|scratch| {
        let mut own = Group::new(scratch.arena(), 1).map_err(no_room)?;
        sprite.each_shape(|shape, placement| own.add_volume(Volume::new(shape, placement)))?;
        if !own.finish_body().map_err(no_room)? {
            return Ok(());
        }
        let bounds = own.bounds(0);
        let mut searching = true;
        nested::each_leaf(others, &mut |object| {
            let Some(other) = raw::data::<Sprite>(object).filter(|_| searching) else { return Ok(()) };
            let mut touched = false;
            other.each_shape(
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

fn touches(sprite: Held<Sprite>, others: Value) -> Result<bool> {
    let mut found = false;
    each_touched(&sprite, others, |_| {
        found = true;
        Ok(false)
    })?;
    Ok(found)
}

fn touched(sprite: Held<Sprite>, others: Value) -> Result<RArray> {
    let found = make::empty_array()?;
    each_touched(&sprite, others, |other| Ok(found.push(other).map(|()| true)?))?;
    Ok(found)
}

/// An optional argument for which nil is not the same as leaving it out.
struct Given<T>(Option<T>);

impl<T: FromArg> FromArg for Given<T> {
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        Ok(Self(Some(T::from_arg(value, name)?)))
    }

    fn omitted(_: &str) -> Result<Self> {
        Ok(Self(None))
    }
}

/// The name of a method to call on each touching sprite, or none.
#[derive(Clone, Copy)]
pub struct Callback(Option<rb_sys::ID>);

impl FromArg for Callback {
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        if raw::is_nil(value) {
            return Ok(Self(None));
        }
        let symbol = match RString::from_value(value) {
            Some(string) => calls::to_symbol(string)?,
            None => {
                Symbol::from_value(value).ok_or_else(|| Error::wrong_type(name, "a Symbol, a String or nil", value))?
            }
        };
        protect(|| Self(Some(Id::from(symbol).as_raw())))
    }
}

static SHOT: LazyId = LazyId::new("shot");
static HIT: LazyId = LazyId::new("hit");

impl Callback {
    pub fn shot() -> Self {
        Self(Some(LazyId::get_inner_with(&SHOT, &ruby()).as_raw()))
    }

    pub fn hit() -> Self {
        Self(Some(LazyId::get_inner_with(&HIT, &ruby()).as_raw()))
    }

    /// Whether the receiver answered `:discard`. A missing or private method is skipped.
    pub fn call(self, receiver: Value, other: Value) -> Result<bool> {
        let Some(id) = self.0 else { return Ok(false) };
        Ok(Key::Discard.is(calls::report_collision(receiver, id, other)?))
    }
}

fn check(first: Value, second: Given<Value>, shot: Given<Callback>, hit: Given<Callback>) -> Result<bool> {
    let second = second.0.unwrap_or(first);
    let shot = shot.0.unwrap_or_else(Callback::shot);
    let hit = hit.0.unwrap_or_else(Callback::hit);
    let within = raw::same(first, second) && Array::new(first).is_some();
    let shot = if within { hit } else { shot };
    Scratch::with(|scratch| {
        let sprites = scratch.rooted;
        let own = gather(scratch, first)?;
        let first_other = if within { 0 } else { sprites.values().len() };
        let others = (!within).then(|| gather(scratch, second)).transpose()?;
        make_room_to_search(scratch)?;
        if shot.0.or(hit.0).is_none() {
            return Ok(own.touching_pairs(others.as_ref(), |_, _| ControlFlow::Break(())).is_break());
        }
        each_touching_pair(scratch, &own, others.as_ref(), |i, j| report(sprites, [i, first_other + j], shot, hit))
    })
}

fn make_room_to_search(scratch: Scratch) -> Result<()> {
    let bytes = scratch.rooted.values().len() * Group::SEARCH_BYTES_PER_BODY;
    // An arena takes back its last list, and keeps the room.
    scratch.list::<u8>(bytes).map(drop)
}

/// Visits none if there are too many. False if no pair touches.
fn each_touching_pair(
    scratch: Scratch,
    own: &Group,
    others: Option<&Group>,
    mut visit: impl FnMut(usize, usize) -> Result<()>,
) -> Result<bool> {
    let mut listed = ArenaVec::new_in(scratch.arena());
    let mut count = 0;
    let search = own.touching_pairs(others, |i, j| {
        if count == listed.len() && count < MOST_LISTED_PAIRS && listed.try_reserve(1).is_ok() {
            listed.push([i as u32, j as u32]);
        }
        count += 1;
        if count < MAX_PAIRS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    if search.is_break() {
        return Err(Error::dxruby(format_args!("one check can report fewer than {MAX_PAIRS} touching pairs")));
    }
    scratch.report()?;
    if count == listed.len() {
        listed.iter().try_for_each(|&[i, j]| visit(i as usize, j as usize))?;
        return Ok(count > 0);
    }
    make_room_to_search(scratch)?;
    let search = own.touching_pairs(others, |i, j| visit(i, j).map_or_else(ControlFlow::Break, ControlFlow::Continue));
    search.break_value().map_or(Ok(true), Err)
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

pub fn init(class: RClass) -> Result<()> {
    LazyId::force(&SHOT, &ruby());
    LazyId::force(&HIT, &ruby());
    methods!(class, "==="(others) => touches, "check"(others) => touched)?;
    functions!(class.singleton_class()?, "check"(first, [second, shot, hit]) => check)
}
