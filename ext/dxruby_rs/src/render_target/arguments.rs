//! The kinds of argument that the drawing methods share.

use std::ops::Deref;

use graphics::canvas::{Drawable, Look, Placement, Rounding};
use graphics::{Blend, Color, Coloring, Paint, Size, Source};
use magnus::Value;

use super::RenderTarget;
use crate::image::Image;
use crate::ruby::{CssColor, Error, FilterNumber, FromArg, Held, Key, Options, Result, raw};
use crate::shader::Usable;

/// The receiver of a method that `RenderTarget` and `Window` share. `Window` stands for the screen.
pub struct Surface {
    receiver: Value,
    /// `None` for the screen.
    target: Option<Held<RenderTarget>>,
}

impl Surface {
    /// What a drawing method returns.
    #[inline(always)]
    pub fn value(&self) -> Value {
        self.receiver
    }
}

impl FromArg for Surface {
    #[inline(always)]
    fn from_arg(receiver: Value, _: &str) -> Result<Self> {
        Ok(Self { receiver, target: raw::data(receiver) })
    }
}

impl Deref for Surface {
    type Target = RenderTarget;

    #[inline(always)]
    fn deref(&self) -> &RenderTarget {
        self.target.as_deref().unwrap_or_else(|| RenderTarget::screen())
    }
}

/// The receiver of a drawing method: a `Surface` that is ready for one more draw.
pub struct Destination(Surface);

impl FromArg for Destination {
    #[inline(always)]
    fn from_arg(receiver: Value, name: &str) -> Result<Self> {
        let surface = Surface::from_arg(receiver, name)?;
        surface.prepare_to_draw()?;
        Ok(Self(surface))
    }
}

impl Deref for Destination {
    type Target = Surface;

    #[inline(always)]
    fn deref(&self) -> &Surface {
        &self.0
    }
}

/// What can be drawn.
pub enum ImageOrTarget {
    Image(Held<Image>),
    Target(Held<RenderTarget>),
}

impl FromArg for ImageOrTarget {
    #[inline(always)]
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        Self::new(value).ok_or_else(|| Error::wrong_type(name, "an Image or a RenderTarget", value))
    }
}

impl ImageOrTarget {
    #[inline(always)]
    pub fn new(value: Value) -> Option<Self> {
        match raw::data(value) {
            Some(image) => Some(Self::Image(image)),
            None => Some(Self::Target(raw::data(value)?)),
        }
    }

    /// As it stands. This runs no Ruby code, and does not borrow a target.
    #[inline(always)]
    pub fn drawable(&self) -> Result<Drawable<'static, Value>> {
        match self {
            Self::Image(image) => {
                image.pixels().map(|pixels| Drawable::hosted(pixels.key(), pixels.size(), image.value()))
            }
            Self::Target(target) => target.identity().map(|(key, size)| Drawable::hosted(key, size, target.value())),
        }
    }

    /// `drawable`, once a target has been brought up to date. That may run Ruby code.
    #[inline(always)]
    pub fn updated(&self) -> Result<Drawable<'static, Value>> {
        if let Self::Target(target) = self {
            target.update_if_needed()?;
        }
        self.drawable()
    }

    #[inline(always)]
    pub fn size(&self) -> Result<Size> {
        Ok(self.drawable()?.size())
    }

    /// The present pixels of one that a canvas holds.
    pub(super) fn freeze(value: Value) -> Result<Source> {
        let source = match Self::new(value) {
            Some(Self::Image(image)) => image.pixels().map(|pixels| pixels.freeze()),
            Some(Self::Target(target)) => target.target().map(|target| target.freeze()),
            None => unreachable!("only Images and RenderTargets are given to a canvas"),
        };
        source.map_err(|_| graphics::Error::Disposed.into())
    }
}

/// The options of `draw_ex` that say how a picture sits at its position.
#[inline(always)]
pub(super) fn placement_from(options: &Options) -> Result<Placement> {
    let scale_x = options.either(Key::ScaleX, Key::Scalex)?;
    let scale_y = options.either(Key::ScaleY, Key::Scaley)?;
    Ok(Placement {
        rounding: Rounding::AfterOrigin,
        scale: glam::vec2(scale_x.unwrap_or(1.0), scale_y.unwrap_or(1.0)),
        degrees: options.get(Key::Angle)?.unwrap_or(0.0),
        centre: [options.either(Key::CenterX, Key::Centerx)?, options.either(Key::CenterY, Key::Centery)?],
        offset_sync: options.flag(Key::OffsetSync),
    })
}

/// The options of `draw_ex` that say how a picture looks.
#[derive(Clone, Copy)]
pub struct Appearance {
    pub paint: Paint,
    pub tint: Option<CssColor>,
    pub flash: Option<CssColor>,
    pub filter: Option<FilterNumber>,
    pub shader: Option<Usable>,
    pub z: f32,
}

impl Appearance {
    #[inline(always)]
    pub fn new(alpha: u8, blend: Blend, z: f32) -> Self {
        Self { paint: Paint::new(alpha, blend), tint: None, flash: None, filter: None, shader: None, z }
    }

    #[inline(always)]
    pub(super) fn plain(z: Option<f32>) -> Self {
        Self::new(255, Blend::Alpha, z.unwrap_or(0.0))
    }

    #[inline(always)]
    pub(super) fn from_options(options: &Options) -> Result<Self> {
        Ok(Self {
            paint: Paint::new(options.get(Key::Alpha)?.unwrap_or(255), options.get(Key::Blend)?.unwrap_or_default()),
            tint: options.get(Key::Tint)?,
            flash: options.get(Key::Flash)?,
            filter: options.get(Key::Filter)?,
            shader: options.get(Key::Shader)?,
            z: options.get(Key::Z)?.unwrap_or(0.0),
        })
    }

    /// Gives it to `reserve` as the canvas takes it. That must not call Ruby.
    #[inline(always)]
    pub(super) fn with_look<R>(&self, reserve: impl FnOnce(&Look<Value>) -> R) -> R {
        let look = Look {
            paint: self.tint.map_or(self.paint, |tint| self.paint.colored(tint.0, Coloring::Tint)),
            flash: self.flash.map_or(Color::CLEAR, |flash| flash.0),
            filter: self.filter.map(Into::into),
            shader: None,
            z: self.z,
        };
        match self.shader {
            None => reserve(&look),
            Some(shader) => shader.with_values(|values| reserve(&Look { shader: Some(values), ..look })),
        }
    }
}
