//! Bidirectional breadth-first search: two searches of half the depth, which is about the square root of the work.
//!
//! Each direction expands a whole layer at a time. While they share no state, the distance exceeds the sum of their
//! depths, so the first state that they share lies on a shortest path.

use super::{
    bfs::BfsState,
    state::{Node, State},
    visited::VisitedSet,
};
use crate::{
    puzzle::{Geometry, Instance, Move},
    runtime::StopReason,
    search::SearchContext,
};

pub(crate) fn find_path<S: State, V: VisitedSet<S>>(
    instance: &Instance,
    geometry: &Geometry,
    context: &mut SearchContext,
) -> Result<Vec<Move>, StopReason> {
    let start = Node::<S>::from_start(instance);
    let mut forward = BfsState::<S, V>::new([start.clone()], geometry, context)?;
    let mut backward = BfsState::<S, V>::new(Node::list_goals(instance), geometry, context)?;
    let mut meeting_node = backward.visited.contains(&start.state).then_some(start);
    loop {
        if let Some(node) = meeting_node {
            let halves =
                [forward.visited.path_from_root(&node, geometry), backward.visited.path_to_root(&node, geometry)];
            return Ok(halves.concat());
        }
        context.lower_bound += 1;
        let (smaller, other) = if forward.frontier.len() <= backward.frontier.len() {
            (&mut forward, &backward)
        } else {
            (&mut backward, &forward)
        };
        meeting_node = smaller.expand_layer(other.memory_usage(), context, |state| other.visited.contains(state))?;
    }
}
