//! Image files. Stored values are used as they are, without colour management.

use std::io::Cursor;

use image::codecs::{bmp::BmpEncoder, jpeg::JpegEncoder, png::PngEncoder};
use image::{ColorType, DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageFormat, ImageReader};

use super::{Bitmap, View, dds, pfm};
use crate::{Color, Error, Result, Size};

const JPEG_QUALITY: u8 = 90;
const MAX_DECODED_BYTES: i64 = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Bmp,
    Jpeg,
    Png,
    Dds,
}

pub fn decode(file: &[u8]) -> Result<Bitmap> {
    match image::guess_format(file) {
        Ok(ImageFormat::Dds) => dds::decode(file),
        Ok(format) => decode_as(format, file),
        Err(_) if pfm::recognises(file) => pfm::decode(file),
        // TGA has no signature, so it is what an unknown file is tried as.
        Err(_) => decode_as(ImageFormat::Tga, file)
            .map_err(|_| Error::codec("it is not a PNG, JPEG, BMP, GIF, TGA, DDS, ICO, PNM, HDR or PFM picture")),
    }
}

fn decode_as(format: ImageFormat, file: &[u8]) -> Result<Bitmap> {
    let decoder = ImageReader::with_format(Cursor::new(file), format).into_decoder().map_err(Error::codec)?;
    let (width, height) = decoder.dimensions();
    let size = Size::checked(width, height)?;
    let bytes =
        Error::unless_within("the number of decoded bytes", decoder.total_bytes() as i64, 0, MAX_DECODED_BYTES)?;
    let converted = if matches!(decoder.color_type(), ColorType::Rgb8 | ColorType::Rgba8) {
        0
    } else {
        size.area() * size_of::<Color>()
    };
    Error::unless_room("the decoded picture", bytes as usize + converted)?;
    match DynamicImage::from_decoder(decoder).map_err(Error::codec)? {
        DynamicImage::ImageRgb8(rgb) => {
            Bitmap::from_pixels(size, rgb.as_chunks().0.iter().map(|&[r, g, b]| Color::from_argb([255, r, g, b]).0))
        }
        other => from_rgba(size, &other.into_rgba8()),
    }
}

pub(super) fn from_rgba(size: Size, rgba: &[u8]) -> Result<Bitmap> {
    Bitmap::from_pixels(size, rgba.as_chunks().0.iter().map(|&bytes| u32::from_be_bytes(bytes).rotate_right(8)))
}

pub fn encode(image: View, format: Format) -> Result<Vec<u8>> {
    Size::checked(image.size.width, image.size.height)?;
    // The channels, and a file that may be as large and grows by doubling.
    Error::unless_room("the encoded picture", 3 * image.size.area() * size_of::<Color>())?;
    let mut file = Vec::new();
    match format {
        Format::Png => write(PngEncoder::new(&mut file), image, true),
        // Many programs cannot read a BMP with alpha, so it has it only where it is needed.
        Format::Bmp => write(BmpEncoder::new(&mut file), image, !image.is_opaque()),
        Format::Jpeg => write(JpegEncoder::new_with_quality(&mut file, JPEG_QUALITY), image, false),
        Format::Dds => dds::encode(image, &mut file),
    }?;
    Ok(file)
}

fn write(encoder: impl ImageEncoder, image: View, with_alpha: bool) -> Result<()> {
    let (bytes, layout) = if with_alpha {
        (channels::<4>(image), ExtendedColorType::Rgba8)
    } else {
        (channels::<3>(image), ExtendedColorType::Rgb8)
    };
    encoder.write_image(&bytes, image.size.width.into(), image.size.height.into(), layout).map_err(Error::codec)
}

/// The first `N` of red, green, blue and alpha for each pixel.
fn channels<const N: usize>(image: View) -> Vec<u8> {
    let mut pixels = Vec::<[u8; N]>::with_capacity(image.size.area());
    for row in image.rows() {
        pixels.extend(row.iter().map(|pixel| std::array::from_fn(|i| pixel.rotate_left(8).to_be_bytes()[i])));
    }
    pixels.into_flattened()
}
