use winit::keyboard::KeyCode::{self, *};

use crate::input::codes::*;

/// DirectInput's code for the key at a physical position. Each row counts up from its first code.
pub fn direct_input_code(key: KeyCode) -> Option<u8> {
    #[rustfmt::skip]
    const ROWS: &[(u8, &[KeyCode])] = &[
        (K_ESCAPE, &[Escape, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0, Minus,
            Equal, Backspace]),
        (K_TAB, &[Tab, KeyQ, KeyW, KeyE, KeyR, KeyT, KeyY, KeyU, KeyI, KeyO, KeyP, BracketLeft, BracketRight, Enter]),
        (K_LCONTROL, &[ControlLeft, KeyA, KeyS, KeyD, KeyF, KeyG, KeyH, KeyJ, KeyK, KeyL, Semicolon, Quote, Backquote]),
        (K_LSHIFT, &[ShiftLeft, Backslash, KeyZ, KeyX, KeyC, KeyV, KeyB, KeyN, KeyM, Comma, Period, Slash, ShiftRight]),
        (K_MULTIPLY, &[NumpadMultiply, AltLeft, Space, CapsLock, F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, NumLock,
            ScrollLock]),
        (K_NUMPAD7, &[Numpad7, Numpad8, Numpad9, NumpadSubtract, Numpad4, Numpad5, Numpad6, NumpadAdd]),
        (K_NUMPAD1, &[Numpad1, Numpad2, Numpad3, Numpad0, NumpadDecimal]), (K_OEM_102, &[IntlBackslash, F11, F12]),
        (K_F13, &[F13, F14, F15]), (K_KANA, &[KanaMode]), (K_ABNT_C1, &[IntlRo]), (K_CONVERT, &[Convert]),
        (K_NOCONVERT, &[NonConvert]), (K_YEN, &[IntlYen]), (K_NUMPADEQUALS, &[NumpadEqual]),
        (K_PREVTRACK, &[MediaTrackPrevious]), (K_NEXTTRACK, &[MediaTrackNext]),
        (K_NUMPADENTER, &[NumpadEnter, ControlRight]), (K_MUTE, &[AudioVolumeMute, LaunchApp2, MediaPlayPause]),
        (K_MEDIASTOP, &[MediaStop]), (K_VOLUMEDOWN, &[AudioVolumeDown]), (K_VOLUMEUP, &[AudioVolumeUp]),
        (K_WEBHOME, &[BrowserHome, NumpadComma]), (K_DIVIDE, &[NumpadDivide]), (K_SYSRQ, &[PrintScreen, AltRight]),
        (K_PAUSE, &[Pause]), (K_HOME, &[Home, ArrowUp, PageUp]), (K_LEFT, &[ArrowLeft]), (K_RIGHT, &[ArrowRight]),
        (K_END, &[End, ArrowDown, PageDown, Insert, Delete]),
        (K_LWIN, &[SuperLeft, SuperRight, ContextMenu, Power, Sleep]), (K_WAKE, &[WakeUp]),
        (K_WEBSEARCH, &[BrowserSearch, BrowserFavorites, BrowserRefresh, BrowserStop, BrowserForward, BrowserBack]),
        (K_MYCOMPUTER, &[LaunchApp1, LaunchMail, MediaSelect]),
    ];
    ROWS.iter().find_map(|(first, keys)| Some(first + keys.iter().position(|&known| known == key)? as u8))
}
