//! Pixel buffers. They are cut from reserved regions while those have room, and else come from the system.

use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use fork::Lock;
use offset_allocator::{Allocation, Allocator};

/// Its pages become resident only as they are used.
const DEFAULT_BYTES: usize = 32 << 20;
/// Regions are cut in cache lines.
const LINE_PIXELS: usize = 16;
const LINE_BYTES: usize = LINE_PIXELS * size_of::<u32>();
/// A region keeps books for one piece in this many bytes.
const BYTES_PER_PIECE: usize = 4096;

/// It is never freed.
struct Region {
    start: NonNull<u32>,
    bytes: usize,
    free: Allocator,
}

// SAFETY: only the address is shared, and each piece has one owner.
unsafe impl Send for Region {}

static REGIONS: Lock<Vec<Region>> = Lock::new(Vec::new());

impl Region {
    fn new(bytes: usize) -> Option<Self> {
        let lines = u32::try_from(bytes / LINE_BYTES).ok()?;
        let memory = bytemuck::try_zeroed_vec::<u32>((lines as usize + 1) * LINE_PIXELS).ok()?.leak();
        let skipped = memory.as_ptr().align_offset(LINE_BYTES);
        let free = Allocator::with_max_allocs(lines, (bytes / BYTES_PER_PIECE) as u32 + 16);
        Some(Self { start: NonNull::from(&mut memory[skipped..]).cast(), bytes, free })
    }
}

/// Grows the regions to `bytes` in all. `None` if the system refuses.
pub fn reserve_permanent(bytes: usize) -> Option<()> {
    let mut regions = REGIONS.lock();
    let missing = bytes.saturating_sub(regions.iter().map(|region| region.bytes).sum());
    if missing >= BYTES_PER_PIECE {
        regions.push(Region::new(missing)?);
    }
    Some(())
}

pub struct Pixels {
    memory: NonNull<[u32]>,
    /// The region and the piece of it; `None` for a `Box`.
    piece: Option<(usize, Allocation)>,
}

// SAFETY: it owns its memory, as a `Box` does.
unsafe impl Send for Pixels {}
// SAFETY: as above.
unsafe impl Sync for Pixels {}

impl Pixels {
    /// They hold whatever their last owner left. `None` if memory has run out.
    pub fn new(count: usize) -> Option<Self> {
        if !crate::limit::allows(count.saturating_mul(size_of::<u32>())) {
            return None;
        }
        Self::from_region(count).or_else(|| {
            let memory = Box::leak(bytemuck::try_zeroed_slice_box(count).ok()?).into();
            Some(Self { memory, piece: None })
        })
    }

    fn from_region(count: usize) -> Option<Self> {
        let (mut regions, lines) = (REGIONS.lock(), u32::try_from(count.div_ceil(LINE_PIXELS).max(1)).ok()?);
        if regions.is_empty() {
            regions.push(Region::new(DEFAULT_BYTES)?);
        }
        regions.iter_mut().enumerate().find_map(|(index, region)| {
            let piece = region.free.allocate(lines)?;
            // SAFETY: the allocator was given the number of lines that the region has.
            let start = unsafe { region.start.add(piece.offset as usize * LINE_PIXELS) };
            Some(Self { memory: NonNull::slice_from_raw_parts(start, count), piece: Some((index, piece)) })
        })
    }

    /// Skips memory that is fresh from the system, so that its pages stay untouched.
    pub fn fill_new(&mut self, value: u32) {
        if value != 0 || self.piece.is_some() {
            self.fill(value);
        }
    }
}

impl Drop for Pixels {
    fn drop(&mut self) {
        match self.piece {
            Some((region, piece)) => REGIONS.lock()[region].free.free(piece),
            // SAFETY: `new` leaked this `Box`.
            None => drop(unsafe { Box::from_raw(self.memory.as_ptr()) }),
        }
    }
}

impl Deref for Pixels {
    type Target = [u32];

    #[inline]
    fn deref(&self) -> &[u32] {
        // SAFETY: the memory began as zeros, and is this buffer's alone until it is dropped.
        unsafe { self.memory.as_ref() }
    }
}

impl DerefMut for Pixels {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u32] {
        // SAFETY: as for `deref`.
        unsafe { self.memory.as_mut() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn live_buffers_never_overlap_whether_the_region_runs_out_of_room_or_of_books() {
        let mut random = fastrand::Rng::with_seed(1);
        for (longest, most) in [(1 << 20, 40), (40, 12_000)] {
            let (mut live, mut from_system) = (Vec::<(Pixels, u32)>::new(), 0);
            for mark in 0..3 * most {
                let mut pixels = Pixels::new(random.usize(..longest)).unwrap();
                pixels.fill_new(mark as u32 % 7);
                from_system += usize::from(pixels.piece.is_none());
                live.push((pixels, mark as u32 % 7));
                if live.len() > most {
                    let (pixels, mark) = live.swap_remove(random.usize(..most));
                    assert!(pixels.iter().all(|&pixel| pixel == mark));
                }
            }
            assert!((1..3 * most).contains(&from_system));
        }
    }
}
