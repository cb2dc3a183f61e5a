//! The `tileslide` command: argument parsing, I/O, progress and exit status. The solver is in the library.

mod apply;
mod census;
mod check;
mod columns;
mod compare;
mod generate;
mod input;
mod inspect;
mod man;
mod options;
mod poll;
mod progress;
mod signals;
mod solve;
mod tables;
mod terminal;

use std::{io, process::ExitCode};

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

/// Solves sliding-tile puzzles of any size and goal
///
/// The default command is `solve`, which accepts the input of the Eight problem (HDU 1043, POJ 1077) unchanged:
///
///   echo "2 3 4 1 5 x 7 6 8" | tileslide
#[derive(Parser)]
#[command(name = "tileslide", version, args_conflicts_with_subcommands = true, verbatim_doc_comment)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    solve: solve::Arguments,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Print the moves that solve each board, or `unsolvable`
    Solve(solve::Arguments),
    /// Verify answers by applying their moves to the boards
    Check(check::Arguments),
    /// Print random boards, one per line
    Generate(generate::Arguments),
    /// Apply a move sequence and print the resulting board
    Apply(apply::Arguments),
    /// Print a board's parity, rank, heuristic values and distance
    Inspect(inspect::Arguments),
    /// Benchmark the classic search algorithms on the same boards
    Compare(compare::Arguments),
    /// Count the boards at each distance from a goal, for a small state space
    Census(census::Arguments),
    /// List, build or clear the cached pattern databases
    Tables(tables::Arguments),
    /// Print a completion script for a shell
    Completions {
        /// Target shell
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Man,
}

/// The exit status, in order of severity. A run exits with the maximum over its inputs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success,
    /// An answer is wrong, or a search exceeded a limit.
    Failure,
    InvalidInput,
}

impl Status {
    fn from_counts(failure_count: u64, invalid_count: u64) -> Self {
        match (failure_count, invalid_count) {
            (0, 0) => Self::Success,
            (_, 0) => Self::Failure,
            _ => Self::InvalidInput,
        }
    }
}

fn run() -> Result<Status> {
    let arguments = Arguments::parse();
    match arguments.command.unwrap_or(Command::Solve(arguments.solve)) {
        Command::Solve(arguments) => solve::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Generate(arguments) => generate::run(&arguments),
        Command::Apply(arguments) => apply::run(&arguments),
        Command::Inspect(arguments) => inspect::run(&arguments),
        Command::Compare(arguments) => compare::run(&arguments),
        Command::Census(arguments) => census::run(&arguments),
        Command::Tables(arguments) => tables::run(&arguments),
        Command::Completions { shell } => {
            // `generate` panics on a write error, so it writes to a buffer.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "tileslide", &mut script);
            io::Write::write_all(&mut io::stdout(), &script)?;
            Ok(Status::Success)
        }
        Command::Man => man::run(Arguments::command()),
    }
}

fn main() -> ExitCode {
    let status = run().unwrap_or_else(|error| match error.downcast_ref::<io::Error>() {
        // `BrokenPipe` exits with status 0. Commands that must preserve another status handle it themselves.
        Some(error) if error.kind() == io::ErrorKind::BrokenPipe => Status::Success,
        _ => {
            terminal::print_error(format_args!("{error:#}"));
            Status::InvalidInput
        }
    });
    progress::reset_display();
    signals::raise_received_signal();
    ExitCode::from(status as u8)
}
