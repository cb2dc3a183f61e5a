use std::collections::{HashMap, VecDeque};

use super::{
    PatternKey, Pdb, builder::build_pdb, lookup::evaluate_pattern, occupancy::OccupancyIndex, partition::select_tiers,
};
use crate::{
    puzzle::{Move, Size},
    runtime::{MemoryPool, SearchLimits, SetBits},
};

/// The distance of each state by 0-1 BFS, where a state is the blank's cell and then each pattern tile's.
fn run_reference_bfs(size: Size, goal: Vec<usize>) -> HashMap<Vec<usize>, u8> {
    let (mut distances, mut queue) = (HashMap::new(), VecDeque::from([(goal, 0)]));
    while let Some((cells, distance)) = queue.pop_front() {
        if distances.contains_key(&cells) {
            continue;
        }
        for target in Move::ALL.into_iter().filter_map(|step| size.neighbour(cells[0], step)) {
            let mut next: Vec<usize> = cells.iter().map(|&cell| if cell == target { cells[0] } else { cell }).collect();
            next[0] = target;
            if cells.contains(&target) {
                queue.push_back((next, distance + 1))
            } else {
                queue.push_front((next, distance))
            }
        }
        distances.insert(cells, distance);
    }
    distances
}

#[test]
fn distances_match_reference_bfs() {
    let cases = [
        ("4x4", 0b1110, 0),
        ("5x5", 0b11 << 12, 24),
        ("2x5", 0b11_1100, 0),
        ("3x3", 0b1_0101_0101, 1),
        ("4x2", 0b0111_0111, 7),
        ("3x3", 0b1111_1110, 0),
        ("3x3", 0b1_1110_1111, 4),
    ];
    for (size, goal_cells, blank_goal_cell) in cases {
        let size: Size = size.parse().unwrap();
        let (key, symmetry) = PatternKey::canonicalize(size, goal_cells, blank_goal_cell);
        let index =
            MemoryPool::default().create_reservation().into_shared(OccupancyIndex::new(key.size, key.tile_count()), 0);
        let pdb = Pdb { key, bits: build_pdb(key, &index, &SearchLimits::default()).unwrap(), index };
        let cell_map = std::array::from_fn(|cell| symmetry.map_cell(size, cell % size.cells()) as u8);
        let tiles = SetBits(goal_cells.into());
        for (state, distance) in run_reference_bfs(size, std::iter::once(blank_goal_cell).chain(tiles).collect()) {
            let mut board = vec![blank_goal_cell as u16; size.cells()];
            state[1..].iter().zip(tiles).for_each(|(&cell, tile)| board[cell] = tile as u16);
            assert_eq!(
                evaluate_pattern(&pdb, &cell_map, &board, state[0]).1,
                usize::from(distance),
                "{size} {state:?}"
            );
        }
    }
}

#[test]
fn each_partition_covers_each_tile_once() {
    let sizes = (2..=12).flat_map(|width| (2..=25 / width).map(move |height| Size::new(width, height).unwrap()));
    for (size, blank) in sizes.flat_map(|size| (0..size.cells()).map(move |blank| (size, blank))) {
        for partition in select_tiers(size, blank).into_iter().flatten() {
            let mut cells: Vec<usize> =
                partition.iter().flat_map(|&pattern| SetBits(pattern.into())).chain([blank]).collect();
            cells.sort_unstable();
            assert!(cells.into_iter().eq(0..size.cells()) && partition.len() <= 4, "{size} {blank} {partition:?}");
        }
    }
}
