//! `Collision.check`.
//!
//! The original tests every pair in turn and calls back at once, so a callback that moves a range
//! changes the pairs that follow. We let the broad phase pick the pairs, which holds for as long as
//! nothing moves; once something has, the remaining pairs are all tested, as the original does.
//!
//! No arena is held during a callback, since a Fiber may be dropped in one and never give it back.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::Ordering::Relaxed;

use collision::{Bounds, overlapping_pairs};
use magnus::Value;
use memory::with_arena;

use super::{CHANGES, HitRange};
use crate::ruby::raw::{self, Array};
use crate::ruby::{Receiver, Result, Rooted, nested};
use crate::sprite::Callback;

/// The broad phase stops at this many pairs, and starts again once they have been reported.
const PAIRS_AT_ONCE: usize = 1 << 16;
/// A generous guess at what it takes for each range.
const BYTES_PER_RANGE: usize = 128;

struct Check<'a> {
    /// Those of both sides, as they were at the start.
    ranges: &'a Rooted,
    /// Where each side is in `ranges`: the same place, if one Array is checked against itself.
    /// Either way, the first of a pair has the lower index.
    offence: Range<usize>,
    defence: Range<usize>,
    shot: Callback,
    hit: Callback,
    found: bool,
}

/// Adds the ranges in `list` to `ranges`, and says where they are. Anything else is skipped.
fn gather(list: Value, ranges: &Rooted) -> Result<Range<usize>> {
    let start = ranges.values().len();
    nested::each_leaf(list, &mut |object| {
        if let Some(range) = raw::data::<HitRange>(object) {
            range.has_been_checked.set(true);
            ranges.push(object)?;
        }
        Ok(())
    })?;
    Ok(start..ranges.values().len())
}

impl Check<'_> {
    #[inline]
    fn range(&self, index: usize) -> Value {
        self.ranges.values()[index]
    }

    fn bounds(&self, index: usize) -> Bounds {
        raw::data::<HitRange>(self.range(index)).map_or(Bounds::NOTHING, |range| range.placed().bounds())
    }

    /// Tells the owners of two ranges if those touch now.
    #[inline]
    fn test(&mut self, i: usize, j: usize) -> Result<()> {
        let attacker = HitRange::of(self.range(i), "a range")?;
        let defender = HitRange::of(self.range(j), "a range")?;
        if attacker.deleted.get() || defender.deleted.get() || !attacker.placed().touches(defender.placed()) {
            return Ok(());
        }
        self.found = true;
        let owners = [attacker.owner.get(), defender.owner.get()];
        for (callback, owner, other) in [(self.shot, owners[0], owners[1]), (self.hit, owners[1], owners[0])] {
            if !raw::is_nil(owner) {
                callback.call(owner, other)?;
            }
        }
        Ok(())
    }

    /// Lists the first pairs after `last` whose bounds overlap, each as two Integers.
    fn list_likely_pairs(&self, last: [usize; 2], pairs: &mut Vec<Value>) {
        pairs.clear();
        with_arena(|arena| {
            let bounds = arena.alloc_slice_fill_with(self.defence.end, |index| self.bounds(index));
            let offence = last[0]..self.offence.end;
            let _ = overlapping_pairs(arena, &bounds[offence.clone()], &bounds[self.defence.clone()], |i, j| {
                let pair = [offence.start + i, self.defence.start + j];
                if pair > last && pair[0] < pair[1] {
                    pairs.extend(pair.map(raw::index));
                }
                if pairs.len() < 2 * PAIRS_AT_ONCE { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        });
    }

    fn run(&mut self, pairs: &Rooted) -> Result<()> {
        graphics::Error::unless_room("this check", self.defence.end * BYTES_PER_RANGE)?;
        let changes_before = CHANGES.load(Relaxed);
        // A range is never tested against itself, so this comes before every pair.
        let mut last = [0, 0];
        loop {
            self.list_likely_pairs(last, &mut pairs.values());
            let count = pairs.values().len() / 2;
            for number in 0..count {
                last = [0, 1].map(|side| raw::fixnum(pairs.values()[2 * number + side]).unwrap_or(0) as usize);
                self.test(last[0], last[1])?;
                if CHANGES.load(Relaxed) != changes_before {
                    return self.test_every_pair_after(last);
                }
            }
            if count < PAIRS_AT_ONCE {
                return Ok(());
            }
        }
    }

    fn test_every_pair_after(&mut self, [last_i, last_j]: [usize; 2]) -> Result<()> {
        for i in last_i..self.offence.end {
            let first_j = if i == last_i { last_j + 1 } else { self.defence.start.max(i + 1) };
            for j in first_j..self.defence.end {
                self.test(i, j)?;
            }
        }
        Ok(())
    }
}

pub fn check(offence: Value, defence: Value) -> Result<bool> {
    let within = raw::same(offence, defence) && Array::new(offence).is_some();
    let hit = Callback::hit();
    let shot = if within { hit } else { Callback::shot() };
    Rooted::with(|ranges| {
        let offence = gather(offence, ranges)?;
        let defence = if within { offence.clone() } else { gather(defence, ranges)? };
        let mut check = Check { ranges, offence, defence, shot, hit, found: false };
        Rooted::with(|pairs| check.run(pairs))?;
        Ok(check.found)
    })
}
