//! Reads runs of small boards without the parser.
//!
//! A run is boards of one [`Layout`], each matching one of a few [`Template`]s, with only comments and empty lines
//! between them. Each board has all its tiles, so the next cannot continue it and the parser would read the same.

use fearless_simd::{dispatch, prelude::*, u8x16, u8x32};

use super::{
    cell::COMMON_BLANKS,
    grid::BoardOptions,
    markup::{find_comment_role, normalize_line, strip_comment},
    template::{Layout, MAX_TEMPLATE_BYTES, SIZE_ELEMENT, Template},
};
use crate::{
    puzzle::BoardBatch,
    runtime::{simd, transpose},
};

const LANES: usize = BoardBatch::LANES;
/// Enough for an empty cell in each position, with a few line endings.
const MAX_TEMPLATES: usize = 40;

#[derive(Clone, Copy, Default)]
pub(super) struct TextPosition {
    pub bytes: usize,
    pub lines: usize,
}

impl TextPosition {
    #[inline(always)]
    fn advance(&mut self, bytes: usize, lines: usize) {
        *self = Self { bytes: self.bytes + bytes, lines: self.lines + lines };
    }
}

pub(super) struct Run {
    pub starts: Vec<BoardBatch>,
    /// Empty unless the boards are paired.
    pub goals: Vec<BoardBatch>,
    pub length: TextPosition,
}

/// Keeps the templates of the last run.
#[derive(Default)]
pub(super) struct FastPath {
    key: Option<(Layout, BoardOptions)>,
    templates: Vec<Template>,
    /// The next run is likely to be as long as the last.
    batch_capacity: usize,
    /// The attempts to skip after a short run, since each template costs as much as parsing several boards.
    backoff_count: usize,
}

impl FastPath {
    pub fn is_backing_off(&self) -> bool {
        self.backoff_count > 0
    }

    /// The run at the start of `text`, without its last board, which the text after it could continue or follow as
    /// a goal. With `is_paired` its boards alternate between starts and goals.
    pub fn read_run(&mut self, text: &[u8], layout: Layout, options: BoardOptions, is_paired: bool) -> Option<Run> {
        /// A run that ends within this many bytes may have ended only because the buffer did.
        const MIN_UNREAD_BYTES: usize = 4 << 10;
        if self.backoff_count > 0 || text.len() < MAX_TEMPLATE_BYTES {
            self.backoff_count = self.backoff_count.saturating_sub(1);
            return None;
        }
        if self.key.replace((layout, options)) != Some((layout, options)) || self.templates.len() == MAX_TEMPLATES {
            self.templates.clear();
        }
        let (position, template_count) = (TextPosition::default(), self.templates.len());
        let mut scanner =
            Scanner { templates: &mut self.templates, text, layout, options, position, usual_index: None };
        let mut batches = Vec::with_capacity(self.batch_capacity);
        // Where each board of the last two batches ends.
        let (mut ends, mut board_count) = ([[position; LANES]; 2], 0);
        while board_count == batches.len() * LANES {
            let (ends, batch) = (&mut ends[batches.len() % 2], batches.push_mut(BoardBatch::default()));
            dispatch!(simd::detect_level(), simd => scanner.fill_batch(simd, batch, ends));
            board_count += batch.len;
        }
        self.batch_capacity = batches.len() + 1;
        let learned_count = self.templates.len() - template_count;
        if board_count < LANES + 4 * learned_count && text.len() > MIN_UNREAD_BYTES {
            self.backoff_count = 64 * (1 + learned_count);
        }
        let kept_count = board_count.checked_sub(1)? & !usize::from(is_paired);
        let last_index = kept_count.checked_sub(1)?;
        batches.truncate(last_index / LANES + 1);
        batches[last_index / LANES].len = last_index % LANES + 1;
        let (starts, goals) = if is_paired { split_pairs(&batches) } else { (batches, Vec::new()) };
        Some(Run { starts, goals, length: ends.as_flattened()[last_index % (2 * LANES)] })
    }
}

fn split_pairs(batches: &[BoardBatch]) -> (Vec<BoardBatch>, Vec<BoardBatch>) {
    let empty = BoardBatch::default();
    let split = |pair: &[BoardBatch]| dispatch!(simd::detect_level(), simd => BoardBatch::deinterleave(simd, &pair[0], pair.get(1).unwrap_or(&empty)));
    batches.chunks(2).map(split).unzip()
}

struct Scanner<'a> {
    templates: &'a mut Vec<Template>,
    text: &'a [u8],
    layout: Layout,
    options: BoardOptions,
    position: TextPosition,
    /// A template that is likely to match every board of the next batch.
    usual_index: Option<usize>,
}

impl Scanner<'_> {
    /// Fills `batch` as far as the run goes, and records in `ends` where each of its boards ends.
    #[inline(always)]
    fn fill_batch<S: Simd>(&mut self, simd: S, batch: &mut BoardBatch, ends: &mut [TextPosition; LANES]) {
        let start = self.position.bytes;
        let boards = if let Some(template) = self.usual_index.map(|index| &self.templates[index])
            && let Some(boards) = template.extract_cells::<S, LANES>(simd, &self.text[start..])
        {
            let (mut position, byte_count, line_count) = (self.position, template.byte_count, template.line_count);
            for end in ends {
                position.advance(byte_count, line_count);
                *end = position;
            }
            self.position = position;
            boards
        } else {
            let mut boards = [u8x16::splat(simd, 0); LANES];
            for (board, end) in boards.iter_mut().zip(ends) {
                let Some(cells) = self.read_board(simd) else { break };
                (*board, *end) = (cells, self.position);
            }
            let is_usual = |template: &Template| {
                !template.ends_in_comment && template.byte_count * LANES == self.position.bytes - start
            };
            self.usual_index = self.templates.iter().position(is_usual);
            boards
        };
        let columns = transpose(simd, &boards);
        for (cell, characters) in batch.cells.iter_mut().zip(columns) {
            let mut tiles = characters - b'0';
            for blank in COMMON_BLANKS {
                tiles = characters.simd_eq(blank).select(u8x32::splat(simd, 0), tiles);
            }
            tiles.store_slice(cell);
        }
        // A lane that was not filled has no size, and so is invalid.
        for (index, lanes) in batch.lanes_by_size.iter_mut().enumerate() {
            *lanes = columns[SIZE_ELEMENT].simd_eq(index as u8 + 1).to_bitmask() as u32;
        }
        batch.len = LANES;
        batch.truncate_at_invalid(simd);
    }

    /// The characters of the next board's cells.
    #[inline(always)]
    fn read_board<S: Simd>(&mut self, simd: S) -> Option<u8x16<S>> {
        loop {
            let rest = &self.text[self.position.bytes..];
            for template in &*self.templates {
                if let Some([cells]) = template.extract_cells(simd, rest) {
                    let tail = &rest[template.byte_count..];
                    let comment_length = if template.ends_in_comment { measure_comment(cells, tail)? } else { 0 };
                    self.position.advance(template.byte_count + comment_length, template.line_count);
                    return Some(cells);
                }
            }
            if let Some(length) = measure_line_without_cells(rest) {
                self.position.advance(length, 1);
            } else if rest.len() >= MAX_TEMPLATE_BYTES + LANES && self.templates.len() < MAX_TEMPLATES {
                self.templates.push(Template::from_text(rest, self.layout, self.options)?);
            } else {
                return None;
            }
        }
    }
}

/// The length of `tail`, the text after a `#`, if it is certainly a comment: it starts with a space, and the
/// board already has a blank.
#[inline(always)]
fn measure_comment<S: Simd>(cells: u8x16<S>, tail: &[u8]) -> Option<usize> {
    let mut is_blank = cells.simd_eq(b'0');
    for blank in COMMON_BLANKS {
        is_blank |= cells.simd_eq(blank);
    }
    measure_line(tail).filter(|_| is_blank.any_true() && tail[0].is_ascii_whitespace())
}

/// The length of an empty line or a comment.
#[inline(always)]
fn measure_line_without_cells(text: &[u8]) -> Option<usize> {
    match text {
        [b'\n', ..] => Some(1),
        [b'\r', b'\n', ..] => Some(2),
        [b'#', ..] => measure_line(text).filter(|&length| {
            let line = text[..length].trim_ascii_end();
            normalize_line(line) == line && strip_comment(line, false).0.is_empty() && find_comment_role(line).is_none()
        }),
        _ => None,
    }
}

/// The length of a short line, with its LF or CRLF.
#[inline(always)]
fn measure_line(text: &[u8]) -> Option<usize> {
    let length = memchr::memchr2(b'\n', b'\r', &text[..text.len().min(MAX_TEMPLATE_BYTES)])?;
    let end = length + usize::from(text[length] == b'\r');
    (text.get(end) == Some(&b'\n')).then_some(end + 1)
}
