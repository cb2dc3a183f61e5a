//! Additive pattern databases: the maximum, over the partitions, of the sum of their patterns' distances.

use super::{IncrementalHeuristic, Slide, Tiles};
use crate::{
    pdb::additive::{AdditivePdb, MAX_PATTERNS, PARTITION_COUNT, PartitionState, PdbReader, PdbState},
    puzzle::Instance,
};

pub(crate) struct PdbHeuristic<'a> {
    pdb: &'a AdditivePdb,
    readers: [[PdbReader<'a>; MAX_PATTERNS]; PARTITION_COUNT],
}

impl<'a> PdbHeuristic<'a> {
    pub fn new(pdb: &'a AdditivePdb) -> Self {
        Self {
            pdb,
            readers: pdb.each_ref().map(|partition| std::array::from_fn(|pattern| partition.create_reader(pattern))),
        }
    }
}

impl IncrementalHeuristic for PdbHeuristic<'_> {
    type Value = PdbState;

    fn evaluate(&self, instance: &Instance) -> PdbState {
        self.pdb.each_ref().map(|partition| partition.evaluate_root(instance))
    }

    #[inline(always)]
    fn update(&self, parent: &PdbState, _: &(impl Tiles + ?Sized), slide: Slide) -> PdbState {
        let mut child = *parent;
        for ((partition, readers), state) in self.pdb.iter().zip(&self.readers).zip(&mut child) {
            let pattern = usize::from(partition.patterns_by_tile[slide.tile]);
            let pattern_move = partition.get_move(pattern, slide.to, slide.step);
            let (mut next, pending) = readers[pattern].apply_move(&state.patterns[pattern], pattern_move);
            state.bound = state.bound + 2 * u16::from(next.update_distance(pending.to_entry())) - 1;
            state.patterns[pattern] = next;
        }
        child
    }

    #[inline(always)]
    fn to_distance(&self, value: &PdbState) -> usize {
        PartitionState::find_max_bound(value)
    }
}
