//! Conversion of Python's values to the library's.

use std::{fmt::Display, str::FromStr, time::Duration};

use pyo3::{
    exceptions::{PyTypeError, PyValueError},
    prelude::*,
    types::{PyBool, PyInt, PyList, PyString, PyTuple},
};
use strum::VariantNames;
use tileslide::{Board, BoardError, Goal, ParseErrorKind, Puzzle, Reader, Size};

use crate::values;

pub type Any<'py> = Bound<'py, PyAny>;

pub fn to_value_error(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// One of the library's enums, from the `name` that was passed for `parameter`.
pub fn parse_enum<T: FromStr + VariantNames>(parameter: &str, name: &str) -> PyResult<T> {
    let names = T::VARIANTS;
    name.parse()
        .map_err(|_| to_value_error(format_args!("{parameter} must be one of {}, not {name:?}", names.join(", "))))
}

pub fn parse_duration(seconds: f64) -> PyResult<Duration> {
    Duration::try_from_secs_f64(seconds)
        .map_err(|_| to_value_error(format_args!("time_limit must be a number of seconds, 0 or more, not {seconds}")))
}

/// `"4x3"`, `(4, 3)` or the side of a square.
pub fn extract_size(value: &Any) -> PyResult<Size> {
    let text = match value.extract::<(i64, i64)>() {
        Ok((width, height)) => format!("{width}x{height}"),
        Err(_) => value.str()?.to_string(),
    };
    text.parse().map_err(to_value_error)
}

/// A `Board`, a string, a flat or nested list or tuple, or an array. Without `allows_labels`, its tiles must be numbers.
pub fn extract_board(value: &Any, size: Option<Size>, allows_labels: bool) -> PyResult<Board> {
    let board = if let Some(items) = extract_items(value) {
        convert_items(&items, size, allows_labels)?
    } else if let Ok(board) = value.cast::<values::Board>() {
        board.get().0.clone()
    } else if let Ok(text) = value.cast::<PyString>() {
        Reader::from(text.to_str()?).size(size).allow_labels(allows_labels).read_board().map_err(to_value_error)?
    } else {
        let type_name = value.get_type().name()?;
        return Err(PyTypeError::new_err(format!("a board is a string, a list, an array or a Board, not {type_name}")));
    };
    match size.filter(|&expected| expected != board.size()) {
        Some(expected) => Err(to_value_error(ParseErrorKind::WrongSize { expected, found: board.size() })),
        None => Ok(board),
    }
}

/// The items of a list, a tuple or an array.
fn extract_items<'py>(value: &Any<'py>) -> Option<Vec<Any<'py>>> {
    if let Ok(list) = value.cast::<PyList>() {
        Some(list.iter().collect())
    } else if let Ok(tuple) = value.cast::<PyTuple>() {
        Some(tuple.iter().collect())
    } else if value.is_instance_of::<PyInt>() || value.is_instance_of::<values::Board>() {
        None
    } else {
        Some(value.call_method0(pyo3::intern!(value.py(), "tolist")).ok()?.cast::<PyList>().ok()?.iter().collect())
    }
}

/// `items` are rows or cells.
fn convert_items(items: &[Any], size: Option<Size>, allows_labels: bool) -> PyResult<Board> {
    let rows = items.iter().map(extract_items).collect::<Option<Vec<_>>>().filter(|rows| !rows.is_empty());
    let rows: Vec<&[Any]> = match (&rows, size.or(Size::square(items.len()))) {
        (Some(rows), _) => rows.iter().map(Vec::as_slice).collect(),
        (_, Some(size)) if size.cells() == items.len() => items.chunks(size.width()).collect(),
        (_, size) => {
            // An invalid cell, such as a row among cells, is reported first: it may be the cause of the wrong count.
            for item in items {
                if allows_labels { extract_label(item).map(drop) } else { extract_number(item).map(drop) }?;
            }
            let found = items.len();
            return Err(match size {
                Some(size) => to_value_error(BoardError::Count { size, found }),
                None => to_value_error(format_args!(
                    "expected a square number of cells, found {found}; nest the rows or pass size"
                )),
            });
        }
    };
    match convert_rows(&rows, extract_number).and_then(|rows| Board::from_rows(&rows).map_err(to_value_error)) {
        Err(_) if allows_labels => {
            Board::from_label_rows(&convert_rows(&rows, extract_label)?, None).map_err(to_value_error)
        }
        result => result,
    }
}

fn convert_rows<T>(rows: &[&[Any]], convert_cell: impl Fn(&Any) -> PyResult<T>) -> PyResult<Vec<Vec<T>>> {
    rows.iter().map(|row| row.iter().map(&convert_cell).collect()).collect()
}

fn extract_number(item: &Any) -> PyResult<i64> {
    let number = item.extract().ok().filter(|_| !item.is_instance_of::<PyBool>());
    number.ok_or_else(|| {
        to_value_error(format_args!("{item:?} is not a tile: use integers, and 0 for the blank; strings need a goal"))
    })
}

fn extract_label(item: &Any) -> PyResult<String> {
    if item.is_none() {
        return Ok("_".into());
    }
    item.extract().or_else(|_: PyErr| extract_number(item).map(|number| number.to_string()))
}

/// The name of a goal, or a board.
pub fn extract_goal(value: Option<&Any>, size: Option<Size>) -> PyResult<Goal> {
    let Some(value) = value else { return Ok(Goal::default()) };
    match value.cast::<PyString>() {
        Ok(text) => {
            Goal::parse(text.to_str()?, size).map_err(|error| to_value_error(format_args!("goal: {}", error.kind)))
        }
        Err(_) => extract_board(value, size, true).map(Goal::Board),
    }
}

pub fn extract_puzzle(start: &Any, goal: Option<&Any>, size: Option<&Any>) -> PyResult<Puzzle> {
    let size = size.map(extract_size).transpose()?;
    let (start, own_goal) = match start.cast::<PyString>() {
        Ok(text) => Reader::from(text.to_str()?)
            .size(size)
            .allow_labels(goal.is_some())
            .read_start_and_goal()
            .map_err(to_value_error)?,
        Err(_) => (extract_board(start, size, goal.is_some())?, None),
    };
    let goal = own_goal.map_or_else(|| extract_goal(goal, Some(start.size())), |goal| Ok(Goal::Board(goal)))?;
    Puzzle::with_goal(start, &goal).map_err(to_value_error)
}
