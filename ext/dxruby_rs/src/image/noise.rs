//! `Image`'s Perlin noise.

use graphics::image::Noise;
use magnus::{Object, RClass};

use crate::ruby::raw::Array;
use crate::ruby::{Call, FromArg, GvlCell, Result, calls, methods};

/// The frequency of a later octave no longer fits a Float.
const MAX_OCTAVES: i64 = 1000;

static NOISE: GvlCell<Noise> = GvlCell::new(Noise::STANDARD);

const TABLE_PERIOD: i32 = 256;

fn periods(call: Call, first: usize) -> Result<[Option<i32>; 3]> {
    Ok([call.get(first, "the x period")?, call.get(first + 1, "the y period")?, call.get(first + 2, "the z period")?])
}

fn mean(call: Call, periods: [Option<i32>; 3], layers: impl IntoIterator<Item = (f64, f64)>) -> Result<f64> {
    let point = [call.get(0, "x")?, call.get(1, "y")?, call.get(2, "z")?];
    Ok(NOISE.borrow().mean(point, periods.map(|period| period.unwrap_or(TABLE_PERIOD)), layers)?)
}

fn octave_perlin_noise(call: Call) -> Result<f64> {
    let octaves =
        graphics::Error::unless_within("octaves", call.get::<i32>(3, "octaves")?.max(0).into(), 0, MAX_OCTAVES)?;
    let persistence: f64 = call.get(4, "persistence")?;
    let layers =
        std::iter::successors(Some((1.0, 1.0)), |(frequency, weight)| Some((frequency * 2.0, weight * persistence)));
    mean(call, periods(call, 5)?, layers.take(octaves as usize))
}

fn custom_perlin_noise(call: Call) -> Result<f64> {
    let layer = |pair| {
        let pair = Array::from_arg(pair, "each layer")?;
        Ok((f64::from_arg(pair.at(0), "a frequency")?, f64::from_arg(pair.at(1), "a weight")?))
    };
    let [x, y, z] = periods(call, 4)?;
    // DXRuby forgets to untag this Integer, and its recorded results show it.
    let z = z.map(|period| if period > 0 { period.saturating_mul(2).saturating_add(1) } else { period });
    mean(call, [x, y, z], call.get::<Array>(3, "layers")?.iter().map(layer).collect::<Result<Vec<_>>>()?)
}

fn perlin_seed(call: Call) -> Result<()> {
    // Programs pass a `hash`, which has 32 bits on Windows and more elsewhere.
    let seed = match magnus::Integer::from_value(call.args[0]) {
        Some(whole) => calls::low_32_bits(whole)? as i32,
        None => call.get(0, "seed")?,
    };
    NOISE.replace(Noise::seeded(seed));
    Ok(())
}

pub fn init(class: RClass) -> Result<()> {
    methods!(class.singleton_class()?,
        "perlin_noise" 3..=6 => |call| mean(call, periods(call, 3)?, [(1.0, 1.0)]),
        "octave_perlin_noise" 5..=8 => octave_perlin_noise,
        "custom_perlin_noise" 4..=7 => custom_perlin_noise,
        "perlin_seed" 1..=1 => perlin_seed,
    )?;
    Ok(())
}
