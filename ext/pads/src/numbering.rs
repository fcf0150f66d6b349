//! Which `P_BUTTON` a button is.
//!
//! In DXRuby, `P_BUTTON0` is whichever button the pad reports first, which is often the one marked 1. That number is in
//! the system's code for the button, unless a driver has named the buttons by their places. Those get the numbers that
//! DirectInput gives an Xbox pad.

use gilrs::Button::{self, *};

const COUNT: u32 = 16;
#[rustfmt::skip]
const BY_PLACE: [Button; 15] = [
    South, East, West, North, LeftTrigger, RightTrigger, Select, Start, LeftThumb, RightThumb,
    LeftTrigger2, RightTrigger2, Mode, C, Z,
];

// gilrs's codes for a first button. The upper half of each is the kind of control.
const WINDOWS_BUTTON: u32 = 0;
const MACOS_BUTTON: u32 = 0x9_0001;
const LINUX_JOYSTICK_BUTTON: u32 = 0x1_0120;
const LINUX_GAMEPAD_BUTTON: u32 = 0x1_0130;

#[derive(Clone, Copy)]
pub enum System {
    Windows,
    MacOs,
    Linux,
}

impl System {
    pub const CURRENT: Self = if cfg!(windows) {
        Self::Windows
    } else if cfg!(target_os = "macos") {
        Self::MacOs
    } else {
        Self::Linux
    };
}

#[derive(Clone, Copy)]
pub enum Numbering {
    /// With the codes that its buttons may count from.
    Own(&'static [u32]),
    ByPlace,
    /// Linux's driver for a gamepad has named its buttons. A joystick's still count.
    ByPlaceUnlessJoystick,
}

impl Numbering {
    /// Linux's general driver hands out a gamepad's codes in order, and the third is that of button C. A driver that
    /// knows the pad passes over that one.
    pub fn of(system: System, is_xbox: bool, has_button_c: bool) -> Self {
        match system {
            System::Linux if is_xbox || !has_button_c => Self::ByPlaceUnlessJoystick,
            System::Linux => Self::Own(&[LINUX_JOYSTICK_BUTTON, LINUX_GAMEPAD_BUTTON]),
            _ if is_xbox => Self::ByPlace,
            System::Windows => Self::Own(&[WINDOWS_BUTTON]),
            System::MacOs => Self::Own(&[MACOS_BUTTON]),
        }
    }

    /// `None` for a control that is not one of the 16 buttons.
    pub fn number(self, name: Button, code: u32) -> Option<u32> {
        let counted_from = |first: u32| code.checked_sub(first).filter(|&number| number < COUNT);
        let by_place = || BY_PLACE.iter().position(|&place| place == name).map(|number| number as u32);
        match self {
            Self::Own(firsts) => firsts.iter().copied().find_map(counted_from),
            Self::ByPlace => by_place(),
            Self::ByPlaceUnlessJoystick => counted_from(LINUX_JOYSTICK_BUTTON).or_else(by_place),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pad_keeps_its_own_numbers_on_every_system() {
        // The first four buttons of Buffalo's Super Famicom pad, and one that SDL's list lacks.
        let names = [East, South, North, West, Unknown];
        for (system, has_button_c, first) in [
            (System::Windows, false, 0),
            (System::MacOs, false, 0x9_0001),
            (System::Linux, false, 0x1_0120),
            (System::Linux, true, 0x1_0130),
        ] {
            let numbering = Numbering::of(system, false, has_button_c);
            for (number, name) in (0..).zip(names) {
                assert_eq!(numbering.number(name, first + number), Some(number));
            }
            assert_eq!(numbering.number(Unknown, first + 15), Some(15));
            assert_eq!(numbering.number(Unknown, first + 16), None);
        }
    }

    #[test]
    fn an_xbox_pad_has_the_numbers_of_directinput_on_every_system() {
        let names = [South, East, West, North, LeftTrigger, RightTrigger, Select, Start];
        for (system, codes) in [
            (System::Windows, [1, 2, 0, 3, 4, 5, 8, 9]),
            (System::MacOs, [1, 2, 4, 5, 7, 8, 11, 12].map(|usage| 0x9_0000 + usage)),
            (System::Linux, [0, 1, 3, 4, 6, 7, 10, 11].map(|offset| 0x1_0130 + offset)),
        ] {
            let numbering = Numbering::of(system, true, true);
            let numbers = names.into_iter().zip(codes).map(|(name, code)| numbering.number(name, code));
            assert!(numbers.eq((0..8).map(Some)));
        }
    }

    #[test]
    fn a_pad_that_linux_knows_goes_by_place() {
        assert_eq!(Numbering::of(System::Linux, false, false).number(West, 0x1_0134), Some(2));
    }

    #[test]
    fn a_trigger_on_an_axis_is_none_of_a_pads_own_buttons() {
        assert_eq!(Numbering::of(System::Windows, false, false).number(LeftTrigger2, 0x1_0003), None);
    }

    #[test]
    fn the_first_codes_are_those_of_gilrs() {
        let (name, first) = match System::CURRENT {
            System::Windows => (West, WINDOWS_BUTTON),
            System::MacOs => (South, MACOS_BUTTON),
            System::Linux => (South, LINUX_GAMEPAD_BUTTON),
        };
        assert_eq!(name.to_nec().unwrap().into_u32(), first);
    }
}
