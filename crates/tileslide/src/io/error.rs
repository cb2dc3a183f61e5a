use crate::puzzle::{BoardError, GoalError, GoalSizeError, MissingTiles, Size, SizeError};

/// An error in a text of boards, with its line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {kind}")]
pub struct ReadError {
    /// The line number, from 1.
    pub line: u64,
    /// The cause.
    pub kind: ParseErrorKind,
}

/// The cause of a [`ReadError`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseErrorKind {
    /// A cell is neither a number nor the blank that [`Reader::blank`](crate::Reader::blank) names.
    #[error("expected a tile number or the blank `{blank}`, found `{token}`")]
    InvalidToken {
        /// The cell, escaped.
        token: String,
        /// The blank, escaped.
        blank: String,
    },
    /// No cell is the blank that [`Reader::blank`](crate::Reader::blank) names.
    #[error("expected the blank `{0}`, found none")]
    MissingBlank(String),
    /// Several cells are not tiles.
    #[error("expected 1 blank, found {count} cells that are not tiles ({tokens}); {missing}")]
    SeveralBlanks {
        /// The number of such cells.
        count: usize,
        /// The first of them, escaped and quoted.
        tokens: String,
        /// The tiles that no cell holds.
        missing: MissingTiles,
    },
    /// The board has both a 0 and another blank, and every tile but the highest.
    #[error("either the tiles are numbered from 0 and `{token}` is the blank, or 0 or `{token}` is a typo for {tile}")]
    AmbiguousBlank {
        /// The other blank, escaped.
        token: String,
        /// The highest tile.
        tile: usize,
    },
    /// The blank is an empty cell, and the empty cells give it more than one position.
    #[error("the blank could be any of several empty cells; write it as 0")]
    AmbiguousEmptyCell,
    /// The numbers are not each tile once.
    #[error(transparent)]
    Tiles(#[from] BoardError),
    /// The width or height is out of range.
    #[error(transparent)]
    Size(#[from] SizeError),
    /// The rows differ in length.
    #[error("expected {expected} cells in this row, found {found}")]
    RowLength {
        /// The length of most rows.
        expected: usize,
        /// The length of this row.
        found: usize,
    },
    /// The cells fit two sizes.
    #[error("these {} cells fit both {} and {}; separate the rows with `/`", .0.cells(), .0, .1)]
    AmbiguousShape(Size, Size),
    /// Two adjacent grids have valid tiles in either order of their sizes.
    #[error("these rows are either a {0} board and a {1} board, or a {1} and a {0}; put an empty line between them")]
    AmbiguousBoundary(Size, Size),
    /// A board on one line has no square number of cells.
    #[error("expected {} cells for {nearest}, found {found}", nearest.cells())]
    NotSquare {
        /// The square size with the nearest number of cells.
        nearest: Size,
        /// The number of cells.
        found: usize,
    },
    /// The board has another size than an option, a header or the goal requires.
    #[error("expected a {expected} board, found {found}")]
    WrongSize {
        /// The required size.
        expected: Size,
        /// The board's size.
        found: Size,
    },
    /// A line of words was found where a board was expected.
    #[error("expected a board, found `{0}`")]
    UnexpectedText(String),
    /// A start and its goal differ in size or in labels.
    #[error(transparent)]
    Goal(#[from] GoalError),
    /// A start has no goal, though the input consists of pairs.
    #[error("expected a goal board for this start, found none")]
    MissingGoal,
    /// A goal has no start.
    #[error("expected a start board before or after this goal")]
    MissingStart,
    /// A start has no goal of its own, in an input whose goals precede their starts.
    #[error("this board has no goal of its own: either the goal on line {0} or the default goal could apply")]
    AmbiguousGoal(u64),
    /// A goal follows several starts, of which only the last was solved for it.
    #[error("this goal was applied to the last start only, but could be meant for the earlier boards too")]
    TrailingGoal,
    /// A JSON object is malformed or holds no board.
    #[error("invalid JSON: {0}")]
    Json(String),
    /// A line or JSON object exceeds this number of bytes.
    #[error("this line or JSON object exceeds the limit of {} MiB", .0 >> 20)]
    TooLong(usize),
    /// The number before the boards is neither their side nor their count.
    #[error("the leading number {number} is neither the side of the boards nor their count, which is {board_count}")]
    LeadingNumber {
        /// The number.
        number: u32,
        /// The number of boards after it.
        board_count: u64,
    },
    /// A line that was answered as a board while the input was idle turned out to be a row of a grid.
    #[error("this line was answered as a board while the input was idle, but the next lines continue it as a grid")]
    AnsweredEarly,
    /// A board was answered while the input was idle, and its goal came later.
    #[error("this board was answered while the input was idle, before its goal arrived; label it `Start:`")]
    LateGoal,
    /// The text holds no board.
    #[error("expected a board such as `2 3 4 1 5 x 7 6 8`, found none")]
    NoBoard,
    /// The text is neither the name of a goal nor a board.
    #[error("expected last, first, snail, rows, fringe or a board, found `{0}`")]
    InvalidGoal(String),
    /// The text holds more than the one board expected.
    #[error("expected one board, found another")]
    ExtraBoard,
    /// The source failed.
    #[error("{0}")]
    Io(String),
}

impl From<GoalSizeError> for ParseErrorKind {
    fn from(error: GoalSizeError) -> Self {
        Self::Goal(error.into())
    }
}

impl ParseErrorKind {
    /// Whether the error occupies one board's position among the answers. The others concern the whole input.
    pub fn replaces_board(&self) -> bool {
        !matches!(
            self,
            Self::LeadingNumber { .. }
                | Self::TrailingGoal
                | Self::AnsweredEarly
                | Self::LateGoal
                | Self::NoBoard
                | Self::Io(_)
        )
    }

    /// The name of the option that selects one reading of an ambiguous input: `size`, `blank` or `goal`.
    pub fn disambiguating_option(&self) -> Option<&'static str> {
        match self {
            Self::AmbiguousShape(..) | Self::AmbiguousBoundary(..) | Self::AnsweredEarly => Some("size"),
            Self::AmbiguousBlank { .. } => Some("blank"),
            Self::AmbiguousGoal(_) | Self::TrailingGoal => Some("goal"),
            _ => None,
        }
    }

    pub(super) fn at_line(self, line: u64) -> ReadError {
        ReadError { line, kind: self }
    }
}
