use std::sync::Arc;

use memory::{Category, Counted};
use swash::{CacheKey, FontDataRef, FontRef, StringId, tag_from_bytes};

use crate::{Error, Result};

pub type FontFile = Counted<Box<[u8]>>;

pub fn font_file(bytes: &[u8]) -> Arc<FontFile> {
    Arc::new(Counted::new(Category::Text, bytes.len(), bytes.into()))
}

/// One face of a font file.
#[derive(Clone)]
pub struct Face {
    pub file: Arc<FontFile>,
    /// Its place among the faces of the file.
    pub index: u32,
    offset: u32,
    key: CacheKey,
    /// The Japanese name if there is one, as on the systems that DXRuby programs were written for.
    pub family: String,
    /// Every family name and full name, in every language.
    names: Vec<String>,
    pub weight: u16,
    pub italic: bool,
    /// In ems.
    pub ascent: f32,
    pub descent: f32,
}

pub fn is_bold(weight: u16) -> bool {
    weight >= 600
}

pub fn same_name(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

/// The names that Windows finds a face by.
pub fn names_of(font: FontRef) -> Vec<String> {
    let names = font
        .localized_strings()
        .filter(|name| matches!(name.id(), StringId::Family | StringId::TypographicFamily | StringId::Full));
    names.filter(|name| name.is_decodable()).map(|name| name.to_string()).collect()
}

/// Colour emoji fonts, for one, have no outlines.
pub fn has_outlines(font: FontRef) -> bool {
    [b"glyf", b"CFF ", b"CFF2"].iter().any(|tag| font.table(tag_from_bytes(tag)).is_some_and(|table| !table.is_empty()))
}

impl Face {
    pub fn all_in(file: Arc<FontFile>) -> Result<Vec<Self>> {
        let count = FontDataRef::new(&file).map_or(1, |collection| collection.len().max(1));
        (0..count).map(|index| Self::new(file.clone(), index)).collect()
    }

    pub fn new(file: Arc<FontFile>, index: usize) -> Result<Self> {
        let font = FontRef::from_index(&file, index)
            .ok_or_else(|| Error::Font("it is not a TrueType or OpenType font".into()))?;
        let metrics = font.metrics(&[]);
        // Windows measures a cell by these two fields of the OS/2 table.
        let windows = font.table(tag_from_bytes(b"OS/2")).and_then(|table| table.get(74..78));
        let [ascent, descent] =
            match windows.map(|fields| [0, 2].map(|at| f32::from(u16::from_be_bytes([fields[at], fields[at + 1]])))) {
                Some(fields) if fields != [0.0; 2] => fields,
                _ => [metrics.ascent, metrics.descent],
            }
            .map(|units| units / f32::from(metrics.units_per_em));
        let strings = font.localized_strings();
        let family = [Some("ja"), Some("en"), None].into_iter().find_map(|language| {
            strings.find_by_id(StringId::Family, language).map(|name| name.to_string()).filter(|name| !name.is_empty())
        });
        let has_tables = [b"cmap", b"hmtx"].iter().all(|tag| font.table(tag_from_bytes(tag)).is_some());
        let usable = has_tables
            && (0.25..8.0).contains(&(ascent + descent))
            && (has_outlines(font) || font.alpha_strikes().len() > 0);
        let Some(family) = family.filter(|_| usable) else {
            return Err(Error::Font("the font is damaged, or has no glyphs in one colour".into()));
        };
        let (offset, key, names, attributes) = (font.offset, font.key, names_of(font), font.attributes());
        Ok(Self {
            file,
            index: index as u32,
            offset,
            key,
            family,
            names,
            weight: attributes.weight().0,
            italic: attributes.style() != swash::Style::Normal,
            ascent,
            descent,
        })
    }

    pub fn font(&self) -> FontRef<'_> {
        FontRef { data: &self.file, offset: self.offset, key: self.key }
    }

    pub fn name_like(&self, asked: &str) -> Option<&String> {
        self.names.iter().find(|name| same_name(name, asked))
    }
}
