//! Lookahead over the pending rows: where a valid board ends, and where an invalid one most likely ends.

use std::collections::VecDeque;

use smallvec::SmallVec;

use super::{
    cell::{Cell, count_tokens},
    error::ReadError,
    grid::{BoardOptions, build_board},
    row::Row,
};
use crate::puzzle::{Board, Size};

const MAX_NUMBER: usize = Size::MAX_SIDE * Size::MAX_SIDE;
/// One more than a board can have, so that a grid that is too tall is one error.
pub(super) const MAX_ROW_COUNT: usize = Size::MAX_SIDE + 1;
/// A longer row, padding included, is never part of a grid. This bounds the memory of the lookahead.
const MAX_GRID_ROW_CELLS: usize = 4 * Size::MAX_SIDE;

/// The decision depends on rows that have not been read.
#[derive(Clone, Copy, Debug)]
pub(super) struct NeedInput;

/// Which cells of each row are used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CellSelection {
    Literal,
    Alternative,
}

impl Row {
    pub fn get_cells(&self, selection: CellSelection) -> &[Cell] {
        self.alternative.as_ref().filter(|_| selection == CellSelection::Alternative).unwrap_or(&self.cells)
    }

    #[inline]
    fn get_width(&self, selection: CellSelection) -> usize {
        self.alternative
            .as_ref()
            .filter(|_| selection == CellSelection::Alternative)
            .map_or(self.width, |cells| count_tokens(cells))
    }

    pub fn can_be_in_grid(&self) -> bool {
        self.cells.len() <= MAX_GRID_ROW_CELLS
    }
}

/// Rows that make a valid board.
pub(super) struct ValidBoard {
    pub board: Board,
    pub row_count: usize,
    pub selection: CellSelection,
    /// Its first rows may be a board too.
    pub may_have_valid_prefix: bool,
}

/// The rows that come closest to a board. A cell is *correct* if it is the first blank, or the first occurrence of a
/// number that is not above the number of cells; the best rows maximise correct minus incorrect cells.
#[derive(Clone, Copy)]
pub(super) struct BestFit {
    /// The fewest and the most rows that reach the maximum.
    pub min_row_count: usize,
    pub max_row_count: usize,
    /// The counts at `min_row_count`.
    pub cell_count: usize,
    pub incorrect_count: usize,
    pub selection: CellSelection,
}

impl BestFit {
    fn score(self) -> isize {
        self.cell_count as isize - 2 * self.incorrect_count as isize
    }

    /// Whether the rows are a board apart from a few typos.
    pub fn is_plausible(self) -> bool {
        self.cell_count >= 4 && 4 * self.incorrect_count <= self.cell_count
    }
}

#[derive(Clone, Copy)]
pub(super) struct Window<'a> {
    pub rows: &'a VecDeque<Row>,
    /// No more rows follow.
    pub is_final: bool,
    pub options: BoardOptions,
}

impl<'a> Window<'a> {
    pub fn with_size(self, size: Option<Size>) -> Self {
        Self { options: BoardOptions { size, ..self.options }, ..self }
    }

    #[inline]
    pub fn get(self, index: usize) -> Result<Option<&'a Row>, NeedInput> {
        if self.is_final || index + 1 < self.rows.len() { Ok(self.rows.get(index)) } else { Err(NeedInput) }
    }

    /// Whether an explicit boundary separates row `index` from a grid that starts at row `start`. Empty lines are
    /// one unless the grid has as many between its own rows.
    pub fn is_separated(self, start: usize, index: usize) -> Result<bool, NeedInput> {
        let Some(row) = self.get(index)?.filter(|row| !row.prefix.is_boundary) else { return Ok(true) };
        if row.prefix.gap == 0 {
            return Ok(false);
        }
        let neighbor = if index == start + 1 { self.get(index + 1)? } else { self.get(index - 1)? };
        Ok(neighbor.is_some_and(|neighbor| !neighbor.prefix.is_boundary && row.prefix.gap > neighbor.prefix.gap))
    }

    pub fn build_board(self, start: usize, row_count: usize, selection: CellSelection) -> Result<Board, ReadError> {
        let rows = self.rows.range(start..start + row_count);
        build_board(rows.map(|row| (row.line, row.get_cells(selection))), self.options)
    }

    /// The tallest valid board that starts at row `start`. Only the one at row 0 may span an extra empty line; a later
    /// one is evidence of a boundary, and needs to be certain.
    pub fn find_valid_board(self, start: usize) -> Result<Option<ValidBoard>, NeedInput> {
        let mut has_alternative = false;
        match self.find_valid_board_in(start, CellSelection::Literal, &mut has_alternative)? {
            None if has_alternative => self.find_valid_board_in(start, CellSelection::Alternative, &mut false),
            board => Ok(board),
        }
    }

    fn find_valid_board_in(
        self,
        start: usize,
        selection: CellSelection,
        has_alternative: &mut bool,
    ) -> Result<Option<ValidBoard>, NeedInput> {
        // The row counts at which the cells are distinct and at most one number is too high.
        let mut candidates = SmallVec::<usize, 8>::new();
        let (mut seen, mut word_count, mut cell_count, mut width) = (NumberSet::default(), 0, 0, 0);
        let (mut highest, mut second_highest) = (0, 0);
        'rows: for row_count in 1..MAX_ROW_COUNT {
            let Some(row) = self.get(start + row_count - 1)? else { break };
            let cells = row.get_cells(selection);
            let is_whole_line = row.has_row_breaks || !row.can_be_in_grid();
            let is_past_end = row_count > 1
                && (row.prefix.is_boundary || (start > 0 && self.is_separated(start, start + row_count - 1)?));
            if is_past_end || row.result.is_some() {
                break;
            }
            *has_alternative |= row.alternative.is_some();
            if cells.is_empty() {
                continue;
            }
            let token_count = row.get_width(selection);
            if cell_count > 0 && (is_whole_line || token_count.abs_diff(width) > 1) {
                break;
            }
            for cell in cells {
                match *cell {
                    Cell::Number(number) if number as usize <= MAX_NUMBER => {
                        if !seen.insert(number as usize) {
                            break 'rows;
                        }
                        (highest, second_highest) = (highest.max(number), second_highest.max(highest.min(number)));
                    }
                    Cell::Number(_) | Cell::Word(_) => word_count += 1,
                    Cell::Empty | Cell::RowBreak => {}
                }
            }
            (width, cell_count) = (width.max(token_count), cell_count + token_count);
            if word_count > 1 || second_highest as usize > Size::MAX_SIDE * (width + 1) {
                break;
            }
            // Alone, `# 1 2 3` is a comment.
            let is_comment = row_count == 1 && cell_count == 4 && row.may_be_comment() && self.options.blank.is_none();
            if second_highest as usize <= cell_count && !is_comment {
                candidates.push(row_count);
            }
            if is_whole_line {
                break;
            }
        }
        while let Some(row_count) = candidates.pop() {
            let Ok(board) = self.build_board(start, row_count, selection) else { continue };
            if start > 0 || !self.splits_at_gap(row_count, &candidates, selection)? {
                return Ok(Some(ValidBoard {
                    board,
                    row_count,
                    selection,
                    may_have_valid_prefix: !candidates.is_empty(),
                }));
            }
        }
        Ok(None)
    }

    /// Whether a grid of `row_count` rows ends in mid-paragraph and spans an empty line beside a valid board.
    fn splits_at_gap(
        self,
        row_count: usize,
        candidates: &[usize],
        selection: CellSelection,
    ) -> Result<bool, NeedInput> {
        for index in 1..row_count {
            if self.is_separated(0, index)?
                && self.get(row_count)?.is_some_and(|next| next.prefix.gap == 0 && !next.prefix.is_boundary)
                && ((candidates.contains(&index) && self.build_board(0, index, selection).is_ok())
                    || self.find_valid_board(index)?.is_some())
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The best fit that starts at row `start`, which must exist.
    pub fn find_best_fit(self, start: usize) -> Result<BestFit, NeedInput> {
        let mut has_alternative = false;
        let literal = self.find_best_fit_in(start, CellSelection::Literal, &mut has_alternative)?;
        if !has_alternative || self.rows[start].may_be_comment() {
            return Ok(literal);
        }
        let alternative = self.find_best_fit_in(start, CellSelection::Alternative, &mut false)?;
        Ok(if alternative.score() >= literal.score() { alternative } else { literal })
    }

    pub fn find_best_fit_in(
        self,
        start: usize,
        selection: CellSelection,
        has_alternative: &mut bool,
    ) -> Result<BestFit, NeedInput> {
        /// A typo may make a row this much longer or shorter than the first.
        const MAX_WIDTH_DIFFERENCE: usize = 2;
        let first_row = &self.rows[start];
        let width = first_row.get_width(selection);
        let mut best = BestFit { min_row_count: 0, max_row_count: 0, cell_count: 0, incorrect_count: 0, selection };
        let (mut seen, mut cell_count, mut correct_count) = (NumberSet::default(), 0, 0);
        for row_count in 1..=MAX_ROW_COUNT {
            let index = start + row_count - 1;
            if row_count > 1 && (!first_row.can_be_in_grid() || self.is_separated(start, index)?) {
                break;
            }
            let row = &self.rows[index];
            *has_alternative |= row.alternative.is_some();
            let (cells, previous_count, mut repeat_count) = (row.get_cells(selection), cell_count, 0);
            let token_count = row.get_width(selection);
            if row_count > 1 && token_count == 0 {
                continue;
            } else if row_count > 1 && (token_count.abs_diff(width) > MAX_WIDTH_DIFFERENCE || !row.can_be_in_grid()) {
                break;
            }
            let previous_width = if row_count > 1 { self.rows[index - 1].get_width(selection) } else { width };
            let changes_width = row_count > 2 && token_count != width && token_count != previous_width;
            if changes_width && !cells.contains(&Cell::Empty) && self.find_valid_board(index)?.is_some() {
                break;
            }
            for cell in cells.iter().filter(|cell| cell.is_token()) {
                let number = if let Cell::Number(number) = *cell { number as usize } else { 0 };
                if number <= MAX_NUMBER && seen.insert(number) {
                    correct_count += usize::from(number <= previous_count);
                } else {
                    repeat_count += 1;
                }
            }
            // An extra space makes two repeats of one tile, which count as one.
            let surplus = usize::from(token_count > width.max(previous_width) && repeat_count > 1);
            if row_count > 1 && 2 * (repeat_count - surplus) > token_count - surplus {
                break;
            }
            cell_count += token_count - surplus;
            correct_count += (previous_count + 1..=cell_count).filter(|&number| seen.contains(number)).count();
            // Unless a cell is missing, the number `cell_count` can only be the blank.
            let has_two_blanks = token_count >= width && seen.contains(0) && seen.contains(cell_count);
            let incorrect_count = cell_count + usize::from(has_two_blanks) - correct_count;
            let fit =
                BestFit { min_row_count: row_count, max_row_count: row_count, cell_count, incorrect_count, selection };
            // Fewer than four cells are no board, so they lose a tie.
            if row_count == 1 || fit.score() > best.score() - isize::from(best.cell_count < 4) {
                best = fit;
            } else if fit.score() == best.score() {
                best.max_row_count = row_count;
            }
        }
        Ok(best)
    }
}

/// A bit set that needs no allocation for small boards.
#[derive(Default)]
struct NumberSet {
    low: u64,
    high: Vec<u64>,
}

impl NumberSet {
    /// Returns whether `number` is new.
    #[inline]
    fn insert(&mut self, number: usize) -> bool {
        let word = match (number / 64).checked_sub(1) {
            None => &mut self.low,
            Some(index) => {
                self.high.resize(self.high.len().max(index + 1), 0);
                &mut self.high[index]
            }
        };
        let is_new = *word >> (number % 64) & 1 == 0;
        *word |= 1 << (number % 64);
        is_new
    }

    #[inline]
    fn contains(&self, number: usize) -> bool {
        let word = (number / 64).checked_sub(1).map_or(Some(&self.low), |index| self.high.get(index));
        word.is_some_and(|word| word >> (number % 64) & 1 == 1)
    }
}
