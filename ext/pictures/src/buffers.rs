//! Large buffers that are about to be written from end to end. Lack of memory is an error, and never ends the process.

use bytemuck::Zeroable;
use graphics::image::Bitmap;
use graphics::{Error, Result, Size};

/// Zeros.
pub fn buffer<T: Zeroable>(length: usize) -> Result<Vec<T>> {
    let mut buffer = bytemuck::try_zeroed_vec(length).map_err(|()| Error::NoRoom("a copy of the picture"))?;
    prefer_huge_pages(&mut buffer);
    Ok(buffer)
}

/// The caller must write every pixel.
pub fn unwritten_picture(size: Size) -> Result<Bitmap> {
    let mut bitmap = Bitmap::to_be_written(size)?;
    prefer_huge_pages(bitmap.pixels_mut());
    Ok(bitmap)
}

/// Touching fresh memory 4 KiB at a time takes a third of the time of loading a photograph.
#[cfg(target_os = "linux")]
fn prefer_huge_pages<T>(buffer: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let bytes = size_of_val(buffer);
    let start = buffer.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    if bytes >= 4 * HUGE_PAGE {
        // SAFETY: the range lies inside the buffer, and this advice changes none of its contents.
        unsafe {
            libc::madvise(start.add(skipped).cast(), (bytes - skipped) / HUGE_PAGE * HUGE_PAGE, libc::MADV_HUGEPAGE)
        };
    }
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages<T>(_: &mut [T]) {}
