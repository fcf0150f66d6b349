//! Samplers, and reading through them.

use super::Lowering;
use super::maths::formula;
use super::states::{FILTERS, named};
use super::types::{Scalar, Shape, Type, Typed};
use crate::error::{Outcome, Position, fault, unsupported};
use crate::ir::{Op, Value};
use crate::syntax::tree::{Expr, ExprKind, State, Variable};
use crate::{Address, PixelInputs, Sampler};

/// `None` is the border mode.
const ADDRESSES: &[(&str, Option<Address>)] = &[
    ("wrap", Some(Address::Wrap)),
    ("mirror", Some(Address::Mirror)),
    ("clamp", Some(Address::Clamp)),
    ("border", None),
];

/// What a `sampler_state` block says. The rest depends on whether it turns out to be sampler 0.
#[derive(Clone, Default)]
pub struct DeclaredSampler {
    texture: Option<usize>,
    register: Option<usize>,
    address: [Option<Address>; 2],
    bordered: [bool; 2],
    border: Option<Vec<Value>>,
    linear: [Option<bool>; 2],
}

impl<'s> Lowering<'_, 's> {
    pub(super) fn declare_sampler(&mut self, variable: &Variable<'s>) -> Outcome<Typed> {
        if !variable.lengths.is_empty() {
            return unsupported(variable.at, "an array of samplers");
        }
        let register = variable.register.and_then(|register| register.get(1..)?.parse().ok());
        let mut sampler = DeclaredSampler { register, ..DeclaredSampler::default() };
        match &variable.value {
            Some(Expr { kind: ExprKind::SamplerState(states), .. }) => {
                states.iter().try_for_each(|state| self.sampler_state(&mut sampler, state))?
            }
            Some(other) => return fault(other.at, "expected `sampler_state`"),
            None => {}
        }
        self.declared_samplers.push(sampler);
        Ok(Typed { ty: Type::Sampler, values: vec![self.ir.number(self.declared_samplers.len() as f32 - 1.0)] })
    }

    fn sampler_state(&mut self, sampler: &mut DeclaredSampler, State { at, name, value }: &State<'s>) -> Outcome<()> {
        match (name.to_ascii_lowercase().as_str(), &value.kind) {
            ("texture", kind) => {
                let index =
                    self.textures.iter().position(|known| matches!(kind, ExprKind::Name(name) if name == known));
                sampler.texture =
                    Some(index.map_or_else(|| fault(value.at, "expected a texture that is declared above"), Ok)?);
            }
            (state @ ("addressu" | "addressv"), _) => {
                let (axis, mode) = (usize::from(state == "addressv"), named(value, ADDRESSES, 1)?);
                (sampler.address[axis], sampler.bordered[axis]) =
                    (Some(mode.unwrap_or(Address::Clamp)), mode.is_none());
            }
            ("minfilter", _) => sampler.linear[0] = Some(named(value, FILTERS, 0)?),
            ("magfilter", _) => sampler.linear[1] = Some(named(value, FILTERS, 0)?),
            ("bordercolor", &ExprKind::Number(argb, _)) => {
                sampler.border = Some(
                    [16, 8, 0, 24].map(|shift| self.ir.number(f32::from((argb as u32 >> shift) as u8) / 255.0)).into(),
                );
            }
            ("bordercolor", _) => {
                let parts = self.flattened(std::slice::from_ref(value))?;
                sampler.border =
                    Some(self.assemble(Type::Numeric(Scalar::Float, Shape::Vector(4)), parts, value.at)?.values);
            }
            // There is one level, in two dimensions.
            ("mipfilter" | "addressw" | "maxanisotropy" | "maxmiplevel" | "mipmaplodbias", _) => {}
            _ => return unsupported(*at, format_args!("the sampler state `{name}`")),
        }
        Ok(())
    }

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

    /// What a pass without a pixel shader reads.
    pub(super) fn sample_drawn_image(&mut self, point: [Value; 2], at: Position) -> Outcome<Vec<Value>> {
        self.declared_samplers.push(DeclaredSampler::default());
        self.sample(self.declared_samplers.len() - 1, point, at)
    }

    fn sample(&mut self, declared: usize, point: [Value; 2], at: Position) -> Outcome<Vec<Value>> {
        let index = self.used_samplers.iter().position(|&used| used == declared).unwrap_or(self.used_samplers.len());
        if index == PixelInputs::MAX_SAMPLERS {
            return fault(at, format!("a shader can read at most {index} samplers"));
        }
        if index == self.used_samplers.len() {
            self.used_samplers.push(declared);
        }
        let (DeclaredSampler { bordered, border, .. }, ir) = (&self.declared_samplers[declared], &mut self.ir);
        let [width, height, linear] =
            [0, 1, 2].map(|offset| ir.emit(Op::Input((PixelInputs::SAMPLERS + 3 * index + offset) as u32), &[]));
        // How much of the sample is texture rather than border. Not every GPU has that mode.
        let mut inside = Value::ONE;
        for (at, side, _) in
            [(point[0], width, bordered[0]), (point[1], height, bordered[1])].into_iter().filter(|axis| axis.2)
        {
            let texel = formula!(ir, Add(Mul(at, side), [crate::Program::SAMPLE_BIAS]));
            let ramp = formula!(ir, Min(Max(Add(Min(texel, Sub(side, texel)), 0.5), 0.0), 1.0));
            inside = formula!(ir, Mul(inside, Select(linear, ramp, Mul(LessOrEqual(0.0, texel), Less(texel, side)))));
        }
        let texel = ir.emit(Op::Sample(index as u32), &point);
        let channel = |channel: usize| {
            let (own, border) = (
                ir.emit(Op::Channel(channel as u32), &[texel]),
                border.as_ref().map_or(Value::ZERO, |color| color[channel]),
            );
            formula!(ir, Add(Mul(own, inside), Mul(border, Sub(1.0, inside))))
        };
        Ok((0..4).map(channel).collect())
    }

    /// Sampler 0 inherits what DXRuby set for the drawn image. The others start as Direct3D's do.
    pub(super) fn finished_samplers(&self) -> Vec<Sampler> {
        let register_of = |used: usize| self.declared_samplers[used].register;
        let candidates =
            self.used_samplers.iter().copied().filter(|&used| register_of(used).is_none_or(|register| register == 0));
        let first = candidates.min_by_key(|&used| (register_of(used).is_none(), used));
        let finish = |&used: &usize| {
            let (declared, inherits) = (&self.declared_samplers[used], Some(used) == first);
            Sampler {
                texture: declared.texture.filter(|&texture| self.textures[texture] != "tex0"),
                address: declared
                    .address
                    .map(|mode| mode.unwrap_or(if inherits { Address::Clamp } else { Address::Wrap })),
                linear: declared.linear.map(|linear| linear.or((!inherits).then_some(false))),
            }
        };
        self.used_samplers.iter().map(finish).collect()
    }
}
