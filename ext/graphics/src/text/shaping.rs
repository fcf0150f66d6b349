//! One line of source text to clusters of glyphs, in reading order.
//!
//! The line is cut into runs of graphemes that share a face, a script and a direction, and HarfRust shapes each.
//! A grapheme that no one face has is set character by character, as is one that needs no shaping outside a paragraph.

use std::ops::Range;
use std::sync::Arc;

use harfrust::{Buffer, Direction, FontFuncs, GlyphId, ShapeOptions, ShapePlan, ShaperFont};
use icu_segmenter::GraphemeClusterSegmenter;
use unicode_bidi::{Level, ParagraphBidiInfo};

use super::catalogue::covers;
use super::face::FaceRef;
use super::unicode::{self, Script};
use super::{Glyph, SUBPIXELS, Style, Typesetter};
use crate::{Error, Result, Work};

/// A run is cut here, so that no one call of the shaper is long.
const MAX_RUN_GRAPHEMES: usize = 4096;
/// A longer grapheme is no writing, and the shaper would stack its marks in quadratic time.
const MAX_GRAPHEME_BYTES: usize = 256;
const SPACES_IN_A_TAB: i64 = 4;
const PLANNING: Work = Work(1_000_000);
const PLAN_BYTES: usize = 8 << 10;

/// The face, the script, and whether it is from right to left.
pub(super) type PlanKey = (FaceRef, Script, bool);

/// A glyph within its cluster. Its offsets are in `SUBPIXELS`, right and down from the cluster's left end.
#[derive(Clone, Copy)]
pub(super) struct ShapedGlyph {
    pub glyph: Glyph,
    pub offset: [i32; 2],
}

/// Graphemes that are drawn as one, and never parted: nearly always one, but more in a ligature.
#[derive(Clone)]
pub(super) struct Cluster {
    /// Where it starts in the line, in bytes.
    pub start: u32,
    /// How many of the line's graphemes have been read at its end.
    pub graphemes_read: u32,
    pub level: Level,
    /// In `SUBPIXELS`.
    pub advance: i64,
    pub glyphs: Range<u32>,
}

#[derive(Default)]
pub(super) struct ShapedLine {
    pub clusters: Vec<Cluster>,
    pub glyphs: Vec<ShapedGlyph>,
    pub is_right_to_left: bool,
}

/// What the graphemes of a run share.
#[derive(Clone, Copy, PartialEq)]
struct RunKind {
    /// `None` sets each character by itself.
    face: Option<FaceRef>,
    script: Script,
    level: Level,
}

/// The character map of a face that the shaper cannot read itself.
struct OwnMap(FaceRef);

impl FontFuncs for OwnMap {
    fn nominal_glyph(&self, _: &ShaperFont, character: u32) -> Option<GlyphId> {
        self.0.glyph_for(char::from_u32(character)?).map(GlyphId::from)
    }
}

pub(super) struct Shaper<'t, 'a> {
    typesetter: &'t mut Typesetter<'a>,
    style: Style,
    /// Whether DXRuby's whole advances are kept wherever they can be.
    keeps_advances: bool,
    text: &'t str,
    /// Where each grapheme starts, and where the last ends.
    bounds: Vec<usize>,
    buffer: Buffer,
    line: ShapedLine,
}

impl<'t, 'a> Shaper<'t, 'a> {
    pub fn shape(
        typesetter: &'t mut Typesetter<'a>,
        style: Style,
        text: &'t str,
        keeps_advances: bool,
    ) -> Result<ShapedLine> {
        let bounds = GraphemeClusterSegmenter::new().segment_str(text).collect();
        let line = ShapedLine::default();
        let mut shaper = Self { typesetter, style, keeps_advances, text, bounds, buffer: Buffer::new(), line };
        shaper.shape_runs()?;
        Ok(shaper.line)
    }

    fn grapheme(&self, index: usize) -> &'t str {
        &self.text[self.bounds[index]..self.bounds[index + 1]]
    }

    fn shape_runs(&mut self) -> Result<()> {
        let bidi = unicode::has_right_to_left(self.text).then(|| ParagraphBidiInfo::new(self.text, None));
        self.line.is_right_to_left = bidi.as_ref().is_some_and(|bidi| bidi.paragraph_level.is_rtl());
        let first_script = self.text.chars().map(unicode::script_of).find(|&script| !unicode::is_neutral(script));
        let mut kind = RunKind { face: None, script: first_script.unwrap_or(Script::Common), level: Level::ltr() };
        let mut run_start = 0;
        let count = self.bounds.len().saturating_sub(1);
        for index in 0..count {
            let level = bidi.as_ref().map_or(Level::ltr(), |bidi| bidi.levels[self.bounds[index]]);
            let next_kind = self.kind_of(self.grapheme(index), level, kind)?;
            if next_kind != kind || index - run_start == MAX_RUN_GRAPHEMES {
                self.add_run(run_start..index, kind)?;
                run_start = index;
            }
            kind = next_kind;
        }
        self.add_run(run_start..count, kind)
    }

    fn kind_of(&mut self, grapheme: &str, level: Level, previous: RunKind) -> Result<RunKind> {
        let first = grapheme.chars().next().expect("a grapheme is not empty");
        let own_script = unicode::script_of(first);
        let is_neutral = unicode::is_neutral(own_script);
        let script = if is_neutral { previous.script } else { own_script };
        // From right to left even a bracket needs the shaper, which mirrors it.
        let is_plain = self.keeps_advances && level.is_ltr() && !unicode::any_needs_shaping(grapheme);
        if is_plain || first.is_control() || grapheme.len() > MAX_GRAPHEME_BYTES {
            return Ok(RunKind { face: None, script, level });
        }
        let has_it = |face: &FaceRef| covers(grapheme, |character| face.has(character));
        // A danda or an Arabic comma belongs with the words around it, and so does a joiner.
        let prefers_neighbour =
            is_neutral && !unicode::is_emoji(grapheme) && (unicode::is_invisible(first) || !self.style.face.has(first));
        let face = match previous.face.filter(|face| prefers_neighbour && !face.has_color && has_it(face)) {
            Some(neighbour) => Some(neighbour),
            None => self.typesetter.face_for(self.style, grapheme)?,
        };
        Ok(RunKind { face, script, level })
    }

    fn add_run(&mut self, graphemes: Range<usize>, kind: RunKind) -> Result<()> {
        self.typesetter.spend(Work::NONE)?;
        match kind.face {
            _ if graphemes.is_empty() => Ok(()),
            Some(face) => self.add_shaped(graphemes, face, kind),
            None => graphemes.into_iter().try_for_each(|index| self.add_plain(index, kind.level)),
        }
    }

    fn add_plain(&mut self, index: usize, level: Level) -> Result<()> {
        let first_glyph = self.line.glyphs.len();
        let mut advance = 0;
        for character in self.grapheme(index).chars() {
            if character == '\t' && !self.keeps_advances {
                advance += SPACES_IN_A_TAB * SUBPIXELS * i64::from(self.typesetter.character(self.style, ' ')?.advance);
            }
            let found = self.typesetter.character(self.style, character)?;
            let offset = [i32::try_from(advance).unwrap_or(i32::MAX), 0];
            self.line.glyphs.extend(found.glyph.map(|glyph| ShapedGlyph { glyph, offset }));
            advance += i64::from(found.advance) * SUBPIXELS;
        }
        let glyphs = first_glyph as u32..self.line.glyphs.len() as u32;
        let start = self.bounds[index] as u32;
        self.line.clusters.push(Cluster { start, graphemes_read: index as u32 + 1, level, advance, glyphs });
        Ok(())
    }

    fn add_shaped(&mut self, graphemes: Range<usize>, face: FaceRef, kind: RunKind) -> Result<()> {
        self.run_shaper(graphemes.clone(), face, kind)?;
        let first_cluster = self.line.clusters.len();
        // As in `draw_font`, but not where it would part letters that join.
        let is_widened = self.style.emboldens(face) && unicode::is_simple(kind.script);
        let mut positions = self.buffer.glyph_positions().iter();
        for infos in self.buffer.glyph_infos().chunk_by(|a, b| a.cluster == b.cluster) {
            let first_glyph = self.line.glyphs.len() as u32;
            let mut advance = 0_i32;
            for (info, position) in infos.iter().zip(&mut positions) {
                let glyph = Glyph { face, id: info.glyph_id as u16 };
                let offset = [advance.saturating_add(position.x_offset), position.y_offset.saturating_neg()];
                self.line.glyphs.push(ShapedGlyph { glyph, offset });
                advance = advance.saturating_add(position.x_advance);
            }
            let index = infos[0].cluster;
            self.line.clusters.push(Cluster {
                start: self.bounds[index as usize] as u32,
                graphemes_read: index,
                level: kind.level,
                advance: i64::from(advance) + if is_widened && advance > 0 { SUBPIXELS } else { 0 },
                glyphs: first_glyph..self.line.glyphs.len() as u32,
            });
        }

        let clusters = &mut self.line.clusters[first_cluster..];
        // The shaper gave them from left to right.
        if let Some(rightmost) = clusters.len().checked_sub(1).filter(|_| self.keeps_advances) {
            let width: i64 = clusters.iter().map(|cluster| cluster.advance).sum();
            clusters[rightmost].advance += (width + SUBPIXELS / 2) / SUBPIXELS * SUBPIXELS - width;
        }
        if kind.level.is_rtl() {
            clusters.reverse();
        }
        // Each holds the graphemes read at its start so far, and ends where the next starts.
        let mut end = graphemes.end as u32;
        for cluster in clusters.iter_mut().rev() {
            end = std::mem::replace(&mut cluster.graphemes_read, end);
        }
        Ok(())
    }

    /// Leaves the run's glyphs in the buffer, each with the index of its cluster's first grapheme.
    fn run_shaper(&mut self, graphemes: Range<usize>, face: FaceRef, kind: RunKind) -> Result<()> {
        let direction = if kind.level.is_rtl() { Direction::RightToLeft } else { Direction::LeftToRight };
        let tag = icu_properties::PropertyNamesShort::<Script>::new().get(kind.script);
        let script = tag.and_then(|tag| harfrust::Script::from_iso15924_tag(tag.parse().ok()?));
        let make_plan = |typesetter: &mut Typesetter| {
            typesetter.spend(PLANNING)?;
            Ok((Arc::new(ShapePlan::new(&face.shaper, direction, script, None, &[])), PLAN_BYTES))
        };
        let plan =
            self.typesetter.cached(|caches| &mut caches.plans, (face, kind.script, kind.level.is_rtl()), make_plan)?;
        self.typesetter.spend(Work::NONE)?;

        self.buffer.clear();
        self.buffer.set_direction(direction);
        self.buffer.set_script(script);
        self.buffer.set_flags(harfrust::BufferFlags::REMOVE_DEFAULT_IGNORABLES);
        for index in graphemes.clone() {
            for character in self.grapheme(index).chars() {
                self.buffer.push(unicode::drawn_as(character).into(), index as u32);
            }
        }
        // Letters join across the ends of a run.
        self.buffer.set_pre_context(&self.text[..self.bounds[graphemes.start]]);
        self.buffer.set_post_context(&self.text[self.bounds[graphemes.end]..]);
        let own_map = OwnMap(face);
        let font = ShaperFont::new(&face.shaper)
            .with_scale(self.style.em as i32)
            .with_font_funcs(if face.has_unicode_map() { None } else { Some(&own_map) });
        harfrust::shape(&font, &mut self.buffer, ShapeOptions::new().plan(Some(&plan)))
            .map_err(|cause| Error::Font(format!("{} cannot shape this text: {cause}", face.family)))
    }
}
