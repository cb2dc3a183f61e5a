//! Text streams of puzzles, solved, listed or checked by the batch driver.

mod check;
mod list;
mod lookup;
mod output;
mod solve;
mod summary;

use std::io::Read;

pub use check::{CheckEvent, VerificationSummary};
pub use summary::{RecordError, Summary};

use crate::{
    io::{Reader, Record},
    puzzle::{Board, BoardBatch, Goal, Puzzle, Size},
    solver::{BatchItem, Workload},
};

/// The next record, unless reading it might block. `get_workload` describes a single puzzle of a size.
fn pop_item<R: Read>(boards: &mut Reader<R>, get_workload: impl Fn(Size) -> Workload) -> Option<BatchItem<Record>> {
    boards.peek_record()?;
    let record = boards.pop_record()?;
    let (workload, line) = match &record {
        Record::Puzzle { start, line, .. } => (get_workload(start.size()), Some(*line)),
        Record::Batches { starts, .. } => {
            let puzzle_count = BoardBatch::count_boards(starts);
            (Workload::Fixed { puzzle_count, cost: puzzle_count }, None)
        }
        Record::Error(error) => (Workload::Fixed { puzzle_count: 0, cost: 1 }, Some(error.line)),
    };
    Some(BatchItem { value: record, workload, done: boards.estimate_progress(line) })
}

/// The goal of starts that have none of their own, as a board for each size that has occurred.
struct DefaultGoal<'a> {
    goal: &'a Goal,
    boards: Vec<Board>,
}

impl<'a> DefaultGoal<'a> {
    fn new(goal: &'a Goal) -> Self {
        Self { goal, boards: Vec::new() }
    }

    #[inline]
    fn get_board(&mut self, size: Size) -> &Board {
        match self.boards.iter().position(|board| board.size() == size) {
            Some(index) => &self.boards[index],
            None => self.boards.push_mut(self.goal.board(size).expect("the reader requires the goal's size")),
        }
    }

    fn create_puzzle(&mut self, start: Board, own_goal: Option<Board>) -> Puzzle {
        let goal = own_goal.unwrap_or_else(|| self.get_board(start.size()).clone());
        Puzzle::from_boards(start, goal)
    }
}
