//! Painting a glyph with DXRuby's edge and shadow.

use fearless_simd::{Level, dispatch, prelude::*};

use super::composite::over;
use super::{Bitmap, Coverage, Transfer, View, ViewMut};
use crate::simd::{MAX_LANES, load, rewrite_run};
use crate::{Cancel, Color, Error, Rect, Result, Size, Work};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub color: Color,
    pub width: i32,
    pub level: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shadow {
    pub color: Color,
    pub offset: [i32; 2],
    /// Whether the shadow has the edge's shape rather than the glyph's.
    pub of_edge: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lettering {
    pub color: Color,
    pub edge: Option<Edge>,
    pub shadow: Option<Shadow>,
}

impl Edge {
    /// Weights are scaled to sum to at most this, in whole numbers.
    const UNIT: i64 = 1 << 18;
    /// Past this the weights outgrow `UNIT` and all scale to zero.
    const MAX_VISIBLE_WIDTH: i32 = 64;

    fn is_visible(self) -> bool {
        (1..=Self::MAX_VISIBLE_WIDTH).contains(&self.width) && self.level > 0
    }

    /// What spreading a glyph of `size` takes.
    pub fn work_for(self, size: Size) -> Work {
        let side = if self.is_visible() { 2 * self.width as u64 + 1 } else { 0 };
        Work::of_pixels(size) * (side * side / 4 + 2 * side)
            + Work(size.height.into()) * side.pow(2) * 20
            + Work(side.pow(3)) * 5
    }

    /// Falls with DXRuby's integer estimate of the distance.
    fn weight(self, dx: i32, dy: i32) -> i32 {
        let (long, short) = (dx.abs().max(dy.abs()), dx.abs().min(dy.abs()));
        let slant = short + short / 2;
        (self.width + 1 - (long - long / 32 - long / 128 + slant / 4 + slant / 64)).max(0)
    }

    fn offsets(self) -> impl Iterator<Item = (i32, i32)> {
        let reach = move || -self.width..=self.width;
        reach().flat_map(move |dy| reach().map(move |dx| (dx, dy)))
    }
}

impl Coverage {
    /// Reads an image as a glyph: red times alpha.
    fn of_image(image: View) -> Self {
        let level = |pixel: &u32| {
            let [alpha, red, ..] = Color(*pixel).argb().map(u32::from);
            (red * alpha * u32::from(Self::FULL) / (255 * 255)) as u8
        };
        Self { size: image.size, levels: image.rows().flatten().map(level).collect() }
    }

    /// The shape of the edge, larger by its width on each side; `None` if it has no ink, or was cancelled.
    pub fn spread(&self, edge: Edge, cancel: &Cancel) -> Option<Self> {
        if !edge.is_visible() {
            return None;
        }
        let grown = |side: u16| side + 2 * edge.width as u16;
        let size = Size::new(grown(self.size.width), grown(self.size.height));
        let scale = Edge::UNIT / edge.offsets().map(|(dx, dy)| i64::from(edge.weight(dx, dy))).sum::<i64>();
        let mut levels = vec![0_u8; size.area()];
        // DXRuby rounds each term on its own, so one weight gives one picture to add at all its offsets.
        for weight in 1..=edge.width + 1 {
            let factor =
                (scale * i64::from(weight) * i64::from(edge.level)).min(Edge::UNIT * i64::from(Self::FULL)) as u32;
            let term = |&level: &u8| (u32::from(level) * factor / Edge::UNIT as u32).min(Self::FULL.into()) as u8;
            let terms = Self { size: self.size, levels: self.levels.iter().map(term).collect() };
            for (dx, dy) in edge.offsets().filter(|&(dx, dy)| edge.weight(dx, dy) == weight) {
                cancel.check().ok()?;
                for y in 0..usize::from(self.size.height) {
                    let start = (y + (dy + edge.width) as usize) * usize::from(size.width) + (dx + edge.width) as usize;
                    for (sum, term) in levels[start..].iter_mut().zip(terms.row(y)) {
                        *sum = (*sum + term).min(Self::FULL);
                    }
                }
            }
        }
        Some(Self { size, levels })
    }
}

impl Lettering {
    pub fn edge_width(&self) -> i64 {
        self.edge.map_or(0, |edge| edge.width.into())
    }

    /// How much wider and taller than its text a picture must be.
    pub fn margin(&self) -> [i64; 2] {
        self.shadow.map_or([0; 2], |shadow| shadow.offset).map(|offset| i64::from(offset) + 2 * self.edge_width())
    }

    /// What lettering a glyph of `size` takes.
    pub fn work_for(&self, size: Size) -> Work {
        Work::of_pixels(size) * 16 + self.edge.map_or(Work::NONE, |edge| edge.work_for(size))
    }

    /// A shadow with no offset is not drawn.
    pub fn visible_shadow(&self) -> Option<Shadow> {
        self.shadow.filter(|shadow| shadow.offset != [0, 0])
    }

    /// Paints the shadow and the edge of a glyph whose top left corner is at `(x, y)`. `rim` is the edge's shape.
    #[inline]
    pub fn paint_behind(&self, canvas: &mut ViewMut, [x, y]: [i64; 2], glyph: &Coverage, rim: Option<&Coverage>) {
        let mut paint = |shape: &Coverage, [right, down]: [i32; 2], color| {
            let inset = shape.inset_around(glyph);
            canvas.paint_coverage([x + i64::from(right) - inset, y + i64::from(down) - inset], shape, color);
        };
        if let Some(shadow) = self.visible_shadow() {
            paint(rim.filter(|_| shadow.of_edge).unwrap_or(glyph), shadow.offset, shadow.color);
        }
        if let Some((rim, edge)) = rim.zip(self.edge) {
            paint(rim, [0, 0], edge.color);
        }
    }

    /// `Image#effect_image_font`: the whole image as one glyph.
    pub fn apply_to(&self, image: View, cancel: &Cancel) -> Result<Bitmap> {
        let [wider, taller] = self.margin();
        let size = Size::checked(i64::from(image.size.width) + wider, i64::from(image.size.height) + taller)?;
        let mut lettered = Bitmap::new(size, Color::CLEAR)?;
        // The glyph, its rim and the terms between them take a byte a pixel each.
        Error::unless_room("the lettered picture", 4 * size.area())?;
        let glyph = Coverage::of_image(image);
        let rim = self.edge.and_then(|edge| glyph.spread(edge, cancel));
        cancel.check()?;
        let corner = [self.edge_width(); 2];
        self.paint_behind(&mut lettered.view_mut(), corner, &glyph, rim.as_ref());
        lettered.view_mut().paint_coverage(corner, &glyph, self.color);
        Ok(lettered)
    }
}

impl ViewMut<'_> {
    /// Blends `source` over it, with its top left corner at `at`.
    pub(crate) fn blend_at(&mut self, at: [i64; 2], source: View) {
        if let Some(Transfer { from, to }) =
            Transfer::clipped(Rect::from(source.size).edges(), source.size, at, self.size)
        {
            ViewMut { pixels: self.pixels, ..*self }.part(to).blend_from(source.part(from));
        }
    }

    /// Multiplies each pixel's alpha by `alpha`.
    pub(crate) fn fade(&mut self, alpha: u8) {
        for y in 0..self.size.height.into() {
            for pixel in self.row(y) {
                let color = Color(*pixel);
                *pixel = color.with_alpha((u16::from(color.alpha()) * u16::from(alpha) / 255) as u8).0;
            }
        }
    }

    /// The alpha of `color` is ignored.
    pub(crate) fn paint_coverage(&mut self, at: [i64; 2], shape: &Coverage, color: Color) {
        let whole = [0, 0, shape.size.width.into(), shape.size.height.into()];
        if let Some(transfer) = Transfer::clipped(whole, shape.size, at, self.size) {
            dispatch!(Level::new(), simd => paint_rows(simd, self, transfer, shape, color));
        }
    }
}

#[inline(always)]
fn paint_rows<S: Simd>(simd: S, canvas: &mut ViewMut, Transfer { from, to }: Transfer, shape: &Coverage, color: Color) {
    for y in 0..usize::from(to.size.height) {
        let levels = &shape.levels[(usize::from(from.y) + y) * usize::from(shape.size.width) + usize::from(from.x)..];
        let start = (usize::from(to.y) + y) * canvas.stride + usize::from(to.x);
        rewrite_run!(simd: S, canvas.pixels, start, to.size.width.into(), |x, below| {
            let bytes = levels[x..].first_chunk::<MAX_LANES>().copied().unwrap_or_else(|| {
                let mut padded = [0; MAX_LANES];
                padded[..levels.len() - x].copy_from_slice(&levels[x..]);
                padded
            });
            let mut ink = [0; MAX_LANES];
            for lane in 0..MAX_LANES {
                ink[lane] = color.with_alpha(Coverage::alpha(bytes[lane])).0;
            }
            over::<S>(load(simd, &ink, 0), below)
        });
    }
}
