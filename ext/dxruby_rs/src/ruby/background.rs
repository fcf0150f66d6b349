//! Running native work by its length: a small job at once, and a larger one without the GVL.
//!
//! A long one gets a thread of its own, and owns its data. The Ruby thread only waits, so Ctrl-C or `Timeout` ends the
//! wait at once. The abandoned call is told to stop, and whatever it makes is dropped.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use graphics::{Cancel, Work};

use super::{Error, Result, handle_interrupts, without_gvl, without_gvl_interruptibly};

/// How soon an interrupt is noticed.
const POLL: Duration = Duration::from_millis(5);
/// Enough for the deepest SVG that is allowed.
const STACK_BYTES: usize = 16 << 20;

/// `work` is a guess at how long `job` will take. `job` must not touch Ruby, and no borrow may be held.
pub fn run<R: Send + 'static>(work: Work, job: impl FnOnce(&Arc<Cancel>) -> R + Send + 'static) -> Result<R> {
    static NEVER: LazyLock<Arc<Cancel>> = LazyLock::new(Arc::default);
    let never = &*NEVER;
    if work < Work::SMALL {
        Ok(job(never))
    } else if work < Work::LONG {
        without_gvl(|| job(never))
    } else {
        let cancel = Arc::<Cancel>::default();
        let jobs_cancel = cancel.clone();
        on_own_thread(move || job(&jobs_cancel)).inspect_err(|_| cancel.request())
    }
}

fn on_own_thread<R: Send + 'static>(job: impl FnOnce() -> R + Send + 'static) -> Result<R> {
    let (sender, receiver) = mpsc::channel();
    let builder = std::thread::Builder::new().name("dxruby-long".into()).stack_size(STACK_BYTES);
    let thread = builder.spawn(move || drop(sender.send(job()))).map_err(|cause| {
        Error::dxruby(format_args!("not enough memory, or too many threads, to start one: {cause}"))
    })?;
    let process = fork::Process::current();
    loop {
        match without_gvl_interruptibly(|_| receiver.recv_timeout(POLL)) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Timeout) => handle_interrupts()?,
            Err(RecvTimeoutError::Disconnected) => {
                std::panic::resume_unwind(thread.join().expect_err("only a panic sends nothing"))
            }
        }
        if !process.is_current() {
            return Err(Error::dxruby("a signal handler forked in the middle of the call"));
        }
    }
}
