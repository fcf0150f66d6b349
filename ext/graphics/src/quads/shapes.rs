//! Smooth shapes. Each takes the cheapest of four ways to its coverage:
//!
//! | Shape | Quads |
//! | --- | --- |
//! | An upright box or a circle | One with a formula, or four of those around a plain middle |
//! | A small Path, drawn again at whole pixels | One with the mask that the Path has kept |
//! | Any other small shape, or a blurred one | One with a mask, which `masks` makes later |
//! | A large shape | One for each strip along its edges, and one for each run inside |

use glam::{DAffine2, DMat2, DVec2, dvec2};

use super::masks::MaskOrder;
use super::{Builder, Coverage, Ink, Patch, PictureInk, Quad};
use crate::job::{ShapeDraw, ShapePaint, SourceIndex};
use crate::shape::{Blur, Bounds, MaskLayout, Outline, Rounded, STRIP_ROWS};
use crate::{Blend, Error, Filter, Paint, Rect, Result, Size};

/// The most pixels that a small shape has.
const SMALL_AREA: usize = 128 * 128;
/// Beyond this many pixels from the target, double precision no longer places an edge within a pixel.
const FARTHEST: f64 = 1e15;
const MAX_MASK_BYTES: i64 = 1 << 30;
const NO_ROOM: Error = Error::NoRoom("the shapes of this update");

/// One fill or stroke, as it lands.
struct Placed<'a> {
    outline: &'a Outline,
    to_pixels: DAffine2,
    ink: Ink<'a>,
    paint: Paint,
}

impl Placed<'_> {
    fn to_view(&self, view: Rect) -> DAffine2 {
        DAffine2::from_translation(-view.origin().as_dvec2()) * self.to_pixels
    }
}

impl<'a> Builder<'a> {
    #[inline(never)]
    pub fn shape(&mut self, draw: &'a ShapeDraw, source: SourceIndex, paint: Paint) -> Result<()> {
        let shift = DAffine2::from_translation(draw.shift);
        let to_pixels = self.camera().map_or(shift, |&camera| camera * shift);
        let has_area = to_pixels.is_finite() && to_pixels.matrix2.determinant().is_normal();
        let Some(ink) = has_area.then(|| self.ink(draw, source, to_pixels)).flatten() else { return Ok(()) };
        let placed = Placed { outline: &draw.outline, to_pixels, ink, paint };
        let blur = Blur::new(draw.blur, to_pixels);
        if let Some(rounded) = Rounded::of(placed.outline, to_pixels, self.bounds).filter(|_| blur.is_none()) {
            return self.rounded(&placed, rounded);
        }
        let spread = blur.map_or(DVec2::ZERO, Blur::reach);
        let reach = kurbo::Affine::new(to_pixels.to_cols_array()).transform_rect_bbox(placed.outline.reach);
        let Some(edges) = whole_edges(reach.inflate(spread.x, spread.y)) else { return Ok(()) };
        let Some(view) = Rect::clipped(edges, self.bounds) else { return Ok(()) };
        if blur.is_none() && self.kept_mask(&placed, view)? {
            Ok(())
        } else if blur.is_some() || view.size.area() <= SMALL_AREA {
            self.order_mask(&placed, view, blur)
        } else {
            self.strips(&placed, view)
        }
    }

    /// `None` if a picture has nothing to be stretched over.
    fn ink(&self, draw: &'a ShapeDraw, source: SourceIndex, to_pixels: DAffine2) -> Option<Ink<'a>> {
        match &draw.paint {
            ShapePaint::Color => Some(Ink::White),
            ShapePaint::Gradient(gradient) => {
                Some(Ink::Gradient { gradient, to_unit: gradient.to_unit * to_pixels.inverse() })
            }
            ShapePaint::Picture => self.picture_ink(&draw.outline, source, to_pixels).map(Ink::Picture),
        }
    }

    fn picture_ink(&self, outline: &Outline, source: SourceIndex, to_pixels: DAffine2) -> Option<PictureInk> {
        let bounds = outline.paint_box()?;
        let texel = dvec2(bounds.width(), bounds.height()) / self.size_of(source).as_vec2().as_dvec2();
        let stretch = DAffine2::from_mat2_translation(DMat2::from_diagonal(texel), dvec2(bounds.x0, bounds.y0));
        let to_texels = Some((to_pixels * stretch).inverse()).filter(DAffine2::is_finite)?;
        let texels_per_pixel = [to_texels.matrix2.x_axis.length(), to_texels.matrix2.y_axis.length()];
        let filter = self.filter_for(texels_per_pixel.iter().any(|&texels| texels > 1.001));
        let most = if filter == Filter::Linear { PictureInk::MAX_SAMPLES } else { 1 };
        let samples = texels_per_pixel.map(|texels| ((texels / 1.25).ceil() as u32).min(most).next_power_of_two());
        Some(PictureInk { source, to_texels, filter, samples })
    }

    fn rounded(&mut self, placed: &Placed<'a>, rounded: Rounded) -> Result<()> {
        const WORTH_A_QUAD: usize = 64 * 64;
        let Some(view) = Rect::clipped(rounded.touched(), self.bounds) else { return Ok(()) };
        let middle = Rect::clipped(rounded.plain_middle(), view);
        let Some(middle) = middle.filter(|&middle| middle == view || middle.size.area() >= WORTH_A_QUAD) else {
            let patch = self.add_patch(placed, Coverage::Rounded(rounded))?;
            self.quads.push(Quad::of_patch(view, patch, 0, placed.paint));
            return Ok(());
        };
        self.make_room(5, 0)?;
        if rounded.hole.is_none() {
            let inside = self.inside_quad(placed)?;
            self.quads.push(Quad { area: middle, ..inside });
        }
        let patch = self.add_patch(placed, Coverage::Rounded(rounded))?;
        let [left, top, right, bottom] = view.edges();
        let [inner_left, inner_top, inner_right, inner_bottom] = middle.edges();
        let sides = [
            [left, top, right, inner_top],
            [left, inner_top, inner_left, inner_bottom],
            [inner_right, inner_top, right, inner_bottom],
            [left, inner_bottom, right, bottom],
        ];
        let areas = sides.into_iter().filter_map(|side| Rect::clipped(side, view));
        self.quads.extend(areas.map(|area| Quad::of_patch(area, patch, 0, placed.paint)));
        Ok(())
    }

    /// False if the shape has no mask to keep.
    fn kept_mask(&mut self, placed: &Placed<'a>, view: Rect) -> Result<bool> {
        let Placed { outline, to_pixels, .. } = *placed;
        let shift = to_pixels.translation;
        let Some(kept) = outline.kept.as_deref() else { return Ok(false) };
        let own = outline.reach.expand();
        if to_pixels.matrix2 != DMat2::IDENTITY || shift != shift.round() || own.area() > SMALL_AREA as f64 {
            return Ok(false);
        }
        let Ok(size) = Size::checked(own.width() as i64, own.height() as i64) else { return Ok(false) };
        let corner = dvec2(own.x0, own.y0);
        let MaskLayout { stride, length } = MaskLayout::of(size);
        let rasterizer = self.rasterizer.get_or_insert_default();
        let pixels =
            kept.mask(length, |mask| rasterizer.fill_mask(outline, DAffine2::from_translation(-corner), size, mask))?;

        let first_pixel = (corner + shift).to_array().map(|axis| axis as i64);
        let [left, top] = first_pixel;
        let Some(area) = Rect::clipped([left, top, left + i64::from(size.width), top + i64::from(size.height)], view)
        else {
            return Ok(true);
        };
        let offset = (i64::from(area.y) - top) as usize * stride + (i64::from(area.x) - left) as usize;
        let patch = self.add_patch(placed, Coverage::Mask { pixels, stride })?;
        self.quads.push(Quad::of_patch(area, patch, offset, placed.paint));
        Ok(true)
    }

    fn order_mask(&mut self, placed: &Placed<'a>, view: Rect, blur: Option<Blur>) -> Result<()> {
        let mask = self.blank_mask(MaskLayout::of(view.size))?;
        let patch = self.add_patch(placed, Coverage::Full)?;
        self.mask_orders.try_reserve(1).map_err(|_| NO_ROOM)?;
        let to_view = placed.to_view(view);
        self.mask_orders.push(MaskOrder { outline: placed.outline, to_view, view: view.size, blur, mask, patch });
        self.quads.push(Quad::of_patch(view, patch, 0, placed.paint));
        Ok(())
    }

    fn strips(&mut self, placed: &Placed<'a>, view: Rect) -> Result<()> {
        let mut rasterizer = self.rasterizer.take().unwrap_or_default();
        rasterizer.trace(placed.outline, placed.to_view(view), view.size)?;
        let layout = rasterizer.edges_layout();
        let pixels = self.blank_mask(layout)?;
        rasterizer.copy_edges(pixels);
        let edges = self.add_patch(placed, Coverage::Mask { pixels, stride: layout.stride })?;
        let inside = self.inside_quad(placed)?;
        self.make_room(2 * rasterizer.runs().len(), 0)?;
        for run in rasterizer.runs() {
            let area_of = |columns: std::ops::Range<usize>| {
                let [x, y] = [view.x, view.y].map(usize::from);
                let edges = [x + columns.start, y + run.top, x + columns.end, y + run.top + STRIP_ROWS];
                Rect::clipped(edges.map(|edge| edge as i64), view)
            };
            self.quads
                .extend(area_of(run.edge).map(|area| Quad::of_patch(area, edges, run.first_column, placed.paint)));
            self.quads.extend(area_of(run.inside).map(|area| Quad { area, ..inside }));
        }
        self.rasterizer = Some(rasterizer);
        Ok(())
    }

    /// A quad for pixels that are wholly covered, which lacks only its area.
    fn inside_quad(&mut self, placed: &Placed<'a>) -> Result<Quad> {
        if matches!(placed.ink, Ink::White) && placed.paint.blend == Blend::Alpha {
            return Ok(Quad::of_patch(Rect::default(), 0, 0, Paint::solid(placed.paint.color)));
        }
        Ok(Quad::of_patch(Rect::default(), self.add_patch(placed, Coverage::Full)?, 0, placed.paint))
    }

    fn add_patch(&mut self, placed: &Placed<'a>, coverage: Coverage<'a>) -> Result<usize> {
        self.patches.try_reserve(1).map_err(|_| NO_ROOM)?;
        self.patches.push(Patch { coverage, ink: placed.ink });
        Ok(self.patches.len() - 1)
    }

    fn blank_mask(&mut self, layout: MaskLayout) -> Result<&'a mut [u8]> {
        self.mask_bytes += layout.length;
        Error::unless_within("the pixels of shapes' masks in one update", self.mask_bytes as i64, 0, MAX_MASK_BYTES)?;
        self.quads.bump().try_alloc_slice_fill_copy(layout.length, 0).map_err(|_| NO_ROOM)
    }
}

/// Those of the pixels that `bounds` touch; `None` if they are too far out, or not finite.
fn whole_edges(bounds: Bounds) -> Option<[i64; 4]> {
    let edges = [bounds.x0.floor(), bounds.y0.floor(), bounds.x1.ceil(), bounds.y1.ceil()];
    edges.iter().all(|edge| edge.abs() <= FARTHEST).then(|| edges.map(|edge| edge as i64))
}
