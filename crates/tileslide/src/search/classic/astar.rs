//! A* (Hart, Nilsson and Raphael, 1968): always expand the open node with the least f = g + h.
//!
//! Every heuristic here is consistent. So the first time a state leaves the open list, its path is a shortest one, and
//! later duplicates can be discarded. With f = g + w h, that path is at most w times as long as the shortest
//! (Likhachev, Gordon and Thrun, 2003).

use super::{
    open_list::OpenList,
    state::{Node, State},
    visited::VisitedSet,
};
use crate::{
    heuristic::IncrementalHeuristic,
    puzzle::{Geometry, Instance, Move},
    runtime::StopReason,
    search::SearchContext,
};

pub(crate) fn find_path<S: State, V: VisitedSet<S>, H: IncrementalHeuristic>(
    instance: &Instance,
    geometry: &Geometry,
    heuristic: &H,
    weight: f64,
    context: &mut SearchContext,
) -> Result<Vec<Move>, StopReason> {
    // f is in fixed point. Rounding `weight` down keeps its guarantee, and capping it keeps f within 64 bits.
    const ONE: u64 = 1 << 16;
    let weight = (weight.min(1e7) * ONE as f64) as u64;
    let compute_f = |g: u32, h: &H::Value| ONE * u64::from(g) + weight * heuristic.to_distance(h) as u64;
    let mut closed = V::new(instance.size.cells(), context)?;
    let mut open = OpenList::new(S::heap_bytes(instance.size.cells()));
    let h = heuristic.evaluate(instance);
    context.raise_lower_bound(heuristic.to_distance(&h));
    open.push(compute_f(0, &h), (Node::<S>::from_start(instance), 0, h));
    loop {
        let (node, g, h) = open.pop().expect("a solvable instance has a path to the goal");
        if !closed.insert(&node) {
            continue;
        }
        if heuristic.to_distance(&h) == 0 {
            context.update_peak_memory(closed.memory_usage() + open.memory_usage());
            return Ok(closed.path_from_root(&node, geometry));
        }
        context.record_expansion(|| closed.memory_usage() + open.memory_usage())?;
        let update_h = |h: &H::Value, state: &S, slide| heuristic.update(h, state, slide);
        node.find_child(
            geometry,
            &h,
            update_h,
            #[inline(always)]
            |child, h| {
                context.generated_count += 1;
                open.push(compute_f(g + 1, &h), (child, g + 1, h));
                None::<()>
            },
        );
        // Discarding a duplicate lowers the count, so its peak must be taken after every expansion.
        context.peak_memory.state_count =
            context.peak_memory.state_count.max(context.expanded_count + open.len() as u64);
    }
}
