//! `tileslide inspect`

use std::{ffi::OsString, io::Write, time::Duration};

use anyhow::Result;
use clap::Args;
use indicatif::HumanDuration;
use tileslide::{Goal, Heuristic, Puzzle, Reader};

use crate::{
    Status,
    input::Input,
    options::{MetricOption, ReadOptions, ResourceOptions},
    terminal::Stdout,
};

#[derive(Args)]
pub struct Arguments {
    /// A board, or a file that contains one [default: standard input]
    #[arg(value_name = "BOARD | FILE", allow_negative_numbers = true)]
    board: Vec<OsString>,
    #[command(flatten)]
    read: ReadOptions,
    #[command(flatten)]
    metric: MetricOption,
    #[command(flatten)]
    resources: ResourceOptions,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let (default_goal, settings) = arguments.read.resolve(false, None)?;
    let input = Input::from_single_source(&arguments.board, settings)?;
    let (start, goal) = input.read_with(settings, Reader::read_start_and_goal)?;
    let puzzle = Puzzle::with_goal(start, &goal.map_or(default_goal, Goal::Board))?;
    let (board, mut output) = (puzzle.start(), Stdout);
    writeln!(output, "{}", board.grid())?;
    writeln!(output, "size:        {}", board.size())?;
    if !board.has_labels() {
        writeln!(output, "inversions:  {}", board.inversions())?;
    }
    writeln!(output, "solvable:    {}. {}", if puzzle.is_solvable() { "yes" } else { "no" }, puzzle.explain_parity())?;
    if let Some((first, second)) = puzzle.repairing_swap() {
        let [first, second] = [first, second].map(|cell| board.get_label(board.tiles()[cell]));
        writeln!(output, "to fix it:   swap tiles {first} and {second}")?;
    }
    if let Some(rank) = board.rank().filter(|_| !board.has_labels()) {
        writeln!(output, "Cantor rank: {rank}")?;
    }
    let solver = arguments.resources.create_solver(&arguments.metric)?;
    // The PDB heuristic is undefined for large or unsolvable boards, and is then omitted.
    let format_estimate = |heuristic| Some(format!("{heuristic} {}", solver.estimate(&puzzle, heuristic).ok()?));
    let estimates: Vec<_> = Heuristic::ALL.into_iter().filter_map(format_estimate).collect();
    writeln!(output, "heuristics:  {}", estimates.join(", "))?;
    match solver.solve(&puzzle)?.solution() {
        Some(solution) if solution.is_optimal() => writeln!(output, "distance:    {}", solution.length())?,
        Some(solution) => {
            writeln!(output, "distance:    from {} to {}", solution.lower_bound(), solution.length())?;
            if let Some(time) = solver.estimate_proof_time(&puzzle, &solution) {
                writeln!(
                    output,
                    "proof:       about {} with solve --optimal",
                    HumanDuration(time.max(Duration::from_secs(1)))
                )?;
            }
        }
        None => {}
    }
    Ok(Status::Success)
}
