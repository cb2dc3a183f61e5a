//! Misplaced tiles: every tile that is not in its goal cell must move at least once.

use super::{IncrementalHeuristic, Slide, Tiles, list_placements};
use crate::puzzle::Instance;

pub(crate) struct Misplaced;

impl IncrementalHeuristic for Misplaced {
    type Value = u32;

    fn evaluate(&self, instance: &Instance) -> u32 {
        list_placements(instance).filter(|(cell, goal_cell)| cell != goal_cell).count() as u32
    }

    #[inline(always)]
    fn update(&self, value: &u32, _: &(impl Tiles + ?Sized), slide: Slide) -> u32 {
        value + u32::from(slide.from == slide.tile) - u32::from(slide.to == slide.tile)
    }

    #[inline(always)]
    fn to_distance(&self, value: &u32) -> usize {
        *value as usize
    }
}
