//! Updating a target, and reading its picture.
//!
//! An update has three steps. Resolving may run any Ruby code, so it borrows the canvas only between
//! questions. Freezing runs none, and turns the canvas into a picture that refers to nothing of
//! Ruby's. Rendering that borrows nothing at all, and so other threads may run meanwhile.

use graphics::canvas::{Question, Ticket};
use magnus::{RClass, Value};

use super::{ImageOrTarget, RenderTarget, tile_map};
use crate::image::Image;
use crate::ruby::{Held, Result, methods};
use crate::{accounting, engine, shader};

impl RenderTarget {
    /// The waiting draws are dropped even if it fails. If it is interrupted, the picture is still
    /// theirs, and is finished when it is next needed.
    pub fn update(&self) -> Result<()> {
        self.catch_up()?;
        self.render_waiting_draws()
    }

    #[inline]
    pub fn update_if_needed(&self) -> Result<()> {
        self.catch_up()?;
        let needs_update = self.target()?.needs_update();
        if needs_update { self.render_waiting_draws() } else { Ok(()) }
    }

    pub(super) fn render_waiting_draws(&self) -> Result<()> {
        let engine = engine::get()?;
        let coming = self.target()?.bytes_to_come();
        let room = if coming > 0 { accounting::make_room(coming) } else { Ok(()) };
        if let Err(error) = room.and_then(|()| self.resolve()) {
            self.canvas().iter_mut().for_each(|canvas| canvas.clear());
            return Err(error);
        }
        let paints_over = !self.attributes.get().auto_clear || self.regenerate_proc().is_some();
        let unfinished = self.target()?.update(engine, paints_over, ImageOrTarget::freeze)?;
        let Some(picture) = unfinished else { return Ok(()) };
        let outcome = engine::render(&picture);
        drop(picture);
        // Another thread may have disposed it meanwhile.
        self.target().iter_mut().for_each(|target| target.finish_update());
        outcome?;
        accounting::report_growth()
    }

    /// Answers the canvas's questions about maps and effects.
    fn resolve(&self) -> Result<()> {
        let mut ticket = Ticket::default();
        loop {
            let question = self.canvas()?.next_question(&mut ticket)?;
            match question {
                Some(Question::Cells { map, range, tile_count }) => {
                    tile_map::answer(self, ticket, map, range, tile_count)?
                }
                Some(Question::Effect { values }) => shader::values::answer(self, ticket, values)?,
                None => return Ok(()),
            }
        }
    }
}

fn update(this: Held<RenderTarget>) -> Result<Value> {
    this.update()?;
    Ok(this.value())
}

fn clear(this: Held<RenderTarget>) -> Result<Value> {
    this.catch_up()?;
    this.target()?.clear();
    Ok(this.value())
}

fn to_image(this: Held<RenderTarget>) -> Result<Value> {
    this.update_if_needed()?;
    accounting::make_room(this.size()?.bytes())?;
    let picture = this.target()?.picture().clone();
    Image::wrap(engine::plain_pixels(picture)?)
}

pub fn init(class: RClass) -> Result<()> {
    methods!(class, "update"() => update, "clear"() => clear, "to_image"() => to_image)
}
