//! The options of board generation, and the rules between them.

use super::Scrambler;
use crate::{
    io::OnlineJudge,
    lookup_table,
    puzzle::{Board, Size},
    runtime::StopReason,
    solver::Solver,
};

/// Which boards [`Scrambler::sample`] returns. The default is uniform over the solvable boards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Distribution {
    distance: Option<usize>,
    max_distance: Option<usize>,
    allows_unsolvable: bool,
}

/// Why no board could be generated.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// No board is that far from the goal.
    #[error("distance {distance} is impossible: no {size} board is more than {max_distance} moves from this goal")]
    ImpossibleDistance {
        /// The size of the goal.
        size: Size,
        /// The requested distance.
        distance: usize,
        /// A distance that no board exceeds.
        max_distance: usize,
    },
    /// Such boards may exist, but are too rare to sample or too expensive to prove.
    #[error("distance {distance} exceeds the supported maximum {max_distance} for {size}")]
    UnsupportedDistance {
        /// The size of the goal.
        size: Size,
        /// The requested distance.
        distance: usize,
        /// A distance that is supported.
        max_distance: usize,
    },
    /// Unsolvable boards were allowed together with this option, which excludes them.
    #[error("any conflicts with {0}, whose boards are all solvable")]
    UnsolvableConflict(&'static str),
    /// An option exceeds what the problem statement of an online judge allows.
    #[error("{option} {value} exceeds {max_value}, the maximum for {judge}")]
    JudgeLimit {
        /// The judge.
        judge: OnlineJudge,
        /// The option's name.
        option: &'static str,
        /// Its value.
        value: u64,
        /// The greatest value allowed.
        max_value: u64,
    },
    /// The search for the boards reached a limit of the solver.
    #[error(transparent)]
    LimitExceeded(#[from] StopReason),
}

impl Distribution {
    /// Boards at exactly `distance`, if that is given, or with `any` all arrangements, of which half are unsolvable.
    pub fn new(distance: Option<usize>, any: bool) -> Result<Self, GenerateError> {
        if any && distance.is_some() {
            return Err(GenerateError::UnsolvableConflict("distance"));
        }
        Ok(Self { distance, max_distance: None, allows_unsolvable: any })
    }

    /// Restricts the distribution to what `judge` guarantees of an input with `case_count` cases.
    pub fn restrict_to_judge(self, judge: OnlineJudge, case_count: u64) -> Result<Self, GenerateError> {
        let check_limit = |option, value, max_value| {
            if value <= max_value { Ok(()) } else { Err(GenerateError::JudgeLimit { judge, option, value, max_value }) }
        };
        if judge == OnlineJudge::Poj1077 {
            check_limit("count", case_count, 1)?;
        }
        if judge == OnlineJudge::Hdu3567 && self.allows_unsolvable {
            return Err(GenerateError::UnsolvableConflict("hdu3567"));
        }
        if let Some((distance, max_distance)) = self.distance.zip(judge.max_distance()) {
            check_limit("distance", distance as u64, max_distance as u64)?;
        }
        Ok(Self { max_distance: judge.max_distance(), ..self })
    }

    /// Whether each board of `size` takes searches, which may last seconds.
    pub fn needs_search(self, size: Size) -> bool {
        self.distance.is_some() && size.cells() > lookup_table::MAX_CELLS
    }
}

impl Scrambler {
    /// Passes a board from `distribution` to `visit`, which is faster than returning it. Only an exact distance uses
    /// `solver`, or can fail.
    #[inline(always)]
    pub fn sample<T>(
        &mut self,
        distribution: Distribution,
        solver: &Solver,
        visit: impl FnOnce(&Board) -> T,
    ) -> Result<T, GenerateError> {
        Ok(match distribution {
            Distribution { distance: Some(distance), .. } => visit(&self.at_distance(distance, solver)?),
            Distribution { max_distance: Some(max_distance), allows_unsolvable, .. } => {
                visit(&self.sample_within(max_distance, allows_unsolvable))
            }
            Distribution { allows_unsolvable: true, .. } => visit(&self.any()),
            // Merging this branch with the next would copy each board.
            _ if self.goal.is_numbered() => visit(&self.shuffle_goal(true)),
            _ => visit(&self.solvable()),
        })
    }
}
