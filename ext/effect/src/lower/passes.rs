//! Putting a pass together from its shaders and its states.

use super::entries::Link;
use super::maths::formula;
use super::states::Settings;
use super::{DISCARDED, Lowering, OVERRUN};
use crate::Pass;
use crate::error::{Outcome, fault};
use crate::ir::Value;
use crate::syntax::tree::State;

/// A GPU's uniform buffer is sure to hold this many numbers.
const MAX_CONSTANTS: usize = 4096;
/// For the alpha test: it passes when less, equal and greater.
const ALWAYS: u8 = 0b111;

/// `start` begins a shader.
pub fn pass<'u, 's: 'u>(states: &[State<'s>], start: &impl Fn() -> Outcome<Lowering<'u, 's>>) -> Outcome<Pass> {
    let settings = Settings::new(states)?;
    let mut link = Link::default();
    let mut position = Vec::new();
    if let Some(compile) = settings.vertex_shader {
        let mut lowering = start()?;
        let outputs = lowering.vertex_shader(compile)?;
        position = outputs.vector("POSITION", compile.at)?;
        link.vertex = Some((lowering, outputs));
    }
    let mut lowering = start_pixel_shader(&settings, start)?;
    let color = match settings.pixel_shader {
        Some(compile) => lowering.pixel_shader(compile, &mut link)?,
        None => lowering.fixed_function(&settings, &mut link)?,
    };
    let outputs = lowering.pixel_outputs(&color, &settings, &mut link)?;
    let samplers = lowering.finished_samplers();
    let pixel = lowering.ir.finish_per_pixel(outputs, samplers.len());
    if pixel.setup_outputs() > MAX_CONSTANTS {
        return fault(states[0].at, format!("this pass needs more than {MAX_CONSTANTS} constants"));
    }
    let vertex_outputs = [position, link.computed].concat();
    let vertex = link.vertex.map(|(vertex, _)| vertex.ir.finish_once(&vertex_outputs, vertex.path.slots[OVERRUN]));
    Ok(Pass { vertex, pixel, interpolants: link.interpolants, samplers, blend: settings.blend })
}

/// With the pass's sampler states applied.
fn start_pixel_shader<'u, 's: 'u>(
    settings: &Settings<'_, 's>,
    start: &impl Fn() -> Outcome<Lowering<'u, 's>>,
) -> Outcome<Lowering<'u, 's>> {
    let begin = || start().map(|lowering| Lowering { is_pixel_shader: true, ..lowering });
    let mut lowering = begin()?;
    // A mistake is one even in the states of a stage that nothing reads.
    lowering.read_states(settings.sampler_states.iter().copied())?;
    if let Some(compile) = settings.pixel_shader.filter(|_| !settings.sampler_states.is_empty()) {
        // Which sampler gets which stage depends on which ones the shader reads, so it is compiled twice.
        let mut trial = begin()?;
        trial.pixel_shader(compile, &mut Link::default())?;
        for (declared, stage) in trial.stages() {
            lowering.apply_stage(declared, stage, &settings.sampler_states, compile.at)?;
        }
    }
    Ok(lowering)
}

impl<'s> Lowering<'_, 's> {
    /// Red, green, blue and alpha, whether the pixel is discarded, and whether its loops overran.
    fn pixel_outputs(&mut self, color: &[Value], settings: &Settings<'_, 's>, link: &mut Link) -> Outcome<[Value; 6]> {
        let alpha = color[3];
        let [red, green, blue] = [0, 1, 2]
            .map(|channel| if settings.writes_srgb { self.ir.encode_srgb(color[channel]) } else { color[channel] });
        let mut discarded = self.path.slots[DISCARDED];
        if let Some(culls_clockwise) = settings.culls_clockwise {
            let is_clockwise = self.is_clockwise(link);
            let is_culled = if culls_clockwise { is_clockwise } else { self.ir.not(is_clockwise) };
            discarded = self.ir.or(discarded, is_culled);
        }
        if settings.tests_alpha {
            let fails = self.fails_alpha_test(alpha, settings)?;
            discarded = self.ir.or(discarded, fails);
        }
        Ok([red, green, blue, alpha, discarded, self.path.slots[OVERRUN]])
    }

    fn fails_alpha_test(&mut self, alpha: Value, settings: &Settings<'_, 's>) -> Outcome<Value> {
        let reference = settings.alpha_reference.map_or(Ok(Value::ZERO), |reference| self.single(reference))?;
        let passing = settings.alpha_comparison.unwrap_or(ALWAYS);
        let ir = &mut self.ir;
        let alpha = formula!(ir, Floor(Add(Mul(Min(Max(alpha, 0.0), 1.0), 255.0), 0.5)));
        let outcomes = [
            formula!(ir, Less(alpha, reference)),
            formula!(ir, Equal(alpha, reference)),
            formula!(ir, Less(reference, alpha)),
        ];
        Ok((0..3).filter(|bit| passing & 1 << bit == 0).fold(Value::ZERO, |any, bit| ir.or(any, outcomes[bit])))
    }
}
