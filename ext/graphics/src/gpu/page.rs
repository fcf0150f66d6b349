//! One texture on the device: a page of the atlas, one large sheet, or one picture.

use memory::{Category, Charge, Place};

use super::{Device, FORMAT, Pipelines};
use crate::image::View;
use crate::{Color, Rect, Size};

pub struct Page {
    pub view: wgpu::TextureView,
    pub size: Size,
    /// Indexed by `Filter`.
    pub bindings: [wgpu::BindGroup; 2],
    pub is_picture: bool,
    pub charge: Charge,
}

impl Page {
    pub fn new(device: &Device, pipelines: &Pipelines, size: Size, is_picture: bool) -> Self {
        use wgpu::TextureUsages as Usages;
        let drawn_on = if is_picture { Usages::RENDER_ATTACHMENT | Usages::COPY_SRC } else { Usages::empty() };
        let texture = device.raw.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: extent(size),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: Usages::TEXTURE_BINDING | Usages::COPY_DST | drawn_on,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        let view = texture.create_view(&Default::default());
        let charge = Charge::new(Self::category(is_picture), Place::Gpu, size.area() * size_of::<Color>());
        Self { bindings: pipelines.bindings(device, &view), view, size, is_picture, charge }
    }

    pub fn category(is_picture: bool) -> Category {
        if is_picture { Category::Targets } else { Category::Images }
    }

    /// Puts `texels` with their top left corner at `(x, y)`, just before the next submission runs.
    pub fn write(&self, device: &Device, [x, y]: [u16; 2], texels: View) {
        self.write_rows(device, Rect { x, y, size: texels.size }, texels.pixels, texels.stride);
    }

    pub fn write_rows(&self, device: &Device, rect: Rect, texels: &[u32], stride: usize) {
        let origin = wgpu::Origin3d { x: rect.x.into(), y: rect.y.into(), z: 0 };
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some((stride * size_of::<u32>()) as u32),
            ..Default::default()
        };
        let destination = wgpu::TexelCopyTextureInfo { origin, ..self.view.texture().as_image_copy() };
        device.queue.write_texture(destination, bytemuck::cast_slice(texels), layout, extent(rect.size));
    }
}

pub fn extent(size: Size) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.width.into(), height: size.height.into(), depth_or_array_layers: 1 }
}
