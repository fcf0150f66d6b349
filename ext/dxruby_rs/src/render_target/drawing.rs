//! DXRuby's `draw*` methods. Each converts all its arguments first, and only then touches the canvas.
#![expect(clippy::too_many_arguments, reason = "a function's parameters are those of its Ruby method")]

use glam::{DVec2, dvec2, vec2};
use graphics::canvas::{Figure, Placement, Rounding};
use graphics::{Blend, Color, Coloring, Paint};
use magnus::{RClass, RHash, Value};

use super::arguments::{Appearance, Destination, ImageOrTarget, placement_from};
use super::{RenderTarget, blocks, bulk, paragraph, text, tile_map};
use crate::advice;
use crate::image::Image;
use crate::ruby::{Coordinate, FromArg, Key, Options, Result, methods, raw};
use crate::shader::Usable;

const UPRIGHT: Placement = Placement::plain(Rounding::Whole);

impl RenderTarget {
    /// Every draw of one picture comes here, unless it is a morph or takes the quick way.
    #[inline(always)]
    pub fn draw(
        &self,
        position: DVec2,
        image: &ImageOrTarget,
        placement: &Placement,
        appearance: &Appearance,
    ) -> Result<()> {
        let image = image.updated()?;
        let mut canvas = self.canvas()?;
        Ok(appearance.with_look(
            #[inline(always)]
            |look| canvas.draw(position, image, placement, look),
        )?)
    }

    /// The quick way, on `own` or else the screen. `None` if the draw cannot take it, and nothing is reserved.
    #[inline(always)]
    pub fn draw_again(own: Option<&Self>, position: [i32; 2], image: Value, z: Value, paint: Paint) -> Option<()> {
        if blocks::is_any_running() {
            return None;
        }
        let key = raw::data::<Image>(image)?.key()?;
        let z = if raw::is_nil(z) { 0.0 } else { raw::immediate_number(z)? as f32 };
        let own = if let Some(own) = own { own } else { Self::screen_as_it_is()? };
        let mut target = own.target.try_borrow_mut().ok()?;
        target.as_mut()?.canvas.draw_again(position, key, paint, z)
    }
}

/// `draw` and its kin. Their arguments come unconverted, since most calls need next to no conversion.
#[inline(always)]
fn draw_upright(this: Value, [x, y, image, z]: [Value; 4], paint: Paint) -> Result<Value> {
    match draw_upright_quickly(this, [x, y, image, z], paint) {
        Some(()) => Ok(this),
        None => draw_upright_in_general(this, [x, y, image, z], paint),
    }
}

/// Nearly every call of a busy frame: immediate numbers, and an Image that this target is waiting to draw already.
#[inline(always)]
fn draw_upright_quickly(this: Value, [x, y, image, z]: [Value; 4], paint: Paint) -> Option<()> {
    let position = [raw::immediate_int(x)?, raw::immediate_int(y)?];
    RenderTarget::draw_again(raw::data::<RenderTarget>(this).as_deref(), position, image, z, paint)
}

#[inline(never)]
fn draw_upright_in_general(this: Value, [x, y, image, z]: [Value; 4], paint: Paint) -> Result<Value> {
    let position = Coordinate::point(FromArg::from_arg(x, "x")?, FromArg::from_arg(y, "y")?);
    let appearance = Appearance { paint, ..Appearance::plain(FromArg::from_arg(z, "z")?) };
    let image = ImageOrTarget::from_arg(image, "image")?;
    Destination::from_arg(this, "the receiver")?.draw(position, &image, &UPRIGHT, &appearance)?;
    Ok(this)
}

#[inline(always)]
fn draw_scale(
    this: Destination,
    x: Coordinate,
    y: Coordinate,
    image: ImageOrTarget,
    scale_x: f32,
    scale_y: f32,
    center_x: Option<f32>,
    center_y: Option<f32>,
    z: Option<f32>,
) -> Result<Value> {
    let placement = Placement { scale: vec2(scale_x, scale_y), centre: [center_x, center_y], ..UPRIGHT };
    this.draw(Coordinate::point(x, y), &image, &placement, &Appearance::plain(z))?;
    Ok(this.value())
}

#[inline(always)]
fn draw_rot(
    this: Destination,
    x: Coordinate,
    y: Coordinate,
    image: ImageOrTarget,
    angle: f32,
    center_x: Option<f32>,
    center_y: Option<f32>,
    z: Option<f32>,
) -> Result<Value> {
    let placement = Placement { degrees: angle, centre: [center_x, center_y], ..UPRIGHT };
    this.draw(Coordinate::point(x, y), &image, &placement, &Appearance::plain(z))?;
    Ok(this.value())
}

#[inline(always)]
fn draw_ex(this: Destination, x: f64, y: f64, image: ImageOrTarget, options: Option<RHash>) -> Result<Value> {
    let mut given = Options::new();
    let options = given.read(options);
    advice::check_options(options, &advice::DRAW_EX)?;
    this.draw(dvec2(x, y), &image, &placement_from(options)?, &Appearance::from_options(options)?)?;
    Ok(this.value())
}

fn draw_shader(
    this: Destination,
    x: Coordinate,
    y: Coordinate,
    image: ImageOrTarget,
    shader: Usable,
    z: Option<f32>,
) -> Result<Value> {
    let appearance = Appearance { shader: Some(shader), ..Appearance::plain(z) };
    this.draw(Coordinate::point(x, y), &image, &UPRIGHT, &appearance)?;
    Ok(this.value())
}

#[inline(always)]
fn draw_morph(this: Destination, corners: [DVec2; 4], image: ImageOrTarget, options: Option<RHash>) -> Result<Value> {
    let mut given = Options::new();
    let options = given.read(options);
    advice::check_options(options, &advice::DRAW_MORPH)?;
    let columns = options.either(Key::Dividex, Key::DivideX)?.unwrap_or(1);
    let rows = options.either(Key::Dividey, Key::DivideY)?.unwrap_or(1);
    let paint = Paint::new(options.get(Key::Alpha)?.unwrap_or(255), options.get(Key::Blend)?.unwrap_or_default());
    let paint = options.get(Key::Color)?.map_or(paint, |color| paint.colored(color, Coloring::Silhouette));
    let z = options.get(Key::Z)?.unwrap_or(0.0);
    let image = image.updated()?;
    this.canvas()?.draw_morph(corners, image, [columns, rows], paint, z)?;
    Ok(this.value())
}

#[inline(always)]
fn draw_figure(
    this: Destination,
    x: Coordinate,
    y: Coordinate,
    figure: Figure,
    color: Color,
    z: Option<f32>,
) -> Result<Value> {
    this.canvas()?.draw_figure(Coordinate::point(x, y), figure, color, z.unwrap_or(0.0))?;
    Ok(this.value())
}

pub fn init(owner: RClass) -> Result<()> {
    methods!(owner,
        "draw"(x, y, image, [z]) => |this, x, y, image, z| {
            draw_upright(this, [x, y, image, z], Paint::PLAIN)
        },
        "draw_alpha"(x, y, image, alpha, [z]) => |this, x, y, image, alpha, z| {
            draw_upright(this, [x, y, image, z], Paint::new(alpha, Blend::Alpha))
        },
        "draw_add"(x, y, image, [z]) => |this, x, y, image, z| {
            draw_upright(this, [x, y, image, z], Paint::new(255, Blend::Add))
        },
        "draw_sub"(x, y, image, [z]) => |this, x, y, image, z| {
            draw_upright(this, [x, y, image, z], Paint::new(255, Blend::Sub))
        },
        "draw_scale"(x, y, image, scale_x, scale_y, [center_x, center_y, z]) => draw_scale,
        "draw_rot"(x, y, image, angle, [center_x, center_y, z]) => draw_rot,
        "draw_ex"(x, y, image, [options]) => draw_ex,
        "draw_many"(image, positions, [z, options]) => bulk::draw_many,
        "draw_shader"(x, y, image, shader, [z]) => draw_shader,
        "draw_morph"(x1, y1, x2, y2, x3, y3, x4, y4, image, [options]) => |this, x1, y1, x2, y2, x3, y3, x4, y4, image, options| {
            draw_morph(this, [dvec2(x1, y1), dvec2(x2, y2), dvec2(x3, y3), dvec2(x4, y4)], image, options)
        },
        "draw_tile"(x, y, map, images, start_x, start_y, columns, rows, [z]) => tile_map::draw_tile,
        "draw_font"(x, y, string, font, [options]) => text::draw_font,
        "draw_font_ex"(x, y, string, font, [options]) => text::draw_font_ex,
        "draw_paragraph"(x, y, string, font, [keywords]) => paragraph::draw_paragraph,
        "draw_pixel"(x, y, color, [z]) => |this, x, y, color, z| {
            draw_figure(this, x, y, Figure::Line { to: Coordinate::point(x, y) }, color, z)
        },
        "draw_line"(x1, y1, x2, y2, color, [z]) => |this, x1, y1, x2, y2, color, z| {
            draw_figure(this, x1, y1, Figure::Line { to: Coordinate::point(x2, y2) }, color, z)
        },
        "draw_box"(x1, y1, x2, y2, color, [z]) => |this, x1, y1, x2, y2, color, z| {
            draw_figure(this, x1, y1, Figure::Box { to: Coordinate::point(x2, y2) }, color, z)
        },
        "draw_box_fill"(x1, y1, x2, y2, color, [z]) => |this, x1, y1, x2, y2, color, z| {
            draw_figure(this, x1, y1, Figure::FilledBox { to: Coordinate::point(x2, y2) }, color, z)
        },
        "draw_circle"(x, y, radius, color, [z]) => |this, x, y, Coordinate(radius), color, z| {
            draw_figure(this, x, y, Figure::Circle { radius }, color, z)
        },
        "draw_circle_fill"(x, y, radius, color, [z]) => |this, x, y, Coordinate(radius), color, z| {
            draw_figure(this, x, y, Figure::FilledCircle { radius }, color, z)
        },
    )
}
