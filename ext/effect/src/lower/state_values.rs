//! Reading the value of a state. Names may be in any letter case.

use super::Lowering;
use super::types::{Scalar, Shape, Type};
use crate::error::{Outcome, fault};
use crate::ir::Value;
use crate::syntax::tree::{Expr, ExprKind};

/// By its name, or by its number, of which the table starts at `first`.
pub fn named<T: Copy>(value: &Expr, table: &[(&str, T)], first: usize) -> Outcome<T> {
    let entry = match value.kind {
        ExprKind::Name(name) => table.iter().find(|entry| entry.0.eq_ignore_ascii_case(name)),
        ExprKind::Number(number, _) => (number as usize).checked_sub(first).and_then(|index| table.get(index)),
        _ => None,
    };
    let names = || table.iter().map(|entry| entry.0.to_uppercase()).collect::<Vec<_>>().join(", ");
    entry.map_or_else(|| fault(value.at, format!("expected one of {}", names())), |entry| Ok(entry.1))
}

pub fn flag(value: &Expr) -> Outcome<bool> {
    match value.kind {
        ExprKind::Number(number, _) => Ok(number != 0.0),
        _ => named(value, &[("false", false), ("true", true)], 0),
    }
}

/// Names and numbers joined by `|`.
pub fn flags(value: &Expr, table: &[(&str, u32)]) -> Outcome<u32> {
    match &value.kind {
        ExprKind::Number(number, _) => Ok(*number as u32),
        ExprKind::Binary("|", sides) => Ok(flags(&sides[0], table)? | flags(&sides[1], table)?),
        _ => named(value, table, 0),
    }
}

pub fn is_null(value: &Expr) -> bool {
    matches!(value.kind, ExprKind::Name("NULL" | "null") | ExprKind::Number(0.0, _))
}

impl<'s> Lowering<'_, 's> {
    /// Red, green, blue and alpha, from `0xAARRGGBB` or from four numbers.
    pub(super) fn state_color(&mut self, value: &Expr<'s>) -> Outcome<Vec<Value>> {
        if let ExprKind::Number(argb, _) = value.kind {
            let levels = [16, 8, 0, 24].map(|shift| f32::from((argb as u32 >> shift) as u8) / 255.0);
            return Ok(levels.map(|level| self.ir.number(level)).into());
        }
        let parts = self.flattened(std::slice::from_ref(value))?;
        Ok(self.assemble(Type::Numeric(Scalar::Float, Shape::Vector(4)), parts, value.at)?.values)
    }
}
