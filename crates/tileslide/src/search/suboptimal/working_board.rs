//! A board and the moves applied to it. Every phase works on one, so inverse moves are cancelled in a single place.

use super::area::Area;
use crate::puzzle::{ClassGoal, Instance, Metric, Move, Moves, Size};

/// Each tile is labelled by its goal cell, as in an [`Instance`].
pub(super) struct WorkingBoard {
    pub size: Size,
    pub metric: Metric,
    pub blank_goal_cell: usize,
    blank: usize,
    /// The tile in each cell, and the cell of each tile. Both are stale for the blank.
    tiles: Vec<u16>,
    cells: Vec<u16>,
    /// By tile, whether it may still end in any [free cell](list_free_cells). It is empty without a goal of classes.
    is_free: Vec<bool>,
    /// At least the tiles that are free.
    free_tiles: Vec<usize>,
    /// Whether the goal requires the blank in `blank_goal_cell`.
    pub has_blank_goal: bool,
    /// The moves, packed as in [`Moves`]: whole words, then `tail_len` more in the top bits of `tail`. `tail` is
    /// empty only if `words` is.
    words: Vec<u64>,
    tail: u64,
    tail_len: usize,
    strides: [isize; 4],
}

impl WorkingBoard {
    pub fn new(instance: &Instance) -> Self {
        let mut board = Self {
            is_free: Vec::new(),
            free_tiles: Vec::new(),
            has_blank_goal: instance.class_goal().is_none_or(|goal| goal.find_blank_cell().is_some()),
            size: instance.size,
            metric: instance.metric,
            blank_goal_cell: instance.blank_goal_cell(),
            blank: instance.blank,
            tiles: instance.goal_cells.to_vec(),
            cells: instance.to_reversed().goal_cells.to_vec(),
            words: Vec::new(),
            tail: 0,
            tail_len: 0,
            strides: instance.size.strides(),
        };
        if let Some(goal) = instance.class_goal() {
            let area = board.find_unsolved_area();
            board.free_tiles = list_free_cells(goal);
            board.free_tiles.retain(|&cell| area.contains(cell) && cell != board.blank_goal_cell);
            board.is_free = vec![false; instance.size.cells()];
            board.free_tiles.iter().for_each(|&tile| board.is_free[tile] = true);
        }
        board
    }

    #[inline]
    pub fn is_free(&self, tile: usize) -> bool {
        self.is_free.get(tile) == Some(&true)
    }

    /// If `cell` is free, makes the nearest free tile the one that belongs there.
    #[inline]
    pub fn bind_free_cell(&mut self, cell: usize) {
        const MAX_RADIUS: isize = 16;
        if !self.is_free(cell) {
            return;
        }
        let whole_board = Area::new(self.size);
        let squares = (0..=MAX_RADIUS).map(|radius| whole_board.find_bounding_box(std::iter::once(cell), radius));
        let cells = squares.flat_map(|square| square.list_points().map(move |point| square.to_cell(point)));
        let tile =
            cells.filter(|&cell| cell != self.blank).map(|cell| self.get_tile(cell)).find(|&tile| self.is_free(tile));
        self.is_free[cell] = false;
        let mut pop_free_tile = || std::iter::from_fn(|| self.free_tiles.pop()).find(|&tile| self.is_free[tile]);
        let others = [pop_free_tile(), pop_free_tile()];
        self.free_tiles.extend(others.into_iter().flatten());
        // A second exchange keeps the parity.
        if let (Some(tile), [Some(a), Some(b)]) = (tile.filter(|&tile| tile != cell), others) {
            self.exchange_goal_cells(cell, tile);
            self.exchange_goal_cells(a, b);
        }
    }

    fn exchange_goal_cells(&mut self, a: usize, b: usize) {
        self.tiles.swap(self.cells[a].into(), self.cells[b].into());
        self.cells.swap(a, b);
    }

    /// Allocates for `moves_per_step` more moves for each step of the remaining distance. Returns the total bytes, with
    /// those of a pass's arrays by cell.
    pub fn allocate_moves(&mut self, moves_per_step: usize) -> u64 {
        const BYTES_PER_CELL: usize = 24;
        let word_count = moves_per_step * self.sum_distances() / Moves::PER_WORD;
        self.words.reserve_exact(word_count);
        ((self.words.len() + word_count) * size_of::<u64>() + self.size.cells() * BYTES_PER_CELL) as u64
    }

    pub fn blank(&self) -> usize {
        self.blank
    }

    /// `cell` must not be the blank's.
    #[inline]
    pub fn get_tile(&self, cell: usize) -> usize {
        self.tiles[cell].into()
    }

    pub fn get_cell(&self, tile: usize) -> usize {
        self.cells[tile].into()
    }

    /// Whether `cell` holds the tile that belongs there.
    pub fn is_solved(&self, cell: usize) -> bool {
        cell != self.blank && self.get_tile(cell) == cell
    }

    /// This includes the blank's cell.
    pub fn list_unsolved_cells(&self, area: Area) -> impl Iterator<Item = usize> {
        area.list_points().map(move |point| area.to_cell(point)).filter(|&cell| !self.is_solved(cell))
    }

    /// The unsolved cells that are not free.
    pub fn count_misplaced(&self, area: Area) -> usize {
        self.list_unsolved_cells(area).filter(|&cell| !self.is_free(cell)).count()
    }

    /// The bounding box of the unsolved cells, with a margin that makes it solvable on its own.
    pub fn find_unsolved_area(&self) -> Area {
        let whole_board = Area::new(self.size);
        whole_board.find_bounding_box(self.list_unsolved_cells(whole_board), 1)
    }

    /// `moves` must be legal.
    #[inline]
    pub fn apply_moves(&mut self, moves: impl IntoIterator<Item = Move>) {
        // Locals stay in registers, where fields would be read again after every store.
        let (mut blank, mut tail, mut tail_len) = (self.blank, self.tail, self.tail_len);
        let (tiles, cells) = (self.tiles.as_mut_slice(), self.cells.as_mut_slice());
        for step in moves {
            let next = blank.wrapping_add_signed(self.strides[step as usize]);
            let tile = tiles[next];
            (tiles[blank], cells[usize::from(tile)]) = (tile, blank as u16);
            blank = next;
            if tail >> 62 == step.opposite() as u64 && tail_len > 0 {
                (tail, tail_len) = (tail << 2, tail_len - 1);
                if tail_len == 0
                    && let Some(word) = self.words.pop()
                {
                    (tail, tail_len) = (word, Moves::PER_WORD);
                }
            } else {
                if tail_len == Moves::PER_WORD {
                    self.words.push(tail);
                    tail_len = 0;
                }
                (tail, tail_len) = (tail >> 2 | (step as u64) << 62, tail_len + 1);
            }
        }
        (self.blank, self.tail, self.tail_len) = (blank, tail, tail_len);
    }

    /// Applies moves that are given in the coordinates of `area`.
    #[inline]
    pub fn apply_moves_in(&mut self, area: Area, moves: impl IntoIterator<Item = Move>) {
        self.apply_moves(moves.into_iter().map(|step| area.to_board_move(step)));
    }

    pub fn move_count(&self) -> usize {
        self.words.len() * Moves::PER_WORD + self.tail_len
    }

    /// The Manhattan distance to the goal, without the free tiles.
    pub fn sum_distances(&self) -> usize {
        let occupied_cells =
            (0..self.size.cells()).filter(|&cell| cell != self.blank && !self.is_free(self.get_tile(cell)));
        occupied_cells.map(|cell| self.size.manhattan_distance(cell, self.get_tile(cell))).sum()
    }

    pub fn into_moves(mut self) -> Moves {
        let len = self.move_count();
        self.words.extend(self.tail.checked_shr(64 - 2 * self.tail_len as u32));
        Moves::from_words(self.words, len)
    }
}

/// The wildcard cells. Without any, those of the largest class are equivalent, as its tiles fill what the others leave. That
/// shortens solutions only for a large class, since the score ignores free tiles.
fn list_free_cells(goal: &ClassGoal) -> Vec<usize> {
    const MIN_CLASS_PERCENT: usize = 45;
    let wildcard_cells: Vec<_> = goal.list_wildcard_cells().collect();
    let is_large = |cells: &Vec<usize>| 100 * cells.len() >= MIN_CLASS_PERCENT * goal.size.cells() && cells.len() > 1;
    let largest_class = goal.list_class_cells().into_iter().max_by_key(Vec::len).filter(is_large);
    largest_class.filter(|_| wildcard_cells.is_empty()).unwrap_or(wildcard_cells)
}
