//! Breaking a shaped line into rows of a width.
//!
//! Each row takes as many words as fit. Spaces at its end take no room. A word that is wider than a whole row is broken
//! between clusters. Nothing is shaped again, so no row comes out wider than it was measured.

use std::ops::Range;

use icu_segmenter::LineSegmenter;

use super::Typesetter;
use super::shaping::Cluster;
use super::unicode::{hides_its_words, must_not_start_a_line};
use crate::{Result, Work};

/// The segmenter takes quadratic time over a run of Thai, so it is given this much at a time.
const WINDOW_BYTES: usize = 2048;
/// A break this near the end of a window may depend on what follows.
const UNSURE_BYTES: usize = 128;
const PER_HIDDEN_LETTER: Work = Work(100_000);
const SOFT_HYPHEN: char = '\u{ad}';

/// One row of a line.
pub(super) struct Row {
    pub clusters: Range<usize>,
    /// Whether it is broken at a soft hyphen, which then shows.
    pub has_hyphen: bool,
}

/// The byte offsets at which Unicode's rules let a row start, in order.
pub(super) fn break_opportunities(typesetter: &mut Typesetter, text: &str) -> Result<Vec<usize>> {
    let segmenter = LineSegmenter::new_lstm(Default::default());
    let mut breaks = Vec::new();
    let mut start = 0;
    while start < text.len() {
        let end = text.floor_char_boundary(start + WINDOW_BYTES);
        let window = &text[start..end];
        typesetter.spend(PER_HIDDEN_LETTER * window.matches(hides_its_words).count() as u64)?;
        let sure_end = if end == text.len() { end } else { text.floor_char_boundary(end - UNSURE_BYTES) };
        let found = segmenter.segment_str(window).map(|offset| start + offset);
        breaks.extend(found.filter(|&offset| offset > start && offset <= sure_end));
        start = breaks.last().copied().filter(|&last| last > start).unwrap_or(sure_end);
    }
    Ok(breaks)
}

/// A shaped line, and the room for it. Lengths are in `SUBPIXELS`.
pub(super) struct Wrapper<'a> {
    pub text: &'a str,
    pub clusters: &'a [Cluster],
    pub width: i64,
    pub hyphen_width: i64,
}

impl Wrapper<'_> {
    pub fn rows(&self, opportunities: &[usize]) -> Vec<Row> {
        let mut remaining = opportunities.iter().peekable();
        let mut may_start_row = |cluster: &Cluster| {
            while remaining.next_if(|&&offset| offset < cluster.start as usize).is_some() {}
            remaining.peek() == Some(&&(cluster.start as usize))
        };
        let may_start: Vec<bool> = self.clusters.iter().map(&mut may_start_row).collect();
        let mut rows = Vec::new();
        let mut start = 0;
        loop {
            let (end, has_hyphen) = self.end_of_row(start, &may_start);
            let last_word_end = (start..end).rfind(|&index| !self.is_space(index)).map_or(start, |last| last + 1);
            rows.push(Row { clusters: start..last_word_end, has_hyphen });
            if end == self.clusters.len() {
                return rows;
            }
            start = end;
        }
    }

    fn first_character(&self, index: usize) -> char {
        self.text[self.clusters[index].start as usize..].chars().next().expect("a cluster is not empty")
    }

    fn is_space(&self, index: usize) -> bool {
        let character = self.first_character(index);
        character.is_whitespace() && !matches!(character, '\u{a0}' | '\u{2007}' | '\u{202f}')
    }

    /// The cluster that starts the next row, and whether a hyphen shows before it.
    fn end_of_row(&self, start: usize, may_start: &[bool]) -> (usize, bool) {
        let mut used = 0;
        let mut last_break = None;
        for (index, cluster) in (start..).zip(&self.clusters[start..]) {
            if index > start && may_start[index] {
                let has_hyphen = self.text[..cluster.start as usize].ends_with(SOFT_HYPHEN);
                if !has_hyphen || used + self.hyphen_width <= self.width {
                    last_break = Some((index, has_hyphen));
                }
            }
            used += cluster.advance;
            if used > self.width && index > start && cluster.advance > 0 && !self.is_space(index) {
                let within_word = || (start + 1..=index).rfind(|&at| !must_not_start_a_line(self.first_character(at)));
                return last_break.unwrap_or_else(|| (within_word().unwrap_or(index), false));
            }
        }
        (self.clusters.len(), false)
    }
}
