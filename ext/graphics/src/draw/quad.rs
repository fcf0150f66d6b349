use glam::Vec2;

use crate::target::TextureId;
use crate::{Color, Rect};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Blend {
    #[default]
    Alpha,
    None,
    Add,
    Add2,
    Sub,
    Sub2,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    Point,
    #[default]
    Linear,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Filters {
    pub min: Filter,
    pub mag: Filter,
}

/// What a paint's colour does to the texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tint {
    Multiply,
    /// Replaces red, green and blue, and multiplies alpha.
    Silhouette,
    /// Replaces everything: no texture is read.
    Solid,
}

impl Tint {
    /// The texel bits that are set before multiplying, which makes all three one formula.
    #[inline]
    pub(crate) fn saturated_bits(self) -> u32 {
        match self {
            Self::Multiply => 0,
            Self::Silhouette => Color::RGB_BITS,
            Self::Solid => !0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Paint {
    pub color: Color,
    pub tint: Tint,
    pub blend: Blend,
}

impl Paint {
    pub const PLAIN: Self = Self::new(255, Blend::Alpha);

    #[inline]
    pub const fn new(alpha: u8, blend: Blend) -> Self {
        Self { color: Color::WHITE.with_alpha(alpha), tint: Tint::Multiply, blend }
    }

    #[inline]
    pub const fn solid(color: Color) -> Self {
        Self { color, tint: Tint::Solid, blend: Blend::Alpha }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Quad {
    /// The pixels covered, inside the target and never empty. For a warped quad, their bounds.
    pub area: Rect,
    /// The texel that an unwarped quad shows at its first pixel.
    pub texel: [u16; 2],
    /// An index into `Pass::textures`; meaningless for a solid paint.
    pub texture: u32,
    /// An index into `Pass::warps`, or `UNWARPED`.
    pub warp: u32,
    pub paint: Paint,
}

impl Quad {
    pub const UNWARPED: u32 = u32::MAX;
}

/// Free corners: two affine triangles, split from top right to bottom left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Warp {
    /// Where the source's top left, top right, bottom right and bottom left go.
    pub corners: [Vec2; 4],
    /// The source's top left and bottom right, in texels.
    pub texels: [Vec2; 2],
    pub filter: Filter,
    /// An index into `Pass::shadings`, which then replaces the texture and the paint.
    pub shading: u32,
}

impl Warp {
    pub fn new(corners: [Vec2; 4], texels: [Vec2; 2], filter: Filter) -> Self {
        Self { corners, texels, filter, shading: u32::MAX }
    }
}

/// One update of one target, as a renderer sees it.
pub(crate) struct Pass<'a> {
    pub target: TextureId,
    /// `None` keeps the picture.
    pub clear: Option<Color>,
    pub quads: &'a [Quad],
    pub warps: &'a [Warp],
    pub shadings: &'a [super::Shading<'a>],
    /// Never holds `target`.
    pub textures: &'a [super::Placed],
}

impl<'a> Pass<'a> {
    /// One quad, with no clearing.
    pub fn single(target: TextureId, quad: &'a [Quad; 1], warps: &'a [Warp], textures: &'a [super::Placed]) -> Self {
        Self { target, clear: None, quads: quad, warps, shadings: &[], textures }
    }

    #[inline]
    pub fn shading_of(&self, warp: &Warp) -> Option<&super::Shading<'a>> {
        self.shadings.get(warp.shading as usize)
    }

    #[inline]
    pub fn warp_of(&self, quad: &Quad) -> Option<&Warp> {
        self.warps.get(quad.warp as usize)
    }
}
