//! Bounds in the multi-tile metric, where one push makes up to `side - 1` single-tile moves along its axis.

use super::{ClassHeuristic, Heuristic, IncrementalHeuristic, Misplaced, Slide, Tiles, list_placements};
use crate::puzzle::{Geometry, Instance, Size};

/// A single-tile heuristic that bounds the moves along each axis separately.
pub(crate) trait AxisHeuristic: IncrementalHeuristic<Value = u32> {
    /// The vertical and the horizontal moves. A slide changes only the bound of its own axis.
    fn evaluate_by_axis(&self, instance: &Instance) -> [u32; 2];
}

/// The pushes that each axis needs for the single-tile moves of a heuristic.
pub(crate) struct PushesByAxis<H>(pub H, pub Size);

impl<H: AxisHeuristic> IncrementalHeuristic for PushesByAxis<H> {
    type Value = [u32; 2];

    fn evaluate(&self, instance: &Instance) -> [u32; 2] {
        self.0.evaluate_by_axis(instance)
    }

    #[inline(always)]
    fn update(&self, value: &[u32; 2], board: &(impl Tiles + ?Sized), slide: Slide) -> [u32; 2] {
        let mut value = *value;
        value[slide.axis()] = self.0.update(&value[slide.axis()], board, slide);
        value
    }

    #[inline(always)]
    fn to_distance(&self, value: &[u32; 2]) -> usize {
        count_axis_pushes(self.1, *value) as usize
    }
}

#[inline(always)]
pub(super) fn count_axis_pushes(size: Size, [vertical, horizontal]: [u32; 2]) -> u32 {
    vertical.div_ceil(size.height() as u32 - 1) + horizontal.div_ceil(size.width() as u32 - 1)
}

/// The pushes that it takes to move every misplaced tile.
pub(crate) struct MisplacedPushes(pub Size);

impl IncrementalHeuristic for MisplacedPushes {
    type Value = u32;

    fn evaluate(&self, instance: &Instance) -> u32 {
        Misplaced.evaluate(instance)
    }

    #[inline(always)]
    fn update(&self, value: &u32, board: &(impl Tiles + ?Sized), slide: Slide) -> u32 {
        Misplaced.update(value, board, slide)
    }

    #[inline(always)]
    fn to_distance(&self, value: &u32) -> usize {
        count_misplaced_pushes(self.0, *value) as usize
    }
}

#[inline(always)]
pub(super) fn count_misplaced_pushes(size: Size, misplaced_count: u32) -> u32 {
    misplaced_count.div_ceil(size.width().max(size.height()) as u32 - 1)
}

/// A bound for the root of a search, stronger on large boards. A push takes at most one tile across the boundary
/// between two adjacent rows or columns, and a shortest solution alternates between the axes.
pub(crate) fn count_crossing_pushes(instance: &Instance, geometry: &Geometry) -> usize {
    let (size, tiles) = (instance.size, instance.list_tiles().collect::<Vec<_>>());
    let class_heuristic = instance.class_goal().map(|goal| ClassHeuristic::new(Heuristic::Manhattan, goal, geometry));
    let [vertical, horizontal] = [0, 1].map(|axis| {
        // The number of tiles that must cross each boundary, as differences.
        let mut differences = vec![0isize; [size.height(), size.width()][axis]];
        let add_move = |(from, to): (usize, usize)| {
            differences[from.min(to)] += 1;
            differences[from.max(to)] -= 1;
        };
        let get_lines = |(cell, goal_cell)| (geometry.coordinate(cell, axis), geometry.coordinate(goal_cell, axis));
        match &class_heuristic {
            Some(heuristic) => heuristic.list_line_moves(axis, |cell| tiles.get_tile(cell)).for_each(add_move),
            None => list_placements(instance).map(get_lines).for_each(add_move),
        }
        differences.into_iter().fold((0, 0), |(sum, max), difference| (sum + difference, max.max(sum + difference))).1
            as usize
    });
    (vertical + horizontal).max((2 * vertical.max(horizontal)).saturating_sub(1))
}
