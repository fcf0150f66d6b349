//! How a pixel program on the device tells that one of its loops had to be given up.

use super::Device;
use super::readback::Mapping;
use crate::{Cancel, Result};

pub const BINDING: wgpu::BindingType = wgpu::BindingType::Buffer {
    ty: wgpu::BufferBindingType::Storage { read_only: false },
    has_dynamic_offset: false,
    min_binding_size: None,
};

/// One for each Job that has such loops. It starts at 0.
pub struct OverrunFlag(wgpu::Buffer);

fn one_number(device: &Device, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    let size = size_of::<u32>() as u64;
    device.raw.create_buffer(&wgpu::BufferDescriptor { label: Some("overrun"), size, usage, mapped_at_creation: false })
}

impl OverrunFlag {
    /// Old OpenGL lets a fragment shader write nothing but its pixel.
    pub fn is_possible_on(adapter: &wgpu::Adapter) -> bool {
        adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::FRAGMENT_WRITABLE_STORAGE)
    }

    pub fn new(device: &Device) -> Self {
        Self(one_number(device, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC))
    }

    pub fn resource(&self) -> wgpu::BindingResource<'_> {
        self.0.as_entire_binding()
    }

    /// Waits for all that has been submitted.
    pub fn is_set(&self, device: &Device, cancel: &Cancel) -> Result<bool> {
        let copy = one_number(device, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
        let mut encoder = device.encoder();
        encoder.copy_buffer_to_buffer(&self.0, 0, &copy, 0, None);
        let views = Mapping::start(device, encoder, vec![copy])?.finish(device, cancel)?;
        Ok(views[0].iter().any(|&byte| byte != 0))
    }
}
