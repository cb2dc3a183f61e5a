//! Proofs for a goal of classes.
//!
//! The number of permutations that satisfy the goal, times the number of distinguishable boards, is about constant. If
//! the permutation count is small, each is searched as a goal of its own, on the PDBs of distinct tiles. Otherwise the
//! board count is small enough for PDBs of the goal's own classes.

use super::{
    MAX_ALWAYS_OPTIMAL_CELLS, Strategy,
    engine::{Engine, Pruning},
    get_max_pdb_cells,
};
use crate::{
    pdb::classes::GoalKey,
    puzzle::{Instance, Metric, Moves, PackedGoal},
    runtime::StopReason,
};

/// Whether the engine is that of the goal's classes.
pub(super) fn uses_goal_pdb(instance: &Instance) -> bool {
    const MIN_BOARDS_PER_ASSIGNMENT: f64 = 1e4;
    // Additive PDBs prune most assignments at the root, and are the stronger kind by far on narrow boards.
    let max_assignment_count: f64 = match instance.metric {
        Metric::Mtm => 12.0,
        Metric::Stm if instance.size.width().min(instance.size.height()) == 2 => 50_000.0,
        Metric::Stm => 12_000.0,
    };
    instance.class_goal().is_some_and(|goal| {
        goal.count_assignments() > max_assignment_count.min(goal.count_boards() / MIN_BOARDS_PER_ASSIGNMENT)
            || instance.size.cells() > get_max_pdb_cells(instance.metric)
    })
}

/// Whether PDBs exist for a goal of classes, and a proof on them is either required or certain to be quick.
pub(super) fn can_prove(instance: &Instance, optimal: bool) -> bool {
    const MAX_BOARD_COUNT: f64 = 2e8;
    let cell_count = instance.size.cells();
    let is_small = cell_count <= MAX_ALWAYS_OPTIMAL_CELLS
        || instance.class_goal().is_some_and(|goal| goal.count_boards() <= MAX_BOARD_COUNT);
    cell_count <= PackedGoal::MAX_CELLS && (optimal || is_small)
}

impl Strategy<'_> {
    /// The first shortest solution in move order, or with `finds_all` each one. Every f-bound is searched for every
    /// assignment before the next.
    pub(super) fn search_assignments<E: Engine>(&mut self, finds_all: bool) -> Result<Vec<Moves>, StopReason> {
        const BYTES_PER_ASSIGNMENT: f64 = 500.0;
        let bytes = (self.instance.count_assignments() * BYTES_PER_ASSIGNMENT) as u64;
        let fits_memory = self.context.limits.check_memory(4 * bytes).is_ok();
        let Some(Ok(_reservation)) = fits_memory.then(|| self.context.registry.reserve(bytes, &self.context.limits))
        else {
            return self.search_goal::<GoalKey>(finds_all);
        };
        let start_search = |instance| self.start_amortized_search::<E>(instance);
        let mut searches =
            self.instance.list_assignments().into_iter().map(start_search).collect::<Result<Vec<_>, _>>()?;
        let mut solutions = Vec::new();
        while solutions.is_empty() {
            self.context.raise_lower_bound(searches.iter().map(|search| search.lower_bound).min().unwrap_or(0));
            if self.context.is_finished() {
                break;
            }
            let f_bound = self.context.lower_bound;
            for search in &mut searches {
                search.lower_bound = search.instance.round_up_length(search.lower_bound.max(f_bound));
                if search.lower_bound > f_bound {
                    continue;
                }
                let generator = self.load_tables(search)?;
                let generator = if finds_all { E::load_move_generator(self, Pruning::Depth(2))? } else { generator };
                if search.lower_bound == f_bound {
                    solutions.extend(self.run_iteration(search, f_bound, &generator, finds_all)?);
                    solutions.first().into_iter().for_each(|moves| self.context.update_best(moves.clone()));
                    search.lower_bound += 1;
                }
            }
        }
        let (metric, order) = (self.instance.metric, self.order().moves());
        let rank_move = |(step, step_count)| (order.iter().position(|&other| other == step), step_count);
        solutions.sort_by_cached_key(|moves| moves.iter_moves(metric).map(rank_move).collect::<Vec<_>>());
        if let Some(moves) = solutions.first() {
            self.context.take_best();
            self.context.update_best(moves.clone());
        }
        Ok(solutions)
    }
}
