//! How much work each pass of the suboptimal search gets, in its units of about a nanosecond.

use super::Strategy;
use crate::{
    puzzle::{Instance, Metric, Moves},
    runtime::{Deadline, SearchLimits, StopReason},
    search::suboptimal,
};

/// The work of the main pass when there is no deadline.
pub(super) const DEFAULT_WORK: u64 = 2_400_000_000;
/// The work of the first pass, which solves easy boards and measures the machine's speed.
const INITIAL_WORK: u64 = 40_000_000;
pub(super) const SMALL_BEAM_WORK: u64 = 1_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    /// From the start to the goal.
    Forward,
    /// From the goal to the start. The solutions are the same, inverted, but the heuristics differ.
    Backward,
}

impl Direction {
    pub fn opposite(self) -> Self {
        if self == Self::Forward { Self::Backward } else { Self::Forward }
    }

    pub fn orient_instance(self, instance: &Instance) -> Instance {
        if self == Self::Forward { instance.clone() } else { instance.to_reversed() }
    }

    /// Converts a solution in this direction to a forward one.
    pub fn orient_solution(self, moves: Moves) -> Moves {
        if self == Self::Forward { moves } else { moves.to_inverse() }
    }
}

impl Strategy<'_> {
    /// A fixed amount of work, so that the result is the same on every run. A deadline can only stop it early.
    pub(super) fn run_default_passes(&mut self) {
        self.context.update_best(suboptimal::construct_solution(self.instance));
        let mut work = DEFAULT_WORK;
        if self.cell_count() <= suboptimal::MAX_BEAM_CELLS {
            // Extra work gains the most where it lets one beam cover a board of several hundred cells.
            work = work / 100 * self.cell_count().clamp(100, 250) as u64;
            self.run_pass(INITIAL_WORK);
        }
        // A short solution needs only a narrow beam.
        let sufficient_work = (self.context.count_best_steps() as u64).saturating_pow(4).saturating_mul(32);
        self.run_pass(work.min(sufficient_work));
    }

    /// An interrupted pass is mostly wasted, so each one's work follows from the speed of the previous one.
    pub(super) fn run_passes_until_deadline(&mut self) {
        if self.context.best_length().is_none() {
            self.context.update_best(suboptimal::construct_solution(self.instance));
        }
        let (limits, mut work) = (self.context.limits, INITIAL_WORK);
        let get_time_left_ns = || limits.time_left().unwrap_or_default().as_nanos();
        while self.context.should_continue() {
            let before_ns = get_time_left_ns();
            if !self.run_pass(work) {
                return;
            }
            let after_ns = get_time_left_ns();
            // The narrowest pass on a huge board may take many times the work that it was given.
            let done_work = work.max(self.context.phase_work() / 2);
            let max_work = (u128::from(done_work) * after_ns * 4 / 5 / (before_ns - after_ns).max(1)) as u64;
            work = if max_work / 24 > done_work { done_work * 5 } else { max_work }.clamp(INITIAL_WORK / 16, 1 << 48);
        }
    }

    /// Tries to shorten the best solution, and returns whether a pass ran.
    fn run_pass(&mut self, work: u64) -> bool {
        // A solution with fewer pushes may have more steps.
        let max_depth =
            self.context.best_length().filter(|_| self.instance.metric == Metric::Stm).unwrap_or(usize::MAX);
        let moves = self
            .context
            .should_continue()
            .then(|| suboptimal::run_pass(self.instance, work, max_depth, &mut self.context));
        moves.flatten().map(|moves| self.context.update_best(moves)).is_some()
    }

    /// One pass that is independent of earlier ones: a beam whose depth is limited to the best length would start its stages.
    pub(super) fn run_directed_pass(&mut self, direction: Direction, work: u64) {
        if self.context.is_finished() {
            return;
        }
        let instance = direction.orient_instance(self.instance);
        let moves = suboptimal::construct_solution(&instance);
        let max_depth = moves.len();
        self.context.update_best(direction.orient_solution(moves));
        if self.context.should_continue()
            && let Some(moves) = suboptimal::run_pass(&instance, work, max_depth, &mut self.context)
        {
            self.context.update_best(direction.orient_solution(moves));
        }
    }

    /// After a limit has stopped a proof: a millisecond of beam search, which is far shorter than the construction. At a
    /// deadline, a wider beam then uses the tenth of the time limit by which a search may exceed it.
    pub(super) fn run_fallback_beams(&mut self) {
        let limits = self.context.limits;
        self.context.limits = SearchLimits { deadline: None, monitor: None, ..limits };
        self.run_directed_pass(Direction::Forward, SMALL_BEAM_WORK);
        if let Err(StopReason::TimeLimit(time_limit)) = limits.check() {
            self.context.limits = SearchLimits { deadline: Some(Deadline::after(time_limit / 12)), ..limits };
            let work = (time_limit / 25).as_nanos().min(DEFAULT_WORK.into()) as u64;
            if work > SMALL_BEAM_WORK {
                self.run_directed_pass(Direction::Forward, work);
            }
        }
    }
}
