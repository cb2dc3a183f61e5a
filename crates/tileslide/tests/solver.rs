//! The solver above 10 cells: optimality proofs, bounds, limits and the cache.

mod common;

use std::{
    assert_matches, fs,
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use common::{Oracle, create_goal_with_blank, create_puzzle, parse_size, reaches_goal, solve_board};
use tileslide::{
    Board, Cache, Goal, Monitor, PrepareError, Progress, Scrambler, Solution, SolveError, Solver, StopReason,
};

fn assert_valid_solution(solution: &Solution, start: &Board, goal: &Board) {
    let moves = solution.moves().to_string();
    assert!(reaches_goal(start, &moves, goal), "{start} to {goal}");
    assert!(["ud", "du", "lr", "rl"].iter().all(|pair| !moves.contains(pair)), "{start} to {goal}");
    assert!(solution.lower_bound() <= moves.len() && solution.lower_bound() % 2 == moves.len() % 2);
}

#[test]
fn matches_bfs_on_shallow_boards_for_every_size_and_blank_cell() {
    let orders = ["udlr", "dlru", "rldu", "lurd"];
    for size in ["4x3", "3x4", "6x2", "2x7", "5x3", "3x5", "4x4", "8x2", "2x8"].map(parse_size) {
        for (cell, order) in (0..size.cells()).zip(orders.into_iter().cycle()) {
            let goal = create_goal_with_blank(size, cell);
            let (oracle, solver) = (Oracle::new(&goal, 11), Solver::new().order(order.parse().unwrap()));
            let mut scrambler = Scrambler::new(goal.clone(), cell as u64);
            for board in (0..=11).map(|walk_length| scrambler.walk(goal.clone(), walk_length)) {
                let solution = solve_board(&solver, &board, &goal);
                assert_eq!(
                    (Some(solution.moves().to_string()), solution.is_optimal()),
                    (oracle.solve(board.tiles(), order), true)
                );
            }
        }
    }
}

#[test]
fn returns_same_solution_for_any_threads_and_tables() {
    for goal in [Goal::Snail.board(parse_size("4x3")).unwrap(), Board::solved(parse_size("2x6"))] {
        let order = "ldru".parse().unwrap();
        let (low_memory_solver, prepared_solver) =
            (Solver::new().order(order).threads(3).max_memory(0), Solver::new().order(order).threads(1));
        prepared_solver.prepare(&goal).unwrap();
        let mut scrambler = Scrambler::new(goal.clone(), 1);
        let mut boards: Vec<Board> = (0..30).map(|_| scrambler.solvable()).collect();
        // A node stores only the first 64 moves of its path.
        boards.extend((goal.size().width() == 2).then(|| scrambler.at_distance(67, &prepared_solver).unwrap()));
        for board in boards {
            let (solution, all_solutions) = (
                solve_board(&low_memory_solver, &board, &goal),
                prepared_solver.all_shortest(&create_puzzle(&board, &goal)).unwrap(),
            );
            assert_valid_solution(&solution, &board, &goal);
            assert_eq!(
                [solution.moves(); 2],
                [solve_board(&prepared_solver, &board, &goal).moves(), &all_solutions[0]]
            );
            assert!(
                all_solutions
                    .iter()
                    .all(|moves| moves.len() == all_solutions[0].len()
                        && reaches_goal(&board, &moves.to_string(), &goal))
            );
        }
    }
}

#[test]
fn returns_valid_solutions_and_lower_bounds_for_large_boards() {
    let solver = Solver::new().time_limit(Duration::from_millis(15));
    for (size, seed) in
        ["9x2", "3x7", "5x5", "2x13", "6x6", "2x50", "11x7", "30x30"].map(parse_size).into_iter().zip(0..)
    {
        let goal = Scrambler::new(Board::solved(size), seed).any();
        let mut scrambler = Scrambler::new(goal.clone(), seed);
        for walk_length in [0, 1, 9, 40, 301] {
            let board = scrambler.walk(goal.clone(), walk_length);
            let solution = solve_board(&solver, &board, &goal);
            assert_valid_solution(&solution, &board, &goal);
            assert!(solution.lower_bound() <= walk_length);
        }
    }
}

#[test]
fn returns_deterministic_default_bounds_that_contain_optimal_length() {
    let goal = Goal::Snail.board(parse_size("6x3")).unwrap();
    let board = Scrambler::new(goal.clone(), 3).solvable();
    let solver = Solver::new();
    let first = solve_board(&solver.clone().threads(1), &board, &goal);
    let proven = solve_board(&solver.clone().optimal(true), &board, &goal);
    let repeated = solve_board(&solver.threads(3), &board, &goal);
    assert_valid_solution(&first, &board, &goal);
    assert_valid_solution(&proven, &board, &goal);
    assert_eq!((first.moves(), first.lower_bound()), (repeated.moves(), repeated.lower_bound()));
    assert!(proven.is_optimal() && (first.lower_bound()..=first.moves().len()).contains(&proven.moves().len()));
}

/// Cancels the search after the given number of polls.
struct CancelAfterPolls(AtomicUsize);

impl Monitor for CancelAfterPolls {
    fn cancelled(&self) -> bool {
        self.0.try_update(Relaxed, Relaxed, |remaining_polls| remaining_polls.checked_sub(1)).is_err()
    }
}

#[test]
fn returns_unproven_solution_when_stopped() {
    let hardest: Board = "0 12 9 13/15 11 10 14/3 7 2 5/4 8 6 1".parse().unwrap();
    let goal = Board::solved(hardest.size());
    let create_cancelling_solver =
        |poll_count| Solver::new().monitor(Arc::new(CancelAfterPolls(AtomicUsize::new(poll_count))));
    for solver in [
        Solver::new().time_limit(Duration::ZERO),
        create_cancelling_solver(0),
        create_cancelling_solver(20),
        create_cancelling_solver(400),
    ] {
        let solution = solve_board(&solver, &hardest, &goal);
        assert_valid_solution(&solution, &hardest, &goal);
        assert!(!solution.is_optimal() && solution.lower_bound() <= 80 && solution.moves().len() >= 80);
    }
    assert_eq!(
        create_cancelling_solver(5).all_shortest(&create_puzzle(&hardest, &goal)),
        Err(SolveError::LimitExceeded(StopReason::Cancelled))
    );
}

#[test]
fn reports_non_increasing_best_length() {
    /// Cancels once it has seen several beam searches start.
    #[derive(Default)]
    struct LengthRecorder(Mutex<Vec<usize>>);
    impl Monitor for LengthRecorder {
        fn progress(&self, progress: Progress) {
            if let Progress::Searching { best: Some(best), .. } = progress {
                self.0.lock().unwrap().push(best);
            }
        }

        fn cancelled(&self) -> bool {
            self.0.lock().unwrap().len() > 150
        }
    }
    let (goal, recorder) = (Board::solved(parse_size("5x5")), Arc::new(LengthRecorder::default()));
    let solver = Solver::new().threads(1).time_limit(Duration::from_secs(3600)).monitor(recorder.clone());
    solve_board(&solver, &Scrambler::new(goal.clone(), 5).solvable(), &goal);
    let lengths = recorder.0.lock().unwrap();
    assert!(lengths.iter().rev().is_sorted() && lengths.first() > lengths.last(), "{lengths:?}");
}

#[test]
fn rebuilds_corrupt_tables_and_keeps_other_files() {
    let directory = tempfile::tempdir().unwrap();
    let (cache, goal) = (Cache::new(directory.path().join("cache")), Board::solved(parse_size("4x3")));
    let prepare_tables = || Solver::new().cache(cache.clone()).prepare(&goal).unwrap();
    assert_eq!(cache.list().unwrap(), []);
    prepare_tables();
    let tables = cache.list().unwrap();
    let (path, original_bytes) = (&tables[0].path, fs::read(&tables[0].path).unwrap());
    let flip_bit = |offset: usize| {
        [&original_bytes[..offset], &[original_bytes[offset] ^ 1], &original_bytes[offset + 1..]].concat()
    };
    let corrupt_contents = [
        Vec::new(),
        original_bytes[..original_bytes.len() - 1].to_vec(),
        [&original_bytes[..], &[0]].concat(),
        flip_bit(16),
        flip_bit(35),
        flip_bit(original_bytes.len() - 1),
        fs::read(&tables[1].path).unwrap(),
    ];
    for contents in corrupt_contents {
        fs::write(path, contents).unwrap();
        fs::write(cache.directory().join("killed.tileslide-partial"), "stale").unwrap();
        prepare_tables();
        assert!(fs::read(path).unwrap() == original_bytes);
        assert_eq!(fs::read_dir(cache.directory()).unwrap().count(), tables.len());
    }
    let locked_partial_path = cache.directory().join("live.tileslide-partial");
    let writer = fs::File::create(&locked_partial_path).unwrap();
    writer.lock().unwrap();
    fs::remove_file(path).unwrap();
    prepare_tables();
    assert!(locked_partial_path.exists());
    drop(writer);
    fs::write(cache.directory().join("notes.txt"), "unrelated").unwrap();
    assert_eq!(cache.clear().unwrap(), tables);
    assert_eq!(
        fs::read_dir(cache.directory()).unwrap().map(|entry| entry.unwrap().file_name()).collect::<Vec<_>>(),
        ["notes.txt"]
    );
}

#[test]
fn solves_with_unwritable_cache() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let goal = Board::solved(parse_size("4x3"));
    let solver = Solver::new().cache(Cache::new(file.path().join("cache")));
    assert_matches!(solver.prepare(&goal), Err(PrepareError::Save(_)));
    let board = Scrambler::new(goal.clone(), 4).solvable();
    assert_eq!(solve_board(&solver, &board, &goal).moves(), solve_board(&Solver::new(), &board, &goal).moves());
}

#[test]
fn reports_required_bytes_of_table_over_max_memory() {
    let result = Solver::new().max_memory(5_000_000).prepare(&Board::solved(parse_size("4x4")));
    assert_matches!(
        result,
        Err(PrepareError::Solve(SolveError::LimitExceeded(StopReason::MemoryLimit {
            required_bytes: 5_000_001..,
            max_memory: 5_000_000
        })))
    );
}
