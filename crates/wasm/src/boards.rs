//! Reading, validating and shuffling boards, and applying moves. No function here searches.

use serde::Serialize;
use tileslide::{Scrambler, Size};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::values::{self, BoardInput, Direction, GoalInput, Rows, Tile, convert_board};

/// Why a grid is not a board. Cells count from 0 in row-major order.
#[derive(Tsify, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Flaws {
    /// The cells whose tile is in another cell too.
    repeated: Vec<usize>,
    /// The cells whose number is out of range.
    out_of_range: Vec<usize>,
    /// The tiles that are in no cell. The blank is 0.
    missing: Vec<Tile>,
}

/// Why no moves reach the goal.
#[derive(Tsify, Serialize)]
pub struct ParityError {
    /// The parity argument, in words.
    reason: String,
    /// Two cells whose tiles, once swapped, make the board solvable.
    swap: (usize, usize),
}

/// A start board, and its goal if one was given.
#[derive(Tsify, Serialize)]
pub struct PuzzleRows {
    board: Rows,
    #[tsify(optional)]
    goal: Option<Rows>,
}

#[wasm_bindgen(typescript_custom_section)]
const LABEL_OVERLOADS: &str = r#"
export function shuffle(goal: string[][], seed: number, moves?: number | null): string[][];
export function slide(board: string[][], direction: Direction): string[][];
"#;

/// Reads a board of numbers, and throws an error with the cause if it is invalid.
#[wasm_bindgen(js_name = readBoard)]
pub fn read_board(board: Ts<BoardInput>) -> Result<Ts<Rows>, JsError> {
    Ok(Rows::from_board(&board.to_rust()?.to_board()?)?.into_ts()?)
}

/// Reads a board and, if the text labels one, its goal.
#[wasm_bindgen(js_name = readPuzzle)]
pub fn read_puzzle(puzzle: Ts<BoardInput>) -> Result<Ts<PuzzleRows>, JsError> {
    let (board, goal) = puzzle.to_rust()?.read_start_and_goal(false)?;
    Ok(PuzzleRows { board: Rows::from_board(&board)?, goal: goal.as_ref().map(Rows::from_board).transpose()? }
        .into_ts()?)
}

/// A goal as a board of the given size.
#[wasm_bindgen(js_name = goalBoard)]
pub fn goal_board(goal: Ts<GoalInput>, width: usize, height: usize) -> Result<Ts<Rows>, JsError> {
    Ok(Rows::from_board(&goal.to_rust()?.to_goal()?.board(Size::new(width, height)?)?)?.into_ts()?)
}

/// Lists the flaws of a partly filled grid, in which 0 also stands for a cell not yet filled.
#[wasm_bindgen(js_name = findFlaws)]
pub fn find_flaws(grid: Ts<Rows>) -> Result<Ts<Flaws>, JsError> {
    let tileslide::Flaws { repeated, out_of_range, missing } = tileslide::Flaws::find(&grid.to_rust()?.to_numbers());
    Ok(Flaws { repeated, out_of_range, missing }.into_ts()?)
}

/// Why a board cannot be solved, or `undefined` if it can.
#[wasm_bindgen(js_name = findObstacle)]
pub fn find_obstacle(board: Ts<BoardInput>, goal: Option<Ts<GoalInput>>) -> Result<Option<Ts<ParityError>>, JsError> {
    let puzzle = values::convert_puzzle(&board, goal.as_ref().map(Ts::to_rust).transpose()?)?;
    let parity_error = puzzle.repairing_swap().map(|swap| ParityError { reason: puzzle.explain_parity(), swap });
    Ok(parity_error.as_ref().map(Tsify::into_ts).transpose()?)
}

/// A solvable board: the goal after `moves` random moves, or else a uniformly random one.
/// A seed gives the same board as it does on the command line.
#[wasm_bindgen(unchecked_return_type = "Rows")]
pub fn shuffle(goal: Ts<BoardInput>, seed: u32, moves: Option<i32>) -> Result<JsValue, JsError> {
    let goal = goal.to_rust()?.to_board()?;
    let mut scrambler = Scrambler::new(goal.clone(), seed.into());
    convert_board(&match moves {
        Some(moves) => {
            scrambler.walk(goal.to_start(), moves.try_into().map_err(|_| JsError::new("moves is negative"))?)
        }
        None => scrambler.solvable(),
    })
}

/// The board after a tile slides in `direction` into the blank. It is unchanged if no tile can.
#[wasm_bindgen(unchecked_return_type = "Rows")]
pub fn slide(board: Ts<BoardInput>, direction: Ts<Direction>) -> Result<JsValue, JsError> {
    let mut board = board.to_rust()?.to_board()?;
    board.slide(direction.to_rust()?.to_move());
    convert_board(&board)
}

/// The directions in which tiles slide, one by one, when the tile in `cell` is pushed towards the blank.
/// The list is empty unless the cell is in the blank's row or column.
#[wasm_bindgen]
pub fn push(board: Ts<BoardInput>, cell: usize) -> Result<Vec<Ts<Direction>>, JsError> {
    let moves = board.to_rust()?.to_board()?.moves_to_push(cell);
    moves.iter().map(|step| Ok(Direction::from_move(step).into_ts()?)).collect()
}
