//! DirectInput's codes for keys. A code names a place, except that seven places of the Japanese (JIS) keyboard have
//! codes that follow their labels.

use winit::keyboard::KeyCode::{self, *};
use winit::keyboard::{Key, NamedKey, NativeKeyCode, PhysicalKey};

use crate::input::codes::*;

/// What the system says of the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Jis,
    Other,
    /// It does not say, so a key counts as a JIS keyboard's if it has that one's label.
    #[cfg_attr(all(not(test), any(windows, target_os = "macos")), expect(dead_code, reason = "these two are sure"))]
    PerhapsJis,
}

/// A place, its label on a JIS keyboard, and its code there.
const JIS_KEYS: [(KeyCode, Key<&str>, u8); 7] = [
    (Backquote, Key::Named(NamedKey::ZenkakuHankaku), K_KANJI),
    (Equal, Key::Character("^"), K_CIRCUMFLEX),
    (BracketLeft, Key::Character("@"), K_AT),
    (BracketRight, Key::Character("["), K_LBRACKET),
    (Quote, Key::Character(":"), K_COLON),
    (Backslash, Key::Character("]"), K_RBRACKET),
    (IntlRo, Key::Character("\\"), K_BACKSLASH),
];

/// winit has no name for four keys of Apple's JIS keyboard.
pub fn place_of(key: PhysicalKey) -> Option<KeyCode> {
    match key {
        PhysicalKey::Code(place) => Some(place),
        PhysicalKey::Unidentified(NativeKeyCode::MacOS(0x5e)) => Some(IntlRo),
        PhysicalKey::Unidentified(NativeKeyCode::MacOS(0x5f)) => Some(NumpadComma),
        PhysicalKey::Unidentified(NativeKeyCode::MacOS(0x66)) => Some(Lang2),
        PhysicalKey::Unidentified(NativeKeyCode::MacOS(0x68)) => Some(Lang1),
        PhysicalKey::Unidentified(_) => None,
    }
}

/// `label` is what the key means with no modifier. The layout is asked for only where it matters.
pub fn direct_input_code(place: KeyCode, label: &Key, layout: impl FnOnce() -> Layout) -> Option<u8> {
    let Some((_, jis_label, jis_code)) = JIS_KEYS.iter().find(|(jis_place, ..)| *jis_place == place) else {
        return usual_code(place);
    };
    match layout() {
        Layout::Jis => Some(*jis_code),
        Layout::PerhapsJis if label.as_ref() == *jis_label => Some(*jis_code),
        Layout::PerhapsJis | Layout::Other => usual_code(place),
    }
}

/// Each row counts up from its first code.
fn usual_code(key: KeyCode) -> Option<u8> {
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
        // Apple's Eisu and Kana lie either side of the space bar, where a PC has Muhenkan and Henkan.
        (K_NOCONVERT, &[Lang2]), (K_CONVERT, &[Lang1]),
        // Katakana, Hiragana and Zenkaku/Hankaku, where they are keys of their own.
        (K_KANA, &[Lang3]), (K_KANA, &[Lang4]), (K_KANJI, &[Lang5]),
    ];
    ROWS.iter().find_map(|(first, keys)| Some(first + keys.iter().position(|&known| known == key)? as u8))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLACES: [KeyCode; 7] = [Backquote, Equal, BracketLeft, BracketRight, Quote, Backslash, IntlRo];
    const JIS_CODES: [u8; 7] = [K_KANJI, K_CIRCUMFLEX, K_AT, K_LBRACKET, K_COLON, K_RBRACKET, K_BACKSLASH];
    const US_CODES: [u8; 7] = [K_GRAVE, K_EQUALS, K_LBRACKET, K_RBRACKET, K_APOSTROPHE, K_BACKSLASH, K_ABNT_C1];

    /// One character for each of `PLACES`. 半 is Hankaku, and 変 a key that the input method has taken.
    fn codes(labels: &str, layout: Layout) -> Vec<u8> {
        let label = |character: char| match character {
            '半' => Key::Named(NamedKey::ZenkakuHankaku),
            '変' => Key::Named(NamedKey::Process),
            _ => Key::Character(character.to_string().into()),
        };
        let keys = PLACES.into_iter().zip(labels.chars().map(label));
        keys.map(|(place, label)| direct_input_code(place, &label, || layout).unwrap()).collect()
    }

    #[test]
    fn a_system_that_knows_the_keyboard_is_believed_whatever_the_labels() {
        assert_eq!(codes("変変変変変変変", Layout::Jis), JIS_CODES);
        assert_eq!(codes("変変変変変変変", Layout::Other), US_CODES);
        // Brazil has its brackets where Japan has, and Switzerland its circumflex.
        assert_eq!(codes("'=´[~]/", Layout::Other), US_CODES);
        assert_eq!(codes("§^ü¨ä$ ", Layout::Other), US_CODES);
    }

    #[test]
    fn elsewhere_the_labels_decide() {
        assert_eq!(codes("半^@[:]\\", Layout::PerhapsJis), JIS_CODES);
        for us_german_french_or_dvorak in ["`=[]'\\ ", "^´ü+ä# ", "²=^$ù* ", "`]/=-\\ "] {
            assert_eq!(codes(us_german_french_or_dvorak, Layout::PerhapsJis), US_CODES);
        }
    }

    #[test]
    fn the_keys_that_only_japan_has_need_no_layout() {
        let code = |key| direct_input_code(place_of(key)?, &Key::Dead(None), || unreachable!());
        let on_a_pc = [IntlYen, Convert, NonConvert, KanaMode, Lang5].map(|place| code(PhysicalKey::Code(place)));
        assert_eq!(on_a_pc, [K_YEN, K_CONVERT, K_NOCONVERT, K_KANA, K_KANJI].map(Some));
        let on_a_mac = |number| PhysicalKey::Unidentified(NativeKeyCode::MacOS(number));
        assert_eq!([0x5f, 0x66, 0x68].map(on_a_mac).map(code), [K_NUMPADCOMMA, K_NOCONVERT, K_CONVERT].map(Some));
        assert_eq!([0x5e, 0x7f].map(on_a_mac).map(place_of), [Some(IntlRo), None]);
    }
}
