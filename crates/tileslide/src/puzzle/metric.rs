//! How moves are counted. The build script compiles this file too.

use std::num::NonZero;

use super::Move;

/// The unit of a solution's length.
///
/// ```
/// use tileslide::{Metric, Puzzle, Solver};
/// let puzzle = Puzzle::new("1 2 0/4 5 3/7 8 6".parse()?);
/// let solution = Solver::new().metric(Metric::Mtm).solve(&puzzle)?.solution().expect("it is solvable");
/// assert_eq!((solution.moves().to_string(), solution.length()), ("dd".into(), 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::EnumString, strum::VariantNames, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Metric {
    /// The single-tile metric: a move slides one tile.
    #[default]
    Stm,
    /// The multi-tile metric: a move pushes any number of tiles of one row or column.
    Mtm,
}

/// One move in either metric: one or more steps of the blank in one direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Push(NonZero<u8>);

impl Push {
    pub const MAX_LEN: usize = 63;

    /// `len` must be from 1 to [`Push::MAX_LEN`].
    #[inline(always)]
    pub fn new(direction: Move, len: usize) -> Self {
        Self(NonZero::new((len as u8) << 2 | direction as u8).expect("a push has a step"))
    }

    #[inline(always)]
    pub fn direction(self) -> Move {
        Move::from_bits(self.0.get().into())
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        usize::from(self.0.get() >> 2)
    }

    /// At least 4, so that lower values are free for other uses.
    #[inline(always)]
    pub fn to_byte(self) -> u8 {
        self.0.get()
    }

    #[inline(always)]
    pub fn from_byte(byte: u8) -> Option<Self> {
        NonZero::new(byte).filter(|byte| byte.get() >= 4).map(Self)
    }
}
