//! The three ways to write moves.

use core::fmt::NumBuffer;
use std::{hint::select_unpredictable, io};

use fearless_simd::{dispatch, prelude::*, u8x16, u8x32, u64x4};

use super::{cell::parse_decimal, display::push_number, tile_labels};
use crate::{
    puzzle::{Board, Cursor, Metric, Move, Moves, Size},
    runtime::simd,
};

/// A notation for moves. Inverted directions are a common bug, so it is never inferred.
///
/// ```
/// use tileslide::{Board, Notation};
/// let board: Board = "1 2 3 4 5 6 x 7 8".parse()?;
/// let moves = Notation::Blank.read(b"rr", &board)?;
/// assert_eq!(Notation::Tile.format(&moves, &board), "L2");
/// assert_eq!(Notation::Number.format(&moves, &board), "7 8");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::VariantNames, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Notation {
    /// The blank's directions: `ulld`.
    #[default]
    Blank,
    /// The tiles' directions, with repeats counted: `DR2U`.
    Tile,
    /// The numbers or labels of the tiles to push: `4 3 2 1`. A label that several such tiles have is followed by its
    /// move in [`Notation::Tile`]: `A:L`.
    Number,
}

/// An error in parsing a move sequence.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MovesError {
    /// Something is not a move in the notation.
    #[error("move {number} is `{}`, which is not a move in {notation} notation", text.escape_debug())]
    NotAMove {
        /// Its position in the sequence, from 1.
        number: usize,
        /// What is written there.
        text: String,
        /// The notation that was expected.
        notation: Notation,
    },
    /// A tile is pushed that cannot slide.
    #[error("move {number} pushes tile {tile}, which is not next to the blank")]
    NotBesideBlank {
        /// Its position in the sequence, from 1.
        number: usize,
        /// The number written there.
        tile: u32,
    },
    /// In the multi-tile metric, a tile is pushed that cannot slide.
    #[error("move {number} pushes tile {tile}, which is not in the blank's row or column")]
    NotInLine {
        /// Its position in the sequence, from 1.
        number: usize,
        /// The number written there.
        tile: u32,
    },
    /// A label names no tile that can be pushed, or several.
    #[error(
        "move {number} is `{}`, which names {tile_count} tiles that can be pushed{}",
        label.escape_debug(),
        if *tile_count > 1 { "; add its direction, as in `A:L`" } else { "" }
    )]
    Label {
        /// Its position in the sequence, from 1.
        number: usize,
        /// What is written there.
        label: String,
        /// The number of such tiles.
        tile_count: usize,
    },
}

/// The move that each letter names, or [`NO_MOVE`].
static MOVE_BY_LETTER: [u8; 256] = {
    let (mut table, mut step) = ([NO_MOVE; 256], 0);
    while step < 4 {
        let letter = Move::from_bits(step).letter();
        (table[letter as usize], table[letter.to_ascii_uppercase() as usize]) = (step as u8, step as u8);
        step += 1;
    }
    table
};
const NO_MOVE: u8 = 4;

/// The bytes that may stand between moves.
static IS_SEPARATOR: [bool; 256] = {
    let (separators, mut table, mut index) = (b" \t\r\n\x0c,;'\"()[]{}->", [false; 256], 0);
    while index < separators.len() {
        table[separators[index] as usize] = true;
        index += 1;
    }
    table
};

/// The blank's letters for a word of packed moves.
#[inline(always)]
pub(super) fn encode_move_letters<S: Simd>(simd: S, word: u64) -> u8x32<S> {
    // Each lane takes its move's byte and masks the move, which leaves it in one nibble or the other.
    let bytes: u8x32<S> = u64x4::splat(simd, word.to_le()).bitcast();
    let moves = bytes.swizzle_dyn_within_blocks(u8x32::from_fn(simd, |lane| lane as u8 / 4))
        & u8x32::from_fn(simd, |lane| 3 << (2 * (lane % 4)));
    let letters = u8x32::block_splat(u8x16::from_slice(simd, b"udlrd___l___r___"));
    letters.swizzle_dyn_within_blocks((moves | moves >> 4) & 15)
}

impl Notation {
    /// Moves from `start` as text.
    pub fn format(self, moves: &Moves, start: &Board) -> String {
        self.format_with_metric(Metric::Stm, moves, start)
    }

    /// Like [`Notation::format`]. In the multi-tile metric, [`Notation::Number`] names only the last tile of a push.
    pub fn format_with_metric(self, metric: Metric, moves: &Moves, start: &Board) -> String {
        let mut out = Vec::new();
        dispatch!(simd::detect_level(), simd => self.write(simd, moves, metric, || start.clone(), &mut out));
        String::from_utf8(out).expect("labels are UTF-8")
    }

    /// Appends the moves. Only [`Notation::Number`] calls `start`.
    #[inline(always)]
    pub(super) fn write<S: Simd>(
        self,
        simd: S,
        moves: &Moves,
        metric: Metric,
        start: impl FnOnce() -> Board,
        out: &mut Vec<u8>,
    ) {
        let initial_len = out.len();
        match self {
            Self::Blank => {
                for &word in moves.words() {
                    out.extend_from_slice(encode_move_letters(simd, word).as_array());
                }
                out.truncate(initial_len + moves.len());
            }
            Self::Tile => write_runs(moves, out),
            Self::Number => match start() {
                board if board.has_labels() => tile_labels::write_labels(moves, metric, board, out),
                board if metric == Metric::Mtm => write_pushed_tiles(moves, board, out),
                board => write_tiles(moves, board, out),
            },
        }
    }

    /// Writes the moves in chunks, so that the text of a long solution is never in memory at once.
    pub(super) fn stream_moves(
        self,
        moves: &Moves,
        metric: Metric,
        start: &Board,
        out: &mut impl io::Write,
    ) -> io::Result<()> {
        let (mut board, mut text) = (start.clone(), Vec::new());
        for chunk in moves.split_between_runs() {
            dispatch!(simd::detect_level(), simd => self.write(simd, &chunk, metric, || board.clone(), &mut text));
            out.write_all(&text)?;
            text.clear();
            if self == Self::Number {
                board.apply_moves(chunk.iter()).expect("a solution is legal");
                text.push(b' ');
            }
        }
        Ok(())
    }

    /// The notation with the opposite directions, if this one has directions.
    pub(crate) fn inverse(self) -> Option<Self> {
        match self {
            Self::Blank => Some(Self::Tile),
            Self::Tile => Some(Self::Blank),
            Self::Number => None,
        }
    }

    /// Reads moves from `start`. A direction is a letter or a word in either case, with an optional repeat count:
    /// `ddr`, `d2r` and `['Down', 'Down', 'Right']` are the same. Spaces, punctuation and brackets are ignored.
    #[inline]
    pub fn read(self, text: &[u8], start: &Board) -> Result<Moves, MovesError> {
        self.read_with_metric(Metric::Stm, text, start)
    }

    /// Like [`Notation::read`]. In the multi-tile metric, a number may be any tile in the blank's row or column.
    #[inline]
    pub fn read_with_metric(self, metric: Metric, text: &[u8], start: &Board) -> Result<Moves, MovesError> {
        if self == Self::Blank && text.len() <= Moves::PER_WORD {
            // A judge's usual line, packed without a branch.
            let codes = text.iter().rev().map(|&letter| MOVE_BY_LETTER[usize::from(letter)]);
            let (word, any) = codes.fold((0, 0), |(word, any), code| (word << 2 | u64::from(code), any | code));
            if any < NO_MOVE {
                return Ok(Moves::from_word(word, text.len()));
            }
        }
        let mut moves = Moves::default();
        let mut tokens = text.split(|&byte| IS_SEPARATOR[usize::from(byte)]).filter(|token| !token.is_empty());
        let unread = match self {
            Self::Number if start.has_labels() => return tile_labels::read_labels(text, metric, start),
            Self::Number if metric == Metric::Mtm => read_pushed_tiles(tokens, start, &mut moves)?,
            Self::Number => read_tiles(tokens, start, &mut moves)?,
            _ => tokens.find_map(|token| self.read_directions(token, &mut moves)),
        };
        let Some(unread) = unread else { return Ok(moves) };
        let text = String::from_utf8_lossy(&unread[..unread.len().min(48)]).chars().take(12).collect();
        Err(MovesError::NotAMove { number: moves.count(metric) + 1, text, notation: self })
    }

    /// Reads as many directions as it can, and returns any rest.
    fn read_directions<'a>(self, mut text: &'a [u8], moves: &mut Moves) -> Option<&'a [u8]> {
        while let [letter, after_letter @ ..] = text {
            let code = MOVE_BY_LETTER[usize::from(*letter)];
            let direction = Move::from_bits(code.into());
            let mut rest = after_letter;
            // The second letter of each word is no move, and comes after every digit.
            if rest.first().is_some_and(|&byte| (byte > b'9') & (MOVE_BY_LETTER[usize::from(byte)] == NO_MOVE)) {
                match text.split_at_checked(direction.word().len()) {
                    Some((word, after_word)) if word.eq_ignore_ascii_case(direction.word().as_bytes()) => {
                        rest = after_word
                    }
                    _ => {}
                }
            }
            let (repeat_count, digit_count) = parse_repeat_count(rest);
            if code == NO_MOVE || !(1..Size::MAX_SIDE).contains(&repeat_count) {
                return Some(text);
            }
            moves.push_run(if self == Self::Blank { direction } else { direction.opposite() }, repeat_count);
            text = &rest[digit_count..];
        }
        None
    }
}

/// The number at the start of `text`, or else 1, and its length in digits.
#[inline(always)]
fn parse_repeat_count(text: &[u8]) -> (usize, usize) {
    let get_digit = |index: usize| text.get(index).map_or(u8::MAX, |byte| byte.wrapping_sub(b'0'));
    // Whether there is one digit is unpredictable, but two are rare.
    if get_digit(0).max(get_digit(1)) > 9 {
        return (select_unpredictable(get_digit(0) <= 9, get_digit(0).into(), 1), (get_digit(0) <= 9).into());
    }
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    (parse_decimal(&text[..digits]).unwrap_or(0) as usize, digits)
}

/// Pushes the tiles that the tokens name, and returns the first token that is no number.
fn read_tiles<'a>(
    tokens: impl Iterator<Item = &'a [u8]>,
    start: &Board,
    moves: &mut Moves,
) -> Result<Option<&'a [u8]>, MovesError> {
    let (mut blank, mut cells) = (Cursor::new(start.size(), start.blank()), start.to_cells_by_tile());
    let cells = cells.as_mut_slice();
    for token in tokens {
        let Some(label) = parse_decimal(token) else { return Ok(Some(token)) };
        let tile = label.saturating_add(start.label_offset().into());
        let previous_cell = blank.cell();
        let cell = cells.get(tile as usize).filter(|_| tile != 0).map_or(previous_cell, |&cell| cell.into());
        let Some(step) = blank.try_step_to(cell) else {
            return Err(MovesError::NotBesideBlank { number: moves.len() + 1, tile: label });
        };
        cells[tile as usize] = previous_cell as u16;
        moves.push(step);
    }
    Ok(None)
}

/// Like [`read_tiles`], with any number of steps for a tile.
fn read_pushed_tiles<'a>(
    tokens: impl Iterator<Item = &'a [u8]>,
    start: &Board,
    moves: &mut Moves,
) -> Result<Option<&'a [u8]>, MovesError> {
    let (mut board, mut cells) = (start.clone(), start.to_cells_by_tile());
    for (token, number) in tokens.zip(1..) {
        let Some(label) = parse_decimal(token) else { return Ok(Some(token)) };
        let tile = label.saturating_add(start.label_offset().into());
        let push = cells.get(tile as usize).filter(|_| tile != 0).map(|&cell| board.moves_to_push(cell.into()));
        let push = push.filter(|push| !push.is_empty()).ok_or(MovesError::NotInLine { number, tile: label })?;
        for step in push.iter() {
            let previous_blank = board.blank() as u16;
            board.slide(step).into_iter().for_each(|tile| cells[usize::from(tile)] = previous_blank);
        }
        moves.append(&push);
    }
    Ok(None)
}

fn write_pushed_tiles(moves: &Moves, mut board: Board, out: &mut Vec<u8>) {
    let initial_len = out.len();
    for (step, step_count) in moves.iter_moves(Metric::Mtm) {
        // An illegal move has no tile to name, so the text ends before it.
        let Some(tile) = (0..step_count).try_fold(0, |_, _| board.slide(step)) else { break };
        push_number(out, (tile - board.label_offset()).into());
        out.push(b' ');
    }
    out.truncate(initial_len.max(out.len().saturating_sub(1)));
}

#[inline(always)]
fn write_runs(moves: &Moves, out: &mut Vec<u8>) {
    // A run never takes more bytes than it has moves.
    let initial_len = out.len();
    out.resize(initial_len + moves.len() + 2, 0);
    let text = &mut out[initial_len..];
    let (mut start, mut end, mut previous, mut repeat_count) = (0, 0, None, 0usize);
    for step in moves.iter() {
        // Each move writes its whole run so far, which avoids a branch at the end of each run.
        let is_repeated = previous == Some(step);
        (start, repeat_count) =
            (select_unpredictable(is_repeated, start, end), select_unpredictable(is_repeated, repeat_count + 1, 1));
        text[start] = b"DURL"[step as usize];
        if repeat_count < 10 {
            text[start + 1] = b'0' + repeat_count as u8;
            end = start + 1 + usize::from(is_repeated);
        } else {
            let mut buffer = NumBuffer::new();
            let digits = repeat_count.format_into(&mut buffer).as_bytes();
            end = start + 1 + digits.len();
            text[start + 1..end].copy_from_slice(digits);
        }
        previous = Some(step);
    }
    out.truncate(initial_len + end);
}

#[inline(always)]
fn write_tiles(moves: &Moves, mut board: Board, out: &mut Vec<u8>) {
    let initial_len = out.len();
    // An illegal move has no tile to name, so the text ends before it.
    let offset = board.label_offset();
    let has_single_digits = board.size().cells() <= 10;
    if has_single_digits {
        out.resize(initial_len + 2 * moves.len(), b' ');
        let (text, mut written) = (&mut out[initial_len..], 0);
        let _ = board.apply_moves_with(moves.iter(), |tile| {
            text[written] = b'0' + (tile - offset) as u8;
            written += 2;
        });
        out.truncate(initial_len + written);
    } else {
        let _ = board.apply_moves_with(moves.iter(), |tile| {
            push_number(out, (tile - offset).into());
            out.push(b' ');
        });
    }
    out.truncate(initial_len.max(out.len().saturating_sub(1)));
}
