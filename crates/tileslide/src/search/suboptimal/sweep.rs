//! Brings every tile near its goal cell, by moving the blank from side to side along a minimum-cost path.
//!
//! A solution's length is the Manhattan distance plus twice the moves that increase it. Half of all moves do, but
//! among the many paths along a band of rows some have few. A path that is monotone in `x` meets each tile once, so
//! its steps have independent costs and dynamic programming finds the cheapest. Distant tiles have more weight.

use super::{
    Pass,
    area::{Area, list_moves_by},
    working_board::WorkingBoard,
};
use crate::puzzle::{Move, Size};

/// A step costs `BASE_COST`, minus two terms if it reduces its tile's distance and plus them otherwise:
/// `DIRECTION_WEIGHT`, and `DISTANCE_WEIGHT` times that distance over the mean.
const BASE_COST: i64 = 128;
const DIRECTION_WEIGHT: i64 = 40;
const DISTANCE_WEIGHT: i64 = 160;
/// The rows between the start and the end of each crossing, round by round. With one fixed offset, each band would
/// always be crossed in the same direction, which would shift its tiles steadily one way.
const ROW_OFFSETS: [isize; 5] = [5, 9, 6, 11, 7];
/// A band's margin in rows is at least this, divided by the mean distance.
const MIN_MARGIN_FACTOR: usize = 250;
/// Sweeping ends when the mean distance is down to this many tenths of a step,
const TARGET_DISTANCE_TENTHS: usize = 22;
/// or when a round reduces the distance by no more than this percentage of its moves.
const MIN_GAIN_PERCENT: usize = 20;
const WORK_PER_CELL: u64 = 10;

/// Sweeps `area` along its rows and its columns alternately, with a part of `work`.
pub(super) fn run_sweeps(board: &mut WorkingBoard, area: Area, work: u64, pass: &mut Pass) {
    let mut distance = board.sum_distances();
    let min_margin = (work / (4 * WORK_PER_CELL) / distance.max(1) as u64).clamp(6, 32) as isize;
    let orientations =
        [area, area.transpose()].map(|area| [area, area.flip_x()].map(|area| Orientation::new(board.size, area)));
    for ([forward, backward], row_offset) in orientations.iter().cycle().zip(ROW_OFFSETS.into_iter().cycle()) {
        if distance * 10 <= TARGET_DISTANCE_TENTHS * area.cell_count() {
            return;
        }
        let (costs, initial_distance, initial_move_count) =
            (StepCosts::new(distance, area), distance, board.move_count());
        // The last displacements are correlated over long ranges, and only a wide band has both of their directions.
        let margin = min_margin.max((MIN_MARGIN_FACTOR * area.cell_count() / distance) as isize);
        let (mut row, bottom) = (forward.area.to_point(board.blank()).1, forward.area.height - 1);
        let last_row = if 2 * row < bottom { bottom } else { 0 };
        while row != last_row {
            row += (last_row - row).clamp(-row_offset, row_offset);
            let is_on_left = 2 * forward.area.to_point(board.blank()).0 < forward.area.width;
            let cell_count = if is_on_left { forward } else { backward }.cross_band(board, row, margin, &costs);
            if !pass.record_work(cell_count as u64 * WORK_PER_CELL) {
                return;
            }
        }
        distance = board.sum_distances();
        let move_count = board.move_count().saturating_sub(initial_move_count);
        if initial_distance.saturating_sub(distance) * 100 <= MIN_GAIN_PERCENT * move_count {
            return;
        }
    }
}

/// A path's cost, above one byte for the row at which it entered its last column.
type PathCost = i64;

/// The cost of a step of the blank, by the signed distance that the tile must travel in the direction that it slides.
struct StepCosts([PathCost; 2 * Size::MAX_SIDE]);

impl StepCosts {
    fn new(total_distance: usize, area: Area) -> Self {
        Self(std::array::from_fn(|index| {
            // Twice the signed distance at the middle of the step.
            let distance = 2 * (index as i64 - Size::MAX_SIDE as i64) - 1;
            let distance_term = DISTANCE_WEIGHT * distance * area.cell_count() as i64 / (2 * total_distance as i64);
            (BASE_COST - DIRECTION_WEIGHT * distance.signum() - distance_term) << 8
        }))
    }

    #[inline]
    fn get_cost(&self, signed_distance: isize) -> PathCost {
        self.0[(signed_distance + Size::MAX_SIDE as isize) as usize % self.0.len()]
    }
}

/// An area, oriented so that the blank crosses it from left to right.
struct Orientation {
    area: Area,
    /// By tile.
    goal_points: Vec<(i16, i16)>,
}

impl Orientation {
    fn new(size: Size, area: Area) -> Self {
        let goal_points = (0..size.cells()).map(|tile| area.to_point(tile)).map(|(x, y)| (x as i16, y as i16));
        Self { area, goal_points: goal_points.collect() }
    }

    /// Moves the blank to `goal_row` at the right edge, within `margin` more rows. Returns the number of cells read.
    fn cross_band(&self, board: &mut WorkingBoard, goal_row: isize, margin: isize, costs: &StepCosts) -> usize {
        let (area, row_stride) = (self.area, board.size.stride(self.area.to_board_move(Move::Down).offset()));
        let (start_column, start_row) = area.to_point(board.blank());
        let top = (start_row.min(goal_row) - margin).max(0);
        let row_count = ((start_row.max(goal_row) + margin + 1).min(area.height) - top) as usize;

        // The cheapest path to each row of the current column, and the row at which the path to each cell entered
        // its column.
        let mut paths = vec![PathCost::MAX / 2; row_count];
        paths[(start_row - top) as usize] = 0;
        let mut entry_rows = vec![0u8; row_count * (area.width - start_column) as usize];
        // For each row, the cheapest path from above, and the cost of entering from below.
        let mut scan_results = vec![(0, 0); row_count];
        for (x, entry_rows) in (start_column..).zip(entry_rows.chunks_exact_mut(row_count)) {
            let (mut cell, mut from_above) = (area.to_cell((x, top)), PathCost::MAX / 2);
            for (row, (path, scan_result)) in paths.iter_mut().zip(&mut scan_results).enumerate() {
                let goal = self.goal_points[board.get_tile(cell)];
                let (dx, dy) = (x - isize::from(goal.0), top + row as isize - isize::from(goal.1));
                *path = (*path + costs.get_cost(dx)) & !0xff | row as PathCost;
                from_above = (from_above + costs.get_cost(dy)).min(*path);
                *scan_result = (from_above, costs.get_cost(-dy));
                cell = cell.wrapping_add_signed(row_stride);
            }
            let mut from_below = PathCost::MAX / 2;
            for ((path, entry_row), &(from_above, cost)) in paths.iter_mut().zip(entry_rows).zip(&scan_results).rev() {
                from_below = (from_below + cost).min(*path);
                *path = from_above.min(from_below);
                *entry_row = *path as u8;
            }
        }

        let (mut row, mut reversed_moves) = (goal_row - top, Vec::new());
        for entry_rows in entry_rows.chunks_exact(row_count).rev() {
            let entry_row = isize::from(entry_rows[row as usize]);
            reversed_moves.extend(list_moves_by((0, row - entry_row)).chain([Move::Right]));
            row = entry_row;
        }
        // The blank is in the first column already.
        board.apply_moves_in(area, reversed_moves.into_iter().rev().skip(1));
        entry_rows.len()
    }
}
