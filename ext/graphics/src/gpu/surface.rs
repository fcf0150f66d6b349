use std::sync::Arc;

use wgpu::CurrentSurfaceTexture as Current;
use wgpu::TextureFormat::{Bgra8Unorm, Rgba8Unorm};

use super::Device;
use crate::{Error, Result, WindowHandle};

pub struct Surface {
    raw: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    blitter: wgpu::util::TextureBlitter,
}

impl Surface {
    pub fn new(device: &Device, window: Arc<dyn WindowHandle>) -> Option<Self> {
        let raw = device.instance.create_surface(window).ok()?;
        let offered = raw.get_capabilities(&device.adapter);
        // DXRuby has no gamma, so an sRGB format would change every colour.
        let format = offered.formats.into_iter().find(|format| matches!(format, Bgra8Unorm | Rgba8Unorm))?;
        let config = wgpu::SurfaceConfiguration {
            format,
            // The frame clock sets the pace, whatever the display's rate.
            present_mode: [wgpu::PresentMode::Mailbox]
                .into_iter()
                .find(|mode| offered.present_modes.contains(mode))
                .unwrap_or(wgpu::PresentMode::AutoNoVsync),
            ..raw.get_default_config(&device.adapter, 0, 0)?
        };
        Some(Self { raw, config, blitter: wgpu::util::TextureBlitter::new(&device.raw, format) })
    }

    /// Skips the frame if the window cannot take one now. False if the surface must be made anew.
    pub fn show(&mut self, device: &Device, frame: &wgpu::TextureView) -> Result<bool> {
        let size = (frame.texture().width(), frame.texture().height());
        if (self.config.width, self.config.height) != size {
            (self.config.width, self.config.height) = size;
            self.raw.configure(&device.raw, &self.config);
            match device.check() {
                // The window changed size, or went away, since it was measured.
                Err(Error::Gpu(_)) => return Ok(false),
                outcome => outcome?,
            }
        }
        let (texture, outdated) = match self.raw.get_current_texture() {
            Current::Success(texture) => (Some(texture), false),
            Current::Suboptimal(texture) => (Some(texture), true),
            Current::Outdated => (None, true),
            Current::Timeout | Current::Occluded => (None, false),
            Current::Lost | Current::Validation => {
                return if matches!(device.check(), Err(Error::DeviceLost)) {
                    Err(Error::DeviceLost)
                } else {
                    Ok(false)
                };
            }
        };
        if outdated {
            self.config.width = 0;
        }
        if let Some(texture) = texture {
            let mut encoder = device.encoder();
            self.blitter.copy(&device.raw, &mut encoder, frame, &texture.texture.create_view(&Default::default()));
            device.submit(encoder)?;
            device.queue.present(texture);
        }
        Ok(true)
    }
}
