//! Additive, zero-aware PDBs for the single-tile metric, on boards of up to 25 cells.
//!
//! A pattern is a subset of the tiles. Its PDB holds the number of moves of those tiles that takes them to their goal
//! cells, when the other tiles are unlabelled and move at no cost but the blank stays within its region. Each move
//! moves one tile, so the distances of disjoint patterns add up to an admissible bound.

mod builder;
mod lookup;
mod occupancy;
mod partition;
mod permutations;
mod selection;
mod table;
#[cfg(test)]
mod tests;

use std::array;

pub(crate) use lookup::{PatternMove, PatternState, PdbReader, PendingEntry};
pub(crate) use occupancy::{MAX_CELLS, list_subsets};
pub(crate) use partition::{PARTITION_COUNT, Partition};
pub(crate) use selection::{Excesses, PartitionSelector, SAMPLE_LEN};
pub(crate) use table::PatternKey;
use table::Pdb;

use crate::{
    puzzle::{Instance, Move, Size},
    runtime::{SetBits, Shared, simd},
};

/// The most patterns of a partition.
pub(crate) const MAX_PATTERNS: usize = 4;

/// The PDBs of one tier.
pub(crate) type AdditivePdb = [PartitionPdb; PARTITION_COUNT];
pub(crate) type PdbState = [PartitionState; PARTITION_COUNT];

/// The PDBs of disjoint patterns, mapped to the board for one size and one goal cell of the blank.
#[derive(Clone)]
pub(crate) struct PartitionPdb {
    pub partition: Partition,
    patterns: Vec<MappedPattern>,
    /// The index in `patterns` of each tile's pattern.
    pub patterns_by_tile: [u8; 32],
}

/// A pattern, and the symmetry that maps it to its canonical PDB.
#[derive(Clone)]
struct MappedPattern {
    pdb: Shared<Pdb>,
    /// The PDB's cell for each of the board's.
    cell_map: [u8; 32],
    /// By the blank's cell, then by its move.
    moves: [[PatternMove; 4]; 32],
}

/// A board's state in each pattern of a partition, and their lower bound.
#[derive(Clone, Copy, Default)]
pub(crate) struct PartitionState {
    pub patterns: [PatternState; MAX_PATTERNS],
    pub bound: u16,
}

impl PartitionState {
    #[inline(always)]
    pub fn find_max_bound(states: &[Self]) -> usize {
        states.iter().fold(0, |max, state| state.bound.max(max)).into()
    }
}

impl PartitionPdb {
    /// `load_pdb` gives the PDB of each pattern.
    pub fn new<E>(
        (size, blank_goal_cell): (Size, usize),
        partition: &Partition,
        mut load_pdb: impl FnMut(PatternKey) -> Result<Shared<Pdb>, E>,
    ) -> Result<Self, E> {
        let (mut patterns, mut patterns_by_tile) = (Vec::new(), [0; 32]);
        for &goal_cells in partition {
            let (key, symmetry) = PatternKey::canonicalize(size, goal_cells, blank_goal_cell);
            let cell_map = array::from_fn(|cell| symmetry.map_cell(size, cell % size.cells()) as u8);
            let map_move = |to: usize, step| {
                Some(PatternMove::new(cell_map[size.neighbour(to, step)?].into(), cell_map[to].into()))
            };
            let moves = array::from_fn(|blank| Move::ALL.map(|step| map_move(blank, step).unwrap_or_default()));
            SetBits(goal_cells.into()).for_each(|tile| patterns_by_tile[tile] = patterns.len() as u8);
            patterns.push(MappedPattern { pdb: load_pdb(key)?, cell_map, moves });
        }
        Ok(Self { partition: partition.clone(), patterns, patterns_by_tile })
    }

    pub fn pattern_count(&self) -> usize {
        self.patterns.len()
    }

    /// An index past the last pattern gives the reader of another.
    pub fn create_reader(&self, pattern: usize) -> PdbReader<'_> {
        PdbReader::new(&self.patterns[pattern % self.patterns.len()].pdb)
    }

    /// A legal move of the blank, in the cells of one pattern's PDB.
    #[inline(always)]
    pub fn get_move(&self, pattern: usize, blank: usize, step: Move) -> &PatternMove {
        &self.patterns[pattern].moves[blank][step as usize]
    }

    /// `instance` must be solvable.
    pub fn evaluate_root(&self, instance: &Instance) -> PartitionState {
        let mut root = PartitionState::default();
        for (pattern, state) in self.patterns.iter().zip(&mut root.patterns) {
            let distance;
            (*state, distance) = simd::run_vectorized(
                #[inline(always)]
                || lookup::evaluate_pattern(&pattern.pdb, &pattern.cell_map, &instance.goal_cells, instance.blank),
            );
            root.bound += distance as u16;
        }
        root
    }
}
