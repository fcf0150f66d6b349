//! A text with its font and flow: how large it is, and where each of its glyphs goes.

use std::hash::{Hash, Hasher};

use super::layout::{Breaks, Layout, PlacedRow};
use super::unicode::any_needs_shaping;
use super::{Font, Glyph, SUBPIXELS, Typesetter};
use crate::{Result, Work};

/// Finding a character's glyph, and then that glyph's pixels.
const PER_BYTE: Work = Work(100);
/// So many lookups take about a millisecond, after which other threads get a turn at the caches.
const LOOKUPS_IN_A_TURN: usize = 1 << 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Align {
    /// To the side that each line is read from.
    #[default]
    Start,
    End,
    Left,
    Center,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paragraph {
    /// In pixels. With none, only line ends break.
    pub width: Option<f64>,
    pub align: Align,
    /// The distance between rows, in heights of the font.
    pub line_height: f64,
    /// How many graphemes show.
    pub reveal: u32,
}

impl Default for Paragraph {
    fn default() -> Self {
        Self { width: None, align: Align::default(), line_height: 1.0, reveal: u32::MAX }
    }
}

// The binding lets no NaN in.
impl Eq for Paragraph {}

impl Hash for Paragraph {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.width.map(f64::to_bits), self.align, self.line_height.to_bits(), self.reveal).hash(state);
    }
}

/// How a text is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flow {
    /// As `draw_font_ex` does: one row, at DXRuby's advances.
    Line,
    /// As `draw_font` does: the same, with a new row at each `\n`.
    Lines,
    Paragraph(Paragraph),
}

/// All that decides the glyphs of a text and their places, but for the text itself.
#[derive(Clone, Copy, Debug)]
pub struct Passage {
    pub font: Font,
    pub flow: Flow,
}

/// A position in `SUBPIXELS`, from the top left of the text.
pub(super) type Pen = [i64; 2];

/// The least and the greatest of the pens that matter.
pub(super) type PenBounds = [Pen; 2];

#[inline(always)]
pub(super) fn is_within([least, most]: PenBounds, [x, y]: Pen) -> bool {
    (least[0]..=most[0]).contains(&x) && (least[1]..=most[1]).contains(&y)
}

fn whole_pixels(length: i64) -> i64 {
    (length + SUBPIXELS - 1) / SUBPIXELS
}

impl Passage {
    /// How far from its pen a glyph's ink can be, in pixels.
    #[inline]
    pub(super) fn reach(&self) -> i64 {
        3 * i64::from(self.font.height()).max(i64::from(self.font.style.em) / SUBPIXELS) + 2
    }

    #[inline(always)]
    pub(super) fn is_shaped(&self, text: &str) -> bool {
        matches!(self.flow, Flow::Paragraph(_)) || any_needs_shaping(text)
    }

    fn paragraph(&self) -> Paragraph {
        match self.flow {
            Flow::Paragraph(paragraph) => paragraph,
            Flow::Line | Flow::Lines => Paragraph { align: Align::Left, ..Paragraph::default() },
        }
    }

    /// The width that a paragraph was given, in `SUBPIXELS`.
    fn given_width(&self) -> Option<i64> {
        self.paragraph().width.map(|width| (width * SUBPIXELS as f64) as i64)
    }

    fn breaks(&self) -> Breaks {
        match self.flow {
            Flow::Line => Breaks::None,
            Flow::Lines => Breaks::Newlines,
            Flow::Paragraph(_) => Breaks::Paragraph(self.given_width()),
        }
    }

    /// The distance between rows, in pixels.
    fn pitch(&self) -> f64 {
        self.paragraph().line_height * f64::from(self.font.height())
    }

    /// A row is in the middle of its pitch, as in CSS, and on a whole pixel, which keeps it sharp.
    fn baseline(&self, row: usize) -> i64 {
        let top = (row as f64 + 0.5) * self.pitch() - f64::from(self.font.height()) / 2.0;
        (top.round() as i64 + i64::from(self.font.ascent)) * SUBPIXELS
    }

    fn left_end(&self, layout: &Layout, row: &PlacedRow) -> i64 {
        let spare = self.given_width().unwrap_or(layout.width) - row.width;
        match (self.paragraph().align, row.is_right_to_left) {
            (Align::Center, _) => spare / 2,
            (Align::Right, _) | (Align::Start, true) | (Align::End, false) => spare,
            (Align::Left, _) | (Align::Start, false) | (Align::End, true) => 0,
        }
    }
}

impl Typesetter<'_> {
    /// The width of the widest row, and the height of them all, in pixels.
    #[inline(always)]
    pub fn measure(&mut self, text: &str, passage: &Passage) -> Result<[i64; 2]> {
        if self.needs_shaping(text, passage)? {
            let layout = self.layout(passage.font.style, text, passage.breaks())?;
            // Ten rows of 1.1 times 20 pixels are 220 high, though their product is a hair more.
            let height = (layout.rows.len() as f64 * passage.pitch() - 1e-6).ceil();
            return Ok([whole_pixels(layout.width), height as i64]);
        }
        let style = passage.font.style;
        let ascii = self.ascii_advances(style)?;
        self.each_character(
            text,
            passage,
            #[inline(always)]
            |this, character, _| match ascii.get(character as usize) {
                Some(&advance) => Ok(advance.into()),
                None => Ok(this.character(style, character)?.advance),
            },
        )
    }

    /// Visits the glyphs whose pens are within `bounds`.
    #[inline(always)]
    pub(super) fn each_glyph(
        &mut self,
        text: &str,
        passage: &Passage,
        bounds: PenBounds,
        mut visit: impl FnMut(&mut Self, Glyph, Pen) -> Result<()>,
    ) -> Result<()> {
        if self.needs_shaping(text, passage)? {
            return self.each_shaped_glyph(text, passage, bounds, &mut visit);
        }
        let step = |this: &mut Self, character, pen| {
            let found = this.character(passage.font.style, character)?;
            if let Some(glyph) = found.glyph.filter(|_| is_within(bounds, pen)) {
                visit(this, glyph, pen)?;
            }
            Ok(found.advance)
        };
        self.each_character(text, passage, step).map(drop)
    }

    #[inline(always)]
    pub(super) fn needs_shaping(&mut self, text: &str, passage: &Passage) -> Result<bool> {
        self.effort.spend(Work(text.len() as u64) * 4)?;
        Ok(passage.is_shaped(text))
    }

    /// Walks a text that needs no shaping. `step` is given each character and its pen, and gives its advance in pixels.
    /// The result is that of `measure`.
    #[inline(always)]
    pub(super) fn each_character(
        &mut self,
        text: &str,
        passage: &Passage,
        mut step: impl FnMut(&mut Self, char, Pen) -> Result<i32>,
    ) -> Result<[i64; 2]> {
        self.effort.spend(PER_BYTE * text.len() as u64)?;
        let has_rows = matches!(passage.flow, Flow::Lines);
        let height = i64::from(passage.font.height());
        let mut widest = 0;
        let mut x = 0;
        let mut top = 0;
        for (count, character) in (1..).zip(text.chars()) {
            if count % LOOKUPS_IN_A_TURN == 0 {
                self.spend(Work::NONE)?;
            }
            if character == '\n' && has_rows {
                widest = widest.max(x);
                x = 0;
                top += height;
            }
            let pen = [x * SUBPIXELS, (top + i64::from(passage.font.ascent)) * SUBPIXELS];
            x += i64::from(step(self, character, pen)?);
        }
        Ok([widest.max(x), top + height])
    }

    /// Rows outside `bounds` cost nothing, so a page of a book is drawn as fast as a page alone.
    fn each_shaped_glyph(
        &mut self,
        text: &str,
        passage: &Passage,
        bounds: PenBounds,
        visit: &mut dyn FnMut(&mut Self, Glyph, Pen) -> Result<()>,
    ) -> Result<()> {
        let layout = self.layout(passage.font.style, text, passage.breaks())?;
        let [[_, top], [_, bottom]] = bounds;
        let reveal = passage.paragraph().reveal;
        let rows_above = ((top - passage.baseline(0)) as f64 / SUBPIXELS as f64 - 1.0) / passage.pitch();
        for (index, row) in layout.rows.iter().enumerate().skip(rows_above as usize) {
            let baseline = passage.baseline(index);
            if baseline > bottom {
                break;
            }
            let left = passage.left_end(&layout, row);
            for glyphs in layout.glyphs[row.glyphs.clone()].chunks(LOOKUPS_IN_A_TURN) {
                self.spend(PER_BYTE * glyphs.len() as u64)?;
                for placed in glyphs.iter().filter(|placed| placed.shows_from <= reveal) {
                    let pen = [left + placed.x, baseline + i64::from(placed.y)];
                    if is_within(bounds, pen) {
                        visit(self, placed.glyph, pen)?;
                    }
                }
            }
        }
        Ok(())
    }
}
