//! Getting a finished frame to a window.

use std::sync::Arc;

use glam::Vec2;

use super::{Graphics, Source};
use crate::draw::{Blend, Filter, Paint, Pass, Quad, Warp};
use crate::{Color, Rect, Result, WindowHandle};

pub enum Presented<'a> {
    Done,
    /// The frame is in main memory, for the caller to copy to the window.
    Pixels(&'a [u32]),
    /// The frame is on a device that cannot draw to this window, so the caller must read it back.
    Unreachable,
}

impl Graphics {
    /// Stretches `frame` over `area` of the target `onto`, and blacks out the rest.
    /// Whole multiples keep their hard pixels; other sizes are filtered.
    pub fn stretch(&mut self, frame: &Source, onto: &Source, area: Rect) -> Result<()> {
        let (from, at, size) = (frame.size, area.origin(), area.size.as_vec2());
        let whole = area.size.width.is_multiple_of(from.width) && area.size.height.is_multiple_of(from.height);
        let corners = [at, at + size * Vec2::X, at + size, at + size * Vec2::Y];
        let warp = Warp::new(corners, [Vec2::ZERO, from.as_vec2()], if whole { Filter::Point } else { Filter::Linear });
        let quad = Quad { area, texel: [0, 0], texture: 0, warp: 0, paint: Paint::new(255, Blend::None) };
        let (target, textures) = (self.sources[onto.id].texture, [self.place(frame.id)?]);
        let clear = (area.size != onto.size).then_some(Color::BLACK);
        self.render(&Pass { clear, ..Pass::single(target, &[quad], &[warp], &textures) }).map(drop)
    }

    /// `frame` is a target of the window's size.
    pub fn present(&mut self, frame: &Source, window: Arc<dyn WindowHandle>) -> Result<Presented<'_>> {
        let id = self.sources[frame.id].texture;
        let shown = self.with_renderer(|renderer, textures| {
            renderer.prepare(id, textures)?;
            renderer.gpu().map(|gpu| gpu.present(window, id)).transpose()
        })?;
        Ok(match shown {
            Some(true) => Presented::Done,
            Some(false) => Presented::Unreachable,
            None => Presented::Pixels(self.textures[id].pixels_or_background()?.pixels()),
        })
    }

    /// Lets go of the window that `present` was given, so that it can close.
    pub fn release_window(&mut self) {
        self.leave_inherited_device();
        if let Some(gpu) = self.renderer.as_mut().and_then(|renderer| renderer.gpu()) {
            gpu.release_window();
        }
    }
}
