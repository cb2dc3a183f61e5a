//! A dense rank of the sequences of tile classes, which are the permutations of a multiset.
//!
//! A sequence is two halves, each read as a number in base `class_count`. The sequences with one first half are
//! contiguous, so the rank is that half's offset plus the rank of the second half among those with its multiset.

use rustc_hash::FxHashMap;

use crate::{puzzle::ClassGoal, runtime::sort_by_rank};

pub(super) const MAX_CLASSES: usize = 11;
/// The length of the halves of a [`Sequence`].
pub(super) const HALF_LEN: usize = 8;

/// A class, or a tile, for each position on a board of up to 16 cells. Positions past the last tile have class 0.
pub(crate) type Sequence = [u8; 2 * HALF_LEN];
/// The number of tiles in each class.
pub(super) type ClassSizes = [u8; MAX_CLASSES];
/// The digits of half a sequence, on a board of up to 25 cells.
type Half = [u8; 12];

/// Identifies an index.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ClassShape {
    pub(super) class_sizes: ClassSizes,
    /// The length of the first half, if the sequence is that long.
    pub(super) first_len: usize,
}

impl ClassShape {
    /// The shape with the smallest index, unless `goal` has too many classes. Digit 0 is its class 1.
    pub(super) fn from_goal(goal: &ClassGoal) -> Option<Self> {
        let mut class_sizes = ClassSizes::default();
        let sizes = class_sizes.get_mut(..goal.class_sizes.len() - 1)?;
        sizes.iter_mut().zip(&goal.class_sizes[1..]).for_each(|(size, &goal_size)| *size = goal_size as u8);
        Some(Self { class_sizes, first_len: goal.size.cells() / 2 })
    }

    fn count_classes(self) -> usize {
        self.class_sizes.iter().filter(|&&size| size > 0).count()
    }

    fn get_half_lengths(self) -> [usize; 2] {
        let len = usize::from(self.class_sizes.iter().sum::<u8>());
        [len.min(self.first_len), len.saturating_sub(self.first_len)]
    }

    fn count_half_values(self) -> [u64; 2] {
        self.get_half_lengths().map(|len| (self.count_classes() as u64).pow(len as u32))
    }

    /// An index has an element for every value of a half, however few of them occur.
    pub(super) fn has_small_index(self) -> bool {
        self.count_half_values()[0] <= 1 << 21
    }

    /// The multinomial coefficient.
    pub(super) fn count_sequences(self) -> u64 {
        let divisors = self.class_sizes.into_iter().flat_map(|size| 1..=u64::from(size));
        divisors.zip(1..).fold(1, |count, (divisor, factor)| count * factor / divisor)
    }

    pub(super) fn count_index_bytes(self) -> u64 {
        let [first_count, second_count] = self.count_half_values();
        let half_count = (first_count + second_count).min(2 * self.count_sequences());
        4 * first_count + 2 * second_count + half_count * size_of::<RankRange>() as u64
    }

    /// Each half of `len` digits, by ascending value: that value, its digits and the class sizes that it leaves.
    fn list_halves(self, len: usize) -> Vec<(usize, Half, ClassSizes)> {
        let radix = self.count_classes();
        (0..len).rev().fold(vec![(0, Half::default(), self.class_sizes)], |halves, position| {
            let extend_half = |(value, digits, sizes): (usize, Half, ClassSizes)| {
                (0..radix).filter(move |&class| sizes[class] > 0).map(move |class| {
                    let (mut digits, mut sizes) = (digits, sizes);
                    (digits[position], sizes[class]) = (class as u8, sizes[class] - 1);
                    (value * radix + class, digits, sizes)
                })
            };
            halves.into_iter().flat_map(extend_half).collect()
        })
    }
}

/// The sequences that share a first half.
pub(super) struct RankRange {
    pub first_half: Half,
    pub start_rank: u32,
    pub end_rank: u32,
    /// The index in `second_halves` of the first sequence's.
    pub first_index: u32,
}

pub(crate) struct ClassIndex {
    radix: u64,
    pub(super) first_len: usize,
    /// By the value of a first half, and of a second half.
    offsets: Vec<u32>,
    ranks: Vec<u16>,
    /// In the order of the ranks.
    pub(super) ranges: Vec<RankRange>,
    /// Grouped by multiset, and by rank within each.
    pub(super) second_halves: Vec<Half>,
}

impl ClassIndex {
    pub(super) fn new(shape: ClassShape) -> Self {
        let ([first_len, second_len], [first_count, second_count]) =
            (shape.get_half_lengths(), shape.count_half_values());
        let mut halves = shape.list_halves(second_len);
        let pack_sizes = |sizes: &[u8]| sizes.iter().fold(0, |word, &size| word << 8 | usize::from(size));
        sort_by_rank(&mut halves, |(.., sizes)| [&sizes[..4], &sizes[4..8], &sizes[8..]].map(pack_sizes));
        let (mut ranks, mut groups, mut second_halves) =
            (vec![0; second_count as usize], FxHashMap::default(), Vec::new());
        for group in halves.chunk_by(|a, b| a.2 == b.2) {
            let multiset: ClassSizes = std::array::from_fn(|class| shape.class_sizes[class] - group[0].2[class]);
            groups.insert(multiset, (second_halves.len() as u32, group.len() as u32));
            for (&(value, digits, _), rank) in group.iter().zip(0..) {
                ranks[value] = rank;
                second_halves.push(digits);
            }
        }
        let (mut offsets, mut end_rank) = (vec![0; first_count as usize], 0);
        let create_range = |(value, first_half, remaining_sizes): (usize, Half, ClassSizes)| {
            let (first_index, len) = groups[&remaining_sizes];
            (offsets[value], end_rank) = (end_rank, end_rank + len);
            RankRange { first_half, start_rank: offsets[value], end_rank, first_index }
        };
        let ranges = shape.list_halves(first_len).into_iter().map(create_range).collect();
        Self { radix: shape.count_classes() as u64, first_len, offsets, ranks, ranges, second_halves }
    }

    /// What a digit 1 at `position` adds to the values of the halves, packed in one word.
    pub(super) fn get_weight(&self, position: usize) -> u64 {
        let mut halves = [0; 2];
        halves[position / self.first_len] = (self.radix as u32).pow((position % self.first_len) as u32);
        bytemuck::cast(halves)
    }

    pub(super) fn rank_digits(&self, digits: impl Iterator<Item = u8>) -> usize {
        let halves: u64 =
            digits.enumerate().map(|(position, digit)| self.get_weight(position) * u64::from(digit)).sum();
        self.create_ranker().rank_halves(bytemuck::cast(halves))
    }

    pub(super) fn sequence_count(&self) -> usize {
        self.ranges.last().map_or(0, |range| range.end_rank as usize)
    }

    #[inline(always)]
    pub(super) fn create_ranker(&self) -> Ranker<'_> {
        let multipliers = [self.radix | 1 << 8, self.radix.pow(2) | 1 << 16, self.radix.pow(4) | 1 << 32];
        Ranker { multipliers, offsets: &self.offsets, ranks: &self.ranks }
    }
}

/// The parts of a [`ClassIndex`] that a lookup reads, without indirection.
#[derive(Clone, Copy)]
pub(super) struct Ranker<'a> {
    multipliers: [u64; 3],
    offsets: &'a [u32],
    ranks: &'a [u16],
}

impl Ranker<'_> {
    /// The values of both halves, in an index whose first half has [`HALF_LEN`].
    #[inline(always)]
    fn encode_halves(&self, classes: Sequence) -> [u32; 2] {
        // Each multiplication joins adjacent fields: 1, then 2, then 4 digits each.
        let encode_half = |half: [u8; HALF_LEN]| {
            let pairs = u64::from_le_bytes(half).wrapping_mul(self.multipliers[0]) >> 8 & 0x00ff_00ff_00ff_00ff;
            let quads = pairs.wrapping_mul(self.multipliers[1]) >> 16 & 0x0000_ffff_0000_ffff;
            (quads.wrapping_mul(self.multipliers[2]) >> 32) as u32
        };
        let [first, second]: [[u8; HALF_LEN]; 2] = bytemuck::cast(classes);
        [encode_half(first), encode_half(second)]
    }

    #[inline(always)]
    pub fn rank_halves(&self, [first, second]: [u32; 2]) -> usize {
        self.offsets[first as usize] as usize + usize::from(self.ranks[second as usize])
    }

    #[inline(always)]
    pub fn rank_sequence(&self, classes: Sequence) -> usize {
        self.rank_halves(self.encode_halves(classes))
    }
}
