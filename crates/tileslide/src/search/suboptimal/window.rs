//! A copy of a rectangle of the board, for the beam to search.
//!
//! Each cell stores the class of its tile, and everything that depends on one tile and one cell is
//! tabulated. So the change in score that a move makes is a few lookups around the blank.

use super::{
    area::Area,
    score::{
        BLANK, CLASS_COUNT, COLUMN_MASK, DisplacementClass, FREE, NEIGHBOURHOOD, PADDING, ROW_MASK, SOLVED, WALL,
        Weights, classify_displacement,
    },
    working_board::WorkingBoard,
};
use crate::{
    puzzle::{Metric, Move, Size},
    runtime::sort_by_rank,
};

/// A tile's index within the window times [`CLASS_COUNT`], plus its class in its current cell. Indices follow the
/// row-major order of the goal cells, so the tiles that belong in one line compare as their goal cells do.
pub(super) type EncodedTile = u16;

/// The most cells whose tiles an [`EncodedTile`] can index.
pub(crate) const MAX_CELLS: usize = (1 << EncodedTile::BITS) / CLASS_COUNT;

#[inline(always)]
pub(super) fn decode_index(tile: EncodedTile) -> usize {
    usize::from(tile) / CLASS_COUNT
}

#[inline(always)]
fn decode_class(tile: EncodedTile) -> DisplacementClass {
    usize::from(tile) % CLASS_COUNT
}

/// The goal condition of one beam search.
#[derive(Clone, Copy)]
pub(super) struct Subgoal {
    /// The cells to solve.
    pub target: Area,
    /// How many of them may stay unsolved.
    pub max_misplaced_count: usize,
    /// The additional weight of the distance of their tiles.
    pub distance_weight: isize,
}

impl Subgoal {
    pub fn new(target: Area) -> Self {
        Self { target, max_misplaced_count: 0, distance_weight: 0 }
    }
}

/// One tile in one cell.
#[derive(Clone, Copy, Default)]
pub(super) struct Placement {
    cost: i32,
    pub tile: EncodedTile,
    /// Whether the tile belongs to the subgoal and is not in its goal cell.
    pub is_misplaced: bool,
}

/// Cells are in row-major order and padded with walls, so that reading a neighbourhood needs no bounds test.
pub(super) struct Window<'a> {
    pub area: Area,
    pub start: Vec<EncodedTile>,
    pub blank: usize,
    /// The number of tiles that must be solved, at the start.
    pub misplaced_count: u16,
    /// What a change of direction adds to the score.
    pub turn_cost: i32,
    /// The weight of an unsolved region. Among free tiles there are no such regions, and counting them stalls the beam.
    region_cost: i32,
    /// The stride of each offset in [`NEIGHBOURHOOD`].
    strides: [isize; NEIGHBOURHOOD.len()],
    /// By cell, then by tile.
    placements: Vec<Placement>,
    weights: &'a Weights,
}

impl<'a> Window<'a> {
    pub fn estimate_bytes(area: Area) -> u64 {
        let board_len = (area.width + PADDING) * (area.height + 2 * PADDING);
        (board_len as usize * area.cell_count() * size_of::<Placement>()) as u64
    }

    /// `area` must hold the blank and the misplaced tiles of `subgoal`.
    pub fn new(board: &WorkingBoard, area: Area, subgoal: Subgoal, weights: &'a Weights) -> Self {
        let row_len = area.width + PADDING;
        let to_index = |(x, y)| ((y + PADDING) * row_len + x + PADDING) as usize;
        let cells = area.list_points().map(|point| area.to_cell(point));
        let mut tiles: Vec<usize> =
            cells.filter(|&cell| cell != board.blank()).map(|cell| board.get_tile(cell)).collect();
        // A goal cell may lie outside `area`, at negative coordinates.
        let to_rank = |coordinate: isize| (coordinate + Size::MAX_SIDE as isize) as usize;
        sort_by_rank(&mut tiles, |&tile| {
            [board.is_free(tile).into(), to_rank(area.to_point(tile).1), to_rank(area.to_point(tile).0)]
        });
        // Free tiles share an index, so that boards which differ only in those are duplicates.
        let free_index = tiles.partition_point(|&tile| !board.is_free(tile));

        let (blank, board_len) = (to_index(area.to_point(board.blank())), to_index((0, area.height + PADDING)));
        let (mut start, mut misplaced_count) = (vec![WALL as EncodedTile; board_len], 0);
        start[blank] = BLANK as EncodedTile;
        let mut placements = vec![Placement::default(); board_len * area.cell_count()];
        let blank_goal = area.clamp_point(area.to_point(board.blank_goal_cell));
        for (tile_index, &tile) in tiles.iter().enumerate() {
            let tile_index = tile_index.min(free_index);
            let (goal, is_target) = (area.to_point(tile), subgoal.target.contains(tile));
            let blank_distance = (goal.0 - blank_goal.0).abs() + (goal.1 - blank_goal.1).abs();
            for point in area.list_points() {
                let displacement = (goal.0 - point.0, goal.1 - point.1);
                let subgoal_cost =
                    if is_target { subgoal.distance_weight * (displacement.0.abs() + displacement.1.abs()) } else { 0 };
                let is_blank_goal = || board.has_blank_goal && area.to_cell(point) == board.blank_goal_cell;
                placements[to_index(point) * area.cell_count() + tile_index] = if tile_index == free_index {
                    Placement {
                        cost: 0,
                        tile: (tile_index * CLASS_COUNT + FREE) as EncodedTile,
                        is_misplaced: is_blank_goal() && subgoal.target.contains(board.blank_goal_cell),
                    }
                } else {
                    Placement {
                        cost: (weights.score_tile(displacement, blank_distance) + subgoal_cost) as i32,
                        tile: (tile_index * CLASS_COUNT + classify_displacement(displacement)) as EncodedTile,
                        is_misplaced: is_target && point != goal,
                    }
                };
            }
            let cell = to_index(area.to_point(board.get_cell(tile)));
            let placement = placements[cell * area.cell_count() + tile_index];
            start[cell] = placement.tile;
            misplaced_count += u16::from(placement.is_misplaced);
        }
        misplaced_count = misplaced_count.saturating_sub(subgoal.max_misplaced_count as u16);
        Self {
            area,
            start,
            blank,
            misplaced_count,
            turn_cost: if board.metric == Metric::Mtm { weights.turn } else { 0 },
            region_cost: if free_index == tiles.len() { weights.region } else { 0 },
            strides: NEIGHBOURHOOD.map(|(x, y)| y * row_len + x),
            placements,
            weights,
        }
    }

    #[inline(always)]
    pub fn is_wall(&self, cell: usize) -> bool {
        self.start[cell] == WALL as EncodedTile
    }

    /// The cell next to `cell`, unless that is a wall.
    #[inline(always)]
    pub fn neighbour(&self, cell: usize, direction: Move) -> Option<usize> {
        Some(self.offset_cell(cell, direction as usize)).filter(|&next| !self.is_wall(next))
    }

    #[inline(always)]
    fn offset_cell(&self, cell: usize, offset_index: usize) -> usize {
        cell.wrapping_add_signed(self.strides[offset_index])
    }

    /// Each tile's placement in `cell`, by its index.
    #[inline(always)]
    pub fn get_placements(&self, cell: usize) -> &[Placement] {
        &self.placements[cell * self.area.cell_count()..][..self.area.cell_count()]
    }

    /// Adds to the score of each board the change that a step of its blank makes.
    /// `crossings` is scratch space, at least as long as `scores`.
    #[inline(always)]
    pub fn add_score_deltas(
        &self,
        boards: &[EncodedTile],
        scores: &mut [i32],
        blank: usize,
        step: Move,
        crossings: &mut [u32],
    ) {
        let (ahead, behind) = (step as usize, step.opposite() as usize);
        let (from, board_len, pairs) = (self.offset_cell(blank, ahead), self.start.len(), &*self.weights.pairs);
        let (leaving, arriving) = (self.get_placements(from), self.get_placements(blank));
        // `min` changes nothing, but shows the compiler that the loop needs no bounds checks.
        let max_cell = board_len.checked_sub(1).expect("a window has cells");
        let list_neighbourhood = |cell| {
            std::array::from_fn::<_, { NEIGHBOURHOOD.len() }, _>(|offset_index| {
                self.offset_cell(cell, offset_index).min(max_cell)
            })
        };
        let (around_from, around_blank) = (list_neighbourhood(from), list_neighbourhood(blank));
        let line_mask = if matches!(step, Move::Up | Move::Down) { ROW_MASK } else { COLUMN_MASK };

        let mut count = 0;
        for (index, (score, board)) in scores.iter_mut().zip(boards.chunks_exact(board_len)).enumerate() {
            let (old, new) = (leaving[decode_index(board[from])], arriving[decode_index(board[from])]);
            let (old_class, new_class) = (decode_class(old.tile), decode_class(new.tile));
            let mut delta = pairs[BLANK][behind][new_class] - pairs[BLANK][ahead][old_class];
            for offset_index in 0..NEIGHBOURHOOD.len() {
                delta += if offset_index == ahead {
                    0
                } else {
                    pairs[new_class][offset_index][decode_class(board[around_blank[offset_index]])]
                };
                delta -= if offset_index == behind {
                    0
                } else {
                    pairs[old_class][offset_index][decode_class(board[around_from[offset_index]])]
                };
            }
            *score += new.cost - old.cost + i32::from(delta);
            // Which tiles enter or leave their goal line is unpredictable, so they are listed without a branch.
            let (enters, leaves) = (new_class & line_mask == 0, old_class & line_mask == 0);
            crossings[count] = (index as u32) << 1 | u32::from(enters);
            count += usize::from(enters | leaves);
        }

        if count == 0 {
            return;
        }
        let line = self.find_line(blank, line_mask);
        for &crossing in &crossings[..count] {
            let (index, enters) = (crossing as usize >> 1, crossing & 1 != 0);
            let board = &boards[index * board_len..][..board_len];
            let (cell, placements, sign) = if enters { (blank, arriving, 1) } else { (from, leaving, -1) };
            let tile = placements[decode_index(board[from])].tile;
            let mut cost = self.weights.conflict * line.count_conflicts(board, cell, tile);
            if decode_class(tile) == SOLVED {
                cost += self.region_cost * self.euler_number_delta(board, cell);
            }
            scores[index] += sign * cost;
        }
    }

    #[inline(always)]
    fn find_line(&self, cell: usize, line_mask: DisplacementClass) -> Line {
        let (row_len, padding) = (self.strides[Move::Down as usize] as usize, PADDING as usize);
        let (y, x) = ((cell - padding) / row_len - padding, (cell - padding) % row_len);
        let (stride, index, len) =
            if line_mask == ROW_MASK { (1, x, self.area.width) } else { (row_len, y, self.area.height) };
        Line { stride, index, len: len as usize, line_mask }
    }

    /// How solving `cell` changes the number of unsolved regions minus the number of holes in them.
    /// That is their Euler number, cells - adjacent pairs + 2x2 squares, so the eight surrounding cells determine it.
    #[inline(always)]
    fn euler_number_delta(&self, board: &[EncodedTile], cell: usize) -> i32 {
        let is_unsolved =
            |offset_index| !matches!(decode_class(board[self.offset_cell(cell, offset_index)]), SOLVED | WALL);
        let [up, down, left, right, up_left, down_right, up_right, down_left] =
            std::array::from_fn(|offset_index| i32::from(is_unsolved(offset_index)));
        up + down + left + right
            - 1
            - up * (left * up_left + right * up_right)
            - down * (left * down_left + right * down_right)
    }
}

/// A row or a column, and the index of one cell in it.
struct Line {
    stride: usize,
    index: usize,
    len: usize,
    line_mask: DisplacementClass,
}

impl Line {
    /// The number of tiles in the line through `cell` that belong in it, but on the other side of `tile`.
    #[inline(always)]
    fn count_conflicts(&self, board: &[EncodedTile], cell: usize, tile: EncodedTile) -> i32 {
        let is_in_goal_line = |other: EncodedTile| usize::from(other) & self.line_mask == 0;
        let mut conflict_count = 0;
        for distance in 1..self.index + 1 {
            let other = board[cell - distance * self.stride];
            conflict_count += i32::from(is_in_goal_line(other) & (other > tile));
        }
        for distance in 1..self.len - self.index {
            let other = board[cell + distance * self.stride];
            conflict_count += i32::from(is_in_goal_line(other) & (other < tile));
        }
        conflict_count
    }
}
