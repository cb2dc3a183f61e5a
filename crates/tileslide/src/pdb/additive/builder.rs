//! Builds a PDB by breadth-first search over bit sets.
//!
//! Each configuration has a bit for every permutation of the tiles, set once the search has visited it. A layer gives
//! each configuration the union of its neighbours' sets, permuted where the move changes the order. Layers alternate
//! between the two parities, so one half is only read while the other is written, and threads need no atomics. At the
//! end the sets are transposed into the PDB's layout.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{
    lookup::PatternMove,
    occupancy::OccupancyIndex,
    permutations::{MAX_TILES, PermutationTransitions, ROW_BITS, ROW_BYTES, RowMap, S4_PRODUCTS, TRANSITION_COUNT},
    table::PatternKey,
};
use crate::{
    pdb::PdbBits,
    runtime::{HugePageBuffer, Progress, SearchLimits, StopReason, ThreadPool, simd},
};

/// The adjacency lists of the configurations of one parity.
#[derive(Default)]
struct Edges {
    /// Configuration `c` has `edges[offsets[c]..offsets[c + 1]]`.
    offsets: Vec<u32>,
    /// The neighbour's index within the other parity, above six bits for the transition.
    edges: Vec<u32>,
}

/// The state of a configuration's set after the last layer of its parity.
#[derive(Clone, Copy, Default)]
struct SetStatus {
    has_grown: bool,
    is_full: bool,
}

/// For each element of S4 and each byte of a source row, the bits that it sets in the destination row.
type BitPermutationTable = [[[u32; 256]; ROW_BYTES]; 32];

/// The bytes that [`build_pdb`] needs besides its result: the visited sets, the edges and the permutation tables.
pub(crate) fn estimate_scratch_bytes(index: &OccupancyIndex) -> u64 {
    const EDGE_BYTES_PER_CONFIGURATION: usize = 80;
    let table_bytes = index.configuration_count * EDGE_BYTES_PER_CONFIGURATION + size_of::<BitPermutationTable>();
    HugePageBuffer::count_bytes(index.pdb_bytes()) + table_bytes as u64
}

/// The bits of the PDB for `key`.
pub(crate) fn build_pdb(key: PatternKey, index: &OccupancyIndex, limits: &SearchLimits) -> Result<PdbBits, StopReason> {
    const MIN_PARALLEL_BYTES: usize = 1 << 20;
    // With the size of a set known, the compiler vectorises the loops over it.
    let run_bfs = match key.tile_count() {
        ..=4 => run_bfs::<{ ROW_BYTES }>,
        5 => run_bfs::<{ 5 * ROW_BYTES }>,
        6 => run_bfs::<{ 30 * ROW_BYTES }>,
        7 => run_bfs::<{ 210 * ROW_BYTES }>,
        _ => run_bfs::<{ 1680 * ROW_BYTES }>,
    };
    let thread_count = if index.pdb_bytes() < MIN_PARALLEL_BYTES { 1 } else { limits.thread_count() };
    Ok(Box::new(ThreadPool::scope(thread_count, limits, |pool| run_bfs(key, index, limits, pool))?))
}

fn run_bfs<const SET_BYTES: usize>(
    key: PatternKey,
    index: &OccupancyIndex,
    limits: &SearchLimits,
    pool: ThreadPool,
) -> Result<HugePageBuffer, StopReason> {
    const BYTES_PER_JOB: usize = 128 << 10;
    let (mut bits, mut visited) = (HugePageBuffer::new(index.pdb_bytes())?, HugePageBuffer::new(index.pdb_bytes())?);
    let mut statuses = vec![SetStatus::default(); index.configuration_count];
    let layout = ParityLayout::new(index);
    let mut edges: [Edges; 2] = Default::default();
    pool.try_for_each(edges.iter_mut().enumerate(), |(parity, edges)| {
        Edges::new(index, &layout, parity, limits).map(|result| *edges = result)
    })?;
    let (row_maps, bit_permutations) =
        (&PermutationTransitions::get(key.tile_count()).row_maps, tabulate_bit_permutations());
    let row_maps: &Vec<RowMap> = &(0..TRANSITION_COUNT)
        .flat_map(|transition| row_maps[..SET_BYTES / ROW_BYTES].iter().map(move |row| row[transition]))
        .collect();

    let goal = layout.positions[index.get_configuration(key.goal_cells, key.blank)] as usize;
    (visited[goal * SET_BYTES], statuses[goal].has_grown) = (1, true);
    let visited_count = AtomicU64::new(0);
    for distance in 1.. {
        let parity = (index.geometry.parity(key.goal_cells) + distance) % 2;
        let (destination, source) = layout.split_by_parity(visited.as_chunks_mut::<SET_BYTES>().0, parity);
        let (statuses, source_statuses) = layout.split_by_parity(&mut statuses, parity);
        let bits = layout.split_by_parity(bits.as_chunks_mut::<SET_BYTES>().0, parity).0;
        let (edges, bit_permutations, sets_bit) = (&edges[parity], &*bit_permutations, distance & 2 != 0);
        let layer = Layer { edges, source, source_statuses, row_maps, bit_permutations, sets_bit };

        let job_len = BYTES_PER_JOB / SET_BYTES;
        let jobs = destination.chunks_mut(job_len).zip(bits.chunks_mut(job_len)).zip(statuses.chunks_mut(job_len));
        let previous_count = visited_count.load(Relaxed);
        pool.try_for_each(jobs.enumerate(), |(job_index, ((visited, bits), statuses))| {
            let new_count = simd::run_vectorized(
                #[inline(always)]
                || layer.update_sets(job_index * job_len, visited, bits, statuses),
            );
            visited_count.fetch_add(new_count, Relaxed);
            limits.check()
        })?;
        let done = visited_count.load(Relaxed) as f64 / (8.0 * index.pdb_bytes() as f64);
        limits.report_progress(Progress::Building { done });
        if visited_count.load(Relaxed) == previous_count {
            break;
        }
    }
    transpose_sets(bits.as_chunks::<SET_BYTES>().0, &layout.positions, &mut visited, limits, pool)?;
    Ok(visited)
}

/// The position of each configuration's set during the search: all of parity 0, then all of parity 1.
struct ParityLayout {
    positions: Vec<u32>,
    even_count: usize,
}

impl ParityLayout {
    fn new(index: &OccupancyIndex) -> Self {
        let parities: Vec<usize> = index.iter().map(|(occupied, _)| index.geometry.parity(occupied)).collect();
        let even_count = parities.iter().filter(|&&parity| parity == 0).count();
        let mut counters = [0.., even_count as u32..];
        Self { positions: parities.into_iter().filter_map(|parity| counters[parity].next()).collect(), even_count }
    }

    /// The items of the configurations of `parity`, and of the others.
    fn split_by_parity<'a, T>(&self, items: &'a mut [T], parity: usize) -> (&'a mut [T], &'a mut [T]) {
        let (even, odd) = items[..self.positions.len()].split_at_mut(self.even_count);
        if parity == 0 { (even, odd) } else { (odd, even) }
    }
}

/// Transposes a set of permutations for each configuration into a set of configurations for each permutation.
fn transpose_sets<const SET_BYTES: usize>(
    sets: &[[u8; SET_BYTES]],
    positions: &[u32],
    output: &mut [u8],
    limits: &SearchLimits,
    pool: ThreadPool,
) -> Result<(), StopReason> {
    const LINE_BYTES: usize = 64;
    let word_count = positions.len().div_ceil(64);
    let jobs = output.as_chunks_mut::<8>().0.chunks_mut(8 * LINE_BYTES * word_count).enumerate();
    pool.try_for_each(jobs, |(job_index, slices)| {
        simd::run_vectorized(
            #[inline(always)]
            || {
                for (word_index, positions) in positions.chunks(64).enumerate() {
                    // Eight 64 by 64 bit matrices, side by side.
                    let mut matrices = [[0u64; LINE_BYTES / 8]; 64];
                    for (line, &position) in matrices.iter_mut().zip(positions) {
                        let set = &sets[position as usize][job_index * LINE_BYTES..];
                        let len = set.len().min(LINE_BYTES);
                        bytemuck::bytes_of_mut(line)[..len].copy_from_slice(&set[..len]);
                        *line = line.map(u64::from_le);
                    }
                    for half in [32, 16, 8, 4, 2, 1] {
                        let mask = u64::MAX / ((1 << half) + 1);
                        for lines in matrices.chunks_exact_mut(2 * half) {
                            let (upper, lower) = lines.split_at_mut(half);
                            for (upper, lower) in upper.as_flattened_mut().iter_mut().zip(lower.as_flattened_mut()) {
                                let difference = (*upper >> half ^ *lower) & mask;
                                (*upper, *lower) = (*upper ^ difference << half, *lower ^ difference);
                            }
                        }
                    }
                    for (permutation, slice) in slices.chunks_exact_mut(word_count).enumerate() {
                        slice[word_index] = matrices[permutation % 64][permutation / 64 % 8].to_le_bytes();
                    }
                }
            },
        );
        limits.check()
    })
}

/// The read-only inputs of one layer.
struct Layer<'a, const SET_BYTES: usize> {
    edges: &'a Edges,
    source: &'a [[u8; SET_BYTES]],
    source_statuses: &'a [SetStatus],
    /// By transition, then by row.
    row_maps: &'a [RowMap],
    bit_permutations: &'a BitPermutationTable,
    /// Bit 1 of this layer's distance.
    sets_bit: bool,
}

impl<const SET_BYTES: usize> Layer<'_, SET_BYTES> {
    /// Updates a run of configurations, from `first_index` within their parity. Returns the number of new entries.
    #[inline(always)]
    fn update_sets(
        &self,
        first_index: usize,
        visited: &mut [[u8; SET_BYTES]],
        bits: &mut [[u8; SET_BYTES]],
        statuses: &mut [SetStatus],
    ) -> u64 {
        let row_count = SET_BYTES / ROW_BYTES;
        let (mut new_count, mut active_edges) = (0, [0u32; 4 * MAX_TILES + 1]);
        let mut permuted = vec![0; SET_BYTES + 1];
        for (((visited, bits), status), range) in
            visited.iter_mut().zip(bits).zip(statuses).zip(self.edges.offsets[first_index..].windows(2))
        {
            status.has_grown = false;
            if status.is_full {
                continue;
            }
            let mut active_count = 0;
            for &edge in &self.edges.edges[range[0] as usize..range[1] as usize] {
                active_edges[active_count] = edge;
                active_count += usize::from(self.source_statuses[edge as usize >> 6].has_grown);
            }
            if active_count == 0 {
                continue;
            }
            let mut union = *visited;
            for &edge in &active_edges[..active_count] {
                let (source, transition) = (&self.source[edge as usize >> 6], edge as usize % TRANSITION_COUNT);
                if transition.is_multiple_of(MAX_TILES + 1) {
                    union.iter_mut().zip(source).for_each(|(union, source)| *union |= source);
                } else {
                    let row_maps = &self.row_maps[transition * row_count..][..row_count];
                    self.permute_set(source, row_maps, &mut permuted[..=SET_BYTES]);
                    union.iter_mut().zip(&permuted[..SET_BYTES]).for_each(|(union, source)| *union |= source);
                }
            }
            let (count_before, count_after) = (count_ones(visited), count_ones(&union));
            if self.sets_bit {
                bits.iter_mut().zip(&union).zip(&*visited).for_each(|((bits, union), old)| *bits |= union ^ old);
            }
            *visited = union;
            *status = SetStatus { has_grown: count_after > count_before, is_full: count_after == 8 * SET_BYTES as u64 };
            new_count += count_after - count_before;
        }
        new_count
    }

    /// Writes the preimage of `source` under one transition. `destination` has one byte of padding.
    #[inline(always)]
    fn permute_set(&self, source: &[u8; SET_BYTES], row_maps: &[RowMap], destination: &mut [u8]) {
        let source = source.as_chunks::<ROW_BYTES>().0;
        for (row, row_map) in row_maps.iter().enumerate() {
            let ([a, b, c], table) = (source[row_map.row()], &self.bit_permutations[row_map.s4_element()]);
            let bits = table[0][usize::from(a)] | table[1][usize::from(b)] | table[2][usize::from(c)];
            destination[row * ROW_BYTES..][..4].copy_from_slice(&bits.to_le_bytes());
        }
    }
}

#[inline(always)]
fn count_ones<const SET_BYTES: usize>(set: &[u8; SET_BYTES]) -> u64 {
    let (words, remainder) = set.as_chunks();
    let count: u64 = words.iter().map(|word| u64::from(u64::from_ne_bytes(*word).count_ones())).sum();
    count + u64::from(remainder.iter().fold(0u64, |word, &byte| word << 8 | u64::from(byte)).count_ones())
}

fn tabulate_bit_permutations() -> Box<BitPermutationTable> {
    let mut tables: Box<BitPermutationTable> = bytemuck::zeroed_box();
    for (element, table) in tables.iter_mut().enumerate().take(ROW_BITS) {
        for (destination, source) in S4_PRODUCTS[..ROW_BITS].iter().map(|products| products[element]).enumerate() {
            for (byte, bits) in table[usize::from(source / 8)].iter_mut().enumerate() {
                *bits |= (byte as u32 >> (source % 8) & 1) << destination;
            }
        }
    }
    tables
}

impl Edges {
    fn new(
        index: &OccupancyIndex,
        layout: &ParityLayout,
        parity: usize,
        limits: &SearchLimits,
    ) -> Result<Self, StopReason> {
        const CONFIGURATIONS_PER_CHECK: usize = 1 << 14;
        let (mut offsets, mut edges, geometry) = (vec![0], Vec::new(), index.geometry);
        let first_source = if parity == 0 { layout.even_count } else { 0 };
        simd::run_vectorized(
            #[inline(always)]
            || {
                for (occupied, region) in index.iter().filter(|&(occupied, _)| geometry.parity(occupied) == parity) {
                    for (from, to) in geometry.list_slides(occupied, region) {
                        let (next, transition) = PatternMove::new(from, to).apply(occupied);
                        let source = layout.positions[index.get_configuration(next, from)] as usize - first_source;
                        edges.push((source << 6 | transition) as u32);
                    }
                    offsets.push(edges.len() as u32);
                    if offsets.len().is_multiple_of(CONFIGURATIONS_PER_CHECK) {
                        limits.check()?;
                    }
                }
                Ok(())
            },
        )?;
        Ok(Self { offsets, edges })
    }
}
