//! JSON objects to boards. Bare arrays are ordinary bracketed rows, which the tokenizer streams.

use serde_json::{Map, Value};

use super::{
    cell::Cell,
    error::ParseErrorKind,
    grid::BoardOptions,
    label::{Role, find_role},
    labelled::LabelScope,
    parser::parse_boards,
    tokenizer::MAX_LINE_BYTES,
};
use crate::puzzle::{Board, Goal, Size};

pub(super) type JsonBoard = (Option<Role>, Result<Board, ParseErrorKind>);

/// Accumulates the text of one object, which may span lines.
#[derive(Clone, Debug)]
pub(super) struct ObjectBuffer {
    pub line: u64,
    text: Vec<u8>,
    depth: usize,
    is_too_long: bool,
}

impl ObjectBuffer {
    pub fn new(line: u64) -> Self {
        Self { line, text: Vec::new(), depth: 0, is_too_long: false }
    }

    /// Whether it is one line that cannot continue with another object, as in truncated JSON Lines.
    pub fn is_truncated_line(&self) -> bool {
        memchr::memchr_iter(b'\n', &self.text).nth(1).is_none() && !self.text.ends_with(b"[\n")
    }

    /// Appends `line` up to the end of the object, and returns the rest if the object has ended.
    pub fn append<'a>(&mut self, line: &'a [u8]) -> Option<&'a [u8]> {
        let (mut is_in_string, mut is_escaped) = (false, false);
        let end = line.iter().position(|&byte| {
            match byte {
                b'"' if !is_escaped => is_in_string = !is_in_string,
                b'{' if !is_in_string => self.depth += 1,
                b'}' if !is_in_string => self.depth -= 1,
                _ => {}
            }
            is_escaped = byte == b'\\' && !is_escaped;
            self.depth == 0
        });
        let (object, rest) = line.split_at(end.map_or(line.len(), |index| index + 1));
        self.text.extend_from_slice(object.trim_ascii());
        self.text.push(b'\n');
        if self.text.len() > MAX_LINE_BYTES {
            (self.text, self.is_too_long) = (Vec::new(), true);
        }
        end.map(|_| rest)
    }

    /// The object's boards, each goal directly after its start.
    pub fn parse(&self, options: BoardOptions) -> Vec<JsonBoard> {
        if self.is_too_long {
            return vec![(None, Err(ParseErrorKind::TooLong(MAX_LINE_BYTES)))];
        }
        let mut boards = Vec::new();
        match serde_json::from_slice(self.text.trim_ascii()) {
            Ok(object) => collect_boards(&object, options, &mut boards),
            Err(error) => {
                let message = format!("{error} of the object");
                boards.push((None, Err(ParseErrorKind::Json(message))));
            }
        }
        boards
    }
}

fn collect_boards(object: &Map<String, Value>, options: BoardOptions, boards: &mut Vec<JsonBoard>) {
    if let Err(kind) = try_collect_boards(object, options, boards) {
        boards.push((None, Err(kind)));
    }
}

fn try_collect_boards(
    object: &Map<String, Value>,
    options: BoardOptions,
    boards: &mut Vec<JsonBoard>,
) -> Result<(), ParseErrorKind> {
    let mut options =
        BoardOptions { size: options.size.map_or_else(|| get_size(object), |size| Ok(Some(size)))?, ..options };
    let mut goal_key = match find_keys(object, |key, _| find_role(key.as_bytes(), true) == Some(Role::Goal))[..] {
        [] => None,
        [key] => Some(key),
        ref keys => return Err(describe_ambiguous_keys("goal", keys)),
    };
    if goal_key.is_some() {
        options.label_scope = LabelScope::Always;
    }
    let start_key = match (&find_start_keys(object)[..], goal_key) {
        ([key], _) => *key,
        ([], Some(key)) => {
            boards.push((Some(Role::Goal), parse_goal(&object[key], options, None)));
            return Ok(());
        }
        (keys, _) => return Err(describe_ambiguous_keys("start", keys)),
    };
    // `blank` is the blank's token, unless it is the index of the blank. Nested objects have their own.
    let start = &object[start_key];
    if let Some(blank) = object.get("blank").filter(|blank| options.blank.is_none() && !blank.is_array())
        && !parse_value(start, options)[0].as_ref().is_ok_and(|start| blank.as_u64() == Some(start.blank() as u64))
    {
        options.blank = Some(Cell::parse(blank.to_string().trim_matches(['"', ' ']).as_bytes()));
    }
    let starts = parse_nested(start, options);
    // No other key may hold a board, unless it is the goal. A path of boards is ignored.
    let size = starts.first().and_then(|(_, start)| start.as_ref().ok()).map(Board::size);
    for key in find_keys(object, |key, _| key != start_key && Some(key) != goal_key && size.is_some()) {
        let is_board = matches!(
            parse_nested(&object[key], BoardOptions { size, label_scope: LabelScope::Never, ..options })[..],
            [(_, Ok(_))]
        );
        let could_be_goal = find_role(key.as_bytes(), true).is_some() || ["solution", "to"].contains(&key);
        if is_board && could_be_goal && goal_key.is_none() {
            goal_key = Some(key);
        } else if is_board || key == "goals" {
            return Err(describe_ambiguous_keys("start", &[start_key, key]));
        }
    }
    let mut starts = starts.into_iter().peekable();
    while let Some((role, start)) = starts.next() {
        let has_own_goal = role == Some(Role::Goal) || matches!(starts.peek(), Some((Some(Role::Goal), _)));
        let size = start.as_ref().ok().map(Board::size);
        boards.push((role, start));
        let goal = goal_key.filter(|_| !has_own_goal).map(|key| parse_goal(&object[key], options, size));
        boards.extend(goal.map(|goal| (Some(Role::Goal), goal)));
    }
    Ok(())
}

/// The boards in any value, objects included.
fn parse_nested(value: &Value, options: BoardOptions) -> Vec<JsonBoard> {
    let mut boards = Vec::new();
    match value {
        Value::Object(object) => collect_boards(object, options, &mut boards),
        Value::Array(values) if !values.is_empty() && values.iter().all(Value::is_object) => {
            values.iter().filter_map(Value::as_object).for_each(|object| collect_boards(object, options, &mut boards));
        }
        _ => boards.extend(parse_value(value, options).into_iter().map(|board| (None, board))),
    }
    boards
}

/// The keys of the first kind that `object` has: a start, a common name for a board, or any array.
fn find_start_keys(object: &Map<String, Value>) -> Vec<&str> {
    const BOARD_KEYS: [&str; 6] = ["board", "puzzle", "tiles", "state", "grid", "cells"];
    let get_role = |key: &str| find_role(key.as_bytes(), true);
    let board_keys = find_keys(object, |key, _| BOARD_KEYS.iter().any(|name| key.eq_ignore_ascii_case(name)));
    // Beside `board`, a key such as `source` or `scramble` may be metadata.
    let holds_board = |value: &Value| board_keys.is_empty() || parse_value(value, BoardOptions::default())[0].is_ok();
    let mut keys = find_keys(object, |key, value| get_role(key) == Some(Role::Start) && holds_board(value));
    if keys.is_empty() {
        keys = board_keys;
    }
    if keys.is_empty() {
        keys = find_keys(object, |key, value| {
            value.as_array().is_some_and(|values| !values.is_empty())
                && get_role(key).is_none()
                && !["size", "shape", "blank"].contains(&key)
        });
    }
    keys
}

/// The keys that satisfy `predicate` and whose values could be boards.
fn find_keys(object: &Map<String, Value>, predicate: impl Fn(&str, &Value) -> bool) -> Vec<&str> {
    let could_be_board = |value: &Value| match value {
        // A compact 3x3 board has nine digits, or eight if a leading 0 was lost.
        Value::Number(number) => number.as_u64().is_some_and(|number| (10_000_000..1_000_000_000).contains(&number)),
        _ => !value.is_null() && !value.is_boolean(),
    };
    object.iter().filter(|(key, value)| could_be_board(value) && predicate(key, value)).map(|(key, _)| &**key).collect()
}

fn describe_ambiguous_keys(role: &str, keys: &[&str]) -> ParseErrorKind {
    ParseErrorKind::Json(match keys {
        [first, second, ..] => format!("expected one `{role}` key, found boards in both {first:?} and {second:?}"),
        _ => format!("expected a `{role}` or `board` key, found none"),
    })
}

fn get_size(object: &Map<String, Value>) -> Result<Option<Size>, ParseErrorKind> {
    let to_side = |value: &Value| usize::try_from(value.as_u64()?).ok();
    let get_side = |keys: &[&str]| keys.iter().find_map(|&key| to_side(object.get(key)?));
    if let Some(Value::Object(size)) = object.get("size") {
        return get_size(size);
    }
    let is_flat = |values: &&Vec<Value>| values.len() > 2 && values[0].is_number();
    let cell_count = object.values().filter_map(Value::as_array).find(is_flat).map(Vec::len);
    let divide_cells = |side: Option<usize>| cell_count?.checked_div(side?);
    let (width, height) = (get_side(&["width", "w", "cols", "columns"]), get_side(&["height", "h", "rows"]));
    if let Some((width, height)) = width.or(divide_cells(height)).zip(height.or(divide_cells(width))) {
        return Ok(Some(Size::new(width, height)?));
    }
    let get_sides = |key: &str| match &object.get(key)?.as_array()?[..] {
        [height, width] => Size::new(to_side(width)?, to_side(height)?).ok(),
        _ => None,
    };
    match get_sides("size") {
        // Unlike NumPy's `shape`, a `size` has no conventional order.
        Some(size) if size != size.transposed() && cell_count.is_some() => {
            Err(ParseErrorKind::AmbiguousShape(size, size.transposed()))
        }
        _ => Ok(get_sides("shape").or_else(|| object.get("size")?.as_str()?.parse().ok())),
    }
}

/// The boards in a string or an array; at least one, or an error.
fn parse_value(value: &Value, options: BoardOptions) -> Vec<Result<Board, ParseErrorKind>> {
    let text = match value {
        Value::String(text) => text.clone(),
        Value::Array(values) if values.iter().all(|value| value.as_str().is_some_and(|text| text.len() > 2)) => {
            values.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("\n")
        }
        _ => value.to_string(),
    };
    // Without quotes the text holds no further object, which bounds the recursion.
    let mut boards = parse_boards(text.replace('"', " ").as_bytes(), options);
    if boards.is_empty() || boards.iter().any(|board| board.as_ref().is_err_and(|kind| !kind.replaces_board())) {
        boards = vec![Err(ParseErrorKind::Json(format!("expected a board, found {:.40}", value.to_string())))];
    }
    boards
}

fn parse_goal(value: &Value, options: BoardOptions, start_size: Option<Size>) -> Result<Board, ParseErrorKind> {
    if let Some((goal, size)) = value.as_str().and_then(Goal::from_name).zip(start_size) {
        return Ok(goal.board(size)?);
    }
    let mut boards = parse_value(value, BoardOptions { size: options.size.or(start_size), ..options });
    if boards.len() == 1 { boards.remove(0) } else { Err(ParseErrorKind::ExtraBoard) }
}
