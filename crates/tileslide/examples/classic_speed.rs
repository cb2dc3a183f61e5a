//! Times A* and IDA* with the Manhattan distance against the `pathfinding` crate, on one thread.
//!
//!     cargo run --release --example classic_speed
//!
//! The crate runs in two configurations. *Plain* is typical usage: an array of tiles, a `Vec` of successors, and a
//! heuristic computed from scratch. *Tuned* is the fastest that its API allows: boards packed in a `u64`, an
//! incremental heuristic, and allocation-free successors.

use std::{error::Error, hash::Hash, time::Instant};

use pathfinding::prelude::{astar, idastar};
use tileslide::{Algorithm, Board, Heuristic, Method, Move, Puzzle, Scrambler, Size, Solver};

/// Four bits per cell. `blank` and `manhattan` are derived from `tiles`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PackedBoard {
    tiles: u64,
    blank: u8,
    manhattan: u8,
}

struct MoveTables {
    neighbours: Vec<Vec<u8>>,
    /// The Manhattan distance to the goal cell, indexed by `[tile][cell]`.
    distances: [[u8; 16]; 16],
}

impl MoveTables {
    fn new(size: Size) -> Self {
        let list_neighbours =
            |cell| Move::ALL.iter().filter_map(|&direction| Some(size.neighbour(cell, direction)? as u8)).collect();
        let get_distance = |tile: usize, cell| {
            let (goal, current) = (size.to_coordinates(tile.saturating_sub(1)), size.to_coordinates(cell));
            if tile == 0 { 0 } else { (goal.0.abs_diff(current.0) + goal.1.abs_diff(current.1)) as u8 }
        };
        Self {
            neighbours: (0..size.cells()).map(list_neighbours).collect(),
            distances: std::array::from_fn(|tile| std::array::from_fn(|cell| get_distance(tile, cell))),
        }
    }

    fn successors(&self, board: PackedBoard) -> impl Iterator<Item = (PackedBoard, u32)> {
        self.neighbours[usize::from(board.blank)].iter().map(move |&source_cell| {
            let tile = board.tiles >> (4 * source_cell) & 15;
            let get_distance = |cell: u8| self.distances[tile as usize][usize::from(cell)];
            let tiles = board.tiles ^ tile << (4 * source_cell) ^ tile << (4 * board.blank);
            let manhattan = board.manhattan + get_distance(board.blank) - get_distance(source_cell);
            (PackedBoard { tiles, blank: source_cell, manhattan }, 1)
        })
    }

    fn solve_plain(&self, algorithm: Algorithm, board: &Board) -> Option<usize> {
        let mut start = [0; 16];
        start.iter_mut().zip(board.tiles()).for_each(|(cell, &tile)| *cell = tile as u8);
        let successors = |&(tiles, blank): &([u8; 16], u8)| {
            let slide = |&source_cell: &u8| {
                let mut tiles = tiles;
                tiles.swap(blank.into(), source_cell.into());
                ((tiles, source_cell), 1)
            };
            self.neighbours[usize::from(blank)].iter().map(slide).collect::<Vec<_>>()
        };
        let cell_count = board.size().cells();
        let heuristic = |(tiles, _): &([u8; 16], u8)| {
            (0..cell_count).map(|cell| u32::from(self.distances[usize::from(tiles[cell])][cell])).sum()
        };
        run_pathfinding(algorithm, (start, board.blank() as u8), successors, heuristic)
    }

    fn solve_tuned(&self, algorithm: Algorithm, board: &Board) -> Option<usize> {
        let cells = || board.tiles().iter().enumerate();
        let start = PackedBoard {
            tiles: cells().map(|(cell, &tile)| u64::from(tile) << (4 * cell)).sum(),
            blank: board.blank() as u8,
            manhattan: cells().map(|(cell, &tile)| self.distances[usize::from(tile)][cell]).sum(),
        };
        run_pathfinding(algorithm, start, |board| self.successors(*board), |board| board.manhattan.into())
    }
}

fn run_pathfinding<N: Clone + Eq + Hash, I: IntoIterator<Item = (N, u32)>>(
    algorithm: Algorithm,
    start: N,
    successors: impl Fn(&N) -> I,
    heuristic: impl Fn(&N) -> u32,
) -> Option<usize> {
    let is_goal = |node: &N| heuristic(node) == 0;
    let result = match algorithm {
        Algorithm::Astar => astar(&start, successors, &heuristic, is_goal),
        _ => idastar(&start, successors, &heuristic, is_goal),
    };
    result.map(|(_, cost)| cost as usize)
}

/// Runs `operation` and adds its elapsed time to `total_seconds`.
fn accumulate_time<T>(total_seconds: &mut f64, operation: impl FnOnce() -> T) -> T {
    let start_time = Instant::now();
    let result = operation();
    *total_seconds += start_time.elapsed().as_secs_f64();
    result
}

fn main() -> Result<(), Box<dyn Error>> {
    let (goal_3x3, goal_4x4) = (Board::solved(Size::EIGHT), Board::solved(Size::new(4, 4)?));
    let (mut scrambler_3x3, mut scrambler_4x4) = (Scrambler::new(goal_3x3, 1), Scrambler::new(goal_4x4.clone(), 1));
    let workloads: [(_, Vec<_>); 2] = [
        ("2,000 random 3x3 boards", (0..2000).map(|_| scrambler_3x3.solvable()).collect()),
        ("100 4x4 walks of 44 moves", (0..100).map(|_| scrambler_4x4.walk(goal_4x4.clone(), 44)).collect()),
    ];
    for (name, boards) in &workloads {
        for algorithm in [Algorithm::Astar, Algorithm::Idastar] {
            let solver = Solver::new().method(Method::new(algorithm).with_heuristic(Heuristic::Manhattan)?);
            let tables = MoveTables::new(boards[0].size());
            let (mut tileslide_seconds, mut plain_seconds, mut tuned_seconds, mut node_count) = (0.0, 0.0, 0.0, 0);
            for board in boards {
                let answer = accumulate_time(&mut tileslide_seconds, || solver.solve(&Puzzle::new(board.clone())))?;
                let solution = answer.solution().ok_or("expected a solution, found an unsolvable board")?;
                assert_eq!(
                    accumulate_time(&mut plain_seconds, || tables.solve_plain(algorithm, board)),
                    Some(solution.moves().len())
                );
                assert_eq!(
                    accumulate_time(&mut tuned_seconds, || tables.solve_tuned(algorithm, board)),
                    Some(solution.moves().len())
                );
                node_count += solution.stats().generated;
            }
            let (plain_ratio, tuned_ratio) = (plain_seconds / tileslide_seconds, tuned_seconds / tileslide_seconds);
            let rate = node_count as f64 / tileslide_seconds / 1e6;
            println!(
                "{name}, {algorithm}: {tileslide_seconds:.3} s, {rate:.0} M nodes/s, \
                 {plain_ratio:.1}x plain, {tuned_ratio:.1}x tuned"
            );
        }
    }
    Ok(())
}
