//! `tileslide compare`

mod plot;
mod report;
mod trial;

use std::{
    ffi::OsString,
    fs,
    io::Write,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use tileslide::{
    Algorithm, Board, Census, Goal, Heuristic, Index, Method, OptionsError, Puzzle, Scrambler, Solver, SolverOptions,
};
use trial::Trial;

use crate::{
    Status,
    input::Input,
    options::{MetricOption, PairsOption, ReadOptions, ResourceOptions, parse_duration},
    terminal::{self, Stdout},
};

#[derive(Args)]
pub struct Arguments {
    /// A board, or files of boards (- is standard input) [default: a random sample of increasing distance]
    #[arg(value_name = "BOARD | FILE", allow_negative_numbers = true)]
    inputs: Vec<OsString>,
    #[command(flatten)]
    read: ReadOptions,
    #[command(flatten)]
    metric: MetricOption,
    #[command(flatten)]
    pairs: PairsOption,
    /// Number of boards in the sample
    #[arg(long, short, default_value_t = 120, value_name = "N", conflicts_with = "inputs")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    count: u16,
    /// Random seed of the sample
    #[arg(long, default_value_t = 1, conflicts_with = "inputs")]
    seed: u64,
    /// Time limit per method and board; the limit for building a method's tables is ten times this
    #[arg(long, short, default_value = "1", value_name = "SECONDS", value_parser = parse_duration)]
    time_limit: Duration,
    /// Write one CSV row per board and method to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Plot generated nodes against solution length in this file
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    resources: ResourceOptions,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    if let Some(path) = &arguments.plot
        && path.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("svg"))
    {
        bail!("--plot: expected the extension .svg, found `{}`", path.display());
    }
    check_output_paths(arguments)?;
    let is_sample = arguments.inputs.is_empty();
    ensure!(
        !(is_sample && arguments.pairs.pairs),
        "--pairs: expected boards or files (- is standard input), found none"
    );
    let (puzzles, invalid_count) = if is_sample { (generate_sample(arguments)?, 0) } else { read_puzzles(arguments)? };
    if !puzzles.iter().any(Puzzle::is_solvable) {
        bail!("expected at least one solvable board, found none");
    }
    // Each method gets a new solver, so that its setup time includes building or loading its tables.
    let run_benchmark = |method| {
        Ok(Trial::run(
            arguments.resources.create_solver(&arguments.metric)?,
            method,
            &puzzles,
            arguments.time_limit,
            is_sample,
        ))
    };
    let is_applicable = |&method: &Method| {
        SolverOptions { method, metric: arguments.metric.metric, ..Default::default() }.validate().is_ok()
    };
    let trials = list_methods()?.into_iter().filter(is_applicable).map(run_benchmark).collect::<Result<Vec<_>>>()?;
    // The error is deferred, so that the files are written even if standard output is closed.
    let print_result = Stdout.write_all(report::format_table(&trials).as_bytes());
    if let Some(path) = &arguments.csv {
        write_file(path, report::format_csv(&trials, &puzzles)?)?;
    }
    if let Some(path) = &arguments.plot {
        write_file(path, plot::render_svg(&trials)?)?;
    }
    terminal::ignore_closed_pipe(print_result).context("cannot write the table")?;
    Ok(Status::from_counts(0, invalid_count))
}

/// Rejects an output path that is also an input.
fn check_output_paths(arguments: &Arguments) -> Result<()> {
    let inputs: Vec<_> =
        arguments.inputs.iter().chain(&arguments.read.puzzle.goal).map(|path| Input::from_path(path)).collect();
    for (option, path) in [("--csv", &arguments.csv), ("--plot", &arguments.plot)] {
        if let Some(path) = path.as_ref().filter(|path| inputs.iter().any(|input| input.is_same_file(path))) {
            bail!("{option} would overwrite the input {}", path.display());
        }
    }
    Ok(())
}

fn list_methods() -> Result<Vec<Method>, OptionsError> {
    let mut methods = vec![
        Method::new(Algorithm::Bfs).with_index(Index::Cantor)?,
        Method::new(Algorithm::Bfs).with_index(Index::Hash)?,
        Method::new(Algorithm::Table),
        Method::new(Algorithm::Bidirectional),
    ];
    for algorithm in [Algorithm::Astar, Algorithm::Idastar] {
        for heuristic in Heuristic::ALL {
            methods.push(Method::new(algorithm).with_heuristic(heuristic)?);
        }
    }
    methods.push(Method::new(Algorithm::Astar).with_heuristic(Heuristic::Manhattan)?.with_weight(2.0)?);
    Ok(methods)
}

/// Generates boards at increasing exact distances if the size has a census, and otherwise by longer random walks.
fn generate_sample(arguments: &Arguments) -> Result<Vec<Puzzle>> {
    const MAX_WALK_LENGTH: usize = 60;
    let goal = arguments.read.puzzle.goal_board()?;
    let census = goal.is_numbered().then(|| Census::with_metric(&goal, arguments.metric.metric).ok()).flatten();
    let max_distance = census.map(|census| census.counts().len() - 1);
    let (mut scrambler, solver) =
        (Scrambler::new(goal.clone(), arguments.seed), Solver::new().metric(arguments.metric.metric));
    let count = usize::from(arguments.count);
    let generate_puzzle = |number: usize| {
        let board: Board = match max_distance {
            Some(max_distance) => scrambler.at_distance((number * max_distance).div_ceil(count), &solver)?,
            None => scrambler.walk(goal.to_start(), (number * MAX_WALK_LENGTH).div_ceil(count)),
        };
        Ok(Puzzle::with_goal(board, &Goal::Board(goal.clone()))?)
    };
    (1..=count).map(generate_puzzle).collect()
}

/// Prints each read error, and returns the valid puzzles and the error count.
fn read_puzzles(arguments: &Arguments) -> Result<(Vec<Puzzle>, u64)> {
    let (goal, settings) = arguments.read.resolve(arguments.pairs.pairs, None)?;
    let (mut puzzles, mut error_count) = (Vec::new(), 0);
    for input in Input::from_arguments(&arguments.inputs, settings) {
        for puzzle in input.open_reader(settings)?.interactive(None).puzzles(&goal) {
            match puzzle {
                Ok(puzzle) => puzzles.push(puzzle),
                Err(error) => {
                    terminal::print_error(input.format_error(&error));
                    error_count += 1;
                }
            }
        }
    }
    Ok((puzzles, error_count))
}

fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    fs::write(path, contents).with_context(|| format!("cannot write {}", path.display()))
}
