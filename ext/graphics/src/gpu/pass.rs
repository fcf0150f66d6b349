//! Drawing one Job: uploading what it reads, and recording and submitting its batches.

use memory::Arena;

use super::batch::{Batch, Batches};
use super::effects::Prepared;
use super::overrun::OverrunFlag;
use super::page::extent;
use super::patches::Packed;
use super::pipelines::Program;
use super::residents::{Form, Home, PageId};
use super::{Device, GrowingBuffer, INSTANCES_PER_BUFFER, Pipelines, Residents, Resources};
use crate::engine::Tally;
use crate::job::{Ground, Job, SourceIndex, Texture};
use crate::quads::{Equation, Quads};
use crate::{Blend, Cancel, Color, Picture, Result, Work};

/// The most work in one submission: some tens of milliseconds on either kind of adapter.
const SOFTWARE_SLICE: Work = Work(20_000_000);
const HARDWARE_SLICE: Work = Work(2_000_000_000);

/// All that the batches of one Job bind.
struct Plan<'a> {
    job: &'a Job,
    slice: Work,
    batches: &'a [Batch],
    buffers: &'a [wgpu::Buffer],
    effects: &'a [Prepared],
    patches: Option<wgpu::BindGroup>,
}

impl Resources {
    pub(super) fn draw(
        &mut self,
        device: &Device,
        arena: &Arena,
        picture: &Picture,
        job: &Job,
        quads: Quads,
        cancel: &Cancel,
    ) -> Result<Tally> {
        self.in_flight.wait_for_room(device, picture.target, cancel)?;
        let homes = arena.alloc_slice_fill_copy(job.sources.len(), [None::<Home>; Form::ALL.len()]);
        let mut home_of = |source: SourceIndex, form: Form| match homes[source.0 as usize][form as usize] {
            Some(home) => Ok(home),
            None => {
                let home = self.residents.home(device, &self.pipelines, &job.sources[source.0 as usize], form)?;
                Ok(*homes[source.0 as usize][form as usize].insert(home))
            }
        };
        let slice = if device.is_software { SOFTWARE_SLICE } else { HARDWARE_SLICE };
        let patches = Packed::new(arena, quads.patches)?;
        let Batches { instances, batches } = Batches::new(arena, job, quads, patches.records, slice, &mut home_of)?;
        for source in quads.shadings.iter().flat_map(|shading| shading.samplers).filter_map(|sampler| sampler.texture) {
            home_of(source, Form::Whole)?;
        }
        let can_overrun = quads.shadings.iter().any(|shading| shading.program.can_overrun);
        let overrun = can_overrun.then(|| OverrunFlag::new(device));
        let effects =
            self.effects.prepare(arena, device, &self.pipelines, quads.shadings, overrun.as_ref(), |source| {
                let home = source.and_then(|source| homes[source.0 as usize][Form::Whole as usize]);
                &self.residents.page_or_blank(home.map(|home| home.page)).view
            });

        let parts = instances.chunks(INSTANCES_PER_BUFFER);
        self.instance_buffers.resize_with(parts.len().max(1), GrowingBuffer::default);
        let filled = self.instance_buffers.iter_mut().zip(parts);
        let buffers: Vec<_> = filled
            .map(|(buffer, part)| buffer.fill(device, wgpu::BufferUsages::VERTEX, bytemuck::cast_slice(part)).clone())
            .collect();

        let patches = self.patch_texture.fill(device, &self.pipelines, patches)?;

        let mut encoder = device.encoder();
        let page = self.page_with_ground(device, job, &mut encoder)?;
        let plan = Plan { job, slice, batches: &batches, buffers: &buffers, effects: &effects, patches };
        let submitted = self.submit_slices(device, picture, page, &plan, encoder, cancel);
        let overran = submitted.and_then(|()| overrun.map_or(Ok(false), |flag| flag.is_set(device, cancel)));
        let overran = overran.inspect_err(|_| self.residents.free_page(page))?;
        self.residents.assign(picture, page);
        Ok(Tally { draw_calls: batches.len(), quads: quads.list.len(), overran: overran || quads.vertices_overran })
    }

    /// The page to draw on. If the ground is a picture, the page will show that once `encoder` has run.
    fn page_with_ground(&mut self, device: &Device, job: &Job, encoder: &mut wgpu::CommandEncoder) -> Result<PageId> {
        let Ground::Picture(ground) = &job.ground else {
            return self.residents.new_page(device, &self.pipelines, job.size, true);
        };
        let earlier =
            self.residents.upload_picture(device, &self.pipelines, ground)?.expect("inputs are checked first");
        let is_drawn = job
            .sources
            .iter()
            .any(|source| matches!(&source.texture, Texture::Picture(drawn) if drawn.lease.id() == ground.lease.id()));
        if ground.is_retired() && !is_drawn {
            self.residents.take_page(ground);
            return Ok(earlier);
        }
        let page = self.residents.new_page(device, &self.pipelines, job.size, true)?;
        let [from, to] = [earlier, page].map(|page| self.residents.page(page).view.texture().as_image_copy());
        encoder.copy_texture_to_texture(from, to, extent(job.size));
        Ok(page)
    }

    fn submit_slices(
        &mut self,
        device: &Device,
        picture: &Picture,
        page: PageId,
        plan: &Plan,
        mut encoder: wgpu::CommandEncoder,
        cancel: &Cancel,
    ) -> Result<()> {
        let mut clear = match plan.job.ground {
            Ground::Color(color) => Some(color),
            Ground::Picture(_) => None,
        };
        let mut waiting = plan.batches.iter().peekable();
        loop {
            let mut commands = begin_pass(&mut encoder, &self.residents.page(page).view, clear.take());
            let mut work = Work::NONE;
            let mut bound_buffer = None;
            while let Some(batch) = waiting.next_if(|batch| work == Work::NONE || work + batch.work <= plan.slice) {
                let buffer = batch.instances.start / INSTANCES_PER_BUFFER;
                if bound_buffer.replace(buffer) != Some(buffer) {
                    commands.set_vertex_buffer(0, plan.buffers[buffer].slice(..));
                }
                record(&mut commands, device, &mut self.pipelines, &self.residents, plan, batch);
                work += batch.work;
            }
            drop(commands);
            self.in_flight.submit(device, picture.target, encoder, work.max(plan.job.work.min(plan.slice)))?;
            if waiting.peek().is_none() {
                return Ok(());
            }
            self.in_flight.wait_for_room(device, picture.target, cancel)?;
            encoder = device.encoder();
        }
    }
}

fn record(
    commands: &mut wgpu::RenderPass,
    device: &Device,
    pipelines: &mut Pipelines,
    residents: &Residents,
    plan: &Plan,
    batch: &Batch,
) {
    let first = (batch.instances.start % INSTANCES_PER_BUFFER) as u32;
    let instances = first..first + batch.instances.len() as u32;
    let scissor = batch.scissor;
    commands.set_scissor_rect(
        scissor.x.into(),
        scissor.y.into(),
        scissor.size.width.into(),
        scissor.size.height.into(),
    );
    if let Some(effect) = batch.shading.map(|index| &plan.effects[index]) {
        commands.set_pipeline(&effect.pipeline);
        commands.set_bind_group(0, &effect.bindings, &[effect.offset]);
        return commands.draw(0..4, instances);
    }
    commands.set_bind_group(0, residents.binding(batch.page, batch.filter), &[]);
    if batch.program == Program::Patched {
        commands.set_bind_group(1, plan.patches.as_ref(), &[]);
    }
    let rest = (batch.blend == Blend::Multiply && !plan.job.is_opaque).then(Equation::rest_of_multiply);
    for equation in std::iter::once(batch.blend.into()).chain(rest) {
        commands.set_pipeline(pipelines.for_quads(device, batch.program, equation.for_weighted_source()));
        commands.draw(0..4, instances.clone());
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
    let attachment = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() })
}
