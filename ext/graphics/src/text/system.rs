//! The system's fonts: their names, and the characters that each has.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use icu_properties::PropertyNamesLong;
use swash::FontRef;

use super::face::{Cut, has_color, has_outlines, names_of, same_name, weights_of};
use super::unicode::{Script, is_neutral};

/// A file, and a face's place among those in it.
pub type Location = (PathBuf, u32);

fn location_of(face: &fontdb::FaceInfo) -> Option<Location> {
    let fontdb::Source::File(path) = &face.source else { return None };
    Some((path.clone(), face.index))
}

fn is_italic(face: &fontdb::FaceInfo) -> bool {
    face.style != fontdb::Style::Normal
}

/// What a first, quick scan finds.
pub struct Names(fontdb::Database);

impl Names {
    pub fn scan() -> Self {
        let mut database = fontdb::Database::new();
        database.load_system_fonts();
        Self(database)
    }

    pub fn families(&self) -> impl Iterator<Item = String> {
        self.0.faces().flat_map(|face| face.families.iter().map(|(name, _)| name.clone()))
    }

    pub fn find(&self, name: &str, wanted: Cut) -> Option<Location> {
        let lowercase = name.to_lowercase();
        // fontdb knows only the typographic family: "Arial Black" is one of the names of a face of "Arial".
        let has_name = |file: &[u8], index: u32| {
            FontRef::from_index(file, index as usize)
                .is_some_and(|font| names_of(font).iter().any(|known| same_name(known, name)))
        };
        let matches = |face: &&fontdb::FaceInfo| {
            face.families.iter().map(|(family, _)| family.to_lowercase()).any(|family| {
                family == lowercase
                    || (lowercase.starts_with(&family) && self.0.with_face_data(face.id, has_name) == Some(true))
            })
        };
        let nearest = self.0.faces().filter(matches).min_by_key(|face| {
            let distance = wanted.distance_to(&(face.weight.0..=face.weight.0), is_italic(face));
            (face.stretch != fontdb::Stretch::Normal, distance, &face.post_script_name)
        });
        location_of(nearest?)
    }
}

/// A face that may serve for characters that another lacks.
pub struct Candidate {
    pub location: Location,
    name: String,
    is_stretched: bool,
    is_italic: bool,
    weights: RangeInclusive<u16>,
    has_color: bool,
    /// In order.
    characters: Vec<RangeInclusive<u32>>,
}

impl Candidate {
    fn new(face: &fontdb::FaceInfo, font: FontRef) -> Option<Self> {
        if !has_outlines(font) && !has_color(font) {
            return None;
        }
        let mut characters: Vec<RangeInclusive<u32>> = Vec::new();
        font.charmap().enumerate(|character, glyph| match characters.last_mut() {
            _ if glyph == 0 => {}
            Some(last) if last.end().checked_add(1) == Some(character) => *last = *last.start()..=character,
            _ => characters.push(character..=character),
        });
        Some(Self {
            location: location_of(face)?,
            name: face.post_script_name.clone(),
            is_stretched: face.stretch != fontdb::Stretch::Normal,
            is_italic: is_italic(face),
            weights: weights_of(font),
            has_color: has_color(font),
            characters,
        })
    }

    pub fn has(&self, character: char) -> bool {
        let index = self.characters.partition_point(|range| *range.end() < character.into());
        self.characters.get(index).is_some_and(|range| range.contains(&character.into()))
    }
}

/// What a second scan finds, which reads every face's character map.
pub struct Candidates(Vec<Candidate>);

impl Candidates {
    pub fn scan(Names(database): &Names) -> Self {
        let candidate = |face: &fontdb::FaceInfo| {
            database.with_face_data(face.id, |file, index| {
                Candidate::new(face, FontRef::from_index(file, index as usize)?)
            })?
        };
        Self(database.faces().filter_map(candidate).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Those that `fit`, best first. The order is the same for all of a script, so its words keep to one face.
    pub fn ranked(
        &self,
        fits: impl Fn(&Candidate) -> bool,
        script: Script,
        in_color: bool,
        wanted: Cut,
    ) -> Vec<&Candidate> {
        let script_name = PropertyNamesLong::<Script>::new().get(script).filter(|_| !is_neutral(script));
        let script_name = script_name.map(|name| name.replace('_', ""));
        let mut fitting: Vec<_> = self.0.iter().filter(|face| fits(face)).collect();
        fitting.sort_by_cached_key(|face| {
            let is_made_for_script = script_name.as_ref().is_some_and(|name| face.name.contains(name));
            (
                face.has_color != in_color,
                !is_made_for_script,
                face.is_stretched,
                wanted.distance_to(&face.weights, face.is_italic),
                !face.name.contains("Sans"),
                face.name.clone(),
            )
        });
        fitting
    }
}
