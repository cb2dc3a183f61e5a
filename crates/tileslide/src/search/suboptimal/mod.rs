//! Short solutions, not proven shortest, for boards of any size.
//!
//! The constructive algorithm gives a solution without search. A *pass* finds a shorter one in two phases: it brings
//! the tiles near their goal cells, by a beam search if its work allows and by sweeps if not, and then finishes in
//! stages. The more work a pass is given, the wider its beams.
//!
//! Work is counted, not timed, so that the result does not depend on the clock. A unit is roughly a nanosecond.

mod area;
mod beam;
mod bucket;
mod constructive;
mod score;
mod staged;
mod sweep;
#[cfg(test)]
mod tests;
mod weights;
mod window;
mod working_board;

pub(crate) use window::MAX_CELLS as MAX_BEAM_CELLS;

use self::{area::Area, window::Subgoal, working_board::WorkingBoard};
use super::SearchContext;
use crate::puzzle::{Instance, Moves};

/// Upper estimates of a large board's solution length, as multiples of its Manhattan distance.
const PASS_MOVES_PER_STEP: usize = 2;
const CONSTRUCTIVE_MOVES_PER_STEP: usize = 4;
const WORK_PER_POLL: u64 = 1 << 20;
/// The first phase's beam ends when this percentage of the tiles is still misplaced.
const MISPLACED_PERCENT_AFTER_BEAM: usize = 60;

/// A solution of a solvable instance, without search.
pub(crate) fn construct_solution(instance: &Instance) -> Moves {
    let mut board = WorkingBoard::new(instance);
    board.allocate_moves(CONSTRUCTIVE_MOVES_PER_STEP);
    let area = board.find_unsolved_area();
    constructive::solve_area(&mut board, area);
    instance.trim_solution(board.into_moves())
}

/// A solution of a solvable instance after about `work` units, unless it would not fit the memory limit. No beam goes
/// deeper than `max_depth`. If a limit stops the pass, the constructive algorithm completes the solution.
pub(crate) fn run_pass(instance: &Instance, work: u64, max_depth: usize, context: &mut SearchContext) -> Option<Moves> {
    context.begin_phase(work);
    let mut board = WorkingBoard::new(instance);
    let mut reservation = context.registry.reserve(board.allocate_moves(PASS_MOVES_PER_STEP), &context.limits).ok()?;
    let (area, mut pass) = (board.find_unsolved_area(), Pass { context, max_depth });
    if area.cell_count() > staged::MAX_UNSTAGED_CELLS {
        let width = estimate_beam_width(&board, area, work / beam::estimate_node_work(area.cell_count()));
        if area.cell_count() <= MAX_BEAM_CELLS && width >= area.cell_count() / 2 {
            let threshold = area.cell_count() * MISPLACED_PERCENT_AFTER_BEAM / 100;
            // On a lightly shuffled board, one beam to the goal can retrace the shuffle.
            let max_misplaced_count = if board.count_misplaced(area) <= threshold { 0 } else { threshold };
            beam::run_beam(&mut board, area, Subgoal { max_misplaced_count, ..Subgoal::new(area) }, width, &mut pass);
        } else {
            sweep::run_sweeps(&mut board, area, work, &mut pass);
        }
    }
    let remaining_work = work.saturating_sub(pass.context.phase_work()).max(work / 8);
    let node_work = beam::estimate_node_work(area.cell_count().min(staged::MAX_UNSTAGED_CELLS));
    let width = estimate_beam_width(&board, area, remaining_work / node_work);
    if let Some(area) = staged::solve_area(&mut board, area, width, &mut pass) {
        let bytes = board.allocate_moves(CONSTRUCTIVE_MOVES_PER_STEP);
        context.registry.resize_reservation(&mut reservation, bytes, &context.limits).ok()?;
        constructive::solve_area(&mut board, area);
    }
    Some(instance.trim_solution(board.into_moves()))
}

/// The arguments that the phases of a pass share.
struct Pass<'a, 'b> {
    context: &'a mut SearchContext<'b>,
    max_depth: usize,
}

impl Pass<'_, '_> {
    /// Returns whether the limits allow more work.
    fn record_work(&mut self, work: u64) -> bool {
        self.context.record_work(work, WORK_PER_POLL).is_ok()
    }

    /// Whether the pass must end, because of a limit or because it has far exceeded its work.
    fn is_exhausted(&self) -> bool {
        /// Even the narrowest beams need about half of this on the largest board.
        const MAX_EXCESS_WORK: u64 = 8_000_000_000;
        self.context.phase_work() > 2 * self.context.expected_phase_work() + MAX_EXCESS_WORK
            || self.context.limits.check().is_err()
    }
}

/// The width at which a beam generates about `node_count` nodes in solving `area`.
fn estimate_beam_width(board: &WorkingBoard, area: Area, node_count: u64) -> usize {
    // Tiles conflict more on a narrow board, and each misplaced one adds a move or two.
    let (distance, short_side) = (board.sum_distances(), area.width.min(area.height) as usize);
    let length = distance + distance / 5 + 6 * distance / short_side.pow(2) + board.count_misplaced(area);
    // A constrained tile among free tiles takes up to five moves per cell of its Manhattan distance.
    let free_count = area.list_points().filter(|&point| board.is_free(area.to_cell(point))).count();
    let length = length + 2 * distance * free_count / area.cell_count();
    usize::try_from(node_count.div_ceil(length.max(1) as u64)).unwrap_or(usize::MAX).max(1)
}
