//! The syntax tree to IR, by running it with symbolic values. Calls are inlined, both sides of a
//! branch are computed and then selected between, and loops with known counts are unrolled.

mod access;
mod calls;
mod conversions;
mod entries;
mod fixed_function;
mod flow;
mod intrinsics;
mod maths;
mod operators;
mod passes;
mod sampler_states;
mod sampling;
mod state_values;
mod states;
mod types;
mod variables;

use std::sync::Arc;

use crate::error::{Outcome, Position, fault};
use crate::ir::{Builder, Value};
use crate::syntax::tree::Unit;
use crate::{Effect, Parameter, Technique};
use flow::Exits;
use sampler_states::SamplerStates;
use types::Type;
use variables::Binding;

const MAX_INSTRUCTIONS: usize = 100_000;
/// Steps of the compiler itself over a whole effect, which bounds its time.
const MAX_WORK: usize = 20_000_000;
const MAX_DEPTH: usize = 2000;

/// What holds at one point of the program.
#[derive(Clone)]
struct Path {
    /// Every scalar of every variable in scope.
    slots: Vec<Value>,
    /// Whether a pixel gets here.
    reached: Value,
}

/// The slots that come before any variable's.
const DISCARDED: usize = 0;
const LOOP_TURNS: usize = 1;
/// Whether a loop was given up.
const OVERRUN: usize = 2;

/// The compiling of one shader.
struct Lowering<'u, 's> {
    unit: &'u Unit<'s>,
    ir: Builder,
    path: Path,
    /// Whether a pixel gets to the present call or turn of a loop, within which `path.reached` starts again at 1.
    enclosing_reached: Value,
    bindings: Vec<Binding<'s>>,
    /// How many of `bindings` are global, and where those of the present function start.
    global_count: usize,
    frame_start: usize,
    /// The type and first slot of the present function's result.
    result: (Type, usize),
    exits: Exits,
    calling: Vec<Position>,
    parameters: Vec<Parameter>,
    initial_values: Vec<f32>,
    textures: Vec<String>,
    declared_samplers: Vec<SamplerStates>,
    /// The declared samplers that have been read, in the order of their numbers in the IR.
    used_samplers: Vec<usize>,
    is_pixel_shader: bool,
    depth: usize,
    work: &'u std::cell::Cell<usize>,
}

pub fn effect(unit: &Unit, settable: &[String]) -> Outcome<Effect> {
    if unit.techniques.is_empty() {
        return fault(unit.end, "expected a technique");
    }
    let work = std::cell::Cell::new(0);
    let start = || Lowering::new(unit, settable, &work);
    let techniques = unit.techniques.iter().map(|technique| {
        let passes = technique.passes.iter().map(|states| passes::pass(states, &start)).collect::<Outcome<_>>()?;
        Ok(Arc::new(Technique { name: technique.name.into(), passes }))
    });
    let Lowering { parameters, initial_values, textures, .. } = start()?;
    Ok(Effect { parameters, initial_values, textures, techniques: techniques.collect::<Outcome<_>>()? })
}

impl<'u, 's> Lowering<'u, 's> {
    /// With the globals declared.
    fn new(unit: &'u Unit<'s>, settable: &[String], work: &'u std::cell::Cell<usize>) -> Outcome<Self> {
        let mut lowering = Self {
            unit,
            ir: Builder::default(),
            path: Path { slots: vec![Value::ZERO; OVERRUN + 1], reached: Value::ONE },
            enclosing_reached: Value::ONE,
            bindings: Vec::new(),
            global_count: 0,
            frame_start: 0,
            result: (Type::Void, 0),
            exits: Exits::default(),
            calling: Vec::new(),
            parameters: Vec::new(),
            initial_values: Vec::new(),
            textures: Vec::new(),
            declared_samplers: Vec::new(),
            used_samplers: Vec::new(),
            is_pixel_shader: false,
            depth: 0,
            work,
        };
        lowering.charge(unit.end, 1000)?;
        for global in &unit.globals {
            lowering.declare_global(global, settable)?;
        }
        Ok(lowering)
    }

    fn charge(&self, at: Position, work: usize) -> Outcome<()> {
        let before = self.work.replace(self.work.get() + work);
        if crate::headroom::is_short(before..before + work, self.ir.instruction_count()) {
            return fault(at, "not enough memory to write out the loops and calls");
        }
        if self.ir.instruction_count() > MAX_INSTRUCTIONS {
            return fault(at, format!("the shader needs more than {MAX_INSTRUCTIONS} instructions"));
        }
        if self.work.get() > MAX_WORK {
            fault(at, "the effect is too large once its loops and calls are written out")
        } else {
            Ok(())
        }
    }

    fn nested<T>(&mut self, at: Position, lower: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if self.depth >= MAX_DEPTH {
            return fault(at, format!("with the calls that lead here, this is nested more than {MAX_DEPTH} deep"));
        }
        self.charge(at, 10)?;
        self.depth += 1;
        let lowered = lower(self);
        self.depth -= 1;
        lowered
    }
}
