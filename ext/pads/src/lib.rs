//! Game pads through gilrs, as DirectInput gave them to DXRuby.
//!
//! gilrs names each control by its place, from SDL's list of pads. That finds the sticks and the D-pad. Buttons go by the
//! pad's own numbers instead (`numbering.rs`), and `state.rs` adds the events up.

mod numbering;
mod state;

use std::sync::{LazyLock, Mutex, MutexGuard};
use std::time::Duration;

use gilrs::{Axis, Button, EventType, Gamepad, GamepadId, Gilrs, GilrsBuilder};
use loader::Answer;
use numbering::{Numbering, System};
use platform::input::{PADS, Pad};
use state::{Layout, State};

/// Windows and macOS announce the pads that are already plugged in a moment after the start.
const DISCOVERY: Duration = Duration::from_millis(300);
const MICROSOFT: u16 = 0x045e;

struct Service {
    gilrs: Gilrs,
    /// A pad keeps its number while it stays plugged in.
    slots: [Option<(GamepadId, State)>; PADS],
}

fn service() -> Result<MutexGuard<'static, Service>, String> {
    static SERVICE: LazyLock<Result<Mutex<Service>, String>> = LazyLock::new(|| {
        // Its filters would take a D-pad's axis for a trigger, and move its middle.
        let builder = GilrsBuilder::new().with_default_filters(false).with_force_feedback(false);
        let gilrs = builder.build().map_err(|error| error.to_string())?;
        Ok(Service { gilrs, slots: Default::default() }.into())
    });
    SERVICE.as_ref()?.lock().map_err(|error| error.to_string())
}

impl Service {
    fn read(&mut self) -> [Pad; PADS] {
        self.assign_slots();
        while let Some(event) = self.gilrs.next_event() {
            let state = self.slots.iter_mut().flatten().find(|(id, _)| *id == event.id).map(|(_, state)| state);
            match (event.event, state) {
                (EventType::Connected | EventType::Disconnected, _) => self.assign_slots(),
                (EventType::ButtonChanged(name, level, code), Some(state)) => {
                    state.set_button(name, code.into_u32(), level);
                }
                (EventType::AxisChanged(name, lean, _), Some(state)) => state.set_axis(name, lean),
                _ => {}
            }
        }
        self.slots.each_mut().map(|slot| slot.as_mut().map_or_else(Pad::default, |(_, state)| state.sample()))
    }

    fn assign_slots(&mut self) {
        for slot in &mut self.slots {
            slot.take_if(|(id, _)| self.gilrs.connected_gamepad(*id).is_none());
        }
        for (id, pad) in self.gilrs.gamepads() {
            let has_slot = self.slots.iter().flatten().any(|(other, _)| *other == id);
            if !has_slot && let Some(free) = self.slots.iter_mut().find(|slot| slot.is_none()) {
                *free = Some((id, State::new(layout_of(pad))));
            }
        }
    }
}

fn layout_of(pad: Gamepad) -> Layout {
    let has = |button| pad.button_code(button).is_some();
    // gilrs gives no identifier to a pad that Windows takes for an Xbox one.
    let is_xbox = if cfg!(windows) { pad.uuid() == [0; 16] } else { pad.vendor_id() == Some(MICROSOFT) };
    let has_button_c = Button::C.to_nec().is_some_and(|code| pad.axis_or_btn_name(code).is_some());
    Layout {
        numbering: Numbering::of(System::CURRENT, is_xbox, has_button_c),
        has_dpad_on_axes: has(Button::DPadLeft) != has(Button::DPadRight),
        has_left_stick: pad.axis_code(Axis::LeftStickX).is_some(),
        has_right_stick: pad.axis_code(Axis::RightStickX).is_some(),
    }
}

/// Leaves `pads` alone if the system has no pad service, or it fails.
#[unsafe(no_mangle)]
pub extern "C" fn dxruby_rs_read_pads(pads: &mut [Pad; PADS]) {
    if let Ok(Ok(read)) = std::panic::catch_unwind(|| service().map(|mut service| service.read())) {
        *pads = read;
    }
}

/// A line for each pad that is plugged in.
#[unsafe(no_mangle)]
pub extern "C" fn dxruby_rs_name_pads() -> Answer {
    Answer::of(|| {
        let mut service = service()?;
        std::thread::sleep(DISCOVERY);
        service.read();
        Ok(service.gilrs.gamepads().map(|(_, pad)| format!("{}\n", pad.name())).collect())
    })
}
