use std::time::Duration;

use super::{
    Strategy,
    beam::Direction,
    engine::{Engine, Pruning},
    partitions::ProofHeuristic,
};
use crate::{
    generate::Scrambler,
    lookup_table::{LookupTable, StateSpace},
    pdb::{additive::PatternKey, classes::ClassKey},
    puzzle::{Board, Goal, Instance, Metric, Move, Moves, Puzzle, Size},
    runtime::{Deadline, SearchLimits},
    search::{
        SearchContext,
        batched_ida::{Iteration, PathRange},
        suboptimal,
    },
    solver::{Algorithm, Solver, SolverOptions},
    tables::TableRegistry,
};

fn create_strategy<'a>(
    instance: &'a Instance,
    options: &'a SolverOptions,
    registry: &'a TableRegistry,
) -> Strategy<'a> {
    Strategy::new(instance, options, SearchContext::new(instance, registry, SearchLimits::default()))
}

fn assert_matches_lookup_table<E: Engine>(
    metric: Metric,
    size: &str,
    goal: &Goal,
    order: &str,
    automaton_depth: usize,
) {
    let (goal, order) = (goal.board(size.parse().unwrap()).unwrap(), order.parse().unwrap());
    let (registry, options) = (TableRegistry::default(), SolverOptions { order: Some(order), ..Default::default() });
    let space = StateSpace::from_goal(&goal, metric);
    let table = LookupTable::build(space, order).unwrap();
    space.for_each_layer(|boards| {
        for board in boards.map(|board| board.to_board(&goal)) {
            let instance = Instance::new(&Puzzle::from_boards(board.clone(), goal.clone()), metric);
            let mut strategy = create_strategy(&instance, &options, &registry);
            let automaton = E::load_move_generator(&strategy, Pruning::Depth(automaton_depth)).unwrap();
            let mut search = strategy.start_amortized_search::<E>(instance.clone()).unwrap();
            while !strategy.context.is_finished() {
                strategy.deepen_search(&mut search, 0, &automaton).unwrap();
            }
            assert_eq!(Some(strategy.context.lower_bound), strategy.context.best_length());
            // An inadmissible bound would give a longer solution here.
            assert_eq!(strategy.context.take_best(), table.find_solution(&board, &goal), "{board} to {goal}");
        }
    });
}

#[test]
fn matches_lookup_table_on_every_eight_puzzle() {
    assert_matches_lookup_table::<PatternKey>(Metric::Stm, "3x3", &Goal::Last, "dlru", 14);
}

#[test]
fn matches_lookup_table_on_rectangles() {
    assert_matches_lookup_table::<PatternKey>(Metric::Stm, "4x2", &Goal::Snail, "udlr", 12);
    assert_matches_lookup_table::<PatternKey>(Metric::Stm, "2x4", &"1 2/3 0/4 5/6 7".parse().unwrap(), "rudl", 14);
    for cell in 0..6 {
        let goal = Board::with_blank_at("2x3".parse().unwrap(), cell);
        assert_matches_lookup_table::<PatternKey>(Metric::Stm, "2x3", &Goal::Board(goal), "lrdu", 10);
    }
}

#[test]
fn matches_lookup_table_in_multi_tile_metric() {
    for (size, goal, order) in
        [("4x2", "snail", "uldr"), ("2x4", "first", "rudl"), ("2x2", "last", "ldur"), ("3x2", "1 0 2/3 4 5", "dlru")]
    {
        assert_matches_lookup_table::<ClassKey>(Metric::Mtm, size, &goal.parse().unwrap(), order, 2);
    }
}

#[test]
fn both_directions_match_classic_idastar() {
    let (registry, options) = (TableRegistry::default(), SolverOptions::default());
    for (size, seed) in ["6x3", "3x6", "9x2", "5x4", "4x5", "5x5"].into_iter().zip(0..) {
        let goal = Scrambler::new(Board::solved(size.parse().unwrap()), seed).any();
        let mut scrambler = Scrambler::new(goal.clone(), seed);
        for step_count in [30, 45] {
            let puzzle = Puzzle::from_boards(scrambler.walk(goal.clone(), step_count), goal.clone());
            let expected = Solver::new().method(Algorithm::Idastar).solve(&puzzle).unwrap().solution().unwrap();
            let instance = Instance::new(&puzzle, Metric::Stm);
            for direction in [Direction::Forward, Direction::Backward] {
                let mut strategy = create_strategy(&instance, &options, &registry);
                let mut search =
                    strategy.start_amortized_search::<PatternKey>(direction.orient_instance(&instance)).unwrap();
                search.direction = direction;
                while !strategy.context.is_finished() {
                    let automaton = strategy.load_tables(&mut search).unwrap();
                    // An iteration above the lower bound may find a solution that is shorter than its f-bound.
                    let excess = if strategy.context.best_length().is_none() { 2 } else { 0 };
                    strategy.deepen_search(&mut search, strategy.context.lower_bound + excess, &automaton).unwrap();
                }
                let (moves, mut board) = (strategy.context.take_best().unwrap(), puzzle.start().clone());
                board.apply_moves(moves.iter()).unwrap();
                let actual = (&board, moves.len(), strategy.context.lower_bound);
                assert_eq!(actual, (&goal, expected.moves().len(), moves.len()));
            }
        }
    }
}

#[test]
fn passes_on_large_board_near_goal_generate_few_nodes() {
    let mut board = Board::solved("200x150".parse().unwrap());
    board.apply_moves("uulldluurrul".chars().filter_map(Move::from_letter)).unwrap();
    let (instance, options, registry) =
        (Instance::new(&Puzzle::new(board), Metric::Stm), Default::default(), Default::default());
    let mut strategy = create_strategy(&instance, &options, &registry);
    strategy.run_default_passes();
    assert_eq!(strategy.context.best_length(), Some(12));
    assert!(strategy.context.generated_count < 10_000);
}

#[test]
fn timed_passes_stop_at_lower_bound_or_deadline() {
    let board = Scrambler::new(Board::solved(Size::new(6, 6).unwrap()), 3).solvable();
    let (instance, options, registry) =
        (Instance::new(&Puzzle::new(board), Metric::Stm), Default::default(), Default::default());
    let constructed_length = suboptimal::construct_solution(&instance).len();
    let run_passes = |lower_bound, seconds| {
        let mut strategy = create_strategy(&instance, &options, &registry);
        strategy.context.limits.deadline = Some(Deadline::after(Duration::from_secs(seconds)));
        strategy.context.lower_bound = lower_bound;
        strategy.run_passes_until_deadline();
        (strategy.context.best_length().unwrap(), strategy.context.generated_count)
    };
    assert_eq!(run_passes(0, 0), (constructed_length, 0));
    assert_eq!(run_passes(constructed_length, 3600), (constructed_length, 0));
    let (length, node_count) = run_passes(constructed_length - 2, 3600);
    assert!(length < constructed_length && node_count < 800_000, "{length} moves after {node_count} nodes");
}

/// Runs a whole proof in units, with `partition_count` chosen partitions, from the solution `best`.
fn prove_in_units(
    instance: &Instance,
    registry: &TableRegistry,
    direction: Direction,
    best: Moves,
    partition_count: usize,
) -> Moves {
    let options = SolverOptions::default();
    let mut strategy = create_strategy(instance, &options, registry);
    let (f_bound, automaton) = (best.len() - 2, PatternKey::load_move_generator(&strategy, Pruning::Depth(8)).unwrap());
    strategy.context.update_best(best);
    strategy.context.lower_bound = f_bound;
    let mut candidate = strategy.create_candidate(direction, 0, &automaton).unwrap();
    for _ in 0..partition_count {
        candidate = strategy.improve_candidate(&candidate, &automaton).unwrap().unwrap();
    }
    strategy.context.lower_bound = 0;
    strategy.set_plan(&candidate, f_bound, [0.0; 2], &automaton);
    strategy.run_units(&candidate.heuristic, &automaton).unwrap();
    assert!(strategy.context.is_finished());
    strategy.context.take_best().unwrap()
}

#[test]
fn chosen_partitions_and_units_match_classic_ida() {
    let classic_solver = Solver::new().method(Algorithm::Idastar);
    for (size, goal, step_count) in [("6x3", Goal::Snail, 70), ("2x9", Goal::First, 90), ("4x5", Goal::Last, 60)] {
        let (goal, registry) = (goal.board(size.parse().unwrap()).unwrap(), TableRegistry::default());
        let mut scrambler = Scrambler::new(goal.clone(), 5);
        for (index, direction) in [Direction::Forward, Direction::Backward].into_iter().enumerate() {
            let puzzle = Puzzle::from_boards(scrambler.walk(goal.clone(), step_count), goal.clone());
            let shortest = classic_solver.solve(&puzzle).unwrap().solution().unwrap().moves;
            // Going back and forth lengthens a solution by 2.
            let last_move = shortest.iter().next_back().unwrap();
            let best = shortest.iter().chain([last_move.opposite(), last_move].repeat(3 - index)).collect();
            let moves = prove_in_units(&Instance::new(&puzzle, Metric::Stm), &registry, direction, best, 1 + 2 * index);
            let mut board = puzzle.start().clone();
            board.apply_moves(moves.iter()).unwrap();
            assert_eq!((moves.len(), &board), (shortest.len(), &goal), "{}", puzzle.start());
        }
    }
}

#[test]
fn units_cover_tree_once_and_sample_estimates_it() {
    let goal = Board::solved("6x3".parse().unwrap());
    let instance = Instance::new(&Puzzle::new(Scrambler::new(goal, 3).solvable()), Metric::Stm);
    let (options, registry) = (SolverOptions::default(), TableRegistry::default());
    let mut strategy = create_strategy(&instance, &options, &registry);
    let automaton = PatternKey::load_move_generator(&strategy, Pruning::Depth(8)).unwrap();
    let tier =
        strategy.open_tiers::<PatternKey>(&instance).unwrap().load_best_tier(0, &SearchLimits::default()).unwrap();
    let (f_bound, context) = (PatternKey::evaluate_root(&tier, &instance).1 + 12, &mut strategy.context);
    let (first, second) = (tier[0].clone(), tier[1].clone());
    // Each node type. Repeating a partition changes no count.
    for partitions in [
        tier.to_vec(),
        vec![first.clone(), first.clone(), second.clone()],
        vec![first.clone(), second.clone(), first, second],
    ] {
        let heuristic = ProofHeuristic::new(instance.clone(), partitions);
        let (tree, iteration) =
            (heuristic.to_tree(&automaton), Iteration { f_bound, finds_all: true, expected_node_count: 0 });
        let (starts, estimate) =
            (tree.split_iteration(f_bound, 50, context), tree.sample_iteration(f_bound, 1, context).node_count);
        let ranges = starts
            .iter()
            .zip(starts[1..].iter().map(|start| start - 1).chain([u64::MAX]))
            .map(|(&start, end)| start..=end);
        let mut search_range = |range: Option<PathRange>| {
            context.generated_count = 0;
            (tree.run_iteration(iteration, range.as_ref(), context).unwrap(), context.generated_count as f64)
        };
        let (solutions, node_count) = search_range(None);
        let (unit_solutions, unit_counts): (Vec<_>, Vec<_>) = ranges.map(Some).map(search_range).unzip();
        assert_eq!(unit_solutions.concat(), solutions);
        assert!(starts.len() > 25 && node_count > 3e5, "{} units, {node_count} nodes", starts.len());
        // Each unit also generates the paths to its subtrees.
        assert!((node_count..node_count + 50.0 * 200.0).contains(&unit_counts.iter().sum()), "{unit_counts:?}");
        assert!((0.7..1.4).contains(&(estimate / node_count)), "{estimate} for {node_count}");
    }
}
