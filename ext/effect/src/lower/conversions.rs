//! HLSL's implicit conversions, casts and constructors.

use super::Lowering;
use super::types::{Scalar, Shape, Type, Typed};
use crate::error::{Outcome, Position, fault};
use crate::ir::{Op, Value};
use crate::syntax::tree::{Expr, ExprKind};

impl<'s> Lowering<'_, 's> {
    pub(super) fn convert_scalar(&mut self, value: Value, from: Scalar, to: Scalar) -> Value {
        match (from, to) {
            (Scalar::Float, Scalar::Int) => self.ir.emit(Op::Trunc, &[value]),
            (Scalar::Float | Scalar::Int, Scalar::Bool) => {
                let is_zero = self.ir.not(value);
                self.ir.not(is_zero)
            }
            _ => value,
        }
    }

    pub(super) fn convert(&mut self, value: Typed, to: &Type, at: Position) -> Outcome<Typed> {
        if value.ty == *to {
            return Ok(value);
        }
        if let (&Type::Numeric(from, shape), &Type::Numeric(scalar, to_shape)) = (&value.ty, to)
            && let Some(mapping) = shape.mapping(to_shape)
        {
            let values =
                mapping.into_iter().map(|index| self.convert_scalar(value.values[index], from, scalar)).collect();
            return Ok(Typed { ty: to.clone(), values });
        }
        fault(at, format!("expected {to}, found {}", value.ty))
    }

    /// Beyond `convert`, this spreads one number over a struct, and regroups the scalars of any two types.
    pub(super) fn cast(&mut self, value: Typed, to: Type, at: Position) -> Outcome<Typed> {
        if matches!((&value.ty, &to), (Type::Numeric(..), Type::Numeric(..)) | (Type::Sampler, _) | (_, Type::Sampler))
        {
            return self.convert(value, &to, at);
        }
        let parts = value.values.iter().copied().zip(value.ty.scalars());
        let parts = if value.values.len() == 1 {
            parts.cycle().take(to.size()).collect()
        } else {
            parts.take(to.size()).collect()
        };
        self.assemble(to, parts, at)
    }

    /// The scalars of a constructor's arguments, or of a list in braces.
    pub(super) fn flattened(&mut self, items: &[Expr<'s>]) -> Outcome<Vec<(Value, Scalar)>> {
        let mut parts = Vec::new();
        for item in items {
            if let ExprKind::List(inner) = &item.kind {
                parts.extend(self.flattened(inner)?);
            } else {
                let Typed { ty, values } = self.expr(item)?;
                parts.extend(values.into_iter().zip(ty.scalars()));
            }
        }
        Ok(parts)
    }

    pub(super) fn assemble(&mut self, ty: Type, parts: Vec<(Value, Scalar)>, at: Position) -> Outcome<Typed> {
        if parts.len() != ty.size() {
            return fault(at, format!("expected {} numbers for {ty}, found {}", ty.size(), parts.len()));
        }
        let values = parts
            .into_iter()
            .zip(ty.scalars())
            .map(|((value, from), to)| self.convert_scalar(value, from, to))
            .collect();
        Ok(Typed { ty, values })
    }

    /// Brings operands to one shape, and to one scalar of at least `least`.
    pub(super) fn unify(
        &mut self,
        operands: Vec<Typed>,
        least: Scalar,
        at: Position,
    ) -> Outcome<(Scalar, Shape, Vec<Vec<Value>>)> {
        let (mut scalar, mut shape) = (least, Shape::Single);
        for operand in &operands {
            let (own_scalar, own_shape) = numeric(operand, at)?;
            (scalar, shape) = (scalar.max(own_scalar), shape.meet(own_shape));
        }
        let ty = Type::Numeric(scalar, shape);
        let converted = operands.into_iter().map(|operand| Ok(self.convert(operand, &ty, at)?.values));
        Ok((scalar, shape, converted.collect::<Outcome<_>>()?))
    }

    pub(super) fn single_as(&mut self, expr: &Expr<'s>, scalar: Scalar) -> Outcome<Value> {
        let value = self.expr(expr)?;
        Ok(self.convert(value, &Type::Numeric(scalar, Shape::Single), expr.at)?.values[0])
    }

    pub(super) fn single(&mut self, expr: &Expr<'s>) -> Outcome<Value> {
        self.single_as(expr, Scalar::Float)
    }
}

pub fn numeric(value: &Typed, at: Position) -> Outcome<(Scalar, Shape)> {
    match value.ty {
        Type::Numeric(scalar, shape) => Ok((scalar, shape)),
        ref other => fault(at, format!("expected a number, vector or matrix, found {other}")),
    }
}
