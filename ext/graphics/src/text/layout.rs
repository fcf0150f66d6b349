//! A shaped text as rows of glyphs, each row from left to right. Alignment and the distance between rows are left to
//! the draw, so measuring a text and drawing it share one layout.

use std::ops::Range;
use std::sync::Arc;

use icu_segmenter::GraphemeClusterSegmenter;
use memory::{Category, Counted};
use unicode_bidi::BidiInfo;

use super::characters::Character;
use super::shaping::{Cluster, ShapedLine, Shaper};
use super::typesetter::Digest;
use super::unicode::ends_a_line;
use super::wrapping::{Row, Wrapper, break_opportunities};
use super::{Glyph, SUBPIXELS, Style, Typesetter};
use crate::{Error, Result, Work};

const MAX_TEXT_BYTES: i64 = 16 << 20;
const PER_BYTE: Work = Work(2500);
/// What is held at once for each byte of a text while it is laid out, at most.
const MEMORY_PER_BYTE: usize = 160;

/// Where a text's rows end.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Breaks {
    /// Nowhere, and DXRuby's advances are kept.
    None,
    /// At each `\n`, and DXRuby's advances are kept.
    Newlines,
    /// At the end of each line, and wherever a row would pass this width, in `SUBPIXELS`.
    Paragraph(Option<i64>),
}

pub(super) type LayoutKey = (Style, Breaks, Digest);

#[derive(Clone, Copy)]
pub(super) struct PlacedGlyph {
    pub glyph: Glyph,
    /// In `SUBPIXELS`, from the left end of its row's baseline.
    pub x: i64,
    pub y: i32,
    /// How many graphemes must be revealed for it to show.
    pub shows_from: u32,
}

pub(super) struct PlacedRow {
    pub glyphs: Range<usize>,
    /// In `SUBPIXELS`.
    pub width: i64,
    pub is_right_to_left: bool,
}

#[derive(Default)]
pub(super) struct Layout {
    pub glyphs: Vec<PlacedGlyph>,
    pub rows: Vec<PlacedRow>,
    /// That of the widest row.
    pub width: i64,
}

/// Splits off the first line. Gives it, and the rest after its line end.
fn first_line(text: &str, breaks: Breaks) -> (&str, &str) {
    let split = match breaks {
        Breaks::None => None,
        Breaks::Newlines => text.split_once('\n'),
        Breaks::Paragraph(_) => text.split_once(ends_a_line).map(|(line, rest)| {
            let is_crlf = text[line.len()..].starts_with("\r\n");
            (line, &rest[usize::from(is_crlf)..])
        }),
    };
    split.unwrap_or((text, ""))
}

impl Typesetter<'_> {
    pub(super) fn layout(&mut self, style: Style, text: &str, breaks: Breaks) -> Result<Arc<Counted<Layout>>> {
        Error::unless_within("the bytes of a text that is shaped", text.len() as i64, 0, MAX_TEXT_BYTES)?;
        let key = (style, breaks, self.digest(text)?);
        let make = |this: &mut Self| {
            this.spend(PER_BYTE * text.len() as u64)?;
            Error::unless_room("the text", text.len() * MEMORY_PER_BYTE)?;
            let mut layout = this.lay_out(style, text, breaks)?;
            layout.glyphs.shrink_to_fit();
            let bytes =
                size_of::<Layout>() + size_of_val(&layout.glyphs[..]) + layout.rows.capacity() * size_of::<PlacedRow>();
            Ok((Arc::new(Counted::new(Category::Text, bytes, layout)), bytes))
        };
        self.cached(|caches| &mut caches.layouts, key, make)
    }

    fn lay_out(&mut self, style: Style, text: &str, breaks: Breaks) -> Result<Layout> {
        let mut layout = Layout::default();
        let mut graphemes_before = 0;
        let mut rest = text.strip_prefix('\u{feff}').unwrap_or(text);
        while !rest.is_empty() {
            let (line, after) = first_line(rest, breaks);
            rest = after;
            let shaped = Shaper::shape(self, style, line, !matches!(breaks, Breaks::Paragraph(_)))?;
            let hyphen = if line.contains('\u{ad}') { self.character(style, '-')? } else { Character::default() };
            let rows = match breaks {
                Breaks::Paragraph(Some(width)) => self.wrap(line, &shaped.clusters, width, hyphen)?,
                _ => vec![Row { clusters: 0..shaped.clusters.len(), has_hyphen: false }],
            };
            for row in rows {
                self.spend(Work::NONE)?;
                layout.add_row(&shaped, row.clusters, row.has_hyphen.then_some(hyphen), graphemes_before);
            }
            // The bounds are one more than the graphemes, which counts the line end.
            graphemes_before += GraphemeClusterSegmenter::new().segment_str(line).count() as u32;
        }
        Ok(layout)
    }

    fn wrap(&mut self, text: &str, clusters: &[Cluster], width: i64, hyphen: Character) -> Result<Vec<Row>> {
        let fits = clusters.iter().map(|cluster| cluster.advance.max(0)).sum::<i64>() <= width;
        let opportunities = if fits { Vec::new() } else { break_opportunities(self, text)? };
        let hyphen_width = i64::from(hyphen.advance) * SUBPIXELS;
        Ok(Wrapper { text, clusters, width, hyphen_width }.rows(&opportunities))
    }
}

impl Layout {
    fn add_row(&mut self, line: &ShapedLine, clusters: Range<usize>, hyphen: Option<Character>, graphemes_before: u32) {
        let clusters = &line.clusters[clusters];
        let first_glyph = self.glyphs.len();
        let levels: Vec<_> = clusters.iter().map(|cluster| cluster.level).collect();
        let mut x = 0;
        for index in BidiInfo::reorder_visual(&levels) {
            let cluster = &clusters[index];
            let shows_from = graphemes_before + cluster.graphemes_read;
            let own_hyphen = hyphen.filter(|_| index + 1 == clusters.len());
            if cluster.level.is_rtl() {
                x += self.add_hyphen(own_hyphen, x, shows_from);
            }
            for shaped in &line.glyphs[cluster.glyphs.start as usize..cluster.glyphs.end as usize] {
                let [right, down] = shaped.offset;
                self.glyphs.push(PlacedGlyph { glyph: shaped.glyph, x: x + i64::from(right), y: down, shows_from });
            }
            x += cluster.advance;
            if cluster.level.is_ltr() {
                x += self.add_hyphen(own_hyphen, x, shows_from);
            }
        }
        self.width = self.width.max(x);
        self.rows.push(PlacedRow {
            glyphs: first_glyph..self.glyphs.len(),
            width: x,
            is_right_to_left: line.is_right_to_left,
        });
    }

    /// Gives its advance.
    fn add_hyphen(&mut self, hyphen: Option<Character>, x: i64, shows_from: u32) -> i64 {
        let Some(Character { glyph: Some(glyph), advance }) = hyphen else { return 0 };
        self.glyphs.push(PlacedGlyph { glyph, x, y: 0, shows_from });
        i64::from(advance) * SUBPIXELS
    }
}
