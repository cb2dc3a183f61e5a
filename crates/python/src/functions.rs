//! The module's functions.
#![allow(clippy::too_many_arguments, reason = "they are Python's keyword arguments")]

use std::hash::{BuildHasher, RandomState};

use numpy::{IntoPyArray, PyArray1, PyArray3, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::prelude::*;
use tileslide::{Answer, DistancesError, Distribution, Judge, Method, Scrambler, Size, SolveError, SolverOptions};

use crate::{
    GaveUpError, UnsolvableError,
    convert::{self, Any, parse_enum, to_value_error},
    runtime::{self, run_without_gil},
    values::{Board, Solution, Verdict},
};

pub fn convert_solve_error(error: SolveError) -> PyErr {
    match error {
        SolveError::LimitExceeded(_) => GaveUpError::new_err(error.to_string()),
        _ => to_value_error(error),
    }
}

/// Solves a board: a string, a flat or nested list, an array or a Board.
///
/// Up to 16 cells the solution is a shortest one; above, see its `optimal`. Raises UnsolvableError if there
/// is none, and GaveUpError if a named algorithm exceeds time_limit or max_memory.
#[pyfunction]
#[pyo3(signature = (
    board, goal=None, *, size=None, metric="stm", algorithm="auto", heuristic=None, index=None, weight=None, order=None,
    time_limit=None, optimal=false, threads=None, max_memory=None,
))]
pub fn solve(
    board: &Any,
    goal: Option<&Any>,
    size: Option<&Any>,
    metric: &str,
    algorithm: &str,
    heuristic: Option<&str>,
    index: Option<&str>,
    weight: Option<f64>,
    order: Option<&str>,
    time_limit: Option<f64>,
    optimal: bool,
    threads: Option<usize>,
    max_memory: Option<u64>,
) -> PyResult<Solution> {
    let puzzle = convert::extract_puzzle(board, goal, size)?;
    let heuristic = heuristic.map(|name| parse_enum::<tileslide::Heuristic>("heuristic", name)).transpose()?;
    let index = index.map(|name| parse_enum::<tileslide::Index>("index", name)).transpose()?;
    let method = Method::new(parse_enum("algorithm", algorithm)?).with_heuristic(heuristic);
    let method = method.and_then(|method| method.with_index(index)?.with_weight(weight)).map_err(to_value_error)?;
    let order = order.map(str::parse).transpose().map_err(to_value_error)?;
    let time_limit = time_limit.map(convert::parse_duration).transpose()?;
    let solver = runtime::create_solver(SolverOptions {
        metric: parse_enum("metric", metric)?,
        method,
        order,
        optimal,
        time_limit,
        threads,
        max_memory,
        cache: None,
        checkpoint: None,
    })?;
    // Releasing the GIL would take longer than a lookup.
    let answer = if solver.is_instant(puzzle.size()) {
        solver.solve(&puzzle)
    } else {
        run_without_gil(board.py(), solver, |solver| solver.solve(&puzzle))?
    };
    match answer.map_err(convert_solve_error)? {
        Answer::Solved(solution) => Ok(Solution::new(puzzle.start(), &solution)),
        Answer::Unsolvable => Err(UnsolvableError::new_err(puzzle.explain_parity())),
    }
}

/// Whether any moves take the board to the goal.
#[pyfunction]
#[pyo3(signature = (board, goal=None, *, size=None))]
pub fn is_solvable(board: &Any, goal: Option<&Any>, size: Option<&Any>) -> PyResult<bool> {
    Ok(convert::extract_puzzle(board, goal, size)?.is_solvable())
}

/// The value of a heuristic: `misplaced`, `manhattan`, `linear-conflict` or `pattern`.
#[pyfunction]
#[pyo3(signature = (board, name, goal=None, *, size=None, metric="stm"))]
pub fn heuristic(board: &Any, name: &str, goal: Option<&Any>, size: Option<&Any>, metric: &str) -> PyResult<usize> {
    let (puzzle, heuristic) = (convert::extract_puzzle(board, goal, size)?, parse_enum("name", name)?);
    run_without_gil(board.py(), runtime::create_default_solver(metric)?, |solver| solver.estimate(&puzzle, heuristic))?
        .map_err(convert_solve_error)
}

/// Verifies an answer, which is moves or the word `unsolvable`, by replaying it.
#[pyfunction]
#[pyo3(signature = (board, answer, goal=None, *, size=None, metric="stm", notation="blank", shortest=false))]
pub fn check(
    board: &Any,
    answer: &str,
    goal: Option<&Any>,
    size: Option<&Any>,
    metric: &str,
    notation: &str,
    shortest: bool,
) -> PyResult<Verdict> {
    let (puzzle, notation) = (convert::extract_puzzle(board, goal, size)?, parse_enum("notation", notation)?);
    let check_answer =
        |solver| Judge { notation, shortest, solver, online_judge: None }.check(&puzzle, answer.as_bytes());
    Ok(Verdict {
        reason: run_without_gil(board.py(), runtime::create_default_solver(metric)?, check_answer)?
            .err()
            .map(|error| error.to_string()),
    })
}

/// A list of uniformly random solvable boards, or of boards exactly `distance` moves from the goal.
/// With `any`, half are unsolvable. A seed gives the same boards as on the command line.
#[pyfunction]
#[pyo3(signature = (size=None, count=1, *, seed=None, goal=None, metric="stm", distance=None, any=false))]
pub fn generate(
    py: Python,
    size: Option<&Any>,
    count: usize,
    seed: Option<u64>,
    goal: Option<&Any>,
    metric: &str,
    distance: Option<usize>,
    any: bool,
) -> PyResult<Vec<Board>> {
    let distribution = Distribution::new(distance, any).map_err(to_value_error)?;
    let size = size.map(convert::extract_size).transpose()?;
    let goal = convert::extract_goal(goal, size)?.board_or_default(size).map_err(to_value_error)?;
    let mut scrambler = Scrambler::new(goal, seed.unwrap_or_else(|| RandomState::new().hash_one(())));
    let solver = runtime::create_default_solver(metric)?;
    let mut sample_board = || match distance {
        Some(_) => run_without_gil(py, solver.clone(), |solver| scrambler.sample(distribution, &solver, Clone::clone)),
        None => py.check_signals().map(|()| scrambler.sample(distribution, &solver, Clone::clone)),
    };
    (0..count).map(|_| sample_board()?.map(Board).map_err(to_value_error)).collect()
}

/// The exact distance of each board in an (n, height, width) array of integers, or -1 if it is unsolvable.
/// The array is read in place, so no other thread may change it meanwhile.
#[pyfunction]
#[pyo3(signature = (boards, goal=None, *, metric="stm", threads=None, max_memory=None))]
pub fn distances<'py>(
    boards: &Any<'py>,
    goal: Option<&Any>,
    metric: &str,
    threads: Option<usize>,
    max_memory: Option<u64>,
) -> PyResult<Bound<'py, PyArray1<i32>>> {
    let py = boards.py();
    let array = to_contiguous_array(boards)?;
    let &[_, height, width] = array.shape() else {
        return Err(to_value_error(format_args!(
            "boards must have the shape (n, height, width), not {:?}",
            array.shape()
        )));
    };
    let size = Size::new(width, height).map_err(to_value_error)?;
    let goal = convert::extract_goal(goal, Some(size))?.board(size).map_err(to_value_error)?;
    let solver = runtime::create_solver(SolverOptions {
        metric: parse_enum("metric", metric)?,
        threads,
        max_memory,
        ..Default::default()
    })?;
    macro_rules! try_types {
        ($($integer:ty),*) => {$(
            if let Ok(array) = array.cast::<PyArray3<$integer>>() {
                let array = array.readonly();
                let numbers = array.as_slice()?;
                return match run_without_gil(py, solver, |solver| solver.distances(numbers, &goal))? {
                    Ok(distances) => Ok(distances.into_pyarray(py)),
                    Err(error @ (DistancesError::Board(..) | DistancesError::Goal(_))) => Err(to_value_error(error)),
                    Err(error @ DistancesError::Unproven(_)) => Err(GaveUpError::new_err(error.to_string())),
                };
            }
        )*};
    }
    try_types!(u8, i8, u16, i16, u32, i32, u64, i64);
    Err(to_value_error(format_args!("boards must hold integers, not {}", array.dtype())))
}

/// The array in row-major order, aligned and in this machine's byte order; copied only if it is not.
fn to_contiguous_array<'py>(value: &Any<'py>) -> PyResult<Bound<'py, PyUntypedArray>> {
    let numpy = value.py().import("numpy")?;
    if value.hasattr("mask")? && numpy.getattr("ma")?.call_method1("is_masked", (value,))?.is_truthy()? {
        return Err(to_value_error("boards has masked cells"));
    }
    let array = numpy.call_method1("asarray", (value,))?;
    let native_dtype = array.getattr("dtype")?.call_method1("newbyteorder", ("=",))?;
    Ok(numpy.call_method1("require", (array, native_dtype, "CA"))?.cast_into()?)
}
