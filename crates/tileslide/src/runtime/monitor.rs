//! Progress reports and cancellation.

use std::{cell::Cell, mem::DropGuard, time::Duration};

/// Receives progress reports and can cancel the work. Any of the solver's threads may call it, every few
/// milliseconds. The solver holds no lock during a call, so the monitor may use the same solver.
pub trait Monitor: Send + Sync {
    /// Receives a progress report.
    fn progress(&self, _progress: Progress) {}

    /// Whether to stop. Once it returns `true`, it must keep doing so until the solver returns. The thread that
    /// called the solver polls it even while it only waits for other threads.
    fn cancelled(&self) -> bool {
        false
    }
}

/// A progress report.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Progress {
    /// A pattern database is being built.
    Building {
        /// The completed fraction of the table, from 0 to 1.
        done: f64,
    },
    /// A search is running.
    Searching {
        /// No solution is shorter than this.
        lower_bound: usize,
        /// The length of the best solution so far. It never rises within one puzzle.
        best: Option<usize>,
        /// The nodes generated for this puzzle so far.
        nodes: u64,
        /// An estimate of the completed fraction of the current iteration or beam pass, from 0 to 1.
        done: f64,
    },
    /// A long proof is running, whose whole work has been estimated.
    Proving {
        /// No solution is shorter than this.
        lower_bound: usize,
        /// The length of the best solution so far.
        best: usize,
        /// The nodes generated for this puzzle so far.
        nodes: u64,
        /// The finished fraction of its last iteration, from 0 to 1.
        done: f64,
        /// An estimate of the time until the proof ends.
        remaining_time: Duration,
    },
    /// Above 16 cells, an iteration on pattern databases has ended.
    Iteration {
        /// It searched for solutions of up to this length.
        f_bound: usize,
        /// No solution is shorter than this.
        lower_bound: usize,
        /// The length of the best solution so far.
        best: Option<usize>,
        /// The nodes generated for this puzzle so far.
        nodes: u64,
    },
    /// A batch has emitted more results.
    Batch {
        /// The number of puzzles completed since the batch began.
        puzzle_count: u64,
        /// An estimate of the completed fraction, from 0 to 1, if the length of the input is known.
        done: Option<f64>,
    },
}

thread_local! {
    static IS_IN_CALLBACK: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread runs a [`Monitor`] method, or works for one that does. Such a thread must not wait for a table, because the
/// build of that table may be what called the monitor.
pub(crate) fn is_in_callback() -> bool {
    IS_IN_CALLBACK.get()
}

pub(super) fn run_callback<T>(callback: impl FnOnce() -> T) -> T {
    let _guard = DropGuard::new(IS_IN_CALLBACK.replace(true), |previous| IS_IN_CALLBACK.set(previous));
    callback()
}
