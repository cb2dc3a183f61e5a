//! Boards of up to 10 cells: one table holds the solution of every board.

mod pairs;
mod reverse_bfs;

use fearless_simd::{dispatch, prelude::*, u8x16, u8x32};
pub(crate) use pairs::look_up_pairs;
use reverse_bfs::{Cells, MOVES_PER_ENTRY, Node};
pub(crate) use reverse_bfs::{MAX_CELLS, StateSpace};

use crate::{
    puzzle::{Board, BoardBatch, Metric, Moves, Order},
    runtime::{HugePageBuffer, SetBits, StopReason, simd},
};

/// The first shortest solution of every board, for one state space and one move order.
pub(crate) struct LookupTable {
    space: StateSpace,
    storage: Storage,
}

enum Storage {
    #[cfg_attr(target_family = "wasm", expect(dead_code))]
    Embedded(&'static [u8]),
    Built(HugePageBuffer),
}

#[derive(Clone, Copy)]
struct Entries<'a>(&'a [u64]);

impl Entries<'_> {
    /// An unused lane may have any `index`, and gets an arbitrary entry.
    #[inline(always)]
    fn get(self, index: u32) -> Entry {
        Entry(self.0[(index as usize).min(self.0.len() - 1)])
    }
}

/// The first 31 moves of a solution, or the fact that there is none.
#[derive(Clone, Copy, Default)]
pub(crate) struct Entry(u64);

impl Entry {
    #[inline(always)]
    pub fn is_solvable(self) -> bool {
        self.0 != 0
    }

    /// The moves at two bits each, first move lowest, and their number.
    #[inline(always)]
    pub fn to_packed_moves(self) -> (u64, usize) {
        let marker_bit = (self.0 | 1).ilog2();
        (self.0 & !(1 << marker_bit), marker_bit as usize / 2)
    }

    /// Whether the solution may continue after these moves.
    #[inline(always)]
    pub fn is_full(self) -> bool {
        self.0 >> (2 * MOVES_PER_ENTRY) != 0
    }

    #[inline(always)]
    pub fn to_moves(self) -> Moves {
        let (word, len) = self.to_packed_moves();
        Moves::from_word(word, len)
    }

    /// The moves of a full entry, without a last push that it may have cut short.
    fn to_complete_moves(self, metric: Metric) -> Moves {
        let (word, mut len) = self.to_packed_moves();
        if metric == Metric::Mtm {
            // The highest difference between consecutive steps is the start of the last push.
            len = ((word ^ word << 2) % (1 << (2 * len))).ilog2() as usize / 2;
        }
        Moves::from_word(word % (1 << (2 * len)), len)
    }
}

impl LookupTable {
    pub fn build(space: StateSpace, order: Order) -> Result<Self, StopReason> {
        let mut buffer = HugePageBuffer::new(space.table_len() * size_of::<u64>())?;
        run_reverse_bfs(space, order, bytemuck::cast_slice_mut(&mut buffer), &mut |_| ());
        Ok(Self { space, storage: Storage::Built(buffer) })
    }

    /// The table of the judges' goal and order, which the build script made.
    #[cfg(not(target_family = "wasm"))]
    #[inline]
    pub fn get_embedded(space: StateSpace, order: Order) -> Option<&'static Self> {
        #[repr(align(8))]
        struct Aligned<T: ?Sized>(T);
        const fn embed_table(metric: Metric, bytes: &'static Aligned<[u8]>) -> LookupTable {
            let space = StateSpace { size: crate::puzzle::Size::EIGHT, blank_goal_cell: 8, metric };
            LookupTable { space, storage: Storage::Embedded(&bytes.0) }
        }
        static STM: &Aligned<[u8]> = &Aligned(*include_bytes!(concat!(env!("OUT_DIR"), "/stm.bin")));
        static MTM: &Aligned<[u8]> = &Aligned(*include_bytes!(concat!(env!("OUT_DIR"), "/mtm.bin")));
        static TABLES: [LookupTable; 2] = [embed_table(Metric::Stm, STM), embed_table(Metric::Mtm, MTM)];
        Some(&TABLES[space.metric as usize]).filter(|table| table.space == space && order == Order::default())
    }

    /// A page would download the table more slowly than it can build it.
    #[cfg(target_family = "wasm")]
    pub fn get_embedded(_: StateSpace, _: Order) -> Option<&'static Self> {
        None
    }

    pub fn metric(&self) -> Metric {
        self.space.metric
    }

    #[inline(always)]
    fn entries(&self) -> Entries<'_> {
        Entries(bytemuck::cast_slice(match &self.storage {
            Storage::Embedded(bytes) => bytes,
            Storage::Built(buffer) => buffer,
        }))
    }

    /// Writes the entry of each lane of `batch` that has a bit in `lanes`, and of no lane of another size.
    pub fn look_up(&self, batch: &BoardBatch, labels: Labels, lanes: u32, entries: &mut [Entry; BoardBatch::LANES]) {
        let (indices, table) = (self.compute_indices(&batch.cells, labels), self.entries());
        if lanes == batch.used_lanes() {
            return *entries = indices.map(|index| table.get(index));
        }
        SetBits(lanes.into()).for_each(|lane| entries[lane] = table.get(indices[lane]));
    }

    fn compute_indices(&self, cells: &Cells, labels: Labels) -> [u32; BoardBatch::LANES] {
        dispatch!(simd::detect_level(), simd => {
            let labels = u8x32::block_splat(u8x16::from_slice(simd, &labels.0));
            let mut relabelled = *cells;
            for cell in &mut relabelled {
                labels.swizzle_dyn_within_blocks(u8x32::from_slice(simd, cell)).store_slice(cell);
            }
            self.space.compute_indices(simd, &relabelled)
        })
    }

    /// The solution of one board, if it has one.
    pub fn find_solution(&self, start: &Board, goal: &Board) -> Option<Moves> {
        let labels = Labels::new(goal);
        let find_entry = |board: &Board| {
            let mut cells = [[0; BoardBatch::LANES]; MAX_CELLS];
            cells.iter_mut().zip(board.tiles()).for_each(|(cell, &tile)| *cell = [tile as u8; BoardBatch::LANES]);
            self.entries().get(self.compute_indices(&cells, labels)[0])
        };
        let mut entry = Some(find_entry(start)).filter(|entry| entry.is_solvable())?;
        if !entry.is_full() {
            return Some(entry.to_moves());
        }
        let (mut moves, mut board) = (Moves::default(), start.clone());
        while entry.is_full() {
            let prefix = entry.to_complete_moves(self.space.metric);
            board.apply_moves(prefix.iter()).ok()?;
            moves.append(&prefix);
            entry = find_entry(&board);
        }
        moves.append(&entry.to_moves());
        Some(moves)
    }
}

impl StateSpace {
    #[inline]
    pub(crate) fn from_goal(goal: &Board, metric: Metric) -> Self {
        Self { size: goal.size(), blank_goal_cell: goal.blank(), metric }
    }

    /// Passes the boards at each distance from the goal to `visit`, starting from 0.
    pub(crate) fn for_each_layer(self, mut visit: impl FnMut(&mut dyn ExactSizeIterator<Item = RelabelledBoard>)) {
        run_reverse_bfs(self, Order::default(), &mut vec![0; self.table_len()], &mut |layer| {
            visit(&mut layer.iter().map(|node| RelabelledBoard(std::array::from_fn(|cell| node.tiles[cell]))));
        });
    }
}

fn run_reverse_bfs(space: StateSpace, order: Order, table: &mut [u64], visit: &mut dyn FnMut(&[Node])) {
    dispatch!(simd::detect_level(), simd => space.build_table(simd, order.moves(), table, visit));
}

/// For each tile, the label that puts the goal in ascending order.
#[derive(Clone, Copy)]
pub(crate) struct Labels([u8; 16]);

impl Labels {
    pub fn new(goal: &Board) -> Self {
        let (mut labels, tiles) = ([0; 16], goal.tiles().iter().filter(|&&tile| tile != 0));
        tiles.zip(1..).for_each(|(&tile, label)| labels[usize::from(tile)] = label);
        Self(labels)
    }
}

/// A board of a [`StateSpace`], as the label in each cell.
#[derive(Clone, Copy)]
pub(crate) struct RelabelledBoard([u8; MAX_CELLS]);

impl RelabelledBoard {
    /// The board with the tiles of `goal`, which must belong to the same state space.
    pub fn to_board(self, goal: &Board) -> Board {
        let tiles = self.0[..goal.size().cells()].iter().map(|&label| goal.get_tile_by_rank(label.into()));
        Board::from_valid(goal.size(), tiles.collect())
    }
}
