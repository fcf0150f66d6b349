//! Members, swizzles and indices, for reading and for assigning.

use super::Lowering;
use super::types::{Scalar, Shape, Type, Typed};
use crate::error::{Outcome, Position, fault};
use crate::ir::{Op, Value};
use crate::syntax::tree::{Expr, ExprKind};

/// A part of something. An index that is known only at run time gives one choice for each value it can have.
pub struct Part {
    pub ty: Type,
    /// Each with its condition, and the positions of its scalars in the whole.
    choices: Vec<(Value, Vec<usize>)>,
}

impl Part {
    fn whole(ty: Type, first: usize) -> Self {
        Self { choices: vec![(Value::ONE, (first..first + ty.size()).collect())], ty }
    }
}

impl<'s> Lowering<'_, 's> {
    /// The slots that an expression names, which must be open to change.
    pub(super) fn place(&mut self, expr: &Expr<'s>) -> Outcome<Part> {
        match self.slots_of(expr)? {
            Some((part, false)) => Ok(part),
            Some((_, true)) => fault(expr.at, "a const variable cannot be changed"),
            None => fault(expr.at, "expected a variable to assign to"),
        }
    }

    /// A name, member or index.
    pub(super) fn access(&mut self, expr: &Expr<'s>) -> Outcome<Typed> {
        if let Some((part, _)) = self.slots_of(expr)? {
            return Ok(self.load(&part));
        }
        let Typed { ty, values } = self.expr(owner_of(expr).expect("a name has slots"))?;
        let part = self.narrow(Part::whole(ty, 0), expr)?;
        Ok(self.pick(&part, |_, position| values[position]))
    }

    pub(super) fn load(&mut self, place: &Part) -> Typed {
        self.pick(place, |lowering, slot| lowering.path.slots[slot])
    }

    pub(super) fn store(&mut self, place: &Part, value: Typed, at: Position) -> Outcome<Typed> {
        let value = self.convert(value, &place.ty, at)?;
        for (condition, slots) in &place.choices {
            for (&slot, &new) in slots.iter().zip(&value.values) {
                self.path.slots[slot] = self.ir.select(*condition, new, self.path.slots[slot]);
            }
        }
        Ok(value)
    }

    fn pick(&mut self, part: &Part, read: impl Fn(&Self, usize) -> Value) -> Typed {
        let mut values = vec![Value::ZERO; part.ty.size()];
        for (condition, positions) in &part.choices {
            for (value, &position) in values.iter_mut().zip(positions) {
                let chosen = read(self, position);
                *value = self.ir.select(*condition, chosen, *value);
            }
        }
        Typed { ty: part.ty.clone(), values }
    }

    /// With whether it is const; `None`, having computed nothing, if it is not a part of a variable.
    fn slots_of(&mut self, expr: &Expr<'s>) -> Outcome<Option<(Part, bool)>> {
        if let ExprKind::Name(name) = expr.kind {
            let binding = self.find(name, expr.at)?;
            self.charge(expr.at, binding.ty.size())?;
            return Ok(Some((Part::whole(binding.ty, binding.first_slot), binding.is_const)));
        }
        let Some(owner) = owner_of(expr) else { return Ok(None) };
        let outer = self.nested(expr.at, |lowering| lowering.slots_of(owner))?;
        outer.map(|(part, is_const)| Ok((self.narrow(part, expr)?, is_const))).transpose()
    }

    fn narrow(&mut self, outer: Part, expr: &Expr<'s>) -> Outcome<Part> {
        let inner = match &expr.kind {
            ExprKind::Member(_, name) => member(&outer.ty, name)
                .map_or_else(|| fault(expr.at, format!("{} has no member `{name}`", outer.ty)), Ok)?,
            ExprKind::Index(parts) => self.element(&outer.ty, &parts[1])?,
            _ => unreachable!("only these have an owner"),
        };
        let mut choices = Vec::new();
        for (first, positions) in &outer.choices {
            for (second, offsets) in &inner.choices {
                choices.push((self.ir.and(*first, *second), offsets.iter().map(|&offset| positions[offset]).collect()));
            }
        }
        self.charge(expr.at, choices.len()).map(|()| Part { ty: inner.ty, choices })
    }

    fn element(&mut self, ty: &Type, index: &Expr<'s>) -> Outcome<Part> {
        let (element, count) = match *ty {
            Type::Array(ref element, length) => (Type::clone(element), length),
            Type::Numeric(scalar, Shape::Vector(length)) => (Type::Numeric(scalar, Shape::Single), length),
            Type::Numeric(scalar, Shape::Matrix(rows, columns)) => {
                (Type::Numeric(scalar, Shape::Vector(columns)), rows)
            }
            _ => return fault(index.at, format!("expected an array, vector or matrix to index, found {ty}")),
        };
        let (position, size) = (self.single_as(index, Scalar::Int)?, element.size());
        let candidates = match self.ir.constant(position) {
            Some(known) if (0.0..count as f32).contains(&known) => known as usize..known as usize + 1,
            Some(known) => return fault(index.at, format!("expected an index from 0 to {}, found {known}", count - 1)),
            None => 0..count,
        };
        let choices = candidates.map(|candidate| {
            let number = self.ir.number(candidate as f32);
            (self.ir.emit(Op::Equal, &[position, number]), (candidate * size..(candidate + 1) * size).collect())
        });
        Ok(Part { ty: element, choices: choices.collect() })
    }
}

fn owner_of<'e, 's>(expr: &'e Expr<'s>) -> Option<&'e Expr<'s>> {
    match &expr.kind {
        ExprKind::Member(owner, _) => Some(owner),
        ExprKind::Index(parts) => Some(&parts[0]),
        _ => None,
    }
}

fn member(ty: &Type, name: &str) -> Option<Part> {
    match *ty {
        Type::Struct(ref definition) => {
            let index = definition.fields.iter().position(|field| field.name == name)?;
            Some(Part::whole(
                definition.fields[index].ty.clone(),
                definition.fields[..index].iter().map(|field| field.ty.size()).sum(),
            ))
        }
        Type::Numeric(scalar, shape) => {
            let positions = swizzle(shape, name).filter(|positions| (1..=4).contains(&positions.len()))?;
            Some(Part {
                ty: Type::Numeric(scalar, Shape::of_length(positions.len())),
                choices: vec![(Value::ONE, positions)],
            })
        }
        _ => None,
    }
}

fn swizzle(shape: Shape, name: &str) -> Option<Vec<usize>> {
    let Shape::Matrix(rows, columns) = shape else {
        return ["xyzw", "rgba"]
            .iter()
            .find_map(|letters| name.chars().map(|letter| letters[..shape.size()].find(letter)).collect());
    };
    // `_m00` counts from zero, and `_11` from one.
    let cell = |part: &str| match *part.as_bytes() {
        [b'm', row, column] => Some([row, column].map(|digit| usize::from(digit.wrapping_sub(b'0')))),
        [row, column] => Some([row, column].map(|digit| usize::from(digit.wrapping_sub(b'1')))),
        _ => None,
    };
    let position = |part| {
        cell(part).filter(|&[row, column]| row < rows && column < columns).map(|[row, column]| row * columns + column)
    };
    name.strip_prefix('_')?.split('_').map(position).collect()
}
