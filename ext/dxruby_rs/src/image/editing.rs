//! `Image`'s methods that read single pixels or change the image in place.

use graphics::image::{Point, Transfer, View, ViewMut};
use graphics::{Color, Rect, Work};
use magnus::{IntoValue, RClass, Value};

use super::{Image, with_rest};
use crate::ruby::{Channels, Error, Held, Result, background, methods, raw, ruby};

/// A solid figure, counted over its whole bounding box.
const FILLING: u64 = 2;
const OUTLINING: u64 = 0;
const BLENDING: u64 = 4;

impl Image {
    /// Gives `change` the whole image, of which it changes only `part`, at `work_per_pixel`.
    #[inline]
    pub(super) fn edit<R: Send + 'static>(
        &self,
        part: Rect,
        work_per_pixel: u64,
        change: impl Fn(ViewMut) -> R + Clone + Send + 'static,
    ) -> Result<R> {
        let work = Work::of_pixels(part.size) * work_per_pixel;
        if work >= Work::LONG
            && let Some(outcome) = self.edit_a_copy(work, change.clone())?
        {
            return Ok(outcome);
        }
        let mut pixels = self.pixels_mut()?;
        // Another thread may have initialized it anew, with another size.
        let part = Rect::clipped(part.edges(), pixels.size()).unwrap_or_default();
        Ok(pixels.edit(part, change)?)
    }

    /// Long work is done on a copy, so that other threads can run, and so that an interruption leaves
    /// the image as it was. `None`, with nothing changed, if another thread has edited it meanwhile.
    #[cold]
    fn edit_a_copy<R: Send + 'static>(
        &self,
        work: Work,
        change: impl FnOnce(ViewMut) -> R + Send + 'static,
    ) -> Result<Option<R>> {
        let before = self.snapshot()?;
        let original = before.clone();
        let (outcome, changed) = background::run(work, move |cancel| {
            let mut copy = original.view().to_bitmap()?;
            cancel.check()?;
            graphics::Result::Ok((change(copy.view_mut()), copy))
        })??;
        let mut pixels = self.pixels_mut()?;
        if !pixels.still_is(&before) {
            return Ok(None);
        }
        drop(before);
        pixels.replace(changed)?;
        Ok(Some(outcome))
    }
}

fn get_pixel(this: Held<Image>, x: i32, y: i32) -> Result<(u8, u8, u8, u8)> {
    let color = this.pixels()?.read(|image| image.get(x, y));
    Ok(color.unwrap_or(Color::CLEAR).argb().into())
}

#[inline(always)]
fn set_pixel(this: Held<Image>, x: i32, y: i32, color: Color) -> Result<Value> {
    let mut pixels = this.pixels_mut()?;
    if let Some(pixel) = Rect::clipped([x.into(), y.into(), i64::from(x) + 1, i64::from(y) + 1], pixels.size()) {
        pixels.edit(pixel, |mut image| image.set(x, y, color))?;
    }
    Ok(this.value())
}

fn compare(this: Held<Image>, x: i32, y: i32, Channels { color, has_alpha }: Channels) -> Result<Value> {
    let pixel = this.pixels()?.read(|image| image.get(x, y));
    Ok(match pixel {
        Some(pixel) => (if has_alpha { pixel == color } else { pixel.rgb() == color.rgb() }).into_value_with(&ruby()),
        // DXRuby's answer outside the image, truthy though it is.
        None => 0.into_value_with(&ruby()),
    })
}

/// For a change that may reach any pixel.
fn edit_all(this: Held<Image>, change: impl Fn(&mut ViewMut) + Clone + Send + 'static) -> Result<Value> {
    this.edit(this.size()?.into(), FILLING, move |mut image| change(&mut image))?;
    Ok(this.value())
}

/// The part of the image inside the box around `points`.
#[inline]
fn part_around(image: &Image, points: &[Point]) -> Result<Rect> {
    let least = |axis: usize| points.iter().map(|point| i64::from(point[axis])).min().unwrap_or(0);
    let most = |axis: usize| points.iter().map(|point| i64::from(point[axis])).max().unwrap_or(0);
    Ok(Rect::clipped([least(0), least(1), most(0) + 1, most(1) + 1], image.size()?).unwrap_or_default())
}

#[inline]
fn between(
    this: Held<Image>,
    [from, to]: [Point; 2],
    color: Color,
    work: u64,
    draw: fn(&mut ViewMut, Point, Point, Color),
) -> Result<Value> {
    this.edit(part_around(&this, &[from, to])?, work, move |mut image| draw(&mut image, from, to, color))?;
    Ok(this.value())
}

fn triangle(
    this: Held<Image>,
    corners: [Point; 3],
    color: Color,
    work: u64,
    draw: fn(&mut ViewMut, [Point; 3], Color),
) -> Result<Value> {
    this.edit(part_around(&this, &corners)?, work, move |mut image| draw(&mut image, corners, color))?;
    Ok(this.value())
}

fn circle(
    this: Held<Image>,
    centre: Point,
    radius: f32,
    color: Color,
    work: u64,
    draw: fn(&mut ViewMut, Point, f32, Color) -> graphics::Result<()>,
) -> Result<Value> {
    let reach = (radius.abs() + 2.0) as i32;
    let corners = [-reach, reach].map(|offset| centre.map(|axis| axis.saturating_add(offset)));
    this.edit(part_around(&this, &corners)?, work, move |mut image| draw(&mut image, centre, radius, color))??;
    Ok(this.value())
}

/// Applies the optional x, y, width and height of `source` to this image at `at`.
fn transfer(
    this: Held<Image>,
    at: Point,
    source: Held<Image>,
    [x, y, width, height]: [Option<i32>; 4],
    work_per_pixel: u64,
    apply: fn(&mut ViewMut, View),
) -> Result<Value> {
    if raw::same(this.value(), source.value()) {
        return Err(Error::dxruby("an Image cannot be drawn on itself; draw a dup of it"));
    }
    let part = with_rest([x.unwrap_or(0), y.unwrap_or(0)], [width, height], source.size()?);
    let size = this.size()?;
    let Some(Transfer { from, to }) = Transfer::clipped(part, source.size()?, at.map(i64::from), size) else {
        return Ok(this.value());
    };
    let texels = source.pixels()?.snapshot_for(&*this.pixels()?, from)?;
    this.edit(to, work_per_pixel, move |image| {
        if image.size == size {
            apply(&mut image.part(to), texels.view());
        }
    })?;
    Ok(this.value())
}

pub fn init(class: RClass) -> Result<()> {
    methods!(class,
        "[]"(x, y) => get_pixel,
        "[]="(x, y, color) => set_pixel,
        "compare"(x, y, color) => compare,
        "clear"() => |this| edit_all(this, |image| image.fill(Color::CLEAR)),
        "fill"(color) => |this, color| edit_all(this, move |image| image.fill(color)),
        "set_color_key"(color) => |this, color| edit_all(this, move |image| image.set_color_key(color)),
        "line"(x1, y1, x2, y2, color) => |this, x1, y1, x2, y2, color| {
            between(this, [[x1, y1], [x2, y2]], color, OUTLINING, |image, from, to, color| image.line(from, to, color))
        },
        "box"(x1, y1, x2, y2, color) => |this, x1, y1, x2, y2, color| {
            between(this, [[x1, y1], [x2, y2]], color, OUTLINING, |image, from, to, color| image.outline_box(from, to, color))
        },
        "box_fill"(x1, y1, x2, y2, color) => |this, x1, y1, x2, y2, color| {
            between(this, [[x1, y1], [x2, y2]], color, FILLING, |image, from, to, color| image.fill_box(from, to, color))
        },
        "triangle"(x1, y1, x2, y2, x3, y3, color) => |this, x1, y1, x2, y2, x3, y3, color| {
            let corners = [[x1, y1], [x2, y2], [x3, y3]];
            triangle(this, corners, color, OUTLINING, |image, corners, color| image.outline_triangle(corners, color))
        },
        "triangle_fill"(x1, y1, x2, y2, x3, y3, color) => |this, x1, y1, x2, y2, x3, y3, color| {
            let corners = [[x1, y1], [x2, y2], [x3, y3]];
            triangle(this, corners, color, FILLING, |image, corners, color| image.fill_triangle(corners, color))
        },
        "circle"(x, y, radius, color) => |this, x, y, radius, color| {
            circle(this, [x, y], radius, color, OUTLINING, |image, at, radius, color| image.outline_circle(at, radius, color))
        },
        "circle_fill"(x, y, radius, color) => |this, x, y, radius, color| {
            circle(this, [x, y], radius, color, FILLING, |image, at, radius, color| image.fill_circle(at, radius, color))
        },
        "copy_rect"(x, y, source, [source_x, source_y, width, height]) => |this, x, y, source, left, top, width, height| {
            transfer(this, [x, y], source, [left, top, width, height], FILLING, |image, texels| image.copy_from(texels))
        },
        "draw"(x, y, source, [source_x, source_y, width, height]) => |this, x, y, source, left, top, width, height| {
            transfer(this, [x, y], source, [left, top, width, height], BLENDING, |image, texels| image.blend_from(texels))
        },
    )
}
