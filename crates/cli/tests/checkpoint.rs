//! `solve --checkpoint`, and the reports of long proofs.

mod common;

use std::{fs, thread, time::Duration};

use common::{Sandbox, assert_output};

/// It takes 81 moves, and about a second to prove.
const BOARD: &str = "11 10 8 9 1 14/2 6 3 4 15 5/0 16 17 12 13 7\n";
const EASY_BOARD: &str = "1 2 3 4 5/6 7 8 9 10/11 12 0 14 15/16 17 13 18 19\n";
/// The proof of `BOARD`, stopped in its last iteration. Never regenerate this file: later releases must read it.
const VERSION_1: &str = include_str!("data/checkpoint-v1.jsonl");
const ARGUMENTS: &str = "--checkpoint proof -f length";

fn read_checkpoint(sandbox: &Sandbox) -> String {
    fs::read_to_string(sandbox.path().join("proof")).unwrap()
}

#[test]
fn resumes_after_time_limits_and_kills() {
    let sandbox = Sandbox::new();
    sandbox.write_file("boards.txt", &format!("{EASY_BOARD}1 2/0 3\n{BOARD}"));
    let mut bounds = (0, usize::MAX);
    for (milliseconds, thread_count) in [(0, 1), (70, 2), (230, 3), (410, 1), (590, 2)] {
        let arguments = format!("{ARGUMENTS} -j {thread_count} boards.txt");
        let mut child = sandbox.create_command(&arguments).spawn().unwrap();
        thread::sleep(Duration::from_millis(milliseconds));
        child.kill().and_then(|()| child.wait()).unwrap();
        let (_, stdout, stderr) = sandbox.run(&format!("{arguments} -t {}", milliseconds as f64 / 1e3), "");
        let lengths: Vec<usize> = stdout.lines().nth(2).expect(&stderr).split("..").flat_map(str::parse).collect();
        let new_bounds = (lengths[0], lengths[lengths.len() - 1]);
        assert!((bounds.0..=81).contains(&new_bounds.0) && (81..=bounds.1).contains(&new_bounds.1), "{stdout}");
        bounds = new_bounds;
    }
    assert_output(&sandbox, &format!("{ARGUMENTS} boards.txt"), "", (0, "3\n1\n81\n"));
    let (_, answers, stderr) = sandbox.run("--checkpoint proof --stats boards.txt", "");
    assert!(stderr.starts_with("3 answered, 0 nodes generated"), "{stderr}");
    assert_output(&sandbox, "check boards.txt -", &answers, (0, "3 right, 0 wrong\n"));
}

#[test]
fn resumes_version_1_in_its_last_iteration() {
    for memory_option in ["", "--max-memory 5MB"] {
        let sandbox = Sandbox::new();
        sandbox.write_file("proof", VERSION_1);
        let (status, stdout, stderr) = sandbox.run(&format!("{ARGUMENTS} --stats {memory_option}"), BOARD);
        assert_eq!((status, &*stdout), (0, "81\n"), "{stderr}");
        assert!(stderr.contains("% done: at least ") && stderr.contains(" s left"), "{stderr}");
        let iterations: Vec<_> = stderr.lines().filter(|line| line.contains("iteration")).collect();
        assert!(matches!(iterations[..], [line] if line.contains("iteration 79 ended: at least 81 moves")), "{stderr}");
    }
}

#[test]
fn never_overwrites_damaged_or_foreign_file() {
    let sandbox = Sandbox::new();
    for (contents, arguments, board, expected) in [
        (VERSION_1.replace("\"f_bound\":79", "\"f_bound\":77"), "", BOARD, "is damaged"),
        (VERSION_1[..VERSION_1.len() / 2].into(), "", BOARD, "is damaged"),
        (BOARD.into(), "", BOARD, "is not a checkpoint"),
        (VERSION_1.replace("\"version\":1", "\"version\":2"), "", BOARD, "has version 2"),
        (VERSION_1.into(), "", EASY_BOARD, "belongs to another"),
        (VERSION_1.into(), "--goal rows", BOARD, "belongs to another"),
        (VERSION_1.into(), "--metric mtm", BOARD, "belongs to another"),
    ] {
        sandbox.write_file("proof", &contents);
        let (status, _, stderr) = sandbox.run(&format!("{ARGUMENTS} {arguments}"), board);
        assert!(status == 2 && stderr.contains(expected), "{stderr}");
        assert_eq!(read_checkpoint(&sandbox), contents);
    }
    assert!(sandbox.run("--checkpoint missing/proof", BOARD).2.contains("cannot access the checkpoint"));
}

#[test]
fn inspect_estimates_proof_of_unproven_board() {
    let sandbox = Sandbox::new();
    let board = sandbox.run("generate --size 5x5 --seed 77", "").1;
    assert!(sandbox.run("inspect", &board).1.contains("\nproof:       about "));
    assert!(!sandbox.run("inspect", EASY_BOARD).1.contains("proof:"));
}
