use std::collections::HashMap;

use effect::{Address, BlendFactor, BlendOp};

use super::batch::Instance;
use super::{Device, FORMAT};
use crate::draw::{Blend, Equation, Filter};

pub const TEXTURE_BINDING: wgpu::BindingType = wgpu::BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Float { filterable: true },
    view_dimension: wgpu::TextureViewDimension::D2,
    multisampled: false,
};
pub const SAMPLER_BINDING: wgpu::BindingType = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);

/// One pipeline for each blend mode, made when it is first used.
pub struct Pipelines {
    shader: wgpu::ShaderModule,
    by_blend: HashMap<Blend, wgpu::RenderPipeline>,
    page_layout: wgpu::BindGroupLayout,
    /// Indexed by `Filter`.
    samplers: [wgpu::Sampler; 2],
}

pub fn layout_entry(binding: u32, ty: wgpu::BindingType) -> wgpu::BindGroupLayoutEntry {
    wgpu::BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::FRAGMENT, ty, count: None }
}

pub fn sampler(device: &Device, address: [Address; 2], filter: Filter) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = address.map(|mode| match mode {
        Address::Wrap => wgpu::AddressMode::Repeat,
        Address::Mirror => wgpu::AddressMode::MirrorRepeat,
        Address::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    let filter = if filter == Filter::Linear { wgpu::FilterMode::Linear } else { wgpu::FilterMode::Nearest };
    device.raw.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: filter,
        min_filter: filter,
        ..Default::default()
    })
}

impl Pipelines {
    pub fn new(device: &Device) -> Self {
        let entries = &[layout_entry(0, TEXTURE_BINDING), layout_entry(1, SAMPLER_BINDING)];
        Self {
            shader: device.raw.create_shader_module(wgpu::include_wgsl!("quad.wgsl")),
            by_blend: HashMap::new(),
            page_layout: device.raw.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries }),
            samplers: [Filter::Point, Filter::Linear].map(|filter| sampler(device, [Address::Clamp; 2], filter)),
        }
    }

    /// A texture's binding with each `Filter`.
    pub fn bindings(&self, device: &Device, view: &wgpu::TextureView) -> [wgpu::BindGroup; 2] {
        self.samplers.each_ref().map(|sampler| {
            device.raw.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &self.page_layout,
                entries: &[
                    wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(view) },
                    wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(sampler) },
                ],
            })
        })
    }

    pub fn for_blend(&mut self, device: &Device, blend: Blend) -> &wgpu::RenderPipeline {
        if !self.by_blend.contains_key(&blend) {
            self.by_blend.insert(blend, self.build(device, &self.page_layout, &self.shader, blend.into()));
        }
        &self.by_blend[&blend]
    }

    /// Quads filled by the one fragment shader in `fragment`.
    pub fn build(
        &self,
        device: &Device,
        bindings: &wgpu::BindGroupLayout,
        fragment: &wgpu::ShaderModule,
        equation: Equation,
    ) -> wgpu::RenderPipeline {
        let layout = device.raw.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(bindings)],
            ..Default::default()
        });
        let [color, alpha] = [0, 1].map(|part| component(equation, part));
        let blend = Some(wgpu::BlendState { color, alpha }).filter(|&state| state != wgpu::BlendState::REPLACE);
        let write_mask = wgpu::ColorWrites::from_bits_truncate((!equation.unwritten).into());
        device.raw.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("quads"),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &self.shader,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[Some(Instance::LAYOUT)],
            },
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module: fragment,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { format: FORMAT, blend, write_mask })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

fn component(equation: Equation, part: usize) -> wgpu::BlendComponent {
    use wgpu::{BlendFactor as Factor, BlendOperation as Operation};
    let operation = match equation.op[part] {
        BlendOp::Add => Operation::Add,
        BlendOp::Subtract => Operation::Subtract,
        BlendOp::RevSubtract => Operation::ReverseSubtract,
        BlendOp::Min => Operation::Min,
        BlendOp::Max => Operation::Max,
    };
    let [src_factor, dst_factor] = [equation.source[part], equation.destination[part]].map(|factor| match factor {
        // Direct3D ignores the factors of these two, and wgpu refuses any others.
        _ if matches!(operation, Operation::Min | Operation::Max) => Factor::One,
        BlendFactor::Zero => Factor::Zero,
        BlendFactor::One => Factor::One,
        BlendFactor::SrcColor => Factor::Src,
        BlendFactor::InvSrcColor => Factor::OneMinusSrc,
        BlendFactor::SrcAlpha => Factor::SrcAlpha,
        BlendFactor::InvSrcAlpha => Factor::OneMinusSrcAlpha,
        BlendFactor::DestAlpha => Factor::DstAlpha,
        BlendFactor::InvDestAlpha => Factor::OneMinusDstAlpha,
        BlendFactor::DestColor => Factor::Dst,
        BlendFactor::InvDestColor => Factor::OneMinusDst,
        BlendFactor::SrcAlphaSat => Factor::SrcAlphaSaturated,
    });
    wgpu::BlendComponent { src_factor, dst_factor, operation }
}
