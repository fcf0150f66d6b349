//! Text, edges and shadows on an image.

use graphics::Color;
use graphics::image::{Edge, Lettering, Shadow};
use graphics::text::Font;
use magnus::{RClass, Value};

use super::Image;
use crate::font::fonts;
use crate::ruby::{Call, Key, Options, Result, Text, methods, raw};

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

fn effect_image_font(call: Call) -> Result<Value> {
    let image = call.receiver::<Image>()?;
    let lettering = lettering(&call.get(0, "options")?, image.size()?.height.into())?;
    Image::wrap(image.read(|glyph| lettering.apply_to(glyph))??)
}

pub fn is_smooth(options: &Options) -> bool {
    raw::is_nil(options.value(Key::Aa)) || options.flag(Key::Aa)
}

/// `style` reads the last argument, given the font.
fn write(call: Call, style: impl FnOnce(&Font) -> Result<(Lettering, bool)>) -> Result<Value> {
    let (at, text, font) = (call.pair(0, ["x", "y"])?, call.get::<Text>(2, "string")?, call.get(3, "font")?);
    let (lettering, smooth) = style(&font)?;
    call.receiver::<Image>()?
        .edit(|image| text.with(|text| fonts().paint(image, at, &font, text, &lettering, smooth)))?;
    Ok(call.this)
}

fn draw_font(call: Call) -> Result<Value> {
    write(call, |_| Ok((Lettering { color: call.get_or(4, "color", Color::WHITE)?, edge: None, shadow: None }, true)))
}

fn draw_font_ex(call: Call) -> Result<Value> {
    let options = call.get(4, "options")?;
    write(call, |font| Ok((lettering(&options, font.size)?, is_smooth(&options))))
}

pub fn init(class: RClass) -> Result<()> {
    methods!(class,
        "effect_image_font" 0..=1 => effect_image_font,
        "draw_font" 4..=5 => draw_font,
        "draw_font_ex" 4..=5 => draw_font_ex,
    )
}
