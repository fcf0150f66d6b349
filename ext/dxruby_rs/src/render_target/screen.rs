//! The targets behind `Window`, which no script can reach.

use graphics::image::Bitmap;
use graphics::{Color, Rect, Size};

use super::RenderTarget;
use crate::engine::{graphics, surviving_loss};
use crate::ruby::{GvlCell, Result, make};

type Slot = GvlCell<Option<&'static RenderTarget>>;

static SCREEN: Slot = GvlCell::new(None);
/// The screen at the size that it is shown or saved at, when that is another.
static STRETCHED: Slot = GvlCell::new(None);

const DEFAULT_SIZE: Size = Size::new(640, 480);

impl RenderTarget {
    /// What `Window` draws on.
    #[inline(always)]
    pub fn screen() -> &'static Self {
        Self::started(&SCREEN)
    }

    #[inline(always)]
    pub(super) fn screen_if_made() -> Option<&'static Self> {
        *SCREEN.try_borrow().ok()?
    }

    /// It gets its picture on first use.
    #[inline(always)]
    fn started(slot: &Slot) -> &'static Self {
        let target = slot.borrow().expect("set on loading");
        if target.source.borrow().is_none() {
            target.start();
        }
        target
    }

    #[cold]
    fn start(&self) {
        self.source.replace(Some(graphics().create_target(DEFAULT_SIZE, Color::BLACK)));
        self.set_bgcolor(Color::BLACK);
        self.fit(DEFAULT_SIZE);
    }

    /// Resizes it if need be, and leaves its queue alone.
    pub fn fit(&self, size: Size) {
        if let Some(source) = self.source.borrow_mut().as_mut() {
            let mut graphics = graphics();
            if source.size() != size {
                graphics.resize_target(source, size, self.bgcolor());
            }
            graphics.keep_no_copies(source);
        }
    }

    pub fn bgcolor(&self) -> Color {
        self.settings.get().bgcolor
    }

    pub fn set_bgcolor(&self, bgcolor: Color) {
        self.settings.set(super::Settings { bgcolor, ..self.settings.get() });
    }

    /// The screen's last picture, over `area` of a target of `size`.
    pub fn screen_stretched(size: Size, area: Rect) -> Result<&'static Self> {
        let screen = Self::screen();
        if area == size.into() && size == screen.size()? {
            return Ok(screen);
        }
        let stretched = Self::started(&STRETCHED);
        stretched.fit(size);
        surviving_loss(|| Ok(graphics().stretch(&*screen.source()?, &*stretched.source()?, area)))?;
        Ok(stretched)
    }

    /// The screen is opaque, whatever was drawn on it without blending.
    pub fn screen_shot(size: Size) -> Result<Bitmap> {
        let mut shot = Self::screen_stretched(size, size.into())?.picture()?;
        shot.pixels_mut().iter_mut().for_each(|pixel| *pixel |= Color::BLACK.0);
        Ok(shot)
    }
}

pub fn init() -> Result<()> {
    for slot in [&SCREEN, &STRETCHED] {
        slot.replace(Some(make::object(RenderTarget::default())?.permanent()?));
    }
    Ok(())
}
