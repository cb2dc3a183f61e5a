//! `tileslide solve`

use std::{
    ffi::OsString,
    io::Write,
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use clap::Args;
use tileslide::{
    Algorithm, Checkpoint, Format, Heuristic, Index, Method, Notation, Order, RecordError, SolveError, SolverOptions,
    Style, Summary,
};

use crate::{
    Status,
    input::Input,
    options::{
        JudgeOption, MetricOption, PairsOption, ReadOptions, ResourceOptions, create_solver, parse_duration, parse_enum,
    },
    progress, signals, terminal,
};

#[derive(Args)]
#[group(id = "solve")]
pub struct Arguments {
    /// A board, or files of boards (- is standard input) [default: standard input]
    #[arg(value_name = "BOARD | FILE", allow_negative_numbers = true)]
    inputs: Vec<OsString>,
    #[command(flatten)]
    read: ReadOptions,
    #[command(flatten)]
    pairs: PairsOption,
    #[command(flatten)]
    judge: JudgeOption,
    #[command(flatten)]
    metric: MetricOption,
    /// Output format
    #[arg(long, short, default_value_t, value_parser = parse_enum::<Format>(), conflicts_with = "judge")]
    format: Format,
    /// Move notation: blank directions (ulld), tile directions (DR2U) or tile numbers (4 3 2 1)
    #[arg(long, short, default_value_t, value_parser = parse_enum::<Notation>(), conflicts_with = "judge")]
    notation: Notation,
    /// Break ties between optimal solutions lexicographically, by this order of the blank's moves [default: udlr]
    #[arg(long)]
    order: Option<Order>,
    /// Print every optimal solution, one per line, for boards of up to 16 cells
    #[arg(long, conflicts_with_all = ["stats", "judge"])]
    all: bool,
    /// Prove optimality above 16 cells too, which can take hours
    #[arg(long)]
    optimal: bool,
    /// Like --optimal, and record the progress in this file; the same command resumes from it
    #[arg(long, value_name = "FILE", conflicts_with = "all")]
    checkpoint: Option<PathBuf>,
    /// Time limit per board, after which the best solution found is printed; 0 returns immediately
    #[arg(long, short, value_name = "SECONDS", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// Print node counts and elapsed time to standard error, and each iteration of a proof unless that is a terminal
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    method: MethodOptions,
    #[command(flatten)]
    resources: ResourceOptions,
}

#[derive(Args)]
#[command(next_help_heading = "Classic searches")]
struct MethodOptions {
    /// Search algorithm; all but auto print an arbitrary optimal solution, or `gave-up` if a limit is exceeded
    #[arg(long, short, default_value_t, value_parser = parse_enum::<Algorithm>())]
    algorithm: Algorithm,
    /// Heuristic function for astar and idastar [default: linear-conflict]
    #[arg(long, value_parser = parse_enum::<Heuristic>())]
    heuristic: Option<Heuristic>,
    /// Visited-set implementation [default: cantor for table, and for bfs up to 10 cells; else hash]
    #[arg(long, value_parser = parse_enum::<Index>())]
    index: Option<Index>,
    /// Heuristic weight for astar: faster, but the solution may be up to W times the optimal length
    #[arg(long, value_name = "W")]
    weight: Option<f64>,
}

impl Arguments {
    fn to_options(&self) -> Result<SolverOptions> {
        let MethodOptions { algorithm, heuristic, index, weight } = self.method;
        let method = Method::new(algorithm).with_heuristic(heuristic)?.with_index(index)?.with_weight(weight)?;
        let Self { order, optimal, time_limit, .. } = *self;
        let checkpoint = self.checkpoint.as_ref().map(Checkpoint::open).transpose()?;
        let optimal = optimal || checkpoint.is_some();
        let options =
            SolverOptions { checkpoint, method, order, optimal, time_limit, ..self.resources.to_options(&self.metric) };
        Ok(self.judge.judge.into_iter().try_fold(options, SolverOptions::restrict_to_judge)?)
    }
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let judge = arguments.judge.judge;
    let (goal, settings) = arguments.read.resolve(arguments.pairs.pairs, judge)?;
    let style = Style { format: arguments.format, notation: arguments.notation };
    let solver = create_solver(arguments.to_options()?)?;
    if arguments.all {
        solver.validate_listing(style)?;
    }
    if arguments.stats && solver.options().optimal {
        progress::enable_iteration_log();
    }
    signals::install_handlers();
    let start_time = Instant::now();
    let mut summary = Summary::default();
    let mut output: Box<dyn Write + Send> = match judge {
        Some(judge) => Box::new(judge.wrap_output(terminal::Stdout)),
        None => Box::new(terminal::Stdout),
    };
    // `BrokenPipe` discards the summary, so the status is updated as each error is reported.
    let mut status = Status::Success;
    for input in Input::from_arguments(&arguments.inputs, settings) {
        let boards = match input.open_reader(settings) {
            Ok(boards) => boards,
            Err(error) => {
                terminal::print_error(format_args!("{error:#}"));
                status = Status::InvalidInput;
                continue;
            }
        };
        let report_error = |error: &RecordError| {
            let is_limit_exceeded = matches!(error, RecordError::Solve(_, SolveError::LimitExceeded(_)));
            status = status.max(if is_limit_exceeded { Status::Failure } else { Status::InvalidInput });
            terminal::print_error(match error {
                RecordError::Read(error) => input.format_error(error),
                RecordError::Solve(line, error) => input.add_location(*line, error),
            });
        };
        let result = if arguments.all {
            solver.list_stream(boards, &goal, style, &mut output, report_error)
        } else {
            solver.solve_stream(boards, &goal, style, &mut output, report_error)
        };
        match result {
            Ok(input_summary) => summary += input_summary,
            Err(error) => {
                return terminal::ignore_closed_pipe(Err(error)).map(|()| status).context("cannot write the answers");
            }
        }
    }
    if arguments.stats {
        let seconds = start_time.elapsed().as_secs_f64();
        terminal::print_message(format_args!(
            "{} answered, {}, {seconds:.3} s",
            summary.answered,
            format_counters(&summary)
        ));
    }
    if summary.unproven > 0 && style.format == Format::Moves {
        print_unproven_note(summary.unproven, solver.options().method);
    }
    Ok(status.max(Status::from_counts(if solver.options().optimal { summary.unproven } else { 0 }, 0)))
}

fn format_counters(summary: &Summary) -> String {
    let stats = summary.stats;
    let Some(peak_memory) = stats.peak_memory else { return format!("{} nodes generated", stats.generated) };
    let mut text = format!(
        "{} nodes expanded, {} nodes generated, {} states held at most",
        stats.expanded, stats.generated, peak_memory.state_count
    );
    text.extend(summary.branching_factor().map(|factor| format!(", effective branching factor {factor:.3}")));
    text
}

fn print_unproven_note(unproven_count: u64, method: Method) {
    let hint = if method.weight() > 1.0 {
        "astar proves its answers without --weight"
    } else {
        "a longer --time-limit finds shorter ones, --optimal proves them"
    };
    terminal::print_message(format_args!(
        "note: {unproven_count} {} not proven shortest; {hint}, and --format length shows the bounds",
        if unproven_count == 1 { "answer is" } else { "answers are" }
    ));
}
