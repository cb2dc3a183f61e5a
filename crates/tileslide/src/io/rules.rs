//! The meaning of the next rows: the first that applies of a valid board, a header, a board of labels, a title
//! and an invalid board.

use super::{
    cell::Cell,
    error::{ParseErrorKind, ReadError},
    headers::Header,
    row::Row,
    window::{CellSelection, MAX_ROW_COUNT, NeedInput, ValidBoard, Window},
};
use crate::puzzle::{Board, Size};

/// Parser state derived from earlier rows.
#[derive(Clone, Debug, Default)]
pub(super) struct Context {
    pub board_count: u64,
    pub goal_count: u64,
    pub header_size: Option<Size>,
    /// The size comes from a title, so it only shapes rows that have its number of cells.
    pub is_size_hint: bool,
    /// The line and value of a number before the first board: the side of the boards or their count.
    pub leading_number: Option<(u64, u32)>,
    pub has_other_side: bool,
    /// The line and first word of the last title.
    pub title: Option<(u64, Cell)>,
    /// The size of the last valid board, and of the last valid grid.
    pub previous_size: Option<Size>,
    pub grid_size: Option<Size>,
    pub follows_one_line_board: bool,
}

/// The meaning of the next rows.
pub(super) enum Step {
    Board {
        row_count: usize,
        result: Result<Board, ReadError>,
    },
    /// Two boards with one error.
    AmbiguousBoards {
        row_count: usize,
        kind: ParseErrorKind,
    },
    Header(Header),
    Title,
    Comment,
}

/// The grammar's decisions, which change nothing and so can be repeated after [`NeedInput`].
#[derive(Clone, Copy)]
pub(super) struct Rules<'a> {
    pub window: Window<'a>,
    pub context: &'a Context,
}

impl Rules<'_> {
    pub fn find_step(self, row: &Row) -> Result<Step, NeedInput> {
        if let Some(result) = &row.result {
            return Ok(Step::Board { row_count: 1, result: (**result).clone().map_err(|kind| kind.at_line(row.line)) });
        }
        if self.is_column_header(row)? || (self.is_numbered_title(0)? && self.is_title(0)?) {
            return Ok(Step::Title);
        }
        let header = self.find_header(0)?;
        if let Some(valid) = self.window.find_valid_board(0)? {
            // `1234` and `12x3` are headers before they are 2x2 boards.
            let is_short_token = valid.row_count == 1 && row.is_compact && row.width == 4;
            let yields_to_header = header.is_some() && (is_short_token || !self.starts_board(valid.row_count)?);
            if !yields_to_header && !self.is_part_of_labelled_board(&valid)? && self.ends_after(&valid)? {
                return self.check_boundary(valid);
            }
        }
        if let Some(header) = header {
            return Ok(Step::Header(header));
        } else if let Some(step) = self.find_labelled_step()? {
            return Ok(step);
        } else if row.is_symbols || (row.may_be_comment() && !self.is_grid_row(0)?) {
            return Ok(Step::Comment);
        } else if self.is_title(0)? {
            return Ok(Step::Title);
        }
        let (row_count, selection) = self.find_error_extent()?;
        let result = if row_count == 1 && row.is_text() {
            let words: Vec<_> = row.cells.iter().filter(|cell| cell.is_token()).take(6).map(Cell::to_string).collect();
            Err(ParseErrorKind::UnexpectedText(words.join(" ")).at_line(row.line))
        } else {
            self.window.build_board(0, row_count, selection)
        };
        Ok(Step::Board { row_count, result })
    }

    /// Whether a valid board is complete, rather than the first rows of a larger grid with a typo.
    fn ends_after(self, valid: &ValidBoard) -> Result<bool, NeedInput> {
        let (window, size, end) = (self.window, valid.board.size(), valid.row_count);
        if window.options.size.is_some() || window.is_separated(0, end)? {
            return Ok(true);
        }
        // After a rectangle, a row of its width is suspect even if it repeats tiles.
        let is_usual_shape = size.width() == size.height()
            || self.context.previous_size == Some(size)
            || end == 1
            || window.rows[end].width != size.width();
        let next_row = &window.rows[end];
        let is_repeat =
            |cell: &&Cell| matches!(cell, Cell::Number(tile) if (1..size.cells()).contains(&(*tile as usize)));
        let repeats_tiles = || 2 * next_row.cells.iter().filter(is_repeat).count() > next_row.width + 1;
        if is_usual_shape && repeats_tiles() {
            return Ok(true);
        }
        let fit = window.find_best_fit_in(0, valid.selection, &mut false)?;
        if is_usual_shape && fit.max_row_count <= end {
            return Ok(true);
        } else if fit.min_row_count > end
            && self.starts_board(fit.min_row_count)?
            && window.get(fit.min_row_count)?.is_some()
        {
            return Ok(false);
        }
        let next = window.find_best_fit(end)?;
        Ok((next.is_plausible() && next.cell_count == size.cells()) || self.starts_record(end)?)
    }

    /// Refuses a grid whose last rows fit the next grid equally well.
    fn check_boundary(self, valid: ValidBoard) -> Result<Step, NeedInput> {
        let (window, size, end) = (self.window, valid.board.size(), valid.row_count);
        if valid.may_have_valid_prefix
            && !window.is_separated(0, end)?
            && let Some(next) = window.find_valid_board(end)?
            && next.row_count < end
            && window.rows[end].width == size.width()
            && window.build_board(0, next.row_count, valid.selection).is_ok()
            && !window.rows[end].has_row_breaks
            && self.starts_record(end + next.row_count)?
        {
            let kind = ParseErrorKind::AmbiguousBoundary(size, next.board.size());
            return Ok(Step::AmbiguousBoards { row_count: end + next.row_count, kind });
        }
        Ok(Step::Board { row_count: end, result: Ok(valid.board) })
    }

    /// Whether row `index` follows a boundary or starts a valid board.
    fn starts_board(self, index: usize) -> Result<bool, NeedInput> {
        Ok(self.window.is_separated(0, index)? || self.window.find_valid_board(index)?.is_some())
    }

    /// Whether the rows from 0 certainly end before row `index`.
    fn starts_record(self, index: usize) -> Result<bool, NeedInput> {
        Ok(self.starts_board(index)?
            || self.window.rows[index].is_symbols
            || self.find_header(index)?.is_some()
            || self.is_title(index)?)
    }

    /// The number of rows of an invalid board, and their reading.
    fn find_error_extent(self) -> Result<(usize, CellSelection), NeedInput> {
        let window = self.window;
        let fit = window.find_best_fit(0)?;
        // Among one-line boards each invalid line counts by itself, unless the lines resemble a grid.
        let resembles_grid = fit.max_row_count > 1 && (fit.is_plausible() || fit.max_row_count >= window.rows[0].width);
        let is_stray_line =
            window.get(1)?.is_some_and(|next| next.width > window.rows[0].width + 1) && self.starts_board(1)?;
        if is_stray_line || (self.context.follows_one_line_board && !resembles_grid) {
            return Ok((1, fit.selection));
        }
        let sized_row_count = self.count_rows_by_size()?;
        for row_count in sized_row_count.into_iter().chain([fit.min_row_count, fit.max_row_count]) {
            if self.starts_record(row_count)? {
                return Ok((row_count, fit.selection));
            }
        }
        // A board with a missing row ends where one of the usual size starts.
        let usual_size = window.options.size.or(self.context.previous_size);
        for row_count in 1..sized_row_count.unwrap_or(fit.max_row_count) {
            if window.find_valid_board(row_count)?.is_some_and(|next| Some(next.board.size()) == usual_size) {
                return Ok((row_count, fit.selection));
            }
        }
        let mut row_count = sized_row_count.unwrap_or(fit.max_row_count);
        while row_count < MAX_ROW_COUNT
            && !self.starts_record(row_count)?
            && window.rows.range(row_count - 1..=row_count).all(Row::can_be_in_grid)
            && !window.find_best_fit(row_count)?.is_plausible()
        {
            row_count += 1;
        }
        Ok((row_count, fit.selection))
    }

    /// The height of the required or the last size, if that many rows follow and have about its number of cells.
    fn count_rows_by_size(self) -> Result<Option<usize>, NeedInput> {
        let Some(size) = self.window.options.size.or(self.context.previous_size) else { return Ok(None) };
        let mut cell_count = self.window.rows[0].width;
        for index in 1..size.height() {
            if cell_count > size.cells() || self.window.is_separated(0, index)? {
                return Ok(None);
            }
            cell_count += self.window.rows[index].width;
        }
        Ok((cell_count.abs_diff(size.cells()) < size.width()).then_some(size.height()))
    }
}
