//! The text of one small board, with its cells masked out.
//!
//! A text that differs from a board's only in the characters of its cells, and holds each tile once, is a board too.
//! Recognising it takes only vector comparisons, whatever the spelling.

use fearless_simd::{prelude::*, u8x16, u8x32};

use super::{
    cell::{COMMON_BLANKS, is_separator},
    grid::BoardOptions,
    parser::parse_boards,
};
use crate::puzzle::{BoardBatch, Size};

/// Enough for ten cells as NumPy saves them.
pub(super) const MAX_TEMPLATE_BYTES: usize = 320;
/// The element of a board's vector that holds 1 + its index in [`BoardBatch::SIZES`].
pub(super) const SIZE_ELEMENT: usize = 15;
const WINDOW_BYTES: usize = 32;

/// What the boards of a run have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Layout {
    line_count: usize,
    /// Boards on one line may differ in size. Adjacent grids may not, since one could continue the other.
    size: Option<Size>,
}

impl Layout {
    /// The layout of a board, unless it is too large for a [`BoardBatch`].
    pub fn new(size: Size, line_count: u64, is_paired: bool) -> Option<Self> {
        let layout = Self { line_count: line_count as usize, size: (line_count > 1 || is_paired).then_some(size) };
        (size.cells() <= BoardBatch::MAX_CELLS && (line_count == 1 || line_count == size.height() as u64))
            .then_some(layout)
    }
}

pub(super) struct Template {
    /// The text ends with the `#` of a comment, or else with any empty line after the board.
    pub byte_count: usize,
    pub line_count: usize,
    pub ends_in_comment: bool,
    windows: Vec<TemplateWindow>,
    /// The size, and `0` for a blank that is an empty cell.
    constants: [u8; 16],
}

#[derive(Clone)]
struct TemplateWindow {
    text: [u8; WINDOW_BYTES],
    /// The bits of `text` that must match.
    mask: [u8; WINDOW_BYTES],
    /// The index in `text` of each cell, or `u8::MAX` if it is in another window.
    cell_indices: [u8; WINDOW_BYTES],
}

impl Template {
    /// The template of the board that starts `text`, if the parser reads one in `layout` there.
    #[cold]
    pub fn from_text(text: &[u8], layout: Layout, options: BoardOptions) -> Option<Self> {
        let text = &text[..text.len().min(MAX_TEMPLATE_BYTES)];
        let mut line_ends = memchr::memchr_iter(b'\n', text).map(|index| index + 1);
        let end = line_ends.nth(layout.line_count - 1)?;
        let comment_start = memchr::memmem::find(&text[..end], b" #").filter(|_| layout.line_count == 1);
        let content = &text[..comment_start.unwrap_or(end)];
        let mut cells = locate_cells(content, layout)?;
        let [Ok(board)] = &parse_boards(content, options)[..] else { return None };
        let size = board.size();
        let size_index = BoardBatch::SIZES.iter().position(|&other| other == size)?;
        let has_empty_blank = cells.len() < size.cells();
        if layout.size.is_some_and(|expected| expected != size) || (has_empty_blank && comment_start.is_some()) {
            return None;
        }
        let mut constants = [0; 16];
        constants[SIZE_ELEMENT] = size_index as u8 + 1;
        if has_empty_blank {
            cells.insert(board.blank().min(cells.len()), None);
            constants[board.blank()] = b'0';
        }
        let gap_end = line_ends.next().filter(|&gap_end| matches!(&text[end..gap_end], b"\n" | b"\r\n"));
        let (byte_count, line_count) = match (comment_start, gap_end) {
            (Some(start), _) => (start + 2, 1),
            (None, Some(gap_end)) => (gap_end, layout.line_count + 1),
            (None, None) => (end, layout.line_count),
        };
        let empty_window = TemplateWindow { text: [0; _], mask: [0; _], cell_indices: [u8::MAX; _] };
        let mut windows = vec![empty_window; byte_count.div_ceil(WINDOW_BYTES)];
        for (window, text) in windows.iter_mut().zip(text[..byte_count].chunks(WINDOW_BYTES)) {
            window.text[..text.len()].copy_from_slice(text);
            window.mask[..text.len()].fill(u8::MAX);
        }
        for (cell, location) in cells.iter().enumerate() {
            let Some((index, variable_bits)) = *location else { continue };
            let window = &mut windows[index / WINDOW_BYTES];
            window.cell_indices[cell] = (index % WINDOW_BYTES) as u8;
            window.mask[index % WINDOW_BYTES] = !variable_bits;
        }
        let ends_in_comment = comment_start.is_some();
        (cells.len() == size.cells()).then_some(Self { byte_count, line_count, ends_in_comment, windows, constants })
    }

    /// The characters of each board's cells, if `text` starts with `N` boards that match the template.
    #[inline(always)]
    pub fn extract_cells<S: Simd, const N: usize>(&self, simd: S, text: &[u8]) -> Option<[u8x16<S>; N]> {
        let (mut boards, mut differences) = ([u8x16::from_slice(simd, &self.constants); N], u8x32::splat(simd, 0));
        for (window_index, window) in self.windows.iter().enumerate() {
            let [expected, mask, cell_indices] = [&window.text, &window.mask, &window.cell_indices];
            for (board_index, cells) in boards.iter_mut().enumerate() {
                let start = board_index * self.byte_count + window_index * WINDOW_BYTES;
                let bytes = u8x32::from_slice(simd, text.get(start..start + WINDOW_BYTES)?);
                differences |= (bytes ^ u8x32::from_slice(simd, expected)) & u8x32::from_slice(simd, mask);
                *cells |= simd.split_u8x32(bytes.swizzle_dyn_precise(u8x32::from_slice(simd, cell_indices))).0;
            }
        }
        differences.simd_eq(0).all_true().then_some(boards)
    }
}

/// For each cell: the index of the one character that gives its value, and the bits of it that may vary.
/// `None` if some token has no such character, or if the text could affect how its neighbours are read.
fn locate_cells(text: &[u8], layout: Layout) -> Option<Vec<Option<(usize, u8)>>> {
    let mut depth = 0usize;
    for (index, byte) in text.iter().enumerate() {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.checked_sub(1)?,
            b'\r' if text.get(index + 1) != Some(&b'\n') => return None,
            b'/' if layout.line_count > 1 || text.get(index + 1) == Some(&b'/') => return None,
            _ => {}
        }
    }
    let is_cell_character = |byte: &u8| byte.is_ascii_digit() || COMMON_BLANKS.contains(byte);
    let compact_length = layout.size.filter(|_| layout.line_count > 1).map_or(9, Size::width);
    let tokens = text.split(|&byte| byte == b'\r' || is_separator(byte)).filter(|token| !token.is_empty());
    let token_count = tokens.clone().count();
    let mut cells = Vec::new();
    for token in tokens {
        let start = text.subslice_range(token)?.start;
        let is_compact = token.len() == 1 || (token.len() == compact_length && token_count == layout.line_count);
        if is_compact && token.iter().all(is_cell_character) {
            cells.extend((start..start + token.len()).map(|index| Some((index, u8::MAX))));
        } else {
            // In `07` and `7.0e+00` only a digit may stand, and digits differ in their low four bits.
            let units = token.iter().take_while(|byte| byte.is_ascii_digit()).count().checked_sub(1)?;
            let mut others = token[..units].iter().chain(&token[units + 1..]);
            cells.push(Some(others.all(|byte| b"0.eE+".contains(byte)).then_some((start + units, 0x0f))?));
        }
    }
    let has_cells_on_every_line =
        text.split_inclusive(|&byte| byte == b'\n').all(|line| line.iter().any(u8::is_ascii_digit));
    (depth == 0 && has_cells_on_every_line && cells.len() <= BoardBatch::MAX_CELLS).then_some(cells)
}
