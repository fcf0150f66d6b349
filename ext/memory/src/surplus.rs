use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(2);

/// Notices a buffer that one huge frame has left far larger than it needs to be.
#[derive(Clone, Copy, Default)]
pub struct Surplus {
    since: Option<Instant>,
}

impl Surplus {
    /// True once under a quarter of `capacity` has been used for a while. Up to `allowed` bytes are always kept.
    #[inline]
    pub fn has_lasted(&mut self, used: usize, capacity: usize, allowed: usize) -> bool {
        if capacity <= allowed || used > capacity / 4 {
            self.since = None;
            return false;
        }
        self.since.get_or_insert_with(Instant::now).elapsed() > PATIENCE
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lasting_surplus_above_the_allowance_counts() {
        let old = || Surplus { since: Some(Instant::now() - 2 * PATIENCE) };
        assert!(old().has_lasted(10, 100, 50));
        assert!(!old().has_lasted(30, 100, 50) && !old().has_lasted(10, 100, 100));
        assert!(!Surplus::default().has_lasted(10, 100, 50));
    }
}
