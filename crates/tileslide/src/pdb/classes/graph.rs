//! The abstract graph of a class PDB, in either metric.
//!
//! A state is a *set* and a sequence of classes. In the single-tile metric the set is the blank's cell, and the sequence
//! is in row-major order. In the multi-tile metric the set is a [line](super::lines). An edge between two sets permutes
//! every sequence in the same way.

use super::Lines;
use crate::puzzle::{Metric, Move, Size};

#[derive(Clone, Copy)]
pub(super) struct SetGraph {
    pub size: Size,
    pub metric: Metric,
}

impl SetGraph {
    pub fn count_sets(self) -> usize {
        if self.metric == Metric::Stm { self.size.cells() } else { Lines(self.size).count() }
    }

    /// A board has one state for each axis of its next push, and just one in the single-tile metric.
    pub fn count_axes(self) -> usize {
        if self.metric == Metric::Stm { 1 } else { 2 }
    }

    /// The set of a board's state on `axis`. [`Lines::list_cells`] gives its sequence.
    pub fn get_set(self, axis: usize, blank: usize) -> usize {
        if self.metric == Metric::Stm { blank } else { Lines(self.size).get_cell_lines(blank)[axis] }
    }

    pub fn list_neighbours(self, set: usize) -> Vec<usize> {
        match self.metric {
            Metric::Stm => Move::ALL.into_iter().filter_map(|step| self.size.neighbour(set, step)).collect(),
            Metric::Mtm => Lines(self.size).list_crossing_lines(set).collect(),
        }
    }

    /// For each position in a sequence of set `to`, its position in the adjacent one of set `from`.
    pub fn list_source_positions(self, from: usize, to: usize) -> Vec<usize> {
        let lines = Lines(self.size);
        let find_position =
            |cell| if cell == from { to - usize::from(to > from) } else { cell - usize::from(cell > from) };
        match self.metric {
            Metric::Stm => lines.list_cells(0, to).map(find_position).collect(),
            Metric::Mtm => lines.list_source_positions(from, to).collect(),
        }
    }
}
