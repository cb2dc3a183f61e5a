//! Answers to text.

use std::{
    fmt,
    hint::select_unpredictable,
    io::{self, Write},
};

use fearless_simd::{dispatch, mask8x32, prelude::*, u8x32};

use super::{
    display::{GridText, push_number},
    notation::{self, Notation},
};
use crate::{
    answer::{PeakMemory, Solution, Stats},
    lookup_table::Entry,
    puzzle::{Board, Metric, Moves},
    runtime::simd,
};

/// What is printed for each board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::VariantNames, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Format {
    /// A line of moves.
    #[default]
    Moves,
    /// A line with their number, or `LOWER..FOUND` if that is not proven shortest.
    Length,
    /// A line with a JSON object.
    Json,
    /// The board after each move, for a person to follow.
    Steps,
}

/// How answers are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    /// What is printed for each board.
    pub format: Format,
    /// How its moves are written.
    pub notation: Notation,
}

/// The result for one board.
#[derive(Clone, Copy)]
pub(crate) enum Outcome<'a> {
    Solved(&'a Solution),
    Unsolvable,
    LimitExceeded(&'a dyn fmt::Display),
    /// The board is valid, but the chosen method does not work at its size.
    Unsupported(&'a dyn fmt::Display),
    Invalid(&'a dyn fmt::Display),
}

const UNSOLVABLE: &str = "unsolvable";

impl Outcome<'_> {
    #[inline(always)]
    fn get_status(self) -> &'static str {
        match self {
            Self::Solved(_) => "solved",
            Self::Unsolvable => UNSOLVABLE,
            Self::LimitExceeded(_) => "gave-up",
            Self::Unsupported(_) => "unsupported",
            Self::Invalid(_) => "invalid",
        }
    }
}

impl Style {
    /// Appends the line of a one-line format. `start` is called only for the `number` notation.
    #[inline(always)]
    pub(crate) fn write_line<S: Simd>(
        self,
        simd: S,
        outcome: Outcome,
        start: impl FnOnce() -> Board,
        out: &mut Vec<u8>,
    ) {
        self.write_line_with(
            outcome,
            #[inline(always)]
            |solution, out| self.notation.write(simd, solution.moves(), solution.metric(), start, out),
            out,
        );
    }

    /// Like [`Style::write_line`], with `write_moves` for the part of the line that has the moves, if any does.
    #[inline(always)]
    fn write_line_with(self, outcome: Outcome, write_moves: impl FnOnce(&Solution, &mut Vec<u8>), out: &mut Vec<u8>) {
        match (self.format, outcome) {
            (Format::Json, _) => Self::write_json(outcome, write_moves, out),
            (Format::Length, Outcome::Solved(solution)) => {
                if !solution.is_optimal() {
                    push_number(out, solution.lower_bound());
                    out.extend_from_slice(b"..");
                }
                push_number(out, solution.length());
            }
            (_, Outcome::Solved(solution)) => write_moves(solution, out),
            _ => out.extend_from_slice(outcome.get_status().as_bytes()),
        }
        out.push(b'\n');
    }

    #[inline(always)]
    fn write_json(outcome: Outcome, write_moves: impl FnOnce(&Solution, &mut Vec<u8>), out: &mut Vec<u8>) {
        out.extend_from_slice(br#"{"status":""#);
        out.extend_from_slice(outcome.get_status().as_bytes());
        match outcome {
            Outcome::Solved(solution) => {
                out.extend_from_slice(br#"","moves":""#);
                write_moves(solution, out);
                out.extend_from_slice(br#"","length":"#);
                push_number(out, solution.length());
                if solution.is_optimal() {
                    out.extend_from_slice(br#","optimal":true,"lower_bound":"#);
                } else {
                    out.extend_from_slice(br#","optimal":false,"lower_bound":"#);
                }
                push_number(out, solution.lower_bound());
                out.extend_from_slice(format_metric_field(solution.metric()).as_bytes());
                if let Some(peak_memory) = solution.stats().peak_memory {
                    write_counters(solution, peak_memory, out);
                }
            }
            Outcome::Unsolvable => out.push(b'"'),
            Outcome::LimitExceeded(error) | Outcome::Unsupported(error) | Outcome::Invalid(error) => {
                out.extend_from_slice(br#"","error":"#);
                out.extend_from_slice(serde_json::Value::from(error.to_string()).to_string().as_bytes());
            }
        }
        out.push(b'}');
    }

    /// Appends the judges' lines for entries that hold whole solutions. This is [`Style::write_line`]
    /// for the default style, without a branch on solvability, which is unpredictable for random boards.
    #[inline(always)]
    pub(crate) fn write_judge_lines<S: Simd>(simd: S, entries: &[Entry], out: &mut Vec<u8>) {
        let mut unsolvable = [b'\n'; Moves::PER_WORD];
        unsolvable[..UNSOLVABLE.len()].copy_from_slice(UNSOLVABLE.as_bytes());
        let unsolvable = u8x32::from_slice(simd, &unsolvable);
        let mut end = out.len();
        out.resize(end + entries.len() * Moves::PER_WORD, 0);
        let text = out.as_mut_slice();
        for entry in entries {
            let (word, len) = entry.to_packed_moves();
            let len = select_unpredictable(entry.is_solvable(), len, UNSOLVABLE.len());
            let line = &mut text[end..][..Moves::PER_WORD];
            mask8x32::splat(simd, entry.is_solvable())
                .select(notation::encode_move_letters(simd, word), unsolvable)
                .store_slice(line);
            line[len % Moves::PER_WORD] = b'\n';
            end += len + 1;
        }
        out.truncate(end);
    }

    /// Appends one outcome in any format. A solved one needs its `start`.
    pub(crate) fn append_outcome(self, outcome: Outcome, start: Option<&Board>, out: &mut Vec<u8>) {
        if self.format == Format::Steps {
            return Self::write_steps(outcome, start, out).expect("writing to a vector cannot fail");
        }
        dispatch!(simd::detect_level(), simd => self.write_line(simd, outcome, || start.expect("a solved board").clone(), out));
    }

    /// Like [`Style::append_outcome`], in memory that does not grow with the text.
    pub(crate) fn stream_outcome(
        self,
        outcome: Outcome,
        start: Option<&Board>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        if self.format == Format::Steps {
            return Self::write_steps(outcome, start, out);
        }
        let (mut text, mut result) = (Vec::new(), Ok(()));
        let write_moves = |solution: &Solution, text: &mut Vec<u8>| {
            let start = start.expect("a solved board");
            result = out
                .write_all(&std::mem::take(text))
                .and_then(|()| self.notation.stream_moves(solution.moves(), solution.metric(), start, out));
        };
        self.write_line_with(outcome, write_moves, &mut text);
        result.and_then(|()| out.write_all(&text))
    }

    /// Appends all the shortest solutions of a solvable board.
    pub(crate) fn append_solutions(self, start: &Board, all: &[Moves], metric: Metric, out: &mut Vec<u8>) {
        if self.format == Format::Json {
            let solutions: serde_json::Value =
                all.iter().map(|moves| self.notation.format_with_metric(metric, moves, start)).collect();
            let (length, count) = (all[0].count(metric), all.len());
            let head = format!(
                r#""status":"solved","length":{length},"optimal":true,"lower_bound":{length}{}"#,
                format_metric_field(metric)
            );
            out.extend_from_slice(format!("{{{head},\"count\":{count},\"solutions\":{solutions}}}\n").as_bytes());
        } else {
            for moves in all {
                self.append_outcome(Outcome::Solved(&Solution::from_shortest(moves.clone(), metric)), Some(start), out);
            }
        }
    }

    /// Writes [`Format::Steps`]. A solved outcome needs its `start`.
    fn write_steps(outcome: Outcome, start: Option<&Board>, out: &mut impl Write) -> io::Result<()> {
        let Outcome::Solved(solution) = outcome else { return writeln!(out, "{}\n", outcome.get_status()) };
        let (mut board, len) = (start.expect("a solved board").clone(), solution.length());
        write!(out, "{len} move{}", if len == 1 { "" } else { "s" })?;
        if solution.is_optimal() {
            writeln!(out, ", the shortest possible")?;
        } else {
            writeln!(out, ", not proven shortest: the shortest has at least {}", solution.lower_bound())?;
        }
        let (mut grid, mut caption) = (GridText::new(&board), Vec::new());
        grid.text.push(b'\n');
        out.write_all(&grid.text)?;
        for ((step, step_count), number) in solution.moves().iter_moves(solution.metric()).zip(1..) {
            // The last tile to slide is the one that is pushed.
            let mut tile = 0;
            for _ in 0..step_count {
                let previous_blank = board.blank();
                tile = board.slide(step).unwrap_or_default();
                grid.swap(previous_blank, board.blank());
            }
            caption.clear();
            push_number(&mut caption, number);
            caption.extend_from_slice(b". slide ");
            board.write_label(tile, &mut caption);
            caption.push(b' ');
            caption.extend_from_slice(step.opposite().word().as_bytes());
            caption.push(b'\n');
            out.write_all(&caption)?;
            out.write_all(&grid.text)?;
        }
        Ok(())
    }
}

/// The default metric has no field.
#[inline(always)]
fn format_metric_field(metric: Metric) -> &'static str {
    if metric == Metric::Mtm { r#","metric":"mtm""# } else { "" }
}

/// Appends a named algorithm's counters to a JSON object.
#[cold]
fn write_counters(solution: &Solution, peak_memory: PeakMemory, out: &mut Vec<u8>) {
    let (Stats { expanded, generated, .. }, PeakMemory { state_count, bytes }) = (solution.stats(), peak_memory);
    let branching = solution.branching_factor().map_or("null".into(), |factor| format!("{factor:.3}"));
    let counters = format!(
        r#","expanded":{expanded},"generated":{generated},"held":{state_count},"bytes":{bytes},"branching_factor":{branching}"#
    );
    out.extend_from_slice(counters.as_bytes());
}
