//! Beam search: expand one layer at a time, and keep only the boards with the lowest scores.
//!
//! Scores are comparable only between boards with the blank in the same cell; with one ranking for all, the beam loses
//! diversity and stalls. So each cell has a bucket with an equal share of the width. A bucket depends only on its four
//! neighbours in the previous layer, so threads can fill buckets in any order.

use super::{
    Pass,
    area::Area,
    bucket::{Bucket, GOAL_SCORE, MAX_GOAL_SCORE, PathSegment},
    weights::FITTED_WEIGHTS,
    window::{Subgoal, Window},
    working_board::WorkingBoard,
};
use crate::{
    puzzle::{Move, Moves},
    runtime::{ThreadPool, simd},
};

/// The search ends after this many layers without a new lowest score.
const MAX_STALLED_LAYERS: usize = 100;
/// A thread needs this many cells of boards in each layer to outweigh the cost of synchronisation.
const MIN_CELLS_PER_THREAD: usize = 150_000;
const JOBS_PER_LAYER: usize = 64;
/// The limits are checked between layers, and a wider layer would take too long.
const MAX_WIDTH: usize = 2_000_000;

/// Larger boards take longer to copy, and fewer of them fit the CPU caches.
pub(super) fn estimate_node_work(cell_count: usize) -> u64 {
    100 + cell_count as u64 * 2 / 3
}

/// Searches `area` for moves that reach `subgoal`, applies them and returns `true`. If it finds none, it applies the
/// path to the lowest score. The memory limit may reduce `width`.
pub(super) fn run_beam(board: &mut WorkingBoard, area: Area, subgoal: Subgoal, width: usize, pass: &mut Pass) -> bool {
    let (registry, limits) = (pass.context.registry, pass.context.limits);
    let Ok(_window_reservation) = registry.reserve(Window::estimate_bytes(area), &limits) else { return false };
    let window = Window::new(board, area, subgoal, &FITTED_WEIGHTS);
    // The constructive algorithm needs fewer moves than this. The limit bounds the memory of the paths.
    let max_depth = pass.max_depth.min(4 * area.cell_count() * (area.width + area.height) as usize);
    let path_bytes = 2 * size_of::<PathSegment>() * max_depth / Moves::PER_WORD;
    let node_bytes = (2 * Bucket::estimate_node_bytes(&window) + path_bytes) as u64;
    let reservation = registry.reserve_up_to(width.min(MAX_WIDTH) as u64 * node_bytes, &limits);
    let width = (reservation.bytes() / node_bytes) as usize;
    let thread_count = (width * window.start.len() / MIN_CELLS_PER_THREAD).min(limits.thread_count());

    let mut beam = Beam::new(&window);
    let mut best_score = if window.misplaced_count == 0 { GOAL_SCORE } else { 0 };
    let (mut best_path, mut best_depth) = (PathSegment::default(), 0);
    ThreadPool::scope(thread_count.min(JOBS_PER_LAYER / 2), &limits, |pool| {
        while best_score > MAX_GOAL_SCORE && beam.depth < max_depth.min(best_depth + MAX_STALLED_LAYERS) {
            pass.context.expanded_count += beam.count_nodes();
            beam.expand_layer(width, pool);
            if let Some((score, path)) = beam.find_best().filter(|&(score, _)| score < best_score) {
                (best_score, best_path, best_depth) = (score, path, beam.depth);
            }
            let node_count = beam.count_nodes();
            pass.context.generated_count += node_count;
            if !pass.record_work(node_count * estimate_node_work(area.cell_count())) {
                break;
            }
        }
    });
    board.apply_moves_in(area, beam.reconstruct_path(best_path, best_depth));
    best_score <= MAX_GOAL_SCORE
}

struct Beam<'a> {
    window: &'a Window<'a>,
    /// A bucket for each cell. The parity of the blank's cell alternates, so half are empty.
    layer: Vec<Bucket>,
    next_layer: Vec<Bucket>,
    depth: usize,
    /// The segments of the nodes at each depth that is a multiple of [`Moves::PER_WORD`].
    full_segments: Vec<PathSegment>,
}

impl<'a> Beam<'a> {
    fn new(window: &'a Window) -> Self {
        let next_layer = vec![Bucket::default(); window.start.len()];
        let mut layer = next_layer.clone();
        layer[window.blank] = Bucket::new_root(window);
        Self { window, layer, next_layer, depth: 0, full_segments: Vec::new() }
    }

    fn expand_layer(&mut self, width: usize, pool: ThreadPool) {
        if self.depth > 0 && self.depth.is_multiple_of(Moves::PER_WORD) {
            for segment in self.layer.iter_mut().flat_map(Bucket::segments_mut) {
                self.full_segments.push(*segment);
                segment.previous_index = self.full_segments.len() - 1;
            }
        }
        let capacity = width.div_ceil(self.window.area.cell_count() / 2);
        let job_len = self.next_layer.len().div_ceil(JOBS_PER_LAYER);
        pool.for_each(self.next_layer.chunks_mut(job_len).enumerate(), |(job_index, buckets)| {
            simd::run_vectorized(
                #[inline(always)]
                || {
                    for (cell, bucket) in (job_index * job_len..).zip(buckets) {
                        bucket.fill(self.window, &self.layer, cell, capacity);
                    }
                },
            );
        });
        std::mem::swap(&mut self.layer, &mut self.next_layer);
        self.depth += 1;
    }

    fn count_nodes(&self) -> u64 {
        self.layer.iter().map(|bucket| bucket.len() as u64).sum()
    }

    fn find_best(&self) -> Option<(i32, PathSegment)> {
        self.layer.iter().filter_map(|bucket| bucket.best).min_by_key(|&(score, _)| score)
    }

    /// The moves to the node at `depth` whose last segment is `segment`.
    fn reconstruct_path(&self, mut segment: PathSegment, depth: usize) -> Vec<Move> {
        let mut moves = vec![Move::Up; depth];
        for (segment_index, steps) in moves.chunks_mut(Moves::PER_WORD).enumerate().rev() {
            for (age, step) in steps.iter_mut().rev().enumerate() {
                *step = Move::from_bits(segment.moves >> (2 * age));
            }
            if segment_index > 0 {
                segment = self.full_segments[segment.previous_index];
            }
        }
        moves
    }
}
