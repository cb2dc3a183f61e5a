//! Solving boards of up to 10 cells.

use smallvec::SmallVec;

use super::{Solver, strategy};
use crate::{
    lookup_table::{LookupTable, StateSpace},
    puzzle::{Board, Instance, Metric, Moves, Puzzle},
    runtime::{SearchLimits, Shared},
    tables::LookupKey,
};

/// Solves a run of small boards. It holds the tables that it has used, so that a lookup takes no lock.
pub(crate) struct LookupSession<'a> {
    solver: &'a Solver,
    tables: SmallVec<(StateSpace, Shared<LookupTable>), 1>,
}

impl<'a> LookupSession<'a> {
    pub fn new(solver: &'a Solver) -> Self {
        Self { solver, tables: SmallVec::new() }
    }

    pub fn metric(&self) -> Metric {
        self.solver.options.metric
    }

    #[inline]
    pub fn get_space(&self, goal: &Board) -> StateSpace {
        StateSpace::from_goal(goal, self.metric())
    }

    /// The solution of the lookup table. Without the table a search gives the same, and neither can be stopped.
    pub fn find_solution(&mut self, start: &Board, goal: &Board) -> Option<Moves> {
        self.load_table(self.get_space(goal), 1);
        self.find_loaded_solution(start, goal)
    }

    /// Like [`LookupSession::find_solution`], for a board that [`LookupSession::load_tables`] has counted.
    pub fn find_loaded_solution(&self, start: &Board, goal: &Board) -> Option<Moves> {
        match self.get_table(self.get_space(goal)) {
            Some(table) => table.find_solution(start, goal),
            None => start.has_same_parity(goal).then(|| {
                let instance = Instance::new(&Puzzle::from_boards(start.clone(), goal.clone()), self.metric());
                strategy::search_small_board(&instance, &self.solver.options, self.solver.registry())
            }),
        }
    }

    /// The table of `space`, if it is embedded or this session has loaded it.
    #[inline]
    pub fn get_table(&self, space: StateSpace) -> Option<&LookupTable> {
        let embedded_table = LookupTable::get_embedded(space, self.create_key(space).order);
        embedded_table.or_else(|| self.tables.iter().find(|(other, _)| *other == space).map(|(_, table)| &***table))
    }

    /// Loads the table of each state space, if it fits and is amortized by its number of boards and all earlier ones.
    pub fn load_tables(&mut self, requests: &[(StateSpace, usize)]) {
        // Tables that another thread is building come last, so that threads build different ones at once.
        let mut deferred_requests = Vec::new();
        for &(space, board_count) in requests {
            if self.get_table(space).is_none() && self.solver.registry().is_building(self.create_key(space)) {
                deferred_requests.push((space, board_count));
            } else {
                self.load_table(space, board_count);
            }
        }
        deferred_requests.into_iter().for_each(|(space, board_count)| self.load_table(space, board_count));
    }

    #[inline]
    fn load_table(&mut self, space: StateSpace, board_count: usize) {
        if self.get_table(space).is_none() {
            let limits = SearchLimits { monitor: None, ..self.solver.create_limits() };
            let table =
                self.solver.registry().load_lookup_table_if_amortized(self.create_key(space), board_count, &limits);
            self.tables.extend(table.map(|table| (space, table)));
        }
    }

    #[inline]
    fn create_key(&self, space: StateSpace) -> LookupKey {
        LookupKey { space, order: self.solver.options.order.unwrap_or_default() }
    }
}
