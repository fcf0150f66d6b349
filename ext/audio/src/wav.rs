//! The sizes in WAV files, which the programs that write them often get wrong.

use crate::{Error, Result};

/// What a program writes when it cannot go back to fill the size in.
const UNKNOWN_SIZE: usize = 0x7fff_0000;
/// Some count the header as part of the data.
const HEADER_SLACK: usize = 64;

/// Ends the file with its samples, and makes both sizes true. Anything but a WAV is left alone.
pub fn mend_sizes(file: &mut Vec<u8>) -> Result<()> {
    if !matches!(file.get(..12), Some([b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'A', b'V', b'E'])) {
        return Ok(());
    }
    let mut at = 12;
    loop {
        let Some(&[a, b, c, d, size @ ..]) = file.get(at..).and_then(<[u8]>::first_chunk::<8>) else {
            return Err(Error::Truncated);
        };
        let (start, size) = (at + 8, u32::from_le_bytes(size) as usize);
        if [a, b, c, d] != *b"data" {
            at = start.saturating_add(size.next_multiple_of(2));
            continue;
        }
        let present = file.len() - start;
        if (present + HEADER_SLACK..UNKNOWN_SIZE).contains(&size) {
            return Err(Error::Truncated);
        }
        file.truncate(start + size.min(present));
        for field in [4, start - 4] {
            let size = (file.len() - field - 4) as u32;
            file[field..][..4].copy_from_slice(&size.to_le_bytes());
        }
        return Ok(());
    }
}
