//! Expands a batch of nodes at once.
//!
//! A PDB lookup is a cache miss. So in one round for each partition, short loops compute and prefetch the entries of
//! all the children, and another reads them and prunes the children that exceed the f-bound. The misses overlap, and
//! no loop has a branch that depends on a PDB.

use std::array;

use fearless_simd::Simd;

use super::{MAX_PARTITIONS, SingleTileTree};
use crate::{
    pdb::{
        Entry,
        additive::{PatternMove, PatternState, PdbReader, PendingEntry},
    },
    puzzle::Instance,
    search::batched_ida::{
        automaton::{Automaton, State},
        iteration::{BatchExpander, MAX_BATCH_LEN, Path, SearchTree},
    },
};

const MAX_CHILDREN: usize = 4 * MAX_BATCH_LEN;
/// An *edge* is the blank's cell times four, plus the index of its move in the move order.
const MAX_EDGES: usize = 4 * 32;

/// The first moves of a path, two bits each from the top of the first word. Later ones overflow into the last word.
#[derive(Clone, Copy, Default)]
pub(super) struct PathPrefix([u32; 5]);

impl PathPrefix {
    pub const MAX_LEN: usize = 64;

    #[inline(always)]
    fn set_move(&mut self, depth: usize, move_index: usize) {
        self.0[(depth / 16).min(4)] |= (move_index as u32) << 30 >> (2 * depth % 32);
    }

    /// A number that compares as the paths do in the move order.
    #[inline(always)]
    pub fn rank(self) -> u128 {
        self.0[..4].iter().fold(0, |rank, &word| rank << 32 | u128::from(word))
    }
}

/// A board, with `N` partitions of up to `P` patterns.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct Node<const N: usize, const P: usize> {
    patterns: [[PatternState; P]; N],
    /// The goal cell of each cell's tile. The blank's element is stale.
    tiles: [u8; 32],
    prefix: PathPrefix,
    automaton_state: State,
    /// For each partition, (f-bound - f) / 2: the number of moves that may still raise its h.
    slack: [u8; N],
    depth: u16,
    blank: u8,
}

impl<const N: usize, const P: usize> Node<N, P> {
    /// The root of `tree` must be within `f_bound`.
    pub fn new_root(tree: SingleTileTree, f_bound: usize) -> Self {
        Self {
            patterns: array::from_fn(|partition| array::from_fn(|pattern| tree.root[partition].patterns[pattern])),
            tiles: array::from_fn(|cell| tree.instance.goal_cells.get(cell).map_or(0, |&tile| tile as u8)),
            prefix: PathPrefix::default(),
            automaton_state: tree.automaton.start,
            slack: array::from_fn(|partition| ((f_bound - usize::from(tree.root[partition].bound)) / 2) as u8),
            depth: 0,
            blank: tree.instance.blank as u8,
        }
    }

    pub fn min_slack(&self) -> u8 {
        self.slack.into_iter().fold(u8::MAX, u8::min)
    }

    /// Nodes of one depth and stratum have subtrees of similar sizes.
    pub fn get_stratum(&self) -> (u8, usize) {
        let surplus: usize = self.slack.iter().map(|&slack| usize::from(slack - self.min_slack()).min(2)).sum();
        (self.min_slack(), surplus / (N - 1))
    }

    /// `root` is the instance at the root of the tree.
    pub fn to_instance(self, root: &Instance) -> Instance {
        let mut goal_cells: crate::puzzle::PerCell<u16> =
            self.tiles[..root.size.cells()].iter().map(|&tile| tile.into()).collect();
        goal_cells[usize::from(self.blank)] = root.blank_goal_cell() as u16;
        Instance { goal_cells, blank: self.blank.into(), classes: None, ..*root }
    }
}

/// The read-only tables that the threads of an iteration share. A pattern's index is its partition times `P`, plus its
/// index in that.
pub(super) struct ExpansionTables<'a, const N: usize, const P: usize> {
    automaton: &'a Automaton,
    f_bound: u16,
    readers: [[PdbReader<'a>; P]; N],
    /// By edge, then by pattern.
    pattern_moves: [[[PatternMove; P]; N]; MAX_EDGES],
    /// By the set of partitions without slack, then by tile: the tile's pattern for each round. Those partitions come
    /// first, as only they can prune.
    patterns_by_round: Vec<[[u8; N]; 32]>,
    /// For each cell of the blank, a bit for the index of each legal move.
    legal_moves: [u8; 32],
    /// By edge, the blank's next cell.
    targets: [u8; MAX_EDGES],
}

impl<'a, const N: usize, const P: usize> ExpansionTables<'a, N, P> {
    pub fn new(SingleTileTree { instance, partitions, automaton, .. }: SingleTileTree<'a>, f_bound: usize) -> Self {
        let (size, moves) = (instance.size, automaton.order.moves());
        let (mut legal_moves, mut targets) = ([0; 32], [0; MAX_EDGES]);
        let mut pattern_moves = [[[PatternMove::default(); P]; N]; MAX_EDGES];
        for edge_index in 0..4 * size.cells() {
            let (blank, move_index) = (edge_index / 4, edge_index % 4);
            if let Some(target) = size.neighbour(blank, moves[move_index]) {
                legal_moves[blank] |= 1 << move_index;
                targets[edge_index] = target as u8;
                for (pattern_moves, partition) in pattern_moves[edge_index].iter_mut().zip(partitions) {
                    for (pattern, pattern_move) in pattern_moves[..partition.pattern_count()].iter_mut().enumerate() {
                        *pattern_move = *partition.get_move(pattern, blank, moves[move_index]);
                    }
                }
            }
        }
        let readers =
            array::from_fn(|partition| array::from_fn(|pattern| partitions[partition].create_reader(pattern)));
        let list_patterns = |tight_partitions: usize| {
            let list_partitions = |bit| (0..N).filter(move |partition| tight_partitions >> partition & 1 == bit);
            let mut partition_indices = list_partitions(1).chain(list_partitions(0));
            let order: [usize; N] = array::from_fn(|_| partition_indices.next().unwrap_or(0));
            array::from_fn(|tile| {
                order.map(|partition| (partition * P) as u8 + partitions[partition].patterns_by_tile[tile])
            })
        };
        let patterns_by_round = (0..1 << N).map(list_patterns).collect();
        Self { automaton, f_bound: f_bound as u16, readers, pattern_moves, patterns_by_round, legal_moves, targets }
    }
}

/// A move from a node of the batch.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
struct Child<const N: usize> {
    /// By partition.
    slack: [u8; N],
    /// For each round, the pattern that moves.
    patterns: [u8; N],
    parent_index: u8,
    edge_index: u8,
}

struct Expander<'a, const N: usize, const P: usize> {
    tables: &'a ExpansionTables<'a, N, P>,
    children: [Child<N>; MAX_CHILDREN],
    /// By round, then by child: the new state of the pattern that moved.
    child_patterns: [[PatternState; MAX_CHILDREN]; N],
    /// The indices of the children that are not yet pruned, and their entries in the current round.
    survivors: [u8; MAX_CHILDREN],
    pending_entries: [PendingEntry<'a>; MAX_CHILDREN],
    entries: [Entry<'a>; MAX_CHILDREN],
}

impl<const N: usize, const P: usize> SearchTree for ExpansionTables<'_, N, P> {
    type Node = Node<N, P>;

    #[inline(always)]
    fn create_expander(&self) -> impl BatchExpander<Node<N, P>> {
        Expander {
            tables: self,
            children: [Child { slack: [0; N], patterns: [0; N], parent_index: 0, edge_index: 0 }; MAX_CHILDREN],
            child_patterns: [[PatternState::default(); MAX_CHILDREN]; N],
            survivors: [0; MAX_CHILDREN],
            pending_entries: [PendingEntry::EMPTY; MAX_CHILDREN],
            entries: [Entry::EMPTY; MAX_CHILDREN],
        }
    }

    #[inline(always)]
    fn is_goal(&self, node: &Node<N, P>) -> bool {
        node.depth + 2 * u16::from(node.slack[0]) == self.f_bound
    }

    #[inline(always)]
    fn get_path(&self, node: &Node<N, P>) -> Path {
        (node.prefix.rank(), node.depth.into())
    }
}

impl<const N: usize, const P: usize> BatchExpander<Node<N, P>> for Expander<'_, N, P> {
    #[inline(always)]
    fn expand_batch<S: Simd>(
        &mut self,
        _: S,
        parents: &[Node<N, P>; MAX_BATCH_LEN],
        parent_count: usize,
        out: &mut Vec<Node<N, P>>,
    ) -> (usize, bool) {
        let generated_count = self.generate_children(&parents[..parent_count]);
        let mut len = self.prune_children::<true>(parents, 0, generated_count);
        for round in 1..N {
            len = self.prune_children::<false>(parents, round, len);
        }

        let (tables, first_index, mut has_goal) = (self.tables, out.len(), false);
        let survivors = self.survivors[..len].iter().map(|&index| usize::from(index));
        out.extend(
            survivors.clone().map(|index| parents[usize::from(self.children[index].parent_index) % MAX_BATCH_LEN]),
        );
        for (node, child_index) in out[first_index..].iter_mut().zip(survivors) {
            let child = &self.children[child_index];
            let edge_index = usize::from(child.edge_index) % MAX_EDGES;
            for (round, patterns) in self.child_patterns.iter().enumerate() {
                node.patterns.as_flattened_mut()[Self::get_pattern(child, round)] = patterns[child_index];
            }
            node.slack = child.slack;
            node.blank = tables.targets[edge_index];
            node.tiles[edge_index / 4] = node.tiles[usize::from(node.blank) % 32];
            node.automaton_state = tables.automaton.get_next_state(node.automaton_state, edge_index % 4);
            node.prefix.set_move(node.depth.into(), edge_index % 4);
            node.depth += 1;
            has_goal |= tables.is_goal(node);
        }
        (generated_count, has_goal)
    }
}

impl<const N: usize, const P: usize> Expander<'_, N, P> {
    /// The clamp does not alter the value; it lets the compiler elide the bounds checks of the arrays that it indexes.
    #[inline(always)]
    fn get_pattern(child: &Child<N>, round: usize) -> usize {
        let pattern = usize::from(child.patterns[round]);
        if (N * P).is_power_of_two() { pattern % (N * P) } else { pattern.min(N * P - 1) }
    }

    #[inline(always)]
    fn generate_children(&mut self, parents: &[Node<N, P>]) -> usize {
        const { assert!(N <= MAX_PARTITIONS) };
        let (tables, mut len) = (self.tables, 0);
        let patterns_by_round = &tables.patterns_by_round[..1 << N];
        for (parent_index, parent) in parents.iter().enumerate() {
            tables.automaton.prefetch(parent.automaton_state);
            let blank = usize::from(parent.blank) % 32;
            let allowed_moves = u32::from(parent.automaton_state.allowed_moves() & tables.legal_moves[blank]);
            let tight_partitions: usize =
                (0..N).map(|partition| usize::from(parent.slack[partition] == 0) << partition).sum();
            let patterns_by_tile = &patterns_by_round[tight_partitions];
            for move_index in (0..4).rev() {
                let tile = parent.tiles[usize::from(tables.targets[4 * blank + move_index]) % 32];
                self.children[len % MAX_CHILDREN] = Child {
                    slack: parent.slack,
                    patterns: patterns_by_tile[usize::from(tile) % 32],
                    parent_index: parent_index as u8,
                    edge_index: (4 * blank + move_index) as u8,
                };
                len += (allowed_moves >> move_index & 1) as usize;
            }
        }
        len
    }

    /// Looks up `len` surviving children in one partition, and returns how many are within the f-bound.
    #[inline(always)]
    fn prune_children<const IS_FIRST: bool>(
        &mut self,
        parents: &[Node<N, P>; MAX_BATCH_LEN],
        round: usize,
        len: usize,
    ) -> usize {
        let (tables, len, child_patterns) = (self.tables, len.min(MAX_CHILDREN), &mut self.child_patterns[round]);
        for position in 0..len {
            let child_index = if IS_FIRST { position } else { self.survivors[position].into() };
            let child = &self.children[child_index];
            let (parent, pattern) =
                (&parents[usize::from(child.parent_index) % MAX_BATCH_LEN], Self::get_pattern(child, round));
            let pattern_move = &tables.pattern_moves[usize::from(child.edge_index) % MAX_EDGES].as_flattened()[pattern];
            let (state, pending) = tables.readers.as_flattened()[pattern]
                .apply_move(&parent.patterns.as_flattened()[pattern], pattern_move);
            pending.prefetch();
            (child_patterns[child_index], self.pending_entries[position]) = (state, pending);
        }
        for (pending, entry) in self.pending_entries[..len].iter().zip(&mut self.entries) {
            *entry = pending.to_entry();
            entry.prefetch();
        }
        let mut survivor_count = 0;
        for position in 0..len {
            let child_index = if IS_FIRST { position } else { self.survivors[position].into() };
            let increase = child_patterns[child_index].update_distance(self.entries[position]);
            let child = &mut self.children[child_index];
            let slack = &mut child.slack[Self::get_pattern(child, round) / P];
            self.survivors[survivor_count % MAX_CHILDREN] = child_index as u8;
            survivor_count += usize::from(*slack >= increase);
            *slack = slack.wrapping_sub(increase);
        }
        survivor_count
    }
}
