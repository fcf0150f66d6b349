//! Runs a pixel program one instruction at a time over a whole span of pixels.
//!
//! The loops over lanes are plain, and `inline(always)`: they become the vector instructions of
//! whichever processor their caller is compiled for.

use wide::f32x8;

use super::program::{Instruction, OVERRUN};
use super::{Op, Program};

pub const LANES: usize = 128;

/// One register. A texel is held as the bits of its `0xAARRGGBB`.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Lanes(pub [f32; LANES]);

pub trait Textures {
    fn sample(&self, sampler: usize, u: &Lanes, v: &Lanes, texels: &mut Lanes);
}

pub struct Machine<'a> {
    program: &'a Program,
    registers: &'a mut [Lanes],
}

impl Program {
    /// How many `Lanes` its `Machine` needs.
    pub fn registers(&self) -> usize {
        self.body.registers
    }
}

/// One loop for each of the named operations, so that none has a choice to make inside.
macro_rules! each_lane {
    ($op:expr, $out:expr, $operands:expr, $($name:ident)*) => {
        match $op {
            $(Op::$name => {
                let [a, b, c] = $operands;
                for lane in 0..LANES {
                    $out.0[lane] = Op::$name.apply([a.0[lane], b.0[lane], c.0[lane]]).unwrap_or(0.0);
                }
            })*
            other => unreachable!("{other:?} is not in a body"),
        }
    };
}

impl<'a> Machine<'a> {
    /// `constants` are what `Program::set_up` gave.
    #[inline(always)]
    pub fn new(program: &'a Program, constants: &[f32], registers: &'a mut [Lanes]) -> Self {
        for (register, &constant) in registers.iter_mut().zip(constants) {
            register.0 = [constant; LANES];
        }
        Self { program, registers }
    }

    /// After `run`, not 0 for each pixel that was still looping at `MAX_LOOP_TURNS`.
    #[inline(always)]
    pub fn overruns(&self) -> &Lanes {
        &self.registers[self.program.body.outputs[OVERRUN]]
    }

    /// Takes pixel centres; with derivatives, every four lanes are a 2 x 2 block in reading order.
    /// Gives red, green, blue, alpha, and whether each pixel is discarded.
    #[inline(always)]
    pub fn run(&mut self, x: &Lanes, y: &Lanes, textures: &impl Textures) -> [&Lanes; 5] {
        let (body, mut next) = (&self.program.body, 0);
        while let Some(&Instruction { op, result, operands }) = body.instructions.get(next) {
            next += 1;
            match op {
                Op::Loop => {}
                Op::Repeat if self.registers[operands[0]].0.iter().fold(false, |any, &lane| any | (lane != 0.0)) => {
                    next = result
                }
                Op::Repeat => {}
                Op::X => self.registers[result] = *x,
                Op::Y => self.registers[result] = *y,
                Op::Assign => self.registers[result] = self.registers[operands[1]],
                _ => {
                    let (before, rest) = self.registers.split_at_mut(result);
                    let (out, after) = rest.split_first_mut().expect("the result has a register");
                    // An operand that the operation does not take is register 0, which is never a result.
                    let read = |register: usize| {
                        if register < result { &before[register] } else { &after[register - result - 1] }
                    };
                    compute(op, out, read(operands[0]), read(operands[1]), read(operands[2]), textures);
                }
            }
        }
        std::array::from_fn(|output| &self.registers[body.outputs[output]])
    }
}

#[inline(always)]
fn compute(op: Op, out: &mut Lanes, a: &Lanes, b: &Lanes, c: &Lanes, textures: &impl Textures) {
    match op {
        Op::Sample(sampler) => textures.sample(sampler as usize, a, b, out),
        Op::Channel(channel) => {
            let shift = [16, 8, 0, 24][channel as usize];
            for lane in 0..LANES {
                out.0[lane] = (a.0[lane].to_bits() >> shift & 0xff) as i32 as f32 / 255.0;
            }
        }
        Op::Variable => *out = *a,
        Op::Ddx => (0..LANES).for_each(|lane| out.0[lane] = a.0[lane | 1] - a.0[lane & !1]),
        Op::Ddy => (0..LANES).for_each(|lane| out.0[lane] = a.0[lane | 2] - a.0[lane & !2]),
        Op::Sin => in_eights(out, a, b, |a, _| a.sin()),
        Op::Cos => in_eights(out, a, b, |a, _| a.cos()),
        Op::Exp2 => exp2(out, a),
        Op::Log2 => log2(out, a),
        Op::Atan2 => in_eights(out, a, b, f32x8::atan2),
        _ => {
            each_lane!(op, out, [a, b, c], Copy Neg Abs Floor Trunc Sqrt Add Sub Mul PlainMul Div Min Max Less LessOrEqual Equal MulAdd PlainMulAdd Select)
        }
    }
}

const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;
const EXPONENT_BIAS: f32 = 127.0;

/// The whole part goes straight into the exponent, so that whole powers are exact and the ends are 0 and infinity.
#[inline(always)]
fn exp2(out: &mut Lanes, a: &Lanes) {
    let mut fractions = *a;
    let mut scales = *a;
    for lane in 0..LANES {
        let power = a.0[lane].clamp(-EXPONENT_BIAS, EXPONENT_BIAS + 1.0);
        fractions.0[lane] = (power - power.floor()) * std::f32::consts::LN_2;
        // Adding 2 ** 23 leaves a whole number in the lowest bits.
        let exponent = power.floor() + (EXPONENT_BIAS + (1 << MANTISSA_BITS) as f32);
        scales.0[lane] = f32::from_bits(exponent.to_bits() << MANTISSA_BITS);
    }
    in_eights(out, &fractions, &scales, |fraction, scale| fraction.exp() * scale);
}

/// The other way round. Its operand is never negative.
#[inline(always)]
fn log2(out: &mut Lanes, a: &Lanes) {
    let mut mantissas = *a;
    let mut exponents = *a;
    for lane in 0..LANES {
        let bits = a.0[lane].to_bits();
        mantissas.0[lane] = f32::from_bits(bits & ((1 << MANTISSA_BITS) - 1) | 1_f32.to_bits());
        let exponent = (bits >> MANTISSA_BITS) as i32 as f32 - EXPONENT_BIAS;
        exponents.0[lane] = if a.0[lane].is_finite() { exponent } else { a.0[lane] };
    }
    in_eights(out, &mantissas, &exponents, |mantissa, exponent| mantissa.log2() + exponent);
}

/// The standard library has these functions only for one number at a time.
#[inline(always)]
fn in_eights(out: &mut Lanes, a: &Lanes, b: &Lanes, function: impl Fn(f32x8, f32x8) -> f32x8) {
    for ((out, &a), &b) in
        out.0.as_chunks_mut::<8>().0.iter_mut().zip(a.0.as_chunks::<8>().0).zip(b.0.as_chunks::<8>().0)
    {
        *out = function(a.into(), b.into()).to_array();
    }
}
