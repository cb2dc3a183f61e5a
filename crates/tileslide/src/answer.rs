//! What a solver returns.

use std::path::PathBuf;

use crate::{
    puzzle::{Metric, Moves, Size},
    runtime::StopReason,
};

/// The answer to a puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// These moves reach the goal.
    Solved(Solution),
    /// No moves reach the goal.
    Unsolvable,
}

impl Answer {
    #[inline]
    pub(crate) fn from_shortest(moves: Option<Moves>, metric: Metric) -> Self {
        moves.map_or(Self::Unsolvable, |moves| Self::Solved(Solution::from_shortest(moves, metric)))
    }

    /// The solution, unless the puzzle is unsolvable.
    pub fn solution(self) -> Option<Solution> {
        if let Self::Solved(solution) = self { Some(solution) } else { None }
    }
}

/// Moves that reach the goal, and what is proven about their length.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    pub(crate) moves: Moves,
    pub(crate) metric: Metric,
    pub(crate) lower_bound: usize,
    pub(crate) stats: Stats,
}

impl Solution {
    #[inline]
    pub(crate) fn from_shortest(moves: Moves, metric: Metric) -> Self {
        Self { lower_bound: moves.count(metric), moves, metric, stats: Stats::default() }
    }

    /// The blank's single steps, in either metric.
    pub fn moves(&self) -> &Moves {
        &self.moves
    }

    /// The metric of the length and the lower bound.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// The number of moves in the solution's metric.
    #[inline]
    pub fn length(&self) -> usize {
        self.moves.count(self.metric)
    }

    /// No solution is shorter than this.
    pub fn lower_bound(&self) -> usize {
        self.lower_bound
    }

    /// Whether the solution is proven shortest.
    pub fn is_optimal(&self) -> bool {
        self.lower_bound == self.length()
    }

    /// The work of the search.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// The effective branching factor of a named algorithm: the `b` for which `b + b² + … + bᵈ` equals the nodes
    /// generated, where `d` is the solution's length. `None` if there was no such search.
    pub fn branching_factor(&self) -> Option<f64> {
        let (depth, node_count) = (self.length(), self.stats.generated as f64);
        (self.stats.peak_memory.is_some() && depth > 0 && node_count > 0.0).then(|| {
            // Newton's method, which converges monotonically from above.
            let mut b = node_count.powf(1.0 / depth as f64);
            loop {
                let (sum, slope) =
                    (0..depth).fold((0.0, 0.0), |(sum, slope), _| (b * (sum + 1.0), b * slope + sum + 1.0));
                let step = (sum - node_count) / slope;
                b -= step;
                if step < 1e-9 {
                    return b;
                }
            }
        })
    }
}

/// The work of one search. A named [`Algorithm`](crate::Algorithm) gives the same counts on each run. Those of the
/// automatic method may depend on threads and cached tables, and are zero up to 10 cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The nodes whose successors were generated.
    pub expanded: u64,
    /// The successors generated, duplicates included, but not the inverse of the previous move.
    pub generated: u64,
    /// Only a named algorithm measures this.
    pub peak_memory: Option<PeakMemory>,
}

/// The most that a search held at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PeakMemory {
    /// The number of states.
    pub state_count: u64,
    /// Their size, without any pattern databases.
    pub bytes: u64,
}

impl PeakMemory {
    #[inline]
    pub(crate) fn max(self, other: Self) -> Self {
        Self { state_count: self.state_count.max(other.state_count), bytes: self.bytes.max(other.bytes) }
    }
}

/// The work of consecutive searches: the sum of the node counts, and the maximum of the memory.
impl std::ops::AddAssign for Stats {
    fn add_assign(&mut self, other: Self) {
        self.expanded += other.expanded;
        self.generated += other.generated;
        self.peak_memory = self.peak_memory.into_iter().chain(other.peak_memory).reduce(PeakMemory::max);
    }
}

/// Why a puzzle got no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// A limit stopped a search that has no solution to return.
    #[error("search stopped: {0}")]
    LimitExceeded(StopReason),
    /// The operation does not support boards this large.
    #[error("{operation} supports up to {max_cells} cells, found {size}")]
    TooLarge {
        /// What was requested.
        operation: &'static str,
        /// Its limit.
        max_cells: usize,
        /// The size of the board.
        size: Size,
    },
    /// The checkpoint cannot be used.
    #[error(transparent)]
    Checkpoint(#[from] CheckpointError),
    /// A census does not support more boards than this.
    #[error("a census supports up to {0} distinguishable boards, and this goal has more")]
    TooManyBoards(u64),
    /// A visited set in the multi-tile metric does not support a side this long.
    #[error("a visited set in metric mtm supports sides of up to {max_side}, found {size}")]
    SideTooLong {
        /// The limit.
        max_side: usize,
        /// The size of the board.
        size: Size,
    },
    /// [`Heuristic::Pattern`](crate::Heuristic::Pattern) is not admissible in the multi-tile metric.
    #[error("heuristic pattern requires metric stm, found mtm")]
    InadmissiblePattern,
    /// This setting needs one goal cell for each tile.
    #[error("{0} requires a goal without repeated labels or wildcards")]
    InterchangeableTiles(&'static str),
    /// [`Heuristic::Pattern`](crate::Heuristic::Pattern) was requested for an unsolvable puzzle.
    #[error("heuristic pattern requires a solvable board")]
    UnsolvablePattern,
}

/// Why a [`Checkpoint`](crate::Checkpoint) cannot be used. Its file is then unchanged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointError {
    /// The file cannot be read or written.
    #[error("cannot access the checkpoint {}: {}", .0.display(), .1)]
    Io(PathBuf, String),
    /// The file is damaged, or is no checkpoint.
    #[error("{} is damaged or is not a checkpoint; delete it or name another file", .0.display())]
    Damaged(PathBuf),
    /// A later release wrote the file.
    #[error("the checkpoint {} has version {}, which needs a later release", .0.display(), .1)]
    Version(PathBuf, u32),
    /// The file belongs to the puzzle with this start.
    #[error("the checkpoint {} belongs to another board, goal or metric (start {:.200})", .0.display(), .1)]
    OtherPuzzle(PathBuf, String),
}

impl From<StopReason> for SolveError {
    fn from(reason: StopReason) -> Self {
        Self::LimitExceeded(reason)
    }
}

pub(crate) fn check_cell_count(operation: &'static str, max_cells: usize, size: Size) -> Result<(), SolveError> {
    if size.cells() <= max_cells { Ok(()) } else { Err(SolveError::TooLarge { operation, max_cells, size }) }
}
