//! Copying a picture from the device to main memory.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Device;
use super::page::extent;
use crate::image::Bitmap;
use crate::{Cancel, Error, Result, Size};

/// Keeps each buffer inside the smallest limit that an adapter may have.
const MAX_BUFFER_BYTES: u32 = 128 << 20;

/// A picture on its way. It borrows nothing, so other threads can use the device meanwhile.
pub struct Readback {
    /// Of successive strips of rows.
    strips: Mapping,
}

/// Buffers that can be read once the commands that fill them have run.
pub struct Mapping {
    buffers: Vec<wgpu::Buffer>,
    submission: wgpu::SubmissionIndex,
    /// How many of `buffers` have been mapped, or have failed to be.
    arrived: Arc<AtomicUsize>,
}

impl Mapping {
    pub fn start(device: &Device, encoder: wgpu::CommandEncoder, buffers: Vec<wgpu::Buffer>) -> Result<Self> {
        let submission = device.submit(encoder)?;
        let arrived = Arc::<AtomicUsize>::default();
        for buffer in &buffers {
            let arrived = arrived.clone();
            buffer.map_async(wgpu::MapMode::Read, .., move |_| _ = arrived.fetch_add(1, Ordering::Release));
        }
        Ok(Self { buffers, submission, arrived })
    }

    pub fn finish(&self, device: &Device, cancel: &Cancel) -> Result<Vec<wgpu::BufferView>> {
        device.wait_unless(cancel, &self.submission)?;
        // Another thread's poll may have taken over the mapping and not finished it yet.
        while self.arrived.load(Ordering::Acquire) < self.buffers.len() {
            cancel.check()?;
            device.check()?;
            std::thread::yield_now();
        }
        self.buffers.iter().map(|buffer| buffer.get_mapped_range(..).map_err(|_| Error::DeviceLost)).collect()
    }
}

fn row_bytes(size: Size) -> u32 {
    (u32::from(size.width) * size_of::<u32>() as u32).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

impl Readback {
    pub fn start(device: &Device, texture: &wgpu::Texture, size: Size) -> Result<Self> {
        let mut encoder = device.encoder();
        let height = u32::from(size.height);
        let strip_rows = MAX_BUFFER_BYTES / row_bytes(size);
        let copy_strip = |y: u32| {
            let rows = strip_rows.min(height - y);
            let buffer = device.raw.create_buffer(&wgpu::BufferDescriptor {
                label: Some("read-back"),
                size: (rows * row_bytes(size)).into(),
                usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            });
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes(size)), ..Default::default() };
            encoder.copy_texture_to_buffer(
                wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y, z: 0 }, ..texture.as_image_copy() },
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                wgpu::Extent3d { height: rows, ..extent(size) },
            );
            buffer
        };
        let buffers: Vec<_> = (0..height).step_by(strip_rows as usize).map(copy_strip).collect();
        Ok(Self { strips: Mapping::start(device, encoder, buffers)? })
    }

    /// Waits for it, and writes it over `pixels`, which have its size.
    pub fn finish(self, device: &Device, mut pixels: Bitmap, cancel: &Cancel) -> Result<Bitmap> {
        let strips = self.strips.finish(device, cancel)?;
        let mut view = pixels.view_mut();
        let stride = row_bytes(view.size) as usize;
        for (y, row) in strips.iter().flat_map(|strip| strip.chunks(stride)).enumerate() {
            let bytes: &mut [u8] = bytemuck::cast_slice_mut(view.row(y));
            bytes.copy_from_slice(&row[..bytes.len()]);
        }
        Ok(pixels)
    }
}
