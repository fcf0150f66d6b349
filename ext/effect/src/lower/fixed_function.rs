//! What a pass without a pixel shader draws. Each of up to eight stages combines two arguments, such
//! as its texture and the result so far, for colour and again for alpha. DXRuby leaves the first
//! multiplying the picture by the draw's colour, and the others off.

use super::Lowering;
use super::entries::Link;
use super::maths::formula;
use super::sampler_states::SamplerStates;
use super::state_values::{flags, named};
use super::states::{Settings, refuse};
use crate::error::Outcome;
use crate::ir::{Builder, Value};
use crate::syntax::tree::State;

#[rustfmt::skip]
pub const STATES: &[&str] = &[
    "colorop", "colorarg0", "colorarg1", "colorarg2", "alphaop", "alphaarg0", "alphaarg1", "alphaarg2", "resultarg",
    "texcoordindex", "texturetransformflags", "texturefactor",
];
const STAGES: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Disable,
    First,
    Second,
    /// With a factor.
    Multiply(f32),
    Add,
    AddSigned(f32),
    Subtract,
    AddSmooth,
    /// By the alpha of this argument.
    Mix(u32),
}

// The arguments, and two flags that change them.
const DIFFUSE: u32 = 0;
const CURRENT: u32 = 1;
const TEXTURE: u32 = 2;
const FACTOR: u32 = 3;
const COMPLEMENT: u32 = 0x10;
const ALPHA_REPLICATE: u32 = 0x20;

#[rustfmt::skip]
const ARGUMENTS: &[(&str, u32)] = &[
    ("diffuse", DIFFUSE), ("current", CURRENT), ("texture", TEXTURE), ("tfactor", FACTOR), ("complement", COMPLEMENT),
    ("alphareplicate", ALPHA_REPLICATE),
];
/// In the order of Direct3D's numbers.
#[rustfmt::skip]
const OPERATIONS: &[(&str, Operation)] = {
    use Operation::*;
    &[
        ("disable", Disable), ("selectarg1", First), ("selectarg2", Second), ("modulate", Multiply(1.0)),
        ("modulate2x", Multiply(2.0)), ("modulate4x", Multiply(4.0)), ("add", Add), ("addsigned", AddSigned(1.0)),
        ("addsigned2x", AddSigned(2.0)), ("subtract", Subtract), ("addsmooth", AddSmooth),
        ("blenddiffusealpha", Mix(DIFFUSE)), ("blendtexturealpha", Mix(TEXTURE)), ("blendfactoralpha", Mix(FACTOR)),
    ]
};

/// For colour, or for alpha.
#[derive(Clone, Copy)]
struct Combiner {
    operation: Operation,
    arguments: [u32; 2],
}

struct Stage {
    /// For colour, and for alpha.
    combiners: [Combiner; 2],
    coordinates: usize,
}

impl Stage {
    fn new(number: usize, states: &[&State]) -> Outcome<Self> {
        let operation = if number == 0 { Operation::Multiply(1.0) } else { Operation::Disable };
        let mut stage =
            Self { combiners: [Combiner { operation, arguments: [TEXTURE, CURRENT] }; 2], coordinates: number };
        for &state in states.iter().filter(|state| state.index == number) {
            let name = state.name.to_ascii_lowercase();
            let value = &state.value;
            let combiner = &mut stage.combiners[usize::from(name.starts_with("alpha"))];
            match name.as_str() {
                "colorop" | "alphaop" => combiner.operation = named(value, OPERATIONS, 1)?,
                "colorarg1" | "alphaarg1" => combiner.arguments[0] = argument(state)?,
                "colorarg2" | "alphaarg2" => combiner.arguments[1] = argument(state)?,
                "texcoordindex" => stage.coordinates = flags(value, &[("passthru", 0)])? as usize,
                "resultarg" if argument(state)? != CURRENT => return refuse(state),
                _ => {}
            }
        }
        Ok(stage)
    }
}

fn argument(state: &State) -> Outcome<u32> {
    let argument = flags(&state.value, ARGUMENTS)?;
    if argument & !(COMPLEMENT | ALPHA_REPLICATE) <= FACTOR { Ok(argument) } else { refuse(state) }
}

impl Combiner {
    /// One channel. `colors` has red, green, blue and alpha for each argument.
    fn apply(self, ir: &mut Builder, colors: &[Vec<Value>; 4], channel: usize) -> Value {
        let [a, b] = self.arguments.map(|argument| {
            let color = &colors[(argument & !(COMPLEMENT | ALPHA_REPLICATE)) as usize];
            let level = color[if argument & ALPHA_REPLICATE == 0 { channel } else { 3 }];
            if argument & COMPLEMENT == 0 { level } else { formula!(ir, Sub(1.0, level)) }
        });
        let result = match self.operation {
            Operation::Disable => return colors[CURRENT as usize][channel],
            Operation::First => return a,
            Operation::Second => return b,
            Operation::Multiply(factor) => formula!(ir, Mul(Mul(a, b), [factor])),
            Operation::Add => formula!(ir, Add(a, b)),
            Operation::AddSigned(factor) => formula!(ir, Mul(Sub(Add(a, b), 0.5), [factor])),
            Operation::Subtract => formula!(ir, Sub(a, b)),
            Operation::AddSmooth => formula!(ir, Sub(Add(a, b), Mul(a, b))),
            Operation::Mix(argument) => ir.function("lerp", [b, a, colors[argument as usize][3]]),
        };
        ir.saturate(result)
    }
}

impl<'s> Lowering<'_, 's> {
    /// Red, green, blue and alpha.
    pub(super) fn fixed_function(&mut self, settings: &Settings<'_, 's>, link: &mut Link) -> Outcome<Vec<Value>> {
        let states = &settings.combiner_states;
        let factor = match states.iter().rfind(|state| state.name.eq_ignore_ascii_case("texturefactor")) {
            Some(state) => self.state_color(&state.value)?,
            None => vec![Value::ONE; 4],
        };
        let diffuse: Vec<Value> = (0..4).map(|channel| self.interpolated(("COLOR", 0, channel), link)).collect();
        let mut current = diffuse.clone();
        for number in 0..STAGES {
            let stage = Stage::new(number, states)?;
            if stage.combiners[0].operation == Operation::Disable {
                break;
            }
            let texture = self.stage_texture(number, stage.coordinates, settings, link)?;
            let colors = [diffuse.clone(), current, texture, factor.clone()];
            current =
                (0..4).map(|channel| stage.combiners[channel / 3].apply(&mut self.ir, &colors, channel)).collect();
        }
        Ok(current)
    }

    fn stage_texture(
        &mut self,
        stage: usize,
        coordinates: usize,
        settings: &Settings<'_, 's>,
        link: &mut Link,
    ) -> Outcome<Vec<Value>> {
        let declared = self.declared_samplers.len();
        self.declared_samplers.push(SamplerStates::default());
        self.apply_stage(declared, stage, &settings.sampler_states, 0)?;
        let point = [0, 1].map(|axis| self.interpolated(("TEXCOORD", coordinates, axis), link));
        self.sample(declared, point, 0)
    }
}
