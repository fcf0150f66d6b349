//! Colours, blends and filters as arguments. DXRuby's own methods wrap a channel that is out of
//! range, and the methods that we add clamp it.

use graphics::{Blend, Color, Filter};
use magnus::{RString, Value};

use super::raw::{self, Array};
use super::{Error, FromArg, Key, Result, Text, ruby};
use crate::advice;
use crate::constants::TEXF_POINT;

/// A colour that remembers whether it was given with alpha.
#[derive(Clone, Copy)]
pub struct Channels {
    pub color: Color,
    pub has_alpha: bool,
}

impl FromArg for Channels {
    #[inline(always)]
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        let array = Array::new(value).filter(|array| array.len() >= 3).ok_or_else(|| not_a_color(value, name))?;
        let has_alpha = array.len() > 3;
        let mut packed = 0xff;
        let mut index = 0;
        while index < 3 + usize::from(has_alpha) {
            let Some(level) = raw::level(array.at(index)) else {
                return Ok(Self { color: converted(array, has_alpha)?, has_alpha });
            };
            packed = packed << 8 | u32::from(level);
            index += 1;
        }
        Ok(Self { color: Color(packed), has_alpha })
    }
}

/// For channels that are not all Integers from 0 to 255.
#[inline(never)]
fn converted(array: Array, has_alpha: bool) -> Result<Color> {
    let mut packed = 0xff;
    let mut stray = None;
    for index in 0..3 + usize::from(has_alpha) {
        let whole = i32::from_arg(array.at(index), "each channel of a colour")?;
        stray = stray.or(u8::try_from(whole).is_err().then_some(whole));
        packed = packed << 8 | u32::from(whole as u8);
    }
    advice::check_color(array, stray)?;
    Ok(Color(packed))
}

#[cold]
fn not_a_color(value: Value, name: &str) -> Error {
    const EXPECTED: &str = "[red, green, blue] or [alpha, red, green, blue]";
    match Array::new(value) {
        Some(array) => Error::new(
            ruby().exception_type_error(),
            format_args!("{name} must be {EXPECTED}, not an Array of {}", array.len()),
        ),
        None => Error::wrong_type(name, EXPECTED, value),
    }
}

impl FromArg for Color {
    #[inline(always)]
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        Channels::from_arg(value, name).map(|channels| channels.color)
    }
}

/// The ordinary blend comes first.
const BLENDS: [(Key, Blend); 8] = [
    (Key::Alpha, Blend::Alpha),
    (Key::Add, Blend::Add),
    (Key::None, Blend::None),
    (Key::Add2, Blend::Add2),
    (Key::Sub, Blend::Sub),
    (Key::Sub2, Blend::Sub2),
    (Key::Multiply, Blend::Multiply),
    (Key::Screen, Blend::Screen),
];

/// `None` for the ordinary blend, and for anything unknown, which is drawn as that.
#[inline(always)]
pub fn special_blend(value: Value) -> Option<Blend> {
    let given = Key::of(value)?;
    BLENDS[1..].iter().find(|&&(key, _)| key == given).map(|&(_, blend)| blend)
}

impl FromArg for Blend {
    #[inline(always)]
    fn from_arg(value: Value, _: &str) -> Result<Self> {
        special_blend(value).map_or_else(|| advice::check_ordinary_blend(value).map(|()| Self::Alpha), Ok)
    }
}

/// A blend as the methods that we add take it, which refuse an unknown one.
pub struct KnownBlend(pub Blend);

impl FromArg for KnownBlend {
    #[inline]
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        Key::choose(value, name, &BLENDS).map(Self)
    }
}

/// A number that is clamped to 0 to 255.
#[derive(Clone, Copy)]
pub struct Opacity(pub u8);

impl FromArg for Opacity {
    #[inline(always)]
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        f32::from_arg(value, name).map(|number| Self(number as u8))
    }
}

/// A colour as the methods that we add take it: an Array, or a CSS String.
#[derive(Clone, Copy)]
pub struct CssColor(pub Color);

impl FromArg for CssColor {
    #[inline]
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        let Some(array) = Array::new(value).filter(|array| matches!(array.len(), 3 | 4)) else {
            return Self::from_text(value, name);
        };
        let mut packed = 0xff;
        for index in 0..array.len().min(4) {
            let channel = Opacity::from_arg(array.at(index), name)
                .map_err(|error| error.instead_of_type_error(|| bad_color(name)))?;
            packed = packed << 8 | u32::from(channel.0);
        }
        if array.iter().any(|channel| raw::fixnum(channel).is_none()) {
            advice::check_color(array, None)?;
        }
        Ok(Self(Color(packed)))
    }
}

impl CssColor {
    fn from_text(value: Value, name: &str) -> Result<Self> {
        RString::from_value(value).ok_or_else(|| bad_color(name))?;
        Text::from_arg(value, name)?.with(|text| {
            Color::from_css(text).map(Self).ok_or_else(|| {
                let shown: String = text.chars().take(60).collect();
                Error::argument(format_args!("{name} is not a CSS colour such as \"#f80\" or \"teal\": {shown:?}"))
            })
        })
    }
}

#[cold]
fn bad_color(name: &str) -> Error {
    Error::argument(format_args!("{name} must be [red, green, blue], [alpha, red, green, blue] or a CSS colour String"))
}

/// A `TEXF_` constant, as it was given.
#[derive(Clone, Copy)]
pub struct FilterNumber(pub i32);

impl FromArg for FilterNumber {
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        magnus::Integer::from_value(value).ok_or_else(|| Error::wrong_type(name, "a TEXF_ constant", value))?;
        i32::from_arg(value, name).map(Self)
    }
}

impl From<FilterNumber> for Filter {
    fn from(FilterNumber(number): FilterNumber) -> Self {
        if number > TEXF_POINT { Self::Linear } else { Self::Point }
    }
}
