//! The two shaders of a pass, joined by their semantics. Interpolation is compiled into the pixel
//! shader, so a renderer gives it nothing but positions.

use super::Lowering;
use super::maths::formula;
use super::types::{Type, Typed};
use crate::error::{Outcome, Position, fault, unsupported};
use crate::ir::{Op, Value};
use crate::syntax::tree::{Expr, ExprKind};
use crate::{Interpolant, PixelInputs};

/// One scalar of a semantic, such as the y of TEXCOORD1.
#[derive(Clone, PartialEq)]
struct Channel {
    semantic: String,
    index: usize,
    component: usize,
}

impl Channel {
    fn key(&self) -> (&str, usize, usize) {
        (&self.semantic, self.index, self.component)
    }
}

pub struct Outputs(Vec<(Channel, Value)>);

impl Outputs {
    fn get(&self, key: (&str, usize, usize)) -> Option<Value> {
        self.0.iter().find(|(channel, _)| channel.key() == key).map(|&(_, value)| value)
    }

    pub fn vector(&self, semantic: &str, at: Position) -> Outcome<Vec<Value>> {
        let vector = (0..4).map(|component| self.get((semantic, 0, component))).collect::<Option<_>>();
        vector.map_or_else(
            || fault(at, format!("expected this shader to give a float4 with the semantic {semantic}")),
            Ok,
        )
    }
}

/// The channel of each scalar of a parameter or a result.
fn channels(ty: &Type, semantic: Option<&str>, at: Position) -> Outcome<Vec<Channel>> {
    if let Type::Struct(definition) = ty {
        let fields =
            definition.fields.iter().map(|field| channels(&field.ty, field.semantic.as_deref().or(semantic), at));
        return Ok(fields.collect::<Outcome<Vec<_>>>()?.concat());
    }
    let Some(semantic) = semantic.or((ty.size() == 0).then_some("")) else {
        return fault(at, "expected a semantic, such as `: TEXCOORD0`, for this");
    };
    let name = semantic.trim_end_matches(|character: char| character.is_ascii_digit());
    let first = usize::from(semantic[name.len()..].parse::<u8>().unwrap_or(0));
    let semantic = match name.to_ascii_uppercase().as_str() {
        "SV_POSITION" => "POSITION".to_owned(),
        "SV_TARGET" => "COLOR".to_owned(),
        other => other.to_owned(),
    };
    let mut element = ty;
    while let Type::Array(inner, _) = element {
        element = inner;
    }
    // Each row of an array or a matrix takes the next index.
    let columns = if let Type::Numeric(_, shape) = element { shape.sides().1 } else { 4 };
    Ok((0..ty.size())
        .map(|scalar| Channel {
            semantic: semantic.clone(),
            index: first + scalar / columns,
            component: scalar % columns,
        })
        .collect())
}

/// What DXRuby's own vertices hold in a channel, apart from their position.
fn own_vertex(key: (&str, usize, usize)) -> Result<Interpolant, Value> {
    match key {
        ("TEXCOORD", 0, 0) => Ok(Interpolant::U),
        ("TEXCOORD", 0, 1) => Ok(Interpolant::V),
        ("COLOR", 0, 3) => Ok(Interpolant::Alpha),
        ("COLOR", 0, _) | (_, _, 3) => Err(Value::ONE),
        _ => Err(Value::ZERO),
    }
}

/// The vertex shader, and what the pixel shader has asked of it so far.
#[derive(Default)]
pub struct Link<'u, 's> {
    pub vertex: Option<(Lowering<'u, 's>, Outputs)>,
    pub interpolants: Vec<Interpolant>,
    /// The vertex shader's value for each of those.
    pub computed: Vec<Value>,
}

impl<'u, 's> Lowering<'u, 's> {
    pub(super) fn vertex_shader(&mut self, compile: &Expr<'s>) -> Outcome<Outputs> {
        self.entry(compile, "vs_", |lowering, channel| match (channel.key(), own_vertex(channel.key())) {
            (("POSITION", 0, axis @ 0..2), _) => lowering.ir.emit(Op::Input(axis as u32), &[]),
            (_, Ok(interpolant)) => lowering.vertex_input(interpolant),
            (_, Err(constant)) => constant,
        })
    }

    /// Red, green, blue and alpha.
    pub(super) fn pixel_shader(&mut self, compile: &Expr<'s>, link: &mut Link) -> Outcome<Vec<Value>> {
        let outputs = self.entry(compile, "ps_", |lowering, channel| lowering.interpolated(channel.key(), link))?;
        outputs.vector("COLOR", compile.at)
    }

    /// Whether the triangle runs clockwise on the target, as DXRuby's do until they are mirrored.
    /// It does if the picture's own coordinates keep their handedness.
    pub(super) fn is_clockwise(&mut self, link: &mut Link) -> Value {
        let mut planes = self.plane(0).to_vec();
        for own in [Interpolant::U, Interpolant::V] {
            link.interpolants.push(if link.vertex.is_some() { Interpolant::Computed } else { own });
            link.computed.extend(link.vertex.as_mut().map(|(vertex, _)| vertex.vertex_input(own)));
            planes.extend(self.plane(link.interpolants.len()));
        }
        let determinant = self.ir.determinant(&planes, 3);
        formula!(self.ir, LessOrEqual(0.0, determinant))
    }

    /// These follow the two of the position.
    fn vertex_input(&mut self, interpolant: Interpolant) -> Value {
        self.ir.emit(Op::Input(2 + interpolant as u32), &[])
    }

    /// Its value at the origin, and its change with x and with y.
    fn plane(&mut self, number: usize) -> [Value; 3] {
        [0, 1, 2].map(|offset| self.ir.emit(Op::Input((PixelInputs::PLANES + 3 * number + offset) as u32), &[]))
    }

    fn entry(
        &mut self,
        compile: &Expr<'s>,
        stage: &str,
        mut input: impl FnMut(&mut Self, &Channel) -> Value,
    ) -> Outcome<Outputs> {
        let (at, ExprKind::Compile(model, name, uniforms)) = (compile.at, &compile.kind) else {
            return fault(compile.at, "expected `compile`");
        };
        if !model.to_ascii_lowercase().strip_prefix(stage).is_some_and(|version| version.starts_with(['1', '2', '3'])) {
            return unsupported(at, format_args!("the shader model `{model}` here"));
        }
        let Some(function) = self.functions_named(name, at)?.pop() else {
            return fault(at, format!("there is no function `{name}`"));
        };
        let (mut arguments, mut uniforms) = (Vec::new(), uniforms.iter());
        for parameter in &function.parameters {
            arguments.push(if parameter.modifiers.is_uniform {
                let given = uniforms.next().or(parameter.value.as_ref());
                given.map_or_else(
                    || fault(at, format!("expected an argument for `{}`", parameter.name)),
                    |given| self.expr(given),
                )?
            } else {
                let ty = self.type_of(parameter, None)?;
                let parts = channels(&ty, parameter.semantic, parameter.at)?
                    .iter()
                    .map(|channel| (input(self, channel), super::types::Scalar::Float))
                    .collect();
                self.assemble(ty, parts, at)?
            });
        }
        if let Some(extra) = uniforms.next() {
            return fault(extra.at, "expected no more arguments than the shader has uniform parameters");
        }
        let (result, parameters) = self.inline(function, arguments, at)?;
        let written = function.parameters.iter().zip(parameters).filter(|(parameter, _)| parameter.modifiers.is_out);
        let mut outputs = Vec::new();
        for (variable, Typed { ty, values }) in written.chain([(&function.head, result)]) {
            outputs.extend(channels(&ty, variable.semantic, variable.at)?.into_iter().zip(values));
        }
        self.charge(at, outputs.len() * outputs.len() / 8).map(|()| Outputs(outputs))
    }

    pub(super) fn interpolated(&mut self, key: (&str, usize, usize), link: &mut Link) -> Value {
        let (x, y) = (self.ir.emit(Op::X, &[]), self.ir.emit(Op::Y, &[]));
        let interpolant = match (key, &mut link.vertex) {
            // Direct3D 9 has pixel centres on whole numbers.
            (("VPOS", _, 0), _) => return formula!(self.ir, Sub(x, 0.5)),
            (("VPOS", _, 1), _) => return formula!(self.ir, Sub(y, 0.5)),
            (("VFACE", ..), _) => {
                let is_clockwise = self.is_clockwise(link);
                return formula!(self.ir, Select(is_clockwise, 1.0, [-1.0]));
            }
            (_, Some((vertex, outputs))) => {
                outputs.get(key).ok_or(if key.2 == 3 { Value::ONE } else { Value::ZERO }).map(|value| {
                    link.computed.push(if key.0 == "COLOR" { vertex.ir.saturate(value) } else { value });
                    Interpolant::Computed
                })
            }
            (_, None) => own_vertex(key),
        };
        match interpolant {
            Ok(interpolant) => link.interpolants.push(interpolant),
            Err(constant) => return constant,
        }
        let [left, top] = [0, 1].map(|axis| self.ir.emit(Op::Input((PixelInputs::ORIGIN + axis) as u32), &[]));
        let mut value_of = |number: usize| {
            let [base, per_x, per_y] = self.plane(number);
            formula!(self.ir, Add(Add(base, Mul(Sub(x, left), per_x)), Mul(Sub(y, top), per_y)))
        };
        let over_w = value_of(link.interpolants.len());
        let one_over_w = if link.vertex.is_some() { value_of(0) } else { Value::ONE };
        formula!(self.ir, Div(over_w, one_over_w))
    }
}
