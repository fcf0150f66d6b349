//! Which pixels the device has a copy of, and where.

use foldhash::HashMap;
use memory::Category;
use slotmap::{SlotMap, new_key_type};

use super::atlas::{self, Atlas};
use super::page::Page;
use super::{Device, Pipelines};
use crate::image::Sheet;
use crate::job::Texture;
use crate::lease::{Lease, LeaseId};
use crate::{Color, Filter, Picture, Rect, Result, Size, Source};

const SPARE_PAGES: usize = 64;
const SPARE_BYTES: usize = 32 << 20;

new_key_type! { pub struct PageId; }

/// The ways in which a device may hold one sheet. A picture is always `Weighted`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// With premultiplied colours, as nearly every draw wants it.
    Weighted,
    Plain,
    /// Plain, and on a page of its own, since an effect's coordinates and wrapping span a whole texture.
    Whole,
}

impl Form {
    pub const ALL: [Self; 3] = [Self::Weighted, Self::Plain, Self::Whole];
}

struct Resident {
    page: PageId,
    origin: [u16; 2],
    /// `None` if it has the page to itself.
    slot: Option<etagere::AllocId>,
    /// Of the sheet that was last uploaded.
    version: Option<u64>,
}

/// Where a source's own texels are.
#[derive(Clone, Copy)]
pub struct Home {
    pub page: PageId,
    pub rect: Rect,
    /// Filtering past its edge would read other pixels, as it would for a shared tile.
    pub has_neighbours: bool,
}

pub struct Residents {
    pages: SlotMap<PageId, Page>,
    residents: HashMap<(LeaseId, Form), Resident>,
    atlas: Atlas,
    /// Bound for a batch that reads no texture, and for a sampler that has none.
    blank: Page,
    /// Pages whose owners have gone, oldest first.
    spare: Vec<Page>,
}

impl Residents {
    pub fn new(device: &Device, pipelines: &Pipelines) -> Self {
        let blank = Page::new(device, pipelines, Size::new(1, 1), false);
        blank.write_rows(device, Rect::new(0, 0, 1, 1), &[Color::BLACK.0], 1);
        Self {
            pages: SlotMap::default(),
            residents: HashMap::default(),
            atlas: Atlas::default(),
            spare: Vec::new(),
            blank,
        }
    }

    pub fn page(&self, page: PageId) -> &Page {
        &self.pages[page]
    }

    pub fn page_or_blank(&self, page: Option<PageId>) -> &Page {
        page.map_or(&self.blank, |page| self.page(page))
    }

    pub fn binding(&self, page: Option<PageId>, filter: Filter) -> &wgpu::BindGroup {
        &self.page_or_blank(page).bindings[filter as usize]
    }

    fn page_id_of(&self, picture: &Picture) -> Option<PageId> {
        Some(self.residents.get(&(picture.lease.id()?, Form::Weighted))?.page)
    }

    pub fn page_of(&self, picture: &Picture) -> Option<&Page> {
        self.page_id_of(picture).map(|page| self.page(page))
    }

    pub fn holds(&self, picture: &Picture) -> bool {
        self.page_id_of(picture).is_some()
    }

    /// Brings the device's copy of a source up to date. It is not empty, and a picture is held or has pixels.
    pub fn home(&mut self, device: &Device, pipelines: &Pipelines, source: &Source, form: Form) -> Result<Home> {
        let (page, [x, y]) = match &source.texture {
            Texture::Sheet(sheet) => self.upload_sheet(device, pipelines, sheet, form)?,
            Texture::Picture(picture) => (
                self.upload_picture(device, pipelines, picture)?.expect("the renderer checks its inputs first"),
                [0, 0],
            ),
        };
        let rect = Rect { x: x + source.rect.x, y: y + source.rect.y, ..source.rect };
        Ok(Home { page, rect, has_neighbours: source.rect.size != source.texture.size() })
    }

    /// `None` if it is not held, and has no pixels to upload.
    pub fn upload_picture(
        &mut self,
        device: &Device,
        pipelines: &Pipelines,
        picture: &Picture,
    ) -> Result<Option<PageId>> {
        if let Some(pixels) = picture.pixels().filter(|_| !self.holds(picture)) {
            let page = self.new_page(device, pipelines, picture.size(), true)?;
            self.pages[page].write(device, [0, 0], pixels.view());
            self.assign(picture, page);
        }
        Ok(self.page_id_of(picture))
    }

    fn upload_sheet(
        &mut self,
        device: &Device,
        pipelines: &Pipelines,
        sheet: &Sheet,
        form: Form,
    ) -> Result<(PageId, [u16; 2])> {
        let key = (sheet.lease().take(), form);
        if !self.residents.contains_key(&key) {
            let resident = self.find_place(device, pipelines, sheet.pixels().size(), form)?;
            self.residents.insert(key, resident);
        }
        let resident = self.residents.get_mut(&key).expect("it was just placed");
        if let Some(changed) = sheet.take_changes_since(resident.version) {
            let page = &self.pages[resident.page];
            let whole = sheet.pixels().view();
            let weighted = (form == Form::Weighted).then(|| whole.part(changed).premultiplied()).transpose()?;
            let texels = weighted.as_ref().map_or(whole.part(changed), |copy| copy.view());
            match resident.slot {
                Some(_) => atlas::write_with_gutter(device, page, resident.origin, whole.size, changed, texels),
                None => page.write(device, [changed.x, changed.y], texels),
            }
            resident.version = Some(sheet.version());
        }
        Ok((resident.page, resident.origin))
    }

    fn find_place(&mut self, device: &Device, pipelines: &Pipelines, size: Size, form: Form) -> Result<Resident> {
        if form == Form::Whole || !Atlas::takes(size) {
            let page = self.new_page(device, pipelines, size, false)?;
            return Ok(Resident { page, origin: [0, 0], slot: None, version: None });
        }
        loop {
            if let Some((page, slot, origin)) = self.atlas.allocate(size) {
                return Ok(Resident { page, origin, slot: Some(slot), version: None });
            }
            let page = self.new_page(device, pipelines, atlas::PAGE_SIZE, false)?;
            self.atlas.add_page(page);
        }
    }

    /// It holds anything. Give it to `assign` or to `free_page`.
    pub fn new_page(&mut self, device: &Device, pipelines: &Pipelines, size: Size, is_picture: bool) -> Result<PageId> {
        let page = match self.spare.iter().rposition(|page| page.size == size && page.is_picture == is_picture) {
            Some(index) => self.spare.remove(index),
            None => {
                let page = Page::new(device, pipelines, size, is_picture);
                device.check()?;
                page
            }
        };
        page.charge.refile(Page::category(is_picture));
        Ok(self.pages.insert(page))
    }

    /// Notes that `page` shows `picture`.
    pub fn assign(&mut self, picture: &Picture, page: PageId) {
        self.release(picture);
        let resident = Resident { page, origin: [0, 0], slot: None, version: None };
        self.residents.insert((picture.lease.take(), Form::Weighted), resident);
    }

    /// Takes a picture's page from it, to be painted over.
    pub fn take_page(&mut self, picture: &Picture) -> Option<PageId> {
        Some(self.residents.remove(&(picture.lease.id()?, Form::Weighted))?.page)
    }

    pub fn release(&mut self, picture: &Picture) {
        if let Some(page) = self.take_page(picture) {
            self.free_page(page);
        }
    }

    /// Frees the copies whose leases have ended, but for those that are `needed` once more.
    pub fn release_ended(&mut self, needed: impl Iterator<Item = LeaseId>) {
        let mut ended = Lease::collect_ended();
        needed.for_each(|needed| ended.retain(|&lease| lease != needed));
        for key in ended.into_iter().flat_map(|lease| Form::ALL.map(|form| (lease, form))) {
            if let Some(Resident { page, slot, .. }) = self.residents.remove(&key)
                && slot.is_none_or(|slot| self.atlas.free(page, slot))
            {
                self.free_page(page);
            }
        }
    }

    pub fn free_page(&mut self, page: PageId) {
        if let Some(page) = self.pages.remove(page) {
            page.charge.refile(Category::Transient);
            self.spare.push(page);
        }
    }

    /// Called after a Job and not before, so that a large target can take over its own last page.
    pub fn limit_spare(&mut self) {
        let mut bytes = 0;
        let fitting = self.spare.iter().rev().take(SPARE_PAGES).take_while(|page| {
            bytes += page.charge.bytes();
            bytes <= SPARE_BYTES
        });
        let surplus = self.spare.len() - fitting.count();
        self.spare.drain(..surplus);
    }

    pub fn drop_spare(&mut self) {
        self.spare.clear();
    }
}
