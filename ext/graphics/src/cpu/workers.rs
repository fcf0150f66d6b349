use std::num::NonZero;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Memory bandwidth runs out before more threads than this would help.
const MAX_THREADS: usize = 16;

/// The calling thread and its helpers, which start when they are first needed.
pub struct Workers {
    count: usize,
    /// With the process that started them: threads do not survive `fork`.
    helpers: Option<(u32, ThreadPool)>,
}

impl Workers {
    pub fn new() -> Self {
        Self { count: std::thread::available_parallelism().map_or(1, NonZero::get).min(MAX_THREADS), helpers: None }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Runs `job` here and on up to `helpers` more threads at once, and waits for them all.
    pub fn run(&mut self, helpers: usize, job: &(impl Fn() + Sync)) {
        let helpers = helpers.min(self.count - 1);
        match (helpers > 0).then(|| self.pool()).flatten() {
            Some(pool) => pool.in_place_scope(|scope| {
                (0..helpers).for_each(|_| scope.spawn(|_| job()));
                job();
            }),
            None => job(),
        }
    }

    fn pool(&mut self) -> Option<&ThreadPool> {
        let process = std::process::id();
        std::mem::forget(self.helpers.take_if(|(owner, _)| *owner != process));
        if self.helpers.is_none() {
            let builder =
                ThreadPoolBuilder::new().num_threads(self.count - 1).thread_name(|index| format!("dxruby-{index}"));
            self.helpers = builder.build().ok().map(|pool| (process, pool));
        }
        self.helpers.as_ref().map(|(_, pool)| pool)
    }
}
