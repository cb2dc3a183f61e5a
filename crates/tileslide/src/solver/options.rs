//! A solver's options, and the rules between them.

use std::time::Duration;

use super::{Algorithm, Checkpoint, Method};
use crate::{
    heuristic::Heuristic,
    io::OnlineJudge,
    puzzle::{Metric, Order},
    tables::Cache,
};

/// Every option of a [`Solver`](super::Solver), for [`Solver::with_options`](super::Solver::with_options). Each is
/// described at the solver's method of the same name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SolverOptions {
    /// The algorithm and its settings.
    pub method: Method,
    /// How moves are counted.
    pub metric: Metric,
    /// The move order that breaks ties. The default is `udlr`.
    pub order: Option<Order>,
    /// Whether to prove answers shortest above 16 cells too.
    pub optimal: bool,
    /// The time for each puzzle.
    pub time_limit: Option<Duration>,
    /// The most threads. The default is one for each core.
    pub threads: Option<usize>,
    /// The most bytes for tables and searches. The default is half of the free memory.
    pub max_memory: Option<u64>,
    /// Where pattern databases are stored between runs.
    pub cache: Option<Cache>,
    /// Where proofs record their progress.
    pub checkpoint: Option<Checkpoint>,
}

/// An option is out of range, or conflicts with another.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionsError {
    /// The option does not apply to the algorithm.
    #[error("{option} requires algorithm {expected}, found {found}")]
    Algorithm {
        /// The option's name.
        option: &'static str,
        /// The algorithms to which it applies.
        expected: &'static str,
        /// The algorithm that was chosen.
        found: Algorithm,
    },
    /// The weight is below 1 or not finite.
    #[error("expected a finite weight of at least 1, found {0}")]
    WeightRange(f64),
    /// The first option cannot be used with the second.
    #[error("{0} conflicts with {1}")]
    Conflict(&'static str, &'static str),
}

impl SolverOptions {
    /// Fails if one option would prevent another from taking effect.
    pub fn validate(&self) -> Result<(), OptionsError> {
        if self.order.is_some() {
            self.require_auto_algorithm("order")?;
        }
        if self.checkpoint.is_some() {
            self.require_auto_algorithm("checkpoint")?;
        }
        if self.metric == Metric::Mtm && self.method.heuristic() == Some(Heuristic::Pattern) {
            return Err(OptionsError::Conflict("heuristic pattern", "metric mtm, in which it is not admissible"));
        }
        if self.optimal && self.method.weight() > 1.0 {
            return Err(OptionsError::Conflict("optimal", "a weight above 1"));
        }
        Ok(())
    }

    /// Checks the options against `judge`, and sets its move order if it accepts only one of the shortest solutions.
    pub fn restrict_to_judge(self, judge: OnlineJudge) -> Result<Self, OptionsError> {
        if self.metric == Metric::Mtm {
            return Err(OptionsError::Conflict("metric mtm", "a judge, which counts single-tile moves"));
        }
        let Some(order) = judge.required_order() else { return Ok(self) };
        if self.order.is_some() {
            return Err(OptionsError::Conflict("order", "a judge that requires its own"));
        }
        self.require_auto_algorithm(judge.into()).map(|()| Self { order: Some(order), ..self })
    }

    /// A named algorithm returns the first shortest solution that it generates, in no particular order.
    pub(crate) fn require_auto_algorithm(&self, option: &'static str) -> Result<(), OptionsError> {
        match self.method.algorithm() {
            Algorithm::Auto => Ok(()),
            found => Err(OptionsError::Algorithm { option, expected: "auto", found }),
        }
    }
}
