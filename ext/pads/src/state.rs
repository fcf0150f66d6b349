//! One pad's events, added up to what a frame sees.

use gilrs::{Axis, Button};
use platform::input::Pad;

use crate::numbering::Numbering;

// Places in `Pad::axes`.
const X: usize = 0;
const Y: usize = 1;
const Z: usize = 2;
const RX: usize = 3;
const RY: usize = 4;
const RZ: usize = 5;

// Bits of `Pad::buttons`. Right and down each follow their opposite.
const HAT_LEFT: u32 = 16;
const HAT_UP: u32 = 18;

/// A stick that leans less than this is at rest.
const DEAD_ZONE: f32 = 0.1;

/// What the events of a pad mean.
#[derive(Clone, Copy)]
pub struct Layout {
    pub numbering: Numbering,
    /// SDL's list gives such a D-pad as halves of axes: `dpleft:-a0,dpright:+a0`. gilrs keeps one name for each axis,
    /// and reports the whole of it as that button's level, with 0.5 at rest.
    pub has_dpad_on_axes: bool,
    pub has_left_stick: bool,
    pub has_right_stick: bool,
}

pub struct State {
    layout: Layout,
    pad: Pad,
    /// Pressed since the last sample, even if released again.
    struck: u32,
}

impl State {
    pub fn new(layout: Layout) -> Self {
        Self { layout, pad: Pad { connected: true, ..Pad::default() }.at_rest(), struck: 0 }
    }

    pub fn sample(&mut self) -> Pad {
        Pad { buttons: self.pad.buttons | std::mem::take(&mut self.struck), ..self.pad }
    }

    /// `level` is from 0 to 1.
    pub fn set_button(&mut self, name: Button, code: u32, level: f32) {
        let is_down = level > 0.5;
        let lean = 2.0 * level - 1.0;
        if let Some(number) = self.layout.numbering.number(name, code) {
            self.set_bit(number, is_down);
        }
        match name {
            Button::DPadLeft | Button::DPadRight if self.layout.has_dpad_on_axes => self.lean_dpad(X, HAT_LEFT, lean),
            Button::DPadUp | Button::DPadDown if self.layout.has_dpad_on_axes => self.lean_dpad(Y, HAT_UP, lean),
            Button::DPadLeft => self.set_bit(HAT_LEFT, is_down),
            Button::DPadRight => self.set_bit(HAT_LEFT + 1, is_down),
            Button::DPadUp => self.set_bit(HAT_UP, is_down),
            Button::DPadDown => self.set_bit(HAT_UP + 1, is_down),
            Button::LeftTrigger2 => self.pad.axes[RX] = level,
            Button::RightTrigger2 => self.pad.axes[RY] = level,
            _ => {}
        }
    }

    /// `lean` is from -1 to 1. In gilrs up is positive, and in DirectInput negative.
    pub fn set_axis(&mut self, name: Axis, lean: f32) {
        match name {
            Axis::LeftStickX => self.lean_stick(X, lean),
            Axis::LeftStickY => self.lean_stick(Y, -lean),
            Axis::RightStickX => self.lean_stick(Z, lean),
            Axis::RightStickY => self.lean_stick(RZ, -lean),
            Axis::DPadX => self.lean_hat(HAT_LEFT, lean),
            Axis::DPadY => self.lean_hat(HAT_UP, -lean),
            // The Z and RZ axes of a pad that is not in SDL's list, as the pad gives them.
            Axis::LeftZ if !self.layout.has_right_stick => self.lean_stick(Z, lean),
            Axis::RightZ if !self.layout.has_right_stick => self.lean_stick(RZ, lean),
            _ => {}
        }
    }

    /// On a pad with no stick, DirectInput has the D-pad as X and Y.
    fn lean_dpad(&mut self, axis: usize, first_bit: u32, lean: f32) {
        if self.layout.has_left_stick { self.lean_hat(first_bit, lean) } else { self.lean_stick(axis, lean) }
    }

    fn lean_stick(&mut self, axis: usize, lean: f32) {
        self.pad.axes[axis] = if lean.abs() < DEAD_ZONE { 0.5 } else { 0.5 + lean / 2.0 };
    }

    fn lean_hat(&mut self, first_bit: u32, lean: f32) {
        self.set_bit(first_bit, lean < -0.5);
        self.set_bit(first_bit + 1, lean > 0.5);
    }

    fn set_bit(&mut self, bit: u32, is_down: bool) {
        let mask = 1 << bit;
        if is_down {
            self.struck |= mask & !self.pad.buttons;
            self.pad.buttons |= mask;
        } else {
            self.pad.buttons &= !mask;
        }
    }
}

#[cfg(test)]
mod tests {
    use platform::input::PAD_BUTTONS;
    use platform::input::codes::*;

    use super::*;
    use crate::numbering::System;

    /// Windows's code for a first axis.
    const AXIS: u32 = 0x1_0000;

    fn two_sticks() -> Layout {
        let numbering = Numbering::of(System::Windows, false, false);
        Layout { numbering, has_dpad_on_axes: false, has_left_stick: true, has_right_stick: true }
    }

    fn held(state: &mut State) -> Vec<u8> {
        let pad = state.sample();
        (0..PAD_BUTTONS).filter(|&button| pad.is_down(button)).collect()
    }

    #[test]
    fn a_dpad_on_axes_has_all_four_directions() {
        let sticks = [(false, [P_LEFT, P_RIGHT, P_UP, P_DOWN]), (true, [P_D_LEFT, P_D_RIGHT, P_D_UP, P_D_DOWN])];
        for (has_left_stick, [left, right, up, down]) in sticks {
            let mut state = State::new(Layout { has_dpad_on_axes: true, has_left_stick, ..two_sticks() });
            // Of `dpdown:+a1,dpleft:-a0,dpright:+a0,dpup:-a1`, gilrs keeps the last two.
            let mut tilt = |x: u8, y: u8| {
                state.set_button(Button::DPadRight, AXIS, f32::from(x) / 255.0);
                state.set_button(Button::DPadUp, AXIS + 1, f32::from(y) / 255.0);
                held(&mut state)
            };
            assert_eq!(tilt(0, 128), [left]);
            assert_eq!(tilt(255, 127), [right]);
            assert_eq!(tilt(128, 0), [up]);
            assert_eq!(tilt(0, 255), [left, down]);
            assert_eq!(tilt(127, 128), []);
            assert_eq!(state.sample().axes[..2], [0.5, 0.5]);
        }
    }

    #[test]
    fn a_hat_may_be_two_axes_or_four_buttons() {
        let mut state = State::new(two_sticks());
        state.set_axis(Axis::DPadX, -1.0);
        state.set_axis(Axis::DPadY, 1.0);
        assert_eq!(state.sample().hat(), 31500);
        state.set_axis(Axis::DPadX, 1.0);
        state.set_axis(Axis::DPadY, 0.0);
        assert_eq!(held(&mut state), [P_D_RIGHT]);

        let mut state = State::new(two_sticks());
        state.set_button(Button::DPadDown, 12, 1.0);
        assert_eq!(held(&mut state), [P_BUTTON12, P_D_DOWN]);
    }

    #[test]
    fn a_tap_between_two_samples_is_in_one() {
        let mut state = State::new(two_sticks());
        state.set_button(Button::East, 0, 1.0);
        state.set_button(Button::East, 0, 0.0);
        state.set_button(Button::Unknown, 15, 1.0);
        assert_eq!(held(&mut state), [P_BUTTON0, P_BUTTON15]);
        assert_eq!(held(&mut state), [P_BUTTON15]);
    }

    #[test]
    fn sticks_and_triggers_have_their_axes() {
        let mut state = State::new(Layout { numbering: Numbering::ByPlace, ..two_sticks() });
        state.set_axis(Axis::LeftStickX, 0.05);
        state.set_axis(Axis::LeftStickY, 1.0);
        state.set_axis(Axis::RightStickX, 0.25);
        state.set_axis(Axis::RightStickY, -0.75);
        state.set_axis(Axis::LeftZ, -1.0);
        state.set_button(Button::LeftTrigger2, AXIS + 3, 0.25);
        state.set_button(Button::RightTrigger2, AXIS + 4, 1.0);
        assert_eq!(state.sample().axes, [0.5, 0.0, 0.625, 0.25, 1.0, 0.875]);
        assert_eq!(held(&mut state), [P_UP, P_BUTTON11, P_R_DOWN]);
    }

    #[test]
    fn an_unlisted_pad_has_its_right_stick_on_z_and_rz() {
        let mut state = State::new(Layout { has_right_stick: false, ..two_sticks() });
        state.set_axis(Axis::LeftZ, 1.0);
        state.set_axis(Axis::RightZ, -1.0);
        assert_eq!(held(&mut state), [P_R_RIGHT, P_R_UP]);
    }
}
