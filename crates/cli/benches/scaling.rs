//! Times each workload on one board, a typical batch and ten times that batch, with an empty cache.
//! The commands get new boards on every run.
//!
//!     cargo bench --bench scaling [-- NAME_FILTER...]

mod common;

use std::{env, fs, process::Stdio, time::Instant};

use anyhow::Result;
use common::{INPUT_FORMATS, build_command, measure_process, reformat_file, run_to_file};
use tileslide::{Board, Puzzle, Scrambler, Solver};

/// Board sizes, batch size and commands. Sizes joined by `+` are interleaved.
const COMMAND_WORKLOADS: &[(&str, usize, &[&str])] = &[
    (
        "3x3",
        100_000,
        &["solve", "-g snail", "--order dlru", "-f length", "-f json", "-f steps", "-n tile", "-n number"],
    ),
    ("3x3", 100_000, &["check", "check -n tile", "check -n number", "check --shortest", "generate", "generate -d 20"]),
    ("3x3", 10_000, &["--all", "-a table", "-a idastar", "-a astar"]),
    ("3x3", 10, &["-a bfs", "-a bidirectional", "compare -"]),
    ("4x2", 100_000, &["solve"]),
    ("5x2", 100_000, &["solve"]),
    ("3x3+3x2+4x2", 100_000, &["solve"]),
    ("4x3", 10_000, &["solve"]),
    ("6x2", 10_000, &["solve"]),
    ("5x3", 1000, &["solve"]),
    ("8x2", 1000, &["solve"]),
    ("4x4", 1000, &["solve", "-g snail"]),
    ("4x4", 100_000, &["generate"]),
    ("3x3+4x3+4x4", 1000, &["solve"]),
    ("9x2", 1, &["solve"]),
    ("3x7", 1, &["solve"]),
    ("2x12", 1, &["solve"]),
    ("5x5", 1, &["solve"]),
    ("10x10", 1, &["solve"]),
    ("10x10", 1000, &["-t 0"]),
    ("100x100", 10, &["-t 0"]),
];

/// Board size and batch size for `Solver::solve`. The Python and web benchmarks use the same boards.
const LIBRARY_WORKLOADS: [(&str, usize); 4] = [("3x3", 10_000), ("5x2", 10_000), ("4x3", 1000), ("4x4", 100)];

fn generate_boards(sizes: &str, count: usize, goal: &str) -> Result<()> {
    fs::write("boards", "")?;
    let mut texts = Vec::new();
    for size in sizes.split('+') {
        run_to_file(&format!("generate -s {size} -c {count} -g {goal}"), "boards", "generated")?;
        texts.push(fs::read_to_string("generated")?);
    }
    let mut lines: Vec<_> = texts.iter().map(|text| text.split_inclusive('\n')).collect();
    Ok(fs::write("boards", (0..count).filter_map(|index| lines[index % texts.len()].next()).collect::<String>())?)
}

fn time_command(sizes: &str, command: &str, count: usize) -> Result<f64> {
    generate_boards(sizes, count, command.strip_prefix("-g ").unwrap_or("last"))?;
    let arguments = match command.split(' ').next() {
        Some("generate") => format!("{command} -s {sizes} -c {count}"),
        Some("check") => {
            run_to_file(&command.replace("check", "solve").replace("--shortest", ""), "boards", "answers")?;
            format!("{command} boards answers")
        }
        _ => command.into(),
    };
    time_process(&arguments, "boards")
}

fn time_process(arguments: &str, input_path: &str) -> Result<f64> {
    measure_minimum(|| {
        run_to_file("tables clear", input_path, "log")?;
        Ok(measure_process(&build_command(arguments), input_path, Stdio::null())?.0)
    })
}

fn time_library_calls(size: &str, count: usize) -> Result<f64> {
    let mut scrambler = Scrambler::new(Board::solved(size.parse()?), 1);
    let boards: Vec<Board> = (0..count).map(|_| scrambler.solvable()).collect();
    measure_minimum(|| {
        let (solver, start_time) = (Solver::new().threads(1), Instant::now());
        boards.iter().try_for_each(|board| solver.solve(&Puzzle::new(board.clone())).map(drop))?;
        Ok(start_time.elapsed().as_secs_f64())
    })
}

/// Returns the minimum of up to five measurements; none starts after 500 ms.
fn measure_minimum(measure: impl Fn() -> Result<f64>) -> Result<f64> {
    let start_time = Instant::now();
    (0..5)
        .take_while(|_| start_time.elapsed().as_millis() < 500)
        .try_fold(f64::MAX, |minimum, _| Ok(measure()?.min(minimum)))
}

fn print_row(name: &str, batch_size: usize, measure: impl Fn(usize) -> Result<f64>) -> Result<()> {
    let filters = common::get_arguments();
    if filters.is_empty() || filters.iter().any(|filter| name.contains(filter)) {
        let single_board_seconds = measure(1)?;
        let times = [
            single_board_seconds,
            if batch_size == 1 { single_board_seconds } else { measure(batch_size)? },
            measure(10 * batch_size)?,
        ];
        println!("{name:<28}{batch_size:>8}{}", times.map(|seconds| format!("{:10.3}", 1e3 * seconds)).concat());
    }
    Ok(())
}

fn main() -> Result<()> {
    let working_directory = tempfile::tempdir()?;
    env::set_current_dir(&working_directory)?;
    println!("{:<28}{:>8}{:>10}{:>10}{:>10}", "Milliseconds", "Batch", "One", "A batch", "Ten");
    for (name, format_line) in INPUT_FORMATS {
        print_row(&format!("3x3 as {name}"), 100_000, |count| {
            generate_boards("3x3", count, "last").and_then(|()| reformat_file("boards", name, format_line))?;
            time_process("solve", name)
        })?;
    }
    for &(sizes, batch_size, commands) in COMMAND_WORKLOADS {
        for command in commands {
            print_row(&format!("{sizes} {command}"), batch_size, |count| time_command(sizes, command, count))?;
        }
    }
    LIBRARY_WORKLOADS.into_iter().try_for_each(|(size, batch_size)| {
        print_row(&format!("{size} Solver::solve"), batch_size, |count| time_library_calls(size, count))
    })
}
