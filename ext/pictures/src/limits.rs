//! How much a picture may ask for. `docs/limits.md` states these.

use graphics::{Error, Result, Size};

/// Of one picture, or of all the frames of an animation: 1 GiB of pixels.
pub const MAX_PIXELS: i64 = 1 << 28;
pub const MAX_FRAMES: i64 = 1024;
/// What a decoder may hold beside the picture.
pub const MAX_BUFFER_BYTES: i64 = 1 << 30;

pub fn picture_size(width: impl Into<i64>, height: impl Into<i64>) -> Result<Size> {
    let size = Size::checked(width, height)?;
    Error::unless_within("the number of pixels", size.area() as i64, 1, MAX_PIXELS)?;
    Ok(size)
}
