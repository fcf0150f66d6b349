//! Glyphs in colour: the bitmaps of `CBDT` and `sbix`, and the layers and gradients of `COLR`.

use memory::Category;
use skrifa::color::{Brush, ColorPainter, ColorStop, CompositeMode, Extend};
use skrifa::instance::{LocationRef, NormalizedCoord, Size as FontSize};
use skrifa::outline::{DrawSettings, OutlineGlyphCollection, OutlinePen};
use skrifa::raw::TableProvider;
use skrifa::raw::types::{BoundingBox, Tag};
use skrifa::{GlyphId, MetadataProvider};
use swash::scale::{Scaler, StrikeWith};
use tiny_skia::{
    BlendMode, FillRule, GradientStop, Mask, Paint, Path, PathBuilder, Pixmap, Shader, SpreadMode, Transform,
};

use super::ink::{MAX_INK_SIDE, Raster};
use crate::image::{Bitmap, Point};
use crate::{Color, Error, Result, Size};

/// Stands for the colour of the text.
const FOREGROUND: u16 = 0xffff;
/// The most that the layers and clips of one glyph may hold at once.
const MAX_WORKING_BYTES: usize = 512 << 20;

/// The pixels of a glyph, and their top left corner from its pen.
type Picture = (Point, Bitmap);

/// The part of `rgba` that has ink; `None` if that is nothing.
fn trimmed(corner: Point, width: usize, rgba: &[u8]) -> Result<Option<Picture>> {
    let rows: Vec<&[[u8; 4]]> = rgba.as_chunks().0.chunks_exact(width.max(1)).collect();
    let has_ink = |pixel: &[u8; 4]| pixel[3] > 0;
    let Some(top) = rows.iter().position(|row| row.iter().any(has_ink)) else { return Ok(None) };
    let bottom = rows.iter().rposition(|row| row.iter().any(has_ink)).unwrap_or(top);
    let left = rows.iter().filter_map(|row| row.iter().position(has_ink)).min().unwrap_or(0);
    let right = rows.iter().filter_map(|row| row.iter().rposition(has_ink)).max().unwrap_or(left);
    let size = Size::checked((right + 1 - left) as i64, (bottom + 1 - top) as i64)?;
    let pixels = rows[top..=bottom].iter().flat_map(|row| &row[left..=right]);
    let bitmap = Bitmap::from_pixels(size, pixels.map(|&[r, g, b, a]| Color::from_argb([a, r, g, b]).0))?;
    Ok(Some(([corner[0] + left as i32, corner[1] + top as i32], bitmap.filed_under(Category::Text))))
}

/// The glyph that this one is the mirror image of. Apple's emoji that face right are stored so, which swash does not know.
fn mirrored_from(raster: &Raster) -> Option<u16> {
    let strikes = raster.glyph.face.tables().sbix().ok()?.strikes();
    let data = strikes.iter().flatten().find_map(|strike| strike.glyph_data(raster.glyph.id.into()).ok()?)?;
    let original = data.data().first_chunk().filter(|_| data.graphic_type() == Tag::new(b"flip"))?;
    Some(u16::from_be_bytes(*original))
}

/// `None` unless the glyph has a colour bitmap.
pub fn scale_bitmap(scaler: &mut Scaler, raster: &Raster) -> Result<Option<Picture>> {
    let original = mirrored_from(raster);
    let id = original.unwrap_or(raster.glyph.id);
    let strikes = raster.glyph.face.tables().bitmap_strikes();
    let is_sane = |bitmap: skrifa::bitmap::BitmapGlyph| {
        let side = bitmap.width.max(bitmap.height) as f32;
        side.max(side * raster.pixels_per_em() / bitmap.ppem_y) <= MAX_INK_SIDE
    };
    if !strikes.iter().filter_map(|strike| strike.get(id.into())).all(is_sane) {
        return Ok(None);
    }
    let Some(mut image) = scaler.scale_color_bitmap(id, StrikeWith::BestFit) else { return Ok(None) };
    let width = image.placement.width as usize;
    if original.is_some() {
        image.data.as_chunks_mut::<4>().0.chunks_exact_mut(width.max(1)).for_each(|row| row.reverse());
    }
    trimmed([image.placement.left, -image.placement.top], width, &image.data)
}

/// `None` unless the glyph is in `COLR`.
pub fn paint_layers(raster: &Raster) -> Result<Option<Picture>> {
    let face = raster.glyph.face;
    let tables = face.tables();
    let Some(glyph) = tables.color_glyphs().get(raster.glyph.id.into()) else { return Ok(None) };
    let coordinates: Vec<_> = face.coordinates.iter().map(|&bits| NormalizedCoord::from_bits(bits)).collect();
    let location = LocationRef::new(&coordinates);
    let em = raster.pixels_per_em();
    let bounds = glyph.bounding_box(location, FontSize::new(em)).unwrap_or_else(|| {
        let advance = face.advance_of(raster.glyph.id, em);
        BoundingBox { x_min: -0.5 * em, y_min: -0.75 * em, x_max: advance + 0.5 * em, y_max: 1.5 * em }
    });
    let left = bounds.x_min.floor();
    let top = -bounds.y_max.ceil();
    let [width, height] = [bounds.x_max - left, -bounds.y_min - top].map(|side| (side + 2.0).min(MAX_INK_SIDE) as u32);
    Error::unless_room("a colour glyph", 16 * width as usize * height as usize)?;
    let Some(ground) = Pixmap::new(width, height) else { return Ok(None) };

    let scale = em / f32::from(face.shaper.units_per_em());
    let [right, down] = raster.shift();
    let palettes = tables.color_palettes();
    let palette = palettes.get(0);
    let mut painter = Painter {
        outlines: tables.outline_glyphs(),
        location,
        palette: palette.as_ref().map_or(&[], |palette| palette.colors()),
        foreground: raster.foreground,
        transforms: vec![Transform::from_row(scale, 0.0, 0.0, -scale, right - left, down - top)],
        clips: Vec::new(),
        layers: vec![ground],
        has_given_up: false,
    };
    if glyph.paint(location, &mut painter).is_err() || painter.has_given_up {
        return Ok(None);
    }
    trimmed([left as i32, top as i32], width as usize, &painter.layers.swap_remove(0).take_demultiplied())
}

struct Pen(PathBuilder);

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}

/// Carries out skrifa's walk through a glyph's paints. Each stack has its innermost entry last.
struct Painter<'a> {
    outlines: OutlineGlyphCollection<'a>,
    location: LocationRef<'a>,
    palette: &'a [skrifa::color::Color],
    foreground: Color,
    transforms: Vec<Transform>,
    clips: Vec<Mask>,
    layers: Vec<Pixmap>,
    /// Set once the stacks would take too much memory.
    has_given_up: bool,
}

fn transform_from(matrix: skrifa::color::Transform) -> Transform {
    Transform::from_row(matrix.xx, matrix.yx, matrix.xy, matrix.yy, matrix.dx, matrix.dy)
}

impl Painter<'_> {
    fn transform(&self) -> Transform {
        self.transforms.last().copied().unwrap_or_default()
    }

    fn outline(&self, glyph: GlyphId) -> Option<Path> {
        let mut pen = Pen(PathBuilder::new());
        self.outlines.get(glyph)?.draw(DrawSettings::unhinted(FontSize::unscaled(), self.location), &mut pen).ok()?;
        pen.0.finish()
    }

    /// The size of one more layer or clip, unless there are too many.
    fn room_for_more(&mut self) -> Option<(u32, u32)> {
        let ground = &self.layers[0];
        self.has_given_up |= (self.layers.len() + self.clips.len()) * ground.data().len() > MAX_WORKING_BYTES;
        (!self.has_given_up).then(|| (ground.width(), ground.height()))
    }

    fn push_clip(&mut self, path: Option<Path>) {
        let Some(mut mask) = self.room_for_more().and_then(|(width, height)| Mask::new(width, height)) else { return };
        match (path, self.clips.last()) {
            (Some(path), Some(outer)) => {
                mask.clone_from(outer);
                mask.intersect_path(&path, FillRule::Winding, true, self.transform());
            }
            (Some(path), None) => mask.fill_path(&path, FillRule::Winding, true, self.transform()),
            (None, _) => {}
        }
        self.clips.push(mask);
    }

    fn color(&self, index: u16, alpha: f32) -> tiny_skia::Color {
        let entry = self.palette.get(usize::from(index)).filter(|_| index != FOREGROUND);
        let [a, r, g, b] =
            entry.map_or(self.foreground.argb(), |entry| [entry.alpha, entry.red, entry.green, entry.blue]);
        let mut color = tiny_skia::Color::from_rgba8(r, g, b, a);
        color.apply_opacity(alpha);
        color
    }

    fn paint(&self, brush: Brush, transform: Transform) -> Option<Paint<'static>> {
        let point = |point: skrifa::raw::types::Point<f32>| tiny_skia::Point::from_xy(point.x, point.y);
        let stop = |stop: &ColorStop| GradientStop::new(stop.offset, self.color(stop.palette_index, stop.alpha));
        let stops = |stops: &[ColorStop]| stops.iter().map(stop).collect();
        let spread = |extend| match extend {
            Extend::Repeat => SpreadMode::Repeat,
            Extend::Reflect => SpreadMode::Reflect,
            _ => SpreadMode::Pad,
        };
        let shader = match brush {
            Brush::Solid { palette_index, alpha } => Shader::SolidColor(self.color(palette_index, alpha)),
            Brush::LinearGradient { p0, p1, color_stops, extend } => {
                tiny_skia::LinearGradient::new(point(p0), point(p1), stops(color_stops), spread(extend), transform)?
            }
            Brush::RadialGradient { c0, r0, c1, r1, color_stops, extend } => {
                let [r0, r1] = [r0, r1].map(|radius| radius.max(0.0));
                tiny_skia::RadialGradient::new(
                    point(c0),
                    r0,
                    point(c1),
                    r1,
                    stops(color_stops),
                    spread(extend),
                    transform,
                )?
            }
            Brush::SweepGradient { c0, start_angle, end_angle, color_stops, extend } => {
                // skrifa's angles are clockwise, where y points up.
                let mirrored = transform.pre_translate(0.0, 2.0 * c0.y).pre_scale(1.0, -1.0);
                tiny_skia::SweepGradient::new(
                    point(c0),
                    start_angle,
                    end_angle,
                    stops(color_stops),
                    spread(extend),
                    mirrored,
                )?
            }
        };
        Some(Paint { shader, ..Paint::default() })
    }
}

impl ColorPainter for Painter<'_> {
    fn push_transform(&mut self, transform: skrifa::color::Transform) {
        self.transforms.push(self.transform().pre_concat(transform_from(transform)));
    }

    fn pop_transform(&mut self) {
        self.transforms.pop();
    }

    fn push_clip_glyph(&mut self, glyph: GlyphId) {
        self.push_clip(self.outline(glyph));
    }

    fn push_clip_box(&mut self, bounds: BoundingBox<f32>) {
        let rect = tiny_skia::Rect::from_ltrb(bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max);
        self.push_clip(rect.map(PathBuilder::from_rect));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn fill(&mut self, brush: Brush) {
        let paint = self.paint(brush, self.transform());
        if let (Some(paint), Some(layer)) = (paint, self.layers.last_mut())
            && let Some(whole) = tiny_skia::Rect::from_xywh(0.0, 0.0, layer.width() as f32, layer.height() as f32)
        {
            layer.fill_rect(whole, &paint, Transform::identity(), self.clips.last());
        }
    }

    /// By far the commonest step, which needs no mask of its own.
    fn fill_glyph(&mut self, glyph: GlyphId, brush_transform: Option<skrifa::color::Transform>, brush: Brush) {
        let paint = self.paint(brush, brush_transform.map(transform_from).unwrap_or_default());
        let transform = self.transform();
        if let (Some(path), Some(paint), Some(layer)) = (self.outline(glyph), paint, self.layers.last_mut()) {
            layer.fill_path(&path, &paint, FillRule::Winding, transform, self.clips.last());
        }
    }

    fn push_layer(&mut self, _: CompositeMode) {
        let layer = self.room_for_more().and_then(|(width, height)| Pixmap::new(width, height));
        self.layers.extend(layer);
    }

    fn pop_layer_with_mode(&mut self, mode: CompositeMode) {
        if let [.., below, top] = &mut self.layers[..] {
            let paint = tiny_skia::PixmapPaint { blend_mode: blend_mode(mode), ..Default::default() };
            below.draw_pixmap(0, 0, top.as_ref(), &paint, Transform::identity(), None);
            self.layers.pop();
        }
    }
}

fn blend_mode(mode: CompositeMode) -> BlendMode {
    use BlendMode::*;
    // In the order of their numbers in OpenType.
    const MODES: [BlendMode; 28] = [
        Clear,
        Source,
        Destination,
        SourceOver,
        DestinationOver,
        SourceIn,
        DestinationIn,
        SourceOut,
        DestinationOut,
        SourceAtop,
        DestinationAtop,
        Xor,
        Plus,
        Screen,
        Overlay,
        Darken,
        Lighten,
        ColorDodge,
        ColorBurn,
        HardLight,
        SoftLight,
        Difference,
        Exclusion,
        Multiply,
        Hue,
        Saturation,
        Color,
        Luminosity,
    ];
    MODES.get(mode as usize).copied().unwrap_or(SourceOver)
}
