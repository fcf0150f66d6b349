//! Running a pixel program over a polygon. Rows are gathered until they fill the program's lanes.

use std::sync::atomic::Ordering::Relaxed;

use effect::{Address, BlendFactor, BlendOp, LANES, Lanes, Machine, Program};
use fearless_simd::prelude::*;

use super::band::Band;
use super::blend::{Blender, Over};
use super::polygon::Polygon;
use super::scene::{Scene, SourcePixels};
use crate::quads::{BoundSampler, Equation, Shading};
use crate::simd::{MAX_LANES, float_channels, from_float_channels, lane_numbers, lanes, out_of_line, rewrite_run};
use crate::{Color, Filter};

/// A row of numbers from which a whole vector can be read, or written, at any lane.
type Padded = [f32; LANES + MAX_LANES];

struct Waiting {
    x: Padded,
    y: Padded,
    count: usize,
    /// The first pixel of each run in its band, and its length.
    runs: [(usize, usize); LANES],
    run_count: usize,
}

struct Textures<'a, S> {
    simd: S,
    samplers: &'a [BoundSampler],
    sources: &'a [SourcePixels<'a>],
}

impl Band<'_> {
    #[inline(always)]
    pub(super) fn shade<S: Simd>(
        &mut self,
        simd: S,
        polygon: &Polygon,
        shading: &Shading,
        scene: &Scene,
        registers: &mut [Lanes],
    ) {
        let mut machine = Machine::new(shading.program, shading.constants, registers);
        let textures = Textures { simd, samplers: shading.samplers, sources: scene.sources };
        let capacity = if shading.program.uses_derivatives { LANES / 4 } else { LANES };
        let mut waiting = Waiting { x: [0.0; _], y: [0.0; _], count: 0, runs: [(0, 0); LANES], run_count: 0 };
        // One overrun fails the update, and each takes long.
        let is_pointless =
            || scene.cancel.is_requested() || (shading.program.can_overrun && scene.overran.load(Relaxed));
        for first_row in polygon.rows.clone().step_by(lanes::<S>()) {
            let (starts, ends) = polygon.spans(simd, first_row);
            for (y, (&start, &end)) in (first_row..polygon.rows.end).zip(starts.as_slice().iter().zip(ends.as_slice()))
            {
                let mut x = start as usize;
                while x < end as usize {
                    let length = (end as usize - x).min(capacity - waiting.count);
                    for offset in (0..length).step_by(lanes::<S>()) {
                        let (at, xs) =
                            (waiting.count + offset, (lane_numbers(simd) + (x + offset) as i32).to_float::<S::f32s>());
                        (xs + 0.5).store_slice(&mut waiting.x[at..][..lanes::<S>()]);
                        S::f32s::splat(simd, y as f32 + 0.5).store_slice(&mut waiting.y[at..][..lanes::<S>()]);
                    }
                    waiting.runs[waiting.run_count] = ((y - self.top) * self.width + x, length);
                    waiting.run_count += 1;
                    waiting.count += length;
                    x += length;
                    if waiting.count == capacity {
                        if is_pointless() {
                            return;
                        }
                        self.flush(simd, &mut waiting, &mut machine, &textures, shading, scene);
                    }
                }
            }
        }
        if waiting.count > 0 && !is_pointless() {
            // A lane that is left over must not loop on at a place that is not in the polygon.
            for coordinates in [&mut waiting.x, &mut waiting.y] {
                let first = coordinates[0];
                coordinates[waiting.count..].fill(first);
            }
            self.flush(simd, &mut waiting, &mut machine, &textures, shading, scene);
        }
    }

    #[inline(always)]
    fn flush<S: Simd>(
        &mut self,
        simd: S,
        waiting: &mut Waiting,
        machine: &mut Machine,
        textures: &Textures<S>,
        shading: &Shading,
        scene: &Scene,
    ) {
        out_of_line!(simd, {
            let results = run(waiting, machine, textures, shading.program);
            if shading.program.can_overrun && has_overrun(waiting, machine, shading.program) {
                scene.overran.store(true, Relaxed);
            }
            let mut lane = 0;
            for &(start, length) in &waiting.runs[..waiting.run_count] {
                rewrite_run!(simd: S, self.pixels, start, length, |offset, below| {
                    let at = lane + offset;
                    let source = [unit(simd, &results[3], at), unit(simd, &results[0], at), unit(simd, &results[1], at), unit(simd, &results[2], at)];
                    unit(simd, &results[4], at).simd_eq(0.0).select(blend::<S>(shading.equation, source, below), below)
                });
                lane += length;
            }
            (waiting.count, waiting.run_count) = (0, 0);
        });
    }
}

/// Red, green, blue, alpha and the discard flag of each waiting pixel.
#[inline(always)]
fn run<S: Simd>(waiting: &Waiting, machine: &mut Machine, textures: &Textures<S>, program: &Program) -> [Padded; 5] {
    let (mut x, mut y, mut results) = (Lanes([0.0; LANES]), Lanes([0.0; LANES]), [[0.0; _]; 5]);
    if program.uses_derivatives {
        // Each pixel brings the rest of its 2 x 2 block along, as on a GPU.
        for lane in 0..LANES {
            x.0[lane] = (waiting.x[lane / 4] as usize & !1 | lane & 1) as f32 + 0.5;
            y.0[lane] = (waiting.y[lane / 4] as usize & !1 | lane >> 1 & 1) as f32 + 0.5;
        }
    } else {
        x.0.copy_from_slice(&waiting.x[..LANES]);
        y.0.copy_from_slice(&waiting.y[..LANES]);
    }
    for (result, output) in results.iter_mut().zip(machine.run(&x, &y, textures)) {
        if program.uses_derivatives {
            for (pixel, result) in result[..LANES / 4].iter_mut().enumerate() {
                *result = output.0[lane_in_block(waiting, pixel)];
            }
        } else {
            result[..LANES].copy_from_slice(&output.0);
        }
    }
    results
}

/// Where a waiting pixel is when each brings its 2 x 2 block along.
#[inline(always)]
fn lane_in_block(waiting: &Waiting, pixel: usize) -> usize {
    4 * pixel + waiting.x[pixel] as usize % 2 + waiting.y[pixel] as usize % 2 * 2
}

fn has_overrun(waiting: &Waiting, machine: &Machine, program: &Program) -> bool {
    let lane_of = |pixel| if program.uses_derivatives { lane_in_block(waiting, pixel) } else { pixel };
    (0..waiting.count).any(|pixel| machine.overruns().0[lane_of(pixel)] != 0.0)
}

/// Saturated, with NaN as 0.
#[inline(always)]
fn unit<S: Simd>(simd: S, numbers: &Padded, at: usize) -> S::f32s {
    let vector = S::f32s::from_slice(simd, &numbers[at..][..lanes::<S>()]);
    vector.simd_gt(0.0).select(vector.min(1.0), S::f32s::splat(simd, 0.0))
}

#[inline(always)]
fn to_pixels<S: Simd>([a, r, g, b]: [S::f32s; 4]) -> S::u32s {
    from_float_channels::<S>([a * 255.0 + 0.5, r * 255.0 + 0.5, g * 255.0 + 0.5, b * 255.0 + 0.5])
}

/// `source` is alpha, red, green and blue.
#[inline(always)]
fn blend<S: Simd>(equation: Equation, mut source: [S::f32s; 4], below: S::u32s) -> S::u32s {
    if equation.is_ordinary() {
        return Blender::<S>::blend(Over, to_pixels::<S>(source), below);
    }
    if equation.premultiplies {
        source = [source[0], source[1] * source[0], source[2] * source[0], source[3] * source[0]];
    }
    let [a, r, g, b] = float_channels::<S>(below);
    let below = [a * (1.0 / 255.0), r * (1.0 / 255.0), g * (1.0 / 255.0), b * (1.0 / 255.0)];
    let mut mixed = below;
    for channel in (0..4).filter(|channel| equation.unwritten & 1 << ((channel + 3) % 4) == 0) {
        let part = usize::from(channel == 0);
        let upper = source[channel] * factor::<S>(equation.source[part], channel, &source, &below);
        let lower = below[channel] * factor::<S>(equation.destination[part], channel, &source, &below);
        mixed[channel] = match equation.op[part] {
            BlendOp::Add => (upper + lower).min(1.0),
            BlendOp::Subtract => (upper - lower).max(0.0),
            BlendOp::RevSubtract => (lower - upper).max(0.0),
            BlendOp::Min => source[channel].min(below[channel]),
            BlendOp::Max => source[channel].max(below[channel]),
        };
    }
    to_pixels::<S>(mixed)
}

#[inline(always)]
fn factor<S: Simd>(factor: BlendFactor, channel: usize, source: &[S::f32s; 4], below: &[S::f32s; 4]) -> S::f32s {
    let one = S::f32s::splat(source[0].token(), 1.0);
    match factor {
        BlendFactor::Zero => one - 1.0,
        BlendFactor::SrcAlphaSat if channel > 0 => source[0].min(one - below[0]),
        BlendFactor::One | BlendFactor::SrcAlphaSat => one,
        BlendFactor::SrcColor => source[channel],
        BlendFactor::InvSrcColor => one - source[channel],
        BlendFactor::SrcAlpha => source[0],
        BlendFactor::InvSrcAlpha => one - source[0],
        BlendFactor::DestAlpha => below[0],
        BlendFactor::InvDestAlpha => one - below[0],
        BlendFactor::DestColor => below[channel],
        BlendFactor::InvDestColor => one - below[channel],
    }
}

impl<S: Simd> effect::Textures for Textures<'_, S> {
    #[inline(always)]
    fn sample(&self, sampler: usize, u: &Lanes, v: &Lanes, texels: &mut Lanes) {
        let (simd, BoundSampler { texture, address, filter }) = (self.simd, self.samplers[sampler]);
        let Some(view) = texture.map(|index| self.sources[index.0 as usize].whole) else {
            return texels.0.fill(f32::from_bits(Color::BLACK.0));
        };
        let wraps = address.map(|mode| mode == Address::Wrap);
        for at in (0..LANES).step_by(lanes::<S>()) {
            let (u, v) = (
                position(simd, u, at, view.size().width, address[0]),
                position(simd, v, at, view.size().height, address[1]),
            );
            let fetched = match filter {
                Filter::Point => view.fetch::<S>(u >> 8, v >> 8),
                // Most effects read at texel centres, where there is nothing to mix.
                Filter::Linear if (((u - 128) | (v - 128)) & 0xff).simd_eq(0).all_true() => {
                    view.fetch::<S>(u >> 8, v >> 8)
                }
                Filter::Linear if wraps == [false; 2] => view.fetch_between::<S>(u - 128, v - 128),
                Filter::Linear => view.fetch_wrapping::<S>(u - 128, v - 128, wraps),
            };
            fetched.bitcast::<S::f32s>().store_slice(&mut texels.0[at..][..lanes::<S>()]);
        }
    }
}

/// In 256ths of a texel.
#[inline(always)]
fn position<S: Simd>(simd: S, coordinates: &Lanes, at: usize, side: u16, address: Address) -> S::i32s {
    let unit = S::f32s::from_slice(simd, &coordinates.0[at..][..lanes::<S>()]) + Program::SAMPLE_BIAS / f32::from(side);
    let unit = match address {
        Address::Clamp => unit.max(0.0).min(1.0),
        Address::Wrap => unit - unit.floor(),
        Address::Mirror => -(unit - (unit * 0.5).floor() * 2.0 - 1.0).abs() + 1.0,
    };
    (unit * (f32::from(side) * 256.0)).to_int()
}
