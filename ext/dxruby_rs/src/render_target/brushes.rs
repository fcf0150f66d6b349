//! The paints of a smooth shape, and the keywords of its stroke.

use graphics::Color;
use graphics::canvas::Brush;
use graphics::shape::{Cap, Join, Stroke};
use magnus::{RString, Value};

use super::ImageOrTarget;
use crate::ruby::raw::{self, Array};
use crate::ruby::{CssColor, Error, FromArg, Held, Key, Options, Result, Text};
use crate::shape::Gradient;

/// SVG's.
const DEFAULT_MITER_LIMIT: f64 = 4.0;
/// A shape is given room for its longest possible miter.
const MAX_MITER_LIMIT: f64 = 1000.0;
const MAX_DASH_LENGTHS: usize = 256;

/// A value of `fill:` or `stroke:`.
pub enum Ink {
    None,
    Color(Color),
    Gradient(Held<Gradient>),
    Picture(ImageOrTarget),
}

impl FromArg for Ink {
    #[inline]
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        let color = || CssColor::from_arg(value, name).map(|color| Self::Color(color.0));
        if Array::new(value).is_some() {
            color()
        } else if RString::from_value(value).is_some() {
            if Text::from_arg(value, name)?.with(|text| text == "none") { Ok(Self::None) } else { color() }
        } else if let Some(gradient) = raw::data(value) {
            Ok(Self::Gradient(gradient))
        } else {
            let expected = "a colour Array, a CSS colour String, a Gradient, an Image or a RenderTarget";
            let refusal = || Error::argument(format_args!("{name} must be {expected}"));
            ImageOrTarget::new(value).map(Self::Picture).ok_or_else(refusal)
        }
    }
}

impl Ink {
    /// Brings a target up to date, which may run Ruby code.
    #[inline]
    pub fn update(&self) -> Result<()> {
        if let Self::Picture(picture) = self { picture.updated().map(drop) } else { Ok(()) }
    }

    #[inline]
    pub fn brush(&self) -> Result<Option<Brush<'static, Value>>> {
        Ok(match self {
            Self::None => None,
            Self::Color(color) => Some(Brush::Color(*color)),
            Self::Gradient(gradient) => Some(Brush::Gradient(gradient.0.clone())),
            Self::Picture(picture) => Some(Brush::Picture(picture.drawable()?)),
        })
    }
}

/// A length that a sum may have taken a little below zero, which counts as zero. NaN stays, and draws nothing.
pub struct NonNegative(pub f64);

impl FromArg for NonNegative {
    #[inline]
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        f64::from_arg(value, name).map(|number| Self(if number < 0.0 { 0.0 } else { number }))
    }
}

impl FromArg for Cap {
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        Key::choose(value, name, &[(Key::Butt, Self::Butt), (Key::Round, Self::Round), (Key::Square, Self::Square)])
    }
}

impl FromArg for Join {
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        Key::choose(value, name, &[(Key::Miter, Self::Miter), (Key::Round, Self::Round), (Key::Bevel, Self::Bevel)])
    }
}

#[inline]
pub fn stroke_from(keywords: &Options) -> Result<Stroke> {
    let stroke = Stroke::new(keywords.get(Key::Width)?.unwrap_or(1.0))
        .with_caps(keywords.get(Key::Cap)?.unwrap_or(Cap::Butt))
        .with_join(keywords.get(Key::Join)?.unwrap_or(Join::Miter))
        .with_miter_limit(keywords.get(Key::MiterLimit)?.unwrap_or(DEFAULT_MITER_LIMIT).clamp(1.0, MAX_MITER_LIMIT));
    let offset = keywords.get(Key::DashOffset)?.unwrap_or(0.0);
    match keywords.get(Key::Dash)? {
        Some(lengths) => dashed(stroke, lengths, offset),
        None => Ok(stroke),
    }
}

fn dashed(stroke: Stroke, lengths: Array, offset: f64) -> Result<Stroke> {
    let numbers = lengths.iter().take(MAX_DASH_LENGTHS + 1).map(|length| f64::from_arg(length, "each length in dash"));
    let lengths = numbers.collect::<Result<Vec<_>>>()?;
    // An odd list is gone through twice before the pattern repeats.
    let period = 2.0 * lengths.iter().sum::<f64>();
    if lengths.len() > MAX_DASH_LENGTHS || lengths.iter().any(|&length| length < 0.0) || !period.is_finite() {
        return Err(Error::argument(format_args!(
            "dash must have up to {MAX_DASH_LENGTHS} finite lengths of 0 or more"
        )));
    }
    if !offset.is_finite() {
        return Err(Error::argument("dash_offset must be finite"));
    }
    Ok(if period > 0.0 { stroke.with_dashes(offset.rem_euclid(period), lengths) } else { stroke })
}
