//! `Image`'s Perlin noise.

use graphics::image::Noise;
use magnus::{Object, RClass, Value};

use crate::ruby::raw::Array;
use crate::ruby::{FromArg, GvlCell, Result, Scratch, calls, functions};

/// The frequency of a later octave no longer fits a Float.
const MAX_OCTAVES: i64 = 1000;

static NOISE: GvlCell<Noise> = GvlCell::new(Noise::STANDARD);

const TABLE_PERIOD: i32 = 256;

/// Along x, y and z.
type Periods = [Option<i32>; 3];

fn mean(point: [f64; 3], periods: Periods, layers: impl IntoIterator<Item = (f64, f64)>) -> Result<f64> {
    Ok(NOISE.borrow().mean(point, periods.map(|period| period.unwrap_or(TABLE_PERIOD)), layers)?)
}

fn octave_perlin_noise(point: [f64; 3], octaves: i32, persistence: f64, periods: Periods) -> Result<f64> {
    let octaves = graphics::Error::unless_within("octaves", octaves.max(0).into(), 0, MAX_OCTAVES)?;
    let layers =
        std::iter::successors(Some((1.0, 1.0)), |(frequency, weight)| Some((frequency * 2.0, weight * persistence)));
    mean(point, periods, layers.take(octaves as usize))
}

fn custom_perlin_noise(point: [f64; 3], layers: Array, [x, y, z]: Periods) -> Result<f64> {
    let layer = |pair| -> Result<_> {
        let pair = Array::from_arg(pair, "each layer")?;
        Ok((f64::from_arg(pair.at(0), "a frequency")?, f64::from_arg(pair.at(1), "a weight")?))
    };
    // DXRuby forgets to untag this Integer, and its recorded results show it.
    let z = z.map(|period| if period > 0 { period.saturating_mul(2).saturating_add(1) } else { period });
    Scratch::with(|scratch| {
        let count = layers.len();
        let mut converted = scratch.list(count)?;
        for pair in layers.iter().take(count) {
            converted.push(layer(pair)?);
        }
        mean(point, [x, y, z], converted)
    })
}

fn perlin_seed(seed: Value) -> Result<()> {
    // Programs pass a `hash`, which has 32 bits on Windows and more elsewhere.
    let seed = match magnus::Integer::from_value(seed) {
        Some(whole) => calls::low_32_bits(whole)? as i32,
        None => i32::from_arg(seed, "seed")?,
    };
    NOISE.replace(Noise::seeded(seed));
    Ok(())
}

pub fn init(class: RClass) -> Result<()> {
    functions!(class.singleton_class()?,
        "perlin_noise"(x, y, z, [period_x, period_y, period_z]) => |x, y, z, period_x, period_y, period_z| {
            mean([x, y, z], [period_x, period_y, period_z], [(1.0, 1.0)])
        },
        "octave_perlin_noise"(x, y, z, octaves, persistence, [period_x, period_y, period_z]) =>
            |x, y, z, octaves, persistence, period_x, period_y, period_z| {
                octave_perlin_noise([x, y, z], octaves, persistence, [period_x, period_y, period_z])
            },
        "custom_perlin_noise"(x, y, z, layers, [period_x, period_y, period_z]) =>
            |x, y, z, layers, period_x, period_y, period_z| {
                custom_perlin_noise([x, y, z], layers, [period_x, period_y, period_z])
            },
        "perlin_seed"(seed) => perlin_seed,
    )
}
