//! Windows.

use windows_sys::Win32::Foundation::{HWND, POINT};
use windows_sys::Win32::Graphics::Gdi::ScreenToClient;
use windows_sys::Win32::Media::timeBeginPeriod;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{
    GetKeyboardLayout, MAPVK_VK_TO_CHAR, MAPVK_VSC_TO_VK, MapVirtualKeyExW,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{GetCursorPos, GetWindowThreadProcessId};
use winit::raw_window_handle::HasDisplayHandle;

use super::{Connection, Layout, SharedWindow, System};

const SCAN_CODE_RIGHT_OF_P: u32 = 0x1a;

struct Windows;

pub fn connect(_: &impl HasDisplayHandle) -> Connection {
    // Without this, Ruby's `sleep` and the waits between its threads last a multiple of 15.6 ms.
    // SAFETY: it takes a number. Windows undoes it when the process ends.
    unsafe { timeBeginPeriod(1) };
    Ok(Box::new(Windows))
}

fn handle_of(window: &SharedWindow) -> HWND {
    u64::from(window.id()) as HWND
}

impl System for Windows {
    fn pointer(&self, window: &SharedWindow) -> Option<[f64; 2]> {
        let mut point = POINT { x: 0, y: 0 };
        // SAFETY: both write only to `point`.
        let is_known = unsafe { GetCursorPos(&mut point) != 0 && ScreenToClient(handle_of(window), &mut point) != 0 };
        is_known.then(|| [point.x.into(), point.y.into()])
    }

    fn layout(&self, window: &SharedWindow) -> Layout {
        // SAFETY: these take numbers and handles, and the one pointer may be null.
        let right_of_p = unsafe {
            // Each thread has a layout of its own.
            let layout = GetKeyboardLayout(GetWindowThreadProcessId(handle_of(window), std::ptr::null_mut()));
            let key = MapVirtualKeyExW(SCAN_CODE_RIGHT_OF_P, MAPVK_VSC_TO_VK, layout);
            MapVirtualKeyExW(key, MAPVK_VK_TO_CHAR, layout)
        };
        if right_of_p == u32::from('@') { Layout::Jis } else { Layout::Other }
    }
}
