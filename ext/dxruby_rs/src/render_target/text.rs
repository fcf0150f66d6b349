//! `draw_font` and `draw_font_ex` on a target.

use glam::{IVec2, Vec2};
use graphics::Color;
use graphics::draw::{Blend, Paint};
use graphics::text::{Font, TextDraw};
use magnus::Value;

use super::RenderTarget;
use super::drawing::Placement;
use crate::engine::graphics;
use crate::font::fonts;
use crate::image::lettering::{is_smooth, lettering};
use crate::ruby::{Call, Channels, Key, Options, Result, Text};

pub fn draw_font(call: Call) -> Result<Value> {
    let (target, at) = (RenderTarget::called(call), call.pair(0, ["x", "y"])?);
    let (text, font, options) =
        (call.get::<Text>(2, "string")?, call.get::<Font>(3, "font")?, call.get::<Options>(4, "options")?);
    let placement = Placement::from_options(&options)?;
    let color = match options.get(Key::Color)? {
        Some(Channels { color, has_alpha: true }) => color,
        given => given.map_or(Color::WHITE, |given| given.color).with_alpha(placement.paint.color.alpha()),
    };
    let draw = TextDraw {
        at: target.less_origin(at),
        transform: placement.transform(Vec2::ZERO),
        paint: Paint { color, ..Paint::new(255, Blend::Alpha) },
        z: placement.z,
        target: target.size()?,
    };
    let mut pending = target.pending()?;
    text.with(|text| fonts().reserve(&mut graphics(), &mut pending.queue, &font, text, &draw))?;
    Ok(call.this)
}

/// Letters the text on an image of its own, and draws that as `draw_ex` would.
pub fn draw_font_ex(call: Call) -> Result<Value> {
    let (target, at) = (RenderTarget::called(call), call.pair::<i32>(0, ["x", "y"])?);
    let (text, font, options) =
        (call.get::<Text>(2, "string")?, call.get::<Font>(3, "font")?, call.get::<Options>(4, "options")?);
    let (placement, lettering) = (Placement::from_options(&options)?, lettering(&options, font.size)?);
    let mut pending = target.pending()?;
    if let Some(label) =
        text.with(|text| fonts().label(&mut graphics(), &font, text, lettering, is_smooth(&options)))?
    {
        let transform = placement.transform(label.size().as_vec2() / 2.0);
        let corner =
            placement.corner(IVec2::from(at).as_vec2() - lettering.edge_width() as f32 - target.origin(), &transform);
        let source = pending.queue.keep(&label);
        pending.place(corner, source, transform, &placement)?;
    }
    Ok(call.this)
}
