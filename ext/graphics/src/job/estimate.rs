//! How long a Job may take, judged before it is sorted or clipped. It errs on the long side.

use super::{Detail, Figure, Job, Kind, Reservation, ShapeDraw, ShapePaint};
use crate::Work;

/// Sorting a draw and making its quad.
const PER_DRAW: Work = Work(300);
/// Stroking, flattening and rasterising one line or curve of a shape.
const PER_PIECE: Work = Work(2000);
/// How many plain pixels one filtered pixel is worth.
const FILTERED: u64 = 8;
const HUGE_TEXTURE: Work = Work(1 << 24);

impl Job {
    /// For its draws alone.
    pub fn estimate(&self) -> Work {
        let whole = Work::of_pixels(self.size);
        // A renderer may have to convert or upload all of a texture, however little of it is drawn.
        let textures = self.sources.iter().map(|source| Work::of_pixels(source.texture.size()));
        let preparation = textures.max().filter(|&largest| largest > HUGE_TEXTURE).unwrap_or_default() * 2;
        let count = self.draws.reservations.len() as u64;
        // Where even the worst case is short, the draws need not be looked at one by one.
        let largest = self.sources.iter().map(|source| Work::of_pixels(source.rect.size)).max().unwrap_or_default();
        let worst_case = (PER_DRAW + largest.min(whole)) * count;
        if self.draws.details.is_empty() && (self.sources.len() == 1 || count > 2000 && worst_case < Work::LONG) {
            return preparation + worst_case;
        }
        let of_draw = |draw: &Reservation| match self.draws.detail_of(draw) {
            None => Work::of_pixels(self.sources[draw.source.0 as usize].rect.size).min(whole),
            Some(detail) => self.estimate_detailed(draw, detail),
        };
        preparation + PER_DRAW * count + self.draws.reservations.iter().map(of_draw).sum()
    }

    fn estimate_detailed(&self, draw: &Reservation, detail: &Detail) -> Work {
        let whole = Work::of_pixels(self.size);
        let camera = self.draws.state_of(detail).and_then(|state| state.camera);
        let zoomed_area = camera.map_or(1.0, |camera| camera.matrix2.determinant().abs());
        let covering = |area: f64| Work((area * zoomed_area) as u64).min(whole);
        let source_area = || self.sources[draw.source.0 as usize].rect.size.area() as f64;
        match detail.kind {
            Kind::Image(image) => covering(source_area() * image.pose.area_factor()) * FILTERED,
            Kind::Shaded(pose, effect) => {
                let own = covering(source_area() * pose.area_factor());
                let passes = self.draws.effects[effect as usize].technique.passes.iter();
                // A vertex shader may put the corners anywhere.
                let of_pass = |pass: &effect::Pass| {
                    let pixels = if pass.vertex.is_some() { whole } else { own + Work(64) };
                    // Nothing tells how many turns a loop will take.
                    if pass.can_overrun() { Work::LONG } else { pixels * (FILTERED + pass.pixel.cost() as u64) }
                };
                passes.map(of_pass).sum()
            }
            Kind::Morph { corners: [a, b, c, d], cells: [columns, rows] } => {
                let bounds = a.max(b).max(c.max(d)) - a.min(b).min(c.min(d));
                covering(bounds.element_product().into()) * FILTERED + PER_DRAW * columns.into() * rows.into() * 4
            }
            Kind::Figure(Figure::Line { to } | Figure::Box { to } | Figure::FilledBox { to }) => {
                let extent = (to - glam::IVec2::from(draw.at).as_dvec2()).abs();
                covering((extent.x + 64.0) * (extent.y + 1.0))
            }
            Kind::Figure(Figure::Circle { radius } | Figure::FilledCircle { radius }) => {
                covering(4.0 * radius * (radius + PER_DRAW.0 as f64))
            }
            Kind::Shape(shape) => {
                let ShapeDraw { outline, paint, blur, .. } = &self.draws.shapes[shape as usize];
                let pixels = covering(outline.reach.inflate(3.0 * blur, 3.0 * blur).area());
                let painting = match paint {
                    ShapePaint::Color => pixels * 2,
                    ShapePaint::Gradient(gradient) => pixels * (FILTERED + gradient.steps.len() as u64),
                    ShapePaint::Picture => (pixels + Work(source_area() as u64)) * FILTERED,
                };
                painting + PER_PIECE * outline.pieces as u64 + pixels * if *blur > 0.0 { FILTERED } else { 0 }
            }
            Kind::Map(map) => {
                let cells = self.draws.maps[map as usize].visible.cell_count() as u64;
                whole * if camera.is_some() { FILTERED } else { 1 } + PER_DRAW * cells
            }
        }
    }
}
