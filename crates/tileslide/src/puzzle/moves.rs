use std::{fmt, str::FromStr};

use smallvec::SmallVec;

use super::{Metric, Move};

/// A sequence of moves. It prints as the blank's directions.
///
/// ```
/// use tileslide::{Move, Moves};
/// let moves: Moves = [Move::Up, Move::Left].into_iter().collect();
/// assert_eq!(moves.to_string(), "ul");
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Moves {
    /// Two bits a move, first move lowest. Unused bits are zero.
    words: SmallVec<u64, 2>,
    len: usize,
}

impl Moves {
    pub(crate) const PER_WORD: usize = 32;

    /// Up to one word of packed moves.
    #[inline]
    pub(crate) fn from_word(word: u64, len: usize) -> Self {
        Self { words: SmallVec::inline_with_length([word, 0], (len > 0).into()), len }
    }

    /// `len` packed moves. `words` must be no longer than they need.
    pub(crate) fn from_words(words: Vec<u64>, len: usize) -> Self {
        Self { words: words.into(), len }
    }

    #[inline]
    pub(crate) fn words(&self) -> &[u64] {
        &self.words
    }

    /// The number of single-tile moves.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The number of moves in `metric`.
    #[inline]
    pub fn count(&self, metric: Metric) -> usize {
        if metric == Metric::Stm || self.is_empty() {
            return self.len;
        }
        // Each move is compared with the one before it, and the first with itself.
        let (mut count, mut previous_move) = (1, self.words[0] & 3);
        for (index, &word) in self.words.iter().enumerate() {
            let (difference, unused_count) =
                (word ^ (word << 2 | previous_move), ((index + 1) * Self::PER_WORD).saturating_sub(self.len));
            count += (((difference | difference >> 1) & (u64::MAX / 3)) << (2 * unused_count)).count_ones() as usize;
            previous_move = word >> 62;
        }
        count
    }

    /// The moves in `metric`, each as a direction and a number of steps.
    pub fn iter_moves(&self, metric: Metric) -> impl Iterator<Item = (Move, usize)> {
        let mut steps = self.iter().peekable();
        std::iter::from_fn(move || {
            let direction = steps.next()?;
            let repeats = std::iter::from_fn(|| steps.next_if(|&step| metric == Metric::Mtm && step == direction));
            Some((direction, 1 + repeats.count()))
        })
    }

    /// Whether there are no moves.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Adds a move at the end.
    #[inline]
    pub fn push(&mut self, step: Move) {
        let (word, offset) = (self.len / Self::PER_WORD, self.len % Self::PER_WORD);
        if offset == 0 {
            self.words.push(0);
        }
        self.words[word] |= (step as u64) << (2 * offset);
        self.len += 1;
    }

    /// Keeps the first `len` moves, which must exist.
    pub(crate) fn truncate(&mut self, len: usize) {
        self.words.truncate(len.div_ceil(Self::PER_WORD));
        if let Some(word) = self.words.last_mut() {
            *word &= u64::MAX >> (2 * (len.next_multiple_of(Self::PER_WORD) - len));
        }
        self.len = len;
    }

    pub(crate) fn append(&mut self, other: &Self) {
        let (offset, len) = (self.len % Self::PER_WORD, self.len + other.len);
        for &word in other.words() {
            match self.words.last_mut() {
                Some(last) if offset > 0 => {
                    *last |= word << (2 * offset);
                    self.words.push(word >> (64 - 2 * offset));
                }
                _ => self.words.push(word),
            }
        }
        self.words.truncate(len.div_ceil(Self::PER_WORD));
        self.len = len;
    }

    /// Adds a move one or more times, mostly without a loop.
    #[inline(always)]
    pub(crate) fn push_run(&mut self, step: Move, repeat_count: usize) {
        let offset = self.len % Self::PER_WORD;
        match self.words.last_mut() {
            Some(word) if offset > 0 && offset + repeat_count <= Self::PER_WORD => {
                *word |= (u64::MAX / 3 * step as u64) >> (64 - 2 * repeat_count) << (2 * offset);
                self.len += repeat_count;
            }
            _ => self.extend(std::iter::repeat_n(step, repeat_count)),
        }
    }

    /// Splits the moves into chunks of about 2^16, none of which starts with the last move of the previous one.
    pub(crate) fn split_between_runs(&self) -> impl Iterator<Item = Self> {
        const MIN_CHUNK_WORDS: usize = 2048;
        let (words, mut start) = (self.words(), 0);
        std::iter::from_fn(move || {
            let is_boundary = |&index: &usize| words[index - 1] >> 62 != words[index] & 3;
            let end = (start + MIN_CHUNK_WORDS..words.len()).find(is_boundary).unwrap_or(words.len());
            let first = std::mem::replace(&mut start, end);
            let len = || self.len.min(end * Self::PER_WORD) - first * Self::PER_WORD;
            (first < end).then(|| Self::from_words(words[first..end].to_vec(), len()))
        })
    }

    /// The moves that undo these.
    pub(crate) fn to_inverse(&self) -> Self {
        self.iter().rev().map(Move::opposite).collect()
    }

    /// The moves in order.
    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Move> + ExactSizeIterator + Clone {
        let words = self.words();
        (0..self.len).map(move |i| Move::from_bits(words[i / Self::PER_WORD] >> (2 * (i % Self::PER_WORD))))
    }
}

impl Extend<Move> for Moves {
    fn extend<I: IntoIterator<Item = Move>>(&mut self, steps: I) {
        steps.into_iter().for_each(|step| self.push(step));
    }
}

impl FromIterator<Move> for Moves {
    fn from_iter<I: IntoIterator<Item = Move>>(steps: I) -> Self {
        let mut moves = Self::default();
        moves.extend(steps);
        moves
    }
}

impl fmt::Display for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.iter().map(Move::letter).collect::<String>())
    }
}

impl fmt::Debug for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Moves({self})")
    }
}

/// The move order that breaks ties between equally short solutions. The default is `udlr`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Order([Move; 4]);

/// The text is not an [`Order`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected an order with each of u, d, l and r once, such as dlru, found {0:?}")]
pub struct OrderError(String);

impl Order {
    pub(crate) const ALPHABETICAL: Self = Self([Move::Down, Move::Left, Move::Right, Move::Up]);

    /// The four moves, the preferred one first.
    pub(crate) fn moves(self) -> [Move; 4] {
        self.0
    }
}

impl Default for Order {
    fn default() -> Self {
        Self(Move::ALL)
    }
}

impl FromStr for Order {
    type Err = OrderError;

    fn from_str(text: &str) -> Result<Self, OrderError> {
        let moves: Option<Vec<Move>> = text.chars().map(Move::from_letter).collect();
        let is_permutation = |moves: &[Move; 4]| Move::ALL.iter().all(|step| moves.contains(step));
        let moves = moves.and_then(|moves| moves.try_into().ok()).filter(is_permutation);
        moves.map(Self).ok_or_else(|| OrderError(text.into()))
    }
}
