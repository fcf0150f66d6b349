//! Keeps the CPU from running far ahead of the device, which would take memory without end.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::Device;
use crate::target::TargetId;
use crate::{Cancel, Result, Work};

/// Submissions for one target, and in all.
const MOST_PER_TARGET: usize = 2;
const MOST: usize = 128;

pub struct InFlight {
    /// Oldest first. Some may be done.
    submissions: VecDeque<(TargetId, wgpu::SubmissionIndex)>,
    backlog: Arc<AtomicU64>,
}

impl InFlight {
    /// It keeps the sum of unfinished work in `backlog`.
    pub fn new(backlog: Arc<AtomicU64>) -> Self {
        Self { submissions: VecDeque::new(), backlog }
    }

    /// Waits until `target` may have another submission.
    pub fn wait_for_room(&mut self, device: &Device, target: TargetId, cancel: &Cancel) -> Result<()> {
        let mut own = self.submissions.iter().enumerate().rev().filter(|(_, (id, _))| *id == target);
        let oldest_allowed = own.nth(MOST_PER_TARGET - 1).map(|(position, _)| position);
        if let Some(position) = oldest_allowed.or((self.submissions.len() >= MOST).then_some(0)) {
            device.wait_unless(cancel, &self.submissions[position].1)?;
            self.submissions.drain(..=position);
        }
        cancel.check()
    }

    pub fn submit(
        &mut self,
        device: &Device,
        target: TargetId,
        encoder: wgpu::CommandEncoder,
        work: Work,
    ) -> Result<()> {
        let work = work.min(Work::LONG);
        let backlog = self.backlog.clone();
        backlog.fetch_add(work.0, Ordering::Relaxed);
        let submission = device.submit(encoder);
        device.queue.on_submitted_work_done(move || _ = backlog.fetch_sub(work.0, Ordering::Relaxed));
        self.submissions.push_back((target, submission?));
        Ok(())
    }
}
