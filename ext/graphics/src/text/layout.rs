//! Lines of text, on targets and on images.

use std::hash::BuildHasher;
use std::sync::Arc;

use glam::{IVec2, Vec2, vec2};

use super::cache::Cache;
use super::glyphs::Glyphs;
use super::{Font, Fonts, Style};
use crate::draw::{Paint, Queue, Transform};
use crate::image::{Bitmap, Lettering, Point, ViewMut};
use crate::{Color, Error, Graphics, Result, Size, Source};

/// A long text at a huge size, shrunk to fit, could otherwise ask for gigabytes of glyphs.
const MAX_NEW_GLYPH_BYTES: i64 = 256 << 20;

/// The style, size, lettering and smoothing, then the text as a 128-bit hash, so that a hit allocates nothing.
type LabelKey = (Style, i32, Lettering, bool, [u64; 2]);

/// Finished `draw_font_ex` images, since most text stays the same from frame to frame.
#[derive(Default)]
pub(super) struct Labels {
    images: Cache<LabelKey, Option<Arc<Source>>, { 4 << 20 }>,
    hashers: [foldhash::quality::RandomState; 2],
}

/// One `draw_font`.
pub struct TextDraw {
    pub at: Point,
    pub transform: Transform,
    pub paint: Paint,
    pub z: f32,
    /// Glyphs that cannot reach a target of this size are left out.
    pub target: Size,
}

impl Fonts {
    /// Reserves one image for each glyph.
    pub fn reserve(
        &mut self,
        graphics: &mut Graphics,
        queue: &mut Queue,
        font: &Font,
        text: &str,
        draw: &TextDraw,
    ) -> Result<()> {
        let (transformed, mapping) = (draw.transform.as_shift().is_none(), draw.transform.mapping());
        let reach = reach_of(font) as f32 * draw.transform.scale.abs().max_element();
        let (least, most) =
            (-IVec2::from(draw.at).as_vec2() - reach, draw.target.as_vec2() - IVec2::from(draw.at).as_vec2() + reach);
        let bytes_before = graphics.pixel_bytes() as i64;
        let (mut x, mut y) = (0_i32, font.ascent);
        for character in text.chars() {
            if character == '\n' {
                (x, y) = (0, y.saturating_add(font.height()));
                continue;
            }
            let glyph = self.glyphs.get(font.style, character);
            let pen: Vec2 = if transformed { mapping(vec2(x as f32, y as f32)) } else { vec2(x as f32, y as f32) };
            if pen.cmpge(least).all()
                && pen.cmple(most).all()
                && let Some(stamp) = self.glyphs.stamp(graphics, font.style, character, glyph, transformed)?
            {
                let offset = [x.saturating_add(stamp.offset[0]), y.saturating_add(stamp.offset[1])];
                let source = queue.keep(&stamp.source);
                queue.transformed(draw.at, source, Transform { offset, ..draw.transform }, draw.paint, draw.z)?;
                let new_bytes = (graphics.pixel_bytes() as i64 - bytes_before).max(0);
                Error::unless_within("the bytes of the glyphs of one text", new_bytes, 0, MAX_NEW_GLYPH_BYTES)?;
            }
            x = x.saturating_add(glyph.advance);
        }
        Ok(())
    }

    /// Paints one line with the top left of its cell at `at`.
    pub fn paint(
        &mut self,
        canvas: &mut ViewMut,
        at: Point,
        font: &Font,
        text: &str,
        lettering: &Lettering,
        smooth: bool,
    ) {
        paint(&mut self.glyphs, canvas, at.map(i64::from), font, text, lettering, smooth);
    }

    /// The image that `draw_font_ex` draws, with the text inset by the edge's width; `None` if it is empty.
    pub fn label(
        &mut self,
        graphics: &mut Graphics,
        font: &Font,
        text: &str,
        lettering: Lettering,
        smooth: bool,
    ) -> Result<Option<Arc<Source>>> {
        let (Labels { images, hashers }, glyphs) = (&mut self.labels, &mut self.glyphs);
        let key = (font.style, font.size, lettering, smooth, hashers.each_ref().map(|hasher| hasher.hash_one(text)));
        let make = || {
            let (width, [wider, taller]) = (glyphs.width(font.style, text), lettering.margin());
            if width == 0 {
                return Ok((None, 0));
            }
            let width = width + i64::from(font.size / 2) + wider;
            Error::unless_within("the width of a draw_font_ex text", width, 1, Size::MAX_SIDE.into())?;
            let mut bitmap = Bitmap::new(Size::checked(width, i64::from(font.height()) + taller)?, Color::CLEAR)?;
            paint(glyphs, &mut bitmap.view_mut(), [lettering.edge_width(); 2], font, text, &lettering, smooth);
            let bytes = size_of_val(bitmap.pixels()) + Source::OVERHEAD_BYTES;
            Ok((Some(Arc::new(graphics.create_image(bitmap.filed_under(memory::Category::Text)))), bytes))
        };
        images.get(key, make).cloned()
    }
}

/// How far from its pen a glyph's ink can be.
fn reach_of(font: &Font) -> i32 {
    3 * font.height().max(font.style.pixels_per_em() as i32) + 2
}

fn paint(
    glyphs: &mut Glyphs,
    canvas: &mut ViewMut,
    [mut x, top]: [i64; 2],
    font: &Font,
    text: &str,
    lettering: &Lettering,
    smooth: bool,
) {
    let y = top + i64::from(font.ascent);
    let [reach_x, reach_y] =
        lettering.margin().map(|margin| i64::from(reach_of(font)) + margin.abs() + 4 * lettering.edge_width().abs());
    if y < -reach_y || y > i64::from(canvas.size.height) + reach_y {
        return;
    }
    for character in text.chars() {
        if x > i64::from(canvas.size.width) + reach_x {
            break;
        }
        if x >= -reach_x {
            let ink = glyphs.ink(font.style, character, smooth, lettering.edge);
            lettering.paint(
                canvas,
                [x + i64::from(ink.offset[0]), y + i64::from(ink.offset[1])],
                &ink.body,
                ink.rim.as_ref(),
            );
        }
        x += i64::from(glyphs.get(font.style, character).advance);
    }
}
