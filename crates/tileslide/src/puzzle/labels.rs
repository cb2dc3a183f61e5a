//! Boards whose tiles have labels. The tiles are still numbered, so such a board moves like any other.

use std::{borrow::Cow, sync::Arc};

use super::{Board, BoardError, Size, Tile};

/// In a goal, the label of a cell that accepts any tile.
pub(crate) const WILDCARD: &str = "?";
/// The spellings of the blank beside other labels. The first that occurs is the blank.
const BLANKS: [&str; 5] = ["_", "", "-1", "None", "null"];
/// These may be labels too, so one is the blank only if no other could be.
const POSSIBLE_BLANKS: [&str; 5] = ["0", ".", "*", "-", "x"];
/// They separate cells or moves in text. Without them, a label needs no quoting in JSON either.
const RESERVED_CHARACTERS: &str = ",;:|&/\\\"'`()[]{}";

/// What identifies each tile, by its number.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Labeling {
    /// Element 0 is the blank as it was written, or [`WILDCARD`] in a goal that does not place it.
    Text(Vec<Box<str>>),
    /// In a goal of numbered tiles: the tiles of one group, from 1, may end in each other's cells.
    Groups(Vec<u16>),
}

impl Board {
    /// A board from any labels in row-major order. They may repeat, and in a goal `?` accepts any tile.
    ///
    /// The blank is `blank` if that is given, and otherwise `_`, the empty string, `-1`, `None` or `null`. Failing
    /// those, it is a single `0`, `.`, `*` or `-`, or `x` among numbers. A goal with a `?` needs none.
    ///
    /// ```
    /// use tileslide::{Board, Goal, Puzzle, Solver};
    /// let size = "3x2".parse()?;
    /// let start = Board::from_labels(size, &["O", "_", "T", "O", "L", "S"], None)?;
    /// let puzzle = Puzzle::with_goal(start, &Goal::parse("T O O/? ? ?", None)?)?;
    /// let solution = Solver::new().solve(&puzzle)?.solution().expect("it is solvable");
    /// assert!(solution.is_optimal());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_labels(size: Size, labels: &[impl AsRef<str>], blank: Option<&str>) -> Result<Self, BoardError> {
        let labels: Vec<&str> = labels.iter().map(AsRef::as_ref).collect();
        if labels.len() != size.cells() {
            return Err(BoardError::Count { size, found: labels.len() });
        }
        let blank_cell = find_blank(&labels, blank)?;
        let other_labels = labels.iter().enumerate().filter(|&(cell, _)| cell != blank_cell).map(|(_, &label)| label);
        let blank_label = Some(labels[blank_cell]).filter(|label| !label.is_empty()).unwrap_or("_");
        let tile_labels: Vec<Box<str>> = std::iter::once(blank_label).chain(other_labels).map(Into::into).collect();
        let is_reserved = |character: char| {
            character.is_whitespace() || character.is_control() || RESERVED_CHARACTERS.contains(character)
        };
        match tile_labels.iter().find(|label| label.is_empty() || label.contains(is_reserved)) {
            Some(label) => Err(BoardError::Label(format!("{:.40}", label.escape_debug().to_string()))),
            None => Ok(Self::with_blank_at(size, blank_cell).apply_labels(tile_labels)),
        }
    }

    /// A board from the labels of its rows, as for [`Board::from_labels`].
    pub fn from_label_rows(rows: &[Vec<impl AsRef<str>>], blank: Option<&str>) -> Result<Self, BoardError> {
        Self::from_labels(Self::measure_rows(rows)?, &rows.iter().flatten().collect::<Vec<_>>(), blank)
    }

    /// This board with a label for each tile, or the numbered board that they spell.
    fn apply_labels(mut self, tile_labels: Vec<Box<str>>) -> Self {
        let parse_label = |label: &str| label.parse::<Tile>().ok().filter(|number| number.to_string() == label);
        let get_number =
            |&tile: &Tile| (tile > 0).then(|| parse_label(&tile_labels[usize::from(tile)]).map_or(-1, i128::from));
        let is_numeric =
            tile_labels[1..].iter().all(|label| label.starts_with(|character: char| character.is_ascii_digit()));
        if is_numeric && let Ok(board) = Self::from_numbers(self.size(), self.tiles().iter().map(get_number), false) {
            return board;
        }
        self.labeling = Some(Arc::new(Labeling::Text(tile_labels)));
        self
    }

    /// Whether the tiles are simply 1 to n - 1: they have no labels, and as a goal each has one cell.
    #[inline]
    pub fn is_numbered(&self) -> bool {
        self.labeling.is_none()
    }

    /// Whether the tiles have labels of their own, in place of their numbers.
    #[inline]
    pub fn has_labels(&self) -> bool {
        self.get_tile_labels().is_some()
    }

    #[inline]
    pub(super) fn get_tile_labels(&self) -> Option<&[Box<str>]> {
        if let Some(Labeling::Text(tile_labels)) = self.labeling.as_deref() { Some(tile_labels) } else { None }
    }

    /// The label of each cell that does not hold the blank, whose spelling is ignored.
    pub(super) fn list_cell_labels(&self) -> impl Iterator<Item = Option<&str>> {
        let get_cell_label = |&tile: &Tile| {
            Some(&*self.get_tile_labels()?[usize::from(tile)]).filter(|&label| tile > 0 || label == WILDCARD)
        };
        self.tiles().iter().map(get_cell_label)
    }

    /// The text of one of [`Board::tiles`]: its label, or else its number as it was read, which may count from 0.
    pub fn get_label(&self, tile: Tile) -> Cow<'_, str> {
        match self.get_tile_labels() {
            Some(tile_labels) => Cow::Borrowed(&tile_labels[usize::from(tile)]),
            None => (i32::from(tile) - i32::from(self.label_offset())).to_string().into(),
        }
    }

    /// The label of each cell, in row-major order.
    pub fn labels(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.tiles().iter().map(|&tile| self.get_label(tile))
    }

    /// The same tiles in ascending order, with the blank last.
    pub(super) fn to_sorted(&self) -> Self {
        let board = Self::solved(self.size());
        let Some(mut tile_labels) = self.get_tile_labels().map(<[_]>::to_vec) else { return board };
        tile_labels[1..].sort_by_cached_key(|label| (label.parse().unwrap_or(u64::MAX), label.clone()));
        board.apply_labels(tile_labels)
    }

    /// A start that is at this goal. Its wildcards become the blank and the lowest numbers that are no other tile's.
    pub fn to_start(&self) -> Self {
        let mut board = self.clone();
        board.labeling = None;
        let Some(tile_labels) = self.get_tile_labels() else { return board };
        let used_labels: rustc_hash::FxHashSet<&str> = tile_labels.iter().map(|label| &**label).collect();
        let mut numbers = (1..).map(|number: u32| number.to_string()).filter(|number| !used_labels.contains(&**number));
        let fill_wildcard = |(tile, label): (usize, &str)| match label {
            WILDCARD if tile == 0 => "_".into(),
            WILDCARD => numbers.next().unwrap_or_default().into(),
            _ => label.into(),
        };
        board.apply_labels(tile_labels.iter().map(|label| &**label).enumerate().map(fill_wildcard).collect())
    }
}

/// The cell of the blank, which is the last wildcard if `labels` has no other.
fn find_blank(labels: &[&str], named_blank: Option<&str>) -> Result<usize, BoardError> {
    let count_cells = |token: &str| labels.iter().filter(|&&label| label == token).count();
    // Beside other letters, `x` is one of them.
    let is_digits = |label: &&str| label.bytes().all(|byte| byte.is_ascii_digit());
    let allows_x = || labels.iter().all(|label| is_digits(label) || ["x", WILDCARD].contains(label));
    let mut candidates: Vec<&str> = match named_blank {
        Some(token) => vec![token],
        None => BLANKS.into_iter().find(|token| labels.contains(token)).into_iter().collect(),
    };
    if candidates.is_empty() {
        let is_possible = |token: &&str| count_cells(token) == 1 && (*token != "x" || allows_x());
        candidates.extend(POSSIBLE_BLANKS.into_iter().filter(is_possible));
    }
    let count = candidates.iter().map(|token| count_cells(token)).sum();
    let token = if count == 0 { WILDCARD } else { candidates[0] };
    labels.iter().rposition(|&label| label == token).filter(|_| count < 2).ok_or(BoardError::BlankCount(count))
}
