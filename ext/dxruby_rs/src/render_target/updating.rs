//! Rendering the queue, and reading the picture back.

use graphics::draw::Queue;
use graphics::image::Bitmap;
use graphics::{Reading, Update};
use magnus::RClass;

use super::RenderTarget;
use crate::engine::{graphics, surviving_loss};
use crate::image::Image;
use crate::ruby::{Call, Result, methods, without_gvl};

impl RenderTarget {
    /// First resolves whatever can run Ruby, then renders with none. The queue is dropped even if that fails.
    pub fn update(&self) -> Result<()> {
        let outcome = surviving_loss(|| {
            memory::with_arena(|arena| {
                let mut cells = memory::ArenaVec::new_in(arena);
                self.read_maps(&mut cells)?;
                let keeps_picture = self.has_picture.get() && self.regenerate_proc.get().is_some();
                self.render(&self.pending.borrow().queue, &cells, keeps_picture)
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

    fn render(&self, queue: &Queue, cells: &[u32], keeps_picture: bool) -> Result<graphics::Result<()>> {
        let settings = self.settings.get();
        let update =
            Update { queue, cells, clear: (!keeps_picture).then_some(settings.bgcolor), filters: settings.filters() };
        Ok(graphics().update(&*self.source()?, update).inspect(|()| self.has_picture.set(true)))
    }
}

fn to_image(call: Call) -> Result<magnus::typed_data::Obj<Image>> {
    let target = RenderTarget::called(call);
    target.update_if_needed()?;
    Ok(Image::wrap(target.picture()?))
}

fn clear(call: Call) -> Result<magnus::Value> {
    let target = RenderTarget::called(call);
    surviving_loss(|| target.render(&Queue::default(), &[], false))?;
    Ok(call.this)
}

pub fn init(class: RClass) {
    methods!(class,
        "update" 0..=0 => |call| RenderTarget::called(call).update().map(|()| call.this),
        "clear" 0..=0 => clear,
        "to_image" 0..=0 => to_image,
    );
}
