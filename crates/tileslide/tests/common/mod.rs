//! Oracles that share no code with the solver.
#![allow(dead_code, reason = "each test file uses a subset")]

pub mod reading;

use std::collections::{HashMap, VecDeque};

use tileslide::{Board, Goal, Puzzle, Size, Solution, Solver};

pub fn parse_size(text: &str) -> Size {
    text.parse().unwrap()
}

pub fn create_puzzle(start: &Board, goal: &Board) -> Puzzle {
    Puzzle::with_goal(start.clone(), &Goal::Board(goal.clone())).unwrap()
}

pub fn solve_board(solver: &Solver, start: &Board, goal: &Board) -> Solution {
    solver.solve(&create_puzzle(start, goal)).unwrap().solution().unwrap()
}

/// Returns the goal with ascending tiles and the blank in `cell`.
pub fn create_goal_with_blank(size: Size, cell: usize) -> Board {
    let mut tiles: Vec<u16> = (1..size.cells() as u16).collect();
    tiles.insert(cell, 0);
    Board::new(size, &tiles).unwrap()
}

pub fn apply_move(tiles: &[u16], width: usize, letter: char) -> Option<Vec<u16>> {
    let blank = tiles.iter().position(|&tile| tile == 0).unwrap();
    let target = match letter {
        'u' if blank >= width => blank - width,
        'd' if blank + width < tiles.len() => blank + width,
        'l' if blank % width > 0 => blank - 1,
        'r' if blank % width + 1 < width => blank + 1,
        _ => return None,
    };
    let mut next = tiles.to_vec();
    next.swap(blank, target);
    Some(next)
}

pub fn reaches_goal(start: &Board, moves: &str, goal: &Board) -> bool {
    let width = start.size().width();
    moves.chars().try_fold(start.tiles().to_vec(), |tiles, letter| apply_move(&tiles, width, letter)).as_deref()
        == Some(goal.tiles())
}

/// The distance of each board within `max_distance` moves of a goal, computed by breadth-first search.
pub struct Oracle {
    pub distances: HashMap<Vec<u16>, usize>,
    width: usize,
}

impl Oracle {
    pub fn new(goal: &Board, max_distance: usize) -> Self {
        let width = goal.size().width();
        let mut distances = HashMap::from([(goal.tiles().to_vec(), 0)]);
        let mut queue = VecDeque::from([(goal.tiles().to_vec(), 0)]);
        while let Some((tiles, distance)) = queue.pop_front().filter(|&(_, distance)| distance < max_distance) {
            for next in "udlr".chars().filter_map(|letter| apply_move(&tiles, width, letter)) {
                distances.entry(next).or_insert_with_key(|next| queue.push_back_mut((next.clone(), distance + 1)).1);
            }
        }
        Self { distances, width }
    }

    /// Returns the first move of [`Oracle::solve`]'s solution, and the resulting tiles.
    pub fn find_first_move(&self, tiles: &[u16], order: &str) -> Option<(char, Vec<u16>)> {
        let next_distance = self.distances[tiles].checked_sub(1)?;
        let mut successors = order.chars().filter_map(|letter| Some((letter, apply_move(tiles, self.width, letter)?)));
        successors.find(|(_, next)| self.distances.get(next) == Some(&next_distance))
    }

    /// Returns the optimal solution that is lexicographically first in `order`.
    pub fn solve(&self, tiles: &[u16], order: &str) -> Option<String> {
        self.distances.get(tiles)?;
        let path =
            std::iter::successors(self.find_first_move(tiles, order), |(_, next)| self.find_first_move(next, order));
        Some(path.map(|(letter, _)| letter).collect())
    }
}
