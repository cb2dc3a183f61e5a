//! The choice of a search algorithm. Its setters reject the settings that do not apply to it.

use std::fmt;

use super::OptionsError;
use crate::heuristic::Heuristic;

/// A search algorithm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::EnumString, strum::VariantNames, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Algorithm {
    /// The fastest engine for the size of the board.
    #[default]
    Auto,
    /// Breadth-first search from the board.
    Bfs,
    /// One breadth-first search from the goal, which then answers every board. Up to 12 cells.
    Table,
    /// Breadth-first search from both ends until they meet.
    Bidirectional,
    /// A*: best-first search on f = g + h.
    Astar,
    /// IDA*: depth-first iterations under a rising bound on f.
    Idastar,
}

/// The implementation of the visited set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString, strum::VariantNames, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Index {
    /// An array with a byte for every arrangement, by [rank](crate::Board::rank). Up to 12 cells.
    Cantor,
    /// A hash table of the visited states.
    Hash,
}

/// An [`Algorithm`] and its settings, for [`Solver::method`](crate::Solver::method).
/// Each setter also takes `None`, which leaves the default.
///
/// ```
/// use tileslide::{Algorithm, Heuristic, Method, Puzzle, Solver};
/// let method = Method::new(Algorithm::Astar).with_heuristic(Heuristic::Manhattan)?;
/// let puzzle = Puzzle::new("3 2 5/7 4 0/1 8 6".parse()?);
/// let solution = Solver::new().method(method).solve(&puzzle)?.solution().expect("it is solvable");
/// assert_eq!(solution.moves().len(), 19);
/// assert!(solution.stats().expanded < 1000);
///
/// assert!(Method::new(Algorithm::Bfs).with_heuristic(Heuristic::Manhattan).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Method {
    algorithm: Algorithm,
    heuristic: Option<Heuristic>,
    index: Option<Index>,
    weight: Option<f64>,
}

impl Method {
    /// An algorithm with its default settings.
    pub fn new(algorithm: Algorithm) -> Self {
        Self { algorithm, ..Self::default() }
    }

    /// Sets the heuristic of A* or IDA*. The default is linear conflict.
    pub fn with_heuristic(self, heuristic: impl Into<Option<Heuristic>>) -> Result<Self, OptionsError> {
        match heuristic.into() {
            Some(_) if self.heuristic().is_none() => Err(self.create_error("heuristic", "astar or idastar")),
            heuristic => Ok(Self { heuristic, ..self }),
        }
    }

    /// Sets the implementation of the visited set. The default is Cantor where a search is likely to fill it, which is
    /// for the table and for breadth-first search on up to 10 cells, and a hash table otherwise.
    pub fn with_index(self, index: impl Into<Option<Index>>) -> Result<Self, OptionsError> {
        match index.into() {
            Some(_) if !self.has_visited_set() => Err(self.create_error("index", "bfs, table, bidirectional or astar")),
            index => Ok(Self { index, ..self }),
        }
    }

    /// Multiplies A*'s h by `weight`. The search is faster, and its solution at most `weight` times the shortest.
    pub fn with_weight(self, weight: impl Into<Option<f64>>) -> Result<Self, OptionsError> {
        match weight.into() {
            Some(_) if self.algorithm != Algorithm::Astar => Err(self.create_error("weight", "astar")),
            Some(weight) if !(1.0..f64::INFINITY).contains(&weight) => Err(OptionsError::WeightRange(weight)),
            weight => Ok(Self { weight, ..self }),
        }
    }

    /// The algorithm.
    pub fn algorithm(self) -> Algorithm {
        self.algorithm
    }

    /// The heuristic, if the algorithm takes one.
    pub fn heuristic(self) -> Option<Heuristic> {
        matches!(self.algorithm, Algorithm::Astar | Algorithm::Idastar)
            .then(|| self.heuristic.unwrap_or(Heuristic::LinearConflict))
    }

    /// The index, if one was chosen.
    pub(crate) fn index(self) -> Option<Index> {
        self.index
    }

    /// The weight, which is 1 unless one was chosen.
    pub fn weight(self) -> f64 {
        self.weight.unwrap_or(1.0)
    }

    /// Whether the algorithm builds or loads tables before its first search.
    pub fn uses_tables(self) -> bool {
        self.algorithm == Algorithm::Table || self.heuristic() == Some(Heuristic::Pattern)
    }

    fn create_error(self, option: &'static str, expected: &'static str) -> OptionsError {
        OptionsError::Algorithm { option, expected, found: self.algorithm }
    }

    pub(crate) fn is_named(self) -> bool {
        self.algorithm != Algorithm::Auto
    }

    pub(crate) fn has_visited_set(self) -> bool {
        !matches!(self.algorithm, Algorithm::Auto | Algorithm::Idastar)
    }
}

impl From<Algorithm> for Method {
    fn from(algorithm: Algorithm) -> Self {
        Self::new(algorithm)
    }
}

/// The algorithm and its settings, such as `astar manhattan x1.5`.
impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words = vec![self.algorithm.to_string()];
        words.extend(self.heuristic().map(|heuristic| heuristic.to_string()));
        words.extend(self.index.map(|index| index.to_string()));
        words.extend(self.weight.map(|weight| format!("x{weight}")));
        f.pad(&words.join(" "))
    }
}
