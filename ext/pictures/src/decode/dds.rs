//! DirectDraw Surface files: the first surface, at its full size.

use ddsfile::{Dds, DxgiFormat, PixelFormatFlags};
use graphics::image::Bitmap;
use graphics::{Cancel, Error, Result, Size};
use image_dds::error::SurfaceError;
use image_dds::{Surface, dds_image_format};

use super::masks::{Masks, Rows};
use super::{Kind, cut_short, damaged, word};
use crate::channels::from_rgba;
use crate::limits::picture_size;

const HEADER_BYTES: usize = 128;
/// What Direct3D 10 added to the header.
const EXTENSION_BYTES: usize = 20;
const HEIGHT_AT: usize = 12;
const WIDTH_AT: usize = 16;
const BITS_PER_PIXEL_AT: usize = 88;
const MASKS_AT: usize = 92;

pub fn claimed_sides(file: &[u8]) -> Option<(u32, u32)> {
    Some((word(file, WIDTH_AT)?, word(file, HEIGHT_AT)?))
}

pub fn decode(file: &[u8], cancel: &Cancel) -> Result<Bitmap> {
    // Only the headers are passed, since the library copies whatever follows them.
    let headers = &file[..file.len().min(HEADER_BYTES + EXTENSION_BYTES)];
    let dds = Dds::read(headers).map_err(|cause| match cause {
        ddsfile::Error::Io(_) => cut_short(Kind::Dds),
        _ => damaged(Kind::Dds, cause),
    })?;
    let size = picture_size(dds.get_width(), dds.get_height())?;
    let pixels = &file[headers.len() - dds.data.len()..];
    match masks_of(&dds, headers) {
        Some(masks) => {
            let stride = usize::from(size.width) * masks.bytes_per_pixel;
            masks.decode(Kind::Dds, size, Rows { bytes: pixels, stride, bottom_up: false }, cancel)
        }
        None => decode_named_format(&dds, size, pixels),
    }
}

/// `image_dds` knows few of the layouts that masks describe.
fn masks_of(dds: &Dds, header: &[u8]) -> Option<Masks> {
    if let Some(extension) = &dds.header10 {
        return masks_of_named_format(extension.dxgi_format);
    }
    let flags = dds.header.spf.flags;
    let bits = word(header, BITS_PER_PIXEL_AT)?;
    if flags.contains(PixelFormatFlags::FOURCC) || !matches!(bits, 8 | 16 | 24 | 32) {
        return None;
    }
    // `ddsfile` does not keep the mask of grey pixels.
    let mask = |index: usize| word(header, MASKS_AT + 4 * index);
    let alpha = dds.header.spf.a_bit_mask.unwrap_or(0);
    let channels = match flags {
        _ if flags.contains(PixelFormatFlags::LUMINANCE) => [mask(0)?, mask(0)?, mask(0)?, alpha],
        _ if flags.contains(PixelFormatFlags::RGB) => [mask(0)?, mask(1)?, mask(2)?, alpha],
        _ if flags.contains(PixelFormatFlags::ALPHA) => [0, 0, 0, alpha],
        _ => return None,
    };
    Some(Masks { bytes_per_pixel: bits as usize / 8, channels })
}

fn masks_of_named_format(format: DxgiFormat) -> Option<Masks> {
    let (bytes_per_pixel, channels) = match format {
        DxgiFormat::A8_UNorm => (1, [0, 0, 0, 0xff]),
        DxgiFormat::B5G6R5_UNorm => (2, [0xf800, 0x7e0, 0x1f, 0]),
        DxgiFormat::B8G8R8X8_UNorm | DxgiFormat::B8G8R8X8_UNorm_sRGB => (4, Masks::RGB.channels),
        DxgiFormat::R10G10B10A2_UNorm => (4, [0x3ff, 0xf_fc00, 0x3ff0_0000, 0xc000_0000]),
        _ => return None,
    };
    Some(Masks { bytes_per_pixel, channels })
}

fn decode_named_format(dds: &Dds, size: Size, pixels: &[u8]) -> Result<Bitmap> {
    let image_format = dds_image_format(dds).map_err(|_| Error::codec("this DDS pixel format cannot be read"))?;
    let surface = Surface {
        width: size.width.into(),
        height: size.height.into(),
        depth: 1,
        layers: 1,
        mipmaps: 1,
        image_format,
        data: pixels,
    };
    // The library makes two copies.
    Error::unless_room("the decoded picture", 2 * 4 * size.area())?;
    let rgba = surface.decode_rgba8().map_err(|cause| match cause {
        SurfaceError::NotEnoughData { .. } | SurfaceError::MipmapDataOutOfBounds { .. } => cut_short(Kind::Dds),
        _ => damaged(Kind::Dds, cause),
    })?;
    from_rgba(size, &rgba.data)
}
