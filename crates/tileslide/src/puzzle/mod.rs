//! The puzzle itself: sizes, boards, moves and goals. Raw input becomes one of these values once,
//! and nothing checks it again.

mod assignment;
mod batch;
mod bit_geometry;
mod board;
mod classes;
mod flaws;
mod geometry;
mod goal;
mod instance;
mod labels;
mod metric;
mod moves;
mod parity;
mod push;
mod rank;
mod size;
mod step;
mod symmetry;
mod validation;

pub(crate) use batch::BoardBatch;
pub(crate) use bit_geometry::BitGeometry;
pub(crate) use board::PerCell;
pub use board::{Board, IllegalMove, Tile};
pub(crate) use classes::{BLANK_CLASS, Class, ClassGoal, PackedGoal};
pub use flaws::Flaws;
pub(crate) use geometry::{Cursor, Geometry, MoveSet};
pub use goal::{Goal, GoalError, GoalSizeError, LabelCounts};
pub(crate) use instance::Instance;
pub(crate) use labels::WILDCARD;
pub use metric::Metric;
pub(crate) use metric::Push;
pub use moves::{Moves, Order, OrderError};
pub(crate) use rank::{cantor_rank, cantor_unrank, factorial};
pub use size::{Size, SizeError};
pub use step::Move;
pub(crate) use symmetry::Symmetry;
pub use validation::{BoardError, MissingTiles};

/// A board to start from and the goal to reach, of one size and with the same tiles.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Puzzle {
    start: Board,
    goal: Board,
}

impl Puzzle {
    /// The usual puzzle: put the tiles in order, with the blank last. Labels are sorted as text, after any numbers.
    pub fn new(start: Board) -> Self {
        let start = if start.is_numbered() { start } else { start.to_start() };
        Self { goal: start.to_sorted(), start }
    }

    /// A puzzle with any goal. It fails if the goal has another size, or other labels.
    pub fn with_goal(start: Board, goal: &Goal) -> Result<Self, GoalError> {
        let goal = goal.board(start.size())?;
        start.check_goal(&goal).map(|()| Self { start, goal })
    }

    /// `goal` must pass [`Board::check_goal`].
    #[inline]
    pub(crate) fn from_boards(start: Board, goal: Board) -> Self {
        debug_assert_eq!(start.size(), goal.size());
        Self { start, goal }
    }

    /// Whether both boards are [numbered](Board::is_numbered).
    #[inline]
    pub fn is_numbered(&self) -> bool {
        self.start.is_numbered() && self.goal.is_numbered()
    }

    /// Unless the puzzle is numbered: the goal's classes, and the class in each cell of the start.
    pub(crate) fn classify_tiles(&self) -> Option<(ClassGoal, Vec<Class>)> {
        (!self.is_numbered()).then(|| ClassGoal::new(&self.start, &self.goal).expect("a puzzle's labels agree"))
    }

    /// The board to start from.
    pub fn start(&self) -> &Board {
        &self.start
    }

    /// The board to reach.
    pub fn goal(&self) -> &Board {
        &self.goal
    }

    /// The size of both boards.
    pub fn size(&self) -> Size {
        self.start.size()
    }
}
