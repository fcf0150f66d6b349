//! `draw_font` and `draw_font_ex` on a target.

use graphics::text::{Font, TextDraw};
use graphics::{Color, Paint};
use magnus::Value;

use super::arguments::{Appearance, Destination, placement_from};
use crate::advice;
use crate::font::fonts;
use crate::image::lettering::{is_smooth, lettering};
use crate::ruby::{Channels, Coordinate, Key, Options, Result, Text};

pub fn draw_font(
    this: Destination,
    x: Coordinate,
    y: Coordinate,
    text: Text,
    font: Font,
    options: Options,
) -> Result<Value> {
    advice::check_options(&options, &advice::DRAW_FONT)?;
    let placement = placement_from(&options)?;
    let given = Appearance::from_options(&options)?;
    let color = match options.get(Key::Color)? {
        Some(Channels { color, has_alpha: true }) => color,
        other => other.map_or(Color::WHITE, |channels| channels.color).with_alpha(given.paint.color.alpha()),
    };
    // As in DXRuby, `blend` has no effect here.
    let appearance = Appearance { paint: Paint { color, ..Paint::PLAIN }, shader: None, ..given };
    let position = Coordinate::point(x, y);
    let mut canvas = this.canvas()?;
    appearance.with_look(|&look| {
        text.with(|text| fonts().draw_glyphs(&mut canvas, &TextDraw { position, text, font: &font, placement, look }))
    })?;
    Ok(this.value())
}

pub fn draw_font_ex(
    this: Destination,
    x: Coordinate,
    y: Coordinate,
    text: Text,
    font: Font,
    options: Options,
) -> Result<Value> {
    advice::check_options(&options, &advice::DRAW_FONT_EX)?;
    let placement = placement_from(&options)?;
    let appearance = Appearance::from_options(&options)?;
    let lettering = lettering(&options, font.size)?;
    let position = Coordinate::point(x, y);
    let mut canvas = this.canvas()?;
    appearance.with_look(|&look| {
        text.with(|text| {
            let draw = TextDraw { position, text, font: &font, placement, look };
            fonts().draw_label(&mut canvas, &draw, lettering, is_smooth(&options))
        })
    })?;
    Ok(this.value())
}
