//! Game pads through gilrs, in the layout that DirectInput gives a standard pad.

use std::sync::{LazyLock, Mutex};

use gilrs::{Axis, Button, Gamepad, GamepadId, Gilrs};
use platform::input::{PADS, Pad};

/// In the order of `Pad::buttons`.
#[rustfmt::skip]
const BUTTONS: [Button; 20] = {
    use Button::*;
    [
        South, East, West, North, LeftTrigger, RightTrigger, Select, Start,
        LeftThumb, RightThumb, LeftTrigger2, RightTrigger2, Mode, C, Z, Unknown,
        DPadLeft, DPadRight, DPadUp, DPadDown,
    ]
};

struct Service {
    gilrs: Gilrs,
    /// A pad keeps its number while it stays plugged in.
    slots: [Option<GamepadId>; PADS],
}

static SERVICE: LazyLock<Option<Mutex<Service>>> =
    LazyLock::new(|| Some(Service { gilrs: Gilrs::new().ok()?, slots: [None; PADS] }.into()));

impl Service {
    fn read(&mut self) -> [Pad; PADS] {
        let mut tapped = [0; PADS];
        while let Some(event) = self.gilrs.next_event() {
            if let (gilrs::EventType::ButtonPressed(button, _), Some(slot)) =
                (event.event, self.slots.iter().position(|&id| id == Some(event.id)))
            {
                tapped[slot] |= bits(|known| known == button);
            }
        }
        self.slots = self.slots.map(|slot| slot.filter(|&id| self.gilrs.connected_gamepad(id).is_some()));
        for (id, _) in self.gilrs.gamepads() {
            if let Some(free) = self.slots.iter().position(Option::is_none).filter(|_| !self.slots.contains(&Some(id)))
            {
                self.slots[free] = Some(id);
            }
        }
        std::array::from_fn(|slot| {
            self.slots[slot].map_or_else(Pad::default, |id| state(self.gilrs.gamepad(id), tapped[slot]))
        })
    }
}

fn bits(is_down: impl Fn(Button) -> bool) -> u32 {
    (0..).zip(BUTTONS).map(|(bit, button)| u32::from(button != Button::Unknown && is_down(button)) << bit).sum()
}

fn state(pad: Gamepad, tapped: u32) -> Pad {
    // Up is positive in gilrs, and negative in DirectInput.
    let stick = |axis, sign: f32| 0.5 + sign * pad.value(axis) / 2.0;
    let trigger = |button| pad.button_data(button).map_or(0.0, |data| data.value());
    let axes = [
        stick(Axis::LeftStickX, 1.0),
        stick(Axis::LeftStickY, -1.0),
        stick(Axis::RightStickX, 1.0),
        trigger(Button::LeftTrigger2),
        trigger(Button::RightTrigger2),
        stick(Axis::RightStickY, -1.0),
    ];
    Pad { axes, buttons: tapped | bits(|button| pad.is_pressed(button)), connected: true }
}

/// Leaves `pads` alone if the system has no pad service, or it fails.
#[unsafe(no_mangle)]
pub extern "C" fn dxruby_rs_read_pads(pads: &mut [Pad; PADS]) {
    if let Ok(Some(read)) = std::panic::catch_unwind(|| Some(SERVICE.as_ref()?.lock().ok()?.read())) {
        *pads = read;
    }
}
