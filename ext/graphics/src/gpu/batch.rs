//! Quads as instances, grouped into as few draw calls as their order allows.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, vec2};
use memory::{Arena, ArenaVec};

use super::INSTANCES_PER_BUFFER;
use super::residents::{Home, PageId};
use crate::Size;
use crate::draw::{Blend, Filter, Pass, Tint};

/// As `quad.wgsl` reads it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Instance {
    corners: [[f32; 2]; 4],
    texels: [[f32; 2]; 2],
    color: u32,
    saturated: u32,
}

impl Instance {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Unorm8x4, 4 => Unorm8x4],
    };
}

/// One draw call. Solid quads need no page and unwarped ones no filter, so they join any batch.
pub struct Batch {
    pub first: usize,
    pub count: usize,
    pub blend: Blend,
    pub page: Option<PageId>,
    pub filter: Option<Filter>,
    /// A shaded quad is a batch by itself.
    pub shading: Option<usize>,
}

impl Batch {
    #[inline]
    fn absorb(&mut self, next: &Self) -> bool {
        fn agree<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
            a.is_none() || b.is_none() || a == b
        }
        let same_buffer = !next.first.is_multiple_of(INSTANCES_PER_BUFFER);
        let fits = same_buffer
            && self.shading == next.shading
            && self.blend == next.blend
            && agree(self.page, next.page)
            && agree(self.filter, next.filter);
        if fits {
            (self.count, self.page, self.filter) =
                (self.count + next.count, self.page.or(next.page), self.filter.or(next.filter));
        }
        fits
    }
}

pub struct Batches<'a> {
    pub instances: ArenaVec<'a, Instance>,
    pub batches: ArenaVec<'a, Batch>,
}

impl<'a> Batches<'a> {
    pub fn new(arena: &'a Arena, pass: &Pass, homes: &[Home], target: Size) -> Self {
        let mut instances = ArenaVec::with_capacity_in(pass.quads.len(), arena);
        let mut batches = ArenaVec::<Batch>::new_in(arena);
        let to_clip = vec2(2.0, -2.0) / target.as_vec2();
        for (first, quad) in pass.quads.iter().enumerate() {
            let (paint, warp) = (quad.paint, pass.warp_of(quad));
            let ([a, b, c, d], texels) = warp.map_or_else(
                || {
                    let (at, size, texel) =
                        (quad.area.origin(), quad.area.size.as_vec2(), Vec2::from(quad.texel.map(f32::from)));
                    ([at, at + size * Vec2::X, at + size, at + size * Vec2::Y], [texel, texel + size])
                },
                |warp| (warp.corners, warp.texels),
            );
            let home = (paint.tint != Tint::Solid).then(|| homes[quad.texture as usize]);
            instances.push(Instance {
                corners: [a, b, d, c].map(|corner| (corner * to_clip + vec2(-1.0, 1.0)).to_array()),
                texels: texels
                    .map(|texel| home.map_or([0.0; 2], |home| ((texel + home.origin) * home.texel_size).to_array())),
                color: paint.color.0,
                saturated: paint.tint.saturated_bits(),
            });
            let filter = home.and(warp).map(|warp| warp.filter);
            let shading = warp.filter(|warp| pass.shading_of(warp).is_some()).map(|warp| warp.shading as usize);
            let next = Batch { first, count: 1, blend: paint.blend, page: home.map(|home| home.page), filter, shading };
            if !batches.last_mut().is_some_and(|last| last.absorb(&next)) {
                batches.push(next);
            }
        }
        Self { instances, batches }
    }
}
