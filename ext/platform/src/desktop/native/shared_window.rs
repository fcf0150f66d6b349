//! A winit window that a renderer or a dialog may use from any thread.

use std::ops::Deref;

use winit::raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle};
use winit::window::Window;

pub struct SharedWindow(pub(super) Window);

impl Deref for SharedWindow {
    type Target = Window;

    fn deref(&self) -> &Window {
        &self.0
    }
}

impl HasWindowHandle for SharedWindow {
    #[cfg(windows)]
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        // SAFETY: it is only drawn to, measured and named as a dialog's owner, all of which any thread may do.
        unsafe { winit::platform::windows::WindowExtWindows::window_handle_any_thread(&self.0) }
    }

    #[cfg(not(windows))]
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        self.0.window_handle()
    }
}

impl HasDisplayHandle for SharedWindow {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        self.0.display_handle()
    }
}
