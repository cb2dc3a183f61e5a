//! `--metric mtm` in each command.

mod common;

use common::{Sandbox, assert_output};

/// One push left and one push up from the goal.
const BOARD: &str = "0 2 3/1 5 6/4 7 8";

#[test]
fn writes_and_reads_each_notation() {
    let sandbox = Sandbox::new();
    // Enough boards for the vectorised path.
    let boards = format!("{BOARD}\n").repeat(200);
    sandbox.write_file("boards.txt", &boards);
    for (notation, answer) in [("blank", "ddrr\n"), ("tile", "U2L2\n"), ("number", "4 8\n")] {
        let answers = answer.repeat(200);
        assert_output(&sandbox, &format!("-m mtm -n {notation}"), &boards, (0, &answers));
        let arguments = format!("check -m mtm -n {notation} --shortest boards.txt -");
        assert_output(&sandbox, &arguments, &answers, (0, "200 right, 0 wrong\n"));
    }
    assert_output(&sandbox, "-m mtm -f length", &boards, (0, &"2\n".repeat(200)));
    let json = r#"{"status":"solved","moves":"ddrr","length":2,"metric":"mtm","optimal":true,"lower_bound":2}"#;
    let parse_json = |text| serde_json::from_str::<serde_json::Value>(text).unwrap();
    let output = sandbox.run("-m mtm -f json", &boards).1;
    assert_eq!(output.lines().map(parse_json).collect::<Vec<_>>(), vec![parse_json(json); 200]);
    assert_eq!(
        sandbox.run("-m mtm -f steps", BOARD).1.matches('.').count(),
        3 + 2,
        "three blanks and two move numbers"
    );
}

#[test]
fn checks_optimality_in_chosen_metric() {
    let sandbox = Sandbox::new();
    sandbox.write_file("boards.txt", &sandbox.run("generate --seed 1 --count 200", "").1);
    for (solve_metric, check_metric, expected_status) in [("mtm", "mtm", 0), ("stm", "mtm", 1), ("mtm", "stm", 1)] {
        let answers = sandbox.run(&format!("-m {solve_metric} boards.txt"), "").1;
        assert_eq!(
            sandbox.run(&format!("check -m {check_metric} --shortest boards.txt -"), &answers).0,
            expected_status
        );
    }
}

#[test]
fn generates_boards_at_distance() {
    let sandbox = Sandbox::new();
    for (size, distance) in [("3x3", 24), ("4x3", 20), ("4x4", 15), ("5x5", 8)] {
        let boards =
            sandbox.run(&format!("generate -m mtm --size {size} --distance {distance} --count 3 --seed 1"), "").1;
        assert_output(&sandbox, "-m mtm -f length", &boards, (0, &format!("{distance}\n").repeat(3)));
    }
    assert_output(&sandbox, "generate -m mtm --distance 25", "", (2, ""));
}

#[test]
fn refuses_inadmissible_heuristic() {
    let (status, _, stderr) = Sandbox::new().run("-m mtm --algorithm astar --heuristic pattern", BOARD);
    assert_eq!(status, 2);
    assert!(stderr.contains("pattern") && stderr.contains("mtm"), "{stderr}");
}

#[test]
fn numbers_errors_by_push() {
    let sandbox = Sandbox::new();
    sandbox.write_file("board.txt", BOARD);
    for (answer, expected) in [("ddrrr", "move 2 takes the blank right"), ("ddrrq", "move 3 is `q`")] {
        for arguments in ["check -m mtm board.txt -", "apply -m mtm - board.txt"] {
            let (_, stdout, stderr) = sandbox.run(arguments, answer);
            assert!((stdout + &stderr).contains(expected), "{arguments}: {stderr}");
        }
    }
}
