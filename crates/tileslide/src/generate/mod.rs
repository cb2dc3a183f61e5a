//! Random boards. All code between the generator's raw words and a board is in this module, so that a seed gives the
//! same boards on every platform and release.

mod distance;
mod distribution;

use std::hint::select_unpredictable;

pub use distribution::{Distribution, GenerateError};
use rand_xoshiro::{
    Xoshiro256PlusPlus,
    rand_core::{Rng, SeedableRng},
};

use crate::puzzle::{Board, Move, Puzzle};

/// A seeded source of boards for one goal.
///
/// ```
/// use tileslide::{Board, Puzzle, Scrambler, Size};
/// let mut scrambler = Scrambler::new(Board::solved(Size::EIGHT), 7);
/// assert!(Puzzle::new(scrambler.solvable()).is_solvable());
/// ```
#[derive(Clone, Debug)]
pub struct Scrambler {
    goal: Board,
    /// A start that is at the goal.
    solved_board: Board,
    rng: Xoshiro256PlusPlus,
}

impl Scrambler {
    /// A source of boards of the size of `goal`.
    pub fn new(goal: Board, seed: u64) -> Self {
        Self { solved_board: goal.to_start(), goal, rng: Xoshiro256PlusPlus::seed_from_u64(seed) }
    }

    /// The goal of the boards.
    pub fn goal(&self) -> &Board {
        &self.goal
    }

    /// Replaces the goal with a uniformly random arrangement.
    pub fn randomize_goal(&mut self) {
        self.goal = self.any();
        self.solved_board.clone_from(&self.goal);
    }

    /// A uniformly random arrangement. For distinct tiles, half of them are unsolvable.
    #[inline]
    pub fn any(&mut self) -> Board {
        self.shuffle_goal(false)
    }

    /// A uniformly random solvable board.
    #[inline(always)]
    pub fn solvable(&mut self) -> Board {
        if self.goal.is_numbered() { self.shuffle_goal(true) } else { self.sample_until_solvable() }
    }

    /// Boards of either parity may reach a goal with labels.
    #[cold]
    fn sample_until_solvable(&mut self) -> Board {
        loop {
            let board = self.any();
            if Puzzle::from_boards(board.clone(), self.goal.clone()).is_solvable() {
                return board;
            }
        }
    }

    /// `board` after `step_count` random moves, none of which is the inverse of the previous one.
    pub fn walk(&mut self, mut board: Board, step_count: usize) -> Board {
        let (mut inverse_move, mut move_count) = (None, 0);
        while move_count < step_count {
            let step = Move::ALL[self.sample_index(4)];
            if Some(step) != inverse_move && board.slide(step).is_some() {
                (inverse_move, move_count) = (Some(step.opposite()), move_count + 1);
            }
        }
        board
    }

    /// A number below `bound`, uniform to within `bound` parts in 2^64.
    #[inline(always)]
    fn sample_index(&mut self, bound: usize) -> usize {
        ((u128::from(self.rng.next_u64()) * bound as u128) >> 64) as usize
    }

    /// A Fisher-Yates shuffle.
    #[inline(always)]
    fn shuffle_goal(&mut self, must_be_solvable: bool) -> Board {
        let mut board = self.solved_board.clone();
        let (size, blank_goal_cell) = (board.size(), board.blank());
        board.permute_tiles(|tiles| {
            let (mut blank, mut is_odd) = (blank_goal_cell, false);
            for cell in 1..tiles.len() {
                let other = self.sample_index(cell + 1);
                tiles.swap(cell, other);
                blank = select_unpredictable((blank == cell) | (blank == other), cell ^ other ^ blank, blank);
                is_odd ^= cell != other;
            }
            // Each move is one transposition and one step of the blank, so the two parities must agree.
            // Swapping two tiles is a bijection between unsolvable and solvable boards.
            let must_swap = must_be_solvable & (is_odd != (size.manhattan_distance(blank, blank_goal_cell) % 2 == 1));
            let first = 2 * usize::from(blank < 2);
            tiles.swap(first, first + usize::from(must_swap));
            blank
        });
        board
    }

    /// A board at most `max_distance` moves from the goal. With `allows_unsolvable`, half are unsolvable instead.
    fn sample_within(&mut self, max_distance: usize, allows_unsolvable: bool) -> Board {
        // Walks of both parities, so that the blank can end in any cell.
        let step_count = max_distance.saturating_sub(self.sample_index(2));
        let mut board = self.walk(self.solved_board.clone(), step_count);
        if allows_unsolvable && self.sample_index(2) == 1 {
            let first = 2 * usize::from(board.blank() < 2);
            board.swap(first, first + 1);
        }
        board
    }
}
