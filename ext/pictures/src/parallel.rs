//! A few long pieces of work on the processor's cores. The threads last only for the call, so `fork` finds none stale.

use std::num::NonZero;
use std::sync::Mutex;
use std::thread;

use graphics::Result;

pub fn in_parallel<T>(
    pieces: impl ExactSizeIterator<Item = T> + Send,
    work: impl Fn(T) -> Result<()> + Sync,
) -> Result<()> {
    let threads = thread::available_parallelism().map_or(1, NonZero::get).min(pieces.len());
    let pieces = Mutex::new(pieces);
    let next = || pieces.lock().expect("taking a piece does not panic").next();
    let work_through = || std::iter::from_fn(next).try_for_each(&work);
    thread::scope(|scope| {
        // If the system gives no thread, the others do its share.
        let helpers: Vec<_> =
            (1..threads).flat_map(|_| thread::Builder::new().spawn_scoped(scope, work_through)).collect();
        work_through()?;
        helpers
            .into_iter()
            .try_for_each(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
