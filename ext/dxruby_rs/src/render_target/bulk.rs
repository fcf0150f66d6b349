//! `draw_many`: one picture at many places.

use graphics::canvas::{Canvas, Look, Many};
use graphics::{Color, Coloring, Paint};
use magnus::{RHash, RString, Value};
use memory::ArenaVec;

use super::{Destination, ImageOrTarget};
use crate::accounting;
use crate::ruby::files::with_bytes;
use crate::ruby::raw::{self, Array};
use crate::ruby::{CssColor, Error, FilterNumber, FromArg, Key, Options, Result, Scratch};

/// Room for `count` items, unless that is more than any update takes.
fn list_with_room<T>(scratch: Scratch<'_>, count: usize) -> Result<ArenaVec<'_, T>> {
    graphics::Error::unless_within("the length of a list", count as i64, 0, 2 * Canvas::<Value>::MAX_DRAWS as i64)?;
    scratch.list(count)
}

fn converted<'a, T: FromArg>(scratch: Scratch<'a>, array: Array, name: &str) -> Result<&'a [T]> {
    let count = array.len();
    let mut items = list_with_room(scratch, count)?;
    for value in array.iter().take(count) {
        items.push(T::from_arg(value, name)?);
    }
    Ok(items.into_bump_slice())
}

/// From a flat Array, or a String from `pack("f*")`.
fn numbers<'a>(scratch: Scratch<'a>, list: Value, name: &str) -> Result<&'a [f32]> {
    if let Some(array) = Array::new(list) {
        return converted(scratch, array, name);
    }
    let packed =
        RString::from_value(list).ok_or_else(|| Error::wrong_type(name, "an Array or a packed String", list))?;
    if !packed.len().is_multiple_of(size_of::<f32>()) {
        return Err(Error::argument(format_args!(
            "{name} must come from pack(\"f*\"), but has {} bytes",
            packed.len()
        )));
    }
    let count = packed.len() / size_of::<f32>();
    let mut numbers = list_with_room::<f32>(scratch, count)?;
    numbers.resize(count, 0.0);
    with_bytes(packed, |bytes| {
        // Making room may have let another thread shorten it.
        let bytes =
            bytes.get(..size_of_val(&numbers[..])).ok_or_else(|| Error::argument(format_args!("{name} changed")))?;
        bytemuck::cast_slice_mut(&mut numbers).copy_from_slice(bytes);
        Ok::<_, Error>(())
    })?;
    Ok(numbers.into_bump_slice())
}

fn one_for_each<'a, T>(list: &'a [T], key: Key, items: &str, count: usize) -> Result<&'a [T]> {
    if list.len() == count {
        return Ok(list);
    }
    Err(Error::argument(format_args!("{} has {} {items} for {count} positions", key.name(), list.len())))
}

/// An option's numbers: one for all sprites, or one for each of `count`.
fn column<'a>(scratch: Scratch<'a>, options: &Options, key: Key, default: f32, count: usize) -> Result<&'a [f32]> {
    let value = options.value(key);
    if Array::new(value).is_none() && RString::from_value(value).is_none() {
        return Ok(scratch.arena().alloc([options.get(key)?.unwrap_or(default)]));
    }
    one_for_each(numbers(scratch, value, key.name())?, key, "numbers", count)
}

/// `tint` and `alpha` together: one colour for all sprites, or one for each of `count`.
fn tints<'a>(scratch: Scratch<'a>, options: &Options, count: usize) -> Result<&'a [Color]> {
    let is_one_color = |list: &Array| raw::immediate_number(list.at(0)).is_some();
    let colors = match Array::new(options.value(Key::Tint)).filter(|list| !is_one_color(list)) {
        Some(list) => one_for_each(converted(scratch, list, "each tint")?, Key::Tint, "colours", count)?,
        None => scratch.arena().alloc([options.get(Key::Tint)?.unwrap_or(CssColor(Color::WHITE))]),
    };
    let alphas = column(scratch, options, Key::Alpha, 255.0, count)?;
    let length = colors.len().max(alphas.len()).min(count);
    let mut tints = list_with_room(scratch, length)?;
    let pairs = colors.iter().cycle().zip(alphas.iter().cycle()).take(length);
    tints.extend(
        pairs.map(|(color, &alpha)| Paint::new(alpha as u8, <_>::default()).colored(color.0, Coloring::Tint).color),
    );
    Ok(tints.into_bump_slice())
}

/// z may be left out before the keywords, or be one of them.
pub fn draw_many(
    this: Destination,
    image: ImageOrTarget,
    positions: Value,
    z: Value,
    keywords: Option<RHash>,
) -> Result<Value> {
    use Key::{Alpha, Angle, Blend, Filter, Flash, Scale, Tint, Z};
    let keywords_for_z = RHash::from_value(z).filter(|_| keywords.is_none());
    let mut given = Options::new();
    let options =
        given.read_only(keywords.or(keywords_for_z), &[Angle, Scale, Alpha, Tint, Flash, Filter, Blend, Z])?;
    let z = if keywords_for_z.is_some() { None } else { Option::<f32>::from_arg(z, "z")? };
    let look = Look {
        flash: options.get::<CssColor>(Flash)?.map_or(Color::CLEAR, |flash| flash.0),
        filter: options.get::<FilterNumber>(Filter)?.map(Into::into),
        ..Look::new(Paint::new(255, options.get(Blend)?.unwrap_or_default()), options.get(Z)?.or(z).unwrap_or(0.0))
    };
    image.updated()?;
    Scratch::with(|scratch| {
        let (positions, []) = numbers(scratch, positions, "positions")?.as_chunks::<2>() else {
            return Err(Error::argument("positions must hold an x and a y for each sprite"));
        };
        let many = Many {
            positions,
            degrees: column(scratch, options, Angle, 0.0, positions.len())?,
            scales: column(scratch, options, Scale, 1.0, positions.len())?,
            tints: tints(scratch, options, positions.len())?,
        };
        let coming = this.canvas()?.growth_for_many(many, &look);
        accounting::make_room(coming)?;
        let image = image.drawable()?;
        this.canvas()?.draw_many(image, many, &look)?;
        Ok(this.value())
    })
}
