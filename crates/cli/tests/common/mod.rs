//! Runs the built command in a temporary directory, with an isolated cache.
#![allow(dead_code, reason = "each test file uses a subset")]

use std::{
    fs,
    io::Write,
    path::Path,
    process::{Command, Stdio},
};

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write_file(&self, name: &str, text: &str) {
        fs::write(self.path().join(name), text).unwrap();
    }

    pub fn create_program_command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path()).env("TILESLIDE_CACHE_DIR", "cache");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn create_command(&self, arguments: &str) -> Command {
        let mut command = self.create_program_command(env!("CARGO_BIN_EXE_tileslide"));
        command.args(arguments.split_whitespace());
        command
    }

    /// Returns the exit status, standard output and standard error.
    pub fn run(&self, arguments: &str, input: &str) -> (i32, String, String) {
        let mut child = self.create_command(arguments).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // A command that fails early does not read its input.
            scope.spawn(move || stdin.write_all(input.as_bytes()));
            child.wait_with_output().unwrap()
        });
        (
            output.status.code().unwrap(),
            String::from_utf8(output.stdout).unwrap(),
            String::from_utf8(output.stderr).unwrap(),
        )
    }
}

pub fn assert_output(sandbox: &Sandbox, arguments: &str, input: &str, expected: (i32, &str)) {
    let (status, output, stderr) = sandbox.run(arguments, input);
    assert_eq!((status, output.as_str()), expected, "{arguments}: {stderr}");
}
