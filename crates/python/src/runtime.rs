//! Runs the solver without the GIL, and lets Ctrl-C stop it.

use std::{
    sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError},
    thread::{self, ThreadId},
    time::{Duration, Instant},
};

use pyo3::prelude::*;
use tileslide::{Cache, Monitor, Solver, SolverOptions};

use crate::convert::{parse_enum, to_value_error};

/// One solver for the process, so that every call shares its tables.
static SOLVER: LazyLock<Solver> = LazyLock::new(|| Cache::for_user().into_iter().fold(Solver::new(), Solver::cache));

pub fn create_default_solver(metric: &str) -> PyResult<Solver> {
    Ok(SOLVER.clone().metric(parse_enum("metric", metric)?))
}

pub fn create_solver(options: SolverOptions) -> PyResult<Solver> {
    SOLVER.with_options(SolverOptions { cache: SOLVER.options().cache.clone(), ..options }).map_err(to_value_error)
}

/// Python runs signal handlers only on request, and only on the main thread.
struct SignalMonitor {
    calling_thread: ThreadId,
    last_poll_time: Mutex<Instant>,
    exception: OnceLock<PyErr>,
}

impl Monitor for SignalMonitor {
    fn cancelled(&self) -> bool {
        /// Acquiring the GIL can take another thread's whole time slice.
        const POLL_INTERVAL: Duration = Duration::from_millis(50);
        if thread::current().id() == self.calling_thread {
            let mut last_poll_time = self.last_poll_time.lock().unwrap_or_else(PoisonError::into_inner);
            if last_poll_time.elapsed() > POLL_INTERVAL && self.exception.get().is_none() {
                // A daemon thread may still be searching when the interpreter shuts down.
                if let Some(Err(error)) = Python::try_attach(|py| py.check_signals()) {
                    self.exception.get_or_init(|| error);
                }
                *last_poll_time = Instant::now();
            }
        }
        self.exception.get().is_some()
    }
}

/// Runs `work` while other Python threads run. If a signal handler raises, it cancels `work` and returns the exception.
pub fn run_without_gil<T: Send>(py: Python, solver: Solver, work: impl FnOnce(Solver) -> T + Send) -> PyResult<T> {
    let monitor = Arc::new(SignalMonitor {
        calling_thread: thread::current().id(),
        last_poll_time: Instant::now().into(),
        exception: OnceLock::new(),
    });
    let solver = solver.monitor(monitor.clone());
    let result = py.detach(|| work(solver));
    monitor.exception.get().map_or(Ok(result), |error| Err(error.clone_ref(py)))
}
