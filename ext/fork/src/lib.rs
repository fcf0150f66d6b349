//! The one place where a `fork` is noticed, and a lock that survives one.
//!
//! A forked child has only the thread that forked. A device, a thread pool or a display that it
//! inherits is dead, and a mutex that another thread held stays locked for ever.
//!
//! - The owner of such a resource keeps the [`Process`] that made it, and asks if that is current.
//! - Data that the child still needs sits behind a [`Lock`]. A fork waits until no thread holds one.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// How many forks lie between the first process and this one.
static GENERATION: AtomicU32 = AtomicU32::new(0);
/// How many `Lock`s are held or awaited, or `FORKING`.
static HOLDERS: AtomicUsize = AtomicUsize::new(0);
const FORKING: usize = 1 << (usize::BITS - 1);

/// Installs the hook. Call it once, before anything else here is used.
pub fn watch() {
    #[cfg(unix)]
    {
        extern "C" fn before() {
            while HOLDERS.compare_exchange(0, FORKING, Ordering::Acquire, Ordering::Relaxed).is_err() {
                std::thread::yield_now();
            }
        }
        extern "C" fn in_parent() {
            HOLDERS.fetch_sub(FORKING, Ordering::Release);
        }
        extern "C" fn in_child() {
            HOLDERS.store(0, Ordering::Relaxed);
            GENERATION.fetch_add(1, Ordering::Relaxed);
        }
        // SAFETY: the handlers touch only atomics, and this library is never unloaded.
        unsafe { libc::pthread_atfork(Some(before), Some(in_parent), Some(in_child)) };
    }
}

/// Tells a process from its ancestors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Process(u32);

impl Process {
    /// The process that is running.
    #[inline]
    pub fn current() -> Self {
        Self(GENERATION.load(Ordering::Relaxed))
    }

    /// False in a child that inherited this value.
    #[inline]
    pub fn is_current(self) -> bool {
        self == Self::current()
    }
}

/// A mutex that no forked child finds locked. Hold it briefly, since a fork waits for it.
#[derive(Default)]
pub struct Lock<T>(Mutex<T>);

impl<T> Lock<T> {
    /// An unlocked lock.
    pub const fn new(value: T) -> Self {
        Self(Mutex::new(value))
    }

    /// Ignores poisoning: the users of this lock leave nothing half changed by a panic.
    #[inline]
    pub fn lock(&self) -> Guard<'_, T> {
        let holder = Holder::enter();
        Guard { value: self.0.lock().unwrap_or_else(PoisonError::into_inner), _holder: holder }
    }

    /// The value, which needs no locking while it has one owner.
    pub fn get_mut(&mut self) -> &mut T {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The value of a held [`Lock`].
pub struct Guard<'a, T> {
    // Fields are dropped in order, so the mutex is free before a fork may go on.
    value: MutexGuard<'a, T>,
    _holder: Holder,
}

impl<T> Deref for Guard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Guard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

/// Holds forks off. A waiting fork keeps nobody out, so holders may nest.
struct Holder;

impl Holder {
    #[inline]
    fn enter() -> Self {
        while HOLDERS.fetch_add(1, Ordering::Acquire) >= FORKING {
            HOLDERS.fetch_sub(1, Ordering::Relaxed);
            std::thread::yield_now();
        }
        Self
    }
}

impl Drop for Holder {
    #[inline]
    fn drop(&mut self) {
        HOLDERS.fetch_sub(1, Ordering::Release);
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::sync::atomic::AtomicBool;
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_child_knows_itself_and_finds_a_busy_lock_free() {
        watch();
        let parent = Process::current();
        let lock = Lock::new(());
        let done = AtomicBool::new(false);
        let statuses = std::thread::scope(|scope| {
            scope.spawn(|| {
                while !done.load(Ordering::Relaxed) {
                    let held = lock.lock();
                    std::thread::sleep(Duration::from_micros(900));
                    drop(held);
                    std::thread::sleep(Duration::from_micros(100));
                }
            });
            let statuses = [(); 20].map(|()| status_of_child(|| lock.0.try_lock().is_ok() && !parent.is_current()));
            done.store(true, Ordering::Relaxed);
            statuses
        });
        assert_eq!(statuses, [0; 20]);
        assert!(parent.is_current());
    }

    fn status_of_child(succeeds: impl Fn() -> bool) -> i32 {
        let mut status = -1;
        // SAFETY: the child only reads atomics, and exits.
        unsafe {
            match libc::fork() {
                0 => libc::_exit(i32::from(!succeeds())),
                child => libc::waitpid(child, &mut status, 0),
            };
        }
        status
    }
}
