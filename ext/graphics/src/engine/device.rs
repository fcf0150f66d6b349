//! Which renderer is in use: opening a device, replacing one that is lost or does not work, and giving up on them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use fork::{Lock, Process};

use super::Renderer;
use crate::Result;

/// After this many losses with no work done between them, the CPU takes over.
const MAX_FRUITLESS_LOSSES: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RendererKind {
    Gpu,
    Cpu,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RendererChoice {
    /// The CPU until a window opens, and then a hardware adapter if one works.
    Auto,
    /// For `Gpu`, any adapter, software ones too.
    Only(RendererKind),
}

/// Takes whether software will do, and the names of the adapters to pass over.
pub(super) type Opener = Box<dyn Fn(bool, &[String]) -> Result<Arc<dyn Renderer>> + Send + Sync>;

pub(super) struct DeviceSlot {
    choice: RendererChoice,
    opener: Opener,
    /// Outside `state`, so that the `cpu` renderer's path takes no lock.
    is_wanted: AtomicBool,
    state: Lock<State>,
    /// Held while one opens, which is too long for `state`.
    opening: Mutex<()>,
}

#[derive(Default)]
struct State {
    open: Option<Arc<dyn Renderer>>,
    /// The process that first loaded a driver. Its forked children hang on that driver, even in dropping it.
    driver_owner: Option<Process>,
    losses: u64,
    fruitless_losses: u32,
    /// The adapters that opened, and then did not work.
    rejected: Vec<String>,
}

impl DeviceSlot {
    pub fn new(choice: RendererChoice) -> Self {
        Self::with_opener(choice, Box::new(open_gpu))
    }

    pub fn with_opener(choice: RendererChoice, opener: Opener) -> Self {
        let is_wanted = choice == RendererChoice::Only(RendererKind::Gpu);
        Self { choice, opener, is_wanted: is_wanted.into(), state: Lock::default(), opening: Mutex::new(()) }
    }

    /// Whether work goes to a device, which may have yet to be opened.
    #[inline]
    pub fn is_wanted(&self) -> bool {
        self.is_wanted.load(Ordering::Relaxed) && self.state.lock().driver_owner.is_none_or(Process::is_current)
    }

    /// Under `Auto`, the first window is the time to try for one.
    pub fn note_window(&self) {
        if self.choice == RendererChoice::Auto && self.state.lock().driver_owner.is_none() {
            self.is_wanted.store(true, Ordering::Relaxed);
        }
    }

    /// Whether a device that refuses work, or cannot draw to the window, is to be `reject`ed.
    pub fn may_reject(&self) -> bool {
        self.choice == RendererChoice::Auto
    }

    /// The device, if it is open.
    #[inline]
    pub fn current(&self) -> Option<Arc<dyn Renderer>> {
        if self.is_wanted() { self.state.lock().open.clone() } else { None }
    }

    /// Opens one unless another thread just has. `None` if the CPU takes over instead.
    pub fn open(&self) -> Result<Option<Arc<dyn Renderer>>> {
        self.state.lock().driver_owner = Some(Process::current());
        let _alone = self.opening.lock().unwrap_or_else(PoisonError::into_inner);
        if !self.is_wanted() || self.current().is_some() {
            return Ok(self.current());
        }
        let was_asked_for = self.choice != RendererChoice::Auto;
        let rejected = self.state.lock().rejected.clone();
        match (self.opener)(was_asked_for, &rejected) {
            Ok(device) => self.state.lock().open = Some(device),
            Err(error) if was_asked_for && self.losses() == 0 => return Err(error),
            Err(_) => self.give_up(),
        }
        Ok(self.current())
    }

    /// The next work opens another adapter, or goes to the CPU if none is left.
    pub fn reject(&self, device: &Arc<dyn Renderer>) {
        let mut state = self.state.lock();
        if state.open.take_if(|open| Arc::ptr_eq(open, device)).is_some() {
            state.rejected.extend(device.adapter().map(String::from));
        }
    }

    /// The CPU takes over for good.
    fn give_up(&self) {
        self.is_wanted.store(false, Ordering::Relaxed);
        let closed = self.state.lock().open.take();
        drop(closed);
    }

    pub fn losses(&self) -> u64 {
        self.state.lock().losses
    }

    pub fn note_work_done(&self) {
        self.state.lock().fruitless_losses = 0;
    }

    /// Several threads may find one loss, which counts once.
    pub fn note_loss(&self, lost: &Arc<dyn Renderer>) {
        let mut state = self.state.lock();
        if state.open.take_if(|open| Arc::ptr_eq(open, lost)).is_some() {
            state.losses += 1;
            state.fruitless_losses += 1;
            self.is_wanted.store(state.fruitless_losses < MAX_FRUITLESS_LOSSES, Ordering::Relaxed);
        }
    }
}

#[cfg(feature = "gpu")]
fn open_gpu(allow_software: bool, rejected: &[String]) -> Result<Arc<dyn Renderer>> {
    Ok(Arc::new(crate::gpu::Gpu::open(allow_software, rejected)?))
}

#[cfg(feature = "gpu")]
pub use crate::gpu::best_adapter;

#[cfg(not(feature = "gpu"))]
fn open_gpu(_allow_software: bool, _rejected: &[String]) -> Result<Arc<dyn Renderer>> {
    Err(left_out())
}

/// The name of the adapter that the `gpu` renderer would take, and whether it is a software one.
#[cfg(not(feature = "gpu"))]
pub fn best_adapter() -> Result<(String, bool)> {
    Err(left_out())
}

#[cfg(not(feature = "gpu"))]
fn left_out() -> crate::Error {
    crate::Error::NoAdapter("this build leaves out the gpu feature".into())
}
