//! Boards to puzzles: each goal joins the start beside it.

use std::collections::VecDeque;

use super::{
    error::{ParseErrorKind, ReadError},
    label::Role,
    parser::ParsedBoard,
};
use crate::puzzle::{Board, BoardBatch, Goal};

/// A unit of the input that gets one answer, or a run of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Record {
    /// `goal` is `None` unless the input gives one.
    Puzzle {
        line: u64,
        start: Board,
        goal: Option<Board>,
    },
    /// Non-empty batches of small boards. `goals` is empty, or parallel to `starts`.
    Batches {
        starts: Vec<BoardBatch>,
        goals: Vec<BoardBatch>,
    },
    Error(ReadError),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Pairer {
    /// If unset, every board is a record of its own.
    pub is_enabled: bool,
    /// If set, unlabelled boards alternate between start and goal, and each pair begins with this role.
    pub first_role: Option<Role>,
    /// The caller chose a goal for the boards that have none, so that no other can apply.
    pub has_default_goal: bool,
    /// If it is known, the goal whose labels a start without its own must have.
    pub default_goal: Option<Goal>,
    pub accepts_lone_goal: bool,
    pub records: VecDeque<Record>,
    /// A board whose partner may come next.
    pending: Option<ParsedBoard>,
    /// The line of the last goal, if that preceded its start.
    leading_goal_line: Option<u64>,
    has_seen_goal: bool,
    /// The role of the last board that had no goal.
    unpaired_role: Option<Option<Role>>,
    /// The line of the only goal so far, if it is the last board and earlier starts may have been meant for it too.
    trailing_goal_line: Option<u64>,
    /// The line of the first goal that follows several labelled starts.
    shared_goal_line: Option<u64>,
}

impl Pairer {
    /// Returns whether `board` completed a pair.
    pub fn push(&mut self, mut board: ParsedBoard) -> bool {
        if !self.is_enabled {
            self.push_puzzle(board, None);
            return false;
        }
        board.role = self.resolve_role(board.role);
        let (is_goal, is_first_goal) = (board.role == Some(Role::Goal), !self.has_seen_goal);
        (self.has_seen_goal, self.trailing_goal_line) = (self.has_seen_goal || is_goal, None);
        match self.pending.take() {
            Some(goal) if goal.role == Some(Role::Goal) && !is_goal => {
                self.leading_goal_line = Some(goal.line);
                self.push_puzzle(board, Some(goal));
            }
            Some(start)
                if start.role != Some(Role::Goal)
                    && is_goal
                    && (self.leading_goal_line.is_none() || start.is_object) =>
            {
                match (start.role, self.unpaired_role) {
                    _ if start.is_object => {}
                    (None, Some(_)) if is_first_goal => self.trailing_goal_line = Some(board.line),
                    (Some(role), Some(Some(unpaired_role))) if role == unpaired_role => {
                        self.shared_goal_line.get_or_insert(board.line);
                    }
                    _ => {}
                }
                self.push_puzzle(start, Some(board));
            }
            unpaired => {
                self.pending = unpaired;
                self.flush();
                self.pending = Some(board);
                return false;
            }
        }
        true
    }

    /// `Start`, `Goal` or `None`, from a board's label and its position among alternating boards.
    fn resolve_role(&mut self, role: Option<Role>) -> Option<Role> {
        if let Some(header @ (Role::StartThenGoal | Role::GoalThenStart)) = role {
            self.flush();
            self.first_role = Some(if header == Role::StartThenGoal { Role::Start } else { Role::Goal });
            self.leading_goal_line = None;
        } else if role.is_some() {
            return role;
        }
        let first_role = self.first_role?;
        Some(match self.pending.as_ref().map(|board| board.role) {
            None => first_role,
            Some(Some(Role::Goal)) => Role::Start,
            Some(_) => Role::Goal,
        })
    }

    /// Whether the next unlabelled board would be a start, and any pending board a puzzle by itself.
    pub fn can_flush(&self) -> bool {
        let is_complete = |board: &ParsedBoard| self.first_role.is_none() && board.role != Some(Role::Goal);
        self.leading_goal_line.is_none()
            && self.first_role != Some(Role::Goal)
            && self.pending.as_ref().is_none_or(is_complete)
    }

    /// Whether a label or an earlier pair suggests that the pending board will get a goal.
    pub fn expects_goal(&self) -> bool {
        self.pending.as_ref().is_some_and(|board| board.role.is_some() || (self.has_seen_goal && !board.is_object))
    }

    /// Emits the pending board without a partner.
    pub fn flush(&mut self) {
        let Some(mut board) = self.pending.take() else { return };
        let error = match self.leading_goal_line {
            _ if board.role == Some(Role::Goal) => (!self.accepts_lone_goal).then_some(ParseErrorKind::MissingStart),
            _ if self.first_role.is_some() => Some(ParseErrorKind::MissingGoal),
            line => line.filter(|_| !self.has_default_goal).map(ParseErrorKind::AmbiguousGoal),
        };
        if let Some(kind) = error {
            board.result = board.result.and(Err(kind.at_line(board.line)));
        }
        self.unpaired_role = Some(board.role);
        self.push_puzzle(board, None);
    }

    /// Takes a run of unlabelled boards, which [`Pairer::can_flush`] must allow.
    pub fn push_batches(&mut self, starts: Vec<BoardBatch>, goals: Vec<BoardBatch>) {
        self.flush();
        if goals.is_empty() {
            self.unpaired_role = Some(None);
        }
        self.records.push_back(Record::Batches { starts, goals });
    }

    /// Checks the input as a whole.
    pub fn check_trailing_goal(&self) -> Result<(), ReadError> {
        let line = self.shared_goal_line.or(self.trailing_goal_line).filter(|_| !self.has_default_goal);
        line.map_or(Ok(()), |line| Err(ParseErrorKind::TrailingGoal.at_line(line)))
    }

    fn push_puzzle(&mut self, start: ParsedBoard, goal: Option<ParsedBoard>) {
        let line = start.line;
        let goal_line = goal.as_ref().map_or(line, |goal| goal.line);
        let check_boards = |start: Board, goal: Option<Board>| {
            // Beside a numbered goal, labels in the start are typos.
            let has_typo = start.has_labels() && goal.as_ref().is_some_and(|goal| !goal.has_labels());
            let result = match (&goal, &self.default_goal) {
                (Some(goal), _) | (_, Some(Goal::Board(goal))) => start.check_goal(goal),
                (_, Some(_)) if start.has_labels() => start.check_goal(&Board::solved(start.size())),
                _ => Ok(()),
            };
            result
                .map(|()| Record::Puzzle { line, start, goal })
                .map_err(|error| ParseErrorKind::from(error).at_line(if has_typo { line } else { goal_line }))
        };
        let record = start.result.and_then(|start| check_boards(start, goal.map(|goal| goal.result).transpose()?));
        self.records.push_back(record.unwrap_or_else(Record::Error));
    }
}
