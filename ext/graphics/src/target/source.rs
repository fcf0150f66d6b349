use std::sync::atomic::AtomicU64;
use std::sync::mpsc::Sender;

use slotmap::new_key_type;

use super::{Graphics, Texture, TextureId};
use crate::{Rect, Size};

new_key_type! { pub(crate) struct SourceId; }

/// Owns an image or a target. Dropping it disposes that, and fails the updates that still wait to draw it.
pub struct Source {
    pub(crate) id: SourceId,
    pub(super) size: Size,
    /// The epoch of the queue that last entered this source, and its index there; see `Queue::known_index`.
    pub(crate) last_queued: AtomicU64,
    dropped: Sender<SourceId>,
}

impl Source {
    /// About what an image costs beyond its pixels.
    pub(crate) const OVERHEAD_BYTES: usize = 256;

    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }
}

impl Drop for Source {
    fn drop(&mut self) {
        // With the `Graphics` gone there is nothing left to release.
        let _ = self.dropped.send(self.id);
    }
}

pub(super) struct SourceEntry {
    pub texture: TextureId,
    pub rect: Rect,
    /// `None` until it is worked out again after a change.
    pub opaque: Option<bool>,
}

impl Graphics {
    pub(super) fn add_texture(&mut self, texture: Texture) -> TextureId {
        self.release_dropped();
        self.pixel_bytes += texture.bytes();
        self.textures.insert(texture)
    }

    pub(super) fn add_source(&mut self, texture: TextureId, rect: Rect) -> Source {
        self.textures[texture].users += 1;
        let id = self.sources.insert(SourceEntry { texture, rect, opaque: None });
        Source { id, size: rect.size, last_queued: AtomicU64::new(0), dropped: self.dropped.0.clone() }
    }

    /// Frees what dropped `Source`s held.
    pub fn release_dropped(&mut self) {
        while let Ok(id) = self.dropped.1.try_recv() {
            if let Some(entry) = self.sources.remove(id) {
                self.release_texture(entry.texture);
            }
        }
    }

    /// Also frees what is kept only in case it is wanted again.
    pub fn trim(&mut self) {
        self.release_dropped();
        self.leave_inherited_device();
        if let Some(gpu) = self.renderer.as_mut().and_then(|renderer| renderer.gpu()) {
            gpu.trim();
        }
    }

    pub(super) fn release_texture(&mut self, id: TextureId) {
        let texture = &mut self.textures[id];
        texture.users -= 1;
        if texture.users == 0 {
            self.pixel_bytes -= texture.bytes();
            // First, since it rebuilds every target in the registry.
            self.leave_inherited_device();
            self.textures.remove(id);
            self.registry.leave(id);
            if let Some(renderer) = &mut self.renderer {
                renderer.forget(id);
            }
        }
    }
}
