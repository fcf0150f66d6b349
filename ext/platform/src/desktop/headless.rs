//! A desktop with no display: its window shows nothing, no one touches it, and each dialog is cancelled at once.
//! Its clipboard is its own.

use super::{Desktop, Dialog, DialogKind, Mode, NOMINAL_MODE, WindowHandle, WindowSettings};
use crate::input::{PADS, Pad, Snapshot};
use crate::{Result, Viewport};

#[derive(Default)]
pub struct HeadlessDesktop {
    is_open: bool,
    /// Nothing takes the focus away again.
    has_focus: bool,
    mouse: [i32; 2],
    usual_size: [f64; 2],
    size: [f64; 2],
    clipboard: String,
}

impl Desktop for HeadlessDesktop {
    fn configure(&mut self, settings: &WindowSettings) {
        self.usual_size = settings.size;
    }

    fn open(&mut self) -> Result<()> {
        self.is_open = true;
        self.has_focus = true;
        self.size = self.usual_size;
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

    fn request_size(&mut self, size: [f64; 2]) {
        self.size = size;
    }

    fn resized_to(&self) -> Option<[u32; 2]> {
        (self.is_open && self.size != self.usual_size).then(|| self.size.map(|side| side as u32))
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

    fn sample(&mut self) -> Snapshot {
        Snapshot { active: self.has_focus, window: self.resized_to(), mouse: self.mouse, ..Snapshot::default() }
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

    fn clipboard(&mut self) -> Result<String> {
        Ok(self.clipboard.clone())
    }

    fn set_clipboard(&mut self, text: &str) -> Result<()> {
        text.clone_into(&mut self.clipboard);
        Ok(())
    }
}
