//! Answering a writer that waits.
//!
//! The parser needs the lines after a board to know where it ends. While the input is idle, a copy of the parser runs
//! as if the input had ended, and the real one must later agree with it.

use std::{collections::VecDeque, fmt};

use super::{
    error::{ParseErrorKind, ReadError},
    pairing::{Pairer, Record},
    parser::Parser,
};
use crate::puzzle::Board;

/// Describes a source whose writer may wait for an answer before it writes more.
pub struct Interaction {
    pub(super) is_terminal: bool,
    pub(super) is_idle: Box<dyn Fn() -> bool + Send>,
}

impl fmt::Debug for Interaction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Interaction").field("is_terminal", &self.is_terminal).finish_non_exhaustive()
    }
}

impl Interaction {
    /// `is_idle` returns whether a read would block now. At a terminal, a square grid is answered at once too.
    pub fn new(is_terminal: bool, is_idle: impl Fn() -> bool + Send + 'static) -> Self {
        Self { is_terminal, is_idle: Box::new(is_idle) }
    }
}

/// The records that were returned while the input was idle, and that the parser has not yet produced.
#[derive(Default)]
pub(super) struct EarlyRecords(VecDeque<Record>);

impl EarlyRecords {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes the parser's next record, and returns it unless it was returned early.
    pub fn confirm_record(&mut self, record: Record) -> Result<Option<Record>, ReadError> {
        match self.0.pop_front() {
            None => Ok(Some(record)),
            Some(early_record) => compare_records(&early_record, &record).map(|()| None),
        }
    }

    /// Fails if the input has ended without producing every early record.
    pub fn finish(&self) -> Result<(), ReadError> {
        self.0.front().map_or(Ok(()), |record| Err(ParseErrorKind::AnsweredEarly.at_line(get_line(record))))
    }

    /// The new records that the input would hold if it ended now, up to the last self-contained board.
    pub fn parse_speculatively(&mut self, parser: &Parser, pairer: &Pairer) -> Result<Vec<Record>, ReadError> {
        if parser.tokenizer.expects_next_line() {
            return Ok(Vec::new());
        }
        let (mut parser, mut pairer) = (parser.clone(), pairer.clone());
        parser.finish();
        // The pairer releases a board when the next one arrives, or with its partner.
        let (mut is_complete, mut record_count, mut previous_size) = (true, 0, None);
        while let Ok(Some(board)) = parser.next_board() {
            let size = board.result.as_ref().ok().map(Board::size);
            let repeats_size = std::mem::replace(&mut previous_size, size) == size && size.is_some();
            let follows_complete_board = std::mem::replace(&mut is_complete, board.is_self_contained) || repeats_size;
            let completes_pair = pairer.push(board);
            if is_complete || (follows_complete_board && !completes_pair && pairer.is_enabled) {
                record_count = pairer.records.len();
            }
        }
        if is_complete && pairer.can_flush() && !pairer.expects_goal() {
            pairer.flush();
            record_count = pairer.records.len();
        }
        let mut records = pairer.records.into_iter().take(record_count);
        self.0
            .iter()
            .zip(&mut records)
            .try_for_each(|(early_record, record)| compare_records(early_record, &record))?;
        let new_records: Vec<_> = records.collect();
        self.0.extend(new_records.iter().cloned());
        Ok(new_records)
    }
}

fn compare_records(early_record: &Record, record: &Record) -> Result<(), ReadError> {
    let has_goal = matches!(record, Record::Puzzle { goal: Some(_), .. });
    let kind = if has_goal { ParseErrorKind::LateGoal } else { ParseErrorKind::AnsweredEarly };
    if early_record == record { Ok(()) } else { Err(kind.at_line(get_line(early_record))) }
}

fn get_line(early_record: &Record) -> u64 {
    match early_record {
        Record::Puzzle { line, .. } | Record::Error(ReadError { line, .. }) => *line,
        Record::Batches { .. } => unreachable!("only the parser's records are returned early"),
    }
}
