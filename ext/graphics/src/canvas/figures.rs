//! DXRuby's hard-edged lines, boxes and circles.

use glam::{DVec2, Vec2};

use super::{Canvas, Rounding};
use crate::job::{Figure, Kind, SourceIndex};
use crate::{Color, Paint, Result};

impl<H: Copy> Canvas<H> {
    /// `figure` starts at, or is centred on, `position`.
    #[inline(always)]
    pub fn draw_figure(&mut self, position: DVec2, figure: Figure, color: Color, z: f32) -> Result<()> {
        let placed = |point: DVec2| self.anchor(point, Rounding::Whole, Vec2::ZERO);
        let rounded = |radius: f64| if self.has_camera() { radius } else { f64::from(radius as i32) };
        let figure = match figure {
            Figure::Line { to } => Figure::Line { to: placed(to).position() },
            Figure::Box { to } => Figure::Box { to: placed(to).position() },
            Figure::FilledBox { to } => Figure::FilledBox { to: placed(to).position() },
            Figure::Circle { radius } => Figure::Circle { radius: rounded(radius) },
            Figure::FilledCircle { radius } => Figure::FilledCircle { radius: rounded(radius) },
        };
        self.reserve_detailed(placed(position), SourceIndex::default(), Kind::Figure(figure), Paint::solid(color), z)
    }
}
