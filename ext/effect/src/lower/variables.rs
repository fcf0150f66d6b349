//! Declaring variables and finding them again.

use std::rc::Rc;

use super::Lowering;
use super::types::{Field, Struct, Type, Typed};
use crate::Parameter;
use crate::error::{Outcome, Position, fault, unsupported};
use crate::ir::{Op, Value};
use crate::syntax::tree::{Expr, ExprKind, TypeName, Variable};

const MAX_SCALARS: usize = 16_384;

#[derive(Clone)]
pub struct Binding<'s> {
    name: &'s str,
    pub ty: Type,
    pub first_slot: usize,
    pub is_const: bool,
}

impl<'s> Lowering<'_, 's> {
    pub(super) fn find(&self, name: &str, at: Position) -> Outcome<Binding<'s>> {
        self.charge(at, self.bindings.len() / 4)?;
        let mut visible = self.bindings[..self.global_count].iter().chain(&self.bindings[self.frame_start..]);
        visible
            .rfind(|binding| binding.name == name)
            .map_or_else(|| fault(at, format!("`{name}` is not declared")), |binding| Ok(binding.clone()))
    }

    pub(super) fn bind(&mut self, variable: &Variable<'s>, Typed { ty, values }: Typed) -> Outcome<()> {
        self.bindings.push(Binding {
            name: variable.name,
            ty,
            first_slot: self.path.slots.len(),
            is_const: variable.modifiers.is_const,
        });
        self.path.slots.extend(values);
        if self.path.slots.len() > MAX_SCALARS { too_many_numbers(variable.at) } else { Ok(()) }
    }

    pub(super) fn declare_local(&mut self, variable: &Variable<'s>) -> Outcome<()> {
        if variable.modifiers.is_static && !variable.modifiers.is_const {
            return unsupported(variable.at, "a static local that is not const");
        }
        let value = self.initial_value(variable)?;
        self.bind(variable, value)
    }

    pub(super) fn declare_global(&mut self, variable: &Variable<'s>, settable: &[String]) -> Outcome<()> {
        let mut value = match variable.type_name {
            TypeName::Sampler => self.declare_sampler(variable)?,
            TypeName::Texture | TypeName::Text => {
                self.textures.push(variable.name.into());
                Typed { ty: Type::Opaque, values: Vec::new() }
            }
            _ => self.initial_value(variable)?,
        };
        let is_data = !matches!(value.ty, Type::Sampler | Type::Opaque);
        if is_data && !variable.modifiers.is_static && settable.iter().any(|name| name == variable.name) {
            let start = self.initial_values.len();
            for (value, scalar) in value.values.iter_mut().zip(value.ty.scalars()) {
                let parameter = self.ir.emit(Op::Parameter(self.initial_values.len() as u32), &[]);
                self.initial_values.push(self.constant(*value, variable.at)?);
                *value = self.convert_scalar(parameter, super::types::Scalar::Float, scalar);
            }
            self.parameters.push(Parameter { name: variable.name.into(), range: start..self.initial_values.len() });
        }
        self.bind(variable, value)?;
        (self.global_count, self.frame_start) = (self.bindings.len(), self.bindings.len());
        Ok(())
    }

    pub(super) fn constant(&self, value: Value, at: Position) -> Outcome<f32> {
        self.ir
            .constant(value)
            .map_or_else(|| fault(at, "expected a value that is known when the effect is compiled"), Ok)
    }

    /// Zero without an initialiser.
    fn initial_value(&mut self, variable: &Variable<'s>) -> Outcome<Typed> {
        match &variable.value {
            Some(Expr { kind: ExprKind::List(items), at }) => {
                let parts = self.flattened(items)?;
                let ty = self.type_of(variable, Some(parts.len()))?;
                self.assemble(ty, parts, *at)
            }
            Some(expr) => {
                let (ty, value) = (self.type_of(variable, None)?, self.expr(expr)?);
                self.convert(value, &ty, expr.at)
            }
            None => self.type_of(variable, None).map(|ty| Typed { values: vec![Value::ZERO; ty.size()], ty }),
        }
    }

    /// `given` is the number of scalars in its initialiser, which sets the length of `[]`.
    pub(super) fn type_of(&mut self, variable: &Variable<'s>, given: Option<usize>) -> Outcome<Type> {
        let mut ty = self.resolve(&variable.type_name, variable.at)?;
        for length in variable.lengths.iter().rev() {
            let length = match length {
                Some(expr) => self.single(expr).and_then(|value| self.constant(value, expr.at))? as usize,
                None => given.and_then(|scalars| scalars.checked_div(ty.size())).unwrap_or(0),
            };
            if length == 0 || ty.size() == 0 {
                return fault(variable.at, "expected an array of at least one number");
            }
            if length.saturating_mul(ty.size()) > MAX_SCALARS {
                return too_many_numbers(variable.at);
            }
            ty = Type::Array(ty.into(), length);
        }
        self.charge(variable.at, ty.size()).map(|()| ty)
    }

    pub(super) fn resolve(&mut self, name: &TypeName<'s>, at: Position) -> Outcome<Type> {
        Ok(match name {
            TypeName::Void => Type::Void,
            TypeName::Numeric(scalar, shape) => Type::Numeric(*scalar, *shape),
            TypeName::Sampler => Type::Sampler,
            TypeName::Texture | TypeName::Text => Type::Opaque,
            TypeName::Struct(definition) => {
                let fields = definition.fields.iter().map(|field| {
                    let ty = self.nested(field.at, |lowering| lowering.type_of(field, None))?;
                    Ok(Field { name: field.name.into(), ty, semantic: field.semantic.map(Into::into) })
                });
                let fields = fields.collect::<Outcome<Vec<_>>>()?;
                match fields.iter().map(|field| field.ty.size()).sum() {
                    size @ ..=MAX_SCALARS => {
                        Type::Struct(Rc::new(Struct { name: definition.name.into(), fields, size }))
                    }
                    _ => return too_many_numbers(at),
                }
            }
        })
    }
}

fn too_many_numbers<T>(at: Position) -> Outcome<T> {
    fault(at, format!("the variables in scope hold more than {MAX_SCALARS} numbers"))
}
