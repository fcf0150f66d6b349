//! New images that are resized or blurred copies.

use graphics::{Size, Work};
use magnus::{RClass, RHash, Value};
use pictures::Fit;

use super::Image;
use crate::accounting::make_room;
use crate::ruby::{Choice, Error, Held, Key, Options, Result, background, methods};

/// For each pixel of a translucent picture.
const RESIZING_WORK: u64 = 40;
const BLURRING_WORK: u64 = 40;

fn resize(image: Held<Image>, width: Option<i32>, height: Option<i32>, keywords: Option<RHash>) -> Result<Value> {
    let mut given = Options::new();
    let keywords = given.read_only(keywords, &[Key::Fit])?;
    let fit = match keywords.get::<Choice>(Key::Fit)?.as_ref().map(|Choice(name)| name.as_str()) {
        None | Some("fill") => Fit::Fill,
        Some("cover") => Fit::Cover,
        Some("contain") => Fit::Contain,
        Some(other) => return Err(Error::argument(format_args!("fit must be fill, cover or contain, not {other}"))),
    };
    let picture = image.snapshot()?;
    let own = picture.view().size;
    let in_proportion = |side: i32, own_side: u16, other_side: u16| {
        (f64::from(side) * f64::from(other_side) / f64::from(own_side)).round().max(1.0) as i32
    };
    let wanted = match (width, height) {
        (Some(width), Some(height)) => Size::checked(width, height),
        (Some(width), None) => Size::checked(width, in_proportion(width, own.width, own.height)),
        (None, Some(height)) => Size::checked(in_proportion(height, own.height, own.width), height),
        (None, None) => return Err(Error::argument("resize needs a width or a height")),
    }?;
    make_room(wanted.bytes())?;
    // The picture between the two passes may have the longer of each side.
    let bounds = Size::new(own.width.max(wanted.width), own.height.max(wanted.height));
    let work = Work::of_pixels(bounds) * RESIZING_WORK;
    Image::wrap(background::run(work, move |_| pictures::resize(picture.view(), wanted, fit))??)
}

fn blur(image: Held<Image>, deviation: f64) -> Result<Value> {
    if !deviation.is_finite() || deviation < 0.0 {
        return Err(Error::argument(format_args!("the blur must be 0 or more, not {deviation}")));
    }
    make_room(image.size()?.bytes())?;
    let picture = image.snapshot()?;
    let work = Work::of_pixels(picture.view().size) * BLURRING_WORK;
    Image::wrap(background::run(work, move |_| pictures::blur(picture.view(), deviation))??)
}

pub fn init(class: RClass) -> Result<()> {
    methods!(class,
        "resize"(width, height, [keywords]) => resize,
        "blur"(deviation) => blur,
    )
}
