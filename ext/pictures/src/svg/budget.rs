//! How much an SVG may ask of its parser. `docs/limits.md` states these.

use graphics::{Error, Result};

pub const MAX_ELEMENTS: i64 = 200_000;
pub const MAX_BYTES: i64 = 64 << 20;
/// A step tries a part of a selector on an element, or reads a byte of a value.
const MAX_STYLE_STEPS: i64 = 200_000_000;

/// The library's memory for a byte of path data, roughly.
pub const MEMORY_PER_BYTE: usize = 12;
const MEMORY_PER_ELEMENT: usize = 2048;

/// What has been spent.
#[derive(Default)]
pub struct Budget {
    elements: i64,
    bytes: i64,
    style_steps: i64,
}

impl Budget {
    pub fn spend(&mut self, elements: usize, bytes: usize) -> Result<()> {
        self.elements = self.elements.saturating_add_unsigned(elements as u64);
        self.bytes = self.bytes.saturating_add_unsigned(bytes as u64);
        Error::unless_within("the number of elements that an SVG expands to", self.elements, 0, MAX_ELEMENTS)?;
        Error::unless_within("the number of bytes that an SVG expands to", self.bytes, 0, MAX_BYTES).map(drop)
    }

    pub fn spend_style_steps(&mut self, steps: usize) -> Result<()> {
        self.style_steps = self.style_steps.saturating_add_unsigned(steps as u64);
        Error::unless_within("the work of finding an SVG's styles", self.style_steps, 0, MAX_STYLE_STEPS).map(drop)
    }

    /// What the library will need for all that has been spent.
    pub fn memory(&self) -> usize {
        self.elements as usize * MEMORY_PER_ELEMENT + self.bytes as usize * MEMORY_PER_BYTE
    }
}
