//! An animated GIF, of which each frame holds only what has changed.

use super::Bitmap;
use crate::{Error, Result, Size};

/// Of the colour quantiser: 1 is best and 30 fastest.
const SPEED: i32 = 15;

pub struct Animation {
    encoder: gif::Encoder<Vec<u8>>,
    size: Size,
    last: Option<Bitmap>,
}

impl Animation {
    pub fn new(size: Size) -> Result<Self> {
        let mut encoder = gif::Encoder::new(Vec::new(), size.width, size.height, &[]).map_err(Error::codec)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(Error::codec)?;
        Ok(Self { encoder, size, last: None })
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// `picture` has the animation's size, and its alpha is ignored.
    pub fn add(&mut self, picture: Bitmap, centiseconds: u16) -> Result<()> {
        let unchanged = |index, pixel| self.last.as_ref().is_some_and(|last| last.pixels()[index] == pixel);
        let channels = |(index, &pixel): (usize, &u32)| {
            if unchanged(index, pixel) { [0; 4] } else { (pixel << 8 | 255).to_be_bytes() }
        };
        let mut rgba: Vec<u8> = picture.pixels().iter().enumerate().flat_map(channels).collect();
        let frame = gif::Frame::from_rgba_speed(self.size.width, self.size.height, &mut rgba, SPEED);
        self.last = Some(picture);
        self.encoder
            .write_frame(&gif::Frame { delay: centiseconds, dispose: gif::DisposalMethod::Keep, ..frame })
            .map_err(Error::codec)
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        self.encoder.into_inner().map_err(Error::codec)
    }
}
