//! `Collision.check`.
//!
//! The original tests every pair in turn and calls back at once, so a callback that moves a range
//! changes the pairs that follow. We let the broad phase pick the pairs, which holds for as long as
//! nothing moves; once something has, the remaining pairs are all tested, as the original does.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::Ordering::Relaxed;

use collision::{Bounds, overlapping_pairs};
use magnus::Value;
use memory::with_arena;

use super::{CHANGES, HitRange};
use crate::ruby::raw::{self, Array};
use crate::ruby::{Receiver, Result, Rooted, nested};
use crate::sprite::Callback;

struct Check<'a> {
    /// Those of both sides, as they were at the start.
    ranges: &'a Rooted,
    /// Where each side is in `ranges`: the same place, if one Array is checked against itself.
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
            ranges.values().push(object);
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
        // Within one Array, each pair is tested once.
        if i >= j {
            return Ok(());
        }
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

    /// Returns the pair whose callbacks moved a range, if it stopped at one.
    fn test_likely_pairs(&mut self) -> Result<Option<[usize; 2]>> {
        let changes_before = CHANGES.load(Relaxed);
        let search = with_arena(|arena| {
            let bounds = arena.alloc_slice_fill_with(self.defence.end, |index| self.bounds(index));
            overlapping_pairs(arena, &bounds[self.offence.clone()], &bounds[self.defence.clone()], |i, j| {
                let j = self.defence.start + j;
                match self.test(i, j) {
                    Ok(()) if CHANGES.load(Relaxed) == changes_before => ControlFlow::Continue(()),
                    outcome => ControlFlow::Break(outcome.map(|()| [i, j])),
                }
            })
        });
        search.break_value().transpose()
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
        if let Some(pair) = check.test_likely_pairs()? {
            check.test_every_pair_after(pair)?;
        }
        Ok(check.found)
    })
}
