//! The size of a winit window: asking for one, and telling which it has.

use std::time::{Duration, Instant};

use winit::dpi::PhysicalSize;
use winit::window::Window;

/// A window manager that has not granted a size by then is taken to have refused it.
const PATIENCE: Duration = Duration::from_millis(250);

pub fn whole_logical_pixels(physical: [u32; 2], density: f64) -> [u32; 2] {
    physical.map(|side| (f64::from(side) / density) as u32)
}

#[derive(Default)]
pub struct Sizing {
    /// Kept from events, since on X11 asking is a round trip, and a panic if the window has been destroyed.
    physical: [u32; 2],
    /// Physical pixels for each logical one.
    pub density: f64,
    /// A logical size that was asked for, and when. It counts as the window's while the answer is on its way.
    requested: Option<([f64; 2], Instant)>,
}

impl Sizing {
    pub fn of(window: &Window) -> Self {
        Self { physical: window.inner_size().into(), density: window.scale_factor(), requested: None }
    }

    pub fn physical(&self) -> [u32; 2] {
        self.physical
    }

    pub fn note_size(&mut self, size: PhysicalSize<u32>) {
        self.physical = size.into();
        self.requested = self.requested.filter(|&(wanted, _)| !self.has(wanted));
    }

    pub fn note_request(&mut self, size: [f64; 2]) {
        self.requested = Some((size, Instant::now()));
    }

    /// In logical pixels; `None` if it is `usual`.
    pub fn other_than(&self, usual: [f64; 2]) -> Option<[u32; 2]> {
        let size = match self.requested {
            Some((wanted, since)) if since.elapsed() < PATIENCE => wanted,
            _ if self.has(usual) => usual,
            _ => whole_logical_pixels(self.physical, self.density).map(f64::from),
        };
        (size != usual).then(|| size.map(|side| side as u32))
    }

    fn has(&self, logical: [f64; 2]) -> bool {
        self.physical == logical.map(|side| (side * self.density).round() as u32)
    }
}
