//! The errors and totals of a stream.

use crate::{
    answer::{Answer, SolveError, Stats},
    io::{Outcome, ReadError},
};

/// Why a board of a stream got no answer, and where it is.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RecordError {
    /// The text is invalid.
    #[error(transparent)]
    Read(ReadError),
    /// The solver failed on the board that starts on this line.
    #[error("line {0}: {1}")]
    Solve(u64, SolveError),
}

impl RecordError {
    /// Whether it has a board's line in the output.
    pub(super) fn replaces_board(&self) -> bool {
        !matches!(self, Self::Read(error) if !error.kind.replaces_board())
    }
}

/// The totals of a stream.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// The boards that were answered, the unsolvable ones included.
    pub answered: u64,
    /// Of those, the solutions that are not proven shortest.
    pub unproven: u64,
    /// The boards on which a search exceeded a limit.
    pub limit_exceeded: u64,
    /// The errors in the text, and the boards whose size is unsupported.
    pub invalid: u64,
    /// The work of all the searches.
    pub stats: Stats,
    branching_factor_sum: f64,
    branching_factor_count: u64,
}

impl Summary {
    /// The mean [branching factor](crate::Solution::branching_factor) of the solutions that have one.
    pub fn branching_factor(&self) -> Option<f64> {
        (self.branching_factor_count > 0).then(|| self.branching_factor_sum / self.branching_factor_count as f64)
    }

    #[inline]
    pub(super) fn record_outcome(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Solved(solution) => {
                let branching_factor = solution.branching_factor();
                *self += Self {
                    answered: 1,
                    unproven: (!solution.is_optimal()).into(),
                    stats: solution.stats(),
                    branching_factor_sum: branching_factor.unwrap_or(0.0),
                    branching_factor_count: branching_factor.is_some().into(),
                    ..Self::default()
                };
            }
            Outcome::Unsolvable => self.answered += 1,
            Outcome::LimitExceeded(_) => self.limit_exceeded += 1,
            Outcome::Unsupported(_) | Outcome::Invalid(_) => self.invalid += 1,
        }
    }
}

impl std::ops::AddAssign for Summary {
    fn add_assign(&mut self, other: Self) {
        self.answered += other.answered;
        self.unproven += other.unproven;
        self.limit_exceeded += other.limit_exceeded;
        self.invalid += other.invalid;
        self.stats += other.stats;
        self.branching_factor_sum += other.branching_factor_sum;
        self.branching_factor_count += other.branching_factor_count;
    }
}

#[inline]
pub(super) fn to_outcome(result: &Result<Answer, RecordError>) -> Outcome<'_> {
    match result {
        Ok(Answer::Solved(solution)) => Outcome::Solved(solution),
        Ok(Answer::Unsolvable) => Outcome::Unsolvable,
        Err(error @ RecordError::Solve(_, SolveError::LimitExceeded(_))) => Outcome::LimitExceeded(error),
        Err(error @ RecordError::Solve(..)) => Outcome::Unsupported(error),
        Err(error) => Outcome::Invalid(error),
    }
}
