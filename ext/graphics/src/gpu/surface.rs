//! Showing frames in a window through the device.
//!
//! A surface fails now and then in ordinary use, as when the window changes size under it. That costs one frame, and the
//! surface is made anew. One that keeps failing is given up, so that the engine can find another way to the window.

use std::sync::Arc;

use wgpu::CurrentSurfaceTexture as Current;
use wgpu::PresentMode;
use wgpu::TextureFormat::{Bgra8Unorm, Rgba8Unorm};

use super::Device;
use crate::{Error, Pacing, Result, WindowHandle};

/// Half a second of frames.
const MAX_FAILURES: u32 = 30;

#[derive(Default)]
pub struct Presenter {
    surface: Option<Surface>,
    has_had_surface: bool,
    failures: Failures,
}

impl Presenter {
    /// False if the device cannot draw to this window. True may still have skipped the frame.
    pub fn show(
        &mut self,
        device: &Device,
        window: Arc<dyn WindowHandle>,
        frame: &wgpu::TextureView,
        pacing: Pacing,
    ) -> Result<bool> {
        if self.surface.is_none() {
            self.surface = Surface::new(device, window);
        }
        self.has_had_surface |= self.surface.is_some();
        if !self.has_had_surface {
            self.failures.give_up();
            return Ok(false);
        }
        let outcome = match self.surface.as_mut().map(|surface| surface.show(device, frame, pacing)) {
            // If the window has been taken away, the desktop will soon say so.
            None | Some(Err(Error::Gpu(_))) => Outcome::Failed,
            Some(outcome) => outcome?,
        };
        if outcome == Outcome::Failed {
            self.release_window();
        }
        self.failures.note(outcome, size_of_frame(frame));
        Ok(!self.has_given_up())
    }

    /// It stays so for later windows too.
    pub fn has_given_up(&self) -> bool {
        self.failures.are_too_many()
    }

    pub fn release_window(&mut self) {
        self.surface = None;
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Shown,
    /// Nobody can see the window.
    Hidden,
    Failed,
}

/// Those in a row at one size. While a user drags the window's edge, any number may fail.
#[derive(Default)]
struct Failures {
    count: u32,
    size: [u32; 2],
}

impl Failures {
    fn note(&mut self, outcome: Outcome, size: [u32; 2]) {
        if outcome == Outcome::Shown || size != self.size {
            *self = Self { count: 0, size };
        }
        self.count += u32::from(outcome == Outcome::Failed);
    }

    fn give_up(&mut self) {
        self.count = MAX_FAILURES;
    }

    fn are_too_many(&self) -> bool {
        self.count >= MAX_FAILURES
    }
}

struct Surface {
    raw: wgpu::Surface<'static>,
    /// Its width is 0 until it has been applied.
    config: wgpu::SurfaceConfiguration,
    present_modes: Vec<PresentMode>,
    blitter: wgpu::util::TextureBlitter,
}

impl Surface {
    fn new(device: &Device, window: Arc<dyn WindowHandle>) -> Option<Self> {
        let raw = device.instance.create_surface(window).ok()?;
        let offered = raw.get_capabilities(&device.adapter);
        // DXRuby has no gamma, so an sRGB format would change every colour.
        let format = offered.formats.into_iter().find(|format| matches!(format, Bgra8Unorm | Rgba8Unorm))?;
        let config = wgpu::SurfaceConfiguration { format, ..raw.get_default_config(&device.adapter, 0, 0)? };
        let blitter = wgpu::util::TextureBlitter::new(&device.raw, format);
        Some(Self { raw, config, present_modes: offered.present_modes, blitter })
    }

    fn show(&mut self, device: &Device, frame: &wgpu::TextureView, pacing: Pacing) -> Result<Outcome> {
        self.configure(device, size_of_frame(frame), present_mode(pacing, &self.present_modes))?;
        let texture = match self.raw.get_current_texture() {
            Current::Success(texture) => texture,
            Current::Suboptimal(texture) => {
                self.config.width = 0;
                texture
            }
            Current::Occluded => return Ok(Outcome::Hidden),
            Current::Outdated | Current::Timeout | Current::Lost | Current::Validation => {
                return device.check().map(|()| Outcome::Failed);
            }
        };
        let mut encoder = device.encoder();
        self.blitter.copy(&device.raw, &mut encoder, frame, &texture.texture.create_view(&Default::default()));
        device.submit(encoder)?;
        device.queue.present(texture);
        // Its error would else be taken for one of the next update.
        device.check().map(|()| Outcome::Shown)
    }

    fn configure(&mut self, device: &Device, size: [u32; 2], present_mode: PresentMode) -> Result<()> {
        if [self.config.width, self.config.height] == size && self.config.present_mode == present_mode {
            return Ok(());
        }
        [self.config.width, self.config.height] = size;
        self.config.present_mode = present_mode;
        self.raw.configure(&device.raw, &self.config);
        device.check()
    }
}

fn size_of_frame(frame: &wgpu::TextureView) -> [u32; 2] {
    [frame.texture().width(), frame.texture().height()]
}

fn present_mode(pacing: Pacing, offered: &[PresentMode]) -> PresentMode {
    match pacing {
        Pacing::WithDisplay => PresentMode::Fifo,
        Pacing::AtOnce if offered.contains(&PresentMode::Mailbox) => PresentMode::Mailbox,
        Pacing::AtOnce => PresentMode::AutoNoVsync,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gives_up(frames: impl IntoIterator<Item = (Outcome, u32)>) -> bool {
        let mut failures = Failures::default();
        frames.into_iter().any(|(outcome, width)| {
            failures.note(outcome, [width, 480]);
            failures.are_too_many()
        })
    }

    fn in_turns(outcomes: &[Outcome]) -> impl Iterator<Item = (Outcome, u32)> {
        outcomes.iter().cycle().take(999).map(|&outcome| (outcome, 640))
    }

    #[test]
    fn gives_up_only_on_a_surface_that_never_shows() {
        assert!(gives_up(in_turns(&[Outcome::Failed])));
        assert!(gives_up(in_turns(&[Outcome::Failed, Outcome::Hidden])));
        assert!(!gives_up(in_turns(&[Outcome::Failed, Outcome::Failed, Outcome::Shown])));
        assert!(!gives_up(in_turns(&[Outcome::Hidden])));
        assert!(!gives_up((100..999).map(|width| (Outcome::Failed, width))));
    }

    #[test]
    fn waits_for_the_display_only_when_asked() {
        use PresentMode::*;
        assert_eq!(present_mode(Pacing::WithDisplay, &[Mailbox, Fifo]), Fifo);
        assert_eq!(present_mode(Pacing::AtOnce, &[Immediate, Mailbox, Fifo]), Mailbox);
        assert_eq!(present_mode(Pacing::AtOnce, &[Immediate, Fifo]), AutoNoVsync);
    }
}
