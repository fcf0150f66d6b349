use crate::{Cancel, Error, Result, Work};

/// How much a piece of text work may do.
///
/// Nothing tells beforehand how long a text will take, since that depends on what is cached. So each costly step first
/// asks for its share, and the work ends with `Error::OverBudget` if that is not left. The host then runs it again with
/// more, where a longer wait does no harm. What was made meanwhile is cached.
pub struct Effort<'a> {
    left: Work,
    pub(super) cancel: &'a Cancel,
}

impl<'a> Effort<'a> {
    #[inline(always)]
    pub fn up_to(budget: Work) -> Self {
        Self { left: budget, cancel: Cancel::never() }
    }

    pub fn until(cancel: &'a Cancel) -> Self {
        Self { left: Work(u64::MAX), cancel }
    }

    #[inline(always)]
    pub(super) fn spend(&mut self, work: Work) -> Result<()> {
        let Some(left) = self.left.0.checked_sub(work.0) else { return Err(Error::OverBudget) };
        self.left = Work(left);
        self.cancel.check()
    }
}
