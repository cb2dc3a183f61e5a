//! The permutation of a pattern's tiles in row-major order, and how a move changes it.
//!
//! Take the Cantor rank of the list of each tile's position in that order. Rank / 24, the *row*, fixes the positions
//! of all but the last four tiles; rank % 24, the *bit*, is the permutation of those four. A move removes one tile from
//! the order and inserts it elsewhere. That maps a whole row to one other row, and permutes its 24 bits in a way that
//! depends on the row alone. So the transition tables fit the CPU cache, and the builder moves 24 entries at a time.

use std::sync::OnceLock;

use crate::{
    puzzle::{cantor_rank, cantor_unrank, factorial},
    runtime::simd,
};

pub(super) const MAX_TILES: usize = 8;
pub(super) const ROW_BITS: usize = 24;
pub(super) const ROW_BYTES: usize = ROW_BITS / 8;
pub(super) const TRANSITION_COUNT: usize = MAX_TILES * MAX_TILES;

/// The image of a row under a transition, and the element of S4 that acts on its bits.
#[derive(Clone, Copy, Default, bytemuck::Zeroable)]
pub(super) struct RowMap(u16);

impl RowMap {
    #[inline(always)]
    pub fn row(self) -> usize {
        usize::from(self.0 >> 5)
    }

    #[inline(always)]
    pub fn s4_element(self) -> usize {
        usize::from(self.0 & 31)
    }

    #[inline(always)]
    pub fn map_bit(self, bit: u8) -> u8 {
        S4_PRODUCTS[usize::from(bit)][self.s4_element()]
    }
}

/// The rank of the composition of two permutations of four, by the rank of the first and then of the second.
pub(super) static S4_PRODUCTS: [[u8; 32]; 256] = {
    // The permutations in lexicographic order are the base-4 numbers that have four different digits.
    let (mut permutations, mut ranks, mut count, mut number) = ([0; ROW_BITS], [0; 256], 0, 0);
    while number < 256 {
        if 1 << (number & 3) | 1 << (number >> 2 & 3) | 1 << (number >> 4 & 3) | 1 << (number >> 6) == 15 {
            (permutations[count], ranks[number]) = (number, count as u8);
            count += 1;
        }
        number += 1;
    }
    let (mut products, mut pair) = ([[0; 32]; 256], 0);
    while pair < ROW_BITS * ROW_BITS {
        let (outer, inner, mut product, mut shift) =
            (permutations[pair / ROW_BITS], permutations[pair % ROW_BITS], 0, 0);
        while shift < 8 {
            product |= (outer >> (6 - 2 * (inner >> shift & 3)) & 3) << shift;
            shift += 2;
        }
        products[pair % ROW_BITS][pair / ROW_BITS] = ranks[product];
        pair += 1;
    }
    products
};

/// A constant of each tile count. Its dimensions are powers of two, so that no index needs a bounds check.
#[derive(bytemuck::Zeroable)]
pub(super) struct PermutationTransitions {
    /// By row, then by [transition](encode_transition).
    pub row_maps: [[RowMap; TRANSITION_COUNT]; 2048],
}

/// The number of the transition that takes a tile from one position in the order to another. The identity transitions
/// are the multiples of `MAX_TILES + 1`.
#[inline(always)]
pub(super) fn encode_transition(from: u32, to: u32) -> usize {
    from as usize * MAX_TILES + to as usize
}

pub(super) fn count_rows(tile_count: usize) -> usize {
    factorial(tile_count.max(4)) as usize / ROW_BITS
}

/// The row and bit of the tiles' positions. A pattern of under four tiles is padded with tiles that stay last.
pub(super) fn rank_positions(positions: &[usize]) -> (u16, u8) {
    let padded = (0..positions.len().max(4)).map(|tile| positions.get(tile).copied().unwrap_or(tile));
    let rank = cantor_rank(padded) as usize;
    ((rank / ROW_BITS) as u16, (rank % ROW_BITS) as u8)
}

impl PermutationTransitions {
    pub fn get(tile_count: usize) -> &'static Self {
        static TABLES: [OnceLock<Box<PermutationTransitions>>; MAX_TILES + 1] = [const { OnceLock::new() }; _];
        TABLES[tile_count.max(4)].get_or_init(|| {
            simd::run_vectorized(
                #[inline(always)]
                || Self::new(tile_count.max(4)),
            )
        })
    }

    #[inline(always)]
    fn new(tile_count: usize) -> Box<Self> {
        let mut transitions: Box<Self> = bytemuck::zeroed_box();
        for (row, row_maps) in transitions.row_maps.iter_mut().enumerate().take(count_rows(tile_count)) {
            let positions: Vec<usize> = cantor_unrank(tile_count, (row * ROW_BITS) as u64).collect();
            for (from, to) in (0..tile_count).flat_map(|from| (0..tile_count).map(move |to| (from, to))) {
                let next_positions = positions.iter().map(|&position| {
                    let after_removal = position - usize::from(position > from);
                    if position == from { to } else { after_removal + usize::from(after_removal >= to) }
                });
                let rank = cantor_rank(next_positions) as usize;
                row_maps[encode_transition(from as u32, to as u32)] =
                    RowMap(((rank / ROW_BITS) << 5 | (rank % ROW_BITS)) as u16);
            }
        }
        transitions
    }
}
