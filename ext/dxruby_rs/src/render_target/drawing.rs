//! The `draw*` methods. Each converts all its arguments first, and only then touches the queue.

use std::cell::Ref;

use glam::{Vec2, vec2};
use graphics::draw::{Blend, Morph, Paint, Shape, SourceIndex, Tint, Transform};
use graphics::image::Point;
use graphics::{Size, Source};
use magnus::{RClass, Value};

use super::{Pending, RenderTarget, bulk, text, tile_map};
use crate::image::Image;
use crate::ruby::{Call, Channels, Error, FromArg, Held, Key, Options, Result, methods, raw};
use crate::shader::Usable;

const XY: [&str; 2] = ["x", "y"];

/// What can be drawn. As an argument, a RenderTarget is first brought up to date.
pub enum Picture {
    Image(Held<Image>),
    Target(Held<RenderTarget>),
}

impl FromArg for Picture {
    #[inline(always)]
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        let picture = Self::named(value, name)?;
        if let Self::Target(target) = &picture {
            target.update_if_needed()?;
        }
        Ok(picture)
    }
}

impl Picture {
    /// Updates nothing, and so runs no Ruby code.
    #[inline(always)]
    pub fn as_it_is(value: Value) -> Option<Self> {
        match raw::data(value) {
            Some(image) => Some(Self::Image(image)),
            None => Some(Self::Target(raw::data(value)?)),
        }
    }

    /// `as_it_is`, with an error for anything else.
    #[inline(always)]
    pub fn named(value: Value, name: &str) -> Result<Self> {
        Self::as_it_is(value).ok_or_else(|| Error::wrong_type(name, "an Image or a RenderTarget", value))
    }

    #[inline(always)]
    pub fn source(&self) -> Result<(Value, Ref<'_, Source>)> {
        match self {
            Self::Image(image) => Ok((image.value(), image.source()?)),
            Self::Target(target) => Ok((target.value(), target.source()?)),
        }
    }

    #[inline(always)]
    pub fn size(&self) -> Result<Size> {
        Ok(self.source()?.1.size())
    }
}

/// What the options of `draw_ex` say about where and how a picture is drawn.
#[derive(Clone, Copy)]
pub struct Placement {
    pub scale: Vec2,
    pub degrees: f32,
    pub centre: [Option<f32>; 2],
    pub offset_sync: bool,
    pub paint: Paint,
    pub shader: Option<Usable>,
    pub z: f32,
}

impl Placement {
    pub(super) const PLAIN: Self = Self {
        scale: Vec2::ONE,
        degrees: 0.0,
        centre: [None; 2],
        offset_sync: false,
        paint: Paint::PLAIN,
        shader: None,
        z: 0.0,
    };

    #[inline(always)]
    pub fn from_options(options: &Options) -> Result<Self> {
        let scale = [options.either(Key::ScaleX, Key::Scalex)?, options.either(Key::ScaleY, Key::Scaley)?];
        Ok(Self {
            scale: scale.map(|scale| scale.unwrap_or(1.0)).into(),
            degrees: options.get(Key::Angle)?.unwrap_or(0.0),
            centre: [options.either(Key::CenterX, Key::Centerx)?, options.either(Key::CenterY, Key::Centery)?],
            offset_sync: options.flag(Key::OffsetSync),
            paint: paint_of(options)?,
            shader: options.get(Key::Shader)?,
            z: options.get(Key::Z)?.unwrap_or(0.0),
        })
    }

    #[inline(always)]
    pub fn transform(&self, default_centre: Vec2) -> Transform {
        let centre = vec2(self.centre[0].unwrap_or(default_centre.x), self.centre[1].unwrap_or(default_centre.y));
        Transform { scale: self.scale, degrees: self.degrees, centre, ..Transform::IDENTITY }
    }

    /// The top left corner for a position that has already had the origin taken off, or will have.
    #[inline(always)]
    pub fn corner(&self, position: Vec2, transform: &Transform) -> Point {
        truncated(if self.offset_sync { position - transform.centre } else { position })
    }
}

/// DXRuby raises nothing for NaN here, and its cast puts the picture out of sight.
#[inline(always)]
pub(super) fn truncated(position: Vec2) -> Point {
    position.to_array().map(|axis| if axis.is_nan() { i32::MIN } else { axis as i32 })
}

#[inline(always)]
fn paint_of(options: &Options) -> Result<Paint> {
    Ok(Paint::new(options.get(Key::Alpha)?.unwrap_or(255), options.get(Key::Blend)?.unwrap_or_default()))
}

impl RenderTarget {
    #[inline(always)]
    pub fn less_origin(&self, [x, y]: Point) -> Point {
        let [ox, oy] = self.settings.get().origin;
        [x.wrapping_sub(ox), y.wrapping_sub(oy)]
    }

    #[inline(always)]
    pub fn origin(&self) -> Vec2 {
        self.settings.get().origin.map(|axis| axis as f32).into()
    }

    #[inline(always)]
    pub fn reserve(
        &self,
        picture: Picture,
        reserve: impl FnOnce(&mut Pending, SourceIndex) -> graphics::Result<()>,
    ) -> Result<()> {
        let (mut pending, (owner, source)) = (self.pending()?, picture.source()?);
        let index = pending.hold(owner, &source);
        Ok(reserve(&mut pending, index)?)
    }
}

#[inline(always)]
fn draw_plain(call: Call, paint: Paint, z_index: usize) -> Result<Value> {
    match draw_plain_quickly(call, paint, z_index) {
        Some(()) => Ok(call.this),
        None => draw_plain_in_general(call, paint, z_index),
    }
}

/// Nearly every call of a busy frame: immediate numbers, and an Image that this frame has drawn
/// before. That also proves the target alive, since disposing it replaces its queue.
#[inline(always)]
fn draw_plain_quickly(call: Call, paint: Paint, z_index: usize) -> Option<()> {
    let (target, image) =
        (call.receiver_if_any().or_else(|| RenderTarget::screen_if_made())?, raw::data::<Image>(call.args[2])?);
    let at = target.less_origin([raw::immediate_int(call.args[0])?, raw::immediate_int(call.args[1])?]);
    let z = call.args.get(z_index).map_or(Some(0.0), |&z| raw::immediate_number(z))? as f32;
    let source = image.source.try_borrow().ok()?;
    let mut pending = target.pending.try_borrow_mut().ok()?;
    pending.queue.image_again(at, source.as_ref()?, paint, z)
}

#[cold]
#[inline(never)]
fn draw_plain_in_general(call: Call, paint: Paint, z_index: usize) -> Result<Value> {
    let (target, at) = (RenderTarget::called(call), call.pair(0, XY)?);
    let (z, picture) = (call.get_or(z_index, "z", 0.0)?, call.get(2, "image")?);
    target.reserve(picture, |pending, source| pending.queue.image(target.less_origin(at), source, paint, z))?;
    Ok(call.this)
}

/// The centre and z follow from argument `first` on.
#[inline(always)]
fn draw_around_centre(call: Call, scale: Vec2, degrees: f32, first: usize) -> Result<Value> {
    let (target, at) = (RenderTarget::called(call), call.pair(0, XY)?);
    let (centre, z) = (call.pair(first, ["center_x", "center_y"])?, call.get_or(first + 2, "z", 0.0)?);
    let picture: Picture = call.get(2, "image")?;
    let Size { width, height } = picture.size()?;
    // Unlike `draw_ex`, these round the middle of an odd size down.
    let placement = Placement { scale, degrees, centre, z, ..Placement::PLAIN };
    let transform = placement.transform(Size::new(width / 2, height / 2).as_vec2());
    target.reserve(picture, |pending, source| pending.place(target.less_origin(at), source, transform, &placement))?;
    Ok(call.this)
}

fn draw_ex(call: Call) -> Result<Value> {
    let (target, position) = (RenderTarget::called(call), Vec2::from(call.pair::<f32>(0, XY)?));
    let placement = Placement::from_options(&call.get(3, "options")?)?;
    let picture: Picture = call.get(2, "image")?;
    let transform = placement.transform(picture.size()?.as_vec2() / 2.0);
    let at = placement.corner(position - target.origin(), &transform);
    target.reserve(picture, |pending, source| pending.place(at, source, transform, &placement))?;
    Ok(call.this)
}

fn draw_shader(call: Call) -> Result<Value> {
    let (target, at) = (RenderTarget::called(call), call.pair(0, XY)?);
    let placement =
        Placement { shader: Some(call.get(3, "shader")?), z: call.get_or(4, "z", 0.0)?, ..Placement::PLAIN };
    target.reserve(call.get(2, "image")?, |pending, source| {
        pending.place(target.less_origin(at), source, Transform::IDENTITY, &placement)
    })?;
    Ok(call.this)
}

fn draw_morph(call: Call) -> Result<Value> {
    let target = RenderTarget::called(call);
    let corner =
        |index: usize, names| call.pair::<f32>(2 * index, names).map(|corner| Vec2::from(corner) - target.origin());
    let corners =
        [corner(0, ["x1", "y1"])?, corner(1, ["x2", "y2"])?, corner(2, ["x3", "y3"])?, corner(3, ["x4", "y4"])?];
    let options: Options = call.get(9, "options")?;
    let (columns, rows) = (options.either(Key::Dividex, Key::DivideX)?, options.either(Key::Dividey, Key::DivideY)?);
    let morph = Morph::new(corners, columns.unwrap_or(1), rows.unwrap_or(1))?;
    let (mut paint, z) = (paint_of(&options)?, options.get(Key::Z)?.unwrap_or(0.0));
    if let Some(Channels { color, .. }) = options.get(Key::Color)? {
        let alpha = u16::from(color.alpha()) * u16::from(paint.color.alpha()) / 255;
        (paint.color, paint.tint) = (color.with_alpha(alpha as u8), Tint::Silhouette);
    }
    target.reserve(call.get(8, "image")?, |pending, source| pending.queue.morphed(source, morph, paint, z))?;
    Ok(call.this)
}

/// The colour and z follow from argument `first` on.
#[inline(always)]
fn draw_shape(call: Call, first: usize, shape: impl FnOnce(&RenderTarget, Point) -> Result<Shape>) -> Result<Value> {
    let target = RenderTarget::called(call);
    let at = target.less_origin(call.pair(0, XY)?);
    let (shape, color, z) = (shape(target, at)?, call.get(first, "color")?, call.get_or(first + 1, "z", 0.0)?);
    target.pending()?.queue.shape(at, shape, color, z)?;
    Ok(call.this)
}

#[inline(always)]
fn draw_between(call: Call, shape: impl FnOnce(Point) -> Shape) -> Result<Value> {
    draw_shape(call, 4, |target, _| Ok(shape(target.less_origin(call.pair(2, ["x2", "y2"])?))))
}

pub fn init(owner: RClass) -> Result<()> {
    methods!(owner,
        "draw" 3..=4 => |call| draw_plain(call, Paint::PLAIN, 3),
        "draw_alpha" 4..=5 => |call| draw_plain(call, Paint::new(call.get(3, "alpha")?, Blend::Alpha), 4),
        "draw_add" 3..=4 => |call| draw_plain(call, Paint::new(255, Blend::Add), 3),
        "draw_sub" 3..=4 => |call| draw_plain(call, Paint::new(255, Blend::Sub), 3),
        "draw_scale" 5..=8 => |call| draw_around_centre(call, call.pair::<f32>(3, ["scale_x", "scale_y"])?.into(), 0.0, 5),
        "draw_rot" 4..=7 => |call| draw_around_centre(call, Vec2::ONE, call.get(3, "angle")?, 4),
        "draw_ex" 3..=4 => draw_ex,
        "draw_many" 2..=4 => bulk::draw_many,
        "draw_shader" 4..=5 => draw_shader,
        "draw_morph" 9..=10 => draw_morph,
        "draw_tile" 8..=9 => tile_map::draw_tile,
        "draw_font" 4..=5 => text::draw_font,
        "draw_font_ex" 4..=5 => text::draw_font_ex,
        "draw_pixel" 3..=4 => |call| draw_shape(call, 2, |_, to| Ok(Shape::Line { to })),
        "draw_line" 5..=6 => |call| draw_between(call, |to| Shape::Line { to }),
        "draw_box" 5..=6 => |call| draw_between(call, |to| Shape::Box { to }),
        "draw_box_fill" 5..=6 => |call| draw_between(call, |to| Shape::FilledBox { to }),
        "draw_circle" 4..=5 => |call| draw_shape(call, 3, |_, _| Ok(Shape::Circle { radius: call.get(2, "radius")? })),
        "draw_circle_fill" 4..=5 => |call| draw_shape(call, 3, |_, _| Ok(Shape::FilledCircle { radius: call.get(2, "radius")? })),
    )
}
