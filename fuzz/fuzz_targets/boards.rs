//! Every parsed board round-trips through its text, and neither the fast path nor short reads change the result.
#![no_main]

use std::{io::Read, sync::LazyLock, time::Duration};

use tileslide::{Board, Goal, Interaction, ParseErrorKind, Reader, RecordError, Size, Solver, Style};

static SOLVER: LazyLock<Solver> = LazyLock::new(|| Solver::new().threads(1).time_limit(Duration::ZERO));

fn create_reader<R: Read>(source: R, size_bits: u8, option_bits: u8) -> Reader<R> {
    let size = Size::new(usize::from(size_bits & 7), usize::from(size_bits >> 3 & 7)).ok();
    let blank = ["#", "8", ""].get(usize::from(option_bits & 15)).copied();
    Reader::new(source).size(size).blank(blank).pairs(option_bits >> 4 & 1 == 1)
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let &[size_bits, option_bits, split_byte, ref text @ ..] = data else { return };
    // The fast path needs a few hundred bytes of similar boards, which repeating the text provides.
    let text = &text.repeat(if size_bits >> 6 & 1 == 1 { 1000 / text.len().max(1) + 1 } else { 1 })[..];
    let puzzles: Vec<_> = create_reader(text, size_bits, option_bits).puzzles(&Goal::Last).collect();

    // An idle source changes nothing, except that reading may stop with one error.
    let (head, tail) = text.split_at(text.len() * usize::from(split_byte) / 255);
    let interaction = (option_bits >> 5 & 1 == 1).then(|| Interaction::new(option_bits >> 6 & 1 == 1, || true));
    let is_interactive = interaction.is_some();
    let reader = create_reader(head.chain(tail), size_bits, option_bits).interactive(interaction);
    let split_puzzles: Vec<_> = reader.puzzles(&Goal::Last).collect();
    let has_stopped = matches!(split_puzzles.last(), Some(Err(error)) if matches!(error.kind, ParseErrorKind::AnsweredEarly | ParseErrorKind::LateGoal));
    assert!(split_puzzles == puzzles || (is_interactive && has_stopped), "{split_puzzles:?} != {puzzles:?}");

    let (mut expected, mut expected_errors) = (String::new(), Vec::new());
    for puzzle in puzzles {
        match puzzle {
            Ok(puzzle) => {
                assert_eq!(puzzle.start().to_string().parse::<Board>().as_ref(), Ok(puzzle.start()));
                let solution = SOLVER.solve(&puzzle).unwrap().solution();
                expected += &solution.map_or("unsolvable\n".into(), |solution| format!("{}\n", solution.moves()));
            }
            Err(error) => {
                expected += if error.kind.replaces_board() { "invalid\n" } else { "" };
                expected_errors.push(RecordError::Read(error));
            }
        }
    }
    let (mut output, mut errors) = (Vec::new(), Vec::new());
    let reader = create_reader(text, size_bits, option_bits);
    SOLVER
        .solve_stream(reader, &Goal::Last, Style::default(), &mut output, |problem| errors.push(problem.clone()))
        .unwrap();
    assert_eq!((String::from_utf8(output).unwrap(), errors), (expected, expected_errors));
});
