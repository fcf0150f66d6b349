//! DirectDraw Surface files, of which the `image` crate reads only the compressed kinds.

use ddsfile::{D3DFormat, Dds, NewD3dParams};
use image_dds::SurfaceRgba8;

use super::codec::from_rgba;
use super::{Bitmap, View};
use crate::{Color, Error, Result, Size};

pub fn decode(file: &[u8]) -> Result<Bitmap> {
    let mut dds = Dds::read(file).map_err(Error::codec)?;
    let size = Size::checked(dds.get_width(), dds.get_height())?;
    // `image_dds` knows this common layout only as the one with alpha.
    let unused_alpha = dds.get_d3d_format() == Some(D3DFormat::X8R8G8B8);
    if unused_alpha {
        dds.header.spf = D3DFormat::A8R8G8B8.into();
    }
    (dds.header.depth, dds.header.mip_map_count) = (None, None);
    let surface = SurfaceRgba8::decode_layers_mipmaps_dds(&dds, 0..1, 0..1).map_err(Error::codec)?;
    let mut bitmap = from_rgba(size, &surface.data)?;
    if unused_alpha {
        bitmap.pixels_mut().iter_mut().for_each(|pixel| *pixel |= Color::BLACK.0);
    }
    Ok(bitmap)
}

pub fn encode(image: View, file: &mut Vec<u8>) -> Result<()> {
    let mut dds = Dds::new_d3d(NewD3dParams {
        width: image.size.width.into(),
        height: image.size.height.into(),
        depth: None,
        format: D3DFormat::A8R8G8B8,
        mipmap_levels: None,
        caps2: None,
    })
    .map_err(Error::codec)?;
    dds.data = image.rows().flatten().flat_map(|pixel| pixel.to_le_bytes()).collect();
    dds.write(file).map_err(Error::codec)
}
