//! One breadth-first search backwards from the goal, over a dense index of the solvable boards.
//!
//! List a board's tiles in row-major order and skip the blank. The digits of that order's Cantor expansion sum to
//! its inversions, whose parity decides solvability. Ranks 2k and 2k + 1 differ by one swap, so exactly
//! one of them is solvable, and (blank's cell, rank / 2) numbers the solvable boards without gaps.
//!
//! The build script compiles this file too.

use fearless_simd::{prelude::*, u8x16, u8x32, u32x8};

use crate::{
    puzzle::{Geometry, Metric, Move, Push, Size},
    runtime::{SetBits, transpose},
};

/// The most cells of a board with a lookup table.
pub const MAX_CELLS: usize = 10;

/// Boards side by side, one in each lane of a vector: `cells[cell][lane]`.
pub type Cells = [[u8; LANES]; MAX_CELLS];
const LANES: usize = 32;

/// A table entry holds this many single-tile moves at most, two bits each and first move lowest, under a marker bit.
/// A extended solution continues in the entry of the board that they lead to. Zero means unsolvable.
pub const MOVES_PER_ENTRY: usize = 31;

/// A size, a metric and a goal: the tiles in ascending order around a blank in `blank_goal_cell`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StateSpace {
    pub size: Size,
    pub blank_goal_cell: usize,
    pub metric: Metric,
}

/// A board in the frontier.
#[derive(Clone, Copy, Default)]
pub struct Node {
    /// The tiles, then [`MOVES_ELEMENT`] and [`BLANK_ELEMENT`].
    pub tiles: [u8; 16],
    entry: u64,
}

/// Two elements, with a bit for each move that can lead to the board from one that may be new.
const MOVES_ELEMENT: usize = 13;
/// The cell of the blank.
const BLANK_ELEMENT: usize = 15;

/// How to undo one move, for one cell of the blank.
#[derive(Clone, Copy, Default)]
struct ReverseMove {
    /// A permutation of [`Node::tiles`], which fills the last three elements from an unused one.
    shuffle: [u8; 16],
    /// The last three elements of the result.
    constants: [u8; 16],
}

impl StateSpace {
    /// The number of solvable boards, which is also the index that all unsolvable ones share.
    #[inline(always)]
    pub fn solvable_count(self) -> usize {
        const HALF_FACTORIALS: [usize; MAX_CELLS + 1] = [0, 0, 1, 3, 12, 60, 360, 2520, 20160, 181_440, 1_814_400];
        HALF_FACTORIALS[self.size.cells()]
    }

    /// The index of the board in each lane.
    #[inline(always)]
    pub fn compute_indices<S: Simd>(self, simd: S, cells: &Cells) -> [u32; LANES] {
        self.compute_indices_for_goal_rows(
            simd,
            cells,
            u8x32::splat(simd, self.size.to_coordinates(self.blank_goal_cell).0 as u8),
        )
    }

    /// Like [`StateSpace::compute_indices`], with the row of the goal's blank given for each lane.
    #[inline(always)]
    pub fn compute_indices_for_goal_rows<S: Simd>(self, simd: S, cells: &Cells, goal_rows: u8x32<S>) -> [u32; LANES] {
        let tile_count = self.size.cells() - 1;
        let (zero, one) = (u8x32::splat(simd, 0), u8x32::splat(simd, 1));
        let is_width_even = self.size.width().is_multiple_of(2);
        let mut parity = if is_width_even { goal_rows } else { zero };
        let (mut order, mut before_blank, mut blank) = ([zero; MAX_CELLS], zero.simd_eq(zero), zero);
        let mut row_end = if is_width_even { self.size.width() } else { 0 };
        for position in 0..tile_count {
            let (current, next) =
                (u8x32::from_slice(simd, &cells[position]), u8x32::from_slice(simd, &cells[position + 1]));
            before_blank &= current.simd_ne(zero);
            order[position] = before_blank.select(current, next);
            blank += before_blank.select(one, zero);
            if position + 1 == row_end {
                parity += before_blank.select(one, zero);
                row_end += self.size.width();
            }
        }
        // Horner's rule. All but the last few digits fit 16 bits, as do those, so it runs in two halves.
        let split = tile_count.saturating_sub(4).min(4);
        let (mut high, mut low, mut low_range) = (simd.widen_u8x32(blank), simd.widen_u8x32(zero), 1);
        for position in 0..tile_count - 1 {
            let mut digit = zero;
            for &later_tile in &order[position + 1..tile_count] {
                digit += later_tile.simd_lt(order[position]).select(one, zero);
            }
            parity += digit;
            let (digit, radix) = (simd.widen_u8x32(digit), (tile_count - position) as u16);
            if position < split {
                high = (high.0 * radix + digit.0, high.1 * radix + digit.1);
            } else {
                (low, low_range) = ((low.0 * radix + digit.0, low.1 * radix + digit.1), low_range * u32::from(radix));
            }
        }
        let odd = simd.widen_u8x32(parity & one);
        let mut indices = [0; LANES];
        let (first, second) = indices.split_at_mut(LANES / 2);
        for (out, high, low, odd) in [(first, high.0, low.0, odd.0), (second, high.1, low.1, odd.1)] {
            let (high, low, odd) = (simd.widen_u16x16(high), simd.widen_u16x16(low), simd.widen_u16x16(odd));
            let (first, second) = out.split_at_mut(LANES / 4);
            for (out, high, low, odd) in [(first, high.0, low.0, odd.0), (second, high.1, low.1, odd.1)] {
                let unsolvable = u32x8::splat(simd, self.solvable_count() as u32);
                odd.simd_eq(0).select((high * low_range + low) >> 1, unsolvable).store_slice(out);
            }
        }
        indices
    }

    /// The memory of [`StateSpace::build_table`] besides the table. No layer has more than a seventh of a large space.
    pub fn estimate_scratch_bytes(self) -> u64 {
        let count = self.solvable_count();
        (count / 8 + 2 * (count / 7) * size_of::<Node>()) as u64
    }

    /// The number of entries: one for each solvable board, and one for all the others.
    pub fn table_len(self) -> usize {
        self.solvable_count() + 1
    }

    /// Writes every board's first shortest solution in `order` to `table`, which must be zeroed. `visit` receives each
    /// layer in turn.
    #[inline(always)]
    pub fn build_table<S: Simd>(self, simd: S, order: [Move; 4], table: &mut [u64], mut visit: impl FnMut(&[Node])) {
        /// Small enough for the predecessors to stay in the L1 cache.
        const CHUNK_LENGTH: usize = 512;
        let geometry = &Geometry::new(self.size, self.metric);
        let pushes = &list_pushes(geometry, order);
        let mut goal = Node { tiles: encode_constants(geometry, pushes, self.blank_goal_cell, None), entry: 1 };
        let goal_cells = (0..self.size.cells()).filter(|&cell| cell != self.blank_goal_cell);
        goal_cells.zip(1..).for_each(|(cell, tile)| goal.tiles[cell] = tile);
        // A bit set stays in the cache, and avoids a page fault on the first read of each page of the table.
        let mut visited = vec![0u64; table.len().div_ceil(64)];
        let goal_index = self.compute_node_indices(simd, &[goal; LANES])[0] as usize;
        (table[goal_index], visited[goal_index / 64]) = (1, 1 << (goal_index % 64));
        let list_reverse_moves = |&push| std::array::from_fn(|cell| ReverseMove::new(geometry, pushes, cell, push));
        let reverse_moves: Vec<_> = pushes.iter().map(list_reverse_moves).collect();
        let (mut layer, mut next, mut predecessors) = (vec![goal], Vec::new(), [goal; CHUNK_LENGTH]);
        while !layer.is_empty() {
            visit(&layer);
            // The first move to reach a board is the one that `order` prefers.
            for ((push_index, &push), reverse_moves) in pushes.iter().enumerate().zip(&reverse_moves) {
                for chunk in layer.chunks(CHUNK_LENGTH) {
                    let count = write_predecessors(simd, chunk, (push_index, push), reverse_moves, &mut predecessors);
                    for (batch, start) in predecessors.as_chunks::<LANES>().0.iter().zip((0..count).step_by(LANES)) {
                        let indices = self.compute_node_indices(simd, batch);
                        let is_new = |&index: &u32| visited[index as usize / 64] >> (index % 64) & 1 == 0;
                        for lane in select_indices(&indices[..LANES.min(count - start)], is_new) {
                            let index = indices[lane] as usize;
                            visited[index / 64] |= 1 << (index % 64);
                            table[index] = batch[lane].entry;
                            next.push(batch[lane]);
                        }
                    }
                }
            }
            layer.clear();
            std::mem::swap(&mut layer, &mut next);
        }
    }

    #[inline(always)]
    fn compute_node_indices<S: Simd>(self, simd: S, boards: &[Node; LANES]) -> [u32; LANES] {
        let mut rows = [u8x16::splat(simd, 0); LANES];
        for (row, board) in rows.iter_mut().zip(boards) {
            *row = u8x16::from_slice(simd, &board.tiles);
        }
        let mut cells = [[0; LANES]; MAX_CELLS];
        for (cell, column) in cells.iter_mut().zip(transpose(simd, &rows)) {
            column.store_slice(cell);
        }
        self.compute_indices(simd, &cells)
    }
}

/// The moves of a metric in order: by direction, then by length.
fn list_pushes(geometry: &Geometry, order: [Move; 4]) -> Vec<Push> {
    let list_lengths = |direction: Move| {
        let side = if direction.offset().0 == 0 { geometry.size.width() } else { geometry.size.height() };
        1..if geometry.metric == Metric::Stm { 2 } else { side }
    };
    order.into_iter().flat_map(|direction| list_lengths(direction).map(move |len| Push::new(direction, len))).collect()
}

/// The cells through which the inverse of `push` takes a blank in `blank`, if it is legal.
fn trace_inverse(geometry: &Geometry, blank: usize, push: Push) -> Option<Vec<usize>> {
    let cells = std::iter::successors(Some(blank), |&cell| geometry.size.neighbour(cell, push.direction().opposite()));
    Some(cells.take(push.len() + 1).collect::<Vec<_>>()).filter(|cells| cells.len() > push.len())
}

/// The elements of a node with its blank in `blank`, apart from its tiles. `last_move` led there from the goal.
fn encode_constants(geometry: &Geometry, pushes: &[Push], blank: usize, last_move: Option<Move>) -> [u8; 16] {
    let is_allowed = |push: Push| {
        geometry.legal_moves(blank, last_move).contains(push.direction().opposite())
            && trace_inverse(geometry, blank, push).is_some()
    };
    let mut constants = [0; 16];
    for (index, &push) in pushes.iter().enumerate() {
        constants[MOVES_ELEMENT + index / 8] |= u8::from(is_allowed(push)) << (index % 8);
    }
    constants[BLANK_ELEMENT] = blank as u8;
    constants
}

impl ReverseMove {
    fn new(geometry: &Geometry, pushes: &[Push], blank: usize, push: Push) -> Self {
        let Some(cells) = (blank < geometry.size.cells()).then(|| trace_inverse(geometry, blank, push)).flatten()
        else {
            return Self::default();
        };
        let mut shuffle = std::array::from_fn(|element| element.min(MAX_CELLS) as u8);
        cells.array_windows().for_each(|&[from, to]| shuffle.swap(from, to));
        Self {
            shuffle,
            constants: encode_constants(geometry, pushes, cells[push.len()], Some(push.direction().opposite())),
        }
    }
}

/// Writes the boards from which `push` leads to one of `boards`, and returns their number.
#[inline(always)]
fn write_predecessors<S: Simd>(
    simd: S,
    boards: &[Node],
    (push_index, push): (usize, Push),
    reverse_moves: &[ReverseMove; 16],
    predecessors: &mut [Node],
) -> usize {
    let mut count = 0;
    for boards in boards.chunks(64) {
        for index in
            select_indices(boards, |board| board.tiles[MOVES_ELEMENT + push_index / 8 % 2] >> (push_index % 8) & 1 == 1)
        {
            let board = &boards[index];
            let reverse_move = &reverse_moves[usize::from(board.tiles[BLANK_ELEMENT] % 16)];
            let tiles = u8x16::from_slice(simd, &board.tiles)
                .swizzle_dyn_within_blocks(u8x16::from_slice(simd, &reverse_move.shuffle))
                | u8x16::from_slice(simd, &reverse_move.constants);
            predecessors[count] = Node { tiles: *tiles.as_array(), entry: prepend_push(push, board.entry) };
            count += 1;
        }
    }
    count
}

/// The indices of up to 64 `items` that satisfy `predicate`. Testing them all first overlaps their loads, and
/// leaves no branch on the result.
#[inline(always)]
fn select_indices<T>(items: &[T], predicate: impl Fn(&T) -> bool) -> SetBits {
    SetBits(items.iter().rev().fold(0, |mask, item| mask << 1 | u64::from(predicate(item))))
}

#[inline(always)]
fn prepend_push(push: Push, entry: u64) -> u64 {
    const FULL: u64 = 1 << (2 * MOVES_PER_ENTRY);
    let bit_count = 2 * push.len();
    let extended = entry << bit_count | (u64::MAX / 3 * push.direction() as u64) >> (64 - bit_count);
    if entry < FULL >> (bit_count - 2) { extended } else { FULL | (extended % FULL) }
}
