//! Text without labels, comments or row brackets to cells.

use std::fmt;

/// The usual spellings of the blank besides 0. Any other token can be the blank too.
pub(super) const COMMON_BLANKS: [u8; 5] = *b"xX_.*";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cell {
    Number(u32),
    /// Any other token: the blank, a typo or part of a title.
    Word(TokenPrefix),
    /// Nothing between two delimiters: padding or the blank.
    Empty,
    /// The end of a row within a line.
    RowBreak,
}

/// The first bytes of a token, which are enough to compare it and to quote it in an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TokenPrefix {
    bytes: [u8; 14],
    /// The token's whole length, saturated.
    length: u8,
}

impl TokenPrefix {
    fn new(token: &[u8]) -> Self {
        let mut bytes = [0; _];
        bytes.iter_mut().zip(token).for_each(|(byte, &source)| *byte = source);
        Self { bytes, length: token.len().try_into().unwrap_or(u8::MAX) }
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.bytes.len().min(self.length.into())]
    }
}

impl Cell {
    #[inline(always)]
    pub fn parse(token: &[u8]) -> Self {
        match token {
            [] => Self::Empty,
            [digit @ b'0'..=b'9'] => Self::Number((digit - b'0').into()),
            [tens @ b'0'..=b'9', units @ b'0'..=b'9'] => Self::Number((10 * (tens - b'0') + (units - b'0')).into()),
            _ => parse_integer(token).map_or_else(|| Self::Word(TokenPrefix::new(token)), Self::Number),
        }
    }

    #[inline]
    pub fn is_token(&self) -> bool {
        matches!(self, Self::Number(_) | Self::Word(_))
    }

    #[inline]
    pub fn is_number(&self) -> bool {
        matches!(self, Self::Number(_))
    }

    pub fn count_letters(&self) -> usize {
        if let Self::Word(word) = self { count_letters(word.as_bytes()) } else { 0 }
    }
}

/// The token, with control characters escaped.
impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Word(word) if word.as_bytes().len() < word.length.into() => {
                write!(f, "{}…", String::from_utf8_lossy(word.as_bytes()).trim_end_matches('\u{fffd}').escape_debug())
            }
            Self::Word(word) => write!(f, "{}", String::from_utf8_lossy(word.as_bytes()).escape_debug()),
            Self::Empty | Self::RowBreak => Ok(()),
        }
    }
}

pub(super) fn count_letters(text: &[u8]) -> usize {
    if text.is_ascii() {
        return text.iter().filter(|byte| byte.is_ascii_alphabetic()).count();
    }
    String::from_utf8_lossy(text).chars().filter(|character| character.is_alphabetic()).count()
}

pub(super) fn count_tokens(cells: &[Cell]) -> usize {
    cells.iter().filter(|cell| cell.is_token()).count()
}

/// The value of a run of digits, unless it holds another byte or overflows.
#[inline]
pub(super) fn parse_decimal(digits: &[u8]) -> Option<u32> {
    digits.iter().try_fold(0u32, |sum, &digit| sum.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?))
}

/// A non-negative integer, which a spreadsheet or NumPy may have written as `7.0` or `7.000e+00`.
#[inline]
pub(super) fn parse_integer(token: &[u8]) -> Option<u32> {
    token.first().filter(|byte| byte.is_ascii_digit())?;
    parse_decimal(token).or_else(|| {
        let value: f64 = str::from_utf8(token).ok()?.parse().ok()?;
        (value.fract() == 0.0 && value <= u32::MAX.into()).then_some(value as u32)
    })
}

#[derive(Clone, Copy, PartialEq)]
enum ByteClass {
    Token,
    Space,
    Tab,
    /// Separates cells.
    Comma,
    /// Separates rows if it follows several cells (`1 2; 3 0`), and cells otherwise (`1;2`).
    Semicolon,
    Slash,
}

#[inline(always)]
fn classify(byte: u8) -> ByteClass {
    static CLASSES: [ByteClass; 256] = {
        let (mut classes, mut byte) = ([ByteClass::Token; 256], 0);
        while byte < classes.len() {
            classes[byte] = match byte as u8 {
                b'\t' => ByteClass::Tab,
                b',' | b'&' => ByteClass::Comma,
                b';' | b'|' => ByteClass::Semicolon,
                b'/' => ByteClass::Slash,
                // 0x1a is the end-of-file mark of DOS.
                b' ' | b'\n' | 0x0b | 0x0c | 0x1a | b'"' | b'\'' | b'`' => ByteClass::Space,
                b'(' | b')' | b'[' | b']' | b'{' | b'}' => ByteClass::Space,
                _ => ByteClass::Token,
            };
            byte += 1;
        }
        classes
    };
    CLASSES[usize::from(byte)]
}

#[inline(always)]
pub(super) fn is_separator(byte: u8) -> bool {
    classify(byte) != ByteClass::Token
}

/// The tokens of `text`, without its empty cells and row breaks.
pub(super) fn split_tokens(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> + Clone {
    text.split(|&byte| is_separator(byte)).filter(|token| !token.is_empty())
}

/// The length of the token that starts `text`. The slash of `n/a` or `#DIV/0!` is part of it.
#[inline(always)]
fn measure_token(text: &[u8]) -> usize {
    let is_letter = |index: usize| text.get(index).is_some_and(u8::is_ascii_alphabetic);
    let mut length = 1;
    while let Some(&byte) = text.get(length)
        && (!is_separator(byte)
            || (byte == b'/' && is_letter(length - 1) && (is_letter(length + 1) || text[length..].starts_with(b"/0!"))))
    {
        length += 1;
    }
    length
}

/// Whether `token` is a whole 3x3 or hexadecimal 4x4 board with one character a cell, typos allowed.
#[inline]
pub(super) fn is_compact_board(token: &[u8]) -> bool {
    matches!(token.len(), 9 | 16) && (b'0'..=b'9').filter(|digit| token.contains(digit)).count() >= 7
}

/// Whether `token`, if it is alone in its row, is a row with one character a cell.
#[inline]
fn is_compact_row(token: &[u8]) -> bool {
    (2..=16).contains(&token.len()) && is_mostly_digits(token)
}

#[inline]
pub(super) fn is_mostly_digits(token: &[u8]) -> bool {
    2 * token.iter().filter(|byte| byte.is_ascii_digit()).count() >= token.len()
}

/// One cell for each character of `token`.
pub(super) fn split_characters(token: &[u8]) -> Vec<Cell> {
    let radix = if token.len() == 16 { 16 } else { 10 };
    let parse_character = |character: char| match character.to_digit(radix) {
        Some(number) => Cell::Number(number),
        None => Cell::parse(character.encode_utf8(&mut [0; 4]).as_bytes()),
    };
    String::from_utf8_lossy(token).chars().map(parse_character).collect()
}

/// Appends the cells of one token.
#[inline(always)]
fn push_token(cells: &mut Vec<Cell>, token: &[u8]) {
    let split_at_dashes = || token.split(|&byte| byte == b'-');
    if token.len() < 5 {
        cells.push(Cell::parse(token));
    } else if split_at_dashes().count() > 2 && split_at_dashes().all(|part| (1..=3).contains(&part.len())) {
        cells.extend(split_at_dashes().map(Cell::parse));
    } else if is_compact_board(token) {
        cells.extend(split_characters(token));
    } else {
        cells.push(Cell::parse(token));
    }
}

/// The cells of `text`, without a [`Cell::RowBreak`] at either end.
pub(super) fn split_cells(text: &[u8]) -> Vec<Cell> {
    let mut splitter = CellSplitter { cells: Vec::with_capacity(text.len().min(62) / 2 + 2), ..Default::default() };
    // Beside another delimiter, a tab is only padding.
    let has_tab_delimiter =
        || !text.iter().any(|&byte| matches!(classify(byte), ByteClass::Comma | ByteClass::Semicolon));
    let mut tab_is_delimiter = None;
    let mut index = 0;
    while let Some(&byte) = text.get(index) {
        let mut length = 1;
        match classify(byte) {
            ByteClass::Token => {
                length = measure_token(&text[index..]);
                splitter.push_token(&text[index..index + length]);
            }
            ByteClass::Space => {}
            ByteClass::Tab if !*tab_is_delimiter.get_or_insert_with(has_tab_delimiter) => {}
            ByteClass::Tab | ByteClass::Comma => splitter.end_field(),
            ByteClass::Semicolon if splitter.tokens_since_semicolon < 2 => {
                splitter.end_field();
                splitter.tokens_since_semicolon = 0;
            }
            ByteClass::Semicolon | ByteClass::Slash => splitter.end_row(),
        }
        index += length;
    }
    splitter.end_row();
    splitter.cells.pop();
    splitter.cells
}

#[derive(Default)]
struct CellSplitter<'a> {
    cells: Vec<Cell>,
    row_start: usize,
    field_start: usize,
    tokens_since_semicolon: usize,
    last_token: &'a [u8],
}

impl<'a> CellSplitter<'a> {
    #[inline(always)]
    fn push_token(&mut self, token: &'a [u8]) {
        push_token(&mut self.cells, token);
        self.last_token = token;
        self.tokens_since_semicolon += 1;
    }

    #[inline(always)]
    fn end_field(&mut self) {
        if self.cells.len() == self.field_start {
            self.cells.push(Cell::Empty);
        }
        self.field_start = self.cells.len();
    }

    fn end_row(&mut self) {
        /// A spreadsheet may pad each row with thousands of empty cells.
        const MAX_TRAILING_EMPTY_CELLS: usize = 8;
        self.end_field();
        let row = &self.cells[self.row_start..];
        if let Some(last_index) = row.iter().rposition(Cell::is_token) {
            // Beside an empty cell, a lone token such as `10` may be one tile in a row with the blank.
            if row.len() == 1 && is_compact_row(self.last_token) {
                self.cells.splice(self.row_start.., split_characters(self.last_token));
            } else {
                self.cells.truncate(self.row_start + last_index + 1 + MAX_TRAILING_EMPTY_CELLS);
            }
            self.cells.push(Cell::RowBreak);
        } else {
            self.cells.truncate(self.row_start);
        }
        (self.row_start, self.field_start) = (self.cells.len(), self.cells.len());
        self.tokens_since_semicolon = 0;
    }
}
