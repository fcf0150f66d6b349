//! Where a draw lands: the origin, DXRuby's ways to round a position, and scaling and turning.

use glam::{DAffine2, DMat2, DVec2, IVec2, Vec2, vec2};

use super::Canvas;
use crate::Size;
use crate::image::Point;

/// DXRuby's methods round their positions in five ways. `o` is the origin, `c` is the centre if
/// `offset_sync` is set, and `int` truncates towards zero. Under a camera nothing is rounded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rounding {
    /// `int(x) - o`, as in `draw`. The middle of an odd size is rounded down, too.
    Whole,
    /// `int(x - c) - o`, as in `Sprite#draw`.
    BeforeOrigin,
    /// `int(x - o - c)`, as in `draw_ex`.
    AfterOrigin,
    /// `int(int(x) - inset - o - c)`, as in `draw_font_ex`, whose image is larger than its text.
    Label { inset: i32 },
    /// `x - o`, as in `draw_morph`.
    Fractional,
}

/// How a picture sits at its position.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub rounding: Rounding,
    pub scale: Vec2,
    /// Clockwise.
    pub degrees: f32,
    /// What it is scaled and turned around, from its top left. The default is its middle.
    pub centre: [Option<f32>; 2],
    /// The position is that of the centre, not of the top left.
    pub offset_sync: bool,
}

impl Placement {
    /// Neither scaled nor turned.
    pub const fn plain(rounding: Rounding) -> Self {
        Self { rounding, scale: Vec2::ONE, degrees: 0.0, centre: [None; 2], offset_sync: false }
    }

    /// For a picture of `size`.
    #[inline(always)]
    pub(crate) fn pose(&self, size: Size) -> Pose {
        let middle = match self.rounding {
            Rounding::Whole => Size::new(size.width / 2, size.height / 2).as_vec2(),
            _ => size.as_vec2() / 2.0,
        };
        let centre = vec2(self.centre[0].unwrap_or(middle.x), self.centre[1].unwrap_or(middle.y));
        Pose { scale: self.scale, degrees: self.degrees, centre, offset: Vec2::ZERO }
    }
}

/// Image point `p` lands at `centre + rotate(degrees, scale * (offset + p - centre))` from its draw's position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pose {
    pub scale: Vec2,
    pub degrees: f32,
    pub centre: Vec2,
    /// Where the image sits in a larger whole that is posed together, as a glyph does in its text.
    pub offset: Vec2,
}

impl Pose {
    /// Whether it neither scales nor turns.
    #[inline(always)]
    pub fn is_upright(&self) -> bool {
        self.scale == Vec2::ONE && self.degrees == 0.0
    }

    pub fn area_factor(&self) -> f64 {
        f64::from(self.scale.element_product().abs())
    }

    /// Takes a point of the image to where it lands, for a draw at `position`.
    #[inline]
    pub fn affine(self, position: DVec2) -> DAffine2 {
        let turn = if self.degrees == 0.0 { Vec2::X } else { Vec2::from_angle((self.degrees % 360.0).to_radians()) };
        let scale = self.scale.as_dvec2();
        let matrix = DMat2::from_cols(turn.as_dvec2() * scale.x, turn.perp().as_dvec2() * scale.y);
        let centre = self.centre.as_dvec2();
        DAffine2::from_mat2_translation(matrix, position + centre + matrix * (self.offset.as_dvec2() - centre))
    }
}

/// A position once the rules have been applied: in pixels, or under a camera in its units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Anchor {
    pub at: Point,
    pub fraction: Vec2,
}

impl Anchor {
    #[inline(always)]
    pub fn whole(at: Point) -> Self {
        Self { at, fraction: Vec2::ZERO }
    }

    #[inline]
    pub fn exact(position: DVec2) -> Self {
        let at = position.as_ivec2();
        Self { at: at.into(), fraction: (position - at.as_dvec2()).as_vec2() }
    }

    #[inline(always)]
    pub fn position(self) -> DVec2 {
        IVec2::from(self.at).as_dvec2() + self.fraction.as_dvec2()
    }
}

/// DXRuby raises nothing for NaN here, and its cast puts the picture out of sight.
#[inline(always)]
pub fn truncated(position: Vec2) -> Point {
    let whole = |axis: f32| if axis.is_nan() { i32::MIN } else { axis as i32 };
    [whole(position.x), whole(position.y)]
}

impl<H: Copy> Canvas<H> {
    /// The position that lands on the top left pixel.
    pub fn origin(&self) -> Point {
        self.origin
    }

    /// Applies to later draws only.
    pub fn set_origin(&mut self, origin: Point) {
        self.origin = origin;
    }

    #[inline(always)]
    pub(super) fn less_origin(&self, [x, y]: Point) -> Point {
        [x.wrapping_sub(self.origin[0]), y.wrapping_sub(self.origin[1])]
    }

    /// Rounds `position` and takes off the origin, and `centre`. DXRuby does this in single precision.
    #[inline(always)]
    pub(crate) fn anchor(&self, position: DVec2, rounding: Rounding, centre: Vec2) -> Anchor {
        if self.has_camera() {
            let inset = if let Rounding::Label { inset } = rounding { inset } else { 0 };
            return Anchor::exact(position - centre.as_dvec2() - f64::from(inset));
        }
        let origin = IVec2::from(self.origin).as_vec2();
        Anchor::whole(match rounding {
            Rounding::Whole => self.less_origin(position.as_ivec2().into()),
            Rounding::BeforeOrigin => self.less_origin(truncated(position.as_vec2() - centre)),
            Rounding::AfterOrigin => truncated(position.as_vec2() - origin - centre),
            Rounding::Label { inset } => truncated(position.as_ivec2().as_vec2() - inset as f32 - origin - centre),
            Rounding::Fractional => return Anchor { at: [0, 0], fraction: position.as_vec2() - origin },
        })
    }
}
