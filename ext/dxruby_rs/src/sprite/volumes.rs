//! A sprite's attributes as collision shapes.

use collision::{Placement, Shape, Transform};
use glam::{Vec2, vec2};

use super::{Attribute, Sprite};
use crate::ruby::raw::{self, Array};
use crate::ruby::{Error, FromArg, Result};

impl Sprite {
    /// Gives nothing for a sprite that cannot collide.
    #[inline(always)]
    pub(super) fn each_shape(&self, mut visit: impl FnMut(Shape, Placement)) -> Result<()> {
        if self.vanished.get() || !self.read::<bool>(Attribute::CollisionEnable)? {
            return Ok(());
        }
        let shapes = self.read::<Option<Array>>(Attribute::Collision)?;
        if shapes.map_or(raw::is_nil(self.get(Attribute::Image)), Array::is_empty) {
            return Ok(());
        }
        let position = self.read_pair(Attribute::X, Attribute::Y)?;
        // Two copies of the rest, so that the common one knows that it has no transform.
        if self.is_plainly_upright() && !self.read::<bool>(Attribute::OffsetSync)? {
            self.each_shape_in(shapes, Placement { base: position, transform: None }, &mut visit)
        } else {
            self.each_shape_in(shapes, self.placement_around_centre(position)?, &mut visit)
        }
    }

    #[inline(always)]
    fn each_shape_in(
        &self,
        shapes: Option<Array>,
        placement: Placement,
        visit: &mut impl FnMut(Shape, Placement),
    ) -> Result<()> {
        match shapes {
            None => visit(Shape::Box(Vec2::ZERO, self.image_size()?.as_vec2()), placement),
            Some(numbers) if Array::new(numbers.at(0)).is_none() => visit(shape(numbers)?, placement),
            Some(union) => {
                for numbers in union.iter() {
                    visit(shape(Array::from_arg(numbers, "each shape of collision")?)?, placement);
                }
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn placement_around_centre(&self, position: Vec2) -> Result<Placement> {
        let (scale, degrees) = self.scale_and_degrees()?;
        let transformed = self.read(Attribute::CollisionSync)? && (scale != Vec2::ONE || degrees != 0.0);
        Ok(Placement {
            base: if self.read(Attribute::OffsetSync)? { position - self.collision_centre()? } else { position },
            transform: if transformed { Some(Transform::new(self.collision_centre()?, scale, degrees)) } else { None },
        })
    }

    /// Unlike drawing, collision rounds the middle of an odd size down.
    fn collision_centre(&self) -> Result<Vec2> {
        match (self.read(Attribute::CenterX)?, self.read(Attribute::CenterY)?) {
            (Some(x), Some(y)) => Ok(vec2(x, y)),
            (x, y) => self
                .image_size()
                .map(|size| vec2(x.unwrap_or((size.width / 2).into()), y.unwrap_or((size.height / 2).into()))),
        }
    }
}

#[inline(always)]
fn shape(array: Array) -> Result<Shape> {
    #[inline(always)]
    fn number(array: Array, index: usize) -> Result<f32> {
        f32::from_arg(array.at(index), "each number of collision")
    }
    #[inline(always)]
    fn point(array: Array, index: usize) -> Result<Vec2> {
        Ok(vec2(number(array, index)?, number(array, index + 1)?))
    }
    Ok(match array.len() {
        2 => Shape::Point(point(array, 0)?),
        3 => Shape::Circle(point(array, 0)?, number(array, 2)?),
        4 => Shape::inclusive_box(point(array, 0)?, point(array, 2)?),
        6 => Shape::triangle([point(array, 0)?, point(array, 2)?, point(array, 4)?]),
        count => return Err(Error::dxruby(format_args!("a collision shape has 2, 3, 4 or 6 numbers, not {count}"))),
    })
}
