//! Checking a stream of answers against a stream of puzzles.

use std::io::Read;

use super::{DefaultGoal, pop_item};
use crate::{
    io::{LineReader, NextLine, OnlineJudge, ParseErrorKind, ReadError, Reader, Record},
    puzzle::{Board, BoardBatch, Goal, Puzzle, Size},
    runtime::simd,
    solver::{BatchDriver, LookupSession, Workload},
    verify::{Judge, VerificationError},
};

/// A failure that [`Judge::check_stream`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CheckEvent {
    /// An answer is wrong, missing or extra.
    Wrong {
        /// The line of the answer.
        line: u64,
        /// The puzzle that it should solve, if there is one.
        puzzle: Option<Puzzle>,
        /// The cause.
        error: VerificationError,
    },
    /// The text of the boards is invalid.
    InvalidBoards(ReadError),
    /// The text of the answers could not be read.
    InvalidAnswers(ReadError),
}

/// The counts of a stream of answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VerificationSummary {
    /// The answers accepted.
    pub right: u64,
    /// The answers that are wrong, missing or extra.
    pub wrong: u64,
    /// The errors in either text.
    pub invalid: u64,
}

/// Records with their answers.
struct Job {
    records: Vec<Record>,
    /// The number of answers before this job's.
    first_index: u64,
    text: Vec<u8>,
    /// Zero, then where each answer ends in `text`. It is shorter if the answers end early.
    ends: Vec<usize>,
    /// The errors of unreadable answers, by their index in the job.
    errors: Vec<(usize, ReadError)>,
}

#[derive(Default)]
struct JobOutput {
    right_count: u64,
    missing_count: u64,
    events: Vec<CheckEvent>,
}

impl Judge {
    /// Checks each of `answers` against the next puzzle of `boards`, and passes the failures to `report` in order.
    /// A start without a goal of its own has `goal`.
    pub fn check_stream(
        &self,
        boards: Reader<impl Read + Send>,
        goal: &Goal,
        answers: impl Read + Send,
        mut report: impl FnMut(&CheckEvent) + Send,
    ) -> VerificationSummary {
        let mut boards = boards.enable_pairing(goal).enable_batching();
        let mut answers =
            AnswerReader { lines: LineReader::new(answers), lines_per_answer: self.lines_per_answer(), line_count: 0 };
        let (mut summary, mut missing_count) = (VerificationSummary::default(), 0);
        let mut record_event = |summary: &mut VerificationSummary, event: &CheckEvent| {
            match event {
                CheckEvent::Wrong { error: VerificationError::Missing(count), .. } => summary.wrong += count,
                CheckEvent::Wrong { .. } => summary.wrong += 1,
                _ => summary.invalid += 1,
            }
            report(event);
        };
        let get_workload = |size: Size| {
            if self.shortest { Workload::Solve(size) } else { Workload::Fixed { puzzle_count: 1, cost: size.cells() } }
        };
        let read_item = || boards.wait_for_record().then(|| pop_item(&mut boards, get_workload)).flatten();
        let work = |job: Job| {
            // The original may share a cache line with the reader, which another thread writes for every answer.
            let judge = self.clone();
            let output = simd::run_vectorized(
                #[inline(always)]
                || judge.check_job(job, goal),
            );
            let byte_count = size_of_val(&output.events[..]);
            (output, byte_count)
        };
        let emit = |output: JobOutput| {
            (summary.right, missing_count) = (summary.right + output.right_count, missing_count + output.missing_count);
            output.events.iter().for_each(|event| record_event(&mut summary, event));
            Ok::<(), !>(())
        };
        let Ok(()) = BatchDriver::new(&self.solver).run(
            std::iter::from_fn(read_item),
            |records| answers.read_job(records),
            work,
            emit,
        );
        let create_event = |line, error| CheckEvent::Wrong { line, puzzle: None, error };
        if missing_count > 0 {
            record_event(
                &mut summary,
                &create_event(answers.line_count + 1, VerificationError::Missing(missing_count)),
            );
        }
        let mut text = Vec::new();
        while let Some(result) = answers.append_line(Size::EIGHT, &mut text) {
            match result {
                Ok(()) if text.trim_ascii().is_empty() => {}
                Ok(()) => record_event(&mut summary, &create_event(answers.line_count, VerificationError::Extra)),
                Err(error) => record_event(&mut summary, &CheckEvent::InvalidAnswers(error)),
            }
            text.clear();
        }
        summary
    }

    fn lines_per_answer(&self) -> u64 {
        self.online_judge.map_or(1, OnlineJudge::lines_per_answer) as u64
    }

    #[inline(always)]
    fn check_job(&self, job: Job, goal: &Goal) -> JobOutput {
        let (mut default_goal, mut output, mut index) = (DefaultGoal::new(goal), JobOutput::default(), 0);
        let session = &mut LookupSession::new(&self.solver);
        for record in &job.records {
            match record {
                Record::Batches { starts, goals } => {
                    for (batch_index, batch) in starts.iter().enumerate() {
                        for lane in 0..batch.len {
                            let (start, goal) =
                                (batch.get_board(lane), goals.get(batch_index).map(|goals| goals.get_board(lane)));
                            let goal = goal.as_ref().unwrap_or_else(|| default_goal.get_board(start.size()));
                            self.check_answer(&job, index + lane, &start, goal, session, &mut output);
                        }
                        index += batch.len;
                    }
                }
                Record::Puzzle { start, goal, .. } => {
                    let goal = goal.as_ref().unwrap_or_else(|| default_goal.get_board(start.size()));
                    self.check_answer(&job, index, start, goal, session, &mut output);
                    index += 1;
                }
                Record::Error(error) => {
                    output.events.push(CheckEvent::InvalidBoards(error.clone()));
                    index += usize::from(error.kind.replaces_board());
                }
            }
        }
        output.events.extend(job.errors.into_iter().map(|(_, error)| CheckEvent::InvalidAnswers(error)));
        output
    }

    #[inline(always)]
    fn check_answer(
        &self,
        job: &Job,
        index: usize,
        start: &Board,
        goal: &Board,
        session: &mut LookupSession,
        output: &mut JobOutput,
    ) {
        let Some(&[from, to]) = job.ends.get(index..index + 2) else { return output.missing_count += 1 };
        if job.errors.iter().any(|&(error_index, _)| error_index == index) {
            return;
        }
        let answer_index = job.first_index + index as u64;
        match self.check_case(start, goal, &job.text[from..to], answer_index + 1, session) {
            Ok(()) => output.right_count += 1,
            Err(error) => {
                let puzzle = Some(Puzzle::from_boards(start.clone(), goal.clone()));
                output.events.push(CheckEvent::Wrong {
                    line: answer_index * self.lines_per_answer() + 1,
                    puzzle,
                    error,
                });
            }
        }
    }
}

struct AnswerReader<R> {
    lines: LineReader<R>,
    lines_per_answer: u64,
    line_count: u64,
}

impl<R: Read> AnswerReader<R> {
    /// Reads an answer for each puzzle in `records`.
    fn read_job(&mut self, records: Vec<Record>) -> Job {
        let first_index = self.line_count / self.lines_per_answer;
        let (mut text, mut ends, mut errors) = (Vec::new(), vec![0], Vec::new());
        for record in &records {
            let (size, count) = match record {
                Record::Batches { starts, .. } => (Size::EIGHT, BoardBatch::count_boards(starts)),
                Record::Puzzle { start, .. } => (start.size(), 1),
                Record::Error(error) => (Size::EIGHT, error.kind.replaces_board().into()),
            };
            for _ in 0..count {
                let Some(mut result) = self.append_line(size, &mut text) else { break };
                for _ in 1..self.lines_per_answer {
                    text.push(b'\n');
                    result = result.and(self.append_line(size, &mut text).unwrap_or(Ok(())));
                }
                errors.extend(result.err().map(|error| (ends.len() - 1, error)));
                ends.push(text.len());
            }
        }
        Job { records, first_index, text, ends, errors }
    }

    /// Appends the next line, which answers a board of `size`.
    #[inline(always)]
    fn append_line(&mut self, size: Size, text: &mut Vec<u8>) -> Option<Result<(), ReadError>> {
        // Enough for a solution far longer than any method gives, in the longest notation.
        let max_length = (4 << 20) + 16 * size.cells() * (size.width() + size.height());
        let result = loop {
            match self.lines.next_line(max_length) {
                NextLine::Line(_, line) => {
                    text.extend_from_slice(line);
                    break Ok(());
                }
                NextLine::TooLong => break Err(ParseErrorKind::TooLong(max_length)),
                NextLine::NeedInput => match self.lines.fill_buffer() {
                    Ok(()) => {}
                    Err(error) => break Err(ParseErrorKind::Io(error.to_string())),
                },
                NextLine::End => return None,
            }
        };
        self.line_count += 1;
        Some(result.map_err(|kind| ReadError { line: self.line_count, kind }))
    }
}
