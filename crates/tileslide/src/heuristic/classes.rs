//! The same heuristics for a goal of classes, where a tile has no single goal cell.
//!
//! Along one axis, the cheapest way to fill the cells of a class keeps the order of its tiles. So the i-th tile must
//! reach the line of the i-th cell or, if the class has more tiles than cells, an interval of lines. For distinct
//! tiles that is the Manhattan distance. Each value is computed from the whole board.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

use super::{
    Heuristic, IncrementalHeuristic, Slide, Tiles,
    linear_conflict::{count_conflicts, list_line_cells},
    multi_tile::{count_axis_pushes, count_misplaced_pushes},
};
use crate::{
    puzzle::{BLANK_CLASS, ClassGoal, Geometry, Instance, Metric},
    runtime::sort_by_rank,
};

pub(crate) struct ClassHeuristic<'a> {
    kind: Heuristic,
    goal: &'a ClassGoal,
    geometry: &'a Geometry,
    /// By class, the index of its first tile in `intervals`.
    first_indices: SmallVec<u32, 32>,
    /// By axis, then by tile in the order of the classes and of that axis: the lines in which it may end.
    intervals: [Vec<RangeInclusive<usize>>; 2],
    /// By class, the goal cell of its tile if it has just one of each.
    goal_cells: Vec<Option<usize>>,
}

impl<'a> ClassHeuristic<'a> {
    /// `kind` must not be [`Heuristic::Pattern`].
    pub fn new(kind: Heuristic, goal: &'a ClassGoal, geometry: &'a Geometry) -> Self {
        let mut class_cells = goal.list_class_cells();
        class_cells[usize::from(BLANK_CLASS)].clear();
        let classes = class_cells.iter().zip(&goal.class_sizes);
        let intervals = [0, 1].map(|axis| {
            let list_intervals = |(cells, &tile_count): (&Vec<usize>, &usize)| {
                let mut lines: Vec<_> = cells.iter().map(|&cell| geometry.coordinate(cell, axis)).collect();
                sort_by_rank(&mut lines, |&line| [line, 0, 0]);
                (0..tile_count).map(move |index| {
                    let low = (index + lines.len()).checked_sub(tile_count).map_or(0, |index| lines[index]);
                    low..=lines.get(index).map_or(usize::MAX, |&line| line)
                })
            };
            classes.clone().flat_map(list_intervals).collect()
        });
        let first_indices =
            goal.class_sizes.iter().scan(0, |sum, &size| Some(std::mem::replace(sum, *sum + size as u32)));
        let goal_cells =
            classes.map(|(cells, &tile_count)| cells.first().copied().filter(|_| tile_count == 1)).collect();
        Self { kind, goal, geometry, first_indices: first_indices.collect(), intervals, goal_cells }
    }

    /// For each tile, its line along `axis` and the nearest one in which it may end.
    pub(super) fn list_line_moves(
        &self,
        axis: usize,
        get_class: impl Fn(usize) -> usize,
    ) -> impl Iterator<Item = (usize, usize)> {
        let (size, mut next_indices) = (self.goal.size, self.first_indices.clone());
        let lines = 0..[size.height(), size.width()][axis];
        lines.flat_map(move |line| list_line_cells(size, axis, line).map(move |cell| (line, cell))).map(
            move |(line, cell)| {
                let index = &mut next_indices[get_class(cell)];
                let interval = &self.intervals[axis][std::mem::replace(index, *index + 1) as usize];
                (line, line.clamp(*interval.start(), *interval.end()))
            },
        )
    }

    /// The single-tile moves along `axis`.
    fn evaluate_axis(&self, axis: usize, get_class: &impl Fn(usize) -> usize) -> u32 {
        let (size, geometry) = (self.goal.size, self.geometry);
        let count_in_line = |line| {
            let goal_cells = list_line_cells(size, axis, line).filter_map(|cell| self.goal_cells[get_class(cell)]);
            let goal_cells = goal_cells.filter(|&cell| geometry.coordinate(cell, axis) == line);
            count_conflicts(goal_cells.map(|cell| geometry.coordinate(cell, 1 - axis)))
        };
        let line_count = if self.kind == Heuristic::LinearConflict { [size.height(), size.width()][axis] } else { 0 };
        let distance: usize = self.list_line_moves(axis, get_class).map(|(from, to)| from.abs_diff(to)).sum();
        distance as u32 + 2 * (0..line_count).map(count_in_line).sum::<u32>()
    }

    fn evaluate_board(&self, get_class: impl Fn(usize) -> usize) -> u32 {
        let (size, is_single_tile) = (self.goal.size, self.geometry.metric == Metric::Stm);
        let distance = if self.kind == Heuristic::Misplaced {
            let is_unfilled = |&(cell, class): &(usize, &Option<_>)| {
                class.is_some_and(|class| class != BLANK_CLASS && get_class(cell) != usize::from(class))
            };
            let count = self.goal.cells.iter().enumerate().filter(is_unfilled).count() as u32;
            if is_single_tile { count } else { count_misplaced_pushes(size, count) }
        } else {
            let counts = [0, 1].map(|axis| self.evaluate_axis(axis, &get_class));
            if is_single_tile { counts[0] + counts[1] } else { count_axis_pushes(size, counts) }
        };
        if distance == 0 { (!self.goal.is_satisfied(get_class)).into() } else { distance }
    }
}

impl IncrementalHeuristic for ClassHeuristic<'_> {
    type Value = u32;

    fn evaluate(&self, instance: &Instance) -> u32 {
        let board: Vec<_> = instance.list_tiles().collect();
        self.evaluate_board(|cell| board.get_tile(cell))
    }

    fn update(&self, _: &u32, board: &(impl Tiles + ?Sized), slide: Slide) -> u32 {
        self.evaluate_board(|cell| match cell {
            _ if cell == slide.from => BLANK_CLASS.into(),
            _ if cell == slide.to => slide.tile,
            _ => board.get_tile(cell),
        })
    }

    fn to_distance(&self, value: &u32) -> usize {
        *value as usize
    }
}
