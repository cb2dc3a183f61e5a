//! Solving a stream of puzzles.

use std::{
    io::{self, Read, Write},
    sync::Mutex,
};

use super::{DefaultGoal, RecordError, Summary, lookup, output::JobOutput, pop_item};
use crate::{
    io::{Reader, Record, Style},
    puzzle::Goal,
    runtime::lock,
    solver::{BatchDriver, Solver, Workload},
};

impl Solver {
    /// Answers every board that `boards` reads, in order, in memory that does not grow with their number.
    /// A start without a goal of its own has `goal`. It writes all the answers that it has before it blocks on
    /// input, and passes each [`RecordError`] to `report`.
    /// It stops early if `out` fails or the [`Monitor`](crate::Monitor) cancels.
    ///
    /// ```
    /// use tileslide::{Goal, Reader, Solver, Style};
    /// let boards = Reader::new(&b"1 2 3 4 x 6 7 5 8\n1 2 3 4 5 6 8 7 x\n"[..]);
    /// let mut out = Vec::new();
    /// Solver::new().solve_stream(boards, &Goal::Last, Style::default(), &mut out, |_| ())?;
    /// assert_eq!(out, b"dr\nunsolvable\n");
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn solve_stream(
        &self,
        boards: Reader<impl Read + Send>,
        goal: &Goal,
        style: Style,
        mut out: impl Write + Send,
        mut report: impl FnMut(&RecordError) + Send,
    ) -> io::Result<Summary> {
        // A named algorithm searches even the boards that have a lookup table.
        let boards = boards.enable_pairing(goal);
        let boards = if self.options().method.is_named() { boards } else { boards.enable_batching() };
        self.run_stream(
            boards,
            |records, output| self.solve_records(records, goal, style, output),
            |output| output.write_to(&mut out, style, &mut report),
        )
    }

    /// Runs the batch driver on the records that are available, and blocks on input only between its runs.
    pub(super) fn run_stream(
        &self,
        mut boards: Reader<impl Read + Send>,
        work: impl Fn(Vec<Record>, &mut JobOutput) + Sync,
        mut emit: impl FnMut(&mut JobOutput) -> io::Result<()> + Send,
    ) -> io::Result<Summary> {
        let (mut summary, mut driver) = (Summary::default(), BatchDriver::new(self));
        // The page faults of a new buffer for each job would cost more than filling it.
        let free_buffers = Mutex::new(Vec::new());
        let run_job = |records| {
            let mut output = JobOutput::default();
            output.text = lock(&free_buffers).pop().unwrap_or_default();
            work(records, &mut output);
            let byte_count = output.count_bytes();
            (output, byte_count)
        };
        let mut emit_job = |mut output: JobOutput| {
            summary += output.summary;
            emit(&mut output)?;
            output.text.clear();
            lock(&free_buffers).push(output.text);
            Ok::<(), io::Error>(())
        };
        while !self.create_limits().is_cancelled() && boards.wait_for_record() {
            let items = std::iter::from_fn(|| pop_item(&mut boards, Workload::Solve));
            driver.run(items, |records| records, run_job, &mut emit_job)?;
        }
        Ok(summary)
    }

    fn solve_records(&self, records: Vec<Record>, goal: &Goal, style: Style, output: &mut JobOutput) {
        let mut default_goal = DefaultGoal::new(goal);
        for record in records {
            match record {
                Record::Batches { starts, goals } => {
                    lookup::solve_batches(self, &starts, &goals, &mut default_goal, style, output);
                }
                Record::Puzzle { line, start, goal } => {
                    let result = self.solve(&default_goal.create_puzzle(start.clone(), goal));
                    output.add_result(Some(start), result.map_err(|error| RecordError::Solve(line, error)), style);
                }
                Record::Error(error) => output.add_result(None, Err(RecordError::Read(error)), style),
            }
        }
    }
}
