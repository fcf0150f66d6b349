use super::Device;

/// Queue writes run just before the next submission, so one buffer serves every update.
#[derive(Default)]
pub struct GrowingBuffer(Option<wgpu::Buffer>);

impl GrowingBuffer {
    pub fn fill(&mut self, device: &Device, usage: wgpu::BufferUsages, bytes: &[u8]) -> &wgpu::Buffer {
        self.0.take_if(|buffer| buffer.size() < bytes.len() as u64);
        let buffer = self.0.get_or_insert_with(|| {
            let (size, usage) = (bytes.len().next_power_of_two() as u64, usage | wgpu::BufferUsages::COPY_DST);
            device.raw.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
        });
        device.queue.write_buffer(buffer, 0, bytes);
        buffer
    }
}
