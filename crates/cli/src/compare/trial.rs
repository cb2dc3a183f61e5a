//! Runs one method on every board, and times it.

use std::time::{Duration, Instant};

use tileslide::{Answer, Goal, Method, Puzzle, Solution, SolveError, Solver, Stats};

/// The time limit for building tables, as a multiple of the time limit per board.
const SETUP_TIME_FACTOR: u32 = 10;

pub struct Trial {
    pub method: Method,
    /// The time to build or load tables, which is excluded from `runs`.
    pub setup_time: Duration,
    pub setup_stats: Stats,
    /// One result per board, in input order.
    pub runs: Vec<RunResult>,
}

pub enum RunResult {
    Solved(Solution, Duration),
    Unsolvable,
    Failed(SolveError),
    /// The method already failed on an easier board.
    Skipped,
}

impl Trial {
    /// If `is_sorted`, `puzzles` are in order of increasing difficulty, and those after the first failure are skipped.
    pub fn run(solver: Solver, method: Method, puzzles: &[Puzzle], time_limit: Duration, is_sorted: bool) -> Self {
        let setup_solver = solver.method(method).time_limit(time_limit.saturating_mul(SETUP_TIME_FACTOR));
        let solver = setup_solver.clone().time_limit(time_limit);
        let mut trial = Self { method, setup_time: Duration::ZERO, setup_stats: Stats::default(), runs: Vec::new() };
        for same_goal_puzzles in puzzles.chunk_by(|a, b| a.goal() == b.goal()) {
            let setup_result = trial.prepare_tables(&setup_solver, &same_goal_puzzles[0]);
            for puzzle in same_goal_puzzles {
                let run = match &setup_result {
                    _ if !puzzle.is_solvable() => RunResult::Unsolvable,
                    Err(error) => RunResult::Failed(error.clone()),
                    _ if is_sorted && trial.first_error().is_some() => RunResult::Skipped,
                    Ok(()) => RunResult::measure_solve(&solver, puzzle),
                };
                trial.runs.push(run);
            }
        }
        trial
    }

    /// Solves the goal state, which needs no search but builds the method's tables.
    fn prepare_tables(&mut self, solver: &Solver, puzzle: &Puzzle) -> Result<(), SolveError> {
        let solved_puzzle = Puzzle::with_goal(puzzle.goal().to_start(), &Goal::Board(puzzle.goal().clone()));
        match RunResult::measure_solve(solver, &solved_puzzle.expect("the start and the goal match")) {
            RunResult::Solved(solution, time) => {
                self.setup_time += time;
                self.setup_stats += solution.stats();
                Ok(())
            }
            RunResult::Failed(error) => Err(error),
            RunResult::Unsolvable | RunResult::Skipped => unreachable!("a goal is solvable"),
        }
    }

    pub fn solutions(&self) -> impl Iterator<Item = (&Solution, Duration)> + Clone {
        self.runs
            .iter()
            .filter_map(|run| if let RunResult::Solved(solution, time) = run { Some((solution, *time)) } else { None })
    }

    /// The error of the first failed run.
    pub fn first_error(&self) -> Option<&SolveError> {
        self.runs.iter().find_map(|run| if let RunResult::Failed(error) = run { Some(error) } else { None })
    }
}

impl RunResult {
    fn measure_solve(solver: &Solver, puzzle: &Puzzle) -> Self {
        let start_time = Instant::now();
        match solver.solve(puzzle) {
            Ok(Answer::Solved(solution)) => Self::Solved(solution, start_time.elapsed()),
            Ok(Answer::Unsolvable) => Self::Unsolvable,
            Err(error) => Self::Failed(error),
        }
    }

    pub fn status(&self) -> &'static str {
        match self {
            Self::Solved(..) => "solved",
            Self::Unsolvable => "unsolvable",
            Self::Failed(SolveError::LimitExceeded(_)) => "gave-up",
            Self::Failed(SolveError::InterchangeableTiles(_)) => "unsupported",
            Self::Failed(_) => "too-large",
            Self::Skipped => "skipped",
        }
    }
}
