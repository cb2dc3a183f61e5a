//! Stratified sampling of an iteration (Chen, 1992).
//!
//! It searches breadth first, and keeps about a fixed number of nodes for each depth and amount of slack. A node of
//! *level* k stands for 2^k nodes, so the expected weighted count is the size of the tree.

use rand_xoshiro::{
    Xoshiro256PlusPlus,
    rand_core::{Rng, SeedableRng},
};
use rustc_hash::FxHashMap;

use super::expander::{ExpansionTables, Node};
use crate::{
    puzzle::Instance,
    search::{
        SearchContext,
        batched_ida::iteration::{SearchTree, expand_layer},
    },
};

/// The nodes that each stratum keeps, for an estimate alone and for a sample of boards, which must be diverse.
const ESTIMATE_STRATUM_LEN: f64 = 100.0;
const SAMPLE_STRATUM_LEN: f64 = 500.0;
const LEVEL_COUNT: usize = 64;

#[derive(Clone, Default)]
pub(crate) struct TreeSample {
    /// The estimated number of generated nodes.
    pub node_count: f64,
    /// Boards within the f-bound, drawn about uniformly and with replacement.
    pub boards: Vec<Instance>,
}

pub(super) fn sample_tree<const N: usize, const P: usize>(
    tables: &ExpansionTables<N, P>,
    root: Node<N, P>,
    instance: &Instance,
    board_count: usize,
    context: &mut SearchContext,
) -> TreeSample {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let (mut levels, mut sample) = (vec![Vec::new(); LEVEL_COUNT], TreeSample::default());
    let (mut reservoir, mut total_weight) = (vec![root; board_count], 0.0);
    let get_weight = |level: usize| (1u64 << level) as f64;
    let stratum_len = if board_count == 0 { ESTIMATE_STRATUM_LEN } else { SAMPLE_STRATUM_LEN };
    levels[0].push(root);
    while levels.iter().any(|nodes| !nodes.is_empty()) {
        let mut stratum_weights = FxHashMap::<_, f64>::default();
        for (level, nodes) in levels.iter_mut().enumerate().filter(|(_, nodes)| !nodes.is_empty()) {
            total_weight += nodes.len() as f64 * get_weight(level);
            for node in &mut reservoir {
                let index = (rng.next_u64() as f64 / u64::MAX as f64 * total_weight / get_weight(level)) as usize;
                *node = *nodes.get(index).unwrap_or(node);
            }
            let initial_count = context.generated_count;
            expand_layer(tables, nodes, context);
            sample.node_count += (context.generated_count - initial_count) as f64 * get_weight(level);
            nodes.retain(|node| !tables.is_goal(node));
            nodes.iter().for_each(|node| *stratum_weights.entry(node.get_stratum()).or_default() += get_weight(level));
        }
        // Russian roulette: a node rises to the level of its stratum, and survives each rise with probability one half.
        for level in (0..LEVEL_COUNT).rev() {
            for node in std::mem::take(&mut levels[level]) {
                let min_level = ((stratum_weights[&node.get_stratum()] / stratum_len) as u64).max(1).ilog2() as usize;
                if rng.next_u64().trailing_zeros() as usize + level >= min_level {
                    levels[level.max(min_level)].push(node);
                }
            }
        }
    }
    sample.boards = reservoir.iter().map(|node| node.to_instance(instance)).collect();
    sample
}
