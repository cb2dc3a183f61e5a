//! Scoped thread pools. No thread outlives the call that started it, so a process may `fork` between calls.

use std::{
    sync::{Condvar, Mutex, MutexGuard, PoisonError, mpsc},
    time::Duration,
};

use super::{SearchLimits, StopReason, is_in_callback, monitor::run_callback};

/// How often a waiting thread checks its limits.
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// The calling thread and any number of rayon workers.
#[derive(Clone, Copy)]
pub(crate) struct ThreadPool<'a> {
    workers: Option<&'a rayon::ThreadPool>,
    limits: &'a SearchLimits<'a>,
}

impl ThreadPool<'_> {
    /// Runs `body` with a pool of `thread_count` threads, or of this one alone if the system refuses more.
    pub fn scope<T>(thread_count: usize, limits: &SearchLimits, mut body: impl FnMut(ThreadPool) -> T) -> T {
        let is_nested = is_in_callback();
        let run_worker =
            |worker: rayon::ThreadBuilder| if is_nested { run_callback(|| worker.run()) } else { worker.run() };
        if thread_count > 1
            && !cfg!(target_family = "wasm")
            && let Ok(result) = rayon::ThreadPoolBuilder::new()
                .num_threads(thread_count - 1)
                .build_scoped(run_worker, |workers| body(ThreadPool { workers: Some(workers), limits }))
        {
            return result;
        }
        body(ThreadPool { workers: None, limits })
    }

    /// Runs `work` once on each thread, and returns the results.
    pub fn broadcast<T: Send>(self, work: impl Fn() -> T + Sync) -> Vec<T> {
        let Some(workers) = self.workers else { return vec![work()] };
        let ((sender, receiver), work) = (mpsc::channel(), &work);
        workers.in_place_scope(|scope| {
            scope.spawn_broadcast(move |_, _| drop(sender.send(work())));
            let mut results = vec![work()];
            loop {
                match receiver.recv_timeout(POLL_INTERVAL) {
                    Ok(result) => results.push(result),
                    // Some monitors detect cancellation only on the calling thread, as Python's does.
                    Err(mpsc::RecvTimeoutError::Timeout) => _ = self.limits.is_cancelled(),
                    Err(mpsc::RecvTimeoutError::Disconnected) => return results,
                }
            }
        })
    }

    /// Calls `work` on every job. A thread takes no further job once its own has failed.
    pub fn try_for_each<J, E: Send>(
        self,
        jobs: impl Iterator<Item = J> + Send,
        work: impl Fn(J) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let jobs = Mutex::new(jobs);
        let take_job = || lock(&jobs).next();
        self.broadcast(|| std::iter::from_fn(take_job).try_for_each(&work)).into_iter().collect()
    }

    pub fn for_each<J>(self, jobs: impl Iterator<Item = J> + Send, work: impl Fn(J) + Sync) {
        let Ok(()) = self.try_for_each(jobs, |job| {
            work(job);
            Ok::<(), !>(())
        });
    }
}

/// Ignores poisoning: a panic on another thread reaches the caller when its scope ends.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Locks `mutex` once `condition` is false, unless a limit ends the wait. It calls the monitor without the lock.
pub(crate) fn wait_while<'a, T>(
    mutex: &'a Mutex<T>,
    condvar: &Condvar,
    limits: &SearchLimits,
    mut condition: impl FnMut(&mut T) -> bool,
) -> Result<MutexGuard<'a, T>, StopReason> {
    loop {
        let mut guard = lock(mutex);
        if !condition(&mut guard) {
            return Ok(guard);
        }
        drop(condvar.wait_timeout(guard, POLL_INTERVAL));
        limits.check()?;
    }
}
