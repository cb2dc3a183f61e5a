//! Running the work units of a long proof, and resuming it from a checkpoint.

use std::{sync::Mutex, time::Duration};

use twox_hash::XxHash3_128;
use web_time::Instant;

use super::{Strategy, beam::Direction, partitions::ProofHeuristic};
use crate::{
    answer::Stats,
    pdb::additive::{Partition, PartitionPdb, PatternKey},
    puzzle::Instance,
    runtime::{HAS_LONG_PROOFS, Monitor, Progress, SearchLimits, StopReason, ThreadPool, lock},
    search::{
        SearchContext,
        batched_ida::{Automaton, Iteration},
        suboptimal,
    },
    solver::{
        checkpoint::CheckpointEntry,
        proof::{Plan, Proof, ProofState, UnitResult, WorkUnit},
    },
    tables::{PdbLoader, TableKey, TableRegistry},
};

/// The partitions of the last proof whose units came from another process.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct RemoteProofKey;

impl TableKey for RemoteProofKey {
    /// With a hash of their goal and tiles.
    type Table = (u128, Vec<PartitionPdb>);
}

/// What the threads of a proof share.
struct UnitQueue {
    proof: Proof,
    running_units: Vec<usize>,
    /// The units that have finished in this run, and their total time.
    finished_count: usize,
    finished_time: Duration,
}

/// Replaces a unit's progress reports with those of the whole proof.
struct ProofMonitor<'a> {
    queue: &'a Mutex<UnitQueue>,
    limits: &'a SearchLimits<'a>,
}

impl Monitor for ProofMonitor<'_> {
    fn progress(&self, _: Progress) {
        /// The estimate of the plan counts as this many measured units.
        const PRIOR_UNIT_COUNT: f64 = 16.0;
        let queue = lock(self.queue);
        let ProofState { lower_bound, best, plan: Some(plan) } = &queue.proof.state else { return };
        let total_seconds = queue.finished_time.as_secs_f64() + PRIOR_UNIT_COUNT * plan.unit_ns as f64 / 1e9;
        let unit_seconds = total_seconds / (queue.finished_count as f64 + PRIOR_UNIT_COUNT);
        let pending_count = plan.pending_units.len() as f64;
        let progress = Progress::Proving {
            lower_bound: *lower_bound,
            best: best.len(),
            nodes: queue.proof.stats.generated,
            done: if plan.later_ns > 0 { 0.0 } else { 1.0 - pending_count / plan.unit_starts.len() as f64 },
            remaining_time: Duration::from_secs_f64(
                (unit_seconds * pending_count + plan.later_ns as f64 / 1e9) / self.limits.thread_count() as f64,
            ),
        };
        drop(queue);
        self.limits.report_progress(progress);
    }

    fn cancelled(&self) -> bool {
        self.limits.is_cancelled()
    }
}

impl Strategy<'_> {
    /// Continues from `entry` until the proof ends, a limit stops it or, unless `runs_last_iteration`, only its last iteration is left.
    pub fn advance_proof(mut self, entry: Option<CheckpointEntry>, runs_last_iteration: bool) -> Proof {
        if let Some(ProofState { lower_bound, best, plan }) = entry.as_ref().and_then(CheckpointEntry::load_state) {
            self.context.update_best(best);
            (self.context.lower_bound, self.plan) = (lower_bound, plan);
        }
        (self.entry, self.runs_last_iteration) = (entry, runs_last_iteration);
        self.run_engines(true);
        if self.context.best_length().is_none() {
            self.context.update_best(suboptimal::construct_solution(self.instance));
        }
        self.to_proof()
    }

    fn to_proof(&self) -> Proof {
        let SearchContext { lower_bound, expanded_count: expanded, generated_count: generated, .. } = self.context;
        let plan = self.plan.clone().filter(|_| !self.context.is_finished());
        let state = ProofState { lower_bound, best: self.context.best_moves().cloned().unwrap_or_default(), plan };
        Proof::new(self.instance.clone(), state, Stats { expanded, generated, peak_memory: None }, self.entry.clone())
    }

    pub(super) fn save_checkpoint(&self) {
        if HAS_LONG_PROOFS && self.entry.is_some() && self.context.best_length().is_some() {
            // A failure is retried, and the last write reports it.
            let _ = self.to_proof().save_checkpoint();
        }
    }

    /// Plans and runs iterations until the proof ends. Returns `false` if the time limit is too short for that.
    pub(super) fn run_long_proof(&mut self) -> Result<bool, StopReason> {
        let mut planner = None;
        while !self.context.is_finished() {
            let mut heuristic = None;
            if self.plan.is_none() {
                let new_planner = planner.take().map_or_else(|| self.create_planner(), Ok)?;
                heuristic = self.plan_units(planner.insert(new_planner))?;
            }
            let Some(plan) = &self.plan else { return Ok(self.context.is_finished()) };
            if !self.runs_last_iteration && plan.f_bound + 2 >= self.context.count_best_steps() {
                break;
            }
            let heuristic = heuristic.map_or_else(|| self.restore_heuristic(plan), Ok)?;
            let work_ns = plan.unit_ns as f64 * plan.pending_units.len() as f64 + plan.later_ns as f64;
            let (automaton, f_bound) =
                (self.load_proof_automaton((work_ns / heuristic.estimate_node_ns()) as u64)?, plan.f_bound);
            self.run_units(&heuristic, &automaton)?;
            self.report_iteration(f_bound);
        }
        Ok(true)
    }

    /// Units mean the same for any heuristic, so under a lower memory limit the usual tables replace those of `plan`.
    fn restore_heuristic(&self, plan: &Plan) -> Result<ProofHeuristic, StopReason> {
        let instance =
            if plan.is_backward { Direction::Backward } else { Direction::Forward }.orient_instance(self.instance);
        let partitions = match self.load_partitions(&instance, &plan.partitions) {
            Err(reason) if reason.is_out_of_memory() => {
                self.open_tiers::<PatternKey>(&instance)?.load_best_tier(0, &self.context.limits)?.to_vec()
            }
            result => result?,
        };
        Ok(ProofHeuristic::new(instance, partitions))
    }

    pub(super) fn run_units(&mut self, heuristic: &ProofHeuristic, automaton: &Automaton) -> Result<(), StopReason> {
        let (limits, registry) = (&self.context.limits, self.context.registry);
        let queue = Mutex::new(UnitQueue {
            proof: self.to_proof(),
            running_units: Vec::new(),
            finished_count: 0,
            finished_time: Duration::ZERO,
        });
        let monitor = ProofMonitor { queue: &queue, limits };
        let target_length = self.context.target_length;
        let take_unit = || {
            let mut queue = lock(&queue);
            if target_length.is_some_and(|length| queue.proof.state.best.len() < length) {
                return None;
            }
            let index = *queue.proof.pending_units().iter().find(|index| !queue.running_units.contains(index))?;
            queue.running_units.push(index);
            Some((index, queue.proof.create_unit(index)))
        };
        let run_next_units = || {
            while let Some((index, unit)) = take_unit() {
                let start_time = Instant::now();
                let result = search_unit(
                    &unit,
                    heuristic,
                    automaton,
                    registry,
                    SearchLimits { monitor: Some(&monitor), ..*limits },
                )?;
                let mut queue = lock(&queue);
                queue.proof.record_result(&result);
                queue.running_units.retain(|&other| other != index);
                (queue.finished_count, queue.finished_time) =
                    (queue.finished_count + 1, queue.finished_time + start_time.elapsed());
            }
            Ok(())
        };
        let outcomes = ThreadPool::scope(limits.thread_count(), limits, |pool| pool.broadcast(run_next_units));
        let Proof { state, stats, .. } = &lock(&queue).proof;
        self.context.update_best(state.best.clone());
        (self.context.lower_bound, self.context.generated_count, self.plan) =
            (state.lower_bound, stats.generated, state.plan.clone());
        outcomes.into_iter().collect()
    }

    pub fn run_remote_unit(self, unit: &WorkUnit) -> Result<UnitResult, StopReason> {
        let (registry, limits) = (self.context.registry, &self.context.limits);
        let goal = (self.instance.size, self.instance.blank_goal_cell(), &unit.partitions);
        let hash = XxHash3_128::oneshot(format!("{goal:?}").as_bytes());
        let load_partitions = || {
            Ok(registry
                .create_reservation()
                .into_shared((hash, self.load_partitions(self.instance, &unit.partitions)?), 0))
        };
        let partitions = loop {
            let table = registry.get_or_build(RemoteProofKey, limits, load_partitions)?;
            if table.0 == hash {
                break table.1.clone();
            }
            registry.remove(RemoteProofKey);
        };
        let heuristic = ProofHeuristic::new(self.instance.clone(), partitions);
        let automaton = self.load_proof_automaton(u64::MAX)?;
        search_unit(unit, &heuristic, &automaton, registry, *limits)
    }

    fn load_partitions(&self, instance: &Instance, partitions: &[Partition]) -> Result<Vec<PartitionPdb>, StopReason> {
        let (goal, loader) = (
            (instance.size, instance.blank_goal_cell()),
            PdbLoader { registry: self.context.registry, cache: self.cache },
        );
        let load_partition =
            |partition| PartitionPdb::new(goal, partition, |key| loader.load_private_pdb(key, &self.context.limits));
        partitions.iter().map(load_partition).collect()
    }
}

fn search_unit(
    unit: &WorkUnit,
    heuristic: &ProofHeuristic,
    automaton: &Automaton,
    registry: &TableRegistry,
    limits: SearchLimits,
) -> Result<UnitResult, StopReason> {
    limits.check()?;
    let mut context =
        SearchContext::new(&heuristic.instance, registry, SearchLimits { max_threads: Some(1), ..limits });
    let iteration = Iteration { f_bound: unit.f_bound, finds_all: false, expected_node_count: u64::MAX };
    let mut solutions = heuristic.to_tree(automaton).run_iteration(iteration, Some(&unit.paths), &mut context)?;
    Ok(unit.create_result(solutions.pop(), context.generated_count))
}
