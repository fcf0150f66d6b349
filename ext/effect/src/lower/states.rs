//! The states of a pass: those that do something here, those that cannot, and those that we refuse.

use super::state_values::{flag, flags, is_null, named};
use super::{fixed_function, sampler_states};
use crate::error::{Outcome, unsupported};
use crate::syntax::tree::{Expr, State};
use crate::{BlendFactor, BlendOp, BlendStates};

// Each table is in the order of Direct3D's numbers for its values.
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
const CHANNELS: &[(&str, u32)] = &[("false", 0), ("red", 1), ("green", 2), ("blue", 4), ("alpha", 8)];
/// Whether it drops clockwise triangles, or the others.
const CULLINGS: &[(&str, Option<bool>)] = &[("none", None), ("cw", Some(true)), ("ccw", Some(false))];
const IS_SOLID: &[(&str, bool)] = &[("point", false), ("wireframe", false), ("solid", true)];
const IS_FLAT: &[(&str, bool)] = &[("flat", true), ("gouraud", false), ("phong", false)];

/// These change nothing in DXRuby either. It has one target without depth, stencil or multisampling, draws
/// only triangles, and has placed its vertices already, so Direct3D neither transforms nor lights them.
#[rustfmt::skip]
const WITHOUT_EFFECT: &[&str] = &[
    "zenable", "zwriteenable", "zfunc", "depthbias", "slopescaledepthbias", "twosidedstencilmode", "ditherenable",
    "colorwriteenable1", "colorwriteenable2", "colorwriteenable3", "multisampleantialias", "multisamplemask",
    "antialiasedlineenable", "lastpixel", "clipping", "scissortestenable", "debugmonitortoken", "patchsegments",
    "patchedgestyle", "positiondegree", "normaldegree", "worldtransform", "viewtransform", "projectiontransform",
    "texturetransform", "vertexblend", "indexedvertexblendenable", "tweenfactor", "specularenable", "colorvertex",
    "localviewer", "normalizenormals", "ambient", "ambientmaterialsource", "diffusematerialsource",
    "specularmaterialsource", "emissivematerialsource",
    // These serve only settings that are refused.
    "blendfactor", "fogcolor", "fogstart", "fogend", "fogdensity", "fogtablemode", "fogvertexmode", "rangefogenable",
];
/// The same goes for each state that starts with one of these.
const FAMILIES_WITHOUT_EFFECT: &[&str] = &["stencil", "ccw_stencil", "light", "material", "point", "bumpenv"];

#[derive(Default)]
pub struct Settings<'e, 's> {
    pub vertex_shader: Option<&'e Expr<'s>>,
    pub pixel_shader: Option<&'e Expr<'s>>,
    pub blend: BlendStates,
    pub tests_alpha: bool,
    pub alpha_reference: Option<&'e Expr<'s>>,
    pub alpha_comparison: Option<u8>,
    pub culls_clockwise: Option<bool>,
    pub writes_srgb: bool,
    /// Those that set up the sampler of a stage, in order.
    pub sampler_states: Vec<&'e State<'s>>,
    /// Those that stand in for a pixel shader, in order.
    pub combiner_states: Vec<&'e State<'s>>,
    flat_shading: Option<&'e State<'s>>,
}

impl<'e, 's> Settings<'e, 's> {
    pub fn new(states: &'e [State<'s>]) -> Outcome<Self> {
        let mut settings = Self::default();
        states.iter().try_for_each(|state| settings.take(state))?;
        // DXRuby's own vertices all have one colour.
        match settings.flat_shading.filter(|_| settings.vertex_shader.is_some()) {
            Some(state) => refuse(state),
            None => Ok(settings),
        }
    }

    fn take(&mut self, state: &'e State<'s>) -> Outcome<()> {
        let name = state.name.to_ascii_lowercase();
        let value = &state.value;
        let for_alpha = usize::from(name.ends_with("alpha"));
        let blend = &mut self.blend;
        match name.as_str() {
            "vertexshader" => self.vertex_shader = (!is_null(value)).then_some(value),
            "pixelshader" => self.pixel_shader = (!is_null(value)).then_some(value),
            "alphablendenable" => blend.disabled = !flag(value)?,
            "separatealphablendenable" => blend.joined = !flag(value)?,
            "srcblend" | "srcblendalpha" => match both_factors(value) {
                Some([source, destination]) => {
                    blend.source[for_alpha] = Some(source);
                    blend.destination[for_alpha] = Some(destination);
                }
                None => blend.source[for_alpha] = Some(named(value, FACTORS, 1)?),
            },
            "destblend" | "destblendalpha" => blend.destination[for_alpha] = Some(named(value, FACTORS, 1)?),
            "blendop" | "blendopalpha" => blend.op[for_alpha] = Some(named(value, OPS, 1)?),
            "colorwriteenable" => blend.unwritten = !flags(value, CHANNELS)? as u8 & 15,
            "alphatestenable" => self.tests_alpha = flag(value)?,
            "alpharef" => self.alpha_reference = Some(value),
            "alphafunc" => self.alpha_comparison = Some(named(value, COMPARISONS, 1)?),
            "cullmode" => self.culls_clockwise = named(value, CULLINGS, 1)?,
            "srgbwriteenable" => self.writes_srgb = flag(value)?,
            "shademode" => self.flat_shading = named(value, IS_FLAT, 1)?.then_some(state),
            "fillmode" if named(value, IS_SOLID, 1)? => {}
            name if is_only_taken_when_off(name) && matches!(flag(value), Ok(false)) => {}
            name if sampler_states::is_one(name) => self.sampler_states.push(state),
            name if fixed_function::STATES.contains(&name) => self.combiner_states.push(state),
            name if WITHOUT_EFFECT.contains(&name) => {}
            name if FAMILIES_WITHOUT_EFFECT.iter().any(|family| name.starts_with(family)) => {}
            _ => return refuse(state),
        }
        Ok(())
    }
}

fn is_only_taken_when_off(name: &str) -> bool {
    let is_wrap = name.strip_prefix("wrap").is_some_and(|number| number.parse::<u8>().is_ok());
    is_wrap || matches!(name, "fogenable" | "clipplaneenable")
}

/// The two values of `SrcBlend` that set `DestBlend` too.
fn both_factors(value: &Expr) -> Option<[BlendFactor; 2]> {
    use BlendFactor::{InvSrcAlpha, SrcAlpha};
    let table = [("bothsrcalpha", [SrcAlpha, InvSrcAlpha]), ("bothinvsrcalpha", [InvSrcAlpha, SrcAlpha])];
    named(value, &table, FACTORS.len() + 1).ok()
}

pub fn refuse<T>(state: &State) -> Outcome<T> {
    unsupported(state.at, format_args!("this setting of the state `{}`", state.name))
}
