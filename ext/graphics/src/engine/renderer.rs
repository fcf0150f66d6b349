//! The boundary behind which the two renderers sit.

use std::sync::Arc;

use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::job::Job;
use crate::{Cancel, Pacing, Picture, Result, Work};

/// All that this crate knows of a window.
pub trait WindowHandle: HasWindowHandle + HasDisplayHandle + Send + Sync {}

impl<T: HasWindowHandle + HasDisplayHandle + Send + Sync> WindowHandle for T {}

/// What one Job came to.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub draw_calls: usize,
    pub quads: usize,
    /// Whether a loop of an effect was given up. Draws with such loops may then be missing from the picture.
    pub overran: bool,
}

/// A renderer knows textures and Jobs, and any thread may call it. A method may answer
/// `Error::DeviceLost`, after which the renderer is dropped. The defaults suit one with no device.
pub(crate) trait Renderer: Send + Sync {
    /// The name of its adapter.
    fn adapter(&self) -> Option<&str> {
        None
    }

    /// Makes `picture` from `job`. Each input has pixels or was held a moment ago; if one has been let
    /// go since, the answer is `None`.
    fn render(&self, picture: &Picture, job: &Job, cancel: &Cancel) -> Result<Option<Tally>>;

    /// False if `job` has a picture that is too large for it, or an effect that it cannot run.
    fn accepts(&self, _job: &Job) -> bool {
        true
    }

    /// Whether it has a texture of `picture`.
    fn holds(&self, _picture: &Picture) -> bool {
        false
    }

    /// Gives a picture its pixels, if it still holds it.
    fn read(&self, _picture: &Picture, _cancel: &Cancel) -> Result<()> {
        Ok(())
    }

    /// How long it would take to finish `work`, after what it has been given already.
    fn delay_for(&self, work: Work) -> Work {
        work
    }

    /// Shows a picture that it holds or that has pixels. False if it cannot draw to this window.
    fn present(&self, _picture: &Picture, _window: Arc<dyn WindowHandle>, _pacing: Pacing) -> Result<bool> {
        Ok(false)
    }

    /// Lets go of the window that `present` was given, so that it can close.
    fn release_window(&self) {}

    /// Frees the textures of pictures that have gone, and with `all_spare` what it keeps for reuse too.
    fn trim(&self, _all_spare: bool) {}

    /// Reports a lost device.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// Destroys its device behind its own back, as a driver reset does. False if it has none.
    fn lose_device(&self) -> bool {
        false
    }
}
