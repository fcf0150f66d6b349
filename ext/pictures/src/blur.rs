//! Gaussian blur, with colours weighted by alpha.
//!
//! The library takes what lies outside the picture as clear, which would fade a photograph's border, so the picture
//! is first given a margin that repeats its edge. The margin grows with the blur, so a wide blur, which leaves no
//! fine detail anyway, is done on a smaller copy.

use bytemuck::cast_slice_mut;
use filtra::Transform;
use filtra::cpu::{BufferPool, PixmapMut};
use filtra::types::{ColorInterpolation, Filter, GaussianBlur, Input, Node, Primitive, Rect};
use graphics::image::{Bitmap, View};
use graphics::{Error, Result, Size};

use crate::buffers::buffer;
use crate::limits::picture_size;
use crate::resize::stretch_softly;

/// The widest blur that is done at full size.
const MAX_DIRECT_DEVIATION: f64 = 16.0;
/// What a wider one comes to on its smaller copy.
const REDUCED_DEVIATION: f64 = 8.0;

/// `deviation` is the standard deviation in pixels, and is not negative.
pub fn blur(image: View, deviation: f64) -> Result<Bitmap> {
    let size = picture_size(image.size.width, image.size.height)?;
    if deviation == 0.0 {
        return image.to_bitmap();
    }
    if deviation <= MAX_DIRECT_DEVIATION {
        return blur_directly(image, [deviation; 2]);
    }
    let reduce = |side: u16| (f64::from(side) * REDUCED_DEVIATION / deviation).ceil().max(1.0) as u16;
    let reduced = Size::new(reduce(size.width), reduce(size.height));
    // Rounding the sides up changes the scale. One pixel is not changed by any blur.
    let deviations = [(reduced.width, size.width), (reduced.height, size.height)]
        .map(|(small, large)| (deviation * f64::from(small) / f64::from(large)).min(MAX_DIRECT_DEVIATION));
    let small = stretch_softly(image, reduced)?;
    stretch_softly(blur_directly(small.view(), deviations)?.view(), size)
}

fn blur_directly(image: View, deviations: [f64; 2]) -> Result<Bitmap> {
    if image.is_opaque() {
        return blur_premultiplied(image, deviations);
    }
    let blurred = blur_premultiplied(image.premultiplied()?.view(), deviations)?;
    blurred.view().unpremultiplied()
}

fn blur_premultiplied(image: View, [across, down]: [f64; 2]) -> Result<Bitmap> {
    let margin = (4.0 * across.max(down)).ceil() as usize + 1;
    let width = usize::from(image.size.width) + 2 * margin;
    let height = usize::from(image.size.height) + 2 * margin;
    let mut blurred = Bitmap::to_be_written(image.size)?;
    let mut pixels = buffer::<u32>(width * height)?;
    for (y, row) in pixels.chunks_mut(width).enumerate() {
        let source = image.row(y.saturating_sub(margin).min(usize::from(image.size.height) - 1));
        row[..margin].fill(source[0]);
        row[margin..width - margin].copy_from_slice(source);
        row[width - margin..].fill(source[source.len() - 1]);
    }

    let gaussian = GaussianBlur { std_dev_x: across as f32, std_dev_y: down as f32, ..GaussianBlur::default() };
    let mut node = Node::new(Primitive::GaussianBlur(gaussian), [Input::SourceGraphic]);
    node.color_interpolation = ColorInterpolation::Srgb;
    let mut filter = Filter::<()>::new(Rect::new(0.0, 0.0, width as f32, height as f32));
    filter.push(node);
    let plan = filtra::Plan::new(&filter, Transform::new(1.0, 1.0, 0.0, 0.0), width as u32, height as u32);
    // One more buffer lies between the two directions.
    Error::unless_room("blurring the picture", (plan.buffer_count() + 1) * 4 * pixels.len())?;
    // It treats the three colours alike, so their order does not matter.
    let pixmap = PixmapMut::from_data(cast_slice_mut(&mut pixels), width as u32, height as u32);
    plan.apply(pixmap, &mut BufferPool::new(0), |_, _, _, _| {});

    let rows = blurred.pixels_mut().chunks_mut(image.size.width.into());
    for (row, with_margin) in rows.zip(pixels.chunks(width).skip(margin)) {
        row.copy_from_slice(&with_margin[margin..width - margin]);
    }
    Ok(blurred)
}
