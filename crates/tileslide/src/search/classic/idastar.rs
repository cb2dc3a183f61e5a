//! IDA* (Korf, 1985): depth-first iterations that prune a path once f = g + h exceeds a bound. Each iteration's
//! f-bound is the least f that the previous one pruned, so the first solution found is a shortest one.
//!
//! It holds one board, on which it makes and undoes moves. The stack is explicit because on a large board a path can
//! have millions of moves.

use std::mem;

use crate::{
    heuristic::{IncrementalHeuristic, Slide},
    puzzle::{Geometry, Instance, Metric, Move, MoveSet},
    runtime::StopReason,
    search::{MemoryUsage, SearchContext},
};

/// A shortest solution, or `None` once `context` is finished or has generated about `max_generated_count` nodes.
pub(crate) fn find_path<H: IncrementalHeuristic>(
    instance: &Instance,
    geometry: &Geometry,
    heuristic: &H,
    max_generated_count: u64,
    context: &mut SearchContext,
) -> Result<Option<Vec<Move>>, StopReason> {
    context.raise_lower_bound(heuristic.estimate_distance(instance));
    context.begin_phase(u64::MAX);
    let mut previous_count = 1;
    while !context.is_finished() {
        let initial_count = context.expanded_count;
        match run_iteration(instance, geometry, heuristic, max_generated_count, context)? {
            Outcome::Found(moves) => return Ok(Some(moves)),
            Outcome::Exhausted { next_f_bound } => context.lower_bound = next_f_bound,
            Outcome::NodeLimit => break,
        }
        let count = context.expanded_count - initial_count;
        context.begin_phase(count * (count / previous_count).clamp(2, 20));
        previous_count = count.max(1);
    }
    Ok(None)
}

enum Outcome {
    Found(Vec<Move>),
    Exhausted { next_f_bound: usize },
    NodeLimit,
}

/// One step of the path, and the state of the node from which it was made.
struct Frame<V> {
    step: Move,
    untried_moves: MoveSet,
    h: V,
}

/// The f-bound is the lower bound of `context`.
fn run_iteration<H: IncrementalHeuristic>(
    instance: &Instance,
    geometry: &Geometry,
    heuristic: &H,
    max_generated_count: u64,
    context: &mut SearchContext,
) -> Result<Outcome, StopReason> {
    // The blank's own cell is never read, so a move writes only the other.
    let (tiles, mut blank) = (&mut instance.list_tiles().collect::<Vec<_>>()[..], instance.blank);
    let (mut h, mut path) = (heuristic.evaluate(instance), Vec::<Frame<_>>::new());
    let (f_bound, mut next_f_bound) = (context.lower_bound, usize::MAX);
    let board_usage = MemoryUsage { state_count: 1, bytes: size_of_val(tiles) as u64, growth_bytes: 0 };
    let measure_usage = |path: &Vec<_>| board_usage + MemoryUsage::from_vec(path, 0);
    // `g` counts moves in the metric, and `path` their single steps.
    let (mut untried_moves, mut g) = (geometry.legal_moves(blank, None), 0);
    let is_extension =
        |path: &[Frame<_>], step| geometry.metric == Metric::Mtm && path.last().is_some_and(|last| last.step == step);
    while heuristic.to_distance(&h) > 0 {
        if context.record_expansion(|| measure_usage(&path))? && context.generated_count > max_generated_count {
            return Ok(Outcome::NodeLimit);
        }
        context.peak_memory.state_count = context.peak_memory.state_count.max(path.len() as u64 + 1);
        // Find the next node within `f_bound`, backtracking as far as necessary.
        loop {
            let Some(step) = untried_moves.next() else {
                let Some(frame) = path.pop() else { return Ok(Outcome::Exhausted { next_f_bound }) };
                let previous_blank = geometry.neighbour(blank, frame.step.opposite());
                (tiles[blank], blank) = (tiles[previous_blank], previous_blank);
                (untried_moves, h, g) =
                    (frame.untried_moves, frame.h, g - usize::from(!is_extension(&path, frame.step)));
                continue;
            };
            let slide = Slide::new(geometry, tiles, blank, step);
            let (child_g, child_h) = (g + usize::from(!is_extension(&path, step)), heuristic.update(&h, tiles, slide));
            let (f, can_extend) = (child_g + heuristic.to_distance(&child_h), geometry.can_extend(slide.from, step));
            context.generated_count += 1;
            if f > f_bound {
                next_f_bound = next_f_bound.min(f);
                // A longer push may still be within the bound.
                if !can_extend {
                    continue;
                }
            }
            path.push(Frame { step, untried_moves, h: mem::replace(&mut h, child_h) });
            (tiles[blank], blank, g) = (slide.tile as u16, slide.from, child_g);
            if f <= f_bound {
                untried_moves = geometry.legal_moves(blank, Some(step)).insert_if(step, can_extend);
                break;
            }
            untried_moves = MoveSet::EMPTY.insert_if(step, true);
        }
    }
    context.update_peak_memory(measure_usage(&path));
    Ok(Outcome::Found(path.iter().map(|frame| frame.step).collect()))
}
