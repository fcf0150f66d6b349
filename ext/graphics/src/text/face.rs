//! One face of a font file, at one weight.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, RangeInclusive};
use std::sync::Arc;

use foldhash::HashMap;
use memory::{Category, Counted};
use swash::proxy::CharmapProxy;
use swash::{CacheKey, FontDataRef, FontRef, StringId, tag_from_bytes};

use super::shift_jis;
use crate::{Error, Result};

pub type FontFile = Counted<Box<[u8]>>;

pub fn font_file(bytes: Vec<u8>) -> Arc<FontFile> {
    Arc::new(Counted::new(Category::Text, bytes.len(), bytes.into()))
}

struct SharedBytes(Arc<FontFile>);

impl AsRef<[u8]> for SharedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// The style that a face has, or is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cut {
    pub weight: u16,
    pub italic: bool,
}

impl Cut {
    pub const REGULAR: Self = Self { weight: 400, italic: false };

    #[inline(always)]
    pub fn is_bold(self) -> bool {
        self.weight >= 600
    }

    /// Orders faces by how far they are from this style. As on Windows, the heaviest that is looked for is bold.
    pub fn distance_to(self, weights: &RangeInclusive<u16>, italic: bool) -> (bool, u16) {
        let wanted = self.weight.min(700);
        (italic != self.italic, wanted.abs_diff(wanted.clamp(*weights.start(), *weights.end())))
    }
}

#[derive(Clone)]
pub struct Face {
    pub file: Arc<FontFile>,
    /// Its place among the faces of the file.
    pub index: u32,
    offset: u32,
    key: CacheKey,
    unicode_map: CharmapProxy,
    /// Only a face with no Unicode map has one.
    shift_jis_map: Option<Arc<HashMap<char, u16>>>,
    /// The same face as the shaper takes it.
    pub shaper: harfrust::Font,
    /// Where a variable face is on each of its axes.
    pub coordinates: Vec<i16>,
    /// The Japanese name if there is one, as on the systems that DXRuby programs were written for.
    pub family: String,
    /// Every family name and full name, in every language.
    names: Vec<String>,
    pub cut: Cut,
    /// More than one if it is variable.
    pub weights: RangeInclusive<u16>,
    pub has_color: bool,
    /// In ems.
    pub ascent: f32,
    pub descent: f32,
}

/// A face of the catalogue, which keeps each for good. Two are equal if they are the very same.
#[derive(Clone, Copy)]
pub struct FaceRef(&'static Face);

impl FaceRef {
    pub fn keep(face: Face) -> Self {
        Self(Box::leak(Box::new(face)))
    }

    #[inline(always)]
    pub fn address(self) -> u64 {
        std::ptr::from_ref(self.0).addr() as u64
    }
}

impl Deref for FaceRef {
    type Target = Face;

    #[inline(always)]
    fn deref(&self) -> &Face {
        self.0
    }
}

impl PartialEq for FaceRef {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for FaceRef {}

impl Hash for FaceRef {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.address());
    }
}

impl fmt::Debug for FaceRef {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.family)
    }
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

fn has_any_table(font: FontRef, tags: &[&[u8; 4]]) -> bool {
    tags.iter().any(|tag| font.table(tag_from_bytes(tag)).is_some_and(|table| !table.is_empty()))
}

pub fn has_outlines(font: FontRef) -> bool {
    has_any_table(font, &[b"glyf", b"CFF ", b"CFF2"])
}

pub fn has_color(font: FontRef) -> bool {
    has_any_table(font, &[b"CBDT", b"sbix", b"COLR"])
}

/// The weights that a face can take.
pub fn weights_of(font: FontRef) -> RangeInclusive<u16> {
    let own = font.attributes().weight().0;
    let axis = font.variations().find_by_tag(tag_from_bytes(b"wght"));
    // Apple's oldest variable fonts count from 0.5 to 3.
    let axis = axis.filter(|axis| axis.min_value() < axis.max_value() && axis.max_value() >= 100.0);
    axis.map_or(own..=own, |axis| axis.min_value() as u16..=axis.max_value() as u16)
}

/// The ascent and the descent, in ems.
fn cell_of(font: FontRef) -> [f32; 2] {
    let metrics = font.metrics(&[]);
    // Windows measures a cell by these two fields of the OS/2 table.
    let windows = font.table(tag_from_bytes(b"OS/2")).and_then(|table| table.get(74..78));
    let windows = windows.map(|fields| [0, 2].map(|at| f32::from(u16::from_be_bytes([fields[at], fields[at + 1]]))));
    let cell = windows.filter(|&fields| fields != [0.0; 2]).unwrap_or([metrics.ascent, metrics.descent]);
    cell.map(|units| units / f32::from(metrics.units_per_em))
}

fn family_of(font: FontRef, id: StringId) -> Option<String> {
    let in_language = |language| font.localized_strings().find_by_id(id, language).map(|name| name.to_string());
    [Some("ja"), Some("en"), None].into_iter().filter_map(in_language).find(|name| !name.is_empty())
}

impl Face {
    pub fn all_in(file: &Arc<FontFile>) -> Result<Vec<Self>> {
        let count = FontDataRef::new(file).map_or(1, |collection| collection.len().max(1));
        (0..count as u32).map(|index| Self::new(file.clone(), index)).collect()
    }

    pub fn new(file: Arc<FontFile>, index: u32) -> Result<Self> {
        let font = FontRef::from_index(&file, index as usize)
            .ok_or_else(|| Error::Font("it is not a TrueType or OpenType font".into()))?;
        let damaged = || Error::Font("the font is damaged, or has no glyphs".into());
        let tables = skrifa::FontRef::from_index(&file, index).map_err(|_| damaged())?;
        let bytes: Arc<dyn AsRef<[u8]> + Send + Sync> = Arc::new(SharedBytes(file.clone()));
        let shaper = harfrust::Font::new(bytes, index).ok_or_else(damaged)?;
        let [ascent, descent] = cell_of(font);
        let has_tables = [b"cmap", b"hmtx"].iter().all(|tag| font.table(tag_from_bytes(tag)).is_some());
        let has_glyphs = has_outlines(font) || has_color(font) || font.alpha_strikes().len() > 0;
        if !has_tables || !has_glyphs || !(0.25..8.0).contains(&(ascent + descent)) {
            return Err(damaged());
        }

        let weights = weights_of(font);
        let old_names = shift_jis::names(&tables, skrifa::string::StringId::FAMILY_NAME);
        // A variable font's plain family name is that of its default weight, such as "Noto Sans JP Thin".
        let family = family_of(font, StringId::TypographicFamily)
            .filter(|_| weights.start() != weights.end())
            .or_else(|| old_names.first().cloned().filter(|_| !has_japanese_name(font)))
            .or_else(|| family_of(font, StringId::Family))
            .ok_or_else(damaged)?;
        let has_unicode_map = skrifa::charmap::Charmap::new(&tables).has_map();
        let attributes = font.attributes();
        Ok(Self {
            index,
            offset: font.offset,
            key: font.key,
            unicode_map: CharmapProxy::from_font(&font),
            shift_jis_map: if has_unicode_map { None } else { shift_jis::character_map(&tables).map(Arc::new) },
            shaper,
            coordinates: Vec::new(),
            family,
            names: [names_of(font), old_names].concat(),
            cut: Cut { weight: attributes.weight().0, italic: attributes.style() != swash::Style::Normal },
            weights,
            has_color: has_color(font),
            ascent,
            descent,
            file,
        })
    }

    pub fn is_variable(&self) -> bool {
        self.weights.start() != self.weights.end()
    }

    /// `weight` is one of its `weights`.
    pub fn at_weight(&self, weight: u16) -> Self {
        let shaper = self.shaper.instance_builder().variations([("wght", f32::from(weight))]).build();
        let coordinates = shaper.normalized_coords().iter().map(|coordinate| coordinate.to_bits()).collect();
        Self { shaper, coordinates, cut: Cut { weight, ..self.cut }, ..self.clone() }
    }

    /// As the rasteriser takes it.
    pub fn font(&self) -> FontRef<'_> {
        FontRef { data: &self.file, offset: self.offset, key: self.key }
    }

    pub fn tables(&self) -> skrifa::FontRef<'_> {
        skrifa::FontRef::from_index(&self.file, self.index).expect("they were read when the face was made")
    }

    pub fn glyph_for(&self, character: char) -> Option<u16> {
        match &self.shift_jis_map {
            Some(map) => map.get(&character).copied(),
            None => Some(self.unicode_map.materialize(&self.font()).map(character)).filter(|&glyph| glyph != 0),
        }
    }

    /// In pixels.
    pub fn advance_of(&self, glyph: u16, pixels_per_em: f32) -> f32 {
        let scale = pixels_per_em / f32::from(self.shaper.units_per_em());
        self.shaper.glyph_metrics().h_advance(glyph.into()) * scale
    }

    pub fn has(&self, character: char) -> bool {
        self.glyph_for(character).is_some()
    }

    pub fn has_unicode_map(&self) -> bool {
        self.shift_jis_map.is_none()
    }

    pub fn name_like(&self, asked: &str) -> Option<&String> {
        self.names.iter().find(|name| same_name(name, asked))
    }
}

fn has_japanese_name(font: FontRef) -> bool {
    font.localized_strings().any(|name| name.id() == StringId::Family && name.language() == "ja" && name.is_decodable())
}
