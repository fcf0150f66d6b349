//! Where a text lands on a canvas, and the grid of pixels that it is rasterised on.
//!
//! The layout never depends on the camera: only the grid does. If the text is only moved and evenly zoomed, the grid is
//! the target's own pixels, and the text is as sharp as any. Otherwise it is a somewhat finer grid, turned and filtered
//! into place. Sizes are rounded to steps too small to see, so that a slow zoom finds its glyphs again.

use glam::{DAffine2, DMat2, DVec2, Vec2};

use super::ink::{PHASES, Raster};
use super::passage::{Pen, PenBounds};
use super::{Font, Glyph, SUBPIXELS, Stamp, Style};
use crate::canvas::{Anchor, Canvas, Drawable, Look, Placement, Pose, Rounding, box_in_view};
use crate::{Color, Result, Size};

/// No glyph is rasterised with a larger em for a camera's sake, in pixels. Past it, text is stretched.
const MAX_ZOOMED_EM: f64 = 1024.0;
/// Above this em, in pixels, a fraction of a pixel does not show, and would only fill the cache.
const MAX_PHASED_EM: i64 = 128;
/// A filtered grid's zoom has so many steps to each doubling.
const FILTERED_STEPS: f64 = 8.0;
/// A text that is squashed one way is rasterised at most so much finer than it shows.
const MAX_OVERSAMPLING: f64 = 4.0;
/// Further out than any text reaches, and safe to add to.
const FAR: f64 = (1_u64 << 52) as f64;

/// Left, top, right and bottom, in pixels of a grid. The last two are excluded.
pub(super) type Edges = [i64; 4];

/// The pixels that a text is rasterised on: a pen at `p` is at `p * zoom + shift`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Grid {
    /// The bits of an `f64`.
    zoom: u64,
    /// In `SUBPIXELS`.
    shift: [u8; 2],
    /// The zoomed em, in `SUBPIXELS`.
    em: u32,
    pub is_filtered: bool,
}

impl Grid {
    /// The pixels of the layout itself.
    #[inline(always)]
    pub fn plain(style: Style) -> Self {
        Self { zoom: 1.0_f64.to_bits(), shift: [0, 0], em: style.em, is_filtered: false }
    }

    #[inline]
    fn zoomed(style: Style, zoom: f64) -> Self {
        if zoom == 1.0 {
            return Self::plain(style);
        }
        let exact = f64::from(style.em) * zoom;
        let step = (exact / 256.0).log2().floor().exp2().max(4.0);
        let rounded = if zoom.fract() == 0.0 { exact } else { (exact / step).round().max(1.0) * step };
        Self { zoom: zoom.to_bits(), em: rounded as u32, ..Self::plain(style) }
    }

    #[inline(always)]
    pub fn zoom(&self) -> f64 {
        f64::from_bits(self.zoom)
    }

    #[inline(always)]
    pub fn pixels_per_em(&self) -> i64 {
        i64::from(self.em) / SUBPIXELS
    }

    /// The pixel that a pen is in, and how its glyph is rasterised there.
    #[inline(always)]
    pub fn place(&self, style: Style, glyph: Glyph, pen: Pen, color: Color) -> ([i64; 2], Raster) {
        let step = if self.pixels_per_em() > MAX_PHASED_EM { SUBPIXELS } else { SUBPIXELS / PHASES };
        let zoomed = if self.zoom() == 1.0 { pen } else { pen.map(|axis| (axis as f64 * self.zoom()) as i64) };
        let rounded = [0, 1].map(|axis| (zoomed[axis] + i64::from(self.shift[axis]) + step / 2) & -step);
        let raster = Raster {
            em: self.em,
            phase: rounded.map(|axis| (axis.rem_euclid(SUBPIXELS) * PHASES / SUBPIXELS) as u8),
            foreground: if glyph.face.has_color { color.with_alpha(255) } else { Color::WHITE },
            ..Raster::new(style, glyph)
        };
        (rounded.map(|axis| axis.div_euclid(SUBPIXELS)), raster)
    }

    /// The pens whose ink may touch `edges`, if it reaches `reach` unzoomed pixels.
    #[inline(always)]
    pub fn pens_near(&self, edges: Edges, reach: i64) -> PenBounds {
        let pen = |edge: i64, outwards: i64| {
            let pixels = (edge + outwards) as f64 / self.zoom() + (outwards * reach) as f64;
            (pixels * SUBPIXELS as f64).clamp(-FAR, FAR) as i64
        };
        [[pen(edges[0], -1), pen(edges[1], -1)], [pen(edges[2], 1), pen(edges[3], 1)]]
    }
}

/// How a grid's pixels get to the target's.
#[derive(Clone, Copy)]
enum Landing {
    /// One to one, with the grid's origin on this pixel.
    Aligned([i64; 2]),
    /// As an image with this pose would, through the camera.
    Posed(Anchor, Pose),
}

/// One draw's place on a canvas.
#[derive(Clone, Copy)]
pub struct Spot {
    pub(super) grid: Grid,
    landing: Landing,
    /// The part of the grid that can be seen.
    pub(super) view: Edges,
}

/// How much a matrix stretches its two axes, the lesser first.
fn stretches(matrix: DMat2) -> [f64; 2] {
    let lengths = DVec2::new(matrix.x_axis.length(), matrix.y_axis.length());
    [lengths.min_element(), lengths.max_element()]
}

impl Spot {
    /// For `draw_font` and `draw_paragraph`, which turn around their top left. `None` if nothing can be seen.
    /// The text is rasterised at no more than `max_zoom`.
    #[inline]
    pub fn new<H: Copy>(
        canvas: &Canvas<H>,
        position: DVec2,
        placement: &Placement,
        font: &Font,
        max_zoom: f64,
    ) -> Option<Self> {
        let anchor = canvas.anchor(position, placement.rounding, Vec2::ZERO);
        Self::at(canvas, anchor, placement.pose(Size::default()), font, max_zoom)
    }

    /// `pose` is that of the text's top left corner.
    #[inline]
    pub(super) fn at<H: Copy>(
        canvas: &Canvas<H>,
        anchor: Anchor,
        pose: Pose,
        font: &Font,
        max_zoom: f64,
    ) -> Option<Self> {
        let state = canvas.state();
        let pixels = state.visible_pixels(canvas.size().into())?;
        let style = font.style;
        let aligned = |grid: Grid, corner: [i64; 2]| {
            let view = std::array::from_fn(|edge| pixels.edges()[edge] - corner[edge % 2]);
            Some(Self { grid, landing: Landing::Aligned(corner), view })
        };
        if state.camera.is_none() && pose.is_upright() && anchor.fraction == Vec2::ZERO && pose.offset == Vec2::ZERO {
            return aligned(Grid::plain(style), anchor.at.map(i64::from));
        }

        let camera = state.camera.unwrap_or(DAffine2::IDENTITY);
        let to_pixels = camera * pose.affine(anchor.position());
        if !to_pixels.is_finite() || to_pixels.translation.abs().max_element() > FAR {
            return None;
        }
        let max_zoom = max_zoom.min(MAX_ZOOMED_EM / f64::from(style.pixels_per_em())).max(1.0);
        let zoom = to_pixels.matrix2.x_axis.x;
        if pose.is_upright()
            && to_pixels.matrix2 == DMat2::from_diagonal(DVec2::splat(zoom))
            && zoom > 0.0
            && zoom <= max_zoom
        {
            let phases = (to_pixels.translation * PHASES as f64).round().to_array().map(|axis| axis as i64);
            let shift = phases.map(|axis| (axis.rem_euclid(PHASES) * SUBPIXELS / PHASES) as u8);
            return aligned(Grid { shift, ..Grid::zoomed(style, zoom) }, phases.map(|axis| axis.div_euclid(PHASES)));
        }

        // A draw's own scale stretches its text, as in DXRuby.
        let zoom = match state.camera {
            None => 1.0,
            Some(camera) => {
                let wanted = stretches(camera.matrix2)[1].min(MAX_OVERSAMPLING * stretches(to_pixels.matrix2)[0]);
                ((wanted.log2() * FILTERED_STEPS - 1e-6).ceil() / FILTERED_STEPS).exp2().min(max_zoom)
            }
        };
        let [least, most] = box_in_view(pixels, to_pixels).filter(|_| zoom > 0.0)?.map(|corner| corner * zoom);
        let view = [least.x - 2.0, least.y - 2.0, most.x + 2.0, most.y + 2.0].map(|edge| edge.clamp(-FAR, FAR) as i64);
        let offset = pose.centre + (pose.offset - pose.centre) * zoom as f32;
        let landing = Landing::Posed(anchor, Pose { scale: pose.scale / zoom as f32, offset, ..pose });
        Some(Self { grid: Grid { is_filtered: true, ..Grid::zoomed(style, zoom) }, landing, view })
    }

    /// Runs `reserve`, which calls `reserve_stamp`. If it fails, nothing is reserved.
    #[inline(always)]
    pub(super) fn reserving<H: Copy>(
        &self,
        canvas: &mut Canvas<H>,
        reserve: impl FnOnce(&mut Canvas<H>) -> Result<()>,
    ) -> Result<()> {
        match self.landing {
            Landing::Aligned(_) if canvas.has_camera() => canvas.in_pixels(|canvas| canvas.all_or_nothing(reserve)),
            _ => canvas.all_or_nothing(reserve),
        }
    }

    /// `pen` is a pixel of the grid.
    #[inline(always)]
    pub(super) fn reserve_stamp<H: Copy>(
        &self,
        canvas: &mut Canvas<H>,
        stamp: &Stamp,
        pen: [i64; 2],
        look: &Look<H>,
    ) -> Result<()> {
        const UPRIGHT: Placement = Placement::plain(Rounding::Whole);
        let corner = [0, 1].map(|axis| pen[axis] + stamp.offset[axis]);
        let image = Drawable::fixed(&stamp.image);
        match self.landing {
            Landing::Aligned(origin) => {
                let at =
                    [0, 1].map(|axis| (origin[axis] + corner[axis]).clamp(i32::MIN.into(), i32::MAX.into()) as i32);
                canvas.draw_posed(Anchor::whole(at), image, UPRIGHT.pose(Size::default()), look)
            }
            Landing::Posed(anchor, pose) => {
                let offset = pose.offset + Vec2::from(corner.map(|axis| axis as f32));
                canvas.draw_posed(anchor, image, Pose { offset, ..pose }, look)
            }
        }
    }
}
