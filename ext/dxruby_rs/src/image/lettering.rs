//! Text, edges and shadows on an image.

use std::sync::Arc;

use graphics::image::{Edge, Lettering, Point, Shadow};
use graphics::text::{Finish, Flow, Font, Passage};
use graphics::{Cancel, Color, Rect};
use magnus::{RClass, Value};

use super::Image;
use crate::advice;
use crate::ruby::{Held, Key, Options, Result, Text, background, methods, raw};
use crate::typesetting::typeset;

/// DXRuby ignores the alpha of these colours.
#[inline(always)]
fn opaque(options: &Options, key: Key, default: Color) -> Result<Color> {
    Ok(options.get(key)?.unwrap_or(default).with_alpha(255))
}

/// How far the shadow of a text of `height` falls, unless the options say.
pub fn shadow_offset(options: &Options, height: i32) -> Result<[i32; 2]> {
    let default = height / 24 + 1;
    Ok([options.get(Key::ShadowX)?.unwrap_or(default), options.get(Key::ShadowY)?.unwrap_or(default)])
}

/// `height` is that of the text.
#[inline(always)]
fn lettering(options: &Options, height: i32) -> Result<Lettering> {
    let edge = || -> Result<Edge> {
        Ok(Edge {
            color: opaque(options, Key::EdgeColor, Color::BLACK)?,
            width: options.get(Key::EdgeWidth)?.unwrap_or(2),
            level: options.get(Key::EdgeLevel)?.unwrap_or(4),
        })
    };
    let shadow = || -> Result<Shadow> {
        Ok(Shadow {
            color: opaque(options, Key::ShadowColor, Color::BLACK)?,
            offset: shadow_offset(options, height)?,
            of_edge: options.flag(Key::ShadowEdge),
        })
    };
    Ok(Lettering {
        color: opaque(options, Key::Color, Color::WHITE)?,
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

/// The options of `draw_font_ex` that say how its glyphs are painted.
#[inline(always)]
pub fn finish_from(options: &Options, font: &Font) -> Result<Finish> {
    let smooth = raw::is_nil(options.value(Key::Aa)) || options.flag(Key::Aa);
    Ok(Finish { lettering: lettering(options, font.size)?, smooth })
}

fn write(image: &Held<Image>, at: Point, text: Text, font: Font, finish: Finish) -> Result<Value> {
    let size = image.size()?;
    let passage = Passage { font, flow: Flow::Line };
    let writing = typeset(Some(&text), move |typesetter, text| {
        typesetter.writing_at(text, &passage, &finish, at.map(i64::from), size)
    })?;
    let Some(part) = writing.edges().and_then(|edges| Rect::clipped(edges, size)) else { return Ok(image.value()) };
    let work = writing.work(part.size);
    let shared = Arc::new((writing, Cancel::default()));
    let for_painting = shared.clone();
    let work_per_pixel = work.0.div_ceil(part.size.area() as u64);
    let painted =
        image.edit(part, work_per_pixel, move |mut pixels| for_painting.0.paint(&mut pixels, &for_painting.1));
    painted.inspect_err(|_| shared.1.request())??;
    Ok(image.value())
}

fn draw_font(image: Held<Image>, x: i32, y: i32, string: Text, font: Font, color: Option<Color>) -> Result<Value> {
    write(&image, [x, y], string, font, Finish::plain(color.unwrap_or(Color::WHITE).with_alpha(255)))
}

fn draw_font_ex(image: Held<Image>, x: i32, y: i32, string: Text, font: Font, options: Options) -> Result<Value> {
    advice::check_options(&options, &advice::IMAGE_DRAW_FONT_EX)?;
    write(&image, [x, y], string, font, finish_from(&options, &font)?)
}

pub fn init(class: RClass) -> Result<()> {
    methods!(class,
        "effect_image_font"([options]) => effect_image_font,
        "draw_font"(x, y, string, font, [color]) => draw_font,
        "draw_font_ex"(x, y, string, font, [options]) => draw_font_ex,
    )
}
