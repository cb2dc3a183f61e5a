//! The limits of one search.

use std::{
    sync::{
        LazyLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use bytesize::ByteSize;
use web_time::Instant;

use super::{
    memory::{DEFAULT_MAX_MEMORY, MAX_THREAD_COUNT},
    monitor::{Monitor, Progress, run_callback},
};

/// Why a search ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StopReason {
    /// This time limit passed, or is too short for a table that the search needs.
    #[error("time_limit of {} s exceeded", .0.as_secs_f64())]
    TimeLimit(Duration),
    /// The search and its tables would exceed the memory limit.
    #[error("needs at least {}; max_memory is {}", ByteSize(*required_bytes).display().si(), ByteSize(*max_memory).display().si())]
    MemoryLimit {
        /// The bytes that the next step would have in use.
        required_bytes: u64,
        /// The limit, in bytes.
        max_memory: u64,
    },
    /// The system refused an allocation of this many bytes, although it is within the memory limit.
    #[error("cannot allocate {}", ByteSize(*.0).display().si())]
    AllocationFailed(u64),
    /// The [`Monitor`] cancelled the search.
    #[error("cancelled")]
    Cancelled,
}

impl StopReason {
    pub(crate) fn is_out_of_memory(self) -> bool {
        matches!(self, Self::MemoryLimit { .. } | Self::AllocationFailed(_))
    }
}

/// A time limit and the instant at which it began.
#[derive(Clone, Copy)]
pub(crate) struct Deadline {
    start_time: Instant,
    time_limit: Duration,
}

impl Deadline {
    pub fn after(time_limit: Duration) -> Self {
        Self { start_time: Instant::now(), time_limit }
    }
}

/// The default has no deadline, all cores and the default memory limit.
#[derive(Clone, Copy, Default)]
pub(crate) struct SearchLimits<'a> {
    pub deadline: Option<Deadline>,
    pub max_memory: Option<u64>,
    pub max_threads: Option<usize>,
    /// The number of searches that share `max_threads`, this one included.
    pub search_count: Option<&'a AtomicUsize>,
    pub monitor: Option<&'a dyn Monitor>,
}

impl SearchLimits<'_> {
    /// Fails if the search must stop. It reads the clock, so call it about once a millisecond, not once a node.
    pub fn check(&self) -> Result<(), StopReason> {
        if self.is_cancelled() { Err(StopReason::Cancelled) } else { self.check_time_left(Duration::ZERO) }
    }

    /// Fails unless the deadline is more than `duration` away.
    pub fn check_time_left(&self, duration: Duration) -> Result<(), StopReason> {
        match self.deadline {
            Some(deadline) if self.time_left() <= Some(duration) => Err(StopReason::TimeLimit(deadline.time_limit)),
            _ => Ok(()),
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.monitor.is_some_and(|monitor| run_callback(|| monitor.cancelled()))
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.time_limit.saturating_sub(deadline.start_time.elapsed()))
    }

    pub fn report_progress(&self, progress: Progress) {
        if let Some(monitor) = self.monitor {
            run_callback(|| monitor.progress(progress));
        }
    }

    /// The bytes that all tables and searches may hold together.
    pub fn memory_limit(&self) -> u64 {
        self.max_memory.unwrap_or_else(|| *DEFAULT_MAX_MEMORY)
    }

    /// Fails if `required_bytes` exceeds the memory limit.
    pub fn check_memory(&self, required_bytes: u64) -> Result<(), StopReason> {
        /// Computing the default limit takes longer than a search of this size.
        const MIN_DEFAULT_MEMORY: u64 = 16 << 20;
        if required_bytes <= self.max_memory.unwrap_or(MIN_DEFAULT_MEMORY) || required_bytes <= self.memory_limit() {
            Ok(())
        } else {
            Err(StopReason::MemoryLimit { required_bytes, max_memory: self.memory_limit() })
        }
    }

    /// This search's share of the threads.
    pub fn thread_count(&self) -> usize {
        static CORE_COUNT: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        let search_count = self.search_count.map_or(1, |count| count.load(Relaxed).max(1));
        self.max_threads.unwrap_or_else(|| *CORE_COUNT).min(*MAX_THREAD_COUNT).div_ceil(search_count)
    }
}
