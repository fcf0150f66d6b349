use winit::keyboard::KeyCode::{self, *};

/// DirectInput's code for the key at a physical position. Each row counts up from its first code.
pub fn direct_input_code(key: KeyCode) -> Option<u8> {
    #[rustfmt::skip]
    const ROWS: &[(u8, &[KeyCode])] = &[
        (1, &[Escape, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0, Minus, Equal, Backspace]),
        (15, &[Tab, KeyQ, KeyW, KeyE, KeyR, KeyT, KeyY, KeyU, KeyI, KeyO, KeyP, BracketLeft, BracketRight, Enter]),
        (29, &[ControlLeft, KeyA, KeyS, KeyD, KeyF, KeyG, KeyH, KeyJ, KeyK, KeyL, Semicolon, Quote, Backquote]),
        (42, &[ShiftLeft, Backslash, KeyZ, KeyX, KeyC, KeyV, KeyB, KeyN, KeyM, Comma, Period, Slash, ShiftRight]),
        (55, &[NumpadMultiply, AltLeft, Space, CapsLock, F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, NumLock, ScrollLock]),
        (71, &[Numpad7, Numpad8, Numpad9, NumpadSubtract, Numpad4, Numpad5, Numpad6, NumpadAdd]),
        (79, &[Numpad1, Numpad2, Numpad3, Numpad0, NumpadDecimal]),
        (86, &[IntlBackslash, F11, F12]), (100, &[F13, F14, F15]),
        (112, &[KanaMode]), (115, &[IntlRo]), (121, &[Convert]), (123, &[NonConvert]), (125, &[IntlYen]),
        (141, &[NumpadEqual]), (144, &[MediaTrackPrevious]), (153, &[MediaTrackNext]), (156, &[NumpadEnter, ControlRight]),
        (160, &[AudioVolumeMute, LaunchApp2, MediaPlayPause]), (164, &[MediaStop]),
        (174, &[AudioVolumeDown]), (176, &[AudioVolumeUp]), (178, &[BrowserHome, NumpadComma]),
        (181, &[NumpadDivide]), (183, &[PrintScreen, AltRight]), (197, &[Pause]),
        (199, &[Home, ArrowUp, PageUp]), (203, &[ArrowLeft]), (205, &[ArrowRight]),
        (207, &[End, ArrowDown, PageDown, Insert, Delete]), (219, &[SuperLeft, SuperRight, ContextMenu, Power, Sleep]),
        (227, &[WakeUp]),
        (229, &[BrowserSearch, BrowserFavorites, BrowserRefresh, BrowserStop, BrowserForward, BrowserBack]),
        (235, &[LaunchApp1, LaunchMail, MediaSelect]),
    ];
    ROWS.iter().find_map(|(first, keys)| Some(first + keys.iter().position(|&known| known == key)? as u8))
}
