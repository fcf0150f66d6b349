//! Folding the window's events into the next frame's snapshot.

use winit::application::ApplicationHandler;
use winit::event::{Ime, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::{ModifiersState, PhysicalKey};
use winit::window::WindowId;

use super::keymap::direct_input_code;
use super::sizing::Sizing;
use crate::input::codes::{M_LBUTTON, M_MBUTTON, M_RBUTTON};
use crate::input::{Composition, Snapshot};

const WHEEL_NOTCH: f64 = 120.0;
/// What a touchpad scrolls for one notch of a wheel.
const PIXELS_PER_NOTCH: f64 = 40.0;

#[derive(Default)]
pub struct Events {
    /// Late events of a window that has been closed are ignored.
    pub window: Option<WindowId>,
    pub input: Snapshot,
    /// In the display's own pixels; `None` until the pointer next moves.
    pub pointer: Option<[f64; 2]>,
    pub occluded: bool,
    pub is_minimised: bool,
    pub is_destroyed: bool,
    pub sizing: Sizing,
    modifiers: ModifiersState,
    wheel_fraction: f64,
    wheel_button_lifting: bool,
}

impl Events {
    fn key(&mut self, event: KeyEvent, synthetic: bool) {
        let input = &mut self.input;
        let pressed = event.state.is_pressed();
        // Ctrl+V types no "v". But Windows reports AltGr, which does type, as Ctrl with Alt.
        let is_shortcut = self.modifiers.super_key() || (self.modifiers.control_key() && !self.modifiers.alt_key());
        if let Some(text) = event.text.filter(|_| pressed && !synthetic && !is_shortcut) {
            input.text.extend(text.chars().filter(|character| !character.is_control()));
        }
        let PhysicalKey::Code(key) = event.physical_key else { return };
        if let Some(code) = direct_input_code(key) {
            input.keys.set(code, pressed);
            if !synthetic {
                if pressed { &mut input.typed_keys } else { &mut input.lifted_keys }.push(code);
            }
        }
    }

    fn scroll(&mut self, delta: MouseScrollDelta) {
        let notches = match delta {
            MouseScrollDelta::LineDelta(_, lines) => lines.into(),
            MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_PER_NOTCH,
        };
        let total = self.wheel_fraction + notches * WHEEL_NOTCH;
        (self.input.wheel, self.wheel_fraction) = (self.input.wheel.wrapping_add(total as i32), total.fract());
    }

    fn compose(&mut self, event: Ime) {
        self.input.composition = match event {
            Ime::Preedit(text, cursor) => {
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
            Ime::Enabled | Ime::Disabled => Composition::default(),
        };
    }
}

impl ApplicationHandler for Events {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    /// On X11 a wheel without smooth scrolling (VNC's, for one) is buttons 4 and 5, and winit
    /// reports a notch for both the press and the release. The raw event comes just before each.
    #[cfg(all(unix, not(target_os = "macos")))]
    fn device_event(&mut self, _: &ActiveEventLoop, _: winit::event::DeviceId, event: winit::event::DeviceEvent) {
        if let winit::event::DeviceEvent::Button { button: 4 | 5, state } = event {
            self.wheel_button_lifting = !state.is_pressed();
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        match event {
            _ if self.window != Some(window) => {}
            WindowEvent::CloseRequested => self.input.close_requested = true,
            WindowEvent::Destroyed => {
                self.input.close_requested = true;
                self.is_destroyed = true;
            }
            // A minimised window has no size, and the game goes on with the one that it had.
            WindowEvent::Resized(size) => {
                self.is_minimised = size.width == 0 || size.height == 0;
                if !self.is_minimised {
                    self.sizing.note_size(size);
                }
            }
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => self.sizing.density = scale_factor,
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Occluded(occluded) => self.occluded = occluded,
            WindowEvent::Focused(true) => self.input.active = true,
            WindowEvent::Focused(false) => {
                (self.input.active, self.input.keys.held, self.input.mouse_buttons.held) = Default::default();
            }
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => self.key(event, is_synthetic),
            WindowEvent::Ime(event) => self.compose(event),
            WindowEvent::CursorMoved { position, .. } => self.pointer = Some(position.into()),
            WindowEvent::MouseWheel { .. } if std::mem::take(&mut self.wheel_button_lifting) => {}
            WindowEvent::MouseWheel { delta, .. } => self.scroll(delta),
            WindowEvent::MouseInput { state, button, .. } => {
                let code = match button {
                    MouseButton::Left => M_LBUTTON,
                    MouseButton::Right => M_RBUTTON,
                    MouseButton::Middle => M_MBUTTON,
                    _ => return,
                };
                self.input.mouse_buttons.set(code, state.is_pressed());
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_composition_counts_characters_and_ends_in_text() {
        let mut events = Events::default();
        events.compose(Ime::Preedit("にほんgo".into(), Some((3, 10))));
        assert_eq!(events.input.composition, Composition { text: "にほんgo".into(), cursor: [1, 4] });
        events.compose(Ime::Commit("日本語".into()));
        assert_eq!((&*events.input.text, &*events.input.composition.text), ("日本語", ""));
    }
}
