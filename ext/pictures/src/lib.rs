//! Picture files in and out, resizing and blurring. Knows nothing of Ruby.
//!
//! Files may come from strangers, so each size is checked against `limits` before its memory is taken.
//! Stored values are used as they are, without colour management.

mod blur;
mod buffers;
mod channels;
mod decode;
mod encode;
mod format;
mod limits;
mod parallel;
mod resize;
mod stream;
#[cfg(feature = "svg")]
mod svg;

pub use blur::blur;
pub use channels::{from_rgba, to_rgba};
pub use decode::{Frame, Kind, decode, decode_frames, decoding_work};
pub use encode::{Animation, encode, encode_animation, encoding_work};
pub use format::Format;
pub use limits::picture_size;
pub use resize::{Fit, resize};
#[cfg(feature = "svg")]
pub use svg::{SvgSize, draw_svg};
