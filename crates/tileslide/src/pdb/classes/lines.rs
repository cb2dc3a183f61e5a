//! The multi-tile metric as a bipartite graph.
//!
//! Pushes along a row keep the row-major order of the tiles, and pushes along a column keep the column-major order. So
//! the boards that one push connects share a *line state*: the blank's row or column, and the sequence of the tiles in
//! that order. Each board is the edge between its two line states. Shortest solutions alternate between the axes, so a
//! solution of n pushes is a path through n line states.

use std::ops::Range;

use super::Sequence;
use crate::puzzle::{Move, Size};

/// The rows and then the columns of one size, numbered together.
#[derive(Clone, Copy)]
pub(crate) struct Lines(pub Size);

impl Lines {
    /// The most lines of a board of up to 16 cells.
    pub const MAX_COUNT: usize = 10;

    pub fn count(self) -> usize {
        self.0.height() + self.0.width()
    }

    /// 0 for a row, 1 for a column.
    pub fn get_axis(self, line: usize) -> usize {
        usize::from(line >= self.0.height())
    }

    pub fn list_axis_lines(self, axis: usize) -> Range<usize> {
        if axis == 0 { 0..self.0.height() } else { self.0.height()..self.count() }
    }

    pub fn list_crossing_lines(self, line: usize) -> Range<usize> {
        self.list_axis_lines(1 - self.get_axis(line))
    }

    /// The row and the column of `cell`.
    pub fn get_cell_lines(self, cell: usize) -> [usize; 2] {
        let (row, column) = self.0.to_coordinates(cell);
        [row, self.0.height() + column]
    }

    /// The number of `line` on the transposed board.
    pub fn transpose_line(self, line: usize) -> usize {
        (line + self.0.width()) % self.count()
    }

    /// The direction and the number of the steps that take the blank between two parallel lines.
    pub fn find_push(self, from: usize, to: usize) -> (Move, usize) {
        (Move::ALL[2 * self.get_axis(from) + usize::from(to > from)], from.abs_diff(to))
    }

    /// The cells other than `blank`, in the order that pushes along `axis` keep.
    pub fn list_cells(self, axis: usize, blank: usize) -> impl Iterator<Item = usize> + Clone {
        let (width, height) = (self.0.width(), self.0.height());
        let to_cell = move |index: usize| if axis == 0 { index } else { index % height * width + index / height };
        (0..self.0.cells()).map(to_cell).filter(move |&cell| cell != blank)
    }

    /// The sequence of a line state on `axis`, for a board with `get_tile(cell)` in each cell but `blank`.
    pub fn create_sequence(self, axis: usize, blank: usize, padding: u8, get_tile: impl Fn(usize) -> u8) -> Sequence {
        let mut sequence = [padding; _];
        sequence.iter_mut().zip(self.list_cells(axis, blank)).for_each(|(tile, cell)| *tile = get_tile(cell));
        sequence
    }

    /// For each position in the sequence of line `to`, its position in that of line `from`, with the blank where they
    /// cross.
    pub fn list_source_positions(self, from: usize, to: usize) -> impl Iterator<Item = usize> {
        let blank = from.min(to) * self.0.width() + from.max(to) - self.0.height();
        let find_position =
            move |cell| self.list_cells(self.get_axis(from), blank).take_while(|&other| other != cell).count();
        self.list_cells(self.get_axis(to), blank).map(find_position)
    }

    /// [`Lines::list_source_positions`], with the padding from the last position.
    pub fn create_shuffle(self, from: usize, to: usize) -> Sequence {
        let mut positions = self.list_source_positions(from, to);
        std::array::from_fn(|_| positions.next().map_or(15, |position| position as u8))
    }
}

/// Element `i` of the result is element `indices[i]` of `elements`.
pub(super) fn gather(elements: Sequence, indices: Sequence) -> Sequence {
    indices.map(|index| elements[usize::from(index % 16)])
}
