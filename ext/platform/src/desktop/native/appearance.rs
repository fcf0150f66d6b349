//! Bringing a winit window in line with `WindowSettings`.

use winit::dpi::LogicalSize;
use winit::window::{CursorIcon, Fullscreen, Window, WindowButtons};

use crate::input::codes::*;
use crate::{Icon, WindowSettings};

/// A NUL or an enormous title would break the connection to the display.
pub fn title(settings: &WindowSettings) -> String {
    settings.caption.chars().filter(|&character| character != '\0').take(512).collect()
}

pub fn buttons(settings: &WindowSettings) -> WindowButtons {
    if settings.resizable { WindowButtons::all() } else { WindowButtons::CLOSE | WindowButtons::MINIMIZE }
}

/// Everything but the size.
pub fn apply(window: &Window, old: &WindowSettings, new: &WindowSettings) {
    if new.caption != old.caption {
        window.set_title(&title(new));
    }
    if new.full_screen != old.full_screen {
        // Window managers refuse full screen to a window of fixed size.
        window.set_resizable(true);
        window.set_min_inner_size(None::<LogicalSize<f64>>);
        window.set_max_inner_size(None::<LogicalSize<f64>>);
        window.set_fullscreen(new.full_screen.then_some(Fullscreen::Borderless(None)));
    }
    if new.icon != old.icon {
        window.set_window_icon(
            new.icon
                .clone()
                .and_then(|Icon { rgba, size }| winit::window::Icon::from_rgba(rgba.to_vec(), size[0], size[1]).ok()),
        );
    }
    if new.cursor != old.cursor {
        window.set_cursor(cursor_icon(new.cursor));
    }
    if new.cursor_visible != old.cursor_visible {
        window.set_cursor_visible(new.cursor_visible);
    }
    if new.ime != old.ime {
        window.set_ime_allowed(new.ime);
    }
    if !new.full_screen && (old.full_screen || new.resizable != old.resizable) {
        window.set_resizable(new.resizable);
        window.set_enabled_buttons(buttons(new));
    }
}

fn cursor_icon(code: i32) -> CursorIcon {
    match code {
        IDC_IBEAM => CursorIcon::Text,
        IDC_WAIT => CursorIcon::Wait,
        IDC_CROSS => CursorIcon::Crosshair,
        IDC_UPARROW => CursorIcon::NResize,
        IDC_SIZE | IDC_SIZEALL => CursorIcon::Move,
        IDC_SIZENWSE => CursorIcon::NwseResize,
        IDC_SIZENESW => CursorIcon::NeswResize,
        IDC_SIZEWE => CursorIcon::EwResize,
        IDC_SIZENS => CursorIcon::NsResize,
        IDC_NO => CursorIcon::NotAllowed,
        IDC_HAND => CursorIcon::Pointer,
        IDC_APPSTARTING => CursorIcon::Progress,
        IDC_HELP => CursorIcon::Help,
        _ => CursorIcon::Default,
    }
}
