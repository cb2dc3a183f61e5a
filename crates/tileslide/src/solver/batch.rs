//! The batch driver: it runs any number of puzzles on all threads, and emits their results in order.

use std::iter::{self, Peekable};

use super::{Solver, strategy};
use crate::{
    answer::{Answer, SolveError},
    puzzle::{Puzzle, Size},
    runtime::{self, Progress},
};

/// The cost of one thread's job, in table lookups. It is enough to make the synchronisation negligible.
const COST_PER_JOB: usize = 2048;

/// What the driver needs to know about an item to schedule it.
#[derive(Clone, Copy)]
pub(crate) enum Workload {
    /// One puzzle of this size, for the solver.
    Solve(Size),
    /// Puzzles that need no search, and their total cost in table lookups.
    Fixed { puzzle_count: usize, cost: usize },
}

pub(crate) struct BatchItem<T> {
    pub value: T,
    pub workload: Workload,
    /// The fraction of the input up to this item, if its length is known.
    pub done: Option<f64>,
}

/// Consecutive items that one thread handles.
struct Job<T> {
    payload: T,
    puzzle_count: usize,
    done: Option<f64>,
    /// It uses every thread or all the memory, so no other job may run beside it.
    is_exclusive: bool,
}

impl<T> Job<T> {
    fn map<U>(self, convert: impl FnOnce(T) -> U) -> Job<U> {
        Job {
            payload: convert(self.payload),
            puzzle_count: self.puzzle_count,
            done: self.done,
            is_exclusive: self.is_exclusive,
        }
    }
}

pub(crate) struct BatchDriver<'a> {
    solver: &'a Solver,
    /// The puzzles emitted by all runs so far.
    puzzle_count: u64,
}

impl<'a> BatchDriver<'a> {
    pub fn new(solver: &'a Solver) -> Self {
        Self { solver, puzzle_count: 0 }
    }

    /// Groups `items` into jobs, and passes each through three steps: `prepare` in input order, `work` in parallel, and
    /// `emit` in input order. `work` also returns the bytes of its result, of which a bounded amount may wait for an
    /// earlier job. It stops if `emit` fails or the monitor cancels.
    pub fn run<T: Send, P: Send, R: Send, E: Send>(
        &mut self,
        items: impl Iterator<Item = BatchItem<T>> + Send,
        mut prepare: impl FnMut(Vec<T>) -> P + Send,
        work: impl Fn(P) -> (R, usize) + Sync,
        mut emit: impl FnMut(R) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let (solver, limits, mut items) = (self.solver, self.solver.create_limits(), items.fuse().peekable());
        let mut jobs = iter::from_fn(|| Some(take_job(solver, &mut items)?.map(&mut prepare))).peekable();
        let run_job = |job: Job<P>| {
            let mut byte_count = size_of::<Job<R>>();
            let job = job.map(|payload| {
                let (result, result_bytes) = work(payload);
                byte_count += result_bytes;
                result
            });
            (job, byte_count)
        };
        let mut emit_job = |job: Job<R>| {
            emit(job.payload)?;
            self.puzzle_count += job.puzzle_count as u64;
            limits.report_progress(Progress::Batch { puzzle_count: self.puzzle_count, done: job.done });
            Ok(())
        };
        while !limits.is_cancelled() && jobs.peek().is_some() {
            match jobs.next_if(|job| job.is_exclusive) {
                Some(job) => emit_job(run_job(job).0)?,
                None => {
                    let shared_jobs = iter::from_fn(|| jobs.next_if(|job| !job.is_exclusive));
                    runtime::map_ordered(&limits, shared_jobs, run_job, &mut emit_job)?;
                }
            }
        }
        Ok(())
    }
}

/// Takes items until they cost enough. An exclusive item is a job by itself.
fn take_job<T>(solver: &Solver, items: &mut Peekable<impl Iterator<Item = BatchItem<T>>>) -> Option<Job<Vec<T>>> {
    let is_exclusive = |item: &BatchItem<T>| matches!(item.workload, Workload::Solve(size) if strategy::needs_exclusive_run(&solver.options, size));
    let mut job = Job { payload: Vec::new(), puzzle_count: 0, done: None, is_exclusive: is_exclusive(items.peek()?) };
    let mut total_cost = 0;
    while total_cost < COST_PER_JOB
        && let Some(item) = items.next_if(|item| is_exclusive(item) == job.is_exclusive)
    {
        let (puzzle_count, cost) = match item.workload {
            Workload::Solve(size) if strategy::uses_lookup_table(&solver.options, size) => (1, 1),
            Workload::Solve(_) => (1, COST_PER_JOB),
            Workload::Fixed { puzzle_count, cost } => (puzzle_count, cost),
        };
        job.payload.push(item.value);
        (job.puzzle_count, job.done, total_cost) = (job.puzzle_count + puzzle_count, item.done, total_cost + cost);
    }
    Some(job)
}

impl Solver {
    /// Solves `puzzles` on all threads, and passes each with its answer to `emit`, in order. Memory does not grow with
    /// their number. It stops early if `emit` fails or the [`Monitor`](crate::Monitor) cancels. It reads thousands of
    /// puzzles ahead, so `puzzles` must not wait for answers.
    ///
    /// ```
    /// use tileslide::{Board, Puzzle, Scrambler, SolveError, Solver};
    /// let mut scrambler = Scrambler::new(Board::solved("4x3".parse()?), 1);
    /// let puzzles = (0..100).map(|_| Puzzle::new(scrambler.solvable()));
    /// let mut solutions = Vec::new();
    /// Solver::new().solve_batch(puzzles, |_puzzle, answer| {
    ///     solutions.extend(answer?.solution());
    ///     Ok::<(), SolveError>(())
    /// })?;
    /// assert_eq!(solutions.len(), 100);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve_batch<E: Send>(
        &self,
        puzzles: impl IntoIterator<Item = Puzzle, IntoIter: Send>,
        mut emit: impl FnMut(Puzzle, Result<Answer, SolveError>) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let puzzles = puzzles.into_iter();
        let total_count = Some(puzzles.size_hint().0).filter(|&count| puzzles.size_hint().1 == Some(count));
        let items = puzzles.zip(1usize..).map(|(puzzle, count)| BatchItem {
            workload: Workload::Solve(puzzle.size()),
            value: puzzle,
            done: total_count.map(|total_count| count as f64 / total_count as f64),
        });
        let solve_job = |puzzles: Vec<Puzzle>| {
            let answers: Vec<_> = puzzles.iter().map(|puzzle| self.solve(puzzle)).collect();
            let count_bytes = |(puzzle, answer): (&Puzzle, &Result<Answer, _>)| {
                let word_bytes =
                    if let Ok(Answer::Solved(solution)) = answer { size_of_val(solution.moves().words()) } else { 0 };
                size_of_val(puzzle) + 2 * size_of_val(puzzle.start().tiles()) + size_of_val(answer) + word_bytes
            };
            let byte_count = puzzles.iter().zip(&answers).map(count_bytes).sum();
            (puzzles.into_iter().zip(answers), byte_count)
        };
        BatchDriver::new(self).run(
            items,
            |job| job,
            solve_job,
            |mut results| results.try_for_each(|(puzzle, answer)| emit(puzzle, answer)),
        )
    }
}
