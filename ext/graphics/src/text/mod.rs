//! Fonts, and text as quads and pictures.
//!
//! ```text
//! text ─▶ needs no shaping? ── yes ─▶ characters: one glyph each, at DXRuby's whole advances ─┐
//!               └─ no, or a paragraph ─▶ shaping ─▶ wrapping ─▶ layout ───────────────────────┴▶ passage: glyphs, pens
//!
//! passage ─▶ stamps: a quad for each glyph
//!         └▶ pictures: the glyphs painted together, for an edge, a shadow, an effect or an Image
//! ```
//!
//! | File | Job |
//! | --- | --- |
//! | `catalogue`, `system`, `face` | Which face has a name or a grapheme |
//! | `typesetter`, `effort`, `cache` | One piece of work on the shared caches, within a budget |
//! | `spot` | Where a text lands on a canvas, and at what zoom it is rasterised |
//! | `ink`, `color_glyph` | One glyph's pixels |

mod cache;
mod catalogue;
mod characters;
mod color_glyph;
mod effort;
mod face;
mod finder;
mod ink;
mod layout;
mod passage;
mod pictures;
mod shaping;
mod shift_jis;
mod spot;
mod stamps;
mod system;
mod typesetter;
mod unicode;
mod wrapping;
mod writing;

use std::hash::{Hash, Hasher};
use std::path::PathBuf;

use catalogue::Catalogue;
pub use characters::GlyphInfo;
pub use effort::Effort;
pub use face::FontFile;
use face::{Cut, FaceRef};
pub use finder::FontFinder;
use fork::Lock;
pub use passage::{Align, Flow, Paragraph, Passage};
pub use pictures::{Finish, Label, LabelFrame};
pub use spot::Spot;
pub use stamps::{PlacedStamp, Stamp};
use typesetter::Caches;
pub use typesetter::Typesetter;
pub use writing::Writing;

use crate::{Error, Result};

/// Positions within a text are counted in these parts of a pixel.
const SUBPIXELS: i64 = 64;

/// The size and style that a font was asked for in.
#[derive(Clone, Copy)]
pub struct FontRequest {
    /// The cell height in pixels, or the em size with `auto_fitting`. A negative size swaps the two.
    pub size: i32,
    pub weight: i32,
    pub italic: bool,
    pub auto_fitting: bool,
}

impl FontRequest {
    fn cut(&self) -> Cut {
        let weight = if self.weight <= 0 { Cut::REGULAR.weight } else { self.weight.min(1000) as u16 };
        Cut { weight, italic: self.italic }
    }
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

/// All that decides which glyph a character gets, and its advance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Style {
    face: FaceRef,
    /// In `SUBPIXELS`.
    em: u32,
    cut: Cut,
}

impl Hash for Style {
    /// In few enough bits that a character fits beside them in one round of the hasher.
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.face.address());
        state.write_u32(self.em << 11 | u32::from(self.cut.weight) << 1 | u32::from(self.cut.italic));
    }
}

impl Style {
    fn pixels_per_em(self) -> f32 {
        self.em as f32 / SUBPIXELS as f32
    }

    /// Whether `face` has to be thickened to look as bold as was asked.
    fn emboldens(self, face: FaceRef) -> bool {
        self.cut.is_bold() && !face.cut.is_bold() && !face.has_color
    }
}

/// One glyph of a face.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Glyph {
    face: FaceRef,
    id: u16,
}

impl Font {
    pub const MAX_SIZE: i64 = 2048;
    /// Windows picks a size of its own for 0.
    const SIZE_FOR_ZERO: i32 = 18;

    #[inline]
    fn new(face: FaceRef, request: &FontRequest) -> Result<Self> {
        Error::unless_within("a font's size", request.size.into(), -Self::MAX_SIZE, Self::MAX_SIZE)?;
        let size = if request.size == 0 { Self::SIZE_FOR_ZERO } else { request.size.abs() };
        let cell_in_ems = face.ascent + face.descent;
        let em = if request.auto_fitting == (request.size >= 0) { size as f32 } else { size as f32 / cell_in_ems };
        let ascent = (face.ascent * em).round() as i32;
        let height = (cell_in_ems * em).round() as i32;
        let style = Style { face, em: (em * SUBPIXELS as f32).round() as u32, cut: request.cut() };
        Ok(Self { style, ascent, descent: height - ascent, size })
    }

    pub fn height(&self) -> i32 {
        self.ascent + self.descent
    }

    /// The name of the face that it really uses: `asked` if it has that one.
    pub fn name(&self, asked: &str) -> String {
        let face = self.style.face;
        face.name_like(asked).unwrap_or(&face.family).to_owned()
    }
}

/// The known faces, and bounded caches of what has been drawn with them. All threads share one.
pub struct Fonts {
    catalogue: Catalogue,
    caches: Lock<Caches>,
    hashers: [foldhash::quality::RandomState; 2],
}

impl Fonts {
    /// `bundled` is the folder of the Ume fonts.
    pub fn new(bundled: PathBuf) -> Self {
        Self { catalogue: Catalogue::new(bundled), caches: Lock::default(), hashers: Default::default() }
    }

    /// Empties the caches.
    pub fn trim(&self) {
        self.caches.lock().clear();
    }

    /// Makes the faces in a font file available, and returns their family names.
    pub fn install(&self, file: Vec<u8>) -> Result<Vec<String>> {
        let faces = self.catalogue.take_in(file)?;
        if self.catalogue.install(&faces) {
            // Names and missing characters may now find other faces.
            self.trim();
        }
        let mut families = Vec::new();
        for face in faces.iter() {
            if !families.contains(&face.family) {
                families.push(face.family.clone());
            }
        }
        Ok(families)
    }

    /// A font of that very file, which is not installed by this.
    pub fn load(&self, file: Vec<u8>, request: &FontRequest) -> Result<Font> {
        let faces = self.catalogue.take_in(file)?;
        Font::new(self.catalogue.choose(&faces, request.cut()), request)
    }
}
