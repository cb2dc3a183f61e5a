//! Planning a long proof. Sampling estimates its work, which is then spent on whatever is likely to save more: beams, the
//! tables of the other direction, and partitions chosen for the board.

use std::time::Duration;

use super::{
    Strategy,
    beam::Direction,
    engine::{Engine, Pruning},
    partitions::ProofHeuristic,
};
use crate::{
    pdb::additive::{self, PatternKey, SAMPLE_LEN},
    puzzle::Moves,
    runtime::{Progress, Shared, StopReason},
    search::batched_ida::{Automaton, TreeSample},
    solver::proof::Plan,
};

/// A beam that finds a shortest solution saves about half of the proof, and gets this share of it.
const BEAM_SHARE: f64 = 0.15;
/// The typical speed-up from the first partition that is chosen for a board, from the second, and so on.
const PARTITION_GAINS: [f64; 8] = [1.9, 1.4, 1.25, 1.15, 1.1, 1.1, 1.05, 1.05];
/// The typical ratio between the node counts of consecutive iterations.
const GROWTH_FACTOR: f64 = 5.5;
const MIN_BEAM_WORK: f64 = 2e8;
const MAX_BEAM_WORK: f64 = 2e11;
const UNIT_NS: f64 = 2e8;
const MIN_UNIT_COUNT: usize = 64;
const MAX_UNIT_COUNT: usize = 4096;

/// One way to search for a solution shorter than the best.
#[derive(Clone)]
pub(super) struct Candidate {
    direction: Direction,
    pub heuristic: ProofHeuristic,
    sample: TreeSample,
    /// The partitions that were chosen for this direction so far.
    chosen_count: usize,
}

impl Candidate {
    /// On one core.
    fn estimate_ns(&self) -> f64 {
        self.sample.node_count * self.heuristic.estimate_node_ns()
    }

    /// The expected work if it gets another partition, that one included.
    fn predict_next_ns(&self) -> f64 {
        let gain = PARTITION_GAINS.get(self.chosen_count).unwrap_or(&1.0);
        self.estimate_ns() / gain + self.heuristic.estimate_partition_ns()
    }

    /// The expected work with every partition that it amortizes.
    fn predict_total_ns(&self) -> f64 {
        let (mut search_ns, partition_ns) = (self.estimate_ns(), self.heuristic.estimate_partition_ns());
        let totals = PARTITION_GAINS.iter().skip(self.chosen_count).zip(1..).map(|(gain, count)| {
            search_ns /= gain;
            search_ns + f64::from(count) * partition_ns
        });
        totals.fold(self.estimate_ns(), f64::min)
    }
}

fn find_min_by(candidates: &[Candidate], get_cost: fn(&Candidate) -> f64) -> usize {
    (0..candidates.len()).min_by(|&a, &b| get_cost(&candidates[a]).total_cmp(&get_cost(&candidates[b]))).unwrap_or(0)
}

/// What the planning of one proof keeps between its iterations.
pub(super) struct Planner {
    automaton: Shared<Automaton>,
    candidates: Vec<Candidate>,
    /// The f-bound of the candidates' samples.
    f_bound: usize,
    has_both_directions: bool,
    /// The next beam.
    beam_work: f64,
    beam_direction: Direction,
}

impl Strategy<'_> {
    pub(super) fn create_planner(&mut self) -> Result<Planner, StopReason> {
        let (automaton, f_bound) = (self.load_proof_automaton(0)?, self.get_sample_f_bound());
        let candidates = vec![self.create_candidate(Direction::Forward, 0, &automaton)?];
        Ok(Planner {
            automaton,
            candidates,
            f_bound,
            has_both_directions: false,
            beam_work: MIN_BEAM_WORK,
            beam_direction: Direction::Forward,
        })
    }

    /// Sets the plan of the next iteration and returns its heuristic, unless a beam ends the proof or the time limit is
    /// too short for it.
    pub(super) fn plan_units(&mut self, planner: &mut Planner) -> Result<Option<ProofHeuristic>, StopReason> {
        let Planner { automaton, candidates, .. } = planner;
        while !self.context.is_finished() {
            self.context.limits.check()?;
            if std::mem::replace(&mut planner.f_bound, self.get_sample_f_bound()) != planner.f_bound {
                candidates
                    .iter_mut()
                    .for_each(|candidate| candidate.sample = self.sample_proof(&candidate.heuristic, 0, automaton));
            }
            let scale_work = |work_ns: f64, f_bound: usize| {
                work_ns * GROWTH_FACTOR.powf((f_bound as f64 - planner.f_bound as f64) / 2.0)
            };
            let (cheapest, next_index) = (
                &candidates[find_min_by(candidates, Candidate::estimate_ns)],
                find_min_by(candidates, Candidate::predict_next_ns),
            );
            let sample_ns = candidates[find_min_by(candidates, Candidate::predict_total_ns)].predict_total_ns();
            let (last_f_bound, lower_bound) = (self.get_last_f_bound(), self.context.lower_bound);
            // The second-last iteration is skipped. Earlier ones cost little, and expose a poor best solution.
            let f_bound =
                if last_f_bound <= lower_bound + 2 { last_f_bound } else { (lower_bound + 2).min(last_f_bound - 4) };
            let (iteration_ns, total_ns) =
                (scale_work(cheapest.estimate_ns(), f_bound), scale_work(sample_ns, last_f_bound));
            if planner.has_both_directions {
                if self.entry.is_none() && self.context.limits.check_time_left(self.convert_work(sample_ns)).is_err() {
                    return Ok(None);
                }
                self.report_proof(self.convert_work(total_ns));
            }
            let is_cheap = f_bound < last_f_bound && iteration_ns < planner.beam_work;
            // Until both directions are known, the estimate may be several times too high.
            let max_beam_work = if planner.has_both_directions { MAX_BEAM_WORK } else { 4.0 * MIN_BEAM_WORK };
            if !is_cheap && planner.beam_work <= (sample_ns * BEAM_SHARE / 2.0).min(max_beam_work) {
                self.run_directed_pass(planner.beam_direction, planner.beam_work as u64);
                (planner.beam_work, planner.beam_direction) =
                    (2.0 * planner.beam_work, planner.beam_direction.opposite());
                self.save_checkpoint();
            } else if !std::mem::replace(&mut planner.has_both_directions, true) {
                *candidates = self.create_candidates(cheapest.sample.node_count as u64, automaton)?;
            } else if !is_cheap && candidates[next_index].predict_next_ns() < cheapest.estimate_ns() {
                // A candidate that is no better may still be improved on, so the old one is kept as it is.
                let improved = self.improve_candidate(&candidates[next_index], automaton)?;
                candidates[next_index].chosen_count = PARTITION_GAINS.len();
                candidates.extend(improved);
                let min_ns = candidates.iter().map(Candidate::estimate_ns).fold(f64::MAX, f64::min);
                candidates.retain(|candidate| {
                    candidate.estimate_ns() <= min_ns * PARTITION_GAINS.get(candidate.chosen_count).unwrap_or(&1.0)
                });
            } else {
                self.set_plan(
                    cheapest,
                    f_bound,
                    [iteration_ns, if f_bound < last_f_bound { total_ns } else { 0.0 }],
                    automaton,
                );
                return Ok(Some(cheapest.heuristic.clone()));
            }
        }
        Ok(None)
    }

    /// The estimates are for this iteration and for the later ones.
    pub(super) fn set_plan(
        &mut self,
        candidate: &Candidate,
        f_bound: usize,
        [iteration_ns, later_ns]: [f64; 2],
        automaton: &Automaton,
    ) {
        let unit_count = ((iteration_ns / UNIT_NS) as usize).clamp(MIN_UNIT_COUNT, MAX_UNIT_COUNT);
        let unit_starts =
            candidate.heuristic.to_tree(automaton).split_iteration(f_bound, unit_count, &mut self.context);
        // In this order, the finished units are an even sample of all, which keeps the estimate of the time steady.
        let mut pending_units: Vec<usize> = (0..unit_starts.len()).collect();
        pending_units.sort_by_key(|index| index.reverse_bits());
        self.plan = Some(Plan {
            f_bound,
            is_backward: candidate.direction == Direction::Backward,
            partitions: candidate.heuristic.partitions.iter().map(|pdb| pdb.partition.clone()).collect(),
            unit_ns: iteration_ns as u64 / unit_starts.len() as u64,
            later_ns: later_ns as u64,
            unit_starts,
            pending_units,
        });
        self.save_checkpoint();
    }

    pub fn estimate_proof_time(mut self, best: Moves) -> Option<Duration> {
        if !self.is_single_tile_permutation()
            || !(super::MAX_ALWAYS_OPTIMAL_CELLS + 1..=additive::MAX_CELLS).contains(&self.cell_count())
        {
            return None;
        }
        // The whole gap counts, however large.
        self.context.lower_bound = best.len();
        self.context.update_best(best);
        let automaton = &self.load_proof_automaton(0).ok()?;
        let forward = self.create_candidate(Direction::Forward, 0, automaton).ok()?;
        let candidates = self.create_candidates(forward.sample.node_count as u64 / 10, automaton).ok()?;
        let total_ns = candidates[find_min_by(&candidates, Candidate::predict_total_ns)].predict_total_ns();
        Some(self.convert_work(total_ns * (1.0 + BEAM_SHARE)))
    }

    /// The automaton that `node_count` nodes amortize.
    pub(super) fn load_proof_automaton(&self, node_count: u64) -> Result<Shared<Automaton>, StopReason> {
        /// Every long proof has at least this many nodes.
        const MIN_NODE_COUNT: u64 = 50_000_000;
        PatternKey::load_move_generator(self, Pruning::Amortized(node_count.max(MIN_NODE_COUNT)))
    }

    /// A candidate for each direction whose weakest tier `node_count` amortizes. Only the cheaper gets a costly tier.
    fn create_candidates(&mut self, node_count: u64, automaton: &Automaton) -> Result<Vec<Candidate>, StopReason> {
        let backward_tiers = self.open_tiers::<PatternKey>(&self.instance.to_reversed())?;
        let total_count = self.open_tiers::<PatternKey>(self.instance)?.record_nodes(0).saturating_add(node_count / 2);
        let mut candidates = vec![self.create_candidate(Direction::Forward, node_count / 16, automaton)?];
        if backward_tiers.load_tier_if_amortized(0, total_count, &self.context.limits)?.is_some() {
            candidates.push(self.create_candidate(Direction::Backward, node_count / 16, automaton)?);
        }
        if backward_tiers.tier_count() > 1 {
            let index = find_min_by(&candidates, Candidate::estimate_ns);
            let Candidate { direction, sample, .. } = &candidates[index];
            candidates[index] = self.create_candidate(*direction, sample.node_count as u64 / 3, automaton)?;
        }
        Ok(candidates)
    }

    /// A search on the best tier that `node_count` more nodes amortize.
    pub(super) fn create_candidate(
        &mut self,
        direction: Direction,
        node_count: u64,
        automaton: &Automaton,
    ) -> Result<Candidate, StopReason> {
        let instance = direction.orient_instance(self.instance);
        let tiers = self.open_tiers::<PatternKey>(&instance)?;
        let tier = tiers.load_best_tier(node_count.saturating_add(tiers.record_nodes(0)), &self.context.limits)?;
        let heuristic = ProofHeuristic::new(instance, tier.to_vec());
        Ok(Candidate { direction, sample: self.sample_proof(&heuristic, 0, automaton), heuristic, chosen_count: 0 })
    }

    /// The cheapest search with one more chosen partition, unless that does not fit the memory limit.
    pub(super) fn improve_candidate(
        &mut self,
        old: &Candidate,
        automaton: &Automaton,
    ) -> Result<Option<Candidate>, StopReason> {
        let sample = self.sample_proof(&old.heuristic, SAMPLE_LEN, automaton);
        if sample.boards.is_empty() {
            return Ok(None);
        }
        let heuristics = match self.add_partition(&old.heuristic, &sample, old.chosen_count as u64) {
            Err(reason) if reason.is_out_of_memory() => return Ok(None),
            result => result?,
        };
        let create_candidate = |heuristic| Candidate {
            sample: self.sample_proof(&heuristic, SAMPLE_LEN, automaton),
            heuristic,
            chosen_count: old.chosen_count + 1,
            ..*old
        };
        let mut candidates: Vec<_> = heuristics.into_iter().map(create_candidate).collect();
        let mut best = candidates.swap_remove(find_min_by(&candidates, Candidate::estimate_ns));
        // Where one partition gains nothing, the next is likely to gain little.
        best.chosen_count += usize::from(best.estimate_ns() > old.estimate_ns());
        Ok(Some(best))
    }

    fn sample_proof(&mut self, heuristic: &ProofHeuristic, board_count: usize, automaton: &Automaton) -> TreeSample {
        heuristic.to_tree(automaton).sample_iteration(self.get_sample_f_bound(), board_count, &mut self.context)
    }

    /// That of the last iteration, unless that is so far above the lower bound that a shorter solution is likely.
    fn get_sample_f_bound(&self) -> usize {
        const MAX_LOOKAHEAD: usize = 8;
        self.get_last_f_bound().min(self.context.lower_bound + MAX_LOOKAHEAD)
    }

    /// The f-bound of an iteration that ends the search unless it finds a solution.
    fn get_last_f_bound(&self) -> usize {
        let target_length =
            self.context.target_length.map_or(usize::MAX, |length| self.instance.round_up_length(length));
        self.context.count_best_steps().min(target_length).saturating_sub(2)
    }

    /// The time that `work_ns` on one core takes on all threads.
    pub(super) fn convert_work(&self, work_ns: f64) -> Duration {
        Duration::from_nanos((work_ns / self.context.limits.thread_count() as f64) as u64)
    }

    fn report_proof(&self, remaining_time: Duration) {
        let (lower_bound, best, nodes) =
            (self.context.lower_bound, self.context.count_best_steps(), self.context.generated_count);
        self.context.limits.report_progress(Progress::Proving { lower_bound, best, nodes, done: 0.0, remaining_time });
    }
}
