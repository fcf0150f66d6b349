//! A `Vec` for data that grows with the user's input.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::{Category, Charge, Place};

const FIRST_CAPACITY: usize = 16;

static HAS_GROWN: AtomicBool = AtomicBool::new(false);

/// Whether any [`List`] has taken more memory since `take_list_growth`.
#[inline(always)]
pub fn lists_have_grown() -> bool {
    HAS_GROWN.load(Relaxed)
}

pub fn take_list_growth() -> bool {
    HAS_GROWN.swap(false, Relaxed)
}

/// The system refused to let a [`List`] grow.
#[derive(Debug, PartialEq, Eq)]
pub struct NoRoom;

/// A growing list that is counted, as `Category::Geometry` at first, and that fails instead of aborting.
pub struct List<T> {
    items: Vec<T>,
    charge: Option<Charge>,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { items: Vec::new(), charge: None }
    }
}

impl<T> List<T> {
    /// Whether `more` items fit without growing.
    #[inline(always)]
    pub fn has_room(&self, more: usize) -> bool {
        more <= self.items.capacity() - self.items.len()
    }

    #[inline(always)]
    pub fn make_room(&mut self, more: usize) -> Result<(), NoRoom> {
        if self.has_room(more) { Ok(()) } else { self.grow(more) }
    }

    /// Capacities are powers of two, so a limit that is one need be checked only when the list is full.
    #[cold]
    #[inline(never)]
    fn grow(&mut self, more: usize) -> Result<(), NoRoom> {
        let needed = self.items.len().checked_add(more).and_then(usize::checked_next_power_of_two).ok_or(NoRoom)?;
        if !crate::limit::allows(needed.saturating_mul(size_of::<T>())) {
            return Err(NoRoom);
        }
        self.items.try_reserve_exact(needed.max(FIRST_CAPACITY) - self.items.len()).map_err(|_| NoRoom)?;
        let bytes = self.bytes();
        self.charge.get_or_insert_with(|| Charge::new(Category::Geometry, Place::Cpu, 0)).resize(bytes);
        HAS_GROWN.store(true, Relaxed);
        Ok(())
    }

    /// About the further bytes that `more` items would take.
    pub fn growth_for(&self, more: usize) -> usize {
        if self.has_room(more) { 0 } else { (self.len() + more).next_power_of_two() * size_of::<T>() - self.bytes() }
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) -> Result<(), NoRoom> {
        self.make_room(1)?;
        self.items.push(item);
        Ok(())
    }

    #[inline]
    pub fn extend(&mut self, items: impl ExactSizeIterator<Item = T>) -> Result<(), NoRoom> {
        self.make_room(items.len())?;
        self.items.extend(items);
        Ok(())
    }

    #[inline]
    pub fn truncate(&mut self, length: usize) {
        self.items.truncate(length);
    }

    #[inline]
    pub fn clear(&mut self) {
        self.items.clear();
    }

    /// The memory that it holds, used or not.
    pub fn bytes(&self) -> usize {
        self.items.capacity() * size_of::<T>()
    }

    #[inline]
    pub fn refile(&self, category: Category) {
        if let Some(charge) = &self.charge {
            charge.refile(category);
        }
    }
}

impl<T: Clone> List<T> {
    pub fn try_clone(&self) -> Result<Self, NoRoom> {
        let mut copy = Self::default();
        copy.extend(self.iter().cloned())?;
        Ok(copy)
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for List<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn grows_by_powers_of_two_and_keeps_its_items_when_it_cannot() {
        let mut list = List::default();
        list.extend(0..100_u32).unwrap();
        assert_eq!(list.bytes(), 128 * 4);
        assert_eq!(list.make_room(usize::MAX / 16), Err(NoRoom));
        assert!(list.iter().copied().eq(0..100));
    }
}
