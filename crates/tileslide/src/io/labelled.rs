//! The rule for boards of labels, which applies where a goal is given and the next rows are no numbered board.
//!
//! Any token may be a label, so the tiles say nothing about where such a board ends. Its rows are separated by `/` on one
//! line, or are the lines of one width up to a boundary or the given height.

use unicode_segmentation::UnicodeSegmentation;

use super::{
    cell::{parse_decimal, parse_integer, split_tokens},
    error::ParseErrorKind,
    row::Row,
    rules::{Rules, Step},
    window::{CellSelection, MAX_ROW_COUNT, NeedInput, ValidBoard},
};
use crate::puzzle::{Board, Size, WILDCARD};

/// Where a board may have labels other than its numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum LabelScope {
    #[default]
    Never,
    /// Once the text has called a board a start or a goal.
    AfterRole,
    Always,
}

type Labels = Vec<String>;
/// A number of rows, and their board.
type Candidate = (usize, Result<Board, ParseErrorKind>);

impl Rules<'_> {
    /// Whether a numbered board is rather part of a board of labels: its line has a row of words too, or the next row
    /// continues it with wildcards.
    pub fn is_part_of_labelled_board(self, valid: &ValidBoard) -> Result<bool, NeedInput> {
        let (window, first_row) = (self.window, &self.window.rows[0]);
        if first_row.text.is_none() {
            return Ok(false);
        } else if valid.row_count == 1 {
            let has_words = valid.selection == CellSelection::Alternative && first_row.has_row_breaks;
            return Ok(has_words && matches!(self.find_candidate(0)?, Some((_, Ok(_)))));
        } else if window.options.size.is_some() || window.is_separated(0, valid.row_count)? {
            return Ok(false);
        }
        let next_row = &window.rows[valid.row_count];
        Ok(next_row.width == first_row.width && contains_text(next_row, WILDCARD))
    }

    /// A board of labels, valid or not, or the title of one.
    pub fn find_labelled_step(self) -> Result<Option<Step>, NeedInput> {
        let (window, first_row) = (self.window, &self.window.rows[0]);
        if first_row.text.is_none() {
            return Ok(None);
        }
        let candidate = self.find_candidate(0)?;
        if self.precedes_numbered_board(candidate.as_ref())? {
            return Ok(None);
        } else if self.precedes_labelled_board(candidate.as_ref())? {
            return Ok(Some(Step::Title));
        }
        // The rules for numbered boards explain their errors better.
        let is_numeric = |row: &Row| !contains_text(row, WILDCARD) && 2 * row.count_numbers() >= row.width;
        let candidate =
            candidate.filter(|(row_count, result)| result.is_ok() || !window.rows.range(..*row_count).all(is_numeric));
        Ok(candidate.map(|(row_count, result)| Step::Board {
            row_count,
            result: result.map_err(|kind| kind.at_line(first_row.line)),
        }))
    }

    /// Whether the first rows of `candidate` are words above a numbered board, such as its title or its columns' names.
    fn precedes_numbered_board(self, candidate: Option<&Candidate>) -> Result<bool, NeedInput> {
        let Some((row_count, result)) = candidate else { return Ok(false) };
        for index in 1..row_count + usize::from(result.is_err()) {
            if has_blank_or_wildcard(&self.window.rows[index - 1]) || self.window.get(index)?.is_none() {
                break;
            } else if self.window.find_valid_board(index)?.is_some_and(|valid| index + valid.row_count >= *row_count) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the first row is a title: the rows after it are a valid board, and with it they are none, or one row
    /// too many for the given size.
    fn precedes_labelled_board(self, candidate: Option<&Candidate>) -> Result<bool, NeedInput> {
        let (window, row) = (self.window, &self.window.rows[0]);
        let is_whole_board = candidate.is_some_and(|(row_count, _)| *row_count == 1);
        if is_whole_board || has_blank_or_wildcard(row) || !row.is_text() || window.get(1)?.is_none() {
            return Ok(false);
        }
        let Some((row_count, Ok(_))) = self.find_candidate(1)? else { return Ok(false) };
        Ok(match candidate {
            Some((_, Ok(_))) => window.options.size.is_some() && window.is_separated(1, 1 + row_count)?,
            Some((_, Err(_))) => row_count > 1,
            None => row_count > 1 || self.context.board_count == 0,
        })
    }

    /// `None` unless the rows from `start` have the shape of a board.
    fn find_candidate(self, start: usize) -> Result<Option<Candidate>, NeedInput> {
        // An empty field is the blank only if the board has no other.
        Ok(match self.read_candidate(start, false)? {
            Some((row_count, Ok(board))) => Some((row_count, Ok(board))),
            invalid => self.read_candidate(start, true)?.filter(|(_, result)| result.is_ok()).or(invalid),
        })
    }

    fn read_candidate(self, start: usize, keeps_empty_fields: bool) -> Result<Option<Candidate>, NeedInput> {
        let (window, size) = (self.window, self.window.options.size);
        let split_line = |offset: usize| {
            window.rows[start + offset].text.as_ref().map_or(Vec::new(), |text| split_rows(text, keeps_empty_fields))
        };
        let mut rows = split_line(0);
        let width = rows.first().map_or(0, Vec::len);
        if width < 2 || rows.len() > 1 {
            return Ok((width > 1 && rows[1].len() > 1).then(|| (1, self.build_labelled_board(&rows))));
        }
        let fits_grid = |row: &Labels| size.map_or(row.len() == width, |size| row.len().abs_diff(size.width()) <= 1);
        let read_next_row = |offset: usize| {
            let is_available = !window.is_separated(start, start + offset)?;
            let row = is_available.then(|| <[Labels; 1]>::try_from(split_line(offset)).ok()).flatten();
            Ok(row.map(|[row]| row).filter(fits_grid))
        };
        if let Some(line_size) = size.or(Size::square(width)).filter(|size| size.cells() == width) {
            let read_line = |row: &Labels| {
                self.build_labelled_board(&row.chunks(line_size.width()).map(Vec::from).collect::<Vec<_>>())
            };
            let result = read_line(&rows[0]);
            // A row of a wide grid may have as many cells as a small board.
            let starts_grid = |next: Labels| width == 4 || result.is_err() || read_line(&next).is_err();
            if size.is_some() || !read_next_row(1)?.is_some_and(starts_grid) {
                return Ok((result.is_ok() || width > 4).then_some((1, result)));
            }
        }
        let max_row_count = if fits_grid(&rows[0]) { size.map_or(MAX_ROW_COUNT, Size::height) } else { 1 };
        while rows.len() < max_row_count
            && let Some(row) = read_next_row(rows.len())?
        {
            rows.push(row);
        }
        // Square grids need nothing between them.
        let result = self.build_labelled_board(&rows);
        let square =
            rows.get(..width).filter(|_| result.is_err()).and_then(|rows| self.build_labelled_board(rows).ok());
        Ok(square.map(|board| (width, Ok(board))).or((rows.len() > 1).then_some((rows.len(), result))))
    }

    fn build_labelled_board(self, rows: &[Labels]) -> Result<Board, ParseErrorKind> {
        let options = self.window.options;
        let board = Board::from_label_rows(rows, options.blank.map(|blank| blank.to_string()).as_deref())?;
        match options.size.filter(|&size| size != board.size()) {
            Some(expected) => Err(ParseErrorKind::WrongSize { expected, found: board.size() }),
            None => Ok(board),
        }
    }
}

fn contains_text(row: &Row, needle: &str) -> bool {
    row.text.as_ref().is_some_and(|text| memchr::memmem::find(text, needle.as_bytes()).is_some())
}

fn has_blank_or_wildcard(row: &Row) -> bool {
    contains_text(row, "_") || contains_text(row, WILDCARD)
}

/// Whether `text`, which has no letter or digit, could be labels rather than a table's border.
pub(super) fn has_symbols(text: &[u8]) -> bool {
    split_tokens(text).any(|token| token.len() == 1 || token.iter().any(|byte| !b"-=+:".contains(byte)))
}

/// Whether `text` is tiles even if it has a word such as `goal`: a board on one line, or a row like the one above it.
pub(super) fn continues_labels(text: &[u8], previous_row: Option<&Row>) -> bool {
    let list_widths = |text| split_rows(text, false).iter().map(Vec::len).collect::<Vec<_>>();
    let is_capitalized = matches!(text.trim_ascii(), [b'A'..=b'Z', b'a'..=b'z', ..]);
    match list_widths(text)[..] {
        [width] => {
            let previous_text =
                previous_row.filter(|row| 2 * row.count_numbers() < row.width).and_then(|row| row.text.as_deref());
            !is_capitalized && previous_text.is_some_and(|text| list_widths(text) == [width])
        }
        ref widths => widths.iter().all(|&width| width == widths[0]) && text.iter().any(|byte| b"_?".contains(byte)),
    }
}

/// The labels of each row in one line, without the line's number in a list.
fn split_rows(text: &[u8], keeps_empty_fields: bool) -> Vec<Labels> {
    let is_row_break = |byte: &u8| matches!(byte, b';' | b'|');
    let has_other_breaks = text.split(is_row_break).any(|part| split_tokens(part).nth(1).is_some());
    let rows = text.split(|byte| *byte == b'/' || (has_other_breaks && is_row_break(byte)));
    let mut rows: Vec<_> = rows.filter(|row| split_tokens(row).next().is_some()).collect();
    if let [first, second, ..] = &mut rows[..]
        && let [index, next, ref others @ ..] = split_tokens(first).collect::<Vec<_>>()[..]
        && others.len() + 1 == split_tokens(second).count()
        && parse_decimal(index.trim_suffix(b".")).is_some()
        && (index.ends_with(b".") || first.contains(&b',') != second.contains(&b','))
    {
        *first = &first[first.subslice_range(next).map_or(0, |range| range.start)..];
    }
    rows.into_iter().map(|row| split_labels(row, keeps_empty_fields)).collect()
}

fn split_labels(row: &[u8], keeps_empty_fields: bool) -> Labels {
    let convert_token = |token: &[u8]| {
        parse_integer(token).map_or_else(|| String::from_utf8_lossy(token).into(), |number| number.to_string())
    };
    let is_delimiter = |byte: &u8| matches!(byte, b',' | b';' | b'\t' | b'|');
    if keeps_empty_fields && row.iter().any(is_delimiter) {
        let row = row.trim_prefix(b"|").trim_suffix(b"|");
        let convert_field = |field| {
            let labels: Labels = split_tokens(field).map(convert_token).collect();
            if labels.is_empty() { vec![String::new()] } else { labels }
        };
        return row.split(is_delimiter).flat_map(convert_field).collect();
    }
    match split_tokens(row).collect::<Vec<_>>()[..] {
        // A lone word has one label a character.
        [word] if !row.iter().any(is_delimiter) => {
            String::from_utf8_lossy(word).graphemes(true).map(String::from).collect()
        }
        ref tokens => tokens.iter().copied().map(convert_token).collect(),
    }
}
