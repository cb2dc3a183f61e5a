//! The peak resident memory of whole processes under `--max-memory`.
#![cfg(target_os = "linux")]

mod common;

use std::fs::{self, File};

use common::Sandbox;
use wait4::Wait4;

const MEGABYTE: u64 = 1_000_000;
/// Code pages, thread stacks and I/O buffers that a trivial run does not touch.
const FIXED_OVERHEAD: u64 = 4 * MEGABYTE;

/// Runs the command with its output in `output.txt`, and returns its exit code and peak resident bytes.
fn measure_run(sandbox: &Sandbox, arguments: &str) -> (Option<i32>, u64) {
    let mut command = sandbox.create_command(arguments);
    let [output, errors] = ["output.txt", "errors.txt"].map(|name| File::create(sandbox.path().join(name)).unwrap());
    let usage = command.stdout(output).stderr(errors).spawn().unwrap().wait4().unwrap();
    (usage.status.code(), usage.rusage.maxrss)
}

/// Generates `boards.txt`, and asserts that the command needs more than `limit` megabytes by default, and no more
/// under that limit. Returns the sandbox with the limited run's output, and the default run's as `default.txt`.
fn assert_memory_limit_holds(generate_options: &str, arguments: &str, limit: u64, expected_code: i32) -> Sandbox {
    let sandbox = Sandbox::new();
    let rename_output = |name| fs::rename(sandbox.path().join("output.txt"), sandbox.path().join(name)).unwrap();
    measure_run(&sandbox, &format!("generate --seed 1 {generate_options}"));
    rename_output("boards.txt");
    let allowed_bytes = measure_run(&sandbox, "1234567x8").1 + FIXED_OVERHEAD + limit * MEGABYTE;
    let default_bytes = measure_run(&sandbox, &format!("{arguments} -j2 --cache-dir unlimited")).1;
    rename_output("default.txt");
    let (code, limited_bytes) = measure_run(&sandbox, &format!("{arguments} -j2 --max-memory {limit}MB"));
    assert!(limited_bytes <= allowed_bytes, "{arguments}: used {limited_bytes} of {allowed_bytes} bytes");
    assert!(default_bytes > allowed_bytes, "{arguments}: the default of {default_bytes} bytes does not test the limit");
    assert_eq!(code, Some(expected_code), "{arguments}");
    sandbox
}

fn read_file(sandbox: &Sandbox, name: &str) -> String {
    fs::read_to_string(sandbox.path().join(name)).unwrap()
}

#[test]
fn limits_lookup_tables() {
    // The first limit fits no table of 10 cells, and the second fits two of the ten.
    for limit in [20, 45] {
        let sandbox = assert_memory_limit_holds("--size 5x2 --pairs --count 25000", "--pairs boards.txt", limit, 0);
        assert!(read_file(&sandbox, "output.txt") == read_file(&sandbox, "default.txt"));
    }
}

#[test]
fn limits_pattern_databases() {
    let sandbox = assert_memory_limit_holds("--size 4x4 --count 150", "boards.txt", 20, 0);
    assert!(read_file(&sandbox, "output.txt") == read_file(&sandbox, "default.txt"));
    let sandbox = assert_memory_limit_holds("", "tables build 4x3", 5, 2);
    assert!(read_file(&sandbox, "errors.txt").contains("; max_memory is 5.0 MB"));
}

#[test]
fn limits_beam_search() {
    let sandbox = assert_memory_limit_holds("--size 20x20", "boards.txt", 6, 0);
    assert_eq!(sandbox.run("check boards.txt output.txt", "").1, "1 right, 0 wrong\n");
}

#[test]
fn limits_classic_search() {
    let sandbox = assert_memory_limit_holds("--size 4x4 --distance 20", "-a bfs boards.txt", 15, 1);
    assert_eq!(read_file(&sandbox, "output.txt"), "gave-up\n");
}

#[test]
fn solves_largest_board_within_limit_in_every_notation() {
    let sandbox = Sandbox::new();
    sandbox.write_file("board.txt", &sandbox.run("generate --size 256x256 --seed 1", "").1);
    let allowed_bytes = measure_run(&sandbox, "1234567x8").1 + 20 * MEGABYTE;
    for options in ["-t 1", "-t 0 -n tile -f json", "-t 0 -n number"] {
        let (code, bytes) = measure_run(&sandbox, &format!("{options} --max-memory 20MB board.txt"));
        let output_bytes = fs::metadata(sandbox.path().join("output.txt")).unwrap().len();
        assert!(code == Some(0) && bytes <= allowed_bytes, "{options}: used {bytes} of {allowed_bytes} bytes");
        assert!(output_bytes > 15 * MEGABYTE, "{options}: {output_bytes}");
    }
}
