//! The canvas: every rule about where and how a draw lands, and the one list of waiting draws.
//!
//! A canvas reads no pixel. A draw names its Image or target by a host value `H`, which the canvas
//! only keeps: the host marks those for its garbage collector, and gives their pixels at the update.
//!
//! | File | Rule |
//! | --- | --- |
//! | `placing` | The origin, and DXRuby's ways to round a position |
//! | `camera` | Nested transforms and clips |
//! | `images`, `figures`, `shapes`, `maps` | One method for each kind of draw |
//! | `sources` | Each Image or target once, however often it is drawn |
//! | `resolving` | What the host must look up just before an update |

mod camera;
mod figures;
mod images;
mod maps;
mod placing;
mod resolving;
mod shapes;
mod sources;
#[cfg(test)]
mod tests;

use std::ops::Range;

use memory::List;

use crate::image::Point;
use crate::job::{Detail, Draws, Job, Kind, Lengths, Reservation, State};
pub use crate::job::{EMPTY_CELL, Figure, SourceIndex};
use crate::{Blend, Color, Error, Filters, Paint, Result, Size, Source, SourceKey};
pub(crate) use camera::box_in_view;
pub use camera::{Camera, Scope};
pub use images::{Look, Many};
pub(crate) use maps::TileGrid;
pub use maps::{MapPlacement, TileRange};
pub(crate) use placing::{Anchor, Pose};
pub use placing::{Placement, Rounding, truncated};
pub use resolving::{Question, Ticket};
pub use shapes::{Brush, ShapeLook};
pub use sources::Drawable;
use sources::Sources;

/// How a target starts each update, and how it samples.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    pub background: Color,
    pub filters: Filters,
}

/// The draws that wait on one target.
pub struct Canvas<H> {
    /// Read at the update.
    pub settings: Settings,
    size: Size,
    /// The screen is opaque, and stays so whatever is drawn.
    is_screen: bool,
    origin: Point,
    /// The open transforms and clips, innermost last, each combined with those around it.
    scopes: Vec<State>,
    draws: Draws,
    sources: Sources<H>,
    /// The host's map for each of `draws.maps`.
    maps: List<H>,
    /// The part of `shader_values` that each shaded draw copied.
    shaded: List<Range<usize>>,
    shader_values: List<H>,
    /// Boxed, since few canvases have one.
    decided: Option<Box<Mark>>,
    /// Whether a draw may make an opaque picture see-through.
    overwrites_alpha: bool,
    resolving: resolving::Progress,
}

/// The length of every list, to cut back to.
#[derive(Clone, Copy, Default)]
struct Mark {
    draws: Lengths,
    sources: usize,
    shaded: usize,
    shader_values: usize,
}

impl<H: Copy> Canvas<H> {
    /// The most draws that may wait for one update.
    pub const MAX_DRAWS: usize = Draws::MAX_COUNT;

    pub(crate) fn new(size: Size, background: Color, is_screen: bool) -> Self {
        Self {
            settings: Settings { background, ..Settings::default() },
            size,
            is_screen,
            origin: [0, 0],
            scopes: Vec::new(),
            draws: Draws::default(),
            sources: Sources::default(),
            maps: List::default(),
            shaded: List::default(),
            shader_values: List::default(),
            decided: None,
            overwrites_alpha: false,
            resolving: resolving::Progress::default(),
        }
    }

    /// The same settings and origin, with nothing waiting.
    fn blank_copy(&self) -> Self {
        Self { settings: self.settings, origin: self.origin, ..Self::new(self.size, Color::CLEAR, self.is_screen) }
    }

    /// The same waiting draws too. Open transforms and clips stay with the original.
    pub(crate) fn try_clone(&self) -> Result<Self> {
        Ok(Self {
            draws: self.draws.try_clone()?,
            sources: self.sources.try_clone()?,
            maps: self.maps.try_clone()?,
            shaded: self.shaded.try_clone()?,
            shader_values: self.shader_values.try_clone()?,
            decided: self.decided.clone(),
            overwrites_alpha: self.overwrites_alpha,
            ..self.blank_copy()
        })
    }

    /// Takes out the waiting draws, until `restore`.
    pub fn set_aside(&mut self) -> Self {
        self.resolving.abandon();
        let blank = Self { scopes: self.scopes.clone(), resolving: self.resolving.clone(), ..self.blank_copy() };
        std::mem::replace(self, blank)
    }

    /// Puts back what `set_aside` took, in place of whatever has been drawn since.
    pub fn restore(&mut self, aside: Self) {
        self.resolving.abandon();
        let Self { settings, size, origin, .. } = *self;
        let scopes = std::mem::take(&mut self.scopes);
        *self = Self { settings, size, origin, scopes, resolving: self.resolving.clone(), ..aside };
    }

    #[inline(always)]
    pub fn size(&self) -> Size {
        self.size
    }

    pub(crate) fn set_size(&mut self, size: Size) {
        self.size = size;
        self.resolving.abandon();
    }

    /// Whether no draw is waiting.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.draws.reservations.is_empty()
    }

    /// The memory that its draws hold.
    pub fn bytes(&self) -> usize {
        self.draws.bytes()
    }

    /// The further bytes that one more draw may take.
    pub fn next_growth(&self) -> usize {
        self.draws.next_growth()
    }

    /// Every host value that it holds.
    pub fn host_values(&self) -> impl Iterator<Item = H> {
        self.sources.hosts().chain(self.maps.iter().copied()).chain(self.shader_values.iter().copied())
    }

    /// Marks the draws so far as ones that `discard` keeps.
    pub fn decide(&mut self) {
        **self.decided.get_or_insert_default() = self.mark();
    }

    #[inline(always)]
    fn mark(&self) -> Mark {
        Mark {
            draws: self.draws.lengths(),
            sources: self.sources.len(),
            shaded: self.shaded.len(),
            shader_values: self.shader_values.len(),
        }
    }

    /// Drops the draws since the last `decide`.
    pub fn discard(&mut self) {
        self.cut_back(self.decided.as_deref().copied().unwrap_or_default());
    }

    fn cut_back(&mut self, mark: Mark) {
        self.draws.truncate(mark.draws);
        self.sources.truncate(mark.sources);
        self.maps.truncate(self.draws.maps.len());
        self.shaded.truncate(mark.shaded);
        self.shader_values.truncate(mark.shader_values);
        self.resolving.abandon();
    }

    /// Runs `reserve`, and drops what that reserved if it fails.
    #[inline(always)]
    pub(crate) fn all_or_nothing(&mut self, reserve: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let before = self.mark();
        reserve(self).inspect_err(|_| self.cut_back(before))
    }

    /// Drops every draw, and the mark of `decide`.
    pub fn clear(&mut self) {
        self.decided = None;
        self.overwrites_alpha = false;
        self.draws.clear();
        self.discard();
    }

    /// Moves the draws into the empty `job`, with the pixels that `freeze` gives for each source.
    /// `job.is_opaque` says on entry whether its ground is.
    pub(crate) fn freeze_into<E: From<Error>>(
        &mut self,
        job: &mut Job,
        freeze: impl FnMut(SourceKey, H) -> std::result::Result<Source, E>,
    ) -> std::result::Result<(), E> {
        self.sources.freeze_into(&mut job.sources, freeze)?;
        std::mem::swap(&mut job.draws, &mut self.draws);
        job.size = self.size;
        job.filters = self.settings.filters;
        job.is_screen = self.is_screen;
        job.is_opaque &= self.is_screen || !self.overwrites_alpha;
        Ok(())
    }

    /// Takes back the buffers of a cleared Job, so that one set serves frame after frame.
    pub(crate) fn reuse_buffers(&mut self, job: &mut Job) {
        if self.is_empty() && job.draws.bytes() > self.draws.bytes() {
            std::mem::swap(&mut job.draws, &mut self.draws);
            job.draws.clear();
            self.clear();
        }
    }

    /// `paint` as it is stored for a draw on this canvas.
    #[inline(always)]
    fn stored_paint(&mut self, paint: Paint) -> Paint {
        if paint.blend != Blend::None {
            return paint;
        }
        self.overwrites_alpha = true;
        if self.is_screen { Paint { blend: Blend::Opaque, ..paint } } else { paint }
    }

    /// Refuses more draws than the limit, or than memory holds.
    #[inline(always)]
    fn make_room(&mut self, more: usize) -> Result<()> {
        if self.draws.reservations.has_room(more) {
            return Ok(());
        }
        let count = self.draws.reservations.len() + more;
        Error::unless_within("the number of draws waiting for one update", count as i64, 0, Self::MAX_DRAWS as i64)?;
        Ok(self.draws.reservations.make_room(more)?)
    }

    /// Reserves a draw of `kind` under the present camera and clip.
    #[inline(always)]
    fn reserve_detailed(
        &mut self,
        anchor: Anchor,
        source: SourceIndex,
        kind: Kind,
        paint: Paint,
        z: f32,
    ) -> Result<()> {
        self.make_room(1)?;
        let state = self.state_index()?;
        let detail = self.draws.details.len() as u32;
        self.draws.details.push(Detail { state, fraction: anchor.fraction, kind })?;
        let paint = self.stored_paint(paint);
        Ok(self.draws.reservations.push(Reservation { z, at: anchor.at, source, detail, paint })?)
    }
}
