//! Boards to text.

use core::fmt::NumBuffer;
use std::fmt;

use unicode_width::UnicodeWidthStr;

use crate::puzzle::{Board, PerCell, Size, Tile};

/// Appends a number in decimal.
#[inline(always)]
pub(super) fn push_number(out: &mut Vec<u8>, number: usize) {
    if number < 100 {
        // Tiles and lengths mostly have one digit or two, in no order that a branch could predict.
        let (tens, units) = (b'0' + number as u8 / 10, b'0' + number as u8 % 10);
        out.extend_from_slice(&[if number < 10 { units } else { tens }, units]);
        out.truncate(out.len() - usize::from(number < 10));
    } else {
        out.extend_from_slice(number.format_into(&mut NumBuffer::new()).as_bytes());
    }
}

impl Board {
    /// Appends the board as one line, without a line break. This is what `to_string` gives, faster.
    #[inline]
    pub fn write_line(&self, out: &mut Vec<u8>) {
        if self.size() == Size::EIGHT && self.label_offset() == 0 && !self.has_labels() {
            out.extend_from_slice(&[b' '; 17]);
            let Some(line) = out.last_chunk_mut::<17>() else { return };
            line.iter_mut()
                .step_by(2)
                .zip(self.tiles())
                .for_each(|(byte, &tile)| *byte = b"x12345678"[usize::from(tile)]);
            return;
        }
        for row in self.rows() {
            for &tile in row {
                self.write_label(tile, out);
                out.push(b' ');
            }
            out.pop();
            out.push(b'/');
        }
        out.pop();
    }

    /// Appends [`Board::get_label`], without an allocation.
    #[inline(always)]
    pub(super) fn write_label(&self, tile: Tile, out: &mut Vec<u8>) {
        match tile.checked_sub(self.label_offset()).filter(|_| !self.has_labels()) {
            Some(number) => push_number(out, number.into()),
            None => out.extend_from_slice(self.get_label(tile).as_bytes()),
        }
    }

    /// The board as aligned rows, each ending in a line break, with `.` for the blank among numbers.
    pub fn grid(&self) -> impl fmt::Display {
        fmt::from_fn(|f| f.write_str(&String::from_utf8_lossy(&GridText::new(self).text)))
    }
}

/// The text of [`Board::grid`], in which a move changes two cells.
pub(super) struct GridText {
    pub text: Vec<u8>,
    /// Where each cell starts, and then the end. Each is followed by a space or a line break.
    offsets: PerCell<usize>,
}

impl GridText {
    pub fn new(board: &Board) -> Self {
        let size = board.size();
        let label_width = board.has_labels().then(|| board.labels().map(|label| label.width()).max()).flatten();
        let width = label_width.unwrap_or((size.cells() - 1).ilog10() as usize + 1);
        let (mut text, mut offsets) = (Vec::with_capacity(size.cells() * (width + 1) + 1), PerCell::new());
        for row in board.rows() {
            for &tile in row {
                let start = text.len();
                offsets.push(start);
                if tile == 0 && !board.has_labels() {
                    text.push(b'.')
                } else {
                    board.write_label(tile, &mut text)
                }
                let padding =
                    width - if board.has_labels() { board.get_label(tile).width() } else { text.len() - start };
                text.resize(text.len() + padding, b' ');
                text[start..].rotate_right(padding);
                text.push(b' ');
            }
            text.pop();
            text.push(b'\n');
        }
        offsets.push(text.len());
        Self { text, offsets }
    }

    pub fn swap(&mut self, a: usize, b: usize) {
        let (first, second) = (a.min(b), a.max(b));
        let [first_range, second_range] = [first, second].map(|cell| self.offsets[cell]..self.offsets[cell + 1] - 1);
        let (first_len, second_len) = (first_range.len(), second_range.len());
        let span = &mut self.text[first_range.start..second_range.end];
        let span_len = span.len();
        if first_len == second_len {
            return (0..first_len).for_each(|index| span.swap(index, span_len - second_len + index));
        }
        // Labels of one width may differ in bytes, so the cells between them shift.
        span.rotate_left(first_len);
        span[..span_len - first_len].rotate_right(second_len);
        self.offsets[first + 1..=second].iter_mut().for_each(|offset| *offset = *offset + second_len - first_len);
    }
}

/// One line that reads back as the same board: the judges' form for 3x3, else rows between slashes.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut line = Vec::new();
        self.write_line(&mut line);
        f.pad(&String::from_utf8_lossy(&line))
    }
}
