//! Expressions. As in HLSL, `&&`, `||` and `?:` work on each component and compute all their operands.

use super::Lowering;
use super::conversions::numeric;
use super::types::{Scalar, Type, Typed};
use crate::error::{Outcome, Position, fault, unsupported};
use crate::ir::{Op, Value};
use crate::syntax::tree::{Expr, ExprKind};

impl<'s> Lowering<'_, 's> {
    pub(super) fn expr(&mut self, expr: &Expr<'s>) -> Outcome<Typed> {
        self.nested(expr.at, |lowering| lowering.expr_kind(expr))
    }

    fn expr_kind(&mut self, expr: &Expr<'s>) -> Outcome<Typed> {
        let at = expr.at;
        match &expr.kind {
            &ExprKind::Number(number, scalar) => Ok(Typed::single(scalar, self.ir.number(number as f32))),
            ExprKind::Name(_) | ExprKind::Member(..) | ExprKind::Index(_) => self.access(expr),
            ExprKind::Unary(operator, operand) => {
                let (operand, zero) = (self.expr(operand)?, Typed::single(Scalar::Int, Value::ZERO));
                match *operator {
                    "-" => self.componentwise(vec![operand], Scalar::Int, at, |ir, [a, ..]| ir.emit(Op::Neg, &[a])),
                    "!" => self.binary("==", operand, zero, at),
                    other => self.binary(other, zero, operand, at),
                }
            }
            ExprKind::Binary(operator, sides) => {
                let (left, right) = (self.expr(&sides[0])?, self.expr(&sides[1])?);
                self.binary(operator, left, right, at)
            }
            ExprKind::Assign(operator, sides) | ExprKind::Postfix(operator, sides) => {
                let (right, place) = (self.expr(&sides[1])?, self.place(&sides[0])?);
                let old = self.load(&place);
                let new = if operator.is_empty() { right } else { self.binary(operator, old.clone(), right, at)? };
                let new = self.store(&place, new, sides[1].at)?;
                Ok(if matches!(expr.kind, ExprKind::Postfix(..)) { old } else { new })
            }
            ExprKind::Choice(parts) => {
                let operands = [self.expr(&parts[0])?, self.expr(&parts[1])?, self.expr(&parts[2])?];
                self.choice(operands, at)
            }
            ExprKind::Call(name, arguments) => self.call(name, arguments, at),
            ExprKind::Construct(name, arguments) => {
                let (ty, parts) = (self.resolve(name, at)?, self.flattened(arguments)?);
                self.assemble(ty, parts, at)
            }
            ExprKind::Cast(name, operand) => {
                let (ty, value) = (self.resolve(name, at)?, self.expr(operand)?);
                self.cast(value, ty, at)
            }
            ExprKind::Text | ExprKind::List(_) | ExprKind::SamplerState(_) | ExprKind::Compile(..) => {
                fault(at, "expected a numeric expression")
            }
        }
    }

    /// Applies `compute` to each component of up to three operands, once they are unified.
    pub(super) fn componentwise(
        &mut self,
        operands: Vec<Typed>,
        least: Scalar,
        at: Position,
        mut compute: impl FnMut(&mut crate::ir::Builder, [Value; 3]) -> Value,
    ) -> Outcome<Typed> {
        let (scalar, shape, operands) = self.unify(operands, least, at)?;
        let component =
            |index: usize| std::array::from_fn(|slot| operands.get(slot).map_or(Value::ZERO, |values| values[index]));
        Ok(Typed {
            ty: Type::Numeric(scalar, shape),
            values: (0..shape.size()).map(|index| compute(&mut self.ir, component(index))).collect(),
        })
    }

    fn binary(&mut self, operator: &str, left: Typed, right: Typed, at: Position) -> Outcome<Typed> {
        match operator {
            "," => return Ok(right),
            "&" | "|" | "^" | "~" | "<<" | ">>" => {
                return unsupported(at, format_args!("`{operator}`, which shader model 3 lacks too,"));
            }
            _ => {}
        }
        let whole = numeric(&left, at)?.0.max(numeric(&right, at)?.0) != Scalar::Float;
        let mut result = self.componentwise(vec![left, right], Scalar::Int, at, |ir, [a, b, _]| match operator {
            "+" => ir.emit(Op::Add, &[a, b]),
            "-" => ir.emit(Op::Sub, &[a, b]),
            "*" => ir.emit(Op::Mul, &[a, b]),
            "/" if whole => ir.whole_quotient(a, b),
            "/" => ir.emit(Op::Div, &[a, b]),
            "%" => ir.remainder(a, b, whole),
            "<" => ir.emit(Op::Less, &[a, b]),
            ">" => ir.emit(Op::Less, &[b, a]),
            "<=" => ir.emit(Op::LessOrEqual, &[a, b]),
            ">=" => ir.emit(Op::LessOrEqual, &[b, a]),
            "==" => ir.emit(Op::Equal, &[a, b]),
            _ => {
                let [not_a, not_b] = [a, b].map(|operand| ir.not(operand));
                let opposite = match operator {
                    "&&" => ir.or(not_a, not_b),
                    "||" => ir.and(not_a, not_b),
                    _ => ir.emit(Op::Equal, &[a, b]),
                };
                ir.not(opposite)
            }
        })?;
        if !"+-*/%".contains(operator) {
            result.ty = Type::Numeric(Scalar::Bool, numeric(&result, at)?.1);
        }
        Ok(result)
    }

    fn choice(&mut self, [condition, yes, no]: [Typed; 3], at: Position) -> Outcome<Typed> {
        let shape = numeric(&condition, at)?.1;
        let condition = self.convert(condition, &Type::Numeric(Scalar::Bool, shape), at)?;
        if yes.ty == no.ty && shape.size() == 1 {
            let values = yes
                .values
                .iter()
                .zip(no.values)
                .map(|(&yes, no)| self.ir.select(condition.values[0], yes, no))
                .collect();
            return Ok(Typed { ty: yes.ty, values });
        }
        self.componentwise(vec![condition, yes, no], Scalar::Bool, at, |ir, [condition, yes, no]| {
            ir.select(condition, yes, no)
        })
    }
}
