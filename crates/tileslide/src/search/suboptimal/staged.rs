//! Solves a board whose tiles are near their goal cells: strip by strip, and each strip block by block.
//!
//! A beam over a large board leaves disconnected unsolved regions, and each adds blank moves. Here the order is fixed.
//! The search for a block covers only a window around it; its subgoal is the block's tiles, and its score counts all
//! the window's. Where it fails, the constructive algorithm solves the strip.

use super::{
    Pass,
    area::{Area, Point, list_moves_by},
    beam, constructive,
    window::{MAX_CELLS, Subgoal},
    working_board::WorkingBoard,
};

/// An area of up to this many cells gets a single beam search.
pub(super) const MAX_UNSTAGED_CELLS: usize = 130;
const STRIP_HEIGHT: isize = 2;
const MAX_BLOCK_WIDTH: isize = 5;
/// From this height down, strips always run along the shorter side of the area.
const MAX_STRICT_HEIGHT: isize = 10;
/// The cells of a window around a block and its tiles.
const MARGIN: isize = 1;
const DISTANCE_WEIGHT: isize = 40;
/// Each attempt at a block has a larger margin, a higher distance weight and a wider beam than the previous one.
const MAX_ATTEMPTS: isize = 5;

/// Solves `area` with beams of `width`, and returns any part that is left. Every cell outside `area` must be solved.
pub(super) fn solve_area(board: &mut WorkingBoard, mut area: Area, width: usize, pass: &mut Pass) -> Option<Area> {
    let mut max_unstaged_cells = MAX_UNSTAGED_CELLS;
    while !pass.is_exhausted() {
        if area.cell_count() <= max_unstaged_cells {
            if beam::run_beam(board, area, Subgoal::new(area), width, pass) {
                return None;
            }
            max_unstaged_cells = area.cell_count() / 2;
        }
        let max_excess_width = if area.height > MAX_STRICT_HEIGHT { 2 * STRIP_HEIGHT - 1 } else { 0 };
        area = area.orient_to_next_line(board.blank(), board.blank_goal_cell, max_excess_width);
        if area.height < 4 {
            break;
        }
        let line_count = STRIP_HEIGHT.min(area.to_point(board.blank_goal_cell).1).min(area.height / 2);
        let block_count = (area.width + MAX_BLOCK_WIDTH - 1) / MAX_BLOCK_WIDTH;
        let mut block_ends = (1..=block_count).map(|block| (area.width * block / block_count, line_count));
        if !block_ends.all(|end| solve_corner(board, area, end, width, pass)) {
            (0..line_count).for_each(|line| constructive::solve_top_line(board, area.remove_top_lines(line)));
        }
        area = area.remove_top_lines(line_count);
    }
    Some(area)
}

/// Tries to solve every cell above and to the left of `end`.
fn solve_corner(board: &mut WorkingBoard, area: Area, end: Point, width: usize, pass: &mut Pass) -> bool {
    let target = area.crop((0, 0), end.0, end.1);
    target.list_points().for_each(|point| board.bind_free_cell(target.to_cell(point)));
    for attempt in 0..MAX_ATTEMPTS {
        let misplaced_tiles: Vec<usize> = board.list_unsolved_cells(target).collect();
        if misplaced_tiles.is_empty() {
            return true;
        }
        let cells = misplaced_tiles.iter().flat_map(|&tile| [tile, board.get_cell(tile)]);
        let window = area.find_bounding_box(cells.chain([area.to_cell((end.0 - 1, end.1))]), MARGIN + attempt);
        if window.cell_count() > MAX_CELLS || pass.is_exhausted() {
            break;
        }
        // `window` extends past the far corner of `target`, so the blank gets there without entering `target`.
        let blank = window.to_point(board.blank());
        let entry = window.clamp_point(blank);
        board
            .apply_moves_in(window, list_moves_by((entry.0 - blank.0, 0)).chain(list_moves_by((0, entry.1 - blank.1))));
        let subgoal = Subgoal { distance_weight: DISTANCE_WEIGHT << (2 * attempt), ..Subgoal::new(target) };
        if beam::run_beam(board, window, subgoal, width.max((window.cell_count() / 2) << attempt), pass) {
            return true;
        }
    }
    false
}
