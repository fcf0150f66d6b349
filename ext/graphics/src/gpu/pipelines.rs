use std::collections::HashMap;

use wgpu::BlendFactor::{One, OneMinusSrc, OneMinusSrcAlpha, SrcAlpha, Zero};

use super::batch::Instance;
use super::{Device, FORMAT};
use crate::draw::Blend;

/// One pipeline for each blend mode, made when it is first used.
pub struct Pipelines {
    shader: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    by_blend: HashMap<Blend, wgpu::RenderPipeline>,
    page_layout: wgpu::BindGroupLayout,
    /// Indexed by `Filter`.
    samplers: [wgpu::Sampler; 2],
}

impl Pipelines {
    pub fn new(Device { raw: device, .. }: &Device) -> Self {
        let entry = |binding, ty| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::FRAGMENT,
            ty,
            count: None,
        };
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let page_layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &[entry(0, texture), entry(1, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering))],
        });
        Self {
            shader: device.create_shader_module(wgpu::include_wgsl!("quad.wgsl")),
            layout: device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(&page_layout)],
                ..Default::default()
            }),
            by_blend: HashMap::new(),
            page_layout,
            samplers: [wgpu::FilterMode::Nearest, wgpu::FilterMode::Linear].map(|filter| {
                device.create_sampler(&wgpu::SamplerDescriptor {
                    mag_filter: filter,
                    min_filter: filter,
                    ..Default::default()
                })
            }),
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
        self.by_blend.entry(blend).or_insert_with(|| {
            device.raw.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some("quads"),
                layout: Some(&self.layout),
                vertex: wgpu::VertexState {
                    module: &self.shader,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[Some(Instance::LAYOUT)],
                },
                primitive: wgpu::PrimitiveState {
                    topology: wgpu::PrimitiveTopology::TriangleStrip,
                    ..Default::default()
                },
                depth_stencil: None,
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState {
                    module: &self.shader,
                    entry_point: None,
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState {
                        format: FORMAT,
                        blend: blend_state(blend),
                        write_mask: wgpu::ColorWrites::ALL,
                    })],
                }),
                multiview_mask: None,
                cache: None,
            })
        })
    }
}

fn blend_state(blend: Blend) -> Option<wgpu::BlendState> {
    let (src_factor, dst_factor) = match blend {
        Blend::None => return None,
        Blend::Alpha => (SrcAlpha, OneMinusSrcAlpha),
        Blend::Add => (SrcAlpha, One),
        Blend::Add2 => (One, OneMinusSrcAlpha),
        Blend::Sub => (Zero, OneMinusSrcAlpha),
        Blend::Sub2 => (Zero, OneMinusSrc),
    };
    let color = wgpu::BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
    Some(wgpu::BlendState { color, alpha: wgpu::BlendComponent::OVER })
}
