use super::codes::{K_C, K_DOWN, K_LEFT, K_RIGHT, K_UP, K_X, K_Z};
use super::{PAD_BUTTONS, PADS, Snapshot};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Key(u8),
    /// The pad, then the button.
    Pad(u8, u8),
    Mouse(u8),
}

const KEYS: usize = 256;
const FIRST_MOUSE: usize = KEYS + PADS * PAD_BUTTONS as usize;
const CONTROLS: usize = FIRST_MOUSE + 3;

impl Control {
    fn index(self) -> usize {
        match self {
            Self::Key(key) => key.into(),
            Self::Pad(pad, button) => KEYS + usize::from(pad * PAD_BUTTONS + button),
            Self::Mouse(button) => FIRST_MOUSE + usize::from(button),
        }
    }

    fn all() -> impl Iterator<Item = Self> {
        let pads = (0..PADS as u8).flat_map(|pad| (0..PAD_BUTTONS).map(move |button| Self::Pad(pad, button)));
        (0..=u8::MAX).map(Self::Key).chain(pads).chain((0..3).map(Self::Mouse))
    }

    /// Whether it is down, and whether it was pressed anew since the last frame.
    fn state(self, input: &Snapshot) -> (bool, bool) {
        match self {
            Self::Key(key) => (input.keys.is_down(key), input.keys.was_struck(key)),
            Self::Pad(pad, button) => (input.pads[usize::from(pad)].is_down(button), false),
            Self::Mouse(button) => (input.mouse_buttons.is_down(button), input.mouse_buttons.was_struck(button)),
        }
    }
}

/// In frames. An interval of 0 or less is off.
#[derive(Clone, Copy, Debug, Default)]
pub struct Repeat {
    pub wait: i32,
    pub interval: i32,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    /// A key's pad button, or a pad button's key. The two directions need not agree.
    link: Option<Control>,
    repeat: Repeat,
    /// Frames since the press, while it or its link is down.
    held_for: Option<i64>,
    released: bool,
}

/// This frame's input, with what a program has configured and what follows from earlier frames.
#[derive(Clone)]
pub struct Controls {
    pub input: Snapshot,
    pub wheel_position: i32,
    /// Stays set until it is asked about.
    pub close_requested: bool,
    slots: [Slot; CONTROLS],
}

impl Default for Controls {
    fn default() -> Self {
        let mut controls = Self {
            input: Snapshot::default(),
            wheel_position: 0,
            close_requested: false,
            slots: [Slot::default(); CONTROLS],
        };
        for (button, key) in (0..).zip([K_LEFT, K_RIGHT, K_UP, K_DOWN, K_Z, K_X, K_C]) {
            controls.link(Control::Key(key), Control::Pad(0, button));
        }
        controls
    }
}

impl Controls {
    pub fn advance(&mut self, input: Snapshot) {
        for (control, slot) in Control::all().zip(&mut self.slots) {
            let ((own, own_struck), (linked, linked_struck)) =
                (control.state(&input), slot.link.map_or((false, false), |link| link.state(&input)));
            // A second tap in the very next frame is a new press, unless the other of the pair is holding on.
            let pressed_anew = (own_struck && !linked) || (linked_struck && !own);
            slot.released = slot.held_for.is_some() && !own && !linked;
            slot.held_for =
                (own || linked).then(|| slot.held_for.filter(|_| !pressed_anew).map_or(0, |frames| frames + 1));
        }
        self.wheel_position = self.wheel_position.wrapping_add(input.wheel);
        self.close_requested |= input.close_requested;
        self.input = input;
    }

    pub fn is_down(&self, control: Control) -> bool {
        self.slots[control.index()].held_for.is_some()
    }

    pub fn is_pushed(&self, control: Control) -> bool {
        let Slot { held_for, repeat, .. } = self.slots[control.index()];
        let (wait, interval) = (i64::from(repeat.wait), i64::from(repeat.interval));
        held_for
            .is_some_and(|frames| frames == 0 || (interval > 0 && frames >= wait && (frames - wait) % interval == 0))
    }

    pub fn is_released(&self, control: Control) -> bool {
        self.slots[control.index()].released
    }

    /// -1, 0 or 1, from each button in `negatives` and the one after it.
    pub fn direction(&self, pad: u8, negatives: &[u8]) -> i32 {
        let any = |offset: u8| negatives.iter().any(|button| self.is_down(Control::Pad(pad, button + offset)));
        i32::from(any(1)) - i32::from(any(0))
    }

    pub fn set_repeat(&mut self, control: Control, repeat: Repeat) {
        self.slots[control.index()].repeat = repeat;
    }

    /// Mouse buttons never repeat.
    pub fn set_every_repeat(&mut self, repeat: Repeat) {
        self.slots[..FIRST_MOUSE].iter_mut().for_each(|slot| slot.repeat = repeat);
    }

    /// Older links that point at either of the two stay.
    pub fn link(&mut self, key: Control, button: Control) {
        (self.slots[key.index()].link, self.slots[button.index()].link) = (Some(button), Some(key));
    }

    pub fn unlink(&mut self, control: Control) {
        self.slots[control.index()].link = None;
        self.slots.iter_mut().filter(|slot| slot.link == Some(control)).for_each(|slot| slot.link = None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Pad;

    /// Each word is a frame's presses (`v`) and releases (`^`) of Z; gives P, d or R for each frame.
    fn played(controls: &mut Controls, control: Control, frames: &str) -> String {
        let mut input = Snapshot::default();
        let play = |events: &str| {
            input.begin_frame();
            events.chars().filter(|&event| event != '.').for_each(|event| input.keys.set(K_Z, event == 'v'));
            controls.advance(input.clone());
            let states = [controls.is_pushed(control), controls.is_down(control), controls.is_released(control), true];
            b"PdR."[states.iter().position(|&state| state).unwrap()] as char
        };
        frames.split(' ').map(play).collect()
    }

    #[test]
    fn taps_within_a_frame_count_for_the_key_and_its_button() {
        for control in [Control::Key(K_Z), Control::Pad(0, 4)] {
            assert_eq!(played(&mut Controls::default(), control, "v . ^ . v^ v^ . v ^v v"), "PdR.PPRPPd");
        }
    }

    #[test]
    fn repeats_count_from_the_press_without_a_limit() {
        let mut controls = Controls::default();
        controls.set_repeat(Control::Key(K_Z), Repeat { wait: 300, interval: 2 });
        let frames = played(&mut controls, Control::Key(K_Z), &format!("v{}", " .".repeat(304)));
        assert_eq!(frames.match_indices('P').map(|(frame, _)| frame).collect::<Vec<_>>(), [0, 300, 302, 304]);
    }

    #[test]
    fn a_new_link_leaves_older_ones_until_they_are_unlinked() {
        let mut controls = Controls::default();
        controls.link(Control::Key(K_Z), Control::Pad(1, 9));
        assert_eq!(played(&mut controls, Control::Pad(1, 9), "v ^"), "PR");
        assert_eq!(played(&mut controls, Control::Pad(0, 4), "v ^"), "PR");
        controls.unlink(Control::Key(K_Z));
        assert_eq!(played(&mut controls, Control::Pad(0, 4), "v ^"), "..");
    }

    #[test]
    fn a_pad_moves_its_keys_until_it_is_unplugged() {
        let (mut controls, mut input) = (Controls::default(), Snapshot::default());
        input.pads[0] = Pad { axes: [0.2, 0.7, 1.0, 0.0, 0.0, 0.0], buttons: 1 | 0b1001 << 16, connected: true };
        controls.advance(input.clone());
        assert_eq!(
            [&[0][..], &[2], &[24], &[26], &[2, 22]].map(|buttons| controls.direction(0, buttons)),
            [-1, 0, 1, -1, 1]
        );
        assert!(controls.is_pushed(Control::Key(K_Z)) && controls.is_down(Control::Key(K_LEFT)));
        assert_eq!(input.pads.map(|pad| pad.hat()), [22500, 0]);
        controls.advance(Snapshot::default());
        assert!(controls.is_released(Control::Key(K_Z)));
    }
}
