//! Draws of an Image or a target.

use glam::{DVec2, IVec2, Vec2};

use super::placing::truncated;
use super::{Anchor, Canvas, Drawable, Placement, Pose, Rounding};
use crate::image::Point;
use crate::job::{Kind, PosedImage, Reservation, SourceIndex};
use crate::{Color, Error, Filter, Paint, Result, SourceKey};

const MAX_MORPH_CELLS: i64 = 1 << 22;

/// How a picture is coloured, and what it is in front of.
#[derive(Clone, Copy)]
pub struct Look<'a, H> {
    pub paint: Paint,
    /// The colour that it is mixed towards, by that colour's alpha.
    pub flash: Color,
    /// `None` takes the target's filters.
    pub filter: Option<Filter>,
    /// The values of an effect to draw through. They are copied now, and looked into at the update.
    pub shader: Option<&'a [H]>,
    pub z: f32,
}

impl<H> Look<'_, H> {
    #[inline(always)]
    pub const fn new(paint: Paint, z: f32) -> Self {
        Self { paint, flash: Color::CLEAR, filter: None, shader: None, z }
    }
}

/// One picture at many places. Each list has one number for all positions, or one for each.
#[derive(Clone, Copy)]
pub struct Many<'a> {
    pub positions: &'a [[f32; 2]],
    pub degrees: &'a [f32],
    pub scales: &'a [f32],
    /// Its alpha is that of the draw.
    pub tints: &'a [Color],
}

fn nth<T: Copy>(list: &[T], index: usize) -> T {
    list[index.min(list.len() - 1)]
}

impl<H: Copy> Canvas<H> {
    /// Nearly every call of a busy frame: a plain `draw` of a source that is listed already, with no
    /// camera or clip, and with room for it. `None` if it is not such a one, and nothing is reserved.
    /// `paint` leaves the target's alpha opaque.
    #[inline(always)]
    pub fn draw_again(&mut self, position: Point, key: SourceKey, paint: Paint, z: f32) -> Option<()> {
        let source = self.sources.find(key)?;
        if !self.is_unscoped() || !self.draws.reservations.has_room(1) {
            return None;
        }
        let at = self.less_origin(position);
        self.draws.reservations.push(Reservation { z, at, source, detail: Reservation::PLAIN, paint }).ok()
    }

    /// Every `draw*` of one picture but `draw_morph`.
    #[inline(always)]
    pub fn draw(&mut self, position: DVec2, picture: Drawable<H>, placement: &Placement, look: &Look<H>) -> Result<()> {
        let pose = placement.pose(picture.size);
        let centre = if placement.offset_sync { pose.centre } else { Vec2::ZERO };
        let anchor = self.anchor(position, placement.rounding, centre);
        self.draw_posed(anchor, picture, pose, look)
    }

    /// `pose.offset` is whole unless there is a camera.
    #[inline(always)]
    pub(crate) fn draw_posed(
        &mut self,
        anchor: Anchor,
        picture: Drawable<H>,
        pose: Pose,
        look: &Look<H>,
    ) -> Result<()> {
        let source = self.sources.index_of(picture)?;
        if let Some(values) = look.shader {
            return self.draw_shaded(anchor, source, pose, values, look);
        }
        if !pose.is_upright() || !self.is_unscoped() || look.flash.alpha() > 0 {
            let image = PosedImage { pose, flash: look.flash, filter: look.filter };
            return self.reserve_detailed(anchor, source, Kind::Image(image), look.paint, look.z);
        }
        self.make_room(1)?;
        let at = IVec2::from(anchor.at).saturating_add(pose.offset.as_ivec2()).into();
        let paint = self.stored_paint(look.paint);
        Ok(self.draws.reservations.push(Reservation { z: look.z, at, source, detail: Reservation::PLAIN, paint })?)
    }

    #[inline(never)]
    fn draw_shaded(
        &mut self,
        anchor: Anchor,
        source: SourceIndex,
        pose: Pose,
        values: &[H],
        look: &Look<H>,
    ) -> Result<()> {
        self.shaded.make_room(1)?;
        self.shader_values.make_room(values.len())?;
        self.reserve_detailed(anchor, source, Kind::Shaded(pose, self.shaded.len() as u32), look.paint, look.z)?;
        // A pass may set any blending.
        self.overwrites_alpha = true;
        let first = self.shader_values.len();
        self.shader_values.extend(values.iter().copied())?;
        Ok(self.shaded.push(first..first + values.len())?)
    }

    /// Whether its draws need no `Detail`.
    fn is_plain(&self, many: Many, look: &Look<H>) -> bool {
        many.degrees == [0.0] && many.scales == [1.0] && self.is_unscoped() && look.flash.alpha() == 0
    }

    /// The further bytes that `draw_many` would take.
    pub fn growth_for_many(&self, many: Many, look: &Look<H>) -> usize {
        let count = many.positions.len();
        let details = if self.is_plain(many, look) { 0 } else { count };
        self.draws.reservations.growth_for(count) + self.draws.details.growth_for(details)
    }

    /// Places each as a Sprite would be. It reserves all of them, or none if they are too many.
    pub fn draw_many(&mut self, picture: Drawable<H>, many: Many, look: &Look<H>) -> Result<()> {
        self.make_room(many.positions.len())?;
        let sprites = many.positions.iter().map(|&position| Vec2::from(position)).enumerate();
        if self.is_plain(many, look) {
            let source = self.sources.index_of(picture)?;
            let paint = self.stored_paint(look.paint);
            let mut reservations = std::mem::take(&mut self.draws.reservations);
            let outcome = reservations.extend(sprites.map(|(index, position)| Reservation {
                z: look.z,
                at: self.less_origin(truncated(position)),
                source,
                detail: Reservation::PLAIN,
                paint: Paint { color: nth(many.tints, index), ..paint },
            }));
            self.draws.reservations = reservations;
            return Ok(outcome?);
        }
        self.draws.details.make_room(many.positions.len())?;
        for (index, position) in sprites {
            let placement = Placement {
                degrees: nth(many.degrees, index),
                scale: Vec2::splat(nth(many.scales, index)),
                ..Placement::plain(Rounding::BeforeOrigin)
            };
            let paint = Paint { color: nth(many.tints, index), ..look.paint };
            self.draw(position.as_dvec2(), picture, &placement, &Look { paint, ..*look })?;
        }
        Ok(())
    }

    /// Stretches a picture to `corners`, from its top left through its top right, in a grid of cells.
    pub fn draw_morph(
        &mut self,
        corners: [DVec2; 4],
        picture: Drawable<H>,
        [columns, rows]: [i32; 2],
        paint: Paint,
        z: f32,
    ) -> Result<()> {
        let columns = Error::unless_within("dividex", columns.into(), 1, MAX_MORPH_CELLS)?;
        let rows = Error::unless_within("dividey", rows.into(), 1, MAX_MORPH_CELLS / columns)?;
        let corners = corners.map(|corner| self.anchor(corner, Rounding::Fractional, Vec2::ZERO).position().as_vec2());
        let source = self.sources.index_of(picture)?;
        let kind = Kind::Morph { corners, cells: [columns as u32, rows as u32] };
        self.reserve_detailed(Anchor::default(), source, kind, paint, z)
    }
}
