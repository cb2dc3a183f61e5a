//! Coordinates and neighbours of cells. The build script compiles this file too.
//!
//! [`Size::stride`] and [`Size::neighbour`] define the layout. [`Geometry`] tabulates them for searches, and
//! [`Cursor`] follows them along a path; neither divides.

use super::{Metric, Move, Size};

impl Size {
    /// The row and column of `cell`.
    #[inline]
    pub fn to_coordinates(self, cell: usize) -> (usize, usize) {
        (cell / self.width(), cell % self.width())
    }

    #[inline]
    pub(crate) fn manhattan_distance(self, a: usize, b: usize) -> usize {
        let (a, b) = (self.to_coordinates(a), self.to_coordinates(b));
        a.0.abs_diff(b.0) + a.1.abs_diff(b.1)
    }

    /// What an offset in rows and columns adds to a cell's index.
    #[inline]
    pub(crate) fn stride(self, (row_offset, column_offset): (isize, isize)) -> isize {
        row_offset * self.width() as isize + column_offset
    }

    /// The stride of each move.
    #[inline]
    pub(crate) fn strides(self) -> [isize; 4] {
        Move::ALL.map(|step| self.stride(step.offset()))
    }

    /// The cell next to `cell` in `direction`, unless that is off the board.
    #[inline]
    pub fn neighbour(self, cell: usize, direction: Move) -> Option<usize> {
        let mut cursor = Cursor::new(self, cell);
        cursor.try_step(direction).then_some(cursor.cell)
    }
}

/// A cell with its column, so that a step needs no division and no branch on the direction.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    size: Size,
    strides: [isize; 4],
    cell: usize,
    column: usize,
}

impl Cursor {
    #[inline(always)]
    pub fn new(size: Size, cell: usize) -> Self {
        Self { size, strides: size.strides(), cell, column: size.to_coordinates(cell).1 }
    }

    #[inline(always)]
    pub fn cell(&self) -> usize {
        self.cell
    }

    /// Moves in `direction`, unless that leaves the board.
    #[inline(always)]
    pub fn try_step(&mut self, direction: Move) -> bool {
        let cell = self.cell.wrapping_add_signed(self.strides[direction as usize]);
        let column = self.column.wrapping_add_signed(direction.offset().1);
        let is_legal = column < self.size.width() && cell < self.size.cells();
        if is_legal {
            (self.cell, self.column) = (cell, column);
        }
        is_legal
    }

    /// Moves to `cell` and returns the direction, if `cell` is a neighbour.
    #[inline(always)]
    pub fn try_step_to(&mut self, cell: usize) -> Option<Move> {
        let stride = cell as isize - self.cell as isize;
        let bits = (0..).zip(self.strides).map(|(bits, other)| bits * u64::from(stride == other)).sum();
        let direction = Move::from_bits(bits);
        (stride == self.strides[direction as usize] && self.try_step(direction)).then_some(direction)
    }
}

/// A set of moves, one bit each.
#[derive(Clone, Copy)]
pub(crate) struct MoveSet(u8);

impl MoveSet {
    pub const EMPTY: Self = Self(0);

    #[inline(always)]
    pub fn contains(self, step: Move) -> bool {
        self.0 >> step as u8 & 1 == 1
    }

    #[inline(always)]
    pub fn insert_if(self, step: Move, condition: bool) -> Self {
        Self(self.0 | u8::from(condition) << step as u8)
    }
}

impl Iterator for MoveSet {
    type Item = Move;

    #[inline(always)]
    fn next(&mut self) -> Option<Move> {
        let step = (self.0 != 0).then(|| Move::from_bits(self.0.trailing_zeros().into()))?;
        self.0 &= self.0 - 1;
        Some(step)
    }
}

/// The coordinates and legal moves of every cell of one size.
pub(crate) struct Geometry {
    pub size: Size,
    pub metric: Metric,
    cells: Vec<CellEntry>,
    strides: [isize; 4],
}

#[derive(Clone, Copy)]
#[repr(align(8))]
struct CellEntry {
    /// For each move of the blank, a coordinate that rises in the direction in which the tile slides: the row for
    /// up, its complement for down, and likewise the column for left and right.
    coordinates: [u8; 4],
    legal_moves: MoveSet,
}

impl Geometry {
    pub fn new(size: Size, metric: Metric) -> Self {
        let create_entry = |cell| {
            let (row, column) = size.to_coordinates(cell);
            let legal_moves = Move::ALL.into_iter().filter(|&step| size.neighbour(cell, step).is_some());
            CellEntry {
                coordinates: [row, !row, column, !column].map(|coordinate| coordinate as u8),
                legal_moves: MoveSet(legal_moves.map(|step| 1 << step as u8).sum()),
            }
        };
        Self { size, metric, cells: (0..size.cells()).map(create_entry).collect(), strides: size.strides() }
    }

    /// The row (axis 0) or column (axis 1) of `cell`.
    #[inline(always)]
    pub fn coordinate(&self, cell: usize, axis: usize) -> usize {
        self.cells[cell].coordinates[2 * axis].into()
    }

    /// Whether the move `step` of a blank in `blank` takes the tile that slides closer to `goal_cell`.
    #[inline(always)]
    pub fn reduces_distance(&self, blank: usize, step: Move, goal_cell: usize) -> bool {
        self.cells[goal_cell].coordinates[step as usize] >= self.cells[blank].coordinates[step as usize]
    }

    /// The cell to which a legal move takes the blank.
    #[inline(always)]
    pub fn neighbour(&self, blank: usize, step: Move) -> usize {
        blank.wrapping_add_signed(self.strides[step as usize])
    }

    /// The directions in which a blank in `blank` can move, without the inverse of `last_move` or, in the multi-tile
    /// metric, its whole axis.
    #[inline(always)]
    pub fn legal_moves(&self, blank: usize, last_move: Option<Move>) -> MoveSet {
        // Opposite moves differ in bit 0. With `Move::opposite` this compiles to a jump that is seldom predicted.
        let last_move = last_move.map_or(4, |step| step as u8);
        MoveSet(
            self.cells[blank].legal_moves.0
                & !(1 << (last_move ^ 1) | u8::from(self.metric == Metric::Mtm) << last_move),
        )
    }

    /// Whether a move that has taken the blank to `blank` can take it one step further.
    #[inline(always)]
    pub fn can_extend(&self, blank: usize, direction: Move) -> bool {
        self.metric == Metric::Mtm && self.cells[blank].legal_moves.contains(direction)
    }
}
