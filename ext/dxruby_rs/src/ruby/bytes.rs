//! Copying bytes to and from a String. A long copy goes in pieces, between which other threads run.

use magnus::RString;
use magnus::rb_sys::AsRawValue;

use super::files::with_bytes;
use super::{Result, protect, ruby};

const PIECE_BYTES: usize = 16 << 20;

pub fn from_string(string: RString) -> Result<Vec<u8>> {
    // It shares the bytes, and keeps them as they are if another thread changes the original.
    let frozen = protect(|| RString::new_frozen(string))?;
    let length = frozen.len();
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length).map_err(|_| graphics::Error::NoRoom("a copy of the String"))?;
    loop {
        let piece = bytes.len()..length.min(bytes.len() + PIECE_BYTES);
        with_bytes(frozen, |all| bytes.extend_from_slice(&all[piece]));
        if bytes.len() == length {
            return Ok(bytes);
        }
        let_others_run()?;
    }
}

/// A binary String.
pub fn to_string(bytes: &[u8]) -> Result<RString> {
    graphics::Error::unless_room("the String", bytes.len())?;
    let string = protect(|| ruby().str_buf_new(bytes.len()))?;
    for (index, piece) in bytes.chunks(PIECE_BYTES).enumerate() {
        if index > 0 {
            let_others_run()?;
        }
        // SAFETY: the String is live, the piece is that long, and an exception is caught.
        protect(|| unsafe { rb_sys::rb_str_cat(string.as_raw(), piece.as_ptr().cast(), piece.len() as _) })?;
    }
    Ok(string)
}

/// Merely handling interrupts would keep a `Timeout` waiting for its turn, a tenth of a second at a time.
fn let_others_run() -> Result<()> {
    // SAFETY: it may raise an interrupt, which is caught.
    protect(|| unsafe { rb_sys::rb_thread_schedule() })
}
