//! Edges and shadows.

use graphics::Color;
use graphics::image::{Edge, Lettering, Shadow};
use magnus::RClass;
use magnus::typed_data::Obj;

use super::Image;
use crate::ruby::{Call, Key, Options, Result, methods};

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

fn effect_image_font(call: Call) -> Result<Obj<Image>> {
    let image = call.receiver::<Image>()?;
    let lettering = lettering(&call.get(0, "options")?, image.size()?.height.into())?;
    Ok(Image::wrap(image.read(|glyph| lettering.apply_to(glyph))??))
}

pub fn init(class: RClass) {
    methods!(class, "effect_image_font" 0..=1 => effect_image_font);
}
