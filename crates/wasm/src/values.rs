//! Boards, goals and directions as plain JavaScript values.

use serde::{Deserialize, Serialize};
use tileslide::{Board, Goal, Move, Puzzle, ReadError, Reader};
use tsify::{Ts, Tsify};
use wasm_bindgen::{JsError, JsValue};

/// The number on a tile. 0 is the blank.
#[tsify::declare]
pub type Tile = u16;

/// A board's rows, top first, with 0 for the blank.
#[derive(Tsify, Serialize, Deserialize)]
pub struct Rows(Vec<Vec<Tile>>);

/// A board's rows of labels, with `"_"` for the blank. They may repeat, and in a goal `"?"` accepts any tile.
#[derive(Tsify, Serialize, Deserialize)]
pub struct LabelRows(Vec<Vec<Label>>);

#[derive(Tsify, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Label {
    Number(Tile),
    Text(String),
}

/// A board as rows, or as any text that the command line reads.
#[derive(Tsify, Deserialize)]
#[serde(untagged, expecting = "a board is a text or an array of rows of tile numbers or labels")]
pub enum BoardInput {
    Text(String),
    Rows(Rows),
    Labels(LabelRows),
}

/// `"last"`, `"first"`, `"snail"`, `"rows"`, `"fringe"` or a board.
#[derive(Tsify, Deserialize)]
pub struct GoalInput(BoardInput);

/// The direction in which a tile slides, which is opposite to the blank's move.
#[derive(Clone, Copy, Tsify, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Rows {
    pub fn from_board(board: &Board) -> Result<Self, JsError> {
        if !board.is_numbered() {
            return Err(JsError::new("expected tiles numbered from 1, each with one cell, found labels or groups"));
        }
        Ok(Self(board.rows().map(<[Tile]>::to_vec).collect()))
    }

    pub fn to_numbers(&self) -> Vec<Tile> {
        self.0.concat()
    }
}

/// `Rows`, or `LabelRows` if the board has labels.
pub fn convert_board(board: &Board) -> Result<JsValue, JsError> {
    if !board.has_labels() {
        return Ok(Rows::from_board(board)?.into_ts()?.js_value());
    }
    let convert_row = |row: &[Tile]| row.iter().map(|&tile| Label::Text(board.get_label(tile).into())).collect();
    Ok(LabelRows(board.rows().map(convert_row).collect()).into_ts()?.js_value())
}

impl BoardInput {
    /// The board, and its goal if the text labels one.
    pub fn read_start_and_goal(&self, allows_labels: bool) -> Result<(Board, Option<Board>), JsError> {
        match self {
            Self::Text(text) => Reader::from(&**text)
                .allow_labels(allows_labels)
                .read_start_and_goal()
                .map_err(|error| convert_error(error, text)),
            _ => Ok((self.read_board(allows_labels)?, None)),
        }
    }

    /// Labels are accepted if they are given as such.
    pub fn to_board(&self) -> Result<Board, JsError> {
        self.read_board(false)
    }

    fn read_board(&self, allows_labels: bool) -> Result<Board, JsError> {
        fn convert_labels<T>(rows: &[Vec<T>], to_label: impl Fn(&T) -> String) -> Result<Board, JsError> {
            let rows: Vec<Vec<String>> = rows.iter().map(|row| row.iter().map(&to_label).collect()).collect();
            Ok(Board::from_label_rows(&rows, None)?)
        }
        match self {
            Self::Text(text) => text.parse().map_err(|error| convert_error(error, text)),
            Self::Rows(Rows(rows)) => match Board::from_rows(rows) {
                Err(_) if allows_labels => convert_labels(rows, Tile::to_string),
                result => Ok(result?),
            },
            Self::Labels(LabelRows(rows)) => convert_labels(rows, |label| match label {
                Label::Number(number) => number.to_string(),
                Label::Text(text) => text.clone(),
            }),
        }
    }
}

impl GoalInput {
    pub fn to_goal(&self) -> Result<Goal, JsError> {
        match &self.0 {
            BoardInput::Text(text) => text.parse().map_err(|error| convert_error(error, text)),
            board => board.read_board(true).map(Goal::Board),
        }
    }
}

impl Direction {
    pub fn from_move(step: Move) -> Self {
        match step {
            Move::Up => Self::Down,
            Move::Down => Self::Up,
            Move::Left => Self::Right,
            Move::Right => Self::Left,
        }
    }

    pub fn to_move(self) -> Move {
        Move::ALL[self as usize].opposite()
    }
}

pub fn convert_puzzle(board: &Ts<BoardInput>, goal: Option<GoalInput>) -> Result<Puzzle, JsError> {
    let default_goal = goal.as_ref().map(GoalInput::to_goal).transpose()?.unwrap_or_default();
    let (start, own_goal) = board.to_rust()?.read_start_and_goal(goal.is_some())?;
    Ok(Puzzle::with_goal(start, &own_goal.map_or(default_goal, Goal::Board))?)
}

/// A text of one line needs no line number in its error.
fn convert_error(error: ReadError, text: &str) -> JsError {
    if text.trim_end().contains('\n') { error.into() } else { error.kind.into() }
}
