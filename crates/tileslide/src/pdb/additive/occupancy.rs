//! A dense index of *configurations*: the cells that a pattern's tiles occupy, and the blank's region among the rest.
//!
//! The blank moves within its region at no cost. Sliding a pattern tile flips the [parity](BitGeometry::parity) of the
//! occupied cells, so the graph of configurations is bipartite.

use crate::{
    puzzle::{BitGeometry, Size},
    runtime::SetBits,
};

/// A set of cells must fit a `u32`, and its regions must fit [`Regions`].
pub(crate) const MAX_CELLS: usize = 25;
const LOW_BITS: usize = 13;

/// The configurations of one set of occupied cells.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct Regions {
    region_by_cell: [u8; 28],
    first_configuration: u32,
}

impl Regions {
    pub const EMPTY: Self = Self { region_by_cell: [0; _], first_configuration: 0 };

    #[inline(always)]
    pub fn get_configuration(&self, blank: usize) -> usize {
        self.first_configuration as usize + usize::from(self.region_by_cell[blank])
    }
}

/// The rank of a set among those of its size is the sum of a term for its low bits and one for its high bits.
pub(super) struct SetRanks {
    low: [u16; 1 << LOW_BITS],
    high: [u32; 1 << (MAX_CELLS - LOW_BITS)],
}

impl SetRanks {
    #[inline(always)]
    fn split_bits(&self, set: u32) -> (usize, usize) {
        (set as usize % self.low.len(), (set >> LOW_BITS) as usize % self.high.len())
    }

    #[inline(always)]
    pub fn get_rank(&self, set: u32) -> usize {
        let (low, high) = self.split_bits(set);
        usize::from(self.low[low]) + self.high[high] as usize
    }
}

/// Numbers the configurations of `tile_count` tiles on one size.
pub(crate) struct OccupancyIndex {
    pub(super) tile_count: usize,
    pub(super) geometry: BitGeometry,
    pub(super) ranks: Box<SetRanks>,
    /// By the rank of the occupied set.
    pub(super) regions: Vec<Regions>,
    pub(super) configuration_count: usize,
}

impl OccupancyIndex {
    pub fn count_bytes(size: Size, tile_count: usize) -> u64 {
        (size_of::<SetRanks>() + count_combinations(size.cells(), tile_count) * size_of::<Regions>()) as u64
    }

    pub fn new(size: Size, tile_count: usize) -> Self {
        let geometry = BitGeometry::new(size);
        let mut ranks = Box::new(SetRanks { low: [0; _], high: [0; _] });
        let mut regions: Vec<Regions> = Vec::with_capacity(count_combinations(size.cells(), tile_count));
        let (mut configuration_count, mut previous_high_bits) = (0, None);
        for occupied in list_subsets(geometry.all_cells, tile_count) {
            let (low_bits, high_bits) = ranks.split_bits(occupied);
            if previous_high_bits.replace(high_bits) != Some(high_bits) {
                ranks.high[high_bits] = regions.len() as u32;
            }
            ranks.low[low_bits] = (regions.len() as u32 - ranks.high[high_bits]) as u16;
            let entry = regions.push_mut(Regions { first_configuration: configuration_count as u32, ..Regions::EMPTY });
            for (region_index, region) in list_regions(geometry, occupied).enumerate() {
                if region_index > 0 {
                    SetBits(region.into()).for_each(|cell| entry.region_by_cell[cell] = region_index as u8);
                }
                configuration_count += 1;
            }
        }
        Self { tile_count, geometry, ranks, regions, configuration_count }
    }

    #[inline(always)]
    pub(super) fn get_configuration(&self, occupied: u32, blank: usize) -> usize {
        self.regions[self.ranks.get_rank(occupied)].get_configuration(blank)
    }

    /// The occupied cells and the blank's region of each configuration, in index order.
    pub(super) fn iter(&self) -> impl Iterator<Item = (u32, u32)> {
        let geometry = self.geometry;
        list_subsets(geometry.all_cells, self.tile_count)
            .flat_map(move |occupied| list_regions(geometry, occupied).map(move |region| (occupied, region)))
    }
}

/// The binomial coefficient.
pub(super) fn count_combinations(cell_count: usize, tile_count: usize) -> usize {
    (0..tile_count).fold(1, |count, chosen| count * (cell_count - chosen) / (chosen + 1))
}

/// Every set of `tile_count` cells up to `all_cells`, in ascending order, by Gosper's method.
pub(crate) fn list_subsets(all_cells: u32, tile_count: usize) -> impl Iterator<Item = u32> {
    std::iter::successors(Some((1u32 << tile_count) - 1), move |&set| {
        let carried = set + (1 << set.trailing_zeros());
        Some(carried | (carried ^ set) >> (2 + set.trailing_zeros())).filter(|&next| next <= all_cells)
    })
}

fn list_regions(geometry: BitGeometry, occupied: u32) -> impl Iterator<Item = u32> {
    let mut remaining_cells = geometry.all_cells & !occupied;
    std::iter::from_fn(move || {
        let region = geometry.fill_region(occupied, remaining_cells.lowest_one()? as usize);
        remaining_cells ^= region;
        Some(region)
    })
}
