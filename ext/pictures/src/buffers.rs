//! Large buffers.

use bytemuck::Zeroable;
use graphics::{Error, Result};

/// Zeros, or an error where `vec!` would end the process.
pub fn buffer<T: Zeroable>(length: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(length).map_err(|()| Error::NoRoom("a copy of the picture"))
}

/// Has `write` fill `buffer` while another thread asks the system for its pages. Touching them one by one would take
/// a third of the time of loading a photograph, and Ruby turns huge pages off.
#[cfg(target_os = "linux")]
pub fn with_pages_fetched<R>(buffer: &mut [u8], write: impl FnOnce(&mut [u8]) -> R) -> R {
    const PIECE_BYTES: usize = 1 << 20;
    if buffer.len() < 8 * PIECE_BYTES {
        return write(buffer);
    }
    let start = buffer.as_mut_ptr().expose_provenance();
    let pieces = start.div_ceil(PIECE_BYTES)..(start + buffer.len()) / PIECE_BYTES;
    let done = graphics::Cancel::default();
    let fetch = || {
        for piece in pieces.take_while(|_| !done.is_requested()) {
            let address = std::ptr::with_exposed_provenance_mut(piece * PIECE_BYTES);
            // SAFETY: the piece lies inside the buffer, and this advice changes none of its contents.
            unsafe { libc::madvise(address, PIECE_BYTES, libc::MADV_POPULATE_WRITE) };
        }
    };
    std::thread::scope(|scope| {
        // Without the thread, or on an older kernel, it is only slower.
        drop(std::thread::Builder::new().spawn_scoped(scope, fetch));
        let written = write(buffer);
        done.request();
        written
    })
}

#[cfg(not(target_os = "linux"))]
pub fn with_pages_fetched<R>(buffer: &mut [u8], write: impl FnOnce(&mut [u8]) -> R) -> R {
    write(buffer)
}
