//! The work units of a proof, as JSON. `tileslide.prove` sends them to an executor.

use std::path::PathBuf;

use pyo3::prelude::*;
use tileslide::{Board, Checkpoint, SolverOptions};

use crate::{
    UnsolvableError,
    convert::{self, Any, to_value_error},
    functions::convert_solve_error,
    runtime::{self, run_without_gil},
    values::Solution,
};

#[pyclass(module = "tileslide._native")]
pub struct Proof {
    start: Board,
    proof: tileslide::Proof,
}

#[pymethods]
impl Proof {
    #[new]
    fn new(
        board: &Any,
        goal: Option<&Any>,
        size: Option<&Any>,
        checkpoint: Option<PathBuf>,
        max_memory: Option<u64>,
    ) -> PyResult<Self> {
        let (puzzle, checkpoint) = (convert::extract_puzzle(board, goal, size)?, checkpoint.map(Checkpoint::open));
        let checkpoint = checkpoint.transpose().map_err(to_value_error)?;
        let solver = runtime::create_solver(SolverOptions { checkpoint, max_memory, ..Default::default() })?;
        let proof =
            run_without_gil(board.py(), solver, |solver| solver.plan_proof(&puzzle))?.map_err(convert_solve_error)?;
        let proof = proof.ok_or_else(|| UnsolvableError::new_err(puzzle.explain_parity()))?;
        Ok(Self { start: puzzle.start().clone(), proof })
    }

    fn list_pending_units(&self) -> PyResult<Vec<String>> {
        let units =
            self.proof.pending_units().iter().map(|&index| serde_json::to_string(&self.proof.create_unit(index)));
        units.collect::<Result<_, _>>().map_err(to_value_error)
    }

    /// Returns whether it gave a shorter solution.
    fn record_result(&mut self, result: &str) -> PyResult<bool> {
        let old_length = self.proof.to_solution().length();
        self.proof.record_result(&serde_json::from_str(result).map_err(to_value_error)?);
        Ok(self.proof.to_solution().length() < old_length)
    }

    fn save_checkpoint(&mut self) -> PyResult<()> {
        self.proof.save_checkpoint().map_err(to_value_error)
    }

    fn to_solution(&self) -> Solution {
        Solution::new(&self.start, &self.proof.to_solution())
    }
}

#[pyfunction]
pub fn run_unit(py: Python, unit: &str, max_memory: Option<u64>) -> PyResult<String> {
    let unit = serde_json::from_str(unit).map_err(to_value_error)?;
    let solver = runtime::create_solver(SolverOptions { max_memory, ..Default::default() })?;
    let result = run_without_gil(py, solver, |solver| solver.run_unit(&unit))?.map_err(convert_solve_error)?;
    serde_json::to_string(&result).map_err(to_value_error)
}
