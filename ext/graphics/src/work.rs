use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul};

use crate::Size;

/// A rough measure of time, which decides where work runs. One unit is a plainly blended pixel:
/// about a seventh of a nanosecond on one desktop core.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Work(pub u64);

impl Work {
    pub const NONE: Self = Self(0);
    /// Below this, handing work to another thread, or letting others run, costs more than it gains.
    pub const SMALL: Self = Self(400_000);
    /// From this on a person would notice the wait, so the work must be one that can be stopped.
    pub const LONG: Self = Self(100_000_000);

    /// One unit for each pixel.
    #[inline]
    pub fn of_pixels(size: Size) -> Self {
        Self(size.area() as u64)
    }

    /// Writing every pixel of a new picture once. A huge one comes straight from the system, page by page.
    #[inline]
    pub fn of_new_pixels(size: Size) -> Self {
        const HUGE: usize = 1 << 22;
        Self::of_pixels(size) * if size.area() > HUGE { 12 } else { 1 }
    }
}

impl Add for Work {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Work {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Mul<u64> for Work {
    type Output = Self;

    #[inline]
    fn mul(self, times: u64) -> Self {
        Self(self.0.saturating_mul(times))
    }
}

impl Sum for Work {
    #[inline]
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::NONE, Add::add)
    }
}
