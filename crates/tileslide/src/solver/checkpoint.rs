//! The file in which proofs record their progress.
//!
//! It is two lines of JSON: a header with the format's version and the XXH3 of the second line, and a list with the
//! state of each puzzle. Users keep such files, so every later version must read version 1.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
    sync::{Arc, Mutex},
};

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use super::proof::ProofState;
use crate::{
    answer::CheckpointError,
    puzzle::{Metric, Puzzle},
    runtime::lock,
};

const FORMAT: &str = "tileslide checkpoint";
const VERSION: u32 = 1;

/// A file that records the progress of proofs above 16 cells, for [`Solver::checkpoint`](super::Solver::checkpoint).
/// It belongs to the puzzles that it holds, and takes another only once each of those has been solved again.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    path: Arc<Path>,
    records: Arc<Mutex<Vec<Record>>>,
}

impl PartialEq for Checkpoint {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.records, &other.records)
    }
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
    #[serde(default)]
    xxh3: String,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct PuzzleKey {
    start: String,
    goal: String,
    /// For the goals `rows` and `fringe`, the group of each cell.
    groups: Option<Vec<Option<u16>>>,
    metric: String,
}

#[derive(Debug, Serialize, Deserialize)]
struct Record {
    puzzle: PuzzleKey,
    state: Option<ProofState>,
    #[serde(skip)]
    is_requested: bool,
}

/// One puzzle's record in a checkpoint.
#[derive(Clone, Debug)]
pub(super) struct CheckpointEntry {
    checkpoint: Checkpoint,
    index: usize,
}

fn compute_checksum(text: &str) -> String {
    format!("{:016x}", XxHash3_64::oneshot(text.as_bytes()))
}

impl Checkpoint {
    /// Reads the file at `path`. One that is missing or empty is a new checkpoint.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, CheckpointError> {
        // A write replaces the file, and must not replace a symbolic link to it.
        let path = &fs::canonicalize(&path).unwrap_or_else(|_| path.as_ref().into());
        let create_damage_error = || CheckpointError::Damaged(path.clone());
        let bytes = match fs::metadata(path).and_then(|metadata| metadata.is_file().then(|| fs::read(path)).transpose())
        {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            result => result
                .map_err(|error| CheckpointError::Io(path.clone(), error.to_string()))?
                .ok_or_else(create_damage_error)?,
        };
        let mut records = Vec::new();
        if !bytes.is_empty() {
            let (header, body) =
                str::from_utf8(&bytes).ok().and_then(|text| text.split_once('\n')).ok_or_else(create_damage_error)?;
            let header = serde_json::from_str::<Header>(header)
                .ok()
                .filter(|header| header.format == FORMAT)
                .ok_or_else(create_damage_error)?;
            if header.version > VERSION {
                return Err(CheckpointError::Version(path.clone(), header.version));
            }
            let is_intact = header.version == VERSION && header.xxh3 == compute_checksum(body.trim_end());
            records = serde_json::from_str(body).ok().filter(|_| is_intact).ok_or_else(create_damage_error)?;
        }
        Ok(Self { path: path.as_path().into(), records: Arc::new(Mutex::new(records)) })
    }

    /// The record of `puzzle`. A new one is written at once, so that a file that cannot be written costs no search.
    pub(super) fn open_entry(&self, puzzle: &Puzzle, metric: Metric) -> Result<CheckpointEntry, CheckpointError> {
        let groups = puzzle.classify_tiles().filter(|_| !puzzle.goal().has_labels()).map(|(goal, _)| goal.cells);
        let key = PuzzleKey {
            start: puzzle.start().to_string(),
            goal: puzzle.goal().to_string(),
            groups,
            metric: metric.to_string(),
        };
        let mut records = lock(&self.records);
        let index = records.iter().position(|record| record.puzzle == key).unwrap_or(records.len());
        if let Some(record) = records.get_mut(index) {
            record.is_requested = true;
        } else if let Some(other) = records.iter().find(|record| !record.is_requested) {
            return Err(CheckpointError::OtherPuzzle(self.path.to_path_buf(), other.puzzle.start.clone()));
        } else {
            records.push(Record { puzzle: key, state: None, is_requested: true });
            self.write_records(&records)?;
        }
        Ok(CheckpointEntry { checkpoint: self.clone(), index })
    }

    /// The file has either its old or its new contents, however the process or the machine stops.
    fn write_records(&self, records: &[Record]) -> Result<(), CheckpointError> {
        let write_file = || -> io::Result<()> {
            let body = serde_json::to_string(records)?;
            let header = serde_json::to_string(&Header {
                format: FORMAT.into(),
                version: VERSION,
                xxh3: compute_checksum(&body),
            })?;
            let directory = self.path.parent().unwrap_or(Path::new(""));
            let mut file = tempfile::Builder::new().make_in(directory, |path| File::create_new(path))?;
            file.write_all(format!("{header}\n{body}\n").as_bytes())?;
            file.as_file().sync_all()?;
            file.persist(&self.path).map(drop).map_err(|failure| failure.error)
        };
        write_file().map_err(|error| CheckpointError::Io(self.path.to_path_buf(), error.to_string()))
    }
}

impl CheckpointEntry {
    pub fn load_state(&self) -> Option<ProofState> {
        lock(&self.checkpoint.records)[self.index].state.clone()
    }

    pub fn save_state(&self, state: &ProofState) -> Result<(), CheckpointError> {
        let mut records = lock(&self.checkpoint.records);
        if records[self.index].state.as_ref() == Some(state) {
            return Ok(());
        }
        let old_state = records[self.index].state.replace(state.clone());
        self.checkpoint.write_records(&records).inspect_err(|_| records[self.index].state = old_state)
    }
}
