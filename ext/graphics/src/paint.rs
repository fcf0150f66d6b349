//! How a draw colours its texels, and how it mixes them with what is below.

use crate::Color;

/// With source colour `S` and alpha `a`, and the target's colour `D`. A target's colour is
/// premultiplied, and as a source it stands for both `S * a` and `S`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Blend {
    /// `S * a + D * (1 - a)`
    #[default]
    Alpha,
    /// `S * a`, and the target's alpha becomes `a`.
    None,
    /// `S`, and the target's alpha stays. It is what `None` means on the screen, which is opaque.
    Opaque,
    /// `S * a + D`
    Add,
    /// `S + D * (1 - a)`
    Add2,
    /// `D * (1 - a)`
    Sub,
    /// `D * (1 - S)`
    Sub2,
    /// `S * a * D + D * (1 - a)`, and the source itself where the target is clear.
    Multiply,
    /// `S * a + D * (1 - S * a)`
    Screen,
    /// `D * (1 - a)`, for the target's alpha too. With `Plus` after it, it is a shape's `None`.
    Erase,
    /// `S * a + D`, and the alphas are added too.
    Plus,
}

impl Blend {
    /// Whether it uses `S * a`, so that filtering must weight each texel by its alpha.
    #[inline]
    pub(crate) fn weights_by_alpha(self) -> bool {
        !matches!(self, Self::Opaque | Self::Add2 | Self::Sub2)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Filter {
    Point,
    #[default]
    Linear,
}

/// A target's filters for shrinking and for enlarging.
#[derive(Clone, Copy, Debug, Default)]
pub struct Filters {
    pub min: Filter,
    pub mag: Filter,
}

/// What a paint's colour does to the texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coloring {
    /// Multiplies every channel.
    Tint,
    /// Replaces red, green and blue, and multiplies alpha.
    Silhouette,
    /// Replaces everything: no texture is read.
    Solid,
    /// Multiplies the ink of a smooth shape's patch.
    Patch,
}

impl Coloring {
    /// The texel bits that are set before multiplying, which makes them all one formula.
    #[inline]
    pub(crate) fn saturated_bits(self) -> u32 {
        match self {
            Self::Tint | Self::Patch => 0,
            Self::Silhouette => Color::RGB_BITS,
            Self::Solid => !0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Paint {
    pub color: Color,
    pub coloring: Coloring,
    pub blend: Blend,
}

impl Paint {
    pub const PLAIN: Self = Self::new(255, Blend::Alpha);

    #[inline]
    pub const fn new(alpha: u8, blend: Blend) -> Self {
        Self { color: Color::WHITE.with_alpha(alpha), coloring: Coloring::Tint, blend }
    }

    #[inline]
    pub const fn solid(color: Color) -> Self {
        Self { color, coloring: Coloring::Solid, blend: Blend::Alpha }
    }

    /// Multiplies this paint's colour by `color`, and uses the product as `coloring` says.
    #[inline]
    pub fn colored(self, color: Color, coloring: Coloring) -> Self {
        let [own, other] = [self.color, color].map(Color::argb);
        let product = std::array::from_fn(|channel| (u16::from(own[channel]) * u16::from(other[channel]) / 255) as u8);
        Self { color: Color::from_argb(product), coloring, ..self }
    }
}
