//! The state that all engines share while they work on one puzzle.

use super::{MemoryUsage, memory_usage::MAX_POLL_INTERVAL};
use crate::{
    answer::PeakMemory,
    puzzle::{Instance, Metric, Moves},
    runtime::{Progress, Reservation, SearchLimits, StopReason},
    tables::TableRegistry,
};

/// The bounds, best solution, counters and limits of one puzzle. The bounds stay valid however a search ends.
pub(crate) struct SearchContext<'a> {
    pub limits: SearchLimits<'a>,
    pub registry: &'a TableRegistry,
    /// No solution is shorter.
    pub lower_bound: usize,
    metric: Metric,
    /// The best solution and its length.
    best: Option<(Moves, usize)>,
    /// If set, the only question is whether a solution shorter than this exists.
    pub target_length: Option<usize>,
    pub expanded_count: u64,
    pub generated_count: u64,
    pub peak_memory: PeakMemory,
    /// The work done in the current phase, which is an iteration or a pass, and its expected total. The unit is the
    /// engine's own.
    phase_work: u64,
    expected_phase_work: u64,
    /// The number of expansions between two checks of the limits, which is a power of two, minus one.
    poll_mask: u64,
    best_reservation: Reservation,
    /// The memory of the running search's collections.
    search_reservation: Reservation,
}

impl<'a> SearchContext<'a> {
    pub fn new(instance: &Instance, registry: &'a TableRegistry, limits: SearchLimits<'a>) -> Self {
        // A node of a large board takes more time and memory.
        let poll_interval = ((1 << 18) / instance.size.cells()).next_power_of_two().min(MAX_POLL_INTERVAL);
        Self {
            limits,
            registry,
            lower_bound: 0,
            metric: instance.metric,
            best: None,
            target_length: None,
            expanded_count: 0,
            generated_count: 0,
            peak_memory: PeakMemory::default(),
            phase_work: 0,
            expected_phase_work: u64::MAX,
            poll_mask: poll_interval as u64 - 1,
            best_reservation: registry.create_reservation(),
            search_reservation: registry.create_reservation(),
        }
    }

    pub fn best_length(&self) -> Option<usize> {
        self.best.as_ref().map(|&(_, length)| length)
    }

    pub fn best_moves(&self) -> Option<&Moves> {
        self.best.as_ref().map(|(moves, _)| moves)
    }

    /// The single-tile moves of the best solution, or 0 without one.
    pub fn count_best_steps(&self) -> usize {
        self.best.as_ref().map_or(0, |(moves, _)| moves.len())
    }

    /// Keeps `moves` if they are the shortest solution so far.
    pub fn update_best(&mut self, moves: Moves) {
        let length = moves.count(self.metric);
        if self.best_length().is_none_or(|best_length| length < best_length) {
            self.best_reservation.force_resize(size_of_val(moves.words()) as u64);
            self.best = Some((moves, length));
        }
    }

    pub fn take_best(&mut self) -> Option<Moves> {
        self.best.take().map(|(moves, _)| moves)
    }

    pub fn raise_lower_bound(&mut self, lower_bound: usize) {
        self.lower_bound = self.lower_bound.max(lower_bound);
    }

    /// Whether the best solution is proven shortest, or the bounds lie on one side of `target_length`.
    pub fn is_finished(&self) -> bool {
        let upper_bound = self.best_length().unwrap_or(usize::MAX);
        upper_bound <= self.lower_bound
            || self.target_length.is_some_and(|length| upper_bound < length || length <= self.lower_bound)
    }

    /// Whether more work is both needed and allowed.
    pub fn should_continue(&self) -> bool {
        !self.is_finished() && self.limits.check().is_ok()
    }

    /// Reports progress and checks the limits. `pending_node_count` is not yet in `generated_count`.
    pub(super) fn poll(&self, pending_node_count: u64, done: f64) -> Result<(), StopReason> {
        let (lower_bound, nodes) = (self.lower_bound, self.generated_count + pending_node_count);
        self.limits.report_progress(Progress::Searching { lower_bound, best: self.best_length(), nodes, done });
        self.limits.check()
    }

    pub(super) fn begin_phase(&mut self, expected_work: u64) {
        (self.phase_work, self.expected_phase_work) = (0, expected_work.max(1));
    }

    pub fn phase_work(&self) -> u64 {
        self.phase_work
    }

    pub(super) fn expected_phase_work(&self) -> u64 {
        self.expected_phase_work
    }

    /// Adds `work` to the phase, and polls each time the total passes a multiple of `poll_interval`.
    pub(super) fn record_work(&mut self, work: u64, poll_interval: u64) -> Result<(), StopReason> {
        let poll_count = self.phase_work / poll_interval;
        self.phase_work += work;
        if self.phase_work / poll_interval == poll_count {
            return Ok(());
        }
        self.poll(0, (self.phase_work as f64 / self.expected_phase_work as f64).min(1.0))
    }

    /// Counts one expansion as a unit of work. Periodically it reserves the search's memory, polls, and returns `true`.
    #[inline(always)]
    pub(super) fn record_expansion(&mut self, measure_usage: impl FnOnce() -> MemoryUsage) -> Result<bool, StopReason> {
        self.expanded_count += 1;
        self.check_periodically(self.expanded_count, measure_usage)
    }

    /// Like [`SearchContext::record_expansion`], for other work that has reached `count`.
    #[inline(always)]
    pub(super) fn check_periodically(
        &mut self,
        count: u64,
        measure_usage: impl FnOnce() -> MemoryUsage,
    ) -> Result<bool, StopReason> {
        if count & self.poll_mask == 0 { self.check_limits(measure_usage()).map(|()| true) } else { Ok(false) }
    }

    #[cold]
    fn check_limits(&mut self, usage: MemoryUsage) -> Result<(), StopReason> {
        self.update_peak_memory(usage);
        self.reserve_memory(usage.bytes + usage.growth_bytes)?;
        self.record_work(self.poll_mask + 1, 1)
    }

    pub(super) fn update_peak_memory(&mut self, usage: MemoryUsage) {
        self.peak_memory = self.peak_memory.max(PeakMemory { state_count: usage.state_count, bytes: usage.bytes });
    }

    /// Sets the memory of the running search to `bytes`.
    pub(super) fn reserve_memory(&mut self, bytes: u64) -> Result<(), StopReason> {
        self.registry.resize_reservation(&mut self.search_reservation, bytes, &self.limits)
    }

    pub(super) fn reserved_bytes(&self) -> u64 {
        self.search_reservation.bytes()
    }

    /// Passes the running search's memory to a table that outlives it.
    pub(super) fn take_reservation(&mut self) -> Reservation {
        std::mem::replace(&mut self.search_reservation, self.registry.create_reservation())
    }
}
