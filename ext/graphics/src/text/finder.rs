//! The catalogue for those who draw text by other means, on any thread.

use std::sync::Arc;

use super::Fonts;
use super::catalogue::{Catalogue, FaceId};
use super::face::FontFile;

/// It knows the fonts that were installed when it was made.
pub struct FontFinder(Catalogue);

impl Fonts {
    pub fn finder(&self) -> FontFinder {
        FontFinder(self.glyphs.catalogue.clone())
    }
}

impl FontFinder {
    /// The face of the first name that is known, else the default one, which an empty name also means.
    pub fn first_of<'a>(&mut self, names: impl Iterator<Item = &'a str>, weight: u16, italic: bool) -> Option<FaceId> {
        let default = self.0.find("", weight, italic).ok()?;
        for name in names.take_while(|name| !name.is_empty()) {
            let face = self.0.find(name, weight, italic).ok()?;
            if face != default || self.0.face(face).name_like(name).is_some() {
                return Some(face);
            }
        }
        Some(default)
    }

    /// A face that has the character.
    pub fn fallback(&mut self, character: char) -> Option<FaceId> {
        self.0.fallback(character)
    }

    /// The face's file, and its place among the faces there.
    pub fn file(&self, face: FaceId) -> (Arc<FontFile>, u32) {
        let face = self.0.face(face);
        (face.file.clone(), face.index)
    }
}
