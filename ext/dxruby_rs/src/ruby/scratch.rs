//! An arena for a call that runs Ruby code. A Ruby object owns it, so it goes with a Fiber that is dropped meanwhile.

use memory::{Arena, ArenaVec, Loan};

use super::{Result, Rooted};
use crate::accounting;

#[derive(Clone, Copy)]
pub struct Scratch<'a> {
    loan: &'a Loan,
    /// Empty at first.
    pub rooted: &'a Rooted,
}

impl<'a> Scratch<'a> {
    #[inline]
    pub fn with<R>(work: impl FnOnce(Scratch) -> Result<R>) -> Result<R> {
        Rooted::with(|rooted| {
            rooted.loan.replace(Some(Loan::take()));
            // This borrow may last across calls into Ruby, since no other call can reach the cell.
            let outcome = work(Scratch { loan: rooted.loan.borrow().as_ref().expect("it was just lent"), rooted });
            rooted.loan.take().into_iter().for_each(Loan::give_back);
            outcome
        })
    }

    #[inline(always)]
    pub fn arena(self) -> &'a Arena {
        self.loan
    }

    /// Raises unless the arena can grow by `bytes` within the limit. No borrow may be held.
    #[inline]
    pub fn expect(self, bytes: usize) -> Result<()> {
        if bytes <= self.loan.chunk_capacity() { Ok(()) } else { accounting::make_room(bytes) }
    }

    /// An empty list with room for `count` items. No borrow may be held.
    #[inline]
    pub fn list<T>(self, count: usize) -> Result<ArenaVec<'a, T>> {
        self.expect(count.saturating_mul(size_of::<T>()))?;
        let mut list = ArenaVec::new_in(self.arena());
        list.try_reserve_exact(count).map_err(|_| graphics::Error::NoRoom("the lists of this call"))?;
        self.report()?;
        Ok(list)
    }

    /// Tells the GC what the arena has gained. No borrow may be held.
    #[inline]
    pub fn report(self) -> Result<()> {
        if self.loan.recount() { accounting::report_growth() } else { Ok(()) }
    }
}
