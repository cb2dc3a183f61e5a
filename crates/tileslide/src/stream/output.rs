//! The output of one job of a stream.

use std::io::{self, BufWriter, Write};

use fearless_simd::{Simd, dispatch};

use super::{RecordError, Summary, summary::to_outcome};
use crate::{
    answer::{Answer, Solution},
    io::{Format, Outcome, Style},
    lookup_table::{self, Entry},
    puzzle::{Board, BoardBatch, Metric},
    runtime::simd,
};

/// The text of a longer solution is many times the size of its moves.
const MAX_BUFFERED_MOVES: usize = 1 << 16;

#[derive(Default)]
pub(super) struct JobOutput {
    pub text: Vec<u8>,
    /// The results after `text`, from the first whose text is too large to buffer. They are formatted as they are
    /// written.
    deferred: Vec<(Option<Board>, Result<Answer, RecordError>)>,
    errors: Vec<RecordError>,
    pub summary: Summary,
}

impl JobOutput {
    pub fn count_bytes(&self) -> usize {
        let count_move_bytes = |(_, result): &(_, _)| match result {
            Ok(Answer::Solved(solution)) => size_of_val(solution.moves().words()),
            _ => 0,
        };
        self.text.capacity()
            + size_of_val(&self.deferred[..])
            + self.deferred.iter().map(count_move_bytes).sum::<usize>()
    }

    /// Adds the complete solutions in `entries`, which answer the lanes of `batch` from `first_lane` on.
    pub fn add_entries(
        &mut self,
        batch: &BoardBatch,
        first_lane: usize,
        entries: &[Entry],
        style: Style,
        metric: Metric,
    ) {
        // A puzzle that takes a search is the last of its job.
        debug_assert!(self.deferred.is_empty());
        self.summary.answered += entries.len() as u64;
        dispatch!(simd::detect_level(), simd => self.write_entries(simd, batch, first_lane, entries, style, metric));
    }

    #[inline(always)]
    fn write_entries<S: Simd>(
        &mut self,
        simd: S,
        batch: &BoardBatch,
        first_lane: usize,
        entries: &[Entry],
        style: Style,
        metric: Metric,
    ) {
        if style == Style::default() {
            return Style::write_judge_lines(simd, entries, &mut self.text);
        }
        for (entry, lane) in entries.iter().zip(first_lane..) {
            if entry.is_solvable() {
                let solution = Solution::from_shortest(entry.to_moves(), metric);
                style.write_line(
                    simd,
                    Outcome::Solved(&solution),
                    #[inline(always)]
                    || batch.get_board(lane),
                    &mut self.text,
                );
            } else {
                style.write_line(simd, Outcome::Unsolvable, || batch.get_board(lane), &mut self.text);
            }
        }
    }

    pub fn add_result(&mut self, start: Option<Board>, result: Result<Answer, RecordError>, style: Style) {
        if !self.record_result(&result) {
            return;
        }
        let is_large = match (&result, &start) {
            (_, Some(start)) if style.format == Format::Steps => start.size().cells() > lookup_table::MAX_CELLS,
            (Ok(Answer::Solved(solution)), _) => solution.moves().len() > MAX_BUFFERED_MOVES,
            _ => false,
        };
        if is_large || !self.deferred.is_empty() {
            self.deferred.push((start, result));
        } else {
            style.append_outcome(to_outcome(&result), start.as_ref(), &mut self.text);
        }
    }

    /// Counts a result, and returns whether it has a line in the output.
    pub fn record_result(&mut self, result: &Result<Answer, RecordError>) -> bool {
        self.summary.record_outcome(to_outcome(result));
        self.errors.extend(result.as_ref().err().cloned());
        result.as_ref().err().is_none_or(RecordError::replaces_board)
    }

    pub fn write_to(&self, out: &mut impl Write, style: Style, report: impl FnMut(&RecordError)) -> io::Result<()> {
        self.errors.iter().for_each(report);
        out.write_all(&self.text)?;
        for (start, result) in &self.deferred {
            let mut out = BufWriter::new(&mut *out);
            style.stream_outcome(to_outcome(result), start.as_ref(), &mut out)?;
            out.flush()?;
        }
        out.flush()
    }
}
