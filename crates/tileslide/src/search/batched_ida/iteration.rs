//! One iteration of IDA*: a search of every path within an f-bound.
//!
//! The open nodes lie on one stack, the first in move order on top. The top few, whatever their depths, are expanded
//! together and replaced by their children, which keeps the batches full and the stack sorted. Each node stores the
//! rank of its path, so once a solution is found, every thread can discard the nodes that come after it.

use std::{mem, sync::Mutex};

use fearless_simd::{Simd, dispatch};

use crate::{
    runtime::{StopReason, ThreadPool, lock, simd},
    search::SearchContext,
};

/// Enough nodes to hide the latency of the misses, and few enough that a byte indexes their children.
pub(super) const MAX_BATCH_LEN: usize = 64;

/// A path's rank, which compares as the paths do in move order, and its length.
pub(super) type Path = (u128, usize);

/// The nodes within one f-bound.
pub(super) trait SearchTree: Sync {
    type Node: Copy + Send;

    fn create_expander(&self) -> impl BatchExpander<Self::Node>;
    fn is_goal(&self, node: &Self::Node) -> bool;
    fn get_path(&self, node: &Self::Node) -> Path;
}

/// One thread's scratch space.
pub(super) trait BatchExpander<N> {
    /// Appends the children of `parents[..parent_count]` that are within the f-bound, those of each parent in reverse
    /// move order. Returns the number generated, and whether any is the goal.
    fn expand_batch<S: Simd>(
        &mut self,
        simd: S,
        parents: &[N; MAX_BATCH_LEN],
        parent_count: usize,
        out: &mut Vec<N>,
    ) -> (usize, bool);
}

#[derive(Clone, Copy)]
pub(crate) struct Iteration {
    pub f_bound: usize,
    /// Whether to find every solution, or only the first.
    pub finds_all: bool,
    pub expected_node_count: u64,
}

/// The mutable state that the threads of an iteration share.
struct WorkQueue<N> {
    /// The roots of the subtrees that no thread has taken, in reverse move order.
    roots: Vec<N>,
    initial_root_count: usize,
    solutions: Vec<Path>,
    expanded_count: u64,
    generated_count: u64,
}

/// Replaces `nodes` with their children.
pub(super) fn expand_layer<T: SearchTree>(tree: &T, nodes: &mut Vec<T::Node>, context: &mut SearchContext) {
    let mut expander = tree.create_expander();
    for parents in mem::take(nodes).chunks(MAX_BATCH_LEN) {
        let mut batch = [parents[0]; MAX_BATCH_LEN];
        batch[..parents.len()].copy_from_slice(parents);
        let (generated_count, _) =
            dispatch!(simd::detect_level(), simd => expander.expand_batch(simd, &batch, parents.len(), nodes));
        context.expanded_count += parents.len() as u64;
        context.generated_count += generated_count as u64;
    }
}

impl Iteration {
    /// The paths to the goal, in move order. `roots` are in reverse move order, and at least `min_goal_depth` above any
    /// goal.
    pub(super) fn find_paths<T: SearchTree>(
        self,
        tree: &T,
        mut roots: Vec<T::Node>,
        min_goal_depth: usize,
        context: &mut SearchContext,
    ) -> Result<Vec<Path>, StopReason> {
        /// A smaller iteration ends before more threads have started.
        const MIN_PARALLEL_NODE_COUNT: u64 = 50_000;
        /// After this many nodes, even one thread splits the tree, to be able to report its progress.
        const MIN_REPORTED_NODE_COUNT: u64 = 1 << 20;
        const SUBTREES_PER_THREAD: usize = 1024;
        let is_large = self.expected_node_count > MIN_PARALLEL_NODE_COUNT;
        let thread_count = if is_large { context.limits.thread_count() } else { 1 };
        if is_large && (thread_count > 1 || context.generated_count > MIN_REPORTED_NODE_COUNT) {
            for _ in 1..min_goal_depth {
                if roots.len() > SUBTREES_PER_THREAD * thread_count {
                    break;
                }
                expand_layer(tree, &mut roots, context);
            }
        }
        let initial_root_count = roots.len();
        let solutions = roots.extract_if(.., |root| tree.is_goal(root)).map(|root| tree.get_path(&root)).collect();
        let queue =
            Mutex::new(WorkQueue { roots, initial_root_count, solutions, expanded_count: 0, generated_count: 0 });
        let outcomes = ThreadPool::scope(thread_count, &context.limits, |pool| {
            pool.broadcast(
                || dispatch!(simd::detect_level(), simd => self.search_subtrees(simd, tree, &queue, context)),
            )
        });
        let mut queue = lock(&queue);
        context.expanded_count += queue.expanded_count;
        context.generated_count += queue.generated_count;
        outcomes.into_iter().collect::<Result<(), _>>()?;
        queue.solutions.sort_unstable();
        queue.solutions.dedup();
        queue.solutions.truncate(if self.finds_all { usize::MAX } else { 1 });
        Ok(mem::take(&mut queue.solutions))
    }

    #[inline(always)]
    fn search_subtrees<S: Simd, T: SearchTree>(
        self,
        simd: S,
        tree: &T,
        queue: &Mutex<WorkQueue<T::Node>>,
        context: &SearchContext,
    ) -> Result<(), StopReason> {
        const BATCHES_PER_POLL: u32 = 512;
        const ROOTS_PER_REFILL: usize = 4;
        // A larger batch hides more latency, but the nodes in the same batch as the solution are wasted.
        let batch_len = (self.expected_node_count.isqrt() as usize / 5).clamp(MAX_BATCH_LEN / 4, MAX_BATCH_LEN);
        let Some(&placeholder) = lock(queue).roots.first() else { return Ok(()) };
        let (mut expander, mut stack, mut batch) = (tree.create_expander(), Vec::new(), [placeholder; MAX_BATCH_LEN]);
        let (mut solutions, mut batch_count, mut has_roots) = (Vec::new(), 0u32, true);
        let (mut expanded_count, mut generated_count) = (0, 0);
        loop {
            batch_count = batch_count.wrapping_add(1);
            let must_poll = batch_count.is_multiple_of(BATCHES_PER_POLL);
            if must_poll || !solutions.is_empty() || stack.is_empty() || (has_roots && stack.len() < MAX_BATCH_LEN / 2)
            {
                let mut queue = lock(queue);
                queue.expanded_count += mem::take(&mut expanded_count) as u64;
                queue.generated_count += mem::take(&mut generated_count) as u64;
                queue.solutions.append(&mut solutions);
                if !self.finds_all
                    && let Some(&(first_rank, _)) = queue.solutions.iter().min()
                {
                    stack.retain(|node| tree.get_path(node).0 < first_rank);
                    queue.roots.retain(|node| tree.get_path(node).0 < first_rank);
                }
                if stack.len() < MAX_BATCH_LEN / 2 {
                    let remaining_count = queue.roots.len().saturating_sub(ROOTS_PER_REFILL);
                    stack.splice(..0, queue.roots.drain(remaining_count..));
                }
                has_roots = !queue.roots.is_empty();
                let done = 1.0 - queue.roots.len() as f64 / queue.initial_root_count as f64;
                let pending_node_count = queue.generated_count;
                drop(queue);
                if stack.is_empty() {
                    return Ok(());
                }
                if must_poll {
                    context.poll(pending_node_count, done)?;
                }
            }
            let parent_count = stack.len().min(batch_len);
            let first_parent = stack.len() - parent_count;
            batch[..parent_count].copy_from_slice(&stack[first_parent..]);
            stack.truncate(first_parent);
            let (child_count, has_goal) = expander.expand_batch(simd, &batch, parent_count, &mut stack);
            (expanded_count, generated_count) = (expanded_count + parent_count, generated_count + child_count);
            if has_goal {
                solutions.extend(
                    stack.extract_if(first_parent.., |node| tree.is_goal(node)).map(|goal| tree.get_path(&goal)),
                );
            }
        }
    }
}
