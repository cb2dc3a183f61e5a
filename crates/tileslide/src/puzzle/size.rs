//! The dimensions of a board. The build script compiles this file too.

use std::{fmt, str::FromStr};

/// The width and height of a board, each from 2 to 256. Cells are numbered from 0 in row-major order.
///
/// ```
/// let size: tileslide::Size = "4x3".parse()?;
/// assert_eq!((size.width(), size.height(), size.cells()), (4, 3, 12));
/// # Ok::<(), tileslide::SizeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Size {
    width: u16,
    height: u16,
}

/// Why a [`Size`] is invalid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SizeError {
    /// A side is too short or too long.
    #[error("a board cannot be {0}x{1}: each side must be from 2 to 256")]
    OutOfRange(usize, usize),
    /// The text is not `WIDTHxHEIGHT`.
    #[error("expected a size as WIDTHxHEIGHT, such as 4x3, with each side from 2 to 256, found {0:?}")]
    Syntax(String),
}

impl Size {
    /// The longest side a board may have.
    pub const MAX_SIDE: usize = 256;
    /// The size of the Eight puzzle.
    pub const EIGHT: Self = Self { width: 3, height: 3 };

    /// A size, width first.
    pub fn new(width: usize, height: usize) -> Result<Self, SizeError> {
        if [width, height].iter().all(|side| (2..=Self::MAX_SIDE).contains(side)) {
            Ok(Self { width: width as u16, height: height as u16 })
        } else {
            Err(SizeError::OutOfRange(width, height))
        }
    }

    /// A size whose sides are known to be in range.
    pub(crate) const fn from_valid(width: u16, height: u16) -> Self {
        Self { width, height }
    }

    /// The square size with `cell_count` cells, if there is one.
    pub fn square(cell_count: usize) -> Option<Self> {
        let side = cell_count.isqrt();
        Self::new(side, side).ok().filter(|size| size.cells() == cell_count)
    }

    /// The number of columns.
    pub const fn width(self) -> usize {
        self.width as usize
    }

    /// The number of rows.
    pub const fn height(self) -> usize {
        self.height as usize
    }

    /// The number of cells, the blank's included.
    pub const fn cells(self) -> usize {
        self.width() * self.height()
    }

    pub(crate) fn transposed(self) -> Self {
        Self { width: self.height, height: self.width }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}x{}", self.width, self.height))
    }
}

impl FromStr for Size {
    type Err = SizeError;

    /// Reads `WIDTHxHEIGHT`, or one number for a square.
    fn from_str(text: &str) -> Result<Self, SizeError> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let parse_side = |side: &str| side.trim().parse().map_err(|_| SizeError::Syntax(text.into()));
        Self::new(parse_side(width)?, parse_side(height)?)
    }
}
