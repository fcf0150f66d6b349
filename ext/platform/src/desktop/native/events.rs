//! Folding the window's events into the next frame's snapshot.

use winit::dpi::PhysicalSize;
use winit::event::{Ime, MouseButton, MouseScrollDelta, WindowEvent};

use super::ime::Candidates;
use super::keyboard::{Keyboard, Keystroke};
use super::keymap::Layout;
use super::sizing::Sizing;
use crate::input::codes::{M_LBUTTON, M_MBUTTON, M_RBUTTON};
use crate::input::{Composition, Snapshot};

const WHEEL_NOTCH: f64 = 120.0;
/// What a touchpad scrolls for one notch of a wheel.
const LOGICAL_PIXELS_PER_NOTCH: f64 = 40.0;

#[derive(Default)]
pub struct Events {
    pub input: Snapshot,
    /// In the display's own pixels; `None` until the pointer next moves.
    pub pointer: Option<[f64; 2]>,
    /// Only then do its movements come as events.
    pub is_pointer_inside: bool,
    pub occluded: bool,
    pub is_minimised: bool,
    pub is_destroyed: bool,
    pub sizing: Sizing,
    pub candidates: Candidates,
    /// On X11 a wheel without smooth scrolling (VNC's, for one) is buttons 4 and 5, and winit
    /// reports a notch for both the press and the release. The raw event comes just before each.
    pub is_wheel_button_lifting: bool,
    keyboard: Keyboard,
    wheel_fraction: f64,
}

impl Events {
    pub fn receive(&mut self, event: WindowEvent, layout: impl Fn() -> Layout) {
        match event {
            WindowEvent::CloseRequested => self.input.close_requested = true,
            WindowEvent::Destroyed => {
                self.input.close_requested = true;
                self.is_destroyed = true;
            }
            WindowEvent::Resized(size) => self.resize(size),
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => self.sizing.density = scale_factor,
            WindowEvent::ModifiersChanged(modifiers) => self.keyboard.modifiers = modifiers.state(),
            WindowEvent::Occluded(occluded) => self.occluded = occluded,
            WindowEvent::Focused(has_focus) => self.focus(has_focus),
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                self.keyboard.strike(&Keystroke::new(event, is_synthetic), layout, &mut self.input);
            }
            WindowEvent::Ime(event) => self.compose(event),
            WindowEvent::CursorEntered { .. } => self.is_pointer_inside = true,
            WindowEvent::CursorLeft { .. } => self.is_pointer_inside = false,
            WindowEvent::CursorMoved { position, .. } => self.pointer = Some(position.into()),
            WindowEvent::MouseWheel { .. } if std::mem::take(&mut self.is_wheel_button_lifting) => {}
            WindowEvent::MouseWheel { delta, .. } => self.scroll(delta),
            WindowEvent::MouseInput { state, button, .. } => self.click(button, state.is_pressed()),
            _ => {}
        }
    }

    /// Takes in the window as it is. macOS loses the events of a change that is made between pumps, and Wayland has
    /// none for a size that it grants at once.
    pub fn catch_up(&mut self, size: PhysicalSize<u32>, density: f64, has_focus: bool) {
        self.sizing.density = density;
        self.resize(size);
        if has_focus != self.input.active {
            self.focus(has_focus);
        }
    }

    /// Forgets each state that only an event would end, since a dialog may get that event instead.
    pub fn give_way_to_dialog(&mut self) {
        self.let_go();
        self.occluded = false;
        self.is_pointer_inside = false;
    }

    /// A minimised window has no size, and the game goes on with the one that it had.
    fn resize(&mut self, size: PhysicalSize<u32>) {
        self.is_minimised = size.width == 0 || size.height == 0;
        if !self.is_minimised {
            self.sizing.note_size(size);
        }
    }

    fn focus(&mut self, has_focus: bool) {
        self.input.active = has_focus;
        if !has_focus {
            self.let_go();
        }
    }

    fn let_go(&mut self) {
        self.keyboard.let_go(&mut self.input);
        self.input.mouse_buttons.held = Default::default();
    }

    fn click(&mut self, button: MouseButton, is_pressed: bool) {
        let code = match button {
            MouseButton::Left => M_LBUTTON,
            MouseButton::Right => M_RBUTTON,
            MouseButton::Middle => M_MBUTTON,
            _ => return,
        };
        self.input.mouse_buttons.set(code, is_pressed);
        if is_pressed {
            self.candidates.last_click = self.pointer;
        }
    }

    fn scroll(&mut self, delta: MouseScrollDelta) {
        let notches = match delta {
            MouseScrollDelta::LineDelta(_, lines) => lines.into(),
            MouseScrollDelta::PixelDelta(physical) => physical.y / self.sizing.density / LOGICAL_PIXELS_PER_NOTCH,
        };
        let total = self.wheel_fraction + notches * WHEEL_NOTCH;
        self.input.wheel = self.input.wheel.wrapping_add(total as i32);
        self.wheel_fraction = total.fract();
    }

    fn compose(&mut self, event: Ime) {
        self.input.composition = match event {
            Ime::Preedit(text, cursor) => {
                if self.input.composition.text.is_empty() && !text.is_empty() {
                    self.keyboard.start_composition(&mut self.input);
                }
                let (start, end) = cursor.unwrap_or((text.len(), text.len()));
                Composition {
                    cursor: [start, end].map(|byte| text.char_indices().take_while(|&(at, _)| at < byte).count()),
                    text,
                }
            }
            Ime::Commit(text) => {
                self.input.text += &text;
                Composition::default()
            }
            Ime::Enabled | Ime::Disabled => {
                self.candidates.start_anew();
                Composition::default()
            }
        };
    }
}

#[cfg(test)]
mod tests {
    use winit::dpi::PhysicalPosition;

    use super::*;
    use crate::input::codes::K_A;

    fn holding_a_key_and_a_button() -> Events {
        let mut events = Events::default();
        events.catch_up(PhysicalSize::new(640, 480), 1.0, true);
        events.input.keys.set(K_A, true);
        events.click(MouseButton::Left, true);
        events.input.begin_frame();
        events
    }

    fn count_held(events: &Events) -> usize {
        events.input.keys.codes().chain(events.input.mouse_buttons.codes()).count()
    }

    #[test]
    fn a_composition_counts_characters_and_ends_in_text() {
        let mut events = Events::default();
        events.compose(Ime::Preedit("にほんgo".into(), Some((3, 10))));
        assert_eq!(events.input.composition, Composition { text: "にほんgo".into(), cursor: [1, 4] });
        events.compose(Ime::Commit("日本語".into()));
        assert_eq!((&*events.input.text, &*events.input.composition.text), ("日本語", ""));
    }

    #[test]
    fn a_touchpad_scrolls_as_far_at_any_density() {
        for density in [1.0, 2.0] {
            let mut events = Events::default();
            events.catch_up(PhysicalSize::new(640, 480), density, true);
            for _ in 0..4 {
                events.scroll(MouseScrollDelta::PixelDelta(PhysicalPosition::new(0.0, 10.0 * density)));
            }
            assert_eq!(events.input.wheel, 120);
        }
    }

    #[test]
    fn size_and_focus_follow_the_window_with_no_event() {
        let mut events = holding_a_key_and_a_button();
        events.catch_up(PhysicalSize::new(1600, 1200), 2.0, true);
        assert_eq!((events.sizing.other_than([640.0, 480.0]), count_held(&events)), (Some([800, 600]), 2));
        events.catch_up(PhysicalSize::new(0, 0), 2.0, false);
        assert_eq!((events.sizing.physical(), events.is_minimised), ([1600, 1200], true));
        assert_eq!((events.input.active, count_held(&events)), (false, 0));
    }

    #[test]
    fn nothing_is_still_held_after_a_dialog() {
        let mut events = holding_a_key_and_a_button();
        events.give_way_to_dialog();
        assert_eq!((events.input.active, count_held(&events)), (true, 0));
    }
}
