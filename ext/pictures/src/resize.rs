//! Resizing with a Lanczos filter, which weighs every source pixel and so leaves no moiré.
//!
//! Colours are weighted by alpha, or those of clear pixels would make a fringe. That is done in 16 bits:
//! 8 would lose the colour of faint pixels, and leave no room for the filter's overshoot at an edge.

use bytemuck::cast_slice_mut;
use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::{U8x4, U16x4};
use fast_image_resize::{CropBox, FilterType, PixelTrait, ResizeAlg, ResizeOptions, Resizer};
use graphics::image::{Bitmap, View};
use graphics::{Error, Result, Size};

use crate::buffers::buffer;
use crate::channels::gapless_bytes;
use crate::limits::picture_size;
use crate::parallel::in_parallel;

/// What to do when the shapes of the picture and of the wanted size differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// Stretch it.
    Fill,
    /// Keep its shape, and cut off what overhangs, equally on both sides.
    Cover,
    /// Keep its shape, and make the result smaller than wanted in one direction.
    Contain,
}

pub fn resize(image: View, wanted: Size, fit: Fit) -> Result<Bitmap> {
    let own = picture_size(image.size.width, image.size.height)?;
    let size = if fit == Fit::Contain { contained(own, wanted) } else { wanted };
    let size = picture_size(size.width, size.height)?;
    let area = if fit == Fit::Cover {
        CropBox::fit_src_into_dst_size(own.width.into(), own.height.into(), size.width.into(), size.height.into(), None)
    } else {
        whole(own)
    };
    resample(image, Plan { from: own, area, to: size, filter: FilterType::Lanczos3 })
}

/// Quicker and softer, for a picture that has no fine detail.
pub(crate) fn stretch_softly(image: View, size: Size) -> Result<Bitmap> {
    resample(image, Plan { from: image.size, area: whole(image.size), to: size, filter: FilterType::Bilinear })
}

fn whole(size: Size) -> CropBox {
    CropBox { left: 0.0, top: 0.0, width: size.width.into(), height: size.height.into() }
}

/// The largest size of the shape of `size` that fits in `bounds`.
fn contained(size: Size, bounds: Size) -> Size {
    let scale = (bounds.as_vec2().as_dvec2() / size.as_vec2().as_dvec2()).min_element();
    let scaled = |side: u16| (f64::from(side) * scale).round().max(1.0) as u16;
    Size::new(scaled(size.width), scaled(size.height))
}

/// `area` of a picture of size `from` becomes one of size `to`.
#[derive(Clone, Copy)]
struct Plan {
    from: Size,
    area: CropBox,
    to: Size,
    filter: FilterType,
}

fn resample(image: View, plan: Plan) -> Result<Bitmap> {
    let size = plan.to;
    if size == image.size {
        return image.to_bitmap();
    }
    let mut resized = Bitmap::to_be_written(size)?;
    if image.is_opaque() {
        let target = cast_slice_mut(resized.pixels_mut());
        convolve::<U8x4>(&gapless_bytes(image)?, target, plan)?;
        return Ok(resized);
    }
    let mut source = buffer::<[u16; 4]>(image.size.area())?;
    for (weighted_row, row) in source.chunks_mut(image.size.width.into()).zip(image.rows()) {
        for (weighted, &pixel) in weighted_row.iter_mut().zip(row) {
            *weighted = weigh(pixel);
        }
    }
    let mut target = buffer::<[u16; 4]>(size.area())?;
    convolve::<U16x4>(bytemuck::cast_slice(&source), cast_slice_mut(&mut target), plan)?;
    for (pixel, &weighted) in resized.pixels_mut().iter_mut().zip(&target) {
        *pixel = unweigh(weighted);
    }
    Ok(resized)
}

/// A large picture is done in bands, side by side. Their number is fixed, so that every machine rounds alike.
fn convolve<P: PixelTrait>(source: &[u8], target: &mut [u8], plan: Plan) -> Result<()> {
    const BANDS: usize = 4;
    const LARGE_PIXELS: usize = 2 << 20;
    let Plan { from, area, to, .. } = plan;
    // Between its two passes the library holds a picture with one old side and one new: for 8 bits the old width.
    let between = if P::size() == 4 { Size::new(from.width, to.height) } else { Size::new(to.width, from.height) };
    picture_size(between.width, between.height)?;
    // The bands overlap a little.
    Error::unless_room("resizing the picture", 2 * between.area() * P::size())?;
    if from.area().max(to.area()) < LARGE_PIXELS || to.height < 64 {
        return convolve_band::<P>(source, target, plan);
    }

    let band_rows = usize::from(to.height).div_ceil(BANDS);
    let row_bytes = usize::from(to.width) * P::size();
    let source_y = |row: usize| (area.top + area.height * row as f64 / f64::from(to.height)).min(from.height.into());
    let bands = target.chunks_mut(band_rows * row_bytes).enumerate();
    in_parallel(bands, |(index, band)| {
        let rows = band.len() / row_bytes;
        let top = source_y(index * band_rows);
        let area = CropBox { top, height: source_y(index * band_rows + rows) - top, ..area };
        convolve_band::<P>(source, band, Plan { area, to: Size::new(to.width, rows as u16), ..plan })
    })
}

fn convolve_band<P: PixelTrait>(source: &[u8], target: &mut [u8], plan: Plan) -> Result<()> {
    let Plan { from, area, to, filter } = plan;
    let source =
        TypedImageRef::<P>::from_buffer(from.width.into(), from.height.into(), source).map_err(Error::codec)?;
    let mut target = TypedImage::<P>::from_buffer(to.width.into(), to.height.into(), target).map_err(Error::codec)?;
    let options = ResizeOptions::new()
        .resize_alg(ResizeAlg::Convolution(filter))
        .crop(area.left, area.top, area.width, area.height)
        .use_alpha(false);
    Resizer::new().resize_typed(&source, &mut target, &options).map_err(Error::codec)
}

/// Each channel times alpha, halved to leave room above; alpha itself counts as a channel of 255.
#[inline]
fn weigh(pixel: u32) -> [u16; 4] {
    let [blue, green, red, alpha] = pixel.to_le_bytes().map(u16::from);
    [blue, green, red, 255].map(|channel| (channel * alpha) / 2)
}

#[inline]
fn unweigh(weighted: [u16; 4]) -> u32 {
    let [blue, green, red, weight] = weighted.map(f32::from);
    let alpha = (weight * (2.0 / 255.0) + 0.5) as u8;
    if alpha == 0 {
        return 0;
    }
    let scale = 255.0 / weight;
    let [blue, green, red] = [blue, green, red].map(|channel| (channel * scale + 0.5) as u8);
    u32::from_le_bytes([blue, green, red, alpha])
}
