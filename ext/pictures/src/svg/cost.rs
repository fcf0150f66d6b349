//! An estimate of the time and memory that drawing an SVG will take, made by following what `resvg` does.
//!
//! Work is counted in pixels blended, each about a nanosecond. Only its order of magnitude matters.

use filtra::types::Primitive;
use graphics::{Error, Result, Size};
use resvg::tiny_skia::{Point, Rect, Transform};
use resvg::usvg::filter::Filter;
use resvg::usvg::{ClipPath, Group, Image, ImageKind, Mask, Node, Paint, Path, Tree};

use crate::limits::MAX_BUFFER_BYTES;

const MAX_WORK: f64 = (1_u64 << 33) as f64;

/// The work for one pixel of each of these.
const PLAIN_FILL: f64 = 0.25;
const SHADED_FILL: f64 = 4.0;
const LAYER: f64 = 4.0;
const OUTLINE: f64 = 32.0;
const PICTURE: f64 = 16.0;
const FILTER_STEP: f64 = 8.0;
/// The work for one dash.
const DASH: f64 = 1000.0;

/// Returns the most bytes that layers will take at once.
pub fn check(tree: &Tree, transform: Transform, size: Size) -> Result<usize> {
    let canvas = Extent { width: size.width.into(), height: size.height.into() };
    let mut cost = Cost { canvas, work: 0.0, peak_pixels: 0.0 };
    cost.children(tree.root(), Surface { transform, extent: canvas, layer_pixels: 0.0 })?;
    Ok(4 * cost.peak_pixels as usize)
}

#[derive(Clone, Copy)]
struct Extent {
    width: f64,
    height: f64,
}

impl Extent {
    fn area(self) -> f64 {
        self.width * self.height
    }

    fn times(self, factor: f64) -> Self {
        Self { width: self.width * factor, height: self.height * factor }
    }
}

/// What is being drawn on.
#[derive(Clone, Copy)]
struct Surface {
    transform: Transform,
    extent: Extent,
    /// Of all the layers that are open.
    layer_pixels: f64,
}

impl Surface {
    fn moved(self, transform: Transform) -> Self {
        Self { transform: self.transform.pre_concat(transform), ..self }
    }

    /// The size of `bounds` in pixels, up to `most`.
    fn extent_of(self, bounds: Option<Rect>, most: Extent) -> Extent {
        let Some(bounds) = bounds.and_then(|bounds| bounds.transform(self.transform)) else {
            return Extent { width: 0.0, height: 0.0 };
        };
        let side = |length: f32, most: f64| (f64::from(length) + 1.0).min(most);
        Extent { width: side(bounds.width(), most.width), height: side(bounds.height(), most.height) }
    }
}

struct Cost {
    canvas: Extent,
    work: f64,
    peak_pixels: f64,
}

impl Cost {
    fn add(&mut self, work: f64) -> Result<()> {
        self.work += work;
        Error::unless_within("the work of drawing an SVG, in pixels", self.work as i64, 0, MAX_WORK as i64).map(drop)
    }

    /// Opens `count` layers of one extent.
    fn layers(&mut self, under: Surface, extent: Extent, count: f64) -> Result<Surface> {
        let layer_pixels = under.layer_pixels + count * extent.area();
        self.peak_pixels = self.peak_pixels.max(layer_pixels);
        let bytes = (4.0 * layer_pixels) as i64;
        Error::unless_within("the number of bytes in the layers of an SVG", bytes, 0, MAX_BUFFER_BYTES)?;
        self.add(LAYER * extent.area())?;
        Ok(Surface { extent, layer_pixels, ..under })
    }

    fn children(&mut self, group: &Group, surface: Surface) -> Result<()> {
        group.children().iter().try_for_each(|child| match child {
            Node::Group(group) => self.group(group, surface),
            Node::Text(text) => self.group(text.flattened(), surface),
            Node::Path(path) => self.path(path, surface),
            Node::Image(image) => self.image(image, surface),
        })
    }

    fn group(&mut self, group: &Group, under: Surface) -> Result<()> {
        let under = under.moved(group.transform());
        if !group.should_isolate() {
            return self.children(group, under);
        }
        // A filter may read what lies up to two canvases away on each side.
        let most = if group.filters().is_empty() { under.extent } else { self.canvas.times(5.0) };
        let extent = under.extent_of(group.layer_bounding_box().map(|bounds| bounds.to_rect()), most);
        let layer = self.layers(under, extent, 1.0)?;
        self.children(group, layer)?;
        group.filters().iter().try_for_each(|filter| self.filter(filter, layer))?;
        group.clip_path().map_or(Ok(()), |clip| self.clip(clip, layer))?;
        group.mask().map_or(Ok(()), |mask| self.mask(mask, layer))
    }

    fn clip(&mut self, clip: &ClipPath, under: Surface) -> Result<()> {
        let layer = self.layers(under, under.extent, 1.25)?;
        self.children(clip.root(), layer.moved(clip.transform()))?;
        clip.clip_path().map_or(Ok(()), |next| self.clip(next, layer))
    }

    fn mask(&mut self, mask: &Mask, under: Surface) -> Result<()> {
        let layer = self.layers(under, under.extent, 1.25)?;
        self.children(mask.root(), layer)?;
        mask.mask().map_or(Ok(()), |next| self.mask(next, layer))
    }

    fn filter(&mut self, filter: &Filter, under: Surface) -> Result<()> {
        let (across, down) = under.transform.get_scale();
        let scale = filtra::Transform::new(across, down, 0.0, 0.0);
        let plan = filtra::Plan::new(filter, scale, under.extent.width as u32, under.extent.height as u32);
        // The plan is made for another origin than the real one, so it may see less than will be drawn.
        let buffers = plan.buffer_count().max(filter.nodes().len().min(4)) + 1;
        let layer = self.layers(under, under.extent, buffers as f64)?;
        for node in filter.nodes() {
            let steps = match &node.primitive {
                Primitive::ConvolveMatrix(matrix) => matrix.kernel.len() as f64,
                Primitive::Turbulence(noise) => 2.0 * f64::from(noise.num_octaves.clamp(1, 24)),
                Primitive::Image(picture) => self.children(picture, layer).map(|()| 1.0)?,
                _ => 1.0,
            };
            self.add(FILTER_STEP * steps * layer.extent.area())?;
        }
        Ok(())
    }

    fn path(&mut self, path: &Path, surface: Surface) -> Result<()> {
        let area = surface.extent_of(path.stroke_bounding_box(), surface.extent).area();
        let (across, down) = surface.transform.get_scale();
        let scale = f64::from(across.max(down));
        let lengths =
            || path.data().points().array_windows().map(|&[from, to]: &[Point; 2]| f64::from(from.distance(to)));
        let longest_visible = surface.extent.width + surface.extent.height;
        let outline: f64 = lengths().map(|length| 1.0 + (length * scale).min(longest_visible)).sum();

        if let Some(fill) = path.fill() {
            self.add(OUTLINE * outline)?;
            self.paint(fill.paint(), area, surface)?;
        }
        if let Some(stroke) = path.stroke() {
            self.add(2.0 * OUTLINE * outline)?;
            let thickness = 1.0 + f64::from(stroke.width().get()) * scale;
            self.paint(stroke.paint(), area.min(outline * thickness), surface)?;
            if let Some(dashes) = stroke.dasharray() {
                // The library leaves out a stroke of more dashes than this.
                const MAX_DASHES: f64 = 1e6;
                let period = f64::from(dashes.iter().sum::<f32>()) / dashes.len() as f64;
                let count = (lengths().sum::<f64>() / period).min(MAX_DASHES);
                self.add(count * (DASH + OUTLINE * thickness.min(longest_visible)))?;
            }
        }
        Ok(())
    }

    fn paint(&mut self, paint: &Paint, area: f64, surface: Surface) -> Result<()> {
        let stops = match paint {
            Paint::Color(_) => return self.add(PLAIN_FILL * area),
            Paint::LinearGradient(gradient) => gradient.stops().len(),
            Paint::RadialGradient(gradient) => gradient.stops().len(),
            Paint::Pattern(pattern) => {
                // One tile is drawn whole, however little of it shows.
                let (across, down) = surface.moved(pattern.transform()).transform.get_scale();
                let width = f64::from(pattern.rect().width() * across).ceil();
                let height = f64::from(pattern.rect().height() * down).ceil();
                let tile = self.layers(surface, Extent { width, height }, 1.0)?;
                self.children(pattern.root(), Surface { transform: Transform::from_scale(across, down), ..tile })?;
                return self.add(PICTURE * area);
            }
        };
        self.add((SHADED_FILL + stops as f64 / 4.0) * area)
    }

    fn image(&mut self, image: &Image, surface: Surface) -> Result<()> {
        if let ImageKind::SVG(tree) = image.kind() {
            let layer = self.layers(surface, surface.extent, 1.0)?;
            // Its filters are bounded by the surface that it is drawn on.
            let outer_canvas = std::mem::replace(&mut self.canvas, surface.extent);
            self.children(tree.root(), layer)?;
            self.canvas = outer_canvas;
            return Ok(());
        }
        // It is decoded each time that it is drawn, through up to three copies.
        let stored = Extent { width: image.size().width().into(), height: image.size().height().into() };
        self.layers(surface, stored, 3.0)?;
        let shown = surface.extent_of(image.size().to_rect(0.0, 0.0), surface.extent);
        self.add(PICTURE * (stored.area() + shown.area()))
    }
}
