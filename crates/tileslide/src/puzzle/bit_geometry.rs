//! Neighbours of whole sets of cells, on boards of fewer than 32 cells.

use super::{Move, Size};
use crate::runtime::SetBits;

/// The masks of one size. A set of cells is a `u32` with a bit for each.
#[derive(Clone, Copy)]
pub(crate) struct BitGeometry {
    width: usize,
    pub all_cells: u32,
    first_column: u32,
    /// The cells at an odd distance from cell 0.
    odd_cells: u32,
}

impl BitGeometry {
    pub fn new(size: Size) -> Self {
        let select_cells = |predicate: &dyn Fn(usize) -> bool| {
            (0..size.cells()).filter(|&cell| predicate(cell)).map(|cell| 1 << cell).sum()
        };
        Self {
            width: size.width(),
            all_cells: select_cells(&|_| true),
            first_column: select_cells(&|cell| size.neighbour(cell, Move::Left).is_none()),
            odd_cells: select_cells(&|cell| size.manhattan_distance(0, cell) % 2 == 1),
        }
    }

    /// The cells next to any of `cells`.
    #[inline(always)]
    pub fn neighbours(self, cells: u32) -> u32 {
        let horizontal = ((cells << 1) & !self.first_column) | ((cells & !self.first_column) >> 1);
        (horizontal | cells << self.width | cells >> self.width) & self.all_cells
    }

    /// The connected component of `cell` among the cells that are not in `occupied`.
    #[inline(always)]
    pub fn fill_region(self, occupied: u32, cell: usize) -> u32 {
        let mut region = 1 << cell;
        loop {
            let next = region | (self.neighbours(region) & !occupied);
            if next == region {
                return region;
            }
            region = next;
        }
    }

    /// 0 or 1. Moving any one of `occupied` to a neighbouring cell flips it.
    #[inline(always)]
    pub fn parity(self, occupied: u32) -> usize {
        (occupied & self.odd_cells).count_ones() as usize % 2
    }

    /// Each pair of a cell in `occupied` and a neighbouring cell in `region`.
    #[inline(always)]
    pub fn list_slides(self, occupied: u32, region: u32) -> impl Iterator<Item = (usize, usize)> {
        SetBits((occupied & self.neighbours(region)).into())
            .flat_map(move |from| SetBits((self.neighbours(1 << from) & region).into()).map(move |to| (from, to)))
    }
}
