//! Goals with repeated labels and wildcards, against a breadth-first search over boards of characters.

mod common;

use std::{
    collections::{HashMap, VecDeque},
    time::Duration,
};

use common::{apply_move, parse_size};
use rand_xoshiro::{
    Xoshiro256PlusPlus,
    rand_core::{Rng, SeedableRng},
};
use tileslide::{
    Algorithm, Board, Census, Goal, Heuristic, Judge, Method, Metric, Notation, Puzzle, Scrambler, Size, Solution,
    Solver,
};

const METRICS: [Metric; 2] = [Metric::Stm, Metric::Mtm];
const BLANK: u16 = 0;
const WILDCARD: u16 = u16::MAX;

struct Random(Xoshiro256PlusPlus);

impl Random {
    fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    fn sample_index(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    fn shuffle_cells(&mut self, cells: &[u16]) -> Vec<u16> {
        let mut cells = cells.to_vec();
        (1..cells.len()).for_each(|index| cells.swap(index, self.sample_index(index + 1)));
        cells
    }

    /// A board with `repeat_count` labels overwritten by others, and a goal that it satisfies.
    fn create_goal(&mut self, size: Size, repeat_count: usize, wildcard_count: usize) -> (Vec<u16>, Vec<u16>) {
        let mut board: Vec<u16> = (0..size.cells()).map(|label| label as u16).collect();
        for _ in 0..repeat_count {
            board[1 + self.sample_index(size.cells() - 1)] = board[1 + self.sample_index(size.cells() - 1)];
        }
        let board = self.shuffle_cells(&board);
        let mut goal = board.clone();
        (0..wildcard_count).for_each(|_| goal[self.sample_index(size.cells())] = WILDCARD);
        (board, goal)
    }

    fn walk_blank(&mut self, board: &[u16], width: usize, step_count: usize) -> Vec<u16> {
        let mut take_step =
            |board: Vec<u16>| apply_move(&board, width, b"udlr"[self.sample_index(4)].into()).unwrap_or(board);
        (0..step_count).fold(board.to_vec(), |board, _| take_step(board))
    }
}

fn convert_board(size: Size, cells: &[u16]) -> Board {
    let to_label = |&cell: &u16| match cell {
        BLANK => "_".into(),
        WILDCARD => "?".into(),
        _ => format!("t{cell}"),
    };
    Board::from_labels(size, &cells.iter().map(to_label).collect::<Vec<String>>(), None).unwrap()
}

fn create_puzzle(size: Size, start: &[u16], goal: &[u16]) -> Puzzle {
    Puzzle::with_goal(convert_board(size, start), &Goal::Board(convert_board(size, goal))).unwrap()
}

fn satisfies_goal(board: &[u16], goal: &[u16]) -> bool {
    board.iter().zip(goal).all(|(cell, required)| cell == required || *required == WILDCARD)
}

/// Each move in tie-breaking order, as the blank's steps and the resulting board.
fn list_moves(board: &[u16], width: usize, metric: Metric) -> Vec<(String, Vec<u16>)> {
    let list_in_direction = |letter: char| {
        let boards =
            std::iter::successors(apply_move(board, width, letter), move |next| apply_move(next, width, letter));
        let pushes = boards.enumerate().map(move |(index, next)| (letter.to_string().repeat(index + 1), next));
        pushes.take(if metric == Metric::Stm { 1 } else { usize::MAX })
    };
    "rudl".chars().flat_map(list_in_direction).collect()
}

/// Every shortest solution, in the order `rudl`.
fn list_solutions(start: &[u16], goal: &[u16], width: usize, metric: Metric) -> Vec<String> {
    let mut distances = HashMap::from([(start.to_vec(), 0)]);
    let (mut queue, mut length) = (VecDeque::from([start.to_vec()]), usize::MAX);
    while let Some(board) = queue.pop_front().filter(|board| distances[board] <= length) {
        let distance = distances[&board];
        if satisfies_goal(&board, goal) {
            length = distance;
        } else if distance < length {
            for (_, next) in list_moves(&board, width, metric) {
                distances.entry(next).or_insert_with_key(|next| {
                    queue.push_back(next.clone());
                    distance + 1
                });
            }
        }
    }
    fn extend_paths(
        board: &[u16],
        goal: &[u16],
        rules: (usize, Metric),
        distances: &mut HashMap<Vec<u16>, usize>,
        length: usize,
    ) -> Vec<String> {
        let distance = distances[board];
        let mut paths = Vec::from_iter((distance == length && satisfies_goal(board, goal)).then(String::new));
        for (letters, next) in list_moves(board, rules.0, rules.1) {
            if distance < length && distances.get(&next) == Some(&(distance + 1)) {
                paths.extend(
                    extend_paths(&next, goal, rules, distances, length).iter().map(|rest| letters.clone() + rest),
                );
            }
        }
        if paths.is_empty() {
            distances.remove(board);
        }
        paths
    }
    extend_paths(start, goal, (width, metric), &mut distances, length)
}

fn assert_reaches_goal(start: &[u16], goal: &[u16], width: usize, solution: &Solution) {
    let (mut board, mut blank) = (start.to_vec(), start.iter().position(|&cell| cell == BLANK).unwrap());
    for letter in solution.moves().to_string().chars() {
        let next = match letter {
            'u' => blank - width,
            'd' => blank + width,
            'l' => blank - blank % width + (blank % width).checked_sub(1).unwrap(),
            _ => Some(blank + 1).filter(|next| next % width > 0).unwrap(),
        };
        board.swap(std::mem::replace(&mut blank, next), next);
    }
    assert!(satisfies_goal(&board, goal), "{start:?} to {goal:?}");
}

fn create_solver(metric: Metric) -> Solver {
    Solver::new().metric(metric).order("rudl".parse().unwrap())
}

/// Returns whether the puzzle is solvable.
fn assert_matches_oracle(solver: &Solver, size: Size, start: &[u16], goal: &[u16]) -> bool {
    let (puzzle, metric) = (create_puzzle(size, start, goal), solver.options().metric);
    let (expected, case) = (
        list_solutions(start, goal, size.width(), metric),
        format!("{} to {}, {metric}", puzzle.start(), puzzle.goal()),
    );
    let solution = solver.solve(&puzzle).unwrap().solution();
    assert_eq!(solution.as_ref().map(|solution| solution.moves().to_string()).as_ref(), expected.first(), "{case}");
    assert!(solution.is_none_or(|solution| solution.is_optimal()), "{case}");
    assert_eq!(
        solver.all_shortest(&puzzle).unwrap().iter().map(ToString::to_string).collect::<Vec<_>>(),
        expected,
        "{case}"
    );
    assert_eq!([puzzle.is_solvable(), puzzle.repairing_swap().is_none()], [!expected.is_empty(); 2], "{case}");
    assert_eq!(puzzle.explain_parity().contains("cannot"), expected.is_empty(), "{case}");
    puzzle.is_solvable()
}

#[test]
fn matches_oracle_on_random_goals_up_to_nine_cells() {
    let (mut random, mut unsolvable_count) = (Random::new(1), 0);
    for solver in METRICS.map(create_solver) {
        for (size, case_count) in [("2x2", 300), ("3x2", 300), ("2x3", 100), ("4x2", 30), ("2x4", 20), ("3x3", 12)] {
            let size = parse_size(size);
            for _ in 0..case_count {
                let (repeat_count, wildcard_count) =
                    (random.sample_index(size.cells()), random.sample_index(size.cells()));
                let (board, goal) = random.create_goal(size, repeat_count, wildcard_count);
                unsolvable_count +=
                    usize::from(!assert_matches_oracle(&solver, size, &random.shuffle_cells(&board), &goal));
            }
        }
    }
    assert!(unsolvable_count > 50, "{unsolvable_count}");
}

#[test]
fn matches_oracle_on_shallow_boards_up_to_sixteen_cells() {
    let mut random = Random::new(2);
    for (metric, step_count) in [(Metric::Stm, 40), (Metric::Mtm, 20)] {
        for size in ["5x2", "4x3", "2x7", "3x5", "4x4", "8x2"].map(parse_size) {
            for (repeat_count, wildcard_count) in [(1, 0), (3, 0), (0, 3), (2, 2), (20, 0), (0, 9), (8, 8)] {
                let (board, goal) = random.create_goal(size, repeat_count, wildcard_count);
                assert!(assert_matches_oracle(
                    &create_solver(metric),
                    size,
                    &random.walk_blank(&board, size.width(), step_count),
                    &goal
                ));
            }
        }
    }
}

#[test]
fn gives_same_solution_on_every_tier() {
    let (mut random, size) = (Random::new(3), parse_size("4x3"));
    for (metric, (repeat_count, wildcard_count)) in
        METRICS.into_iter().flat_map(|metric| [(2, 0), (9, 0), (3, 7)].map(|counts| (metric, counts)))
    {
        let (board, goal) = random.create_goal(size, repeat_count, wildcard_count);
        let (puzzle, prepared_solver) =
            (create_puzzle(size, &random.shuffle_cells(&board), &goal), create_solver(metric));
        prepared_solver.prepare(puzzle.goal()).unwrap();
        let [expected, actual] = [create_solver(metric).threads(1).max_memory(0), prepared_solver]
            .map(|solver| solver.solve(&puzzle).unwrap().solution().unwrap());
        assert_eq!((actual.moves(), actual.is_optimal()), (expected.moves(), true));
    }
}

#[test]
fn classic_searches_find_shortest_solutions() {
    let (mut random, heuristics) =
        (Random::new(4), [Heuristic::Misplaced, Heuristic::Manhattan, Heuristic::LinearConflict]);
    let mut methods = Vec::from([Algorithm::Bfs, Algorithm::Bidirectional, Algorithm::Table].map(Method::new));
    for algorithm in [Algorithm::Astar, Algorithm::Idastar] {
        methods.extend(heuristics.map(|heuristic| Method::new(algorithm).with_heuristic(heuristic).unwrap()));
    }
    for (metric, size) in
        METRICS.into_iter().flat_map(|metric| ["3x2", "2x4", "4x4", "6x5"].map(|size| (metric, parse_size(size))))
    {
        for _ in 0..15 {
            let (repeat_count, wildcard_count) = (random.sample_index(size.cells()), random.sample_index(6));
            let (board, goal) = random.create_goal(size, repeat_count, wildcard_count);
            let start = random.walk_blank(&board, size.width(), 100 / size.cells() + 10);
            let (puzzle, solver) = (create_puzzle(size, &start, &goal), Solver::new().metric(metric));
            let steps = list_solutions(&start, &goal, size.width(), metric).remove(0);
            let length = if metric == Metric::Stm { steps.len() } else { steps.as_bytes().chunk_by(u8::eq).count() };
            for &method in methods.iter().filter(|method| method.algorithm() != Algorithm::Table || size.cells() <= 8) {
                let solution = solver.clone().method(method).solve(&puzzle).unwrap().solution().unwrap();
                assert_eq!((solution.length(), solution.is_optimal()), (length, true), "{method} {start:?} {goal:?}");
                assert_reaches_goal(&start, &goal, size.width(), &solution);
            }
            let solution = solver.solve(&puzzle).unwrap().solution().unwrap();
            assert_eq!((solution.length(), solution.is_optimal()), (length, true), "{start:?} {goal:?}");
            assert!(heuristics.iter().all(|&heuristic| solver.estimate(&puzzle, heuristic).unwrap() <= length));
        }
    }
}

#[test]
fn solves_large_boards_with_valid_bounds() {
    let mut random = Random::new(5);
    for (index, size) in
        ["2x2", "3x3", "6x3", "5x5", "2x15", "9x7", "14x12", "40x3", "36x34"].map(parse_size).into_iter().enumerate()
    {
        let cell_count = size.cells();
        for (repeat_count, wildcard_count) in
            [(3, 0), (4 * cell_count, 0), (0, 3), (0, cell_count), (cell_count, 3 * cell_count)]
        {
            let (board, goal) = random.create_goal(size, repeat_count, wildcard_count);
            let start = random.shuffle_cells(&board);
            let solve_within = |milliseconds| {
                let solver = Solver::new().metric(METRICS[index % 2]).time_limit(Duration::from_millis(milliseconds));
                solver.solve(&create_puzzle(size, &start, &goal)).unwrap().solution()
            };
            let solutions: Vec<_> = [0, 40].into_iter().filter_map(solve_within).collect();
            for solution in &solutions {
                assert_reaches_goal(&start, &goal, size.width(), solution);
                assert!(solutions.iter().all(|other| solution.lower_bound() <= other.length()));
            }
        }
    }
}

#[test]
fn solves_only_required_tiles_of_large_board() {
    let (mut random, size) = (Random::new(6), parse_size("8x8"));
    let start = random.shuffle_cells(&(0..64).collect::<Vec<_>>());
    let goal: Vec<u16> = (1..=64).map(|label| if label <= 3 { label } else { WILDCARD }).collect();
    let solution = Solver::new().solve(&create_puzzle(size, &start, &goal)).unwrap().solution().unwrap();
    assert_reaches_goal(&start, &goal, 8, &solution);
    // The blank reaches a tile within 14 moves, and takes it at most 14 cells at 5 moves each.
    assert!(solution.length() <= 3 * (14 + 5 * 14), "{}", solution.length());
}

#[test]
fn named_goals_match_their_letters() {
    let size = parse_size("4x3");
    for (goal, letters) in [(Goal::Rows, "A A A A/B B B B/C C C _"), (Goal::Fringe, "A A A A/A B B B/A B C _")] {
        let (lettered_goal, solver) = (Goal::parse(letters, None).unwrap(), Solver::new());
        let labels: Vec<&str> = letters.split([' ', '/']).collect();
        let mut scrambler = Scrambler::new(goal.board(size).unwrap(), 1);
        for start in (0..20).map(|_| scrambler.solvable()) {
            let lettered: Vec<_> = start.tiles().iter().map(|&tile| labels[(usize::from(tile) + 11) % 12]).collect();
            let puzzles = [
                Puzzle::with_goal(start, &goal),
                Puzzle::with_goal(Board::from_labels(size, &lettered, None).unwrap(), &lettered_goal),
            ];
            let [actual, expected] =
                puzzles.map(|puzzle| solver.solve(&puzzle.unwrap()).unwrap().solution().unwrap().moves().clone());
            assert_eq!(actual, expected);
        }
    }
}

#[test]
fn census_counts_distinguishable_boards() {
    let size = parse_size("3x2");
    for (board, goal) in
        [([1, 1, 2, 2, 2, 0], [1, 1, 2, 2, 2, 0]), ([1, 2, 3, 3, 3, 0], [1, 2, WILDCARD, WILDCARD, WILDCARD, WILDCARD])]
    {
        let mut random = Random::new(7);
        let boards: std::collections::HashSet<_> = (0..3000).map(|_| random.shuffle_cells(&board)).collect();
        let lengths: Vec<_> =
            boards.iter().map(|start| list_solutions(start, &goal, 3, Metric::Stm)[0].len()).collect();
        let max_length = *lengths.iter().max().unwrap();
        let expected: Vec<_> =
            (0..=max_length).map(|length| lengths.iter().filter(|&&other| other == length).count() as u64).collect();
        let census = Census::new(&convert_board(size, &goal)).unwrap();
        assert_eq!(census.counts(), expected);
        for start in census.hardest() {
            let puzzle = Puzzle::with_goal(start.clone(), &Goal::Board(convert_board(size, &goal))).unwrap();
            assert_eq!(Solver::new().solve(&puzzle).unwrap().solution().unwrap().length(), max_length);
        }
    }
}

#[test]
fn reads_back_number_notation_with_repeated_labels() {
    let (mut random, size, mut has_direction) = (Random::new(8), parse_size("4x3"), false);
    for metric in METRICS.repeat(20) {
        let (board, goal) = random.create_goal(size, 15, 2);
        let (puzzle, solver) = (create_puzzle(size, &random.shuffle_cells(&board), &goal), create_solver(metric));
        let solution = solver.solve(&puzzle).unwrap().solution().unwrap();
        let text = Notation::Number.format_with_metric(metric, solution.moves(), puzzle.start());
        assert_eq!(text.split_whitespace().count(), solution.length());
        assert_eq!(
            Notation::Number.read_with_metric(metric, text.as_bytes(), puzzle.start()).as_ref(),
            Ok(solution.moves())
        );
        let judge = Judge { notation: Notation::Number, shortest: true, solver, online_judge: None };
        assert_eq!(judge.check(&puzzle, text.as_bytes()), Ok(()));
        has_direction |= text.contains(':');
    }
    assert!(has_direction);
}
