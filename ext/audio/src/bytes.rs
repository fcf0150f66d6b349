//! Small helpers for reading files from memory.

use crate::Result;

/// Where `marker` first stands, from `start` on.
pub(crate) fn find(bytes: &[u8], start: usize, marker: &[u8]) -> Option<usize> {
    memchr::memmem::find(bytes.get(start..)?, marker).map(|offset| start + offset)
}

pub(crate) fn array_at<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..)?.first_chunk().copied()
}

pub(crate) fn stands_at(bytes: &[u8], at: usize, marker: &[u8]) -> bool {
    bytes.get(at..).is_some_and(|rest| rest.starts_with(marker))
}

/// Fails where `push` would abort the process.
pub(crate) fn try_push<T>(list: &mut Vec<T>, item: T) -> Result<()> {
    list.try_reserve(1)?;
    list.push(item);
    Ok(())
}

/// Fails where `to_vec` would abort the process.
pub fn try_copy<T: Copy>(items: &[T]) -> Result<Vec<T>> {
    let mut copy = Vec::new();
    copy.try_reserve_exact(items.len())?;
    copy.extend_from_slice(items);
    Ok(copy)
}
