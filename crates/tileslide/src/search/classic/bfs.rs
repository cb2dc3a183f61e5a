//! Breadth-first search: visit every state at distance 1, then 2, and so on. The first path to a state is a
//! shortest one.

use std::mem;

use super::{
    state::{Node, State},
    visited::VisitedSet,
};
use crate::{
    puzzle::{Geometry, Instance, Move},
    runtime::{StopReason, simd},
    search::{MemoryUsage, SearchContext},
};

pub(crate) fn find_path<S: State, V: VisitedSet<S>>(
    instance: &Instance,
    geometry: &Geometry,
    context: &mut SearchContext,
) -> Result<Vec<Move>, StopReason> {
    let (start, goal) =
        (Node::<S>::from_start(instance), Node::<S>::list_goals(instance).next().map(|goal| goal.state));
    let class_goal = instance.class_goal();
    let is_goal = |state: &S| match class_goal {
        Some(goal) => goal.is_satisfied(|cell| state.get_tile(cell)),
        None => Some(state) == goal.as_ref(),
    };
    let mut bfs = BfsState::<S, V>::new([start.clone()], geometry, context)?;
    let mut target = is_goal(&start.state).then_some(start);
    loop {
        if let Some(node) = target {
            return Ok(bfs.visited.path_from_root(&node, geometry));
        }
        context.lower_bound += 1;
        target = bfs.expand_layer(MemoryUsage::default(), context, is_goal)?;
    }
}

/// Passes each layer of the boards around the goal to `visit`, and returns the visited set.
pub(crate) fn visit_layers<S: State, V: VisitedSet<S>>(
    instance: &Instance,
    geometry: &Geometry,
    context: &mut SearchContext,
    mut visit: impl FnMut(&[Node<S>]),
) -> Result<V, StopReason> {
    let mut bfs = BfsState::<S, V>::new(Node::list_goals(instance), geometry, context)?;
    while !bfs.frontier.is_empty() {
        visit(&bfs.frontier);
        bfs.expand_layer(MemoryUsage::default(), context, |_| false)?;
    }
    Ok(bfs.visited)
}

/// The states within some distance of the roots.
pub(super) struct BfsState<'a, S, V> {
    geometry: &'a Geometry,
    pub visited: V,
    /// The states that are farthest from the root.
    pub frontier: Vec<Node<S>>,
    /// The previous frontier, whose allocation is reused.
    layer: Vec<Node<S>>,
}

impl<'a, S: State, V: VisitedSet<S>> BfsState<'a, S, V> {
    pub fn new(
        roots: impl IntoIterator<Item = Node<S>>,
        geometry: &'a Geometry,
        context: &mut SearchContext,
    ) -> Result<Self, StopReason> {
        let visited = V::new(geometry.size.cells(), context)?;
        let mut bfs = Self { geometry, visited, frontier: Vec::with_capacity(1), layer: Vec::new() };
        for root in roots {
            bfs.visited.insert(&root);
            bfs.frontier.push(root);
            context.check_periodically(bfs.frontier.len() as u64, || bfs.memory_usage())?;
        }
        context.update_peak_memory(bfs.visited.memory_usage());
        Ok(bfs)
    }

    /// Expands the frontier, and stops at a new state that is a target. The search also holds `other_usage`.
    pub fn expand_layer(
        &mut self,
        other_usage: MemoryUsage,
        context: &mut SearchContext,
        is_target: impl Fn(&S) -> bool,
    ) -> Result<Option<Node<S>>, StopReason> {
        const PREFETCH_DISTANCE: usize = 12;
        mem::swap(&mut self.layer, &mut self.frontier);
        self.frontier.clear();
        let target = simd::run_vectorized(
            #[inline(always)]
            || {
                for (index, node) in self.layer.iter().enumerate() {
                    if let Some(later) = self.layer.get(index + PREFETCH_DISTANCE) {
                        self.visited.prefetch_children(later, self.geometry);
                    }
                    context.record_expansion(|| self.memory_usage() + other_usage)?;
                    let target = node.find_child(
                        self.geometry,
                        &(),
                        |_, _, _| (),
                        #[inline(always)]
                        |child, ()| {
                            context.generated_count += 1;
                            if self.visited.insert(&child) {
                                if is_target(&child.state) {
                                    return Some(child);
                                }
                                self.frontier.push(child);
                            }
                            None
                        },
                    );
                    if target.is_some() {
                        return Ok(target);
                    }
                }
                Ok(None)
            },
        );
        context.update_peak_memory(self.memory_usage() + other_usage);
        target
    }

    pub fn memory_usage(&self) -> MemoryUsage {
        let heap_bytes = S::heap_bytes(self.geometry.size.cells());
        let layer = MemoryUsage { growth_bytes: 0, ..MemoryUsage::from_vec(&self.layer, heap_bytes) };
        // The queued states are also in `visited`, so only their bytes count again.
        let queue = MemoryUsage { state_count: 0, ..layer + MemoryUsage::from_vec(&self.frontier, heap_bytes) };
        self.visited.memory_usage() + queue
    }
}
