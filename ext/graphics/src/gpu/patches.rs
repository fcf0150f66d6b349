//! The patches of one Job, packed into the texture that `patch.wgsl` reads. One texture serves every
//! kind of patch, so shapes share draw calls with each other and with sprites.

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use glam::DAffine2;
use memory::{Arena, ArenaVec, Category, Charge, Place, Surplus};

use super::{Device, Pipelines};
use crate::quads::{Coverage, Ink, Patch};
use crate::shape::Spread;
use crate::{Error, Filter, Result};

const ALWAYS_KEPT_BYTES: usize = 4 << 20;
const SMALLEST_SIDE: usize = 64;

/// One texel.
type Word = [u32; 4];

/// As `patch.wgsl` reads it. A gradient's steps follow, in two words each.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct Record {
    coverage_kind: u32,
    ink_kind: u32,
    /// In bytes.
    mask_start: u32,
    mask_stride: u32,
    centre: [f32; 2],
    outer_half: [f32; 2],
    hole_half: [f32; 2],
    /// Of the outer box and of the hole.
    radii: [f32; 2],
    /// Takes a pixel to a gradient's unit or to a picture's texels.
    to_ink: [f32; 6],
    /// A gradient's steps, or a picture's samples across and down.
    counts: [u32; 2],
    first_color: [f32; 4],
}

pub struct Packed<'a> {
    words: ArenaVec<'a, Word>,
    /// The first word of each patch's record.
    pub records: &'a [u32],
}

impl<'a> Packed<'a> {
    pub fn new(arena: &'a Arena, patches: &[Patch]) -> Result<Self> {
        let mut packed = Self { words: ArenaVec::new_in(arena), records: &[] };
        let records = arena.alloc_slice_fill_copy(patches.len(), 0);
        // The draws of a kept Path share one mask.
        let mut mask_starts = HashMap::default();
        for (patch, place) in patches.iter().zip(&mut *records) {
            let mut record = Record::default();
            record.set_coverage(patch.coverage);
            record.set_ink(patch.ink);
            if let Coverage::Mask { pixels, .. } = patch.coverage {
                let next = packed.words.len() * size_of::<Word>();
                record.mask_start = *mask_starts.entry(pixels.as_ptr()).or_insert(next) as u32;
                if record.mask_start as usize == next {
                    packed.append(pixels)?;
                }
            }
            *place = packed.words.len() as u32;
            packed.append(bytemuck::bytes_of(&record))?;
            if let Ink::Gradient { gradient, .. } = patch.ink {
                for step in gradient.steps.iter() {
                    packed.append(bytemuck::bytes_of(&[[step.start, step.slope, 0.0, 0.0], step.change.to_array()]))?;
                }
            }
        }
        Ok(Self { records, ..packed })
    }

    fn append(&mut self, bytes: &[u8]) -> Result<()> {
        let first = self.words.len();
        self.grow_to(first + bytes.len().div_ceil(size_of::<Word>()))?;
        bytemuck::cast_slice_mut(&mut self.words[first..])[..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }

    fn grow_to(&mut self, length: usize) -> Result<()> {
        self.words.try_reserve(length - self.words.len()).map_err(|_| Error::NoRoom("the shapes of this update"))?;
        self.words.resize(length, Word::default());
        Ok(())
    }
}

impl Record {
    fn set_coverage(&mut self, coverage: Coverage) {
        match coverage {
            Coverage::Full => {}
            Coverage::Rounded(rounded) => {
                self.coverage_kind = 1;
                self.centre = rounded.centre.to_array();
                self.outer_half = rounded.outer.half.to_array();
                self.hole_half = rounded.hole.map_or([0.0; 2], |hole| hole.half.to_array());
                self.radii = [rounded.outer.radius, rounded.hole.map_or(0.0, |hole| hole.radius)];
            }
            Coverage::Mask { stride, .. } => {
                self.coverage_kind = 2;
                self.mask_stride = stride as u32;
            }
        }
    }

    fn set_ink(&mut self, ink: Ink) {
        let narrowed = |affine: DAffine2| affine.as_affine2().to_cols_array();
        match ink {
            Ink::White => {}
            Ink::Gradient { gradient, to_unit } => {
                self.ink_kind = if gradient.spread == Spread::Linear { 1 } else { 2 };
                self.to_ink = narrowed(to_unit);
                self.counts[0] = gradient.steps.len() as u32;
                self.first_color = gradient.first.to_array();
            }
            Ink::Picture(picture) => {
                self.ink_kind = if picture.filter == Filter::Point { 3 } else { 4 };
                self.to_ink = narrowed(picture.to_texels);
                self.counts = picture.samples;
            }
        }
    }
}

/// Queue writes run just before the next submission, so one texture serves every update.
#[derive(Default)]
pub struct PatchTexture(Option<Square>);

struct Square {
    texture: wgpu::Texture,
    binding: wgpu::BindGroup,
    charge: Charge,
    surplus: Surplus,
}

impl PatchTexture {
    /// `None` if there are no patches.
    pub fn fill(
        &mut self,
        device: &Device,
        pipelines: &Pipelines,
        mut packed: Packed,
    ) -> Result<Option<wgpu::BindGroup>> {
        let bytes = size_of_val(&packed.words[..]);
        self.0.take_if(|square| {
            square.charge.bytes() < bytes || square.surplus.has_lasted(bytes, square.charge.bytes(), ALWAYS_KEPT_BYTES)
        });
        if bytes == 0 {
            return Ok(None);
        }
        let side = (packed.words.len().isqrt() + 1).next_power_of_two().max(SMALLEST_SIDE);
        Error::unless_within("the side of the texture for shapes", side as i64, 0, device.max_side.into())?;
        let square = self.0.get_or_insert_with(|| Square::new(device, pipelines, side));
        let width = square.texture.width();
        let height = packed.words.len().div_ceil(width as usize);
        packed.grow_to(height * width as usize)?;
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(width * size_of::<Word>() as u32), ..Default::default() };
        let rows = wgpu::Extent3d { width, height: height as u32, depth_or_array_layers: 1 };
        device.queue.write_texture(square.texture.as_image_copy(), bytemuck::cast_slice(&packed.words), layout, rows);
        Ok(Some(square.binding.clone()))
    }
}

impl Square {
    fn new(device: &Device, pipelines: &Pipelines, side: usize) -> Self {
        let texture = device.raw.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: side as u32, height: side as u32, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba32Uint,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        let binding = pipelines.patch_binding(device, &texture.create_view(&Default::default()));
        let charge = Charge::new(Category::Geometry, Place::Gpu, side * side * size_of::<Word>());
        Self { texture, binding, charge, surplus: Surplus::default() }
    }
}
