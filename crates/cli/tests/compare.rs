//! The classic searches from the command line: `solve --algorithm`, `solve --all`, `compare` and `census`.

mod common;

use std::{collections::HashSet, fs};

use common::Sandbox;
use serde_json::{Value, json};

const DISTANCE_19_BOARD: &str = "3 2 5/7 4 0/1 8 6";
const HARDEST_3X3: &str = "8 6 7/2 5 4/3 0 1";
const HARD_4X4: &str = "0 12 9 13/15 11 10 14/3 7 2 5/4 8 6 1";

struct CommandOutput {
    status: i32,
    stdout: String,
    stderr: String,
}

fn run_in_sandbox(sandbox: &Sandbox, arguments: &str, input: &str) -> CommandOutput {
    let (status, stdout, stderr) = sandbox.run(arguments, input);
    CommandOutput { status, stdout, stderr }
}

fn run_command(arguments: &str, input: &str) -> CommandOutput {
    run_in_sandbox(&Sandbox::new(), arguments, input)
}

fn parse_json_lines(output: &CommandOutput) -> Vec<Value> {
    output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Returns the first line of standard output that starts with `prefix`.
fn find_line<'a>(output: &'a CommandOutput, prefix: &str) -> &'a str {
    output
        .stdout
        .lines()
        .find(|line| line.starts_with(prefix))
        .unwrap_or_else(|| panic!("expected a line starting with `{prefix}`, found:\n{}", output.stdout))
}

#[test]
fn runs_selected_algorithm_on_every_board() {
    let boards = "3 2 5 7 4 x 1 8 6\n2 1 3 4 5 6 7 8 x\n".repeat(50);
    for algorithm in ["bfs", "table", "bidirectional", "astar", "idastar"] {
        let answers = parse_json_lines(&run_command(&format!("solve -f json --algorithm {algorithm}"), &boards));
        assert_eq!(answers.len(), 100);
        for pair in answers.chunks(2) {
            assert_eq!((&pair[0]["length"], &pair[1]["status"]), (&json!(19), &json!("unsolvable")));
            assert!(pair[0]["held"].as_u64() > Some(19), "{algorithm}");
        }
    }
    assert!(!run_command("solve -f json", &boards).stdout.contains("generated"));
}

#[test]
fn prints_counters_and_heuristic_values() {
    let stats = run_command("solve --algorithm astar --stats", "1 2 3/4 5 6/0 7 8").stderr;
    assert!(stats.contains("2 nodes expanded, 4 nodes generated, 5 states held at most"), "{stats}");
    assert!(stats.contains("branching factor 1.562"), "{stats}");
    assert!(
        run_command("inspect", HARDEST_3X3).stdout.contains("misplaced 7, manhattan 21, linear-conflict 23, pattern ")
    );
}

#[test]
fn rejects_conflicting_method_options() {
    for (options, expected_message) in [
        ("--algorithm bfs --heuristic manhattan", "heuristic requires algorithm astar or idastar, found bfs"),
        (
            "--algorithm idastar --index hash",
            "index requires algorithm bfs, table, bidirectional or astar, found idastar",
        ),
        ("--weight 2", "weight requires algorithm astar, found auto"),
        ("--algorithm astar --weight 0.5", "at least 1"),
        ("--algorithm astar --weight 2 --optimal", "optimal conflicts with a weight above 1"),
        ("--algorithm bfs --all", "all requires algorithm auto, found bfs"),
        ("--algorithm bfs --order dlru", "order requires algorithm auto, found bfs"),
        ("--all --format length", "all conflicts with format length"),
        ("--judge hdu3567 --algorithm bfs", "hdu3567 requires algorithm auto, found bfs"),
    ] {
        let output = run_command(&format!("solve {options} 3 2 5 7 4 x 1 8 6"), "");
        assert!(
            output.status == 2 && output.stdout.is_empty() && output.stderr.contains(expected_message),
            "{options}: {}",
            output.stderr
        );
    }
}

#[test]
fn marks_weighted_solution_as_not_optimal() {
    let output = run_command("solve --algorithm astar --weight 3 -f json", HARDEST_3X3);
    assert_eq!((output.status, &parse_json_lines(&output)[0]["optimal"]), (0, &json!(false)));
}

#[test]
fn reports_exceeded_limit_and_continues() {
    for limit in ["--algorithm bfs --max-memory 5MB", "--algorithm idastar --time-limit 0"] {
        let output = run_command(&format!("solve -f length {limit}"), &format!("{HARD_4X4}\n1 2 3/4 5 6/7 0 8\n"));
        assert_eq!((output.status, output.stdout.as_str()), (1, "gave-up\n1\n"));
    }
}

#[test]
fn lists_all_optimal_solutions() {
    assert_eq!(run_command("solve --all", HARDEST_3X3).stdout.lines().collect::<HashSet<_>>().len(), 40);
    let boards = "0 3/2 1\n2 1/3 0\n1 1/3 0\n";
    let output = run_command("solve --all", boards);
    assert_eq!((output.status, output.stdout.as_str()), (2, "druldr\nrdlurd\n\nunsolvable\n\ninvalid\n"));
    let answers = parse_json_lines(&run_command("solve --all -f json", boards));
    assert_eq!((answers.len(), &answers[0]["solutions"]), (3, &json!(["druldr", "rdlurd"])));
}

#[test]
fn writes_comparison_table_csv_and_plot() {
    let boards = format!("{DISTANCE_19_BOARD}\n2 1 3/4 5 6/7 8 0\n");
    let sandbox = Sandbox::new();
    let output = run_in_sandbox(&sandbox, "compare - -t 600 --csv runs.csv --plot nodes.svg", &boards);
    assert_eq!(output.status, 0);
    assert!(find_line(&output, "bidirectional").contains("1/1    19.0") && output.stdout.contains("breaks even"));
    assert!(find_line(&output, "astar manhattan x2").ends_with("not proven shortest"));

    let csv = csv::Reader::from_path(sandbox.path().join("runs.csv")).unwrap();
    let rows: Vec<_> = csv.into_records().map(Result::unwrap).collect();
    let (solved, unsolvable) = rows.split_at(rows.len() / 2);
    assert!(solved.iter().filter(|row| !row[1].ends_with("x2")).all(|row| (&row[3], &row[4]) == ("19", "true")));
    assert!(unsolvable.iter().all(|row| &row[2] == "unsolvable"));
    assert!(fs::read_to_string(sandbox.path().join("nodes.svg")).unwrap().contains("idastar linear-conflict"));
}

#[test]
fn marks_failed_methods_in_comparison() {
    let output = run_command("compare - -t 0 --plot empty.svg", HARD_4X4);
    assert_eq!(output.status, 0);
    assert!(
        find_line(&output, "bfs hash").contains("search stopped")
            && find_line(&output, "table").contains("up to 12 cells")
    );
}

#[test]
fn derives_sample_from_seed() {
    let get_generated_count = |seed: u32| {
        let output = run_command(&format!("compare --size 4x2 --count 6 -t 600 --seed {seed}"), "");
        find_line(&output, "bfs hash").split_whitespace().nth(5).unwrap().to_owned()
    };
    assert_eq!(get_generated_count(1), get_generated_count(1));
    assert_ne!(get_generated_count(1), get_generated_count(2));
}

#[test]
fn prints_census_counts_and_hardest_boards() {
    let chart = run_command("census", "").stdout;
    assert!(chart.contains("181,440 solvable boards") && chart.contains("8 6 7 2 5 4 3 x 1"));
    let csv = run_command("census --size 2x2 --csv", "").stdout;
    assert_eq!(csv, "distance,boards,hardest\n0,1,\n1,2,\n2,2,\n3,2,\n4,2,\n5,2,\n6,1,0 3/2 1\n");
    assert_eq!(run_command("census --size 4x4", "").status, 2);
}
