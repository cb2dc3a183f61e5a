//! A long proof as independent work units, for threads or other machines.
//!
//! It is a branch and bound search. Each unit searches one range of the paths for a solution shorter than the best. A unit
//! without one stays finished when the best improves, and the best is shortest once all are finished. So results may
//! arrive in any order, late, or more than once.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::{Solver, checkpoint::CheckpointEntry, strategy::Strategy};
use crate::{
    answer::{CheckpointError, Solution, SolveError, Stats},
    pdb::additive::Partition,
    puzzle::{Instance, Metric, Move, Moves, Puzzle, Size},
    search::{SearchContext, batched_ida::PathRange},
};

/// What a checkpoint records of one puzzle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct ProofState {
    pub lower_bound: usize,
    #[serde(with = "move_letters")]
    pub best: Moves,
    pub plan: Option<Plan>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Plan {
    /// The units search for solutions of up to this length that are shorter than the best.
    pub f_bound: usize,
    /// Whether the paths lead from the goal to the start.
    pub is_backward: bool,
    pub partitions: Vec<Partition>,
    /// The estimated time of a unit and of all later iterations, on one core.
    pub unit_ns: u64,
    pub later_ns: u64,
    /// The first path of each unit, in the order `udlr`.
    pub unit_starts: Vec<u64>,
    /// The indices of the units that are not finished, in the order in which they run.
    pub pending_units: Vec<usize>,
}

/// A part of a [`Proof`], for [`Solver::run_unit`]. Serialise it to send it to another process of the same release.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WorkUnit {
    index: usize,
    width: usize,
    goal_cells: Vec<u16>,
    blank: usize,
    pub(super) partitions: Vec<Partition>,
    pub(super) f_bound: usize,
    pub(super) paths: PathRange,
}

/// The outcome of a [`WorkUnit`], for [`Proof::record_result`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UnitResult {
    index: usize,
    /// A solution in the direction of the search, or no moves if the unit has none.
    #[serde(with = "move_letters")]
    moves: Moves,
    node_count: u64,
}

impl WorkUnit {
    pub(super) fn to_instance(&self) -> Instance {
        let size = Size::from_valid(self.width as u16, (self.goal_cells.len() / self.width) as u16);
        Instance {
            size,
            goal_cells: self.goal_cells.clone().into(),
            blank: self.blank,
            metric: Metric::Stm,
            classes: None,
        }
    }

    pub(super) fn create_result(&self, moves: Option<Moves>, node_count: u64) -> UnitResult {
        UnitResult { index: self.index, moves: moves.unwrap_or_default(), node_count }
    }
}

/// The search for a proven shortest solution, with the work that is left as [units](WorkUnit).
///
/// ```
/// use tileslide::{Puzzle, Solver};
/// let solver = Solver::new();
/// let puzzle = Puzzle::new("1 2 3 4 5/6 7 8 9 10/11 12 0 14 15/16 17 13 18 19".parse()?);
/// let mut proof = solver.plan_proof(&puzzle)?.expect("it is solvable");
/// while let Some(&index) = proof.pending_units().first() {
///     proof.record_result(&solver.run_unit(&proof.create_unit(index))?);
/// }
/// assert_eq!((proof.to_solution().length(), proof.to_solution().is_optimal()), (3, true));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Proof {
    pub(super) instance: Instance,
    pub(super) state: ProofState,
    pub(super) stats: Stats,
    /// With the time of the last write.
    checkpoint: Option<(CheckpointEntry, Instant)>,
}

impl Proof {
    pub(super) fn new(instance: Instance, state: ProofState, stats: Stats, entry: Option<CheckpointEntry>) -> Self {
        Self { instance, state, stats, checkpoint: entry.map(|entry| (entry, Instant::now())) }
    }

    /// The indices of the units that are left. A unit that finds a shorter solution must run again.
    pub fn pending_units(&self) -> &[usize] {
        self.state.plan.as_ref().map_or(&[], |plan| &plan.pending_units)
    }

    /// A unit for the best solution so far. It panics unless `index` is [pending](Proof::pending_units).
    pub fn create_unit(&self, index: usize) -> WorkUnit {
        let plan = self.state.plan.as_ref().expect("the unit is pending");
        let instance = if plan.is_backward { &self.instance.to_reversed() } else { &self.instance };
        WorkUnit {
            index,
            width: instance.size.width(),
            goal_cells: instance.goal_cells.to_vec(),
            blank: instance.blank,
            partitions: plan.partitions.clone(),
            f_bound: plan.f_bound.min(self.state.best.len() - 2),
            paths: plan.unit_starts[index]..=plan.unit_starts.get(index + 1).map_or(u64::MAX, |start| start - 1),
        }
    }

    /// Takes the result of one of this proof's units, and writes the checkpoint every few seconds.
    pub fn record_result(&mut self, result: &UnitResult) {
        const SAVE_INTERVAL: Duration = Duration::from_secs(5);
        self.stats.generated += result.node_count;
        let ProofState { lower_bound, best, plan: Some(plan) } = &mut self.state else { return };
        if result.moves.is_empty() {
            plan.pending_units.retain(|&index| index != result.index);
        } else if result.moves.len() < best.len() {
            *best = if plan.is_backward { result.moves.to_inverse() } else { result.moves.clone() };
        }
        if plan.pending_units.is_empty() || best.len() <= *lower_bound {
            (*lower_bound, self.state.plan) = (best.len().min(plan.f_bound + 2), None);
        }
        if self.checkpoint.as_ref().is_some_and(|(_, save_time)| save_time.elapsed() > SAVE_INTERVAL) {
            // A failure is retried, and the last write reports it.
            let _ = self.save_checkpoint();
        }
    }

    /// Writes the solver's [checkpoint](Solver::checkpoint), if it has one.
    pub fn save_checkpoint(&mut self) -> Result<(), CheckpointError> {
        let Some((entry, save_time)) = &mut self.checkpoint else { return Ok(()) };
        *save_time = Instant::now();
        entry.save_state(&self.state)
    }

    /// The best solution so far.
    pub fn to_solution(&self) -> Solution {
        let ProofState { lower_bound, best, .. } = &self.state;
        Solution { moves: best.clone(), metric: self.instance.metric, lower_bound: *lower_bound, stats: self.stats }
    }
}

impl Solver {
    /// Does the part of a proof that cannot be divided: it finds a short solution and chooses pattern databases. A proof
    /// that is short, or not in the single-tile metric on 17 to 25 distinct tiles, is then complete. An unsolvable puzzle
    /// has none.
    pub fn plan_proof(&self, puzzle: &Puzzle) -> Result<Option<Proof>, SolveError> {
        self.run_proof(puzzle, false)
    }

    pub(super) fn run_proof(&self, puzzle: &Puzzle, runs_last_iteration: bool) -> Result<Option<Proof>, SolveError> {
        if !puzzle.is_solvable() {
            return Ok(None);
        }
        let checkpoint =
            self.options.checkpoint.as_ref().filter(|_| puzzle.size().cells() > Self::MAX_ALWAYS_OPTIMAL_CELLS);
        let entry = checkpoint.map(|checkpoint| checkpoint.open_entry(puzzle, self.options.metric)).transpose()?;
        let mut proof = self.run_strategy(puzzle, |strategy| strategy.advance_proof(entry, runs_last_iteration));
        match proof.save_checkpoint() {
            Err(error) if !proof.to_solution().is_optimal() => Err(error.into()),
            _ => Ok(Some(proof)),
        }
    }

    /// Runs a unit on this thread. The first unit of a proof builds its pattern databases, which replace those of the
    /// previous proof.
    pub fn run_unit(&self, unit: &WorkUnit) -> Result<UnitResult, SolveError> {
        let instance = &unit.to_instance();
        let context = SearchContext::new(instance, self.registry(), self.create_limits());
        Ok(Strategy::new(instance, &self.options, context).run_remote_unit(unit)?)
    }

    /// About how long [`Solver::optimal`] would take to prove or beat `solution`, if the puzzle is in the single-tile
    /// metric on 17 to 25 distinct tiles.
    pub fn estimate_proof_time(&self, puzzle: &Puzzle, solution: &Solution) -> Option<Duration> {
        self.run_strategy(puzzle, |strategy| strategy.estimate_proof_time(solution.moves().clone()))
    }
}

mod move_letters {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    use super::{Move, Moves};

    pub fn serialize<S: Serializer>(moves: &Moves, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(moves)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Moves, D::Error> {
        let moves: Option<Moves> = String::deserialize(deserializer)?.chars().map(Move::from_letter).collect();
        moves.ok_or_else(|| D::Error::custom("expected moves as letters of udlr"))
    }
}
