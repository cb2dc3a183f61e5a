//! Labels, identical tiles and wildcards in each command.

mod common;

use common::{Sandbox, assert_output};

/// Two moves from `GOAL`.
const START: &str = "N O O/_ N X";
const GOAL: &str = "N O O/N X _";

fn create_sandbox(goal: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_file("goal.txt", goal);
    sandbox
}

#[test]
fn reads_labels_in_each_spelling() {
    let sandbox = create_sandbox(GOAL);
    for start in [
        START,
        "NOO/_NX",
        "N O O _ N X",
        "N O O; . N X",
        "# a comment\r\nN O O\r\n0 N X  # another\r\n",
        "N,O,O\n,N,X\n",
        "N\tO\tO\n\tN\tX\n",
        "NOO\n_NX\n",
        "| N | O | O |\n|---|---|---|\n| _ | N | X |\n",
        "board = [['N', 'O', 'O'], [None, 'N', 'X']]",
        r#"{"board": [["N", "O", "O"], ["", "N", "X"]]}"#,
    ] {
        assert_output(&sandbox, "--goal goal.txt", start, (0, "rr\n"));
        assert_output(&sandbox, "--goal goal.txt", &format!("{start}\n{start}\n"), (0, "rr\nrr\n"));
    }
}

#[test]
fn reads_goal_of_each_board() {
    let sandbox = Sandbox::new();
    for (arguments, text) in [
        ("--pairs", format!("{START}\n{GOAL}\n")),
        ("--pairs", "A B C\nD E F\n_ G G\nA B C\nD E F\nG G _\n".into()),
        ("--pairs", "1 2 3 4 5 6 0 7 8\n? ? ? ? ? ? 7 8 ?\n".into()),
        ("--pairs", "1 2 3\n0 4 4\n\n1 2 3\n4 4 0\n".into()),
        ("--pairs", "0 1 2\n3 4 5\n6 7 8\n\n1 2 0\n3 4 5\n? ? ?\n".into()),
        ("--pairs", "0 1 2/-1 3 4\n0 1 2/3 4 ?\n".into()),
        ("--pairs", "🟦 🟦 🟥\n_ 🟥 🌞\n\n🟦 🟦 🟥\n🟥 🌞 _\n".into()),
        ("", format!("Start: {START}\nGoal:\n? ? ?\nN X ?\n")),
        ("", format!(r#"{{"start": "{START}", "goal": [["N", "O", "O"], ["N", "X", null]]}}"#)),
        ("", r#"{"start": [[3, 2, 1], [0, 5, 4]], "goal": "rows"}"#.into()),
    ] {
        assert_output(&sandbox, arguments, &text, (0, "rr\n"));
    }
}

#[test]
fn names_cause_of_invalid_labels_and_continues() {
    let sandbox = create_sandbox(GOAL);
    for (start, expected) in [
        ("N O Q/_ N X", "line 1: the board has 1 `O`, 1 `Q` but the goal has 2 `O`, 0 `Q`"),
        ("N O O/N N X", "line 1: expected 1 blank among the labels, found 0"),
        ("N O _/_ N X", "line 1: expected 1 blank among the labels, found 2"),
        ("N O O/_ N", "line 1: expected 3 cells in each row, found 2"),
        ("N O O\n_ N\n", "line 1: expected 3 cells in each row, found 2"),
        ("N O ?/_ N X", "line 1: the board has a `?`"),
        ("N O/_ N", "line 1: expected a 3x2 board, found 2x2"),
    ] {
        let (status, stdout, stderr) = sandbox.run("--goal goal.txt", &format!("{start}\n{START}\n"));
        assert_eq!((status, &*stdout), (2, "invalid\nrr\n"), "{start}");
        assert!(stderr.contains(expected), "{stderr}");
    }
    for goal in ["last", "rows"] {
        let (status, _, stderr) = sandbox.run(&format!("--goal {goal}"), "1 1 2/3 4 0");
        assert!(status == 2 && stderr.contains("--goal"), "{stderr}");
    }
}

#[test]
fn shows_labels_in_each_format() {
    let (sandbox, start) = (create_sandbox("é 天 <b>/é @x _"), "é 天 <b>/_ é @x");
    sandbox.write_file("start.txt", start);
    assert_output(&sandbox, "-g goal.txt -n number", start, (0, "é:L @x\n"));
    assert_output(&sandbox, "check -g goal.txt -n number --shortest start.txt -", "é:L, @x", (0, "1 right, 0 wrong\n"));
    assert!(sandbox.run("check -g goal.txt -n number start.txt -", "é @x").1.contains("names 2 tiles"));
    let json: serde_json::Value = serde_json::from_str(&sandbox.run("-g goal.txt -n number -f json", start).1).unwrap();
    assert_eq!(json["moves"], "é:L @x");
    let steps = sandbox.run("-g goal.txt -f steps", start).1;
    assert!(steps.ends_with("2. slide @x left\n  é  天 <b>\n  é  @x   _\n\n"), "{steps}");
    assert_output(&sandbox, "apply -g goal.txt ll", "", (0, &format!("{start}\n")));
}

#[test]
fn writes_label_as_text_in_csv() {
    let csv = create_sandbox("@ @/@ _").run("census -g goal.txt --csv", "").1;
    assert_eq!(csv, "distance,boards,hardest\n0,1,\n1,2,\n2,1,_ @/@ @\n");
    let csv = create_sandbox("_ @/@ @").run("census -g goal.txt --csv", "").1;
    assert!(csv.ends_with("2,1,' @ @/@ _\n"), "{csv}");
}

#[test]
fn generates_boards_for_goal() {
    for goal in [GOAL, "1 2 3 4/? ? ? ?/? ? ? ?", "C A T/? ? ?/? ? _"] {
        let sandbox = create_sandbox(goal);
        for metric in ["stm", "mtm"] {
            let pairs = sandbox.run(&format!("generate -g goal.txt -m {metric} -d 7 -c 5 --seed 1 --pairs"), "").1;
            assert_output(&sandbox, &format!("--pairs -m {metric} -f length"), &pairs, (0, &"7\n".repeat(5)));
        }
    }
    let sandbox = Sandbox::new();
    sandbox.write_file("boards.txt", &sandbox.run("generate -g rows -c 200 --seed 1", "").1);
    assert!(sandbox.run("boards.txt", "").1.contains("unsolvable"), "both parities reach the goal");
    assert_output(
        &sandbox,
        "check -g rows --shortest boards.txt -",
        &sandbox.run("-g rows boards.txt", "").1,
        (0, "200 right, 0 wrong\n"),
    );
}

#[test]
fn explains_solvability() {
    for (goal, start, expected) in [
        (GOAL, START, "yes. Two tiles are interchangeable"),
        ("A B/C _", "B A/C _", "swap tiles B and A"),
        ("1 2/? ?", "2 1/3 0", "no. The blank may end in either wildcard cell"),
        ("1 ?/? 2", "2 1/3 0", "yes. The blank may end in either wildcard cell"),
    ] {
        let stdout = create_sandbox(goal).run("inspect -g goal.txt", start).1;
        assert!(stdout.contains(expected), "{stdout}");
    }
}

#[test]
fn reads_rows_of_symbols_and_keywords() {
    for (start, goal) in [
        ("X _ X/. . ./O X O", "X X X/. . ./O _ O"),
        ("A B/C _/* *", "B A/C _/* *"),
        ("ACT/D_G/END", "CAT/D_G/END"),
        ("TEAM/GOAL/WI_N", "TEAM/GOAL/WIN_"),
        ("+ +/_ -", "+ +/- _"),
        ("❤️❤️/_🟦", "❤️❤️/🟦_"),
    ] {
        let (sandbox, text) = (Sandbox::new(), format!("Start:\n{start}\nGoal:\n{goal}\n"));
        let (status, expected, stderr) = sandbox.run("", &text);
        assert!(status == 0 && expected != "unsolvable\n", "{text}{stderr}");
        assert_output(&sandbox, "", &text.replace('/', "\n"), (0, &expected));
    }
    assert_eq!(Sandbox::new().run("--pairs", "B A/C _/# #\nA B/C _/# #\n").0, 2);
}

#[test]
fn skips_titles_and_separators_where_labels_are_allowed() {
    let (sandbox, start, goal) =
        (create_sandbox("1 2 3/? ? ?/? ? ?"), "1 2 3\n4 5 6\n7 0 8\n", "1 2 3\n4 5 6\n7 8 0\n");
    for separator in ["->", "↓", ">>>", "* * *"] {
        assert_output(&sandbox, "--pairs", &format!("{start}{separator}\n{goal}\n").repeat(2), (0, "r\nr\n"));
    }
    for title in ["Exercises", "Easy one here", "Homework set", "a,b,c", "My test set\nby John Smith", "input/output"] {
        assert_output(&sandbox, "--pairs", &format!("{title}\n{start}{goal}"), (0, "r\n"));
        assert_output(&sandbox, "--pairs", &format!("{title}\n123456708\n123456780\n"), (0, "r\n"));
        assert_output(&sandbox, "-g goal.txt", &format!("{title}\n{start}"), (0, "\n"));
    }
    let sandbox = create_sandbox("CAT/DOG/ME_");
    for text in [
        "Puzzle 1\nCAT\nDOG\nM_E\nPuzzle 2\nCAT\nDOG\n_ME\n",
        "1. CAT/DOG/M_E\n2. CAT/DOG/_ME\n",
        "id,board\n1,CAT/DOG/M_E\n2,CAT/DOG/_ME\n",
        "start,goal\n\"CAT/DOG/M_E\",\"CAT/DOG/ME_\"\n\"CAT/DOG/_ME\",\"???/???/ME?\"\n",
    ] {
        assert_output(&sandbox, "-g goal.txt", text, (0, "r\nrr\n"));
    }
}
