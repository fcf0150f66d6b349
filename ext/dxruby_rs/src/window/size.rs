//! The size of the picture, and of the window that shows it.
//!
//! The program assigns a size and a scale, and the window is asked for their product. The user may
//! then give it another size, which is input like any other. Only under `:expand` does that change
//! the picture, so only then does a game, or its replay, depend on it.

use graphics::Size;
use magnus::{RClass, Symbol, Value};
use platform::{Framing, ScaleMode};

use super::{Window, X, Y, change_settings, require_closed, window};
use crate::render_target::screen;
use crate::ruby::{Error, Result, functions, make, raw};

const MODES: [(&str, ScaleMode); 3] =
    [("fit", ScaleMode::Fit), ("integer", ScaleMode::Integer), ("expand", ScaleMode::Expand)];

#[derive(Clone, Copy, PartialEq)]
pub struct Sizes {
    /// Either side may be 0.
    assigned: [u16; 2],
    scale: f32,
    mode: ScaleMode,
    /// This frame's `Snapshot::window`.
    resized: Option<[u32; 2]>,
}

impl Sizes {
    pub const DEFAULT: Self = Self { assigned: [640, 480], scale: 1.0, mode: ScaleMode::Fit, resized: None };

    /// `Window.width` and `height`.
    fn sides(self) -> [u16; 2] {
        self.expanded().map_or(self.assigned, |size| [size.width, size.height])
    }

    fn expanded(self) -> Option<Size> {
        let window = self.resized.filter(|_| self.mode == ScaleMode::Expand)?;
        let [width, height] = window.map(|side| ((side as f32 / self.scale) as i64).max(1));
        Size::checked(width, height).ok()
    }

    fn picture(self) -> Size {
        let [width, height] = self.sides();
        Size::new(width.max(1), height.max(1))
    }

    fn scaled_sides(self) -> [i64; 2] {
        (self.picture().as_vec2() * self.scale).to_array().map(|side| (side as i64).max(1))
    }

    /// The picture's size times the scale.
    pub fn scaled(self) -> Result<Size> {
        let [width, height] = self.scaled_sides();
        Ok(Size::checked(width, height)?)
    }

    /// What the window is asked for.
    fn usual_window(self) -> Result<[f64; 2]> {
        let size = Self { resized: None, ..self }.scaled()?;
        Ok([size.width.into(), size.height.into()])
    }

    fn framing(self) -> Framing {
        let picture = self.picture();
        Framing {
            mode: self.mode,
            picture: [picture.width.into(), picture.height.into()],
            logical: self.scaled_sides().map(|side| side as f64),
        }
    }
}

impl Window {
    /// Leaves the window's own size alone.
    pub(super) fn set_sizes(&mut self, sizes: Sizes) {
        self.sizes = sizes;
        screen::resize(sizes.picture());
        self.change(|settings| settings.framing = sizes.framing());
    }

    /// Also asks for a window to suit. A failure changes nothing.
    pub(super) fn set_sizes_and_window(&mut self, sizes: Sizes) -> Result<()> {
        let size = sizes.usual_window()?;
        let resized = sizes.resized.filter(|_| self.settings.full_screen);
        self.set_sizes(Sizes { resized, ..sizes });
        self.change(|settings| settings.size = size);
        self.desktop.iter_mut().for_each(|desktop| desktop.request_size(size));
        Ok(())
    }

    /// Takes in a frame's `Snapshot::window`.
    pub fn follow_user(&mut self, resized: Option<[u32; 2]>) {
        if resized != self.sizes.resized {
            self.set_sizes(Sizes { resized, ..self.sizes });
        }
    }
}

fn sizes() -> Sizes {
    window().sizes
}

fn checked_side(pixels: i32, name: &'static str) -> Result<u16> {
    Ok(graphics::Error::unless_within(name, pixels.max(0).into(), 0, Size::MAX_SIDE.into())? as u16)
}

fn set_side(axis: usize, name: &'static str, pixels: i32) -> Result<()> {
    require_closed(name)?;
    let mut sizes = Sizes { resized: None, ..sizes() };
    sizes.assigned[axis] = checked_side(pixels, name)?;
    window().set_sizes(sizes);
    Ok(())
}

fn resize(width: i32, height: i32) -> Result<()> {
    let assigned = [checked_side(width, "width")?, checked_side(height, "height")?];
    let sizes = Sizes { assigned, ..sizes() };
    window().set_sizes_and_window(sizes)
}

fn set_scale(scale: f32) -> Result<()> {
    let sizes = Sizes { scale, ..sizes() };
    let mut window = window();
    // A game that assigns the same scale in each frame must not undo what the user did.
    if window.is_open() && sizes != window.sizes {
        return window.set_sizes_and_window(sizes);
    }
    window.set_sizes(sizes);
    Ok(())
}

fn scale_mode() -> Result<Symbol> {
    let (name, _) = MODES.into_iter().find(|&(_, mode)| mode == sizes().mode).expect("every mode is listed");
    make::symbol(name)
}

fn set_scale_mode(given: Value) -> Result<()> {
    for (name, mode) in MODES {
        if raw::same(given, make::symbol(name)?) {
            let sizes = Sizes { mode, ..sizes() };
            window().set_sizes(sizes);
            return Ok(());
        }
    }
    Err(Error::argument("scale_mode must be :fit, :integer or :expand"))
}

/// Gives the window a size as the user would.
pub fn resize_as_user(width: i32, height: i32) -> Result<()> {
    let size = Size::checked(width, height)?;
    window().desktop().request_size([size.width.into(), size.height.into()]);
    Ok(())
}

pub fn init(owner: RClass) -> Result<()> {
    functions!(owner,
        "width"() => || Ok(sizes().sides()[X]),
        "height"() => || Ok(sizes().sides()[Y]),
        "width="(width) => |width| set_side(X, "width", width),
        "height="(height) => |height| set_side(Y, "height", height),
        "resize"(width, height) => resize,
        "scale"() => || Ok(sizes().scale),
        "scale="(scale) => set_scale,
        "scale_mode"() => scale_mode,
        "scale_mode="(scale_mode) => set_scale_mode,
        "resizable"() => || Ok(window().settings.resizable),
        "resizable?"() => || Ok(window().settings.resizable),
        "resizable="(flag) => |flag: bool| change_settings(|settings| settings.resizable = flag),
    )
}
