//! The module's classes. They are immutable, and they pickle.

use std::collections::BTreeMap;

use pyo3::{prelude::*, types::PyType};
use tileslide::{Metric, Moves, Notation, PeakMemory, Stats};

use crate::convert::{self, Any, to_value_error};

/// An arrangement of tiles, from a string, a flat or nested list, or an array. The blank is 0. With `labelled`, the
/// tiles may have any labels, with repeats.
#[pyclass(module = "tileslide", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Board(pub tileslide::Board);

#[pymethods]
impl Board {
    #[new]
    #[pyo3(signature = (board, size=None, labelled=false))]
    fn new(board: &Any, size: Option<&Any>, labelled: bool) -> PyResult<Self> {
        convert::extract_board(board, size.map(convert::extract_size).transpose()?, labelled).map(Self)
    }

    /// The number of columns.
    #[getter]
    fn width(&self) -> usize {
        self.0.size().width()
    }

    /// The number of rows.
    #[getter]
    fn height(&self) -> usize {
        self.0.size().height()
    }

    /// The tiles in row-major order. Those of a labelled board are numbered arbitrarily.
    #[getter]
    fn tiles(&self) -> Vec<u16> {
        self.0.tiles().to_vec()
    }

    /// The tiles, a list for each row.
    #[getter]
    fn rows(&self) -> Vec<Vec<u16>> {
        self.0.rows().map(Vec::from).collect()
    }

    /// The text of each cell, a list for each row.
    #[getter]
    fn labels(&self) -> Vec<Vec<String>> {
        list_labels(&self.0)
    }

    /// The board that some moves lead to.
    #[pyo3(signature = (moves, notation="blank", metric="stm"))]
    fn after(&self, moves: &str, notation: &str, metric: &str) -> PyResult<Self> {
        let metric = convert::parse_enum("metric", metric)?;
        let moves = convert::parse_enum::<Notation>("notation", notation)?
            .read_with_metric(metric, moves.as_bytes(), &self.0)
            .map_err(to_value_error)?;
        let mut board = self.0.clone();
        board.apply_moves(moves.iter()).map_err(|error| to_value_error(error.with_metric(metric, &moves)))?;
        Ok(Self(board))
    }

    fn __str__(&self) -> String {
        self.0.grid().to_string().trim_end().into()
    }

    fn __repr__(&self) -> String {
        format!("Board('{}'{})", self.0, if self.0.has_labels() { ", labelled=True" } else { "" })
    }

    fn __getnewargs__(&self) -> (PickledBoard, Option<usize>, bool) {
        (PickledBoard::new(&self.0), None, self.0.has_labels())
    }
}

fn list_labels(board: &tileslide::Board) -> Vec<Vec<String>> {
    board.rows().map(|row| row.iter().map(|&tile| board.get_label(tile).into()).collect()).collect()
}

/// A label such as `#` would not be read back from text.
#[derive(IntoPyObject)]
enum PickledBoard {
    Text(String),
    Labels(Vec<Vec<String>>),
}

impl PickledBoard {
    fn new(board: &tileslide::Board) -> Self {
        if board.has_labels() { Self::Labels(list_labels(board)) } else { Self::Text(board.to_string()) }
    }
}

/// Moves that reach the goal, and what is proven about their length.
#[pyclass(module = "tileslide", frozen, eq)]
#[derive(PartialEq)]
pub struct Solution {
    start: tileslide::Board,
    moves: Moves,
    metric: Metric,
    /// No solution is shorter than this.
    #[pyo3(get)]
    lower_bound: usize,
    stats: Stats,
}

/// A solution's start, moves, lower bound and counters.
type Pickled<B> = (B, String, usize, [u64; 4]);

impl Solution {
    pub fn new(start: &tileslide::Board, solution: &tileslide::Solution) -> Self {
        Self {
            start: start.clone(),
            moves: solution.moves().clone(),
            metric: solution.metric(),
            lower_bound: solution.lower_bound(),
            stats: solution.stats(),
        }
    }
}

#[pymethods]
impl Solution {
    /// The metric of the length and the lower bound: `stm` or `mtm`.
    #[getter]
    fn metric(&self) -> String {
        self.metric.to_string()
    }

    /// The blank's single steps, as letters of `udlr`.
    #[getter]
    fn moves(&self) -> String {
        Notation::Blank.format(&self.moves, &self.start)
    }

    /// Whether the solution is proven shortest.
    #[getter]
    fn optimal(&self) -> bool {
        self.lower_bound == self.__len__()
    }

    /// The nodes `generated` and, for a named algorithm, also those `expanded` and the most states and `bytes` `held`.
    #[getter]
    fn stats(&self) -> BTreeMap<&'static str, u64> {
        let Stats { generated, expanded, peak_memory, .. } = self.stats;
        let counters =
            peak_memory.map(|peak| [("expanded", expanded), ("held", peak.state_count), ("bytes", peak.bytes)]);
        counters.into_iter().flatten().chain([("generated", generated)]).collect()
    }

    /// The moves in a notation: `blank`, `tile` or `number`.
    fn format(&self, notation: &str) -> PyResult<String> {
        Ok(convert::parse_enum::<Notation>("notation", notation)?.format_with_metric(
            self.metric,
            &self.moves,
            &self.start,
        ))
    }

    /// The boards of the path, from the start to the goal.
    fn boards(&self) -> Boards {
        Boards {
            next: Some(self.start.clone()),
            moves: self.moves.iter_moves(self.metric).collect::<Vec<_>>().into_iter(),
        }
    }

    fn __len__(&self) -> usize {
        self.moves.count(self.metric)
    }

    /// True even with no moves.
    fn __bool__(&self) -> bool {
        true
    }

    fn __repr__(&self) -> String {
        const MAX_SHOWN_MOVES: usize = 80;
        let letters: String = self.moves.iter().take(MAX_SHOWN_MOVES).map(tileslide::Move::letter).collect();
        let ellipsis = if self.moves.len() > MAX_SHOWN_MOVES { "..." } else { "" };
        let unit = if self.metric == Metric::Stm { "moves" } else { "multi-tile moves" };
        let proof = if self.optimal() { "shortest".into() } else { format!("at least {} needed", self.lower_bound) };
        format!("<Solution '{letters}{ellipsis}': {} {unit}, {proof}>", self.__len__())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Any<'py>, (Pickled<PickledBoard>, String))> {
        let Stats { generated, expanded, peak_memory, .. } = self.stats;
        let PeakMemory { state_count, bytes } = peak_memory.unwrap_or_default();
        let pickled =
            (PickledBoard::new(&self.start), self.moves(), self.lower_bound, [generated, expanded, state_count, bytes]);
        Ok((py.get_type::<Self>().getattr("_unpickle")?, (pickled, self.metric())))
    }

    #[classmethod]
    #[pyo3(signature = (pickled, metric="stm"))]
    fn _unpickle(_class: &Bound<PyType>, pickled: Pickled<Any>, metric: &str) -> PyResult<Self> {
        let (start, moves, lower_bound, [generated, expanded, state_count, bytes]) = pickled;
        let (start, mut stats) = (convert::extract_board(&start, None, true)?, Stats::default());
        // A search that measures its memory holds at least one state.
        stats.peak_memory = (state_count > 0).then_some(PeakMemory { state_count, bytes });
        (stats.generated, stats.expanded) = (generated, expanded);
        Ok(Self {
            moves: Notation::Blank.read(moves.as_bytes(), &start).map_err(to_value_error)?,
            metric: convert::parse_enum("metric", metric)?,
            start,
            lower_bound,
            stats,
        })
    }
}

/// The boards of a solution, generated lazily, since a large one has millions.
#[pyclass(module = "tileslide")]
struct Boards {
    next: Option<tileslide::Board>,
    moves: std::vec::IntoIter<(tileslide::Move, usize)>,
}

#[pymethods]
impl Boards {
    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__(&mut self) -> Option<Board> {
        let board = self.next.take()?;
        let mut next = board.clone();
        self.next = self
            .moves
            .next()
            .and_then(|(step, count)| next.apply_moves(std::iter::repeat_n(step, count)).ok())
            .map(|()| next);
        Some(Board(board))
    }
}

/// The result of `check`. It is true if the answer is correct.
#[pyclass(module = "tileslide", frozen, eq)]
#[derive(PartialEq)]
pub struct Verdict {
    /// What is wrong with the answer, or None.
    #[pyo3(get)]
    pub reason: Option<String>,
}

#[pymethods]
impl Verdict {
    #[new]
    fn new(reason: Option<String>) -> Self {
        Self { reason }
    }

    fn __bool__(&self) -> bool {
        self.reason.is_none()
    }

    fn __repr__(&self) -> String {
        self.reason.as_ref().map_or("<right>".into(), |reason| format!("<wrong: {reason}>"))
    }

    fn __getnewargs__(&self) -> (Option<String>,) {
        (self.reason.clone(),)
    }
}
