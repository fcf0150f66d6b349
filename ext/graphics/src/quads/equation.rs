//! Blending as a GPU does it, for effects on both renderers and for everything on `gpu`.

use effect::{BlendFactor, BlendOp, BlendStates};

use crate::Blend;

const ALPHA_BIT: u8 = 8;

/// `op(source * its factor, destination * its factor)`. Each pair is for colour and for alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Equation {
    pub source: [BlendFactor; 2],
    pub destination: [BlendFactor; 2],
    pub op: [BlendOp; 2],
    /// One bit each for red, green, blue and alpha.
    pub unwritten: u8,
    /// The source's colour must be multiplied by its alpha first.
    pub premultiplies: bool,
}

/// For a plain source colour. `Multiply` is whole only on an opaque target: see `rest_of_multiply`.
impl From<Blend> for Equation {
    fn from(blend: Blend) -> Self {
        use BlendFactor::*;
        let (source, destination) = match blend {
            Blend::None => (SrcAlpha, Zero),
            Blend::Opaque => (One, Zero),
            Blend::Alpha => (SrcAlpha, InvSrcAlpha),
            Blend::Add | Blend::Plus => (SrcAlpha, One),
            Blend::Add2 => (One, InvSrcAlpha),
            Blend::Sub | Blend::Erase => (Zero, InvSrcAlpha),
            Blend::Sub2 => (Zero, InvSrcColor),
            Blend::Multiply => (DestColor, InvSrcAlpha),
            Blend::Screen => (One, InvSrcColor),
        };
        let (source_alpha, destination_alpha) = match blend {
            Blend::None => (One, Zero),
            Blend::Erase => (Zero, InvSrcAlpha),
            Blend::Plus => (One, One),
            _ => (One, InvSrcAlpha),
        };
        Self {
            source: [source, source_alpha],
            destination: [destination, destination_alpha],
            op: [BlendOp::Add; 2],
            unwritten: if matches!(blend, Blend::Opaque | Blend::Multiply) { ALPHA_BIT } else { 0 },
            premultiplies: matches!(blend, Blend::Multiply | Blend::Screen),
        }
    }
}

impl Equation {
    /// Whether it is `Blend::Alpha`.
    #[inline(always)]
    pub fn is_ordinary(self) -> bool {
        self == Blend::Alpha.into()
    }

    /// Drawn after `Blend::Multiply`, it adds the source where the target is clear, and sets the alpha.
    pub fn rest_of_multiply() -> Self {
        Self {
            source: [BlendFactor::InvDestAlpha; 2],
            destination: [BlendFactor::One; 2],
            unwritten: 0,
            ..Blend::Multiply.into()
        }
    }

    /// For a source whose colour has been multiplied by its alpha already, where the blend wants that.
    #[cfg(feature = "gpu")]
    pub fn for_weighted_source(mut self) -> Self {
        if self.source[0] == BlendFactor::SrcAlpha {
            self.source[0] = BlendFactor::One;
        }
        Self { premultiplies: false, ..self }
    }

    /// As an effect's pass changes it. Nothing changes the screen's alpha.
    pub fn under(self, states: &BlendStates, is_screen: bool) -> Self {
        fn changed<T: Copy>(own: [T; 2], set: [Option<T>; 2], joined: bool) -> [T; 2] {
            [0, usize::from(!joined)].map(|index| set[index].unwrap_or(own[index]))
        }
        // The draw's own blend leaves an opaque target opaque, and is faster without a mask.
        let may_clear = is_screen && *states != BlendStates::default();
        let kept = states.unwritten | if may_clear { ALPHA_BIT } else { 0 };
        if states.disabled {
            let copy = if is_screen { Blend::Opaque } else { Blend::None };
            return Self { unwritten: kept, ..copy.into() };
        }
        Self {
            source: changed(self.source, states.source, states.joined),
            destination: changed(self.destination, states.destination, states.joined),
            op: changed(self.op, states.op, states.joined),
            unwritten: self.unwritten | kept,
            ..self
        }
    }
}
