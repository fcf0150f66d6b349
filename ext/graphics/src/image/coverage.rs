//! Shapes as the share of each pixel that they cover.

use super::Transfer;
use crate::{Cancel, Rect, Size, Work};

/// How much of each pixel a glyph covers, from 0 to `Coverage::FULL`.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    pub size: Size,
    pub levels: Vec<u8>,
}

impl Coverage {
    pub const FULL: u8 = 64;

    pub fn empty(size: Size) -> Self {
        Self { size, levels: vec![0; size.area()] }
    }

    #[inline]
    pub fn alpha(level: u8) -> u8 {
        (u32::from(level) * 255 / u32::from(Self::FULL)) as u8
    }

    pub(super) fn row(&self, y: usize) -> &[u8] {
        &self.levels[y * usize::from(self.size.width)..][..self.size.width.into()]
    }

    /// Nothing outside it is covered.
    fn level_at(&self, x: i32, y: i32) -> u8 {
        let is_inside = (0..self.size.width.into()).contains(&x) && (0..self.size.height.into()).contains(&y);
        if is_inside { self.row(y as usize)[x as usize] } else { 0 }
    }

    /// How far a rim stands out from its glyph's `body` on each side.
    pub fn inset_around(&self, body: &Self) -> i64 {
        (i64::from(self.size.width) - i64::from(body.size.width)) / 2
    }

    /// Adds `shape` with its top left corner at `at`. Two halves of a pixel make a whole, so letters join with no seam.
    pub fn unite(&mut self, at: [i64; 2], shape: &Self) {
        let Some(Transfer { from, to }) = Transfer::clipped(Rect::from(shape.size).edges(), shape.size, at, self.size)
        else {
            return;
        };
        for y in 0..usize::from(to.size.height) {
            let start = (usize::from(to.y) + y) * usize::from(self.size.width) + usize::from(to.x);
            let own = &mut self.levels[start..][..to.size.width.into()];
            for (level, added) in own.iter_mut().zip(&shape.row(usize::from(from.y) + y)[from.x.into()..]) {
                *level = (*level + added).min(Self::FULL);
            }
        }
    }

    pub fn fade(&mut self, alpha: u8) {
        if alpha < u8::MAX {
            for level in &mut self.levels {
                *level = ((u16::from(*level) * u16::from(alpha) + 127) / 255) as u8;
            }
        }
    }

    pub fn work_to_dilate(&self, radius: f32) -> Work {
        let outline_length = 8 * (u64::from(self.size.width) + u64::from(self.size.height));
        Work::of_pixels(self.size) * 40 + Work(outline_length) * (2 * radius as u64 + 8).pow(2)
    }

    /// All that is within `radius` pixels of the shape, with a smooth outline. `None` if it was cancelled.
    pub fn dilated(&self, radius: f32, cancel: &Cancel) -> Option<Self> {
        let reach = radius.ceil() as i32;
        let side = 2 * reach as usize + 1;
        // How much a pixel at each offset is covered beyond the pixel in the middle. Its own level is added to that.
        let surplus = |index: usize| {
            let [dx, dy] = [index % side, index / side].map(|place| place as f32 - reach as f32);
            ((radius - dx.hypot(dy)).clamp(-1.0, 1.0) * f32::from(Self::FULL)).round() as i16
        };
        let disc: Vec<i16> = (0..side * side).map(surplus).collect();
        let grown = |side: u16| side + 2 * reach as u16;
        let mut rim = Self::empty(Size::new(grown(self.size.width), grown(self.size.height)));
        rim.unite([reach.into(); 2], self);
        for y in 0..i32::from(self.size.height) {
            cancel.check().ok()?;
            for x in 0..i32::from(self.size.width) {
                let level = self.level_at(x, y);
                // Only the outline reaches further than its neighbours do.
                let neighbours = [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]];
                if level == 0
                    || neighbours.iter().all(|&[x, y]| self.level_at(x, y) == Self::FULL) && level == Self::FULL
                {
                    continue;
                }
                for (row, surpluses) in (y as usize..).zip(disc.chunks(side)) {
                    let covered = &mut rim.levels[row * usize::from(rim.size.width) + x as usize..];
                    for (covered, surplus) in covered.iter_mut().zip(surpluses) {
                        *covered = (*covered).max((i16::from(level) + surplus).clamp(0, Self::FULL.into()) as u8);
                    }
                }
            }
        }
        Some(rim)
    }

    /// `size` pixels of it at `zoom`, from the point `corner` of the unzoomed shape on.
    pub fn magnified(&self, corner: [f32; 2], zoom: f32, size: Size) -> Self {
        // The two pixels around a new pixel's centre are `first` and the next, which has the weight `share`.
        let between = |corner: f32, pixel: u16| {
            let position = corner + (f32::from(pixel) + 0.5) / zoom - 0.5;
            (position.floor() as i32, position - position.floor())
        };
        let mix = |first: f32, next: f32, share: f32| first + (next - first) * share;
        let columns: Vec<_> = (0..size.width).map(|x| between(corner[0], x)).collect();
        let mut levels = Vec::with_capacity(size.area());
        for (y, down) in (0..size.height).map(|y| between(corner[1], y)) {
            levels.extend(columns.iter().map(|&(x, across)| {
                let in_row = |y| mix(self.level_at(x, y).into(), self.level_at(x + 1, y).into(), across);
                (mix(in_row(y), in_row(y + 1), down) + 0.5) as u8
            }));
        }
        Self { size, levels }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dilated_shape_covers_just_what_is_within_the_radius() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..50 {
            let size = Size::new(random.u16(1..9), random.u16(1..9));
            let shape = Coverage { size, levels: (0..size.area()).map(|_| Coverage::FULL * random.u8(0..2)).collect() };
            let radius = random.i32(0..6);
            let rim = shape.dilated(radius as f32, Cancel::never()).unwrap();
            let cells = |size: Size| {
                (0..i32::from(size.height)).flat_map(move |y| (0..i32::from(size.width)).map(move |x| (x, y)))
            };
            for (x, y) in cells(rim.size) {
                let inked = cells(size).filter(|&(x, y)| shape.level_at(x, y) > 0);
                let distances =
                    inked.map(|(from_x, from_y)| ((x - radius - from_x) as f32).hypot((y - radius - from_y) as f32));
                let expected = (radius as f32 + 1.0 - distances.fold(f32::MAX, f32::min)).clamp(0.0, 1.0) * 64.0;
                assert!((f32::from(rim.level_at(x, y)) - expected).abs() <= 1.0);
            }
        }
    }
}
