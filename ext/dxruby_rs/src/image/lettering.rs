//! Text, edges and shadows on an image.

use graphics::Color;
use graphics::image::{Edge, Lettering, Point, Shadow, ViewMut};
use graphics::text::Font;
use magnus::{RClass, Value};

use super::Image;
use crate::advice;
use crate::font::fonts;
use crate::ruby::{Held, Key, Options, Result, Text, background, methods, raw};

/// `height` is that of the text, which sets the default distance of its shadow.
pub fn lettering(options: &Options, height: i32) -> Result<Lettering> {
    let edge = || -> Result<Edge> {
        Ok(Edge {
            color: options.get(Key::EdgeColor)?.unwrap_or(Color::BLACK),
            width: options.get(Key::EdgeWidth)?.unwrap_or(2),
            level: options.get(Key::EdgeLevel)?.unwrap_or(4),
        })
    };
    let shadow = || -> Result<Shadow> {
        Ok(Shadow {
            color: options.get(Key::ShadowColor)?.unwrap_or(Color::BLACK),
            offset: [options.get(Key::ShadowX)?, options.get(Key::ShadowY)?]
                .map(|offset| offset.unwrap_or(height / 24 + 1)),
            of_edge: options.flag(Key::ShadowEdge),
        })
    };
    Ok(Lettering {
        color: options.get(Key::Color)?.unwrap_or(Color::WHITE),
        edge: options.flag(Key::Edge).then(edge).transpose()?,
        shadow: options.flag(Key::Shadow).then(shadow).transpose()?,
    })
}

fn effect_image_font(image: Held<Image>, options: Options) -> Result<Value> {
    advice::check_options(&options, &advice::EFFECT_IMAGE_FONT)?;
    let lettering = lettering(&options, image.size()?.height.into())?;
    let glyph = image.snapshot()?;
    let work = lettering.work_for(glyph.view().size);
    Image::wrap(background::run(work, move |cancel| lettering.apply_to(glyph.view(), cancel))??)
}

pub fn is_smooth(options: &Options) -> bool {
    raw::is_nil(options.value(Key::Aa)) || options.flag(Key::Aa)
}

fn write(image: &Held<Image>, at: Point, text: Text, font: Font, lettering: Lettering, smooth: bool) -> Result<Value> {
    let whole = image.size()?.into();
    let paint = |mut pixels: ViewMut| text.with(|text| fonts().paint(&mut pixels, at, &font, text, &lettering, smooth));
    image.pixels_mut()?.edit(whole, paint)?;
    Ok(image.value())
}

fn draw_font(image: Held<Image>, x: i32, y: i32, string: Text, font: Font, color: Option<Color>) -> Result<Value> {
    let lettering = Lettering { color: color.unwrap_or(Color::WHITE), edge: None, shadow: None };
    write(&image, [x, y], string, font, lettering, true)
}

fn draw_font_ex(image: Held<Image>, x: i32, y: i32, string: Text, font: Font, options: Options) -> Result<Value> {
    advice::check_options(&options, &advice::IMAGE_DRAW_FONT_EX)?;
    write(&image, [x, y], string, font, lettering(&options, font.size)?, is_smooth(&options))
}

pub fn init(class: RClass) -> Result<()> {
    methods!(class,
        "effect_image_font"([options]) => effect_image_font,
        "draw_font"(x, y, string, font, [color]) => draw_font,
        "draw_font_ex"(x, y, string, font, [options]) => draw_font_ex,
    )
}
