//! Turning a photograph upright by its EXIF tag.

use graphics::image::{Bitmap, View};
use graphics::{Result, Size};
use image::metadata::Orientation;

pub fn upright(mut picture: Bitmap, exif: Option<&[u8]>) -> Result<Bitmap> {
    // Some programs keep JPEG's prefix in other formats.
    let exif = exif.map(|exif| exif.strip_prefix(b"Exif\0\0").unwrap_or(exif));
    let tag = exif.and_then(Orientation::from_exif_chunk).map_or(1, Orientation::to_exif);
    // Tags 5 to 8 are tags 1 to 4 with rows and columns exchanged first.
    if tag >= 5 {
        picture = transposed(picture.view())?;
    }
    let width = picture.size().width.into();
    let pixels = picture.pixels_mut();
    if matches!(tag, 3 | 4 | 7 | 8) {
        pixels.reverse();
    }
    if matches!(tag, 2 | 4 | 6 | 8) {
        pixels.chunks_mut(width).for_each(<[u32]>::reverse);
    }
    Ok(picture)
}

fn transposed(picture: View) -> Result<Bitmap> {
    /// This many rows are read side by side, so that each write fills whole cache lines.
    const BAND: usize = 32;
    let mut turned = Bitmap::to_be_written(Size::new(picture.size.height, picture.size.width))?;
    let rows: Vec<&[u32]> = picture.rows().collect();
    for (index, band) in rows.chunks(BAND).enumerate() {
        for (x, turned_row) in turned.pixels_mut().chunks_mut(rows.len()).enumerate() {
            for (pixel, row) in turned_row[index * BAND..].iter_mut().zip(band) {
                *pixel = row[x];
            }
        }
    }
    Ok(turned)
}
