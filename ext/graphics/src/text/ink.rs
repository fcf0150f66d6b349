//! One glyph's pixels, at one size and one fraction of a pixel.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use memory::{Category, Counted};
use swash::scale::{Render, ScaleContext, Scaler, Source, StrikeWith};
use swash::zeno::{Angle, Transform};

use super::{Glyph, SUBPIXELS, Style, Typesetter, color_glyph};
use crate::image::{Bitmap, Coverage, Edge, Point};
use crate::{Color, Result, Size, Work};

const SLANT_DEGREES: f32 = 14.0;
/// Keeps a damaged outline from asking for a vast bitmap.
pub(super) const MAX_INK_SIDE: f32 = 8192.0;
/// A glyph is rasterised at so many places within a pixel, each way.
pub(super) const PHASES: i64 = 4;

thread_local! {
    static SCALERS: RefCell<ScaleContext> = RefCell::default();
}

/// All that decides a glyph's pixels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Raster {
    pub glyph: Glyph,
    /// In `SUBPIXELS`, at the zoom.
    pub em: u32,
    /// The same without the zoom.
    pub layout_em: u32,
    /// How far right and down of a whole pixel the pen is, in `PHASES`.
    pub phase: [u8; 2],
    pub bold: bool,
    pub italic: bool,
    pub smooth: bool,
    /// Whether a clear border lets it fade out at its sides when it is filtered.
    pub border: bool,
    /// What a colour glyph takes for the text's own colour. It is white for any other.
    pub foreground: Color,
}

impl Hash for Raster {
    /// Only what often differs, in one round of the hasher.
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.glyph.face.address());
        state.write_u32(self.em ^ self.foreground.0);
        state.write_u32(u32::from(self.glyph.id) << 16 | u32::from(u16::from_ne_bytes(self.phase)));
    }
}

impl Raster {
    /// With no zoom, on a whole pixel.
    #[inline(always)]
    pub fn new(style: Style, glyph: Glyph) -> Self {
        Self {
            glyph,
            em: style.em,
            layout_em: style.em,
            phase: [0, 0],
            bold: style.cut.is_bold(),
            italic: style.cut.italic,
            smooth: true,
            border: false,
            foreground: Color::WHITE,
        }
    }

    #[inline(always)]
    pub fn pixels_per_em(&self) -> f32 {
        self.em as f32 / SUBPIXELS as f32
    }

    fn zoom(&self) -> f32 {
        self.em as f32 / self.layout_em as f32
    }

    /// The phase in pixels.
    pub fn shift(&self) -> [f32; 2] {
        self.phase.map(|phase| f32::from(phase) / PHASES as f32)
    }

    /// What rasterising it takes.
    pub fn work(&self) -> Work {
        let plain = Work(150_000) + Work(self.pixels_per_em().powi(2) as u64) * 40;
        plain * if self.glyph.face.has_color { 40 } else { 1 }
    }

    fn with_scaler<R>(&self, work: impl FnOnce(&mut Scaler) -> R) -> R {
        let face = self.glyph.face;
        // Hinting moves a glyph's parts by whole pixels, which would make text quiver while a camera zooms.
        let is_hinted = self.em.is_multiple_of(self.layout_em);
        SCALERS.with_borrow_mut(|scalers| {
            let builder = scalers.builder(face.font()).size(self.pixels_per_em()).hint(is_hinted);
            work(&mut builder.normalized_coords(&face.coordinates).build())
        })
    }

    /// Left, top, right and bottom of its outline, generously, from the pen. `None` if its ink is not an outline's.
    pub fn outline_edges(&self) -> Option<[i64; 4]> {
        if self.glyph.face.has_color {
            return None;
        }
        let metrics = self.glyph.face.shaper.glyph_metrics();
        let extents = metrics.extents(self.glyph.id.into())?;
        let scale = self.pixels_per_em() / f32::from(self.glyph.face.shaper.units_per_em());
        // Slanting, thickening and hinting move it by less than this.
        let slack = self.pixels_per_em() * if self.italic { 0.4 } else { 0.1 };
        let left = extents.x_bearing * scale;
        let top = -extents.y_bearing * scale;
        let right = left + extents.width * scale;
        let bottom = top + extents.height * scale;
        Some([left - slack, top - slack, right + slack, bottom + slack].map(|edge| edge as i64))
    }

    /// Its ink, with no rim. That is empty for a space.
    pub fn rasterise(&self) -> Result<Ink> {
        if self.glyph.face.has_color {
            let layered = color_glyph::paint_layers(self)?;
            let picture = match layered {
                Some(picture) => Some(picture),
                None => self.with_scaler(|scaler| color_glyph::scale_bitmap(scaler, self))?,
            };
            if let Some((offset, colors)) = picture {
                let levels = colors.pixels().iter().map(|&pixel| self.level(Color(pixel).alpha())).collect();
                return Ok(Ink {
                    offset,
                    body: Coverage { size: colors.size(), levels },
                    colors: Some(colors),
                    rim: None,
                });
            }
        }
        Ok(self.with_scaler(|scaler| self.fill_outline(scaler)).unwrap_or_default())
    }

    fn level(&self, alpha: u8) -> u8 {
        match self.smooth {
            true => ((u32::from(alpha) * u32::from(Coverage::FULL) + 127) / 255) as u8,
            false => Coverage::FULL * u8::from(alpha >= 112),
        }
    }

    fn fill_outline(&self, scaler: &mut Scaler) -> Option<Ink> {
        let Glyph { face, id } = self.glyph;
        let mut outline = scaler.scale_outline(id);
        if let Some(outline) = &mut outline {
            if self.bold && !face.cut.is_bold() {
                let thickening = (self.pixels_per_em() / self.zoom() / 64.0).clamp(0.3, 1.0) * self.zoom();
                outline.embolden(thickening, thickening);
            }
            if self.italic && !face.cut.italic {
                outline.transform(&Transform::skew(Angle::from_degrees(SLANT_DEGREES), Angle::ZERO));
            }
            let [right, down] = self.shift();
            outline.transform(&Transform::translation(right, -down));
        }
        let (alphas, placement) = match outline {
            Some(outline) if outline.bounds().width().max(outline.bounds().height()) > MAX_INK_SIDE => return None,
            Some(outline) => {
                let mut mask = swash::zeno::Mask::new(outline.path());
                mask.origin(swash::zeno::Origin::BottomLeft).inspect(|_, _, _| {}).render()
            }
            None => {
                let image = Render::new(&[Source::Bitmap(StrikeWith::BestFit)]).render(scaler, id)?;
                (image.data, image.placement)
            }
        };
        let size = Size::checked(placement.width, placement.height).ok()?;
        let levels = alphas.get(..size.area())?.iter().map(|&alpha| self.level(alpha)).collect();
        Some(Ink { offset: [placement.left, -placement.top], body: Coverage { size, levels }, colors: None, rim: None })
    }
}

#[derive(Default)]
pub(super) struct Ink {
    /// The top left corner, from the pen on the baseline.
    pub offset: Point,
    pub body: Coverage,
    /// The pixels of a colour glyph.
    pub colors: Option<Bitmap>,
    /// The shape of its edge, which is larger than the body by the same on every side.
    pub rim: Option<Coverage>,
}

impl Ink {
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.body.levels.len() + self.rim.as_ref().map_or(0, |rim| rim.levels.len())
    }
}

/// The kind of edge around a glyph. Widths are in pixels before any zoom.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Rim {
    None,
    /// DXRuby's, which fades outwards.
    Soft {
        width: i32,
        level: i32,
    },
    Solid {
        width: i32,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct InkKey {
    pub raster: Raster,
    pub rim: Rim,
}

impl InkKey {
    pub fn bare(raster: Raster) -> Self {
        Self { raster, rim: Rim::None }
    }
}

impl Typesetter<'_> {
    #[inline(always)]
    pub(super) fn ink(&mut self, key: InkKey) -> Result<Arc<Counted<Ink>>> {
        let make = |this: &mut Self| {
            this.spend(key.raster.work())?;
            let mut ink = key.raster.rasterise()?;
            ink.rim = this.rim(key, &ink)?;
            let counted = ink.bytes();
            // A Bitmap counts its own memory.
            let bytes = counted + ink.colors.as_ref().map_or(0, |colors| size_of_val(colors.pixels()));
            this.count_new_glyph(bytes)?;
            Ok((Arc::new(Counted::new(Category::Text, counted, ink)), bytes))
        };
        self.cached(|caches| &mut caches.inks, key, make)
    }

    fn rim(&mut self, InkKey { raster, rim }: InkKey, ink: &Ink) -> Result<Option<Coverage>> {
        let cancel = self.effort.cancel;
        let shape = match rim {
            _ if ink.body.levels.is_empty() => None,
            Rim::None => None,
            Rim::Solid { width } => {
                let radius = width as f32 * raster.zoom();
                self.spend(ink.body.work_to_dilate(radius))?;
                ink.body.dilated(radius, cancel)
            }
            Rim::Soft { width, level } if raster.em == raster.layout_em => {
                let edge = Edge { color: Color::CLEAR, width, level };
                self.spend(edge.work_for(ink.body.size))?;
                ink.body.spread(edge, cancel)
            }
            Rim::Soft { width, .. } => self.zoomed_soft_rim(InkKey { raster, rim }, ink, width)?,
        };
        cancel.check()?;
        Ok(shape)
    }

    /// DXRuby's sums round a wide edge away to nothing, so a zoomed one is the unzoomed one, enlarged.
    fn zoomed_soft_rim(&mut self, key: InkKey, ink: &Ink, width: i32) -> Result<Option<Coverage>> {
        let raster = key.raster;
        let small = self.ink(InkKey { raster: Raster { em: raster.layout_em, phase: [0, 0], ..raster }, ..key })?;
        let Some(small_rim) = &small.rim else { return Ok(None) };
        let inset = ((width + 1) as f32 * raster.zoom()).ceil() as i32;
        let [columns, rows] = [ink.body.size.width, ink.body.size.height].map(|side| i32::from(side) + 2 * inset);
        let size = Size::checked(columns, rows)?;
        self.spend(Work::of_pixels(size) * 60)?;
        let corner = [0, 1].map(|axis| {
            let from_pen = (ink.offset[axis] - inset) as f32 - raster.shift()[axis];
            from_pen / raster.zoom() - (small.offset[axis] - width) as f32
        });
        Ok(Some(small_rim.magnified(corner, raster.zoom(), size)))
    }
}
