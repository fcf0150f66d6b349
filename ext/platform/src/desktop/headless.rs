//! A desktop with no display: its window shows nothing, no one touches it, and each dialog is cancelled at once.

use super::{Desktop, Dialog, DialogKind, Mode, NOMINAL_MODE, WindowHandle, WindowSettings};
use crate::input::{PADS, Pad, Snapshot};
use crate::{Result, Viewport};

#[derive(Default)]
pub struct HeadlessDesktop {
    is_open: bool,
    /// Nothing takes the focus away again.
    has_focus: bool,
    mouse: [i32; 2],
}

impl Desktop for HeadlessDesktop {
    fn configure(&mut self, _: &WindowSettings) {}

    fn open(&mut self) -> Result<()> {
        self.is_open = true;
        self.has_focus = true;
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        self.is_open = false;
        Ok(())
    }

    fn is_open(&self) -> bool {
        self.is_open
    }

    fn needs_main_thread(&self) -> bool {
        false
    }

    fn native_handle(&self) -> u64 {
        0
    }

    fn modes(&mut self) -> Result<(Mode, Vec<Mode>)> {
        Ok((NOMINAL_MODE, vec![NOMINAL_MODE]))
    }

    fn visible_window(&self) -> Option<(WindowHandle, Viewport)> {
        None
    }

    fn show_pixels(&mut self, _: &[u32], _: [u32; 2]) -> Result<()> {
        Ok(())
    }

    fn pump(&mut self) -> Result<()> {
        Ok(())
    }

    fn sample(&mut self) -> Result<Snapshot> {
        Ok(Snapshot { active: self.has_focus, mouse: self.mouse, ..Snapshot::default() })
    }

    fn pads(&mut self) -> [Pad; PADS] {
        Default::default()
    }

    fn move_pointer(&mut self, to: [i32; 2]) {
        self.mouse = to;
    }

    fn show_dialog(&mut self, _: &str, _: DialogKind) -> Dialog {
        Dialog::new(std::future::ready(None))
    }
}
