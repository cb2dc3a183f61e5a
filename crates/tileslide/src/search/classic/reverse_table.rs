//! The reverse table: one breadth-first search from the goal visits every solvable board. The path from any board to
//! the root is then its solution.

use std::any::TypeId;

use super::{
    bfs::visit_layers,
    state::{Node, SmallState},
    visited::VisitedSet,
};
use crate::{
    puzzle::{Geometry, Instance, Metric, Move, PackedGoal, Size},
    runtime::StopReason,
    search::SearchContext,
    tables::TableKey,
};

/// A size, a goal of classes or else the goal cell of the blank, and a metric, for one type of visited set.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ReverseTableKey(Size, Result<PackedGoal, usize>, Metric, TypeId);

impl TableKey for ReverseTableKey {
    type Table = Box<dyn VisitedSet<SmallState> + Send + Sync>;
}

/// The first instance that needs a table has the nodes of its construction in its counters.
pub(crate) fn find_path<V: VisitedSet<SmallState> + Send + Sync + 'static>(
    instance: &Instance,
    geometry: &Geometry,
    context: &mut SearchContext,
) -> Result<Vec<Move>, StopReason> {
    let goal = instance.class_goal().map(PackedGoal::new).ok_or(instance.blank_goal_cell());
    let key = ReverseTableKey(instance.size, goal, instance.metric, TypeId::of::<V>());
    let (registry, limits) = (context.registry, context.limits);
    let table = registry.get_or_build(key, &limits, || {
        let visited: V = visit_layers(instance, geometry, context, |_| ())?;
        let bytes = visited.memory_usage().bytes;
        Ok(context.take_reservation().into_shared(Box::new(visited) as _, bytes))
    })?;
    context.update_peak_memory(table.memory_usage());
    Ok(table.path_to_root(&Node::from_start(instance), geometry))
}
