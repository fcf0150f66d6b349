//! The life cycle of images and targets, and the renderer that they share.

mod images;
mod presenting;
mod registry;
mod renderer;
mod source;
mod texture;
mod update;

use std::sync::mpsc::{Receiver, Sender, channel};

use slotmap::SlotMap;

pub use presenting::Presented;
use registry::Registry;
pub(crate) use renderer::Renderer;
pub use renderer::{RendererChoice, RendererKind};
pub use source::Source;
use source::SourceEntry;
pub(crate) use source::SourceId;
pub(crate) use texture::{Texture, TextureId, Textures};
pub use update::{Reading, Update};

#[derive(Clone, Copy, Debug, Default)]
pub struct Stats {
    pub live_images: usize,
    pub live_targets: usize,
    pub device_losses: u64,
    /// Of the last update.
    pub draw_calls: usize,
    /// Of the last update.
    pub quads: usize,
}

/// Every image and target, and the renderer, which starts when it is first needed.
pub struct Graphics {
    sources: SlotMap<SourceId, SourceEntry>,
    textures: Textures,
    registry: Registry,
    /// Asked when the renderer starts, not before.
    choose: fn() -> crate::Result<RendererChoice>,
    renderer: Option<Box<dyn Renderer>>,
    /// A `Source` may be dropped in the middle of anything, so it only posts its id here.
    dropped: (Sender<SourceId>, Receiver<SourceId>),
    pixel_bytes: usize,
    stats: Stats,
}

impl Graphics {
    pub fn new(choose: fn() -> crate::Result<RendererChoice>) -> Self {
        Self {
            sources: SlotMap::default(),
            textures: Textures::default(),
            registry: Registry::default(),
            choose,
            renderer: None,
            dropped: channel(),
            pixel_bytes: 0,
            stats: Stats::default(),
        }
    }

    pub fn stats(&mut self) -> Stats {
        self.release_dropped();
        let live_targets = self.registry.len();
        Stats { live_targets, live_images: self.sources.len() - live_targets, ..self.stats }
    }

    pub fn device_losses(&self) -> u64 {
        self.stats.device_losses
    }

    /// The size of all pictures, wherever they are held.
    pub fn pixel_bytes(&self) -> usize {
        self.pixel_bytes
    }
}
