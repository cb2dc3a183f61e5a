//! Input sources: literal arguments, files and standard input.

use std::{
    ffi::{OsStr, OsString},
    fmt::Display,
    fs::File,
    io::{self, IsTerminal, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow};
use tileslide::{BoardError, Interaction, OnlineJudge, ParseErrorKind, ReadError, Reader, Size};

use crate::{poll, signals, terminal};

pub type Source = Box<dyn Read + Send>;

pub enum Input {
    Arguments(String),
    File(PathBuf),
    Stdin,
}

/// The configuration of a [`Reader`].
#[derive(Clone, Copy, Default)]
pub struct ReadSettings<'a> {
    pub size: Option<Size>,
    pub blank: Option<&'a str>,
    pub is_paired: bool,
    pub has_goal_option: bool,
    pub allows_labels: bool,
    pub judge: Option<OnlineJudge>,
}

impl ReadSettings<'_> {
    fn configure<R: Read>(self, reader: Reader<R>) -> Reader<R> {
        let reader = reader
            .size(self.size)
            .blank(self.blank)
            .pairs(self.is_paired)
            .confirm_default_goal(self.has_goal_option)
            .allow_labels(self.allows_labels);
        self.judge.into_iter().fold(reader, Reader::online_judge)
    }

    fn contains_only_boards(self, text: &str) -> bool {
        let mut boards = self.configure(Reader::from(text)).peekable();
        boards.peek().is_some() && boards.all(|board| board.is_ok())
    }
}

impl Input {
    /// Treats `arguments` as literal boards if they parse as boards or resemble one, and otherwise as paths.
    pub fn from_arguments(arguments: &[OsString], settings: ReadSettings) -> Vec<Self> {
        if arguments.is_empty() {
            return vec![Self::Stdin];
        }
        let texts: Vec<_> = arguments.iter().map(|argument| argument.to_string_lossy()).collect();
        let text = texts.join(" ");
        let is_letter = |byte: &u8| byte.is_ascii_alphabetic() && *byte != b'x';
        let has_word = text.as_bytes().windows(2).any(|pair| pair.iter().all(is_letter));
        let file_count = arguments.iter().filter(|argument| *argument == "-" || Path::new(argument).is_file()).count();
        let number_count =
            text.split(|character: char| !character.is_ascii_digit()).filter(|run| !run.is_empty()).count();
        let resembles_board = match &texts[..] {
            [text] if has_word => number_count >= 6 && text.contains([' ', ',']),
            _ => !has_word && text.bytes().filter(u8::is_ascii_digit).count() >= 3,
        } || texts.iter().all(|text| resembles_labels(text));
        if !has_word || file_count < arguments.len() {
            if texts.len() > 1 && texts.iter().all(|text| settings.contains_only_boards(text)) {
                return vec![Self::Arguments(texts.join("\n\n"))];
            } else if (resembles_board && file_count == 0) || settings.contains_only_boards(&text) {
                return vec![Self::Arguments(if texts.iter().all(|text| resembles_labels(text)) {
                    texts.join("\n\n")
                } else {
                    text
                })];
            }
        }
        arguments.iter().map(|argument| Self::from_path(argument)).collect()
    }

    /// Like [`Input::from_arguments`], for a command that takes one input.
    pub fn from_single_source(arguments: &[OsString], settings: ReadSettings) -> Result<Self> {
        let inputs = Self::from_arguments(arguments, settings);
        let [input] = inputs
            .try_into()
            .map_err(|inputs: Vec<_>| anyhow!("expected a board or one file, found {} files", inputs.len()))?;
        Ok(input)
    }

    /// A file, or standard input for `-`.
    pub fn from_path(path: &OsStr) -> Self {
        if path == "-" { Self::Stdin } else { Self::File(path.into()) }
    }

    pub fn open(&self) -> Result<Source> {
        Ok(self.open_with_interaction()?.0)
    }

    fn open_with_interaction(&self) -> Result<(Source, Option<Interaction>)> {
        let (source, interaction) = match self {
            Self::Arguments(text) => return Ok((Box::new(io::Cursor::new(text.clone())), None)),
            Self::File(path) => {
                // Opening a named pipe blocks until it has a writer.
                let file = signals::wait_for_input(|| File::open(path))
                    .with_context(|| format!("cannot open {}", path.display()))?;
                if path.is_file() {
                    return Ok((Box::new(file), None));
                }
                // The writer of a named pipe may block until it receives an answer.
                poll::open_stream(file.try_clone()?, file)
            }
            Self::Stdin => poll::open_stream(io::stdin(), io::stdin()),
        };
        Ok((source, Some(interaction)))
    }

    /// The length of a regular file, named or redirected.
    fn get_length(&self) -> Option<u64> {
        let metadata = match self {
            Self::Arguments(text) => return Some(text.len() as u64),
            Self::File(path) => path.metadata(),
            Self::Stdin => same_file::Handle::stdin().and_then(|handle| handle.as_file().metadata()),
        };
        metadata.ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len())
    }

    /// Whether this input is the existing file at `path`, under any name.
    pub fn is_same_file(&self, path: &Path) -> bool {
        let handle = match self {
            Self::File(input_path) if input_path.is_file() => same_file::Handle::from_path(input_path),
            Self::Stdin => same_file::Handle::stdin(),
            _ => return false,
        };
        path.is_file()
            && handle.is_ok_and(|handle| same_file::Handle::from_path(path).is_ok_and(|other| other == handle))
    }

    pub fn open_reader(&self, settings: ReadSettings) -> Result<Reader<Source>> {
        if matches!(self, Self::Stdin) && io::stdin().is_terminal() {
            let eof_key = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
            terminal::print_message(format_args!(
                "Enter a board on one line (2 3 4 1 5 x 7 6 8) or one row per line, with x or 0 for the blank.\n\
                 Press {eof_key} to end the input. See `tileslide --help` for options."
            ));
        }
        let (source, interaction) = self.open_with_interaction()?;
        Ok(settings.configure(Reader::new(source)).interactive(interaction).input_length(self.get_length()))
    }

    /// Applies `read` to this input's reader, and adds the location to its error.
    pub fn read_with<T>(
        &self,
        settings: ReadSettings,
        read: impl FnOnce(Reader<Source>) -> Result<T, ReadError>,
    ) -> Result<T> {
        read(self.open_reader(settings)?.interactive(None)).map_err(|error| anyhow!(self.format_error(&error)))
    }

    /// Formats `error` with its location and, for ambiguous input, the option that disambiguates it.
    pub fn format_error(&self, error: &ReadError) -> String {
        let may_have_labels = match &error.kind {
            ParseErrorKind::Tiles(BoardError::Repeated { tile, .. }) => tile.is_some(),
            ParseErrorKind::Goal(_) | ParseErrorKind::Tiles(_) => false,
            _ => matches!(self, Self::Arguments(text) if resembles_labels(text)),
        };
        let hint = error.kind.disambiguating_option().map(|option| format!(" (--{option} decides)"));
        let hint = hint
            .or_else(|| may_have_labels.then(|| " (repeated tiles and letters need a --goal that has them)".into()));
        self.add_location(error.line, format_args!("{}{}", error.kind, hint.unwrap_or_default()))
    }

    pub fn add_location(&self, line: u64, message: impl Display) -> String {
        match self {
            Self::Arguments(_) => message.to_string(),
            Self::File(path) => format!("{}:{line}: {message}", path.display()),
            Self::Stdin => format!("line {line}: {message}"),
        }
    }
}

/// Whether `text` has rows of several cells, of which many are not numbers, or words of about one length with a blank or
/// wildcard. Few paths do, and an invalid board must get the reader's error.
fn resembles_labels(text: &str) -> bool {
    let rows = text.split('/').map(|row| row.split_whitespace());
    let word_count = rows.clone().flatten().filter(|token| token.parse::<i32>().is_err()).count();
    let mut lengths = text.split('/').map(|row| row.chars().count());
    let first_length = lengths.next().unwrap_or(0);
    let is_compact =
        text.contains(['_', '?']) && !text.contains('.') && lengths.all(|length| length.abs_diff(first_length) <= 1);
    text.contains('/') && (is_compact || (word_count > 2 && rows.into_iter().all(|mut tokens| tokens.nth(1).is_some())))
}
