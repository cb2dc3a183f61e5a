//! A single move. The build script compiles this file too.

/// A step of the blank. The tile that it swaps with slides the opposite way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(u8)]
pub enum Move {
    /// The blank goes up: `u`.
    Up,
    /// The blank goes down: `d`.
    Down,
    /// The blank goes left: `l`.
    Left,
    /// The blank goes right: `r`.
    Right,
}

impl Move {
    /// The four moves, in the order `udlr`.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// The move whose `as u8` value is the low two bits.
    #[inline]
    pub(crate) const fn from_bits(bits: u64) -> Self {
        match bits & 3 {
            0 => Self::Up,
            1 => Self::Down,
            2 => Self::Left,
            _ => Self::Right,
        }
    }

    /// The move that undoes this one, which is also the direction in which its tile slides.
    #[inline]
    pub const fn opposite(self) -> Self {
        Self::from_bits(self as u64 ^ 1)
    }

    /// `u`, `d`, `l` or `r`.
    #[inline]
    pub const fn letter(self) -> char {
        b"udlr"[self as usize] as char
    }

    /// The move that a letter of either case names.
    #[inline]
    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|step| step.letter() == letter.to_ascii_lowercase())
    }

    /// `up`, `down`, `left` or `right`.
    pub const fn word(self) -> &'static str {
        ["up", "down", "left", "right"][self as usize]
    }

    /// The change in the blank's row and column.
    #[inline]
    pub(crate) const fn offset(self) -> (isize, isize) {
        [(-1, 0), (1, 0), (0, -1), (0, 1)][self as usize]
    }
}
