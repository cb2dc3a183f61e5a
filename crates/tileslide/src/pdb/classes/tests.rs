use std::collections::{HashMap, VecDeque};

use super::{ClassKey, ClassPdb, layout::select_tiers};
use crate::{
    generate::Scrambler,
    pdb::{Pdb, PdbKey},
    puzzle::{Board, Instance, Metric, Move, Puzzle, Size},
    runtime::{MemoryPool, SearchLimits},
};

const BLANK: u8 = u8::MAX;

/// For each abstract board and axis of the first push, the fewest alternating pushes to the goal, of which the last is
/// along `last_axis`. A push may be empty.
fn run_reference_bfs(size: Size, goal: Vec<u8>, last_axis: usize) -> HashMap<(Vec<u8>, usize), u8> {
    let (mut counts, mut queue) = (HashMap::new(), VecDeque::from([(goal, last_axis, 1)]));
    while let Some((board, axis, count)) = queue.pop_front() {
        if counts.contains_key(&(board.clone(), axis)) {
            continue;
        }
        let blank = board.iter().position(|&class| class == BLANK).unwrap();
        for direction in [[Move::Left, Move::Right], [Move::Up, Move::Down]][axis] {
            let mut next = board.clone();
            if size.neighbour(blank, direction).map(|cell| next.swap(blank, cell)).is_some() {
                queue.push_front((next, axis, count));
            }
        }
        queue.push_back((board.clone(), 1 - axis, count + 1));
        counts.insert((board, axis), count);
    }
    counts
}

fn build_tier(size: Size, blank_goal_cell: usize, tier_index: usize) -> ClassPdb {
    let (plan, keys) = ClassKey::plan_tiers((size, blank_goal_cell)).swap_remove(tier_index);
    let build_pdb = |key: ClassKey| {
        let index = MemoryPool::default().create_reservation().into_shared(key.build_index(), 0);
        assert_eq!(index.sequence_count() as u64, key.to_index_key().count_sequences());
        let bits = key.build_bits(&index, &SearchLimits::default()).unwrap();
        MemoryPool::default().create_reservation().into_shared(Pdb { key, index, bits }, 0)
    };
    ClassKey::assemble_tier((size, blank_goal_cell), &plan, &keys.into_iter().map(build_pdb).collect::<Vec<_>>())
}

#[test]
fn distances_match_reference_bfs() {
    for (size, blank, tier_index) in
        [("2x2", 1, 0), ("3x2", 4, 0), ("2x4", 2, 1), ("3x3", 4, 1), ("5x2", 9, 0), ("4x3", 5, 0), ("4x4", 15, 0)]
    {
        let size: Size = size.parse().unwrap();
        let (tier, goal) = (build_tier(size, blank, tier_index), Board::with_blank_at(size, blank));
        for (last_axis, layout_index) in [(0, 0), (1, 1)] {
            let classes = tier.layouts[last_axis][layout_index].classes_by_tile;
            let get_class = |tile: usize| if tile == blank { BLANK } else { classes[tile] };
            let expected = run_reference_bfs(size, (0..size.cells()).map(get_class).collect(), last_axis);
            let mut scrambler = Scrambler::new(goal.clone(), 1);
            for _ in 0..200 {
                let instance = Instance::new(&Puzzle::from_boards(scrambler.solvable(), goal.clone()), Metric::Mtm);
                let board: Vec<u8> = instance.goal_cells.iter().map(|&tile| get_class(tile.into())).collect();
                let actual = tier.evaluate_root(&instance).map(|distances| distances[last_axis][layout_index] + 1);
                assert_eq!(actual, [0, 1].map(|axis| expected[&(board.clone(), axis)]), "{size} {board:?}");
            }
        }
    }
}

#[test]
fn layouts_number_classes_by_descending_size() {
    let sizes = (2..=8).flat_map(|width| (2..=16 / width).map(move |height| Size::new(width, height).unwrap()));
    for (size, blank_goal_cell) in sizes.flat_map(|size| (0..size.cells()).map(move |cell| (size, cell))) {
        for layout in select_tiers(size, blank_goal_cell).concat() {
            let class_sizes = ClassKey { size, blank_goal_cell, layout }.to_index_key().class_sizes;
            assert!(class_sizes.iter().rev().is_sorted() && layout[blank_goal_cell] == 0, "{size} {layout:?}");
        }
    }
}
