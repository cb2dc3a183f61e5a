//! Puzzles and answers as text. `docs/boards.md` states the grammar.
//!
//! Input passes through these stages, each a function of the bytes alone:
//!
//! | Stage | Output |
//! |---|---|
//! | `lines` | Lines, decoded and of bounded length |
//! | `tokenizer` (with `markup`, `label`, `brackets`, `json`, `row` and `cell`) | Rows of cells, with the boundaries between them |
//! | `parser` (with `rules`, `headers`, `labelled`, `window` and `grid`) | One board or one error for each group of rows |
//! | `pairing` | Starts with their goals |
//!
//! `reader` drives the stages. `fast_path` bypasses them for runs of small boards in a repeated layout, and
//! `interaction` runs ahead of them while the input is idle.

mod brackets;
mod cell;
mod display;
mod error;
mod fast_path;
mod grid;
mod headers;
mod interaction;
mod json;
mod label;
mod labelled;
mod lines;
mod markup;
mod notation;
mod online_judge;
mod pairing;
mod parser;
mod reader;
mod row;
mod rules;
mod style;
mod template;
mod tile_labels;
mod tokenizer;
mod window;

pub use error::{ParseErrorKind, ReadError};
pub use interaction::Interaction;
pub(crate) use lines::{LineReader, NextLine};
pub use notation::{MovesError, Notation};
pub use online_judge::OnlineJudge;
pub(crate) use pairing::Record;
pub use reader::Reader;
pub(crate) use style::Outcome;
pub use style::{Format, Style};
