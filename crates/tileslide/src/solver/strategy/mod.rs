//! All policy: which engines run on a puzzle, in what order, with how much work and on which tables.
//!
//! | Cells | Default | With a time limit | With `optimal` |
//! |---|---|---|---|
//! | Up to 10 | The lookup table, or batched IDA* until that is amortized | The same | The same |
//! | 11 to 16 | Batched IDA* | The same; at the limit, a small beam | The same |
//! | 17 to 25 | A probe; batched IDA* and a beam, of fixed work | A probe; both alternately, mostly beams | A probe; both alternately; a long proof in work units |
//! | Larger | A probe; a beam; IDA* of fixed work if the bounds are close | The same; then IDA* if they are close, else wider beams | A probe; a beam; IDA* |
//!
//! A *probe* is a short IDA* on linear conflict, for boards near their goal. If the pattern databases do not fit the
//! limits, or do not exist, as above 16 cells in the multi-tile metric, a board continues as in the last row. A goal of
//! [classes] is treated as in the second row if it can be proven, and otherwise as in the last.

mod beam;
mod classes;
mod classic;
mod engine;
mod partitions;
mod pdb_search;
mod planning;
#[cfg(test)]
mod tests;
mod units;

use std::{io, time::Duration};

use beam::{Direction, SMALL_BEAM_WORK};
use engine::{Engine, with_engine};

use super::{SolverOptions, checkpoint::CheckpointEntry, proof::Plan};
use crate::{
    answer::{Solution, Stats},
    heuristic::{Heuristic, count_crossing_pushes, with_heuristic},
    lookup_table,
    pdb::{self, additive},
    puzzle::{Geometry, Instance, Metric, Moves, Order, Size},
    runtime::{HAS_LONG_PROOFS, Progress, SearchLimits, StopReason},
    search::{SearchContext, classic::idastar, suboptimal},
    tables::{Cache, TableRegistry},
};

pub(super) const MAX_ALWAYS_OPTIMAL_CELLS: usize = 16;
/// A few tens of milliseconds, in nodes times the cells that each may read.
const PROBE_WORK_LIMIT: u64 = 12_000_000;
/// The work for closing a gap of up to `MAX_SMALL_GAP` moves between the bounds.
const GAP_WORK_LIMIT: u64 = 25 * PROBE_WORK_LIMIT;
/// Each two moves of gap take another iteration, with about ten times the nodes.
const MAX_SMALL_GAP: usize = 6;
/// The ratio of the work on beams to the work on IDA*, when the aim is a proof and when it is a short solution.
const OPTIMAL_BEAM_SHARE: f64 = 0.1;
const TIMED_BEAM_SHARE: f64 = 4.0;

/// The automatic method needs this much for its smallest tables, and any process uses as much.
pub(super) fn get_max_memory(options: &SolverOptions) -> Option<u64> {
    const MIN_AUTOMATIC_MEMORY: u64 = 4_000_000;
    options.max_memory.map(|bytes| if options.method.is_named() { bytes } else { bytes.max(MIN_AUTOMATIC_MEMORY) })
}

pub(super) fn get_max_pdb_cells(metric: Metric) -> usize {
    if metric == Metric::Stm { additive::MAX_CELLS } else { pdb::classes::MAX_CELLS }
}

pub(super) fn uses_lookup_table(options: &SolverOptions, size: Size) -> bool {
    !options.method.is_named() && size.cells() <= lookup_table::MAX_CELLS
}

/// Whether a puzzle of `size` may use every thread or all the memory.
pub(super) fn needs_exclusive_run(options: &SolverOptions, size: Size) -> bool {
    /// The constructive solution of a larger board takes megabytes.
    const MAX_CONCURRENT_CELLS: usize = 128 * 128;
    match options.time_limit {
        _ if options.method.is_named() => options.method.has_visited_set(),
        Some(Duration::ZERO) => size.cells() > MAX_CONCURRENT_CELLS,
        _ => size.cells() > MAX_ALWAYS_OPTIMAL_CELLS,
    }
}

/// The solution that the lookup table would give. It takes microseconds and must not fail, so it has no deadline,
/// and exceeds the memory limit if other searches hold all of that.
pub(super) fn search_small_board(instance: &Instance, options: &SolverOptions, registry: &TableRegistry) -> Moves {
    let search = |max_memory| {
        let limits = SearchLimits { max_memory, max_threads: Some(1), ..SearchLimits::default() };
        let context = SearchContext::new(instance, registry, limits);
        let mut strategy = Strategy { cache: None, ..Strategy::new(instance, options, context) };
        with_engine!(instance, |E| strategy.find_shortest::<E>(false)).ok().and(strategy.context.take_best())
    };
    search(get_max_memory(options)).or_else(|| search(Some(u64::MAX))).expect("nothing limits the search")
}

/// The work on one solvable instance.
pub(super) struct Strategy<'a> {
    instance: &'a Instance,
    options: &'a SolverOptions,
    cache: Option<&'a Cache>,
    context: SearchContext<'a>,
    /// The units of a long proof's current iteration, and whether those of its last run here.
    plan: Option<Plan>,
    runs_last_iteration: bool,
    entry: Option<CheckpointEntry>,
}

impl<'a> Strategy<'a> {
    pub fn new(instance: &'a Instance, options: &'a SolverOptions, context: SearchContext<'a>) -> Self {
        Self {
            instance,
            options,
            cache: options.cache.as_ref(),
            context,
            plan: None,
            runs_last_iteration: true,
            entry: None,
        }
    }

    /// The automatic method. However it is stopped, it returns a solution and a valid lower bound.
    pub fn find_solution(mut self, optimal: bool, target_length: Option<usize>) -> Solution {
        self.context.target_length = target_length;
        self.run_engines(optimal);
        let SearchContext { lower_bound, expanded_count: expanded, generated_count: generated, .. } = self.context;
        let moves = self.context.take_best().unwrap_or_else(|| suboptimal::construct_solution(self.instance));
        Solution {
            moves,
            metric: self.instance.metric,
            lower_bound,
            stats: Stats { expanded, generated, peak_memory: None },
        }
    }

    /// Every shortest solution, in move order.
    pub fn find_all_shortest(mut self) -> Result<Vec<Moves>, StopReason> {
        with_engine!(self.instance, |E| self.find_shortest::<E>(true))
    }

    /// Loads every table that long work on this goal would amortize.
    pub fn prepare_tables(self, on_save_error: &mut dyn FnMut(io::Error)) -> Result<(), StopReason> {
        with_engine!(self.instance, |E| self.load_all_tables::<E>(on_save_error))
    }

    fn run_engines(&mut self, optimal: bool) {
        let (instance, geometry) = (self.instance, &Geometry::new(self.instance.size, self.instance.metric));
        let mut lower_bound = estimate_distance(instance, geometry, Heuristic::LinearConflict);
        if instance.metric == Metric::Mtm {
            lower_bound = lower_bound.max(count_crossing_pushes(instance, geometry));
        }
        self.context.raise_lower_bound(instance.round_up_length(lower_bound));
        if self.context.lower_bound == 0 || self.context.is_finished() {
            return;
        }
        if self.context.target_length.is_some_and(|length| length > 2 * self.context.lower_bound) {
            // So long a solution is likely to be beaten without a proof.
            self.run_directed_pass(Direction::Forward, SMALL_BEAM_WORK);
        }
        let is_near_goal = self.cell_count() <= MAX_ALWAYS_OPTIMAL_CELLS || is_near_goal(instance);
        if self.cell_count() > MAX_ALWAYS_OPTIMAL_CELLS && is_near_goal {
            if !self.is_single_tile_permutation() {
                self.run_assignment_probe();
            }
            self.run_bounded_ida(geometry, PROBE_WORK_LIMIT);
        }
        let has_pdb = match instance.classes {
            Some(_) => classes::can_prove(instance, optimal),
            None => self.cell_count() <= get_max_pdb_cells(instance.metric),
        };
        if has_pdb && self.context.should_continue() {
            if with_engine!(instance, |E| self.search_with_pdb::<E>(optimal)).is_ok()
                && self.context.best_length().is_some()
            {
                return;
            }
            if self.context.limits.check().is_err() && (optimal || self.requires_first_shortest()) {
                return self.run_fallback_beams();
            }
        }
        if self.context.should_continue() {
            self.search_without_pdb(geometry, optimal, is_near_goal);
        }
    }

    fn search_with_pdb<E: Engine>(&mut self, optimal: bool) -> Result<(), StopReason> {
        match (self.requires_first_shortest(), optimal, self.is_timed()) {
            (true, ..) => self.find_shortest::<E>(false).map(drop),
            (_, true, _) => self.prove_with_pdb::<E>(),
            (.., true) => self.alternate_ida_and_beams::<E>(TIMED_BEAM_SHARE, u64::MAX),
            _ => self.run_fixed_work::<E>(),
        }
    }

    /// Iterations while they are short, and then a long proof in work units.
    fn prove_with_pdb<E: Engine>(&mut self) -> Result<(), StopReason> {
        const MAX_SHORT_NODE_COUNT: u64 = 20_000_000;
        if HAS_LONG_PROOFS {
            // A resumed proof has a solution, and its next iteration may be of any size.
            if self.entry.is_none() || self.context.best_length().is_none() {
                self.alternate_ida_and_beams::<E>(OPTIMAL_BEAM_SHARE, MAX_SHORT_NODE_COUNT)?;
            }
            if self.context.is_finished() || self.run_long_proof()? {
                return Ok(());
            }
        }
        // Only whole iterations raise the lower bound within a time limit that is too short for the proof.
        self.alternate_ida_and_beams::<E>(OPTIMAL_BEAM_SHARE, u64::MAX)
    }

    fn report_iteration(&self, f_bound: usize) {
        if self.cell_count() > MAX_ALWAYS_OPTIMAL_CELLS {
            let SearchContext { lower_bound, generated_count: nodes, .. } = self.context;
            self.context.limits.report_progress(Progress::Iteration {
                f_bound,
                lower_bound,
                best: self.context.best_length(),
                nodes,
            });
        }
    }

    /// Whether a search on PDBs runs to its end, without beams.
    fn requires_first_shortest(&self) -> bool {
        self.cell_count() <= MAX_ALWAYS_OPTIMAL_CELLS || self.instance.classes.is_some()
    }

    fn search_without_pdb(&mut self, geometry: &Geometry, optimal: bool, is_near_goal: bool) {
        let needs_beam = self.context.best_length().is_none() || !self.is_single_tile_permutation();
        if needs_beam && (optimal || !self.is_timed() || is_near_goal) {
            self.run_default_passes();
        }
        let is_gap_small =
            self.context.best_length().is_some_and(|best| best <= self.context.lower_bound + MAX_SMALL_GAP);
        if optimal || (is_gap_small && self.is_timed()) {
            self.run_bounded_ida(geometry, u64::MAX);
        } else if is_gap_small {
            self.run_bounded_ida(geometry, GAP_WORK_LIMIT);
        } else if self.is_timed() {
            self.run_passes_until_deadline();
        }
    }

    /// An upper bound from one assignment in the single-tile metric, whose probe reaches much further. A few long pushes
    /// are hard to find as pushes, but easy as steps.
    fn run_assignment_probe(&mut self) {
        let instance = Instance { metric: Metric::Stm, ..self.instance.to_assigned() };
        // Its lower bounds do not apply, so it must not report progress.
        let limits = SearchLimits { monitor: None, ..self.context.limits };
        let mut probe =
            Strategy::new(&instance, self.options, SearchContext::new(&instance, self.context.registry, limits));
        probe.run_bounded_ida(&Geometry::new(instance.size, Metric::Stm), PROBE_WORK_LIMIT);
        if let Some(moves) = probe.context.take_best() {
            self.context.update_best(self.instance.trim_solution(moves));
        }
    }

    /// IDA* on linear conflict. Its work is counted on one thread, so its outcome is the same on every run.
    fn run_bounded_ida(&mut self, geometry: &Geometry, work_limit: u64) {
        /// The cost of a node besides reading a line, in cells.
        const NODE_OVERHEAD: u64 = 8;
        let (instance, size) = (self.instance, geometry.size);
        let node_work = NODE_OVERHEAD
            + if instance.classes.is_some() { 4 * size.cells() } else { size.width().max(size.height()) } as u64;
        let max_count = self.context.generated_count + work_limit / node_work;
        if !self.context.should_continue() {
            return;
        }
        let outcome = with_heuristic!(Heuristic::LinearConflict, instance, geometry, |heuristic| {
            idastar::find_path(instance, geometry, heuristic, max_count, &mut self.context)
        });
        if let Ok(Some(moves)) = outcome {
            self.context.update_best(moves.into_iter().collect());
        }
    }

    /// Whether the instance is its own assignment in the single-tile metric.
    fn is_single_tile_permutation(&self) -> bool {
        self.instance.metric == Metric::Stm && self.instance.classes.is_none()
    }

    fn order(&self) -> Order {
        // The work units of a proof are ranges in the default order.
        self.options.order.filter(|_| self.requires_first_shortest()).unwrap_or_default()
    }

    fn cell_count(&self) -> usize {
        self.instance.size.cells()
    }

    fn is_timed(&self) -> bool {
        self.context.limits.deadline.is_some()
    }
}

/// `kind` must not be [`Heuristic::Pattern`].
fn estimate_distance(instance: &Instance, geometry: &Geometry, kind: Heuristic) -> usize {
    with_heuristic!(kind, instance, geometry, |heuristic| heuristic.estimate_distance(instance))
}

/// Whether a proof may be feasible. For a long solution it is only if few tiles move more than once, as when the blank
/// has made one long path across a large board.
fn is_near_goal(instance: &Instance) -> bool {
    const MAX_NEAR_DISTANCE: usize = 60;
    let instance = &Instance { metric: Metric::Stm, ..instance.clone() };
    let geometry = &Geometry::new(instance.size, Metric::Stm);
    let max_distance = MAX_NEAR_DISTANCE.max(2 * estimate_distance(instance, geometry, Heuristic::Misplaced));
    estimate_distance(instance, geometry, Heuristic::LinearConflict) <= max_distance
}
