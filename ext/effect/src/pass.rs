//! A compiled effect, as its users see it.

use std::sync::Arc;

use crate::Program;

pub struct Effect {
    pub parameters: Vec<Parameter>,
    /// The initial values of all parameters, end to end.
    pub initial_values: Vec<f32>,
    /// The names of the texture variables.
    pub textures: Vec<String>,
    /// Never empty.
    pub techniques: Vec<Arc<Technique>>,
}

pub struct Parameter {
    pub name: String,
    /// Its place among the values. A matrix lies row by row.
    pub range: std::ops::Range<usize>,
}

pub struct Technique {
    pub name: String,
    pub passes: Vec<Pass>,
}

pub struct Pass {
    /// Takes x, y, u, v and alpha, and gives the clip position, each interpolant, and whether its loops overran.
    pub vertex: Option<Program>,
    /// Takes the numbers that `PixelInputs` lays out.
    pub pixel: Program,
    pub interpolants: Vec<Interpolant>,
    pub samplers: Vec<Sampler>,
    pub blend: BlendStates,
}

impl Pass {
    pub fn can_overrun(&self) -> bool {
        self.vertex.iter().chain([&self.pixel]).any(|program| program.can_overrun)
    }
}

impl Effect {
    pub fn bytes(&self) -> usize {
        let passes = self.techniques.iter().flat_map(|technique| &technique.passes);
        let programs = passes.flat_map(|pass| pass.vertex.iter().chain([&pass.pixel]));
        size_of_val(&self.initial_values[..]) + programs.map(Program::bytes).sum::<usize>()
    }
}

/// What a pixel shader can be given when there is no vertex shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolant {
    U,
    V,
    Alpha,
    /// The vertex shader's next output.
    Computed,
}

/// Where a pixel program finds what changes from one triangle to the next. A plane is three
/// numbers: its value at the origin, and its change with x and with y.
pub struct PixelInputs;

impl PixelInputs {
    pub const MAX_SAMPLERS: usize = 16;
    /// The point that planes are measured from.
    pub const ORIGIN: usize = 0;
    /// For each sampler its texture's width and height, and 1 if it filters.
    pub const SAMPLERS: usize = 2;
    /// The plane of 1 / w, then that of each interpolant over w.
    pub const PLANES: usize = Self::SAMPLERS + 3 * Self::MAX_SAMPLERS;
}

/// The border and mirror-once modes are compiled into the program, over `Clamp`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Address {
    Wrap,
    Mirror,
    Clamp,
}

#[derive(Clone, Copy, Debug)]
pub struct Sampler {
    /// An index into `Effect::textures`; `None` for the drawn image, which `tex0` also is.
    pub texture: Option<usize>,
    pub address: [Address; 2],
    /// Whether it filters when shrinking and when enlarging; `None` takes the target's filter.
    pub linear: [Option<bool>; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BlendFactor {
    Zero,
    One,
    SrcColor,
    InvSrcColor,
    SrcAlpha,
    InvSrcAlpha,
    DestAlpha,
    InvDestAlpha,
    DestColor,
    InvDestColor,
    SrcAlphaSat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BlendOp {
    Add,
    Subtract,
    RevSubtract,
    Min,
    Max,
}

/// What a pass changes of the draw's own blending. Each pair is for colour and for alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BlendStates {
    pub disabled: bool,
    /// Alpha is blended as colour is.
    pub joined: bool,
    pub source: [Option<BlendFactor>; 2],
    pub destination: [Option<BlendFactor>; 2],
    pub op: [Option<BlendOp>; 2],
    /// One bit each for red, green, blue and alpha.
    pub unwritten: u8,
}
