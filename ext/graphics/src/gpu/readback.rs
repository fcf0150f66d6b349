use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Device;
use super::residents::extent;
use crate::image::Bitmap;
use crate::target::TextureId;
use crate::{Error, Result, Size};

/// Keeps each buffer inside the smallest limit that an adapter may have.
const MAX_BUFFER_BYTES: u32 = 128 << 20;

/// A target's picture on its way from the device. It borrows nothing, so any thread can wait for it.
pub struct Readback {
    device: Device,
    /// Successive strips of rows.
    buffers: Vec<wgpu::Buffer>,
    submission: wgpu::SubmissionIndex,
    arrived: Arc<AtomicBool>,
    size: Size,
    pub(crate) texture: TextureId,
    /// Which of the target's updates this shows.
    pub(crate) version: u64,
}

fn row_bytes(size: Size) -> u32 {
    (u32::from(size.width) * size_of::<u32>() as u32).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

impl Readback {
    pub(super) fn start(device: &Device, id: TextureId, texture: &wgpu::Texture, size: Size) -> Result<Self> {
        let mut encoder = device.encoder();
        let (height, strip_rows) = (u32::from(size.height), MAX_BUFFER_BYTES / row_bytes(size));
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
        let submission = device.submit(encoder)?;
        let arrived = Arc::new(AtomicBool::new(false));
        for buffer in &buffers {
            let arrived = arrived.clone();
            buffer.map_async(wgpu::MapMode::Read, .., move |_| arrived.store(true, Ordering::Release));
        }
        Ok(Self { device: device.clone(), buffers, submission, arrived, size, texture: id, version: 0 })
    }

    pub fn wait(&self) {
        self.device.wait_for(Some(self.submission.clone()));
        // Another thread's poll may have taken over the mapping and not finished it yet.
        while !self.is_ready() {
            self.device.wait_for(None);
            std::thread::yield_now();
        }
    }

    pub(crate) fn is_ready(&self) -> bool {
        self.arrived.load(Ordering::Acquire)
    }

    pub(crate) fn pixels(&self) -> Result<Bitmap> {
        let strips = self.buffers.iter().map(|buffer| buffer.get_mapped_range(..));
        let strips = strips.collect::<std::result::Result<Vec<_>, _>>().map_err(|_| Error::DeviceLost)?;
        let mut bitmap = Bitmap::to_be_written(self.size)?;
        for (y, row) in strips.iter().flat_map(|strip| strip.chunks(row_bytes(self.size) as usize)).enumerate() {
            bitmap
                .view_mut()
                .row(y)
                .iter_mut()
                .zip(row.as_chunks().0)
                .for_each(|(to, &bytes)| *to = u32::from_le_bytes(bytes));
        }
        Ok(bitmap)
    }
}
