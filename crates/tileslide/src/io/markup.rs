//! The parts of a line that are not cells: comments, LaTeX commands and typographic variants of punctuation.

use std::borrow::Cow;

use super::cell::{COMMON_BLANKS, count_letters, is_compact_board, is_separator, parse_integer, split_tokens};
use super::label::{Role, find_role};
use crate::puzzle::Size;

/// Whether `line` may hold more than cells and their separators.
#[inline]
pub(super) fn has_markup(line: &[u8]) -> bool {
    let is_markup =
        |byte: u8| matches!(byte, b'#' | b'%' | b'(' | b')' | b'*' | b':' | b'=' | b'['..=b']' | b'`' | b'{' | b'}'..);
    line.iter().fold(false, |any, &byte| any | is_markup(byte))
        || line.array_windows().fold(false, |any, pair| any | (pair == b"//") | (pair == b".."))
}

/// `line` in ASCII punctuation, without block comments and the syntax of LaTeX, NumPy and MATLAB.
pub(super) fn normalize_line(line: &[u8]) -> Cow<'_, [u8]> {
    let needs_rewriting = |pair: &[u8; 2]| matches!(pair, b"e=" | b"/*" | b".." | b"p." | [b'\\', _]);
    if line.is_ascii() && !line.array_windows().any(needs_rewriting) {
        return line.into();
    }
    let normalize_character = |character: char| match character {
        '│' | '┃' | '║' => '|',
        '\u{2500}'..='\u{257f}' => '+',
        '−' | '–' | '—' => '-',
        '×' => 'x',
        '、' => ',',
        // The full-width forms of an East Asian keyboard.
        '！'..='～' => char::from((u32::from(character) - 0xfee0) as u8),
        // Concatenating or pasting files leaves byte-order marks and zero-width spaces inside the text.
        '\u{feff}' | '\u{200b}' | '‘' | '’' | '“' | '”' => ' ',
        _ if !character.is_ascii() && character.is_whitespace() => ' ',
        _ => character,
    };
    let mut line: String = String::from_utf8_lossy(line).chars().map(normalize_character).collect();
    line = replace_spans(&line, "/*", "*/", |text| (!text.contains('/')).then_some(" "));
    line = replace_spans(&line, "dtype=", ")", |_| Some(")"));
    // NumPy 2 prints a scalar as `np.int64(7)`.
    line = replace_spans(&line, "np.", ")", |text| {
        text.split_once('(').map(|(_, scalar)| scalar).filter(|scalar| parse_integer(scalar.as_bytes()).is_some())
    });
    line.truncate(line.trim_end().trim_suffix(" ...").len());
    if line.contains('\\') {
        line = replace_spans(&line, "\\\\[", "]", |_| Some("/"));
        line = remove_latex(&line.replace("\\\\", "/").replace('$', " "));
    }
    line.into_bytes().into()
}

/// Replaces each span from `opener` to `closer` for whose inner text `replace` returns a replacement.
fn replace_spans(line: &str, opener: &str, closer: &str, replace: impl Fn(&str) -> Option<&str>) -> String {
    let mut parts = line.split(opener);
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once(closer).and_then(|(inner, rest)| Some([replace(inner)?, rest])) {
            Some(pieces) => text.extend(pieces),
            None => text.extend([opener, part]),
        }
    }
    text
}

fn remove_latex(line: &str) -> String {
    const LAYOUT_COMMANDS: [&str; 10] =
        ["begin", "end", "hline", "cline", "toprule", "midrule", "bottomrule", "left", "right", "centering"];
    let mut parts = line.split('\\');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let mut rest = part.trim_start_matches(|character: char| character.is_ascii_alphabetic());
        let command = &part[..part.len() - rest.len()];
        if command.is_empty() {
            text.push_str(rest.trim_start_matches(['[', ']']));
            continue;
        }
        // Any other command, such as `\square` or `\phantom{0}`, is one word, unless it only styles a number.
        let mut replacement = if LAYOUT_COMMANDS.contains(&command) { " " } else { command };
        while let Some((argument, after)) = rest.strip_prefix('{').and_then(|argument| argument.split_once('}')) {
            if command.starts_with("text") || command.starts_with("math") {
                replacement = argument;
            }
            rest = after;
        }
        text.extend([replacement, rest]);
    }
    text
}

/// What a `#` (or `%`) and the text after it are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum HashRole {
    Comment,
    Cell,
    /// A cell if that makes a board, and a comment otherwise.
    Either,
}

/// The line without its comment, and the index of a `#` in it whose role is [`HashRole::Either`].
pub(super) fn strip_comment(line: &[u8], hash_is_blank: bool) -> (&[u8], Option<usize>) {
    let mut undecided_index = None;
    let mut hash_count = 0;
    for (index, &byte) in line.iter().enumerate() {
        let (head, tail) = (&line[..index], &line[index + 1..]);
        let follows_space = head.last().is_none_or(|byte| b" \t;".contains(byte));
        let role = match byte {
            b'/' if follows_space && tail.starts_with(b"/") && !separates_rows(head, tail) => HashRole::Comment,
            // A board has one blank, so the bound only keeps the time linear.
            b'#' | b'%' if hash_count < 4 && (byte == b'#' || follows_space) => {
                hash_count += 1;
                classify_hash(head, tail, hash_is_blank)
            }
            _ => continue,
        };
        match role {
            HashRole::Comment => return (head, undecided_index),
            HashRole::Either => undecided_index = undecided_index.or(Some(index)),
            HashRole::Cell => {}
        }
    }
    (line, undecided_index)
}

/// Whether a `//` stands between two rows of a board.
fn separates_rows(head: &[u8], tail: &[u8]) -> bool {
    let is_row = |tokens: &mut dyn Iterator<Item = &[u8]>| {
        tokens.take(2).filter(|token| token.len() == 1 || parse_integer(token).is_some()).count() == 2
    };
    head.trim_ascii_end().last().is_some_and(|&byte| !is_separator(byte))
        && is_row(&mut split_tokens(head).rev())
        && is_row(&mut split_tokens(tail))
}

/// The role that a line of comment gives the next board: `# start`, or `# goal` after that.
pub(super) fn find_comment_role(line: &[u8]) -> Option<Role> {
    const MAX_WORD_COUNT: usize = 3;
    match find_role(line, false).filter(|_| split_tokens(line).nth(MAX_WORD_COUNT).is_none())? {
        Role::Goal => Some(Role::PossibleGoal),
        role => Some(role).filter(|&role| role == Role::Start),
    }
}

/// The role of a `#` between `head` and `tail`.
fn classify_hash(head: &[u8], tail: &[u8], hash_is_blank: bool) -> HashRole {
    const SPREADSHEET_ERRORS: [&str; 7] = ["N/A", "REF!", "VALUE!", "DIV/0!", "NAME?", "NUM!", "NULL!"];
    let tail = &tail[..memchr::memmem::find(tail, b" #").unwrap_or(tail.len())];
    let has_digit = |text: &[u8]| text.iter().any(u8::is_ascii_digit);
    let has_byte = |text: &[u8], bytes: &[u8]| text.iter().any(|byte| bytes.contains(byte));
    let is_field = match (head.last(), tail.first()) {
        (Some(b'"' | b'\''), Some(b'"' | b'\'')) => true,
        (Some(b'/'), _) => !head.ends_with(b"//"),
        (_, Some(b',' | b';' | b'|')) => has_digit(head) || has_digit(tail),
        (Some(b',' | b'|'), next) => next != Some(&b' ') && (has_digit(tail) || count_letters(tail) == 0),
        _ => false,
    };
    let is_case_number = !has_digit(head) && count_letters(head) > 1 && tail.first().is_some_and(u8::is_ascii_digit);
    if is_field || is_case_number || SPREADSHEET_ERRORS.iter().any(|error| tail.starts_with(error.as_bytes())) {
        return HashRole::Cell;
    }
    let is_blank = |token: &[u8]| {
        matches!(token, [byte] if COMMON_BLANKS.contains(byte))
            || parse_integer(token) == Some(0)
            || is_compact_board(token)
    };
    let is_cell = |token: &[u8]| is_blank(token) || token.iter().all(u8::is_ascii_digit);
    let (head_tokens, tail_tokens) = (split_tokens(head), split_tokens(tail));
    let (head_count, tail_count) = (head_tokens.clone().count(), tail_tokens.clone().count());
    let last_bracket = head.iter().rfind(|byte| b"()[]{}".contains(byte));
    let is_inside_brackets = last_bracket.is_some_and(|byte| b"([{".contains(byte)) && has_byte(tail, b")]}");
    // As a first field, the `#` would be followed by the delimiter.
    let precedes_fields = head_count == 0
        && has_byte(tail, b",;\t")
        && !tail.trim_prefix(b" ").starts_with(b",")
        && !tail.starts_with(b"\t");
    if !tail_tokens.clone().all(is_cell) || head_count + tail_count == 0 || precedes_fields {
        HashRole::Comment
    } else if is_inside_brackets {
        HashRole::Cell
    } else if has_byte(head, b"()[]{}") || has_byte(tail, b"()[]{}") {
        HashRole::Comment
    } else if hash_is_blank {
        HashRole::Either
    } else if if head_count == 0 { tail_tokens } else { head_tokens }.any(is_blank) {
        HashRole::Comment
    } else if Size::square(head_count + 1 + tail_count).is_some_and(|size| size.width() > 2)
        || (head_count == 4 && tail_count > 2)
    {
        // With a typo in it, such a line must not turn into a comment or a 2x2 board.
        HashRole::Cell
    } else {
        HashRole::Either
    }
}
