//! Rendering the queue, and reading the picture back.

use graphics::draw::{EffectUse, Queue};
use graphics::image::Bitmap;
use graphics::{Reading, Update};
use magnus::RClass;

use memory::{Arena, ArenaVec};

use super::{RenderTarget, tile_map};
use crate::engine::{graphics, surviving_loss};
use crate::image::Image;
use crate::ruby::{Call, FromArg, Result, methods, raw, without_gvl};
use crate::shader;

impl RenderTarget {
    /// First resolves whatever can run Ruby, then renders with none. The queue is dropped even if that fails.
    pub fn update(&self) -> Result<()> {
        let outcome = surviving_loss(|| {
            memory::with_arena(|arena| {
                let (cells, effects) = self.resolve(arena)?;
                let keeps_picture = self.has_picture.get() && self.regenerate_proc.get().is_some();
                self.render(&self.pending.borrow().queue, &cells, &effects, keeps_picture)
            })
        });
        self.pending.borrow_mut().clear();
        outcome
    }

    pub fn update_if_needed(&self) -> Result<()> {
        let is_current = self.has_picture.get() && self.pending()?.queue.is_empty();
        if is_current { Ok(()) } else { self.update() }
    }

    pub fn picture(&self) -> Result<Bitmap> {
        surviving_loss(|| {
            let reading = graphics().start_read(&*self.source()?);
            Ok(match reading {
                Ok(Reading::Started(readback)) => {
                    without_gvl(|| readback.wait())?;
                    graphics().finish_read(&readback)
                }
                Ok(Reading::Done(pixels)) => Ok(pixels),
                Err(error) => Err(error),
            })
        })
    }

    /// The visible cells of every waiting map, and the values of every shaded draw. Converting one
    /// can run any Ruby code, so this starts again if that has cut the queue back.
    fn resolve<'a>(&self, arena: &'a Arena) -> Result<(ArenaVec<'a, u32>, ArenaVec<'a, EffectUse<'a>>)> {
        let (mut cells, mut effects, mut maps, mut epoch) = (ArenaVec::new_in(arena), ArenaVec::new_in(arena), 0, 0);
        loop {
            let pending = self.pending()?;
            if std::mem::replace(&mut epoch, pending.queue.epoch()) != epoch {
                cells.clear();
                effects.clear();
                maps = 0;
            }
            let (map, draw) = (pending.queue.grid(maps).zip(pending.maps.get(maps).copied()), effects.len());
            let is_shaded = pending.shader_value(draw, 0).is_some();
            drop(pending);
            if let Some((grid, map)) = map {
                tile_map::read_map(
                    FromArg::from_arg(map, "map")?,
                    grid.visible(self.size()?),
                    grid.tile_count,
                    &mut cells,
                )?;
                maps += 1;
            } else if is_shaded {
                let copied = |index| self.pending.borrow().shader_value(draw, index).unwrap_or_else(raw::nil);
                effects.push(shader::values::resolve(arena, copied, |picture| {
                    picture.source().map(|(owner, source)| self.pending.borrow_mut().hold(owner, &source))
                })?);
            } else {
                return Ok((cells, effects));
            }
        }
    }

    fn render(
        &self,
        queue: &Queue,
        cells: &[u32],
        effects: &[EffectUse],
        keeps_picture: bool,
    ) -> Result<graphics::Result<()>> {
        let settings = self.settings.get();
        let update = Update {
            queue,
            cells,
            effects,
            clear: (!keeps_picture).then_some(settings.bgcolor),
            filters: settings.filters(),
        };
        Ok(graphics().update(&*self.source()?, update).inspect(|()| self.has_picture.set(true)))
    }
}

fn to_image(call: Call) -> Result<magnus::Value> {
    let target = RenderTarget::called(call);
    target.update_if_needed()?;
    Image::wrap(target.picture()?)
}

fn clear(call: Call) -> Result<magnus::Value> {
    let target = RenderTarget::called(call);
    surviving_loss(|| target.render(&Queue::default(), &[], &[], false))?;
    Ok(call.this)
}

pub fn init(class: RClass) -> Result<()> {
    methods!(class,
        "update" 0..=0 => |call| RenderTarget::called(call).update().map(|()| call.this),
        "clear" 0..=0 => clear,
        "to_image" 0..=0 => to_image,
    )
}
