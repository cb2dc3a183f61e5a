//! Choosing a partition for one search.
//!
//! Most nodes of an iteration share the conflicts of its start, so a partition that keeps those tiles together prunes far
//! more than a fixed one. A set of tiles has an *excess* on each board of a sample: half the moves that it needs beyond
//! its Manhattan distance. That of a pattern is estimated from its best split into sets with small PDBs.

use rand_xoshiro::{
    Xoshiro256PlusPlus,
    rand_core::{Rng, SeedableRng},
};
use rustc_hash::FxHashMap;

use super::Partition;
use crate::runtime::SetBits;

pub(crate) const SAMPLE_LEN: usize = 256;

/// An excess for each board of the sample.
pub(crate) type Excesses = [u8; SAMPLE_LEN];

/// The fraction of a sample's nodes that a heuristic leaves, if it raises the excess at each by `gains`.
fn estimate_node_fraction(gains: impl Iterator<Item = u8>) -> f32 {
    const FRACTIONS: [f32; 8] = [1.0, 0.4, 0.16, 0.064, 0.026, 0.01, 0.004, 0.002];
    gains.map(|gain| FRACTIONS[usize::from(gain.min(7))]).sum::<f32>() / SAMPLE_LEN as f32
}

pub(crate) struct PartitionSelector {
    /// By set of goal cells. Any set that is too large for a small PDB is added when it is first needed.
    excesses: FxHashMap<u32, Box<Excesses>>,
}

impl PartitionSelector {
    /// An upper bound on the bytes of a selector.
    pub const MAX_BYTES: u64 = 80_000_000;

    /// `excesses` must have every set of tiles up to some size of at least 1.
    pub fn new(excesses: impl IntoIterator<Item = (u32, Excesses)>) -> Self {
        Self { excesses: excesses.into_iter().map(|(tiles, excesses)| (tiles, Box::new(excesses))).collect() }
    }

    fn estimate_excesses(&mut self, tiles: u32) -> Excesses {
        if let Some(excesses) = self.excesses.get(&tiles) {
            return **excesses;
        }
        let (others, mut best) = (tiles & (tiles - 1), [0; SAMPLE_LEN]);
        for part in std::iter::successors(Some(others), |&part| Some((part - 1) & others).filter(|&part| part != 0)) {
            let sum = add_excesses(self.estimate_excesses(part), &self.estimate_excesses(tiles ^ part));
            best.iter_mut().zip(sum).for_each(|(best, sum)| *best = sum.max(*best));
        }
        self.excesses.insert(tiles, Box::new(best));
        best
    }

    fn estimate_partition(&mut self, partition: &Partition) -> Excesses {
        partition.iter().fold([0; SAMPLE_LEN], |sum, &pattern| add_excesses(sum, &self.estimate_excesses(pattern)))
    }

    /// Simulated annealing on swaps of tiles, for the partition that adds the most to a heuristic with `excesses`. Its
    /// patterns have the sizes of those of `initial`.
    pub fn select_partition(mut self, initial: &Partition, excesses: &Excesses, seed: u64) -> Partition {
        const RESTART_COUNT: usize = 6;
        const STEP_COUNT: usize = 15_000;
        /// In units of the logarithm of the node count.
        const INITIAL_TEMPERATURE: f32 = 0.06;
        /// About how much the estimate of a whole partition falls short of its excess.
        const BIAS: u8 = 1;
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let tiles: Vec<usize> = SetBits(initial.iter().sum::<u32>().into()).collect();
        let mut compute_cost = |partition: &Partition| {
            let estimates = self.estimate_partition(partition);
            estimate_node_fraction(estimates.iter().zip(excesses).map(|(new, old)| (new + BIAS).saturating_sub(*old)))
                .ln()
        };
        let (mut partition, mut best) = (initial.clone(), (f32::MAX, initial.clone()));
        let mut cost = f32::MAX;
        for step in (0..RESTART_COUNT).flat_map(|_| (0..STEP_COUNT).rev()) {
            let swapped_tiles: u32 = [(); 2]
                .map(|()| 1 << tiles[rng.next_u32() as usize % tiles.len()])
                .iter()
                .fold(0, |set, tile| set ^ tile);
            let swap_tiles = |partition: &mut Partition| {
                partition
                    .iter_mut()
                    .filter(|pattern| (**pattern & swapped_tiles).count_ones() == 1)
                    .for_each(|pattern| *pattern ^= swapped_tiles);
            };
            swap_tiles(&mut partition);
            let (new_cost, temperature) =
                (compute_cost(&partition), INITIAL_TEMPERATURE * step as f32 / STEP_COUNT as f32);
            if new_cost + temperature * (rng.next_u32() as f32 / u32::MAX as f32).ln() <= cost {
                cost = new_cost;
            } else {
                swap_tiles(&mut partition);
            }
            if cost < best.0 {
                best = (cost, partition.clone());
            }
        }
        best.1
    }
}

fn add_excesses(mut sum: Excesses, other: &Excesses) -> Excesses {
    sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += other);
    sum
}
