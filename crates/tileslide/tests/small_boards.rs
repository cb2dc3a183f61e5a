//! The lookup table, ranks and random boards, over whole state spaces.

mod common;

use std::{assert_matches, collections::HashMap, time::Duration};

use common::{Oracle, create_goal_with_blank, create_puzzle, parse_size};
use tileslide::{Board, GenerateError, Goal, Puzzle, Reader, Scrambler, Size, Solver, Style};

fn enumerate_permutations(size: Size) -> impl Iterator<Item = Board> {
    (0..).map_while(move |rank| Board::unrank(size, rank))
}

fn solve_as_stream(solver: &Solver, boards: &[Board], goal: &Board) -> Vec<String> {
    let text: String = boards.iter().map(|board| format!("{board}\n")).collect();
    let mut output = Vec::new();
    let goal = Goal::Board(goal.clone());
    solver
        .solve_stream(Reader::new(text.as_bytes()), &goal, Style::default(), &mut output, |problem| panic!("{problem}"))
        .unwrap();
    String::from_utf8(output).unwrap().lines().map(String::from).collect()
}

/// Checks every permutation, individually and as a stream. By induction, a solution is correct if it is the oracle's
/// first move followed by the solution of the resulting board.
fn assert_matches_oracle(goal: &Board, order: &str) {
    let (oracle, solver) = (Oracle::new(goal, usize::MAX), Solver::new().order(order.parse().unwrap()));
    let boards: Vec<Board> = enumerate_permutations(goal.size()).collect();
    let lines = solve_as_stream(&solver, &boards, goal);
    assert_eq!((lines.len(), oracle.distances.len()), (boards.len(), boards.len() / 2));
    for (board, line) in boards.iter().zip(&lines) {
        let puzzle = create_puzzle(board, goal);
        let is_solvable = oracle.distances.contains_key(board.tiles());
        let expected = match is_solvable.then(|| oracle.find_first_move(board.tiles(), order)) {
            None => "unsolvable".into(),
            Some(None) => String::new(),
            Some(Some((letter, next))) => {
                format!("{letter}{}", lines[Board::new(goal.size(), &next).unwrap().rank().unwrap() as usize])
            }
        };
        assert_eq!(*line, expected, "{board} to {goal}");
        assert_eq!(puzzle.is_solvable(), is_solvable);
        let single_solution = solver.solve(&puzzle).unwrap().solution();
        assert_eq!(single_solution.map_or("unsolvable".into(), |solution| solution.moves().to_string()), expected);
    }
}

#[test]
fn matches_bfs_on_every_eight_puzzle() {
    assert_matches_oracle(&Board::solved(Size::EIGHT), "udlr");
}

#[test]
fn matches_bfs_for_other_sizes_goals_and_orders() {
    assert_matches_oracle(&Goal::Snail.board(Size::EIGHT).unwrap(), "dlru");
    assert_matches_oracle(&Goal::First.board(parse_size("4x2")).unwrap(), "rldu");
    assert_matches_oracle(&Scrambler::new(Board::solved(parse_size("2x4")), 1).any(), "ludr");
    for size in ["2x2", "3x2", "2x3"].map(parse_size) {
        (0..size.cells()).for_each(|cell| assert_matches_oracle(&create_goal_with_blank(size, cell), "rdlu"));
    }
}

#[test]
fn matches_lookup_table_before_it_is_built_despite_limits() {
    for (goal, order) in
        [(create_goal_with_blank(parse_size("2x5"), 4), "rudl"), (Goal::Snail.board(Size::EIGHT).unwrap(), "udlr")]
    {
        let create_solver = || Solver::new().order(order.parse().unwrap()).time_limit(Duration::ZERO).max_memory(0);
        let (prepared_solver, mut scrambler) = (create_solver().max_memory(1 << 30), Scrambler::new(goal.clone(), 3));
        prepared_solver.prepare(&goal).unwrap();
        let boards: Vec<Board> = (0..100).map(|_| scrambler.any()).collect();
        assert_eq!(
            solve_as_stream(&create_solver(), &boards, &goal),
            solve_as_stream(&prepared_solver, &boards, &goal)
        );
        for puzzle in boards.iter().map(|board| create_puzzle(board, &goal)) {
            assert_eq!(create_solver().solve(&puzzle), prepared_solver.solve(&puzzle));
        }
    }
}

#[test]
fn solves_ten_cell_boards_with_solutions_longer_than_one_entry() {
    for goal in [Board::solved(parse_size("5x2")), create_goal_with_blank(parse_size("2x5"), 4)] {
        let solver = Solver::new();
        let mut scrambler = Scrambler::new(goal.clone(), 2);
        let mut boards: Vec<Board> = (0..200).map(|_| scrambler.solvable()).collect();
        boards.push(scrambler.at_distance(53, &solver).unwrap());
        for (board, line) in boards.iter().zip(solve_as_stream(&solver, &boards, &goal)) {
            // `all_shortest` runs IDA* with PDBs, which is independent of the lookup table.
            assert_eq!(line, solver.all_shortest(&create_puzzle(board, &goal)).unwrap()[0].to_string());
            assert!(common::reaches_goal(board, &line, &goal));
        }
    }
}

#[test]
fn ranks_permutations_lexicographically() {
    let boards: Vec<Board> = enumerate_permutations(Size::EIGHT).collect();
    assert_eq!(boards.len(), 362_880);
    assert!(boards.is_sorted_by(|a, b| a.tiles() < b.tiles()));
    assert!(boards.iter().zip(0..).all(|(board, rank)| board.rank() == Some(rank)));

    let mut scrambler = Scrambler::new(Board::solved(parse_size("5x4")), 3);
    for board in (0..100).map(|_| scrambler.any()) {
        assert_eq!(Board::unrank(board.size(), board.rank().unwrap()), Some(board));
    }
    assert_eq!(
        Board::new(parse_size("5x4"), &Vec::from_iter((0..20).rev())).unwrap().rank(),
        Some(2_432_902_008_176_639_999)
    );
    assert_eq!(Board::solved(parse_size("7x3")).rank(), None);
}

#[test]
fn computes_parity_at_every_size() {
    for size in ["2x2", "4x4", "8x8", "13x5", "2x50", "12x9", "256x256"].map(parse_size) {
        let goal = Goal::Snail.board(size).unwrap();
        let mut scrambler = Scrambler::new(goal.clone(), 4);
        let mut board = scrambler.walk(goal.clone(), 1001);
        assert!(
            create_puzzle(&board, &goal).is_solvable() && create_puzzle(&scrambler.solvable(), &goal).is_solvable()
        );
        let mut tile_cells = (0..size.cells()).filter(|&cell| board.tiles()[cell] != 0);
        let (a, b) = (tile_cells.next().unwrap(), tile_cells.next_back().unwrap());
        board.swap(a, b);
        let (a, b) = create_puzzle(&board, &goal).repairing_swap().expect("one swap makes it unsolvable");
        board.swap(a, b);
        assert!(create_puzzle(&board, &goal).is_solvable());

        let tiles: Vec<u16> = board.tiles().iter().copied().filter(|&tile| tile != 0).collect();
        if tiles.len() < 200 {
            let inversion_count: usize =
                (0..tiles.len()).map(|i| tiles[..i].iter().filter(|&&earlier| earlier > tiles[i]).count()).sum();
            assert_eq!(board.inversions(), inversion_count as u64);
        }
    }
}

#[test]
fn builds_snail_goal_as_inward_spiral() {
    let format_snail_goal = |text| Goal::Snail.board(parse_size(text)).unwrap().to_string();
    assert_eq!(format_snail_goal("2x2"), "1 2/0 3");
    assert_eq!(format_snail_goal("4x3"), "1 2 3 4/10 11 0 5/9 8 7 6");
    assert_eq!(format_snail_goal("4x4"), "1 2 3 4/12 13 14 5/11 0 15 6/10 9 8 7");
}

/// Draws `200 * outcome_count` samples, and applies a chi-squared test at five sigma.
fn assert_uniform(outcome_count: usize, mut sample_board: impl FnMut() -> Board) {
    let mut counts: HashMap<Board, f64> = HashMap::new();
    (0..200 * outcome_count).for_each(|_| *counts.entry(sample_board()).or_default() += 1.0);
    let chi_squared: f64 = counts.values().map(|count| (count - 200.0).powi(2) / 200.0).sum();
    assert_eq!(counts.len(), outcome_count);
    assert!(
        (chi_squared - outcome_count as f64).abs() < 5.0 * (2.0 * outcome_count as f64).sqrt(),
        "chi-squared is {chi_squared} for {outcome_count} outcomes"
    );
}

#[test]
fn samples_boards_uniformly() {
    for goal in [Board::solved(parse_size("3x2")), create_goal_with_blank(parse_size("2x3"), 2)] {
        let (oracle, solver) = (Oracle::new(&goal, usize::MAX), Solver::new());
        let mut scrambler = Scrambler::new(goal, 5);
        let with_distance = |board: Board| (oracle.distances[board.tiles()], board);
        assert_uniform(720, || scrambler.any());
        assert_uniform(360, || with_distance(scrambler.solvable()).1);
        assert_uniform(oracle.distances.values().filter(|&&distance| distance == 14).count(), || {
            let (distance, board) = with_distance(scrambler.at_distance(14, &solver).unwrap());
            assert_eq!(distance, 14);
            board
        });
    }
}

/// The expected boards must never change: a seed gives the same boards in every release.
#[test]
fn generates_stable_boards_for_seed() {
    let solver = Solver::new();
    let create_scrambler = |text| Scrambler::new(Board::solved(parse_size(text)), 1);
    let boards = [
        create_scrambler("3x3").solvable(),
        create_scrambler("4x2").any(),
        create_scrambler("3x3").at_distance(20, &solver).unwrap(),
        create_scrambler("4x4").at_distance(30, &solver).unwrap(),
    ];
    assert_eq!(
        boards.map(|board| board.to_string()),
        ["6 4 3 5 x 2 1 8 7", "4 6 3 5/7 2 1 0", "6 3 1 8 7 2 x 4 5", "0 2 3 8/1 11 4 6/9 13 5 12/14 10 7 15"]
    );
}

#[test]
fn generates_exact_distance_or_returns_error() {
    let solver = Solver::new();
    for (text, distance) in [("4x3", 0), ("4x3", 1), ("6x2", 45), ("4x4", 41), ("9x9", 12)] {
        let board = Scrambler::new(Board::solved(parse_size(text)), 6).at_distance(distance, &solver).unwrap();
        assert_eq!(solver.solve(&Puzzle::new(board)).unwrap().solution().unwrap().moves().len(), distance);
    }
    let get_error =
        |text, distance| Scrambler::new(Board::solved(parse_size(text)), 6).at_distance(distance, &solver).unwrap_err();
    assert_matches!(get_error("3x3", 32), GenerateError::ImpossibleDistance { max_distance: 31, .. });
    assert_matches!(get_error("4x4", 81), GenerateError::ImpossibleDistance { max_distance: 80, .. });
    assert_matches!(get_error("4x4", 79), GenerateError::UnsupportedDistance { .. });
}
