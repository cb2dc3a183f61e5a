//! Work units: ranges of the paths in move order. A range means the same for any heuristic, automaton and f-bound.

use std::cmp::Reverse;

use super::{
    PathRange,
    expander::{ExpansionTables, Node},
};
use crate::search::{
    SearchContext,
    batched_ida::iteration::{SearchTree, expand_layer},
};

/// The paths that start with that of `node`.
fn get_range<T: SearchTree>(tree: &T, node: &T::Node) -> PathRange {
    let (rank, depth) = tree.get_path(node);
    let start = (rank >> 64) as u64;
    start..=start | u64::MAX.unbounded_shr(2 * depth as u32)
}

/// The roots of the subtrees that make up `range`, in reverse move order.
pub(super) fn list_subtrees<T: SearchTree>(
    tree: &T,
    root: T::Node,
    range: &PathRange,
    context: &mut SearchContext,
) -> Vec<T::Node> {
    let (mut roots, mut layer) = (Vec::new(), vec![root]);
    while !layer.is_empty() {
        layer.retain(|node| {
            let (start, end) = get_range(tree, node).into_inner();
            let is_root = (range.contains(&start) && range.contains(&end)) || tree.is_goal(node);
            roots.extend(is_root.then_some(*node));
            !is_root && start <= *range.end() && *range.start() <= end
        });
        expand_layer(tree, &mut layer, context);
    }
    roots.sort_by_key(|root| Reverse(tree.get_path(root)));
    roots
}

/// The starts of up to `unit_count` ranges. It splits the subtrees with the most slack, which are the largest.
pub(super) fn split_tree<const N: usize, const P: usize>(
    tables: &ExpansionTables<N, P>,
    root: Node<N, P>,
    unit_count: usize,
    context: &mut SearchContext,
) -> Vec<u64> {
    const SUBTREES_PER_UNIT: usize = 4;
    /// About the ratio between the sizes of subtrees whose slack differs by one.
    const GROWTH_FACTOR: f64 = 4.0;
    let mut nodes = vec![root];
    let is_divisible = |node: &Node<N, P>| tables.get_path(node).1 < 32 && !tables.is_goal(node);
    while nodes.len() < SUBTREES_PER_UNIT * unit_count
        && let Some(max_slack) = nodes.iter().filter(|node| is_divisible(node)).map(Node::min_slack).max()
    {
        let mut largest_nodes =
            nodes.extract_if(.., |node| is_divisible(node) && node.min_slack() == max_slack).collect();
        expand_layer(tables, &mut largest_nodes, context);
        nodes.append(&mut largest_nodes);
    }
    nodes.sort_by_key(|node| tables.get_path(node));
    let estimate_work = |node: &Node<N, P>| GROWTH_FACTOR.powi(node.min_slack().into());
    let unit_work = nodes.iter().map(estimate_work).sum::<f64>() / unit_count as f64;
    let (mut starts, mut work) = (vec![0], 0.0);
    for node in &nodes {
        if work >= unit_work * starts.len() as f64 && starts.len() < unit_count {
            starts.push(*get_range(tables, node).start());
        }
        work += estimate_work(node);
    }
    starts
}
