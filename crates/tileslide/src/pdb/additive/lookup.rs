//! Reading a PDB during a search.

use super::{
    occupancy::{Regions, SetRanks},
    permutations::{self, PermutationTransitions, ROW_BITS, TRANSITION_COUNT},
    table::Pdb,
};
use crate::{pdb::Entry, runtime::simd};

/// The cells and the permutation of one pattern's tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(8))]
pub(crate) struct PatternState {
    occupied: u32,
    row: u16,
    bit: u8,
    /// The distance plus one. Only its low two bits are used.
    phase: u8,
}

/// An entry whose permutation is known, and whose configuration has yet to be read from `regions`.
#[derive(Clone, Copy)]
pub(crate) struct PendingEntry<'a> {
    /// The PDB from the permutation's first entry on.
    permutation_slice: &'a [u8],
    regions: &'a Regions,
    blank: u8,
}

impl<'a> PendingEntry<'a> {
    pub const EMPTY: Self = Self { permutation_slice: &[], regions: &Regions::EMPTY, blank: 0 };

    #[inline(always)]
    pub fn prefetch(self) {
        simd::prefetch(self.regions);
    }

    #[inline(always)]
    pub fn to_entry(self) -> Entry<'a> {
        let configuration = self.regions.get_configuration(self.blank.into());
        Entry::new(self.permutation_slice, configuration)
    }
}

impl PatternState {
    /// Completes [`PdbReader::apply_move`]. Returns 1 if the distance rose by one, and 0 if it fell by one.
    #[inline(always)]
    pub fn update_distance(&mut self, entry: Entry) -> u8 {
        let decrease = (entry.read_bit() ^ self.phase) & 2;
        self.phase = self.phase.wrapping_add(1).wrapping_sub(decrease);
        1 - decrease / 2
    }
}

/// A tile's move between two cells of a PDB's board.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
pub(crate) struct PatternMove {
    /// The bits of `from` and `to`.
    mask: u32,
    from: u8,
    to: u8,
}

impl PatternMove {
    #[inline(always)]
    pub(super) fn new(from: usize, to: usize) -> Self {
        Self { mask: 1 << from | 1 << to, from: from as u8, to: to as u8 }
    }

    /// The occupied cells after the move, and its [transition](permutations::encode_transition).
    #[inline(always)]
    pub(super) fn apply(&self, occupied: u32) -> (u32, usize) {
        let next = occupied ^ self.mask;
        (next, permutations::encode_transition(rank_cell(occupied, self.from.into()), rank_cell(next, self.to.into())))
    }
}

/// The parts of a PDB that a lookup reads, without indirection.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct PdbReader<'a> {
    ranks: &'a SetRanks,
    regions: &'a [Regions],
    transitions: &'static PermutationTransitions,
    slice_bytes: usize,
    bits: &'a [u8],
}

impl<'a> PdbReader<'a> {
    pub(super) fn new(pdb: &'a Pdb) -> Self {
        Self {
            ranks: &pdb.index.ranks,
            regions: &pdb.index.regions,
            transitions: PermutationTransitions::get(pdb.key.tile_count()),
            slice_bytes: pdb.index.permutation_slice_bytes(),
            bits: &pdb.bits,
        }
    }

    /// The state after one of the pattern's tiles moves, and the entry for [`PatternState::update_distance`].
    #[inline(always)]
    pub fn apply_move(&self, state: &PatternState, pattern_move: &PatternMove) -> (PatternState, PendingEntry<'a>) {
        let (occupied, transition) = pattern_move.apply(state.occupied);
        let row_maps = self.transitions.row_maps.as_flattened();
        let row_map = row_maps[(usize::from(state.row) * TRANSITION_COUNT + transition) % row_maps.len()];
        let state = PatternState { occupied, row: row_map.row() as u16, bit: row_map.map_bit(state.bit), ..*state };
        (state, self.find_entry(&state, pattern_move.from.into()))
    }

    #[inline(always)]
    fn find_entry(&self, state: &PatternState, blank: usize) -> PendingEntry<'a> {
        let permutation = usize::from(state.row) * ROW_BITS + usize::from(state.bit);
        PendingEntry {
            permutation_slice: &self.bits[permutation * self.slice_bytes..],
            regions: &self.regions[self.ranks.get_rank(state.occupied)],
            blank: blank as u8,
        }
    }
}

/// The state and the distance of a board. `cell_map` has the PDB's cell for each of the board's.
#[inline(always)]
pub(super) fn evaluate_pattern(
    pdb: &Pdb,
    cell_map: &[u8; 32],
    goal_cells: &[u16],
    blank: usize,
) -> (PatternState, usize) {
    let (key, geometry, reader) = (pdb.key, pdb.index.geometry, PdbReader::new(pdb));
    let map_cell = |cell: usize| usize::from(cell_map[cell]);
    let tiles = goal_cells.iter().enumerate().map(|(cell, &goal_cell)| (map_cell(cell), map_cell(goal_cell.into())));
    let tiles = tiles.filter(|(_, goal_cell)| key.goal_cells >> goal_cell & 1 == 1);
    let occupied = tiles.clone().map(|(cell, _)| 1 << cell).sum();
    let mut positions = [0; permutations::MAX_TILES];
    for (cell, goal_cell) in tiles {
        positions[rank_cell(key.goal_cells, goal_cell) as usize] = rank_cell(occupied, cell) as usize;
    }
    let (row, bit) = permutations::rank_positions(&positions[..key.tile_count()]);
    let (mut root, mut blank) = (PatternState { occupied, row, bit, phase: 0 }, map_cell(blank));
    // The parity gives bit 0 of the distance and the PDB bit 1.
    let parity = (geometry.parity(occupied) ^ geometry.parity(key.goal_cells)) as u8;
    root.phase = 1 + (reader.find_entry(&root, blank).to_entry().read_bit() & 2) + parity;

    let (mut state, mut distance) = (root, 0);
    loop {
        let region = geometry.fill_region(state.occupied, blank);
        if (state.occupied, state.row, state.bit) == (key.goal_cells, 0, 0) && region >> key.blank & 1 == 1 {
            return (root, distance);
        }
        let closer_state = geometry.list_slides(state.occupied, region).find_map(
            #[inline(always)]
            |(from, to)| {
                let (mut next, pending) = reader.apply_move(&state, &PatternMove::new(from, to));
                (next.update_distance(pending.to_entry()) == 0).then_some((next, from))
            },
        );
        (state, blank) = closer_state.expect("a solvable board has a neighbour that is closer to the goal");
        distance += 1;
    }
}

/// The number of cells in `set` below `cell`.
#[inline(always)]
fn rank_cell(set: u32, cell: usize) -> u32 {
    (set & ((1 << (cell % 32)) - 1)).count_ones()
}
