//! A fast solver for sliding-tile puzzles of any size and goal.
//!
//! ```
//! use tileslide::{Answer, Board, Puzzle, Solver};
//!
//! let board: Board = "2 3 4 1 5 x 7 6 8".parse()?;
//! match Solver::new().solve(&Puzzle::new(board))? {
//!     Answer::Solved(solution) => assert_eq!(solution.moves().to_string(), "ullddrurdllurdruldr"),
//!     Answer::Unsolvable => unreachable!(),
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Data goes one way: text, [`Board`], [`Puzzle`], [`Solver`], [`Answer`], text. The library never prints
//! or exits, reads the clock only for a time limit or a long proof, and writes to disk only if it is given a [`Cache`]
//! or a [`Checkpoint`].
#![warn(missing_debug_implementations)]

mod answer;
mod census;
mod generate;
mod heuristic;
mod io;
mod lookup_table;
mod pdb;
mod puzzle;
mod runtime;
mod search;
mod solver;
mod stream;
mod tables;
mod verify;

pub use answer::{Answer, CheckpointError, PeakMemory, Solution, SolveError, Stats};
pub use census::Census;
pub use generate::{Distribution, GenerateError, Scrambler};
pub use heuristic::Heuristic;
pub use io::{Format, Interaction, MovesError, Notation, OnlineJudge, ParseErrorKind, ReadError, Reader, Style};
pub use puzzle::{
    Board, BoardError, Flaws, Goal, GoalError, GoalSizeError, IllegalMove, LabelCounts, Metric, MissingTiles, Move,
    Moves, Order, OrderError, Puzzle, Size, SizeError, Tile,
};
pub use runtime::{Monitor, Progress, StopReason};
pub use solver::{
    Algorithm, Checkpoint, DistancesError, Index, Method, OptionsError, PrepareError, Proof, Solver, SolverOptions,
    UnitResult, WorkUnit,
};
pub use stream::{CheckEvent, RecordError, Summary, VerificationSummary};
pub use tables::{Cache, CachedTable};
pub use verify::{Judge, VerificationError};
