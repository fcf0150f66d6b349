//! macOS.
//!
//! Cmd-Q, and Quit in the menu or the Dock, would end the process at once, with no `ensure` or `at_exit`. AppKit first
//! asks the application's delegate, which is winit's and has no answer. So it is given one: not now, Ruby will see to it.

use std::sync::atomic::{AtomicBool, Ordering};

use objc2::runtime::{AnyObject, ClassBuilder, Sel};
use objc2::{MainThreadMarker, sel};
use objc2_app_kit::{NSApplication, NSApplicationTerminateReply, NSView};
use winit::raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawWindowHandle};

use super::{Connection, Layout, SharedWindow, System};

const JIS_KEYBOARD: u32 = u32::from_be_bytes(*b"JIS ");

static IS_ASKED_TO_QUIT: AtomicBool = AtomicBool::new(false);

#[link(name = "Carbon", kind = "framework")]
unsafe extern "C" {
    fn LMGetKbdType() -> u8;
    fn KBGetLayoutType(keyboard: i16) -> u32;
}

struct MacOs;

pub fn connect(_: &impl HasDisplayHandle) -> Connection {
    let main_thread = MainThreadMarker::new().ok_or("this is not the main thread")?;
    let delegate = NSApplication::sharedApplication(main_thread).delegate().ok_or("the application has no delegate")?;
    let delegate: &AnyObject = (*delegate).as_ref();
    let mut subclass = ClassBuilder::new(c"DXRubyApplicationDelegate", delegate.class()).ok_or("it is in use")?;
    // SAFETY: the method has the signature that AppKit declares, and the subclass adds nothing else.
    unsafe {
        subclass.add_method(sel!(applicationShouldTerminate:), put_off_quitting as extern "C" fn(_, _, _) -> _);
        AnyObject::set_class(delegate, subclass.register());
    }
    Ok(Box::new(MacOs))
}

extern "C" fn put_off_quitting(_delegate: &AnyObject, _: Sel, _sender: *mut AnyObject) -> NSApplicationTerminateReply {
    IS_ASKED_TO_QUIT.store(true, Ordering::Relaxed);
    NSApplicationTerminateReply::TerminateCancel
}

impl System for MacOs {
    fn pointer(&self, window: &SharedWindow) -> Option<[f64; 2]> {
        let RawWindowHandle::AppKit(handle) = window.window_handle().ok()?.as_raw() else { return None };
        // SAFETY: the view lives as long as the window, and winit hands it out only on the main thread.
        let view = unsafe { handle.ns_view.cast::<NSView>().as_ref() };
        let point = view.convertPoint_fromView(view.window()?.mouseLocationOutsideOfEventStream(), None);
        Some([point.x, point.y].map(|logical| logical * window.scale_factor()))
    }

    fn layout(&self, _: &SharedWindow) -> Layout {
        // SAFETY: both deal only in numbers, and events are handled on the main thread.
        let kind = unsafe { KBGetLayoutType(LMGetKbdType().into()) };
        if kind == JIS_KEYBOARD { Layout::Jis } else { Layout::Other }
    }

    fn take_quit_request(&self) -> bool {
        IS_ASKED_TO_QUIT.swap(false, Ordering::Relaxed)
    }
}
