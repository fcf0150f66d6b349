//! GIF files, still and animated. A pixel is clear if its alpha is below half, and else opaque.

use std::borrow::Cow;

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use graphics::image::{Bitmap, View};
use graphics::{Cancel, Color, Error, Rect, Result, Size};

use super::palette::{self, CLEAR};
use crate::buffers::buffer;
use crate::limits::picture_size;
use crate::stream::Writer;

/// Browsers show a shorter frame for a tenth of a second.
const MIN_CENTISECONDS: f64 = 2.0;

/// A GIF that loops for ever, made a frame at a time.
pub struct Animation<'a> {
    encoder: Encoder<Writer<'a>>,
    size: Size,
    /// Opaque frames hold only what has changed. That cannot make a pixel clear again, so others are whole.
    is_opaque: bool,
    last: Option<Bitmap>,
    cancel: &'a Cancel,
}

impl<'a> Animation<'a> {
    /// For frames that have no clear pixels.
    pub fn opaque(size: Size) -> Result<Self> {
        Self::new(size, true, Cancel::never())
    }

    fn new(size: Size, is_opaque: bool, cancel: &'a Cancel) -> Result<Self> {
        picture_size(size.width, size.height)?;
        let mut encoder = Encoder::new(Writer::new(cancel), size.width, size.height, &[]).map_err(Error::codec)?;
        encoder.set_repeat(Repeat::Infinite).map_err(Error::codec)?;
        Ok(Self { encoder, size, is_opaque, last: None, cancel })
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// `picture` has the animation's size.
    pub fn add(&mut self, picture: View, centiseconds: u16) -> Result<()> {
        let mut frame = frame(picture, self.last.as_ref().map(Bitmap::view), self.cancel)?;
        frame.delay = centiseconds;
        frame.dispose = if self.is_opaque { DisposalMethod::Keep } else { DisposalMethod::Background };
        self.encoder.write_frame(&frame).map_err(Error::codec)?;
        if self.is_opaque {
            self.last = Some(picture.to_bitmap()?);
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        Ok(self.encoder.into_inner().map_err(Error::codec)?.file)
    }
}

/// Each picture comes with its seconds. There is at least one, and all have one size.
pub fn encode_animation<'a>(frames: impl Iterator<Item = (View<'a>, f64)> + Clone, cancel: &Cancel) -> Result<Vec<u8>> {
    let is_opaque = frames.clone().all(|(picture, _)| picture.rows().flatten().all(|&pixel| is_visible(pixel)));
    let (first, _) = frames.clone().next().expect("there is a frame");
    let mut animation = Animation::new(first.size, is_opaque, cancel)?;
    // What rounding takes from one frame goes to the next, so that 30 frames a second add up to a second.
    let mut owed = 0.0;
    for (picture, seconds) in frames {
        let wanted = (seconds * 100.0).clamp(MIN_CENTISECONDS, u16::MAX.into()) + owed;
        let centiseconds = wanted.round().max(MIN_CENTISECONDS);
        owed = wanted - centiseconds;
        cancel.check()?;
        animation.add(picture, centiseconds as u16)?;
    }
    animation.finish()
}

pub fn write_still(picture: View, writer: &mut Writer, cancel: &Cancel) -> Result<()> {
    let mut encoder = Encoder::new(writer, picture.size.width, picture.size.height, &[]).map_err(Error::codec)?;
    encoder.write_frame(&frame(picture, None, cancel)?).map_err(Error::codec)?;
    encoder.into_inner().map(drop).map_err(Error::codec)
}

fn is_visible(pixel: u32) -> bool {
    Color(pixel).alpha() >= 128
}

/// The frame that turns `last` into `picture`.
fn frame(picture: View, last: Option<View>, cancel: &Cancel) -> Result<Frame<'static>> {
    let area = last.map_or(picture.size.into(), |last| changed_area(picture, last));
    let mut pixels = buffer::<u32>(area.size.area())?;
    for (y, row) in pixels.chunks_mut(area.size.width.into()).enumerate() {
        let last_row = last.map(|last| last.part(area).row(y));
        for (x, (stored, &pixel)) in row.iter_mut().zip(picture.part(area).row(y)).enumerate() {
            let is_unchanged = last_row.is_some_and(|last_row| last_row[x] == pixel);
            *stored = if is_unchanged || !is_visible(pixel) { CLEAR } else { Color(pixel).with_alpha(255).0 };
        }
    }
    let indexed = palette::index_closely(&pixels, cancel)?;
    // The library compresses a frame in a buffer of its own, for which this makes room.
    drop(pixels);
    Ok(Frame {
        left: area.x,
        top: area.y,
        width: area.size.width,
        height: area.size.height,
        palette: Some(indexed.rgb_palette()),
        transparent: indexed.colors.iter().position(|&color| color == CLEAR).map(|index| index as u8),
        buffer: Cow::Owned(indexed.indices),
        ..Frame::default()
    })
}

/// A frame cannot be empty, so it is one pixel if nothing has changed.
fn changed_area(picture: View, last: View) -> Rect {
    let mut bounds: Option<[usize; 4]> = None;
    for (y, (row, last_row)) in picture.rows().zip(last.rows()).enumerate() {
        let differences = || row.iter().zip(last_row).map(|(new, old)| new != old);
        let Some(first) = differences().position(|differs| differs) else { continue };
        let end = differences().rposition(|differs| differs).unwrap_or(first) + 1;
        let [left, top, right, _] = bounds.unwrap_or([first, y, end, y]);
        bounds = Some([left.min(first), top, right.max(end), y + 1]);
    }
    let [left, top, right, bottom] = bounds.unwrap_or([0, 0, 1, 1]).map(|edge| edge as u16);
    Rect::new(left, top, right - left, bottom - top)
}
