//! HLSL's functions of single numbers, in terms of the IR's. Each is written out because WGSL's
//! function of the same name differs, or is undefined where Direct3D 9 is not.

use std::f32::consts::{LN_2, LOG2_E, LOG10_2, PI};

use crate::ir::{Builder, Op, Value};

/// The name, the number of arguments, and whether whole numbers stay whole.
#[rustfmt::skip]
pub const COMPONENTWISE: &[(&str, usize, bool)] = &[
    ("abs", 1, true), ("acos", 1, false), ("asin", 1, false), ("atan", 1, false), ("atan2", 2, false), ("ceil", 1, false),
    ("clamp", 3, true), ("cos", 1, false), ("cosh", 1, false), ("ddx", 1, false), ("ddy", 1, false), ("degrees", 1, false),
    ("exp", 1, false), ("exp2", 1, false), ("floor", 1, false), ("fmod", 2, false), ("frac", 1, false), ("fwidth", 1, false),
    ("isfinite", 1, false), ("isinf", 1, false), ("isnan", 1, false), ("ldexp", 2, false), ("lerp", 3, false),
    ("log", 1, false), ("log10", 1, false), ("log2", 1, false), ("mad", 3, true), ("max", 2, true), ("min", 2, true),
    ("pow", 2, false), ("radians", 1, false), ("rcp", 1, false), ("round", 1, false), ("rsqrt", 1, false),
    ("saturate", 1, false), ("sign", 1, true), ("sin", 1, false), ("sinh", 1, false), ("smoothstep", 3, false),
    ("sqrt", 1, false), ("step", 2, false), ("tan", 1, false), ("tanh", 1, false), ("trunc", 1, false),
];

/// Writes a formula as nested calls: `formula!(ir, Add(a, Mul(b, 2.0)))`.
macro_rules! formula {
    ($ir:expr, $op:ident($($operand:tt $(($($inner:tt)*))?),*)) => {{
        let operands = [$($crate::lower::maths::formula!($ir, $operand $(($($inner)*))?)),*];
        $ir.emit($crate::ir::Op::$op, &operands)
    }};
    ($ir:expr, [$number:expr]) => { $ir.number($number) };
    ($ir:expr, $number:literal) => { $ir.number($number) };
    ($ir:expr, $value:ident) => { $value };
}
pub(super) use formula;

impl Builder {
    /// One of `COMPONENTWISE`.
    pub(super) fn function(&mut self, name: &str, [x, y, z]: [Value; 3]) -> Value {
        match name {
            "abs" => formula!(self, Abs(x)),
            "floor" => formula!(self, Floor(x)),
            "ceil" => formula!(self, Neg(Floor(Neg(x)))),
            "trunc" => formula!(self, Trunc(x)),
            // Halves go up, where later versions of Direct3D go to the even neighbour.
            "round" => formula!(self, Floor(Add(x, 0.5))),
            "frac" => formula!(self, Sub(x, Floor(x))),
            "sign" => formula!(self, Sub(Less(0.0, x), Less(x, 0.0))),
            "fmod" => self.remainder(x, y, false),
            "min" => formula!(self, Min(x, y)),
            "max" => formula!(self, Max(x, y)),
            // In this order even with the bounds swapped.
            "clamp" => formula!(self, Min(Max(x, y), z)),
            "saturate" => self.saturate(x),
            "lerp" => formula!(self, Add(x, Mul(z, Sub(y, x)))),
            "mad" => formula!(self, Add(Mul(x, y), z)),
            "step" => formula!(self, LessOrEqual(x, y)),
            "smoothstep" => {
                let t = formula!(self, Min(Max(Div(Sub(z, x), Sub(y, x)), 0.0), 1.0));
                formula!(self, Mul(Mul(t, t), Sub(3.0, Mul(2.0, t))))
            }
            "rcp" => formula!(self, Div(1.0, x)),
            // Direct3D 9's instructions for roots, logarithms and powers drop the sign.
            "sqrt" => formula!(self, Sqrt(Abs(x))),
            "rsqrt" => formula!(self, Div(1.0, Sqrt(Abs(x)))),
            "log2" => self.log2(x, 1.0),
            "log" => self.log2(x, LN_2),
            "log10" => self.log2(x, LOG10_2),
            "pow" => self.power(x, y),
            "exp2" => formula!(self, Exp2(x)),
            "exp" => formula!(self, Exp2(Mul(x, [LOG2_E]))),
            "ldexp" => formula!(self, Mul(x, Exp2(y))),
            "degrees" => formula!(self, Mul(x, [180.0 / PI])),
            "radians" => formula!(self, Mul(x, [PI / 180.0])),
            "sin" => formula!(self, Sin(x)),
            "cos" => formula!(self, Cos(x)),
            "tan" => formula!(self, Div(Sin(x), Cos(x))),
            "asin" => formula!(self, Atan2(x, Sqrt(Abs(Sub(1.0, Mul(x, x)))))),
            "acos" => formula!(self, Sub([PI / 2.0], Atan2(x, Sqrt(Abs(Sub(1.0, Mul(x, x))))))),
            "atan" => formula!(self, Atan2(x, 1.0)),
            "atan2" => formula!(self, Select(Equal(x, 0.0), Mul(Less(y, 0.0), [PI]), Atan2(x, y))),
            "sinh" => formula!(self, Mul(Sub(Exp2(Mul(x, [LOG2_E])), Exp2(Mul(x, [-LOG2_E]))), 0.5)),
            "cosh" => formula!(self, Mul(Add(Exp2(Mul(x, [LOG2_E])), Exp2(Mul(x, [-LOG2_E]))), 0.5)),
            "tanh" => formula!(self, Sub(1.0, Div(2.0, Add(Exp2(Mul(Min(x, 20.0), [2.0 * LOG2_E])), 1.0)))),
            "isfinite" => formula!(self, LessOrEqual(Abs(x), [f32::MAX])),
            "isinf" => formula!(self, Less([f32::MAX], Abs(x))),
            "isnan" => formula!(self, Equal(LessOrEqual(Abs(x), [f32::INFINITY]), 0.0)),
            "ddx" => formula!(self, Ddx(x)),
            "ddy" => formula!(self, Ddy(x)),
            "fwidth" => formula!(self, Add(Abs(Ddx(x)), Abs(Ddy(x)))),
            other => unreachable!("{other} is not in the table"),
        }
    }

    pub(super) fn saturate(&mut self, x: Value) -> Value {
        formula!(self, Min(Max(x, 0.0), 1.0))
    }

    pub(super) fn decode_srgb(&mut self, x: Value) -> Value {
        let curve = formula!(self, Exp2(Mul(Log2(Div(Add(x, 0.055), 1.055)), 2.4)));
        formula!(self, Select(LessOrEqual(x, 0.04045), Div(x, 12.92), curve))
    }

    pub(super) fn encode_srgb(&mut self, x: Value) -> Value {
        const LINEAR_UP_TO: f32 = 0.003_130_8;
        let curve = formula!(self, Sub(Mul(Exp2(Div(Log2(Max(x, [LINEAR_UP_TO])), 2.4)), 1.055), 0.055));
        formula!(self, Select(Less([LINEAR_UP_TO], x), curve, Mul(x, 12.92)))
    }

    /// Half a unit outwards makes this exact even where division is not.
    pub(super) fn whole_quotient(&mut self, a: Value, b: Value) -> Value {
        formula!(self, Trunc(Div(Add(a, Mul(Sub(Less(0.0, a), Less(a, 0.0)), 0.5)), b)))
    }

    /// With the sign of `a`. Direct3D 9 gets it as a fraction of `b`, so it is 0 if that is.
    pub(super) fn remainder(&mut self, a: Value, b: Value, whole: bool) -> Value {
        let quotient = if whole { self.whole_quotient(a, b) } else { formula!(self, Trunc(Div(a, b))) };
        formula!(self, Select(b, Sub(a, Mul(quotient, b)), 0.0))
    }

    pub(super) fn dot(&mut self, a: impl IntoIterator<Item = Value>, b: impl IntoIterator<Item = Value>) -> Value {
        a.into_iter().zip(b).fold(Value::ZERO, |sum, (a, b)| formula!(self, Add(sum, Mul(a, b))))
    }

    fn log2(&mut self, x: Value, factor: f32) -> Value {
        formula!(self, Select(x, Mul(Log2(Abs(x)), [factor]), [f32::MIN]))
    }

    fn power(&mut self, x: Value, y: Value) -> Value {
        match self.constant(y) {
            // Microsoft's compiler multiplies these out, so they work for a negative base.
            Some(count @ 0.0..=8.0) if count.fract() == 0.0 => {
                (0..count as u8).fold(Value::ONE, |product, _| self.emit(Op::Mul, &[product, x]))
            }
            _ => formula!(
                self,
                Select(x, Exp2(Mul(y, Log2(Abs(x)))), Select(Less(y, 0.0), [f32::INFINITY], Equal(y, 0.0)))
            ),
        }
    }
}
