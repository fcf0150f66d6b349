//! From keystrokes to a snapshot's keys, key messages and text.

use winit::event::KeyEvent;
use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey, SmolStr};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use super::keymap::{Layout, direct_input_code, place_of};
use super::system::Family;
use crate::input::Snapshot;

/// What matters of winit's `KeyEvent`, which only winit can make.
pub struct Keystroke {
    place: Option<KeyCode>,
    /// What the key means with no modifier.
    label: Key,
    text: Option<SmolStr>,
    action: Action,
}

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Press,
    Repeat,
    /// It was down already when the window got the focus.
    FoundDown,
    Release,
    /// It was still down when the window lost the focus.
    LeftDown,
}

impl Keystroke {
    pub fn new(event: KeyEvent, is_synthetic: bool) -> Self {
        let action = match (event.state.is_pressed(), is_synthetic) {
            (true, false) if event.repeat => Action::Repeat,
            (true, false) => Action::Press,
            (true, true) => Action::FoundDown,
            (false, false) => Action::Release,
            (false, true) => Action::LeftDown,
        };
        Self { place: place_of(event.physical_key), label: event.key_without_modifiers(), text: event.text, action }
    }
}

/// A key keeps its code until it is released, even if the layout changes meanwhile.
#[derive(Clone, Copy)]
struct HeldKey {
    place: KeyCode,
    code: u8,
    /// Such a key is down for a game, but sends no key messages.
    is_taken_by_ime: bool,
}

pub struct Keyboard {
    family: Family,
    pub modifiers: ModifiersState,
    held: Vec<HeldKey>,
}

impl Default for Keyboard {
    fn default() -> Self {
        Self { family: Family::CURRENT, modifiers: ModifiersState::empty(), held: Vec::new() }
    }
}

impl Keyboard {
    pub fn strike(&mut self, stroke: &Keystroke, layout: impl Fn() -> Layout, input: &mut Snapshot) {
        let is_typing = matches!(stroke.action, Action::Press | Action::Repeat);
        if let Some(text) = stroke.text.as_ref().filter(|_| is_typing && !self.is_shortcut()) {
            input.text.extend(text.chars().filter(|character| !character.is_control()));
        }
        let Some(place) = stroke.place else { return };
        match stroke.action {
            Action::Release => self.release(|key| key.place == place, input),
            // The loss of focus follows, and lets go of all.
            Action::LeftDown => {}
            Action::Press if self.is_never_released(place, &layout) => {
                self.press(place, stroke, &layout, input);
                self.release(|key| key.place == place, input);
            }
            Action::Repeat | Action::FoundDown if self.is_never_released(place, &layout) => {}
            Action::Press | Action::Repeat | Action::FoundDown => self.press(place, stroke, &layout, input),
        }
    }

    /// Except on Windows, no release is reported during a composition, so a key that is down at its start would stick.
    pub fn start_composition(&mut self, input: &mut Snapshot) {
        if self.family != Family::Windows {
            self.release(|_| true, input);
        }
    }

    /// With no key messages.
    pub fn let_go(&mut self, input: &mut Snapshot) {
        self.held.clear();
        self.modifiers = ModifiersState::empty();
        input.keys.held = Default::default();
    }

    fn press(&mut self, place: KeyCode, stroke: &Keystroke, layout: impl Fn() -> Layout, input: &mut Snapshot) {
        let earlier = self.held.extract_if(.., |key| key.place == place).last();
        let Some(code) = earlier.map(|key| key.code).or_else(|| direct_input_code(place, &stroke.label, layout)) else {
            return;
        };
        let is_taken_by_ime = stroke.label == NamedKey::Process;
        self.held.push(HeldKey { place, code, is_taken_by_ime });
        input.keys.set(code, true);
        if stroke.action != Action::FoundDown && !is_taken_by_ime {
            input.typed_keys.push(code);
        }
    }

    /// A key that is not held is one whose press the input method kept to itself.
    fn release(&mut self, which: impl Fn(&HeldKey) -> bool, input: &mut Snapshot) {
        for key in self.held.extract_if(.., |key| which(key)) {
            input.keys.set(key.code, false);
            if !key.is_taken_by_ime {
                input.lifted_keys.push(key.code);
            }
        }
    }

    /// Windows takes Hankaku, Eisu and Kana for switches: each is down until it is next pressed.
    fn is_never_released(&self, place: KeyCode, layout: impl Fn() -> Layout) -> bool {
        self.family == Family::Windows
            && matches!(place, KeyCode::Backquote | KeyCode::CapsLock | KeyCode::KanaMode)
            && layout() == Layout::Jis
    }

    /// Ctrl+V types no "v".
    fn is_shortcut(&self) -> bool {
        let control = self.modifiers.control_key();
        let alt = self.modifiers.alt_key();
        self.modifiers.super_key()
            || match self.family {
                // The two together are AltGr, which types.
                Family::Windows => control != alt,
                // So does Option.
                Family::MacOs => control,
                Family::Unix => control || alt,
            }
    }
}

#[cfg(test)]
mod tests {
    use super::Action::*;
    use super::*;
    use crate::input::codes::{K_A, K_AT, K_CAPITAL, K_GRAVE, K_KANA, K_KANJI, K_LSHIFT};

    struct Typist {
        keyboard: Keyboard,
        layout: Layout,
        input: Snapshot,
    }

    impl Typist {
        fn new(family: Family, layout: Layout) -> Self {
            Self { keyboard: Keyboard { family, ..Keyboard::default() }, layout, input: Snapshot::default() }
        }

        /// With no text, it is a key that the input method has taken.
        fn does(&mut self, action: Action, place: KeyCode, text: Option<&str>) -> &mut Self {
            let label = text.map_or(Key::Named(NamedKey::Process), |text| Key::Character(text.into()));
            let stroke = Keystroke { place: Some(place), label, text: text.map(SmolStr::new), action };
            self.keyboard.strike(&stroke, || self.layout, &mut self.input);
            self
        }

        /// Ends a frame, and gives the keys that were down, typed and lifted in it.
        fn frame(&mut self) -> [Vec<u8>; 3] {
            let input = self.input.clone();
            self.input.begin_frame();
            [input.keys.codes().collect(), input.typed_keys, input.lifted_keys]
        }
    }

    const NOTHING: [Vec<u8>; 3] = [vec![], vec![], vec![]];

    #[test]
    fn a_key_types_and_repeats_but_not_when_the_focus_finds_it_down() {
        let mut typist = Typist::new(Family::Unix, Layout::Other);
        assert_eq!(typist.does(FoundDown, KeyCode::KeyA, Some("a")).frame(), [vec![K_A], vec![], vec![]]);
        typist.does(Repeat, KeyCode::KeyA, Some("a")).does(Repeat, KeyCode::KeyA, Some("a"));
        assert_eq!(typist.input.text, "aa");
        assert_eq!(typist.does(Release, KeyCode::KeyA, Some("a")).frame(), [vec![], vec![K_A, K_A], vec![K_A]]);
    }

    #[test]
    fn a_key_that_the_input_method_takes_is_down_but_sends_no_message() {
        let mut typist = Typist::new(Family::Windows, Layout::Jis);
        typist.does(Press, KeyCode::BracketLeft, None).keyboard.start_composition(&mut Snapshot::default());
        assert_eq!(typist.frame(), [vec![K_AT], vec![], vec![]]);
        assert_eq!(typist.does(Release, KeyCode::BracketLeft, Some("@")).frame(), NOTHING);
    }

    #[test]
    fn a_release_with_no_press_sends_no_message() {
        assert_eq!(Typist::new(Family::MacOs, Layout::Jis).does(Release, KeyCode::Enter, Some("\r")).frame(), NOTHING);
    }

    #[test]
    fn no_key_sticks_through_a_composition() {
        let mut typist = Typist::new(Family::Unix, Layout::Other);
        typist.does(Press, KeyCode::ShiftLeft, Some("")).frame();
        typist.keyboard.start_composition(&mut typist.input);
        assert_eq!(typist.frame(), [vec![], vec![], vec![K_LSHIFT]]);
    }

    #[test]
    fn no_key_sticks_through_a_change_of_layout() {
        let mut typist = Typist::new(Family::Windows, Layout::Jis);
        typist.does(Press, KeyCode::BracketLeft, Some("@")).frame();
        typist.layout = Layout::Other;
        typist.does(Repeat, KeyCode::BracketLeft, Some("[")).does(Release, KeyCode::BracketLeft, Some("["));
        assert_eq!(typist.frame(), [vec![], vec![K_AT], vec![K_AT]]);
    }

    #[test]
    fn the_switches_of_japanese_windows_are_taps() {
        let switches = [(KeyCode::Backquote, K_KANJI), (KeyCode::CapsLock, K_CAPITAL), (KeyCode::KanaMode, K_KANA)];
        for (place, code) in switches {
            let mut typist = Typist::new(Family::Windows, Layout::Jis);
            assert_eq!(typist.does(FoundDown, place, Some("")).frame(), NOTHING);
            for _ in 0..2 {
                typist.does(Release, place, Some("")).does(Press, place, Some(""));
                assert_eq!(typist.frame(), [vec![code], vec![code], vec![code]]);
                assert_eq!(typist.frame(), NOTHING);
            }
        }
    }

    #[test]
    fn the_same_key_is_held_on_other_keyboards_and_systems() {
        for (family, layout, code) in [(Family::Windows, Layout::Other, K_GRAVE), (Family::Unix, Layout::Jis, K_KANJI)]
        {
            let mut typist = Typist::new(family, layout);
            typist.does(Press, KeyCode::Backquote, Some("")).frame();
            assert_eq!(typist.frame(), [vec![code], vec![], vec![]]);
        }
    }

    #[test]
    fn shortcuts_type_nothing_but_altgr_and_option_do() {
        use ModifiersState as Held;
        let typed = |family| {
            [Held::SHIFT, Held::CONTROL, Held::SUPER, Held::ALT, Held::CONTROL | Held::ALT].map(|modifiers| {
                let mut typist = Typist::new(family, Layout::Other);
                typist.keyboard.modifiers = modifiers;
                typist.does(Press, KeyCode::KeyV, Some("v")).input.text.clone()
            })
        };
        assert_eq!(typed(Family::Windows), ["v", "", "", "", "v"]);
        assert_eq!(typed(Family::MacOs), ["v", "", "", "v", ""]);
        assert_eq!(typed(Family::Unix), ["v", "", "", "", ""]);
    }
}
