//! The catalogue for those who draw text by other means, on a thread that may take its time.

use std::sync::Arc;

use super::catalogue::Catalogue;
use super::face::{Cut, FaceRef, FontFile};
use super::{Effort, Fonts};
use crate::Cancel;

/// A face's place among those that one `FontFinder` has found.
type FaceId = u32;

pub struct FontFinder {
    catalogue: &'static Catalogue,
    found: Vec<FaceRef>,
}

impl Fonts {
    pub fn finder(&'static self) -> FontFinder {
        FontFinder { catalogue: &self.catalogue, found: Vec::new() }
    }
}

impl FontFinder {
    /// The face of the first name that is known, else the default one, which an empty name also means.
    pub fn first_of<'a>(&mut self, names: impl Iterator<Item = &'a str>, weight: u16, italic: bool) -> Option<FaceId> {
        let find = |name| self.catalogue.find(name, Cut { weight, italic }, &mut Effort::until(Cancel::never())).ok();
        let default = find("")?;
        let known = |name| find(name).filter(|&face| face != default || face.name_like(name).is_some());
        let face = names.take_while(|name| !name.is_empty()).find_map(known).unwrap_or(default);
        Some(self.id_of(face))
    }

    /// A face that has the character.
    pub fn fallback(&mut self, character: char) -> Option<FaceId> {
        let face = self.catalogue.fallback(&character.to_string(), Cut::REGULAR, &mut Effort::until(Cancel::never()));
        Some(self.id_of(face.ok()??))
    }

    /// The face's file, and its place among the faces there.
    pub fn file(&self, face: FaceId) -> (Arc<FontFile>, u32) {
        let face = self.found[face as usize];
        (face.file.clone(), face.index)
    }

    fn id_of(&mut self, face: FaceRef) -> FaceId {
        let id = self.found.iter().position(|&found| found == face).unwrap_or(self.found.len());
        if id == self.found.len() {
            self.found.push(face);
        }
        id as FaceId
    }
}
