//! Lookups for batches in which each start has its own goal.
//!
//! Relabelling the tiles so that the goal is in ascending order leaves one table for each cell of the goal's blank.

use fearless_simd::{dispatch, prelude::*, u8x32};

use super::{Entry, LookupTable, MAX_CELLS, StateSpace};
use crate::{puzzle::BoardBatch, runtime::simd};

/// Writes the entry of each pair. All have one size, and `tables` must have each cell where a goal has its blank.
pub(crate) fn look_up_pairs(
    starts: &BoardBatch,
    goals: &BoardBatch,
    tables: &[Option<&LookupTable>; MAX_CELLS],
    entries: &mut [Entry; BoardBatch::LANES],
) {
    // The indices depend on neither of the other fields.
    let space = StateSpace { size: starts.get_size(0), blank_goal_cell: 0, metric: Default::default() };
    let (indices, goal_blanks) = dispatch!(simd::detect_level(), simd => compute_indices(simd, space, starts, goals));
    let tables = tables.map(|table| table.map(LookupTable::entries));
    for ((entry, index), goal_blank) in entries[..starts.len].iter_mut().zip(indices).zip(goal_blanks) {
        *entry = tables[usize::from(goal_blank)].expect("each goal has its table").get(index);
    }
}

/// The table index of each start, and the cell of each goal's blank.
#[inline(always)]
fn compute_indices<S: Simd>(
    simd: S,
    space: StateSpace,
    starts: &BoardBatch,
    goals: &BoardBatch,
) -> ([u32; BoardBatch::LANES], [u8; BoardBatch::LANES]) {
    let (zero, one) = (u8x32::splat(simd, 0), u8x32::splat(simd, 1));
    let (mut labels, mut tile_count, mut goal_blanks, mut goal_rows) = ([zero; MAX_CELLS], zero, zero, zero);
    for (cell, goal_tiles) in goals.cells[..space.size.cells()].iter().enumerate() {
        let goal_tiles = u8x32::from_slice(simd, goal_tiles);
        let is_blank = goal_tiles.simd_eq(zero);
        tile_count += is_blank.select(zero, one);
        goal_blanks = is_blank.select(u8x32::splat(simd, cell as u8), goal_blanks);
        goal_rows = is_blank.select(u8x32::splat(simd, space.size.to_coordinates(cell).0 as u8), goal_rows);
        let goal_labels = is_blank.select(zero, tile_count);
        for (labels, start_tiles) in labels.iter_mut().zip(&starts.cells) {
            *labels = u8x32::from_slice(simd, start_tiles).simd_eq(goal_tiles).select(goal_labels, *labels);
        }
    }
    let mut cells = starts.cells;
    for (cell, labels) in cells.iter_mut().zip(labels) {
        labels.store_slice(cell);
    }
    (space.compute_indices_for_goal_rows(simd, &cells, goal_rows), *goal_blanks.as_array())
}
