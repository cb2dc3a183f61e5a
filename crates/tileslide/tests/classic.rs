//! The classic searches, the heuristics and the census, against a reference breadth-first search.

use std::{
    assert_matches,
    collections::{HashMap, VecDeque},
    sync::{
        Arc, LazyLock,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::Duration,
};

use tileslide::{
    Algorithm, Answer, Board, Census, Goal, Heuristic, Index, Method, Monitor, Move, OptionsError, Puzzle, Scrambler,
    Size, Solution, SolveError, Solver, StopReason,
};

/// The distance of every board within `depth` moves of a goal.
fn compute_distances(goal: &Board, depth: usize) -> HashMap<Board, usize> {
    let (mut distances, mut queue) = (HashMap::from([(goal.clone(), 0)]), VecDeque::from([(goal.clone(), 0)]));
    while let Some((board, distance)) = queue.pop_front().filter(|&(_, distance)| distance < depth) {
        for direction in Move::ALL {
            let mut next = board.clone();
            if next.slide(direction).is_some() && !distances.contains_key(&next) {
                distances.insert(next.clone(), distance + 1);
                queue.push_back((next, distance + 1));
            }
        }
    }
    distances
}

static EIGHT_PUZZLE_DISTANCES: LazyLock<HashMap<Board, usize>> =
    LazyLock::new(|| compute_distances(&Board::solved(Size::EIGHT), usize::MAX));

fn parse_puzzle(text: &str) -> Puzzle {
    Puzzle::new(text.parse().unwrap())
}

fn create_goal(size: &str, goal: &Goal) -> Board {
    goal.board(size.parse().unwrap()).unwrap()
}

fn create_random_walk_puzzle(goal: &Board, walk_length: usize, seed: u64) -> Puzzle {
    let start = Scrambler::new(goal.clone(), seed).walk(goal.clone(), walk_length);
    Puzzle::with_goal(start, &Goal::Board(goal.clone())).unwrap()
}

/// Solves `puzzle`, and asserts that the moves reach its goal.
fn solve_and_verify(solver: &Solver, puzzle: &Puzzle) -> Solution {
    let solution = solver.solve(puzzle).unwrap().solution().unwrap();
    let mut board = puzzle.start().clone();
    board.apply_moves(solution.moves().iter()).unwrap();
    assert_eq!(&board, puzzle.goal());
    solution
}

fn create_informed_method(algorithm: Algorithm, heuristic: Heuristic) -> Method {
    Method::new(algorithm).with_heuristic(heuristic).unwrap()
}

/// Returns every valid method whose setup is fast for `cell_count` cells.
fn list_methods(cell_count: usize) -> Vec<Method> {
    use Algorithm::*;
    let heuristics =
        Heuristic::ALL.into_iter().filter(|&heuristic| heuristic != Heuristic::Pattern || cell_count <= 16);
    let mut methods = vec![Method::new(Bfs), Method::new(Bidirectional)];
    methods.extend((cell_count <= 9).then_some(Method::new(Table)));
    methods.extend(
        heuristics.flat_map(|heuristic| {
            [create_informed_method(Astar, heuristic), create_informed_method(Idastar, heuristic)]
        }),
    );
    let indices = [None, Some(Index::Hash)].into_iter().chain((cell_count <= 10).then_some(Some(Index::Cantor)));
    indices.flat_map(|index| methods.iter().filter_map(move |method| method.with_index(index).ok())).collect()
}

#[test]
fn finds_optimal_solutions_for_every_method_size_and_goal() {
    let sizes = [("2x2", 6), ("3x2", 21), ("2x4", 24), ("3x3", 18), ("5x2", 20), ("3x4", 13), ("4x4", 11)];
    for (size, depth) in sizes.into_iter().chain([("2x9", 12), ("5x5", 9), ("7x4", 8), ("17x16", 6)]) {
        let solver = Solver::new();
        let shuffled = Scrambler::new(create_goal(size, &Goal::Last), 1).any();
        for goal in
            [Goal::Last, Goal::First, Goal::Snail, Goal::Board(shuffled)].map(|goal_kind| create_goal(size, &goal_kind))
        {
            let expected_distances = compute_distances(&goal, depth);
            for (walk_length, seed) in [0, 1, depth - 1, depth, depth].into_iter().zip(0..) {
                let puzzle = create_random_walk_puzzle(&goal, walk_length, seed);
                for method in list_methods(goal.size().cells()) {
                    let solution = solve_and_verify(&solver.clone().method(method), &puzzle);
                    assert_eq!(solution.moves().len(), expected_distances[puzzle.start()], "{method} on {puzzle:?}");
                    assert!(solution.is_optimal() && solution.stats().peak_memory.is_some());
                }
            }
        }
    }
}

#[test]
fn handles_hard_and_unsolvable_boards_with_every_method() {
    for method in list_methods(9) {
        let solver = Solver::new().method(method);
        assert_eq!(solve_and_verify(&solver, &parse_puzzle("3 2 5/7 4 0/1 8 6")).moves().len(), 19, "{method}");
        assert_eq!(solve_and_verify(&solver, &parse_puzzle("3 8 1/6 5 4/0 2 7")).moves().len(), 26, "{method}");
        assert_eq!(solver.solve(&parse_puzzle("2 1 3/4 5 6/7 8 0")), Ok(Answer::Unsolvable));
    }
}

#[test]
fn computes_admissible_heuristics_on_every_eight_puzzle() {
    let solver = Solver::new();
    assert_eq!(EIGHT_PUZZLE_DISTANCES.len(), 181_440);
    for (board, &distance) in EIGHT_PUZZLE_DISTANCES.iter() {
        let puzzle = Puzzle::new(board.clone());
        let [misplaced, manhattan, conflict, pattern] =
            Heuristic::ALL.map(|heuristic| solver.estimate(&puzzle, heuristic).unwrap());
        assert!(misplaced <= manhattan && manhattan <= conflict.min(pattern), "{board}");
        assert!(conflict.max(pattern) <= distance, "{board}");
        assert_eq!(misplaced == 0, distance == 0);
    }
}

#[test]
fn computes_known_heuristic_values() {
    let solver = Solver::new();
    let evaluate_heuristics = |text| Heuristic::ALL.map(|heuristic| solver.estimate(&parse_puzzle(text), heuristic));
    assert_eq!(evaluate_heuristics("1 2 3/4 5 6/7 0 8"), [Ok(1), Ok(1), Ok(1), Ok(1)]);
    // Three pairs are in linear conflict, but only two tiles must leave the row.
    assert_eq!(evaluate_heuristics("3 2 1/4 5 6/7 8 0"), [Ok(2), Ok(4), Ok(8), Err(SolveError::UnsolvablePattern)]);
}

/// Runs one IDA* iteration, evaluating the heuristic `h` from scratch at each node. Returns whether it finds the goal.
fn run_reference_iteration(
    board: &Board,
    reverse_move: Option<Move>,
    remaining_bound: usize,
    h: &impl Fn(&Board) -> usize,
    expanded_count: &mut u64,
) -> bool {
    if h(board) > remaining_bound || h(board) == 0 {
        return h(board) == 0;
    }
    *expanded_count += 1;
    Move::ALL.into_iter().filter(|&direction| Some(direction) != reverse_move).any(|direction| {
        let mut child = board.clone();
        child.slide(direction).is_some()
            && run_reference_iteration(&child, Some(direction.opposite()), remaining_bound - 1, h, expanded_count)
    })
}

#[test]
fn expands_same_nodes_with_incremental_and_full_evaluation() {
    for (size, walk_length) in [("3x3", 40), ("4x3", 26), ("2x7", 24), ("6x5", 24)] {
        let (solver, goal) = (Solver::new(), create_goal(size, &Goal::Snail));
        for heuristic in [Heuristic::Manhattan, Heuristic::LinearConflict, Heuristic::Pattern] {
            let h =
                |board: &Board| solver.estimate(&Puzzle::with_goal(board.clone(), &Goal::Snail).unwrap(), heuristic);
            for puzzle in (0..4).map(|seed| create_random_walk_puzzle(&goal, walk_length, seed)) {
                let (Ok(initial_bound), mut expanded) = (h(puzzle.start()), 0) else { continue };
                let h = |board: &Board| h(board).unwrap();
                (initial_bound..)
                    .step_by(2)
                    .find(|&f_bound| run_reference_iteration(puzzle.start(), None, f_bound, &h, &mut expanded));
                let solution = solve_and_verify(
                    &solver.clone().method(create_informed_method(Algorithm::Idastar, heuristic)),
                    &puzzle,
                );
                assert_eq!(solution.stats().expanded, expanded, "{heuristic} on {puzzle:?}");
            }
        }
    }
}

#[test]
fn counts_expanded_generated_and_stored_nodes() {
    // The root has two successors; one of them is expanded, and its two successors include the goal.
    let solver = Solver::new().method(create_informed_method(Algorithm::Astar, Heuristic::Manhattan));
    let solution = solve_and_verify(&solver, &parse_puzzle("1 2 3/4 5 6/0 7 8"));
    assert_eq!(
        (solution.stats().expanded, solution.stats().generated, solution.stats().peak_memory.unwrap().state_count),
        (2, 4, 5)
    );
    let factor = solution.branching_factor().unwrap();
    assert!((factor + factor * factor - 4.0).abs() < 1e-9);

    let table = Solver::new().method(Algorithm::Table);
    let stats = [(); 2].map(|()| solve_and_verify(&table, &parse_puzzle("3 2 5/7 4 0/1 8 6")).stats());
    assert_eq!(
        stats.map(|stats| (stats.expanded, stats.peak_memory.unwrap().state_count)),
        [(181_440, 181_440), (0, 181_440)]
    );
}

#[test]
fn bounds_solution_length_by_weight() {
    let mut scrambler = Scrambler::new(Board::solved(Size::EIGHT), 2);
    let mut suboptimal_count = 0;
    for weight in [1.0, 1.1, 1.5, 3.0, 1e300] {
        let solver = Solver::new().method(Method::new(Algorithm::Astar).with_weight(weight).unwrap());
        for board in (0..60).map(|_| scrambler.solvable()) {
            let (distance, solution) = (EIGHT_PUZZLE_DISTANCES[&board], solve_and_verify(&solver, &Puzzle::new(board)));
            assert!(solution.lower_bound() <= distance && solution.moves().len() as f64 <= weight * distance as f64);
            suboptimal_count += usize::from(solution.moves().len() > distance);
        }
    }
    assert!(suboptimal_count > 0);
}

#[test]
fn rejects_invalid_method_options() {
    use Algorithm::*;
    assert_matches!(
        Method::new(Auto).with_heuristic(Heuristic::Pattern),
        Err(OptionsError::Algorithm { option: "heuristic", found: Auto, .. })
    );
    assert_matches!(
        Method::new(Idastar).with_index(Index::Hash),
        Err(OptionsError::Algorithm { option: "index", found: Idastar, .. })
    );
    assert_matches!(
        Method::new(Idastar).with_weight(2.0),
        Err(OptionsError::Algorithm { option: "weight", found: Idastar, .. })
    );
    for weight in [0.5, f64::NAN, f64::INFINITY] {
        assert_matches!(Method::new(Astar).with_weight(weight), Err(OptionsError::WeightRange(_)));
    }
    let cantor_bfs = Method::new(Bfs).with_index(Index::Cantor).unwrap();
    for (method, size) in
        [(Table.into(), "4x4"), (cantor_bfs, "4x4"), (create_informed_method(Astar, Heuristic::Pattern), "6x6")]
    {
        let answer =
            Solver::new().method(method).solve(&create_random_walk_puzzle(&create_goal(size, &Goal::Last), 3, 0));
        assert_matches!(answer, Err(SolveError::TooLarge { .. }), "{method}");
    }
}

#[test]
fn stops_at_memory_or_time_limit() {
    for size in ["4x4", "5x5", "256x256"] {
        let puzzle = Puzzle::new(Scrambler::new(create_goal(size, &Goal::Last), 3).solvable());
        let with_misplaced = |algorithm| create_informed_method(algorithm, Heuristic::Misplaced);
        for method in [Algorithm::Bfs.into(), Algorithm::Bidirectional.into(), with_misplaced(Algorithm::Astar)] {
            assert_matches!(
                Solver::new().method(method).max_memory(4_000_000).solve(&puzzle),
                Err(SolveError::LimitExceeded(StopReason::MemoryLimit {
                    required_bytes: 4_000_001..,
                    max_memory: 4_000_000
                }))
            );
        }
        let solver = Solver::new().method(with_misplaced(Algorithm::Idastar)).time_limit(Duration::ZERO);
        assert_matches!(solver.solve(&puzzle), Err(SolveError::LimitExceeded(StopReason::TimeLimit(_))));
    }
}

#[test]
fn proves_shallow_boards_optimal_without_tables() {
    for (size, walk_length) in [("5x5", 30), ("9x9", 30), ("2x40", 24), ("256x256", 24)] {
        for puzzle in (0..3).map(|seed| create_random_walk_puzzle(&create_goal(size, &Goal::Snail), walk_length, seed))
        {
            let solution = solve_and_verify(&Solver::new().max_memory(1 << 20), &puzzle);
            let oracle = Solver::new().method(create_informed_method(Algorithm::Idastar, Heuristic::Manhattan));
            assert!(solution.is_optimal());
            assert_eq!(solution.moves().len(), solve_and_verify(&oracle, &puzzle).moves().len());
            assert_eq!(solution, solve_and_verify(&Solver::new().threads(1), &puzzle));
        }
    }
}

#[test]
fn continues_proof_without_tables_until_complete_or_cancelled() {
    struct CancelAfterPolls(AtomicU32);
    impl Monitor for CancelAfterPolls {
        fn cancelled(&self) -> bool {
            self.0.try_update(Relaxed, Relaxed, |remaining_polls| remaining_polls.checked_sub(1)).is_err()
        }
    }
    let puzzle =
        Puzzle::new(Scrambler::new(create_goal("6x3", &Goal::Last), 5).walk(create_goal("6x3", &Goal::Last), 100));
    let without_tables = solve_and_verify(&Solver::new().optimal(true).max_memory(1 << 20), &puzzle);
    assert!(without_tables.is_optimal());
    assert_eq!(without_tables.moves().len(), solve_and_verify(&Solver::new().optimal(true), &puzzle).moves().len());

    let intractable_puzzle = Puzzle::new(Scrambler::new(create_goal("6x6", &Goal::Last), 4).solvable());
    let solver = Solver::new().optimal(true).monitor(Arc::new(CancelAfterPolls(3000.into())));
    assert!(!solve_and_verify(&solver, &intractable_puzzle).is_optimal());
}

#[test]
fn counts_every_board_in_census() {
    for goal in [create_goal("3x3", &Goal::Last), create_goal("2x4", &Goal::Snail), create_goal("2x2", &Goal::First)] {
        let (census, expected_distances) = (Census::new(&goal).unwrap(), compute_distances(&goal, usize::MAX));
        let mut counts = vec![0; expected_distances.values().max().unwrap() + 1];
        expected_distances.values().for_each(|&distance| counts[distance] += 1);
        assert_eq!(census.counts(), counts);
        assert_eq!(Some(&(census.hardest().len() as u64)), counts.last());
        assert!(census.hardest().iter().all(|board| expected_distances[board] == counts.len() - 1));
    }
    assert!(Census::new(&create_goal("4x3", &Goal::Last)).is_err());
}

#[test]
fn finds_all_500_880_optimal_eight_puzzle_solutions() {
    let solver = Solver::new().threads(1);
    let count_solutions = |board: &Board| solver.all_shortest(&Puzzle::new(board.clone())).unwrap().len();
    assert_eq!(count_solutions(&"8 6 7/2 5 4/3 0 1".parse().unwrap()), 40);
    let unsolved = EIGHT_PUZZLE_DISTANCES.iter().filter(|&(_, &distance)| distance > 0);
    assert_eq!(unsolved.map(|(board, _)| count_solutions(board)).sum::<usize>(), 500_880);
}
