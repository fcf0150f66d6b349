//! Smooth shapes. A fill and a stroke are a draw each.

use glam::{DVec2, IVec2};

use super::{Anchor, Canvas, Drawable};
use crate::job::{Kind, ShapeDraw, ShapePaint, SourceIndex};
use crate::shape::{FillRule, Geometry, Gradient, Outline, Stroke, Style};
use crate::{Blend, Color, Coloring, Paint, Result};

/// What a shape is filled or stroked with.
#[derive(Clone)]
pub enum Brush<'a, H> {
    Color(Color),
    Gradient(Gradient),
    /// Stretched over the geometry's bounds.
    Picture(Drawable<'a, H>),
}

/// All but the geometry of a shape.
pub struct ShapeLook<'a, H> {
    pub fill: Option<(Brush<'a, H>, FillRule)>,
    pub stroke: Option<(Brush<'a, H>, Stroke)>,
    /// Moves the geometry and its brushes.
    pub shift: DVec2,
    /// A standard deviation.
    pub blur: f64,
    pub alpha: u8,
    pub blend: Blend,
    pub z: f32,
}

impl<H: Copy> Canvas<H> {
    /// The stroke lies over the fill. If either is refused, neither is reserved.
    pub fn draw_shape(&mut self, geometry: &Geometry, mut look: ShapeLook<H>) -> Result<()> {
        let scale = self.greatest_scale();
        let outlined = |brush, style| Outline::new(geometry, style, scale).map(|outline| outline.zip(Some(brush)));
        let fill = look.fill.take().map_or(Ok(None), |(brush, rule)| outlined(brush, Style::Fill(rule)))?;
        let stroke = look.stroke.take().map_or(Ok(None), |(brush, stroke)| outlined(brush, Style::Stroke(stroke)))?;
        if let Geometry::Path(path) = geometry {
            path.note_drawn();
        }
        if let Some((outline, brush)) = fill {
            self.draw_outline(outline, brush, &look)?;
        }
        stroke.map_or(Ok(()), |(outline, brush)| self.draw_outline(outline, brush, &look))
    }

    /// About the most pixels that one unit comes to, in any direction.
    fn greatest_scale(&self) -> f64 {
        self.state().camera.map_or(1.0, |camera| camera.matrix2.x_axis.length().max(camera.matrix2.y_axis.length()))
    }

    #[inline]
    fn draw_outline(&mut self, outline: Outline, brush: Brush<H>, look: &ShapeLook<H>) -> Result<()> {
        if look.blend != Blend::None {
            return self.reserve_outline(outline, brush, look, Paint::new(look.alpha, look.blend));
        }
        // An edge pixel is only partly replaced, so the shape is first cut out and then added.
        let [cut, add] = if self.is_screen { [Blend::Sub, Blend::Add] } else { [Blend::Erase, Blend::Plus] };
        self.overwrites_alpha = true;
        self.reserve_outline(outline.clone(), Brush::Color(Color::BLACK), look, Paint::new(255, cut))?;
        self.reserve_outline(outline, brush, look, Paint::new(look.alpha, add))
    }

    fn reserve_outline(&mut self, outline: Outline, brush: Brush<H>, look: &ShapeLook<H>, paint: Paint) -> Result<()> {
        let (shape_paint, color, source) = match brush {
            Brush::Color(color) => (ShapePaint::Color, color, SourceIndex::default()),
            Brush::Gradient(gradient) => (ShapePaint::Gradient(gradient), Color::WHITE, SourceIndex::default()),
            Brush::Picture(picture) => (ShapePaint::Picture, Color::WHITE, self.sources.index_of(picture)?),
        };
        let origin = if self.has_camera() { DVec2::ZERO } else { IVec2::from(self.origin).as_dvec2() };
        let kind = Kind::Shape(self.draws.shapes.len() as u32);
        let shape = ShapeDraw { outline, paint: shape_paint, shift: look.shift - origin, blur: look.blur };
        self.draws.shapes.push(shape)?;
        self.reserve_detailed(Anchor::default(), source, kind, paint.colored(color, Coloring::Patch), look.z)
    }
}
