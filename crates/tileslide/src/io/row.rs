//! Rows of cells, and the queue in which they wait for the parser.

use std::{collections::VecDeque, mem};

use super::{
    cell::{
        Cell, count_letters, count_tokens, is_compact_board, is_mostly_digits, parse_decimal, parse_integer,
        split_cells, split_characters, split_tokens,
    },
    error::ParseErrorKind,
    grid::BoardOptions,
    label::{
        MAX_NUMBERS_IN_TITLE, Role, find_role, find_size, is_date, is_unmarked_label, parse_dimensions, split_name,
    },
    labelled::{LabelScope, continues_labels, has_symbols},
};
use crate::puzzle::{Board, Size};

/// What precedes a row.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Prefix {
    /// The number of empty lines and rules.
    pub gap: u8,
    /// A label or an outer bracket, which no board crosses.
    pub is_boundary: bool,
    pub is_labelled: bool,
    pub role: Option<Role>,
    /// The dimensions of an array, which apply to this board only.
    pub size: Option<Size>,
}

/// A row of a grid, a board on one line, a header or a title.
#[derive(Clone, Debug, Default)]
pub(super) struct Row {
    pub line: u64,
    /// The stream offset of its line, if a fresh tokenizer could start there.
    pub restart_offset: Option<u64>,
    pub prefix: Prefix,
    pub cells: Vec<Cell>,
    /// The number of tokens in `cells`.
    pub width: usize,
    /// The cells without an index, words at either end or a comment, or with one character a cell. They are
    /// used if `cells` make no board.
    pub alternative: Option<Vec<Cell>>,
    pub has_row_breaks: bool,
    /// It is one token, with one character a cell.
    pub is_compact: bool,
    /// The value of its only token, which `cells` may have split into digits.
    pub lone_number: Option<u32>,
    /// Its `WxH`, in case it is a header or title.
    pub stated_size: Option<Size>,
    /// Its text without any comment, if it may hold labels.
    pub text: Option<Box<[u8]>>,
    /// It has no letter or digit, so it is a row of labels or else only a separator.
    pub is_symbols: bool,
    /// A board or error that needs no parsing, as from JSON. `cells` is then empty.
    pub result: Option<Box<Result<Board, ParseErrorKind>>>,
}

impl Row {
    /// `hash_index` locates a `#` that may start a comment.
    fn new(line: u64, text: &[u8], hash_index: Option<usize>) -> Self {
        let cells = split_cells(text);
        let has_row_breaks = cells.iter().any(|cell| matches!(cell, Cell::RowBreak));
        let mut row = Self { line, width: count_tokens(&cells), cells, has_row_breaks, ..Self::default() };
        let mut tokens = split_tokens(&text[..hash_index.unwrap_or(text.len())]);
        if let Some(index) = hash_index {
            row.alternative = Some(split_cells(&text[..index]));
        } else if row.width == 3 && tokens.clone().map(<[u8]>::len).eq([3; 3]) && tokens.clone().all(is_mostly_digits) {
            row.alternative = Some(tokens.clone().flat_map(split_characters).collect());
        }
        let lone_token = tokens.next().filter(|_| tokens.next().is_none());
        (row.is_compact, row.lone_number) = (lone_token.is_some() && row.width > 1, lone_token.and_then(parse_integer));
        if row.width == 2 && row.alternative.is_none() {
            row.alternative = row.lone_number.map(|number| vec![Cell::Number(number)]);
        }
        row.stated_size = (row.is_compact || row.count_numbers() < row.width).then(|| find_size(text)).flatten();
        row
    }

    pub fn count_numbers(&self) -> usize {
        self.cells.iter().filter(|cell| cell.is_number()).count()
    }

    pub fn get_first_token(&self) -> Option<Cell> {
        self.cells.iter().copied().find(Cell::is_token)
    }

    /// Whether it has words and few numbers. One word among tiles is a row with a typo instead.
    pub fn is_text(&self) -> bool {
        let number_count = self.count_numbers();
        let letter_count: usize = self.cells.iter().map(Cell::count_letters).sum();
        let could_be_cell =
            |cell: &&Cell| if let Cell::Number(number) = cell { *number < 100 } else { cell.count_letters() < 2 };
        let is_row_with_typo =
            number_count > 1 && self.cells.iter().filter(could_be_cell).count() + 1 >= self.cells.len();
        let is_compact_board = self.width == 3 && letter_count <= 2 && self.alternative.is_some();
        number_count <= MAX_NUMBERS_IN_TITLE
            && !is_compact_board
            && letter_count > usize::from(number_count > 0)
            && !is_row_with_typo
    }

    /// Whether it is `first`, `first + 1` and so on, as the numbers of a table's columns are.
    pub fn counts_up_from(&self, first: u32) -> bool {
        let numbers = (first..first + self.width as u32).map(Cell::Number);
        !self.has_row_breaks && self.cells.iter().copied().filter(Cell::is_token).eq(numbers)
    }

    /// Whether it starts with a `#` that may start a comment.
    pub fn may_be_comment(&self) -> bool {
        self.alternative.as_ref().is_some_and(Vec::is_empty)
    }

    /// The first cell, if it is a number with more cells after it in its row.
    fn get_index(&self) -> Option<u32> {
        match self.cells[..] {
            [Cell::Number(index), next, ..] if next != Cell::RowBreak && self.width > 1 => Some(index),
            _ => None,
        }
    }

    fn allow_index(&mut self) {
        self.alternative = Some(self.cells[1..].to_vec());
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct RowQueue {
    pub options: BoardOptions,
    /// The last row is not final until another follows or the input ends.
    pub rows: VecDeque<Row>,
    /// The prefix of the next row.
    pub prefix: Prefix,
    /// The current line and its stream offset, until a row has started on it.
    pub restart_position: Option<(u64, u64)>,
    /// The number of rows so far, those that the parser has taken included.
    pub total_count: u64,
    pub has_label: bool,
    last_role: Option<Role>,
    list_number: u32,
    /// The first row numbered the columns, as pandas does, so every other row starts with its index.
    pub has_column_numbers: bool,
}

impl RowQueue {
    /// Pushes the row in `text`, and returns whether it is more than punctuation.
    pub fn push_text(&mut self, line: u64, text: &[u8], hash_index: Option<usize>) -> bool {
        let allows_labels = match self.options.label_scope {
            LabelScope::AfterRole => self.last_role.is_some(),
            scope => scope == LabelScope::Always,
        };
        let is_symbols = !text.iter().any(u8::is_ascii_alphanumeric) && count_letters(text) == 0;
        if is_symbols && !(allows_labels && has_symbols(text)) {
            return false;
        }
        let create_row = |text: &[u8], hash_index: Option<usize>| Row {
            text: allows_labels.then(|| text[..hash_index.unwrap_or(text.len())].into()),
            is_symbols,
            ..Row::new(line, text, hash_index)
        };
        if let Some(fields) = split_board_fields(text, allows_labels) {
            fields.into_iter().for_each(|field| self.push_row(create_row(field, None)));
            return true;
        }
        let previous_row = self.rows.back().filter(|_| self.prefix.gap == 0 && !self.prefix.is_boundary);
        if allows_labels
            && count_letters(text) > 2
            && continues_labels(text, previous_row)
            && find_role(text, false).is_some()
        {
            self.push_row(create_row(text, hash_index));
            return true;
        }
        let (name, rest) = split_name(text);
        if self.prefix.is_labelled && is_date(text) {
            return true;
        } else if self.take_list_number(text) || is_unmarked_label(text, rest) {
            self.push_label(line, text, false);
        } else if name.is_some_and(|name| find_role(name, false).is_some()) {
            self.push_label(line, name.unwrap_or_default(), false);
            self.push_text(line, rest, None);
        } else {
            let mut row = create_row(text, hash_index);
            let ends_in_word = row.cells.last().is_some_and(|cell| cell.count_letters() > 1);
            if (name.is_some() || ends_in_word) && row.alternative.is_none() {
                let mut cells = split_cells(rest);
                while cells.pop_if(|cell| cell.count_letters() > 1).is_some() {}
                row.alternative = (count_tokens(&cells) > 2).then_some(cells);
            }
            self.push_row(row);
        }
        true
    }

    /// Whether `text` is the next of `1.`, `2.` and so on, where `1.` precedes every board.
    fn take_list_number(&mut self, text: &[u8]) -> bool {
        let [digits @ .., b'.' | b')'] = text.trim_ascii() else { return false };
        let is_next =
            parse_decimal(digits) == Some(self.list_number + 1) && (self.list_number > 0 || self.total_count < 2);
        self.list_number += u32::from(is_next);
        is_next
    }

    pub fn push_label(&mut self, line: u64, label: &[u8], is_explicit: bool) {
        if find_size(label).is_some() {
            self.push_row(Row::new(line, label, None));
        }
        let role = find_role(label, is_explicit);
        if (self.prefix.role, role) == (Some(Role::Goal), Some(Role::Start)) {
            self.push_result(line, Err(ParseErrorKind::MissingGoal));
        }
        self.set_role(role);
        let size = memchr::memchr(b'[', label).and_then(|index| parse_dimensions(&label[index..]));
        self.prefix = Prefix { is_boundary: true, is_labelled: true, size, ..self.prefix };
        self.has_label = true;
    }

    /// Gives the next board `role`, if that is one.
    pub fn set_role(&mut self, role: Option<Role>) {
        let role = match role {
            Some(Role::PossibleGoal) => (self.last_role == Some(Role::Start)).then_some(Role::Goal),
            role => role,
        };
        if role.is_some() {
            (self.prefix.role, self.last_role, self.prefix.is_boundary) = (role, role, true);
        }
    }

    pub fn push_result(&mut self, line: u64, result: Result<Board, ParseErrorKind>) {
        (self.prefix.is_boundary, self.restart_position) = (true, None);
        self.push_row(Row { line, result: Some(Box::new(result)), ..Row::default() });
        self.prefix.is_boundary = true;
    }

    fn push_row(&mut self, mut row: Row) {
        row.prefix = mem::take(&mut self.prefix);
        let position = self
            .restart_position
            .take()
            .filter(|&(line, _)| line == row.line && !row.prefix.is_labelled && row.prefix.role.is_none());
        row.restart_offset = position.filter(|_| self.list_number == 0).map(|(_, offset)| offset);
        self.detect_index_column(&mut row);
        self.total_count += 1;
        self.rows.push_back(row);
    }

    /// Gives `row` and an earlier one an alternative without their first numbers, if those count up.
    fn detect_index_column(&mut self, row: &mut Row) {
        let Some(index) = row.get_index() else { return };
        let numbers_columns = |header: &Row| header.width + 1 == row.width && header.counts_up_from(0);
        if self.total_count == 1 && index == 0 && row.width > 2 && self.rows.back().is_some_and(numbers_columns) {
            self.rows.pop_back();
            self.has_column_numbers = true;
        }
        let is_indexed_board = |row: &Row| {
            let size = self.options.size.or_else(|| Size::square(row.width - 1).filter(|size| size.width() > 2));
            size.is_some_and(|size| size.cells() == row.width - 1)
        };
        if self.has_column_numbers {
            row.allow_index();
            row.restart_offset = None;
        } else if is_indexed_board(row) {
            // The row between the two may be invalid.
            for (distance, earlier) in (1..=2).zip(self.rows.iter_mut().rev()) {
                if earlier.width == row.width
                    && earlier.get_index().is_some_and(|other| index.checked_sub(other) == Some(distance))
                {
                    earlier.allow_index();
                    row.allow_index();
                }
            }
        }
    }
}

/// The parts of a line that holds several boards side by side: compact ones, or quoted fields of CSV.
fn split_board_fields(text: &[u8], allows_labels: bool) -> Option<Vec<&[u8]>> {
    let fields: Vec<_> = if split_tokens(text).all(is_compact_board) {
        split_tokens(text).collect()
    } else if text.starts_with(b"\"") {
        let is_whole_board = |field: &&[u8]| {
            let cells = split_cells(field);
            let is_tile = |cell: &&Cell| matches!(cell, Cell::Number(tile) if *tile as usize <= cells.len());
            (count_tokens(&cells) > 4 && cells.iter().filter(is_tile).count() + 2 >= count_tokens(&cells))
                || (allows_labels && field.contains(&b'/'))
        };
        let fields = text.split(|&byte| byte == b'"').filter(|field| split_tokens(field).next().is_some());
        fields.map(|field| Some(field).filter(is_whole_board)).collect::<Option<_>>()?
    } else {
        return None;
    };
    (fields.len() > 1).then_some(fields)
}
