//! Schedules for batched IDA*: its direction, its f-bounds, its tables, and the beams between its iterations.

use std::{collections::BTreeMap, io, sync::Arc};

use super::{
    Strategy,
    beam::{DEFAULT_WORK, Direction},
    classes::uses_goal_pdb,
    engine::{Engine, Pruning},
};
use crate::{
    lookup_table::{self, StateSpace},
    pdb::additive,
    puzzle::{Board, Instance, Moves, Puzzle},
    runtime::{Shared, StopReason},
    search::batched_ida::Iteration,
    tables::{LookupKey, NODE_COST_NS, PdbHandle},
};

/// The state of the search in one direction. One direction is often many times cheaper than the other.
pub(super) struct DirectedSearch<'a, E: Engine> {
    pub direction: Direction,
    pub instance: Instance,
    /// No solution of `instance` is shorter.
    pub lower_bound: usize,
    tiers: PdbHandle<'a, E>,
    /// The tier in use, and the state of `instance` in it.
    pdb: Shared<E::Tier>,
    root: E::Root,
    /// The generated nodes of each iteration so far, by its f-bound.
    node_counts: BTreeMap<usize, u64>,
}

impl<'a, E: Engine> DirectedSearch<'a, E> {
    fn new(direction: Direction, instance: Instance, tiers: PdbHandle<'a, E>, pdb: Shared<E::Tier>) -> Self {
        let (root, lower_bound) = E::evaluate_root(&pdb, &instance);
        Self { direction, instance, lower_bound, tiers, pdb, root, node_counts: BTreeMap::new() }
    }

    /// Extrapolates from the last two iterations.
    fn predict_node_count(&self, f_bound: usize) -> u64 {
        let mut iterations = self.node_counts.range(..=f_bound).rev();
        let Some((&last_f_bound, &last_count)) = iterations.next() else { return 0 };
        let (min_growth, max_growth) = E::GROWTH_RANGE;
        let growth = iterations
            .next()
            .map_or(max_growth, |(_, &count)| (last_count / count.max(1)).clamp(min_growth, max_growth));
        last_count.saturating_mul(
            growth.saturating_pow(((f_bound - last_f_bound) / self.instance.get_length_modulus()) as u32),
        )
    }
}

impl<'a> Strategy<'a> {
    /// Makes the first shortest solution in move order the best one. With `finds_all`, it returns every one.
    pub(super) fn find_shortest<E: Engine>(&mut self, finds_all: bool) -> Result<Vec<Moves>, StopReason> {
        if self.instance.classes.is_some() && !uses_goal_pdb(self.instance) {
            self.search_assignments::<E>(finds_all)
        } else {
            self.search_goal::<E>(finds_all)
        }
    }

    /// [`Strategy::find_shortest`] with an engine whose PDBs cover the whole goal.
    pub(super) fn search_goal<E: Engine>(&mut self, finds_all: bool) -> Result<Vec<Moves>, StopReason> {
        let mut search = self.start_amortized_search::<E>(self.instance.clone())?;
        while !self.context.is_finished() {
            let generator = self.load_tables(&mut search)?;
            self.deepen_search(&mut search, self.context.lower_bound, &generator)?;
        }
        if !finds_all {
            return Ok(Vec::new());
        }
        let generator = E::load_move_generator(self, Pruning::Depth(2))?;
        self.run_iteration(&mut search, self.context.lower_bound, &generator, true)
    }

    /// A fixed amount of work on fixed tables, so that the result depends on neither the threads nor the cache.
    pub(super) fn run_fixed_work<E: Engine>(&mut self) -> Result<(), StopReason> {
        /// The largest iteration to run before the beam, and the largest that may prove the beam's solution.
        const MAX_NODES_BEFORE_BEAM: u64 = 3_000_000;
        const MAX_NODES_AFTER_BEAM: u64 = 30_000_000;
        let (generator, tiers) =
            (E::load_move_generator(self, Pruning::Depth(10))?, self.open_tiers::<E>(self.instance)?);
        let pdb = tiers.load_tier(0, &self.context.limits, &mut |_| ())?;
        let mut search = DirectedSearch::new(Direction::Forward, self.instance.clone(), tiers, pdb);
        while !self.context.is_finished() && search.predict_node_count(self.context.lower_bound) < MAX_NODES_BEFORE_BEAM
        {
            self.deepen_search(&mut search, self.context.lower_bound, &generator)?;
        }
        self.run_directed_pass(Direction::Forward, DEFAULT_WORK);
        let last_f_bound = self.context.best_length().map_or(0, |length| length.saturating_sub(2));
        while !self.context.is_finished() && search.predict_node_count(last_f_bound) < MAX_NODES_AFTER_BEAM {
            self.deepen_search(&mut search, self.context.lower_bound, &generator)?;
        }
        Ok(())
    }

    /// Alternates iterations with beams that cost `beam_share` times as much, until the best solution is proven. A beam
    /// that finds a shortest solution saves the last iteration, which is by far the largest. It returns before an iteration
    /// that is predicted to exceed `max_node_count`.
    pub(super) fn alternate_ida_and_beams<E: Engine>(
        &mut self,
        beam_share: f64,
        max_node_count: u64,
    ) -> Result<(), StopReason> {
        const MIN_WORK: f64 = 10e6;
        const MAX_WORK: f64 = 200e9;
        let (mut target_work, mut work_per_second) = (MIN_WORK, f64::MAX);
        // Forward and backward beams make different errors.
        let (mut beam_direction, mut searches) = (Direction::Forward, Vec::<DirectedSearch<E>>::new());
        while !self.context.is_finished() {
            // The beam is seldom four moves too long, so the second-last iteration can nearly always be skipped too.
            let can_skip = !self.is_timed() && self.context.best_length() == Some(self.context.lower_bound + 4);
            let f_bound = self.context.lower_bound + if can_skip { 2 } else { 0 };
            let search = self.select_direction(&mut searches, f_bound)?;
            let iteration_work =
                search.as_ref().map_or(0, |search| search.predict_node_count(f_bound)) as f64 * NODE_COST_NS as f64;
            let seconds_left = self.context.limits.time_left().map_or(f64::MAX, |time| time.as_secs_f64());
            let work = target_work.min(0.8 * seconds_left * work_per_second).min(MAX_WORK);
            let is_beam_due = work <= beam_share * iteration_work && work > target_work / 8.0;
            // Under a time limit, a good solution must exist before any table is built.
            if is_beam_due || (self.is_timed() && self.context.best_length().is_none()) {
                self.run_directed_pass(beam_direction, work as u64);
                self.context.limits.check()?;
                let time_left = self.context.limits.time_left();
                work_per_second = time_left.map_or(f64::MAX, |time| work / (seconds_left - time.as_secs_f64()));
                target_work *= 2.0;
                beam_direction = beam_direction.opposite();
            } else if iteration_work / NODE_COST_NS as f64 > max_node_count as f64
                && self.context.best_length().is_some()
            {
                break;
            } else if let Some(search) = search {
                let generator = self.load_tables(search)?;
                self.deepen_search(search, f_bound, &generator)?;
            } else {
                searches.push(self.start_amortized_search(self.instance.clone())?);
            }
        }
        Ok(())
    }

    /// The search whose iteration at `f_bound` is predicted to be cheaper, going by much smaller iterations. It adds
    /// the backward search to the forward one once its tables are amortized.
    fn select_direction<'b, E: Engine>(
        &mut self,
        searches: &'b mut Vec<DirectedSearch<'a, E>>,
        f_bound: usize,
    ) -> Result<Option<&'b mut DirectedSearch<'a, E>>, StopReason> {
        const MIN_BIDIRECTIONAL_NODE_COUNT: u64 = 1_000_000;
        if let [forward] = &searches[..]
            && let expected_count = forward.predict_node_count(f_bound)
            && expected_count > MIN_BIDIRECTIONAL_NODE_COUNT
        {
            let node_count = forward.tiers.record_nodes(0).saturating_add(expected_count);
            let instance = Direction::Backward.orient_instance(self.instance);
            let tiers = self.open_tiers(&instance)?;
            if let Some(pdb) = tiers.load_tier_if_amortized(0, node_count, &self.context.limits)? {
                searches.push(DirectedSearch::new(Direction::Backward, instance, tiers, pdb));
            }
        }
        if searches.len() < 2 {
            return Ok(searches.first_mut());
        }
        let (generator, trial_f_bound) =
            (E::load_move_generator(self, Pruning::Amortized(0))?, f_bound.saturating_sub(4));
        loop {
            // The direction that looks cheaper runs its next iteration, until one has run that at `trial_f_bound`.
            let index = usize::from(
                searches[1].predict_node_count(trial_f_bound) < searches[0].predict_node_count(trial_f_bound),
            );
            let last_iteration = searches[index].node_counts.range(..=self.context.lower_bound).next_back();
            let next_f_bound = last_iteration.map_or(trial_f_bound.saturating_sub(4), |(f_bound, _)| f_bound + 2);
            if !(2..=trial_f_bound).contains(&next_f_bound) {
                return Ok(searches.get_mut(index));
            }
            self.run_iteration(&mut searches[index], next_f_bound, &generator, false)?;
        }
    }

    /// One iteration, at `f_bound` or the lower bound, which either finds a solution or raises the lower bound.
    pub(super) fn deepen_search<E: Engine>(
        &mut self,
        search: &mut DirectedSearch<E>,
        f_bound: usize,
        generator: &E::MoveGenerator,
    ) -> Result<(), StopReason> {
        self.context
            .raise_lower_bound(search.instance.round_up_length(search.lower_bound.max(self.context.lower_bound)));
        let f_bound = f_bound.max(self.context.lower_bound);
        if !self.context.is_finished() {
            match self.run_iteration(search, f_bound, generator, false)?.pop() {
                Some(moves) => self.context.update_best(search.direction.orient_solution(moves)),
                None => self.context.lower_bound = f_bound + self.instance.get_length_modulus(),
            }
            self.report_iteration(f_bound);
            self.save_checkpoint();
        }
        Ok(())
    }

    pub(super) fn run_iteration<E: Engine>(
        &mut self,
        search: &mut DirectedSearch<E>,
        f_bound: usize,
        generator: &E::MoveGenerator,
        finds_all: bool,
    ) -> Result<Vec<Moves>, StopReason> {
        self.context.limits.check()?;
        let (initial_count, expected_node_count) = (self.context.generated_count, search.predict_node_count(f_bound));
        let iteration = Iteration { f_bound, finds_all, expected_node_count };
        let solutions =
            E::run_iteration(iteration, &search.instance, (&search.pdb, &search.root), generator, &mut self.context);
        let node_count = self.context.generated_count - initial_count;
        search.node_counts.insert(f_bound, node_count);
        search.tiers.record_nodes(node_count);
        solutions
    }

    pub(super) fn open_tiers<E: Engine>(&self, instance: &Instance) -> Result<PdbHandle<'a, E>, StopReason> {
        PdbHandle::new(self.context.registry, self.cache, E::get_goal(instance), &self.context.limits)
    }

    /// A forward search on the tier that earlier searches have amortized.
    pub(super) fn start_amortized_search<E: Engine>(
        &self,
        instance: Instance,
    ) -> Result<DirectedSearch<'a, E>, StopReason> {
        let tiers = self.open_tiers(&instance)?;
        let pdb = tiers.load_best_tier(tiers.record_nodes(0), &self.context.limits)?;
        Ok(DirectedSearch::new(Direction::Forward, instance, tiers, pdb))
    }

    /// Gives `search` the tier that the nodes so far and its next iteration amortize, and returns the move generator that
    /// they amortize.
    pub(super) fn load_tables<E: Engine>(
        &mut self,
        search: &mut DirectedSearch<E>,
    ) -> Result<E::MoveGenerator, StopReason> {
        // An iteration that finds a solution stops half way, on average.
        let expected_count = search.predict_node_count(self.context.lower_bound) / 2;
        let node_count = search.tiers.record_nodes(0).saturating_add(expected_count);
        let pdb = search.tiers.load_best_tier(node_count, &self.context.limits)?;
        if !Arc::ptr_eq(&pdb, &search.pdb) {
            let (root, lower_bound) = E::evaluate_root(&pdb, &search.instance);
            (search.root, search.pdb, search.lower_bound) = (root, pdb, lower_bound.max(search.lower_bound));
        }
        // The move generator must also be amortized within the time that is left.
        let time_left_ns = self.context.limits.time_left().map_or(u64::MAX, |time| (time.as_secs_f64() * 1e9) as u64);
        E::load_move_generator(self, Pruning::Amortized(node_count.min(time_left_ns / NODE_COST_NS)))
    }

    pub(super) fn load_all_tables<E: Engine>(self, on_save_error: &mut dyn FnMut(io::Error)) -> Result<(), StopReason> {
        let (size, blank_goal_cell, limits) =
            (self.instance.size, self.instance.blank_goal_cell(), &self.context.limits);
        if size.cells() <= lookup_table::MAX_CELLS && self.instance.classes.is_none() {
            let key = LookupKey {
                space: StateSpace { size, blank_goal_cell, metric: self.instance.metric },
                order: self.order(),
            };
            return self.context.registry.prepare_lookup_table(key, limits);
        }
        // A proof on 5x5 may run backward, to a blank in any cell.
        let backward_cells =
            (0..size.cells()).filter(|_| size.cells() == additive::MAX_CELLS && self.instance.classes.is_none());
        let create_instance =
            |cell| Instance::new(&Puzzle::new(Board::with_blank_at(size, cell)), self.instance.metric).to_reversed();
        for instance in backward_cells.map(create_instance).chain([self.instance.clone()]) {
            let tiers = self.open_tiers::<E>(&instance)?;
            (0..tiers.tier_count()).try_for_each(|index| tiers.load_tier(index, limits, on_save_error).map(drop))?;
        }
        E::load_move_generator(&self, Pruning::Amortized(u64::MAX)).map(drop)
    }
}
