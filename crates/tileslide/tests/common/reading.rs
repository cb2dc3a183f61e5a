//! Sample boards, and the output of a `Reader` as strings.

use std::io::Read;

use tileslide::{Goal, Puzzle, Reader};

pub const A: &str = "4 1 3 7 x 6 5 2 8";
pub const B: &str = "1 2 3 4 5 x 7 8 6";
pub const GRID_A: &str = "4 1 3\n7 0 6\n5 2 8\n";
pub const GRID_B: &str = "1 2 3\n4 5 0\n7 8 6\n";

/// Returns each board as text, or the line number of its error.
pub fn collect_boards(reader: Reader<impl Read>) -> Vec<String> {
    reader.map(|board| board.map_or_else(|error| format!("line {}", error.line), |board| board.to_string())).collect()
}

/// Returns each puzzle as `start > goal`, or its error.
pub fn collect_puzzles(reader: Reader<impl Read>) -> Vec<String> {
    let format_puzzle = |puzzle: Puzzle| format!("{} > {}", puzzle.start(), puzzle.goal());
    reader.puzzles(&Goal::Last).map(|puzzle| puzzle.map_or_else(|error| error.to_string(), format_puzzle)).collect()
}
