//! The stable merge sort on z.
//!
//! Each key holds its draw's position in the low half, so no two are equal, ties keep their call
//! order, and a merge can pick without branching: every unordered input takes about the same time.

use memory::Arena;

/// An integer with the order of `z`, in which -0.0 ties with 0.0 and NaN is in front of everything.
#[inline]
fn rank(z: f32) -> u32 {
    let bits = (z + 0.0).to_bits();
    if z.is_nan() { u32::MAX } else { bits ^ (((bits as i32 >> 31) as u32) | 1 << 31) }
}

/// Keys whose low halves are the positions of `items` by rising z; `None`, after one pass, if they are in order.
#[inline]
pub fn order_by_z<'a, T>(arena: &'a Arena, items: &[T], z: impl Fn(&T) -> f32) -> Option<&'a [u64]> {
    (!items.is_sorted_by_key(&z)).then(|| {
        let keys = arena.alloc_slice_fill_with(items.len(), |i| u64::from(rank(z(&items[i]))) << 32 | i as u64);
        merge_sort(keys, arena.alloc_slice_fill_copy(items.len(), 0))
    })
}

const FIRST_RUN: usize = 8;

fn merge_sort<'a>(mut keys: &'a mut [u64], mut scratch: &'a mut [u64]) -> &'a [u64] {
    let (runs, rest) = keys.as_chunks_mut();
    runs.iter_mut().for_each(sort_run);
    rest.sort_unstable();
    let mut run = FIRST_RUN;
    while run < keys.len() {
        for (pair, merged) in keys.chunks(2 * run).zip(scratch.chunks_mut(2 * run)) {
            let (left, right) = pair.split_at(run.min(pair.len()));
            merge(left, right, merged);
        }
        (keys, scratch) = (scratch, keys);
        run *= 2;
    }
    keys
}

/// Batcher's odd-even merges, unrolled for eight keys.
#[inline]
fn sort_run(keys: &mut [u64; FIRST_RUN]) {
    #[rustfmt::skip]
    const PAIRS: [(usize, usize); 19] = [
        (0, 1), (2, 3), (4, 5), (6, 7), (0, 2), (1, 3), (4, 6), (5, 7), (1, 2), (5, 6),
        (0, 4), (1, 5), (2, 6), (3, 7), (2, 4), (3, 5), (1, 2), (3, 4), (5, 6),
    ];
    for (low, high) in PAIRS {
        (keys[low], keys[high]) = (keys[low].min(keys[high]), keys[low].max(keys[high]));
    }
}

/// `left` is at least as long as `right`.
fn merge(left: &[u64], right: &[u64], merged: &mut [u64]) {
    if right.first().is_none_or(|first| left.last() < Some(first)) {
        merged[..left.len()].copy_from_slice(left);
        merged[left.len()..].copy_from_slice(right);
        return;
    }
    // Working from both ends gives the processor two independent chains, and neither can run out.
    let (mut l, mut r, mut l_end, mut r_end) = (0, 0, left.len(), right.len());
    let (front, rest) = merged.split_at_mut(right.len());
    let (middle, back) = rest.split_at_mut(left.len() - right.len());
    for (least, most) in front.iter_mut().zip(back.iter_mut().rev()) {
        let (a, b) = (left[l], right[r]);
        (*least, l, r) = (a.min(b), l + usize::from(a < b), r + usize::from(a >= b));
        let (a, b) = (left[l_end - 1], right[r_end - 1]);
        (*most, l_end, r_end) = (a.max(b), l_end - usize::from(a > b), r_end - usize::from(a <= b));
    }
    for slot in middle {
        let (a, b) = (left.get(l).copied().unwrap_or(u64::MAX), right.get(r).copied().unwrap_or(u64::MAX));
        (*slot, l, r) = (a.min(b), l + usize::from(a < b), r + usize::from(a >= b));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order_of(zs: &[f32]) -> Vec<usize> {
        memory::with_arena(|arena| match order_by_z(arena, zs, |&z| z) {
            Some(keys) => keys.iter().map(|&key| key as u32 as usize).collect(),
            None => (0..zs.len()).collect(),
        })
    }

    #[test]
    fn agrees_with_the_standard_stable_sort_at_every_length() {
        let mut random = fastrand::Rng::with_seed(3);
        for length in (0..300).chain([1023, 1024, 1025, 5000]) {
            for spread in [1, 3, 1000] {
                let mut zs: Vec<f32> = (0..length).map(|_| random.i32(-spread..spread) as f32 / 2.0).collect();
                zs[..random.usize(..=length)].sort_by(f32::total_cmp);
                let mut expected: Vec<usize> = (0..length).collect();
                expected.sort_by(|&a, &b| zs[a].total_cmp(&zs[b]));
                assert_eq!(order_of(&zs), expected);
            }
        }
    }

    #[test]
    fn zeros_tie_and_nan_is_last() {
        let zs = [f32::NAN, 0.0, f32::INFINITY, -0.0, -f32::NAN, 0.0, f32::NEG_INFINITY];
        assert_eq!(order_of(&zs), [6, 1, 3, 5, 2, 0, 4]);
    }
}
