//! Lines of text, on targets and on images.

use std::hash::BuildHasher;

use glam::{DVec2, Vec2, vec2};

use super::cache::Cache;
use super::glyphs::Glyphs;
use super::{Font, Fonts, Style};
use crate::canvas::{Canvas, Drawable, Look, Placement, Pose, Rounding};
use crate::image::{Bitmap, Image, Lettering, Point, ViewMut};
use crate::{Color, Error, Result, Size};

/// A long text at a huge size, shrunk to fit, could otherwise ask for gigabytes of glyphs.
const MAX_NEW_GLYPH_BYTES: i64 = 256 << 20;

/// The style, size, lettering and smoothing, then the text as a 128-bit hash, so that a hit allocates nothing.
type LabelKey = (Style, i32, Lettering, bool, [u64; 2]);

/// Finished `draw_font_ex` images, since most text stays the same from frame to frame.
#[derive(Default)]
pub(super) struct Labels {
    images: Cache<LabelKey, Option<Image>, { 4 << 20 }>,
    hashers: [foldhash::quality::RandomState; 2],
}

/// One `draw_font` or `draw_font_ex`.
pub struct TextDraw<'a, H> {
    pub position: DVec2,
    pub text: &'a str,
    pub font: &'a Font,
    /// Its rounding is ignored, since each method has its own.
    pub placement: Placement,
    pub look: Look<'a, H>,
}

impl Fonts {
    /// `draw_font`: reserves one image for each glyph that can be seen.
    pub fn draw_glyphs<H: Copy>(&mut self, canvas: &mut Canvas<H>, draw: &TextDraw<H>) -> Result<()> {
        let font = draw.font;
        let anchor = canvas.anchor(draw.position, Rounding::Whole, Vec2::ZERO);
        let pose = draw.placement.pose(Size::default());
        let state = canvas.state();
        let Some(view) = state.view(canvas.size().into()) else { return Ok(()) };
        let is_stretched = !pose.is_upright() || state.camera.is_some();
        let mapping = pose.affine(DVec2::ZERO);
        let reach = reach_of(font) as f32 * pose.scale.abs().max_element();
        let least = (view[0] - anchor.position()).as_vec2() - reach;
        let most = (view[1] - anchor.position()).as_vec2() + reach;
        let mut new_bytes = 0;
        let mut x = 0_i32;
        let mut y = font.ascent;
        for character in draw.text.chars() {
            if character == '\n' {
                x = 0;
                y = y.saturating_add(font.height());
                continue;
            }
            let glyph = self.glyphs.get(font.style, character);
            let pen = vec2(x as f32, y as f32);
            let placed = if is_stretched { mapping.transform_point2(pen.as_dvec2()).as_vec2() } else { pen };
            if placed.cmpge(least).all()
                && placed.cmple(most).all()
                && let Some(stamp) = self.glyphs.stamp(font.style, character, glyph, is_stretched, &mut new_bytes)?
            {
                Error::unless_within("the bytes of the glyphs of one text", new_bytes as i64, 0, MAX_NEW_GLYPH_BYTES)?;
                let offset = pen + vec2(stamp.offset[0] as f32, stamp.offset[1] as f32);
                canvas.draw_posed(anchor, Drawable::fixed(&stamp.image), Pose { offset, ..pose }, &draw.look)?;
            }
            x = x.saturating_add(glyph.advance);
        }
        Ok(())
    }

    /// `draw_font_ex`: letters the text on an image of its own, and draws that as `draw_ex` would.
    pub fn draw_label<H: Copy>(
        &mut self,
        canvas: &mut Canvas<H>,
        draw: &TextDraw<H>,
        lettering: Lettering,
        smooth: bool,
    ) -> Result<()> {
        let Some(label) = self.label(draw.font, draw.text, lettering, smooth)? else { return Ok(()) };
        let placement =
            Placement { rounding: Rounding::Label { inset: lettering.edge_width() as i32 }, ..draw.placement };
        canvas.draw(draw.position, Drawable::fixed(label), &placement, &draw.look)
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
    fn label(&mut self, font: &Font, text: &str, lettering: Lettering, smooth: bool) -> Result<&Option<Image>> {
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
            let bytes = size_of_val(bitmap.pixels()) + Image::OVERHEAD_BYTES;
            Ok((Some(Image::new(bitmap.filed_under(memory::Category::Text))), bytes))
        };
        images.get(key, make)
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
