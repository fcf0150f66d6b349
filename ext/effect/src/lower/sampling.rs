//! Reading through a sampler. The renderers wrap, mirror, clamp and filter; the rest is compiled into the program.

use super::Lowering;
use super::maths::formula;
use super::sampler_states::{Addressing, Bound};
use super::types::{Scalar, Shape, Type, Typed};
use crate::PixelInputs;
use crate::error::{Outcome, Position, fault, unsupported};
use crate::ir::{Op, Value};
use crate::syntax::tree::Expr;

impl<'s> Lowering<'_, 's> {
    /// With no mipmaps, a level, a bias or gradients change nothing.
    pub(super) fn texture_read(&mut self, name: &str, arguments: &[Expr<'s>], at: Position) -> Outcome<Typed> {
        let (dimensions, variant) = name.split_at_checked(5).unwrap_or_default();
        if !matches!(dimensions, "tex1D" | "tex2D") || !matches!(variant, "" | "lod" | "bias" | "proj" | "grad") {
            return unsupported(at, format_args!("`{name}`"));
        }
        self.require_pixel_shader(name, at)?;
        let ([sampler, coordinates] | [sampler, coordinates, _, _]) = arguments else {
            return fault(at, format!("expected a sampler and coordinates for `{name}`"));
        };
        let (sampler, given) = (self.expr(sampler)?, self.expr(coordinates)?);
        let length = if matches!(variant, "" | "grad") { 1 + usize::from(dimensions == "tex2D") } else { 4 };
        let given = self.convert(given, &Type::Numeric(Scalar::Float, Shape::Vector(length)), coordinates.at)?.values;
        let divisor = if variant == "proj" { given[3] } else { Value::ONE };
        let (u, v) = (given[0], if dimensions == "tex2D" { given[1] } else { Value::ZERO });
        let point = [formula!(self.ir, Div(u, divisor)), formula!(self.ir, Div(v, divisor))];
        let number = self.convert(sampler, &Type::Sampler, at)?.values[0];
        match self
            .ir
            .constant(number)
            .map(|number| number as usize)
            .filter(|&number| number < self.declared_samplers.len())
        {
            Some(declared) => self.sample(declared, point, at).map(Typed::floats),
            None => unsupported(at, "choosing a sampler at run time"),
        }
    }

    /// Red, green, blue and alpha.
    pub(super) fn sample(&mut self, declared: usize, point: [Value; 2], at: Position) -> Outcome<Vec<Value>> {
        let index = self.used_samplers.iter().position(|&used| used == declared).unwrap_or(self.used_samplers.len());
        if index == PixelInputs::MAX_SAMPLERS {
            return fault(at, format!("a shader can read at most {index} samplers"));
        }
        if index == self.used_samplers.len() {
            self.used_samplers.push(declared);
        }
        let states = self.declared_samplers[declared].clone();
        if states.texture == Some(Bound::Nothing) {
            return Ok(vec![Value::ZERO, Value::ZERO, Value::ZERO, Value::ONE]);
        }
        let ir = &mut self.ir;
        let [width, height, linear] =
            [0, 1, 2].map(|offset| ir.emit(Op::Input((PixelInputs::SAMPLERS + 3 * index + offset) as u32), &[]));
        // How much of the sample is texture rather than border. Not every GPU has that mode.
        let mut inside = Value::ONE;
        let mut point = point;
        for (axis, side) in [width, height].into_iter().enumerate() {
            let at = point[axis];
            match states.addressing[axis] {
                Some(Addressing::MirrorOnce) => point[axis] = formula!(ir, Abs(at)),
                Some(Addressing::Border) => {
                    let texel = formula!(ir, Add(Mul(at, side), [crate::Program::SAMPLE_BIAS]));
                    let ramp = formula!(ir, Min(Max(Add(Min(texel, Sub(side, texel)), 0.5), 0.0), 1.0));
                    let step = formula!(ir, Mul(LessOrEqual(0.0, texel), Less(texel, side)));
                    inside = formula!(ir, Mul(inside, Select(linear, ramp, step)));
                }
                _ => {}
            }
        }
        let texel = ir.emit(Op::Sample(index as u32), &point);
        let channel = |channel: usize| {
            let stored = ir.emit(Op::Channel(channel as u32), &[texel]);
            let own = if states.is_srgb == Some(true) && channel < 3 { ir.decode_srgb(stored) } else { stored };
            let border = states.border.as_ref().map_or(Value::ZERO, |color| color[channel]);
            formula!(ir, Add(Mul(own, inside), Mul(border, Sub(1.0, inside))))
        };
        Ok((0..4).map(channel).collect())
    }
}
