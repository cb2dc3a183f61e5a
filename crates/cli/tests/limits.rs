//! Signals, resource limits and failed writes.
#![cfg(unix)]

mod common;

use std::{
    assert_matches, fs,
    io::{BufRead, BufReader, Write},
    os::unix::process::ExitStatusExt,
    process::{Child, ExitStatus},
    thread,
    time::Duration,
};

use common::Sandbox;
use signal_hook::consts::{SIGINT, SIGTERM};

const SAMPLE_BOARD: &str = "2 3 4 1 5 x 7 6 8\n";

/// Starts `script`, in which `$0` is the command.
fn spawn_shell(sandbox: &Sandbox, script: &str) -> Child {
    // With a handler here, children get the default action even if the tests were started in the background.
    signal_hook::flag::register_conditional_default(SIGINT, std::sync::Arc::new(true.into())).unwrap();
    sandbox.create_program_command("sh").args(["-c", script, env!("CARGO_BIN_EXE_tileslide")]).spawn().unwrap()
}

/// The exit code, standard output and standard error of `script`.
fn run_shell(sandbox: &Sandbox, script: &str) -> (Option<i32>, String, String) {
    let output = spawn_shell(sandbox, script).wait_with_output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

/// Sends `signal` twice, as `timeout` does.
fn send_signal(sandbox: &Sandbox, child: &Child, signal: i32) {
    run_shell(sandbox, &format!("kill -{signal} {0}; kill -{signal} {0}", child.id()));
}

/// Sends `signal` during the first of two 7x7 searches, and returns the remaining output lines and the exit status.
fn interrupt_search(shell_setup: &str, arguments: &str, signal: i32) -> (Vec<String>, ExitStatus) {
    let sandbox = Sandbox::new();
    let hard_board = sandbox.run("generate --size 7x7 --seed 1", "").1;
    sandbox.write_file("boards.txt", &format!("{SAMPLE_BOARD}{hard_board}{hard_board}"));
    let mut child = spawn_shell(&sandbox, &format!("{shell_setup} exec \"$0\" {arguments} -f length boards.txt"));
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "19");
    // Waits for the search to start.
    thread::sleep(Duration::from_millis(500));
    send_signal(&sandbox, &child, signal);
    (lines.collect(), child.wait().unwrap())
}

#[test]
fn prints_best_solution_and_reraises_signal() {
    for signal in [SIGINT, SIGTERM] {
        let (lines, status) = interrupt_search("", "--optimal", signal);
        assert_matches!(&lines[..], [answer] if answer.contains(".."));
        assert_eq!(status.signal(), Some(signal));
    }
}

#[test]
fn ignores_sigint_in_background_job() {
    let (lines, status) = interrupt_search("trap '' INT;", "-j1 --time-limit 0.7", SIGINT);
    assert_eq!((lines.len(), status.code()), (2, Some(0)));
}

#[test]
fn terminates_on_signal_while_blocked_on_input() {
    let sandbox = Sandbox::new();
    for path in ["-", "/dev/stdin"] {
        let mut child = spawn_shell(&sandbox, &format!("exec \"$0\" -f length {path}"));
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(SAMPLE_BOARD.as_bytes()).unwrap();
        assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap(), "19");
        send_signal(&sandbox, &child, SIGTERM);
        assert_eq!(child.wait().unwrap().signal(), Some(SIGTERM));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn stops_search_within_address_space_limit() {
    let script = "ulimit -v 200000; exec \"$0\" -a astar --heuristic manhattan '0 12 9 13/15 11 10 14/3 7 2 5/4 8 6 1'";
    let (code, output, _) = run_shell(&Sandbox::new(), script);
    assert_eq!((code, output.as_str()), (Some(1), "gave-up\n"));
}

#[test]
fn reports_file_size_limit_as_error() {
    let (code, _, stderr) = run_shell(&Sandbox::new(), "ulimit -f 1; exec \"$0\" tables build 4x3");
    assert!(code == Some(2) && stderr.contains("cannot save a table: file too large"), "{stderr}");
}

#[test]
fn keeps_unreadable_cached_table() {
    let sandbox = Sandbox::new();
    sandbox.run("tables build 4x3", "");
    let path = fs::read_dir(sandbox.path().join("cache")).unwrap().next().unwrap().unwrap().path();
    assert!(path.to_string_lossy().ends_with("-v2.tileslide-table"));
    // A dangling symlink simulates an unmounted file system.
    fs::remove_file(&path).unwrap();
    std::os::unix::fs::symlink("unmounted/table", &path).unwrap();
    sandbox.run("tables build 4x3", "");
    assert!(path.is_symlink());
}

#[cfg(target_os = "linux")]
#[test]
fn reports_write_error() {
    let sandbox = Sandbox::new();
    for arguments in ["1234567x8", "check 1234567x8 r", "compare 1234567x8", "generate", "apply u", "inspect 1234567x8"]
    {
        let (code, _, stderr) = run_shell(&sandbox, &format!("exec \"$0\" {arguments} > /dev/full"));
        assert!(code == Some(2) && stderr.contains("No space left"), "{arguments}: {stderr}");
    }
}

#[test]
fn keeps_invalid_input_status_on_broken_pipe() {
    let sandbox = Sandbox::new();
    sandbox.write_file("boards.txt", &format!("1 1 3 4 5 6 7 8 x\n{}", SAMPLE_BOARD.repeat(100_000)));
    let mut child = sandbox.create_command("boards.txt").spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn rejects_compare_output_that_overwrites_input() {
    let sandbox = Sandbox::new();
    sandbox.write_file("boards.txt", SAMPLE_BOARD);
    for arguments in
        ["boards.txt --csv ./boards.txt", "- --csv boards.txt < boards.txt", "-g boards.txt --csv boards.txt"]
    {
        let (code, _, stderr) = run_shell(&sandbox, &format!("exec \"$0\" compare {arguments}"));
        assert!(code == Some(2) && stderr.contains("--csv would overwrite the input"), "{stderr}");
        assert_eq!(fs::read_to_string(sandbox.path().join("boards.txt")).unwrap(), SAMPLE_BOARD);
    }
}

#[test]
fn reports_unsupported_size() {
    let sandbox = Sandbox::new();
    let board = sandbox.run("generate --size 5x5", "").1;
    let (code, output, _) = sandbox.run("--all", &board);
    assert_eq!((code, output.as_str()), (2, "unsupported\n"));
}

/// An optimality proof is infeasible at 7x7, so each check terminates only by stopping early.
#[test]
fn stops_check_at_shorter_solution_or_time_limit() {
    let sandbox = Sandbox::new();
    sandbox.write_file("board.txt", &sandbox.run("generate --size 7x7 --seed 1", "").1);
    let suboptimal_answer = sandbox.run("--time-limit 0 board.txt", "").1;
    let (code, report, _) = sandbox.run("check --shortest board.txt -", &suboptimal_answer);
    assert!(code == 1 && report.contains("but a solution of length"), "{report}");
    let (code, report, _) = sandbox.run("check --shortest --time-limit 0 board.txt -", &suboptimal_answer);
    assert!(code == 1 && report.contains("the search to prove it shortest was stopped"), "{report}");
}

#[test]
fn stops_check_of_long_answer_on_small_board() {
    let (sandbox, board) = (Sandbox::new(), "0,12,9,13/15,11,10,14/3,7,2,5/4,8,6,1");
    let long_answer = sandbox.run(&format!("--time-limit 0 {board}"), "").1;
    // A proof on the tables that fit this limit would take hours.
    let (code, report, _) = sandbox.run(&format!("check --shortest --max-memory 4MB {board} -"), &long_answer);
    assert!(code == 1 && report.contains("but a solution of length"), "{report}");
}

#[test]
fn terminates_on_signal_while_blocked_on_output_or_named_pipe() {
    let sandbox = Sandbox::new();
    sandbox.write_file("boards.txt", &SAMPLE_BOARD.repeat(100_000));
    for script in ["exec \"$0\" boards.txt", "mkfifo pipe; exec \"$0\" pipe"] {
        let mut child = spawn_shell(&sandbox, script);
        thread::sleep(Duration::from_millis(500));
        send_signal(&sandbox, &child, SIGTERM);
        assert_eq!(child.wait().unwrap().signal(), Some(SIGTERM));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn limits_threads_to_address_space() {
    let script = "\"$0\" generate --size 4x3 --count 300 > boards.txt; ulimit -v 150000; exec \"$0\" -j32 boards.txt";
    let (code, output, stderr) = run_shell(&Sandbox::new(), script);
    assert_eq!((code, output.lines().count()), (Some(0), 300), "{stderr}");
}

#[test]
fn survives_truncation_of_loaded_tables() {
    let sandbox = Sandbox::new();
    sandbox.run("tables build 4x3", "");
    let boards = sandbox.run("generate --size 4x3 --count 500 --seed 1", "").1;
    let mut child = sandbox.create_command("--size 4x3 -f length").spawn().unwrap();
    let (mut stdin, mut lines) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut solve_boards = || {
        stdin.write_all(boards.as_bytes()).unwrap();
        lines.by_ref().take(500).map(Result::unwrap).collect::<Vec<_>>()
    };
    let expected = solve_boards();
    for entry in fs::read_dir(sandbox.path().join("cache")).unwrap() {
        fs::write(entry.unwrap().path(), "").unwrap();
    }
    assert_eq!((solve_boards(), expected.len()), (expected, 500));
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

#[cfg(target_os = "linux")]
#[test]
fn shows_progress_of_quick_boards_on_terminal() {
    use std::io::Read;

    use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let controller = openpt(flags).unwrap();
    unlockpt(&controller).unwrap();
    let (sandbox, terminal) = (Sandbox::new(), ioctl_tiocgptpeer(&controller, flags).unwrap());
    let mut child =
        sandbox.create_command("").env("TERM", "xterm").env_remove("NO_COLOR").stderr(terminal).spawn().unwrap();
    let (mut stdin, mut lines) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for _ in 0..50 {
        stdin.write_all(SAMPLE_BOARD.as_bytes()).unwrap();
        lines.next().unwrap().unwrap();
        thread::sleep(Duration::from_millis(20));
    }
    drop(stdin);
    child.wait().unwrap();
    let mut text = String::new();
    // The read fails once the closed terminal has no more output.
    let _ = fs::File::from(controller).read_to_string(&mut text);
    assert!(text.contains("░") && text.contains(" answered"), "{text:?}");
}
