//! Iterations in the single-tile metric, on additive PDBs and a pruning automaton, for boards of up to 25 cells.

mod expander;
mod sampler;
mod units;

use std::ops::RangeInclusive;

use expander::{ExpansionTables, Node, PathPrefix};
pub(crate) use sampler::TreeSample;

use super::{Automaton, Iteration, iteration::Path};
use crate::{
    pdb::additive::{PartitionPdb, PartitionState},
    puzzle::{Instance, Move, Moves},
    runtime::{HAS_LONG_PROOFS, StopReason},
    search::SearchContext,
};

/// The most partitions of one search.
pub(crate) const MAX_PARTITIONS: usize = 4;

/// The paths whose first 32 moves, as a number with the first move highest, are in this range.
pub(crate) type PathRange = RangeInclusive<u64>;

/// The paths from a board that a heuristic and an automaton do not prune.
#[derive(Clone, Copy)]
pub(crate) struct SingleTileTree<'a> {
    pub instance: &'a Instance,
    /// From 2 to [`MAX_PARTITIONS`], and the state of `instance` in each.
    pub partitions: &'a [PartitionPdb],
    pub root: &'a [PartitionState],
    pub automaton: &'a Automaton,
}

/// Evaluates `$body` with the tables and the root node of `$tree`. Nodes are as small as its patterns allow.
macro_rules! with_tables {
    ($tree:expr, $f_bound:expr, |$tables:ident, $root:ident| $body:expr) => {{
        macro_rules! run_body {
            ($partition_count:literal, $pattern_count:literal) => {{
                let $tables = &ExpansionTables::<$partition_count, $pattern_count>::new($tree, $f_bound);
                let $root = Node::new_root($tree, $f_bound);
                $body
            }};
        }
        match $tree.partitions.len() {
            2 if $tree.partitions.iter().all(|partition| partition.pattern_count() <= 2) => run_body!(2, 2),
            count if count == 2 || !HAS_LONG_PROOFS => run_body!(2, 4),
            3 => run_body!(3, 4),
            _ => run_body!(4, 4),
        }
    }};
}

impl SingleTileTree<'_> {
    fn lower_bound(self) -> usize {
        PartitionState::find_max_bound(self.root)
    }

    /// The solutions within the f-bound, in the move order of the automaton. With a `range`, it omits most others.
    pub fn run_iteration(
        self,
        iteration: Iteration,
        range: Option<&PathRange>,
        context: &mut SearchContext,
    ) -> Result<Vec<Moves>, StopReason> {
        let (f_bound, lower_bound) = (iteration.f_bound, self.lower_bound());
        if lower_bound > f_bound {
            return Ok(Vec::new());
        }
        if lower_bound == 0 {
            return Ok(vec![Moves::default()]);
        }
        let prefixes = with_tables!(self, f_bound, |tables, root| {
            let (roots, min_goal_depth) = match range.filter(|_| HAS_LONG_PROOFS) {
                Some(range) => (units::list_subtrees(tables, root, range, context), 0),
                None => (vec![root], lower_bound),
            };
            iteration.find_paths(tables, roots, min_goal_depth, context)?
        });
        let solutions = prefixes.into_iter().map(|prefix| self.complete_paths(prefix, iteration, context));
        Ok(solutions.collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// The solutions of which a node has recorded only the first moves.
    fn complete_paths(
        self,
        (rank, len): Path,
        iteration: Iteration,
        context: &mut SearchContext,
    ) -> Result<Vec<Moves>, StopReason> {
        let decode_move = |depth: usize| self.automaton.order.moves()[(rank >> (126 - 2 * depth)) as usize % 4];
        let prefix: Vec<Move> = (0..len.min(PathPrefix::MAX_LEN)).map(decode_move).collect();
        let mut suffixes = vec![Moves::default()];
        if len > prefix.len() {
            let mut remainder = self.instance.clone();
            remainder.apply_moves(&prefix);
            let iteration = Iteration { f_bound: len - prefix.len(), expected_node_count: 0, ..iteration };
            let root: Vec<_> = self.partitions.iter().map(|partition| partition.evaluate_root(&remainder)).collect();
            suffixes =
                SingleTileTree { instance: &remainder, root: &root, ..self }.run_iteration(iteration, None, context)?;
        }
        Ok(suffixes.iter().map(|suffix| prefix.iter().copied().chain(suffix.iter()).collect()).collect())
    }

    /// Estimates the size of an iteration, and draws up to `board_count` of its boards.
    pub fn sample_iteration(self, f_bound: usize, board_count: usize, context: &mut SearchContext) -> TreeSample {
        if self.lower_bound() > f_bound {
            return TreeSample::default();
        }
        with_tables!(self, f_bound, |tables, root| sampler::sample_tree(
            tables,
            root,
            self.instance,
            board_count,
            context
        ))
    }

    /// The ascending starts of up to `unit_count` ranges with similar work, which together cover every path.
    pub fn split_iteration(self, f_bound: usize, unit_count: usize, context: &mut SearchContext) -> Vec<u64> {
        if self.lower_bound() > f_bound {
            return vec![0];
        }
        with_tables!(self, f_bound, |tables, root| units::split_tree(tables, root, unit_count, context))
    }
}
