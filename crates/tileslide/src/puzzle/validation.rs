//! Conversion of numbers to a [`Board`].

use std::fmt;

use super::{Board, Size, SizeError, Tile, board::repeat_per_cell};

/// Why some numbers or labels are not a [`Board`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BoardError {
    /// There are more or fewer numbers than cells.
    #[error("expected {} cells for {size}, found {found}", size.cells())]
    Count {
        /// The required size.
        size: Size,
        /// How many numbers there were.
        found: usize,
    },
    /// A row has another length than the first.
    #[error("expected {expected} cells in each row, found {found}")]
    RowLength {
        /// The length of the first row.
        expected: usize,
        /// The length of the first row that differs.
        found: usize,
    },
    /// The rows give an invalid size.
    #[error(transparent)]
    Size(#[from] SizeError),
    /// A number is negative or too high.
    #[error("a {size} board has no tile {number}; {missing}")]
    OutOfRange {
        /// The size of the board.
        size: Size,
        /// The first number that is out of range.
        number: i128,
        /// What no cell holds.
        missing: MissingTiles,
    },
    /// Among labels, this many cells could be the blank.
    #[error(
        "expected 1 blank among the labels, found {0}; write it, and nothing else, as `_` (in a goal, `?` is any tile)"
    )]
    BlankCount(usize),
    /// This label, escaped, cannot be written as one cell.
    #[error("expected a label without spaces, quotes, brackets or any of , ; : | & / \\, found `{0}`")]
    Label(String),
    /// A tile or the blank occurs more than once.
    #[error(fmt = format_repeated)]
    Repeated {
        /// The first tile that is repeated, or `None` for the blank.
        tile: Option<Tile>,
        /// How often it occurs.
        count: usize,
        /// What no cell holds.
        missing: MissingTiles,
    },
}

fn format_repeated(tile: &Option<Tile>, count: &usize, missing: &MissingTiles, f: &mut fmt::Formatter) -> fmt::Result {
    let name = tile.map_or("the blank".into(), |tile| format!("tile {tile}"));
    match count {
        2 => write!(f, "{name} appears twice and {missing}"),
        _ => write!(f, "{name} appears {count} times; {missing}"),
    }
}

/// The tiles that an invalid board lacks. It prints as `tiles 7 and 8 are missing`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MissingTiles {
    /// The tiles, in ascending order.
    pub tiles: Vec<Tile>,
    /// Whether the blank is missing too.
    pub includes_blank: bool,
}

impl fmt::Display for MissingTiles {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const MAX_LISTED_TILES: usize = 5;
        let mut names: Vec<String> = self.tiles.iter().take(MAX_LISTED_TILES).map(Tile::to_string).collect();
        names.extend((self.tiles.len() > names.len()).then(|| format!("{} more", self.tiles.len() - names.len())));
        names.extend(self.includes_blank.then(|| "the blank".into()));
        let noun = ["", "tile ", "tiles "][self.tiles.len().min(2)];
        match &names[..] {
            [others @ .., last] if !others.is_empty() => {
                write!(f, "{noun}{} and {last} are missing", others.join(", "))
            }
            _ => write!(f, "{noun}{} is missing", names.concat()),
        }
    }
}

impl Board {
    /// A board from its numbers in row-major order. The blank is 0 or, on a square board without a 0,
    /// the highest number.
    pub fn new<N: Copy + Into<i128>>(size: Size, numbers: &[N]) -> Result<Self, BoardError> {
        let numbers = numbers.iter().map(|&number| number.into());
        let is_highest_blank = size.width() == size.height() && numbers.clone().all(|number| number != 0);
        let blank = if is_highest_blank { size.cells() as i128 } else { 0 };
        Self::from_numbers(size, numbers.map(|number| (number != blank).then_some(number)), false)
    }

    /// A board from its rows, with the blank as for [`Board::new`].
    pub fn from_rows<N: Copy + Into<i128>>(rows: &[Vec<N>]) -> Result<Self, BoardError> {
        Self::new(Self::measure_rows(rows)?, &rows.concat())
    }

    pub(super) fn measure_rows<T>(rows: &[Vec<T>]) -> Result<Size, BoardError> {
        let width = rows.first().map_or(0, Vec::len);
        match rows.iter().find(|row| row.len() != width) {
            Some(row) => Err(BoardError::RowLength { expected: width, found: row.len() }),
            None => Ok(Size::new(width, rows.len())?),
        }
    }

    /// A board from its tiles' numbers in row-major order, with `None` for the blank.
    #[inline]
    pub(crate) fn from_numbers(
        size: Size,
        labels: impl ExactSizeIterator<Item = Option<i128>> + Clone,
        is_zero_based: bool,
    ) -> Result<Self, BoardError> {
        if labels.len() != size.cells() {
            return Err(BoardError::Count { size, found: labels.len() });
        }
        let (mut tiles, mut is_in_range) = (repeat_per_cell(0, size.cells()), true);
        for (cell, label) in tiles.iter_mut().zip(labels.clone()) {
            let tile = convert_label(label, size, is_zero_based);
            (*cell, is_in_range) = (tile.unwrap_or(0), is_in_range & tile.is_some());
        }
        let mut is_present = repeat_per_cell(false, size.cells());
        let is_present = is_present.as_mut_slice();
        tiles.iter().for_each(|&tile| is_present[usize::from(tile)] = true);
        if !is_in_range || is_present.contains(&false) {
            return Err(find_error(size, &labels.collect::<Vec<_>>(), is_zero_based));
        }
        let mut board = Self::from_valid(size, tiles);
        board.is_zero_based = is_zero_based;
        Ok(board)
    }
}

/// The tile with this label, unless a board of `size` has none.
#[inline(always)]
fn convert_label(label: Option<i128>, size: Size, is_zero_based: bool) -> Option<Tile> {
    let Some(label) = label else { return Some(0) };
    Tile::try_from(label)
        .ok()?
        .checked_add(is_zero_based.into())
        .filter(|&tile| (1..size.cells()).contains(&tile.into()))
}

/// The error about the first of `labels` that is out of range or repeated. There must be one.
#[cold]
fn find_error(size: Size, labels: &[Option<i128>], is_zero_based: bool) -> BoardError {
    let (mut is_present, mut first_invalid) = (vec![false; size.cells()], None);
    for &label in labels {
        match convert_label(label, size, is_zero_based).map(usize::from) {
            Some(tile) if !is_present[tile] => is_present[tile] = true,
            _ => first_invalid = first_invalid.or(Some(label)),
        }
    }
    let tiles =
        (1..size.cells()).filter(|&tile| !is_present[tile]).map(|tile| tile as Tile - Tile::from(is_zero_based));
    let missing = MissingTiles { tiles: tiles.collect(), includes_blank: !is_present[0] };
    match first_invalid.flatten() {
        Some(number) if convert_label(Some(number), size, is_zero_based).is_none() => {
            BoardError::OutOfRange { size, number, missing }
        }
        label => {
            let count = labels.iter().filter(|&&other| other == label).count();
            BoardError::Repeated { tile: label.map(|label| label as Tile), count, missing }
        }
    }
}
