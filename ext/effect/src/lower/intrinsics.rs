//! HLSL's built-in functions of vectors and matrices.

use super::conversions::numeric;
use super::maths::{COMPONENTWISE, formula};
use super::types::{Scalar, Shape, Type, Typed};
use super::{DISCARDED, Lowering};
use crate::error::{Outcome, Position, fault, unsupported};
use crate::ir::{Builder, Value};
use crate::syntax::tree::Expr;

#[rustfmt::skip]
const WHOLE_VALUES: &[(&str, usize)] = &[
    ("all", 1), ("any", 1), ("clip", 1), ("cross", 2), ("determinant", 1), ("distance", 2), ("dot", 2), ("faceforward", 3),
    ("frexp", 2), ("length", 1), ("lit", 3), ("modf", 2), ("mul", 2), ("normalize", 1), ("reflect", 2), ("refract", 3),
    ("sincos", 3), ("transpose", 1),
];

impl<'s> Lowering<'_, 's> {
    pub(super) fn intrinsic(&mut self, name: &str, arguments: &[Expr<'s>], at: Position) -> Outcome<Typed> {
        if name.starts_with("tex") && name.contains(['D', 'E']) {
            return self.texture_read(name, arguments, at);
        }
        let componentwise = COMPONENTWISE.iter().find(|entry| entry.0 == name);
        match componentwise
            .map(|entry| entry.1)
            .or(WHOLE_VALUES.iter().find(|entry| entry.0 == name).map(|entry| entry.1))
        {
            Some(count) if count == arguments.len() => {}
            Some(count) => {
                return fault(at, format!("expected {count} arguments for `{name}`, found {}", arguments.len()));
            }
            None if matches!(name, "noise" | "D3DCOLORtoUBYTE4" | "dst") => {
                return unsupported(at, format_args!("`{name}`"));
            }
            None => return fault(at, format!("there is no function `{name}`")),
        }
        if matches!(name, "ddx" | "ddy" | "fwidth" | "clip") {
            self.require_pixel_shader(name, at)?;
        }
        if matches!(name, "sincos" | "modf" | "frexp") {
            return self.with_outputs(name, arguments, at);
        }
        let values = arguments.iter().map(|argument| self.expr(argument)).collect::<Outcome<Vec<_>>>()?;
        match (componentwise, name) {
            (Some(&(_, _, whole)), _) => {
                let least = if whole { Scalar::Int } else { Scalar::Float };
                self.componentwise(values, least, at, |ir, operands| ir.function(name, operands))
            }
            (_, "mul") => self.product(values, at),
            (_, "transpose" | "determinant") => self.of_matrix(name, &values[0], at),
            _ => self.of_vectors(name, values, at),
        }
    }

    pub(super) fn require_pixel_shader(&self, what: &str, at: Position) -> Outcome<()> {
        if self.is_pixel_shader { Ok(()) } else { unsupported(at, format_args!("`{what}` outside a pixel shader")) }
    }

    fn with_outputs(&mut self, name: &str, arguments: &[Expr<'s>], at: Position) -> Outcome<Typed> {
        let input = self.expr(&arguments[0])?;
        let mut part = |compute: fn(&mut Builder, Value) -> Value| {
            self.componentwise(vec![input.clone()], Scalar::Float, at, |ir, [x, ..]| compute(ir, x))
        };
        fn exponent(ir: &mut Builder, x: Value) -> Value {
            formula!(ir, Select(x, Add(Floor(Add(Log2(Abs(x)), 0.000001)), 1.0), 0.0))
        }
        let (result, outputs) = match name {
            "sincos" => (Typed::VOID, vec![part(|ir, x| formula!(ir, Sin(x)))?, part(|ir, x| formula!(ir, Cos(x)))?]),
            "modf" => (part(|ir, x| formula!(ir, Sub(x, Trunc(x))))?, vec![part(|ir, x| formula!(ir, Trunc(x)))?]),
            _ => {
                let mantissa = part(|ir, x| {
                    let power = exponent(ir, x);
                    formula!(ir, Mul(x, Exp2(Neg(power))))
                })?;
                (mantissa, vec![part(exponent)?])
            }
        };
        for (argument, output) in arguments[1..].iter().zip(outputs) {
            let place = self.place(argument)?;
            self.store(&place, output, argument.at)?;
        }
        Ok(result)
    }

    fn of_vectors(&mut self, name: &str, operands: Vec<Typed>, at: Position) -> Outcome<Typed> {
        let (_, shape, operands) = self.unify(operands, Scalar::Float, at)?;
        let ([a, b, c], ir) = ([0, 1, 2].map(|index| operands.get(index).cloned().unwrap_or_default()), &mut self.ir);
        let length = |ir: &mut Builder, vector: &[Value]| {
            let square = ir.dot(vector.to_vec(), vector.to_vec());
            formula!(ir, Sqrt(square))
        };
        // a * p + b * q
        let mix = |ir: &mut Builder, p: Value, q: Value| {
            a.iter().zip(b.iter().chain(&a)).map(|(&a, &b)| formula!(ir, Add(Mul(a, p), Mul(b, q)))).collect::<Vec<_>>()
        };
        let along = ir.dot(a.clone(), b.clone());
        Ok(Typed::floats(match name {
            "dot" => vec![along],
            "length" => vec![length(ir, &a)],
            "distance" => {
                let minus = ir.number(-1.0);
                let difference = mix(ir, Value::ONE, minus);
                vec![length(ir, &difference)]
            }
            "normalize" => {
                let length = length(ir, &a);
                let scale = formula!(ir, Select(length, Div(1.0, length), 0.0));
                mix(ir, scale, Value::ZERO)
            }
            "reflect" => {
                let back = formula!(ir, Mul(along, [-2.0]));
                mix(ir, Value::ONE, back)
            }
            "refract" => {
                let ratio = c[0];
                let k = formula!(ir, Sub(1.0, Mul(Mul(ratio, ratio), Sub(1.0, Mul(along, along)))));
                let p = formula!(ir, Mul(LessOrEqual(0.0, k), ratio));
                let q = formula!(ir, Mul(LessOrEqual(0.0, k), Neg(Add(Mul(ratio, along), Sqrt(Abs(k))))));
                mix(ir, p, q)
            }
            "faceforward" => {
                let facing = ir.dot(b.clone(), c);
                let sign = formula!(ir, Select(Less(facing, 0.0), 1.0, [-1.0]));
                mix(ir, sign, Value::ZERO)
            }
            "cross" if shape.size() < 3 => return fault(at, "expected two float3 for `cross`"),
            "cross" => [(1, 2), (2, 0), (0, 1)].map(|(i, j)| ir.determinant(&[a[i], a[j], b[i], b[j]], 2)).into(),
            "lit" => {
                let (diffuse, half, specular) = (a[0], b[0], ir.function("pow", [b[0], c[0], Value::ZERO]));
                vec![
                    Value::ONE,
                    formula!(ir, Max(diffuse, 0.0)),
                    formula!(ir, Select(Less(Min(diffuse, half), 0.0), 0.0, specular)),
                    Value::ONE,
                ]
            }
            "clip" => {
                let discarded = &mut self.path.slots[DISCARDED];
                *discarded = a.into_iter().fold(*discarded, |any, x| formula!(ir, Max(any, Less(x, 0.0))));
                return Ok(Typed::VOID);
            }
            _ => {
                let zeros: Vec<_> = a.into_iter().map(|x| ir.not(x)).collect();
                let opposite = zeros.into_iter().reduce(|p, q| if name == "any" { ir.and(p, q) } else { ir.or(p, q) });
                return Ok(Typed::single(Scalar::Bool, ir.not(opposite.unwrap_or(Value::ZERO))));
            }
        }))
    }

    fn of_matrix(&mut self, name: &str, matrix: &Typed, at: Position) -> Outcome<Typed> {
        match numeric(matrix, at)? {
            (scalar, Shape::Matrix(rows, columns)) if name == "transpose" => {
                let values =
                    (0..rows * columns).map(|index| matrix.values[index % rows * columns + index / rows]).collect();
                Ok(Typed { ty: Type::Numeric(scalar, Shape::Matrix(columns, rows)), values })
            }
            (_, Shape::Matrix(rows, columns)) if rows == columns => {
                Ok(Typed::floats(vec![self.ir.determinant(&matrix.values, rows)]))
            }
            _ => fault(at, format!("expected a matrix that `{name}` can take, found {}", matrix.ty)),
        }
    }

    /// A vector is a row on the left and a column on the right. The longer inner side is cut down.
    fn product(&mut self, operands: Vec<Typed>, at: Position) -> Outcome<Typed> {
        let (left, right) = (&operands[0], &operands[1]);
        let ((left_scalar, left_shape), (right_scalar, right_shape)) = (numeric(left, at)?, numeric(right, at)?);
        if left_shape == Shape::Single || right_shape == Shape::Single {
            return self.componentwise(operands, Scalar::Int, at, |ir, [a, b, _]| formula!(ir, Mul(a, b)));
        }
        let ((rows, inner), columns) =
            (left_shape.sides(), if let Shape::Matrix(_, columns) = right_shape { columns } else { 1 });
        let cell = |index: usize| {
            let (row, column) = (
                &left.values[index / columns * inner..][..inner],
                right.values[index % columns..].iter().step_by(columns),
            );
            self.ir.dot(row.iter().copied(), column.copied())
        };
        let shape = if let (Shape::Matrix(..), Shape::Matrix(..)) = (left_shape, right_shape) {
            Shape::Matrix(rows, columns)
        } else {
            Shape::of_length(rows * columns)
        };
        Ok(Typed {
            ty: Type::Numeric(left_scalar.max(right_scalar).max(Scalar::Int), shape),
            values: (0..rows * columns).map(cell).collect(),
        })
    }
}

impl Builder {
    pub(super) fn determinant(&mut self, cells: &[Value], side: usize) -> Value {
        if side == 1 {
            return cells[0];
        }
        (0..side).fold(Value::ZERO, |sum, column| {
            let minor: Vec<_> =
                (side..side * side).filter(|index| index % side != column).map(|index| cells[index]).collect();
            let (cell, minor) = (cells[column], self.determinant(&minor, side - 1));
            if column % 2 == 0 {
                formula!(self, Add(sum, Mul(cell, minor)))
            } else {
                formula!(self, Sub(sum, Mul(cell, minor)))
            }
        })
    }
}
