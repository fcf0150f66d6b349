//! Writing picture files.

mod bmp;
mod gif;
mod palette;
mod png;

use std::io::Write;

use ddsfile::{D3DFormat, Dds, Header};
pub use gif::{Animation, encode_animation};
use graphics::image::View;
use graphics::{Cancel, Error, Result, Size, Work};
use image::codecs::tga::TgaEncoder;
use image::{ExtendedColorType, ImageEncoder};
use jpeg_rusturbo::{ChromaSubsampling, JpegEncoder, PixelFormat};

use crate::Format;
use crate::channels::{gapless_bytes, needed_channels, packed};
use crate::limits::picture_size;
use crate::stream::Writer;

const DEFAULT_JPEG_QUALITY: u8 = 90;
/// From this quality on, a JPEG keeps colour at full resolution, as it does in vips and ImageMagick.
const FULL_COLOR_QUALITY: u8 = 90;

/// `quality`, from 1 to 100, is for the formats that have one. Without it a WebP is lossless.
pub fn encode(image: View, format: Format, quality: Option<u8>, cancel: &Cancel) -> Result<Vec<u8>> {
    picture_size(image.size.width, image.size.height)?;
    let mut writer = Writer::new(cancel);
    match format {
        Format::Png => png::write(image, &mut writer, cancel),
        Format::Jpeg => write_jpeg(image, quality.unwrap_or(DEFAULT_JPEG_QUALITY), &mut writer),
        Format::Gif => gif::write_still(image, &mut writer, cancel),
        Format::Bmp => bmp::write(image, &mut writer).map_err(Error::codec),
        Format::Tga => write_with(TgaEncoder::new(&mut writer), image),
        Format::Dds => write_dds(image, &mut writer),
        #[cfg(feature = "webp")]
        Format::WebP => write_webp(image, quality, &mut writer),
    }?;
    Ok(writer.file)
}

/// How long `encode` may take.
pub fn encoding_work(size: Size, format: Format) -> Work {
    /// A GIF of many colours first has to learn its palette.
    const LEARNING: Work = Work(50_000_000);
    let pixels = Work::of_pixels(size);
    match format {
        Format::Gif => LEARNING + pixels * 400,
        Format::Bmp | Format::Dds | Format::Jpeg | Format::Tga => pixels * 50,
        Format::Png => pixels * 200,
        #[cfg(feature = "webp")]
        Format::WebP => pixels * 600,
    }
}

fn write_with(encoder: impl ImageEncoder, image: View) -> Result<()> {
    let channels = needed_channels(image);
    let layout = if channels == 4 { ExtendedColorType::Rgba8 } else { ExtendedColorType::Rgb8 };
    let samples = packed(image, channels)?;
    encoder.write_image(&samples, image.size.width.into(), image.size.height.into(), layout).map_err(Error::codec)
}

fn write_jpeg(image: View, quality: u8, writer: &mut Writer) -> Result<()> {
    let mut encoder = JpegEncoder::new_with_quality(writer, quality);
    // At full resolution the library is fast only for RGB.
    let (subsampling, samples, layout) = if quality >= FULL_COLOR_QUALITY {
        (ChromaSubsampling::Yuv444, packed(image, 3)?.into(), PixelFormat::Rgb)
    } else {
        (ChromaSubsampling::Yuv420, gapless_bytes(image)?, PixelFormat::Bgra)
    };
    encoder.set_subsampling(subsampling);
    encoder.encode(&samples, image.size.width.into(), image.size.height.into(), layout).map_err(Error::codec)
}

fn write_dds(image: View, writer: &mut Writer) -> Result<()> {
    let header =
        Header::new_d3d(image.size.height.into(), image.size.width.into(), None, D3DFormat::A8R8G8B8, None, None);
    let dds = Dds { header: header.map_err(Error::codec)?, header10: None, data: Vec::new() };
    dds.write(writer).map_err(Error::codec)?;
    image.rows().try_for_each(|row| writer.write_all(bytemuck::cast_slice(row))).map_err(Error::codec)
}

#[cfg(feature = "webp")]
fn write_webp(image: View, quality: Option<u8>, writer: &mut Writer) -> Result<()> {
    const MAX_SIDE: i64 = 16383;
    Error::unless_within("a side of a WebP", image.size.width.max(image.size.height).into(), 1, MAX_SIDE)?;
    // Our copy of the pixels, the library's, and the whole file in a buffer that grows by doubling.
    Error::unless_room("the encoded picture", 4 * 4 * image.size.area())?;
    let Some(quality) = quality else {
        return write_with(image::codecs::webp::WebPEncoder::new_lossless(writer), image);
    };
    // This is libwebp. The `image` crate's lossy encoder makes files twice as large, and spoils a last odd row.
    let rgba = packed(image, 4)?;
    let encoder = webp::Encoder::from_rgba(&rgba, image.size.width.into(), image.size.height.into());
    let file = encoder.encode_simple(false, quality.into());
    let file = file.map_err(|cause| Error::codec(format_args!("the WebP could not be made: {cause:?}")))?;
    writer.write_all(&file).map_err(Error::codec)
}
