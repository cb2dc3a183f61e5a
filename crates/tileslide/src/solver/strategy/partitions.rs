//! The heuristic of a long proof: partitions chosen for its own search tree, as many as its work amortizes.

use std::{array, sync::Mutex};

use super::Strategy;
use crate::{
    pdb::{
        PdbKey,
        additive::{Excesses, PartitionPdb, PartitionSelector, PartitionState, PatternKey, SAMPLE_LEN, list_subsets},
    },
    puzzle::Instance,
    runtime::{SearchLimits, StopReason, ThreadPool, lock},
    search::batched_ida::{Automaton, MAX_PARTITIONS, SingleTileTree, TreeSample},
    tables::{NODE_COST_NS, PdbLoader},
};

/// A board with the partitions that search it.
#[derive(Clone)]
pub(super) struct ProofHeuristic {
    pub instance: Instance,
    pub partitions: Vec<PartitionPdb>,
    root: Vec<PartitionState>,
}

impl ProofHeuristic {
    pub fn new(instance: Instance, partitions: Vec<PartitionPdb>) -> Self {
        Self {
            root: partitions.iter().map(|partition| partition.evaluate_root(&instance)).collect(),
            instance,
            partitions,
        }
    }

    pub fn to_tree<'a>(&'a self, automaton: &'a Automaton) -> SingleTileTree<'a> {
        SingleTileTree { instance: &self.instance, partitions: &self.partitions, root: &self.root, automaton }
    }

    /// The approximate cost of a node on one core. Each partition adds a lookup for every node within the f-bound.
    pub fn estimate_node_ns(&self) -> f64 {
        NODE_COST_NS as f64 * (2 + 7 * self.partitions.len()) as f64 / 16.0
    }

    /// The approximate cost of one more partition, on one core.
    pub fn estimate_partition_ns(&self) -> f64 {
        const SELECTION_COST_NS: u64 = 2_500_000_000;
        let create_key =
            |&pattern: &u32| PatternKey::canonicalize(self.instance.size, pattern, self.instance.blank_goal_cell()).0;
        (SELECTION_COST_NS
            + self.partitions[0].partition.iter().map(|pattern| create_key(pattern).estimate_build_ns()).sum::<u64>())
            as f64
    }
}

/// The excess of the patterns of `pdb` on each board.
fn measure_excesses(pdb: &PartitionPdb, boards: &[Instance]) -> Excesses {
    let tiles: u32 = pdb.partition.iter().sum();
    array::from_fn(|index| {
        let Instance { size, goal_cells, .. } = &boards[index];
        let placements =
            goal_cells.iter().map(|&tile| usize::from(tile)).enumerate().filter(|(_, tile)| tiles >> tile & 1 == 1);
        let distance: usize = placements.map(|(cell, tile)| size.manhattan_distance(cell, tile)).sum();
        ((usize::from(pdb.evaluate_root(&boards[index]).bound) - distance) / 2) as u8
    })
}

impl Strategy<'_> {
    /// Builds the partition that complements `heuristic` best on `sample`. Returns each heuristic that has it and all the
    /// others, or all but one.
    pub(super) fn add_partition(
        &self,
        heuristic: &ProofHeuristic,
        sample: &TreeSample,
        seed: u64,
    ) -> Result<Vec<ProofHeuristic>, StopReason> {
        let (instance, limits, mut partitions) =
            (&heuristic.instance, &self.context.limits, heuristic.partitions.clone());
        let (goal, loader) = (
            (instance.size, instance.blank_goal_cell()),
            PdbLoader { registry: self.context.registry, cache: self.cache },
        );
        /// Scoring with sets of four tiles, not three, takes ten times as long and leaves about a quarter fewer nodes.
        const MIN_FOUR_TILE_NODE_COUNT: f64 = 1.5e9;
        let (boards, tile_count) =
            (&sample.boards[..], if sample.node_count < MIN_FOUR_TILE_NODE_COUNT { 3 } else { 4 });
        let find_max = |max: Excesses, excesses: Excesses| array::from_fn(|index| max[index].max(excesses[index]));
        let excesses = partitions.iter().map(|pdb| measure_excesses(pdb, boards)).fold([0; SAMPLE_LEN], find_max);
        let reservation = self.context.registry.reserve(PartitionSelector::MAX_BYTES, limits)?;
        let selector = PartitionSelector::new(self.measure_small_patterns(instance, boards, tile_count)?);
        let partition = selector.select_partition(&partitions[0].partition, &excesses, seed);
        drop(reservation);
        partitions.push(PartitionPdb::new(goal, &partition, |key| loader.load_private_pdb(key, limits))?);
        let omissions =
            (0..partitions.len() - 1).map(|index| [&partitions[..index], &partitions[index + 1..]].concat());
        let subsets = omissions.chain([partitions.clone()]).filter(|subset| subset.len() <= MAX_PARTITIONS);
        Ok(subsets.map(|subset| ProofHeuristic::new(instance.clone(), subset)).collect())
    }

    /// The excesses of every set of up to `max_tile_count` tiles.
    fn measure_small_patterns(
        &self,
        instance: &Instance,
        boards: &[Instance],
        max_tile_count: usize,
    ) -> Result<Vec<(u32, Excesses)>, StopReason> {
        let (goal, limits) = ((instance.size, instance.blank_goal_cell()), &self.context.limits);
        let (loader, results) = (PdbLoader { registry: self.context.registry, cache: None }, Mutex::new(Vec::new()));
        let subsets = (1..=max_tile_count).flat_map(|count| list_subsets((1 << instance.size.cells()) - 1, count));
        let (quiet_limits, mut patterns) =
            (SearchLimits { monitor: None, ..*limits }, subsets.filter(|tiles| tiles >> goal.1 & 1 == 0));
        ThreadPool::scope(limits.thread_count(), limits, |pool| {
            pool.try_for_each(&mut patterns, |tiles| {
                let pdb = PartitionPdb::new(goal, &vec![tiles], |key| loader.load_shared_pdb(key, &quiet_limits))?;
                let excesses = measure_excesses(&pdb, boards);
                lock(&results).push((tiles, excesses));
                limits.check()
            })
        })?;
        Ok(std::mem::take(&mut lock(&results)))
    }
}
