use std::collections::hash_map::Entry;
use std::hash::Hash;

use foldhash::HashMap;

/// Holds at most about twice `BYTES`. When the newer half is full the older is dropped, so what
/// is in steady use stays, and a hit costs one lookup and no bookkeeping.
pub struct Cache<K, V, const BYTES: usize> {
    newer: HashMap<K, (V, usize)>,
    older: HashMap<K, (V, usize)>,
    newer_bytes: usize,
}

impl<K, V, const BYTES: usize> Default for Cache<K, V, BYTES> {
    fn default() -> Self {
        Self { newer: HashMap::default(), older: HashMap::default(), newer_bytes: 0 }
    }
}

impl<K: Hash + Eq, V, const BYTES: usize> Cache<K, V, BYTES> {
    /// `make` gives the value and the bytes that it owns.
    #[inline]
    pub fn get<E>(&mut self, key: K, make: impl FnOnce() -> Result<(V, usize), E>) -> Result<&V, E> {
        if self.newer_bytes > BYTES {
            self.age();
        }
        Ok(match self.newer.entry(key) {
            Entry::Occupied(entry) => &entry.into_mut().0,
            Entry::Vacant(entry) => {
                let item = self.older.remove(entry.key()).map_or_else(make, Ok)?;
                self.newer_bytes += item.1 + size_of::<(K, V)>();
                &entry.insert(item).0
            }
        })
    }

    #[cold]
    fn age(&mut self) {
        std::mem::swap(&mut self.newer, &mut self.older);
        self.newer.clear();
        self.newer_bytes = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_what_is_in_use_and_stays_within_its_bound() {
        let (mut cache, mut made) = (Cache::<u32, u32, 1000>::default(), 0);
        for key in 1..5000 {
            cache.get(key, || Ok::<_, ()>((key, 92))).unwrap();
            cache.get(0, || Ok::<_, ()>((made += 1, (0, 92)).1)).unwrap();
            assert!(cache.newer.len() + cache.older.len() <= 22);
        }
        assert_eq!(made, 1);
    }
}
