//! Formats the results as a text table or as CSV.

use std::time::Duration;

use anyhow::Result;
use bytesize::ByteSize;
use indicatif::HumanCount;
use tileslide::{Algorithm, Puzzle, Solution, Stats};

use super::trial::{RunResult, Trial};
use crate::columns::format_columns;

const HEADER: [&str; 11] =
    ["method", "solved", "length", "expanded", "generated", "held", "branching", "memory", "time", "setup", ""];

pub fn format_table(trials: &[Trial]) -> String {
    let runs = &trials[0].runs;
    let solvable_count = runs.iter().filter(|run| !matches!(run, RunResult::Unsolvable)).count();
    let mut text =
        format_columns(HEADER, trials.iter().map(|trial| format_row(trial, solvable_count)), 1..HEADER.len() - 1);
    if solvable_count > 1 {
        text += "\nFigures are means over the boards that a method solved. Setup runs once.\n";
    }
    if solvable_count < runs.len() {
        text += &format!("Unsolvable boards need no search, and are left out: {}.\n", runs.len() - solvable_count);
    }
    text + &format_break_even(trials).unwrap_or_default()
}

fn format_row(trial: &Trial, solvable_count: usize) -> [String; HEADER.len()] {
    let format_cell = |value: Option<f64>, format_value: fn(f64) -> String| value.map_or("-".into(), format_value);
    let average_stat =
        |field: fn(Stats) -> u64| compute_mean(trial.solutions().map(|(solution, _)| field(solution.stats()) as f64));
    let format_count = |field| format_cell(average_stat(field), |count| HumanCount(count.round() as u64).to_string());
    let note = match trial.first_error() {
        Some(error) => error.to_string(),
        None if trial.solutions().any(|(solution, _)| !solution.is_optimal()) => "not proven shortest".into(),
        None => String::new(),
    };
    [
        trial.method.to_string(),
        format!("{}/{solvable_count}", trial.solutions().count()),
        format_cell(compute_mean(trial.solutions().map(|(solution, _)| solution.length() as f64)), |mean| {
            format!("{mean:.1}")
        }),
        format_count(|stats| stats.expanded),
        format_count(|stats| stats.generated),
        format_count(|stats| stats.peak_memory.unwrap_or_default().state_count),
        format_cell(
            compute_mean(trial.solutions().filter_map(|(solution, _)| solution.branching_factor())),
            |factor| format!("{factor:.2}"),
        ),
        format_cell(average_stat(|stats| stats.peak_memory.unwrap_or_default().bytes), |bytes| {
            ByteSize(bytes as u64).display().si().to_string()
        }),
        format_cell(average_solve_seconds(trial), format_milliseconds),
        format_cell(
            Some(trial.setup_time.as_secs_f64()).filter(|&seconds| trial.method.uses_tables() && seconds > 0.0),
            format_milliseconds,
        ),
        note,
    ]
}

/// Reports the board count at which the lookup table breaks even with BFS and with the fastest optimal search.
fn format_break_even(trials: &[Trial]) -> Option<String> {
    let complete_trials = trials.iter().filter(|trial| trial.first_error().is_none() && trial.method.weight() == 1.0);
    let timed_trials = complete_trials.filter_map(|trial| Some((trial, average_solve_seconds(trial)?)));
    let (table_trials, mut search_trials): (Vec<_>, Vec<_>) =
        timed_trials.partition(|(trial, _)| trial.method.algorithm() == Algorithm::Table);
    let &(table, lookup_seconds) = table_trials.first()?;
    search_trials.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut text = format!(
        "\nThe table expands {} states once, in {}, and then takes {} a board. It breaks even\n",
        HumanCount(table.setup_stats.expanded),
        format_milliseconds(table.setup_time.as_secs_f64()),
        format_milliseconds(lookup_seconds)
    );
    let fastest_bfs = search_trials.iter().rfind(|(trial, _)| trial.method.algorithm() == Algorithm::Bfs);
    for (&(trial, search_seconds), suffix) in
        fastest_bfs.into_iter().zip([""]).chain(search_trials.last().zip(Some(", the fastest search")))
    {
        let extra_setup_seconds = table.setup_time.saturating_sub(trial.setup_time).as_secs_f64();
        let board_count = (extra_setup_seconds / (search_seconds - lookup_seconds)).ceil().max(1.0);
        let break_even = if search_seconds > lookup_seconds {
            format!("by board {}", HumanCount(board_count as u64))
        } else {
            "never".into()
        };
        text += &format!("  {break_even} against {}{suffix}\n", trial.method);
    }
    Some(text + "So one board (POJ 1077) calls for a search, and a file of many (HDU 1043) for the table.\n")
}

pub fn format_csv(trials: &[Trial], puzzles: &[Puzzle]) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let result_columns = ["board", "method", "status", "length", "optimal"];
    let cost_columns = ["expanded", "generated", "held", "bytes", "branching_factor", "seconds", "setup_seconds"];
    writer.write_record(result_columns.iter().chain(&cost_columns))?;
    for (index, puzzle) in puzzles.iter().enumerate() {
        for trial in trials {
            let run = &trial.runs[index];
            let (solution, time) =
                if let RunResult::Solved(solution, time) = run { Some((solution, time)) } else { None }.unzip();
            let get_counter = |field: fn(Stats) -> u64| solution.map(Solution::stats).map(field);
            writer.serialize((
                (puzzle.start().to_string(), trial.method.to_string(), run.status()),
                (solution.map(|solution| solution.length()), solution.map(Solution::is_optimal)),
                [get_counter(|stats| stats.expanded), get_counter(|stats| stats.generated)],
                [
                    get_counter(|stats| stats.peak_memory.unwrap_or_default().state_count),
                    get_counter(|stats| stats.peak_memory.unwrap_or_default().bytes),
                ],
                solution.and_then(Solution::branching_factor).map(|factor| format!("{factor:.3}")),
                (time.map(Duration::as_secs_f64), trial.setup_time.as_secs_f64()),
            ))?;
        }
    }
    Ok(writer.into_inner()?)
}

fn average_solve_seconds(trial: &Trial) -> Option<f64> {
    compute_mean(trial.solutions().map(|(_, time)| time.as_secs_f64()))
}

pub fn compute_mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// A fixed unit keeps the values in a column comparable.
fn format_milliseconds(seconds: f64) -> String {
    format!("{:.3} ms", 1e3 * seconds)
}
