//! Boards and puzzles from a stream of text.

use std::{collections::VecDeque, fmt, io::Read, str::FromStr};

use super::{
    cell::Cell,
    error::{ParseErrorKind, ReadError},
    fast_path::FastPath,
    grid::BoardOptions,
    interaction::{EarlyRecords, Interaction},
    label::Role,
    labelled::LabelScope,
    lines::{LineReader, NextLine},
    online_judge::OnlineJudge,
    pairing::{Pairer, Record},
    parser::Parser,
    template::Layout,
    tokenizer::MAX_LINE_BYTES,
    window::NeedInput,
};
use crate::puzzle::{Board, BoardBatch, Goal, Puzzle, Size};

/// Reads boards as people write them, in bounded memory. An invalid board gives one error, and reading continues
/// after it. The result depends on the bytes alone, unless the reader is [interactive](Reader::interactive).
///
/// As an iterator it yields every board; [`Reader::puzzles`] joins each goal to its start.
///
/// ```
/// let text = "# two boards\n2 3 4 1 5 x 7 6 8\n4 1 2\n5 0 3\n";
/// let boards: Vec<_> = tileslide::Reader::new(text.as_bytes()).collect::<Result<_, _>>()?;
/// assert_eq!(boards[1].to_string(), "4 1 2/5 0 3");
/// # Ok::<(), tileslide::ReadError>(())
/// ```
pub struct Reader<R> {
    lines: LineReader<R>,
    parser: Parser,
    pairer: Pairer,
    fast_path: Option<FastPath>,
    expects_run: bool,
    interaction: Option<Interaction>,
    /// The records that are ready for the caller.
    records: VecDeque<Record>,
    early_records: EarlyRecords,
    /// The error that ended the input early.
    io_error: Option<ReadError>,
    is_finished: bool,
    input_length: Option<u64>,
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Reader").field("line", &self.parser.tokenizer.line).finish_non_exhaustive()
    }
}

/// The line of a start, the start, and its own goal.
type LocatedPuzzle = (u64, Board, Option<Board>);

impl<R: Read> Reader<R> {
    /// Reads UTF-8, or UTF-16 with a byte-order mark. `source` needs no buffering.
    pub fn new(source: R) -> Self {
        Self::from_lines(LineReader::new(source))
    }

    fn from_lines(lines: LineReader<R>) -> Self {
        Self {
            lines,
            parser: Parser::default(),
            pairer: Pairer::default(),
            fast_path: None,
            expects_run: true,
            interaction: None,
            records: VecDeque::new(),
            early_records: EarlyRecords::default(),
            io_error: None,
            is_finished: false,
            input_length: None,
        }
    }

    /// Requires every board to have this size, which also gives a rectangle on one line its shape.
    pub fn size(mut self, size: Option<Size>) -> Self {
        self.parser.tokenizer.queue.options.size = size;
        self
    }

    /// Accepts only this token as the blank. The tiles may then be numbered from 0.
    pub fn blank(mut self, token: Option<&str>) -> Self {
        self.parser.tokenizer.queue.options.blank = token.map(|token| Cell::parse(token.trim().as_bytes()));
        self
    }

    /// Accepts boards with [any labels](Board::from_labels), repeats included. A goal with labels implies this, and so do
    /// [`Reader::pairs`] and boards that the text calls a start or a goal.
    pub fn allow_labels(mut self, allows_labels: bool) -> Self {
        let scope = &mut self.parser.tokenizer.queue.options.label_scope;
        *scope = if allows_labels { LabelScope::Always } else { *scope };
        self
    }

    /// Reads unlabelled boards as start, goal, start, goal.
    pub fn pairs(mut self, is_paired: bool) -> Self {
        self.pairer.first_role = is_paired.then_some(Role::Start);
        self.allow_labels(is_paired)
    }

    /// Reads this judge's input: its size, its pairs, and a leading number that must be the count.
    pub fn online_judge(mut self, judge: OnlineJudge) -> Self {
        self.parser.require_count();
        self.pairer.first_role = judge.has_pairs().then_some(Role::Start);
        self.size(Some(judge.size()))
    }

    /// States that the default goal is meant for every start without its own, even beside a labelled goal that could
    /// be shared. Any default goal other than [`Goal::Last`] implies this.
    pub fn confirm_default_goal(mut self, is_confirmed: bool) -> Self {
        self.pairer.has_default_goal = is_confirmed;
        self
    }

    /// Returns a complete one-line board as soon as the source is idle, without waiting to see the next line. If that
    /// line then continues the board or gives its goal, reading stops with an error.
    pub fn interactive(mut self, interaction: Option<Interaction>) -> Self {
        self.parser.is_terminal = interaction.as_ref().is_some_and(|interaction| interaction.is_terminal);
        self.interaction = interaction;
        self
    }

    /// States the length of the source in bytes, so that [`Progress::Batch`](crate::Progress::Batch) has a fraction.
    pub fn input_length(self, input_length: Option<u64>) -> Self {
        Self { input_length, ..self }
    }

    /// The puzzles of the input. A start without a goal of its own gets `default_goal`.
    ///
    /// ```
    /// use tileslide::{Goal, Reader};
    /// let text = "start = [[1, 2], [0, 3]]\ngoal = [[0, 2], [1, 3]]\n1 2/3 0\n";
    /// let puzzles: Vec<_> = Reader::new(text.as_bytes()).puzzles(&Goal::First).collect::<Result<_, _>>()?;
    /// assert_eq!(puzzles[0].goal().to_string(), "0 2/1 3");
    /// assert_eq!(puzzles[1].goal().to_string(), "0 1/2 3");
    /// # Ok::<(), tileslide::ReadError>(())
    /// ```
    pub fn puzzles(self, default_goal: &Goal) -> impl Iterator<Item = Result<Puzzle, ReadError>> {
        let mut reader = self.enable_pairing(default_goal);
        std::iter::from_fn(move || {
            Some(reader.next_puzzle()?.and_then(|(line, start, goal)| match goal {
                Some(goal) => Ok(Puzzle::from_boards(start, goal)),
                None => {
                    Puzzle::with_goal(start, default_goal).map_err(|error| ParseErrorKind::from(error).at_line(line))
                }
            }))
        })
    }

    /// Reads an input that holds one start, and returns it with its goal if the input gives one.
    pub fn read_start_and_goal(self) -> Result<(Board, Option<Board>), ReadError> {
        let mut reader = self.enable_pairing(&Goal::Last);
        reader.pairer.default_goal = None;
        reader.read_only_record()
    }

    /// Reads an input that holds a goal, alone or beside one start.
    pub fn read_goal(mut self) -> Result<Board, ReadError> {
        self.pairer.accepts_lone_goal = true;
        self.allow_labels(true).read_start_and_goal().map(|(board, goal)| goal.unwrap_or(board))
    }

    /// Reads an input that holds one board.
    pub fn read_board(mut self) -> Result<Board, ReadError> {
        Ok(self.read_only_record()?.0)
    }

    fn read_only_record(&mut self) -> Result<(Board, Option<Board>), ReadError> {
        let (_, start, goal) = self.next_puzzle().unwrap_or(Err(ParseErrorKind::NoBoard.at_line(1)))?;
        match self.next_puzzle().transpose()? {
            Some((line, ..)) => Err(ParseErrorKind::ExtraBoard.at_line(line)),
            None => Ok((start, goal)),
        }
    }

    fn next_puzzle(&mut self) -> Option<Result<LocatedPuzzle, ReadError>> {
        self.wait_for_record();
        match self.pop_record()? {
            Record::Puzzle { line, start, goal } => Some(Ok((line, start, goal))),
            Record::Error(error) => Some(Err(error)),
            Record::Batches { .. } => unreachable!("batching is enabled only on readers that the crate owns"),
        }
    }

    /// Joins goals to starts, and requires the size of `default_goal` if it has one.
    pub(crate) fn enable_pairing(mut self, default_goal: &Goal) -> Self {
        self.pairer.is_enabled = true;
        self.pairer.has_default_goal |= *default_goal != Goal::Last;
        let options = &mut self.parser.tokenizer.queue.options;
        options.size = default_goal.size().or(options.size);
        options.label_scope = options.label_scope.max(LabelScope::AfterRole);
        self.pairer.default_goal = Some(default_goal.clone());
        self.allow_labels(matches!(default_goal, Goal::Board(goal) if goal.has_labels()))
    }

    /// Allows [`Record::Batches`], if the default goal is numbered.
    pub(crate) fn enable_batching(mut self) -> Self {
        let is_numbered = |goal: &Goal| goal.board_or_default(None).is_ok_and(|goal| goal.is_numbered());
        let is_possible =
            self.parser.board_options().blank.is_none() && self.pairer.default_goal.as_ref().is_none_or(is_numbered);
        self.fast_path = is_possible.then(FastPath::default);
        self
    }

    /// The next record, unless reading it might block.
    pub(crate) fn peek_record(&mut self) -> Option<&Record> {
        while self.records.is_empty() && !self.is_finished {
            if self.parse_next_board().is_ok() || self.tokenize_lines() {
                continue;
            }
            if self.may_block() {
                if self.interaction.is_some() {
                    match self.early_records.parse_speculatively(&self.parser, &self.pairer) {
                        Ok(records) => self.records.extend(records),
                        Err(error) => self.stop(error),
                    }
                }
                break;
            }
            self.fill_buffer();
        }
        self.records.front()
    }

    /// Takes the record that [`Reader::peek_record`] returned.
    pub(crate) fn pop_record(&mut self) -> Option<Record> {
        self.records.pop_front()
    }

    /// Blocks until there is a record, and returns `false` at the end of the input instead.
    pub(crate) fn wait_for_record(&mut self) -> bool {
        while self.peek_record().is_none() && !self.is_finished {
            self.fill_buffer();
        }
        !self.records.is_empty()
    }

    /// The fraction of the input up to `line`, or up to the last line read. Lines are taken to be equally long.
    pub(crate) fn estimate_progress(&self, line: Option<u64>) -> Option<f64> {
        let read_fraction = self.lines.estimate_consumed_bytes() / self.input_length?.max(1) as f64;
        let line_fraction = line.map_or(1.0, |line| line as f64 / self.parser.tokenizer.line.max(1) as f64);
        Some((read_fraction * line_fraction).min(1.0))
    }

    fn may_block(&self) -> bool {
        self.interaction.as_ref().map_or(self.lines.last_read_was_short(), |interaction| (interaction.is_idle)())
    }

    fn is_paired(&self) -> bool {
        self.pairer.first_role.is_some()
    }

    fn fill_buffer(&mut self) {
        if let Err(error) = self.lines.fill_buffer() {
            self.io_error = Some(ParseErrorKind::Io(error.to_string()).at_line(self.parser.tokenizer.line + 1));
        }
    }

    /// Extends the parser's lookahead from the buffer, and returns whether it could.
    fn tokenize_lines(&mut self) -> bool {
        // Doubling the lookahead keeps the parser's repeated attempts linear in total.
        let row_count = self.parser.tokenizer.queue.rows.len();
        // The fast path discards the lookahead, so it stays short while a run is likely.
        let min_row_count = if self.expects_run { 2 } else { 32 };
        while self.parser.tokenizer.queue.rows.len() < 2 * row_count + min_row_count {
            match self.lines.next_line(MAX_LINE_BYTES) {
                NextLine::Line(offset, line) => self.parser.tokenizer.push_line(offset, line),
                NextLine::TooLong => self.parser.tokenizer.push_error(ParseErrorKind::TooLong(MAX_LINE_BYTES)),
                NextLine::NeedInput => break,
                NextLine::End => {
                    self.parser.finish();
                    return true;
                }
            }
        }
        self.parser.tokenizer.queue.rows.len() > row_count
    }

    fn parse_next_board(&mut self) -> Result<(), NeedInput> {
        let Some(board) = self.parser.next_board()? else {
            self.pairer.flush();
            self.confirm_records();
            let totals = self.parser.check_totals(self.is_paired()).and(self.pairer.check_trailing_goal());
            let error = self.io_error.take().or(self.early_records.finish().and(totals).err());
            self.records.extend(error.filter(|_| !self.is_finished).map(Record::Error));
            self.is_finished = true;
            return Ok(());
        };
        let (size, line_count) =
            (board.result.as_ref().ok().filter(|board| board.is_numbered()).map(Board::size), board.line_count);
        self.pairer.push(board);
        let layout = size.and_then(|size| Layout::new(size, line_count, self.is_paired()));
        self.expects_run = layout.is_some() && self.fast_path.as_ref().is_some_and(|path| !path.is_backing_off());
        self.confirm_records();
        if let Some(layout) = layout.filter(|_| !self.is_finished) {
            self.read_run(layout);
        }
        Ok(())
    }

    /// Makes the pairer's records ready, except those that were already returned.
    fn confirm_records(&mut self) {
        while let Some(record) = self.pairer.records.pop_front().filter(|_| !self.is_finished) {
            match self.early_records.confirm_record(record) {
                Ok(record) => self.records.extend(record),
                Err(error) => self.stop(error),
            }
        }
    }

    fn stop(&mut self, error: ReadError) {
        self.records.push_back(Record::Error(error));
        self.is_finished = true;
    }

    /// Reads the run of boards in `layout` that starts at the next row, if there is one.
    fn read_run(&mut self, layout: Layout) {
        let is_possible = self.pairer.can_flush() && self.early_records.is_empty();
        let is_paired = self.is_paired();
        let Some(fast_path) = self.fast_path.as_mut().filter(|_| is_possible) else { return };
        let Some((line, offset)) = self.parser.restart_position() else { return };
        let Some(text) = self.lines.get_text_from(offset) else { return };
        let options = BoardOptions { label_scope: LabelScope::Never, ..self.parser.board_options() };
        let Some(run) = fast_path.read_run(text, layout, options, is_paired) else { return };
        self.lines.seek(offset + run.length.bytes as u64);
        self.parser.restart(line - 1 + run.length.lines as u64);
        for (size, count) in BoardBatch::count_by_size(&run.starts) {
            self.parser.count_boards(size, (count as u64) << u8::from(is_paired));
        }
        if let Some(batch) = run.starts.last() {
            self.parser.count_boards(batch.get_size(batch.len - 1), 0);
        }
        self.pairer.push_batches(run.starts, run.goals);
        self.confirm_records();
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Board, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_puzzle()?.map(|(_, board, _)| board))
    }
}

impl<'a> From<&'a str> for Reader<&'a [u8]> {
    /// Like [`Reader::new`], with a buffer no larger than the text.
    fn from(text: &'a str) -> Self {
        Self::from_lines(LineReader::from_text(text))
    }
}

impl Board {
    /// Reads a text that holds one board, of `size` if that is given.
    pub fn parse(text: &str, size: Option<Size>) -> Result<Self, ReadError> {
        Reader::from(text).size(size).read_board()
    }
}

impl FromStr for Board {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        Self::parse(text, None)
    }
}

impl Goal {
    /// Reads `last`, `first`, `snail`, `rows`, `fringe` or a board, of `size` if that is given.
    pub fn parse(text: &str, size: Option<Size>) -> Result<Self, ReadError> {
        if let Some(goal) = Self::from_name(text) {
            return Ok(goal);
        }
        Reader::from(text).size(size).read_goal().map(Self::Board).map_err(|error| match error.kind {
            ParseErrorKind::NoBoard => {
                ParseErrorKind::InvalidGoal(format!("{:.40}", text.escape_debug().to_string())).at_line(1)
            }
            _ => error,
        })
    }
}

impl FromStr for Goal {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        Self::parse(text, None)
    }
}
