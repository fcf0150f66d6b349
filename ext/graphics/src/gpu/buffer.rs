use memory::{Category, Charge, Place, Surplus};

use super::Device;

const ALWAYS_KEPT_BYTES: usize = 4 << 20;

/// Queue writes run just before the next submission, so one buffer serves every update.
#[derive(Default)]
pub struct GrowingBuffer(Option<(wgpu::Buffer, Charge, Surplus)>);

impl GrowingBuffer {
    pub fn fill(&mut self, device: &Device, usage: wgpu::BufferUsages, bytes: &[u8]) -> &wgpu::Buffer {
        self.0.take_if(|(_, charge, surplus)| {
            charge.bytes() < bytes.len() || surplus.has_lasted(bytes.len(), charge.bytes(), ALWAYS_KEPT_BYTES)
        });
        let (buffer, ..) = self.0.get_or_insert_with(|| {
            let (size, usage) = (bytes.len().next_power_of_two() as u64, usage | wgpu::BufferUsages::COPY_DST);
            let buffer = device.raw.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size,
                usage,
                mapped_at_creation: false,
            });
            (buffer, Charge::new(Category::Geometry, Place::Gpu, size as usize), Surplus::default())
        });
        device.queue.write_buffer(buffer, 0, bytes);
        buffer
    }
}
