//! Small sheets share pages, so that drawing them in any order takes few draw calls.

use etagere::{AllocId, AtlasAllocator, size2};

use super::residents::PageId;
use crate::image::View;
use crate::{Rect, Size};

pub const PAGE_SIZE: Size = Size::new(2048, 2048);
const LARGEST_SHEET: u16 = 512;
/// Each sheet is ringed by a copy of its border, which makes filtering clamp as on a texture of its own.
const GUTTER: u16 = 1;

#[derive(Default)]
pub struct Atlas {
    pages: Vec<(PageId, AtlasAllocator)>,
}

impl Atlas {
    pub fn takes(size: Size) -> bool {
        size.width <= LARGEST_SHEET && size.height <= LARGEST_SHEET
    }

    pub fn add_page(&mut self, page: PageId) {
        self.pages.push((page, AtlasAllocator::new(size2(PAGE_SIZE.width.into(), PAGE_SIZE.height.into()))));
    }

    /// The page, the slot and where the sheet's first texel goes; `None` if a new page is needed.
    pub fn allocate(&mut self, size: Size) -> Option<(PageId, AllocId, [u16; 2])> {
        let ringed = size2((size.width + 2 * GUTTER).into(), (size.height + 2 * GUTTER).into());
        self.pages.iter_mut().find_map(|(page, space)| {
            let slot = space.allocate(ringed)?;
            Some((*page, slot.id, slot.rectangle.min.to_array().map(|edge| edge as u16 + GUTTER)))
        })
    }

    /// True if that emptied a page, which has left the atlas. The last page stays.
    pub fn free(&mut self, page: PageId, slot: AllocId) -> bool {
        let Some(index) = self.pages.iter().position(|(id, _)| *id == page) else { return false };
        self.pages[index].1.deallocate(slot);
        let spare = self.pages[index].1.is_empty() && self.pages.len() > 1;
        if spare {
            self.pages.remove(index);
        }
        spare
    }
}

/// The `changed` part of a sheet at `origin`, with the ring around it: where it goes, and its texels.
pub fn with_gutter<'a>(arena: &'a memory::Arena, sheet: View, changed: Rect, origin: [u16; 2]) -> (Rect, &'a [u32]) {
    let ringed = Size::new(changed.size.width + 2 * GUTTER, changed.size.height + 2 * GUTTER);
    let mut texels = memory::ArenaVec::with_capacity_in(ringed.area(), arena);
    for y in changed.y..changed.y + ringed.height {
        let row = sheet.row(y.saturating_sub(GUTTER).min(sheet.size.height - 1).into());
        texels.push(row[usize::from(changed.x.saturating_sub(GUTTER))]);
        texels.extend_from_slice_copy(&row[changed.x.into()..changed.right().into()]);
        texels.push(row[usize::from(changed.right().min(sheet.size.width - 1))]);
    }
    (
        Rect { x: origin[0] + changed.x - GUTTER, y: origin[1] + changed.y - GUTTER, size: ringed },
        texels.into_bump_slice(),
    )
}
