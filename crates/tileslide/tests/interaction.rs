//! Interactive reading, where the writer blocks until it receives each answer.

mod common;

use std::io::{self, Read};

use common::reading::{A, B, GRID_A, GRID_B, collect_boards, collect_puzzles};
use tileslide::{Goal, Interaction, ParseErrorKind, ReadError, Reader};

/// Returns one chunk per read. A read past the last chunk panics, because it would deadlock on a pipe.
struct ChunkedSource<'a>(std::slice::Iter<'a, &'a str>);

impl Read for ChunkedSource<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.next().expect("deadlock: read past the last chunk").as_bytes().read(buffer)
    }
}

/// A reader whose source is idle after each chunk. The first three bytes are read alone, to find a byte-order mark.
fn create_idle_reader<'a>(chunks: &'a [&'a str], is_terminal: bool) -> Reader<impl Read> {
    Reader::new(b"\n\n\n".chain(ChunkedSource(chunks.iter()))).interactive(Some(Interaction::new(is_terminal, || true)))
}

#[test]
fn answers_a_one_line_board_while_the_input_is_idle() {
    let chunks = ["4 1 3 7 x 6 5 2 8\n", "1 1 3 7 x 6 5 2 8\n", "hello\n", "1 2/3 0\n", "{\"board\": \"123450786\"}\n"];
    for count in 1..=chunks.len() {
        let last = create_idle_reader(&chunks[..count], false).puzzles(&Goal::Last).nth(count - 1).unwrap();
        assert_eq!(
            last.ok().map(|puzzle| puzzle.start().to_string()).as_deref(),
            [Some(A), None, None, Some("1 2/3 0"), Some(B)][count - 1]
        );
    }
    assert_eq!(create_idle_reader(&["(\n", "4 1 3 7 x 6 5 2 8\n"], false).next(), Some(A.parse()));
    assert!(create_idle_reader(&["1 1 1 1 1 1 1 1 1\n"], false).next().unwrap().is_err());
    assert_eq!(
        create_idle_reader(&[GRID_A, GRID_B], false).puzzles(&Goal::Last).next().unwrap().unwrap().start().to_string(),
        A
    );
    assert_eq!(create_idle_reader(&["4 1 3\n", "7 0 6\n", "5 2 8\n"], true).next(), Some(A.parse()));
}

#[test]
fn waits_for_the_rest_of_a_grid_or_pair() {
    let tall_grid = ["1 2 3\n", "4 5 6\n", "7 8 0\n", "9 10 11\n", ""];
    assert_eq!(collect_boards(create_idle_reader(&tall_grid, false)), ["1 2 3/4 5 6/7 8 0/9 10 11"]);
    let pair = ["Start: 4 1 3 7 x 6 5 2 8\n", "Goal: 1 2 3 4 5 x 7 8 6\n", ""];
    assert_eq!(collect_puzzles(create_idle_reader(&pair, false)), [format!("{A} > {B}")]);
}

#[test]
fn stops_if_later_input_merges_reported_errors() {
    // The closing bracket joins both lines into one board, with the same error as the first had alone.
    let chunks = ["[1 2 3/4 5/6 7 8\n", "1 1 3/4 5 6/7 8 0\n", "]\n", ""];
    let batch_errors: Vec<_> = Reader::from(&*format!("\n\n\n{}", chunks.concat())).map(Result::unwrap_err).collect();
    let interactive_errors: Vec<_> = create_idle_reader(&chunks, false).map(Result::unwrap_err).collect();
    assert_eq!((batch_errors.len(), &batch_errors[0]), (1, &interactive_errors[0]));
    assert_eq!(interactive_errors.last(), Some(&ReadError { line: 5, kind: ParseErrorKind::AnsweredEarly }));
}

#[test]
fn stops_if_later_input_changes_an_early_answer() {
    let cases = [
        ("9 10 11 12 13 14 15 16 17\n", ParseErrorKind::AnsweredEarly),
        ("Goal: 1 2 3 4 5 x 7 8 6\n", ParseErrorKind::LateGoal),
    ];
    for (next_line, kind) in cases {
        let chunks = ["4 1 3 7 x 6 5 2 8\n", next_line, "1 2/3 0\n", ""];
        let results: Vec<_> = create_idle_reader(&chunks, false).puzzles(&Goal::Last).map(Result::err).collect();
        assert_eq!(results, [None, Some(ReadError { line: 4, kind })]);
    }
}
