//! The targets behind `Window`, which no program can reach.

use std::sync::Arc;

use graphics::image::Bitmap;
use graphics::{Color, Filter, Picture, Rect, Size, Target};

use super::RenderTarget;
use crate::engine;
use crate::ruby::{GvlCell, Result, make};

static SCREEN: GvlCell<Option<&'static RenderTarget>> = GvlCell::new(None);
/// The screen at the size that it is shown or saved at, when that is another.
static STRETCHED: GvlCell<Option<Target<()>>> = GvlCell::new(None);

const DEFAULT_SIZE: Size = Size::new(640, 480);

impl RenderTarget {
    /// What `Window` draws on. It joins the live targets on first use.
    #[inline(always)]
    pub fn screen() -> &'static Self {
        let screen = Self::screen_as_it_is().expect("set on loading");
        if screen.identity.get().is_none() {
            screen.start_as_screen();
        }
        screen
    }

    #[inline(always)]
    pub(super) fn screen_as_it_is() -> Option<&'static Self> {
        *SCREEN.try_borrow().ok()?
    }

    pub(super) fn is_screen(&self) -> bool {
        Self::screen_as_it_is().is_some_and(|screen| std::ptr::eq(screen, self))
    }

    #[cold]
    fn start_as_screen(&self) {
        self.change(|target| *target = Some(Target::screen(DEFAULT_SIZE)));
    }
}

/// Leaves the waiting draws alone.
pub fn resize(size: Size) {
    RenderTarget::screen().change(|screen| {
        screen.iter_mut().filter(|screen| screen.canvas.size() != size).for_each(|screen| screen.resize(size));
    });
}

/// Whether a stretched picture is filtered.
#[derive(Clone, Copy)]
pub enum Smoothing {
    Always,
    /// By `Window.mag_filter`, or `min_filter` if it shrinks.
    AsTheGameSays,
}

/// The screen's last picture, over `area` of a black one of `size`.
/// Whole multiples keep their hard pixels, whatever `smoothing` says.
pub fn stretched(size: Size, area: Rect, smoothing: Smoothing) -> Result<Arc<Picture>> {
    let screen = RenderTarget::screen().target()?;
    let own = screen.canvas.size();
    if area == size.into() && size == own {
        return Ok(screen.picture().clone());
    }
    let mut stretched = STRETCHED.borrow_mut();
    stretched.take_if(|stretched| stretched.canvas.size() != size);
    let stretched = stretched.get_or_insert_with(|| Target::new(size, Color::BLACK));
    let is_whole = area.size.width.is_multiple_of(own.width) && area.size.height.is_multiple_of(own.height);
    let filter = match smoothing {
        _ if is_whole => Filter::Point,
        Smoothing::Always => Filter::Linear,
        Smoothing::AsTheGameSays if area.size.area() < own.area() => screen.canvas.settings.filters.min,
        Smoothing::AsTheGameSays => screen.canvas.settings.filters.mag,
    };
    stretched.update_with_stretched(engine::get()?, &screen, area, filter)?;
    Ok(stretched.picture().clone())
}

/// Call it once what `stretched` gave has been used, so that the screen's next update can reuse its memory.
pub fn finish_stretching() {
    STRETCHED.borrow_mut().iter_mut().for_each(Target::finish_update);
}

/// The last frame, at `size`.
pub fn shot(size: Size) -> Result<Bitmap> {
    let pixels = engine::plain_pixels(stretched(size, size.into(), Smoothing::Always)?);
    finish_stretching();
    pixels
}

pub fn init() -> Result<()> {
    SCREEN.replace(Some(make::object(RenderTarget::default())?.permanent()?));
    Ok(())
}
