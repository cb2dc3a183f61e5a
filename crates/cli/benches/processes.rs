//! Times whole processes against a baseline command that reads boards from standard input.
//!
//!     cargo bench --bench processes -- eight [BASELINE...]
//!     cargo bench --bench processes -- BOARDS_FILE [BASELINE...]

mod common;

use std::{env, fs, path::Path, process::Stdio};

use anyhow::{Context, Result};
use common::{INPUT_FORMATS, build_command, measure_process, reformat_file, run_to_file};

fn measure_median(command: &[String], input_path: &str, run_count: usize) -> Result<f64> {
    let mut times = (0..run_count)
        .map(|_| Ok(measure_process(command, input_path, Stdio::null())?.0))
        .collect::<Result<Vec<f64>>>()?;
    times.sort_by(f64::total_cmp);
    Ok(times[run_count / 2])
}

fn print_result(label: &str, seconds: f64, baseline: Option<f64>) {
    let ratio = baseline.map_or(String::new(), |baseline| format!("{:7.1}x", baseline / seconds));
    println!("{label:<52}{:10.2} ms{ratio}", 1e3 * seconds);
}

fn benchmark_eight_puzzle(baseline: Option<&[String]>) -> Result<()> {
    fs::write("one", "2 3 4 1 5 x 7 6 8\n")?;
    run_to_file("generate --any --seed 1 --count 1000000", "one", "million")?;
    run_to_file("generate --any --seed 2 --count 10000000", "one", "ten-million")?;
    run_to_file("generate --pairs --seed 3 --count 1000000", "one", "pairs")?;
    run_to_file("solve", "million", "answers")?;
    INPUT_FORMATS.into_iter().try_for_each(|(name, format_line)| reformat_file("million", name, format_line))?;

    let [baseline_single, baseline_million] = [("one", 15), ("million", 5)]
        .map(|(input_path, run_count)| baseline.map(|command| measure_median(command, input_path, run_count)));
    let (baseline_single, baseline_million) = (baseline_single.transpose()?, baseline_million.transpose()?);
    baseline_single.iter().for_each(|&seconds| print_result("baseline, one board", seconds, None));
    print_result("an empty process", measure_median(&["true".into()], "one", 201)?, baseline_single);
    print_result("one board", measure_median(&build_command(""), "one", 201)?, baseline_single);
    baseline_million.iter().for_each(|&seconds| print_result("baseline, a million boards", seconds, None));
    print_result("cat", measure_median(&["cat".into()], "million", 15)?, baseline_million);
    let options = [
        "-j1",
        "",
        "--goal snail",
        "--order dlru",
        "-f length",
        "-f json",
        "-n tile",
        "-n number",
        "--pairs pairs",
        "check million answers",
        "generate --count 1000000",
    ];
    for (input_path, arguments) in options
        .map(|arguments| ("million", arguments))
        .into_iter()
        .chain(INPUT_FORMATS.map(|(input_path, _)| (input_path, "")))
    {
        print_result(
            &format!("tileslide {arguments} < {input_path}"),
            measure_median(&build_command(arguments), input_path, 15)?,
            baseline_million,
        );
    }
    println!(
        "peak memory, ten million boards: {:.1} MB",
        measure_process(&build_command(""), "ten-million", Stdio::null())?.1 as f64 / 1e6
    );
    Ok(())
}

fn benchmark_boards(text: &str, baseline: Option<&[String]>) -> Result<()> {
    fs::write("all", text)?;
    let size =
        text.lines().next().context("expected a board, found an empty file")?.parse::<tileslide::Board>()?.size();
    let (solve_command, clear_cache) = (build_command(""), || run_to_file("tables clear", "all", "log"));
    let measure_mean_per_board = |command: &[String], setup: &dyn Fn() -> Result<()>| {
        let times = text
            .lines()
            .take(50)
            .map(|line| setup().and(Ok(fs::write("one", line)?)).and_then(|()| measure_median(command, "one", 1)));
        times.collect::<Result<Vec<f64>>>().map(|times| times.iter().sum::<f64>() / times.len() as f64)
    };
    let baseline_single = baseline.map(|command| measure_mean_per_board(command, &|| Ok(()))).transpose()?;
    let baseline_all = baseline.map(|command| measure_median(command, "all", 1)).transpose()?;
    baseline_single
        .iter()
        .for_each(|&seconds| print_result("baseline, one board (mean of the first 50)", seconds, None));
    baseline_all.iter().for_each(|&seconds| print_result("baseline, all boards", seconds, None));

    print_result("one board, empty cache", measure_mean_per_board(&solve_command, &clear_cache)?, baseline_single);
    clear_cache()?;
    print_result("all boards, empty cache", measure_median(&solve_command, "all", 1)?, baseline_all);
    clear_cache()?;
    let (seconds, peak_bytes) = measure_process(&build_command(&format!("tables build {size}")), "all", Stdio::null())?;
    print_result(&format!("tables build {size} (peak {} MB)", peak_bytes / 1_000_000), seconds, None);
    print_result("one board, warm cache", measure_mean_per_board(&solve_command, &|| Ok(()))?, baseline_single);
    print_result("all boards, warm cache", measure_median(&solve_command, "all", 3)?, baseline_all);
    Ok(())
}

fn main() -> Result<()> {
    let arguments = common::get_arguments();
    let baseline = arguments.get(1..).filter(|command| !command.is_empty());
    // Cargo runs a benchmark in the package directory, but the path is relative to the workspace root.
    let file = arguments.first().filter(|name| *name != "eight").map(|name| Path::new("../..").join(name));
    let text = file.map(fs::read_to_string).transpose()?;
    let working_directory = tempfile::tempdir()?;
    env::set_current_dir(&working_directory)?;
    text.map_or_else(|| benchmark_eight_puzzle(baseline), |text| benchmark_boards(&text, baseline))
}
