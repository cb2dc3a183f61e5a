//! Manhattan distance: a move takes one tile one row or one column closer to its goal cell, at best.

use super::{AxisHeuristic, IncrementalHeuristic, Slide, Tiles, list_placements};
use crate::puzzle::{Geometry, Instance};

pub(crate) struct Manhattan<'a>(pub &'a Geometry);

impl AxisHeuristic for Manhattan<'_> {
    fn evaluate_by_axis(&self, instance: &Instance) -> [u32; 2] {
        let measure_distance =
            |axis, (cell, goal_cell)| self.0.coordinate(cell, axis).abs_diff(self.0.coordinate(goal_cell, axis));
        [0, 1].map(|axis| list_placements(instance).map(|placement| measure_distance(axis, placement) as u32).sum())
    }
}

impl IncrementalHeuristic for Manhattan<'_> {
    type Value = u32;

    fn evaluate(&self, instance: &Instance) -> u32 {
        self.evaluate_by_axis(instance).iter().sum()
    }

    #[inline(always)]
    fn update(&self, value: &u32, _: &(impl Tiles + ?Sized), slide: Slide) -> u32 {
        value + 1 - 2 * u32::from(self.0.reduces_distance(slide.to, slide.step, slide.tile))
    }

    #[inline(always)]
    fn to_distance(&self, value: &u32) -> usize {
        *value as usize
    }
}
