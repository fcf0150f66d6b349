/// When a frame goes to the screen. Either way, the frame clock sets the game's speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pacing {
    AtOnce,
    /// At the display's next refresh, so that it cannot tear. Presenting may wait for that.
    WithDisplay,
}

impl Pacing {
    /// A desktop keeps a window from tearing, but not a full screen. That follows the display, unless the display is too
    /// slow and would hold the game back. An `fps` of 0 is as fast as possible.
    pub fn for_full_screen(fps: u32, display_hertz: u32) -> Self {
        // Windows gives 59 for 59.94.
        if (1..=display_hertz + 1).contains(&fps) { Self::WithDisplay } else { Self::AtOnce }
    }
}
