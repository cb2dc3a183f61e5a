//! Standard output and standard error: answers and messages.

use std::{
    fmt::Display,
    io::{self, Write},
};

use crate::{progress, signals};

/// Writes a line to standard error. A write error cannot be reported, so it is ignored.
pub fn print_message(message: impl Display) {
    progress::reset_display();
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}

pub fn print_error(message: impl Display) {
    print_message(format_args!("error: {message}"));
}

/// Maps `BrokenPipe` to `Ok`: the reader needs no more output.
pub fn ignore_closed_pipe(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// Standard output, which never shares a line with the progress bar.
pub struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        progress::hide_for_output();
        signals::track_write(|| io::stdout().write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        signals::track_write(|| io::stdout().flush())
    }
}
