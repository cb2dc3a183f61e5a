//! The constructive algorithm: solve the cells of an outer line one by one, and never move those tiles again.
//!
//! A tile advances when the blank goes around it and swaps with it from the front. That takes five moves a step in a
//! straight line but three on a diagonal, so each step takes the direction with the shorter path for the blank.

use super::{
    area::{Area, Point, list_moves_by},
    working_board::WorkingBoard,
};
use crate::puzzle::Move::{self, Down, Left, Right, Up};

/// Every cell outside `area` must be solved.
pub(super) fn solve_area(board: &mut WorkingBoard, mut area: Area) {
    while area.cell_count() > 4 {
        area = area.orient_to_next_line(board.blank(), board.blank_goal_cell, 1);
        solve_top_line(board, area);
        area = area.remove_top_lines(1);
    }
    solve_last_square(board, area);
}

/// `area` must have at least three lines, and the blank's goal cell must not be in the top one.
pub(super) fn solve_top_line(board: &mut WorkingBoard, area: Area) {
    let mut solver = LineSolver { blank: area.to_point(board.blank()), solved_count: 0, board, area };
    for x in 0..area.width - 2 {
        solver.board.bind_free_cell(area.to_cell((x, 0)));
        solver.move_tile(area.to_cell((x, 0)), (x, 0));
        solver.solved_count += 1;
    }
    solver.solve_last_two();
}

/// The twelve solvable states of a 2x2 square form one cycle, so the shorter direction takes at most six moves.
fn solve_last_square(board: &mut WorkingBoard, area: Area) {
    let start = match area.to_point(board.blank()) {
        (0, 0) => 0,
        (1, 0) => 1,
        (1, 1) => 2,
        _ => 3,
    };
    let clockwise = [Right, Down, Left, Up].map(|step| area.to_board_move(step));
    let mut move_count = 0;
    while move_count < 12 && board.list_unsolved_cells(area).count() > 1 {
        board.apply_moves([clockwise[(start + move_count) % 4]]);
        move_count += 1;
    }
    if move_count > 6 {
        // A whole cycle backwards first cancels the longer path, then takes the shorter.
        board.apply_moves((0..12).rev().map(|index| clockwise[(start + move_count + index) % 4].opposite()));
    }
}

/// The eight cells around a tile, clockwise from the one above it, and the move from each to the next.
const RING: [Point; 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
const CLOCKWISE: [Move; 8] = [Right, Down, Down, Left, Left, Up, Up, Right];
/// Indices in [`RING`].
const ABOVE: usize = 0;
const ABOVE_RIGHT: usize = 1;
const RIGHT: usize = 2;
const LEFT: usize = 6;

/// Swaps the last two tiles of the line, starting with the blank below the last.
const SWAP_LAST_TWO: &[Move] =
    &[Up, Left, Down, Down, Right, Up, Left, Up, Right, Down, Down, Left, Up, Right, Up, Left, Down];

struct LineSolver<'a> {
    board: &'a mut WorkingBoard,
    area: Area,
    blank: Point,
    /// The blank must not enter this many cells at the start of the line.
    solved_count: isize,
}

impl LineSolver<'_> {
    /// The last tile cannot enter beside a fixed neighbour, so the last two are rotated in together.
    fn solve_last_two(&mut self) {
        let x = self.solved_count;
        let (first, last) = (self.area.to_cell((x, 0)), self.area.to_cell((x + 1, 0)));
        self.board.bind_free_cell(first);
        self.board.bind_free_cell(last);
        if self.board.is_solved(first)
            && self.blank == (x + 1, 0)
            && self.board.get_cell(last) == self.area.to_cell((x + 1, 1))
        {
            self.apply_moves([Down]);
        }
        if self.board.is_solved(first) && self.board.is_solved(last) {
            return;
        }
        self.move_tile(last, (x, 0));
        self.solved_count += 1;
        if self.blank == (x + 1, 0) {
            self.apply_moves([Down]);
        }
        if self.board.get_cell(first) == last {
            self.move_blank_to((x + 1, 1));
            self.apply_moves(SWAP_LAST_TWO.iter().copied());
        } else {
            self.move_tile(first, (x, 1));
            let from = self.move_blank_beside((x, 1));
            self.move_blank_around((x, 1), from, ABOVE_RIGHT);
            self.apply_moves([Left, Down]);
        }
    }

    /// `goal` must be in the top line or just below it.
    fn move_tile(&mut self, tile: usize, goal: Point) {
        let mut position = self.area.to_point(self.board.get_cell(tile));
        if position == goal {
            return;
        }
        let mut from = self.move_blank_beside(position);
        while position != goal {
            let side = if position.0 < goal.0 { RIGHT } else { LEFT };
            let can_move_up = position.1 > goal.1 && (position.1 > 1 || position.0 >= self.solved_count);
            let measure_path = |to: usize| (to.wrapping_sub(from) % 8).min(from.wrapping_sub(to) % 8);
            let moves_up = position.0 == goal.0 || can_move_up && measure_path(ABOVE) < measure_path(side);
            let front = if moves_up { ABOVE } else { side };
            self.move_blank_around(position, from, front);
            position = self.blank;
            self.apply_moves([[Down, Left, Up, Right][front / 2]]);
            from = (front + 4) % 8;
            position = self.repeat_macro(position, front, goal);
        }
    }

    /// Advances a tile that has just stepped to `front`, for as long as one macro applies, and returns its position.
    /// The blank stays behind it.
    fn repeat_macro(&mut self, position: Point, front: usize, goal: Point) -> Point {
        let (column_count, row_count) = (position.0.abs_diff(goal.0), (position.1 - 1).max(0) as usize);
        let forward = if position.0 < goal.0 || column_count == 0 && position.0 == 0 { Right } else { Left };
        let (backward, blank) = (forward.opposite(), self.blank);
        match front {
            ABOVE if column_count > 0 => {
                self.repeat_moves([forward, Up, backward, Up, forward, Down], column_count.min(row_count));
            }
            ABOVE => self.repeat_moves([forward, Up, Up, backward, Down], row_count),
            _ if row_count == 0 => {
                self.repeat_moves([Down, forward, forward, Up, backward], column_count.saturating_sub(1))
            }
            _ => {}
        }
        (position.0 + self.blank.0 - blank.0, position.1 + self.blank.1 - blank.1)
    }

    fn repeat_moves<const N: usize>(&mut self, moves: [Move; N], repeat_count: usize) {
        let moves = moves.map(|step| self.area.to_board_move(step));
        (0..repeat_count).for_each(|_| self.board.apply_moves(moves));
        self.blank = self.area.to_point(self.board.blank());
    }

    /// Moves the blank to the nearest free cell around `tile`, and returns its index in [`RING`].
    fn move_blank_beside(&mut self, tile: Point) -> usize {
        let x = self.blank.0.clamp(tile.0 - 1, tile.0 + 1);
        let y = self.blank.1.clamp(tile.1 - 1, tile.1 + 1).max((x < self.solved_count).into());
        self.move_blank_to((x, y));
        RING.iter().position(|&offset| offset == (x - tile.0, y - tile.1)).expect("the blank is next to the tile")
    }

    /// Moving vertically first keeps the blank out of the solved cells.
    fn move_blank_to(&mut self, (x, y): Point) {
        self.apply_moves(list_moves_by((x - self.blank.0, y - self.blank.1)));
    }

    /// Moves the blank between two indices of the [`RING`] around `tile`, by the shorter path that is free.
    #[inline(always)]
    fn move_blank_around(&mut self, tile: Point, from: usize, to: usize) {
        let (forward, backward) = (to.wrapping_sub(from) % 8, from.wrapping_sub(to) % 8);
        let is_path_free = |start: usize, len: usize| {
            (1..len).map(|index| RING[(start + index) % 8]).all(|(x, y)| self.is_free((tile.0 + x, tile.1 + y)))
        };
        let is_clockwise = if forward <= backward { is_path_free(from, forward) } else { !is_path_free(to, backward) };
        if is_clockwise {
            self.apply_moves((0..forward).map(|index| CLOCKWISE[(from + index) % 8]));
        } else {
            self.apply_moves((0..backward).map(|index| CLOCKWISE[(from + 7 - index) % 8].opposite()));
        }
    }

    fn is_free(&self, (x, y): Point) -> bool {
        (0..self.area.width).contains(&x) && ((x < self.solved_count).into()..self.area.height).contains(&y)
    }

    #[inline(always)]
    fn apply_moves(&mut self, moves: impl IntoIterator<Item = Move>) {
        let track_blank = |step: &Move| self.blank = (self.blank.0 + step.offset().1, self.blank.1 + step.offset().0);
        self.board.apply_moves_in(self.area, moves.into_iter().inspect(track_blank));
    }
}
