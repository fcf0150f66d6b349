//! The boundary behind which the two renderers sit, and the choice between them.

use super::{Graphics, TextureId, Textures};
use crate::cpu::Cpu;
use crate::draw::Pass;
use crate::gpu::{Gpu, Readback};
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RendererKind {
    Gpu,
    Cpu,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RendererChoice {
    /// wgpu on a hardware adapter if there is one, else the CPU.
    Auto,
    Only(RendererKind),
}

impl RendererChoice {
    pub fn from_environment() -> Result<Self> {
        let setting = std::env::var_os("DXRUBY_RENDERER").unwrap_or_default();
        match setting.to_string_lossy().trim().to_ascii_lowercase().as_str() {
            "" | "auto" => Ok(Self::Auto),
            "gpu" => Ok(Self::Only(RendererKind::Gpu)),
            "cpu" => Ok(Self::Only(RendererKind::Cpu)),
            other => Err(Error::UnknownRenderer(other.into())),
        }
    }

    pub(super) fn start(self) -> Result<Box<dyn Renderer>> {
        Ok(match self {
            Self::Only(RendererKind::Cpu) => Box::new(Cpu::new()),
            Self::Only(RendererKind::Gpu) => Box::new(Gpu::open(true)?),
            Self::Auto => match Gpu::open(false) {
                Ok(gpu) => Box::new(gpu),
                Err(_) => Box::new(Cpu::new()),
            },
        })
    }
}

/// A renderer knows textures, and how to fill an ordered list of quads. Any method may
/// answer `Error::DeviceLost`, after which the renderer is replaced.
pub(crate) trait Renderer {
    /// Returns the number of draw calls made.
    fn render(&mut self, pass: &Pass, textures: &mut Textures) -> Result<usize>;

    /// Gives a texture its storage, holding its `pixels` or its `background`.
    fn prepare(&mut self, id: TextureId, textures: &mut Textures) -> Result<()>;

    /// Starts to copy a target's picture from the device; `None` if its `pixels` are the picture.
    fn start_read(&mut self, id: TextureId, textures: &mut Textures) -> Result<Option<Readback>>;

    fn forget(&mut self, id: TextureId);

    /// The device behind this renderer, if it has one.
    fn gpu(&mut self) -> Option<&mut Gpu> {
        None
    }
}

impl Graphics {
    pub fn renderer_kind(&mut self) -> Result<RendererKind> {
        let has_device = self.with_renderer(|renderer, _| Ok(renderer.gpu().is_some()))?;
        Ok(if has_device { RendererKind::Gpu } else { RendererKind::Cpu })
    }

    /// Starts the renderer if need be, and replaces it if `work` finds its device lost.
    pub(super) fn with_renderer<R>(
        &mut self,
        work: impl FnOnce(&mut dyn Renderer, &mut Textures) -> Result<R>,
    ) -> Result<R> {
        self.leave_inherited_device();
        let renderer = match &mut self.renderer {
            Some(renderer) => renderer,
            unstarted => unstarted.insert((self.choose)()?.start()?),
        };
        let result = work(renderer.as_mut(), &mut self.textures);
        if matches!(result, Err(Error::DeviceLost)) {
            self.replace_device();
        }
        result
    }

    /// Destroys the device behind the renderer's back, as a driver reset does. False if there is none.
    pub fn lose_device(&mut self) -> Result<bool> {
        self.with_renderer(|renderer, _| Ok(renderer.gpu().map(|gpu| gpu.destroy_device()).is_some()))
    }

    /// A forked child hangs on its parent's device, even in dropping it, so it leaks that and uses the CPU.
    pub(super) fn leave_inherited_device(&mut self) {
        if self.renderer.as_mut().and_then(|renderer| renderer.gpu()).is_some_and(|gpu| gpu.is_inherited()) {
            self.registry.leak_readbacks();
            std::mem::forget(self.renderer.replace(Box::new(Cpu::new())));
            self.rebuild_targets();
        }
    }
}
