//! Search states: boards packed into one integer where they fit.

use std::{hash::Hash, mem};

use crate::{
    heuristic::{Slide, Tiles},
    puzzle::{BLANK_CLASS, ClassGoal, Geometry, Instance, Push},
};

pub(crate) trait State: Tiles + Clone + Eq + Hash {
    const MAX_CELLS: usize;

    fn new(tiles: impl DoubleEndedIterator<Item = u16>) -> Self;

    fn swap_cells(&self, a: usize, b: usize) -> Self;

    /// The bytes that each state holds on the heap.
    fn heap_bytes(_cell_count: usize) -> usize {
        0
    }
}

/// A board in one word, the first cell lowest. It is unaligned so that the bytes stored beside it need no padding.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(C, packed)]
pub(crate) struct Packed<W: Copy>(W);

macro_rules! packed_state {
    ($word:ty, $bits:literal) => {
        impl Tiles for Packed<$word> {
            #[inline(always)]
            fn get_tile(&self, cell: usize) -> usize {
                (self.0 >> ($bits * cell)) as usize % (1 << $bits)
            }
        }

        impl State for Packed<$word> {
            const MAX_CELLS: usize = <$word>::BITS as usize / $bits;

            fn new(tiles: impl DoubleEndedIterator<Item = u16>) -> Self {
                Self(tiles.rev().fold(0, |word, tile| word << $bits | <$word>::from(tile)))
            }

            #[inline(always)]
            fn swap_cells(&self, a: usize, b: usize) -> Self {
                let difference = (self.get_tile(a) ^ self.get_tile(b)) as $word;
                Self(self.0 ^ (difference << ($bits * a)) ^ (difference << ($bits * b)))
            }
        }
    };
}
packed_state!(u64, 4);
packed_state!(u128, 5);

/// Up to 16 cells, at four bits each.
pub(crate) type SmallState = Packed<u64>;
/// Up to 25 cells, at five bits each.
pub(crate) type MediumState = Packed<u128>;

impl Tiles for Box<[u16]> {
    #[inline(always)]
    fn get_tile(&self, cell: usize) -> usize {
        self[cell].into()
    }
}

impl State for Box<[u16]> {
    const MAX_CELLS: usize = usize::MAX;

    fn new(tiles: impl DoubleEndedIterator<Item = u16>) -> Self {
        tiles.collect()
    }

    fn swap_cells(&self, a: usize, b: usize) -> Self {
        let mut tiles = self.clone();
        tiles.swap(a, b);
        tiles
    }

    fn heap_bytes(cell_count: usize) -> usize {
        const ALLOCATOR_OVERHEAD: usize = 16;
        cell_count * size_of::<u16>() + ALLOCATOR_OVERHEAD
    }
}

/// A state and the move from its parent.
#[derive(Clone)]
pub(crate) struct Node<S> {
    pub state: S,
    blank: u16,
    pub last_move: Option<Push>,
}

impl<S: State> Node<S> {
    pub fn from_start(instance: &Instance) -> Self {
        Self { state: S::new(instance.list_tiles()), blank: instance.blank as u16, last_move: None }
    }

    /// Every node that satisfies the goal.
    pub fn list_goals(instance: &Instance) -> impl Iterator<Item = Self> {
        let permutation = instance.classes.is_none().then(|| Self {
            state: S::new((0..instance.size.cells()).map(|cell| cell as u16)),
            blank: instance.blank_goal_cell() as u16,
            last_move: None,
        });
        let create_node = |board: Vec<u16>| {
            let blank = board.iter().position(|&class| class == BLANK_CLASS).expect("a board has a blank");
            Self { state: S::new(board.into_iter()), blank: blank as u16, last_move: None }
        };
        permutation
            .into_iter()
            .chain(instance.class_goal().into_iter().flat_map(ClassGoal::list_boards).map(create_node))
    }

    #[inline(always)]
    pub fn blank(&self) -> usize {
        self.blank.into()
    }

    /// Passes each child to `visit` with its heuristic value, until that returns `Some`. `update` takes a value across
    /// one slide, of which a push has several.
    #[inline(always)]
    pub fn find_child<V, T>(
        &self,
        geometry: &Geometry,
        value: &V,
        update: impl Fn(&V, &S, Slide) -> V,
        mut visit: impl FnMut(Self, V) -> Option<T>,
    ) -> Option<T> {
        for direction in geometry.legal_moves(self.blank(), self.last_move.map(Push::direction)) {
            let slide_tile = |node: &Self, value: &V, len| {
                let slide = Slide::new(geometry, &node.state, node.blank(), direction);
                let state = node.state.swap_cells(slide.from, slide.to);
                (
                    Self { state, blank: slide.from as u16, last_move: Some(Push::new(direction, len)) },
                    update(value, &node.state, slide),
                )
            };
            let ((mut child, mut child_value), mut len) = (slide_tile(self, value, 1), 1);
            while geometry.can_extend(child.blank(), direction) {
                len += 1;
                let (longer_child, longer_value) = slide_tile(&child, &child_value, len);
                if let Some(result) =
                    visit(mem::replace(&mut child, longer_child), mem::replace(&mut child_value, longer_value))
                {
                    return Some(result);
                }
            }
            if let Some(result) = visit(child, child_value) {
                return Some(result);
            }
        }
        None
    }
}
