//! The input and output formats of online judges.

use std::io::{self, Write};

use crate::puzzle::{Board, Move, Order, Size};

const UVA_UNSOLVABLE: &[u8] = b"This puzzle is not solvable.";

/// A problem of an online judge. All of them put the blank last, except that HDU 3567 gives each case a goal.
///
/// ```
/// use std::io::Write;
/// let mut output = Vec::new();
/// tileslide::OnlineJudge::Uva10181.wrap_output(&mut output).write_all(b"rd\nunsolvable\n")?;
/// assert_eq!(output, b"RD\nThis puzzle is not solvable.\n");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames, strum::Display, strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
pub enum OnlineJudge {
    /// "Eight": a 3x3 board on each line.
    Hdu1043,
    /// "Eight": one 3x3 board.
    Poj1077,
    /// "Eight II": a count, then solvable 3x3 pairs. The answer is the first shortest one in alphabetical order.
    Hdu3567,
    /// "Eight": a count, then 3x3 boards, with empty lines between the boards and between the answers.
    Uva652,
    /// "15-Puzzle Problem": a count, then 4x4 grids. The answers are in capitals.
    Uva10181,
}

impl OnlineJudge {
    /// The size of the boards.
    pub fn size(self) -> Size {
        if self == Self::Uva10181 { Size::from_valid(4, 4) } else { Size::EIGHT }
    }

    /// Whether each start is followed by its goal.
    pub fn has_pairs(self) -> bool {
        self == Self::Hdu3567
    }

    /// The order that selects the only accepted answer, if the judge accepts only one.
    pub(crate) fn required_order(self) -> Option<Order> {
        (self == Self::Hdu3567).then_some(Order::ALPHABETICAL)
    }

    /// The greatest distance of a solvable board in the input, if the problem states one.
    pub(crate) fn max_distance(self) -> Option<usize> {
        (self == Self::Uva10181).then_some(45)
    }

    /// The most moves that an answer may have, if the problem limits them.
    pub(crate) fn max_answer_length(self) -> Option<usize> {
        (self == Self::Uva10181).then_some(50)
    }

    /// Appends what precedes `case_count` cases of input.
    pub fn write_header(self, case_count: u64, output: &mut Vec<u8>) {
        if !matches!(self, Self::Hdu1043 | Self::Poj1077) {
            output.extend_from_slice(format!("{case_count}\n").as_bytes());
        }
    }

    /// Appends one board of the input, with its line break.
    pub fn write_board(self, board: &Board, output: &mut Vec<u8>) {
        let mut line = Vec::new();
        board.write_line(&mut line);
        match self {
            Self::Hdu1043 | Self::Poj1077 => output.extend(line),
            Self::Hdu3567 => output.extend(line.iter().step_by(2).map(u8::to_ascii_uppercase)),
            Self::Uva652 => output.extend(b"\n".iter().chain(&line)),
            Self::Uva10181 => output.extend(line.iter().map(|&byte| if byte == b'/' { b'\n' } else { byte })),
        }
        output.push(b'\n');
    }

    /// A writer that converts lines in the default [`Style`](crate::Style) to this judge's output.
    pub fn wrap_output<W: Write>(self, output: W) -> impl Write {
        JudgeWriter { judge: self, output, case_count: 0, partial_line: Vec::new() }
    }

    /// The lines of output for each case, with any empty line after it.
    pub(crate) fn lines_per_answer(self) -> usize {
        1 + usize::from(matches!(self, Self::Hdu3567 | Self::Uva652))
    }

    /// Appends the judge's form of `answer`, a line in the default style without its line break.
    pub(crate) fn write_answer(self, case_number: u64, answer: &[u8], output: &mut Vec<u8>) {
        let is_moves = || answer.iter().all(|&byte| Move::from_letter(byte.into()).is_some());
        match self {
            Self::Hdu3567 if is_moves() => {
                output.extend_from_slice(format!("Case {case_number}: {}\n", answer.len()).as_bytes());
                output.extend_from_slice(answer);
            }
            Self::Hdu3567 => output.extend([format!("Case {case_number}: ").as_bytes(), answer, b"\n"].concat()),
            Self::Uva10181 if is_moves() => output.extend(answer.iter().map(u8::to_ascii_uppercase)),
            Self::Uva10181 if answer == b"unsolvable" => output.extend_from_slice(UVA_UNSOLVABLE),
            Self::Uva652 if case_number > 1 => output.extend(b"\n".iter().chain(answer)),
            _ => output.extend_from_slice(answer),
        }
        output.push(b'\n');
    }

    /// The moves or `unsolvable` in the lines of one case's output.
    pub(crate) fn extract_answer(self, text: &[u8]) -> &[u8] {
        let (first_line, second_line) = text.split_at(memchr::memchr(b'\n', text).unwrap_or(text.len()));
        let first_line = first_line.trim_ascii();
        match self {
            Self::Hdu3567 if first_line.ends_with(b"unsolvable") => b"unsolvable",
            Self::Hdu3567 if first_line.to_ascii_lowercase().starts_with(b"case") => second_line,
            _ if first_line.eq_ignore_ascii_case(UVA_UNSOLVABLE) => b"unsolvable",
            _ => first_line,
        }
    }
}

struct JudgeWriter<W> {
    judge: OnlineJudge,
    output: W,
    case_count: u64,
    partial_line: Vec<u8>,
}

impl<W: Write> Write for JudgeWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if matches!(self.judge, OnlineJudge::Hdu1043 | OnlineJudge::Poj1077) {
            return self.output.write(bytes);
        }
        let (mut converted, mut start) = (Vec::with_capacity(2 * bytes.len()), 0);
        for end in memchr::memchr_iter(b'\n', bytes) {
            self.partial_line.extend_from_slice(&bytes[start..end]);
            self.case_count += 1;
            self.judge.write_answer(self.case_count, &self.partial_line, &mut converted);
            self.partial_line.clear();
            start = end + 1;
        }
        self.partial_line.extend_from_slice(&bytes[start..]);
        self.output.write_all(&converted)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
