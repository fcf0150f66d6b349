//! Quads as instances, grouped into as few draw calls as their order allows.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, vec2};
use memory::{Arena, ArenaVec};

use super::INSTANCES_PER_BUFFER;
use super::pipelines::Program;
use super::residents::{Form, Home, PageId};
use crate::job::{Job, SourceIndex};
use crate::quads::{Ink, Quad, Quads, Warp};
use crate::{Blend, Color, Coloring, Error, Filter, Rect, Result, Work};

/// As `quad.wgsl` reads it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Instance {
    corners: [[f32; 2]; 4],
    texels: [[f32; 2]; 2],
    home: [u16; 4],
    color: u32,
    flash: u32,
    /// 255 or 0: whether the texel's colour counts as white, whether its alpha counts as opaque, whether
    /// to filter, and whether it is a patch.
    switches: [u8; 4],
}

impl Instance {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Uint16x4, 4 => Unorm8x4, 5 => Unorm8x4, 6 => Unorm8x4
        ],
    };

    #[inline(always)]
    fn of(quad: &Quad, warp: Option<&Warp>, mut home: Rect, to_clip_space: Vec2) -> Self {
        let ([a, b, c, d], mut texels) = match warp {
            Some(warp) => (warp.corners, warp.texels),
            None => {
                let at = quad.area.origin();
                let size = quad.area.size.as_vec2();
                let texel = Vec2::from(quad.texel.map(f32::from));
                ([at, at + size * Vec2::X, at + size, at + size * Vec2::Y], [texel, texel + size])
            }
        };
        if warp.is_some_and(|warp| warp.filter == Filter::Point) {
            // Small numbers keep the boundaries of much enlarged texels exact.
            let skipped = texels[0].as_ivec2();
            let [x, y] = [skipped.x as u16, skipped.y as u16];
            home = Rect::new(
                home.x + x,
                home.y + y,
                home.size.width.saturating_sub(x),
                home.size.height.saturating_sub(y),
            );
            texels = texels.map(|texel| texel - skipped.as_vec2());
        }
        let paint = quad.paint;
        let is_weighted = paint.blend.weights_by_alpha();
        // Weighted, a silhouette is a full flash of its colour.
        let is_flashed = is_weighted && paint.coloring == Coloring::Silhouette;
        let flash = if is_flashed { paint.color.with_alpha(255) } else { warp.map_or(Color::CLEAR, |warp| warp.flash) };
        let switches = [
            paint.coloring != Coloring::Tint,
            paint.coloring == Coloring::Solid,
            warp.is_some_and(|warp| warp.filter == Filter::Linear),
            false,
        ];
        Self {
            corners: [a, b, d, c].map(|corner| (corner * to_clip_space + vec2(-1.0, 1.0)).to_array()),
            texels: texels.map(|texel| texel.to_array()),
            home: [home.x, home.y, home.size.width, home.size.height],
            color: if is_weighted && paint.color.alpha() < 255 { paint.color.premultiplied().0 } else { paint.color.0 },
            flash: flash.0,
            switches: switches.map(|is_on| 255 * u8::from(is_on)),
        }
    }

    /// For a quad of a smooth shape, whose patch is packed at `record`. `patch.wgsl` says what goes where.
    fn of_patch(quad: &Quad, record: u32, home: Rect, to_clip_space: Vec2) -> Self {
        let halves = |number: u32| [(number & 0xffff) as f32, (number >> 16) as f32];
        Self {
            texels: [halves(record), halves(quad.mask_offset() as u32)],
            flash: u32::from(quad.area.size.width) | u32::from(quad.area.size.height) << 16,
            switches: [0, 0, 255 * u8::from(quad.paint.blend.weights_by_alpha()), 255],
            ..Self::of(quad, None, home, to_clip_space)
        }
    }
}

/// One draw call.
#[derive(Clone)]
pub struct Batch {
    pub instances: Range<usize>,
    pub blend: Blend,
    /// `None` while it has only solid quads, which join any batch.
    pub page: Option<PageId>,
    /// The fullest program and filter that any of its quads needs. The others look the same under them.
    pub program: Program,
    pub filter: Filter,
    pub scissor: Rect,
    /// A shaded quad is a batch by itself.
    pub shading: Option<usize>,
    /// Counted only for a Job that is submitted in slices.
    pub work: Work,
}

pub struct Batches<'a> {
    pub instances: ArenaVec<'a, Instance>,
    pub batches: ArenaVec<'a, Batch>,
}

impl<'a> Batches<'a> {
    /// No batch of several quads has more work than `slice`.
    pub fn new(
        arena: &'a Arena,
        job: &Job,
        quads: Quads,
        patch_records: &[u32],
        slice: Work,
        mut home_of: impl FnMut(SourceIndex, Form) -> Result<Home>,
    ) -> Result<Self> {
        let no_room = |_| Error::NoRoom("this update");
        let mut instances = ArenaVec::new_in(arena);
        instances.try_reserve_exact(quads.list.len()).map_err(no_room)?;
        let mut batches = ArenaVec::<Batch>::new_in(arena);
        let to_clip_space = vec2(2.0, -2.0) / job.size.as_vec2();
        for (index, quad) in quads.list.iter().enumerate() {
            let paint = quad.paint;
            let warp = quads.warp_of(quad);
            let shading = warp.filter(|warp| warp.shading != Warp::UNSHADED).map(|warp| warp.shading as usize);
            let form = if paint.blend.weights_by_alpha() { Form::Weighted } else { Form::Plain };
            let patch = quads.patch_of(quad);
            let picture = patch.and_then(|patch| if let Ink::Picture(ink) = &patch.ink { Some(ink) } else { None });
            let is_textured = paint.coloring != Coloring::Solid && shading.is_none() && patch.is_none();
            let source = if is_textured { Some(quad.source) } else { picture.map(|ink| ink.source) };
            let home = source.map(|source| home_of(source, form)).transpose()?;
            let home_rect = home.map_or(Rect::default(), |home| home.rect);
            let instance = match patch {
                None => Instance::of(quad, warp, home_rect, to_clip_space),
                Some(_) => Instance::of_patch(quad, patch_records[quad.source.0 as usize], home_rect, to_clip_space),
            };
            instances.push(instance);

            let stretch = home.zip(warp);
            let needs_exact = stretch.is_some_and(|(home, warp)| {
                home.has_neighbours || warp.filter == Filter::Point || Color(instance.flash).alpha() > 0
            });
            let sprite_program = if needs_exact { Program::Exact } else { Program::Basic };
            let filter = picture.map(|ink| ink.filter).or(stretch.map(|(_, warp)| warp.filter));
            let next = Batch {
                instances: index..index + 1,
                blend: paint.blend,
                page: home.map(|home| home.page),
                program: if patch.is_some() { Program::Patched } else { sprite_program },
                filter: filter.unwrap_or(Filter::Point),
                scissor: warp.map_or(job.size.into(), |warp| warp.clip),
                shading,
                work: if job.work > slice { quads.work_of(quad) } else { Work::NONE },
            };
            // Where the target is not opaque, multiplying takes two passes over each quad.
            let stands_alone = paint.blend == Blend::Multiply && !job.is_opaque;
            let own_area = warp.is_none().then_some(quad.area);
            if stands_alone || !batches.last_mut().is_some_and(|last| last.absorb(&next, own_area, slice)) {
                batches.try_reserve(1).map_err(no_room)?;
                batches.push(next);
            }
        }
        Ok(Self { instances, batches })
    }
}

impl Batch {
    /// `own_area` is all that an unwarped quad covers, which needs no scissor of its own.
    #[inline(always)]
    fn absorb(&mut self, next: &Self, own_area: Option<Rect>, slice: Work) -> bool {
        let is_inside = |area: Rect| self.scissor.union(area) == self.scissor;
        let fits = !next.instances.start.is_multiple_of(INSTANCES_PER_BUFFER)
            && self.shading == next.shading
            && self.blend == next.blend
            && (self.page == next.page || self.page.is_none() || next.page.is_none())
            && (self.scissor == next.scissor || own_area.is_some_and(is_inside))
            && self.work + next.work <= slice;
        if fits {
            self.instances.end += 1;
            self.page = self.page.or(next.page);
            self.program = self.program.max(next.program);
            self.filter = self.filter.max(next.filter);
            self.work += next.work;
        }
        fits
    }
}
