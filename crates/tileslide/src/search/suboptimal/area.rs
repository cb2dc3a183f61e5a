//! The unsolved part of the board. It stays a rectangle around the blank's goal cell, and shrinks by one line at a
//! time, along its longer dimension, down to 2x2.

use std::iter::repeat_n;

use crate::puzzle::{Move, Size};

/// A rectangle of cells with coordinates `(x, y)` of its own, in which any of its four sides can be the top line
/// `y = 0`. Code for the top line therefore serves all four.
#[derive(Clone, Copy)]
pub(super) struct Area {
    size: Size,
    /// The board's row and column of `(0, 0)`.
    origin: (isize, isize),
    /// The board's directions of increasing `x` and `y`.
    x_axis: Move,
    y_axis: Move,
    pub width: isize,
    pub height: isize,
}

/// Coordinates `(x, y)` in an [`Area`].
pub(super) type Point = (isize, isize);

/// The moves that displace the blank by `(dx, dy)`, the vertical ones first.
pub(super) fn list_moves_by((dx, dy): Point) -> impl Iterator<Item = Move> {
    let vertical = repeat_n(if dy > 0 { Move::Down } else { Move::Up }, dy.unsigned_abs());
    vertical.chain(repeat_n(if dx > 0 { Move::Right } else { Move::Left }, dx.unsigned_abs()))
}

impl Area {
    /// The whole board.
    pub fn new(size: Size) -> Self {
        let (width, height) = (size.width() as isize, size.height() as isize);
        Self { size, origin: (0, 0), x_axis: Move::Right, y_axis: Move::Down, width, height }
    }

    /// The same cells, with the line to solve next on top: a short side, far from the blank's goal cell, that starts
    /// near the blank. Each long path of the blank displaces tiles, so the area is transposed only once `width` exceeds
    /// `height` by more than `max_excess_width`, and until then the lines alternate in direction.
    pub fn orient_to_next_line(self, blank: usize, blank_goal_cell: usize, max_excess_width: isize) -> Self {
        let must_transpose = self.width > self.height + max_excess_width || self.height < 3;
        let area = if must_transpose { self.transpose() } else { self };
        let is_goal_in_top_half = 2 * area.to_point(blank_goal_cell).1 < area.height - 1;
        let area = if is_goal_in_top_half { area.transpose().flip_x().transpose() } else { area };
        if 2 * area.to_point(blank).0 < area.width { area } else { area.flip_x() }
    }

    pub fn transpose(self) -> Self {
        Self { x_axis: self.y_axis, y_axis: self.x_axis, width: self.height, height: self.width, ..self }
    }

    pub fn flip_x(self) -> Self {
        Self { origin: self.to_coordinates((self.width - 1, 0)), x_axis: self.x_axis.opposite(), ..self }
    }

    pub fn crop(self, corner: Point, width: isize, height: isize) -> Self {
        Self { origin: self.to_coordinates(corner), width, height, ..self }
    }

    pub fn remove_top_lines(self, line_count: isize) -> Self {
        self.crop((0, line_count), self.width, self.height - line_count)
    }

    /// The smallest part of this area that holds `cells` and `margin` cells around them. `cells` must not be empty.
    pub fn find_bounding_box(self, cells: impl Iterator<Item = usize>, margin: isize) -> Self {
        let (mut low, mut high) = ((self.width, self.height), (0, 0));
        for (x, y) in cells.map(|cell| self.to_point(cell)) {
            (low, high) = ((low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y)));
        }
        let low = self.clamp_point((low.0 - margin, low.1 - margin));
        let high = self.clamp_point((high.0 + margin, high.1 + margin));
        self.crop(low, high.0 - low.0 + 1, high.1 - low.1 + 1)
    }

    pub fn clamp_point(self, (x, y): Point) -> Point {
        (x.clamp(0, self.width - 1), y.clamp(0, self.height - 1))
    }

    pub fn contains(self, cell: usize) -> bool {
        let (x, y) = self.to_point(cell);
        (0..self.width).contains(&x) && (0..self.height).contains(&y)
    }

    pub fn cell_count(self) -> usize {
        (self.width * self.height) as usize
    }

    /// Every point, in row-major order.
    pub fn list_points(self) -> impl Iterator<Item = Point> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| (x, y)))
    }

    /// The board's cell at `point`.
    #[inline]
    pub fn to_cell(self, point: Point) -> usize {
        self.size.stride(self.to_coordinates(point)) as usize
    }

    /// The point of any cell of the board, inside the area or not.
    #[inline]
    pub fn to_point(self, cell: usize) -> Point {
        let (row, column) = self.size.to_coordinates(cell);
        let (row_offset, column_offset) = (row as isize - self.origin.0, column as isize - self.origin.1);
        let project_onto = |axis: Move| row_offset * axis.offset().0 + column_offset * axis.offset().1;
        (project_onto(self.x_axis), project_onto(self.y_axis))
    }

    /// The board's direction for a direction in this area's coordinates.
    #[inline]
    pub fn to_board_move(self, step: Move) -> Move {
        [self.y_axis.opposite(), self.y_axis, self.x_axis.opposite(), self.x_axis][step as usize]
    }

    /// The board's row and column of a point.
    #[inline]
    fn to_coordinates(self, (x, y): Point) -> (isize, isize) {
        let (x_axis, y_axis) = (self.x_axis.offset(), self.y_axis.offset());
        (self.origin.0 + x * x_axis.0 + y * y_axis.0, self.origin.1 + x * x_axis.1 + y * y_axis.1)
    }
}
