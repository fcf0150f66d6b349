use super::codes::{P_BUTTON0, P_D_DOWN, P_D_LEFT, P_D_RIGHT, P_D_UP, P_LEFT, P_R_DOWN, P_R_LEFT};

pub const PADS: usize = 2;
pub const PAD_BUTTONS: u8 = P_R_DOWN + 1;

/// Everything that a frame knows of its input. The platform fills one in, and queries read only
/// that, so a list of them replays a game.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    pub active: bool,
    pub close_requested: bool,
    /// The window's size in logical pixels, unless it is the one that the program asked for.
    pub window: Option<[u32; 2]>,
    pub keys: Buttons,
    pub mouse_buttons: Buttons,
    pub mouse: [i32; 2],
    /// Since the last frame; 120 for a notch away from the user.
    pub wheel: i32,
    pub pads: [Pad; PADS],
    /// Typed or committed since the last frame.
    pub text: String,
    /// Key messages since the last frame, with the system's repeats.
    pub typed_keys: Vec<u8>,
    pub lifted_keys: Vec<u8>,
    pub composition: Composition,
}

/// Text that an input method is still working on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Composition {
    pub text: String,
    /// In characters: the cursor, or the clause being converted.
    pub cursor: [usize; 2],
}

/// Up to 256 keys or buttons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Buttons {
    pub held: [u64; 4],
    /// Pressed since the last frame, even if released again.
    pub struck: [u64; 4],
}

fn place(code: u8) -> (usize, u64) {
    (usize::from(code / 64), 1 << (code % 64))
}

impl Buttons {
    pub fn set(&mut self, code: u8, pressed: bool) {
        let (word, bit) = place(code);
        if pressed {
            self.struck[word] |= bit & !self.held[word];
        }
        self.held[word] = self.held[word] & !bit | if pressed { bit } else { 0 };
    }

    /// A press and release within one frame counts as down for that frame.
    pub fn is_down(&self, code: u8) -> bool {
        let (word, bit) = place(code);
        (self.held[word] | self.struck[word]) & bit != 0
    }

    pub fn was_struck(&self, code: u8) -> bool {
        let (word, bit) = place(code);
        self.struck[word] & bit != 0
    }

    pub fn codes(&self) -> impl Iterator<Item = u8> {
        (0..=u8::MAX).filter(|&code| self.is_down(code))
    }
}

/// A game pad, in the form in which the pad library hands it over.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pad {
    /// x, y, z, rx, ry and rz, each from 0 to 1. The right stick is z and rz.
    pub axes: [f32; 6],
    /// One bit for each of the 16 buttons, then for the hat's left, right, up and down.
    pub buttons: u32,
    pub connected: bool,
}

impl Pad {
    pub fn at_rest(self) -> Self {
        if self.connected { Self { axes: [0.5, 0.5, 0.5, 0.0, 0.0, 0.5], buttons: 0, ..self } } else { self }
    }

    /// By DXRuby's numbers: the left stick's four directions, the buttons, the hat and the right stick.
    pub fn is_down(&self, button: u8) -> bool {
        let leans = |[x, y]: [usize; 2], direction: u8| {
            let travel = self.axes[if direction < 2 { x } else { y }] - 0.5;
            if direction.is_multiple_of(2) { travel < -0.25 } else { travel > 0.25 }
        };
        self.connected
            && match button {
                P_LEFT..P_BUTTON0 => leans([0, 1], button),
                P_BUTTON0..P_R_LEFT => self.buttons & 1 << (button - P_BUTTON0) != 0,
                _ => leans([2, 5], button - P_R_LEFT),
            }
    }

    /// Hundredths of a degree clockwise from up; -1 when centred, and 0 with no pad.
    pub fn hat(&self) -> i32 {
        let [left, right, up, down] =
            [P_D_LEFT, P_D_RIGHT, P_D_UP, P_D_DOWN].map(|button| i32::from(self.is_down(button)));
        match (right - left, up - down) {
            (0, 0) => -i32::from(self.connected),
            (x, y) => (f64::from(x).atan2(y.into()).to_degrees().round() as i32).rem_euclid(360) * 100,
        }
    }
}

impl Snapshot {
    /// Forgets what belongs to one frame only.
    pub(crate) fn begin_frame(&mut self) {
        (self.keys.struck, self.mouse_buttons.struck) = Default::default();
        (self.wheel, self.close_requested) = (0, false);
        self.text.clear();
        self.typed_keys.clear();
        self.lifted_keys.clear();
    }
}
