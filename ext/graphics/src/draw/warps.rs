//! Scaled, turned and morphed draws.

use glam::{IVec2, Vec2, vec2};

use super::{Builder, Filter, Paint, Quad, SourceIndex, Warp};
use crate::image::Point;
use crate::{Error, Rect, Result};

/// GPUs place corners on a grid this fine. Doing it first makes both renderers cover the same pixels.
const SUBPIXELS: f32 = 256.0;
/// Moves a point sample that falls exactly between two texels firmly onto the later one.
const POINT_BIAS: f32 = 1.0 / 512.0;

/// Image point `p` lands at `centre + rotate(degrees, scale * (offset + p - centre))`.
#[derive(Clone, Copy, Debug)]
pub struct Transform {
    pub scale: Vec2,
    pub degrees: f32,
    pub centre: Vec2,
    /// Where the image sits in a larger whole that is transformed together, as a glyph does in its text.
    pub offset: Point,
}

impl Transform {
    pub const IDENTITY: Self = Self { scale: Vec2::ONE, degrees: 0.0, centre: Vec2::ZERO, offset: [0, 0] };

    pub(super) fn shrinks(&self) -> bool {
        self.scale.abs().min_element() < 1.0
    }

    /// Where a point of the whole lands.
    #[inline]
    pub(crate) fn mapping(self) -> impl Fn(Vec2) -> Vec2 {
        let turn = Vec2::from_angle((self.degrees % 360.0).to_radians());
        move |point| self.centre + turn.rotate(self.scale * (point - self.centre))
    }

    #[inline]
    pub(crate) fn as_shift(&self) -> Option<Point> {
        (self.scale == Vec2::ONE && self.degrees == 0.0).then_some(self.offset)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Morph {
    corners: [Vec2; 4],
    cells: [u32; 2],
}

impl Morph {
    const MAX_CELLS: i64 = 1 << 22;

    /// `corners` run from the image's top left through its top right.
    pub fn new(corners: [Vec2; 4], columns: i32, rows: i32) -> Result<Self> {
        let columns = Error::unless_within("dividex", columns.into(), 1, Self::MAX_CELLS)?;
        let rows = Error::unless_within("dividey", rows.into(), 1, Self::MAX_CELLS / columns)?;
        Ok(Self { corners, cells: [columns as u32, rows as u32] })
    }
}

#[inline]
pub(super) fn snap(point: Vec2) -> Vec2 {
    // Adding and removing 1.5 * 2^52 rounds to a whole number without a call into the maths library.
    const ROUNDER: f64 = 6_755_399_441_055_744.0;
    ((point.as_dvec2() * f64::from(SUBPIXELS) + ROUNDER) - ROUNDER).as_vec2() / SUBPIXELS
}

impl Builder<'_> {
    #[inline]
    pub(super) fn warp_for(&self, at: Point, source: SourceIndex, transform: Transform) -> Warp {
        let rect = self.sources[source.0 as usize].rect;
        let (size, mapping) = (rect.size.as_vec2(), transform.mapping());
        let [at, offset] = [at, transform.offset].map(|point| IVec2::from(point).as_vec2());
        let place = |point: Vec2| snap(at + mapping(offset + point));
        let [first, across, down] = [Vec2::ZERO, size * Vec2::X, size * Vec2::Y].map(place);
        let on_whole_pixels = [first, across, down].iter().all(|corner| corner.as_ivec2().as_vec2() == *corner);
        let upright = first.x == across.x || first.y == across.y;
        let filter = if transform.scale.abs() == Vec2::ONE && upright && on_whole_pixels {
            // A mirror or a quarter turn hits texel centres, where the filters agree and this one is faster.
            Filter::Point
        } else {
            self.filter_for(transform.shrinks())
        };
        let texels = [rect.origin(), rect.origin() + size];
        Warp::new([first, across, across + (down - first), down], texels, filter)
    }

    pub(super) fn morphed(&mut self, source: SourceIndex, Morph { corners: [a, b, c, d], cells }: Morph, paint: Paint) {
        let rect = self.sources[source.0 as usize].rect;
        let fraction = |column: u32, row: u32| vec2(column as f32 / cells[0] as f32, row as f32 / cells[1] as f32);
        let place = |t: Vec2| snap(a.lerp(b, t.x).lerp(d.lerp(c, t.x), t.y));
        for row in 0..cells[1] {
            for column in 0..cells[0] {
                let (first, last) = (fraction(column, row), fraction(column + 1, row + 1));
                let corners = [first, vec2(last.x, first.y), last, vec2(first.x, last.y)].map(place);
                let texels = [first, last].map(|t| rect.origin() + rect.size.as_vec2() * t);
                let lengths = vec2(corners[0].distance(corners[1]), corners[0].distance(corners[3]));
                let shrinks = (lengths + 2.0 / SUBPIXELS).cmplt(texels[1] - texels[0]).any();
                self.warped(source, Warp::new(corners, texels, self.filter_for(shrinks)), paint);
            }
        }
    }

    pub(super) fn filter_for(&self, shrinks: bool) -> Filter {
        if shrinks { self.filters.min } else { self.filters.mag }
    }

    /// The corners are already snapped.
    #[inline]
    pub(super) fn warped(&mut self, source: SourceIndex, mut warp: Warp, paint: Paint) {
        let [a, b, c, d] = warp.corners;
        if !(a + b + c + d).is_finite() || warp.texels[0].cmpge(warp.texels[1]).any() {
            return;
        }
        let (least, most) = (a.min(b).min(c.min(d)), a.max(b).max(c.max(d)) + 1.0);
        let Some(area) = Rect::clipped([least.x, least.y, most.x, most.y].map(|edge| edge as i64), self.size) else {
            return;
        };
        if warp.filter == Filter::Point {
            warp.texels = warp.texels.map(|texel| texel + POINT_BIAS);
        }
        self.quads.push(Quad { area, texel: [0, 0], texture: source.0, warp: self.warps.len() as u32, paint });
        self.warps.push(warp);
    }
}
