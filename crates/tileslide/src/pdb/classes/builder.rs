//! Builds a class PDB by breadth-first search over bit sets, one for each set of its [graph](super::graph).
//!
//! Each thread writes one set, so none needs atomics. It maps the frontier forwards or, once that is larger, the
//! unvisited states backwards (Beamer, Asanović and Patterson, 2012).

use std::array;

use super::{ClassIndex, graph::SetGraph, index::RankRange};
use crate::{
    pdb::PdbBits,
    runtime::{HugePageBuffer, Progress, SearchLimits, StopReason, ThreadPool, simd},
};

/// The permutation that takes the sequences of one set to those of an adjacent set.
struct Crossing<'a> {
    index: &'a ClassIndex,
    /// The encoding is linear, so the packed halves of an image are the sum of a term for each class in the first half
    /// and one for the whole second half.
    first_weights: [u64; 12],
    contributions: Vec<u64>,
}

impl<'a> Crossing<'a> {
    /// `None` for the identity.
    fn new(index: &'a ClassIndex, source_positions: &[usize]) -> Option<Self> {
        let get_weight = |source| {
            source_positions.iter().position(|&other| other == source).map_or(0, |image| index.get_weight(image))
        };
        let [first_weights, second_weights] =
            [0, index.first_len].map(|start| array::from_fn(|offset| get_weight(start + offset)));
        let contributions = index.second_halves.iter().map(|&half| weigh_digits(&second_weights, half));
        (!source_positions.is_sorted()).then(|| Self { index, first_weights, contributions: contributions.collect() })
    }

    /// Maps the set whose words are `get_word(state, index)`, and passes batches of its ranks and of their images to
    /// `visit`. Separate short loops have no unpredictable branch between two cache misses, so those overlap.
    #[inline(always)]
    fn map_set<T: ?Sized>(
        &self,
        state: &mut T,
        limits: &SearchLimits,
        get_word: impl Fn(&T, usize) -> u64,
        visit: impl Fn(&mut T, &[u32], &[u32]),
    ) -> Result<(), StopReason> {
        const BATCH_LEN: usize = 512;
        const WORDS_PER_CHECK: usize = 1 << 14;
        let (mut ranks, mut images, mut len) = ([0; BATCH_LEN + 64], [0; BATCH_LEN + 64], 0);
        let (word_count, mut ranges) = (count_set_words(self.index), &self.index.ranges[..]);
        for word_index in 0..word_count {
            len += list_set_bits(get_word(state, word_index), 64 * word_index as u32, &mut ranks[len..]);
            if len >= BATCH_LEN || word_index + 1 == word_count {
                self.map_ranks(&mut ranges, &ranks[..len], &mut images);
                visit(state, &ranks[..len], &images[..len]);
                len = 0;
            }
            if word_index % WORDS_PER_CHECK == WORDS_PER_CHECK - 1 {
                limits.check()?;
            }
        }
        Ok(())
    }

    /// `ranks` are ascending, and in `ranges`, from which it removes those before the last rank's.
    #[inline(always)]
    fn map_ranks(&self, ranges: &mut &[RankRange], ranks: &[u32], images: &mut [u32]) {
        let (ranker, contributions, mut position) = (self.index.create_ranker(), &self.contributions[..], 0);
        while position < ranks.len() {
            while ranges[0].end_rank <= ranks[position] {
                *ranges = &ranges[1..];
            }
            let RankRange { first_half, start_rank, end_rank, first_index } = ranges[0];
            let halves = weigh_digits(&self.first_weights, first_half);
            while let Some(&rank) = ranks.get(position).filter(|&&rank| rank < end_rank) {
                let halves = halves + contributions[(rank - start_rank + first_index) as usize];
                images[position] = ranker.rank_halves(bytemuck::cast(halves)) as u32;
                position += 1;
            }
        }
    }
}

#[inline(always)]
fn weigh_digits(weights: &[u64; 12], digits: [u8; 12]) -> u64 {
    weights.iter().zip(digits).map(|(weight, digit)| weight * u64::from(digit)).sum()
}

/// Writes `offset` plus the index of each set bit to `out`, which must have 64 elements, and returns their number.
#[inline(always)]
fn list_set_bits(mut word: u64, offset: u32, out: &mut [u32]) -> usize {
    let count = word.count_ones() as usize;
    // Writing eight at a time makes the loop's length predictable. The excess is overwritten later.
    for group in out[..64].as_chunks_mut::<8>().0.iter_mut().take(count.div_ceil(8)) {
        for index in group {
            (*index, word) = (offset + word.trailing_zeros(), word & word.wrapping_sub(1));
        }
    }
    count
}

pub(super) fn count_set_words(index: &ClassIndex) -> usize {
    index.sequence_count().div_ceil(64)
}

fn count_buffer_bytes(graph: SetGraph, index: &ClassIndex, bytes_per_word: usize) -> usize {
    graph.count_sets() * count_set_words(index) * bytes_per_word
}

pub(super) fn estimate_scratch_bytes(graph: SetGraph, index: &ClassIndex) -> u64 {
    let crossing_bytes = 2 * graph.size.cells() * index.second_halves.len() * size_of::<u64>();
    3 * HugePageBuffer::count_bytes(count_buffer_bytes(graph, index, size_of::<u64>())) + crossing_bytes as u64
}

/// `goals` are the sets and ranks of the states at distance 0. The PDB has `N` bytes for each word of 64 states, which
/// `record_states` receives with the states of that word at each distance.
pub(super) fn build_pdb<const N: usize>(
    graph: SetGraph,
    index: &ClassIndex,
    goals: impl Iterator<Item = (usize, usize)>,
    limits: &SearchLimits,
    record_states: impl Fn(&mut [u8; N], u64, usize) + Sync,
) -> Result<PdbBits, StopReason> {
    const MIN_PARALLEL_SEQUENCES: usize = 100_000;
    let (word_count, sequence_count) = (count_set_words(index), index.sequence_count());
    let create_buffer = |bytes_per_word| HugePageBuffer::new(count_buffer_bytes(graph, index, bytes_per_word));
    let (mut entries, mut buffers) = (create_buffer(N)?, [create_buffer(8)?, create_buffer(8)?, create_buffer(8)?]);
    let [visited, frontier, next] =
        buffers.each_mut().map(|buffer| bytemuck::cast_slice_mut::<_, u64>(buffer).chunks_mut(word_count));
    let create_layer = |words| Layer { words, state_count: 0 };
    let (mut frontier, mut next): (Vec<_>, Vec<_>) =
        (frontier.map(create_layer).collect(), next.map(create_layer).collect());
    let create_set = |(entries, visited)| Set { entries, visited, unvisited_count: sequence_count };
    let mut sets: Vec<_> = entries.as_chunks_mut().0.chunks_mut(word_count).zip(visited).map(create_set).collect();
    let create_edge = |from, to| (to, Crossing::new(index, &graph.list_source_positions(from, to)));
    let create_edges = |from| graph.list_neighbours(from).into_iter().map(|to| create_edge(from, to)).collect();
    let edges: Vec<Edges> = (0..graph.count_sets()).map(create_edges).collect();

    for (count, (set, rank)) in (1usize..).zip(goals) {
        frontier[set].words[rank / 64] |= 1 << (rank % 64);
        if count.is_multiple_of(1 << 12) {
            limits.check()?;
        }
    }
    for (set, layer) in sets.iter_mut().zip(&mut frontier) {
        // The bits past the last sequence count as visited, so that they are never mapped.
        set.visited[word_count - 1] = u64::MAX.unbounded_shl((sequence_count - 64 * (word_count - 1)) as u32);
        set.record_layer(layer, 0, &record_states);
    }
    let thread_count = if sequence_count < MIN_PARALLEL_SEQUENCES { 1 } else { limits.thread_count() };
    ThreadPool::scope(thread_count.min(graph.count_sets().div_ceil(2)), limits, |pool| {
        let mut distance = 0;
        while frontier.iter().any(|layer| layer.state_count > 0) {
            distance += 1;
            pool.try_for_each(sets.iter_mut().zip(&mut next).enumerate(), |(set_index, (set, layer))| {
                simd::run_vectorized(
                    #[inline(always)]
                    || {
                        layer.state_count = 0;
                        if set.map_frontier(set_index, &edges, &frontier, layer.words, limits)? {
                            set.record_layer(layer, distance, &record_states);
                        }
                        Ok(())
                    },
                )
            })?;
            std::mem::swap(&mut frontier, &mut next);
            let unvisited_count: usize = sets.iter().map(|set| set.unvisited_count).sum();
            limits.report_progress(Progress::Building {
                done: 1.0 - unvisited_count as f64 / (sets.len() * sequence_count) as f64,
            });
            limits.check()?;
        }
        Ok::<(), StopReason>(())
    })?;
    Ok(Box::new(entries))
}

/// Each adjacent set, and the permutation to it.
type Edges<'a> = Vec<(usize, Option<Crossing<'a>>)>;

/// The states of one set at one distance. `words` is stale if there are none.
struct Layer<'a> {
    words: &'a mut [u64],
    state_count: usize,
}

struct Set<'a, const N: usize> {
    entries: &'a mut [[u8; N]],
    visited: &'a mut [u64],
    unvisited_count: usize,
}

impl<const N: usize> Set<'_, N> {
    /// Writes to `next` at least the unvisited neighbours of `frontier`, unless it returns that there can be none.
    #[inline(always)]
    fn map_frontier(
        &self,
        set_index: usize,
        edges: &[Edges],
        frontier: &[Layer],
        next: &mut [u64],
        limits: &SearchLimits,
    ) -> Result<bool, StopReason> {
        let sources = edges[set_index].iter().filter(|(source, _)| frontier[*source].state_count > 0);
        if self.unvisited_count == 0 || sources.clone().next().is_none() {
            return Ok(false);
        }
        next.fill(0);
        for (source, _) in sources.clone().filter(|(_, crossing)| crossing.is_none()) {
            next.iter_mut().zip(&*frontier[*source].words).for_each(|(next, word)| *next |= word);
        }
        for (source, crossing) in sources.filter_map(|(source, crossing)| Some((*source, crossing.as_ref()?))) {
            let Layer { words, state_count } = &frontier[source];
            let inverse = edges[source]
                .iter()
                .find(|(target, _)| *target == set_index)
                .and_then(|(_, crossing)| crossing.as_ref());
            match inverse.filter(|_| *state_count < self.unvisited_count) {
                Some(inverse) => map_forward(inverse, words, next, limits)?,
                None => map_backward(crossing, words, self.visited, next, limits)?,
            }
        }
        Ok(true)
    }

    /// Removes the visited states from `layer`, and records the others.
    #[inline(always)]
    fn record_layer(&mut self, layer: &mut Layer, distance: usize, record_states: impl Fn(&mut [u8; N], u64, usize)) {
        let mut state_count = 0;
        for ((word, visited), entries) in layer.words.iter_mut().zip(&mut *self.visited).zip(&mut *self.entries) {
            *word &= !*visited;
            *visited |= *word;
            record_states(entries, *word, distance);
            state_count += word.count_ones() as usize;
        }
        (layer.state_count, self.unvisited_count) = (state_count, self.unvisited_count - state_count);
    }
}

/// Adds the image of `source` to `next`.
#[inline(always)]
fn map_forward(crossing: &Crossing, source: &[u64], next: &mut [u64], limits: &SearchLimits) -> Result<(), StopReason> {
    crossing.map_set(
        next,
        limits,
        |_, index| source[index],
        #[inline(always)]
        |next, _, images| {
            for &image in images {
                next[image as usize / 64] |= 1 << (image % 64);
            }
        },
    )
}

/// Adds to `next` each state outside `visited` whose image is in `source`.
#[inline(always)]
fn map_backward(
    crossing: &Crossing,
    source: &[u64],
    visited: &[u64],
    next: &mut [u64],
    limits: &SearchLimits,
) -> Result<(), StopReason> {
    crossing.map_set(
        next,
        limits,
        |next, index| !(visited[index] | next[index]),
        #[inline(always)]
        |next, ranks, images| {
            for (&rank, &image) in ranks.iter().zip(images) {
                next[rank as usize / 64] |= (source[image as usize / 64] >> (image % 64) & 1) << (rank % 64);
            }
        },
    )
}
