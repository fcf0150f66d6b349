//! Gradients, as SVG has them: plain colours are mixed, and the first and last stops go on for ever.

use std::sync::Arc;

use glam::{DAffine2, DMat2, DVec2, Vec4};

use crate::{Color, Error, Result};

/// Stands for the slope between two stops at one offset.
const STEEPEST: f32 = 1e9;

#[derive(Clone, Debug)]
pub struct Gradient {
    pub(crate) spread: Spread,
    /// Takes a draw's coordinates to those in which `spread` measures the offset.
    pub(crate) to_unit: DAffine2,
    /// Alpha, red, green and blue at the first stop, from 0 to 255.
    pub(crate) first: Vec4,
    /// The colour at an offset is `first` and the part of every step that the offset has passed.
    pub(crate) steps: Arc<[Step]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spread {
    /// The offset is `x`.
    Linear,
    /// The offset is the distance from the origin.
    Radial,
}

/// From one stop to the next. It adds `change * clamp((offset - start) * slope, 0, 1)`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Step {
    pub start: f32,
    pub slope: f32,
    pub change: Vec4,
}

impl Gradient {
    pub const MAX_STOPS: usize = 256;

    /// Each stop is an offset from 0 to 1 and a colour. They are sorted here.
    pub fn linear(from: DVec2, to: DVec2, stops: &mut [(f32, Color)]) -> Result<Self> {
        let along = (to - from) / from.distance_squared(to);
        let matrix = DMat2::from_cols(along.x * DVec2::X, along.y * DVec2::X);
        Self::new(Spread::Linear, DAffine2::from_mat2_translation(matrix, matrix * -from), stops)
    }

    pub fn radial(centre: DVec2, radius: f64, stops: &mut [(f32, Color)]) -> Result<Self> {
        let to_unit = DAffine2::from_scale(DVec2::splat(radius.recip())) * DAffine2::from_translation(-centre);
        Self::new(Spread::Radial, to_unit, stops)
    }

    fn new(spread: Spread, to_unit: DAffine2, stops: &mut [(f32, Color)]) -> Result<Self> {
        Error::unless_within("the number of a gradient's colours", stops.len() as i64, 1, Self::MAX_STOPS as i64)?;
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        // A gradient with no length has its last colour everywhere.
        let has_length = to_unit.is_finite();
        let stops = if has_length { stops } else { &stops[stops.len() - 1..] };
        let channels = |color: Color| Vec4::from_array(color.argb().map(f32::from));
        let steps = stops.windows(2).map(|pair| Step {
            start: pair[0].0,
            slope: (pair[1].0 - pair[0].0).recip().abs().min(STEEPEST),
            change: channels(pair[1].1) - channels(pair[0].1),
        });
        let to_unit = if has_length { to_unit } else { DAffine2::ZERO };
        Ok(Self { spread, to_unit, first: channels(stops[0].1), steps: steps.collect() })
    }
}
