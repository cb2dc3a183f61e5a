//! `tileslide check`

use std::{
    ffi::{OsStr, OsString},
    io::{BufWriter, Write},
    path::Path,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use clap::Args;
use tileslide::{Board, CheckEvent, Judge, Notation, Puzzle, Size, SolverOptions};

use crate::{
    Status,
    input::Input,
    options::{
        JudgeOption, MetricOption, PairsOption, ReadOptions, ResourceOptions, create_solver, parse_duration, parse_enum,
    },
    terminal,
};

#[derive(Args)]
#[command(allow_missing_positional = true)]
pub struct Arguments {
    /// A board, or a file of boards (- is standard input)
    #[arg(value_name = "BOARD | FILE", required = true, allow_negative_numbers = true)]
    boards: Vec<OsString>,
    /// An answer, or a file with one line per board (- is standard input)
    #[arg(value_name = "ANSWER | FILE")]
    answers: OsString,
    #[command(flatten)]
    read: ReadOptions,
    #[command(flatten)]
    pairs: PairsOption,
    #[command(flatten)]
    metric: MetricOption,
    #[command(flatten)]
    judge: JudgeOption,
    /// Move notation of the answers: blank directions, tile directions or tile numbers
    #[arg(long, short, default_value_t, value_parser = parse_enum::<Notation>(), conflicts_with = "judge")]
    notation: Notation,
    /// Accept only optimal solutions
    #[arg(long)]
    shortest: bool,
    /// With --shortest, reject an answer that is not proven optimal within this time limit
    #[arg(long, short, value_name = "SECONDS", value_parser = parse_duration, requires = "shortest")]
    time_limit: Option<Duration>,
    #[command(flatten)]
    resources: ResourceOptions,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let (goal, settings) = arguments.read.resolve(arguments.pairs.pairs, arguments.judge.judge)?;
    let boards = Input::from_single_source(&arguments.boards, settings)?;
    let answers = resolve_answer_input(&arguments.answers);
    ensure!(
        !matches!((&boards, &answers), (Input::Stdin, Input::Stdin)),
        "expected standard input (-) for either the boards or the answers, found it for both"
    );
    let options =
        SolverOptions { time_limit: arguments.time_limit, ..arguments.resources.to_options(&arguments.metric) };
    let judge = Judge {
        notation: arguments.notation,
        shortest: arguments.shortest,
        online_judge: arguments.judge.judge,
        solver: create_solver(arguments.judge.judge.into_iter().try_fold(options, SolverOptions::restrict_to_judge)?)?,
    };
    let mut output = BufWriter::new(terminal::Stdout);
    let mut write_result = Ok(());
    let report_event = |event: &CheckEvent| match event {
        CheckEvent::Wrong { line, puzzle, error } => {
            let context = puzzle.as_ref().map(describe_puzzle).unwrap_or_default();
            if write_result.is_ok() {
                write_result = writeln!(output, "{}{context}", answers.add_location(*line, error));
            }
        }
        CheckEvent::InvalidBoards(error) => terminal::print_error(boards.format_error(error)),
        CheckEvent::InvalidAnswers(error) => terminal::print_error(answers.format_error(error)),
    };
    // Verdicts are buffered, so interactive reading is disabled.
    let summary =
        judge.check_stream(boards.open_reader(settings)?.interactive(None), &goal, answers.open()?, report_event);
    let write_summary =
        |()| writeln!(output, "{} right, {} wrong", summary.right, summary.wrong).and_then(|()| output.flush());
    terminal::ignore_closed_pipe(write_result.and_then(write_summary)).context("cannot write the verdicts")?;
    Ok(Status::from_counts(summary.wrong, summary.invalid))
}

/// Treats `argument` as a path if it exists or resembles a file name, and otherwise as a literal answer.
fn resolve_answer_input(argument: &OsStr) -> Input {
    let is_file_name = |text: &str| {
        let has_extension = Path::new(text).extension().is_some_and(|extension| !extension.is_empty());
        let is_moves = Notation::Blank.read(text.as_bytes(), &Board::solved(Size::EIGHT)).is_ok();
        let is_word = text.len() > 3 && text.bytes().all(|byte| byte.is_ascii_alphabetic());
        has_extension
            || text.contains(['/', '\\'])
            || (is_word && !is_moves && !text.eq_ignore_ascii_case("unsolvable"))
    };
    match argument.to_str() {
        Some(text) if text != "-" && !Path::new(text).exists() && !is_file_name(text) => {
            Input::Arguments(format!("{text}\n"))
        }
        _ => Input::from_path(argument),
    }
}

fn describe_puzzle(puzzle: &Puzzle) -> String {
    const MAX_CHARACTERS: usize = 200;
    let format_board = |board: &Board| {
        let text = board.to_string();
        if text.len() > MAX_CHARACTERS { format!("{text:.MAX_CHARACTERS$}…") } else { text }
    };
    let has_default_goal =
        !puzzle.goal().has_labels() && puzzle.goal().tiles() == Board::solved(puzzle.goal().size()).tiles();
    let goal = if has_default_goal { String::new() } else { format!(", goal {}", format_board(puzzle.goal())) };
    format!(" (board {}{goal})", format_board(puzzle.start()))
}
