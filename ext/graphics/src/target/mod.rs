//! A target: a canvas, and the picture that its last update made.
//!
//! An update freezes the canvas into a Job. A small Job is painted at once, over the target's own
//! pixels. Any other becomes a new `Picture`, which the caller has the `Engine` render on whatever
//! thread it likes. The target has that picture from then on, however the rendering ends.

mod picture;
pub(crate) mod registry;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use memory::Category;

use crate::canvas::{Canvas, Drawable, Look, Placement, Rounding};
use crate::job::{Ground, Job, Texture};
use crate::{Color, Engine, Error, Filter, Paint, Rect, Result, Size, Source, SourceKey, Work};
pub use picture::Picture;
pub(crate) use registry::TargetId;

/// Only updates that were interrupted can build a chain this long, since the engine copies far shorter ones.
const MAX_DEPTH: i64 = 512;

/// `H` is the host's kind of value; see `Canvas`.
pub struct Target<H> {
    pub canvas: Canvas<H>,
    key: SourceKey,
    id: TargetId,
    picture: Arc<Picture>,
    /// Whether it has been updated or cleared since it got its size.
    has_picture: bool,
    /// The Job being rendered. Between updates it is an empty one, kept so that a steady frame allocates nothing.
    job: Arc<Job>,
}

impl<H: Copy> Target<H> {
    /// It takes no memory for pixels until it is first used.
    pub fn new(size: Size, background: Color) -> Self {
        Self::with_canvas(Canvas::new(size, background, false))
    }

    /// A target that is always opaque. So must its background be.
    pub fn screen(size: Size) -> Self {
        Self::with_canvas(Canvas::new(size, Color::BLACK, true))
    }

    fn with_canvas(canvas: Canvas<H>) -> Self {
        let id = registry::enter();
        let picture = Arc::new(Picture::new(id, bare_job(canvas.size(), background_of(&canvas)), None));
        Self { canvas, key: SourceKey::unique(), id, picture, has_picture: false, job: Arc::default() }
    }

    /// A target with the same picture and the same waiting draws. No pixel is copied until one is needed.
    pub fn try_clone(&self) -> Result<Self> {
        check_depth(&self.picture)?;
        let mut copy = Self::with_canvas(self.canvas.try_clone()?);
        copy.replace_picture(bare_job(self.picture.size(), Ground::Picture(self.picture.clone())));
        copy.has_picture = self.has_picture;
        Ok(copy)
    }

    pub fn key(&self) -> SourceKey {
        self.key
    }

    /// The picture of the last update.
    pub fn picture(&self) -> &Arc<Picture> {
        &self.picture
    }

    /// Its present picture, for a Job to draw.
    #[inline]
    pub fn freeze(&self) -> Source {
        source_of(&self.picture)
    }

    /// The memory that its first update will take for pixels; 0 after that.
    pub fn bytes_to_come(&self) -> usize {
        if self.has_picture { 0 } else { self.canvas.size().bytes() }
    }

    /// Whether it must be updated before it is drawn or read.
    #[inline]
    pub fn needs_update(&self) -> bool {
        !self.has_picture || !self.canvas.is_empty()
    }

    /// Makes the picture the background now, and leaves the waiting draws alone.
    pub fn clear(&mut self) {
        self.replace_picture(bare_job(self.canvas.size(), background_of(&self.canvas)));
        self.has_picture = true;
    }

    /// The picture is as a new target's. The waiting draws stay, and those that read this target see its new size.
    pub fn resize(&mut self, size: Size) {
        self.canvas.set_size(size);
        self.clear();
        self.has_picture = false;
    }

    /// Starts the picture that the waiting draws make, over the background or, with `paints_over`, the
    /// last picture. The canvas has been resolved, and is emptied even by a failure. `freeze` gives
    /// the pixels of a host's source.
    ///
    /// If it returns a picture, have `Engine::render` make that, and then call `finish_update`.
    pub fn update<E: From<Error>>(
        &mut self,
        engine: &Engine,
        paints_over: bool,
        mut freeze: impl FnMut(H) -> std::result::Result<Source, E>,
    ) -> std::result::Result<Option<Arc<Picture>>, E> {
        let paints_over = paints_over && self.has_picture;
        let job = sole_job(&mut self.job);
        job.ground = background_of(&self.canvas);
        job.is_opaque =
            if paints_over { self.picture.is_opaque } else { self.canvas.settings.background.alpha() == 255 };
        // A target that is drawn on itself is read as it was.
        let freeze = |key, host| if key == self.key { Ok(source_of(&self.picture)) } else { freeze(host) };
        let frozen = self.canvas.freeze_into(job, freeze);
        self.canvas.clear();
        let outcome = frozen.and_then(|()| Ok(self.start_picture(engine, paints_over)?));
        if !matches!(outcome, Ok(Some(_))) {
            self.finish_update();
        }
        outcome
    }

    fn start_picture(&mut self, engine: &Engine, paints_over: bool) -> Result<Option<Arc<Picture>>> {
        let job = Arc::get_mut(&mut self.job).expect("it was just filled");
        job.work = job.estimate();
        let clearing = Work::of_pixels(job.size);
        if engine.paints_in_place(job, if paints_over { job.work } else { job.work + clearing })
            && let Some(picture) = Arc::get_mut(&mut self.picture)
            && let Some(pixels) = picture.pixels_mut()
        {
            engine.paint_in_place(job, pixels, paints_over)?;
            picture.is_opaque = job.is_opaque;
            self.has_picture = true;
            return Ok(None);
        }
        job.work += clearing;
        if paints_over {
            job.ground = Ground::Picture(self.picture.clone());
        }
        job.inputs().try_for_each(|input| check_depth(input))?;
        let earlier_job = self.picture.job();
        self.replace_picture(self.job.clone());
        self.has_picture = true;
        // Under `gpu` the last Job has been this target's journal until now, so two take turns.
        if let Some(mut earlier_job) = earlier_job.and_then(Arc::into_inner) {
            earlier_job.clear();
            earlier_job.refile(Category::Geometry);
            self.canvas.reuse_buffers(&mut earlier_job);
        }
        Ok(Some(self.picture.clone()))
    }

    /// Lets go of the last update's Job, so that an Image which it drew can be edited without a copy.
    pub fn finish_update(&mut self) {
        let job = sole_job(&mut self.job);
        self.canvas.reuse_buffers(job);
    }

    /// Makes `job`'s picture the present one. It takes over the last one's memory if nothing else needs that.
    fn replace_picture(&mut self, job: Arc<Job>) {
        match Arc::get_mut(&mut self.picture) {
            Some(own) => {
                let spare = own.take_pixels().filter(|pixels| pixels.size() == job.size);
                *own = Picture::new(self.id, job, spare);
            }
            None => std::mem::replace(&mut self.picture, Arc::new(Picture::new(self.id, job, None))).retire(),
        }
    }
}

impl Target<()> {
    /// Starts an update that covers `area` with `frame`, and the rest with the background.
    pub fn update_with_stretched<H: Copy>(
        &mut self,
        engine: &Engine,
        frame: &Target<H>,
        area: Rect,
        filter: Filter,
    ) -> Result<()> {
        let placement = Placement {
            scale: area.size.as_vec2() / frame.canvas.size().as_vec2(),
            centre: [Some(0.0); 2],
            ..Placement::plain(Rounding::Whole)
        };
        let look = Look { filter: Some(filter), ..Look::new(Paint::PLAIN, 0.0) };
        let picture = Drawable::hosted(frame.key, frame.canvas.size(), ());
        self.canvas.draw(area.origin().as_dvec2(), picture, &placement, &look)?;
        self.update(engine, false, |()| Ok(frame.freeze())).map(drop)
    }
}

impl<H> Drop for Target<H> {
    fn drop(&mut self) {
        self.picture.retire();
        registry::leave(self.id);
    }
}

fn check_depth(picture: &Picture) -> Result<()> {
    Error::unless_within("the number of unfinished updates in a chain", picture.depth().into(), 0, MAX_DEPTH).map(drop)
}

fn source_of(picture: &Arc<Picture>) -> Source {
    Source { texture: Texture::Picture(picture.clone()), rect: picture.size().into(), is_opaque: picture.is_opaque }
}

fn background_of<H>(canvas: &Canvas<H>) -> Ground {
    Ground::Color(canvas.settings.background.premultiplied())
}

/// A Job with no draws.
fn bare_job(size: Size, ground: Ground) -> Arc<Job> {
    let is_opaque = match &ground {
        Ground::Color(color) => color.alpha() == 255,
        Ground::Picture(picture) => picture.is_opaque,
    };
    Arc::new(Job { size, ground, is_opaque, work: Work::of_pixels(size), ..Job::default() })
}

/// Empties `job`, or replaces it with an empty one if a picture still needs it.
fn sole_job(job: &mut Arc<Job>) -> &mut Job {
    if Arc::strong_count(job) > 1 {
        *job = Arc::default();
    }
    let job = Arc::get_mut(job).expect("only its target hands out references");
    job.clear();
    job
}
