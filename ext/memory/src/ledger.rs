//! Live bytes by category. Whatever owns memory holds a `Charge` for it.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering::Relaxed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Images,
    Targets,
    Journal,
    Geometry,
    Text,
    Shaders,
    Audio,
    Scene,
    Transient,
}

impl Category {
    pub const NAMED: [(&str, Self); 9] = [
        ("images", Self::Images),
        ("targets", Self::Targets),
        ("journal", Self::Journal),
        ("geometry", Self::Geometry),
        ("text", Self::Text),
        ("shaders", Self::Shaders),
        ("audio", Self::Audio),
        ("scene", Self::Scene),
        ("transient", Self::Transient),
    ];

    fn numbered(number: u8) -> Self {
        Self::NAMED[usize::from(number)].1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Cpu,
    Gpu,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Usage {
    pub bytes: usize,
    pub peak: usize,
    pub count: usize,
}

struct Account {
    bytes: AtomicUsize,
    peak: AtomicUsize,
    count: AtomicUsize,
}

static ACCOUNTS: [Account; 2 * Category::NAMED.len()] =
    [const { Account { bytes: AtomicUsize::new(0), peak: AtomicUsize::new(0), count: AtomicUsize::new(0) } }; _];

fn account(category: Category, place: Place) -> &'static Account {
    &ACCOUNTS[2 * category as usize + place as usize]
}

pub fn usage(category: Category, place: Place) -> Usage {
    let Account { bytes, peak, count } = account(category, place);
    Usage { bytes: bytes.load(Relaxed), peak: peak.load(Relaxed), count: count.load(Relaxed) }
}

pub fn total() -> usize {
    ACCOUNTS.iter().map(|account| account.bytes.load(Relaxed)).sum()
}

impl Account {
    fn open(&self, bytes: usize) {
        self.count.fetch_add(1, Relaxed);
        let live = self.bytes.fetch_add(bytes, Relaxed) + bytes;
        if live > self.peak.load(Relaxed) {
            self.peak.fetch_max(live, Relaxed);
        }
    }

    fn close(&self, bytes: usize) {
        self.bytes.fetch_sub(bytes, Relaxed);
        self.count.fetch_sub(1, Relaxed);
    }
}

/// Counts some bytes until it is dropped.
#[derive(Debug)]
pub struct Charge {
    /// Atomic, so that shared memory can change its category.
    category: AtomicU8,
    place: Place,
    bytes: usize,
}

impl Charge {
    pub fn new(category: Category, place: Place, bytes: usize) -> Self {
        account(category, place).open(bytes);
        Self { category: AtomicU8::new(category as u8), place, bytes }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    #[inline]
    pub fn resize(&mut self, bytes: usize) {
        if bytes != self.bytes {
            let account = account(self.category(), self.place);
            account.close(self.bytes);
            account.open(bytes);
            self.bytes = bytes;
        }
    }

    /// Counts the bytes under another category from now on.
    #[inline]
    pub fn refile(&self, category: Category) {
        if category != self.category() {
            let earlier = Category::numbered(self.category.swap(category as u8, Relaxed));
            account(earlier, self.place).close(self.bytes);
            account(category, self.place).open(self.bytes);
        }
    }

    fn category(&self) -> Category {
        Category::numbered(self.category.load(Relaxed))
    }
}

impl Clone for Charge {
    fn clone(&self) -> Self {
        Self::new(self.category(), self.place, self.bytes)
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        account(self.category(), self.place).close(self.bytes);
    }
}

/// A value in main memory with its charge, to be shared as one.
#[derive(Clone, Debug)]
pub struct Counted<T> {
    value: T,
    charge: Charge,
}

impl<T> Counted<T> {
    pub fn new(category: Category, bytes: usize, value: T) -> Self {
        Self { value, charge: Charge::new(category, Place::Cpu, bytes) }
    }

    pub fn counted_bytes(&self) -> usize {
        self.charge.bytes
    }
}

impl<T> Deref for Counted<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Counted<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_a_charge_through_its_life() {
        let now = || usage(Category::Shaders, Place::Gpu);
        let mut charge = Charge::new(Category::Shaders, Place::Gpu, 100);
        let copy = charge.clone();
        charge.resize(30);
        assert_eq!(now(), Usage { bytes: 130, peak: 200, count: 2 });
        drop(copy);
        charge.refile(Category::Scene);
        assert_eq!((now(), usage(Category::Scene, Place::Gpu).bytes), (Usage { bytes: 0, peak: 200, count: 0 }, 30));
    }
}
