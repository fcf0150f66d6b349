//! How a sampler is set up: by its own `sampler_state` block, by the pass's states for the stage
//! that it is given, and otherwise as DXRuby and Direct3D leave that stage.

use super::Lowering;
use super::state_values::{flag, is_null, named};
use super::types::{Type, Typed};
use crate::error::{Outcome, fault, unsupported};
use crate::ir::Value;
use crate::syntax::tree::{Expr, ExprKind, State, Variable};
use crate::{Address, Sampler};

// Each table is in the order of Direct3D's numbers for its values.
const ADDRESSINGS: &[(&str, Addressing)] = &[
    ("wrap", Addressing::Native(Address::Wrap)),
    ("mirror", Addressing::Native(Address::Mirror)),
    ("clamp", Addressing::Native(Address::Clamp)),
    ("border", Addressing::Border),
    ("mirroronce", Addressing::MirrorOnce),
];
const IS_LINEAR: &[(&str, bool)] = &[
    ("none", false),
    ("point", false),
    ("linear", true),
    ("anisotropic", true),
    ("pyramidalquad", true),
    ("gaussianquad", true),
];

const WITH_EFFECT: [&str; 8] =
    ["sampler", "texture", "addressu", "addressv", "minfilter", "magfilter", "bordercolor", "srgbtexture"];
/// A texture has one level, in two dimensions.
const WITHOUT_EFFECT: [&str; 7] =
    ["mipfilter", "addressw", "maxanisotropy", "maxmiplevel", "mipmaplodbias", "elementindex", "dmapoffset"];

/// `name` is in lower case.
pub fn is_one(name: &str) -> bool {
    WITH_EFFECT.contains(&name) || WITHOUT_EFFECT.contains(&name)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Addressing {
    Native(Address),
    Border,
    MirrorOnce,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Bound {
    /// It reads opaque black.
    Nothing,
    /// An index into `Effect::textures`.
    Texture(usize),
}

/// `None` for whatever has not been set.
#[derive(Clone, Default)]
pub struct SamplerStates {
    /// The stage that it asks for, as in `register(s1)`.
    pub register: Option<usize>,
    pub texture: Option<Bound>,
    pub addressing: [Option<Addressing>; 2],
    pub border: Option<Vec<Value>>,
    /// When shrinking, and when enlarging.
    pub linear: [Option<bool>; 2],
    pub is_srgb: Option<bool>,
}

impl SamplerStates {
    fn over(self, earlier: Self) -> Self {
        Self {
            register: self.register.or(earlier.register),
            texture: self.texture.or(earlier.texture),
            addressing: [0, 1].map(|axis| self.addressing[axis].or(earlier.addressing[axis])),
            border: self.border.or(earlier.border),
            linear: [0, 1].map(|index| self.linear[index].or(earlier.linear[index])),
            is_srgb: self.is_srgb.or(earlier.is_srgb),
        }
    }
}

impl<'s> Lowering<'_, 's> {
    pub(super) fn declare_sampler(&mut self, variable: &Variable<'s>) -> Outcome<Typed> {
        if !variable.lengths.is_empty() {
            return unsupported(variable.at, "an array of samplers");
        }
        let states = match &variable.value {
            Some(Expr { kind: ExprKind::SamplerState(states), .. }) => self.read_states(states)?,
            Some(other) => return fault(other.at, "expected `sampler_state`"),
            None => SamplerStates::default(),
        };
        let register = variable.register.and_then(|register| register.get(1..)?.parse().ok());
        self.declared_samplers.push(SamplerStates { register, ..states });
        Ok(Typed { ty: Type::Sampler, values: vec![self.ir.number(self.declared_samplers.len() as f32 - 1.0)] })
    }

    /// Applies a pass's states for `stage` to the sampler that has it. A shader sets its own samplers'
    /// states when the pass sets the shader, so only those that come after `shader_at` win over them.
    pub(super) fn apply_stage(
        &mut self,
        declared: usize,
        stage: usize,
        states: &[&State<'s>],
        shader_at: usize,
    ) -> Outcome<()> {
        let of_stage = || states.iter().copied().filter(|state| state.index == stage);
        let before = self.read_states(of_stage().filter(|state| state.at < shader_at))?;
        let after = self.read_states(of_stage().filter(|state| state.at >= shader_at))?;
        let own = self.declared_samplers[declared].clone();
        self.declared_samplers[declared] = SamplerStates { register: Some(stage), ..after.over(own.over(before)) };
        Ok(())
    }

    pub(super) fn read_states<'e>(&mut self, states: impl IntoIterator<Item = &'e State<'s>>) -> Outcome<SamplerStates>
    where
        's: 'e,
    {
        let mut all = SamplerStates::default();
        for State { at, name, value, .. } in states {
            self.charge(*at, 10)?;
            match name.to_ascii_lowercase().as_str() {
                "sampler" => all = self.whole_sampler(value)?.over(all),
                "texture" => all.texture = Some(self.bound(value)?),
                "addressu" => all.addressing[0] = Some(named(value, ADDRESSINGS, 1)?),
                "addressv" => all.addressing[1] = Some(named(value, ADDRESSINGS, 1)?),
                "minfilter" => all.linear[0] = Some(named(value, IS_LINEAR, 0)?),
                "magfilter" => all.linear[1] = Some(named(value, IS_LINEAR, 0)?),
                "bordercolor" => all.border = Some(self.state_color(value)?),
                "srgbtexture" => all.is_srgb = Some(flag(value)?),
                other if WITHOUT_EFFECT.contains(&other) => {}
                _ => return unsupported(*at, format_args!("the sampler state `{name}`")),
            }
        }
        Ok(all)
    }

    /// The value of `Sampler[n]`: a block, or the name of a sampler.
    fn whole_sampler(&mut self, value: &Expr<'s>) -> Outcome<SamplerStates> {
        if let ExprKind::SamplerState(states) = &value.kind {
            return self.read_states(states);
        }
        let sampler = self.expr(value)?;
        let number = self.convert(sampler, &Type::Sampler, value.at)?.values[0];
        let declared = self.constant(number, value.at)? as usize;
        self.declared_samplers.get(declared).cloned().map_or_else(|| fault(value.at, "expected a sampler"), Ok)
    }

    fn bound(&self, value: &Expr) -> Outcome<Bound> {
        match self.textures.iter().position(|known| matches!(value.kind, ExprKind::Name(name) if name == known)) {
            Some(index) => Ok(Bound::Texture(index)),
            None if is_null(value) => Ok(Bound::Nothing),
            None => fault(value.at, "expected a texture that is declared above"),
        }
    }

    /// Each sampler that has been read, with its stage. Those that ask for none take the free ones in order.
    pub(super) fn stages(&self) -> Vec<(usize, usize)> {
        let register_of = |declared: usize| self.declared_samplers[declared].register;
        let mut free = (0..).filter(|&stage| self.used_samplers.iter().all(|&used| register_of(used) != Some(stage)));
        let mut in_order = self.used_samplers.clone();
        in_order.sort_unstable();
        in_order.into_iter().filter_map(|used| Some((used, register_of(used).or_else(|| free.next())?))).collect()
    }

    /// Stage 0 inherits what DXRuby set for the drawn image. The others start as Direct3D's do.
    pub(super) fn finished_samplers(&self) -> Vec<Sampler> {
        let stages = self.stages();
        let finish = |&used: &usize| {
            let states = &self.declared_samplers[used];
            let inherits = stages.contains(&(used, 0));
            Sampler {
                texture: match states.texture {
                    Some(Bound::Texture(index)) if self.textures[index] != "tex0" => Some(index),
                    _ => None,
                },
                address: states.addressing.map(|addressing| match addressing {
                    Some(Addressing::Native(address)) => address,
                    None if !inherits => Address::Wrap,
                    _ => Address::Clamp,
                }),
                linear: states.linear.map(|linear| linear.or((!inherits).then_some(false))),
            }
        };
        self.used_samplers.iter().map(finish).collect()
    }
}
