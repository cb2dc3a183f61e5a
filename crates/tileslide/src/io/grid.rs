//! The rows of one board to a [`Board`]: its shape, its blank and its tiles.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::{
    cell::{Cell, count_tokens},
    error::{ParseErrorKind, ReadError},
    labelled::LabelScope,
};
use crate::puzzle::{Board, BoardError, Size};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct BoardOptions {
    /// The size that every board must have.
    pub size: Option<Size>,
    /// The only spelling of the blank.
    pub blank: Option<Cell>,
    pub label_scope: LabelScope,
}

/// A line number and the cells of one row.
type GridRow<'a> = (u64, &'a [Cell]);

/// Builds a board from lines of cells, of which at least one holds a token.
pub(super) fn build_board<'a>(
    lines: impl Iterator<Item = GridRow<'a>>,
    options: BoardOptions,
) -> Result<Board, ReadError> {
    let mut rows = SmallVec::<GridRow, 8>::new();
    for (line, cells) in lines.filter(|(_, cells)| !cells.is_empty()) {
        rows.extend(cells.split(|cell| matches!(cell, Cell::RowBreak)).map(|cells| (line, cells)));
    }
    let cells = || rows.iter().flat_map(|(_, cells)| *cells);
    if !cells().any(|cell| matches!(cell, Cell::Empty)) {
        return build_from_rows(&rows, options);
    }
    let build_from_columns = |keeps_cell: &dyn Fn(usize, &Cell) -> bool| {
        let select_cells = |cells: &[Cell]| {
            cells.iter().enumerate().filter(|(column, cell)| keeps_cell(*column, cell)).map(|(_, cell)| *cell).collect()
        };
        let selected: Vec<(u64, Vec<Cell>)> = rows.iter().map(|(line, cells)| (*line, select_cells(cells))).collect();
        build_from_rows(&selected.iter().map(|(line, cells)| (*line, &cells[..])).collect::<Vec<_>>(), options)
    };
    let has_written_blank = match options.blank {
        Some(blank) => blank != Cell::Empty,
        None => cells().any(|cell| matches!(cell, Cell::Number(0) | Cell::Word(_))),
    };
    match build_from_columns(&|_, cell| cell.is_token()) {
        Err(error) if !has_written_blank || matches!(error.kind, ParseErrorKind::RowLength { .. }) => {
            let is_used = find_used_columns(&rows).map_err(|kind| kind.at_line(rows[0].0))?;
            let result = build_from_columns(&|column, _| is_used[column]);
            // A lone row's trailing delimiter is no evidence of a blank, so keep the error about its tokens.
            let is_count_error = |error: &ReadError| matches!(error.kind, ParseErrorKind::NotSquare { .. });
            if result.as_ref().is_err_and(is_count_error) { Err(error) } else { result }
        }
        result => result,
    }
}

/// For each column, whether it holds tiles or the blank rather than padding.
fn find_used_columns(rows: &[GridRow]) -> Result<Vec<bool>, ParseErrorKind> {
    let mut is_used = vec![false; rows.iter().map(|(_, cells)| cells.len()).max().unwrap_or(0)];
    for (_, cells) in rows {
        is_used.iter_mut().zip(*cells).for_each(|(is_used, cell)| *is_used |= cell.is_token());
    }
    if let [(_, cells)] = rows {
        // In a single row the blank is the one empty cell between tokens, or else the one beside them.
        let first = cells.iter().position(Cell::is_token).unwrap_or(0);
        let end = cells.iter().rposition(Cell::is_token).unwrap_or(0) + 1;
        let used_range = match (end - first - count_tokens(cells), first > 0, end < cells.len()) {
            (1, ..) => first..end,
            (0, true, false) => first - 1..end,
            (0, false, true) => first..end + 1,
            _ => return Err(ParseErrorKind::AmbiguousEmptyCell),
        };
        is_used[used_range].fill(true);
    }
    Ok(is_used)
}

fn build_from_rows(rows: &[GridRow], options: BoardOptions) -> Result<Board, ReadError> {
    let first_line = rows[0].0;
    let size = match rows {
        [(_, cells)] => infer_size(cells, options).map_err(|kind| kind.at_line(first_line))?,
        _ => measure_grid(rows)?,
    };
    if let Some(expected) = options.size.filter(|&expected| expected != size) {
        return Err(ParseErrorKind::WrongSize { expected, found: size }.at_line(first_line));
    }
    let cells = match rows {
        [(_, cells)] => Cow::Borrowed(*cells),
        _ => rows.iter().map(|(_, cells)| *cells).collect::<SmallVec<_, 8>>().concat().into(),
    };
    read_tiles(&cells, size, options.blank)
        .map_err(|(index, kind)| kind.at_line(rows[(index / size.width()).min(rows.len() - 1)].0))
}

/// The size of a board that is written as one row.
fn infer_size(cells: &[Cell], options: BoardOptions) -> Result<Size, ParseErrorKind> {
    let found = cells.len();
    if let Some(size) = options.size.or_else(|| Size::square(found)) {
        return if size.cells() == found { Ok(size) } else { Err(BoardError::Count { size, found }.into()) };
    }
    let heights = (2..=found.isqrt()).rev().filter(|&height| found.is_multiple_of(height));
    let rectangle = heights.filter_map(|height| Size::new(found / height, height).ok()).next();
    Err(match rectangle.filter(|&size| read_tiles(cells, size, options.blank).is_ok()) {
        Some(size) => ParseErrorKind::AmbiguousShape(size, size.transposed()),
        None => {
            let side = ((found as f64).sqrt().round() as usize).max(3);
            ParseErrorKind::NotSquare { nearest: Size::new(side, side)?, found }
        }
    })
}

fn measure_grid(rows: &[GridRow]) -> Result<Size, ReadError> {
    let lengths = || rows.iter().map(|(_, cells)| cells.len());
    let mut width = rows[0].1.len();
    if lengths().any(|length| length != width) {
        // The length that covers the most cells, among as many rows as a board can have.
        let sample = || lengths().take(Size::MAX_SIDE);
        width = sample()
            .max_by_key(|&width| (sample().filter(|&length| length == width).sum::<usize>(), width))
            .unwrap_or(0);
    }
    match rows.iter().find(|(_, cells)| cells.len() != width) {
        Some((line, cells)) => Err(ParseErrorKind::RowLength { expected: width, found: cells.len() }.at_line(*line)),
        None => Size::new(width, rows.len()).map_err(|error| ParseErrorKind::from(error).at_line(rows[0].0)),
    }
}

/// The board with these cells, or the index of the offending cell and the error.
fn read_tiles(cells: &[Cell], size: Size, named_blank: Option<Cell>) -> Result<Board, (usize, ParseErrorKind)> {
    let find_last = |predicate: &dyn Fn(&Cell) -> bool| cells.iter().rposition(predicate).unwrap_or(0);
    if let Some(blank) = named_blank
        && let Some(index) = cells.iter().position(|cell| !cell.is_number() && *cell != blank)
    {
        return Err((
            index,
            ParseErrorKind::InvalidToken { token: cells[index].to_string(), blank: blank.to_string() },
        ));
    }
    if let Some(blank) = named_blank.filter(|blank| !cells.contains(blank)) {
        return Err((0, ParseErrorKind::MissingBlank(blank.to_string())));
    }
    let has_zero = cells.iter().any(|cell| matches!(cell, Cell::Number(0)));
    let word = cells.iter().copied().find(|cell| !cell.is_number());
    // On a rectangle, a high number and no blank more likely mean that the last rows are missing.
    let find_high_number = || {
        let mut numbers = cells.iter().filter(|cell| matches!(cell, Cell::Number(n) if *n as usize >= cells.len()));
        numbers.next().copied().filter(|_| numbers.next().is_none() && size.width() == size.height() && !has_zero)
    };
    let blank = named_blank.or(word).or_else(find_high_number).unwrap_or(Cell::Number(0));
    let allows_tile_zero = blank != Cell::Number(0) && (named_blank.is_some() || blank == Cell::parse(b"-1"));
    let build = |is_zero_based: bool| {
        let get_number = |cell: &Cell| match *cell {
            Cell::Number(number) if *cell != blank && (number > 0 || is_zero_based) => Some(number.into()),
            _ => None,
        };
        Board::from_numbers(size, cells.iter().map(get_number), is_zero_based)
    };
    let is_zero_based = has_zero && allows_tile_zero;
    build(is_zero_based).map_err(|error| match error {
        BoardError::Repeated { tile: None, .. } if word.is_some() && has_zero && build(true).is_ok() => {
            let kind = ParseErrorKind::AmbiguousBlank { token: blank.to_string(), tile: cells.len() - 1 };
            (find_last(&|cell| *cell == blank), kind)
        }
        BoardError::Repeated { tile: None, count, missing } => {
            let is_blank =
                |cell: &Cell| !cell.is_number() || *cell == blank || (*cell == Cell::Number(0) && !is_zero_based);
            let quote = |cell: &Cell| if cell.is_token() { format!("`{cell}`") } else { "an empty cell".into() };
            let mut tokens: Vec<String> = cells.iter().filter(|cell| is_blank(cell)).take(4).map(quote).collect();
            tokens.extend((count > tokens.len()).then(|| "…".into()));
            (find_last(&is_blank), ParseErrorKind::SeveralBlanks { count, tokens: tokens.join(", "), missing })
        }
        BoardError::Repeated { tile: Some(tile), .. } => {
            (find_last(&|cell| *cell == Cell::Number(tile.into())), error.into())
        }
        BoardError::OutOfRange { number, .. } => {
            (find_last(&|cell| matches!(cell, Cell::Number(other) if i128::from(*other) == number)), error.into())
        }
        _ => (0, error.into()),
    })
}
