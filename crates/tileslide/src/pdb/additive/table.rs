//! One pattern's database.
//!
//! An entry is a permutation and a configuration. The entries of one permutation are contiguous: most moves keep the
//! permutation, and so stay on a page of memory that the search has just read.

use super::{
    AdditivePdb, PartitionPdb, builder,
    occupancy::{self, OccupancyIndex},
    partition::{self, PARTITION_COUNT, Partition},
    permutations::{self, ROW_BITS, ROW_BYTES},
};
use crate::{
    pdb::{BYTES_LOADED_PER_NS, FileKey, PdbBits, PdbKey},
    puzzle::{BitGeometry, Size, Symmetry},
    runtime::{SearchLimits, Shared, StopReason},
};

/// Identifies a PDB. Patterns that are symmetric to each other have the same key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct PatternKey {
    pub size: Size,
    /// The goal cells of the pattern's tiles, as a bit set.
    pub goal_cells: u32,
    /// The first cell of the region that holds the blank in the goal.
    pub blank: usize,
}

impl PatternKey {
    /// The key of a pattern, and the symmetry that maps the board's cells to the PDB's.
    pub fn canonicalize(size: Size, goal_cells: u32, blank_goal_cell: usize) -> (Self, Symmetry) {
        let map_pattern = |symmetry: Symmetry| {
            let (mapped_size, goal_cells) = (symmetry.map_size(size), symmetry.map_cells(size, goal_cells));
            let region =
                BitGeometry::new(mapped_size).fill_region(goal_cells, symmetry.map_cell(size, blank_goal_cell));
            (Self { size: mapped_size, goal_cells, blank: region.trailing_zeros() as usize }, symmetry)
        };
        Symmetry::all().map(map_pattern).min_by_key(|(key, _)| *key).expect("there are eight symmetries")
    }

    pub fn tile_count(self) -> usize {
        self.goal_cells.count_ones() as usize
    }

    /// The number of sets of cells that the tiles can occupy.
    fn count_cell_sets(self) -> u64 {
        occupancy::count_combinations(self.size.cells(), self.tile_count()) as u64
    }

    /// The PDB's size without building its index: a set of cells leaves about two regions for the blank.
    fn estimate_bytes(self) -> u64 {
        2 * self.count_cell_sets() * (permutations::count_rows(self.tile_count()) * ROW_BYTES) as u64
    }
}

pub(super) type Pdb = crate::pdb::Pdb<PatternKey>;

impl PdbKey for PatternKey {
    type Goal = (Size, usize);
    type Index = OccupancyIndex;
    type IndexKey = (Size, usize);
    type Tier = AdditivePdb;
    type TierPlan = [Partition; PARTITION_COUNT];

    fn plan_tiers((size, blank_goal_cell): Self::Goal) -> Vec<(Self::TierPlan, Vec<Self>)> {
        let list_keys = |partitions: Self::TierPlan| {
            let keys = partitions.iter().flatten().map(|&pattern| Self::canonicalize(size, pattern, blank_goal_cell).0);
            (partitions.clone(), keys.collect())
        };
        partition::select_tiers(size, blank_goal_cell).into_iter().map(list_keys).collect()
    }

    fn assemble_tier(goal: Self::Goal, plan: &Self::TierPlan, pdbs: &[Shared<Pdb>]) -> AdditivePdb {
        let find_pdb = |key| pdbs.iter().find(|pdb| pdb.key == key).cloned().ok_or(());
        plan.each_ref().map(|partition| PartitionPdb::new(goal, partition, find_pdb).expect("each pattern has its PDB"))
    }

    fn to_index_key(self) -> (Size, usize) {
        (self.size, self.tile_count())
    }

    fn count_index_bytes(self) -> u64 {
        OccupancyIndex::count_bytes(self.size, self.tile_count())
    }

    fn build_index(self) -> OccupancyIndex {
        OccupancyIndex::new(self.size, self.tile_count())
    }

    fn count_bytes(self, index: &OccupancyIndex) -> usize {
        index.pdb_bytes()
    }

    fn estimate_scratch_bytes(self, index: &OccupancyIndex) -> u64 {
        builder::estimate_scratch_bytes(index)
    }

    fn build_bits(self, index: &OccupancyIndex, limits: &SearchLimits) -> Result<PdbBits, StopReason> {
        builder::build_pdb(self, index, limits)
    }

    fn estimate_build_ns(self) -> u64 {
        const COST_PER_CELL_SET_NS: u64 = 1500;
        const COST_PER_BYTE_NS: u64 = 16;
        self.count_cell_sets() * COST_PER_CELL_SET_NS + self.estimate_bytes() * COST_PER_BYTE_NS
    }

    fn estimate_load_ns(self) -> u64 {
        const COST_PER_CELL_SET_NS: u64 = 40;
        self.count_cell_sets() * COST_PER_CELL_SET_NS + self.estimate_bytes() / BYTES_LOADED_PER_NS
    }

    fn to_file_key(self) -> Option<FileKey> {
        const MIN_CACHED_TILE_COUNT: usize = 5;
        let (Self { size, goal_cells, blank }, tile_count, mut header) = (self, self.tile_count(), [0; 12]);
        header[..4].copy_from_slice(&goal_cells.to_le_bytes());
        header[4..7].copy_from_slice(&[size.width(), size.height(), blank].map(|number| number as u8));
        let name = format!("{tile_count}-tiles-{goal_cells:07x}-{blank}");
        (tile_count >= MIN_CACHED_TILE_COUNT).then_some(FileKey { size, name, header })
    }
}

impl OccupancyIndex {
    /// The bytes of a PDB that uses this index.
    pub fn pdb_bytes(&self) -> usize {
        permutations::count_rows(self.tile_count) * ROW_BITS * self.permutation_slice_bytes()
    }

    /// The bytes of the entries that share a permutation.
    pub(super) fn permutation_slice_bytes(&self) -> usize {
        self.configuration_count.next_multiple_of(64) / 8
    }
}
