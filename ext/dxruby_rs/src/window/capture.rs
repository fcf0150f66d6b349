//! The last frame that was shown: as an Image, a checksum, or part of a GIF.

use graphics::image::Bitmap;
use magnus::{Object, RModule, RString};
use pictures::Animation;

use crate::image::Image;
use crate::render_target::{RenderTarget, screen};
use crate::ruby::{GvlCell, Result, functions, make};

static ANIMATION: GvlCell<Option<Animation>> = GvlCell::new(None);

fn last_frame() -> Result<Bitmap> {
    screen::shot(RenderTarget::screen().size()?)
}

/// Recordings store this, so it must not change: the CRC-32 of the rows as blue, green, red and 255.
fn checksum() -> Result<u32> {
    Ok(crc32fast::hash(bytemuck::cast_slice(last_frame()?.pixels())))
}

/// Frames of another size are stretched to the first one's.
fn add_to_gif(centiseconds: i32) -> Result<()> {
    let size = ANIMATION.borrow().as_ref().map(Animation::size);
    let picture = size.map_or_else(last_frame, screen::shot)?;
    let mut animation = ANIMATION.take().map_or_else(|| Animation::opaque(picture.size()), Ok)?;
    animation.add(picture.view(), centiseconds as u16)?;
    ANIMATION.replace(Some(animation));
    Ok(())
}

fn take_gif() -> Result<Option<RString>> {
    let file = ANIMATION.take().map(Animation::finish).transpose()?;
    file.map(|file| make::binary_string(&file)).transpose()
}

pub fn init(frame: RModule) -> Result<()> {
    functions!(frame.singleton_class()?,
        "picture"() => || Image::wrap(last_frame()?),
        "checksum"() => checksum,
        "add_to_gif"(centiseconds) => add_to_gif,
        "take_gif"() => take_gif,
    )
}
