//! Iterations of IDA* for a goal of classes, in either metric, on boards of up to 25 cells.
//!
//! Among identical tiles most paths lead to a board that another has reached, which no fixed pruning automaton can
//! detect. So this search is an unbatched depth-first search with a transposition table.

use smallvec::SmallVec;

use super::{MemoryUsage, SearchContext, batched_ida::Iteration};
use crate::{
    pdb::classes::{ClassBoard, GoalPdb, GoalReader},
    puzzle::{ClassGoal, Geometry, Instance, Metric, Move, Moves, Order},
    runtime::{Reservation, StopReason, simd},
};

/// A lower bound on the distance of `instance`.
pub(crate) fn evaluate_class_root(pdb: &GoalPdb, instance: &Instance) -> usize {
    let (root, readers) = (Node::new(instance), pdb.create_readers());
    let evaluate_axis = |axis| readers.iter().map(|reader| *reader.find_entry(&root.board, root.blank, axis)).max();
    let is_solved = instance.class_goal().is_some_and(|goal| root.is_goal(goal));
    if is_solved { 0 } else { instance.round_up_length(evaluate_axis(0).min(evaluate_axis(1)).unwrap_or(0).into()) }
}

/// The solutions of `f_bound` moves, in move order. No solution may be shorter.
pub(crate) fn run_class_iteration(
    iteration: Iteration,
    instance: &Instance,
    pdb: &GoalPdb,
    order: Order,
    context: &mut SearchContext,
) -> Result<Vec<Moves>, StopReason> {
    context.begin_phase(iteration.expected_node_count / 2);
    let mut search = Search {
        goal: instance.class_goal().expect("the goal has classes"),
        geometry: Geometry::new(instance.size, instance.metric),
        readers: pdb.create_readers(),
        order,
        finds_all: iteration.finds_all,
        table: TranspositionTable::new(context.registry.create_reservation()),
        path: Vec::new(),
        solutions: Vec::new(),
        context,
    };
    search.visit_node(&Node::new(instance), None, iteration.f_bound)?;
    Ok(search.solutions)
}

#[derive(Clone, Copy)]
struct Node {
    board: ClassBoard,
    /// Five bits for each cell.
    packed_board: u128,
    blank: usize,
}

impl Node {
    fn new(instance: &Instance) -> Self {
        let mut board = ClassBoard::default();
        board.iter_mut().zip(instance.list_tiles()).for_each(|(cell, class)| *cell = class as u8);
        let packed_board = instance.list_tiles().rev().fold(0, |word, class| word << 5 | u128::from(class));
        Self { board, packed_board, blank: instance.blank }
    }

    #[inline(always)]
    fn move_blank(&mut self, cell: usize) {
        let (class, blank) = (std::mem::take(&mut self.board[cell % 32]), std::mem::replace(&mut self.blank, cell));
        self.board[blank % 32] = class;
        self.packed_board ^= (u128::from(class) << (5 * cell % 128)) ^ (u128::from(class) << (5 * blank % 128));
    }

    fn is_goal(&self, goal: &ClassGoal) -> bool {
        goal.is_satisfied(|cell| self.board[cell].into())
    }
}

struct Search<'a, 'b> {
    goal: &'a ClassGoal,
    geometry: Geometry,
    readers: Vec<GoalReader<'a>>,
    order: Order,
    finds_all: bool,
    table: TranspositionTable,
    /// Each move's direction and number of steps.
    path: Vec<(Move, usize)>,
    solutions: Vec<Moves>,
    context: &'a mut SearchContext<'b>,
}

impl Search<'_, '_> {
    /// Searches the paths of `move_count` more moves.
    fn visit_node(&mut self, node: &Node, last_move: Option<Move>, move_count: usize) -> Result<(), StopReason> {
        if move_count == 0 {
            let steps = self.path.iter().flat_map(|&(step, step_count)| std::iter::repeat_n(step, step_count));
            self.solutions.extend(node.is_goal(self.goal).then(|| steps.collect()));
            return Ok(());
        }
        let solutions = &self.solutions;
        self.context.record_expansion(|| MemoryUsage::from_vec(solutions, 0))?;
        // All the children's entries are prefetched before any is read.
        let mut children = SmallVec::<_, 8>::new();
        let legal_moves = self.geometry.legal_moves(node.blank, last_move);
        for step in self.order.moves().into_iter().filter(|&step| legal_moves.contains(step)) {
            let (mut child, axis) = (*node, usize::from(self.geometry.metric == Metric::Mtm && step >= Move::Left));
            for step_count in 1.. {
                child.move_blank(self.geometry.neighbour(child.blank, step));
                let entry = self.readers[0].find_entry(&child.board, child.blank, axis);
                simd::prefetch(entry);
                children.push((child, (step, step_count), axis, entry));
                if !self.geometry.can_extend(child.blank, step) {
                    break;
                }
            }
        }
        self.context.generated_count += children.len() as u64;
        let remaining_count = move_count - 1;
        for (child, push, axis, entry) in &children {
            let key = TranspositionTable::create_key(child, *axis);
            let is_within_bound = |entry: &u8| usize::from(*entry) <= remaining_count;
            let must_visit = remaining_count == 0
                || (is_within_bound(entry)
                    && self.readers[1..]
                        .iter()
                        .all(|reader| is_within_bound(reader.find_entry(&child.board, child.blank, *axis)))
                    && !self.table.has_failed(key, remaining_count));
            if must_visit {
                let solution_count = self.solutions.len();
                self.path.push(*push);
                self.visit_node(child, Some(push.0), remaining_count)?;
                self.path.pop();
                if self.solutions.len() == solution_count {
                    self.table.record_failure(key, remaining_count, self.context);
                } else if !self.finds_all {
                    break;
                }
            }
        }
        Ok(())
    }
}

/// For some boards, a number of moves that does not solve them. It is direct-mapped, and grows while memory allows.
///
/// A search omits the inverse of the last move, but a solution that needs it would not be a shortest one.
struct TranspositionTable {
    /// A key, above the number of moves.
    entries: Vec<u128>,
    insertion_count: usize,
    reservation: Reservation,
}

impl TranspositionTable {
    const COUNT_MASK: u128 = 127;

    fn new(reservation: Reservation) -> Self {
        Self { entries: vec![0; 256], insertion_count: 0, reservation }
    }

    /// This drops the 25th cell, which the others determine.
    #[inline(always)]
    fn create_key(node: &Node, axis: usize) -> u128 {
        node.packed_board << 8 | (axis as u128) << 7
    }

    #[inline(always)]
    fn get_index(&self, key: u128) -> usize {
        const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
        let hash = ((key >> 7) as u64 ^ ((key >> 71) as u64).wrapping_mul(MULTIPLIER)).wrapping_mul(MULTIPLIER);
        ((u128::from((hash ^ hash >> 32).wrapping_mul(MULTIPLIER)) * self.entries.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    fn has_failed(&self, key: u128, move_count: usize) -> bool {
        let entry = self.entries[self.get_index(key)];
        entry & !Self::COUNT_MASK == key && (entry & Self::COUNT_MASK) as usize >= move_count
    }

    #[inline(always)]
    fn record_failure(&mut self, key: u128, move_count: usize, context: &SearchContext) {
        self.insert_entry(key | (move_count as u128).min(Self::COUNT_MASK));
        self.insertion_count += 1;
        if 2 * self.insertion_count == self.entries.len() {
            self.resize_entries(context);
        }
    }

    #[inline(always)]
    fn insert_entry(&mut self, entry: u128) {
        let index = self.get_index(entry);
        self.entries[index] = entry;
    }

    #[cold]
    fn resize_entries(&mut self, context: &SearchContext) {
        const GROWTH_FACTOR: usize = 4;
        let (len, bytes) = (self.entries.len(), size_of_val(&self.entries[..]));
        let peak_bytes = ((GROWTH_FACTOR + 1) * bytes) as u64;
        if context.registry.resize_reservation(&mut self.reservation, peak_bytes, &context.limits).is_ok() {
            let entries = std::mem::replace(&mut self.entries, vec![0; GROWTH_FACTOR * len]);
            entries.into_iter().filter(|&entry| entry != 0).for_each(|entry| self.insert_entry(entry));
        }
    }
}
