//! The Cantor expansion: a permutation's index in lexicographic order is the sum, over its items, of the
//! number of smaller items after it times the factorial of the number of items after it.

use super::{Board, Size, Tile};

/// 20! is the last factorial that fits 64 bits.
const MAX_RANKED_CELLS: usize = 20;

/// The rank of a permutation of `0..len`.
#[inline(always)]
pub(crate) fn cantor_rank(items: impl ExactSizeIterator<Item = usize>) -> u64 {
    let len = items.len();
    let mut unused = (1u32 << len) - 1;
    items.enumerate().fold(0, |rank, (index, item)| {
        unused ^= 1 << item;
        rank * (len - index) as u64 + u64::from((unused & ((1 << item) - 1)).count_ones())
    })
}

pub(crate) fn factorial(n: usize) -> u64 {
    (1..=n as u64).product()
}

/// The permutation of `0..len` that has a rank below `len!`.
pub(crate) fn cantor_unrank(len: usize, mut rank: u64) -> impl Iterator<Item = usize> {
    let mut unused: Vec<usize> = (0..len).collect();
    (0..len).rev().map(move |remaining_count| {
        let digit = rank / factorial(remaining_count);
        rank %= factorial(remaining_count);
        unused.remove(digit as usize)
    })
}

impl Board {
    /// The board's index, from 0, in the lexicographic order of all arrangements, with the blank as 0.
    /// Boards of more than 20 cells have none.
    ///
    /// ```
    /// use tileslide::{Board, Size};
    /// assert_eq!(Board::solved(Size::EIGHT).rank(), Some(46233));
    /// assert_eq!(Board::unrank(Size::EIGHT, 46233), Some(Board::solved(Size::EIGHT)));
    /// ```
    pub fn rank(&self) -> Option<u64> {
        (self.size().cells() <= MAX_RANKED_CELLS).then(|| cantor_rank(self.tiles().iter().map(|&tile| tile.into())))
    }

    /// The board with this [rank](Board::rank), if there is one.
    pub fn unrank(size: Size, rank: u64) -> Option<Self> {
        let cell_count = size.cells();
        (cell_count <= MAX_RANKED_CELLS && rank < factorial(cell_count))
            .then(|| Self::from_valid(size, cantor_unrank(cell_count, rank).map(|tile| tile as Tile).collect()))
    }
}
