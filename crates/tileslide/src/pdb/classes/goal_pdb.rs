//! Class PDBs for a goal of classes, in either metric, on boards of up to 25 cells.
//!
//! The BFS starts from every board that satisfies the goal, so the graph is not bipartite, and an entry is a byte. If the
//! goal's own classes fit a tier, its PDB is exact.

use std::array;

use super::{
    Lines, builder,
    coarsening::{self, ClassMap},
    graph::SetGraph,
    index::{ClassIndex, ClassShape, Ranker},
};
use crate::{
    pdb::{FileKey, Pdb, PdbBits, PdbKey},
    puzzle::{BLANK_CLASS, Metric, PackedGoal},
    runtime::{SearchLimits, SetBits, Shared, StopReason},
};

/// The class in each cell.
pub(crate) type ClassBoard = [u8; 32];

/// A goal of classes in a metric: a puzzle's own, or one with merged classes that identifies a PDB.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct GoalKey {
    pub goal: PackedGoal,
    pub metric: Metric,
}

impl GoalKey {
    fn to_graph(self) -> SetGraph {
        SetGraph { size: self.goal.size, metric: self.metric }
    }
}

impl PdbKey for GoalKey {
    type Goal = Self;
    type Index = ClassIndex;
    type IndexKey = ClassShape;
    type Tier = GoalPdb;
    type TierPlan = Vec<(ClassMap, Self)>;

    fn plan_tiers(key: Self) -> Vec<(Self::TierPlan, Vec<Self>)> {
        let goal = key.goal.unpack();
        let plan_tier = |maps: Vec<ClassMap>| {
            let create_key =
                |map: &ClassMap| Self { goal: PackedGoal::new(&coarsening::merge_classes(&goal, map)), ..key };
            let keys: Vec<_> = maps.iter().map(create_key).collect();
            (maps.into_iter().zip(keys.clone()).collect(), keys)
        };
        coarsening::select_tiers(&goal, key.to_graph().count_sets()).into_iter().map(plan_tier).collect()
    }

    fn assemble_tier(key: Self, plan: &Self::TierPlan, pdbs: &[Shared<Pdb<Self>>]) -> GoalPdb {
        let (graph, size) = (key.to_graph(), key.goal.size);
        let map_layout = |(map, key): &(ClassMap, Self)| {
            let pdb = pdbs.iter().find(|pdb| pdb.key == *key).expect("each layout has its PDB").clone();
            let get_digit = |class: usize| map.get(class).map_or(0, |&class| u64::from(class.saturating_sub(1)));
            let create_terms = |position| array::from_fn(|class| pdb.index.get_weight(position) * get_digit(class));
            MappedLayout { terms: (0..size.cells() - 1).map(create_terms).collect(), pdb }
        };
        let create_state = |index: usize| {
            let (blank, axis) = (index / 2, index % 2 % graph.count_axes());
            (graph.get_set(axis, blank), Lines(size).list_cells(axis, blank).map(|cell| cell as u8).collect())
        };
        GoalPdb {
            layouts: plan.iter().map(map_layout).collect(),
            states: (0..2 * size.cells()).map(create_state).collect(),
        }
    }

    fn to_index_key(self) -> ClassShape {
        ClassShape::from_goal(&self.goal.unpack()).expect("a layout has few classes")
    }

    fn count_index_bytes(self) -> u64 {
        self.to_index_key().count_index_bytes()
    }

    fn build_index(self) -> ClassIndex {
        ClassIndex::new(self.to_index_key())
    }

    fn count_bytes(self, index: &ClassIndex) -> usize {
        self.to_graph().count_sets() * 64 * builder::count_set_words(index)
    }

    fn estimate_scratch_bytes(self, index: &ClassIndex) -> u64 {
        builder::estimate_scratch_bytes(self.to_graph(), index)
    }

    fn build_bits(self, index: &ClassIndex, limits: &SearchLimits) -> Result<PdbBits, StopReason> {
        let (graph, goal) = (self.to_graph(), self.goal.unpack());
        let list_states = |board: Vec<u16>| {
            let blank = board.iter().position(|&class| class == BLANK_CLASS).expect("a board has a blank");
            (0..graph.count_axes()).map(move |axis| {
                let digits = Lines(graph.size).list_cells(axis, blank).map(|cell| board[cell] as u8 - 1);
                (graph.get_set(axis, blank), index.rank_digits(digits))
            })
        };
        // A path through n line states has n pushes.
        let first_distance = usize::from(self.metric == Metric::Mtm);
        builder::build_pdb::<64>(
            graph,
            index,
            goal.list_boards().flat_map(list_states),
            limits,
            |entries, states, distance| {
                let distance = u8::try_from(first_distance + distance).unwrap_or(u8::MAX);
                SetBits(states).for_each(|bit| entries[bit % 64] = distance);
            },
        )
    }

    fn estimate_build_ns(self) -> u64 {
        const COST_PER_STATE_NS: u64 = 8;
        const COST_PER_SET_NS: u64 = 5000;
        let (shape, set_count) = (self.to_index_key(), self.to_graph().count_sets() as u64);
        set_count * (shape.count_sequences() * COST_PER_STATE_NS + COST_PER_SET_NS) + shape.count_index_bytes() / 4
    }

    fn estimate_load_ns(self) -> u64 {
        self.estimate_build_ns()
    }

    /// There are too many goals of classes to keep the PDBs of each.
    fn to_file_key(self) -> Option<FileKey> {
        None
    }
}

/// The PDBs of one tier, mapped to the classes of its goal.
pub(crate) struct GoalPdb {
    layouts: Vec<MappedLayout>,
    /// By the blank's cell, then by axis: the set of a board's state, and the cells of its sequence.
    states: Vec<(usize, Vec<u8>)>,
}

struct MappedLayout {
    pdb: Shared<Pdb<GoalKey>>,
    /// By position, then by class: what a tile adds to the packed halves of a sequence.
    terms: Vec<[u64; 32]>,
}

/// What a lookup reads for one layout, without indirection.
pub(crate) struct GoalReader<'a> {
    states: &'a [(usize, Vec<u8>)],
    terms: &'a [[u64; 32]],
    ranker: Ranker<'a>,
    set_len: usize,
    entries: &'a [u8],
}

impl GoalPdb {
    pub fn create_readers(&self) -> Vec<GoalReader<'_>> {
        let readers = self.layouts.iter().map(|MappedLayout { pdb, terms }| GoalReader {
            states: &self.states,
            terms,
            ranker: pdb.index.create_ranker(),
            set_len: 64 * builder::count_set_words(&pdb.index),
            entries: &pdb.bits,
        });
        readers.collect()
    }
}

impl<'a> GoalReader<'a> {
    /// A lower bound on the distance of a board. In the multi-tile metric, it is for paths whose first push is along
    /// `axis`, and is at least 1.
    #[inline(always)]
    pub fn find_entry(&self, board: &ClassBoard, blank: usize, axis: usize) -> &'a u8 {
        let (set, cells) = &self.states[2 * blank + axis];
        let terms =
            self.terms.iter().zip(cells).map(|(terms, &cell)| terms[usize::from(board[usize::from(cell) % 32]) % 32]);
        &self.entries[set * self.set_len + self.ranker.rank_halves(bytemuck::cast(terms.sum::<u64>()))]
    }
}
