//! Making, updating and reading targets.

use super::{Graphics, Source, SourceId, Texture, TextureId};
use crate::draw::{Blend, Builder, EffectUse, Filters, Paint, Pass, Placed, Quad, Queue};
use crate::gpu::Readback;
use crate::image::Bitmap;
use crate::{Color, Error, Result, Size};

#[derive(Clone, Copy)]
pub struct Update<'a> {
    pub queue: &'a Queue,
    /// The visible cells of each of the queue's tile maps in turn.
    pub cells: &'a [u32],
    pub effects: &'a [EffectUse<'a>],
    /// `None` draws over the last picture.
    pub clear: Option<Color>,
    pub filters: Filters,
}

pub enum Reading {
    Done(Bitmap),
    /// Wait for it, then pass it to `finish_read`.
    Started(Readback),
}

impl Graphics {
    /// The target gets its storage when it is first used, so this starts no renderer.
    pub fn create_target(&mut self, size: Size, background: Color) -> Source {
        let texture = self.add_target_texture(size, background);
        self.add_source(texture, size.into())
    }

    /// Draws that wait for `target` will see its new size.
    pub fn resize_target(&mut self, target: &mut Source, size: Size, background: Color) {
        let texture = self.add_target_texture(size, background);
        self.textures[texture].users = 1;
        let entry = &mut self.sources[target.id];
        (entry.rect, entry.opaque, target.size) = (size.into(), None, size);
        let old = std::mem::replace(&mut entry.texture, texture);
        self.release_texture(old);
    }

    /// A new target with the same picture.
    pub fn copy_target(&mut self, target: &Source) -> Result<Source> {
        let original = self.place(target.id)?;
        let copy = self.create_target(target.size, self.textures[original.texture].background);
        let whole = Quad {
            area: original.rect,
            texel: [0, 0],
            texture: 0,
            warp: Quad::UNWARPED,
            paint: Paint::new(255, Blend::None),
        };
        self.render(&Pass::single(self.sources[copy.id].texture, &[whole], &[], &[original]))?;
        Ok(copy)
    }

    pub fn update(&mut self, target: &Source, update: Update) -> Result<()> {
        self.release_dropped();
        if self.registry.frame_is_overdue() {
            self.end_frame()?;
        }
        let queue = update.queue;
        // A target that is drawn on itself is read from a copy of its last picture.
        let earlier = queue.sources.contains(&target.id).then(|| self.copy_target(target)).transpose()?;
        memory::with_arena(|arena| {
            let sources = arena.alloc_slice_try_fill_iter(
                queue
                    .sources
                    .iter()
                    .map(|&id| self.place(earlier.as_ref().filter(|_| id == target.id).map_or(id, |copy| copy.id))),
            )?;
            let Builder { quads, warps, shadings, .. } = Builder::build(arena, update, sources, target.size)?;
            let texture = self.sources[target.id].texture;
            self.stats.draw_calls = self.render(&Pass {
                target: texture,
                clear: update.clear,
                quads: &quads,
                warps: &warps,
                shadings: &shadings,
                textures: sources,
            })?;
            self.stats.quads = quads.len();
            let entry = &mut self.sources[target.id];
            let opaque_before = update.clear.map_or(entry.opaque == Some(true), |color| color.alpha() == 255);
            entry.opaque = Some(opaque_before && !queue.overwrites_alpha());
            Ok(())
        })
    }

    pub fn start_read(&mut self, target: &Source) -> Result<Reading> {
        let id = self.sources[target.id].texture;
        Ok(match self.start_copy(id)? {
            Some(readback) => Reading::Started(readback),
            None => Reading::Done(self.textures[id].pixels_or_background()?.view().to_bitmap()?),
        })
    }

    pub fn finish_read(&mut self, readback: &Readback) -> Result<Bitmap> {
        let pixels = readback.pixels();
        self.collect_copies()?;
        let pixels = pixels?;
        self.keep_copy(readback, || pixels.view().to_bitmap())?;
        Ok(pixels)
    }

    pub(super) fn render(&mut self, pass: &Pass) -> Result<usize> {
        let (draw_calls, on_device) =
            self.with_renderer(|renderer, textures| Ok((renderer.render(pass, textures)?, renderer.gpu().is_some())))?;
        let texture = &mut self.textures[pass.target];
        texture.background = pass.clear.unwrap_or(texture.background);
        let blank = pass.clear.is_some() && pass.quads.is_empty();
        if blank && on_device {
            texture.pixels = None;
        }
        self.registry.note_update(pass.target, blank);
        Ok(draw_calls)
    }

    pub(super) fn place(&mut self, id: SourceId) -> Result<Placed> {
        let entry = self.sources.get_mut(id).ok_or(Error::Disposed)?;
        let texture = &self.textures[entry.texture];
        let sheet = texture.pixels.as_ref().filter(|_| !texture.is_target);
        let opaque =
            *entry.opaque.get_or_insert_with(|| sheet.is_some_and(|pixels| pixels.view().part(entry.rect).is_opaque()));
        Ok(Placed { texture: entry.texture, rect: entry.rect, whole: texture.size, opaque })
    }

    fn add_target_texture(&mut self, size: Size, background: Color) -> TextureId {
        let id = self.add_texture(Texture { size, pixels: None, background, dirty: None, is_target: true, users: 0 });
        self.registry.enter(id);
        id
    }
}
