//! One solver on several threads: builds, callbacks, cancellation and batches.

mod common;

use std::{
    assert_matches,
    sync::{
        Arc, Barrier, Mutex, Once,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread::{self, ThreadId},
    time::Duration,
};

use common::{parse_size, reaches_goal, solve_board};
use tileslide::{
    Board, DistancesError, Goal, Heuristic, Monitor, Notation, Progress, Puzzle, Reader, Scrambler, SolveError, Solver,
    StopReason, Style,
};

struct ProgressCallback<F>(F);

impl<F: Fn(Progress) + Send + Sync> Monitor for ProgressCallback<F> {
    fn progress(&self, progress: Progress) {
        self.0(progress);
    }
}

struct CancelCallback<F>(F);

impl<F: Fn() -> bool + Send + Sync> Monitor for CancelCallback<F> {
    fn cancelled(&self) -> bool {
        self.0()
    }
}

fn generate_boards(size: &str, count: usize) -> Vec<Board> {
    let mut scrambler = Scrambler::new(Board::solved(parse_size(size)), 1);
    (0..count).map(|_| scrambler.solvable()).collect()
}

/// The build stays suspended until every other call has returned, so a call that waited for it would never return.
#[test]
fn keeps_limits_during_another_threads_build() {
    let (solver, barrier, once) = (Solver::new(), Arc::new(Barrier::new(2)), Once::new());
    let builder_barrier = barrier.clone();
    let suspend_build = move |_| once.call_once(|| [(); 2].into_iter().for_each(|()| _ = builder_barrier.wait()));
    let builder = solver.clone().monitor(Arc::new(ProgressCallback(suspend_build)));
    let [board, small_board, other_board] = ["4x4", "5x2", "4x3"].map(|size| generate_boards(size, 1).remove(0));
    let (goal, time_limit) = (Board::solved(board.size()), Duration::from_millis(50));
    thread::scope(|scope| {
        scope.spawn(|| solve_board(&builder, &board, &goal));
        barrier.wait();
        let timed_solution = solve_board(&solver.clone().time_limit(time_limit), &board, &goal);
        let timed_listing = solver.clone().time_limit(time_limit).all_shortest(&Puzzle::new(board.clone()));
        let cancelled_solver = solver.clone().monitor(Arc::new(CancelCallback(|| true)));
        let cancelled_listing = cancelled_solver.all_shortest(&Puzzle::new(board.clone()));
        let other_solutions =
            [&small_board, &other_board].map(|board| solve_board(&solver, board, &Board::solved(board.size())));
        barrier.wait();
        assert!(reaches_goal(&board, &timed_solution.moves().to_string(), &goal));
        assert_eq!(timed_listing, Err(SolveError::LimitExceeded(StopReason::TimeLimit(time_limit))));
        assert_eq!(cancelled_listing, Err(SolveError::LimitExceeded(StopReason::Cancelled)));
        assert!(other_solutions.iter().all(|solution| solution.is_optimal()));
    });
}

#[test]
fn allows_monitor_to_use_table_that_is_being_built() {
    let (solver, puzzle) = (Solver::new(), Puzzle::new(generate_boards("4x3", 1).remove(0)));
    let nested_estimates = Arc::new(Mutex::new(Vec::new()));
    let (inner_solver, inner_puzzle, estimates) = (solver.clone(), puzzle.clone(), nested_estimates.clone());
    let estimate_once = move |progress| {
        assert_matches!(progress, Progress::Building { .. });
        if estimates.lock().unwrap().is_empty() {
            let estimate = inner_solver.estimate(&inner_puzzle, Heuristic::Pattern);
            estimates.lock().unwrap().push(estimate);
        }
    };
    let estimate = solver.monitor(Arc::new(ProgressCallback(estimate_once))).estimate(&puzzle, Heuristic::Pattern);
    assert_eq!(estimate, Solver::new().estimate(&puzzle, Heuristic::Pattern));
    assert_eq!(*nested_estimates.lock().unwrap(), [estimate]);
}

#[test]
fn allows_monitor_to_run_batch_during_build() {
    let (solver, has_run) = (Solver::new().threads(2), Arc::new(AtomicBool::new(false)));
    let puzzles: Vec<_> = generate_boards("4x3", 20).into_iter().map(Puzzle::new).collect();
    let (inner_solver, inner_puzzles, inner_has_run) = (solver.clone(), puzzles.clone(), has_run.clone());
    let run_batch_once = move |_| {
        if !inner_has_run.swap(true, Relaxed) {
            inner_solver.solve_batch(inner_puzzles.clone(), |_, answer| answer.map(drop)).unwrap();
        }
    };
    solver.monitor(Arc::new(ProgressCallback(run_batch_once))).solve(&puzzles[0]).unwrap();
    assert!(has_run.load(Relaxed));
}

/// Python detects Ctrl-C only on the calling thread. Here the other thread blocks until that has polled while idle.
#[test]
fn polls_monitor_on_calling_thread_while_it_waits() {
    struct CallerOnlyMonitor {
        calling_thread: ThreadId,
        has_worker_started: AtomicBool,
        /// The calling thread's polls since its last progress report.
        idle_poll_count: Mutex<usize>,
    }
    const IDLE_POLL_COUNT: usize = 200;
    impl Monitor for CallerOnlyMonitor {
        fn progress(&self, _: Progress) {
            if thread::current().id() == self.calling_thread {
                *self.idle_poll_count.lock().unwrap() = 0;
                return;
            }
            self.has_worker_started.store(true, Relaxed);
            while *self.idle_poll_count.lock().unwrap() < IDLE_POLL_COUNT {
                thread::sleep(Duration::from_millis(1));
            }
        }

        fn cancelled(&self) -> bool {
            let mut count = self.idle_poll_count.lock().unwrap();
            *count +=
                usize::from(thread::current().id() == self.calling_thread && self.has_worker_started.load(Relaxed));
            *count >= IDLE_POLL_COUNT
        }
    }
    let (goal, calling_thread) = (Board::solved(parse_size("4x4")), thread::current().id());
    let numbers: Vec<u16> = generate_boards("4x4", 8).iter().flat_map(Board::tiles).copied().collect();
    let solver = Solver::new().threads(2);
    let monitor = CallerOnlyMonitor { calling_thread, has_worker_started: false.into(), idle_poll_count: 0.into() };
    assert_matches!(solver.monitor(Arc::new(monitor)).distances(&numbers, &goal), Err(DistancesError::Unproven(_)));
}

#[test]
fn emits_batch_in_order_for_mixed_sizes() {
    let sizes = ["3x3", "4x3", "2x2", "6x6", "5x2"].map(parse_size).into_iter().cycle();
    let create_puzzle = |(size, seed)| {
        let mut scrambler = Scrambler::new(Board::solved(size), seed);
        Puzzle::new(if size.cells() > 16 { scrambler.walk(Board::solved(size), 12) } else { scrambler.any() })
    };
    let puzzles: Vec<_> = sizes.zip(0..200).map(create_puzzle).collect();
    let get_moves = |answer: Result<tileslide::Answer, _>| {
        Some(Result::<_, SolveError>::unwrap(answer).solution()?.moves().clone())
    };
    let (serial_solver, mut actual) = (Solver::new().threads(1), Vec::new());
    let expected: Vec<_> =
        puzzles.iter().map(|puzzle| (puzzle.clone(), get_moves(serial_solver.solve(puzzle)))).collect();
    let result = Solver::new().threads(3).solve_batch(puzzles, |puzzle, answer| {
        actual.push((puzzle, get_moves(answer)));
        Ok::<(), ()>(())
    });
    assert_eq!((result, actual), (Ok(()), expected));
}

#[test]
fn stops_endless_batch_when_emit_fails() {
    let (puzzles, mut count) = (generate_boards("4x3", 10).into_iter().map(Puzzle::new).cycle(), 0);
    let result = Solver::new().threads(3).solve_batch(puzzles, |_, _| {
        count += 1;
        if count < 25 { Ok(()) } else { Err("full") }
    });
    assert_eq!((result, count), (Err("full"), 25));
}

#[test]
fn reports_batch_progress_in_proportion_to_answers() {
    for (size, board_count) in [("4x3", 300), ("3x3", 100_000)] {
        let text: String = generate_boards(size, board_count).iter().map(|board| format!("{board}\n")).collect();
        let utf16_bytes = "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
        for bytes in [text.into_bytes(), utf16_bytes] {
            let reports = Arc::new(Mutex::new(Vec::new()));
            let recorded_reports = reports.clone();
            let solver = Solver::new().threads(2).monitor(Arc::new(ProgressCallback(move |progress| {
                if let Progress::Batch { puzzle_count, done } = progress {
                    recorded_reports.lock().unwrap().push((puzzle_count as f64 / board_count as f64, done.unwrap()));
                }
            })));
            let boards = Reader::new(&bytes[..]).input_length(Some(bytes.len() as u64));
            solver.solve_stream(boards, &Goal::Last, Style::default(), std::io::sink(), |_| ()).unwrap();
            let reports = reports.lock().unwrap();
            assert!(reports.len() > 5 && reports.last().unwrap().0 == 1.0, "{size}: {reports:?}");
            assert!(reports.iter().all(|(expected, done)| (expected - done).abs() < 0.05), "{size}: {reports:?}");
        }
    }
}

#[test]
fn streams_long_solution_as_it_would_format_it() {
    let (solver, board) = (Solver::new().time_limit(Duration::ZERO), generate_boards("60x60", 1).remove(0));
    let solution = solve_board(&solver, &board, &Board::solved(board.size()));
    assert!(solution.moves().len() > 4 << 16);
    for notation in [Notation::Blank, Notation::Tile, Notation::Number] {
        let (text, mut output) = (format!("{board}\n\n1 2/3 0\n"), Vec::new());
        let style = Style { notation, ..Style::default() };
        solver.solve_stream(Reader::new(text.as_bytes()), &Goal::Last, style, &mut output, |_| ()).unwrap();
        assert!(output == format!("{}\n\n", notation.format(solution.moves(), &board)).as_bytes(), "{notation}");
    }
}
