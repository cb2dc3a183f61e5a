use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{construct_solution, run_pass};
use crate::{
    generate::Scrambler,
    heuristic::{IncrementalHeuristic, Manhattan},
    puzzle::{Board, Geometry, Goal, Instance, Metric, Moves, Puzzle, Size, factorial},
    runtime::{Monitor, Progress, SearchLimits},
    search::SearchContext,
    tables::TableRegistry,
};

const WORK: u64 = 8_000_000;
const ONE_THREAD: SearchLimits =
    SearchLimits { deadline: None, max_memory: Some(1 << 28), max_threads: Some(1), search_count: None, monitor: None };

fn parse_size(text: &str) -> Size {
    text.parse().unwrap()
}

/// The goal is random too, so the blank's goal cell may be anywhere.
fn generate_puzzle(size: Size, seed: u64) -> Puzzle {
    let mut scrambler = Scrambler::new(Board::solved(size), seed);
    scrambler.randomize_goal();
    Puzzle::from_boards(scrambler.solvable(), scrambler.goal().clone())
}

/// Asserts that `moves` reach the goal and have no move followed by its inverse, and returns their number.
fn assert_valid_solution(puzzle: &Puzzle, moves: &Moves) -> usize {
    let mut board = puzzle.start().clone();
    board.apply_moves(moves.iter()).unwrap();
    assert_eq!(&board, puzzle.goal(), "{puzzle:?}");
    assert!(moves.iter().zip(moves.iter().skip(1)).all(|(step, next)| next != step.opposite()), "{puzzle:?}");
    assert_eq!(*moves, moves.iter().collect(), "the unused bits must be zero");
    moves.len()
}

fn measure_construction(puzzle: &Puzzle) -> usize {
    assert_valid_solution(puzzle, &construct_solution(&Instance::new(puzzle, Metric::Stm)))
}

/// The pass's own solution, never the constructive one in its place, and the nodes that it generated.
fn run_checked_pass(puzzle: &Puzzle, work: u64, limits: SearchLimits) -> (Moves, u64) {
    let registry = TableRegistry::default();
    let mut context = SearchContext::new(&Instance::new(puzzle, Metric::Stm), &registry, limits);
    let moves = run_pass(&Instance::new(puzzle, Metric::Stm), work, usize::MAX, &mut context).unwrap();
    assert_valid_solution(puzzle, &moves);
    (moves, context.generated_count)
}

#[test]
fn construction_solves_every_solvable_small_board() {
    for (size, blank_cells) in [("2x2", 0..4), ("2x3", 0..6), ("3x2", 0..6), ("4x2", 1..2), ("3x3", 4..5)] {
        let size = parse_size(size);
        for blank_cell in blank_cells {
            let goal = Goal::Board(Board::with_blank_at(size, blank_cell));
            let boards = (0..factorial(size.cells())).map(|rank| Board::unrank(size, rank).unwrap());
            for puzzle in boards.map(|board| Puzzle::with_goal(board, &goal).unwrap()).filter(Puzzle::is_solvable) {
                assert_eq!(measure_construction(&puzzle) == 0, puzzle.start() == puzzle.goal());
            }
        }
    }
}

#[test]
fn construction_length_is_at_most_cubic() {
    let small_sizes = (2..10).flat_map(|width| (2..10).map(move |height| (Size::new(width, height).unwrap(), 20)));
    for (size, count) in small_sizes.chain(["2x256", "256x2", "256x3", "60x47"].map(|text| (parse_size(text), 2))) {
        for puzzle in (0..count).map(|seed| generate_puzzle(size, seed)) {
            assert!(measure_construction(&puzzle) <= 3 * size.cells() * (size.width() + size.height()));
        }
    }
}

#[test]
fn pass_is_shorter_than_construction_on_every_shape() {
    for (seed, text) in (0..).zip(["2x5", "3x3", "9x2", "3x7", "5x5", "2x50", "70x3", "13x11", "2x256"]) {
        let puzzle = generate_puzzle(parse_size(text), seed);
        let (length, constructed_length) =
            (run_checked_pass(&puzzle, WORK, ONE_THREAD).0.len(), measure_construction(&puzzle));
        assert!(length < constructed_length, "{text}: {length} against {constructed_length}");
    }
}

#[test]
fn each_kind_of_pass_is_within_twice_the_manhattan_distance() {
    // One beam; a beam and then stages; sweeps and then stages, with wide beams and with the narrowest.
    for (text, work) in [("7x7", WORK), ("14x12", 80_000_000), ("33x35", 150_000_000), ("70x60", WORK)] {
        let puzzle = generate_puzzle(parse_size(text), 1);
        let distance = Manhattan(&Geometry::new(puzzle.size(), Metric::Stm))
            .estimate_distance(&Instance::new(&puzzle, Metric::Stm));
        let length = run_checked_pass(&puzzle, work, ONE_THREAD).0.len();
        assert!(length < 2 * distance, "{text}: {length} against {distance}");
    }
}

#[test]
fn result_is_independent_of_thread_count() {
    let puzzle = generate_puzzle(parse_size("5x5"), 2);
    let [one, two, three] = [1, 2, 3]
        .map(|count| run_checked_pass(&puzzle, 200_000_000, SearchLimits { max_threads: Some(count), ..ONE_THREAD }));
    assert_eq!((&two, &three), (&one, &one));
}

#[test]
fn lower_memory_limit_generates_fewer_nodes() {
    let puzzle = generate_puzzle(parse_size("6x6"), 5);
    let node_counts = [200_000, 2_000_000, 20_000_000]
        .map(|bytes| run_checked_pass(&puzzle, 100_000_000, SearchLimits { max_memory: Some(bytes), ..ONE_THREAD }).1);
    assert!(node_counts.is_sorted_by(|a, b| 2 * a < *b), "{node_counts:?}");
}

#[test]
fn cancelled_pass_stops_at_next_poll_with_a_solution() {
    struct CancelAfterReports(AtomicUsize);
    impl Monitor for CancelAfterReports {
        fn progress(&self, _: Progress) {
            self.0.fetch_add(1, Relaxed);
        }
        fn cancelled(&self) -> bool {
            self.0.load(Relaxed) >= 3
        }
    }
    for text in ["6x6", "20x20", "80x80"] {
        let monitor = CancelAfterReports(AtomicUsize::new(0));
        let limits = SearchLimits { monitor: Some(&monitor), ..ONE_THREAD };
        run_checked_pass(&generate_puzzle(parse_size(text), 6), 2_400_000_000, limits);
        assert_eq!(monitor.0.into_inner(), 3);
    }
}
