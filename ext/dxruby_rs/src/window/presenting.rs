//! Putting the screen's last picture in the window.

use graphics::{Pacing, Presented, Rect, Size};

use super::window;
use crate::render_target::screen::{self, Smoothing};
use crate::ruby::{GvlCell, Result};
use crate::{engine, input};

/// The display's rate, with the size of the full screen that it was asked for. Asking is too slow for every frame.
static DISPLAY_HERTZ: GvlCell<Option<([u32; 2], u32)>> = GvlCell::new(None);

pub fn present() -> Result<()> {
    window().desktop().pump()?;
    let Some((handle, viewport)) = window().desktop().visible_window() else { return Ok(()) };
    let size = Size::checked(viewport.window[0], viewport.window[1])?;
    let [x, y] = viewport.origin.map(|at| at as u16);
    let [width, height] = viewport.size.map(|side| side as u16);
    let has_any_size = window().settings.resizable || window().settings.full_screen;
    let smoothing = if has_any_size { Smoothing::AsTheGameSays } else { Smoothing::Always };
    let picture = screen::stretched(size, Rect::new(x, y, width, height), smoothing)?;
    match engine::present(&picture, handle, pacing(viewport.window)?)? {
        Presented::Done => {}
        Presented::NeedsPixels => {
            let pixels = engine::read(&picture)?;
            window().desktop().show_pixels(pixels.pixels(), viewport.window)?;
        }
        Presented::NeedsNewWindow => {
            screen::finish_stretching();
            replace_window()?;
            return present();
        }
    }
    screen::finish_stretching();
    Ok(())
}

fn pacing(size: [u32; 2]) -> Result<Pacing> {
    let known = DISPLAY_HERTZ.replace(None).filter(|(known_size, _)| *known_size == size);
    // A display need never refresh a window that is behind another.
    if !window().settings.full_screen || !input::controls().input.active {
        return Ok(Pacing::AtOnce);
    }
    let hertz = match known {
        Some((_, hertz)) => hertz,
        None => {
            let ([_, _, hertz], _) = window().desktop().modes()?;
            hertz
        }
    };
    DISPLAY_HERTZ.replace(Some((size, hertz)));
    Ok(Pacing::for_full_screen(window().clock.fps, hertz))
}

fn replace_window() -> Result<()> {
    engine::release_window()?;
    let mut window = window();
    window.desktop().close()?;
    Ok(window.desktop().open()?)
}
