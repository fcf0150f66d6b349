//! Small sheets share pages, so that drawing them in any order takes few draw calls.

use etagere::{AllocId, AtlasAllocator, size2};

use super::Device;
use super::page::Page;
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

/// Writes `texels`, which are the `changed` part of the sheet at `origin`, and their part of its ring.
pub fn write_with_gutter(device: &Device, page: &Page, origin: [u16; 2], sheet: Size, changed: Rect, texels: View) {
    let gutter_if = |touches_edge: bool| if touches_edge { GUTTER } else { 0 };
    let [left, top] = [changed.x == 0, changed.y == 0].map(gutter_if);
    let [right, bottom] = [changed.right() == sheet.width, changed.bottom() == sheet.height].map(gutter_if);
    let ringed = Size::new(left + changed.size.width + right, top + changed.size.height + bottom);
    memory::with_arena(|arena| {
        let mut rows = memory::ArenaVec::with_capacity_in(ringed.area(), arena);
        for y in 0..ringed.height {
            let row = texels.row(y.saturating_sub(top).min(changed.size.height - 1).into());
            rows.extend_from_slice_copy(&row[..left.into()]);
            rows.extend_from_slice_copy(row);
            rows.extend_from_slice_copy(&row[row.len() - usize::from(right)..]);
        }
        let rect = Rect { x: origin[0] + changed.x - left, y: origin[1] + changed.y - top, size: ringed };
        page.write_rows(device, rect, &rows, ringed.width.into());
    });
}
