//! The nodes of one layer of the beam that have the blank in one cell.
//!
//! A move is scored before it is made, so only the selected boards are ever copied. All boards
//! of a bucket have the same cells around the blank, which keeps the loops free of branches.

use std::ops::Range;

use super::{
    score::BLANK,
    window::{EncodedTile, Window, decode_index},
};
use crate::puzzle::Move;

/// A node that reaches the subgoal ranks by this plus the cost of its path, and so below [`MAX_GOAL_SCORE`].
pub(super) const GOAL_SCORE: i32 = i32::MIN;
pub(super) const MAX_GOAL_SCORE: i32 = GOAL_SCORE + (1 << 27);
/// The score of the inverse of the previous move.
const PRUNED_SCORE: i32 = i32::MAX;

/// The end of a node's path: its last moves at two bits each, and the beam's index of the segment before those.
#[derive(Clone, Copy, Default)]
pub(super) struct PathSegment {
    pub moves: u64,
    pub previous_index: usize,
}

#[derive(Clone, Copy, Default)]
struct Node {
    segment: PathSegment,
    hash: u32,
    /// The number of tiles that must still be solved.
    misplaced_count: u16,
    /// The changes of direction, which the score includes.
    turn_count: u16,
}

#[derive(Clone, Default)]
pub(super) struct Bucket {
    nodes: Vec<Node>,
    scores: Vec<i32>,
    /// The nodes' boards, concatenated.
    boards: Vec<EncodedTile>,
    /// For each move, the score that it would give each node.
    next_scores: [Vec<i32>; 4],
    /// The lowest score without the cost of the path, and the path to it.
    pub best: Option<(i32, PathSegment)>,
    /// Scratch space: a list of node indices, and a table of hashes for duplicate detection.
    indices: Vec<u32>,
    hashes: Vec<u32>,
}

impl Bucket {
    pub fn new_root(window: &Window) -> Self {
        let nodes = vec![Node { misplaced_count: window.misplaced_count, ..Node::default() }];
        let mut root =
            Self { nodes, scores: vec![0], boards: window.start.clone(), indices: vec![0], ..Self::default() };
        root.score_moves(window, window.blank, &Default::default());
        root
    }

    /// An upper bound on a node's bytes, with its share of the scratch space and of unused capacity.
    pub fn estimate_node_bytes(window: &Window) -> usize {
        size_of_val(window.start.as_slice()) + 2 * size_of::<Node>() + 26 * size_of::<u32>()
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn segments_mut(&mut self) -> impl Iterator<Item = &mut PathSegment> {
        self.nodes.iter_mut().map(|node| &mut node.segment)
    }

    /// Takes the best `capacity` moves into `cell` from the previous layer, without duplicates.
    #[inline(always)]
    pub fn fill(&mut self, window: &Window, layer: &[Bucket], cell: usize, capacity: usize) {
        if window.is_wall(cell) {
            return;
        }
        self.nodes.clear();
        self.boards.clear();
        self.scores.clear();
        self.best = None;
        let find_source = |step: Move| window.neighbour(cell, step.opposite()).filter(|&from| layer[from].len() > 0);
        let sources =
            [find_source(Move::Up), find_source(Move::Down), find_source(Move::Left), find_source(Move::Right)];
        for step in Move::ALL {
            if let Some(from) = sources[step as usize] {
                self.scores.extend(&layer[from].next_scores[step as usize]);
            }
        }
        let capacity = capacity.min(self.scores.len());
        if capacity == 0 {
            return;
        }
        let mut threshold = SelectionThreshold::new(&mut self.scores, capacity);

        self.scores.clear();
        self.boards.reserve_exact(capacity * window.start.len());
        self.indices.resize(capacity + 1, 0);
        self.hashes.clear();
        self.hashes.resize(4 * capacity, 0);
        let mut arrivals: [Range<usize>; 4] = Default::default();
        for step in Move::ALL {
            if let Some(from) = sources[step as usize] {
                let (first, count) =
                    (self.len(), threshold.select_indices(&layer[from].next_scores[step as usize], &mut self.indices));
                self.add_children(window, &layer[from], count, from, step, cell);
                arrivals[step as usize] = first..self.len();
            }
        }
        self.score_moves(window, cell, &arrivals);
    }

    /// Adds a child of each node of `source` in `indices[..count]`, by moving its blank from `from` to `to`.
    #[inline(always)]
    fn add_children(&mut self, window: &Window, source: &Bucket, count: usize, from: usize, step: Move, to: usize) {
        let (leaving, arriving, board_len) =
            (window.get_placements(to), window.get_placements(from), window.start.len());
        let key = hash_cell(from).wrapping_sub(hash_cell(to));
        let (hashes, scores) = (self.hashes.as_mut_slice(), source.next_scores[step as usize].as_slice());
        for index in self.indices[..count].iter().map(|&index| index as usize) {
            let (parent, board) = (source.nodes[index], &source.boards[index * board_len..][..board_len]);
            let tile = decode_index(board[to]);
            let hash = parent.hash.wrapping_add(key.wrapping_mul(2 * tile as u32 + 1));
            // Overwriting another hash only delays the removal of a duplicate.
            let slot = (u64::from(hash) * hashes.len() as u64) >> 32;
            if std::mem::replace(&mut hashes[slot as usize], hash) == hash {
                continue;
            }
            let segment = PathSegment { moves: parent.segment.moves << 2 | step as u64, ..parent.segment };
            let misplaced_count =
                parent.misplaced_count + u16::from(arriving[tile].is_misplaced) - u16::from(leaving[tile].is_misplaced);
            let turn_count = parent.turn_count.saturating_add((parent.segment.moves & 3 != step as u64).into());
            let path_cost = window.turn_cost * i32::from(turn_count);
            let score = if misplaced_count == 0 { GOAL_SCORE + path_cost } else { scores[index] - path_cost };
            if self.best.is_none_or(|best| score < best.0) {
                self.best = Some((score, segment));
            }
            let start = self.boards.len();
            self.boards.extend_from_slice(board);
            (self.boards[start + from], self.boards[start + to]) = (arriving[tile].tile, BLANK as EncodedTile);
            self.nodes.push(Node { segment, hash, misplaced_count, turn_count });
            self.scores.push(scores[index]);
        }
    }

    /// `arrivals` has the range of the nodes that each move generated.
    #[inline(always)]
    fn score_moves(&mut self, window: &Window, cell: usize, arrivals: &[Range<usize>; 4]) {
        // Written out, so that each is compiled for its own direction.
        self.score_move(window, cell, Move::Up, arrivals);
        self.score_move(window, cell, Move::Down, arrivals);
        self.score_move(window, cell, Move::Left, arrivals);
        self.score_move(window, cell, Move::Right, arrivals);
    }

    #[inline(always)]
    fn score_move(&mut self, window: &Window, cell: usize, step: Move, arrivals: &[Range<usize>; 4]) {
        if window.neighbour(cell, step).is_none() {
            return;
        }
        let (scores, pruned_range) = (&mut self.next_scores[step as usize], &arrivals[step.opposite() as usize]);
        scores.clone_from(&self.scores);
        if window.turn_cost != 0 {
            scores.iter_mut().for_each(|score| *score += window.turn_cost);
            scores[arrivals[step as usize].clone()].iter_mut().for_each(|score| *score -= window.turn_cost);
        }
        scores[pruned_range.clone()].fill(PRUNED_SCORE);
        for range in [0..pruned_range.start, pruned_range.end..scores.len()] {
            if !range.is_empty() {
                let boards = &self.boards[range.start * window.start.len()..];
                window.add_score_deltas(boards, &mut scores[range], cell, step, &mut self.indices);
            }
        }
    }
}

/// The highest selected score, and the number of moves with that score to select. Ties go to the lowest index.
struct SelectionThreshold {
    score: i32,
    tie_count: usize,
}

impl SelectionThreshold {
    /// The threshold that selects the lowest `capacity` of `scores`, which it reorders.
    #[inline(always)]
    fn new(scores: &mut [i32], capacity: usize) -> Self {
        let (lower, &mut score, _) = scores.select_nth_unstable(capacity - 1);
        let tie_count = capacity - lower.iter().filter(|&&lower| lower < score).count();
        Self { score, tie_count: if score == PRUNED_SCORE { 0 } else { tie_count } }
    }

    /// Writes the indices of the selected scores, and returns their number.
    #[inline(always)]
    fn select_indices(&mut self, scores: &[i32], indices: &mut [u32]) -> usize {
        let mut count = 0;
        for (index, &score) in scores.iter().enumerate() {
            let is_selected_tie = (score == self.score) & (self.tie_count > 0);
            indices[count] = index as u32;
            count += usize::from((score < self.score) | is_selected_tie);
            self.tie_count -= usize::from(is_selected_tie);
        }
        count
    }
}

/// A well-mixed number for each cell. A board's hash is the sum over its tiles of an odd number times that key.
#[inline(always)]
fn hash_cell(cell: usize) -> u32 {
    let mixed = (cell as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) as u32
}
