//! A parallel map whose results are emitted in input order.

use std::{
    collections::BTreeMap,
    mem::DropGuard,
    sync::{Condvar, Mutex},
    thread,
};

use super::{SearchLimits, ThreadPool, lock, wait_while};

/// Threads take no new job while more than this many bytes of results wait for an earlier job.
const MAX_PENDING_BYTES: usize = 1 << 20;

struct ReorderBuffer<R, F, E> {
    next_index: usize,
    /// Each result with its size in bytes, by the index of its job.
    pending: BTreeMap<usize, (R, usize)>,
    pending_bytes: usize,
    /// `None` while a thread is emitting, which it does without the lock.
    emit: Option<F>,
    outcome: Result<(), E>,
    is_stopped: bool,
}

/// Calls `work` on the jobs in parallel and `emit` on the results in the jobs' order, until `emit` fails or the monitor
/// cancels. `work` also returns the size of its result in bytes.
pub(crate) fn map_ordered<J: Send, R: Send, E: Send>(
    limits: &SearchLimits,
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(J) -> (R, usize) + Sync,
    mut emit: impl FnMut(R) -> Result<(), E> + Send,
) -> Result<(), E> {
    let mut jobs = jobs.fuse().peekable();
    let Some(first_job) = jobs.next() else { return Ok(()) };
    let thread_count = if jobs.peek().is_some() { limits.thread_count() } else { 1 };
    let mut jobs = std::iter::once(first_job).chain(jobs);
    if thread_count == 1 {
        return jobs.take_while(|_| !limits.is_cancelled()).try_for_each(|job| emit(work(job).0));
    }
    let jobs = Mutex::new(jobs.by_ref().enumerate());
    let buffer = Mutex::new(ReorderBuffer {
        next_index: 0,
        pending: BTreeMap::new(),
        pending_bytes: 0,
        emit: Some(emit),
        outcome: Ok(()),
        is_stopped: false,
    });
    let has_capacity = Condvar::new();
    let is_full = |buffer: &mut ReorderBuffer<_, _, _>| buffer.pending_bytes > MAX_PENDING_BYTES && !buffer.is_stopped;
    let run_jobs = || {
        // The other threads would wait forever for the result of one that panics.
        let _guard = DropGuard::new((), |()| lock(&buffer).is_stopped |= thread::panicking());
        while !limits.is_cancelled()
            && wait_while(&buffer, &has_capacity, limits, is_full).is_ok_and(|buffer| !buffer.is_stopped)
        {
            let Some((index, job)) = lock(&jobs).next() else { return };
            let (result, byte_count) = work(job);
            if insert_and_emit(&buffer, index, result, byte_count) {
                has_capacity.notify_all();
            }
        }
    };
    ThreadPool::scope(thread_count, limits, |pool| drop(pool.broadcast(run_jobs)));
    std::mem::replace(&mut lock(&buffer).outcome, Ok(()))
}

/// Adds a result and, unless another thread is emitting, emits all that are due. Returns whether the buffer was full.
fn insert_and_emit<R, F: FnMut(R) -> Result<(), E>, E>(
    mutex: &Mutex<ReorderBuffer<R, F, E>>,
    index: usize,
    result: R,
    byte_count: usize,
) -> bool {
    let mut buffer = lock(mutex);
    buffer.pending_bytes += byte_count;
    buffer.pending.insert(index, (result, byte_count));
    let Some(mut emit) = buffer.emit.take() else { return false };
    let mut was_full = false;
    while let index = buffer.next_index
        && !buffer.is_stopped
        && let Some((result, byte_count)) = buffer.pending.remove(&index)
    {
        drop(buffer);
        let outcome = emit(result);
        buffer = lock(mutex);
        was_full |= buffer.pending_bytes > MAX_PENDING_BYTES;
        buffer.next_index += 1;
        buffer.pending_bytes -= byte_count;
        buffer.is_stopped |= outcome.is_err();
        buffer.outcome = outcome;
    }
    buffer.emit = Some(emit);
    was_full
}
