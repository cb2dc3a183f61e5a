//! Solvability by inversion parity.
//!
//! A horizontal move keeps the row-major order of the tiles. A vertical move takes one tile past
//! `width - 1` others. So the parity of the inversions, plus the blank's row when the width is even,
//! never changes; and any two boards that agree on it are connected (Johnson and Story, 1879). A goal with
//! labels is solvable if any permutation that satisfies it is.

use super::{Board, ClassGoal, Instance, Metric, Puzzle};

impl Board {
    /// The number of pairs of tiles that are out of order in row-major order. The blank is not a tile.
    #[inline(always)]
    pub fn inversions(&self) -> u64 {
        let tiles = self.tiles().iter().map(|&tile| usize::from(tile));
        // One bit for each tile read so far; a word holds them all up to 8x8.
        if self.size().cells() <= 64 {
            let add_tile = |(seen, sum): (u64, u32), tile: usize| (seen | 1 << tile, sum + (seen >> tile).count_ones());
            return (tiles.fold((0, 0), add_tile).1 as usize - self.blank()) as u64;
        }
        self.count_inversions_by_tree()
    }

    /// A Fenwick tree counts the smaller tiles read so far.
    fn count_inversions_by_tree(&self) -> u64 {
        let tiles = self.tiles().iter().map(|&tile| usize::from(tile));
        let mut tree = vec![0u32; self.size().cells()];
        let mut inversions = 0;
        for (read_count, tile) in tiles.filter(|&tile| tile != 0).enumerate() {
            inversions += read_count as u64;
            let (mut down, mut up) = (tile, tile);
            while down > 0 {
                inversions -= u64::from(tree[down]);
                down &= down - 1;
            }
            while up < tree.len() {
                tree[up] += 1;
                up += up.isolate_lowest_one();
            }
        }
        inversions
    }

    /// The number whose parity no move changes: the inversions, plus the blank's row (from 0) if the
    /// width is even.
    #[inline(always)]
    pub(crate) fn parity_sum(&self) -> u64 {
        let width = self.size().width();
        self.inversions() + if width.is_multiple_of(2) { (self.blank() / width) as u64 } else { 0 }
    }

    /// Whether moves can turn this board into another of its size.
    #[inline(always)]
    pub(crate) fn has_same_parity(&self, other: &Self) -> bool {
        (self.parity_sum() + other.parity_sum()).is_multiple_of(2)
    }
}

impl Puzzle {
    /// Whether any sequence of moves reaches the goal.
    ///
    /// ```
    /// let puzzle = tileslide::Puzzle::new("1 2 3 4 5 6 8 7 x".parse()?);
    /// assert!(!puzzle.is_solvable());
    /// assert_eq!(puzzle.repairing_swap(), Some((6, 7)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn is_solvable(&self) -> bool {
        match self.classify_tiles() {
            None => self.start.has_same_parity(&self.goal),
            Some((goal, _)) => goal.has_interchangeable_tiles() || self.to_numbered().is_solvable(),
        }
    }

    /// A numbered puzzle that is solvable if this one is.
    fn to_numbered(&self) -> Self {
        Instance::new(self, Metric::Stm).to_puzzle()
    }

    /// Two cells whose tiles, once exchanged, make an unsolvable puzzle solvable. Any two would do;
    /// these put the last misplaced tile in its goal cell if possible.
    pub fn repairing_swap(&self) -> Option<(usize, usize)> {
        if self.is_solvable() {
            return None;
        } else if !self.is_numbered() {
            return self.to_numbered().repairing_swap();
        }
        let (tiles, goal_cells) = (self.start.tiles(), self.goal.to_cells_by_tile());
        let mut occupied = (0..tiles.len()).rev().filter(|&cell| tiles[cell] != 0);
        let correcting_swap = (occupied.clone().map(|cell| (cell, usize::from(goal_cells[usize::from(tiles[cell])]))))
            .find(|&(cell, goal_cell)| cell != goal_cell && tiles[goal_cell] != 0);
        let (a, b) = correcting_swap.or_else(|| occupied.next().zip(occupied.next()))?;
        Some((a.min(b), a.max(b)))
    }

    /// Why the puzzle is or is not solvable, in a sentence or two.
    pub fn explain_parity(&self) -> String {
        if let Some((goal, _)) = self.classify_tiles() {
            return self.explain_class_parity(&goal);
        }
        let width = self.size().width();
        let describe_board = |board: &Board| {
            let inversions = board.inversions();
            let inversion_text = format!("{inversions} inversion{}", if inversions == 1 { "" } else { "s" });
            let parity = if board.parity_sum().is_multiple_of(2) { "even" } else { "odd" };
            if width.is_multiple_of(2) {
                format!("{inversion_text} + {} rows above the blank ({parity})", board.blank() / width)
            } else {
                format!("{inversion_text} ({parity})")
            }
        };
        let (start, goal) = (describe_board(&self.start), describe_board(&self.goal));
        let verdict = if self.is_solvable() { "They agree" } else { "No move turns odd into even or back" };
        let outcome = if self.is_solvable() { "can" } else { "cannot" };
        format!("The board has {start} and the goal has {goal}. {verdict}, so the goal {outcome} be reached.")
    }

    fn explain_class_parity(&self, goal: &ClassGoal) -> String {
        let wildcard_cells: Vec<_> = goal.list_wildcard_cells().collect();
        let numbering = match wildcard_cells[..] {
            _ if goal.has_interchangeable_tiles() => {
                return "Two tiles are interchangeable in the goal, and exchanging them changes the parity of the \
                        inversions, so every board can reach it."
                    .into();
            }
            _ if goal.find_blank_cell().is_some() => "Number the tiles in the order of the goal.",
            [a, b] if self.size().manhattan_distance(a, b).is_multiple_of(2) => {
                return "The blank may end in either wildcard cell, and those two goals differ in parity, so every \
                        board can reach one."
                    .into();
            }
            _ => {
                "The blank may end in either wildcard cell, but those two goals have the same parity. Number the \
                  tiles in the order of either."
            }
        };
        format!("{numbering} {}", self.to_numbered().explain_parity())
    }
}
