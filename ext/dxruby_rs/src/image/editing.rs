//! `Image`'s methods that read single pixels or change the image in place.

use graphics::image::{Point, Transfer, View, ViewMut};
use graphics::{Color, Rect};
use magnus::{IntoValue, RClass, Value};

use super::{Image, with_rest};
use crate::engine::graphics;
use crate::ruby::{Call, Channels, Error, Receiver, Result, methods, raw, ruby};

const XY: [&str; 2] = ["x", "y"];

fn get_pixel(call: Call) -> Result<(u8, u8, u8, u8)> {
    let [x, y] = call.pair(0, XY)?;
    let color = call.receiver::<Image>()?.read(|image| image.get(x, y))?;
    Ok(color.unwrap_or(Color::CLEAR).argb().into())
}

fn set_pixel(call: Call) -> Result<Value> {
    let ([x, y], color) = (call.pair::<i32>(0, XY)?, call.get(2, "color")?);
    let source = call.receiver::<Image>()?.source()?;
    if let Some(pixel) = Rect::clipped([x.into(), y.into(), i64::from(x) + 1, i64::from(y) + 1], source.size()) {
        graphics().pixels_mut(&source, pixel).set(x, y, color);
    }
    Ok(call.this)
}

fn compare(call: Call) -> Result<Value> {
    let ([x, y], Channels { color, has_alpha }) = (call.pair(0, XY)?, call.get(2, "color")?);
    Ok(match call.receiver::<Image>()?.read(|image| image.get(x, y))? {
        Some(pixel) => (if has_alpha { pixel == color } else { pixel.rgb() == color.rgb() }).into_value_with(&ruby()),
        // DXRuby's answer outside the image, truthy though it is.
        None => 0.into_value_with(&ruby()),
    })
}

fn edit(call: Call, change: impl FnOnce(&mut ViewMut)) -> Result<Value> {
    call.receiver::<Image>()?.edit(change)?;
    Ok(call.this)
}

/// A method that takes `N` points and a colour.
fn figure<const N: usize>(call: Call, draw: impl FnOnce(&mut ViewMut, [Point; N], Color)) -> Result<Value> {
    let mut points = [[0; 2]; N];
    for (index, point) in points.iter_mut().enumerate() {
        *point = call.pair(2 * index, [["x1", "y1"], ["x2", "y2"], ["x3", "y3"]][index])?;
    }
    let color = call.get(2 * N, "color")?;
    edit(call, |image| draw(image, points, color))
}

fn circle(call: Call, draw: impl FnOnce(&mut ViewMut, Point, f32, Color) -> graphics::Result<()>) -> Result<Value> {
    let (centre, radius, color) = (call.pair(0, XY)?, call.get(2, "radius")?, call.get(3, "color")?);
    call.receiver::<Image>()?.edit(|image| draw(image, centre, radius, color))??;
    Ok(call.this)
}

fn transfer(call: Call, apply: impl FnOnce(ViewMut, View)) -> Result<Value> {
    let (to, from) = (call.receiver::<Image>()?, Image::of(call.args[2], "the source")?);
    if raw::same(call.this, call.args[2]) {
        return Err(Error::dxruby("an Image cannot be drawn on itself; draw a dup of it"));
    }
    let (at, origin) = (call.pair::<i32>(0, XY)?, [call.get_or(3, "source x", 0)?, call.get_or(4, "source y", 0)?]);
    let extent = call.pair(5, ["width", "height"])?;
    let (from, to) = (from.source()?, to.source()?);
    if let Some(transfer) =
        Transfer::clipped(with_rest(origin, extent, from.size()), from.size(), at.map(i64::from), to.size())
    {
        graphics().transfer(&from, &to, transfer, apply)?;
    }
    Ok(call.this)
}

pub fn init(class: RClass) -> Result<()> {
    methods!(class,
        "[]" 2..=2 => get_pixel,
        "[]=" 3..=3 => set_pixel,
        "compare" 3..=3 => compare,
        "clear" 0..=0 => |call| edit(call, |image| image.fill(Color::CLEAR)),
        "fill" 1..=1 => |call| figure(call, |image, [], color| image.fill(color)),
        "set_color_key" 1..=1 => |call| figure(call, |image, [], color| image.set_color_key(color)),
        "line" 5..=5 => |call| figure(call, |image, [from, to], color| image.line(from, to, color)),
        "box" 5..=5 => |call| figure(call, |image, [from, to], color| image.outline_box(from, to, color)),
        "box_fill" 5..=5 => |call| figure(call, |image, [from, to], color| image.fill_box(from, to, color)),
        "triangle" 7..=7 => |call| figure(call, |image, corners, color| image.outline_triangle(corners, color)),
        "triangle_fill" 7..=7 => |call| figure(call, |image, corners, color| image.fill_triangle(corners, color)),
        "circle" 4..=4 => |call| circle(call, |image, centre, radius, color| image.outline_circle(centre, radius, color)),
        "circle_fill" 4..=4 => |call| circle(call, |image, centre, radius, color| image.fill_circle(centre, radius, color)),
        "copy_rect" 3..=7 => |call| transfer(call, |mut to, from| to.copy_from(from)),
        "draw" 3..=7 => |call| transfer(call, |mut to, from| to.blend_from(from)),
    )
}
