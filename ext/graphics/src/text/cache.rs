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
    /// Lends the value to `read`, if there is one.
    #[inline(always)]
    pub fn read<R>(&mut self, key: &K, read: impl FnOnce(&V) -> R) -> Option<R> {
        let value = match self.newer.get(key) {
            Some((value, _)) => value,
            None => self.renew(key)?,
        };
        Some(read(value))
    }

    #[cold]
    fn renew(&mut self, key: &K) -> Option<&V> {
        let (key, (value, bytes)) = self.older.remove_entry(key)?;
        Some(self.insert(key, value, bytes))
    }

    /// `bytes` is what the value owns.
    pub fn insert(&mut self, key: K, value: V, bytes: usize) -> &V {
        if self.newer_bytes > BYTES {
            std::mem::swap(&mut self.newer, &mut self.older);
            self.newer.clear();
            self.newer_bytes = 0;
        }
        self.newer_bytes += bytes + size_of::<(K, V)>();
        &self.newer.entry(key).or_insert((value, bytes)).0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_what_is_in_use_and_stays_within_its_bound() {
        let mut cache = Cache::<u32, u32, 1000>::default();
        cache.insert(0, 7, 92);
        for key in 1..5000 {
            cache.insert(key, key, 92);
            assert_eq!(cache.read(&0, |&value| value), Some(7));
            assert!(cache.newer.len() + cache.older.len() <= 22);
        }
    }
}
