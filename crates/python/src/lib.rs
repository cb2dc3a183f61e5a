//! The Python module: conversions, exceptions and the GIL. The puzzle is in the library.

mod convert;
mod functions;
mod proof;
mod runtime;
mod values;

use pyo3::{create_exception, exceptions::PyException, prelude::*};

create_exception!(tileslide, UnsolvableError, PyException, "No moves reach the goal.");
create_exception!(tileslide, GaveUpError, PyException, "A search exceeded time_limit or max_memory.");

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        GaveUpError, UnsolvableError,
        functions::{check, distances, generate, heuristic, is_solvable, solve},
        proof::{Proof, run_unit},
        values::{Board, Solution, Verdict},
    };
}
