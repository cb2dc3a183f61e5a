//! `tileslide apply`

use std::{ffi::OsString, io::Write};

use anyhow::{Context, Result};
use clap::Args;
use tileslide::{Notation, Reader};

use crate::{
    Status,
    input::Input,
    options::{MetricOption, ReadOptions, parse_enum},
    terminal::Stdout,
};

#[derive(Args)]
pub struct Arguments {
    /// The moves, such as ulld or d2r2 (- is standard input)
    moves: String,
    /// A board, or a file that contains one (- is standard input) [default: the goal, 3x3 unless --size is given]
    #[arg(value_name = "BOARD | FILE", allow_negative_numbers = true)]
    board: Vec<OsString>,
    #[command(flatten)]
    metric: MetricOption,
    #[command(flatten)]
    read: ReadOptions,
    /// Move notation: blank directions (ulld), tile directions (DR2U) or tile numbers (4 3 2 1)
    #[arg(long, short, default_value_t, value_parser = parse_enum::<Notation>())]
    notation: Notation,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let (goal, settings) = arguments.read.resolve(false, None)?;
    let mut board = if arguments.board.is_empty() {
        goal.board_or_default(settings.size)?.to_start()
    } else {
        Input::from_single_source(&arguments.board, settings)?.read_with(settings, Reader::read_start_and_goal)?.0
    };
    let text = match arguments.moves.as_str() {
        "-" => std::io::read_to_string(std::io::stdin()).context("cannot read the moves from standard input")?,
        text => text.into(),
    };
    let moves = arguments.notation.read_with_metric(
        arguments.metric.metric,
        text.trim_prefix('\u{feff}').as_bytes(),
        &board,
    )?;
    let size = board.size();
    board
        .apply_moves(moves.iter())
        .map_err(|error| error.with_metric(arguments.metric.metric, &moves))
        .with_context(|| format!("cannot apply the moves in {} notation to a {size} board", arguments.notation))?;
    writeln!(Stdout, "{board}")?;
    Ok(Status::Success)
}
