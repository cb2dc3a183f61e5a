use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use smallvec::SmallVec;

use super::{Cursor, Metric, Move, Moves, Size, labels::Labeling};

/// The number on a tile. 0 is the blank.
pub type Tile = u16;

/// A list with one element per cell, which needs no allocation up to 4x4.
pub(crate) type PerCell<T> = SmallVec<T, 16>;

/// `len` copies of `value`. Collecting an iterator would push them one at a time.
#[inline]
pub(crate) fn repeat_per_cell<T: Copy>(value: T, len: usize) -> PerCell<T> {
    if len <= 16 { SmallVec::inline_with_length([value; 16], len) } else { vec![value; len].into() }
}

/// An arrangement of the tiles 1 to n - 1 and one blank on n cells. The tiles may have [labels](Board::from_labels).
///
/// ```
/// use tileslide::{Board, Move};
/// let mut board: Board = "1 2 3 4 5 6 7 x 8".parse()?;
/// assert_eq!(board.slide(Move::Right), Some(8));
/// assert_eq!(board, Board::solved(board.size()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Board {
    size: Size,
    blank: u16,
    tiles: PerCell<Tile>,
    /// Its text numbered the tiles from 0, so each prints as one less. Equality ignores this.
    pub(super) is_zero_based: bool,
    pub(super) labeling: Option<Arc<Labeling>>,
}

impl PartialEq for Board {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size
            && if self.has_labels() && other.has_labels() {
                self.list_cell_labels().eq(other.list_cell_labels())
            } else {
                self.tiles() == other.tiles() && self.labeling == other.labeling
            }
    }
}

impl Eq for Board {}

impl Hash for Board {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.size.hash(state);
        if self.has_labels() {
            self.list_cell_labels().for_each(|label| label.hash(state))
        } else {
            self.tiles().hash(state)
        }
    }
}

/// A move that would take the blank off the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("move {number} takes the blank {} off the board", step.word())]
pub struct IllegalMove {
    /// Its position in the sequence, from 1.
    pub number: usize,
    /// The move.
    pub step: Move,
}

impl IllegalMove {
    /// This error of `moves`, with its position counted in `metric`.
    #[cold]
    pub fn with_metric(self, metric: Metric, moves: &Moves) -> Self {
        Self { number: moves.iter().take(self.number).collect::<Moves>().count(metric), ..self }
    }
}

impl Board {
    /// A board from tiles known to be a permutation.
    #[inline]
    pub(crate) fn from_valid(size: Size, tiles: PerCell<Tile>) -> Self {
        // A sum has no branch to mispredict, as a search for the blank would.
        let blank = tiles.iter().enumerate().map(|(cell, &tile)| if tile == 0 { cell as u16 } else { 0 }).sum();
        Self { size, blank, tiles, is_zero_based: false, labeling: None }
    }

    /// The tiles in order, with the blank last.
    pub fn solved(size: Size) -> Self {
        Self::with_blank_at(size, size.cells() - 1)
    }

    /// The tiles in order around a blank in `blank_cell`.
    pub(crate) fn with_blank_at(size: Size, blank_cell: usize) -> Self {
        let get_tile =
            |cell: usize| if cell == blank_cell { 0 } else { (cell + usize::from(cell < blank_cell)) as Tile };
        let mut tiles = repeat_per_cell(0, size.cells());
        tiles.iter_mut().enumerate().for_each(|(cell, tile)| *tile = get_tile(cell));
        Self::from_valid(size, tiles)
    }

    /// The `rank`-th tile in row-major order, counting from 1 and skipping the blank. Rank 0 is the blank.
    #[inline]
    pub(crate) fn get_tile_by_rank(&self, rank: usize) -> Tile {
        if rank == 0 { 0 } else { self.tiles()[rank - usize::from(rank <= self.blank())] }
    }

    /// A tile's number minus the number that its text had.
    #[inline]
    pub(crate) fn label_offset(&self) -> Tile {
        self.is_zero_based.into()
    }

    /// The width and height.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// The tiles in row-major order, with 0 for the blank.
    #[inline]
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// The rows, top first.
    pub fn rows(&self) -> impl Iterator<Item = &[Tile]> {
        self.tiles.chunks(self.size.width())
    }

    /// The cell of the blank.
    #[inline]
    pub fn blank(&self) -> usize {
        self.blank.into()
    }

    /// Moves the blank and returns the tile that slid, or `None` at the edge.
    #[inline]
    pub fn slide(&mut self, step: Move) -> Option<Tile> {
        let cell = self.size.neighbour(self.blank(), step)?;
        let tile = self.tiles[cell];
        self.swap(cell, self.blank());
        Some(tile)
    }

    /// Applies moves in order, and stops before the first illegal one.
    pub fn apply_moves(&mut self, moves: impl IntoIterator<Item = Move>) -> Result<(), IllegalMove> {
        self.apply_moves_with(moves, |_| ())
    }

    /// Like [`Board::apply_moves`], and passes each tile that slides to `visit`.
    #[inline]
    pub(crate) fn apply_moves_with(
        &mut self,
        moves: impl IntoIterator<Item = Move>,
        mut visit: impl FnMut(Tile),
    ) -> Result<(), IllegalMove> {
        let (mut cursor, tiles) = (Cursor::new(self.size, self.blank()), self.tiles.as_mut_slice());
        let mut outcome = Ok(());
        for (index, step) in moves.into_iter().enumerate() {
            let blank = cursor.cell();
            if !cursor.try_step(step) {
                outcome = Err(IllegalMove { number: index + 1, step });
                break;
            }
            visit(tiles[cursor.cell()]);
            tiles[blank] = tiles[cursor.cell()];
        }
        tiles[cursor.cell()] = 0;
        self.blank = cursor.cell() as u16;
        outcome
    }

    /// Swaps the contents of any two cells. It panics if `a` or `b` is out of range.
    #[inline]
    pub fn swap(&mut self, a: usize, b: usize) {
        self.tiles.swap(a, b);
        if self.blank() == a || self.blank() == b {
            self.blank = (a + b - self.blank()) as u16;
        }
    }

    /// Lets `permute` reorder the tiles. It returns the blank's new cell.
    #[inline(always)]
    pub(crate) fn permute_tiles(&mut self, permute: impl FnOnce(&mut [Tile]) -> usize) {
        self.blank = permute(&mut self.tiles) as u16;
        debug_assert_eq!(self.tiles[self.blank()], 0);
    }

    /// The cell of each tile, by tile number.
    pub(crate) fn to_cells_by_tile(&self) -> PerCell<u16> {
        let mut cells: PerCell<u16> = repeat_per_cell(0, self.tiles.len());
        self.tiles.iter().enumerate().for_each(|(cell, &tile)| cells[usize::from(tile)] = cell as u16);
        cells
    }
}
