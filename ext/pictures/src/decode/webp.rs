//! What must be checked before a WebP goes to its library.

use graphics::Result;

use super::{Kind, damaged, word};

const CHUNK_HEADER_BYTES: usize = 8;
const FILE_HEADER_BYTES: usize = 12;
const FRAME_HEADER_BYTES: usize = 16;

/// The library takes the memory for lossy pixels by their own header, before it compares that with the file's.
pub fn check_frame_sizes(file: &[u8]) -> Result<()> {
    let mut canvas_area = None;
    let mut at = FILE_HEADER_BYTES;
    while let Some(length) = word(file, at.saturating_add(4)) {
        let name = &file[at..at + 4];
        let body = at + CHUNK_HEADER_BYTES;
        let side = |offset, bits: u32| word(file, body + offset).map_or(0, |word| u64::from(word) % (1 << bits));
        match name {
            b"VP8X" if canvas_area.is_none() => canvas_area = Some((side(4, 24) + 1) * (side(7, 24) + 1)),
            b"VP8 " if canvas_area.is_some_and(|area| side(6, 14) * side(8, 14) > area) => {
                return Err(damaged(Kind::WebP, "a part of it claims to be larger than the whole"));
            }
            _ => {}
        }
        // A frame of an animation holds chunks of its own, which the walk goes on into.
        let skipped = if name == b"ANMF" { FRAME_HEADER_BYTES } else { length as usize };
        at = body.saturating_add(skipped).saturating_add(skipped % 2);
    }
    Ok(())
}
