//! Multi-tile pushes.

use std::iter;

use super::{Board, Move, Moves};

impl Board {
    /// The moves that push the tile in `cell` towards the blank, with every tile between them. There are
    /// none unless it is in the blank's row or column.
    ///
    /// ```
    /// let board: tileslide::Board = "1 2 3 4 5 6 7 8 x".parse()?;
    /// let pushes = [2, 7, 4, 8, 99].map(|cell| board.moves_to_push(cell).to_string());
    /// assert_eq!(pushes, ["uu", "l", "", "", ""]);
    /// # Ok::<(), tileslide::ReadError>(())
    /// ```
    pub fn moves_to_push(&self, cell: usize) -> Moves {
        let find_moves = |step: Move| {
            let mut line = iter::successors(Some(self.blank()), |&from| self.size().neighbour(from, step));
            line.position(|other| other == cell).map(|count| iter::repeat_n(step, count).collect())
        };
        Move::ALL.into_iter().find_map(find_moves).unwrap_or_default()
    }
}
