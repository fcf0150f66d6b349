//! X11 and Wayland.
//!
//! When its connection breaks, Xlib ends the process, with no `ensure` or `at_exit`. It does so in two handlers, and if
//! both return instead, every later call just fails.

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicBool, Ordering};

use libloading::os::unix::Library;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use x11_dl::xlib::{Display, Xlib};
use x11_dl::xlib_xcb::Xlib_xcb;
use x11rb::protocol::xproto::ConnectionExt;
use x11rb::xcb_ffi::XCBConnection;

use super::{Connection, Layout, SharedWindow, System};

const KEYCODE_RIGHT_OF_P: u8 = 34;

static IS_DISCONNECTED: AtomicBool = AtomicBool::new(false);

pub fn connect(event_loop: &impl HasDisplayHandle) -> Connection {
    let RawDisplayHandle::Xlib(handle) = event_loop.display_handle()?.as_raw() else { return Ok(Box::new(Wayland)) };
    let display = handle.display.ok_or("Xlib has no display")?.as_ptr().cast();
    let xlib = Xlib::open()?;
    // SAFETY: winit keeps the display open for as long as the process lasts, and this does not close it.
    let xcb = unsafe {
        survive_disconnection(&xlib, display)?;
        XCBConnection::from_raw_xcb_connection((Xlib_xcb::open()?.XGetXCBConnection)(display), false)?
    };
    Ok(Box::new(X11 { xlib, display, xcb }))
}

/// # Safety
/// `display` must be open.
unsafe fn survive_disconnection(xlib: &Xlib, display: *mut Display) -> Result<(), libloading::Error> {
    type SetExitHandler = unsafe extern "C" fn(*mut Display, extern "C" fn(*mut Display, *mut c_void), *mut c_void);

    extern "C" fn say_nothing(_: *mut Display) -> c_int {
        0
    }
    extern "C" fn note_disconnection(_: *mut Display, _: *mut c_void) {
        IS_DISCONNECTED.store(true, Ordering::Relaxed);
    }

    // SAFETY: the library is loaded already, and that is the function's signature.
    unsafe {
        // x11-dl lacks it, and so does Xlib before 1.7, where nothing can be done.
        let library = Library::new(if cfg!(target_os = "linux") { "libX11.so.6" } else { "libX11.so" })?;
        if let Ok(set_exit_handler) = library.get::<SetExitHandler>(b"XSetIOErrorExitHandler\0") {
            (xlib.XSetIOErrorHandler)(Some(say_nothing));
            set_exit_handler(display, note_disconnection, std::ptr::null_mut());
        }
    }
    Ok(())
}

/// Two views of winit's connection. XCB's returns its errors, where Xlib's would leave them for winit to find.
struct X11 {
    xlib: Xlib,
    display: *mut Display,
    xcb: XCBConnection,
}

// SAFETY: winit has called `XInitThreads`.
unsafe impl Send for X11 {}

impl X11 {
    fn symbols_right_of_p(&self) -> Option<Vec<u32>> {
        Some(self.xcb.get_keyboard_mapping(KEYCODE_RIGHT_OF_P, 1).ok()?.reply().ok()?.keysyms)
    }
}

impl System for X11 {
    fn pointer(&self, window: &SharedWindow) -> Option<[f64; 2]> {
        let pointer = self.xcb.query_pointer(u64::from(window.id()) as u32).ok()?.reply().ok()?;
        pointer.same_screen.then(|| [pointer.win_x.into(), pointer.win_y.into()])
    }

    /// The symbols are those of all the layouts that the user switches between.
    fn layout(&self, _: &SharedWindow) -> Layout {
        let has_jis = self.symbols_right_of_p().is_some_and(|symbols| symbols.contains(&u32::from('@')));
        if has_jis { Layout::PerhapsJis } else { Layout::Other }
    }

    fn is_x11(&self) -> bool {
        true
    }

    fn is_connected(&self) -> bool {
        if !IS_DISCONNECTED.load(Ordering::Relaxed) {
            // SAFETY: the display is open. This reads from the connection, and so notices its end.
            unsafe { (self.xlib.XPending)(self.display) };
        }
        !IS_DISCONNECTED.load(Ordering::Relaxed)
    }
}

struct Wayland;

impl System for Wayland {
    /// It tells no program what happens outside its window.
    fn pointer(&self, _: &SharedWindow) -> Option<[f64; 2]> {
        None
    }

    /// winit keeps the keymap to itself.
    fn layout(&self, _: &SharedWindow) -> Layout {
        Layout::PerhapsJis
    }
}
