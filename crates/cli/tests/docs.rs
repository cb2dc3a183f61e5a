//! Runs the `console` examples of the README and the manual. A line of `...` matches zero or more lines.
#![cfg(unix)]

mod common;

use std::{env, fs, path::Path};

use common::Sandbox;

fn matches_lines(expected: &[&str], actual: &[&str]) -> bool {
    match expected.split_first() {
        None => actual.is_empty(),
        Some((&"...", rest)) => (0..=actual.len()).any(|skip_count| matches_lines(rest, &actual[skip_count..])),
        Some((line, rest)) => {
            actual.first().is_some_and(|first| first.trim_end() == *line) && matches_lines(rest, &actual[1..])
        }
    }
}

#[test]
fn matches_documented_console_output() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let binary_directory = Path::new(env!("CARGO_BIN_EXE_tileslide")).parent().unwrap();
    let search_path = format!("{}:{}", binary_directory.display(), env::var("PATH").unwrap());
    let pages =
        fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path()).chain([root.join("README.md")]);
    let mut example_count = 0;
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        let (text, sandbox) = (fs::read_to_string(&page).unwrap(), Sandbox::new());
        let blocks = text.split("```console").skip(1).map(|rest| rest.split("\n```").next().unwrap());
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let lines: Vec<&str> = example.split('\n').collect();
            let script = format!("exec 2>&1; {}", lines[0].replace("cargo run --release -q", "tileslide"));
            let output =
                sandbox.create_program_command("sh").env("PATH", &search_path).args(["-c", &script]).output().unwrap();
            let actual = String::from_utf8(output.stdout).unwrap();
            assert!(
                matches_lines(&lines[1..], &actual.trim_end().lines().collect::<Vec<_>>()),
                "{}: {}\n{actual}",
                page.display(),
                lines[0]
            );
            example_count += 1;
        }
    }
    assert!(example_count > 10);
}
