//! Runs and times processes in the current directory, with an isolated cache.

use std::{
    env,
    fs::File,
    io::{BufRead, BufReader, BufWriter, Write},
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

/// Converts a board from the online judges' one-line format.
type LineFormatter = fn(&str) -> String;

/// Alternative input formats of a 3x3 board.
pub const INPUT_FORMATS: [(&str, LineFormatter); 6] = [
    ("compact", |line| line.replace(' ', "")),
    ("lists", |line| format!("[{}]\r", line.replace(' ', ", ").replace('x', "0"))),
    ("empty-cells", |line| line.replace(' ', ",").replace('x', "")),
    ("comments", |line| format!("{line} # {}", &line[..line.find('x').unwrap_or(0)])),
    ("grids", |line| format!("{}\n{}\n{}\n", &line[..5], &line[6..11], &line[12..])),
    ("floats", |line| line.replace('x', "0").replace(' ', ".0 ") + ".0"),
];

/// Returns the command-line arguments without Cargo's `--bench`.
pub fn get_arguments() -> Vec<String> {
    env::args().skip(1).filter(|argument| argument != "--bench").collect()
}

pub fn build_command(arguments: &str) -> Vec<String> {
    [env!("CARGO_BIN_EXE_tileslide")].into_iter().chain(arguments.split_whitespace()).map(String::from).collect()
}

/// Returns the elapsed seconds and the peak resident set size in bytes.
pub fn measure_process(command: &[String], input_path: &str, stdout: Stdio) -> Result<(f64, u64)> {
    let mut process = Command::new(&command[0]);
    process
        .args(&command[1..])
        .env("TILESLIDE_CACHE_DIR", "cache")
        .stdin(File::open(input_path)?)
        .stdout(stdout)
        .stderr(Stdio::null());
    let start_time = Instant::now();
    let usage = process.spawn().with_context(|| format!("cannot run {}", command[0]))?.wait4()?;
    ensure!(usage.status.success(), "{command:?}: expected exit status 0, found {}", usage.status);
    Ok((start_time.elapsed().as_secs_f64(), usage.rusage.maxrss))
}

pub fn run_to_file(arguments: &str, input_path: &str, output_path: &str) -> Result<()> {
    measure_process(&build_command(arguments), input_path, File::create(output_path)?.into()).map(drop)
}

/// Streams line by line, so that this process uses less memory than the processes it measures.
pub fn reformat_file(input_path: &str, output_path: &str, format_line: LineFormatter) -> Result<()> {
    let mut writer = BufWriter::new(File::create(output_path)?);
    BufReader::new(File::open(input_path)?).lines().try_for_each(|line| writeln!(writer, "{}", format_line(&line?)))?;
    Ok(writer.flush()?)
}
