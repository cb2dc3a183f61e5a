//! The states that a search has visited, each with the move from its parent.

use std::collections::hash_map::Entry;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::state::{Node, SmallState, State};
use crate::{
    heuristic::Tiles,
    puzzle::{Geometry, Move, Push, cantor_rank, factorial},
    runtime::{StopReason, simd},
    search::{MemoryUsage, SearchContext},
};

pub(crate) trait VisitedSet<S: State> {
    fn new(cell_count: usize, context: &mut SearchContext) -> Result<Self, StopReason>
    where
        Self: Sized;

    /// Inserts a node and returns `true`, unless its state is present already.
    fn insert(&mut self, node: &Node<S>) -> bool;

    /// If `state` is present, the move from its parent. The root has none.
    fn get_last_move(&self, state: &S) -> Option<Option<Push>>;

    #[inline(always)]
    fn contains(&self, state: &S) -> bool {
        self.get_last_move(state).is_some()
    }

    /// Prefetches what inserting the children of `parent` will read, if that is likely to miss the CPU cache.
    fn prefetch_children(&self, _parent: &Node<S>, _geometry: &Geometry) {}

    fn memory_usage(&self) -> MemoryUsage;

    fn path_to_root(&self, node: &Node<S>, geometry: &Geometry) -> Vec<Move> {
        let (mut state, mut blank, mut moves) = (node.state.clone(), node.blank(), Vec::new());
        while let Some(push) = self.get_last_move(&state).flatten() {
            for step in std::iter::repeat_n(push.direction().opposite(), push.len()) {
                let next = geometry.neighbour(blank, step);
                (state, blank) = (state.swap_cells(blank, next), next);
                moves.push(step);
            }
        }
        moves
    }

    fn path_from_root(&self, node: &Node<S>, geometry: &Geometry) -> Vec<Move> {
        self.path_to_root(node, geometry).into_iter().rev().map(Move::opposite).collect()
    }
}

/// A byte for every permutation, by Cantor rank. It stores no keys, but is as large for one state as for all.
pub(crate) struct RankedSet {
    cell_count: usize,
    /// 0 for an unvisited state, so that a page becomes resident only when it is written.
    entries: Vec<u8>,
    len: usize,
}

impl RankedSet {
    /// 12! is 479 million, and 14! is 87 billion.
    pub const MAX_CELLS: usize = 12;
    const ROOT: u8 = 1;

    #[inline(always)]
    fn rank_state(&self, state: &SmallState) -> usize {
        cantor_rank((0..self.cell_count).map(|cell| state.get_tile(cell))) as usize
    }
}

impl VisitedSet<SmallState> for RankedSet {
    fn new(cell_count: usize, context: &mut SearchContext) -> Result<Self, StopReason> {
        context.reserve_memory(context.reserved_bytes() + factorial(cell_count))?;
        Ok(Self { cell_count, entries: vec![0; factorial(cell_count) as usize], len: 0 })
    }

    #[inline(always)]
    fn insert(&mut self, node: &Node<SmallState>) -> bool {
        let rank = self.rank_state(&node.state);
        let is_new = self.entries[rank] == 0;
        if is_new {
            self.entries[rank] = node.last_move.map_or(Self::ROOT, Push::to_byte);
            self.len += 1;
        }
        is_new
    }

    #[inline(always)]
    fn get_last_move(&self, state: &SmallState) -> Option<Option<Push>> {
        let entry = self.entries[self.rank_state(state)];
        (entry != 0).then(|| Push::from_byte(entry))
    }

    #[inline(always)]
    fn prefetch_children(&self, parent: &Node<SmallState>, geometry: &Geometry) {
        if self.cell_count == Self::MAX_CELLS {
            parent.find_child(
                geometry,
                &(),
                |_, _, _| (),
                |child, ()| {
                    simd::prefetch(&self.entries[self.rank_state(&child.state)]);
                    None::<()>
                },
            );
        }
    }

    fn memory_usage(&self) -> MemoryUsage {
        MemoryUsage { state_count: self.len as u64, bytes: self.entries.len() as u64, growth_bytes: 0 }
    }
}

/// A hash table, which grows with the search.
pub(crate) struct HashedSet<S> {
    cell_count: usize,
    entries: FxHashMap<S, Option<Push>>,
}

impl<S: State> VisitedSet<S> for HashedSet<S> {
    fn new(cell_count: usize, _: &mut SearchContext) -> Result<Self, StopReason> {
        /// Most searches of a 3x3 board then never rehash.
        const INITIAL_CAPACITY: usize = 1792;
        Ok(Self { cell_count, entries: FxHashMap::with_capacity_and_hasher(INITIAL_CAPACITY, FxBuildHasher) })
    }

    #[inline(always)]
    fn insert(&mut self, node: &Node<S>) -> bool {
        let Entry::Vacant(entry) = self.entries.entry(node.state.clone()) else { return false };
        entry.insert(node.last_move);
        true
    }

    #[inline(always)]
    fn get_last_move(&self, state: &S) -> Option<Option<Push>> {
        self.entries.get(state).copied()
    }

    fn memory_usage(&self) -> MemoryUsage {
        // The table has a control byte for each slot, and keeps an eighth of the slots free.
        let slot_bytes = (size_of::<(S, Option<Push>)>() + 1) * 8 / 7;
        MemoryUsage::new(self.entries.len(), self.entries.capacity(), slot_bytes, S::heap_bytes(self.cell_count))
    }
}
