//! Pipelines and bindings for pixel programs.

use std::collections::HashMap;
use std::num::NonZeroU64;

use effect::{Address, Program};
use memory::{Arena, ArenaVec};

use super::overrun::{self, OverrunFlag};
use super::pipelines::{Pipelines, SAMPLER_BINDING, TEXTURE_BINDING, layout_entry};
use super::{Device, GrowingBuffer};
use crate::Filter;
use crate::job::SourceIndex;
use crate::quads::{BoundSampler, Equation, Shading};

/// A program that makes new effects for ever must not keep them all.
const MAX_PIPELINES: usize = 512;

#[derive(Default)]
pub struct Effects {
    /// By the program's fingerprint, so that a `Core` made again finds its pipeline.
    pipelines: HashMap<(u64, Equation), wgpu::RenderPipeline>,
    /// By the number of samplers, and whether there is an `OverrunFlag`.
    layouts: HashMap<(usize, bool), wgpu::BindGroupLayout>,
    samplers: HashMap<([Address; 2], Filter), wgpu::Sampler>,
    constants: GrowingBuffer,
}

/// All that one shaded draw call binds.
pub struct Prepared {
    pub pipeline: wgpu::RenderPipeline,
    pub bindings: wgpu::BindGroup,
    pub offset: u32,
}

impl Effects {
    /// One for each of `shadings`. `view_of` gives the texture that a sampler reads.
    pub fn prepare<'a, 'r>(
        &mut self,
        arena: &'a Arena,
        device: &Device,
        pipelines: &Pipelines,
        shadings: &[Shading],
        overrun: Option<&OverrunFlag>,
        view_of: impl Fn(Option<SourceIndex>) -> &'r wgpu::TextureView,
    ) -> ArenaVec<'a, Prepared> {
        let mut prepared = ArenaVec::<Prepared>::with_capacity_in(shadings.len(), arena);
        if shadings.is_empty() {
            return prepared;
        }
        let alignment = device.raw.limits().min_uniform_buffer_offset_alignment as usize;
        let mut constants = ArenaVec::new_in(arena);
        let mut offsets = ArenaVec::new_in(arena);
        for shading in shadings {
            let offset = size_of_val(&constants[..]);
            offsets.push(offset as u32);
            constants.extend_from_slice_copy(shading.constants);
            constants.resize(
                (offset + shading.program.constant_bytes().next_multiple_of(alignment)) / size_of::<f32>(),
                0.0,
            );
        }
        let buffer = self.constants.fill(device, wgpu::BufferUsages::UNIFORM, bytemuck::cast_slice(&constants)).clone();
        for (index, (shading, offset)) in shadings.iter().zip(offsets).enumerate() {
            let overrun = overrun.filter(|_| shading.program.can_overrun);
            let layout = self.layout(device, shading.samplers.len(), overrun.is_some());
            let alike = |last: &Shading| {
                last.samplers == shading.samplers
                    && last.program.can_overrun == shading.program.can_overrun
                    && last.program.constant_bytes() == shading.program.constant_bytes()
            };
            let bindings = match prepared.last().filter(|_| alike(&shadings[index - 1])) {
                Some(last) => last.bindings.clone(),
                None => self.bindings(device, &layout, &buffer, shading, overrun, |sampler| view_of(sampler.texture)),
            };
            prepared.push(Prepared {
                pipeline: self.pipeline(device, pipelines, &layout, shading.program, shading.equation),
                bindings,
                offset,
            });
        }
        prepared
    }

    fn layout(&mut self, device: &Device, samplers: usize, can_overrun: bool) -> wgpu::BindGroupLayout {
        let make = || {
            let constants = wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Uniform,
                has_dynamic_offset: true,
                min_binding_size: None,
            };
            let types = [constants].into_iter().chain([TEXTURE_BINDING, SAMPLER_BINDING].repeat(samplers));
            let mut entries: Vec<_> = (0..).zip(types).map(|(binding, ty)| layout_entry(binding, ty)).collect();
            if can_overrun {
                let entry = layout_entry(entries.len() as u32, overrun::BINDING);
                entries.push(wgpu::BindGroupLayoutEntry { visibility: wgpu::ShaderStages::FRAGMENT, ..entry });
            }
            device.raw.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        self.layouts.entry((samplers, can_overrun)).or_insert_with(make).clone()
    }

    fn bindings<'r>(
        &mut self,
        device: &Device,
        layout: &wgpu::BindGroupLayout,
        buffer: &wgpu::Buffer,
        shading: &Shading,
        overrun: Option<&OverrunFlag>,
        view: impl Fn(&BoundSampler) -> &'r wgpu::TextureView,
    ) -> wgpu::BindGroup {
        for &BoundSampler { address, filter, .. } in shading.samplers {
            self.samplers
                .entry((address, filter))
                .or_insert_with(|| super::pipelines::sampler(device, address, filter));
        }
        let constants =
            wgpu::BufferBinding { buffer, offset: 0, size: NonZeroU64::new(shading.program.constant_bytes() as u64) };
        let textures = shading.samplers.iter().flat_map(|bound| {
            [
                wgpu::BindingResource::TextureView(view(bound)),
                wgpu::BindingResource::Sampler(&self.samplers[&(bound.address, bound.filter)]),
            ]
        });
        let resources = [wgpu::BindingResource::Buffer(constants)].into_iter().chain(textures);
        let resources = resources.chain(overrun.map(OverrunFlag::resource));
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        device.raw.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    fn pipeline(
        &mut self,
        device: &Device,
        pipelines: &Pipelines,
        layout: &wgpu::BindGroupLayout,
        program: &Program,
        equation: Equation,
    ) -> wgpu::RenderPipeline {
        if self.pipelines.len() > MAX_PIPELINES {
            self.pipelines.clear();
        }
        let make = || {
            let source = wgpu::ShaderSource::Wgsl(program.wgsl(equation.premultiplies).into());
            pipelines.build(
                device,
                &[Some(layout)],
                &device.raw.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("effect"), source }),
                ["place_effect", "shade"],
                equation,
            )
        };
        self.pipelines.entry((program.fingerprint, equation)).or_insert_with(make).clone()
    }
}
