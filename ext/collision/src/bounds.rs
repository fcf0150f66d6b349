use glam::{IVec2, Vec2};

/// Whole pixels from `min` up to, but without, `max`. They decide many borderline results.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: IVec2,
    pub max: IVec2,
}

impl Bounds {
    /// Overlaps nothing, and adds nothing to a union.
    pub const NOTHING: Self = Self { min: IVec2::MAX, max: IVec2::MIN };

    /// A corner that is NaN or infinite gives `NOTHING`.
    #[inline(always)]
    pub(crate) fn truncated(min: Vec2, max: Vec2) -> Self {
        const LIMIT: f32 = (1 << 30) as f32;
        let corners = glam::vec4(min.x, min.y, max.x, max.y);
        if !corners.is_finite() {
            return Self::NOTHING;
        }
        // SAFETY: each is finite, and clamped well inside the integers. A checked cast costs as much as the whole test.
        let [left, top, right, bottom] = corners
            .clamp(glam::Vec4::splat(-LIMIT), glam::Vec4::splat(LIMIT))
            .to_array()
            .map(|edge| unsafe { edge.to_int_unchecked() });
        Self { min: IVec2::new(left, top), max: IVec2::new(right, bottom) }
    }

    #[inline]
    pub(crate) fn around(points: &[Vec2]) -> Self {
        if !points.iter().all(|point| point.is_finite()) {
            return Self::NOTHING;
        }
        Self::truncated(
            points.iter().copied().fold(Vec2::MAX, Vec2::min),
            points.iter().copied().fold(Vec2::MIN, Vec2::max),
        )
    }

    /// With the last row and column included.
    #[inline]
    pub(crate) fn inclusive(self) -> Self {
        Self { max: self.max + 1, ..self }
    }

    /// Sharing only an edge is a miss.
    #[inline(always)]
    pub fn overlaps(self, other: Self) -> bool {
        (self.min.x < other.max.x)
            & (other.min.x < self.max.x)
            & (self.min.y < other.max.y)
            & (other.min.y < self.max.y)
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }
}
