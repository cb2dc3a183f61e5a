//! The multi-tile metric, against a breadth-first search over pushes.

mod common;

use std::{
    collections::{HashMap, VecDeque},
    time::Duration,
};

use common::{apply_move, create_goal_with_blank, create_puzzle, parse_size, reaches_goal, solve_board};
use tileslide::{Algorithm, Board, Census, Heuristic, Method, Metric, Scrambler, Solver};

/// Each push in tie-breaking order, as the blank's steps and the resulting tiles.
fn list_pushes(tiles: &[u16], width: usize, order: &str) -> Vec<(String, Vec<u16>)> {
    let list_in_direction = |letter: char| {
        std::iter::successors(apply_move(tiles, width, letter), move |next| apply_move(next, width, letter))
            .enumerate()
            .map(move |(index, next)| (letter.to_string().repeat(index + 1), next))
    };
    order.chars().flat_map(list_in_direction).collect()
}

fn count_pushes(moves: &str) -> usize {
    moves.as_bytes().chunk_by(u8::eq).count()
}

/// The distances of the boards in the complete layers nearest to a goal.
struct PushOracle {
    goal: Board,
    distances: HashMap<Vec<u16>, usize>,
    /// By ascending distance.
    boards: Vec<Board>,
}

impl PushOracle {
    /// Stops after the layer in which it exceeds `min_board_count`.
    fn new(goal: Board, min_board_count: usize) -> Self {
        let mut distances = HashMap::from([(goal.tiles().to_vec(), 0)]);
        let (mut queue, mut boards) = (VecDeque::from([(goal.tiles().to_vec(), 0)]), Vec::new());
        let mut max_distance = usize::MAX;
        while let Some((tiles, distance)) = queue.pop_front() {
            boards.push(Board::new(goal.size(), &tiles).unwrap());
            if distances.len() > min_board_count {
                max_distance = max_distance.min(distance + 1);
            }
            if distance < max_distance {
                for (_, next) in list_pushes(&tiles, goal.size().width(), "udlr") {
                    distances
                        .entry(next)
                        .or_insert_with_key(|next| queue.push_back_mut((next.clone(), distance + 1)).1);
                }
            }
        }
        Self { goal, distances, boards }
    }

    fn sample_boards(&self, count: usize) -> impl Iterator<Item = &Board> {
        self.boards.iter().take(8).chain(self.boards.iter().rev().step_by(self.boards.len().div_ceil(count)))
    }

    /// Every optimal solution, in tie-breaking order.
    fn list_solutions(&self, tiles: &[u16], order: &str) -> Vec<String> {
        let Some(next_distance) = self.distances[tiles].checked_sub(1) else { return vec![String::new()] };
        list_pushes(tiles, self.goal.size().width(), order)
            .into_iter()
            .filter(|(_, next)| self.distances.get(next) == Some(&next_distance))
            .flat_map(|(push, next)| {
                self.list_solutions(&next, order).into_iter().map(move |rest| push.clone() + &rest)
            })
            .collect()
    }
}

fn create_solver() -> Solver {
    Solver::new().metric(Metric::Mtm)
}

#[test]
fn matches_oracle_on_whole_state_spaces() {
    for (size, blank_cell) in [("2x2", 3), ("3x2", 1), ("2x3", 0), ("4x2", 7), ("2x4", 2), ("3x3", 8), ("3x3", 4)] {
        let oracle = PushOracle::new(create_goal_with_blank(parse_size(size), blank_cell), usize::MAX);
        let solver = create_solver();
        for board in &oracle.boards {
            let solution = solve_board(&solver, board, &oracle.goal);
            let moves = solution.moves().to_string();
            assert_eq!([solution.length(), count_pushes(&moves)], [oracle.distances[board.tiles()]; 2], "{board}");
            assert!(solution.is_optimal() && reaches_goal(board, &moves, &oracle.goal), "{board}");
        }
        let mut expected_counts = vec![0; oracle.distances.values().max().unwrap() + 1];
        oracle.distances.values().for_each(|&distance| expected_counts[distance] += 1);
        assert_eq!(Census::with_metric(&oracle.goal, Metric::Mtm).unwrap().counts(), expected_counts, "{size}");
    }
}

#[test]
fn returns_first_optimal_solution_for_each_shape_goal_and_order() {
    let shapes = ["3x2", "3x3", "5x2", "2x5", "4x3", "3x4", "6x2", "2x7", "5x3", "3x5", "4x4", "8x2", "2x8"];
    for (index, size) in shapes.into_iter().map(parse_size).enumerate() {
        for (blank_cell, order) in [(size.cells() - 1, "udlr"), (index * 7 % size.cells(), "rdul")] {
            let oracle = PushOracle::new(create_goal_with_blank(size, blank_cell), 10_000);
            let solver = create_solver().order(order.parse().unwrap());
            for board in oracle.sample_boards(40) {
                let expected = oracle.list_solutions(board.tiles(), order);
                assert_eq!(solve_board(&solver, board, &oracle.goal).moves().to_string(), expected[0], "{board}");
                let all = solver.all_shortest(&create_puzzle(board, &oracle.goal)).unwrap();
                assert_eq!(all.iter().map(ToString::to_string).collect::<Vec<_>>(), expected, "{board}");
            }
        }
    }
}

#[test]
fn gives_same_solution_for_any_thread_count_and_tier() {
    let goal = Board::solved(parse_size("4x3"));
    let prepared_solver = create_solver().threads(2);
    prepared_solver.prepare(&goal).unwrap();
    for board in (0..6).map(|seed| Scrambler::new(goal.clone(), seed).solvable()) {
        let expected = solve_board(&create_solver().threads(1), &board, &goal);
        assert_eq!(solve_board(&prepared_solver, &board, &goal).moves(), expected.moves(), "{board}");
    }
}

#[test]
fn classic_searches_and_heuristics_count_pushes() {
    let heuristics = [Heuristic::Misplaced, Heuristic::Manhattan, Heuristic::LinearConflict];
    for (size, blank_cell) in [("4x2", 7), ("3x3", 4), ("4x4", 15), ("6x3", 2), ("5x5", 24)] {
        let oracle = PushOracle::new(create_goal_with_blank(parse_size(size), blank_cell), 4000);
        let mut methods = vec![Method::new(Algorithm::Bfs), Method::new(Algorithm::Bidirectional)];
        methods.extend((oracle.goal.size().cells() <= 9).then(|| Method::new(Algorithm::Table)));
        for algorithm in [Algorithm::Astar, Algorithm::Idastar] {
            methods.extend(heuristics.map(|heuristic| Method::new(algorithm).with_heuristic(heuristic).unwrap()));
        }
        for solver in methods.into_iter().map(|method| create_solver().method(method)) {
            for board in oracle.sample_boards(10) {
                let solution = solve_board(&solver, board, &oracle.goal);
                assert_eq!(solution.length(), oracle.distances[board.tiles()], "{board}");
                assert!(reaches_goal(board, &solution.moves().to_string(), &oracle.goal), "{board}");
            }
        }
        let solver = create_solver();
        for (board, heuristic) in oracle.boards.iter().flat_map(|board| heuristics.map(|heuristic| (board, heuristic)))
        {
            let estimate = solver.estimate(&create_puzzle(board, &oracle.goal), heuristic).unwrap();
            assert!(estimate <= oracle.distances[board.tiles()], "{heuristic:?} on {board}");
        }
    }
}

#[test]
fn proves_shallow_large_boards() {
    for (size, blank_cell) in [("5x5", 24), ("9x2", 3), ("7x6", 20), ("70x2", 139)] {
        let oracle = PushOracle::new(create_goal_with_blank(parse_size(size), blank_cell), 3000);
        for board in oracle.sample_boards(10) {
            let solution = solve_board(&create_solver(), board, &oracle.goal);
            assert_eq!((solution.length(), solution.is_optimal()), (oracle.distances[board.tiles()], true), "{board}");
        }
    }
}

#[test]
fn bounds_lengths_of_random_boards_at_time_limit() {
    for size in ["4x4", "5x5", "12x9", "100x3"].map(parse_size) {
        let goal = Board::solved(size);
        let board = Scrambler::new(goal.clone(), 2).solvable();
        let solution = solve_board(&create_solver().time_limit(Duration::ZERO), &board, &goal);
        let moves = solution.moves().to_string();
        assert!(reaches_goal(&board, &moves, &goal));
        assert_eq!(solution.length(), count_pushes(&moves));
        assert!((1..solution.length()).contains(&solution.lower_bound()) && !solution.is_optimal());
    }
}

#[test]
fn beam_needs_fewer_pushes_than_in_single_tile_metric() {
    let goal = Board::solved(parse_size("6x6"));
    let board = Scrambler::new(goal.clone(), 3).solvable();
    let [single_tile, multi_tile] =
        [Solver::new(), create_solver()].map(|solver| solve_board(&solver, &board, &goal).moves().count(Metric::Mtm));
    assert!(multi_tile < single_tile, "{multi_tile} against {single_tile}");
}

#[test]
fn finds_few_long_pushes_on_large_board() {
    let goal = Board::solved(parse_size("50x50"));
    let pushes = [('u', 40), ('l', 45), ('d', 30), ('r', 20), ('u', 15), ('l', 10)];
    let steps = pushes.into_iter().flat_map(|(letter, step_count)| std::iter::repeat_n(letter, step_count));
    let tiles = steps.fold(goal.tiles().to_vec(), |tiles, letter| apply_move(&tiles, 50, letter).unwrap());
    let solution = solve_board(&create_solver(), &Board::new(goal.size(), &tiles).unwrap(), &goal);
    assert!(solution.length() <= pushes.len(), "{}", solution.length());
}
