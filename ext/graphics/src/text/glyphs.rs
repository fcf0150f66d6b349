//! Single characters: their advances, their ink, and their images for drawing as quads.

use std::convert::Infallible;
use std::sync::Arc;

use memory::{Category, Counted};
use swash::scale::{Render, ScaleContext, Source as Outline, StrikeWith};
use swash::zeno::{Angle, Transform};

use super::Style;
use super::cache::Cache;
use super::catalogue::{Catalogue, FaceId};
use super::face::is_bold;
use crate::image::{Bitmap, Coverage, Edge, Image, Point};
use crate::{Cancel, Color, Result, Size};

/// Drawn for a character that no font has, and for invalid bytes.
const REPLACEMENT: char = '□';
const SLANT_DEGREES: f32 = 14.0;
/// Keeps a damaged outline from asking for a vast bitmap.
const MAX_INK_SIDE: f32 = 8192.0;

#[derive(Clone, Copy, Default)]
pub struct Glyph {
    /// `None` for a control character.
    shape: Option<(FaceId, swash::GlyphId)>,
    pub advance: i32,
}

/// As Windows reports it.
#[derive(Clone, Copy, Debug)]
pub struct GlyphInfo {
    pub ink: Size,
    pub advance: i32,
    pub left: i32,
    /// Above the baseline.
    pub top: i32,
}

#[derive(Default)]
pub struct Ink {
    /// The top left corner, from the pen on the baseline.
    pub offset: Point,
    pub body: Coverage,
    pub rim: Option<Coverage>,
}

/// A glyph as a white image.
pub struct Stamp {
    pub offset: Point,
    pub image: Image,
}

/// The flag asks for smooth edges.
type InkKey = (Style, char, bool, Option<Edge>);

pub struct Glyphs {
    pub catalogue: Catalogue,
    scaler: ScaleContext,
    glyphs: Cache<(Style, char), Glyph, { 1 << 20 }>,
    inks: Cache<InkKey, Arc<Counted<Ink>>, { 4 << 20 }>,
    stamps: Cache<(Style, char, bool), Option<Stamp>, { 8 << 20 }>,
}

impl Style {
    pub(super) fn pixels_per_em(self) -> f32 {
        self.em as f32 / 64.0
    }
}

impl Glyphs {
    pub fn new(catalogue: Catalogue) -> Self {
        Self {
            catalogue,
            scaler: ScaleContext::new(),
            glyphs: Cache::default(),
            inks: Cache::default(),
            stamps: Cache::default(),
        }
    }

    pub fn trim(&mut self) {
        (self.glyphs, self.inks, self.stamps) = Default::default();
    }

    #[inline]
    pub fn get(&mut self, style: Style, character: char) -> Glyph {
        let Ok(glyph) = self
            .glyphs
            .get((style, character), || Ok::<_, Infallible>((look_up(&mut self.catalogue, style, character), 0)));
        *glyph
    }

    pub fn width(&mut self, style: Style, text: &str) -> i64 {
        text.chars().map(|character| i64::from(self.get(style, character).advance)).sum()
    }

    pub fn info(&mut self, style: Style, character: char) -> GlyphInfo {
        let (advance, ink) = (self.get(style, character).advance, self.ink(style, character, true, None));
        GlyphInfo { ink: ink.body.size, advance, left: ink.offset[0], top: -ink.offset[1] }
    }

    pub fn ink(&mut self, style: Style, character: char, smooth: bool, edge: Option<Edge>) -> Arc<Counted<Ink>> {
        let (glyph, edge) = (self.get(style, character), edge.map(|edge| Edge { color: Color::CLEAR, ..edge }));
        let Ok(ink) = self.inks.get((style, character, smooth, edge), || {
            let mut ink = rasterise(&mut self.scaler, &self.catalogue, style, glyph, smooth).unwrap_or_default();
            ink.rim = edge.and_then(|edge| ink.body.spread(edge, Cancel::never()));
            let bytes = size_of::<Ink>() + ink.body.levels.len() + ink.rim.as_ref().map_or(0, |rim| rim.levels.len());
            Ok::<_, Infallible>((Arc::new(Counted::new(Category::Text, bytes, ink)), bytes))
        });
        ink.clone()
    }

    /// `None` if the character has no ink. A clear `border` lets a filtered glyph fade out at its sides.
    /// If it has to be made, its size is added to `new_bytes`.
    #[inline]
    pub fn stamp(
        &mut self,
        style: Style,
        character: char,
        glyph: Glyph,
        border: bool,
        new_bytes: &mut usize,
    ) -> Result<&Option<Stamp>> {
        self.stamps.get((style, character, border), || {
            let Some(ink) = rasterise(&mut self.scaler, &self.catalogue, style, glyph, true) else {
                return Ok((None, 0));
            };
            let (inset, width) = (u16::from(border), usize::from(ink.body.size.width));
            let size = Size::new(ink.body.size.width + 2 * inset, ink.body.size.height + 2 * inset);
            let mut bitmap = Bitmap::new(size, Color::WHITE.with_alpha(0))?;
            for (y, levels) in (inset.into()..).zip(ink.body.levels.chunks(width)) {
                for (pixel, &level) in bitmap.view_mut().row(y)[inset.into()..].iter_mut().zip(levels) {
                    *pixel = Color::WHITE.with_alpha(Coverage::alpha(level)).0;
                }
            }
            let stamp = Stamp {
                offset: ink.offset.map(|axis| axis - i32::from(inset)),
                image: Image::new(bitmap.filed_under(Category::Text)),
            };
            let bytes = size.area() * size_of::<Color>() + Image::OVERHEAD_BYTES;
            *new_bytes += bytes;
            Ok((Some(stamp), bytes))
        })
    }
}

#[cold]
fn look_up(catalogue: &mut Catalogue, style: Style, character: char) -> Glyph {
    // A byte order mark is what a text file saved by Notepad starts with.
    if character.is_control() || matches!(character, '\u{200b}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}') {
        return Glyph::default();
    }
    let mut find = |character: char| {
        let own = catalogue.face(style.face).font().charmap().map(character) != 0;
        let face = if own { style.face } else { catalogue.fallback(character)? };
        Some((face, catalogue.face(face).font().charmap().map(character)))
    };
    let (face, id) = find(character).or_else(|| find(REPLACEMENT)).unwrap_or((style.face, 0));
    let advance =
        catalogue.face(face).font().glyph_metrics(&[]).scale(style.pixels_per_em()).advance_width(id).round() as i32;
    // Windows widens a face that it has to embolden itself by one pixel.
    let emboldened = style.bold && !is_bold(catalogue.face(face).weight) && advance > 0;
    Glyph { shape: Some((face, id)), advance: advance + i32::from(emboldened) }
}

#[cold]
fn rasterise(
    scaler: &mut ScaleContext,
    catalogue: &Catalogue,
    style: Style,
    glyph: Glyph,
    smooth: bool,
) -> Option<Ink> {
    let (face, id) = glyph.shape?;
    let (face, em) = (catalogue.face(face), style.pixels_per_em());
    let mut scaler = scaler.builder(face.font()).size(em).hint(true).build();
    if scaler
        .scale_outline(id)
        .is_some_and(|outline| outline.bounds().width().max(outline.bounds().height()) > MAX_INK_SIDE)
    {
        return None;
    }
    let slant =
        (style.italic && !face.italic).then(|| Transform::skew(Angle::from_degrees(SLANT_DEGREES), Angle::ZERO));
    let thickening = if style.bold && !is_bold(face.weight) { (em / 64.0).clamp(0.3, 1.0) } else { 0.0 };
    let image = Render::new(&[Outline::Outline, Outline::Bitmap(StrikeWith::BestFit)])
        .transform(slant)
        .embolden(thickening)
        .render(&mut scaler, id)?;
    let size = Size::checked(image.placement.width, image.placement.height).ok()?;
    let level = |&alpha: &u8| match smooth {
        true => ((u32::from(alpha) * u32::from(Coverage::FULL) + 127) / 255) as u8,
        false => Coverage::FULL * u8::from(alpha >= 112),
    };
    let body = Coverage { size, levels: image.data.get(..size.area())?.iter().map(level).collect() };
    Some(Ink { offset: [image.placement.left, -image.placement.top], body, rim: None })
}
