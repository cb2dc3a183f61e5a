//! Solving, with progress.

use std::{sync::Arc, time::Duration};

use js_sys::Function;
use serde::{Deserialize, Serialize};
use tileslide::{Board, Monitor};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::values::{self, BoardInput, Direction, GoalInput, Tile};

/// What counts as one move: sliding one tile (`"stm"`), or pushing any number in a row or column (`"mtm"`).
#[derive(Clone, Copy, Default, Tsify, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Metric {
    #[default]
    Stm,
    Mtm,
}

impl From<Metric> for tileslide::Metric {
    fn from(metric: Metric) -> Self {
        match metric {
            Metric::Stm => Self::Stm,
            Metric::Mtm => Self::Mtm,
        }
    }
}

/// Settings for one board.
#[derive(Default, Tsify, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SolveOptions {
    /// The default has the tiles in order and the blank last.
    #[tsify(optional)]
    goal: Option<GoalInput>,
    /// The default is `"stm"`.
    #[tsify(optional)]
    metric: Option<Metric>,
    /// The seconds after which the best solution so far is the answer. Without a limit, a board of up to
    /// 16 cells is searched until the answer is proven shortest, and a larger one for a fixed amount of work.
    #[tsify(optional)]
    time_limit: Option<f64>,
}

/// Moves that reach the goal.
#[derive(Tsify, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Solution {
    /// The blank's single steps, as the command line prints them: `"ulldr"`.
    moves: String,
    /// The moves as a player makes them, one for each move in the metric.
    steps: Vec<Step>,
    metric: Metric,
    /// Whether it is proven that no solution is shorter.
    optimal: bool,
    /// No solution is shorter than this.
    lower_bound: usize,
    /// The nodes that the search generated.
    nodes: u64,
}

/// The tile to push, and its direction. In `"mtm"`, the tiles between it and the blank slide too.
#[derive(Tsify, Serialize)]
pub struct Step {
    /// On a board of labels, the tiles are numbered in the row-major order of the start.
    tile: Tile,
    /// The tile's label, on a board of labels.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    label: Option<String>,
    direction: Direction,
}

/// A progress report. `done` is the completed fraction of the current table or iteration, from 0 to 1.
#[derive(Tsify, Serialize)]
#[serde(tag = "phase", rename_all = "lowercase")]
pub enum Progress {
    Building {
        done: f64,
    },
    #[serde(rename_all = "camelCase")]
    Searching {
        done: f64,
        lower_bound: usize,
        best: Option<usize>,
    },
}

/// Whether a board of `cellCount` cells, solved without a time limit, always gets a proven shortest solution.
#[wasm_bindgen(js_name = isAlwaysOptimal)]
pub fn is_always_optimal(#[wasm_bindgen(js_name = cellCount)] cell_count: usize) -> bool {
    cell_count <= tileslide::Solver::MAX_ALWAYS_OPTIMAL_CELLS
}

/// Solves boards. It keeps the tables that it builds, so use one for many boards.
#[wasm_bindgen]
pub struct Solver(tileslide::Solver);

#[wasm_bindgen]
impl Solver {
    /// `maxMemory` limits the bytes of tables and searches. The default is 256 MiB.
    #[wasm_bindgen(constructor)]
    pub fn new(#[wasm_bindgen(js_name = maxMemory)] max_memory: Option<u32>) -> Self {
        let solver = tileslide::Solver::new();
        Self(match max_memory {
            Some(bytes) => solver.max_memory(bytes.into()),
            None => solver,
        })
    }

    /// A solution, or `undefined` if there is none. It blocks until then, so call it in a worker for
    /// boards above 3x3. `onProgress` is called every few milliseconds, and may use this solver.
    pub fn solve(
        &self,
        board: Ts<BoardInput>,
        #[wasm_bindgen(unchecked_optional_param_type = "SolveOptions")] options: Option<Ts<SolveOptions>>,
        #[wasm_bindgen(js_name = onProgress, unchecked_optional_param_type = "(progress: Progress) => void")]
        on_progress: Option<Function>,
    ) -> Result<Option<Ts<Solution>>, JsError> {
        let options = options.as_ref().map(Ts::to_rust).transpose()?.unwrap_or_default();
        let puzzle = values::convert_puzzle(&board, options.goal)?;
        let metric = options.metric.unwrap_or_default();
        let mut solver = self.0.clone().metric(metric.into());
        if let Some(seconds) = options.time_limit {
            solver = solver.time_limit(Duration::try_from_secs_f64(seconds)?);
        }
        if let Some(callback) = on_progress {
            solver = solver.monitor(Arc::new(ProgressCallback(callback)));
        }
        let Some(solution) = solver.solve_automatically(&puzzle).solution() else { return Ok(None) };
        Ok(Some(Solution::new(&solution, metric, puzzle.start().clone()).into_ts()?))
    }

    /// Builds the strongest tables for a goal now, rather than once searching has amortized them.
    /// It throws if they exceed `maxMemory`.
    pub fn prepare(&self, goal: Ts<BoardInput>, metric: Option<Ts<Metric>>) -> Result<(), JsError> {
        let metric = metric.as_ref().map(Ts::to_rust).transpose()?.unwrap_or_default();
        Ok(self.0.clone().metric(metric.into()).prepare(&goal.to_rust()?.to_board()?)?)
    }
}

impl Solution {
    fn new(solution: &tileslide::Solution, metric: Metric, mut board: Board) -> Self {
        let apply_move = |(step, step_count)| {
            let tile = (0..step_count).try_fold(0, |_, _| board.slide(step))?;
            Some(Step {
                tile,
                label: board.has_labels().then(|| board.get_label(tile).into()),
                direction: Direction::from_move(step),
            })
        };
        Self {
            moves: solution.moves().to_string(),
            steps: solution.moves().iter_moves(metric.into()).map_while(apply_move).collect(),
            metric,
            optimal: solution.is_optimal(),
            lower_bound: solution.lower_bound(),
            nodes: solution.stats().generated,
        }
    }
}

struct ProgressCallback(Function);

impl Monitor for ProgressCallback {
    fn progress(&self, progress: tileslide::Progress) {
        let progress = match progress {
            tileslide::Progress::Building { done } => Progress::Building { done },
            tileslide::Progress::Searching { done, lower_bound, best, .. } => {
                Progress::Searching { done, lower_bound, best }
            }
            _ => return,
        };
        if let Ok(progress) = progress.into_ts() {
            // An exception must not unwind through the solver, whose destructors would not run.
            let _ = self.0.call1(&JsValue::UNDEFINED, &progress.js_value());
        }
    }
}
