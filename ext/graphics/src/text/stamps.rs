//! Text as one quad for each glyph, which suits text that changes in every frame.

use std::sync::Arc;

use memory::Category;

use super::characters::Character;
use super::ink::Raster;
use super::passage::{Pen, is_within};
use super::spot::{Edges, Grid};
use super::{Passage, SUBPIXELS, Spot, Style, Typesetter};
use crate::canvas::{Canvas, Look};
use crate::image::{Bitmap, Coverage, Image};
use crate::{Color, Coloring, Rect, Result, Size};

/// From this em on, in pixels, a glyph is worth measuring before it is rasterised.
const LARGE_EM: i64 = 200;

/// A glyph or a whole text as an image.
pub struct Stamp {
    /// Its top left corner, from the pen.
    pub(super) offset: [i64; 2],
    pub(super) image: Image,
    /// Any other is white, and takes the colour of the text.
    has_own_colors: bool,
}

/// A character with no zoom, on a whole pixel.
#[derive(Clone)]
pub(super) struct Letter {
    advance: i32,
    stamp: Option<Arc<Stamp>>,
}

/// A stamp, and its pen as a pixel of the grid.
pub type PlacedStamp = (Arc<Stamp>, [i64; 2]);

impl Stamp {
    /// Gives the bytes that it holds too.
    pub(super) fn share(offset: [i64; 2], pixels: Bitmap, has_own_colors: bool) -> (Option<Arc<Self>>, usize) {
        let image = Image::new(pixels.filed_under(Category::Text));
        let stamp = Self { offset, image, has_own_colors };
        let bytes = stamp.bytes();
        (Some(Arc::new(stamp)), bytes)
    }

    fn bytes(&self) -> usize {
        self.image.size().area() * size_of::<Color>() + Image::OVERHEAD_BYTES
    }
}

impl Raster {
    /// False only if it is sure to miss `edges` by more than `margin` pixels.
    #[inline(always)]
    pub(super) fn may_touch(&self, [x, y]: [i64; 2], edges: Edges, margin: i64) -> bool {
        self.pixels_per_em() < LARGE_EM as f32
            || self.outline_edges().is_none_or(|[left, top, right, bottom]| {
                let overlaps_across = x + left - margin < edges[2] && x + right + margin > edges[0];
                overlaps_across && y + top - margin < edges[3] && y + bottom + margin > edges[1]
            })
    }
}

/// A draw's look for its white stamps, and for those in colour.
struct Looks<'a, H>([Look<'a, H>; 2]);

impl<'a, H: Copy> Looks<'a, H> {
    #[inline(always)]
    fn new(look: &Look<'a, H>, color: Color) -> Self {
        let tinted = |color| Look { paint: look.paint.colored(color, Coloring::Tint), ..*look };
        Self([tinted(color), tinted(Color::WHITE.with_alpha(color.alpha()))])
    }

    #[inline(always)]
    fn of(&self, stamp: &Stamp) -> &Look<'a, H> {
        &self.0[usize::from(stamp.has_own_colors)]
    }
}

impl Spot {
    /// Reserves what `Typesetter::stamps` or `Typesetter::picture` gave for this spot.
    pub fn reserve<H: Copy>(
        &self,
        canvas: &mut Canvas<H>,
        stamps: &[PlacedStamp],
        color: Color,
        look: &Look<H>,
    ) -> Result<()> {
        let looks = Looks::new(look, color);
        self.reserving(canvas, |canvas| {
            stamps.iter().try_for_each(|(stamp, pen)| self.reserve_stamp(canvas, stamp, *pen, looks.of(stamp)))
        })
    }
}

impl Typesetter<'_> {
    /// The glyphs that can be seen, for `Spot::reserve`.
    pub fn stamps(&mut self, text: &str, passage: &Passage, spot: &Spot, color: Color) -> Result<Vec<PlacedStamp>> {
        let mut stamps = Vec::new();
        self.each_stamp(text, passage, spot, color, |stamp, pen| {
            stamps.try_reserve(1).map_err(|_| memory::NoRoom)?;
            stamps.push((stamp.clone(), pen));
            Ok(())
        })?;
        Ok(stamps)
    }

    /// `stamps` and `Spot::reserve` in one, with nothing allocated.
    pub fn reserve_stamps<H: Copy>(
        &mut self,
        canvas: &mut Canvas<H>,
        text: &str,
        passage: &Passage,
        spot: &Spot,
        color: Color,
        look: &Look<H>,
    ) -> Result<()> {
        let looks = Looks::new(look, color);
        spot.reserving(canvas, |canvas| {
            self.each_stamp(text, passage, spot, color, |stamp, pen| {
                spot.reserve_stamp(canvas, stamp, pen, looks.of(stamp))
            })
        })
    }

    #[inline(always)]
    fn each_stamp(
        &mut self,
        text: &str,
        passage: &Passage,
        spot: &Spot,
        color: Color,
        mut visit: impl FnMut(&Arc<Stamp>, [i64; 2]) -> Result<()>,
    ) -> Result<()> {
        let style = passage.font.style;
        let bounds = spot.grid.pens_near(spot.view, passage.reach());
        if spot.grid != Grid::plain(style)
            || spot.grid.pixels_per_em() >= LARGE_EM
            || self.needs_shaping(text, passage)?
        {
            return self.each_glyph(text, passage, bounds, |this, glyph, pen| {
                let (pixel, raster) = spot.grid.place(style, glyph, pen, color);
                this.visit_stamp(Raster { border: spot.grid.is_filtered, ..raster }, pixel, spot, &mut visit)
            });
        }
        // Nearly every `draw_font`, with one lookup for each character.
        let step = |this: &mut Self, character, pen: Pen| {
            let pixel = pen.map(|axis| axis / SUBPIXELS);
            let mut visit_letter = |letter: &Letter| match &letter.stamp {
                Some(stamp) if is_within(bounds, pen) => visit(stamp, pixel).map(|()| letter.advance),
                _ => Ok(letter.advance),
            };
            if let Some(outcome) = this.caches().letters.read(&(style, character), &mut visit_letter) {
                return outcome;
            }
            visit_letter(&this.new_letter(style, character, color, is_within(bounds, pen))?)
        };
        self.each_character(text, passage, step).map(drop)
    }

    /// One that is not in view gets no stamp. It is not kept, and nor is one that may depend on `color`.
    #[cold]
    fn new_letter(&mut self, style: Style, character: char, color: Color, is_in_view: bool) -> Result<Letter> {
        let Character { glyph, advance } = self.character(style, character)?;
        let Some(glyph) = glyph.filter(|_| is_in_view) else { return Ok(Letter { advance, stamp: None }) };
        let (_, raster) = Grid::plain(style).place(style, glyph, [0, 0], color);
        let letter = Letter { advance, stamp: self.stamp(raster)? };
        if glyph.face.has_color {
            return Ok(letter);
        }
        let bytes = letter.stamp.as_deref().map_or(0, Stamp::bytes);
        self.cached(|caches| &mut caches.letters, (style, character), |_| Ok((letter, bytes)))
    }

    #[inline(always)]
    fn visit_stamp(
        &mut self,
        raster: Raster,
        pen: [i64; 2],
        spot: &Spot,
        visit: &mut impl FnMut(&Arc<Stamp>, [i64; 2]) -> Result<()>,
    ) -> Result<()> {
        let mut visit_ink = |stamp: &Option<Arc<Stamp>>| stamp.as_ref().map_or(Ok(()), |stamp| visit(stamp, pen));
        match self.caches().stamps.read(&raster, &mut visit_ink) {
            Some(outcome) => outcome,
            None if raster.may_touch(pen, spot.view, 0) => visit_ink(&self.stamp(raster)?),
            None => Ok(()),
        }
    }

    fn stamp(&mut self, raster: Raster) -> Result<Option<Arc<Stamp>>> {
        self.cached(|caches| &mut caches.stamps, raster, |this| this.make_stamp(raster))
    }

    /// `None` for a glyph with no ink.
    fn make_stamp(&mut self, raster: Raster) -> Result<(Option<Arc<Stamp>>, usize)> {
        self.spend(raster.work())?;
        let ink = raster.rasterise()?;
        if ink.body.levels.is_empty() {
            return Ok((None, 0));
        }
        let inset = u16::from(raster.border);
        let Size { width, height } = ink.body.size;
        let mut bitmap = Bitmap::new(Size::new(width + 2 * inset, height + 2 * inset), Color::WHITE.with_alpha(0))?;
        let mut inside = bitmap.view_mut().part(Rect::new(inset, inset, width, height));
        match &ink.colors {
            Some(colors) => inside.copy_from(colors.view()),
            None => {
                for (y, levels) in ink.body.levels.chunks(width.into()).enumerate() {
                    for (pixel, &level) in inside.row(y).iter_mut().zip(levels) {
                        *pixel = Color::WHITE.with_alpha(Coverage::alpha(level)).0;
                    }
                }
            }
        }
        let offset = ink.offset.map(|axis| i64::from(axis) - i64::from(inset));
        let (stamp, bytes) = Stamp::share(offset, bitmap, ink.colors.is_some());
        self.count_new_glyph(bytes)?;
        Ok((stamp, bytes))
    }
}
