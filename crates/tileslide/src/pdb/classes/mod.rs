//! Class PDBs for the multi-tile metric, on boards of up to 16 cells.
//!
//! One push moves tiles of several patterns, so PDBs are not additive here. Instead a *layout* maps the tiles to a few
//! classes, within which they are indistinguishable, and the bound is the maximum over several layouts. The PDB is
//! over [line states](lines), and holds the distance to the goal's *row* state. A search fixes the axis of its last
//! push, and for a vertical one uses the PDBs of the transposed goal. That makes each bound exact in parity, and takes
//! half a bit for each abstract 4x4 board.
//!
//! [`goal_pdb`] uses the same index and builder for goals whose own tiles are in classes.

mod builder;
mod coarsening;
mod goal_pdb;
mod graph;
mod index;
mod layout;
mod lines;
#[cfg(test)]
mod tests;

use fearless_simd::{prelude::*, u8x16};
pub(crate) use goal_pdb::{ClassBoard, GoalKey, GoalPdb, GoalReader};
use graph::SetGraph;
pub(crate) use index::Sequence;
use index::{ClassIndex, ClassShape, ClassSizes, HALF_LEN, Ranker};
use layout::Layout;
pub(crate) use lines::Lines;
use lines::gather;

use super::{BYTES_LOADED_PER_NS, Entry, FileKey, Pdb, PdbBits, PdbKey};
use crate::{
    puzzle::{Instance, Metric, Size, Symmetry},
    runtime::{SearchLimits, Shared, StopReason},
};

pub(crate) const MAX_CELLS: usize = 16;
/// The most layouts of a tier, for each axis of the last push.
pub(crate) const MAX_LAYOUTS: usize = 8;

const TRANSPOSITION: Symmetry = Symmetry { flip_rows: false, flip_columns: false, transpose: true };

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ClassKey {
    size: Size,
    blank_goal_cell: usize,
    layout: Layout,
}

impl ClassKey {
    /// The goal's row, and its sequence of classes.
    fn get_goal_state(self) -> (usize, Sequence) {
        let lines = Lines(self.size);
        (
            lines.get_cell_lines(self.blank_goal_cell)[0],
            lines.create_sequence(0, self.blank_goal_cell, 0, |cell| self.layout[cell]),
        )
    }

    fn count_states(self) -> u64 {
        Lines(self.size).count() as u64 * self.to_index_key().count_sequences()
    }

    fn to_graph(self) -> SetGraph {
        SetGraph { size: self.size, metric: Metric::Mtm }
    }
}

impl PdbKey for ClassKey {
    type Goal = (Size, usize);
    type Index = ClassIndex;
    type IndexKey = ClassShape;
    type Tier = ClassPdb;
    /// By the axis of the last push.
    type TierPlan = [Vec<Self>; 2];

    fn plan_tiers((size, blank_goal_cell): Self::Goal) -> Vec<(Self::TierPlan, Vec<Self>)> {
        let [row_tiers, column_tiers] = [Symmetry::default(), TRANSPOSITION].map(|symmetry| {
            let (size, blank_goal_cell) = (symmetry.map_size(size), symmetry.map_cell(size, blank_goal_cell));
            let create_keys = move |layouts: Vec<_>| {
                layouts.into_iter().map(|layout| Self { size, blank_goal_cell, layout }).collect()
            };
            layout::select_tiers(size, blank_goal_cell).into_iter().map(create_keys)
        });
        row_tiers.zip(column_tiers).map(<[Vec<_>; 2]>::from).map(|plan| (plan.clone(), plan.concat())).collect()
    }

    fn assemble_tier(
        (size, blank_goal_cell): Self::Goal,
        plan: &Self::TierPlan,
        pdbs: &[Shared<Pdb<Self>>],
    ) -> ClassPdb {
        let layouts = [(0, Symmetry::default()), (1, TRANSPOSITION)].map(|(axis, symmetry)| {
            let map_layout = |key: &Self| {
                let get_class = |tile| if tile < size.cells() { key.layout[symmetry.map_cell(size, tile)] } else { 0 };
                let pdb = pdbs.iter().find(|pdb| pdb.key == *key).expect("each layout has its PDB").clone();
                MappedLayout { pdb, classes_by_tile: std::array::from_fn(get_class) }
            };
            plan[axis].iter().map(map_layout).collect()
        });
        let lines = Lines(size);
        let mut shuffles = Box::new([[[0; _]; Lines::MAX_COUNT]; Lines::MAX_COUNT]);
        for (from, to) in (0..lines.count()).flat_map(|from| lines.list_crossing_lines(from).map(move |to| (from, to)))
        {
            shuffles[from][to] = lines.create_shuffle(from, to);
        }
        ClassPdb { lines, blank_goal_cell, layouts, shuffles }
    }

    fn to_index_key(self) -> ClassShape {
        let mut sizes = ClassSizes::default();
        Lines(self.size)
            .list_cells(0, self.blank_goal_cell)
            .for_each(|cell| sizes[usize::from(self.layout[cell])] += 1);
        ClassShape { class_sizes: sizes, first_len: HALF_LEN }
    }

    fn count_index_bytes(self) -> u64 {
        self.to_index_key().count_index_bytes()
    }

    fn build_index(self) -> ClassIndex {
        ClassIndex::new(self.to_index_key())
    }

    fn count_bytes(self, index: &ClassIndex) -> usize {
        Lines(self.size).count() * builder::count_set_words(index) * size_of::<u64>()
    }

    fn estimate_scratch_bytes(self, index: &ClassIndex) -> u64 {
        builder::estimate_scratch_bytes(self.to_graph(), index)
    }

    fn build_bits(self, index: &ClassIndex, limits: &SearchLimits) -> Result<PdbBits, StopReason> {
        let (line, classes) = self.get_goal_state();
        let goals = std::iter::once((line, index.create_ranker().rank_sequence(classes)));
        builder::build_pdb(self.to_graph(), index, goals, limits, |bits, states, distance| {
            *bits = (u64::from_le_bytes(*bits) | if distance & 2 == 0 { 0 } else { states }).to_le_bytes();
        })
    }

    fn estimate_build_ns(self) -> u64 {
        const COST_PER_STATE_NS: u64 = 9;
        self.count_states() * COST_PER_STATE_NS + self.count_index_bytes()
    }

    fn estimate_load_ns(self) -> u64 {
        self.count_states() / 8 / BYTES_LOADED_PER_NS + self.count_index_bytes() / 4
    }

    fn to_file_key(self) -> Option<FileKey> {
        const MIN_CACHED_STATES: u64 = 1_000_000;
        let Self { size, blank_goal_cell, layout } = self;
        let get_letter = |cell: usize| if cell == blank_goal_cell { '_' } else { char::from(b'a' + layout[cell]) };
        let mut header = [0; 12];
        header[..3].copy_from_slice(&[size.width(), size.height(), blank_goal_cell].map(|number| number as u8));
        header[4..]
            .copy_from_slice(&layout.iter().fold(0u64, |word, &class| word << 4 | u64::from(class)).to_le_bytes());
        let name = format!("mtm-{}", (0..size.cells()).map(get_letter).collect::<String>());
        (self.count_states() >= MIN_CACHED_STATES).then_some(FileKey { size, name, header })
    }
}

/// The class PDBs of one tier, mapped to one goal.
pub(crate) struct ClassPdb {
    pub lines: Lines,
    blank_goal_cell: usize,
    /// By the axis of the last push. Both have the same length.
    layouts: [Vec<MappedLayout>; 2],
    /// By line, then by crossing line.
    pub shuffles: Box<[[Sequence; Lines::MAX_COUNT]; Lines::MAX_COUNT]>,
}

struct MappedLayout {
    pdb: Shared<Pdb<ClassKey>>,
    classes_by_tile: Sequence,
}

/// The number of edges to the goal's line state, in each layout.
pub(crate) type Distances = [u8; MAX_LAYOUTS];

/// A board's distances, by the axis of the first push and then of the last.
pub(crate) type ClassPdbState = [[Distances; 2]; 2];

impl ClassPdb {
    pub fn layout_count(&self) -> usize {
        self.layouts[0].len()
    }

    /// The line state of `instance` on `axis`. The blank's goal cell, which is in class 0, pads the sequence.
    pub fn get_start_state(&self, instance: &Instance, axis: usize) -> (usize, Sequence) {
        let get_tile = |cell| instance.goal_cells[cell] as u8;
        let tiles = self.lines.create_sequence(axis, instance.blank, self.blank_goal_cell as u8, get_tile);
        (self.lines.get_cell_lines(instance.blank)[axis], tiles)
    }

    pub fn get_goal_state(&self, axis: usize) -> (usize, Sequence) {
        let blank = self.blank_goal_cell;
        (
            self.lines.get_cell_lines(blank)[axis],
            self.lines.create_sequence(axis, blank, blank as u8, |cell| cell as u8),
        )
    }

    /// Reads the states of `line` in one layout.
    pub fn create_reader(&self, last_axis: usize, layout_index: usize, line: usize) -> ClassReader<'_> {
        let MappedLayout { pdb, classes_by_tile } = &self.layouts[last_axis][layout_index];
        let line = if last_axis == 0 { line } else { self.lines.transpose_line(line) };
        let bits = &pdb.bits[line * builder::count_set_words(&pdb.index) * size_of::<u64>()..];
        ClassReader { classes_by_tile: *classes_by_tile, ranker: pdb.index.create_ranker(), bits }
    }

    /// `instance` must be solvable.
    pub fn evaluate_root(&self, instance: &Instance) -> ClassPdbState {
        [0, 1].map(|first_axis| {
            let (line, tiles) = self.get_start_state(instance, first_axis);
            [0, 1].map(|last_axis| {
                let mut distances = Distances::default();
                for (layout_index, distance) in distances[..self.layout_count()].iter_mut().enumerate() {
                    *distance = self.compute_distance(last_axis, layout_index, line, tiles);
                }
                distances
            })
        })
    }

    /// The distance of a line state.
    fn compute_distance(&self, last_axis: usize, layout_index: usize, mut line: usize, mut tiles: Sequence) -> u8 {
        let classify_tiles = |tiles| gather(self.layouts[last_axis][layout_index].classes_by_tile, tiles);
        let find_entry = |line, tiles| {
            let reader = self.create_reader(last_axis, layout_index, line);
            reader.get_entry(classify_tiles(tiles))
        };
        let (goal_line, goal_tiles) = self.get_goal_state(last_axis);
        // The axis gives bit 0 of the distance and the PDB bit 1. `residue + 4` cannot underflow.
        let (mut residue, mut distance) =
            ((self.lines.get_axis(line) ^ last_axis) as u8 + (find_entry(line, tiles).read_bit() & 2), 0);
        while line != goal_line || classify_tiles(tiles) != classify_tiles(goal_tiles) {
            let mut neighbours =
                self.lines.list_crossing_lines(line).map(|next| (next, gather(tiles, self.shuffles[line][next])));
            let closer_state =
                neighbours.find(|&(line, tiles)| find_entry(line, tiles).decode_distance(residue + 4) == residue + 3);
            (line, tiles) = closer_state.expect("a solvable board has a neighbour that is closer to the goal");
            (residue, distance) = ((residue + 3) % 4, distance + 1);
        }
        distance
    }
}

/// What a lookup reads for one layout and line, without indirection.
#[derive(Clone, Copy)]
pub(crate) struct ClassReader<'a> {
    classes_by_tile: Sequence,
    ranker: Ranker<'a>,
    bits: &'a [u8],
}

impl<'a> ClassReader<'a> {
    #[inline(always)]
    pub fn find_entry<S: Simd>(&self, simd: S, tiles: &Sequence) -> Entry<'a> {
        let classes =
            u8x16::from_slice(simd, &self.classes_by_tile).swizzle_dyn_within_blocks(u8x16::from_slice(simd, tiles));
        self.get_entry(*classes.as_array())
    }

    #[inline(always)]
    fn get_entry(&self, classes: Sequence) -> Entry<'a> {
        let rank = self.ranker.rank_sequence(classes);
        Entry::new(self.bits, rank)
    }
}
