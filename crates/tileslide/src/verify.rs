//! Verifies answers by replaying them. Most boards have several correct answers, so comparing text is not enough.

use crate::{
    answer::Solution,
    io::{MovesError, Notation, OnlineJudge},
    lookup_table,
    puzzle::{Board, IllegalMove, Move, Moves, Puzzle},
    solver::{LookupSession, Solver},
};

/// Checks other programs' answers by replaying them.
///
/// ```
/// use tileslide::{Judge, Puzzle};
/// let puzzle = Puzzle::new("1 2 3 4 x 6 7 5 8".parse()?);
/// assert!(Judge::default().check(&puzzle, b"DR").is_ok());
/// let wrong = Judge::default().check(&puzzle, b"ddr").unwrap_err();
/// assert_eq!(wrong.to_string(), "move 2 takes the blank down off the board");
/// # Ok::<(), tileslide::ReadError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Judge {
    /// The notation of the answers.
    pub notation: Notation,
    /// Whether they must be as short as possible.
    pub shortest: bool,
    /// Requires this online judge's exact output, and applies its rules.
    pub online_judge: Option<OnlineJudge>,
    /// Finds the shortest lengths, and sets the metric and the number of threads.
    pub solver: Solver,
}

/// Why an answer was not accepted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum VerificationError {
    /// It is not a sequence of moves.
    #[error(transparent)]
    Unreadable(#[from] MovesError),
    /// A move leaves the board.
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    /// The moves end at this board instead of the goal.
    #[error("the moves end at {:.200}, which is not the goal", .0.to_string())]
    NotAtGoal(Board),
    /// It fails with this error, but reaches the goal if every direction is inverted.
    #[error("{0}; with its directions inverted, as in {1} notation, the answer reaches the goal")]
    Inverted(Box<Self>, Notation),
    /// It is `unsolvable`, but the board is solvable.
    #[error("the answer is `unsolvable`, but the board can be solved")]
    Solvable,
    /// It is not `unsolvable`, but the board is.
    #[error("the board is unsolvable, but the answer is not `unsolvable`")]
    Unsolvable,
    /// It reaches the goal, but a shorter answer exists.
    #[error("the answer has {length} moves, but a solution of length {shorter} exists")]
    Longer {
        /// The answer's length.
        length: usize,
        /// The length of a shorter one.
        shorter: usize,
    },
    /// It reaches the goal, but has more moves than the online judge allows.
    #[error("the answer has {length} moves; the judge allows {limit}")]
    OverLimit {
        /// The answer's length.
        length: usize,
        /// The judge's limit.
        limit: usize,
    },
    /// It is a solution, but not the text that the online judge requires.
    #[error("the judge expects {expected:?}, found {found:?}")]
    Presentation {
        /// The required text.
        expected: String,
        /// The start of the answer's text.
        found: String,
    },
    /// It reaches the goal, but the search that would prove it shortest did not finish.
    #[error("the answer reaches the goal, but the search to prove it shortest was stopped")]
    Unproven,
    /// The answers end this many boards early.
    #[error("expected {0} more answers, found the end of the input")]
    Missing(u64),
    /// The boards end before the answers do.
    #[error("there is no board for this answer")]
    Extra,
}

impl Judge {
    /// Checks one answer: moves, or the word `unsolvable`.
    pub fn check(&self, puzzle: &Puzzle, answer: &[u8]) -> Result<(), VerificationError> {
        self.check_case(puzzle.start(), puzzle.goal(), answer, 1, &mut LookupSession::new(&self.solver))
    }

    #[inline(always)]
    pub(crate) fn check_case(
        &self,
        start: &Board,
        goal: &Board,
        text: &[u8],
        case_number: u64,
        session: &mut LookupSession,
    ) -> Result<(), VerificationError> {
        match self.online_judge {
            None => self.verify_answer(start, goal, text, session).map(drop),
            Some(judge) => self.check_as_online_judge(judge, start, goal, text, case_number, session),
        }
    }

    fn check_as_online_judge(
        &self,
        judge: OnlineJudge,
        start: &Board,
        goal: &Board,
        text: &[u8],
        case_number: u64,
        session: &mut LookupSession,
    ) -> Result<(), VerificationError> {
        let mut moves = self.verify_answer(start, goal, judge.extract_answer(text), session)?;
        if let Some((moves, limit)) = moves.as_ref().zip(judge.max_answer_length())
            && moves.len() > limit
        {
            return Err(VerificationError::OverLimit { length: moves.len(), limit });
        }
        if let Some(order) = judge.required_order() {
            let solution =
                self.solver.clone().order(order).prove(&Puzzle::from_boards(start.clone(), goal.clone()), None);
            moves = solution.map(|solution| solution.moves);
        }
        let mut expected = Vec::new();
        judge.write_answer(
            case_number,
            moves.map_or("unsolvable".into(), |moves| moves.to_string()).as_bytes(),
            &mut expected,
        );
        // Judges ignore spaces at the ends of lines.
        let normalize_text = |text: &[u8]| {
            String::from_utf8_lossy(text.trim_ascii()).lines().map(str::trim).collect::<Vec<_>>().join("\n")
        };
        let (expected, found) = (normalize_text(&expected), normalize_text(text));
        if expected == found {
            Ok(())
        } else {
            Err(VerificationError::Presentation {
                expected: format!("{expected:.200}"),
                found: format!("{found:.200}"),
            })
        }
    }

    /// The moves of a correct answer, or `None` for a correct `unsolvable`.
    #[inline(always)]
    fn verify_answer(
        &self,
        start: &Board,
        goal: &Board,
        answer: &[u8],
        session: &mut LookupSession,
    ) -> Result<Option<Moves>, VerificationError> {
        let answer = answer.trim_ascii();
        if answer.eq_ignore_ascii_case(b"unsolvable") {
            return if is_solvable(start, goal) { Err(VerificationError::Solvable) } else { Ok(None) };
        }
        let metric = session.metric();
        let moves = match self.notation.read_with_metric(metric, answer, start) {
            Ok(moves) => match replay_moves(start, goal, moves.iter()) {
                Ok(()) => moves,
                Err(error) => return Err(self.explain_failure(start, goal, error, Some(&moves))),
            },
            Err(error) => return Err(self.explain_failure(start, goal, error.into(), None)),
        };
        if !self.shortest {
            return Ok(Some(moves));
        }
        let length = moves.count(metric);
        let best = if start.size().cells() <= lookup_table::MAX_CELLS && start.is_numbered() && goal.is_numbered() {
            session.find_solution(start, goal).map(|moves| Solution::from_shortest(moves, metric))
        } else {
            self.solver.prove(&Puzzle::from_boards(start.clone(), goal.clone()), Some(length))
        };
        match best {
            Some(best) if best.length() < length => Err(VerificationError::Longer { length, shorter: best.length() }),
            Some(best) if best.lower_bound() == length => Ok(Some(moves)),
            _ => Err(VerificationError::Unproven),
        }
    }

    /// Adds the likely cause to the error of an answer that does not reach the goal.
    #[cold]
    fn explain_failure(
        &self,
        start: &Board,
        goal: &Board,
        error: VerificationError,
        moves: Option<&Moves>,
    ) -> VerificationError {
        let error = match (error, moves) {
            (VerificationError::Illegal(error), Some(moves)) => {
                error.with_metric(self.solver.options().metric, moves).into()
            }
            (error, _) => error,
        };
        if !is_solvable(start, goal) {
            VerificationError::Unsolvable
        } else if let Some((moves, notation)) = moves.zip(self.notation.inverse())
            && replay_moves(start, goal, moves.iter().map(Move::opposite)).is_ok()
        {
            VerificationError::Inverted(Box::new(error), notation)
        } else {
            error
        }
    }
}

#[inline(always)]
fn is_solvable(start: &Board, goal: &Board) -> bool {
    if start.is_numbered() && goal.is_numbered() {
        start.has_same_parity(goal)
    } else {
        Puzzle::from_boards(start.clone(), goal.clone()).is_solvable()
    }
}

#[inline(always)]
fn replay_moves(start: &Board, goal: &Board, moves: impl Iterator<Item = Move>) -> Result<(), VerificationError> {
    let mut board = start.clone();
    board.apply_moves_with(moves, |_| ())?;
    if board.is_at_goal(goal) { Ok(()) } else { Err(VerificationError::NotAtGoal(board)) }
}
