use memory::{Category, Charge, Pixels, Place};

use crate::simd::MAX_LANES;
use crate::{Color, Error, Rect, Result, Size};

/// Owned pixels, row by row.
pub struct Bitmap {
    size: Size,
    /// Ends in `MAX_LANES` spare pixels, so that a whole vector can be read from any real one.
    pixels: Pixels,
    charge: Charge,
}

impl Bitmap {
    pub fn new(size: Size, color: Color) -> Result<Self> {
        let mut bitmap = Self::to_be_written(size)?;
        bitmap.pixels.fill_new(color.0);
        Ok(bitmap)
    }

    /// The caller must write every pixel, which saves clearing them first.
    pub fn to_be_written(size: Size) -> Result<Self> {
        let pixels = Pixels::new(size.area() + MAX_LANES).ok_or(Error::OutOfMemory(size))?;
        Ok(Self { size, charge: Charge::new(Category::Images, Place::Cpu, size_of_val(&*pixels)), pixels })
    }

    pub fn from_pixels(size: Size, pixels: impl Iterator<Item = u32>) -> Result<Self> {
        let mut bitmap = Self::to_be_written(size)?;
        let written = bitmap.pixels_mut().iter_mut().zip(pixels).map(|(to, from)| *to = from).count();
        assert_eq!(written, size.area());
        Ok(bitmap)
    }

    pub(crate) fn filed_under(self, category: Category) -> Self {
        self.refile(category);
        self
    }

    /// Counts its memory under `category` from now on.
    pub(crate) fn refile(&self, category: Category) {
        self.charge.refile(category);
    }

    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    #[inline]
    pub fn pixels(&self) -> &[u32] {
        &self.pixels[..self.size.area()]
    }

    #[inline]
    pub fn pixels_mut(&mut self) -> &mut [u32] {
        &mut self.pixels[..self.size.area()]
    }

    #[inline]
    pub fn view(&self) -> View<'_> {
        View { pixels: &self.pixels, stride: self.size.width.into(), size: self.size }
    }

    #[inline]
    pub fn view_mut(&mut self) -> ViewMut<'_> {
        ViewMut { pixels: &mut self.pixels, stride: self.size.width.into(), size: self.size }
    }
}

/// A rectangle of a `Bitmap`.
#[derive(Clone, Copy)]
pub struct View<'a> {
    /// From the rectangle's first pixel to the end of the bitmap's padding.
    pub(crate) pixels: &'a [u32],
    pub(crate) stride: usize,
    pub size: Size,
}

impl<'a> View<'a> {
    #[inline]
    pub fn part(self, rect: Rect) -> Self {
        let start = usize::from(rect.y) * self.stride + usize::from(rect.x);
        Self { pixels: &self.pixels[start..], size: rect.size, ..self }
    }

    #[inline]
    pub fn row(self, y: usize) -> &'a [u32] {
        &self.pixels[y * self.stride..][..self.size.width.into()]
    }

    #[inline]
    pub fn rows(self) -> impl Iterator<Item = &'a [u32]> {
        (0..self.size.height.into()).map(move |y| self.row(y))
    }

    #[inline]
    pub fn get(self, x: i32, y: i32) -> Option<Color> {
        self.index(x, y).map(|index| Color(self.pixels[index]))
    }

    #[inline]
    fn index(self, x: i32, y: i32) -> Option<usize> {
        let inside = (0..self.size.width.into()).contains(&x) && (0..self.size.height.into()).contains(&y);
        inside.then(|| y as usize * self.stride + x as usize)
    }

    pub fn to_bitmap(self) -> Result<Bitmap> {
        let mut copy = Bitmap::to_be_written(self.size)?;
        self.rows().enumerate().for_each(|(y, row)| copy.view_mut().row(y).copy_from_slice(row));
        Ok(copy)
    }

    /// All the pixels, if no others lie between its rows.
    pub fn gapless(self) -> Option<&'a [u32]> {
        (self.stride == self.size.width.into()).then(|| &self.pixels[..self.size.area()])
    }

    pub fn is_opaque(self) -> bool {
        self.rows().all(|row| Color(row.iter().fold(!0, |common, pixel| common & pixel)).alpha() == 255)
    }
}

/// A rectangle of a `Bitmap` that can be changed. Whatever falls outside it is dropped.
pub struct ViewMut<'a> {
    pub(crate) pixels: &'a mut [u32],
    pub(crate) stride: usize,
    pub size: Size,
}

impl ViewMut<'_> {
    #[inline]
    pub fn part(self, rect: Rect) -> Self {
        let start = usize::from(rect.y) * self.stride + usize::from(rect.x);
        Self { pixels: &mut self.pixels[start..], size: rect.size, ..self }
    }

    #[inline]
    pub fn as_view(&self) -> View<'_> {
        View { pixels: self.pixels, stride: self.stride, size: self.size }
    }

    #[inline]
    pub fn row(&mut self, y: usize) -> &mut [u32] {
        &mut self.pixels[y * self.stride..][..self.size.width.into()]
    }

    #[inline]
    pub fn set(&mut self, x: i32, y: i32, color: Color) {
        if let Some(index) = self.as_view().index(x, y) {
            self.pixels[index] = color.0;
        }
    }

    pub fn fill(&mut self, color: Color) {
        self.fill_rect(self.size.into(), color);
    }

    #[inline]
    pub(crate) fn fill_rect(&mut self, rect: Rect, color: Color) {
        for y in rect.y..rect.bottom() {
            self.row(y.into())[rect.x.into()..rect.right().into()].fill(color.0);
        }
    }
}
