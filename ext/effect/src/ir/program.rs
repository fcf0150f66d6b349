//! Finished code: dead instructions dropped, the rest split by how often it runs, and registers assigned.

use std::hash::BuildHasher;

use super::builder::Node;
use super::{Builder, Op, Value};

// The outputs of a body that follow its colour.
pub(super) const DISCARD: usize = 4;
pub(super) const OVERRUN: usize = 5;

#[derive(Clone, Copy, Hash)]
pub(super) struct Instruction {
    pub op: Op,
    /// The register written; for `Op::Repeat`, the index of its `Op::Loop`.
    pub result: usize,
    pub operands: [usize; 3],
}

#[derive(Default, Hash)]
pub(super) struct Code {
    pub instructions: Vec<Instruction>,
    pub registers: usize,
    pub outputs: Vec<usize>,
}

pub struct Program {
    /// Runs once for each vertex or triangle.
    setup: Code,
    /// Runs for each pixel. Its first registers hold the outputs of `setup`. It gives red, green,
    /// blue and alpha, and then whether the pixel is discarded, and whether its loops overran.
    pub(super) body: Code,
    pub uses_derivatives: bool,
    pub(super) can_discard: bool,
    /// Whether it has a loop whose count is known only at run time, which may not end.
    pub can_overrun: bool,
    pub sampler_count: usize,
    /// Equal for programs with the same WGSL.
    pub fingerprint: u64,
}

impl Builder {
    /// A program that is all setup. Its last output is whether its loops overran.
    pub fn finish_once(&self, outputs: &[Value], overrun: Value) -> Program {
        let outputs = [outputs, &[overrun]].concat();
        let setup = self.code(&self.needed_for(&outputs), &[], &outputs);
        Program {
            setup,
            body: Code::default(),
            uses_derivatives: false,
            can_discard: false,
            can_overrun: overrun != Value::ZERO,
            sampler_count: 0,
            fingerprint: 0,
        }
    }

    pub fn finish_per_pixel(&self, outputs: [Value; 6], sampler_count: usize) -> Program {
        let (varying, fixed): (Vec<_>, Vec<_>) =
            self.needed_for(&outputs).into_iter().partition(|&index| self.nodes[index].varies);
        let read = varying.iter().flat_map(|&index| self.operands_of(index)).chain(&outputs);
        let mut handed_over: Vec<Value> = read.copied().filter(|value| !self.nodes[value.0 as usize].varies).collect();
        handed_over.sort_unstable_by_key(|value| value.0);
        handed_over.dedup();
        let (setup, body) = (self.code(&fixed, &[], &handed_over), self.code(&varying, &handed_over, &outputs));
        let can_discard = outputs[DISCARD] != Value::ZERO;
        let can_overrun = outputs[OVERRUN] != Value::ZERO;
        let identity = (&body, handed_over.len(), sampler_count, can_discard, can_overrun);
        let fingerprint = foldhash::quality::FixedState::default().hash_one(identity);
        let uses_derivatives = body.instructions.iter().any(|instruction| matches!(instruction.op, Op::Ddx | Op::Ddy));
        Program { setup, body, uses_derivatives, can_discard, can_overrun, sampler_count, fingerprint }
    }

    fn operands_of(&self, index: usize) -> &[Value] {
        &self.nodes[index].operands[..self.nodes[index].op.operand_count()]
    }

    /// In order. Loops are always kept.
    fn needed_for(&self, outputs: &[Value]) -> Vec<usize> {
        let mut needed = vec![false; self.nodes.len()];
        outputs.iter().for_each(|value| needed[value.0 as usize] = true);
        for index in (0..self.nodes.len()).rev() {
            needed[index] |= matches!(self.nodes[index].op, Op::Loop | Op::Repeat | Op::Assign);
            if needed[index] {
                self.operands_of(index).iter().for_each(|value| needed[value.0 as usize] = true);
            }
        }
        (0..needed.len()).filter(|&index| needed[index]).collect()
    }

    /// The last instruction that needs each value. One from before a loop lasts to that loop's end.
    fn last_uses(&self, indices: &[usize]) -> Vec<usize> {
        let (mut last, mut open_loops) = (vec![0; self.nodes.len()], Vec::<(usize, Vec<usize>)>::new());
        for &index in indices {
            for value in self.operands_of(index).iter().map(|value| value.0 as usize) {
                last[value] = index;
                if let Some((_, outsiders)) = open_loops.iter_mut().find(|(start, _)| *start > value) {
                    outsiders.push(value);
                }
            }
            match self.nodes[index].op {
                Op::Loop => open_loops.push((index, Vec::new())),
                Op::Repeat => open_loops
                    .pop()
                    .into_iter()
                    .flat_map(|(_, outsiders)| outsiders)
                    .for_each(|value| last[value] = index),
                _ => {}
            }
        }
        last
    }

    fn code(&self, indices: &[usize], preloaded: &[Value], outputs: &[Value]) -> Code {
        let (mut last, mut register_of) = (self.last_uses(indices), vec![0; self.nodes.len()]);
        preloaded.iter().chain(outputs).for_each(|value| last[value.0 as usize] = usize::MAX);
        preloaded.iter().enumerate().for_each(|(register, value)| register_of[value.0 as usize] = register);
        let mut code = Code { registers: preloaded.len().max(1), ..Code::default() };
        let (mut free, mut loop_starts, mut expiring) = (Vec::new(), Vec::new(), vec![Vec::new(); self.nodes.len()]);
        for &index in indices {
            let Node { op, operands, .. } = self.nodes[index];
            let operands =
                std::array::from_fn(
                    |slot| if slot < op.operand_count() { register_of[operands[slot].0 as usize] } else { 0 },
                );
            let result = match op {
                Op::Loop => {
                    loop_starts.push(code.instructions.len());
                    0
                }
                Op::Repeat => loop_starts.pop().expect("loops are balanced"),
                Op::Assign => operands[0],
                _ => {
                    register_of[index] = free.pop().unwrap_or(code.registers);
                    code.registers = code.registers.max(register_of[index] + 1);
                    expiring.get_mut(last[index]).into_iter().for_each(|registers| registers.push(register_of[index]));
                    register_of[index]
                }
            };
            // Freed only now, so that no instruction writes over its own operand.
            free.append(&mut expiring[index]);
            code.instructions.push(Instruction { op, result, operands });
        }
        Code { outputs: outputs.iter().map(|value| register_of[value.0 as usize]).collect(), ..code }
    }
}

impl Program {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.setup.instructions[..]) + size_of_val(&self.body.instructions[..])
    }

    /// How many numbers `set_up` gives.
    pub fn setup_outputs(&self) -> usize {
        self.setup.outputs.len()
    }

    /// How much scratch `set_up` needs.
    pub fn setup_registers(&self) -> usize {
        self.setup.registers
    }

    /// Roughly what a pixel costs, in operations.
    pub fn cost(&self) -> usize {
        self.body
            .instructions
            .iter()
            .map(|instruction| if matches!(instruction.op, Op::Sample(_) | Op::Loop) { 16 } else { 1 })
            .sum()
    }

    /// Gives a vertex program's results, or the constants that a pixel program's body needs.
    pub fn set_up<'a>(
        &'a self,
        parameters: &[f32],
        inputs: &[f32],
        registers: &'a mut [f32],
    ) -> impl Iterator<Item = f32> + use<'a> {
        let mut next = 0;
        while let Some(&Instruction { op, result, operands }) = self.setup.instructions.get(next) {
            let operands = operands.map(|register| registers[register]);
            next += 1;
            match op {
                Op::Loop => {}
                Op::Repeat => next = if operands[0] != 0.0 { result } else { next },
                Op::Constant(bits) => registers[result] = f32::from_bits(bits),
                Op::Parameter(index) => registers[result] = parameters[index as usize],
                Op::Input(index) => registers[result] = inputs[index as usize],
                Op::Assign => registers[result] = operands[1],
                _ => registers[result] = op.apply(operands).unwrap_or(operands[0]),
            }
        }
        self.setup.outputs.iter().map(|&register| registers[register])
    }
}
