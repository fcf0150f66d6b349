//! Fonts, and text as images and quads. There is no kerning or shaping: DXRuby has none, and
//! programs lay themselves out by its whole-pixel advances.

mod cache;
mod catalogue;
mod face;
mod finder;
mod glyphs;
mod layout;

use std::path::PathBuf;

use catalogue::{Catalogue, FaceId};
pub use face::FontFile;
pub use finder::FontFinder;
pub use glyphs::GlyphInfo;
use glyphs::Glyphs;
use layout::Labels;
pub use layout::TextDraw;

use crate::{Error, Result};

/// What `Font.new` was asked for.
pub struct FontRequest<'a> {
    /// The cell height in pixels, or the em size with `auto_fitting`. A negative size swaps the two.
    pub size: i32,
    pub name: &'a str,
    pub weight: i32,
    pub italic: bool,
    pub auto_fitting: bool,
}

/// A face at a size. It owns nothing, so making one in every frame costs nothing.
#[derive(Clone, Copy, Debug)]
pub struct Font {
    style: Style,
    pub ascent: i32,
    pub descent: i32,
    /// The size that was asked for, without its sign.
    pub size: i32,
}

/// All that decides what a glyph looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Style {
    face: FaceId,
    /// In 64ths of a pixel.
    em: u32,
    bold: bool,
    italic: bool,
}

impl Font {
    pub const MAX_SIZE: i64 = 2048;
    /// Windows picks a size of its own for 0.
    const SIZE_FOR_ZERO: i32 = 18;

    pub fn height(&self) -> i32 {
        self.ascent + self.descent
    }
}

/// The known faces, and bounded caches of what has been drawn with them.
pub struct Fonts {
    glyphs: Glyphs,
    labels: Labels,
}

impl Fonts {
    /// `bundled` is the folder of the Ume fonts.
    pub fn new(bundled: PathBuf) -> Self {
        Self { glyphs: Glyphs::new(Catalogue::new(bundled)), labels: Labels::default() }
    }

    pub fn font(&mut self, request: &FontRequest) -> Result<Font> {
        Error::unless_within("a font's size", request.size.into(), -Font::MAX_SIZE, Font::MAX_SIZE)?;
        let size = if request.size == 0 { Font::SIZE_FOR_ZERO } else { request.size.abs() };
        let weight = if request.weight <= 0 { 400 } else { request.weight.min(1000) as u16 };
        let catalogue = &mut self.glyphs.catalogue;
        let id = catalogue.find(request.name, weight, request.italic)?;
        let face = catalogue.face(id);
        let cell_in_ems = face.ascent + face.descent;
        let em = if request.auto_fitting == (request.size >= 0) { size as f32 } else { size as f32 / cell_in_ems };
        let (ascent, height) = ((face.ascent * em).round() as i32, (cell_in_ems * em).round() as i32);
        let style =
            Style { face: id, em: (em * 64.0).round() as u32, bold: face::is_bold(weight), italic: request.italic };
        Ok(Font { style, ascent, descent: height - ascent, size })
    }

    /// Empties the caches.
    pub fn trim(&mut self) {
        self.glyphs.trim();
        self.labels = Labels::default();
    }

    /// Makes the faces in a font file available, and returns their family names.
    pub fn install(&mut self, file: &[u8]) -> Result<Vec<String>> {
        self.glyphs.catalogue.install(file)
    }

    /// The name of the face that `font` really uses: `asked` if it has that one.
    pub fn name(&self, font: &Font, asked: &str) -> String {
        let face = self.glyphs.catalogue.face(font.style.face);
        face.name_like(asked).unwrap_or(&face.family).to_owned()
    }

    /// Those of every font that can be asked for.
    pub fn family_names(&self) -> Vec<String> {
        self.glyphs.catalogue.family_names()
    }

    pub fn width(&mut self, font: &Font, text: &str) -> i64 {
        self.glyphs.width(font.style, text)
    }

    pub fn info(&mut self, font: &Font, character: char) -> GlyphInfo {
        self.glyphs.info(font.style, character)
    }
}
