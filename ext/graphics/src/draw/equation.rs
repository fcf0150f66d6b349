use effect::{BlendFactor, BlendOp, BlendStates};

use super::Blend;

/// Blending in full. Each pair is for colour and for alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Equation {
    pub source: [BlendFactor; 2],
    pub destination: [BlendFactor; 2],
    pub op: [BlendOp; 2],
    /// One bit each for red, green, blue and alpha.
    pub unwritten: u8,
}

impl From<Blend> for Equation {
    fn from(blend: Blend) -> Self {
        use BlendFactor::*;
        let (source, destination) = match blend {
            Blend::None => (One, Zero),
            Blend::Alpha => (SrcAlpha, InvSrcAlpha),
            Blend::Add => (SrcAlpha, One),
            Blend::Add2 => (One, InvSrcAlpha),
            Blend::Sub => (Zero, InvSrcAlpha),
            Blend::Sub2 => (Zero, InvSrcColor),
        };
        let below_alpha = if blend == Blend::None { Zero } else { InvSrcAlpha };
        Self { source: [source, One], destination: [destination, below_alpha], op: [BlendOp::Add; 2], unwritten: 0 }
    }
}

impl Equation {
    /// As an effect's pass changes it.
    pub fn under(self, states: &BlendStates) -> Self {
        fn changed<T: Copy>(own: [T; 2], set: [Option<T>; 2], joined: bool) -> [T; 2] {
            [0, usize::from(!joined)].map(|index| set[index].unwrap_or(own[index]))
        }
        if states.disabled {
            return Self { unwritten: states.unwritten, ..Blend::None.into() };
        }
        Self {
            source: changed(self.source, states.source, states.joined),
            destination: changed(self.destination, states.destination, states.joined),
            op: changed(self.op, states.op, states.joined),
            unwritten: states.unwritten,
        }
    }
}
