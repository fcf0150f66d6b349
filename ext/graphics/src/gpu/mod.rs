//! The wgpu renderer: one instance for each quad, and one submission for each update.

mod atlas;
mod batch;
mod buffer;
mod device;
mod effects;
mod pipelines;
mod readback;
mod residents;
mod surface;

use std::collections::VecDeque;
use std::sync::Arc;

use crate::draw::Pass;
use crate::target::{Renderer, TextureId, Textures};
use crate::{Color, Result};
use batch::Batches;
use buffer::GrowingBuffer;
use device::Device;
use effects::Effects;
use pipelines::Pipelines;
pub use readback::Readback;
use residents::Residents;
use surface::Surface;
pub use surface::WindowHandle;

/// The layout of `Color`, and the fastest on software adapters.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Bgra8Unorm;
/// How far the CPU may run ahead: updates of one target, and updates in all.
const FRAMES_IN_FLIGHT: usize = 2;
const UPDATES_IN_FLIGHT: usize = 128;
/// Keeps each buffer well inside every adapter's limit.
const INSTANCES_PER_BUFFER: usize = 1 << 20;

/// The name of the adapter that the `gpu` renderer would take, and whether it is a software one.
pub fn best_adapter() -> Result<(String, bool)> {
    let info = Device::open(true)?.adapter.get_info();
    Ok((format!("{} through {}", info.name, info.backend), info.device_type == wgpu::DeviceType::Cpu))
}

pub(crate) struct Gpu {
    /// `Some(None)` if the adapter cannot draw to the window.
    surface: Option<Option<Surface>>,
    device: Device,
    pipelines: Pipelines,
    residents: Residents,
    instance_buffers: Vec<GrowingBuffer>,
    effects: Effects,
    in_flight: VecDeque<(TextureId, wgpu::SubmissionIndex)>,
}

impl Gpu {
    pub fn open(allow_software: bool) -> Result<Self> {
        let device = Device::open(allow_software)?;
        let pipelines = Pipelines::new(&device);
        let residents = Residents::new(&device, &pipelines);
        Ok(Self {
            surface: None,
            device,
            pipelines,
            residents,
            instance_buffers: Vec::new(),
            effects: Effects::default(),
            in_flight: VecDeque::new(),
        })
    }

    pub fn check(&self) -> Result<()> {
        self.device.check()
    }

    pub fn trim(&mut self) {
        self.residents.spare.clear();
        self.instance_buffers.clear();
    }

    pub fn destroy_device(&self) {
        self.device.raw.destroy();
    }

    pub fn is_inherited(&self) -> bool {
        self.device.process != std::process::id()
    }

    /// Shows a prepared target of the window's size. False if this adapter cannot draw to that window.
    pub fn present(&mut self, window: Arc<dyn WindowHandle>, frame: TextureId) -> Result<bool> {
        let Some(surface) = self.surface.get_or_insert_with(|| Surface::new(&self.device, window)) else {
            return Ok(false);
        };
        if !surface.show(&self.device, self.residents.view(frame))? {
            self.surface = None;
        }
        Ok(true)
    }

    pub fn release_window(&mut self) {
        self.surface = None;
    }

    fn wait_for_room(&mut self, target: TextureId) {
        let mut earlier = self.in_flight.iter().enumerate().rev().filter(|(_, (id, _))| *id == target);
        let same_target = earlier.nth(FRAMES_IN_FLIGHT - 1).map(|(position, _)| position);
        if let Some(position) = same_target.or((self.in_flight.len() >= UPDATES_IN_FLIGHT).then_some(0)) {
            let submission = self.in_flight.drain(..=position).next_back().map(|(_, submission)| submission);
            self.device.wait_for(submission);
        }
    }

    fn draw(&mut self, pass: &Pass, textures: &mut Textures) -> Result<usize> {
        self.prepare(pass.target, textures)?;
        for index in pass.shadings.iter().flat_map(|shading| shading.samplers).filter_map(|sampler| sampler.texture) {
            self.residents.keep_apart(pass.textures[index as usize].texture);
        }
        for placed in pass.textures.iter().filter(|placed| placed.rect.size.area() > 0) {
            self.prepare(placed.texture, textures)?;
        }
        memory::with_arena(|arena| {
            let homes =
                arena.alloc_slice_fill_iter(pass.textures.iter().map(|placed| self.residents.home(placed.texture)));
            let Batches { instances, batches } = Batches::new(arena, pass, homes, textures[pass.target].size);
            let parts = instances.chunks(INSTANCES_PER_BUFFER);
            self.instance_buffers.resize_with(parts.len().max(1), GrowingBuffer::default);
            let filled = self.instance_buffers.iter_mut().zip(parts).map(|(buffer, part)| {
                buffer.fill(&self.device, wgpu::BufferUsages::VERTEX, bytemuck::cast_slice(part))
            });
            let buffers = arena.alloc_slice_fill_iter(filled);
            let effects = self.effects.prepare(arena, &self.device, &self.pipelines, &self.residents, pass);
            let mut encoder = self.device.encoder();
            let mut commands = begin_pass(&mut encoder, self.residents.view(pass.target), pass.clear);
            for batch in &batches {
                let (buffer, first) = (batch.first / INSTANCES_PER_BUFFER, (batch.first % INSTANCES_PER_BUFFER) as u32);
                if first == 0 {
                    commands.set_vertex_buffer(0, buffers[buffer].slice(..));
                }
                if let Some(effect) = batch.shading.map(|index| &effects[index]) {
                    commands.set_pipeline(&effect.pipeline);
                    commands.set_bind_group(0, &effect.bindings, &[effect.offset]);
                } else {
                    commands.set_pipeline(self.pipelines.for_blend(&self.device, batch.blend));
                    commands.set_bind_group(0, self.residents.binding(batch.page, batch.filter), &[]);
                }
                commands.draw(0..4, first..first + batch.count as u32);
            }
            drop(commands);
            self.in_flight.push_back((pass.target, self.device.submit(encoder)?));
            Ok(batches.len())
        })
    }
}

fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    clear: Option<Color>,
) -> wgpu::RenderPass<'a> {
    let load = clear.map_or(wgpu::LoadOp::Load, |color| {
        let [a, r, g, b] = color.argb().map(|channel| f64::from(channel) / 255.0);
        wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a })
    });
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops,
        })],
        ..Default::default()
    })
}

impl Renderer for Gpu {
    fn render(&mut self, pass: &Pass, textures: &mut Textures) -> Result<usize> {
        self.wait_for_room(pass.target);
        self.draw(pass, textures)
    }

    fn prepare(&mut self, id: TextureId, textures: &mut Textures) -> Result<()> {
        self.residents.prepare(&self.device, &self.pipelines, id, &mut textures[id])
    }

    fn start_read(&mut self, id: TextureId, textures: &mut Textures) -> Result<Option<Readback>> {
        self.prepare(id, textures)?;
        Readback::start(&self.device, id, self.residents.view(id).texture(), textures[id].size).map(Some)
    }

    fn forget(&mut self, id: TextureId) {
        self.residents.forget(id);
    }

    fn gpu(&mut self) -> Option<&mut Gpu> {
        Some(self)
    }
}
