//! The glyphs of a text with their edges and shadows, ready to be painted on pixels.
//!
//! DXRuby paints each character in turn: shadow, edge, glyph. An edge then covers part of the glyph before it, which
//! would cut letters that join. So shaped text is painted in layers instead: all shadows, all edges, all glyphs.

use std::sync::Arc;

use memory::Counted;

use super::ink::{Ink, InkKey, Raster, Rim};
use super::spot::{Edges, Grid};
use super::{Finish, Flow, Passage, Typesetter};
use crate::image::{Coverage, Lettering, Shadow, ViewMut};
use crate::{Cancel, Error, Rect, Result, Size, Work};

/// One glyph's ink, and the pixel of its body's top left corner.
struct Mark {
    corner: [i64; 2],
    ink: Arc<Counted<Ink>>,
}

pub struct Writing {
    marks: Vec<Mark>,
    /// Its shadow's offset is zoomed.
    lettering: Lettering,
    is_layered: bool,
}

pub(super) fn union(a: Edges, b: Edges) -> Edges {
    [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]
}

fn moved(edges: Edges, [x, y]: [i64; 2]) -> Edges {
    [edges[0] + x, edges[1] + y, edges[2] + x, edges[3] + y]
}

impl Mark {
    /// Its rim if that is wanted and there is one, else its body, with that shape's top left corner.
    fn shape(&self, wants_rim: bool) -> (&Coverage, [i64; 2]) {
        let shape = self.ink.rim.as_ref().filter(|_| wants_rim).unwrap_or(&self.ink.body);
        (shape, self.corner.map(|axis| axis - shape.inset_around(&self.ink.body)))
    }

    fn edges(&self, wants_rim: bool) -> Edges {
        let (shape, corner) = self.shape(wants_rim);
        moved(Rect::from(shape.size).edges(), corner)
    }
}

impl Typesetter<'_> {
    /// What shows of one line on an Image of `size`, with the top left of its cell at `corner`.
    pub fn writing_at(
        &mut self,
        text: &str,
        passage: &Passage,
        finish: &Finish,
        corner: [i64; 2],
        size: Size,
    ) -> Result<Writing> {
        let window = moved(Rect::from(size).edges(), corner.map(|axis| -axis));
        let mut writing = self.writing(text, passage, finish, Grid::plain(passage.font.style), window)?;
        writing.move_by(corner);
        Ok(writing)
    }

    /// The glyphs that may touch `window` of `grid`.
    pub(super) fn writing(
        &mut self,
        text: &str,
        passage: &Passage,
        finish: &Finish,
        grid: Grid,
        window: Edges,
    ) -> Result<Writing> {
        let Finish { lettering, smooth } = *finish;
        let rim = match (lettering.edge, passage.flow) {
            (None, _) => Rim::None,
            (Some(edge), Flow::Paragraph(_)) => Rim::Solid { width: edge.width },
            (Some(edge), _) => Rim::Soft { width: edge.width, level: edge.level },
        };
        let zoomed_shadow = lettering.shadow.map(|shadow| Shadow {
            offset: shadow.offset.map(|axis| (f64::from(axis) * grid.zoom()).round() as i32),
            ..shadow
        });
        let [right, down] = zoomed_shadow.map_or([0, 0], |shadow| shadow.offset.map(i64::from));
        let window = union(window, moved(window, [-right, -down]));
        let rim_width = lettering.edge_width().max(0) + 1;
        let zoomed_rim_width = (rim_width as f64 * grid.zoom()) as i64 + 1;

        let mut marks = Vec::with_capacity(text.len().min(256));
        self.each_glyph(text, passage, grid.pens_near(window, passage.reach() + rim_width), |this, glyph, pen| {
            let (pen, raster) = grid.place(passage.font.style, glyph, pen, lettering.color);
            if !raster.may_touch(pen, window, zoomed_rim_width) {
                return Ok(());
            }
            let ink = this.ink(InkKey { raster: Raster { smooth, ..raster }, rim })?;
            if !ink.body.levels.is_empty() {
                marks.try_reserve(1).map_err(|_| Error::NoRoom("the text"))?;
                marks.push(Mark { corner: [0, 1].map(|axis| pen[axis] + i64::from(ink.offset[axis])), ink });
            }
            Ok(())
        })?;
        Ok(Writing {
            marks,
            lettering: Lettering { shadow: zoomed_shadow, ..lettering },
            is_layered: passage.is_shaped(text),
        })
    }
}

impl Writing {
    pub(super) fn move_by(&mut self, [x, y]: [i64; 2]) {
        for mark in &mut self.marks {
            mark.corner = [mark.corner[0] + x, mark.corner[1] + y];
        }
    }

    /// The box around all that it paints; `None` if that is nothing.
    pub fn edges(&self) -> Option<Edges> {
        let around = |wants_rim| self.marks.iter().map(|mark| mark.edges(wants_rim)).reduce(union);
        let ink = around(true)?;
        let Some(shadow) = self.lettering.visible_shadow() else { return Some(ink) };
        Some(union(ink, moved(around(shadow.of_edge)?, shadow.offset.map(i64::from))))
    }

    /// What painting it takes, on so many pixels.
    pub fn work(&self, size: Size) -> Work {
        let glyphs: Work = self.marks.iter().map(|mark| Work(200) + Work::of_pixels(mark.shape(true).0.size) * 6).sum();
        let layers = 1 + u64::from(self.lettering.edge.is_some()) + u64::from(self.lettering.shadow.is_some());
        (glyphs + if self.is_layered { Work::of_pixels(size) * 10 } else { Work::NONE }) * layers
    }

    pub fn paint(&self, canvas: &mut ViewMut, cancel: &Cancel) -> Result<()> {
        if self.is_layered {
            return self.paint_layers(canvas, cancel);
        }
        for Mark { corner, ink } in &self.marks {
            cancel.check()?;
            self.lettering.paint_behind(canvas, *corner, &ink.body, ink.rim.as_ref());
            match &ink.colors {
                Some(colors) => canvas.blend_at(*corner, colors.view()),
                None => canvas.paint_coverage(*corner, &ink.body, self.lettering.color),
            }
        }
        Ok(())
    }

    /// Each layer is painted once, as one shape, so a translucent one does not darken where its glyphs overlap.
    fn paint_layers(&self, canvas: &mut ViewMut, cancel: &Cancel) -> Result<()> {
        let Some(area) = self.edges().and_then(|edges| Rect::clipped(edges, canvas.size)) else { return Ok(()) };
        let [left, top, ..] = area.edges();
        Error::unless_room("the text", area.size.area())?;
        let mut paint_layer =
            |marks: &mut dyn Iterator<Item = &Mark>, wants_rim, [right, down]: [i64; 2], color: crate::Color| {
                let mut layer = Coverage::empty(area.size);
                for mark in marks {
                    cancel.check()?;
                    let (shape, [x, y]) = mark.shape(wants_rim);
                    layer.unite([x + right - left, y + down - top], shape);
                }
                layer.fade(color.alpha());
                canvas.paint_coverage([left, top], &layer, color);
                Result::Ok(())
            };
        if let Some(shadow) = self.lettering.visible_shadow() {
            paint_layer(&mut self.marks.iter(), shadow.of_edge, shadow.offset.map(i64::from), shadow.color)?;
        }
        if let Some(edge) = self.lettering.edge {
            paint_layer(&mut self.marks.iter().filter(|mark| mark.ink.rim.is_some()), true, [0, 0], edge.color)?;
        }
        paint_layer(
            &mut self.marks.iter().filter(|mark| mark.ink.colors.is_none()),
            false,
            [0, 0],
            self.lettering.color,
        )?;
        for Mark { corner, ink } in &self.marks {
            cancel.check()?;
            if let Some(colors) = &ink.colors {
                let mut faded = colors.view().to_bitmap()?;
                faded.view_mut().fade(self.lettering.color.alpha());
                canvas.blend_at(*corner, faded.view());
            }
        }
        Ok(())
    }
}
