//! `draw_paragraph`.

use glam::dvec2;
use graphics::canvas::{Placement, Rounding};
use graphics::image::{Edge, Lettering, Shadow};
use graphics::text::{Finish, Flow, Font, Passage, Spot};
use graphics::{Blend, Color};
use magnus::value::ReprValue;
use magnus::{RHash, Value};

use super::arguments::{Appearance, Destination};
use super::text::TextDraw;
use crate::image::lettering::shadow_offset;
use crate::ruby::{CssColor, Error, Key, KnownBlend, Opacity, Options, Result, Text, raw, ruby};
use crate::typesetting::paragraph_from;

const MAX_EDGE_WIDTH: f64 = 128.0;

const KEYWORDS: &[Key] = {
    use Key::*;
    &[
        Width,
        Align,
        LineHeight,
        Reveal,
        Color,
        Edge,
        EdgeColor,
        EdgeWidth,
        Shadow,
        ShadowColor,
        ShadowX,
        ShadowY,
        ShadowEdge,
        Z,
        Alpha,
        Blend,
    ]
};

/// The colour of an edge or a shadow; `None` if there is to be none. Its switch is true, or is the colour itself.
fn color_if_on(options: &Options, switch: Key, color: Key) -> Result<Option<Color>> {
    if !options.flag(switch) {
        return Ok(None);
    }
    let key = if raw::same(options.value(switch), ruby().qtrue().as_value()) { color } else { switch };
    Ok(Some(options.get(key)?.map_or(Color::BLACK, |CssColor(color)| color)))
}

fn lettering_from(options: &Options, font: &Font) -> Result<Lettering> {
    let edge_width: f64 = options.get(Key::EdgeWidth)?.unwrap_or(2.0);
    if !(0.0..=MAX_EDGE_WIDTH).contains(&edge_width) {
        return Err(Error::argument(format_args!("edge_width must be from 0 to {MAX_EDGE_WIDTH}, not {edge_width}")));
    }
    let edge = |color| Edge { color, width: edge_width.ceil() as i32, level: 0 };
    let offset = shadow_offset(options, font.size)?;
    let shadow = |color| Shadow { color, offset, of_edge: options.flag(Key::ShadowEdge) };
    Ok(Lettering {
        color: options.get(Key::Color)?.map_or(Color::WHITE, |CssColor(color)| color),
        edge: color_if_on(options, Key::Edge, Key::EdgeColor)?.filter(|_| edge_width > 0.0).map(edge),
        shadow: color_if_on(options, Key::Shadow, Key::ShadowColor)?.map(shadow),
    })
}

pub fn draw_paragraph(
    this: Destination,
    x: f64,
    y: f64,
    text: Text,
    font: Font,
    keywords: Option<RHash>,
) -> Result<Value> {
    let mut given = Options::new();
    let options = given.read_only(keywords, KEYWORDS)?;
    let paragraph = paragraph_from(options)?;
    let lettering = lettering_from(options, &font)?;
    let alpha = options.get(Key::Alpha)?.map_or(255, |Opacity(alpha)| alpha);
    let blend = options.get(Key::Blend)?.map_or(Blend::Alpha, |KnownBlend(blend)| blend);
    let appearance = Appearance::new(alpha, blend, options.get(Key::Z)?.unwrap_or(0.0));
    let passage = Passage { font, flow: Flow::Paragraph(paragraph) };
    let draw = TextDraw { destination: &this, text: &text, passage, appearance };

    let finish = Finish { lettering, smooth: true };
    let placement = Placement::plain(Rounding::Fractional);
    let spot = Spot::new(&*this.canvas()?, dvec2(x, y), &placement, &font, finish.max_zoom(None));
    let Some(spot) = spot else { return Ok(this.value()) };
    // Quads of single glyphs overlap, which shows unless they are opaque and plainly blended.
    if finish == Finish::plain(lettering.color.with_alpha(255)) && alpha == 255 && blend == Blend::Alpha {
        draw.as_glyphs(spot, lettering.color)?;
    } else {
        let [width, height] = draw.measure()?;
        draw.as_picture(spot, finish, [0, 0, paragraph.width.map_or(width, |given| given as i64), height])?;
    }
    Ok(this.value())
}
