//! What the quads of a smooth shape are filled with: an ink, through a coverage.

use glam::DAffine2;

use crate::Filter;
use crate::job::SourceIndex;
use crate::shape::{Gradient, Rounded};

#[derive(Clone, Copy)]
pub(crate) struct Patch<'a> {
    pub coverage: Coverage<'a>,
    pub ink: Ink<'a>,
}

/// How much of each pixel the shape covers.
#[derive(Clone, Copy)]
pub(crate) enum Coverage<'a> {
    Full,
    Rounded(Rounded),
    /// From 0 to 255. A quad's first pixel is at its `mask_offset`, and a vector can be loaded from any.
    Mask {
        pixels: &'a [u8],
        stride: usize,
    },
}

/// The colour at each pixel, which the quad's own colour multiplies.
#[derive(Clone, Copy)]
pub(crate) enum Ink<'a> {
    White,
    Gradient { gradient: &'a Gradient, to_unit: DAffine2 },
    Picture(PictureInk),
}

#[derive(Clone, Copy)]
pub(crate) struct PictureInk {
    pub source: SourceIndex,
    /// From pixels.
    pub to_texels: DAffine2,
    pub filter: Filter,
    /// A pixel is the mean of this many samples across and down, so that a shrunk photograph shows no
    /// moiré. Both are powers of two, and at most `MAX_SAMPLES`.
    pub samples: [u32; 2],
}

impl PictureInk {
    pub const MAX_SAMPLES: u32 = 16;
}

impl Patch<'_> {
    /// How many plain pixels one of its pixels is worth.
    pub fn cost(&self) -> u64 {
        match self.ink {
            Ink::White => 2,
            Ink::Gradient { gradient, .. } => 4 + gradient.steps.len() as u64,
            Ink::Picture(picture) => 8 * u64::from(picture.samples[0] * picture.samples[1]),
        }
    }
}
