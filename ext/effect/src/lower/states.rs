//! The states of a pass.

use super::Lowering;
use super::entries::Link;
use super::maths::formula;
use crate::error::{Outcome, fault, unsupported};
use crate::ir::Value;
use crate::syntax::tree::{Expr, ExprKind, State};
use crate::{BlendFactor, BlendOp, BlendStates, Pass};

/// A GPU's uniform buffer is sure to hold this many numbers.
const MAX_CONSTANTS: usize = 4096;

// Each table is in the order of Direct3D's numbers for its values.
pub const FILTERS: &[(&str, bool)] = &[
    ("none", false),
    ("point", false),
    ("linear", true),
    ("anisotropic", true),
    ("pyramidalquad", true),
    ("gaussianquad", true),
];
const FLAGS: &[(&str, bool)] = &[("false", false), ("true", true)];
#[rustfmt::skip]
const FACTORS: &[(&str, BlendFactor)] = {
    use BlendFactor::*;
    &[
        ("zero", Zero), ("one", One), ("srccolor", SrcColor), ("invsrccolor", InvSrcColor), ("srcalpha", SrcAlpha),
        ("invsrcalpha", InvSrcAlpha), ("destalpha", DestAlpha), ("invdestalpha", InvDestAlpha), ("destcolor", DestColor),
        ("invdestcolor", InvDestColor), ("srcalphasat", SrcAlphaSat),
    ]
};
const OPS: &[(&str, BlendOp)] = &[
    ("add", BlendOp::Add),
    ("subtract", BlendOp::Subtract),
    ("revsubtract", BlendOp::RevSubtract),
    ("min", BlendOp::Min),
    ("max", BlendOp::Max),
];
/// One bit each for passing when less, equal and greater.
const COMPARISONS: &[(&str, u8)] = &[
    ("never", 0),
    ("less", 1),
    ("equal", 2),
    ("lessequal", 3),
    ("greater", 4),
    ("notequal", 5),
    ("greaterequal", 6),
    ("always", 7),
];
const CHANNELS: &[(&str, u8)] = &[("red", 1), ("green", 2), ("blue", 4), ("alpha", 8)];

/// A value by its name in any letter case, or by its number, of which the table starts at `first`.
pub fn named<T: Copy>(value: &Expr, table: &[(&str, T)], first: usize) -> Outcome<T> {
    let entry = match value.kind {
        ExprKind::Name(name) => table.iter().find(|entry| entry.0.eq_ignore_ascii_case(name)),
        ExprKind::Number(number, _) => (number as usize).checked_sub(first).and_then(|index| table.get(index)),
        _ => None,
    };
    let names = || table.iter().map(|entry| entry.0.to_uppercase()).collect::<Vec<_>>().join(", ");
    entry.map_or_else(|| fault(value.at, format!("expected one of {}", names())), |entry| Ok(entry.1))
}

fn channel_mask(value: &Expr) -> Outcome<u8> {
    match &value.kind {
        ExprKind::Number(number, _) => Ok(*number as u8),
        ExprKind::Binary("|", sides) => Ok(channel_mask(&sides[0])? | channel_mask(&sides[1])?),
        _ => named(value, CHANNELS, 0),
    }
}

#[derive(Default)]
struct Settings<'e, 's> {
    vertex_shader: Option<&'e Expr<'s>>,
    pixel_shader: Option<&'e Expr<'s>>,
    blend: BlendStates,
    tests_alpha: bool,
    alpha_reference: Option<&'e Expr<'s>>,
    alpha_comparison: Option<u8>,
}

fn settings<'e, 's>(states: &'e [State<'s>]) -> Outcome<Settings<'e, 's>> {
    let mut all = Settings::default();
    for State { at, name, value } in states {
        let (state, blend) = (name.to_ascii_lowercase(), &mut all.blend);
        let for_alpha = usize::from(state.ends_with("alpha"));
        let shader = Some(value).filter(|value| !matches!(value.kind, ExprKind::Name("NULL" | "null")));
        match state.as_str() {
            "vertexshader" => all.vertex_shader = shader,
            "pixelshader" => all.pixel_shader = shader,
            "alphablendenable" => blend.disabled = !named(value, FLAGS, 0)?,
            "separatealphablendenable" => blend.joined = !named(value, FLAGS, 0)?,
            "srcblend" | "srcblendalpha" => blend.source[for_alpha] = Some(named(value, FACTORS, 1)?),
            "destblend" | "destblendalpha" => blend.destination[for_alpha] = Some(named(value, FACTORS, 1)?),
            "blendop" | "blendopalpha" => blend.op[for_alpha] = Some(named(value, OPS, 1)?),
            "colorwriteenable" => blend.unwritten = !channel_mask(value)? & 15,
            "alphatestenable" => all.tests_alpha = named(value, FLAGS, 0)?,
            "alpharef" => all.alpha_reference = Some(value),
            "alphafunc" => all.alpha_comparison = Some(named(value, COMPARISONS, 1)?),
            // There is no depth buffer and no light.
            "zenable" | "zwriteenable" | "zfunc" | "lighting" | "ditherenable" => {}
            "cullmode" if named(value, &[("none", ())], 1).is_ok() => {}
            "fogenable" | "stencilenable" | "specularenable" if !named(value, FLAGS, 0)? => {}
            _ => return unsupported(*at, format_args!("this setting of the state `{name}`")),
        }
    }
    Ok(all)
}

pub fn pass<'u, 's: 'u>(states: &[State<'s>], start: &impl Fn() -> Outcome<Lowering<'u, 's>>) -> Outcome<Pass> {
    let settings = settings(states)?;
    let (mut link, mut position) = (Link { vertex: None, interpolants: Vec::new(), computed: Vec::new() }, Vec::new());
    if let Some(compile) = settings.vertex_shader {
        let mut lowering = start()?;
        let outputs = lowering.vertex_shader(compile)?;
        position = outputs.vector("POSITION", compile.at)?;
        link.vertex = Some((lowering, outputs));
    }
    let mut lowering = start()?;
    let mut outputs @ [.., alpha, discarded] = lowering.pixel_shader(settings.pixel_shader, &mut link)?;
    if settings.tests_alpha {
        let reference = settings.alpha_reference.map_or(Ok(Value::ZERO), |reference| lowering.single(reference))?;
        let (ir, passing) = (&mut lowering.ir, settings.alpha_comparison.unwrap_or(7));
        let alpha = formula!(ir, Round(Mul(Min(Max(alpha, 0.0), 1.0), 255.0)));
        let outcomes = [
            formula!(ir, Less(alpha, reference)),
            formula!(ir, Equal(alpha, reference)),
            formula!(ir, Less(reference, alpha)),
        ];
        outputs[4] = (0..3).filter(|bit| passing & 1 << bit == 0).fold(discarded, |any, bit| ir.or(any, outcomes[bit]));
    }
    let samplers = lowering.finished_samplers();
    let pixel = lowering.ir.finish_per_pixel(outputs, samplers.len());
    if pixel.setup_outputs() > MAX_CONSTANTS {
        return fault(states[0].at, format!("this pass needs more than {MAX_CONSTANTS} constants"));
    }
    let vertex = link.vertex.map(|(lowering, _)| lowering.ir.finish_once(&[position, link.computed].concat()));
    Ok(Pass { vertex, pixel, interpolants: link.interpolants, samplers, blend: settings.blend })
}
