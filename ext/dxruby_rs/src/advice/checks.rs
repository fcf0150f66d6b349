//! Noticing each mistake. Any of these may run Ruby code, so no borrow may be held.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use graphics::Size;
use magnus::value::ReprValue;
use magnus::{RArray, RHash, RString, Symbol, Value};

use super::{advise, is_on};
use crate::ruby::Key::{self, *};
use crate::ruby::raw::{self, Array};
use crate::ruby::{Options, Result, Text, make};
use crate::shader::core::{Core, Kind, name_of};
use crate::typesetting::typeset;

/// The options that one method reads.
pub struct Known {
    method: &'static str,
    keys: u128,
}

const PLACEMENT: u128 =
    Key::set(&[ScaleX, ScaleY, Scalex, Scaley, Angle, CenterX, CenterY, Centerx, Centery, OffsetSync]);
const LOOK: u128 = Key::set(&[Z, Alpha, Tint, Flash, Filter, Shader]);
const LETTERING: u128 =
    Key::set(&[Color, Edge, EdgeColor, EdgeWidth, EdgeLevel, Shadow, ShadowColor, ShadowX, ShadowY, ShadowEdge]);

pub const DRAW_EX: Known = Known { method: "draw_ex", keys: PLACEMENT | LOOK | Key::set(&[Blend]) };
pub const DRAW_MORPH: Known =
    Known { method: "draw_morph", keys: Key::set(&[Dividex, Dividey, DivideX, DivideY, Alpha, Blend, Color, Z]) };
pub const DRAW_FONT: Known = Known { method: "draw_font", keys: PLACEMENT | LOOK | Key::set(&[Color]) };
pub const DRAW_FONT_EX: Known = Known { method: "draw_font_ex", keys: DRAW_EX.keys | IMAGE_DRAW_FONT_EX.keys };
pub const IMAGE_DRAW_FONT_EX: Known = Known { method: "Image#draw_font_ex", keys: LETTERING | Key::set(&[Aa]) };
pub const EFFECT_IMAGE_FONT: Known = Known { method: "effect_image_font", keys: LETTERING };
pub const FONT_NEW: Known = Known { method: "Font.new", keys: Key::set(&[Weight, Italic, AutoFitting]) };

#[inline(always)]
pub fn check_options(options: &Options, known: &Known) -> Result<()> {
    options.hash_with_more_than(known.keys).map_or(Ok(()), |hash| advise_on_options(hash, known))
}

#[cold]
fn advise_on_options(hash: RHash, known: &Known) -> Result<()> {
    advise("unknown_options", || details((known.method, hash, make::array(Key::names_in(known.keys))?)))
}

/// A tuple, as an Array.
fn details(tuple: impl magnus::IntoValue + Copy) -> Result<RArray> {
    Ok(RArray::from_value(make::value(tuple)?).expect("a tuple becomes an Array"))
}

/// For a value that names none of the special blends.
#[inline(always)]
pub fn check_ordinary_blend(blend: Value) -> Result<()> {
    if raw::is_truthy(blend) && !Alpha.is(blend) { advise("unknown_blend", || details((blend,))) } else { Ok(()) }
}

/// A program that has given a Float well over 1 knows the scale, and its small ones are the ends of fades.
static FLOATS_REACH_255: AtomicBool = AtomicBool::new(false);

pub(super) fn floats_reach_255() -> bool {
    FLOATS_REACH_255.load(Relaxed)
}

/// Whether it is a Float that looks meant for a scale of 0 to 1.
#[inline]
fn is_fraction(level: Value) -> bool {
    let Some(number) = raw::immediate_number(level).filter(|_| raw::fixnum(level).is_none()) else { return false };
    if number > 1.0 && number < 256.0 {
        FLOATS_REACH_255.store(true, Relaxed);
    }
    number > 0.0 && number <= 1.0 && !floats_reach_255()
}

/// For an alpha or the like, which was converted to `whole`.
#[inline(never)]
pub fn check_level(name: &str, level: Value, whole: i32) -> Result<()> {
    if u8::try_from(whole).is_err() {
        advise("out_of_range", || details((name, whole)))
    } else if is_fraction(level) {
        advise("fraction", || details((name, level)))
    } else {
        Ok(())
    }
}

/// For a colour that is not all Integers from 0 to 255. `stray` is a channel that wraps around, if there is one.
#[inline(never)]
pub fn check_color(color: Array, stray: Option<i32>) -> Result<()> {
    if let Some(channel) = stray {
        return advise("out_of_range", || details(("each channel of a colour", channel)));
    }
    if floats_reach_255() {
        return Ok(());
    }
    let fractions = color.iter().take(4).filter(|&channel| is_fraction(channel)).count();
    if fractions > 0 { advise("fractional_color", || details((color.value(),))) } else { Ok(()) }
}

pub fn check_tiles(sheet: Size, columns: i32, rows: i32) -> Result<()> {
    if columns <= sheet.width.into() && rows <= sheet.height.into() || columns < 1 || rows < 1 {
        return Ok(());
    }
    advise("empty_tiles", || details(((sheet.width, sheet.height), (columns, rows))))
}

/// `font` is what was found for `name`.
pub fn check_font(font: &graphics::text::Font, name: Value) -> Result<()> {
    let Some(string) = RString::from_value(name).filter(|string| is_on() && !string.is_empty()) else { return Ok(()) };
    let name = name_of(string.as_value(), "name")?;
    // A font that was found answers with the name that it was asked by, and otherwise with its family's.
    let is_found = name.with(|asked| font.name(asked).to_lowercase() == asked.to_lowercase());
    if is_found {
        return Ok(());
    }
    advise("unknown_font", || {
        let families = typeset(Option::None, |typesetter, _| typesetter.family_names())?;
        details((name.value(), make::array(families.iter().map(String::as_str))?))
    })
}

pub fn check_technique(core: &Core, technique: Value) -> Result<()> {
    if !is_on() || Symbol::from_value(technique).is_none() && RString::from_value(technique).is_none() {
        return Ok(());
    }
    let name = name_of(technique, "technique")?;
    let effect = || core.compiled().map(|compiled| compiled.effect.clone());
    let is_known = |name: &str| effect().map(|effect| effect.techniques.iter().any(|known| known.name == name));
    if name.with(is_known).unwrap_or(true) {
        return Ok(());
    }
    advise("unknown_technique", || {
        details((name.value(), make::array(effect()?.techniques.iter().map(|known| known.name.as_str()))?))
    })
}

pub fn check_parameters(core: &Core, source: &Text) -> Result<()> {
    let is_missing = |kind| matches!(kind, Kind::Numbers { length: 0, .. } | Kind::Texture(Option::None));
    if !core.compiled()?.declared.iter().any(|declared| is_missing(declared.kind)) {
        return Ok(());
    }
    advise("unknown_parameters", || {
        let declared = core.compiled()?.declared.clone();
        let missing = declared.iter().filter(|declared| is_missing(declared.kind));
        details((make::array(missing.map(|declared| declared.name.as_str()))?, source.value()))
    })
}
