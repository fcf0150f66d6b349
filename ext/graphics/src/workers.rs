//! The helper threads, which all the threads that render share.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use fork::{Lock, Process};
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Memory bandwidth runs out before more threads than this would help.
const MAX_THREADS: usize = 16;

pub struct Workers {
    /// The calling thread and its helpers.
    count: usize,
    /// Started when first needed.
    helpers: Lock<Option<Arc<Helpers>>>,
}

struct Helpers {
    pool: ThreadPool,
    /// A Job takes only idle helpers, so that a short one never queues behind a long one.
    idle: AtomicUsize,
    /// Threads do not survive a fork.
    process: Process,
}

/// Some helpers, until it is dropped.
struct Hired<'a>(&'a AtomicUsize, usize);

impl Drop for Hired<'_> {
    fn drop(&mut self) {
        self.0.fetch_add(self.1, Ordering::Relaxed);
    }
}

impl Workers {
    pub fn shared() -> &'static Self {
        static SHARED: LazyLock<Workers> = LazyLock::new(Workers::new);
        &SHARED
    }

    fn new() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self { count: cores.min(MAX_THREADS), helpers: Lock::new(None) }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Runs `work` here and on up to `wanted` more threads at once, and waits for them all.
    pub fn run(&self, wanted: usize, work: &(impl Fn() + Sync)) {
        let Some(helpers) = (wanted > 0 && self.count > 1).then(|| self.helpers()).flatten() else { return work() };
        let hire = |idle: usize| Some(idle.saturating_sub(wanted));
        let were_idle = helpers.idle.fetch_update(Ordering::Relaxed, Ordering::Relaxed, hire).unwrap_or(0);
        let hired = Hired(&helpers.idle, were_idle.min(wanted));
        helpers.pool.in_place_scope(|scope| {
            (0..hired.1).for_each(|_| scope.spawn(|_| work()));
            work();
        });
    }

    fn helpers(&self) -> Option<Arc<Helpers>> {
        let mut helpers = self.helpers.lock();
        std::mem::forget(helpers.take_if(|inherited| !inherited.process.is_current()));
        if helpers.is_none() {
            let count = self.count - 1;
            let builder = ThreadPoolBuilder::new().num_threads(count).thread_name(|index| format!("dxruby-{index}"));
            let pool = builder.build().ok()?;
            // A helper's first job sets up a global of rayon's, which a child forked meanwhile would wait on for
            // ever. So they all do one now, while the lock holds forks off.
            pool.broadcast(|_| {});
            *helpers = Some(Arc::new(Helpers { pool, idle: count.into(), process: Process::current() }));
        }
        helpers.clone()
    }
}
