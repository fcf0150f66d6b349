//! Single characters as DXRuby sets them: one glyph each, with a whole advance and no kerning.

use super::catalogue::covers;
use super::face::FaceRef;
use super::ink::{InkKey, Raster};
use super::unicode::{drawn_as, is_emoji, is_invisible};
use super::{Font, Glyph, Style, Typesetter};
use crate::{Result, Size, Work};

/// Drawn for a character that no font has, and for invalid bytes.
const REPLACEMENT: char = '□';
/// These are ignorable to Unicode, but Windows gives them room: the soft hyphen and the Hangul fillers.
const GIVEN_ROOM: [char; 3] = ['\u{ad}', '\u{3164}', '\u{ffa0}'];
const LOOKING_UP: Work = Work(1500);

#[derive(Clone, Copy, Default)]
pub(super) struct Character {
    /// `None` for an invisible one.
    pub glyph: Option<Glyph>,
    /// In pixels.
    pub advance: i32,
}

pub(super) type AsciiAdvances = [u16; 128];

/// As Windows reports it.
#[derive(Clone, Copy, Debug)]
pub struct GlyphInfo {
    pub ink: Size,
    pub advance: i32,
    pub left: i32,
    /// Above the baseline.
    pub top: i32,
}

impl Typesetter<'_> {
    #[inline(always)]
    pub(super) fn character(&mut self, style: Style, character: char) -> Result<Character> {
        self.cached(
            |caches| &mut caches.characters,
            (style, character),
            |this| Ok((this.look_up(style, character)?, 0)),
        )
    }

    /// Saves measuring a lookup for most characters of most texts.
    #[inline(always)]
    pub(super) fn ascii_advances(&mut self, style: Style) -> Result<AsciiAdvances> {
        let make = |this: &mut Self| {
            let mut advances = [0; 128];
            for character in b' '..=b'~' {
                advances[usize::from(character)] = this.look_up(style, character.into())?.advance as u16;
            }
            Ok((advances, 0))
        };
        self.cached(|caches| &mut caches.ascii_advances, style, make)
    }

    pub fn info(&mut self, font: &Font, character: char) -> Result<GlyphInfo> {
        let Character { glyph, advance } = self.character(font.style, character)?;
        let Some(glyph) = glyph else { return Ok(GlyphInfo { ink: Size::default(), advance, left: 0, top: 0 }) };
        let ink = self.ink(InkKey::bare(Raster::new(font.style, glyph)))?;
        Ok(GlyphInfo { ink: ink.body.size, advance, left: ink.offset[0], top: -ink.offset[1] })
    }

    /// The face that draws a whole grapheme, if any does.
    pub(super) fn face_for(&mut self, style: Style, grapheme: &str) -> Result<Option<FaceRef>> {
        let own = Some(style.face).filter(|face| covers(grapheme, |character| face.has(character)));
        // A face with no letters was chosen for its symbols, even if they are plain.
        if own.is_some_and(|own| !is_emoji(grapheme) || own.has_color || !own.has('A')) {
            return Ok(own);
        }
        let key = (self.digest(grapheme)?, style.cut);
        let find = |this: &mut Self| Ok((this.fonts.catalogue.fallback(grapheme, style.cut, &mut this.effort)?, 0));
        let other = self.cached(|caches| &mut caches.fallbacks, key, find)?;
        Ok(other.filter(|face| face.has_color).or(own).or(other))
    }

    fn look_up(&mut self, style: Style, character: char) -> Result<Character> {
        self.spend(LOOKING_UP)?;
        if is_invisible(character) && !GIVEN_ROOM.contains(&character) {
            return Ok(Character::default());
        }
        let glyph = match self.glyph_for(style, drawn_as(character))? {
            Some(glyph) => glyph,
            None if is_invisible(character) => return Ok(Character::default()),
            None => self.glyph_for(style, REPLACEMENT)?.unwrap_or(Glyph { face: style.face, id: 0 }),
        };
        let advance = glyph.face.advance_of(glyph.id, style.pixels_per_em()).round() as i32;
        // Windows widens a face that it has to embolden itself by one pixel.
        let widening = i32::from(style.emboldens(glyph.face) && advance > 0);
        Ok(Character { glyph: Some(glyph), advance: advance + widening })
    }

    fn glyph_for(&mut self, style: Style, character: char) -> Result<Option<Glyph>> {
        let face = match style.face.has(character) {
            true => Some(style.face),
            false => self.face_for(style, character.encode_utf8(&mut [0; 4]))?,
        };
        Ok(face.and_then(|face| Some(Glyph { face, id: face.glyph_for(character)? })))
    }
}
