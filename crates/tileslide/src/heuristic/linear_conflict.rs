//! Linear conflict (Hansson, Mayer and Yung, 1992).
//!
//! Tiles cannot pass each other within a row or column. Of the tiles that are in their goal line, only an increasing
//! subsequence can stay there, and each of the others must leave and return: two moves that the Manhattan distance
//! does not count. Two moves for each reversed *pair* would be inadmissible, as one tile can let several pass.

use smallvec::SmallVec;

use super::{AxisHeuristic, IncrementalHeuristic, Manhattan, Slide, Tiles};
use crate::puzzle::{Geometry, Instance, Size};

pub(crate) struct LinearConflict<'a>(pub &'a Geometry);

impl LinearConflict<'_> {
    /// The index of the goal cell of `tile` within a line, if it is in that line.
    #[inline(always)]
    fn find_goal_index(&self, tile: usize, axis: usize, line: usize) -> Option<usize> {
        (self.0.coordinate(tile, axis) == line).then(|| self.0.coordinate(tile, 1 - axis))
    }

    /// Whether the sliding tile, when it is in `cell` of its goal line, makes one more tile leave that line.
    #[inline]
    fn adds_conflict(&self, board: &(impl Tiles + ?Sized), slide: Slide, cell: usize) -> bool {
        let (axis, line) = (slide.axis(), self.0.coordinate(cell, slide.axis()));
        let goal_index = self.0.coordinate(slide.tile, 1 - axis);
        let tiles_in_goal_line = list_line_cells(self.0.size, axis, line).filter_map(|other_cell| {
            let tile = if other_cell == cell { slide.tile } else { board.get_tile(other_cell) };
            Some((other_cell, self.find_goal_index(tile, axis, line)?))
        });
        let has_inversion = (tiles_in_goal_line.clone())
            .any(|(other_cell, other_index)| (other_cell < cell) != (other_index < goal_index));
        let indices = tiles_in_goal_line.map(|(_, index)| index);
        has_inversion
            && count_conflicts(indices.clone()) > count_conflicts(indices.filter(|&index| index != goal_index))
    }
}

impl AxisHeuristic for LinearConflict<'_> {
    /// A tile leaves its row by vertical moves, and its column by horizontal ones.
    fn evaluate_by_axis(&self, instance: &Instance) -> [u32; 2] {
        let count_in_line = |axis, line| {
            let cells = list_line_cells(self.0.size, axis, line).filter(|&cell| cell != instance.blank);
            count_conflicts(
                cells.filter_map(|cell| self.find_goal_index(instance.goal_cells.get_tile(cell), axis, line)),
            )
        };
        let (distances, line_counts) =
            (Manhattan(self.0).evaluate_by_axis(instance), [instance.size.height(), instance.size.width()]);
        [0, 1]
            .map(|axis| distances[axis] + 2 * (0..line_counts[axis]).map(|line| count_in_line(axis, line)).sum::<u32>())
    }
}

impl IncrementalHeuristic for LinearConflict<'_> {
    type Value = u32;

    fn evaluate(&self, instance: &Instance) -> u32 {
        self.evaluate_by_axis(instance).iter().sum()
    }

    #[inline(always)]
    fn update(&self, value: &u32, board: &(impl Tiles + ?Sized), slide: Slide) -> u32 {
        // The order within the line of the slide is unchanged, so only the tile's perpendicular goal line matters.
        let [goal, from, to] = [slide.tile, slide.from, slide.to].map(|cell| self.0.coordinate(cell, slide.axis()));
        let is_removed = goal == from && self.adds_conflict(board, slide, slide.from);
        let is_added = goal == to && self.adds_conflict(board, slide, slide.to);
        Manhattan(self.0).update(value, board, slide) + 2 * u32::from(is_added) - 2 * u32::from(is_removed)
    }

    #[inline(always)]
    fn to_distance(&self, value: &u32) -> usize {
        *value as usize
    }
}

/// The cells of a row (axis 0) or a column (axis 1).
#[inline(always)]
pub(super) fn list_line_cells(size: Size, axis: usize, line: usize) -> impl Iterator<Item = usize> + Clone {
    let (width, height) = (size.width(), size.height());
    let (first, stride, len) = if axis == 0 { (line * width, 1, width) } else { (line, width, height) };
    (0..len).map(move |index| first + index * stride)
}

/// The number of `goal_indices` outside a longest increasing subsequence.
pub(super) fn count_conflicts(goal_indices: impl Iterator<Item = usize>) -> u32 {
    // `tails[k]` is the least last element of an increasing subsequence of length k + 1.
    let (mut tails, mut conflict_count) = (SmallVec::<u8, 256>::new(), 0);
    for goal_index in goal_indices.map(|index| index as u8) {
        if tails.last().is_none_or(|&tail| tail < goal_index) {
            tails.push(goal_index);
        } else {
            let position = tails.partition_point(|&tail| tail < goal_index);
            tails[position] = goal_index;
            conflict_count += 1;
        }
    }
    conflict_count
}
