use std::fmt;

use crate::{Error, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Size {
    pub width: u16,
    pub height: u16,
}

impl Size {
    /// The longest side of any picture: twice that still fits a `u16`.
    pub const MAX_SIDE: u32 = 32_767;

    #[inline]
    pub const fn new(width: u16, height: u16) -> Self {
        Self { width, height }
    }

    pub fn checked(width: impl Into<i64>, height: impl Into<i64>) -> Result<Self> {
        Self::within(Self::MAX_SIDE, width.into(), height.into())
    }

    pub fn within(limit: u32, width: i64, height: i64) -> Result<Self> {
        let allowed = 1..=i64::from(limit.min(Self::MAX_SIDE));
        if allowed.contains(&width) && allowed.contains(&height) {
            Ok(Self::new(width as u16, height as u16))
        } else {
            Err(Error::Size { width, height, limit })
        }
    }

    #[inline]
    pub fn area(self) -> usize {
        usize::from(self.width) * usize::from(self.height)
    }

    /// Of its pixels.
    pub fn bytes(self) -> usize {
        self.area() * size_of::<u32>()
    }

    #[inline]
    pub fn as_vec2(self) -> glam::Vec2 {
        glam::vec2(self.width.into(), self.height.into())
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} x {}", self.width, self.height)
    }
}

/// A part of a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub x: u16,
    pub y: u16,
    pub size: Size,
}

impl Rect {
    #[inline]
    pub const fn new(x: u16, y: u16, width: u16, height: u16) -> Self {
        Self { x, y, size: Size::new(width, height) }
    }

    /// The part of `bounds` in `left..right` and `top..bottom`, unless that is nothing.
    #[inline]
    pub fn clipped([left, top, right, bottom]: [i64; 4], bounds: impl Into<Self>) -> Option<Self> {
        let bounds = bounds.into();
        let left = left.max(bounds.x.into());
        let top = top.max(bounds.y.into());
        let right = right.min(bounds.right().into());
        let bottom = bottom.min(bounds.bottom().into());
        (left < right && top < bottom)
            .then(|| Self::new(left as u16, top as u16, (right - left) as u16, (bottom - top) as u16))
    }

    /// Left, top, right and bottom, of which the last two are outside.
    #[inline]
    pub fn edges(self) -> [i64; 4] {
        [self.x, self.y, self.right(), self.bottom()].map(i64::from)
    }

    /// Refuses a rectangle that starts outside `bounds` or overhangs them. It may be empty.
    pub fn inside(rect @ [x, y, width, height]: [i64; 4], bounds: Size) -> Result<Self> {
        let fits = |start, length, limit: u16| {
            (0..i64::from(limit)).contains(&start) && (0..=i64::from(limit) - start).contains(&length)
        };
        if fits(x, width, bounds.width) && fits(y, height, bounds.height) {
            Ok(Self::new(x as u16, y as u16, width as u16, height as u16))
        } else {
            Err(Error::OutsideImage(rect, bounds))
        }
    }

    #[inline]
    pub fn right(self) -> u16 {
        self.x + self.size.width
    }

    #[inline]
    pub fn bottom(self) -> u16 {
        self.y + self.size.height
    }

    #[inline]
    pub(crate) fn origin(self) -> glam::Vec2 {
        glam::vec2(self.x.into(), self.y.into())
    }

    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self::new(x, y, self.right().max(other.right()) - x, self.bottom().max(other.bottom()) - y)
    }
}

impl From<Size> for Rect {
    #[inline]
    fn from(size: Size) -> Self {
        Self { x: 0, y: 0, size }
    }
}
