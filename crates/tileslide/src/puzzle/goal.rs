use std::{fmt, sync::Arc};

use super::{Board, ClassGoal, Move, PerCell, Size, Tile, board::repeat_per_cell, labels::Labeling};

/// The arrangement to reach. The named goals fit every size.
///
/// ```
/// use tileslide::{Goal, Size};
/// assert_eq!(Goal::Snail.board(Size::EIGHT)?.tiles(), [1, 2, 3, 8, 0, 4, 7, 6, 5]);
/// # Ok::<(), tileslide::GoalSizeError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Goal {
    /// The tiles in order, then the blank.
    #[default]
    Last,
    /// The blank, then the tiles in order.
    First,
    /// The tiles in a clockwise spiral from the top left, with the blank at its end.
    Snail,
    /// Each tile anywhere in the row that it has in [`Goal::Last`], and the blank last.
    Rows,
    /// Each tile anywhere in its L of [`Goal::Last`]: the first row and column, the second of each, and so on. The blank
    /// is last.
    Fringe,
    /// An explicit board, which may have [labels](Board::from_labels), repeats and wildcards.
    Board(Board),
}

/// A board and its goal differ in size.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the board is {board} but the goal is {goal}")]
pub struct GoalSizeError {
    /// The size of the board.
    pub board: Size,
    /// The size of the goal.
    pub goal: Size,
}

/// A start and a goal make no puzzle.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GoalError {
    /// They differ in size.
    #[error(transparent)]
    Size(#[from] GoalSizeError),
    /// They differ in these labels.
    #[error(fmt = format_label_counts)]
    Labels(Vec<LabelCounts>),
    /// The start has a `?`.
    #[error("the board has a `?`, which only a goal may have")]
    WildcardInStart,
}

/// How often a label occurs in a start and in its goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LabelCounts {
    /// The label.
    pub label: String,
    /// The tiles of the start that have it.
    pub on_board: usize,
    /// The cells of the goal that require it.
    pub in_goal: usize,
}

fn format_label_counts(counts: &[LabelCounts], f: &mut fmt::Formatter) -> fmt::Result {
    const MAX_LISTED_LABELS: usize = 4;
    let list_counts = |get_count: fn(&LabelCounts) -> usize| {
        let items =
            counts.iter().take(MAX_LISTED_LABELS).map(|counts| format!("{} `{:.40}`", get_count(counts), counts.label));
        items.collect::<Vec<_>>().join(", ")
    };
    write!(
        f,
        "the board has {} but the goal has {}",
        list_counts(|counts| counts.on_board),
        list_counts(|counts| counts.in_goal)
    )?;
    match counts.len().saturating_sub(MAX_LISTED_LABELS) {
        0 => Ok(()),
        count => write!(f, "; they differ in {count} more"),
    }
}

impl Board {
    /// Fails unless this board and `goal` make a puzzle.
    #[inline]
    pub(crate) fn check_goal(&self, goal: &Self) -> Result<(), GoalError> {
        if self.size() != goal.size() {
            return Err(GoalSizeError { board: self.size(), goal: goal.size() }.into());
        }
        if self.has_labels() || goal.has_labels() { ClassGoal::new(self, goal).map(drop) } else { Ok(()) }
    }

    /// Whether this board satisfies `goal`.
    #[inline]
    pub fn is_at_goal(&self, goal: &Self) -> bool {
        if self.size() != goal.size() || (self.is_numbered() && goal.is_numbered()) {
            return self == goal;
        }
        ClassGoal::new(self, goal).is_ok_and(|(goal, classes)| goal.is_satisfied(|cell| classes[cell].into()))
    }
}

impl Goal {
    /// The goal named `last`, `first`, `snail`, `rows` or `fringe`, in either letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        match name.trim().to_ascii_lowercase().as_str() {
            "last" => Some(Self::Last),
            "first" => Some(Self::First),
            "snail" => Some(Self::Snail),
            "rows" => Some(Self::Rows),
            "fringe" => Some(Self::Fringe),
            _ => None,
        }
    }

    /// This goal as a board of the given size.
    pub fn board(&self, size: Size) -> Result<Board, GoalSizeError> {
        match self {
            Self::Last => Ok(Board::solved(size)),
            Self::First => Ok(Board::with_blank_at(size, 0)),
            Self::Snail => Ok(create_snail(size)),
            Self::Rows => Ok(create_groups(size, |(row, _)| row)),
            Self::Fringe => Ok(create_groups(size, |(row, column)| row.min(column))),
            Self::Board(board) if board.size() == size => Ok(board.clone()),
            Self::Board(board) => Err(GoalSizeError { board: size, goal: board.size() }),
        }
    }

    /// This goal as a board of `size`, or else of its own size, or else 3x3.
    pub fn board_or_default(&self, size: Option<Size>) -> Result<Board, GoalSizeError> {
        self.board(size.or(self.size()).unwrap_or(Size::EIGHT))
    }

    /// The size of an explicit board. The named goals have none.
    pub fn size(&self) -> Option<Size> {
        if let Self::Board(board) = self { Some(board.size()) } else { None }
    }
}

/// The solved board, with its tiles grouped by the row and column of their cells. Groups must be numbered from 0.
fn create_groups(size: Size, get_group: fn((usize, usize)) -> usize) -> Board {
    let groups = (0..size.cells() - 1).map(|cell| get_group(size.to_coordinates(cell)) as u16 + 1);
    let mut board = Board::solved(size);
    board.labeling = Some(Arc::new(Labeling::Groups(std::iter::once(0).chain(groups).collect())));
    board
}

fn create_snail(size: Size) -> Board {
    let mut tiles: PerCell<Tile> = repeat_per_cell(0, size.cells());
    let (mut cell, mut tile) = (0, 0);
    for direction in [Move::Right, Move::Down, Move::Left, Move::Up].into_iter().cycle() {
        while let Some(next) = size.neighbour(cell, direction).filter(|&next| tiles[next] == 0) {
            tile += 1;
            (tiles[cell], cell) = (tile, next);
        }
        if usize::from(tile) == size.cells() - 1 {
            break;
        }
    }
    Board::from_valid(size, tiles)
}
