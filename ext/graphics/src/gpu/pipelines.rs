//! The pipelines for quads, and what an effect's pipeline shares with them.

use effect::{Address, BlendFactor, BlendOp};
use foldhash::HashMap;

use super::batch::Instance;
use super::{Device, FORMAT};
use crate::quads::Equation;
use crate::{Blend, Filter};

pub const TEXTURE_BINDING: wgpu::BindingType = wgpu::BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Float { filterable: true },
    view_dimension: wgpu::TextureViewDimension::D2,
    multisampled: false,
};
const PATCH_BINDING: wgpu::BindingType = wgpu::BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Uint,
    view_dimension: wgpu::TextureViewDimension::D2,
    multisampled: false,
};
pub const SAMPLER_BINDING: wgpu::BindingType = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);

/// The programs in `quad.wgsl` and `patch.wgsl`. Each can do all that the one before it can, more slowly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Program {
    Basic,
    Exact,
    Patched,
}

impl Program {
    fn entry_points(self) -> [&'static str; 2] {
        match self {
            Self::Basic => ["place_basic", "paint_basic"],
            Self::Exact => ["place_exact", "paint_exact"],
            Self::Patched => ["place_patched", "paint_patched"],
        }
    }
}

/// One pipeline for each program and blend, made when it is first used.
pub struct Pipelines {
    shader: wgpu::ShaderModule,
    made: HashMap<(Program, Equation), wgpu::RenderPipeline>,
    page_layout: wgpu::BindGroupLayout,
    patch_layout: wgpu::BindGroupLayout,
    /// Indexed by `Filter`.
    samplers: [wgpu::Sampler; 2],
}

pub fn layout_entry(binding: u32, ty: wgpu::BindingType) -> wgpu::BindGroupLayoutEntry {
    wgpu::BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::VERTEX_FRAGMENT, ty, count: None }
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
    /// It makes the commonest one at once, which shows whether the driver can.
    pub fn new(device: &Device) -> Self {
        let layout_of = |entries: &[_]| {
            device.raw.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
        };
        let source = wgpu::ShaderSource::Wgsl(concat!(include_str!("quad.wgsl"), include_str!("patch.wgsl")).into());
        let mut pipelines = Self {
            shader: device.raw.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("quads"), source }),
            made: HashMap::default(),
            page_layout: layout_of(&[layout_entry(0, TEXTURE_BINDING), layout_entry(1, SAMPLER_BINDING)]),
            patch_layout: layout_of(&[layout_entry(0, PATCH_BINDING)]),
            samplers: [Filter::Point, Filter::Linear].map(|filter| sampler(device, [Address::Clamp; 2], filter)),
        };
        pipelines.for_quads(device, Program::Basic, Equation::from(Blend::Alpha).for_weighted_source());
        pipelines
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

    pub fn patch_binding(&self, device: &Device, view: &wgpu::TextureView) -> wgpu::BindGroup {
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(view) }];
        device.raw.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &self.patch_layout, entries })
    }

    pub fn for_quads(&mut self, device: &Device, program: Program, equation: Equation) -> &wgpu::RenderPipeline {
        if !self.made.contains_key(&(program, equation)) {
            let layouts = [Some(&self.page_layout), Some(&self.patch_layout)];
            let used = &layouts[..if program == Program::Patched { 2 } else { 1 }];
            let pipeline = self.build(device, used, &self.shader, program.entry_points(), equation);
            self.made.insert((program, equation), pipeline);
        }
        &self.made[&(program, equation)]
    }

    /// The first entry point is a vertex shader of `quad.wgsl`, and the second is in `fragment`.
    pub fn build(
        &self,
        device: &Device,
        bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
        fragment: &wgpu::ShaderModule,
        entry_points: [&str; 2],
        equation: Equation,
    ) -> wgpu::RenderPipeline {
        let layout = device
            .raw
            .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() });
        let [color, alpha] = [0, 1].map(|part| component(equation, part));
        let blend = Some(wgpu::BlendState { color, alpha }).filter(|&state| state != wgpu::BlendState::REPLACE);
        let write_mask = wgpu::ColorWrites::from_bits_truncate((!equation.unwritten).into());
        device.raw.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("quads"),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &self.shader,
                entry_point: Some(entry_points[0]),
                compilation_options: Default::default(),
                buffers: &[Some(Instance::LAYOUT)],
            },
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module: fragment,
                entry_point: Some(entry_points[1]),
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
