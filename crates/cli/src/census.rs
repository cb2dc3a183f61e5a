//! `tileslide census`

use std::io::Write;

use anyhow::Result;
use clap::Args;
use indicatif::HumanCount;
use tileslide::Census;

use crate::{
    Status,
    columns::format_columns,
    options::{MetricOption, PuzzleOptions},
    terminal::Stdout,
};

const MAX_BAR_WIDTH: u64 = 50;
const MAX_LISTED_BOARDS: usize = 10;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    metric: MetricOption,
    #[command(flatten)]
    puzzle: PuzzleOptions,
    /// Print CSV instead of a chart; the last row lists all boards at the maximum distance
    #[arg(long)]
    csv: bool,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let census = Census::with_metric(&arguments.puzzle.goal_board()?, arguments.metric.metric)?;
    Stdout.write_all(&if arguments.csv { format_csv(&census)? } else { format_chart(&census).into() })?;
    Ok(Status::Success)
}

fn format_csv(census: &Census) -> Result<Vec<u8>> {
    let hardest: Vec<_> = census.hardest().iter().map(ToString::to_string).collect();
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(["distance", "boards", "hardest"])?;
    for (distance, count) in census.counts().iter().enumerate() {
        let is_last = distance + 1 == census.counts().len();
        writer.serialize((distance, count, is_last.then(|| escape_formula(hardest.join("; ")))))?;
    }
    Ok(writer.into_inner()?)
}

/// A spreadsheet evaluates a field that starts with one of these characters, unless a quote precedes it.
fn escape_formula(field: String) -> String {
    if field.starts_with(['=', '+', '-', '@']) { format!("' {field}") } else { field }
}

fn format_chart(census: &Census) -> String {
    let (counts, hardest) = (census.counts(), census.hardest());
    let (total_count, max_count) = (counts.iter().sum::<u64>(), counts.iter().copied().fold(1, u64::max));
    let format_row = |(distance, &count): (usize, &u64)| {
        let bar = "#".repeat(((count * MAX_BAR_WIDTH + max_count / 2) / max_count) as usize);
        [distance.to_string(), HumanCount(count).to_string(), bar]
    };
    let mut text = format_columns(["distance", "boards", ""], counts.iter().enumerate().map(format_row), 0..2);
    let mean_distance =
        counts.iter().zip(0..).map(|(count, distance)| count * distance).sum::<u64>() as f64 / total_count as f64;
    text +=
        &format!("\n{} solvable boards, {mean_distance:.2} moves from the goal on average.\n", HumanCount(total_count));
    text += &format!("The hardest, at {} moves:\n", counts.len() - 1);
    text.extend(hardest.iter().take(MAX_LISTED_BOARDS).map(|board| format!("  {board}\n")));
    if hardest.len() > MAX_LISTED_BOARDS {
        text += &format!("  and {} more, which --csv lists\n", hardest.len() - MAX_LISTED_BOARDS);
    }
    text
}
