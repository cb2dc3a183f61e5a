//! Iterations in the multi-tile metric, on class PDBs, for boards of up to 16 cells.
//!
//! A node is a [line state](crate::pdb::classes::Lines), and its children are the crossing lines other than the one
//! that it came from. As in the single-tile metric, each round prefetches and then reads one entry for every child.

use std::array;

use fearless_simd::{prelude::*, u8x16};
use smallvec::SmallVec;

use super::{
    Iteration,
    iteration::{BatchExpander, MAX_BATCH_LEN, Path, SearchTree, expand_layer},
};
use crate::{
    pdb::{
        Entry,
        classes::{ClassPdb, ClassPdbState, ClassReader, Distances, Lines, MAX_LAYOUTS, Sequence},
    },
    puzzle::{Instance, Moves, Order},
    runtime::{StopReason, sort_by_rank},
    search::SearchContext,
};

/// A line has up to eight cells.
const MAX_CHILDREN: usize = 8 * MAX_BATCH_LEN;
/// The bits of a path's rank that select its root.
const ROOT_BITS: u8 = 4;

#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Node {
    tiles: Sequence,
    /// The index of each push among its siblings, from the top bit down.
    rank: u128,
    distances: Distances,
    free_rank_bits: u8,
    /// The edges that are left within the f-bound.
    remaining_edge_count: u8,
    line: u8,
    /// The crossing line on which the blank entered `line`.
    entry_line: u8,
    last_axis: u8,
}

/// The children of a node with the blank entering from one line, in reverse move order.
#[derive(Clone, Default)]
struct Successors {
    lines: SmallVec<u8, 8>,
    rank_bits: u8,
}

struct Tree<'a> {
    pdb: &'a ClassPdb,
    f_bound: usize,
    /// By the axis of the last push, then by line, then by layout.
    readers: Vec<ClassReader<'a>>,
    /// By entry line.
    successors: [Successors; Lines::MAX_COUNT],
    /// By the axis of the last push.
    goals: [(usize, Sequence); 2],
    /// For each set of layouts, a list of all the layouts in four bits each, those of the set first.
    layout_orders: Vec<u32>,
}

/// The solutions of up to `f_bound` pushes that have its parity, in move order: by direction, then by length. `root` is
/// the state of `instance` in `pdb`.
pub(crate) fn run_multi_tile_iteration(
    iteration: Iteration,
    instance: &Instance,
    (pdb, root): (&ClassPdb, &ClassPdbState),
    order: Order,
    context: &mut SearchContext,
) -> Result<Vec<Moves>, StopReason> {
    let (lines, f_bound) = (pdb.lines, iteration.f_bound);
    let (start_lines, goal_lines) =
        (lines.get_cell_lines(instance.blank), lines.get_cell_lines(instance.blank_goal_cell()));
    if let Some(axis) = (0..2).find(|&axis| pdb.get_start_state(instance, axis) == pdb.get_goal_state(axis)) {
        let moves = convert_path(lines, &[start_lines[1 - axis], start_lines[axis], goal_lines[1 - axis]]);
        return Ok(Vec::from_iter((f_bound >= moves.len().min(1)).then_some(moves)));
    }
    let tree = Tree::new(pdb, order, f_bound);
    // The move order interleaves the first pushes of both axes, so the roots are the start's children.
    let create_start = |first_axis| {
        let (last_axis, (line, tiles)) = ((first_axis + f_bound + 1) % 2, pdb.get_start_state(instance, first_axis));
        Node {
            tiles,
            rank: 0,
            distances: root[first_axis][last_axis],
            free_rank_bits: 128,
            remaining_edge_count: f_bound.saturating_sub(1) as u8,
            line: line as u8,
            entry_line: start_lines[1 - first_axis] as u8,
            last_axis: last_axis as u8,
        }
    };
    let mut roots = Vec::from([0, 1].map(create_start));
    expand_layer(&tree, &mut roots, context);
    let get_first_line = |root: &Node| start_lines[lines.get_axis(root.line.into())];
    sort_by_rank(&mut roots, |root| rank_push(lines, order, get_first_line(root), root.line.into()));
    roots.reverse();
    for (root, index) in roots.iter_mut().rev().zip(0..) {
        (root.rank, root.free_rank_bits) = (index << (128 - ROOT_BITS), 128 - ROOT_BITS);
    }

    let paths = iteration.find_paths(&tree, roots.clone(), f_bound.saturating_sub(2), context)?;
    let decode_path = |(rank, push_count): Path| {
        let root = &roots[roots.len() - 1 - (rank >> (128 - ROOT_BITS)) as usize];
        let (mut path, mut rank) =
            (vec![get_first_line(root), root.entry_line.into(), root.line.into()], rank << ROOT_BITS);
        while path.len() <= push_count {
            let Successors { lines, rank_bits } = &tree.successors[path[path.len() - 2]];
            path.push(lines[lines.len() - 1 - rank.unbounded_shr(128 - u32::from(*rank_bits)) as usize].into());
            rank <<= rank_bits;
        }
        path.push(goal_lines[lines.get_axis(path[path.len() - 2])]);
        convert_path(lines, &path)
    };
    Ok(paths.into_iter().map(decode_path).collect())
}

/// The sort key of the push between two parallel lines.
fn rank_push(lines: Lines, order: Order, from: usize, to: usize) -> [usize; 3] {
    let (direction, len) = lines.find_push(from, to);
    [order.moves().iter().take_while(|&&other| other != direction).count(), len, 0]
}

/// The blank moves along each line of `path`, from the line before it to the line after it.
fn convert_path(lines: Lines, path: &[usize]) -> Moves {
    let pushes = path.array_windows().map(|&[from, _, to]| lines.find_push(from, to));
    pushes.flat_map(|(direction, len)| std::iter::repeat_n(direction, len)).collect()
}

impl<'a> Tree<'a> {
    fn new(pdb: &'a ClassPdb, order: Order, f_bound: usize) -> Self {
        let (lines, layout_count) = (pdb.lines, pdb.layout_count());
        let list_successors = |entry_line: usize| {
            let mut targets: SmallVec<u8, 8> = lines
                .list_axis_lines(lines.get_axis(entry_line))
                .filter(|&line| line != entry_line)
                .map(|line| line as u8)
                .collect();
            sort_by_rank(&mut targets, |&line| rank_push(lines, order, entry_line, line.into()));
            targets.reverse();
            Successors { rank_bits: targets.len().next_power_of_two().ilog2() as u8, lines: targets }
        };
        let create_reader = |index: usize| {
            let (layout_index, index) = (index % layout_count, index / layout_count);
            pdb.create_reader(index / lines.count(), layout_index, index % lines.count())
        };
        let sort_layouts = |set: usize| {
            let list_layouts = |bit| (0..layout_count).filter(move |layout| set >> layout & 1 == bit);
            list_layouts(1).chain(list_layouts(0)).rev().fold(0, |list, layout| list << 4 | layout as u32)
        };
        Self {
            pdb,
            f_bound,
            readers: (0..2 * lines.count() * layout_count).map(create_reader).collect(),
            successors: array::from_fn(|line| {
                if line < lines.count() { list_successors(line) } else { Successors::default() }
            }),
            goals: [0, 1].map(|axis| pdb.get_goal_state(axis)),
            layout_orders: (0..1 << layout_count).map(sort_layouts).collect(),
        }
    }
}

impl SearchTree for Tree<'_> {
    type Node = Node;

    #[inline(always)]
    fn create_expander(&self) -> impl BatchExpander<Node> {
        Expander {
            tree: self,
            children: [Child::default(); MAX_CHILDREN],
            survivors: [0; MAX_CHILDREN],
            entries: [Entry::EMPTY; MAX_CHILDREN],
        }
    }

    #[inline(always)]
    fn is_goal(&self, node: &Node) -> bool {
        node.distances == [0; MAX_LAYOUTS]
            && (node.line.into(), node.tiles) == self.goals[usize::from(node.last_axis % 2)]
    }

    #[inline(always)]
    fn get_path(&self, node: &Node) -> Path {
        (node.rank, self.f_bound - usize::from(node.remaining_edge_count))
    }
}

#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
struct Child {
    tiles: Sequence,
    /// The parent's, each until its layout is looked up.
    distances: Distances,
    /// The layouts still to look up, four bits each. Those without slack come first, as only they can prune.
    layout_order: u32,
    first_reader: u8,
    remaining_edge_count: u8,
    parent_index: u8,
    /// Its index among its siblings, above four bits for its line.
    edge: u8,
}

struct Expander<'a> {
    tree: &'a Tree<'a>,
    children: [Child; MAX_CHILDREN],
    /// The indices of the children that are not yet pruned, and their entries in the current round.
    survivors: [u16; MAX_CHILDREN],
    entries: [Entry<'a>; MAX_CHILDREN],
}

impl BatchExpander<Node> for Expander<'_> {
    #[inline(always)]
    fn expand_batch<S: Simd>(
        &mut self,
        simd: S,
        parents: &[Node; MAX_BATCH_LEN],
        parent_count: usize,
        out: &mut Vec<Node>,
    ) -> (usize, bool) {
        let generated_count = self.generate_children(simd, &parents[..parent_count]);
        let mut len = generated_count;
        for _ in 0..self.tree.pdb.layout_count() {
            len = self.prune_children(simd, len);
        }
        let (tree, mut has_goal) = (self.tree, false);
        out.extend(self.survivors[..len].iter().map(|&index| {
            let child = &self.children[usize::from(index) % MAX_CHILDREN];
            let parent = &parents[usize::from(child.parent_index) % MAX_BATCH_LEN];
            let free_rank_bits = parent.free_rank_bits - tree.successors[usize::from(parent.entry_line)].rank_bits;
            let node = Node {
                tiles: child.tiles,
                rank: parent.rank | u128::from(child.edge >> 4) << (free_rank_bits % 128),
                distances: child.distances,
                free_rank_bits,
                remaining_edge_count: child.remaining_edge_count,
                line: child.edge % 16,
                entry_line: parent.line,
                last_axis: parent.last_axis,
            };
            has_goal |= tree.is_goal(&node);
            node
        }));
        (generated_count, has_goal)
    }
}

impl Expander<'_> {
    #[inline(always)]
    fn generate_children<S: Simd>(&mut self, simd: S, parents: &[Node]) -> usize {
        let (tree, mut len) = (self.tree, 0);
        let (line_count, layout_count) = (tree.pdb.lines.count(), tree.pdb.layout_count());
        // A node with no edge left can be at the goal of every layout, and yet not at the goal.
        for (parent_index, parent) in parents.iter().enumerate().filter(|(_, parent)| parent.remaining_edge_count > 0) {
            let distances = u8x16::from_slice(simd, &bytemuck::cast::<_, Sequence>([parent.distances; 2]));
            let tight_layouts = distances.simd_ge(parent.remaining_edge_count).to_bitmask() as usize;
            let layout_order = tree.layout_orders[tight_layouts & (tree.layout_orders.len() - 1)];
            let (tiles, shuffles) =
                (u8x16::from_slice(simd, &parent.tiles), &tree.pdb.shuffles[usize::from(parent.line)]);
            let lines = tree.successors[usize::from(parent.entry_line)].lines.as_slice();
            for (&line, sibling_index) in lines.iter().zip((0..lines.len() as u8).rev()) {
                self.children[len % MAX_CHILDREN] = Child {
                    tiles: *tiles
                        .swizzle_dyn_within_blocks(u8x16::from_slice(simd, &shuffles[usize::from(line)]))
                        .as_array(),
                    distances: parent.distances,
                    layout_order,
                    first_reader: ((usize::from(parent.last_axis) * line_count + usize::from(line)) * layout_count)
                        as u8,
                    remaining_edge_count: parent.remaining_edge_count - 1,
                    parent_index: parent_index as u8,
                    edge: sibling_index << 4 | line,
                };
                self.survivors[len % MAX_CHILDREN] = len as u16;
                len += 1;
            }
        }
        len
    }

    /// Looks up `len` surviving children in their next layout, and returns how many are within the f-bound.
    #[inline(always)]
    fn prune_children<S: Simd>(&mut self, simd: S, len: usize) -> usize {
        let (readers, len) = (self.tree.readers.as_slice(), len.min(MAX_CHILDREN));
        for (&index, entry) in self.survivors[..len].iter().zip(&mut self.entries) {
            let child = &self.children[usize::from(index) % MAX_CHILDREN];
            let reader = &readers[usize::from(child.first_reader) + child.layout_order as usize % MAX_LAYOUTS];
            *entry = reader.find_entry(simd, &child.tiles);
            entry.prefetch();
        }
        let mut survivor_count = 0;
        for position in 0..len {
            let index = self.survivors[position];
            let child = &mut self.children[usize::from(index) % MAX_CHILDREN];
            let distance = &mut child.distances[child.layout_order as usize % MAX_LAYOUTS];
            *distance = self.entries[position].decode_distance(*distance);
            self.survivors[survivor_count % MAX_CHILDREN] = index;
            survivor_count += usize::from(*distance <= child.remaining_edge_count);
            child.layout_order >>= 4;
        }
        survivor_count
    }
}
