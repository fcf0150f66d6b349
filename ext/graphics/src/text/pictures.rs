//! Text as one image: for an edge or a shadow, for an effect, and for whatever must fade or blend as a whole.
//! Pictures are cached, since most text stays the same from frame to frame.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::{DVec2, Vec2};

use super::spot::{Edges, Grid};
use super::typesetter::Digest;
use super::writing::union;
use super::{Flow, Font, Passage, PlacedStamp, Spot, Stamp, Style, Typesetter};
use crate::canvas::{Anchor, Canvas, Drawable, Look, Placement, Pose, Rounding};
use crate::image::{Bitmap, Lettering};
use crate::{Color, Error, Result, Size, Work};

const EVERYWHERE: Edges = [-1 << 40, -1 << 40, 1 << 40, 1 << 40];
/// A larger picture is cut down to what can be seen.
const MAX_WHOLE_AREA: i64 = 1 << 19;
/// It is cut at multiples of this, so that one cut serves while the text scrolls a little.
const CUT_STEP: i64 = 128;
/// A picture that an effect reads cannot be cut, so it is zoomed to no longer a side than this.
const MAX_ZOOMED_SIDE: f64 = 2048.0;
/// No edge is zoomed wider than this.
const MAX_ZOOMED_EDGE: f64 = 128.0;

/// How the glyphs of a picture are painted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finish {
    pub lettering: Lettering,
    pub smooth: bool,
}

impl Hash for Finish {
    /// In two words, since a derived hash would take longer than the rest of a draw.
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Lettering { color, edge, shadow } = self.lettering;
        let edge =
            edge.map_or(0, |edge| edge.color.0 ^ (edge.width as u32).rotate_left(24) ^ (edge.level as u32) << 16);
        let [right, down] = shadow.map_or([0, 0], |shadow| shadow.offset.map(|axis| axis as u32));
        state.write_u64(u64::from(color.0) << 32 | u64::from(edge));
        state.write_u64(u64::from(shadow.map_or(0, |shadow| shadow.color.0)) << 32 | u64::from(right << 16 ^ down));
    }
}

impl Finish {
    pub fn plain(color: Color) -> Self {
        Self { lettering: Lettering { color, edge: None, shadow: None }, smooth: true }
    }

    /// The greatest zoom at which it is rasterised. `whole` is the size of a picture that cannot be cut.
    pub fn max_zoom(&self, whole: Option<[i64; 2]>) -> f64 {
        let for_size = whole.map_or(f64::INFINITY, |[width, height]| MAX_ZOOMED_SIDE / width.max(height) as f64);
        for_size.min(MAX_ZOOMED_EDGE / self.lettering.edge_width().max(1) as f64)
    }
}

/// With the font's size, which sets the frame.
pub(super) type LabelKey = (Style, i32, Finish, Digest);
/// With the frame, and the window that it is cut to.
pub(super) type PictureKey = (Style, Flow, Finish, Grid, [Edges; 2], Digest);

/// The image that `draw_font_ex` draws when there is no camera.
#[derive(Clone)]
pub struct Label {
    stamp: Arc<Stamp>,
    frame: LabelFrame,
}

/// The image that DXRuby would make for `draw_font_ex`, whose middle the text turns around.
/// Ours is the same, but grows wherever ink would be lost.
#[derive(Clone, Copy)]
pub struct LabelFrame {
    size: Size,
    /// How far in the text starts, both ways.
    inset: i32,
}

impl LabelFrame {
    pub fn size(&self) -> [i64; 2] {
        [self.size.width.into(), self.size.height.into()]
    }

    /// From the top left of the text.
    pub fn edges(&self) -> Edges {
        let inset = i64::from(self.inset);
        let [width, height] = self.size();
        [-inset, -inset, width - inset, height - inset]
    }

    /// Places it as `draw_ex` would. The pose is that of the text's top left corner.
    #[inline(always)]
    fn place<H: Copy>(&self, canvas: &Canvas<H>, position: DVec2, placement: &Placement) -> (Anchor, Pose) {
        let pose = placement.pose(self.size);
        let centre = if placement.offset_sync { pose.centre } else { Vec2::ZERO };
        let anchor = canvas.anchor(position, Rounding::Label { inset: self.inset }, centre);
        (anchor, Pose { offset: Vec2::splat(self.inset as f32), ..pose })
    }

    /// `None` if nothing can be seen.
    pub fn spot<H: Copy>(
        &self,
        canvas: &Canvas<H>,
        position: DVec2,
        placement: &Placement,
        font: &Font,
        max_zoom: f64,
    ) -> Option<Spot> {
        let (anchor, pose) = self.place(canvas, position, placement);
        Spot::at(canvas, anchor, pose, font, max_zoom)
    }
}

impl Label {
    #[inline(always)]
    pub fn reserve<H: Copy>(
        &self,
        canvas: &mut Canvas<H>,
        position: DVec2,
        placement: &Placement,
        look: &Look<H>,
    ) -> Result<()> {
        let (anchor, pose) = self.frame.place(canvas, position, placement);
        let offset = pose.offset + Vec2::from(self.stamp.offset.map(|axis| axis as f32));
        canvas.draw_posed(anchor, Drawable::fixed(&self.stamp.image), Pose { offset, ..pose }, look)
    }
}

fn area([left, top, right, bottom]: Edges) -> i64 {
    (right - left).saturating_mul(bottom - top)
}

impl Typesetter<'_> {
    /// `None` if the text has no width.
    pub fn label_frame(&mut self, text: &str, font: Font, lettering: &Lettering) -> Result<Option<LabelFrame>> {
        let [width, _] = self.measure(text, &Passage { font, flow: Flow::Line })?;
        if width == 0 {
            return Ok(None);
        }
        let [wider, taller] = lettering.margin();
        let width = (width + i64::from(font.size / 2) + wider).max(1);
        Error::unless_within("the width of a draw_font_ex text", width, 1, Size::MAX_SIDE.into())?;
        let size = Size::checked(width, (i64::from(font.height()) + taller).max(1))?;
        Ok(Some(LabelFrame { size, inset: lettering.edge_width() as i32 }))
    }

    /// `None` if the text has no width.
    #[inline(always)]
    pub fn label(&mut self, text: &str, font: Font, finish: &Finish) -> Result<Option<Label>> {
        let key = (font.style, font.size, *finish, self.digest(text)?);
        let make = |this: &mut Self| {
            let Some(frame) = this.label_frame(text, font, &finish.lettering)? else { return Ok((None, 0)) };
            let passage = Passage { font, flow: Flow::Line };
            let (stamp, bytes) =
                this.compose(text, &passage, finish, Grid::plain(font.style), [frame.edges(), EVERYWHERE])?;
            Ok((stamp.map(|stamp| Label { stamp, frame }), bytes))
        };
        self.cached(|caches| &mut caches.labels, key, make)
    }

    /// Lends a label that has been made already, which saves counting a reference to it.
    #[inline(always)]
    pub fn with_kept_label<R>(
        &mut self,
        text: &str,
        font: Font,
        finish: &Finish,
        read: impl FnOnce(&Label) -> R,
    ) -> Option<R> {
        let key = (font.style, font.size, *finish, self.digest(text).ok()?);
        self.caches().labels.read(&key, |label| label.as_ref().map(read))?
    }

    /// The text as one stamp, for `Spot::reserve`. It covers `frame`, which is in unzoomed pixels, and all ink.
    /// Unless it must stay whole, a large one is cut down to what can be seen.
    pub fn picture(
        &mut self,
        text: &str,
        passage: &Passage,
        finish: &Finish,
        spot: &Spot,
        frame: Edges,
        must_stay_whole: bool,
    ) -> Result<Option<PlacedStamp>> {
        let grid = spot.grid;
        let frame = frame.map(|edge| (edge as f64 * grid.zoom()).round() as i64);
        // A shadow may be any way off.
        let [right, down] = finish.lettering.margin().map(|margin| (margin.abs() as f64 * grid.zoom()) as i64);
        let is_small = area([frame[0], frame[1], frame[2] + right + 1, frame[3] + down + 1]) <= MAX_WHOLE_AREA;
        let is_short = (frame[2] - frame[0]).max(frame[3] - frame[1]) + right.max(down) < i64::from(Size::MAX_SIDE) / 2;
        let window = match must_stay_whole || is_small && is_short {
            true => EVERYWHERE,
            false => std::array::from_fn(|edge| (spot.view[edge].div_euclid(CUT_STEP) + edge as i64 / 2) * CUT_STEP),
        };
        let key = (passage.font.style, passage.flow, *finish, grid, [frame, window], self.digest(text)?);
        let make = |this: &mut Self| this.compose(text, passage, finish, grid, [frame, window]);
        Ok(self.cached(|caches| &mut caches.pictures, key, make)?.map(|stamp| (stamp, [0, 0])))
    }

    fn compose(
        &mut self,
        text: &str,
        passage: &Passage,
        finish: &Finish,
        grid: Grid,
        [frame, window]: [Edges; 2],
    ) -> Result<(Option<Arc<Stamp>>, usize)> {
        let mut writing = self.writing(text, passage, finish, grid, window)?;
        let border = i64::from(grid.is_filtered);
        let ink = writing
            .edges()
            .map(|[left, top, right, bottom]| [left - border, top - border, right + border, bottom + border]);
        let whole = ink.map_or(frame, |ink| union(ink, frame));
        let [left, top] = [0, 1].map(|edge| whole[edge].max(window[edge]));
        let [right, bottom] = [2, 3].map(|edge| whole[edge].min(window[edge]));
        if left >= right || top >= bottom {
            return Ok((None, 0));
        }
        let size = Size::checked(right - left, bottom - top)?;
        self.spend(Work::of_new_pixels(size) + writing.work(size))?;
        let mut bitmap = Bitmap::new(size, Color::CLEAR)?;
        writing.move_by([-left, -top]);
        writing.paint(&mut bitmap.view_mut(), self.effort.cancel)?;
        Ok(Stamp::share([left, top], bitmap, true))
    }
}
