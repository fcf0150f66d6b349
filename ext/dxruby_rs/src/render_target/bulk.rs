//! `draw_many`: one picture at many places.

use glam::Vec2;
use graphics::draw::{Blend, Paint, Queue};
use magnus::{RString, Value};
use memory::{Arena, ArenaVec};

use super::drawing::truncated;
use super::{Picture, Placement, RenderTarget};
use crate::ruby::files::with_bytes;
use crate::ruby::raw::Array;
use crate::ruby::{Call, Error, FromArg, Key, Options, Result, ruby};

#[cold]
fn bad_length(message: std::fmt::Arguments) -> Error {
    Error::new(ruby().exception_arg_error(), message)
}

/// From a flat Array, or a String from `pack("f*")`.
fn numbers<'a>(arena: &'a Arena, list: Value, name: &str) -> Result<&'a [f32]> {
    let allowed = |count: usize| {
        graphics::Error::unless_within("the length of a list", count as i64, 0, 2 * Queue::MAX_DRAWS as i64)
    };
    if let Some(array) = Array::new(list) {
        let mut numbers = ArenaVec::with_capacity_in(allowed(array.len())? as usize, arena);
        for value in array.iter().take(array.len()) {
            numbers.push(f32::from_arg(value, name)?);
        }
        return Ok(numbers.into_bump_slice());
    }
    let packed =
        RString::from_value(list).ok_or_else(|| Error::wrong_type(name, "an Array or a packed String", list))?;
    if !packed.len().is_multiple_of(size_of::<f32>()) {
        return Err(bad_length(format_args!("{name} must come from pack(\"f*\"), but has {} bytes", packed.len())));
    }
    allowed(packed.len() / size_of::<f32>())?;
    Ok(with_bytes(packed, |bytes| {
        arena.alloc_slice_fill_iter(bytes.as_chunks().0.iter().map(|&bytes| f32::from_ne_bytes(bytes)))
    }))
}

/// An option's numbers: one for all sprites, or one for each.
struct Column<'a>(&'a [f32]);

impl<'a> Column<'a> {
    fn read(arena: &'a Arena, value: Value, name: &str, count: usize) -> Result<Option<Self>> {
        if Array::new(value).is_none() && RString::from_value(value).is_none() {
            return Ok(Option::<f32>::from_arg(value, name)?.map(|one| Self(arena.alloc([one]))));
        }
        let list = numbers(arena, value, name)?;
        if list.len() != count {
            return Err(bad_length(format_args!("{name} has {} numbers for {count} positions", list.len())));
        }
        Ok(Some(Self(list)))
    }

    fn at(&self, index: usize) -> f32 {
        self.0[index.min(self.0.len() - 1)]
    }
}

pub fn draw_many(call: Call) -> Result<Value> {
    let target = RenderTarget::called(call);
    // z may be left out before the options.
    let has_z =
        call.args.len() == 4 || call.args.get(2).is_some_and(|&third| magnus::RHash::from_value(third).is_none());
    let z = if has_z { call.get_or(2, "z", 0.0)? } else { 0.0 };
    let options: Options = call.get(2 + usize::from(has_z), "options")?;
    let blend: Blend = options.get(Key::Blend)?.unwrap_or_default();
    memory::with_arena(|arena| {
        let (positions, []) = numbers(arena, call.args[1], "positions")?.as_chunks::<2>() else {
            return Err(bad_length(format_args!("positions must hold an x and a y for each sprite")));
        };
        let column = |key, name| Column::read(arena, options.value(key), name, positions.len());
        let (angles, scales, alphas) =
            (column(Key::Angle, "angle")?, column(Key::Scale, "scale")?, column(Key::Alpha, "alpha")?);
        // As in every draw, the low eight bits of an alpha count.
        let paint = |index| Paint::new(alphas.as_ref().map_or(255, |alphas| alphas.at(index) as i32 as u8), blend);
        let picture: Picture = call.get(0, "image")?;
        let (centre, origin) = (picture.size()?.as_vec2() / 2.0, target.origin());
        let mut sprites = positions.iter().map(|&position| Vec2::from(position)).enumerate();
        target.reserve(picture, |pending, source| {
            pending.queue.make_room(positions.len())?;
            if angles.is_none() && scales.is_none() {
                let draws = sprites.map(|(index, position)| (target.less_origin(truncated(position)), paint(index)));
                pending.queue.images(source, blend, z, draws);
                return Ok(());
            }
            sprites.try_for_each(|(index, position)| {
                let degrees = angles.as_ref().map_or(0.0, |angles| angles.at(index));
                let scale = Vec2::splat(scales.as_ref().map_or(1.0, |scales| scales.at(index)));
                let placement = Placement { degrees, scale, paint: paint(index), z, ..Placement::PLAIN };
                let transform = placement.transform(centre);
                pending.place(placement.corner(position - origin, &transform), source, transform, &placement)
            })
        })
    })?;
    Ok(call.this)
}
