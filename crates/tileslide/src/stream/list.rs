//! Listing every shortest solution of a stream of boards.

use std::io::{self, Read, Write};

use super::{DefaultGoal, RecordError, Summary, output::JobOutput, summary::to_outcome};
use crate::{
    answer::Answer,
    io::{Format, Reader, Record, Style},
    puzzle::Goal,
    solver::{OptionsError, Solver},
};

impl Solver {
    /// Fails if an option or `style` cannot take effect in [`Solver::list_stream`].
    pub fn validate_listing(&self, style: Style) -> Result<(), OptionsError> {
        if style.format == Format::Length {
            return Err(OptionsError::Conflict("all", "format length"));
        }
        self.options().require_auto_algorithm("all")
    }

    /// Like [`Solver::solve_stream`], with [every shortest solution](Solver::all_shortest) of each board.
    /// They take a line each, with an empty line between boards; JSON has one object a board.
    pub fn list_stream(
        &self,
        boards: Reader<impl Read + Send>,
        goal: &Goal,
        style: Style,
        mut out: impl Write + Send,
        mut report: impl FnMut(&RecordError) + Send,
    ) -> io::Result<Summary> {
        let separator: &[u8] = if style.format == Format::Json { b"" } else { b"\n" };
        let mut is_first = true;
        let emit = |output: &mut JobOutput| {
            if !output.text.is_empty() && std::mem::take(&mut is_first) {
                output.text.drain(..separator.len());
            }
            output.write_to(&mut out, style, &mut report)
        };
        self.run_stream(
            boards.enable_pairing(goal),
            |records, output| self.list_records(records, goal, style, separator, output),
            emit,
        )
    }

    fn list_records(&self, records: Vec<Record>, goal: &Goal, style: Style, separator: &[u8], output: &mut JobOutput) {
        let (mut default_goal, metric) = (DefaultGoal::new(goal), self.options().metric);
        for record in records.into_iter().take_while(|_| !self.create_limits().is_cancelled()) {
            let result = match record {
                Record::Puzzle { line, start, goal } => {
                    let puzzle = default_goal.create_puzzle(start.clone(), goal);
                    self.all_shortest(&puzzle)
                        .map(|solutions| (start, solutions))
                        .map_err(|error| RecordError::Solve(line, error))
                }
                Record::Error(error) => Err(RecordError::Read(error)),
                Record::Batches { .. } => unreachable!("batching is not enabled"),
            };
            let answer = result
                .as_ref()
                .map(|(_, solutions)| Answer::from_shortest(solutions.first().cloned(), metric))
                .map_err(RecordError::clone);
            if output.record_result(&answer) {
                output.text.extend_from_slice(separator);
                match &result {
                    Ok((board, solutions)) if !solutions.is_empty() => {
                        style.append_solutions(board, solutions, metric, &mut output.text)
                    }
                    _ => style.append_outcome(to_outcome(&answer), None, &mut output.text),
                }
            }
        }
    }
}
