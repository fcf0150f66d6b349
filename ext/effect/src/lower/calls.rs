//! Calls of the effect's own functions, which are inlined.

use super::Lowering;
use super::types::{Type, Typed};
use crate::error::{Outcome, Position, fault};
use crate::ir::Value;
use crate::syntax::tree::{Expr, Function};

impl<'u, 's> Lowering<'u, 's> {
    pub(super) fn functions_named(&self, name: &str, at: Position) -> Outcome<Vec<&'u Function<'s>>> {
        self.charge(at, self.unit.functions.len())?;
        Ok(self.unit.functions.iter().filter(|function| function.head.name == name).collect())
    }

    pub(super) fn call(&mut self, name: &str, arguments: &[Expr<'s>], at: Position) -> Outcome<Typed> {
        let mut candidates = self.functions_named(name, at)?;
        let is_known = !candidates.is_empty();
        candidates.retain(|function| {
            function
                .parameters
                .get(arguments.len()..)
                .is_some_and(|rest| rest.iter().all(|parameter| parameter.value.is_some()))
        });
        if candidates.is_empty() {
            let mismatch = |error| {
                if is_known {
                    fault(at, format!("no `{name}` takes {} arguments", arguments.len()))
                } else {
                    Err(error)
                }
            };
            return self.intrinsic(name, arguments, at).or_else(mismatch);
        }
        let (mut values, mut places) = (Vec::new(), Vec::new());
        for (index, argument) in arguments.iter().enumerate() {
            let is_output = candidates.iter().all(|function| function.parameters[index].modifiers.is_out);
            let place = is_output.then(|| self.place(argument)).transpose()?;
            values.push(if let Some(place) = &place { self.load(place) } else { self.expr(argument)? });
            places.push(place);
        }
        let function = self.best_of(&candidates, &values)?;
        for default in function.parameters[arguments.len()..].iter().flat_map(|parameter| &parameter.value) {
            values.push(self.expr(default)?);
        }
        let (result, outputs) = self.inline(function, values, at)?;
        for (((argument, place), output), parameter) in
            arguments.iter().zip(places).zip(outputs).zip(&function.parameters)
        {
            if parameter.modifiers.is_out {
                let place = place.map_or_else(|| self.place(argument), Ok)?;
                self.store(&place, output, argument.at)?;
            }
        }
        Ok(result)
    }

    /// The overload that needs the least converting.
    fn best_of(&mut self, candidates: &[&'u Function<'s>], arguments: &[Typed]) -> Outcome<&'u Function<'s>> {
        let mut best = (usize::MAX, candidates[0]);
        for &function in candidates {
            let mut cost = 0;
            for (parameter, argument) in function.parameters.iter().zip(arguments) {
                cost += match (&argument.ty, &self.type_of(parameter, None)?) {
                    (given, wanted) if given == wanted => 0,
                    (Type::Numeric(_, given), Type::Numeric(_, wanted)) if given == wanted => 1,
                    (Type::Numeric(_, given), Type::Numeric(_, wanted)) if given.mapping(*wanted).is_some() => {
                        100 + given.size().abs_diff(wanted.size())
                    }
                    _ => 100_000,
                };
            }
            if cost < best.0 {
                best = (cost, function);
            }
        }
        Ok(best.1)
    }

    /// Gives the result, and the last value of each parameter.
    pub(super) fn inline(
        &mut self,
        function: &Function<'s>,
        arguments: Vec<Typed>,
        at: Position,
    ) -> Outcome<(Typed, Vec<Typed>)> {
        if self.calling.contains(&function.head.at) {
            return fault(at, format!("`{}` calls itself, which HLSL does not allow", function.head.name));
        }
        self.calling.push(function.head.at);
        let (ty, first, reached) = (self.type_of(&function.head, None)?, self.path.slots.len(), self.path.reached);
        let outer_frame = std::mem::replace(&mut self.frame_start, self.bindings.len());
        let outer = (std::mem::replace(&mut self.result, (ty.clone(), first)), std::mem::take(&mut self.exits));
        let outer_reached = self.enclosing_reached;
        self.enclosing_reached = self.ir.and(outer_reached, reached);
        let results = self.scoped(|lowering| {
            lowering.path.slots.extend(vec![Value::ZERO; ty.size()]);
            let mut types = vec![ty];
            for (parameter, argument) in function.parameters.iter().zip(arguments) {
                let ty = lowering.type_of(parameter, None)?;
                let only_out = parameter.modifiers.is_out && !parameter.modifiers.is_in;
                let value = if only_out {
                    Typed { values: vec![Value::ZERO; ty.size()], ty: ty.clone() }
                } else {
                    lowering.convert(argument, &ty, at)?
                };
                lowering.bind(parameter, value)?;
                types.push(ty);
            }
            lowering.path.reached = Value::ONE;
            lowering.statement(&function.body)?;
            let returns = std::mem::take(&mut lowering.exits.returns);
            if returns.is_empty() && types[0] != Type::Void {
                return fault(function.head.at, format!("expected `{}` to return {}", function.head.name, types[0]));
            }
            lowering.join(returns);
            let mut slots = lowering.path.slots[first..].iter().copied();
            Ok(types
                .into_iter()
                .map(|ty| Typed { values: slots.by_ref().take(ty.size()).collect(), ty })
                .collect::<Vec<_>>())
        });
        ((self.result, self.exits), self.frame_start, self.path.reached) = (outer, outer_frame, reached);
        self.enclosing_reached = outer_reached;
        self.calling.pop();
        results.map(|mut results| (results.remove(0), results))
    }
}
