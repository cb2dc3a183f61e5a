use super::Size;
use crate::runtime::SetBits;

/// One of the eight reflections and rotations of a board: flip the rows, flip the columns, then transpose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Symmetry {
    pub flip_rows: bool,
    pub flip_columns: bool,
    pub transpose: bool,
}

impl Symmetry {
    /// All eight, the identity first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self { flip_rows: bits & 1 != 0, flip_columns: bits & 2 != 0, transpose: bits & 4 != 0 })
    }

    /// The size of the image of a board.
    pub fn map_size(self, size: Size) -> Size {
        if self.transpose { size.transposed() } else { size }
    }

    /// The image of `cell` on a board of `size`.
    pub fn map_cell(self, size: Size, cell: usize) -> usize {
        let (row, column) = size.to_coordinates(cell);
        let row = if self.flip_rows { size.height() - 1 - row } else { row };
        let column = if self.flip_columns { size.width() - 1 - column } else { column };
        if self.transpose { column * size.height() + row } else { row * size.width() + column }
    }

    /// The image of a bit set of cells.
    pub fn map_cells(self, size: Size, cells: u32) -> u32 {
        SetBits(cells.into()).map(|cell| 1 << self.map_cell(size, cell)).sum()
    }
}
