use crate::runtime::simd;

/// The address of one bit of a PDB.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    byte: &'a u8,
    shift: u8,
}

impl<'a> Entry<'a> {
    pub const EMPTY: Self = Self { byte: &0, shift: 0 };

    #[inline(always)]
    pub(super) fn new(bits: &'a [u8], index: usize) -> Self {
        Self { byte: &bits[index / 8], shift: index as u8 }
    }

    #[inline(always)]
    pub fn prefetch(self) {
        simd::prefetch(self.byte);
    }

    /// A byte whose bit 1 is bit 1 of the distance. Its other bits are arbitrary.
    #[inline(always)]
    pub(super) fn read_bit(self) -> u8 {
        ((2 * u32::from(*self.byte)) >> (self.shift % 8)) as u8
    }

    /// The distance, from that of an adjacent state.
    #[inline(always)]
    pub fn decode_distance(self, adjacent_distance: u8) -> u8 {
        let higher_distance = adjacent_distance.wrapping_add(1);
        higher_distance.wrapping_sub((self.read_bit() ^ higher_distance) & 2)
    }
}
