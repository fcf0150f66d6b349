//! `Image`'s shapes. They overwrite pixels, and their cost does not grow with what is clipped.

use super::ViewMut;
use crate::{Color, Error, Rect, Result};

pub type Point = [i32; 2];

/// A circle is traced whole, so its radius bounds the time it takes.
const MAX_RADIUS: i64 = 1_000_000;

impl ViewMut<'_> {
    pub fn line(&mut self, from: Point, to: Point, color: Color) {
        trace_line(from, to, self.size.height, |y, left, right| self.span(y, left, right, color));
    }

    /// Corners beyond the image are moved onto its border.
    pub fn outline_box(&mut self, from: Point, to: Point, color: Color) {
        let Some(rect) = self.between(from, to) else { return };
        let (x, y, width, height) = (rect.x, rect.y, rect.size.width, rect.size.height);
        self.fill_rect(Rect::new(x, y, width, 1), color);
        self.fill_rect(Rect::new(x, rect.bottom() - 1, width, 1), color);
        self.fill_rect(Rect::new(x, y, 1, height), color);
        self.fill_rect(Rect::new(rect.right() - 1, y, 1, height), color);
    }

    pub fn fill_box(&mut self, from: Point, to: Point, color: Color) {
        if let Some(rect) = self.between(from, to) {
            self.fill_rect(rect, color);
        }
    }

    pub fn outline_triangle(&mut self, [a, b, c]: [Point; 3], color: Color) {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            self.line(from, to, color);
        }
    }

    pub fn fill_triangle(&mut self, [a, b, c]: [Point; 3], color: Color) {
        let Some(rows) = self.between([0, a[1].min(b[1]).min(c[1])], [0, a[1].max(b[1]).max(c[1])]) else { return };
        memory::with_arena(|arena| {
            let extents = arena.alloc_slice_fill_copy(rows.size.height.into(), (i64::MAX, i64::MIN));
            for (from, to) in [(a, b), (b, c), (c, a)] {
                trace_line(from, to, self.size.height, |y, left, right| {
                    let extent = &mut extents[y as usize - usize::from(rows.y)];
                    *extent = (extent.0.min(left), extent.1.max(right));
                });
            }
            for (y, &(left, right)) in (i64::from(rows.y)..).zip(&*extents) {
                self.span(y, left, right, color);
            }
        });
    }

    pub fn outline_circle(&mut self, centre: Point, radius: f32, color: Color) -> Result<()> {
        if (0.0..0.5).contains(&radius) {
            self.set(centre[0], centre[1], color);
        }
        trace_circle(centre, radius, |y, left, right, _| {
            self.span(y, left, left, color);
            self.span(y, right, right, color);
        })
    }

    pub fn fill_circle(&mut self, centre: Point, radius: f32, color: Color) -> Result<()> {
        trace_circle(centre, radius, |y, left, right, widest| {
            if widest {
                self.span(y, left, right, color);
            }
        })
    }

    /// Both ends are included.
    #[inline]
    fn span(&mut self, y: i64, left: i64, right: i64, color: Color) {
        if let Some(rect) = Rect::clipped([left, y, right + 1, y + 1], self.size) {
            self.fill_rect(rect, color);
        }
    }

    fn between(&self, from: Point, to: Point) -> Option<Rect> {
        let ([x1, y1], [x2, y2]) = (from.map(i64::from), to.map(i64::from));
        Rect::clipped([x1.min(x2), y1.min(y2), x1.max(x2) + 1, y1.max(y2) + 1], self.size)
    }
}

/// `(slope * k + offset) div divisor` for one `k` after another, without dividing again.
struct Staircase {
    value: i64,
    remainder: i64,
    step: (i64, i64),
    divisor: i64,
}

impl Staircase {
    fn new(slope: i64, offset: i64, divisor: i64, k: i64) -> Self {
        let start = i128::from(slope) * i128::from(k) + i128::from(offset);
        let (value, remainder) = (start.div_euclid(divisor.into()) as i64, start.rem_euclid(divisor.into()) as i64);
        Self { value, remainder, step: (slope / divisor, slope % divisor), divisor }
    }

    #[inline]
    fn advance(&mut self) {
        self.remainder += self.step.1;
        let carry = i64::from(self.remainder >= self.divisor);
        self.remainder -= carry * self.divisor;
        self.value += self.step.0 + carry;
    }
}

/// Gives `(y, left, right)` for the rows of a line in `0..height`. After `i` of its `n` steps a
/// line is `(2 * i * length + n) div (2 * n)` from its start along each axis.
fn trace_line(from: Point, to: Point, height: u16, mut row: impl FnMut(i64, i64, i64)) {
    let ([x1, y1], [x2, y2]) = (from.map(i64::from), to.map(i64::from));
    let (across, down, last_row) = ((x2 - x1).abs(), (y2 - y1).abs(), i64::from(height) - 1);
    let (first, last) = if y2 >= y1 { (-y1, last_row - y1) } else { (y1 - last_row, y1) };
    let (first, last) = (first.max(0), last.min(down));
    let mut emit = |k: i64, near: i64, far: i64| {
        let y = y1 + k * (y2 - y1).signum();
        if x2 >= x1 { row(y, x1 + near, x1 + far) } else { row(y, x1 - far, x1 - near) }
    };
    if down == 0 {
        (first..=last).for_each(|k| emit(k, 0, across));
    } else if down >= across {
        let mut column = Staircase::new(2 * across, down, 2 * down, first);
        for k in first..=last {
            emit(k, column.value, column.value);
            column.advance();
        }
    } else {
        let mut first_step = Staircase::new(2 * across, 2 * down - 1 - across, 2 * down, first);
        for k in first..=last {
            let near = first_step.value.max(0);
            first_step.advance();
            emit(k, near, (first_step.value - 1).min(across));
        }
    }
}

/// Gives `(y, left, right, widest)` for each mirrored pair of outline pixels; `widest` is false
/// if a wider pair follows on the same row. An even diameter is centred on a pixel's corner.
fn trace_circle(centre: Point, radius: f32, mut pair: impl FnMut(i64, i64, i64, bool)) -> Result<()> {
    if radius.is_nan() || radius < 0.5 {
        return Ok(());
    }
    Error::unless_within("the radius", radius as i64, 0, MAX_RADIUS)?;
    let ([x, y], diameter) = (centre.map(i64::from), (radius * 2.0) as i64);
    let even = 1 - diameter % 2;
    let outside = |c: i64, k: i64| (2 * k - 1).pow(2) + 4 * c * c + 1 > diameter * diameter;
    let (mut c, mut k) = (0, diameter / 2 + 1);
    while c <= k {
        k -= i64::from(outside(c, k));
        for (u, v, widest) in [(c, k, c >= k || outside(c + 1, k)), (k, c, true)] {
            pair(y - v, x - u, x + u - even, widest);
            pair(y + v - even, x - u, x + u - even, widest);
        }
        c += 1;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Size;
    use crate::image::Bitmap;

    fn drawn(draw: impl FnOnce(&mut ViewMut)) -> Bitmap {
        let mut bitmap = Bitmap::new(Size::new(40, 30), Color::CLEAR).unwrap();
        draw(&mut bitmap.view_mut());
        bitmap
    }

    #[test]
    fn lines_follow_the_step_rule_wherever_they_are_clipped() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..5000 {
            let [x1, y1, x2, y2] = [(); 4].map(|()| random.i32(-30..70));
            let steps = (x2 - x1).abs().max((y2 - y1).abs());
            let along = |i: i32, delta: i32| delta.signum() * ((2 * i * delta.abs() + steps) / (2 * steps).max(1));
            let expected = drawn(|view| {
                (0..=steps).for_each(|i| view.set(x1 + along(i, x2 - x1), y1 + along(i, y2 - y1), Color::WHITE));
            });
            assert_eq!(drawn(|view| view.line([x1, y1], [x2, y2], Color::WHITE)).pixels(), expected.pixels());
        }
    }

    #[test]
    fn a_line_across_the_whole_integer_range_lands_on_the_diagonal() {
        let expected = drawn(|view| view.line([0, 0], [29, 29], Color::WHITE));
        assert_eq!(drawn(|view| view.line([i32::MIN; 2], [i32::MAX; 2], Color::WHITE)).pixels(), expected.pixels());
    }

    #[test]
    fn a_filled_circle_spans_its_outline() {
        for halves in 1..30 {
            let radius = halves as f32 / 2.0;
            let expected = drawn(|view| {
                view.outline_circle([20, 15], radius, Color::WHITE).unwrap();
                for y in 0..30 {
                    let row = view.row(y);
                    if let Some((left, right)) = row.iter().position(|&p| p != 0).zip(row.iter().rposition(|&p| p != 0))
                    {
                        row[left..right].fill(Color::WHITE.0);
                    }
                }
            });
            assert_eq!(
                drawn(|view| view.fill_circle([20, 15], radius, Color::WHITE).unwrap()).pixels(),
                expected.pixels()
            );
        }
    }
}
