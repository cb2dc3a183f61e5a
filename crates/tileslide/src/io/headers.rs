//! The rules for rows that belong to no board: headers and titles.

use super::{
    cell::Cell,
    label::Role,
    row::Row,
    rules::Rules,
    window::{CellSelection, NeedInput},
};
use crate::puzzle::Size;

#[derive(Clone, Copy)]
pub(super) enum Header {
    Size(Size),
    /// The side of the boards or their count.
    LeadingNumber(u32),
}

impl Rules<'_> {
    /// Whether `row` is the first, and numbers the columns of the valid grid below it.
    pub fn is_column_header(self, row: &Row) -> Result<bool, NeedInput> {
        let window = self.window;
        if self.context.board_count > 0
            || !(row.counts_up_from(0) || row.counts_up_from(1))
            || window.is_separated(0, 1)?
        {
            return Ok(false);
        }
        let has_grid = window
            .find_valid_board(1)?
            .is_some_and(|grid| grid.row_count > 1 && grid.board.size().width() == row.width);
        Ok(has_grid && window.find_valid_board(0)?.is_none_or(|valid| valid.row_count == 1) && !self.is_grid_row(0)?)
    }

    /// Whether row `index`, which could be a header, title or comment, rather starts a grid with at most one typo.
    pub fn is_grid_row(self, index: usize) -> Result<bool, NeedInput> {
        let (window, row) = (self.window.with_size(None), &self.window.rows[index]);
        let width = row.width;
        let Some(next) =
            window.get(index + 1)?.filter(|next| next.width > 1 && !(row.may_be_comment() && next.may_be_comment()))
        else {
            return Ok(false);
        };
        if next.width != width && (next.width.abs_diff(width) > 1 || window.find_valid_board(index + 1)?.is_some()) {
            return Ok(false);
        }
        let fit = window.find_best_fit_in(index, CellSelection::Literal, &mut false)?;
        Ok(fit.max_row_count > 1 && fit.incorrect_count <= 1)
    }

    pub fn find_header(self, index: usize) -> Result<Option<Header>, NeedInput> {
        let row = &self.window.rows[index];
        let create_size = |width: u32, height: u32| Size::new(width as usize, height as usize).ok();
        let header = match (row.stated_size, row.lone_number, &row.cells[..]) {
            (Some(size), ..) => {
                let is_first = index == 0 && self.context.board_count == 0;
                self.match_shape(index + 1, size)?.or(is_first.then_some(size)).map(Header::Size)
            }
            // `Seed: 42` is a title, and a side is redundant for a square.
            (_, Some(_), _) if row.prefix.is_labelled => None,
            (_, Some(number), _) => self.interpret_number(index, number)?,
            (.., &[Cell::Number(height), Cell::Number(width)]) => {
                return self.find_spaced_header(index, create_size(width, height));
            }
            (.., &[Cell::Number(width), times, Cell::Number(height)]) if times == Cell::parse(b"x") => {
                return self.find_spaced_header(index, create_size(width, height));
            }
            _ => None,
        };
        Ok(if header.is_some() && self.is_grid_row(index)? { None } else { header })
    }

    /// `3 3` or `3 x 3` looks like a row, so it is a header only before a board of its size.
    fn find_spaced_header(self, index: usize, size: Option<Size>) -> Result<Option<Header>, NeedInput> {
        let Some(size) = size.map_or(Ok(None), |size| self.match_shape(index + 1, size))? else { return Ok(None) };
        // A given size makes a header redundant, and narrow grids have rows that look like one.
        if self.window.options.size.is_some_and(|size| size.width() == 2) && self.context.header_size.is_none() {
            return Ok(None);
        }
        let window = self.window.with_size(Some(size));
        let fit = window.find_best_fit(index + 1)?;
        let has_other_width = window.rows[index + 1].width != window.rows[index].width;
        let has_board =
            (has_other_width && fit.is_plausible() && fit.cell_count == size.cells() && !self.is_grid_row(index)?)
                || window.find_valid_board(index + 1)?.is_some();
        Ok((has_board && (index == 0 || !window.is_separated(0, index + 1)?)).then_some(Header::Size(size)))
    }

    /// A lone number is a compact row, the count or side before the first board, or the side of a later one.
    fn interpret_number(self, index: usize, number: u32) -> Result<Option<Header>, NeedInput> {
        Ok(if self.starts_compact_board(index)? {
            None
        } else if index == 0 && self.context.board_count == 0 && self.context.leading_number.is_none() {
            Some(Header::LeadingNumber(number))
        } else if let Ok(size) = Size::new(number as usize, number as usize) {
            self.match_shape(index + 1, size)?.map(Header::Size)
        } else {
            None
        })
    }

    /// Whether the lone number in row `index` is rather a board or its first row, typos allowed.
    fn starts_compact_board(self, index: usize) -> Result<bool, NeedInput> {
        let (window, width) = (self.window, self.window.rows[index].width);
        let has_board_length = width >= 7 || window.options.size.is_some_and(|size| size.cells() == width);
        Ok((has_board_length && window.find_best_fit(index)?.is_plausible())
            || (width > 2 && window.get(index + 1)?.is_some_and(|next| next.width == width && next.is_compact)))
    }

    /// `size` or its transpose, if row `index` could start a board of it.
    fn match_shape(self, index: usize, size: Size) -> Result<Option<Size>, NeedInput> {
        let Some(row) = self.window.get(index)? else { return Ok(None) };
        let width = row.cells.iter().take_while(|cell| **cell != Cell::RowBreak).filter(|cell| cell.is_token()).count();
        // An empty cell may be the blank.
        let has_empty_cell = row.cells.contains(&Cell::Empty);
        let fits = |expected: usize, slack: bool| width == expected || (slack && width + 1 == expected);
        let find_size = |slack| {
            [size, size.transposed()].into_iter().find(|size| fits(size.width(), slack) || fits(size.cells(), slack))
        };
        Ok(find_size(false).or_else(|| find_size(has_empty_cell)))
    }

    /// A line of words is a title before the first board, between grids, and wherever it starts like the last title.
    /// Elsewhere it is an invalid board.
    pub fn is_title(self, index: usize) -> Result<bool, NeedInput> {
        let (window, row) = (self.window, &self.window.rows[index]);
        let is_attribute = row.prefix.is_labelled
            && row.lone_number.is_some()
            && (row.width <= 2 || !self.starts_compact_board(index)?);
        // `Goal: snail` must not be discarded, but the header of a goal's table may.
        let is_goal_value = row.prefix.role == Some(Role::Goal) && row.cells.first() != Some(&Cell::Empty);
        if !is_attribute && (!row.is_text() || is_goal_value) {
            return Ok(false);
        }
        let is_in_title_position = if index == 0 && self.context.board_count == 0 {
            true
        } else if window.get(index + 1)?.is_none() {
            false
        } else if row.prefix.is_labelled
            || self.context.title.is_some_and(|(_, word)| Some(word) == row.get_first_token())
        {
            true
        } else if self.context.follows_one_line_board {
            false
        } else {
            let continues_rows =
                index > 0 && window.rows[index - 1].width.abs_diff(row.width) < 1 + row.count_numbers();
            row.prefix.gap > 0
                || (!continues_rows && window.find_valid_board(index + 1)?.is_some_and(|next| next.row_count > 1))
        };
        Ok(is_in_title_position && (!self.is_grid_row(index)? || self.is_numbered_title(index)?))
    }

    /// Whether row `index` is a title such as `Puzzle 1`, though it could start the two-column grid below it.
    pub fn is_numbered_title(self, index: usize) -> Result<bool, NeedInput> {
        let window = self.window;
        let [word, Cell::Number(number)] = window.rows[index].cells[..] else { return Ok(false) };
        if word.count_letters() < 3 || window.options.size.is_some() || window.is_separated(index, index + 1)? {
            return Ok(false);
        }
        let Some(next) = window.find_valid_board(index + 1)? else { return Ok(false) };
        let repeats_title = self.context.title.is_some_and(|(_, title_word)| title_word == word);
        // A number that the board has too cannot be one of its tiles.
        let ends_paragraph = window
            .get(index + 1 + next.row_count)?
            .is_none_or(|row| row.cells.first() == Some(&word) || row.prefix.gap > 0);
        Ok(ends_paragraph && (repeats_title || (1..next.board.size().cells()).contains(&(number as usize))))
    }
}
