//! An automaton over moves that prunes duplicate paths (Taylor and Korf, 1993).
//!
//! A move sequence is *forbidden* if a shorter one, or an equally long one that is earlier in the move order, permutes
//! the tiles in the same way without leaving the first one's bounding box. The first shortest solution in that order
//! contains no forbidden sequence, so it is never pruned.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use twox_hash::XxHash3_128;

use crate::{
    puzzle::{Order, Size},
    runtime::{SearchLimits, Shared, StopReason, simd},
    search::{MemoryUsage, memory_usage::MAX_POLL_INTERVAL},
    tables::{TableKey, TableRegistry},
};

/// The longest sequence that fits [`MoveSequence::moves`].
const MAX_DEPTH: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct AutomatonKey {
    pub size: Size,
    pub order: Order,
    /// The length of the longest forbidden sequences. Depth 2 forbids only inverse moves, and so keeps every
    /// shortest solution.
    pub depth: usize,
}

impl TableKey for AutomatonKey {
    type Table = Automaton;
}

/// A state's index, above a bit for each move that may follow. Moves are numbered by their index in the order.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct State(u32);

impl State {
    #[inline(always)]
    pub fn allowed_moves(self) -> u8 {
        self.0 as u8 & 15
    }
}

pub(crate) struct Automaton {
    pub(super) order: Order,
    pub(super) start: State,
    transitions: Vec<State>,
}

/// The rows and columns that the blank has visited, relative to its start.
#[derive(Clone, Copy, Default)]
struct BoundingBox {
    low: [i8; 2],
    high: [i8; 2],
}

/// A sequence that is not forbidden.
#[derive(Clone, Copy, Default)]
struct MoveSequence {
    /// Two bits each, the last lowest.
    moves: u32,
    blank: [i8; 2],
    bounding_box: BoundingBox,
    /// A Zobrist hash of the permutation of the tiles, wide enough to have no collisions.
    permutation_hash: u128,
}

/// A sequence in the trie of all sequences that are not forbidden.
#[derive(Clone, Copy, Default)]
struct TrieNode {
    /// The sequence without its last move, and without its first.
    prefix: u32,
    suffix: u32,
    /// The sequence after each move; 0 if that is forbidden.
    children: [u32; 4],
    /// Only prefixes of forbidden sequences become states.
    is_forbidden_prefix: bool,
}

impl Automaton {
    pub fn build(
        key: AutomatonKey,
        registry: &TableRegistry,
        limits: &SearchLimits,
    ) -> Result<Shared<Self>, StopReason> {
        let mut reservation = registry.create_reservation();
        let trie = build_trie(key, |usage| {
            limits.check()?;
            registry.resize_reservation(&mut reservation, usage.bytes + usage.growth_bytes, limits)
        })?;
        // A sequence's state is that of its longest suffix that is a forbidden prefix. Shorter sequences come first.
        let (mut states, mut state_count) = (Vec::<State>::with_capacity(trie.len()), 0);
        for node in &trie {
            let allowed_moves: u32 = (0..4).map(|index| u32::from(node.children[index] != 0) << index).sum();
            let own_state = State(state_count << 4 | allowed_moves);
            states.push(if node.is_forbidden_prefix { own_state } else { states[node.suffix as usize] });
            state_count += u32::from(node.is_forbidden_prefix);
        }
        let state_nodes = trie.iter().filter(|node| node.is_forbidden_prefix);
        let transitions: Vec<_> =
            state_nodes.flat_map(|node| node.children.map(|child| states[child as usize])).collect();
        let bytes = size_of_val(&transitions[..]) as u64;
        Ok(reservation.into_shared(Self { order: key.order, start: states[0], transitions }, bytes))
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, state: State) {
        simd::prefetch(self.transitions.as_ptr().wrapping_add((state.0 >> 4) as usize * 4));
    }

    #[inline(always)]
    pub(super) fn get_next_state(&self, state: State, move_index: usize) -> State {
        self.transitions[(state.0 >> 4) as usize * 4 + move_index]
    }
}

/// Enumerates the sequences breadth first. `check_limits` receives the memory in use at regular intervals.
fn build_trie(
    AutomatonKey { size, order, depth }: AutomatonKey,
    mut check_limits: impl FnMut(MemoryUsage) -> Result<(), StopReason>,
) -> Result<Vec<TrieNode>, StopReason> {
    type Boxes = SmallVec<BoundingBox, 2>;
    let offsets = order.moves().map(|step| [step.offset().0 as i8, step.offset().1 as i8]);
    let mut trie = vec![TrieNode { is_forbidden_prefix: true, ..TrieNode::default() }];
    let mut boxes_by_hash = FxHashMap::<u128, Boxes>::from_iter([(0, SmallVec::inline([BoundingBox::default()]))]);
    let mut layer = vec![MoveSequence::default()];
    for len in 0..depth.min(MAX_DEPTH) {
        let (first_index, mut next_layer) = (trie.len() - layer.len(), Vec::new());
        for (index, parent) in (first_index..).zip(&layer) {
            if index.is_multiple_of(MAX_POLL_INTERVAL) {
                let slot_bytes = (size_of::<(u128, Boxes)>() + 1) * 8 / 7;
                let map_usage = MemoryUsage::new(boxes_by_hash.len(), boxes_by_hash.capacity(), slot_bytes, 0);
                let layer_usage = MemoryUsage { growth_bytes: 0, ..MemoryUsage::from_vec(&layer, 0) };
                check_limits(
                    map_usage + layer_usage + MemoryUsage::from_vec(&trie, 0) + MemoryUsage::from_vec(&next_layer, 0),
                )?;
            }
            for move_index in 0..4 {
                let suffix = if len == 0 { 0 } else { trie[trie[index].suffix as usize].children[move_index] };
                let sequence = (len == 0 || suffix != 0).then(|| parent.append_move(move_index, len, offsets));
                let Some(sequence) = sequence.filter(|sequence| sequence.bounding_box.fits_in(size)) else { continue };
                let equivalent_boxes = boxes_by_hash.entry(sequence.permutation_hash).or_default();
                if equivalent_boxes.iter().any(|other| sequence.bounding_box.contains(other)) {
                    let mut prefix = index;
                    while !std::mem::replace(&mut trie[prefix].is_forbidden_prefix, true) {
                        prefix = trie[prefix].prefix as usize;
                    }
                } else {
                    equivalent_boxes.push(sequence.bounding_box);
                    trie[index].children[move_index] = trie.len() as u32;
                    trie.push(TrieNode { prefix: index as u32, suffix, ..TrieNode::default() });
                    next_layer.push(sequence);
                }
            }
        }
        layer = next_layer;
    }
    Ok(trie)
}

impl MoveSequence {
    /// This sequence, of `len` moves, with one more.
    fn append_move(self, move_index: usize, len: usize, offsets: [[i8; 2]; 4]) -> Self {
        let shift_cell = |cell: [i8; 2], offset: [i8; 2], sign: i8| [0, 1].map(|axis| cell[axis] + sign * offset[axis]);
        let target = shift_cell(self.blank, offsets[move_index], 1);
        // Undo the moves to find the initial cell of the tile on `target`, which identifies that tile.
        let (mut tile, mut blank) = (target, self.blank);
        for age in 0..len {
            let previous_blank = shift_cell(blank, offsets[self.moves as usize >> (2 * age) & 3], -1);
            (tile, blank) = (if tile == previous_blank { blank } else { tile }, previous_blank);
        }
        let hash_placement = |cell: [i8; 2]| XxHash3_128::oneshot(bytemuck::bytes_of(&[tile, cell]));
        let BoundingBox { low, high } = self.bounding_box;
        Self {
            moves: self.moves << 2 | move_index as u32,
            blank: target,
            bounding_box: BoundingBox {
                low: [0, 1].map(|axis| low[axis].min(target[axis])),
                high: [0, 1].map(|axis| high[axis].max(target[axis])),
            },
            permutation_hash: self.permutation_hash ^ hash_placement(target) ^ hash_placement(self.blank),
        }
    }
}

impl BoundingBox {
    fn fits_in(self, size: Size) -> bool {
        ((self.high[0] - self.low[0]) as usize) < size.height()
            && ((self.high[1] - self.low[1]) as usize) < size.width()
    }

    fn contains(self, other: &Self) -> bool {
        (0..2).all(|axis| self.low[axis] <= other.low[axis] && other.high[axis] <= self.high[axis])
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::puzzle::{Board, Move, Moves};

    /// The first path of up to 13 moves to each board, and the number of paths of 13 moves.
    fn enumerate_paths(depth: usize) -> (HashMap<Board, Moves>, usize) {
        let (size, order): (Size, Order) = ("4x4".parse().unwrap(), "ldur".parse().unwrap());
        let key = AutomatonKey { size, order, depth };
        let automaton = Automaton::build(key, &TableRegistry::default(), &SearchLimits::default()).unwrap();
        let mut start = Board::solved(size);
        start.swap(5, 15);
        let mut first_paths = HashMap::from([(start.clone(), Moves::default())]);
        let mut paths = vec![(start, Moves::default(), automaton.start)];
        let extend_path = |(board, moves, state): &(Board, Moves, State), (index, step): (usize, Move)| {
            let (mut board, mut moves) = (board.clone(), moves.clone());
            board.slide(step).filter(|_| state.allowed_moves() >> index & 1 == 1)?;
            moves.push(step);
            Some((board, moves, automaton.get_next_state(*state, index)))
        };
        for _ in 0..13 {
            paths = (paths.iter())
                .flat_map(|path| order.moves().into_iter().enumerate().filter_map(|step| extend_path(path, step)))
                .collect();
            for (board, moves, _) in &paths {
                first_paths.entry(board.clone()).or_insert(moves.clone());
            }
        }
        (first_paths, paths.len())
    }

    #[test]
    fn counts_its_memory_against_the_limit() {
        let (registry, limits) =
            (TableRegistry::default(), SearchLimits { max_memory: Some(10 << 20), ..Default::default() });
        let key = AutomatonKey { size: "5x5".parse().unwrap(), order: Order::default(), depth: 14 };
        assert!(Automaton::build(key, &registry, &limits).is_err_and(StopReason::is_out_of_memory));
        let automaton = Automaton::build(AutomatonKey { depth: 8, ..key }, &registry, &limits).unwrap();
        let free_bytes = registry.reserve_up_to(u64::MAX, &limits).bytes();
        assert_eq!(free_bytes, (10 << 20) - size_of_val(&automaton.transitions[..]) as u64);
    }

    #[test]
    fn prunes_only_duplicate_paths() {
        let ((expected, unpruned_count), (actual, pruned_count)) = (enumerate_paths(2), enumerate_paths(12));
        assert!(actual == expected);
        assert!(pruned_count * 10 < unpruned_count * 8, "{pruned_count} of {unpruned_count}");
    }
}
