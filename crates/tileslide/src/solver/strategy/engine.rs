//! The IDA* of each metric and of a goal of classes, behind one interface.

use super::{MAX_ALWAYS_OPTIMAL_CELLS, Strategy};
use crate::{
    pdb::{
        PdbKey,
        additive::{AdditivePdb, PartitionState, PatternKey, PdbState},
        classes::{ClassKey, ClassPdb, ClassPdbState, GoalKey, GoalPdb},
    },
    puzzle::{Instance, Moves, Order, PackedGoal},
    runtime::{Shared, StopReason},
    search::{
        SearchContext,
        batched_ida::{Automaton, AutomatonKey, Iteration, SingleTileTree, run_multi_tile_iteration},
        class_ida::{evaluate_class_root, run_class_iteration},
    },
};

/// How thoroughly an iteration prunes duplicate paths.
#[derive(Clone, Copy)]
pub(super) enum Pruning {
    /// Duplicates of up to this many moves. Depth 2 keeps every shortest solution.
    Depth(usize),
    /// The greatest depth that is in memory, or that fits and that this many nodes amortize.
    Amortized(u64),
}

/// The search on one kind of PDB.
pub(super) trait Engine: PdbKey {
    /// A board's state in a tier.
    type Root;
    /// It determines which moves are generated, and in what order.
    type MoveGenerator;
    /// The range of the ratio between the node counts of consecutive iterations.
    const GROWTH_RANGE: (u64, u64);

    fn get_goal(instance: &Instance) -> Self::Goal;

    /// The state of `instance`, and its lower bound.
    fn evaluate_root(tier: &Self::Tier, instance: &Instance) -> (Self::Root, usize);

    fn load_move_generator(strategy: &Strategy, pruning: Pruning) -> Result<Self::MoveGenerator, StopReason>;

    fn run_iteration(
        iteration: Iteration,
        instance: &Instance,
        heuristic: (&Self::Tier, &Self::Root),
        generator: &Self::MoveGenerator,
        context: &mut SearchContext,
    ) -> Result<Vec<Moves>, StopReason>;
}

impl Engine for PatternKey {
    type Root = PdbState;
    type MoveGenerator = Shared<Automaton>;
    const GROWTH_RANGE: (u64, u64) = (4, 8);

    fn get_goal(instance: &Instance) -> Self::Goal {
        (instance.size, instance.blank_goal_cell())
    }

    fn evaluate_root(tier: &AdditivePdb, instance: &Instance) -> (PdbState, usize) {
        let root = tier.each_ref().map(|partition| partition.evaluate_root(instance));
        (root, PartitionState::find_max_bound(&root))
    }

    /// Two more moves of depth take about eight times as long to build, and save up to a tenth of the nodes.
    fn load_move_generator(strategy: &Strategy, pruning: Pruning) -> Result<Shared<Automaton>, StopReason> {
        const MIN_DEPTH: usize = 6;
        const DEPTH_8_NODE_COUNT: u64 = 500_000;
        let (registry, limits) = (strategy.context.registry, &strategy.context.limits);
        let create_key = |depth| AutomatonKey { size: strategy.instance.size, order: strategy.order(), depth };
        let node_count = match pruning {
            Pruning::Depth(depth) => {
                return registry
                    .get_or_build(create_key(depth), limits, || Automaton::build(create_key(depth), registry, limits));
            }
            Pruning::Amortized(node_count) => node_count,
        };
        // On small boards the deepest costs more in cache misses than it saves.
        let max_depth = if strategy.cell_count() <= MAX_ALWAYS_OPTIMAL_CELLS { 12 } else { 14 };
        for key in (8..=max_depth).rev().step_by(2).map(create_key) {
            let is_amortized = || node_count >= DEPTH_8_NODE_COUNT * 8u64.pow((key.depth as u32 - 8) / 2);
            if let Some(automaton) =
                registry.get_or_build_if(key, limits, is_amortized, || Automaton::build(key, registry, limits))?
            {
                return Ok(automaton);
            }
        }
        Self::load_move_generator(strategy, Pruning::Depth(MIN_DEPTH))
    }

    fn run_iteration(
        iteration: Iteration,
        instance: &Instance,
        (partitions, root): (&AdditivePdb, &PdbState),
        automaton: &Shared<Automaton>,
        context: &mut SearchContext,
    ) -> Result<Vec<Moves>, StopReason> {
        SingleTileTree { instance, partitions, root, automaton }.run_iteration(iteration, None, context)
    }
}

impl Engine for ClassKey {
    type Root = ClassPdbState;
    type MoveGenerator = Order;
    const GROWTH_RANGE: (u64, u64) = (3, 4);

    fn get_goal(instance: &Instance) -> Self::Goal {
        (instance.size, instance.blank_goal_cell())
    }

    fn evaluate_root(tier: &ClassPdb, instance: &Instance) -> (ClassPdbState, usize) {
        let root = tier.evaluate_root(instance);
        let edge_count = root.as_flattened().iter().filter_map(|distances| distances.iter().max()).min();
        (root, if instance.is_solved() { 0 } else { edge_count.map_or(0, |&count| usize::from(count)) + 1 })
    }

    /// Alternating the axes is the only pruning, and keeps every shortest solution.
    fn load_move_generator(strategy: &Strategy, _: Pruning) -> Result<Order, StopReason> {
        Ok(strategy.order())
    }

    fn run_iteration(
        iteration: Iteration,
        instance: &Instance,
        heuristic: (&ClassPdb, &ClassPdbState),
        order: &Order,
        context: &mut SearchContext,
    ) -> Result<Vec<Moves>, StopReason> {
        run_multi_tile_iteration(iteration, instance, heuristic, *order, context)
    }
}

impl Engine for GoalKey {
    type Root = ();
    type MoveGenerator = Order;
    const GROWTH_RANGE: (u64, u64) = (2, 3);

    fn get_goal(instance: &Instance) -> Self {
        Self { goal: PackedGoal::new(instance.class_goal().expect("the goal has classes")), metric: instance.metric }
    }

    fn evaluate_root(tier: &GoalPdb, instance: &Instance) -> ((), usize) {
        ((), evaluate_class_root(tier, instance))
    }

    fn load_move_generator(strategy: &Strategy, _: Pruning) -> Result<Order, StopReason> {
        Ok(strategy.order())
    }

    fn run_iteration(
        iteration: Iteration,
        instance: &Instance,
        (tier, ()): (&GoalPdb, &()),
        order: &Order,
        context: &mut SearchContext,
    ) -> Result<Vec<Moves>, StopReason> {
        run_class_iteration(iteration, instance, tier, *order, context)
    }
}

/// Evaluates `$body` with `$engine` as the [`Engine`] of `$instance`.
macro_rules! with_engine {
    ($instance:expr, |$engine:ident| $body:expr) => {
        match $instance.metric {
            _ if $crate::solver::strategy::classes::uses_goal_pdb($instance) => {
                type $engine = $crate::pdb::classes::GoalKey;
                $body
            }
            $crate::puzzle::Metric::Stm => {
                type $engine = $crate::pdb::additive::PatternKey;
                $body
            }
            $crate::puzzle::Metric::Mtm => {
                type $engine = $crate::pdb::classes::ClassKey;
                $body
            }
        }
    };
}
pub(super) use with_engine;
