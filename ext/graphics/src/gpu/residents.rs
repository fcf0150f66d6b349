//! Where each texture lives on the device.

use glam::Vec2;
use memory::{Category, Charge, Place};
use slotmap::{SecondaryMap, SlotMap, new_key_type};

use super::atlas::{self, Atlas};
use super::{Device, FORMAT, Pipelines, begin_pass};
use crate::draw::Filter;
use crate::target::{Texture, TextureId};
use crate::{Color, Error, Rect, Result, Size};

const SPARE_PAGES: usize = 64;
const SPARE_BYTES: usize = 32 << 20;

new_key_type! { pub struct PageId; }

/// A texture on the device: a page of the atlas, one large sheet, or one target.
pub struct Page {
    view: wgpu::TextureView,
    size: Size,
    /// Indexed by `Filter`.
    bindings: [wgpu::BindGroup; 2],
    is_target: bool,
    charge: Charge,
}

struct Resident {
    page: PageId,
    origin: [u16; 2],
    /// `None` if it has the page to itself.
    slot: Option<etagere::AllocId>,
}

/// Turns a texture's texels into coordinates on its page.
#[derive(Clone, Copy, Default)]
pub struct Home {
    pub page: PageId,
    pub origin: Vec2,
    pub texel_size: Vec2,
}

pub struct Residents {
    pages: SlotMap<PageId, Page>,
    residents: SecondaryMap<TextureId, Resident>,
    atlas: Atlas,
    /// Sheets that an effect has read. Wrapping and texture coordinates need a whole texture.
    apart: SecondaryMap<TextureId, ()>,
    /// Bound for a batch that reads no texture, and for a sampler that has none.
    blank: Page,
    /// Pages whose owners have gone, oldest first.
    pub spare: Vec<Page>,
}

impl Page {
    fn new(device: &Device, pipelines: &Pipelines, size: Size, is_target: bool) -> Self {
        use wgpu::TextureUsages as Usages;
        let drawn_on = if is_target { Usages::RENDER_ATTACHMENT | Usages::COPY_SRC } else { Usages::empty() };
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
        let charge = Charge::new(Self::category(is_target), Place::Gpu, size.area() * size_of::<Color>());
        Self { bindings: pipelines.bindings(device, &view), view, size, is_target, charge }
    }

    fn category(is_target: bool) -> Category {
        if is_target { Category::Targets } else { Category::Images }
    }

    fn write(&self, device: &Device, rect: Rect, texels: &[u32], stride: usize) {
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

impl Residents {
    pub fn new(device: &Device, pipelines: &Pipelines) -> Self {
        let blank = Page::new(device, pipelines, Size::new(1, 1), false);
        blank.write(device, Rect::new(0, 0, 1, 1), &[Color::BLACK.0], 1);
        Self {
            apart: SecondaryMap::new(),
            pages: SlotMap::default(),
            residents: SecondaryMap::new(),
            atlas: Atlas::default(),
            spare: Vec::new(),
            blank,
        }
    }

    /// Gives `texture` a home if it has none, and brings that up to date.
    pub fn prepare(
        &mut self,
        device: &Device,
        pipelines: &Pipelines,
        id: TextureId,
        texture: &mut Texture,
    ) -> Result<()> {
        if !self.residents.contains_key(id) {
            let resident = self.admit(device, pipelines, texture, self.apart.contains_key(id))?;
            self.residents.insert(id, resident);
            texture.dirty = Some(texture.size.into());
        }
        let Some(changed) = texture.dirty.take() else { return Ok(()) };
        let resident = &self.residents[id];
        let page = &self.pages[resident.page];
        match (&texture.pixels, resident.slot) {
            (Some(pixels), Some(_)) => memory::with_arena(|arena| {
                let (rect, texels) = atlas::with_gutter(arena, pixels.view(), changed, resident.origin);
                page.write(device, rect, texels, rect.size.width.into());
            }),
            (Some(pixels), None) => {
                page.write(device, changed, pixels.view().part(changed).pixels, pixels.view().stride)
            }
            (None, _) => {
                let mut encoder = device.encoder();
                begin_pass(&mut encoder, &page.view, Some(texture.background));
                device.submit(encoder)?;
            }
        }
        Ok(())
    }

    fn admit(&mut self, device: &Device, pipelines: &Pipelines, texture: &Texture, apart: bool) -> Result<Resident> {
        let size = texture.size;
        if u32::from(size.width.max(size.height)) > device.max_side {
            return Err(Error::AboveAdapterLimit(size, device.max_side));
        }
        let mut add_page = |size| {
            let fitting = self.spare.iter().rposition(|page| (page.size, page.is_target) == (size, texture.is_target));
            let mut page = fitting.map_or_else(
                || Page::new(device, pipelines, size, texture.is_target),
                |index| self.spare.remove(index),
            );
            page.charge.refile(Page::category(page.is_target));
            device.check().map(|()| self.pages.insert(page))
        };
        if apart || texture.is_target || !Atlas::takes(size) {
            return Ok(Resident { page: add_page(size)?, origin: [0, 0], slot: None });
        }
        loop {
            match self.atlas.allocate(size) {
                Some((page, slot, origin)) => return Ok(Resident { page, origin, slot: Some(slot) }),
                None => self.atlas.add_page(add_page(atlas::PAGE_SIZE)?),
            }
        }
    }

    pub fn keep_apart(&mut self, id: TextureId) {
        if self.apart.insert(id, ()).is_none() && self.residents.get(id).is_some_and(|resident| resident.slot.is_some())
        {
            self.forget(id);
        }
    }

    pub fn sampled(&self, id: Option<TextureId>) -> &wgpu::TextureView {
        id.map_or(&self.blank.view, |id| self.view(id))
    }

    pub fn forget(&mut self, id: TextureId) {
        if let Some(Resident { page, slot, .. }) = self.residents.remove(id)
            && slot.is_none_or(|slot| self.atlas.free(page, slot))
            && let Some(mut page) = self.pages.remove(page)
        {
            page.charge.refile(Category::Transient);
            self.spare.push(page);
            while self.spare.len() > SPARE_PAGES
                || self.spare.iter().map(|page| page.charge.bytes()).sum::<usize>() > SPARE_BYTES
            {
                self.spare.remove(0);
            }
        }
    }

    /// An empty image has no home, and no quad that would ask for one.
    pub fn home(&self, id: TextureId) -> Home {
        self.residents.get(id).map_or_else(Home::default, |&Resident { page, origin, .. }| Home {
            page,
            origin: origin.map(f32::from).into(),
            texel_size: self.pages[page].size.as_vec2().recip(),
        })
    }

    pub fn view(&self, id: TextureId) -> &wgpu::TextureView {
        &self.pages[self.residents[id].page].view
    }

    pub fn binding(&self, page: Option<PageId>, filter: Option<Filter>) -> &wgpu::BindGroup {
        &page.map_or(&self.blank, |page| &self.pages[page]).bindings[filter.unwrap_or(Filter::Point) as usize]
    }
}
